"""Works out where a log came from: the release, the Python, the machine and the packages in its tracebacks."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from tfenv.catalog import aliases, cards, companions, distributions, import_names, recipes
from tfenv.dotted import minor, numbers
from tfenv.install import layout
from tfenv.logs.logscan import Found, Search
from tfenv.spec.request import Request
from tfenv.target.model import Gpu, Target

_KINDS = "cudart|cublas|cufft|curand|cusolver|cusparse|cudnn|cupti"
_LIBRARY = rf"((?:lib)?(?:{_KINDS})(?:lt|_[a-z_]+?)?(?:\.so(?:\.\d\d?){{1,2}}|64_\d+\.dll))"
_TENSORFLOW = r"tensorflow(?:[-_](gpu|cpu|intel|macos))?"
_RELEASE = r"([12]\.\d\d?)"


SEARCHES = {
    "not-loaded": Search(
        "ould", rf"ould(?:not|n't)(?:load|dlopen|open|find|locate)(?:dynamic|cuda)?(?:library)?'?{_LIBRARY}"
    ),
    "not-found": Search(":cannotopen", rf"{_LIBRARY}:cannotopensharedobject"),
    "not-imported": Search("importerror:", rf"importerror:(?:couldnotfind')?{_LIBRARY}"),
    "opened": Search("successfullyopened", rf"successfullyopened(?:dynamic|cuda)library{_LIBRARY}"),
    # In order of trust: a package's own check, a version with its patch, then prose.
    "detected": Search("version", rf"(?:detectedaninstallationofversion|tensorflowyouarecurrentlyusingis){_RELEASE}"),
    "release": Search("tensorflow", rf"{_TENSORFLOW}(?:\[and-cuda\])?(?:==?|-|version:?|:)?v?{_RELEASE}\.[\d*]"),
    "mentioned": Search(
        "tensorflow",
        rf"(?:(?:using|(?<!compatible )with|installed|have) {_TENSORFLOW} v?|{_TENSORFLOW}==?|tensorflow version:? v?)"
        rf"{_RELEASE}(?![\d+]| or| and (?:later|above))",
        spaced=True,
    ),
    "python": Search("python3", r"[/\\.]python3\.?(\d\d?)(?:[/\\_]|-32)"),
    "python-tag": Search("-cp3", r"-cp3(\d\d?)-(?:cp3|none)"),
    "python-said": Search("python", r"\b(?:python(?: version)?:? ?=?|cpython )3\.(\d\d?)\b(?! or|\+)", spaced=True),
    "compiled": Search("compiledwith", r"sourcewascompiledwith:?(\d)(?:\.(\d+)\.|(\d)\d\d)"),
    "capability": Search("capability", r"computecapability:?(1?\d)\.(\d)"),
    "major": Search("major:", r"major:(1?\d)minor:(\d)"),
    "card": Search("rtx|a100|h100", r"\b(rtx ?a?\d{4}|[ah]100)\b", spaced=True),
    "runtime": Search("_tfenv_runtime|tensorflow-runtime", r"_tfenv_runtime|tensorflow-runtime"),
    "front-end": Search("tensorflow_core|._api.v1", r"tensorflow_core|tensorflow\._api\.v1"),
    "late-kernels": Search("external/", r"external/(?:local_)?xla/"),
    "session": Search("session.py|sess.run", r"client[/\\]+session\.py|sess\.run\("),
    "driver": Search("version", r"(?:kernelreportedversionis|driverversion):(\d{3}\.\d\d)"),
    "win-64": Search(":\\|win_amd64|win-64|.dll", r"[a-z]:\\|win_amd64|win-64|\.dll"),
    "osx": Search(
        "/users/|.dylib|osx|homebrew|macos",
        r"(?<![a-z]:)(?<!/mnt/[a-z])/users/|\.dylib|macosx_|/opt/homebrew|osx-(?:arm)?64|tensorflow[-_]macos",
    ),
    "intel-mac": Search("macosx_|osx-64|cellar", r"macosx_\d+_\d+_x86_64|osx-64|/usr/local/cellar"),
    "linux-aarch64": Search("aarch64", r"aarch64"),
    "frame": Search("-packages", r"(?:site|dist)-packages[/\\]+([a-z_]\w{0,60})[/\\]", keep_case=True),
    "import": Search("import", r"(?:^| )(?:import|from) ((?:tensorflow|tf)_(?!core|keras)\w{2,30})\b", spaced=True),
    "site": Search("-packages", r"file '((?:/(?!/)|[a-z]:\\)[^']{1,240}?-packages)[/\\]", spaced=True, keep_case=True),
    "plain-keras": Search(
        "keras", r"(?<![\w.])(?:from keras[ .]|(?<!flow )import keras)(?!src\b|api\b|_)", spaced=True
    ),
    "tf-keras": Search("keras", r"(?<![\w'.])(?:tf|tensorflow)\.keras\b|_tf_keras", spaced=True),
}


@dataclass(frozen=True, kw_only=True)
class Setting:
    releases: tuple[str, ...]  # those that the log can be from
    target: Target
    told: bool = False  # whether it names the release or its libraries, and does not only hint at an era
    python: str | None = None
    cpu: bool = False  # it is a build with no GPU support
    runtime: bool = False  # it is 1.x on tfenv's runtime, whose libraries and messages are a later release's
    modules: tuple[str, ...] = ()  # the top-level packages in its tracebacks, and the companions that it imports
    only_tf_keras: bool = False  # the code uses tf.keras, which `--keras 2` redirects, and no `import keras`

    @property
    def release(self) -> str | None:
        return self.releases[0] if len(self.releases) == 1 else None

    @property
    def packages(self) -> list[str]:
        """What the program is seen to use, beyond TensorFlow and what runs it."""
        unremarkable = {*import_names.indirect(), *recipes.table("causes")["frames"]["unremarkable"].split()}
        names = [package_of(module) for module in self.modules]
        return [name for name in names if name and name not in unremarkable and not distributions.is_tensorflow(name)]


def companion_names() -> set[str]:
    return set(companions.of(recipes.releases()[-1]))


def package_of(module: str) -> str | None:
    name = module.lower().replace("_", "-")
    return name if name in companion_names() else next(iter(import_names.providers(module)), None)


def searches() -> dict[str, Search]:
    return SEARCHES | {text: Search.for_text(text) for text in recipes.table("causes")["eras"]}


@cache
def releases_within(limit: str) -> tuple[str, ...]:
    allowed = Request(tf=limit).versions
    return tuple(
        release for release in recipes.releases() if any(map(allowed.contains, recipes.recipe(release).patches))
    )


def pythons_of(release: str) -> set[str]:
    recipe = recipes.recipe(release)
    return {python for build in (*recipe.gpu.values(), *recipe.cpu.values()) for python in build.pythons}


def read(found: Found) -> Setting:
    platform = _platform(found)
    python = next((f"3.{part}" for part in found.words("python", "python-tag", "python-said")), None)
    stated, flavour = _stated(found)
    is_1 = "front-end" in found or (stated or "").startswith("1.")
    runtime = "runtime" in found or (is_1 and "late-kernels" in found)
    hints = [[stated]] if stated else _by_libraries(found, platform)
    if runtime:
        hints = [list(releases_within("<2")), [stated] if stated else []]
    told = any(hints)
    hints += [list(releases_within(limit)) for text, limit in recipes.table("causes")["eras"].items() if text in found]
    releases = recipes.releases()
    for allowed in hints:
        releases = _narrowed(releases, allowed)
    if python:
        releases = _narrowed(releases, [release for release in releases if python in pythons_of(release)])
    capability = _capability(found)
    target = Target(
        platform=platform,
        gpus=(Gpu(capability=capability),) if capability else (),
        driver=next(iter(found.words("driver")), None),
    )
    return Setting(
        releases=releases,
        told=told,
        python=python,
        target=target,
        cpu=flavour in ("cpu", "intel"),
        runtime=runtime,
        modules=tuple(dict.fromkeys(found.words("import", "frame"))),
        only_tf_keras="tf-keras" in found and "plain-keras" not in found,
    )


def _capability(found: Found) -> str | None:
    if printed := next((".".join(parts) for parts, _ in found.each("capability", "major")), None):
        return printed
    named = {card.capability for name in found.words("card") for card in cards.matching(name)}
    return named.pop() if len(named) == 1 else None


def _platform(found: Found) -> str:
    if "win-64" in found:
        return "win-64"
    if "osx" in found:
        return "osx-64" if "intel-mac" in found else "osx-arm64"
    return "linux-aarch64" if "linux-aarch64" in found else "linux-64"


def _stated(found: Found) -> tuple[str | None, str]:
    """The release that the log names or leads to, and what follows `tensorflow-` in its distribution's name."""
    said = [(groups[-1], "".join(groups[:-1])) for groups, _ in found.each("detected", "release", "mentioned")]
    installed = list(_installed(found))
    known = [pair for pair in (*said, *installed) if pair[0] in recipes.releases()]
    if not known:
        return None, ""
    release = known[0][0]
    return release, next((flavour for other, flavour in known if other == release and flavour), "")


