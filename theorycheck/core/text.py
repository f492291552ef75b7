"""The text of a file that a user saved: UTF-8, UTF-16, UTF-32 or Windows-1252."""

import codecs
import io
import json
from typing import IO


def _as_windows(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeDecodeError)
    return error.object[error.start : error.end].decode("cp1252", "backslashreplace"), error.end


# Byte by byte: a guess for the whole file would garble UTF-8 that holds one stray byte.
codecs.register_error("theorycheck.windows", _as_windows)


def opened(file: IO[bytes]) -> io.TextIOWrapper:
    """Line ends are left as they are."""
    encoding = json.detect_encoding(file.read(4))
    file.seek(0)
    return io.TextIOWrapper(file, encoding, "theorycheck.windows", newline="")


def decoded(content: bytes) -> str:
    return opened(io.BytesIO(content)).read()
