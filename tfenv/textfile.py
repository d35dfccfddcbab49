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
_CONTROL = re.compile(r"[\x01-\x08\x0e-\x19\x1c-\x1f]")
MOST_KEY_PARTS = 32  # The parser's time and memory grow with the square of their number.
_LONG_KEY = re.compile(rf"""(?:\.[ \t]*(?:[\w-]+|"(?:[^"\\\n]|\\.)*"|'[^'\n]*')[ \t]*){{{MOST_KEY_PARTS}}}""")
_NOISE = str.maketrans({"\ufeff": None, "\0": None, "\xa0": " "})  # PowerShell's >> leaves zero bytes.


def decode(data: bytes) -> tuple[str, str]:
    """The text, and the name of its encoding."""
    if data.isascii():
        return data.decode(), "utf-8"
    from ftfy import guess_bytes  # slow to import

    return guess_bytes(data)


def read_text(path: Path, what: str, *, limit: int = INPUT_LIMIT) -> str:
    """Read a file that a person may have saved, with LF line ends and no byte-order mark."""
    try:
        with path.open("rb") as file:
            data = file.read(limit + 1)
    except OSError as error:
        raise InputError("unreadable-file", f"cannot read the {what} {path}", found=error.strerror) from None
    except ValueError:
        raise InputError("unreadable-file", f"the name of the {what} holds a character that none can") from None
    if len(data) > limit:
        raise InputError("input-too-large", f"the {what} {path} is over the limit of {limit >> 20} MiB")
    try:
        text = decode(data)[0].translate(_NOISE)
    except UnicodeDecodeError as error:
        raise InputError("unreadable-file", f"the {what} {path} is not a text file", found=str(error)) from None
    if _CONTROL.search(text) or (data and not data.strip(b"\0")):
        raise InputError("unreadable-file", f"the {what} {path} is not a text file")
    text = text.replace("\r\n", "\n").replace("\r", "\n").rstrip("\x1a")
    return re.sub(r"(?m)^```\w*$", "", text)  # The fence comes along when text is copied from a chat or a wiki.


def parse_toml(text: str) -> dict[str, Any]:
    """Parse TOML, raising ValueError. Decimals stay text, so that 2.10 is never 2.1."""
    if _LONG_KEY.search(text):
        raise ValueError(f"a key has more than {MOST_KEY_PARTS} parts")
    try:
        return tomllib.loads(text, parse_float=str)
    except RecursionError:
        raise ValueError("it is nested too deeply") from None
