"""Typed access to the team file's tables. An error names the line that it is about."""

from __future__ import annotations

import datetime
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from tfenv.errors import InputError


class Table:
    """Keys may be in any case, and with _ for -."""

    def __init__(self, data: object, title: str, path: Path, text: str) -> None:
        self.title = title
        self.path = path
        self._text = text
        if not isinstance(data, dict):
            raise InputError("bad-team-file", f"{path}: {title} must be a table")
        self.values: dict[str, Any] = {plain_key(key): value for key, value in data.items()}
        if len(self.values) != len(data):
            raise InputError("bad-team-file", f"{path}: {title} has one key in two spellings")

    def inner(self, data: object, title: str) -> Table:
        return Table(data, title, self.path, self._text)

    @contextmanager
    def about(self, key: str, value: str | None = None) -> Iterator[None]:
        """Errors in the body are about this key, or about one value in its list."""
        try:
            yield
        except InputError as error:
            line = self._line(key, value)
            raise error.at(f"{self.path}, line {line}" if line else self.path) from None

    def text(self, key: str, check: Callable[[str], object] = str) -> str | None:
        if key not in self.values:
            return None
        with self.about(key):
            text = _as_text(self.values[key], key)
            check(text)
        return text

    def parsed(self, key: str, parse: Callable[[str], str]) -> str | None:
        text = self.text(key, parse)
        return parse(text) if text else None

    def texts(self, key: str, check: Callable[[str], object] = str) -> tuple[str, ...]:
        value = self.values.get(key, [])
        with self.about(key):
            texts = tuple(_as_text(item, key) for item in (value if isinstance(value, list) else [value]))
        for text in texts:
            with self.about(key, text):
                check(text)
        return texts

    def switch(self, key: str) -> bool:
        value = self.values.get(key, False)
        with self.about(key):
            if not isinstance(value, bool):
                raise InputError(
                    "bad-team-file", f"{key} must be true or false, with no quotes", found=repr(value)[:80]
                )
        return value

    def _line(self, key: str, value: str | None) -> int | None:
        """tomllib keeps no positions, so this looks for the key after the table's heading."""
        lines = self._text.split("\n")
        heading = self.title.strip("[]").lower() + "]"
        start = next((number for number, line in enumerate(lines) if heading in line.lower()), 0)
        for number in range(start, len(lines)):
            if plain_key(lines[number].partition("=")[0].strip().strip("\"'[]")) == key:
                later = (index for index in range(number, len(lines)) if value and value[:100] in lines[index])
                return next(later, number) + 1
        return None


def plain_key(key: str) -> str:
    return key.strip().lower().replace("_", "-")


def _as_text(value: object, key: str) -> str:
    if isinstance(value, bool) or not isinstance(value, str | int | datetime.date) or "\0" in str(value):
        raise InputError("bad-team-file", f"{key} must be text in quotes", found=repr(value)[:80])
    return str(value).strip()
