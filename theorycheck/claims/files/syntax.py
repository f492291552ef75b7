"""Which keys hold formulas, laws or policies, and whether their text can be read."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import is_dataclass
from typing import Any

from theorycheck.claims.claim import Claim
from theorycheck.claims.definitions import Definitions
from theorycheck.claims.faults import FaultError, KeyPath, under
from theorycheck.claims.files import consistency
from theorycheck.claims.kinds._algebra import AlgebraicClaim
from theorycheck.claims.kinds.chain import ChainClaim
from theorycheck.claims.kinds.klinf import KlInfClaim
from theorycheck.claims.kinds.klinf_formula import ClosedFormClaim
from theorycheck.claims.kinds.moment import MomentClaim
from theorycheck.claims.kinds.regret import RegretClaim
from theorycheck.claims.kinds.tail import TailClaim
from theorycheck.claims.kinds.worst_case import WorstCaseClaim
from theorycheck.formulas.calls import bind, known_call
from theorycheck.formulas.functions import SIGNATURES
from theorycheck.formulas.reading import checked
from theorycheck.formulas.tree import (
    COMPARISONS,
    Call,
    Formula,
    Variable,
    map_children,
    variables,
    walk,
)
from theorycheck.laws.classes import class_of
from theorycheck.laws.expectations import ANY_LAW, STATISTICS
from theorycheck.laws.reading import PARAMETERS, law_of

Reader = Callable[[Definitions, str], object]

_RANDOM_CALLS = {**PARAMETERS, **dict.fromkeys(STATISTICS, ("X",)), "average": ("term", "count")}


def _with_random_parts(node: Formula) -> None:
    """A formula that may have laws and their moments in it."""
    for call in (part for part in walk(node) if isinstance(part, Call)):
        if call.name in SIGNATURES:
            checked(map_children(call, lambda _: Variable("x")))
        else:
            known_call(call, "law or function", [*_RANDOM_CALLS, *SIGNATURES])
            bind(call, _RANDOM_CALLS[call.name])


def _moment_relation(definitions: Definitions, text: str) -> None:
    for link in definitions.chain(text):
        _with_random_parts(link.left)
        _with_random_parts(link.right)


def _law(definitions: Definitions, text: str) -> None:
    """Its parameters may be variables."""
    if (node := definitions.term(text)) != ANY_LAW:
        _with_random_parts(node)
        if isinstance(node, Variable) or not variables(node):
            law_of(node)


def _law_class(definitions: Definitions, text: str) -> None:
    """That of a KL-inf claim may use the figures of a law."""
    if not (isinstance(node := definitions.term(text), Call) and variables(node)):
        class_of(node)


def _assumption(definitions: Definitions, text: str) -> None:
    if any(sign in text for sign in COMPARISONS):
        definitions.relations(text)
    else:
        definitions.term(text)


def _step(definitions: Definitions, text: str) -> None:
    sign = next((sign for sign in COMPARISONS if text.lstrip().startswith(sign)), "")
    definitions.formula(text.lstrip().removeprefix(sign).strip())


_READERS: Mapping[str, Reader] = {
    "relation": Definitions.relations,
    "given": Definitions.relations,
    **dict.fromkeys(("eventually", "also"), Definitions.relations),
    **dict.fromkeys(("integers", "variable", "constant"), Definitions.term),
    **dict.fromkeys(("function", "limit", "little_o", "big_o"), Definitions.formula),
    **dict.fromkeys(("least", "greatest", "gaps", "targets", "grid"), Definitions.formula),
    **dict.fromkeys(("construction", "chart"), Definitions.formula),
    "steps": _step,
    "law": _law,
    "laws": _law,
    "instances": Definitions.term,
    "law_class": _law_class,
    "regret": Definitions.formula,
    "assumes": _assumption,
    "thresholds": Definitions.relations,
    **dict.fromkeys(("policy", "played", "estimator", "centre", "of"), Definitions.term),
    **dict.fromkeys(("deviation", "probability"), Definitions.term),
    **dict.fromkeys(("sizes", "deltas", "values", "ranges"), Definitions.formula),
}
_OWN_READERS: Mapping[type, Mapping[str, Reader]] = {
    MomentClaim: {"relation": _moment_relation, "given": _moment_relation},
    TailClaim: {"given": Definitions.chain},
}
_AS_A_WHOLE: Mapping[type, Callable[[Any], None]] = {
    ChainClaim: consistency.check_chain,
    RegretClaim: consistency.check_regret,
    WorstCaseClaim: consistency.check_regret,
    TailClaim: consistency.check_tail,
    KlInfClaim: consistency.check_klinf,
    ClosedFormClaim: consistency.check_closed_form,
}
_IN_TABLES = ("arms", "gap", "setting", "value", "x", "y")
FORMULA_FIELDS = frozenset({*_READERS, *_IN_TABLES, "where"})


def texts_in(value: Any, path: KeyPath = ()) -> Iterator[tuple[KeyPath, str]]:
    if isinstance(value, str):
        yield path, value
    elif is_dataclass(value):
        yield from texts_in({f: v for f, v in vars(value).items() if f in FORMULA_FIELDS}, path)
    elif isinstance(value, Mapping | list | tuple):
        for key, item in value.items() if isinstance(value, Mapping) else enumerate(value):
            yield from texts_in(item, (*path, key))


def check_syntax(claim: Claim) -> None:
    """Read every text of the claim as its check will, computing nothing."""
    with under("where"):
        definitions = Definitions(getattr(claim, "where", {}))
    for field, read in {**_READERS, **_OWN_READERS.get(type(claim), {})}.items():
        for path, text in texts_in(getattr(claim, field, None), (field,)):
            with under(*path):
                if text or isinstance(path[-1], int):  # an empty key is one left out
                    read(definitions, text)
    if getattr(claim, "timeout", 1) <= 0:
        raise FaultError(("timeout",), "it is not above 0", "give a number of seconds")
    if check := _AS_A_WHOLE.get(type(claim)):
        check(claim)
    claim.formal()
    if isinstance(claim, AlgebraicClaim):
        claim.statement()
