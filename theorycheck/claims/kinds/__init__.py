"""The kinds of claim. Each file here defines the kind that it is named after, and a file whose
name starts with an underscore holds helpers.
"""

import pkgutil
from collections.abc import Iterator, Mapping
from importlib import import_module
from pathlib import Path

from theorycheck.claims.claim import Claim
from theorycheck.core.modules import classes_in


class Kinds(Mapping[str, type[Claim]]):
    """The kinds in some packages, by name. Each is imported only when it is looked up."""

    def __init__(self, *packages: str) -> None:
        root = Path(__file__).parents[3]
        self._modules = {
            module.name.replace("_", "-"): f"{package}.{module.name}"
            for package in packages
            for module in pkgutil.iter_modules([str(root.joinpath(*package.split(".")))])
            if not module.name.startswith("_")
        }

    def __getitem__(self, name: str) -> type[Claim]:
        found: list[type[Claim]] = classes_in(import_module(self._modules[name]), Claim)
        (kind,) = found
        return kind

    def __contains__(self, name: object) -> bool:
        return name in self._modules

    def __iter__(self) -> Iterator[str]:
        return iter(self._modules)

    def __len__(self) -> int:
        return len(self._modules)

    def name_of(self, kind: type) -> str | None:
        """None for a class that is defined elsewhere."""
        return next((name for name, home in self._modules.items() if home == kind.__module__), None)


KINDS = Kinds(__name__)
