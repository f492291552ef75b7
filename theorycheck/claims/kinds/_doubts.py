"""Free variables that were probably meant as something else.

A proof for all their values covers that meaning too. A counterexample does not.
"""

from collections.abc import Collection, Iterator, Mapping, Sequence

from theorycheck.formulas.boxes import GREEK
from theorycheck.formulas.pasted.symbols import spelling_key
from theorycheck.formulas.scopes import names_of, subtrees
from theorycheck.formulas.tree import Constant, Relation, Variable, variables


def other_meanings(
    free: Collection[str],
    declared: Collection[str],
    links: Sequence[Relation],
    given: Sequence[Relation],
    symbols: Mapping[str, str],
) -> Iterator[tuple[str, str]]:
    """Each doubtful name, and what it may mean. `symbols` has the usual letters for figures."""
    sides = [side for link in links for side in (link.left, link.right)]
    bounded = names_of(given)
    tied = names_of(link for link in given if link.operator == "==" or len(variables(link)) > 1)
    for name in (name for name in free if name not in declared):
        key = spelling_key(name)
        for other in sorted({*free, *declared} - {name}):
            if spelling_key(other) == key:
                yield name, other
        if key in symbols and name not in tied:
            yield name, symbols[key]
        if name in bounded:
            continue
        if name == "e" and (Variable("e") in sides or Constant("E") in subtrees(links)):
            yield name, "E"
        if len(name) > 1 and name not in GREEK and {*name} <= {*free, *declared}:
            yield name, "*".join(name)
