"""What the notation hides: which symbols are random, and which change with an index."""

import pytest

from theorycheck.latex.questions import posed
from theorycheck.latex.setting import Setting


def random_in(document):
    step = document.steps[-1]
    form = posed(step.reading.tree, [], Setting(step.facts, document.indices), ())
    return {declaration.partition("[")[0] for declaration in form.question.random}


@pytest.mark.parametrize(
    ("words", "symbol", "is_random"),
    [
        (r"Let $\eta > 0$.", r"\eta", False),
        (r"Let $\mu_i$ be the mean reward of arm $i$.", r"\mu_i", False),
        (r"The losses $\ell_i \in [0, 1]$ are fixed.", r"\ell_i", False),
        (r"For $t \ge 1$, the random walk goes on.", "t", False),
        ("", "Y", True),
        ("", "p_t", True),
        ("", r"\tau", True),
        ("", r"\mathbb{P}_t(Y > 0)", True),
        (r"Let $r_t \in [0, 1]$ be the reward in round $t$.", "r_t", True),
        (r"The learner receives a reward $r \in [0, 1]$.", "r", True),
        (r"Let $\eta$ be the noise.", r"\eta", True),
        (r"Let $z$ be a standard Gaussian.", "z", True),
        (r"Let $a \sim p$.", r"\mu_a", True),
        (r"Let $i$ be the arm played.", r"\mu_i", True),
        (r"Let $T$ be a stopping time.", "T", True),
        (r"Let $n$ be the number of pulls.", "n", True),
        (r"Let $\mu_t$ be the posterior mean.", r"\mu_t", True),
        (r"Let $\eta_t = 1/\|g_t\|$.", r"\eta_t", True),
        (r"Let $c = Y + 1$.", "c", True),
        (r"We know that $\E[\theta] = 0$.", r"\theta", True),
        (r"We write $\E_\theta$ for the mean.", r"\theta", True),
    ],
)
def test_only_a_constant_may_be_taken_out_of_a_mean(read, words, symbol, is_random):
    document = read(rf"{words} \[ \E[{symbol} \cdot X] = {symbol} \cdot \E[X] \]")
    assert bool(random_in(document) - {"X"}) == is_random


def test_a_mean_has_something_random_in_it(read):
    assert random_in(read(r"Let $x, c \in [0, 1]$. \[ \E[x^2 c] = \E[xc]^2 \]")) == {"x", "c"}


def test_a_constant_by_its_looks_alone_is_listed(last_step):
    step = last_step(r"\[ \E[\eta X] = \eta \E[X] \]")
    assert (step.verdict, [one.statement for one in step.given]) == ("proved", ["not random: eta"])


AT_MOST_ONE = r"Let $X$ be a random variable. %s \[ X \le Y. \] So \[ \E[X] \le \E[Y] \]"
GIVEN_F = r"\[ \E[X + Y \mid F] = \E[X \mid %s] + \E[Y \mid F] \]"
COPIES = r"Let $K \ge 1$. %s \[ \sum_{i=1}^K c = Kc \]"
VERDICTS = {
    AT_MOST_ONE % "We have": "proved",
    AT_MOST_ONE % r"With probability $1 - \delta$,": "undecided",
    AT_MOST_ONE % "When the test passes,": "undecided",
    AT_MOST_ONE % "In the good case": "undecided",
    r"\section{A} Let $X$ be a random variable. Suppose $X = 1$. \[ \E[X] = 1 \]": "undecided",
    GIVEN_F % "F": "proved",
    GIVEN_F % "G": "undecided",
    r"Let $X$ be a random variable with mean $\mu$. \[ \E[X \mid F] = \mu \]": "undecided",
    r"Let $X$ and $Y$ be independent. \[ \E[XY \mid Z] = \E[X \mid Z] \E[Y \mid Z] \]": "undecided",
    r"\[ \sum_{t=1}^T \E_t[X] = T \E_t[X] \]": "undecided",
    r"Let $X$ and $Y$ be random variables. \[ \E[XY] = \E[X] \E[Y] \]": "refuted",
    r"Let $U > 0$ and let $X$ be a random variable. \[ \E[UX]^2 = \E[U^2] \E[X]^2 \]": "undecided",
    COPIES % "Let $c > 0$.": "proved",
    COPIES % r"For each arm $i$, let $c = 1/\Delta_i$.": "undecided",
    COPIES % r"In round $i$ the learner pays $c \in [0, 1]$.": "undecided",
    COPIES % r"Let $c = \arg\max_i \mu_i$.": "proved",
    COPIES % "Let $c$ be the cost of arm $i$.": "undecided",
    r"Let $d_1, \dots, d_K > 0$ and $u = 1/d_i$. \[ \sum_{i=1}^K u d_i = K \]": "undecided",
}


@pytest.mark.parametrize("text", VERDICTS)
def test_verdicts_that_turn_on_it(last_step, text):
    assert last_step(text).verdict == VERDICTS[text]
