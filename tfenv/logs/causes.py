"""The table of causes in `recipes/causes.toml`, and a cause as it is reported."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cache
from typing import Any

from tfenv.catalog import recipes

WEIGHTS = {"sure": 90, "likely": 60, "possible": 30}


@dataclass(frozen=True)
class Sign:
    weight: int
    present: tuple[str, ...]
    absent: tuple[str, ...]


@dataclass(frozen=True, kw_only=True)
class Entry:
    meaning: str
    fix: str
    rebuild: bool
    signs: tuple[Sign, ...]
    seen_as: tuple[str, ...]


@dataclass(frozen=True, kw_only=True)
class Cause:
    cause: str
    evidence: str
    meaning: str
    fix: str
    command: str | None = None
    confidence: str = "sure"  # sure, likely or possible

    def to_json(self) -> dict[str, Any]:
        """Here the fix includes the command, so that it is whole by itself."""
        ending = f" For a working environment, run `{self.command}`." if self.command else ""
        return vars(self) | {"fix": self.fix + ending}


@cache
def table() -> dict[str, Entry]:
    return {
        name: Entry(
            meaning=row["meaning"],
            fix=row["fix"],
            rebuild=row.get("rebuild", False),
            signs=tuple(_sign(weight, text) for level, weight in WEIGHTS.items() for text in row.get(level, ())),
            seen_as=tuple(row.get("seen_as", ())),
        )
        for name, row in recipes.table("causes")["causes"].items()
    }


def noise() -> dict[str, list[str]]:
    """What each kind of harmless line means, and its texts."""
    return {row["meaning"]: row["texts"] for row in recipes.table("causes")["noise"]}


def report(
    name: str,
    evidence: str,
    *,
    command: str | None = None,
    confidence: str = "sure",
    around: tuple[str, str] = ("", ""),
) -> Cause:
    """`around` is what to say before and after the table's fix."""
    entry = table()[name]
    fix = " ".join(filter(None, [around[0], entry.fix, around[1]]))
    return Cause(cause=name, evidence=evidence, meaning=entry.meaning, fix=fix, command=command, confidence=confidence)


def _sign(weight: int, text: str) -> Sign:
    terms = text.split(" && ")
    return Sign(weight, tuple(t for t in terms if t[0] != "!"), tuple(t[1:] for t in terms if t[0] == "!"))
