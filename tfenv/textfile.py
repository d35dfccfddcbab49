"""Reads text files as people save them."""

from __future__ import annotations

import re
import sys
from pathlib import Path
from typing import Any

from tfenv.errors import InputError

if sys.version_info >= (3, 11):
    import tomllib
else:
    import tomli as tomllib

INPUT_LIMIT = 1 << 20
_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "utf_32_le", "utf_32_be", "cp1252"]


def encoding_of(data: bytes) -> str | None:
    """The encoding of the data, or None if it is not text."""
    if b"\0" not in data:
        try:
            data.decode()
        except UnicodeDecodeError:
            pass
        else:
            return "utf_8"
    from charset_normalizer import from_bytes

    # Text in these formats is mostly ASCII, so UTF-16 and UTF-32 always show zero bytes.
    candidates = _ENCODINGS[1:-1] if b"\0" in data else ["cp1252"]
    best = from_bytes(data, cp_isolation=candidates, threshold=1.0, preemptive_behaviour=False).best()
    return best.encoding if best and "\0" not in str(best) else None


def read_text(path: Path, what: str, *, limit: int = INPUT_LIMIT) -> str:
    """Read a file that a person may have saved, with LF line ends and no byte-order mark."""
    try:
        with path.open("rb") as file:
            data = file.read(limit + 1)
    except OSError as error:
        raise InputError("unreadable-file", f"cannot read the {what} {path}", found=error.strerror) from None
    if len(data) > limit:
        raise InputError("input-too-large", f"the {what} {path} is over the limit of {limit >> 20} MiB")
    encoding = encoding_of(data)
    if encoding is None:
        raise InputError("unreadable-file", f"the {what} {path} is not a text file")
    text = data.decode(encoding).replace("\ufeff", "").replace("\xa0", " ")
    text = text.replace("\r\n", "\n").replace("\r", "\n").rstrip("\x1a")
    return re.sub(r"(?m)^```\w*$", "", text)  # The fence comes along when text is copied from a chat or a wiki.


def parse_toml(text: str) -> dict[str, Any]:
    """Parse TOML, raising ValueError. Decimals stay text, so that 2.10 is never 2.1."""
    try:
        return tomllib.loads(text, parse_float=str)
    except RecursionError:
        raise ValueError("it is nested too deeply") from None
