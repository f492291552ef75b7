"""The kinds of claim. The keys of each are the fields of its class."""

import re
from collections.abc import Mapping
from difflib import SequenceMatcher, get_close_matches
from typing import Any

from theorycheck.claims.claim import Claim
from theorycheck.claims.faults import FaultError, under
from theorycheck.claims.files.values import key_of, keys_of, keyword, record_values, require_keys
from theorycheck.claims.kinds._algebra import AlgebraicClaim
from theorycheck.claims.kinds.chain import ChainClaim
from theorycheck.claims.kinds.growth import GrowthClaim
from theorycheck.claims.kinds.klinf import KlInfClaim
from theorycheck.claims.kinds.klinf_formula import KLINF_FIGURES, ClosedFormClaim
from theorycheck.claims.kinds.moment import MomentClaim
from theorycheck.claims.kinds.regret import RegretClaim
from theorycheck.claims.kinds.relation import RelationClaim
from theorycheck.claims.kinds.sharp import SharpClaim
from theorycheck.claims.kinds.tail import TailClaim
from theorycheck.claims.kinds.unchecked import UncheckedClaim
from theorycheck.claims.kinds.worst_case import WorstCaseClaim
from theorycheck.core.errors import InputError, shorten, suggest
from theorycheck.laws.expectations import STATISTICS
from theorycheck.probability.populations import FIGURES

KINDS: Mapping[str, type[Claim]] = {
    "relation": RelationClaim,
    "chain": ChainClaim,
    "growth": GrowthClaim,
    "sharp": SharpClaim,
    "moment": MomentClaim,
    "tail": TailClaim,
    "klinf": KlInfClaim,
    "klinf-formula": ClosedFormClaim,
    "regret": RegretClaim,
    "worst-case": WorstCaseClaim,
    "unchecked": UncheckedClaim,
}
FIGURES_OF: Mapping[type[Claim], tuple[str, ...]] = {
    MomentClaim: ("sd",),  # the reader knows the others, as words and as functions
    TailClaim: FIGURES,
    KlInfClaim: KLINF_FIGURES,
    ClosedFormClaim: KLINF_FIGURES,
}
"""In pasted text too, each is one name and no product of letters."""


def kind_of(table: Mapping[str, Any]) -> type[Claim]:
    """The kind that the table names, or else the simplest of those that its keys fit best."""
    if "kind" in table:
        if (name := keyword(table["kind"])) not in KINDS:
            raise FaultError(("kind",), f"there is no kind {shorten(name)}", suggest(name, KINDS))
        return KINDS[name]

    kind = min(KINDS.values(), key=lambda kind: (_misfit(table, kind), len(keys_of(kind))))
    uses_moments = re.search(rf"\b({'|'.join(STATISTICS)})\(", str(table.get("relation")))
    if table.keys() <= keys_of(AlgebraicClaim).keys():
        examples = "relation, steps, or policy and regret"
        raise InputError("this claim states nothing to check", f"give it a key such as {examples}")
    return MomentClaim if kind is RelationClaim and uses_moments else kind


def field_values(kind: type[Claim], table: Mapping[str, Any]) -> dict[str, Any]:
    """The table by the names of the fields, each value of its field's type."""
    owner = next(f"a claim of kind {name}" for name, known in KINDS.items() if known is kind)
    values = record_values(kind, table, owner)
    require_keys(kind, values, owner)
    if "side" in values:
        values["side"] = keyword(values["side"])
    if mutant := values.get("mutant"):
        with under("mutant"):
            values["mutant"] = record_values(kind, {key_of(k): v for k, v in mutant.items()}, owner)
    return values


def _misfit(table: Mapping[str, Any], kind: type[Claim]) -> float:
    """Counts the keys that are unknown or missing. A misspelt one counts by how far off it is."""
    keys, cost, meant = keys_of(kind), 0.0, set[str]()
    for name in table:
        nearest = get_close_matches(name.lower(), keys, n=1, cutoff=0.7)
        cost += 1 - SequenceMatcher(None, name, nearest[0]).ratio() if nearest else 1
        meant.update(nearest)
    return cost + sum(key.required and name not in meant for name, key in keys.items())
