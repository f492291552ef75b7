"""One public function for each command."""

from collections.abc import Iterable

from theorycheck.core.display import Block, Displayed


def _blocks_of(result: Displayed) -> Iterable[Block]:
    from theorycheck.api.notebook import blocks_of  # Only a notebook needs it.

    return blocks_of(result)


Displayed.blocks_of = _blocks_of
