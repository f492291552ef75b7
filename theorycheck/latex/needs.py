"""A simple further hypothesis under which a failing step is proved."""

import operator
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import product

from theorycheck.core.errors import InputError
from theorycheck.core.verdicts import Verdict
from theorycheck.formulas.floats import to_floats
from theorycheck.formulas.logic import is_real
from theorycheck.formulas.pasted.rewriting import names_in
from theorycheck.formulas.reading import formula, links
from theorycheck.formulas.tree import variables
from theorycheck.latex.asking import Prover
from theorycheck.latex.questions import Posed, Question

_MOST_TRIES, _SHARE = 8, 0.25
_SIGNS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
_SIGNS |= {"==": operator.eq, "!=": operator.ne}
_BOUNDS = ((">=", 0), (">", 0), (">=", 1), (">=", 2), (">=", 3), ("<=", 1), ("<=", 0.5))


def needed(
    attempt: Posed,
    point: Mapping[str, str],
    offered: Sequence[str],
    unknown: Sequence[str],
    prover: Prover,
    is_refuted: bool,
) -> str | None:
    """`point` breaks the step. `offered` are hypotheses that the paper makes elsewhere, and
    `unknown` the symbols that it may take to be positive without saying so.
    """
    question = attempt.question
    scalars = [name for name in unknown if name in point]
    positive = [
        f"{x} >= 1" if x in question.integers or x in "nKT" else f"{x} > 0" for x in scalars
    ]
    tries = [*offered[-2:], *[" and ".join(positive)] * bool(positive)]
    own = set(names_in(question.relation))
    if attempt.is_real and is_refuted:
        tries += _bounds_against({name: x for name, x in point.items() if name in own}, question)
    for condition in tries[:_MOST_TRIES]:
        more = replace(question, given=(*question.given, *condition.split(" and ")))
        if (answer := prover.ask(more, _SHARE)).verdict == Verdict.PROVED:
            return (
                " and ".join(x for x in condition.split(" and ") if x not in answer.unused) or None
            )
    for name in sorted(own & {*question.integers}) if is_refuted and attempt.is_real else ():
        if (
            answer := prover.ask(question, 2 * _SHARE, name)
        ).verdict == Verdict.PROVED and answer.value:
            return f"{name} >= {answer.value}"
    return None


def _bounds_against(point: Mapping[str, str], question: Question) -> Iterator[str]:
    """Those that exclude it, and that a variable's own range allows; the mildest first."""
    ranges = [link for text in question.given for link in links(text, question.functions)]
    for (sign, bound), (name, text) in product(_BOUNDS, point.items()):
        own = [link for link in ranges if variables(link) == {name} and is_real(link)]
        if sign == "<=" if name in question.integers else bound > 1:
            continue
        with suppress(InputError, KeyError):
            value = float(to_floats(formula(text), {}))
            at = {name: bound + 1e-9 * (sign == ">")}
            sides = [(to_floats(x.left, at), x.operator, to_floats(x.right, at)) for x in own]
            if not _SIGNS[sign](value, bound) and all(_SIGNS[op](a, b) for a, op, b in sides):
                yield f"{name} {sign} {bound}"
