"""The table of causes in `recipes/causes.toml`, and a cause as it is reported."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cache
from typing import Any

from tfenv.catalog import recipes

WEIGHTS = {"sure": 90, "likely": 60, "possible": 30}
SURE, LIKELY, POSSIBLE = WEIGHTS.values()


@dataclass(frozen=True, kw_only=True)
class Cure:
    """What an environment needs to be rid of a fault. With no value set, any well-built one will do."""

    tf: str | None = None  # a limit on the release
    releases: tuple[str, ...] | None = None  # the releases that will do
    lacking: tuple[str, ...] = ()  # the releases that can have the fault, if that is known
    newest: bool = False  # the log's release and Python are no guide
    solver_chooses: bool = False  # the release is whichever within `tf` the packages allow
    keras: str | None = None
    packages: tuple[str, ...] = ()
    without: tuple[str, ...] = ()  # the packages whose place those take
    conda: tuple[str, ...] = ()
    python: str | None = None  # the newest that will do
    platform: str | None = None
    breaks: str | None = None  # the package version behind the fault, which tells the releases that can have it


@dataclass(frozen=True, kw_only=True)
class Clue:
    """One reason to believe in a cause."""

    cause: str
    weight: int
    evidence: str
    note: str = ""  # what to say before the table's fix
    fix: str = ""  # what to say in its place
    mendable: bool = False  # `run --fix` has a rule for it
    cure: Cure | None = None  # None: no environment cures it
    fatal: bool | None = None  # True: it stops the program; False: it is only a warning
    healthy: bool = False  # a working set-up logs it too


@dataclass(frozen=True)
class Sign:
    present: tuple[str, ...]
    absent: tuple[str, ...]
    clue: Clue  # all but its evidence


@dataclass(frozen=True, kw_only=True)
class KnownCause:
    meaning: str
    fix: str
    rebuild: bool
    fatal: bool | None
    symptom: bool
    signs: tuple[Sign, ...]
    arguments: Mapping[str, Clue]
    attributes: Mapping[str, Clue]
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
def table() -> dict[str, KnownCause]:
    return {
        name: KnownCause(
            meaning=row["meaning"],
            fix=row["fix"],
            rebuild=row.get("rebuild", False),
            fatal=row.get("fatal"),
            symptom=row.get("symptom", False),
            signs=tuple(sign for form in (*row.get("forms", ()), row) for sign in _signs(name, row, form)),
            arguments=_listed(name, row, "arguments"),
            attributes=_listed(name, row, "attributes"),
            seen_as=tuple(row.get("seen_as", ())),
        )
        for name, row in recipes.table("causes")["causes"].items()
    }


def clue(cause: str, weight: int, evidence: str, **given: Any) -> Clue:
    """A clue that is as fatal and as curable as the table says, unless it is given otherwise."""
    entry = table()[cause]
    usual = Clue(
        cause=cause, weight=weight, evidence=evidence, cure=Cure() if entry.rebuild else None, fatal=entry.fatal
    )
    return replace(usual, **given)


def translations() -> dict[str, dict[str, str]]:
    """For each message of Windows': its translations, each with the code page that its language is saved in."""
    return dict(recipes.table("causes")["translations"])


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
    fix: str = "",
) -> Cause:
    """`around` is what to say before and after the table's fix."""
    entry = table()[name]
    fix = " ".join(filter(None, [around[0], fix or entry.fix, around[1]]))
    return Cause(cause=name, evidence=evidence, meaning=entry.meaning, fix=fix, command=command, confidence=confidence)


def _clue_of(name: str, row: Mapping[str, Any], form: Mapping[str, Any], weight: int) -> Clue:
    cure = None
    if form.get("rebuild", row.get("rebuild")):
        given = form.get("cure", {})
        cure = Cure(**given | {key: tuple(given.get(key, ())) for key in ("packages", "conda")})
    fatal = form.get("fatal", row.get("fatal"))
    healthy = form.get("healthy", False)
    note = form.get("note", "")
    fix = form.get("fix", "")
    return Clue(cause=name, weight=weight, evidence="", note=note, fix=fix, cure=cure, fatal=fatal, healthy=healthy)


def _listed(name: str, row: Mapping[str, Any], key: str) -> dict[str, Clue]:
    forms = row.get("forms", ())
    return {word: _clue_of(name, row, form, LIKELY) for form in forms for word in form.get(key, "").split()}


def _signs(name: str, row: Mapping[str, Any], form: Mapping[str, Any]) -> Iterator[Sign]:
    for level, weight in WEIGHTS.items():
        found = _clue_of(name, row, form, weight)
        for text in form.get(level, ()):
            for wording in _in_every_language(text):
                terms = wording.split(" && ")
                present = tuple(term for term in terms if not term.startswith("!"))
                absent = tuple(term[1:] for term in terms if term.startswith("!"))
                yield Sign(present, absent, found)


def _in_every_language(text: str) -> Iterator[str]:
    yield text
    for english, others in translations().items():
        if english in text:
            yield from (text.replace(english, other) for other in others)
