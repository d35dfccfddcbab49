"""Finds texts in a log of any size, in one pass, however it was encoded, coloured, prefixed or wrapped.

Matching is done on the log with its case folded and all white space removed, so a line break can fall anywhere.
"""

from __future__ import annotations

import codecs
import json
import re
from bisect import bisect_right
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate
from typing import IO

from tfenv.credentials import redact
from tfenv.errors import InputError

_CHUNK, _OVERLAP, _MOST_VALUES, _EVIDENCE = 1 << 20, 4096, 24, 300
_COLOURS = re.compile(r"(?:\x1b|\\u001b|\\x1b|\u241b)\[[0-9;?]*[A-Za-z]")
_PREFIXES = re.compile(
    r"\n(?: *(?:"
    r"\[?\d{4}-\d\d-\d\d[ T][\d:.,]+Z?\]?:?"  # a timestamp
    r"|\[[IWEDC] [\d :.-]+\w*App\]|In ?\[[\d *]*\]:|Out ?\[\d*\]:|\.\.\.:|>>>?"  # Jupyter and prompts
    r"|[\w.-]{1,40} +\|(?= )|\[(?:rank)? ?\d+\]:"  # compose, and launchers that number their workers
    r"))+"
)
_SPACE = dict.fromkeys(map(ord, " \t\n\r\f\v\b\xa0\ufeff"))


@dataclass(frozen=True)
class Search:
    """`anchor` is a literal that every match contains: a quick test that spares most chunks the pattern."""

    anchor: str
    pattern: re.Pattern[str]

    @classmethod
    def for_text(cls, text: str) -> Search:
        pieces = squash(text).split("*")
        return cls(max(pieces, key=len), re.compile(".{0,200}?".join(map(re.escape, pieces))))


def squash(text: str) -> str:
    return text.translate(_SPACE).lower()


def scan(stream: IO[bytes], searches: Mapping[str, Search]) -> dict[str, dict[tuple[str, ...], str]]:
    """For each search that matched: the distinct values of its groups, each with the line that first showed it."""
    found: dict[str, dict[tuple[str, ...], str]] = {}
    pending = dict(searches)
    for window in _windows(stream):
        for name, search in list(pending.items()):
            if search.anchor not in window.squashed:
                continue
            for match in search.pattern.finditer(window.squashed):
                values = found.setdefault(name, {})
                if (groups := tuple(filter(None, match.groups()))) not in values:
                    values[groups] = window.quote(*match.span())
                if not search.pattern.groups or len(values) >= _MOST_VALUES:
                    del pending[name]
                    break
    return found


class _Window:
    def __init__(self, text: str) -> None:
        self.text = _PREFIXES.sub("\n", "\n" + _COLOURS.sub("", text).replace("\r", "\n"))
        self.squashed = squash(self.text)

    @cached_property
    def _lines(self) -> tuple[list[str], list[int]]:
        lines = self.text.split("\n")
        return lines, [0, *accumulate(len(squash(line)) for line in lines)]

    def quote(self, start: int, end: int) -> str:
        lines, starts = self._lines
        first, last = bisect_right(starts, start) - 1, bisect_right(starts, end - 1) - 1
        words = redact(" ".join(lines[first : last + 1])).split()
        # In a long line, begin a little before the match.
        reach = list(accumulate(map(len, words)))
        skipped = bisect_right(reach, start - starts[first] - 40) if reach and reach[-1] > _EVIDENCE else 0
        quoted = "".join(filter(str.isprintable, " ".join(words[skipped:])[: 2 * _EVIDENCE]))
        quoted = re.sub(r"^(?:[IWEF] \S+:\d+|[IWEF]\d{4} [\d:.]+ +\d+ \S+:\d+)\] ", "", quoted)
        return quoted if len(quoted) <= _EVIDENCE else quoted[:_EVIDENCE] + "..."


def _windows(stream: IO[bytes]) -> Iterator[_Window]:
    data = stream.read(_CHUNK)
    decoder = codecs.getincrementaldecoder(_encoding(data))(errors="replace")
    tail = ""
    while data:
        # PowerShell's >> appends UTF-16 to whatever was there; without its zero bytes that reads as well.
        text = tail + decoder.decode(data).replace("\0", "")
        yield _Window(text)
        tail, data = text[-_OVERLAP:], stream.read(_CHUNK)


def _encoding(start: bytes) -> str:
    """The encoding of a log that starts like this. Raises InputError if that does not give text."""
    sample = start[: min(len(start), 1 << 16) // 4 * 4]
    encoding = json.detect_encoding(start)
    text = sample.decode(encoding, errors="replace")
    odd = len(re.findall(r"[\x01-\x07\x0e-\x1a\x1c-\x1f\ufffd]", text))
    ascii_share = len(text.replace("\0", "").encode("ascii", errors="ignore")) / (len(text) or 1)
    if odd > max(8, len(text) / 8) or (b"\0" in sample and (ascii_share < 0.25 or odd > len(text) / 100 + 2)):
        raise InputError(
            "binary-input", "this is a binary file, not a log", hints=["unpack it first if it is compressed"]
        )
    return encoding
