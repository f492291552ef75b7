"""The families with infinitely many values. Each is the `FAMILY` of the file of its name."""

from collections.abc import Mapping
from functools import cached_property
from typing import Any

import sympy

from theorycheck.core.modules import modules_of
from theorycheck.laws.base import Law, moment_of_sum, to_float
from theorycheck.laws.family import Family
from theorycheck.laws.tails import Tails

FAMILIES: Mapping[str, Family] = {name: file.FAMILY for name, file in modules_of(__name__).items()}


class Named(Law):
    """A member of a family."""

    def __init__(self, text: str, name: str, parameters: tuple[sympy.Expr, ...]) -> None:
        self.text = text
        self.name = name
        self.parameters = parameters

    @property
    def family(self) -> Family:
        return FAMILIES[self.name]

    @cached_property
    def tails(self) -> Tails:
        return self.family.tails(*self.parameters)

    @cached_property
    def frozen(self) -> Any:
        """The same law in `scipy.stats`."""
        from scipy import stats  # slow to import, and most commands never need it

        arguments = self.family.scipy_arguments(*map(to_float, self.parameters))
        return getattr(stats, self.family.scipy_name)(**arguments)

    def finite_moment(self, order: int, centre: sympy.Expr) -> sympy.Expr:
        raw = [self.family.raw_moment(k, *self.parameters) for k in range(1, order + 1)]
        return moment_of_sum([sympy.S.One, *raw], [(-centre) ** k for k in range(order + 1)])
