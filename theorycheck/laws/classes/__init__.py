"""Classes of laws, read from text such as "kurtosis(9)".

The file of a name defines its class with parameters, or its class without, or both.
"""

from theorycheck.core.errors import InputError, shorten
from theorycheck.core.modules import classes_in, modules_of
from theorycheck.formulas.calls import known_call
from theorycheck.formulas.parser import parse_term
from theorycheck.formulas.tree import Formula
from theorycheck.laws.law_class import LawClass

__all__ = ["CLASSES", "PARAMETER_FREE", "LawClass", "class_of", "read_class"]

CLASSES: dict[str, list[type[LawClass]]] = {
    name: classes_in(file, LawClass) for name, file in modules_of(__name__).items()
}
_RANKS = {name: form.rank for name in CLASSES for form in CLASSES[name] if not form.signature}
PARAMETER_FREE = tuple(sorted(_RANKS, key=_RANKS.__getitem__))


def read_class(source: object) -> LawClass:
    if isinstance(source, LawClass):
        return source
    if not isinstance(source, str):
        raise InputError(
            f"{shorten(repr(source))} is not a class", "give text such as 'kurtosis(9)'"
        )
    return class_of(parse_term(source))


def class_of(node: Formula) -> LawClass:
    call = known_call(node, "class", CLASSES)
    is_bare = not (call.arguments or call.keywords)
    return min(CLASSES[call.name], key=lambda form: bool(form.signature) == is_bare).read(call)
