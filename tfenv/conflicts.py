"""Reads the markers that a merge leaves in a text."""

from __future__ import annotations

import re

_MARKER = re.compile(r"^(<{7}|\|{7}|={7}|>{7})( |$)", re.M)


def first_line(text: str) -> int | None:
    """Where the first marker is, if there is one."""
    marker = _MARKER.search(text)
    return text.count("\n", 0, marker.start()) + 1 if marker else None


def has_both_sides(text: str) -> bool:
    return {marker[0] for marker, _ in _MARKER.findall(text)} >= set("<=>")


def sides(text: str) -> tuple[str, str]:
    """The text with each conflict settled for our side, and for theirs. Both have what merged cleanly."""
    ours = []
    theirs = []
    last = ">"
    for line in text.split("\n"):
        if _MARKER.match(line):
            last = line[0]
            continue
        if last in "<>":
            ours.append(line)
        if last in "=>":
            theirs.append(line)
    return "\n".join(ours), "\n".join(theirs)
