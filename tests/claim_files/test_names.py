"""Each name has one meaning. A row is a claim, with its verdict or some words of its refusal."""

import json

import pytest

import theorycheck
from theorycheck import InputError

NORMAL = 'laws = { X = "normal(0, 1)" }\n'
SAMPLE = NORMAL + 'given = ["n >= 1"]\nintegers = ["n"]\n'
SHARED = 'where.W = "normal(0, 1)"\n'
TAIL = 'deviation = "sd/sqrt(n*delta)"\nlaws = ["normal(0, 2)"]\n'
KLINF = 'laws = ["bernoulli(0.3)"]\nlaw_class = "bernoulli"\ngaps = [0.1]\nrelation = "klinf > 0"\n'
REGRET = 'policy = "r_ucb(log(t))"\ninstances = [["constant(1)", "constant(0)"]]\n'


@pytest.fixture
def result(write):
    def result(keys):
        return theorycheck.run(write(f'format = 1\n[[claim]]\nid = "c"\n{keys}\n'))["c"]

    return result


@pytest.mark.parametrize(
    ("setting", "true", "false"),
    [
        ('law = "normal(0, 2)"', "sd == 2", "sd == 4"),
        ('laws = { Y = "normal(1, 2)" }', "sd(3*Y) == 3*sd == 6*mean", "variance == 2"),
        ('law = "uniform(0, sd)"\ngiven = "sd > 0"', "mean == sd/2", "variance == sd^2"),
        ('law = "normal(0, 2)"\nwhere.sd = "sqrt(variance)"', "sd == 2", "sd == 1"),
        ('law = "any"\ngiven = "var == variance"', "var > 0", "var > 1"),
        ('law = "any"\ngiven = "C > 0"', "sd(C*X) == C*sd", "sd(C*X) == sd"),
        ('law = "any"\nintegers = "mean"', "mean^2 >= mean", "mean^2 > mean"),
        ('law = "any"', "variance(X + mu_X) == sd^2", "mean == mu_X"),
        ('law = "any - any"', "variance > 0", "mean == 0"),
        (NORMAL + 'where.Z = "X + normal(0, 1)"', "mean(Z*Z) == 2", "mean(Z*Z) == 1"),
        (
            'laws = { X = "L", Y = "L" }\nwhere.L = "normal(0, 1)"',
            "mean(X*Y) == 0",
            "mean(X*Y) == 1",
        ),
        (
            SAMPLE + 'where.S = "average((X - average(X, n))^2, n)"',
            "variance(S) == 2*(n - 1)/n^2",
            "mean(S) == 1 + 1/n",
        ),
        (
            SAMPLE,
            "variance(average(average(X, 2), n)) == 1/(2*n)",
            "variance(average(X, n) - average(X, n)) == 2/n",
        ),
        ('law_class = "bernoulli"', "klinf == kl(mean, target)", "klinf == kl(target, mean)"),
        ('law_class = "bernoulli"', "kurtosis == 1 + skewness^2", "variance < 1/4"),
        ('law_class = "normal(2)"', "klinf == gap^2/(2*variance)", "variance == 2"),
        ('law = "normal(0, 2)"', "sd ≤ 2", "sd ≥ 3"),
        ('law_class = "bernoulli"', "klinf ≥ 2*(target - mean)^2", "target ≤ mean"),
        ('law_class = "normal(1)"', "sd == 1", "target == mean"),
        ('law = "normal(mu, 1)"', "mean == mu", "mean == 2*mu"),
        ('law = "any"\ngiven = "sd <= sigma"', "variance <= sigma^2", "sd == sigma"),
        ('where.m = "n/2"\nintegers = "m"', "m*(m - 1) >= 0", "m*(m - 2) >= 0"),
        ('where.m = "n"\nintegers = "m"', "n*(n - 1) >= 0", "n >= 0"),
        ('where.t = "s"', "sum(s*t, t, 1, 3) == 6*t", "sum(s*t, t, 1, 3) == 14"),
        ('where.f = "t^2"', "sum(f, t, 1, 3) == 14", "sum(f, t, 1, 3) == 6"),
    ],
)
def test_a_plain_meaning_gets_its_verdict(result, setting, true, false):
    verdicts = [result(f'{setting}\nrelation = "{text}"').verdict for text in (true, false)]
    assert verdicts == ["proved", "refuted"]


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ('law = "any"\nrelation = "varaince > 0"', "write variance"),
        ('law = "any"\nrelation = "variance <= 1"\ngiven = "std <= 1"', "write sd"),
        ('law_class = "normal"\nrelation = "kl_inf >= 0"', "write klinf"),
        ('law_class = "normal"\nrelation = "traget > mean"', "write target"),
        ('laws = { X = "any", Y = "any" }\nrelation = "variance > 0"', "of what"),
        ('relation = "mean(x^2) == mean(x)^2"', "x stands in a moment"),
        (NORMAL + 'relation = "sd(X + Z_1) == 1"\ngiven = "mean(Z_1) == 0"', "Z_1 stands"),
        ('law = "normal(0, 1) + Z"\nrelation = "sd == 1"', "Z stands"),
        ('relation = "variance(any) == variance(any)"', "no name"),
        ('laws = { pi = "any" }\nrelation = "sd(pi) == 0"', "two meanings"),
        ('laws = { any = "any" }\nrelation = "1 > 0"', "two meanings"),
        (NORMAL + 'where.X = "1"\nrelation = "sd(X) == 0"', "two meanings"),
        (NORMAL + 'law = "any"\nrelation = "sd == 1"', "also the variable"),
        (NORMAL + 'integers = "X"\nrelation = "sd(X) == 1"', "a random variable"),
        ('law = "any"\nwhere.variance = "1"\nrelation = "variance == 1"', "two meanings"),
        ('law = "normal(t, 1)"\nrelation = "sum(mean(X), t, 1, 3) == 6"', "index of a sum"),
        ('law_class = "normal"\nwhere.target = "1"\nrelation = "target == 1"', "two meanings"),
        ('where.c = "t"\nrelation = "sum(c, t, 1, 3) == 3*c"', "may be the index"),
        ('where = { t = "2", f = "t" }\nrelation = "sum(f, t, 1, 3) == 6"', "may be the index"),
        ('where.x = "y"\nrelation = "diff(x*y, x) == y"', "variable of a derivative"),
        ('where.n = "5"\nfunction = "1/n"\nlimit = "0"', "two meanings"),
        ('function = "n"\nlimit = "2*n"', "cannot depend on n"),
        ('function = "1/t"\nlimit = "0"\ngiven = "n > 0"', "no n to grow"),
        ('where.c = "1"\nrelation = "x <= c"\nconstant = "c"\nleast = "1"', "two meanings"),
        ('relation = "E*(E - 1) < 0"\nintegers = "E"', "E is a constant"),
        ('relation = "log(e) == 1"', "write E"),
        ('where.f = "x_t"\nrelation = "sum(f, t, 1, 3) == 3*x_t"', "x_t changes with t"),
        ('where.f = "a_n"\nfunction = "f/n"\nlimit = "0"', "a_n changes with n"),
        ('law = "exp(l)"\nrelation = "variance == 0"', "not a law"),
        ('relation = "variance(Z) == 0"\ngiven = "0 <= Z <= 1"', "Z stands"),
        (NORMAL + 'relation = "variance(X - mu_hat) == 1"', "mu_hat stands"),
        ('laws.x = "any"\nrelation = "sd(x + y) == sd(x)"', "y stands"),
        ('laws.eta = "any"\nrelation = "sd(eta + eta_2) == sd(eta)"', "eta_2 stands"),
        (SHARED + 'laws.X = "W + 1"\nrelation = "variance(X - W) == 2"', "one draw"),
        (SHARED + 'laws = { X = "W", Y = "2*W" }\nrelation = "mean(X*Y) == 0"', "one draw"),
        (SHARED + 'laws.X = "W - W"\nrelation = "variance(X) == 2"', "one draw"),
        ('function = "(1 + 1/n)^n"\nlimit = "e"', "write E"),
        ('parts = [{ relation = "1 > 0", mutant.relation = "2 > 0" }]', "whole claim"),
        (TAIL + 'where.sd = "1"', "two meanings"),
        ('law = "uniform(0, 1)"\nrelation = "highest == 1"', "no figure highest"),
        (TAIL + 'where.delta = "0.5"\ndeltas = [0.01]', "also has values"),
        ('laws = { "π" = "any" }\nrelation = "variance(π) == 0"', "cannot be a name"),
        (NORMAL + 'relation = "sum(mean(t/t), t, 0, 1) == 2"\ngiven = "t > 0"', "index of a sum"),
        (TAIL + "values.pi = [1]", "two meanings"),
        (KLINF + "grid.gap = [1]", "two meanings"),
        (KLINF + "grid.E = [1]", "two meanings"),
        (REGRET + 'regret = "n"\nthresholds.gap = ["t > 3"]', "two meanings"),
        (REGRET + 'regret = "sum(f, t, 1, n)"', "at the index t"),
    ],
)
def test_a_slip_or_a_second_meaning_is_refused(result, keys, words):
    with pytest.raises(InputError, match=words):
        result(keys)


