"""Clues from below Python: CUDA libraries, the GPU, a container's demands, and how a process died."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from tfenv.catalog import distributions, recipes
from tfenv.dotted import major, numbers
from tfenv.logs.causes import LIKELY, POSSIBLE, SURE, Clue, Cure, clue
from tfenv.logs.logscan import Found, Search
from tfenv.logs.setting import Setting, package_of, releases_within
from tfenv.resolve.resolver import Refusal, own_build
from tfenv.spec.request import Request
from tfenv.target.model import Target
from tfenv.wording import span

LIBRARY_CAUSES = ("libs-not-on-path", "cuda-libs-missing", "cudnn-missing", "cudnn-version-mismatch")
# In the order in which TensorFlow opens them. With the very first missing, no CUDA is in sight.
_BY_FIRST_MISSING = {
    "cudart": {"libs-not-on-path": LIKELY + 20, "cuda-libs-missing": LIKELY + 15},
    "cublas|cufft|curand|cusolver|cusparse": {"cuda-libs-missing": LIKELY + 20, "libs-not-on-path": LIKELY + 5},
    "cudnn": {"cudnn-missing": LIKELY + 20, "libs-not-on-path": POSSIBLE + 15},
}
SEARCHES = {
    "exit": Search(
        "exit|code",
        r"(?:exit ?(?:code|status)|exited with(?: (?:code|status))?|return ?code|non-zero code)[ :=(]{0,3}"
        r"(0x[\da-f]{8}|-?\d{1,10})\b",
        spaced=True,
    ),
    "container-cuda": Search("cuda>=", r"(?:--require=|condition:)cuda>=(\d\d?\.\d)"),
    "crashed-in": Search(
        "mostrecentcallfirst", r"currentthread0x.{0,20}mostrecentcallfirst\):.{0,1500}?-packages[/\\](\w+)"
    ),
    "killed": Search("killed", r"(?<![\w'])killed$", spaced=True),
    "tensorflow": Search.for_text("tensorflow"),
    "empty-list": Search("[]", r"(?<![=:,(] )(?<= )\[\](?: >>>)?$", spaced=True),
}


def clues(found: Found, setting: Setting) -> Iterator[Clue]:
    yield from _libraries(found)
    yield from _exits(found)
    for (module,), line in found.each("crashed-in"):
        package = package_of(module)
        if package and package in setting.packages and not distributions.is_tensorflow(package):
            note = f"The process died inside {package}: try importing it before TensorFlow."
            yield clue("framework-conflict", LIKELY + 1, line, note=note, cure=None, fatal=True)
    if "killed" in found:  # The shell's one word, printed last.
        yield clue("host-memory-exhausted", POSSIBLE, found.line("killed"))
    if "empty-list" in found and "tensorflow" in found:  # A list of GPUs, printed last, with nothing to label it.
        yield clue("gpu-not-used", POSSIBLE, "[]")


def _libraries(found: Found) -> Iterator[Clue]:
    missing = {name: line for (name,), line in found.each("not-found", "not-loaded")}
    fatal = "not-imported" in found
    for kinds, ranking in _BY_FIRST_MISSING.items():
        if line := _line_for(kinds, missing):
            yield from (clue(cause, weight, line, fatal=fatal) for cause, weight in ranking.items())
            break
    if line := _line_for("cupti", missing):
        yield clue("cupti-missing", LIKELY - 5, line)


def _line_for(kinds: str, missing: dict[str, str]) -> str | None:
    return next((line for name, line in missing.items() if re.match(rf"(lib)?({kinds})", name)), None)


def _exits(found: Found) -> Iterator[Clue]:
    for (text,), line in found.each("exit"):
        code = int(text, 16 if text.startswith("0x") else 10)
        for row in recipes.table("causes")["exits"]:
            # Windows shows one code signed or unsigned.
            if code % 2**32 in (listed % 2**32 for listed in row["codes"]):
                yield clue(row["cause"], LIKELY, line, note=row["note"])


def sharpened(clues: Sequence[Clue], found: Found, setting: Setting) -> Iterator[Clue]:
    """The clues, with what the recipes add once the release or the GPU is known."""
    for item in clues:
        if item.cause in LIBRARY_CAUSES:
            yield replace(item, note=f"{item.note} {_needs(found, setting)}".strip())
        elif item.cause == "driver-too-old" and "container-cuda" in found:
            yield replace(item, note=_container_needs(found))
        elif item.cause != "gpu-too-new":
            yield item
        elif not setting.runtime:
            yield _too_new(item, found, setting)
    if not (clues and setting.told) or setting.runtime:
        return
    evidence = {item.cause: item.evidence for item in reversed(clues)}
    blind = all(recipes.recipe(release).misses_own_wheels for release in setting.releases)
    if blind and (line := evidence.get("pip-cuda-libs-not-found")):
        yield clue("pip-cuda-libs-not-found", LIKELY + 25, line)
    refusals = {_refusal(release, replace(setting.target, driver=None)) for release in setting.releases}
    no_gpu = evidence.get("cpu-only-build") or evidence.get("gpu-not-used")
    if no_gpu and refusals == {"windows-native-no-gpu"}:
        yield clue("windows-native-no-gpu", SURE, no_gpu)
    kernel_trouble = evidence.keys() & {"gpu-too-new", "gpu-too-old", "gpu-memory-exhausted"}
    if kernel_trouble and refusals in ({"gpu-too-new"}, {"gpu-too-old"}):
        unfit = clue(str(refusals.pop()), SURE - 1, found.line("capability", "major", "card"))
        yield _too_new(unfit, found, setting) if unfit.cause == "gpu-too-new" else unfit


def _too_new(item: Clue, found: Found, setting: Setting) -> Clue:
    """Code for 1.x keeps its release, on the runtime. 2.0 shares 1.15's libraries, but had few of its users."""
    old = tuple(release for release in setting.releases if major(release) == 1)
    if old and (numbers(setting.releases[-1]) <= (2, 1) or "session" in found):
        fix = "Google's 1.x cannot use a GPU newer than Turing. tfenv runs 1.x, unedited, on a later release's kernels."
        if is_windows := setting.target.platform == "win-64":
            fix += " On Windows that needs WSL2, so run the command there."
        served = tuple(release for release in old if release in releases_within(">=1.4")) or ("1.4",)
        return replace(item, fix=fix, cure=Cure(releases=served, platform="linux-64" if is_windows else None))
    # The resolver cannot judge an unknown GPU.
    return item if setting.target.gpus else replace(item, cure=Cure(newest=True))


