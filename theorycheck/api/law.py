"""The `law` command."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any

from theorycheck.core.display import Displayed
from theorycheck.core.strict_json import plain
from theorycheck.laws.base import to_float
from theorycheck.laws.classes import PARAMETER_FREE, read_class
from theorycheck.laws.figures import subgaussian_variance
from theorycheck.laws.membership import Membership
from theorycheck.laws.reading import read_law


@dataclass(frozen=True)
class LawSummary(Displayed):
    """A figure is `inf` if it is infinite, and None if it is undefined."""

    law: str
    mean: float | None
    variance: float | None
    skewness: float | None
    kurtosis: float | None
    subgaussian_variance: float | None
    """A valid variance proxy, not always the least; None if none is known."""
    classes: dict[str, Membership]

    def to_json(self) -> Any:
        return plain(asdict(self))


def law(law: object, classes: Sequence[str] = ()) -> LawSummary:
    """The moments of a law: text such as "pareto(3, 1)", a frozen SciPy law, or samples.

    Also whether it is in each class that has no parameter, and in each of `classes`.
    """
    read = read_law(law)
    asked = [classes] if isinstance(classes, str) else classes
    memberships = {c.text: c.membership(read) for c in map(read_class, [*PARAMETER_FREE, *asked])}
    mean, variance, skewness, kurtosis, proxy = (
        to_float(figure) if figure is not None and figure.is_extended_real else None
        for figure in (
            read.mean,
            read.variance,
            read.skewness,
            read.kurtosis,
            subgaussian_variance(read),
        )
    )
    return LawSummary(read.text, mean, variance, skewness, kurtosis, proxy, memberships)