def _installed(found: Found) -> Iterator[tuple[str, str]]:
    """A traceback seldom shows versions, but its paths may lead to the environment, if that is on this machine."""
    for folder in found.words("site"):
        with suppress(OSError, ValueError):
            present = layout.distributions([Path(folder)]) if Path(folder).is_absolute() else {}
            for name in distributions.names():
                if name in present and not aliases.is_alias(present[name].folder):
                    yield minor(present[name].version), name.partition("-")[2]


def _by_libraries(found: Found, platform: str) -> list[list[str]]:
    """For each library that the log names, the releases that open it; for each cuDNN, those built with it."""
    built = [recipe for recipe in map(recipes.recipe, recipes.releases()) if platform in recipe.gpu]
    hints = []
    for name in found.words("not-found", "not-loaded", "opened"):
        hints.append([recipe.release for recipe in built if name in recipe.library_names(platform).values()])
    for parts, _ in found.each("compiled"):
        cudnn = numbers(".".join(parts))
        hints.append([recipe.release for recipe in built if numbers(recipe.gpu[platform].cudnn or "") == cudnn])
    return hints


def _narrowed(releases: tuple[str, ...], allowed: list[str]) -> tuple[str, ...]:
    """A hint that contradicts the stronger ones before it is ignored."""
    return tuple(release for release in releases if release in allowed) or releases
