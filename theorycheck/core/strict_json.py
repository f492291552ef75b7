"""JSON that any parser accepts: infinity is the string "inf", and undefined is null."""

import json
import math
from collections.abc import Mapping
from dataclasses import is_dataclass
from typing import Any

from msgspec import Struct, to_builtins


def plain(value: Any) -> Any:
    """The value in JSON's own types, with NumPy's arrays and scalars unwrapped."""
    if hasattr(value, "tolist"):
        value = value.tolist()
    if isinstance(value, Struct) or is_dataclass(value):
        value = to_builtins(value, enc_hook=lambda array: array.tolist())
    if isinstance(value, Mapping):
        return {str(key): plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [plain(item) for item in value]
    if isinstance(value, float) and not math.isfinite(value):
        return None if math.isnan(value) else str(value)
    return value


def dumps(value: Any) -> str:
    return json.dumps(plain(value), indent=1, allow_nan=False)
