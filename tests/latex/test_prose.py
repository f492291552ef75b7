"""Hypotheses come from the prose, and what is not understood forbids a refutation."""

import pytest

from theorycheck.latex import relevance
from theorycheck.latex.notation import symbols_of
from theorycheck.latex.questions import posed
from theorycheck.latex.setting import Setting

STEP = r" \[ 0 \le y - x \]"


def lemma(text):
    return rf"\begin{{lemma}}\label{{a}} {text} \end{{lemma}}"


def at_last_step(document):
    step = document.steps[-1]
    setting = Setting(step.facts, document.indices)
    facts = relevance.hypotheses(symbols_of(step.reading.tree), setting)
    doubt = step.doubt or relevance.doubt_of(step.reading.tree, facts, step.lapsed, setting)
    return posed(step.reading.tree, facts, setting, ()).question, doubt


HYPOTHESES = {
    r"Let $x \in (0, 1]$." + STEP: {"0 < x", "x <= 1"},
    r"Let $x$ and $y$ be positive reals." + STEP: {"x > 0", "y > 0"},
    r"The rate $x$ lies in $[0, 1)$ and $y$ is at least $2$." + STEP: {"0 <= x", "x < 1", "y >= 2"},
    r"Fix $0 < x, y < 1$." + STEP: {"0 < x", "x < 1", "0 < y", "y < 1"},
    STEP + " whenever $x < 0$.": {"x < 0"},
    r"\[ x \le y \quad \forall x < 0. \]": {"x < 0"},
    r"\[ x \le y. \] Here $x$ is any number in $[0, 1]$.": {"0 <= x", "x <= 1"},
    "% theorycheck: given 0 < x\n" + STEP: {"0 < x"},
    lemma("Let $x > 0$.") + r"\begin{proof}" + STEP + r"\end{proof}": {"x > 0"},
    lemma("Let $x > 0$.") + r"\section{Proof of Lemma \ref{a}}" + STEP: {"x > 0"},
    r"\section{Setting} Let $x > 0$. \section{More}" + STEP: {"x > 0"},
    # None of these is in force.
    lemma("Let $x > 0$.") + STEP: set(),
    r"\section{A} In this section only, $x > 0$. \section{B}" + STEP: set(),
    "If $x > 0$, all is well. In general" + STEP: set(),
    "Either $x > 0$ or $y > 0$." + STEP: set(),
    "We do not assume that $x > 0$." + STEP: set(),
    "It suffices to show that $x > 0$." + STEP: set(),
    r"Let $x > 0$. It is least at $x = 1$. In any case" + STEP: {"x > 0"},
    r"Let $x > 0$. Previous work assumes $x \le 1$. We have" + STEP: {"x > 0"},
    r"Let $x > 0$. Suppose first that $x \le 1$. It is easy. Otherwise" + STEP: {"x > 0"},
    r"Let $x > 0$. Assume $x \le 1$. Otherwise it is trivial. So" + STEP: {"x > 0", "x <= 1"},
    r"Let $x \in [0, 1]$. For all $x \ge -1$ with $x \le 2$," + STEP: {"x >= -1", "x <= 2"},
    r"Suppose first that $x < 1$. Now suppose that $x \ge 1$." + STEP: {"x >= 1"},
}


@pytest.mark.parametrize("text", HYPOTHESES)
def test_the_hypotheses_in_force(read, text):
    assert set(at_last_step(read(text))[0].given) == HYPOTHESES[text]


def test_definitions_are_written_out_as_they_stand_at_the_step(read):
    text = r"Let $d > 0$, $x = 2d$ and $y = 1$. Take $d = 3$ and $y = 7$." + STEP
    assert at_last_step(read(text))[0].relation == "0 <= 7 - 2*3"


@pytest.mark.parametrize(
    ("words", "is_of_all"),
    [
        (r"Suppose that $w_i \ge 1$ for every arm $i$.", True),
        (r"For all $i \in [K]$, let $w_i = i$.", True),
        (r"Suppose that $w_i \ge 1$ for every suboptimal arm $i$.", False),
        (r"Suppose that $w_i \ge 1$ for some $i$.", False),
        (r"Suppose that $w_i \ge 1$ for all $i \in S$.", False),
        (r"Set $w_i = 1$ for $i \notin S$.", False),
        (r"Let $w_i = 1$ for $i \ge 2$.", False),
        (r"Let $w_i = 1$ if arm $i$ is active.", False),
    ],
)
def test_what_is_said_of_some_entries_is_not_used_of_all(last_step, words, is_of_all):
    step = last_step(rf"Let $K \ge 1$. {words} \[ \sum_{{i=1}}^K w_i \ge K \]")
    assert step.verdict == ("proved" if is_of_all else "undecided")


def test_a_brace_may_name_its_term(read):
    text = r"\[ \underbrace{x^2}_{(a)} + \underbrace{y}_{=: B} \ge y. \] So \[ (a) \ge B \]"
    assert at_last_step(read(text))[0].relation == "x^2 >= y"


