"""Finds texts in a log of any size, in one pass, however it was encoded, coloured, prefixed or wrapped.

Matching is done on the log with its case folded and all white space removed, so a line break can fall anywhere.
Every kind of quotation mark counts as `'`.
"""

from __future__ import annotations

import codecs
import html
import json
import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate
from typing import IO

from tfenv.credentials import redact
from tfenv.errors import InputError

_CHUNK = 1 << 20
_OVERLAP = 4096
_MOST_VALUES = 64
_EVIDENCE = 300  # characters
_COLOURS = re.compile(r"(?:\x1b|\\u001b|\\x1b|\u241b)\[[0-9;?]*[A-Za-z]")
_PREFIXES = re.compile(
    r"\n(?: *(?:"
    r"\[?\d{4}-\d\d-\d\d[ T][\d:.,]+Z?\]?:?"  # a timestamp
    r"|\[[IWEDC] [\d :.-]+\w*App\]|In ?\[[\d *]*\]:|Out ?\[\d*\]:|\.\.\.:"  # Jupyter
    r"|>+(?![=>])|E(?=   )|#\d+ \d+\.\d+(?= )|remote:|[\u2502\u2503]"  # prompts and quoting, pytest, builds, boxes
    r"|[\w.-]{1,40} +\|(?= )|\[(?:rank)? ?\d+\]:"  # compose, and launchers that number their workers
    r"))+"
)
_ENTITIES = re.compile(r"&(?:quot|apos|[lg]t|amp|nbsp|[lr][sd]quo|#3[49]|#x2[27]);")
# Forums curl quotes and lengthen dashes. The dotted I is the one letter whose lower case is longer than itself.
_PLAIN = {
    **dict.fromkeys('"`\xb4\u2018\u2019\u201a\u201c\u201d\u201e\xab\xbb', "'"),
    **dict.fromkeys("\u2010\u2011\u2013\u2014\u2212", "-"),
    **dict.fromkeys("\b\ufeff\u200b", ""),
    "\u0130": "i",
}
_CONSOLE_WIDTHS = (80, 120)


class Found(dict[str, dict[tuple[str, ...], str]]):
    """For each search that matched: the distinct values of its groups, each with the line that first showed it."""

    def each(self, *searches: str) -> Iterator[tuple[tuple[str, ...], str]]:
        for search in searches:
            yield from self.get(search, {}).items()

    def words(self, *searches: str) -> list[str]:
        """The values of searches that have one group."""
        return [word for (word,), _ in self.each(*searches)]

    def line(self, *searches: str) -> str:
        return next(line for _, line in self.each(*searches))


@dataclass(frozen=True)
class Search:
    """Every match contains `anchor`, or one of its parts between `|`: that spares most chunks the pattern.

    The evidence is the lines of the match, or of its group named `quote`.
    """

    anchor: str
    regex: str
    spaced: bool = False  # match where single spaces still part the words, for text whose fields have no other border
    keep_case: bool = False  # in the values of the groups

    @classmethod
    def for_text(cls, text: str) -> Search:
        pieces = squash(text).split("*")
        return cls(max(pieces, key=len), ".{0,200}?".join(map(re.escape, pieces)))

    @cached_property
    def pattern(self) -> re.Pattern[str]:
        return re.compile(self.regex)


def squash(text: str) -> str:
    return "".join(_plain(text).split()).lower()


def _plain(text: str) -> str:
    for odd, usual in _PLAIN.items():  # str.translate is many times slower on text that is not all ASCII.
        text = text.replace(odd, usual)
    return text


def scan(stream: IO[bytes], searches: Mapping[str, Search], code_pages: Mapping[bytes, str]) -> Found:
    """`code_pages` are messages whose bytes give away an encoding that is not Unicode."""
    found = Found()
    pending = dict(searches)
    for window in _windows(stream, code_pages):
        for name, search in list(pending.items()):
            if not any(map(window.has, search.anchor.split("|"))):
                continue
            for groups, match in window.matches(search):
                values = found.setdefault(name, {})
                if groups not in values:
                    values[groups] = window.evidence(search, match)
                if not search.pattern.groups or len(values) >= _MOST_VALUES:
                    del pending[name]
                    break
    return found


