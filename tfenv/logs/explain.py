"""Ranks the causes that a log shows, and gives each its cure."""

from __future__ import annotations

import io
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import IO, Any

from tfenv.catalog import recipes
from tfenv.logs import advice, causes, imports, installers, names, native, packages
from tfenv.logs import setting as settings
from tfenv.logs.advice import Project
from tfenv.logs.causes import LIKELY, POSSIBLE, SURE, WEIGHTS, Cause, Clue
from tfenv.logs.logscan import Found, Search, scan
from tfenv.logs.setting import Setting

_ABOUT_LIBRARIES = (*native.LIBRARY_CAUSES, "pip-cuda-libs-not-found")
_EXCEPTION = Search("error:", r"(?<=[\w)'~^])([a-z]{2,12}error):(.{0,12})")


@dataclass(frozen=True, kw_only=True)
class Explanation:
    causes: tuple[Cause, ...] = ()  # likeliest first
    harmless: tuple[tuple[str, str], ...] = ()  # evidence, meaning
    releases: tuple[str, ...] = ()  # those that the log can be from; empty if it does not tell
    gpu: str | None = None
    ambiguous: bool = False  # it fits several causes, none for sure
    python: str | None = None
    unexplained: str | None = None  # the error that stopped the program, if no cause accounts for it
    typo: str | None = None  # the name in that error, if no release has it
    model: Mapping[str, str | None] | None = None  # for a saved model: `written_by`, and the `command` that loads it

    def to_json(self) -> dict[str, Any]:
        return {
            "causes": [cause.to_json() for cause in self.causes],
            "harmless": [{"evidence": evidence, "meaning": meaning} for evidence, meaning in self.harmless],
            "tensorflow": list(self.releases),
            "gpu": self.gpu,
            "ambiguous": self.ambiguous,
            "python": self.python,
            "unexplained": self.unexplained,
            "typo": self.typo,
            "model": self.model and dict(self.model),
        }


def explain_log(log: str | IO[bytes], project: Project | None = None) -> Explanation:
    found, setting, clues = _read(log)
    if _errors(found) or any(clue.fatal for clue in clues):
        clues = _of_a_failure(clues)
    typo = names.typo(found)
    ranked = _ranked(clues if typo else [*clues, *packages.from_traceback(clues, found)])
    harmless = [
        (found.line(seen[0]), meaning)
        for meaning, texts in causes.noise().items()
        if (seen := [text for text in texts if text in found])
    ]
    if any(clue.cause == "gpu-not-used" for clue in ranked):
        harmless = [pair for pair in harmless if pair[1] != _no_driver()["meaning"]]
    return Explanation(
        causes=tuple(_report(clue, setting, project) for clue in ranked),
        harmless=tuple(harmless),
        releases=setting.releases if setting.told else (),
        gpu=next((gpu.capability for gpu in setting.target.gpus), None),
        ambiguous=len(ranked) > 1 and ranked[0].weight < SURE and (ranked[1].fatal or not ranked[0].fatal),
        python=setting.python,
        unexplained=_unexplained(found, ranked),
        typo=typo,
    )


def causes_in(output: str) -> list[Cause]:
    """For a caller that knows the environment, and how the process ended: no symptoms, and no guess at a cure."""
    return [
        causes.report(clue.cause, clue.evidence, confidence=_confidence(clue))
        for clue in _ranked(_of_a_failure(_read(output)[2]))
        if not causes.table()[clue.cause].symptom
    ]


def _read(log: str | IO[bytes]) -> tuple[Found, Setting, list[Clue]]:
    stream = io.BytesIO(log.encode(errors="replace")) if isinstance(log, str) else log
    found = scan(stream, _searches(), _code_pages())
    setting = settings.read(found)
    clues = [
        *installers.clues(found, setting),
        *native.clues(found, setting),
        *_text_clues(found),
        *names.signature_clues(found),
        *names.clues(found, setting),
    ]
    clues = [*packages.blamed(clues, found, setting), *packages.clues(found, setting), *imports.clues(found, setting)]
    clues = list(installers.cured(clues, found, setting))
    clues = list(native.sharpened(clues, found, setting))
    if any(text in found for text in _no_driver()["texts"]):
        # With no driver, CUDA's libraries would be of no use.
        clues = [clue for clue in clues if clue.fatal is not False or clue.cause not in _ABOUT_LIBRARIES]
    return found, setting, clues


