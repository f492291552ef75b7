"""Moment claims whose truth is found by listing every outcome, in fractions.

It shares no code with the product. A law is a dict of chances; a term is a function of a sample,
which is a list of rows, and of the place of the row in hand.
"""

import math
import operator
import random
from collections import Counter
from collections.abc import Callable
from fractions import Fraction
from itertools import product
from typing import NamedTuple

from theorycheck import InputError, MomentClaim
from theorycheck.claims.context import Context

ORDERS = {"mean": 1, "variance": 2, "sd": 2, "skewness": 3, "kurtosis": 4}
_OPERATORS = {"+": operator.add, "-": operator.sub, "*": operator.mul}
_MOST_OUTCOMES = 800


class Term(NamedTuple):
    text: str
    degree: int
    at: Callable


class Case(NamedTuple):
    keys: dict
    truth: bool
    shape: str


def cases(count, seed):
    """Each true claim is followed by a false one."""
    dice, made = random.Random(seed), []
    while len(made) < count:
        made += _Maker(dice).pair()
    return made[:count]


def outcome(case):
    try:
        verdict = MomentClaim(id="", timeout=10, **case.keys).check(Context()).verdict
    except InputError:
        return "refused"
    if verdict == "undecided":
        return "undecided"
    return "decided" if (verdict == "proved") == case.truth else "wrong"


def _joined(sign, first, second):
    law = Counter()
    for (x, p), (y, q) in product(first.items(), second.items()):
        law[_OPERATORS[sign](x, y)] += p * q
    return law


def _moment(law, order, centre=0):
    return sum(p * (x - centre) ** order for x, p in law.items())


def _value(statistic, law):
    """As a formula; None if it is undefined."""
    mean = _moment(law, 1)
    second, third, fourth = (_moment(law, order, mean) for order in (2, 3, 4))
    if ORDERS[statistic] > 2:
        ratios = {"skewness": f"({third})/({second})^(3/2)", "kurtosis": f"({fourth})/({second})^2"}
        return ratios[statistic] if second else None
    return {"mean": f"({mean})", "variance": f"({second})", "sd": f"sqrt({second})"}[statistic]


