"""Ranks the causes that a log shows, and works out the release and GPU that it came from."""

from __future__ import annotations

import io
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import IO, Any

from tfenv.catalog import recipes
from tfenv.dotted import numbers
from tfenv.errors import InputError
from tfenv.logs import causes
from tfenv.logs.causes import WEIGHTS, Cause
from tfenv.logs.logscan import Search, scan
from tfenv.resolve import alternatives
from tfenv.resolve.resolver import Refusal, choose
from tfenv.spec.request import Request
from tfenv.target.model import Gpu, Target
from tfenv.wording import command_line

_KINDS = "cudart|cublas|cufft|curand|cusolver|cusparse|cudnn|cupti"
_LIBRARY = rf"((?:lib)?(?:{_KINDS})(?:lt|_[a-z_]+?)?(?:\.so(?:\.\d\d?){{1,2}}|64_\d+\.dll))"
_FACTS = {
    "not-loaded": (
        "ould",
        rf"ould(?:not|n't)(?:load|dlopen|open|find|locate)(?:dynamic|cuda)?(?:library)?['\"]?{_LIBRARY}",
    ),
    "not-found": (":cannotopen", rf"{_LIBRARY}:cannotopensharedobject"),
    "opened": ("successfullyopened", rf"successfullyopened(?:dynamic|cuda)library{_LIBRARY}"),
    "release": (
        "tensorflow",
        r"tensorflow(?:[-_](?:gpu|cpu|intel))?(?:\[and-cuda\])?(?:==|-|version:?|:)?v?([12]\.\d\d?)\.[\d*]",
    ),
    "compiled": ("compiledwith", r"sourcewascompiledwith:?(\d)(?:\.(\d+)\.|(\d)\d\d)"),
    "capability": ("capability", r"computecapability:?(1?\d)\.(\d)"),
    "major": ("major:", r"major:(1?\d)minor:(\d)"),
    "windows": (":\\", r"[a-z]:\\"),
}
_LIBRARY_CAUSES = ("libs-not-on-path", "cuda-libs-missing", "cudnn-missing", "cudnn-version-mismatch")
_Found = Mapping[str, Mapping[tuple[str, ...], str]]
_Clue = tuple[str, int, str]  # cause, weight, evidence


@dataclass(frozen=True, kw_only=True)
class Explanation:
    causes: tuple[Cause, ...]  # likeliest first
    harmless: tuple[tuple[str, str], ...]  # evidence, meaning
    releases: tuple[str, ...]  # those that the log can be from; empty if it does not tell
    gpu: str | None
    ambiguous: bool  # it fits several causes, none for sure

    def to_json(self) -> dict[str, Any]:
        return {
            "causes": [cause.to_json() for cause in self.causes],
            "harmless": [{"evidence": evidence, "meaning": meaning} for evidence, meaning in self.harmless],
            "tensorflow": list(self.releases),
            "gpu": self.gpu,
            "ambiguous": self.ambiguous,
        }


def explain(log: str | Path | IO[bytes]) -> Explanation:
    """Diagnose a log, given as its text, its Path, or a binary stream."""
    if isinstance(log, Path):
        try:
            with log.open("rb") as stream:
                return explain(stream)
        except OSError as error:
            raise InputError("unreadable-file", f"cannot read the log {log}", found=error.strerror) from None
    found = scan(io.BytesIO(log.encode(errors="replace")) if isinstance(log, str) else log, _searches())
    missing = {name: line for key in ("not-found", "not-loaded") for (name,), line in found.get(key, {}).items()}
    names = [*missing, *(name for (name,) in found.get("opened", {}))]
    platform = "win-64" if "windows" in found or any(name.endswith(".dll") for name in names) else "linux-64"
    releases = _releases(found, names, platform)
    capability = next((".".join(value) for key in ("capability", "major") for value in found.get(key, {})), None)
    target = Target(platform=platform, gpus=(Gpu(capability=capability),) if capability else ())

    clues = [*_library_clues(missing), *_text_clues(found)]
    clues += _context_clues(clues, found, releases, target)
    best: dict[str, _Clue] = {}
    for clue in sorted(clues, key=lambda clue: -clue[1]):
        best.setdefault(clue[0], clue)
    ranked = list(best.values())
    if ranked and ranked[0][1] >= WEIGHTS["sure"]:  # Beside a certain cause, a mere possibility is only its echo.
        ranked = [clue for clue in ranked if clue[1] > WEIGHTS["possible"]]
    harmless = [
        (next(iter(found[seen[0]].values())), meaning)
        for meaning, texts in causes.noise().items()
        if (seen := [text for text in texts if text in found])
    ]
    return Explanation(
        causes=tuple(_report(clue, releases, target) for clue in ranked),
        harmless=tuple(harmless),
        releases=tuple(releases),
        gpu=capability,
        ambiguous=len(ranked) > 1 and ranked[0][1] < WEIGHTS["sure"],
    )