@pytest.mark.parametrize(
    "inside",
    [
        "X - average(X, n)",
        "average(X, n) - average(X, 2*n)",
        "average(average(X, n), n)",
        "X*mixture([X, constant(0)], [1/2, 1/2])",
    ],
)
def test_draws_that_may_be_shared_decide_nothing(result, inside):
    found = result(f'{SAMPLE}relation = "variance({inside}) >= 0"')
    assert found.verdict == "undecided"
    assert " may be " in found.evidence.summary


@pytest.mark.parametrize(
    ("keys", "meaning"),
    [
        ('relation = "Δ > 1"\n[definitions]\nDelta = "2"', "Delta"),
        ('relation = "w > 0"\ngiven = "$C_1 > 0$"\n[definitions]\nw = "C1^3"', "C_1"),
        (r"steps = ['xy', '\le \frac{x^2 + y^2}{2}']", "x*y"),
        ('relation = "2*x_1x_2 <= x_1^2 + x_2^2"', "x_1*x_2"),
        ('law_class = "bernoulli"\nrelation = "klinf == kl(mean, mu_star)"', "target"),
        ('law_class = "normal(1)"\nrelation = "klinf == Δ^2/2"', "gap"),
        ('law_class = "bernoulli"\nrelation = "klinf == kl(p, p + gap)"', "mean"),
        ('law = "any"\nrelation = "mean((X - mu)^2) == variance"', "mean"),
        ('law = "normal(0, 2)"\nrelation = "sigma == 2"\ngiven = "sigma > 0"', "sd"),
    ],
)
def test_a_name_that_may_mean_something_else_refutes_nothing(result, keys, meaning):
    found = result(keys)
    assert (found.verdict, found.evidence.witness) == ("undecided", {})
    assert f"may stand for `{meaning}`" in found.evidence.summary