def test_a_declaration_of_random_variables(read):
    text = (
        r"Let $X_1, \dots, X_n$ be independent random variables with values in $[0, 1]$"
        r" and mean $\mu$. Then \[ \mathbb{E}[X_1 X_2] \le \mu \]"
    )
    question, _ = at_last_step(read(text))
    assert question.random == ("X[i] ~ independent",)
    assert {"forall(X[i] <= 1, i, 1, n)", "forall(mean(X[i]) == mu, i, 1, n)"} <= {*question.given}


def test_a_random_variable_may_have_any_letter(read):
    text = r"Let $F$ be a random variable with values in $[0, 1]$. Then \[ \mathbb{E}[F] \le 1 \]"
    assert at_last_step(read(text))[0].given == ("0 <= F", "F <= 1")


def test_a_symbol_in_a_mean_is_random_unless_it_is_a_parameter(read):
    text = r"Let $\eta > 0$. Then \[ \mathbb{E}[\eta p_t N] = \eta p_t \mathbb{E}[N] \]"
    assert at_last_step(read(text))[0].random == ("N", "p[i]")


def test_what_holds_on_an_event_is_not_used_in_a_mean(read):
    text = r"Let $X$ be a random variable. If $X \le 1$, then \[ \mathbb{E}[X] \le 1 \]"
    assert at_last_step(read(text))[0].given == ()


FREE = "Let $x, y > 0$. "


@pytest.mark.parametrize(
    "text",
    [
        "Let $x > 0$." + STEP,
        "Let $x > 0$, and let $y > 0$ be the largest gap." + STEP,
        "Let $x > 0$. There is a constant $y > 0$ such that" + STEP,
        FREE + "For $y$ large enough," + STEP,
        FREE + STEP + ". This holds if $y$ is sufficiently large.",
        FREE + "Assume that $y$ is a multiple of $x$." + STEP,
        FREE + r"Suppose that $x \ll y$." + STEP,
        FREE + r"Assume $x \in \mathcal{S}$." + STEP,
        "Fix a small $x > 0$, and let $y > 0$." + STEP,
        "Let $x, y > 0$ sum to one." + STEP,
        FREE + r"Optimising over $x$, \[ x + y/x = 2\sqrt y \]",
        FREE + r"Our standing hypothesis is \[ 2x \le y \]",
        FREE + r"In the first, \[ x \le y \]",
        FREE + r"The case $x > y$ being trivial, we have" + STEP,
        FREE + r"Then \[ x \le y \tag{if $y > 2x$} \]",
        r"We have \[ \sqrt2 = 1.414 \]",
        FREE + r"Case 1: $x \le 1$. It is easy. Case 2: the rest. Then" + STEP,
        r"Let $x$ and $y$ be numbers with values in $[0, 1]$." + STEP,
        r"Let $y$ be a real number with no fractional part, and let $x > 0$." + STEP,
        r"Let $X$ be a random variable whose law is even. \[ \mathbb{E}[X] = 0 \]",
        r"Let $X$ be a random variable, uniform on $[0, 1]$. \[ \mathbb{E}[X] \le 1 \]",
        "Let $x, y > 0$, but no larger than $1$." + STEP,
        FREE + "They never exceed one." + STEP,
        r"Let $X$ be a random variable. Its mean is $0$. \[ \mathbb{E}[X] = 0 \]",
        FREE + "It suffices to show that" + STEP,
        "Let $x > 0$, and let $y > 0$ be a power of two." + STEP,
        "Let $x > 0$, and let $y > 0$ be close to zero." + STEP,
        FREE + r"Choosing $x$ optimally, \[ x + y/x = 2\sqrt y \]",
        FREE + "The bound is trivial when the game is short. Then" + STEP,
        FREE + r"After the first phase, \[ 2x \le y \]",
        r"Let $x > 0$. We pick $y > 0$ so that \[ 2x \le y \]",
        FREE + r"Since each arm is pulled at least once, \[ 2x \le y \]",
        FREE + r"By the stopping rule, \[ 2x \le y \]",
        FREE + r"By the induction hypothesis, \[ 2x \le y \]",
        FREE + r"By our choice of $x$, \[ 2x \le y \]",
        FREE + "We would get" + STEP + ", a contradiction.",
        FREE + r"\input{lost}" + STEP,
        FREE + r"\begin{proof}[Proof of Theorem 7]" + STEP + r"\end{proof}",
        FREE + r"All logarithms are to base 2. \[ \log x \le y \]",
        "The game has $y$ rounds and $x$ arms. We assume the horizon exceeds the number of arms."
        + STEP,
    ],
)
def test_words_that_may_exclude_a_witness_leave_a_doubt(read, text):
    assert at_last_step(read(text))[1]


@pytest.mark.parametrize(
    "text",
    [
        FREE + STEP,
        r"For all $x, y \in \mathbb{R}$," + STEP,
        "Let $x > 0$ and put $y = 2x$. By Jensen's inequality," + STEP,
        FREE + r"For a cleaner bound, square both sides and then use \[ 2x \le y \]",
        FREE + r"By Jensen's inequality, \[ 2x \le y \]",
        r"Let $y > 0$ and put $x = y^2$. By our choice of $x$, \[ 2x \le y \]",
        "% theorycheck: given 0 < x\n% theorycheck: given 0 < y\n" + STEP,
    ],
)
def test_symbols_that_are_accounted_for_leave_none(read, text):
    assert at_last_step(read(text))[1] == ""
