"""One claim from its keys: with the shared definitions that it uses, and in the plain syntax."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import is_dataclass, replace
from typing import Any

from theorycheck.claims.claim import Claim
from theorycheck.claims.definitions import Definitions
from theorycheck.claims.faults import FaultError, under
from theorycheck.claims.files.kinds import FIGURES_OF, field_values
from theorycheck.claims.files.syntax import FORMULA_FIELDS, check_syntax, texts_in
from theorycheck.claims.files.values import keys_of
from theorycheck.claims.kinds._algebra import AlgebraicClaim
from theorycheck.core.errors import InputError, shorten, suggest
from theorycheck.formulas.parser import parse_term
from theorycheck.formulas.pasted.rewriting import Pasting, names_in, plain_text
from theorycheck.formulas.tree import CONSTANTS, variables


def built(kind: type[Claim], table: Mapping[str, Any], shared: Mapping[str, str]) -> Claim:
    values = field_values(kind, table)
    pasting = _pasting(values, [*shared, *FIGURES_OF.get(kind, ())])
    if "given" in keys_of(kind) and "relation" in values:
        with under("relation"):
            read = pasting.claim(values["relation"])
        given = [*values.get("given", ()), *read.hypotheses]
        values |= {"relation": read.statement} | ({"given": given} if read.hypotheses else {})
    values = _in_plain_syntax(values, pasting)
    if "variable" in keys_of(kind):
        pasting.refuse_names_that_change_with(values.get("variable", "n"))
    _add_definitions(kind, values, shared, pasting)
    claim = kind(**values)
    check_syntax(claim)
    _check_names(claim)
    if claim.mutant:
        with under("mutant"):
            check_syntax(claim.mutated())
    return replace(claim, reading="\n".join(filter(None, [claim.reading, *pasting.notes()])))


def check_definitions(where: Mapping[str, str]) -> None:
    """A name used before it is defined would silently be a free variable."""
    plain = dict[str, str]()
    for name, text in where.items():
        with under(name):
            if not name.isidentifier() or name in CONSTANTS or plain_text(name) != name:
                raise InputError("this cannot be defined", "choose a name such as C1 or Delta")
            plain[name] = plain_text(text, where)
            if early := variables(parse_term(plain[name])) & (where.keys() - list(plain)[:-1]):
                raise InputError(
                    f"{shorten(min(early))} is used before it is defined",
                    fix="put each definition after those that it uses",
                )
    Definitions(plain)


def _formula_texts(values: Mapping[str, Any]) -> list[str]:
    own = {field: value for field, value in values.items() if field in FORMULA_FIELDS}
    mutant = _formula_texts(values["mutant"]) if values.get("mutant") else []
    return [*(text for _, text in texts_in(own)), *mutant]


def _pasting(values: Mapping[str, Any], known: Iterable[str]) -> Pasting:
    tables = (values.get(field) for field in ("where", "laws", "ranges", "values", "grid"))
    declared = [name for table in tables if isinstance(table, Mapping) for name in table]
    return Pasting(_formula_texts(values), [*declared, *known])


def _in_plain_syntax(values: Mapping[str, Any], pasting: Pasting) -> dict[str, Any]:
    def rewritten(key: str | int, value: Any, read: Callable[[str], str] = pasting.plain) -> Any:
        with under(key):
            if isinstance(value, Mapping):
                return {name: rewritten(name, item) for name, item in value.items()}
            if isinstance(value, list):
                read = pasting.hypothesis if key == "given" else read
                return [rewritten(place, item, read) for place, item in enumerate(value)]
            if is_dataclass(value) and not isinstance(value, type):
                return replace(value, **_in_plain_syntax(vars(value), pasting))
            return read(value) if isinstance(value, str) else value

    plain = {f: rewritten(f, v) if f in FORMULA_FIELDS else v for f, v in values.items()}
    if values.get("mutant"):
        with under("mutant"):
            plain["mutant"] = _in_plain_syntax(values["mutant"], pasting)
    return plain


def _add_definitions(
    kind: type[Claim], values: dict[str, Any], shared: Mapping[str, str], pasting: Pasting
) -> None:
    """Put the shared definitions that the claim uses before its own.

    Leaving out the rest keeps the claim's cached result good when they are edited.
    """
    own, used = values.get("where", {}), dict[str, str]()
    needed = {name for text in _formula_texts(values) for name in names_in(text)}
    for name in reversed(list(shared)):
        if name in needed:
            with under("where", name):
                used = {name: own.get(name) or pasting.plain(shared[name]), **used}
            needed |= set(names_in(used[name]))
    if used and "where" in keys_of(kind):
        values["where"] = used | own
    if "where" in values.get("mutant", {}):
        values["mutant"]["where"] = values.get("where", {}) | values["mutant"]["where"]
    with under("where"):
        check_definitions(values.get("where", {}))


def _check_names(claim: Claim) -> None:
    """A misspelt name would change the claim: an integer would stay real, and be refuted."""
    naming = {f: v for f, v in vars(claim).items() if f in ("integers", "variable", "constant")}
    others = {field: value for field, value in vars(claim).items() if field not in naming}
    used = {name for text in _formula_texts(others) for name in names_in(text)} - {*CONSTANTS}
    if isinstance(claim, AlgebraicClaim):
        used |= {*claim.where}
    for path, name in texts_in(naming):
        if name not in used:
            fix = suggest(name, used) if used else "remove it"
            raise FaultError(path, f"the claim has no {shorten(name)}", fix)