@pytest.mark.parametrize(
    "keys",
    [
        'relation = "C1*x^2 >= 0"\nwhere.C1 = "2"\nmutant.relation = "C_1*x^2 >= 0"',
        'relation = "$x^2 ≥ x$ for $x ≥ 1$"\ngiven = "x < 5"\nmutant.given = "x < 6"',
    ],
)
def test_a_mutant_that_is_false_only_by_a_slip_is_no_control(result, keys):
    found = result(keys)
    assert found.verdict == "undecided"
    assert found.mutant.verdict != "refuted"


@pytest.mark.parametrize(
    ("gaps", "verdict"), [("[-0.1, 2]", "undecided"), ("[0.1, 2]", "supported")]
)
def test_a_bound_on_klinf_needs_a_target_within_reach(result, gaps, verdict):
    keys = 'laws = ["bernoulli(p)"]\nwhere.p = "0.3"\nlaw_class = "bernoulli"\n'
    found = result(f'{keys}gaps = {gaps}\nrelation = "klinf >= gap^3"')
    assert (found.verdict, "where `p == 0.3`" in found.formal) == (verdict, True)


def test_the_witness_gives_each_unknown_law_in_its_place(result):
    found = result('laws = { X = "any + 1", Y = "2*any" }\nrelation = "variance(X) <= variance(Y)"')
    x, y = (theorycheck.law(found.evidence.witness[name]) for name in "XY")
    assert x.variance > y.variance


@pytest.mark.parametrize(
    ("keys", "free"),
    [
        ('relation = "sum(f, t, 1, 2) >= E*b"\nwhere.f = "a*t"', ["a", "b"]),
        ('steps = ["x^2", ">= -y^2"]', ["x", "y"]),
        ('function = "a/n"\nlimit = "0"', ["a"]),
        ('relation = "2*x <= c + x^2"\nconstant = "c"\nleast = "1"', ["x"]),
        ('laws = { X = "any", Y = "normal(m, 1)" }\nrelation = "sd(X + c) > 0"', ["c", "m"]),
        ('law_class = "normal(2)"\nrelation = "klinf >= Delta"', ["Delta", "gap"]),
    ],
)
def test_a_result_lists_its_free_variables(result, keys, free):
    assert list(result(keys).evidence.free_variables) == free


def test_prove_lists_its_free_variables(cli):
    assert "free variables: x, y\n" in cli("prove", "x^2 + y^2 >= -pi").out
    assert json.loads(cli("prove", "a/n", "--limit", "n", "--json").out)["free_variables"] == ["a"]


@pytest.mark.parametrize("name", ["E", "log", "2"])
def test_prove_takes_only_variables_for_integers(cli, name):
    assert "to be an integer" in cli("prove", "log(E*x) > 2", "--integer", name).error