class _Maker:
    def __init__(self, dice):
        self.dice = dice
        self.laws, self.where, self.given, self.integers = {}, {}, [], []
        self.columns = {}
        """The law of each independent draw in a row."""
        self.rows, self.has_unknown = 1, False

    def pair(self):
        shape = self.dice.choice(["row", "row", "sample", "sample", "nested", "blocks", "twins"])
        if shape == "twins":
            return self._twins()
        self._name_laws()
        term, statistic = getattr(self, f"_{shape}")(), self.dice.choice(list(ORDERS))
        too_high = term.degree * ORDERS[statistic] > (4 if self.has_unknown else 8)
        if too_high or not (law := self._law_of(term)) or not (value := _value(statistic, law)):
            return []
        nudge = f"{self.dice.choice('+-')} 1/10^{self.dice.choice([1, 6, 30])}"
        shape += " with any" * self.has_unknown
        return [
            self._case(f"{statistic}({term.text}) == {value}", True, shape),
            self._case(f"{statistic}({term.text}) == {value} {nudge}", False, shape),
        ]

    def _case(self, relation, truth, shape):
        keys = {key: getattr(self, key) for key in ("laws", "where", "given", "integers")}
        return Case({"relation": relation, **keys}, truth, shape)

    def _twins(self):
        """Two variables with one text: alike if it is a named law, and not if it holds `any`."""
        statistic, pair = self.dice.choice(list(ORDERS)), []
        for is_unknown in (False, True):
            shift, (text, first), (_, second) = self._number(), self._plain(), self._plain()
            first, second = (_joined("+", law, {shift: 1}) for law in (first, second))
            if is_unknown and _value(statistic, first) == _value(statistic, second):
                return []
            self.laws = dict.fromkeys("XY", f"{'any' if is_unknown else text} + ({shift})")
            pair.append(self._case(f"{statistic}(X) == {statistic}(Y)", not is_unknown, "twins"))
        return pair

    def _number(self):
        return Fraction(self.dice.choice([-3, -2, -1, 1, 2, 5]), self.dice.choice([1, 1, 2, 3]))

    def _named(self, stem, value):
        """A number, or a variable that a hypothesis fixes at it."""
        if self.dice.random() < 0.7:
            return f"({value})"
        self.given.append(f"{(name := f'{stem}{len(self.given)}')} == {value}")
        return name

    def _plain(self):
        p = Fraction(self.dice.randint(1, 6), 7)
        if self.dice.random() < 0.5:
            return f"bernoulli({self._named('p', p)})", {0: 1 - p, 1: p}
        values = self.dice.sample(range(-3, 5), self.dice.choice([2, 2, 3]))
        chances = [p, 1 - p] if len(values) == 2 else [p / 3, 2 * p / 3, 1 - p]
        law = dict(zip(values, chances, strict=True))
        return f"discrete({values}, [{', '.join(map(str, chances))}])", law

    def _law(self, depth):
        kind = self.dice.choice(["plain", "plain", "affine", "join", "mixture", "average"])
        if kind == "plain" or not depth:
            return self._plain()
        text, law = self._law(depth - 1)
        if kind == "affine":
            return self._affine(text, law)
        if kind == "average":
            return f"average({text}, 2)", _joined("*", _joined("+", law, law), {Fraction(1, 2): 1})
        other_text, other = self._plain()
        if kind == "join":
            sign = self.dice.choice("+-*")
            return f"({text} {sign} {other_text})", _joined(sign, law, other)
        mixed = {x: (law.get(x, 0) + 3 * other.get(x, 0)) / Fraction(4) for x in {*law, *other}}
        return f"mixture([{text}, {other_text}], [1/4, 3/4])", mixed

    def _affine(self, text, law):
        scale, shift = self._number(), self._number()
        moved = {scale * x + shift: p for x, p in law.items()}
        return f"(({scale})*{text} + {self._named('c', shift)})", moved

    def _name_laws(self):
        for name in "XY"[: self.dice.choice([1, 2, 2])]:
            kind = self.dice.choice(["own", "own", "shared", "any"])
            if kind == "any":
                self._unknown(name)
            elif kind == "shared" and name == "Y" and not self.has_unknown:
                self.where["L"] = self.laws["X"]
                self.laws, self.columns["Y"] = {"X": "L", "Y": "L"}, self.columns["X"]
            else:
                self.laws[name], self.columns[name] = self._law(2)
        if self.dice.random() < 0.25:
            self.where["W"], self.columns["W"] = self._plain()

    def _unknown(self, name):
        """Hypotheses give `any` the first four moments of a finite law."""
        values = self.dice.sample(range(-2, 4), 2)
        p = Fraction(self.dice.choice([1, 2, 5, 8]), 10)
        text, law = "any", dict(zip(values, (p, 1 - p), strict=True))
        if self.dice.random() < 0.5:
            text, law = self._affine(text, law)
        self.laws[name], self.columns[name], self.has_unknown = text, law, True
        for statistic in ("mean", "variance", "skewness", "kurtosis"):
            self.given.append(f"{statistic}({name}) == {_value(statistic, law)}")

    def _draw(self):
        name = self.dice.choice(list(self.columns))
        return Term(name, 1, lambda rows, i: rows[i][name])

    def _polynomial(self, leaf, depth):
        kind = self.dice.choice(["leaf", "+", "-", "*", "square", "scale", "centre"])
        if kind == "leaf" or not depth:
            return leaf()
        a = self._polynomial(leaf, depth - 1)
        if kind == "square":
            return Term(f"({a.text})^2", 2 * a.degree, lambda *at: a.at(*at) ** 2)
        if kind == "scale":
            scale = self._number()
            return Term(f"({scale})*{a.text}", a.degree, lambda *at: scale * a.at(*at))
        if kind == "centre":
            mean = _moment(self.columns["X"], 1)
            return Term(f"({a.text} - mean(X))", a.degree, lambda *at: a.at(*at) - mean)
        return _combined(kind, a, self._polynomial(leaf, depth - 1))

    def _row(self):
        return self._polynomial(self._draw, 3)

    def _size(self):
        self.rows = self.dice.choice([1, 2, 2, 3, 3, 4])
        if self.dice.random() < 0.6:
            return str(self.rows)
        self.given.append(f"n == {self.rows}")
        self.integers.append("n")
        return "n"

    def _sample(self):
        n = self._size()
        return self._polynomial(lambda: _average(self._polynomial(self._draw, 1), n), 2)

    def _nested(self):
        """Such as the variance or the covariance of a sample."""
        n = self._size()

        def residual():
            draw = self._draw()
            return _combined(self.dice.choice("--*"), draw, _average(draw, n))

        return _average(self._polynomial(residual, 1), n)

    def _blocks(self):
        size, count = self.dice.choice([(2, 3), (3, 2), (1, 2), (2, 1)])
        self.rows = size * count
        block = self._polynomial(lambda: _average(self._draw(), size), 1)

        def at(rows, _):
            return sum(block.at(rows[s : s + size], 0) for s in range(0, len(rows), size)) / count

        return Term(f"average({block.text}, {count})", block.degree, at)

    def _law_of(self, term):
        atoms = list(product(*(law.items() for law in self.columns.values())))
        if len(atoms) ** self.rows > _MOST_OUTCOMES:
            return None
        law = Counter()
        for sample in product(atoms, repeat=self.rows):
            rows = [
                {name: Fraction(x) for name, (x, _) in zip(self.columns, row, strict=True)}
                for row in sample
            ]
            law[term.at(rows, 0)] += math.prod(p for row in sample for _, p in row)
        return law


def _combined(sign, a, b):
    degree = a.degree + b.degree if sign == "*" else max(a.degree, b.degree)
    return Term(
        f"({a.text} {sign} {b.text})", degree, lambda *at: _OPERATORS[sign](a.at(*at), b.at(*at))
    )


def _average(term, size):
    def at(rows, _):
        return sum(term.at(rows, i) for i in range(len(rows))) / len(rows)

    return Term(f"average({term.text}, {size})", term.degree, at)
