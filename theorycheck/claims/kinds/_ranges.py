"""Laws whose parameters lie in ranges."""

from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction

from theorycheck.claims.definitions import Definitions
from theorycheck.claims.faults import KeyPath, under
from theorycheck.claims.keys import require_known
from theorycheck.numerics.reals import working_precision
from theorycheck.probability.law_spaces import ranged_family
from theorycheck.probability.settings import Entry, read_ranges


def check_ranged_laws(
    definitions: Definitions,
    written: Mapping[str, Sequence[Entry]],
    laws: Iterable[tuple[KeyPath, str]],
) -> None:
    ranges = dict[str, tuple[Fraction, Fraction]]()
    for name, ends in written.items():
        with under("ranges", name), working_precision():
            ranges |= read_ranges({name: ends}, definitions.formula)
    for path, text in laws:
        with under(*path):
            law = definitions.term(text)
            require_known(law, ranges)
            ranged_family(law, ranges, None)