def _of_a_failure(clues: Sequence[Clue]) -> list[Clue]:
    """What a working set-up logs too counts only where something else points the same way."""
    suspected = {clue.cause for clue in clues if not clue.healthy}
    return [clue for clue in clues if clue.cause in suspected]


def _errors(found: Found) -> list[str]:
    return [line for _, line in found.each("exception") if re.match(r"[\w.]+Error: ", line)]


def _no_driver() -> dict[str, Any]:
    return next(dict(row) for row in recipes.table("causes")["noise"] if row.get("no_driver"))


def _ranked(clues: Sequence[Clue]) -> list[Clue]:
    """What stopped the program comes before what only warned. Of equals, the earlier clue stays first."""
    best: dict[str, Clue] = {}
    for clue in sorted(clues, key=lambda clue: (not (clue.fatal and clue.weight >= LIKELY), -clue.weight)):
        best.setdefault(clue.cause, clue)
    ranked = [clue for clue in best.values() if not _is_accounted_for(clue, list(best.values()))]
    if ranked and ranked[0].weight >= SURE:  # Beside a certain cause, a mere possibility is only its echo.
        ranked = [clue for clue in ranked if clue.weight > POSSIBLE]
    return ranked


def _is_accounted_for(clue: Clue, clues: Sequence[Clue]) -> bool:
    """A symptom gives way to a cause. A mere warning is no cause of a crash."""
    others = [other for other in clues if other.weight >= LIKELY and not causes.table()[other.cause].symptom]
    return causes.table()[clue.cause].symptom and any(other.fatal is not False or not clue.fatal for other in others)


def _unexplained(found: Found, ranked: Sequence[Clue]) -> str | None:
    if any(clue.fatal is not False for clue in ranked):
        return None
    lines = _errors(found)
    return lines[-1] if lines else None


@cache
def _searches() -> dict[str, Search]:
    texts = {
        text for entry in causes.table().values() for sign in entry.signs for text in (*sign.present, *sign.absent)
    }
    texts.update(*causes.noise().values())
    searches = settings.searches() | {"exception": _EXCEPTION}
    for reader in (names, imports, installers, native, packages):
        searches |= reader.SEARCHES
    return searches | {text: Search.for_text(text) for text in sorted(texts)}


@cache
def _code_pages() -> dict[bytes, str]:
    pages = (pair for others in causes.translations().values() for pair in others.items())
    return {text.encode(page): page for text, listed in pages for page in listed.split() if not text.isascii()}


def _text_clues(found: Found) -> Iterator[Clue]:
    for entry in causes.table().values():
        for sign in entry.signs:
            if all(text in found for text in sign.present) and not any(text in found for text in sign.absent):
                yield replace(sign.clue, evidence=found.line(sign.present[0]))


def _confidence(clue: Clue) -> str:
    return next(level for level, floor in WEIGHTS.items() if clue.weight >= floor)


def _report(clue: Clue, setting: Setting, project: Project | None) -> Cause:
    given = advice.Advice()
    if clue.cure:
        given = advice.advise(clue.cure, setting, project, for_gpu=not causes.table()[clue.cause].fatal)
    offer = "`tfenv run --fix -- COMMAND` finds the change, and runs your command again."
    return causes.report(
        clue.cause,
        clue.evidence,
        command=given.command,
        confidence=_confidence(clue),
        around=(clue.note, f"{given.remark} {offer}".strip() if project and clue.mendable else given.remark),
        fix=clue.fix,
    )
