"""Finding things by the names of their files."""

import pkgutil
from importlib import import_module
from types import ModuleType
from typing import Any


def modules_of(package: str) -> dict[str, ModuleType]:
    """Every module of a package, imported, by its own name."""
    names = (found.name for found in pkgutil.iter_modules(import_module(package).__path__))
    return {name: import_module(f"{package}.{name}") for name in names}


def classes_in(module: ModuleType, base: type) -> list[Any]:
    """The subclasses that the module itself defines, in order."""
    own = (x for x in vars(module).values() if getattr(x, "__module__", "") == module.__name__)
    return [x for x in own if isinstance(x, type) and issubclass(x, base)]