def _refusal(release: str, target: Target) -> str | None:
    outcome = own_build(release, Request(tf=release), [target])
    return outcome.findings[-1].cause if isinstance(outcome, Refusal) else None


def _needs(found: Found, setting: Setting) -> str:
    if setting.runtime:
        return "This is TensorFlow 1 on tfenv's runtime, which needs a later release's libraries."
    platform = setting.target.platform
    by_needs: dict[str, list[str]] = {}
    for recipe in map(recipes.recipe, setting.releases if setting.told else ()):
        if platform in recipe.gpu:
            needs = f"CUDA {recipe.cuda} and cuDNN {recipe.cudnn_rule(platform)}"
            by_needs.setdefault(needs, []).append(recipe.release)
    if len(by_needs) == 1:
        return f"This is TensorFlow {span(setting.releases)}, which needs {next(iter(by_needs))}."
    if by_needs:
        each = "; ".join(f"for {span(releases)}, {needs}" for needs, releases in by_needs.items())
        return f"This is TensorFlow {span(setting.releases)}. It needs: {each}."
    if names := found.words("not-found", "not-loaded"):
        return f"It needs the version that has {names[0]}."
    return "The log does not show which version it needs: `tfenv doctor` in that environment does."


def _container_needs(found: Found) -> str:
    cuda = found.words("container-cuda")[0]
    toolkits = [version for version in recipes.table("drivers")["toolkit"] if numbers(version) >= numbers(cuda)]
    driver = f", which driver {recipes.toolkit_driver(toolkits[0], windows=False)} has" if toolkits else ""
    return f"The image asks the host for CUDA {cuda}{driver}. An older tag of the image asks for less."
