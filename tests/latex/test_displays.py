"""A display is split into steps, and each is read rightly or left unread."""

import pytest

from theorycheck.latex.questions import reading_of
from theorycheck.latex.setting import Setting

READINGS = {
    r"\newcommand{\f}[2][n]{#1^#2} \[\f{2} \le \f[m]{3}\]": ["n^2 <= m^3"],
    r"\def\p(#1,#2){#1+#2}\let\q\p $$\q(a,b) < 1$$": ["a + b < 1"],
    r"\DeclarePairedDelimiter\abs{\lvert}{\rvert} \[\abs*{x} \ge \abs[\big]{y}\]": [
        "abs(x) >= abs(y)"
    ],
    r"\DeclareMathOperator{\Reg}{Reg} \[\Reg_T \le 1\]": ["Reg[T] <= 1"],
    r"\newif\iflong \iflong\[a<1\]\else\[b<1\]\fi": ["b < 1"],
    r"\begin{align}a&\le b\\&\quad+c\label{x}\\&\stackrel{(i)}{<}d&&\text{(so)}\end{align}": [
        "a <= b + c",
        "b + c < d",
    ],
    r"\begin{eqnarray*} a &\ge& \underbrace{b}_{\ge 0} \nonumber \end{eqnarray*}": ["a >= b"],
    r"\begin{gather} a < b \\ c < d \end{gather}": ["a < b", "c < d"],
    r"\begin{multline} a + b \\ + c \le d \end{multline}": ["a + b + c <= d"],
    r"\[ a \le b \] and so \[ \le c \]": ["a <= b", "b <= c"],
    "\\[ a < b % < c\n \\]": ["a < b"],
    r"\[ \mathbb{P}(\exists s \le n: X_s > 0) \le \sum_{s=1}^n \Pr[X_s > 0] \]": [
        "prob(exists(X[s] > 0, s, 1, n)) <= sum(prob(X[s] > 0), s, 1, n)"
    ],
    r"\[ \mathbb{E}[N_k(T)] \le c_1 \log 1/\delta \]": ["mean(N_of[k, T]) <= c_1*log(1/delta)"],
    r"\[ \sum_{i=1}^K x_i \ge \min_j x_j \]": ["sum(x[i], i, 1, K) >= min_over(x[j], j, 1, K)"],
    r"\[ \sup_x f(x) + \|v\| \ge \|v\| \]": ["part_1 + part_2 >= part_2"],
    r"\[ g(\lambda) \le g_t \]": ["g_of(lambda) <= g[t]"],
    r"\[ \sum_{t'=1}^n \|x_{t'}\| \le \|x_{t}\| \]": [
        "sum(part_1[t_prime], t_prime, 1, n) <= part_2"
    ],
    r"\[ \sum_{t=1}^n \begin{cases} 1 & t > 2 \\ 0 \end{cases} \le n \]": [
        "sum(part_1[t], t, 1, n) <= n"
    ],
    r"\[ T^{1/2} (u_t) \le T \pi(R)_i \]": ["T^(1/2)*u[t] <= T*pi_of[i, R]"],
    r"\[ x_1 + \dots + x_n \le 1 + \frac12 + \cdots + \frac1n \]": [
        "sum(x[i_1], i_1, 1, n) <= 1 + sum(1/i_1, i_1, 2, n)"
    ],
    r"\def\f#1{\ifthenelse{\equal{#1}{}}{y}{x_#1}} \[ \f{} < \f{t} \]": ["y < x[t]"],
    r"\makeatletter\def\Huge{\@setsize\Huge{28pt}} \Huge \[ a < b \]": ["a < b"],
    r"\[ \sum_{n \ge s \ge 1} x_s \le Q_n[X > 0] + [V^{-1}]_{ii} \]": [
        "sum(x[s], s, 1, n) <= part_1 + part_2"
    ],
    r"\[ x^T y + y^T z \le z^T x + x^T x \]": ["part_1 + part_2 <= part_3 + part_4"],
    r"\[ x < 1 \] and \[ \text{(a)} \le y \]": ["x < 1", "term_a <= y"],
}
UNREAD = {
    r"\[ a \le \mystery{b} \]": r"\mystery",
    r"\[ a \lesssim b \]": r"\lesssim",
    r"\[ R = O(\sqrt T) \]": "O( )",
    r"\[ a \le 1 + 3 + \dots + n \]": r"\dots",
    r"Let $A$ and $B$ be symmetric matrices. Then \[ AB = BA \]": "matrix",
    "% theorycheck: skip\n\\[ a < b \\]": "skip",
}


@pytest.mark.parametrize("text", READINGS)
def test_it_is_read_rightly(read, text):
    document = read(text)
    setting = Setting([], document.indices)
    assert [reading_of(step.reading.tree, setting)[0] for step in document.steps] == READINGS[text]


@pytest.mark.parametrize("text", UNREAD)
def test_what_is_unread_names_its_fault_and_stops_nothing(read, text):
    first, second = read(text + r" Also \[ x < 1 \]").steps
    assert (first.reading, second.fault) == (None, "")
    assert UNREAD[text] in first.fault


def test_a_step_has_the_line_of_its_sign(read):
    text = "\\def\\LE{\\le}\n\\begin{align}\na\n&\\LE b \\\\\n% &< c \\\\\n&= d\n\\end{align}"
    assert [step.at.line for step in read(text).steps] == [4, 6]


@pytest.mark.parametrize(
    ("text", "is_claimed"),
    [
        (r"The regret is \[ R = a - b \]", False),
        (r"Suppose that \[ n \ge 8 \]", False),
        (r"Let $x$ be such that \[ x^2 \le x \]", False),
        (r"We say that $x$ is good if it satisfies \[ x \le 1 \]", False),
        (r"Let $R = a - b$. Then \[ R = c \]", True),
        (r"Let $x > 0$. The slope that appears here satisfies \[ x \le 1 \]", True),
        (r"Suppose that $x > 0$. In this case \[ x \le 1 \]", True),
        (r"Under the same assumptions we have \[ x \le 1 \]", True),
        (r"Choosing $\eta$ optimally, \[ R \le 1 \]", True),
    ],
)
def test_a_display_may_define_or_assume(read, text, is_claimed):
    assert (not read(text).steps[-1].role) == is_claimed