@cache
def _searches() -> dict[str, Search]:
    texts = {
        text for entry in causes.table().values() for sign in entry.signs for text in (*sign.present, *sign.absent)
    }
    texts.update(*causes.noise().values())
    facts = {name: Search(anchor, re.compile(pattern)) for name, (anchor, pattern) in _FACTS.items()}
    return facts | {text: Search.for_text(text) for text in sorted(texts)}


def _text_clues(found: _Found) -> Iterator[_Clue]:
    for name, entry in causes.table().items():
        for sign in entry.signs:
            if all(text in found for text in sign.present) and not any(text in found for text in sign.absent):
                yield name, sign.weight, next(iter(found[sign.present[0]].values()))


def _library_clues(missing: Mapping[str, str]) -> Iterator[_Clue]:
    def line(kinds: str) -> str | None:
        return next((line for name, line in missing.items() if re.match(rf"(lib)?({kinds})", name)), None)

    if runtime := line("cudart"):  # The very first library, so nothing of CUDA is in sight.
        yield "libs-not-on-path", 80, runtime
        yield "cuda-libs-missing", 75, runtime
    elif other := line("cublas|cufft|curand|cusolver|cusparse"):
        yield "cuda-libs-missing", 80, other
        yield "libs-not-on-path", 65, other
    elif cudnn := line("cudnn"):
        yield "cudnn-missing", 80, cudnn
        yield "libs-not-on-path", 45, cudnn
    if cupti := line("cupti"):
        yield "cupti-missing", 55, cupti


def _context_clues(clues: list[_Clue], found: _Found, releases: list[str], target: Target) -> list[_Clue]:
    """What the recipes add once the release or the GPU is known. They only sharpen a log that shows trouble."""
    if not (clues and releases):
        return []
    evidence = {name: line for name, _, line in reversed(clues)}
    more: list[_Clue] = []
    if line := evidence.get("pip-cuda-libs-not-found"):
        blind = all(recipes.recipe(release).misses_own_wheels for release in releases)
        if blind:
            more.append(("pip-cuda-libs-not-found", 85, line))
    refusals = {_refusal(release, target) for release in releases}
    if "cpu-only-build" in evidence and refusals == {"windows-native-no-gpu"}:
        more.append(("windows-native-no-gpu", 90, evidence["cpu-only-build"]))
    kernel_trouble = evidence.keys() & {"gpu-too-new", "gpu-too-old", "gpu-memory-exhausted"}
    if kernel_trouble and refusals in ({"gpu-too-new"}, {"gpu-too-old"}):
        shown = next(line for key in ("capability", "major") for line in found.get(key, {}).values())
        more.append((str(refusals.pop()), 89, shown))
    return more


def _refusal(release: str, target: Target) -> str | None:
    outcome = choose(Request(tf=release), [target])
    return outcome.findings[-1].cause if isinstance(outcome, Refusal) else None


def _releases(found: _Found, names: list[str], platform: str) -> list[str]:
    """A stated version if there is one; else the releases that open these libraries and were built with that cuDNN."""
    stated = [release for (release,) in found.get("release", {}) if release in recipes.releases()]
    candidates = [recipes.recipe(release) for release in stated[:1] or recipes.releases()]
    candidates = [recipe for recipe in candidates if platform in recipe.gpu]
    told = False
    tests = [[recipe for recipe in candidates if name in recipe.library_names(platform).values()] for name in names]
    for built in found.get("compiled", {}):
        tests.append(
            [recipe for recipe in candidates if numbers(recipe.gpu[platform].cudnn or "") == numbers(".".join(built))]
        )
    for fitting in tests:
        if narrowed := [recipe for recipe in candidates if recipe in fitting]:
            candidates, told = narrowed, True
    return stated[:1] or ([recipe.release for recipe in candidates] if told else [])


def _report(clue: _Clue, releases: list[str], target: Target) -> Cause:
    name, weight, evidence = clue
    confidence = next(level for level, floor in WEIGHTS.items() if weight >= floor)
    opening, closing, command = "", "", None
    with_gpu = [recipes.recipe(release) for release in releases if target.platform in recipes.recipe(release).gpu]
    needs = {f"CUDA {recipe.cuda} and cuDNN {recipe.cudnn_rule(target.platform)}" for recipe in with_gpu}
    if name in _LIBRARY_CAUSES and releases:
        span = (
            releases[0]
            if len(releases) == 1
            else f" {'or' if len(releases) == 2 else 'to'} ".join([releases[0], releases[-1]])
        )
        opening = f"This is TensorFlow {span}" + (f", which needs {needs.pop()}." if len(needs) == 1 else ".")
    if causes.table()[name].rebuild:
        wanted = Request(tf=releases[-1] if releases else None)
        if works := alternatives.nearest(wanted, [target]):
            flags = [part for gpu in target.gpus for part in ("--gpu", gpu.capability)]
            command = command_line("tfenv", "create", *works.flags(), *flags)
            if works != wanted:
                closing = f"The nearest release that tfenv can build for that machine is {works.tf}."
    return causes.report(name, evidence, command=command, confidence=confidence, around=(opening, closing))
