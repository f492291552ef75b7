"""Claims that hold for every sample, such as the equivariance of an estimator."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import product

import numpy as np
from flint import arb, ctx, fmpq

from theorycheck.claims.claim import Claim
from theorycheck.claims.context import Context
from theorycheck.claims.definitions import Definitions
from theorycheck.claims.evidence import Evidence, Outcome, undecided
from theorycheck.claims.faults import under
from theorycheck.claims.keys import ChainText, TermText, ValueText
from theorycheck.claims.kinds._algebra import at
from theorycheck.core.counts import whole_number
from theorycheck.core.verdicts import Verdict
from theorycheck.estimators.sample_formulas import (
    DRAW,
    SampleFormulas,
    in_statistics,
    refuse_unclear_means,
)
from theorycheck.formulas.scopes import Role
from theorycheck.formulas.tree import Relation
from theorycheck.laws.base import Law
from theorycheck.laws.reading import law_of
from theorycheck.numerics.decimals import written
from theorycheck.numerics.reals import Real, UnsettledError, compare
from theorycheck.probability.draws import draw, draw_atoms
from theorycheck.probability.populations import Population
from theorycheck.probability.settings import listed, read_rationals, read_settings

_BITS, _DIGITS = 2400, 600
"""Sides that balls cannot tell apart count as equal only if they agree to this many digits."""
_LARGEST_SAMPLE = 10**5


@dataclass(frozen=True, kw_only=True)
class SampleClaim(Claim):
    """The relations hold for every sample `Y` of size `n`. See docs/concentration.md."""

    for_every_sample: Sequence[ChainText]
    where: Mapping[str, TermText] = field(default_factory=dict)
    values: Mapping[str, Sequence[ValueText]] = field(default_factory=dict)
    samples: Sequence[Sequence[ValueText]] = ()
    """Tried first. More are drawn from `laws`, at each of the `sizes`."""
    laws: Sequence[TermText] = ("normal(0, 1)", "pareto(1.5, 1)", "bernoulli(0.3)")
    sizes: Sequence[int] = (9, 40)

    @property
    def verdict_if_true(self) -> Verdict:
        return Verdict.SUPPORTED

    def validate(self) -> None:
        with under("for_every_sample"):
            self._links()
        for place, law in enumerate(self.laws):
            with under("laws", place):
                law_of(Definitions(self.where).term(law))

    def _links(self) -> list[tuple[str, Relation]]:
        definitions, names = Definitions(self.where), [*self.values, "n"]
        scope = definitions.scope(own=["n", DRAW])
        for name in self.values:
            scope.declare(name, Role.LISTED)
        links = [
            (
                text,
                Relation(in_statistics(r.left, names), r.operator, in_statistics(r.right, names)),
            )
            for text in self.for_every_sample
            for r in definitions.chain(text)
        ]
        refuse_unclear_means(side for _, link in links for side in (link.left, link.right))
        return links

    def check(self, context: Context) -> Outcome:
        definitions, links = Definitions(self.where), self._links()
        tested, skipped = Counter[Relation](), Counter[str]()
        with ctx.workprec(_BITS):
            settings = read_settings(self.values, definitions.formula)
            for draws, values in product(self._samples(definitions, context), settings):
                sample = SampleFormulas(draws, {**values, "n": fmpq(len(draws))})
                for text, link in links:
                    try:
                        left, right = sample.value(link.left), sample.value(link.right)
                        if not _agrees(left, link.operator, right):
                            return _refuted(text, sample, left, right)
                        tested[link] += 1
                    except UnsettledError as reason:
                        skipped[str(reason)] += 1
        if not links or any(not tested[link] for _, link in links):
            return undecided(f"No sample could test the claim: {'; '.join(skipped) or 'give one'}.")
        evidence = Evidence(
            f"It holds in all {tested.total()} tests, in rational or ball arithmetic.",
            steps=[f"Left out, {count} tests: {reason}." for reason, count in skipped.items()],
            figures={"cases": tested.total(), "error_rate": 0.0},
            blind_spot=(
                f"An error of `1e-{_DIGITS}` of either side would have been caught. Samples and "
                "values that were not tried are unseen."
            ),
        )
        return Outcome(Verdict.SUPPORTED, evidence, ["Arb"])

    def formal(self) -> Sequence[str]:
        return [
            *(f"`{text}` for every sample `{DRAW}`" for text in self.for_every_sample),
            *Definitions(self.where).lines(self.for_every_sample),
            *(f"for `{name}` in {listed(entries)}" for name, entries in self.values.items()),
        ]

    def _samples(self, definitions: Definitions, context: Context) -> Iterator[list[fmpq]]:
        for entries in self.samples:
            yield read_rationals("a sample", entries, definitions.formula)
        random = np.random.default_rng(context.seed_for("samples", self.id))
        laws = [law_of(definitions.term(text)) for text in self.laws]
        sizes = [whole_number("a sample size", size, 1, _LARGEST_SAMPLE) for size in self.sizes]
        for _, size, law in product(range(context.by_effort(1, 20)), sizes, laws):
            yield (draws := _short_draws(law, size, random))
            yield draws[:1] * size  # where strict inequalities fail


def _short_draws(law: Law, size: int, random: np.random.Generator) -> list[fmpq]:
    """Short decimals, so that a witness can be checked by hand, but long enough to differ."""
    terms, offset = Population(law).centred
    if terms.atoms:
        draws = draw_atoms(terms.atoms, (size,), random).middle
    else:
        draws = draw(terms.law, (size,), random).middle
    spread, largest = np.ptp(draws), abs(draws).max()
    digits = 3 + (int(np.log10(max(1, largest / spread))) if spread else 0)
    start = offset if isinstance(offset, fmpq) else offset.mid().floor().fmpq()
    return [start + fmpq(*Fraction(f"{value:.{digits}g}").as_integer_ratio()) for value in draws]


def _agrees(left: Real, sign: str, right: Real) -> bool:
    if (answer := compare(left, sign, right)) is not None:
        return answer
    if "=" in sign and sign != "!=" and abs(left - right) < abs(arb(left)) / 10**_DIGITS:
        return True
    raise UnsettledError("a side is undefined, or the sides are too close to compare")


def _refuted(text: str, sample: SampleFormulas, left: Real, right: Real) -> Outcome:
    values = {name: written(value) for name, value in sample.values.items()}
    draws = f"[{', '.join(map(written, sample.draws))}]"
    short = f"the sample `{draws}`" if len(sample.draws) <= 12 else "a sample"
    summary = (
        f"`{text}` is false for {short}{at(values)}: its sides are `{written(left)}` and "
        f"`{written(right)}`."
    )
    return Outcome(Verdict.REFUTED, Evidence(summary, witness={DRAW: draws, **values}), ["Arb"])
