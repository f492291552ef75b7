"""An estimator from text: any in this package that states a `name`."""

import inspect
from functools import cache

from theorycheck.core.modules import classes_in, modules_of
from theorycheck.estimators.base import Estimator
from theorycheck.formulas.calls import bind, known_call
from theorycheck.formulas.tree import Formula


@cache
def named_estimators() -> dict[str, type[Estimator]]:
    files = modules_of("theorycheck.estimators").values()
    kinds = (kind for file in files for kind in classes_in(file, Estimator))
    return {kind.name: kind for kind in kinds if vars(kind).get("name")}


def parameters_of(kind: type[Estimator]) -> list[str]:
    parameters = inspect.signature(kind).parameters.values()
    return [one.name for one in parameters if one.default is one.empty]


def read_estimator(node: Formula) -> tuple[Estimator, list[Formula]]:
    """With its arguments, which are not yet checked."""
    call = known_call(node, "estimator", named_estimators())
    kind = named_estimators()[call.name]
    arguments = list(bind(call, parameters_of(kind)).values())
    return kind(*arguments), arguments
