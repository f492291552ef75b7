"""Free variables that were probably meant as something else.

A proof for all their values covers that meaning too. A counterexample does not.
"""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence

from theorycheck.formulas.boxes import GREEK
from theorycheck.formulas.pasted.symbols import spelling_key
from theorycheck.formulas.scopes import names_of
from theorycheck.formulas.tree import Relation, variables


def other_meanings(
    free: Collection[str],
    declared: Collection[str],
    given: Sequence[Relation],
    symbols: Mapping[str, str],
) -> Iterator[tuple[str, str]]:
    """Each doubtful name, and what it may mean. `symbols` has the usual letters for figures."""
    tied = names_of(link for link in given if link.operator == "==" or len(variables(link)) > 1)
    for name in (name for name in free if name not in declared):
        key = spelling_key(name)
        for other in sorted({*free, *declared} - {name}):
            if spelling_key(other) == key:
                yield name, other
        if key in symbols and name not in tied:
            yield name, symbols[key]
        factors = re.findall(r"\w(?:_\w|\d+)?", name)
        is_product = len(factors) > 1 and {*factors} <= {*free, *declared}
        if is_product and name not in GREEK and name not in names_of(given):
            yield name, "*".join(factors)