class _Window:
    def __init__(self, text: str) -> None:
        text = _COLOURS.sub("", text).replace("\r\n", "\n").replace("\r", "\n")
        text = _ENTITIES.sub(lambda match: html.unescape(match[0]), text).replace("**", "")
        if "-packages\\" not in text:  # Markdown escapes an underscore, but in a Windows path this is a folder.
            text = text.replace("\\_", "_")
        self.text = _PREFIXES.sub("\n", "\n" + text)
        cased = "".join(_plain(self.text).split())
        self._squashed = cased.lower()
        self._unspaced = (cased, self._squashed)
        self._characters = set(self._squashed)

    def has(self, anchor: str) -> bool:
        """The bulk of a long log repeats a few lines, whose few characters rule out most anchors at once."""
        return self._characters.issuperset(anchor) and anchor in self._squashed

    def matches(self, search: Search) -> Iterator[tuple[tuple[str, ...], re.Match[str]]]:
        cased, folded = self._spaced if search.spaced else self._unspaced
        source = cased if search.keep_case else folded
        for match in search.pattern.finditer(folded):
            spans = map(match.span, range(1, search.pattern.groups + 1))
            yield tuple(source[start:end] for start, end in spans), match

    def evidence(self, search: Search, match: re.Match[str]) -> str:
        if search.spaced:
            return _shortened(redact(self._spaced[0][match.start() : match.end()].strip()))
        return self._quote(*match.span("quote" if "quote" in search.pattern.groupindex else 0))

    @cached_property
    def _spaced(self) -> tuple[str, str]:
        """A console that cuts lines at its width cuts words too, so those pieces are joined with nothing between."""
        lines = self.text.split("\n")
        widths = Counter(map(len, lines))
        width = max(widths)
        nearly = sum(widths[width - less] for less in range(1, 6))
        is_cut = widths[width] > nearly and (width in _CONSOLE_WIDTHS or (60 <= width <= 240 and widths[width] > 2))
        joined = "".join(line if is_cut and len(line) == width else line + " " for line in lines)
        cased = " ".join(_plain(joined).split())
        return cased, cased.lower()

    @cached_property
    def _lines(self) -> tuple[list[str], list[int]]:
        lengths = (len("".join(line.split())) for line in _plain(self.text).split("\n"))
        return self.text.split("\n"), [0, *accumulate(lengths)]

    def _quote(self, start: int, end: int) -> str:
        lines, starts = self._lines
        first = bisect_right(starts, start) - 1
        last = bisect_right(starts, end - 1) - 1
        words = redact(" ".join(lines[first : last + 1])).split()
        # In a long line, begin a little before the match.
        reach = list(accumulate(map(len, words)))
        skipped = bisect_right(reach, start - starts[first] - 40) if reach and reach[-1] > _EVIDENCE else 0
        return _shortened(" ".join(words[skipped:]))


def _shortened(line: str) -> str:
    quoted = "".join(filter(str.isprintable, line[: 2 * _EVIDENCE]))
    quoted = re.sub(r"^(?:[IWEF] \S+:\d+|[IWEF]\d{4} [\d:.]+ +\d+ \S+:\d+)\] ", "", quoted)
    return quoted if len(quoted) <= _EVIDENCE else quoted[:_EVIDENCE] + "..."


def _windows(stream: IO[bytes], code_pages: Mapping[bytes, str]) -> Iterator[_Window]:
    data = stream.read(_CHUNK)
    decoder = codecs.getincrementaldecoder(_encoding(data, code_pages))(errors="replace")
    tail = ""
    while data:
        # PowerShell's >> appends UTF-16 to whatever was there; without its zero bytes that reads as well.
        text = tail + decoder.decode(data).replace("\0", "")
        yield _Window(text)
        tail = text[-_OVERLAP:]
        data = stream.read(_CHUNK)


def _encoding(start: bytes, code_pages: Mapping[bytes, str]) -> str:
    """The encoding of a log that starts like this. Raises InputError if that does not give text."""
    sample = start[: min(len(start), 1 << 16) // 4 * 4]
    encoding = json.detect_encoding(start)
    text = sample.decode(encoding, errors="replace")
    controls = len(re.findall(r"[\x01-\x07\x0e-\x1a\x1c-\x1f]", text))
    if encoding == "utf-8" and "\ufffd" in text and not controls and b"\0" not in sample:
        return next((page for message, page in code_pages.items() if message in start), encoding)
    odd = controls + text.count("\ufffd")
    ascii_share = len(text.replace("\0", "").encode("ascii", errors="ignore")) / (len(text) or 1)
    if odd > max(8, len(text) / 8) or (b"\0" in sample and (ascii_share < 0.25 or odd > len(text) / 100 + 2)):
        raise InputError(
            "binary-input", "this is a binary file, not a log", hints=["unpack it first if it is compressed"]
        )
    return encoding
