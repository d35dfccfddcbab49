"""Edits a team file, and keeps its comments, layout, line ends and encoding."""

from __future__ import annotations

from bisect import bisect
from collections.abc import Callable, MutableMapping
from pathlib import Path
from typing import Any

import tomlkit
from tomlkit.exceptions import TOMLKitError
from tomlkit.items import Array

from tfenv import paths, textfile
from tfenv.errors import InputError
from tfenv.project.tables import plain_key

_LONGEST_INLINE_LIST = 80
_MOST_INLINE = 3


class Draft:
    """A team file's new text, not yet written. One that exists must have been read without error."""

    def __init__(self, path: Path, content: bytes | None = None) -> None:
        self.path = path
        self.original = self._on_disk()
        text, self._encoding = textfile.decode(content or self.original or b"")
        self._mark = "\ufeff" if text.startswith("\ufeff") else ""
        self._line_end = "\r\n" if "\r\n" in text else "\n"
        try:
            self._document = tomlkit.parse(text.removeprefix(self._mark).replace("\r\n", "\n"))
        except TOMLKitError:  # It has something that reading clears away, such as a pasted fence.
            self._document = tomlkit.parse(textfile.read_text(path, "team file"))
            self._encoding = "utf-8"
        self._top: MutableMapping[str, Any] = self._document
        if _spelling(self._top, "tool") in self._top:
            tools = self._top[_spelling(self._top, "tool")]
            self._top = tools[_spelling(tools, "tfenv")]

    @property
    def text(self) -> str:
        return tomlkit.dumps(self._document)

    @property
    def content(self) -> bytes:
        text = self._mark + self.text.replace("\n", self._line_end)
        try:
            return text.encode(self._encoding)
        except UnicodeEncodeError:  # The file's encoding lacks a character of the new line. TOML's own is UTF-8.
            return text.encode()

    def copy(self, *, over: bytes | None = None) -> Draft:
        """`over` is what the file should hold by now, if another draft has been written since."""
        other = Draft(self.path, self.content)
        other.original = self.original if over is None else over
        return other

    def remove(self, key: str) -> None:
        self._top.pop(_spelling(self._top, key), None)

    def check_unchanged(self) -> None:
        """Raise InputError if somebody has saved the file since it was read."""
        if self._on_disk() != self.original:
            message = f"{self.path} was changed while tfenv worked"
            raise InputError("bad-team-file", message, hints=["run the command again"])

    def lines(self, key: str, *, group: str | None = None) -> list[str]:
        """A list's lines as they are written."""
        table = self._top.get(_spelling(self._top, "groups"), {}) if group else self._top
        found = table.get(_spelling(table, group or key), [])
        return [str(item) for item in found] if isinstance(found, list) else [str(found)]

    def has(self, key: str) -> bool:
        return _spelling(self._top, key) in self._top

    def set(self, key: str, value: object, *, comment: str | None = None) -> None:
        item = tomlkit.item(value)
        if isinstance(item, Array) and _is_long(item):
            item.multiline(True)
        if comment:
            item.comment("".join(filter(str.isprintable, " ".join(comment.split())))[:200])
        self._top[_spelling(self._top, key)] = item

    def set_target(self, name: str, values: dict[str, Any]) -> None:
        self._top.setdefault(_spelling(self._top, "targets"), tomlkit.table(is_super_table=True))[name] = values

    def put(self, key: str, line: str, same: Callable[[str], bool], *, group: str | None = None) -> None:
        """Add a line to a list. If one there is for the same package, the new one takes its place."""
        items = self._list(key, group)
        places = [index for index, item in enumerate(items) if same(str(item))]
        if places:
            items[places[0]] = line
            for index in reversed(places[1:]):
                del items[index]
            return
        # In a sorted list with a line for each, what two branches add mostly merges by itself.
        names = [str(item).lower() for item in items]
        is_sorted = key == "packages" and names == sorted(names) and "#" not in items.as_string()
        items.insert(bisect(names, line.lower()) if is_sorted else len(items), line)
        if "\n" not in items.as_string() and _is_long(items):
            items.multiline(True)

    def take(self, key: str, same: Callable[[str], bool], *, group: str | None = None) -> bool:
        """Remove the matching lines of a list, and say whether there were any."""
        table = self._top.get(_spelling(self._top, "groups"), {}) if group else self._top
        if _spelling(table, group or key) not in table:
            return False
        items = self._list(key, group)
        places = [index for index, item in enumerate(items) if same(str(item))]
        for index in reversed(places):
            del items[index]
        return bool(places)

    def _on_disk(self) -> bytes | None:
        paths.refuse_links(self.path.parent, self.path)
        return self.path.read_bytes() if self.path.exists() else None

    def _list(self, key: str, group: str | None) -> Array:
        table = self._top.setdefault(_spelling(self._top, "groups"), tomlkit.table()) if group else self._top
        name = _spelling(table, group or key)
        if not isinstance(table.get(name), list):
            table[name] = [str(table[name])] if name in table else []
        items: Array = table[name]
        return items


def _is_long(items: Array) -> bool:
    return len(items) > _MOST_INLINE or len(items.as_string()) > _LONGEST_INLINE_LIST


def _spelling(table: MutableMapping[str, Any], key: str) -> str:
    """The key as the file has it."""
    return next((written for written in table if plain_key(written) == key), key)
