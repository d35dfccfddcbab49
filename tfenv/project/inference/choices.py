"""What follows from the release: Keras, the Python, the date, programs, and whether to install the project."""

from __future__ import annotations

import datetime
from collections.abc import Collection

from packaging.specifiers import SpecifierSet

from tfenv.catalog import api_names, import_names, recipes
from tfenv.catalog.api_names import StandaloneKeras
from tfenv.catalog.platforms import PYTHONS
from tfenv.dotted import minor
from tfenv.project.importers.declaration import Need, Rank
from tfenv.project.inference.code import Code
from tfenv.project.inference.declared import Declared, runs_keras
from tfenv.project.inference.names import Names
from tfenv.project.inference.packages import Packages
from tfenv.project.inference.sources import History, Sources

# A release's own dependencies and companions follow it within weeks.
_SETTLING = datetime.timedelta(days=30)
_TIME_IN_USE = datetime.timedelta(days=180)


def keras(sources: Sources, names: Names, releases: tuple[str, ...], chosen: Packages) -> dict[str, str]:
    """Give `keras` the limit that suits each release, and put the first release's among the packages."""
    why = chosen.why.pop("keras", None) or _imports_keras(sources.code)
    chosen.requirements.pop("keras", None)
    if why is None:
        return {}
    declared = next((need for need in sources.declared.needs if need.name == "keras" and need.specifier), None)
    by_release = {}
    for release in map(minor, releases):
        if requirement := _keras_for(release, declared, names, sources.history):
            by_release[release] = requirement
    if first := by_release.get(minor(releases[0])):
        chosen.requirements["keras"] = first
        chosen.why["keras"] = why
    return by_release


def _imports_keras(code: Code) -> str | None:
    """An import inside a function counts only where the code has no other way to Keras."""
    has_tf_keras = any(found.module.startswith("tensorflow.keras") for _, found in code.imports)
    for path, found in code.imports:
        if found.top == "keras" and not (has_tf_keras and found.is_optional):
            return f"{path}:{found.line} imports keras"
    return None


def _keras_for(release: str, declared: Need | None, names: Names, history: History | None) -> str | None:
    """None where the release brings its own Keras and the project has no more to say."""
    if declared and not runs_keras(release, declared.specifier):
        declared = None
    specifier = declared.specifier if declared else SpecifierSet()
    series = api_names.standalone_keras_for(release)
    if not series:
        return f"keras{specifier}" if declared and api_names.has_keras_3(release) else None
    if declared and declared.is_exact:
        return f"keras{specifier}"
    allowed = [one for one in series if any(map(specifier.contains, one.versions))]
    return f"keras{specifier & _likeliest_keras(allowed, names, history).limit}"


def _likeliest_keras(series: list[StandaloneKeras], names: Names, history: History | None) -> StandaloneKeras:
    """Of those that lack the fewest of the code's names, the newest that the code can have been written for."""
    used = {use.name for use in names.uses if use.name.startswith("keras.")}
    lacking = {one: sum(one.version not in api_names.keras_versions_with(name) for name in used) for one in series}
    series = [one for one in series if lacking[one] == min(lacking.values())]
    if history:
        series = [one for one in series if one.since <= history.changed] or series[:1]
    newest = series[-1]
    if (
        newest.breaks_older_code
        and len(series) > 1
        and not (history and history.begun and history.begun >= newest.since)
    ):
        return series[-2]
    return newest


def python(declared: Declared, release: str, unplaced: list[str]) -> tuple[str | None, str]:
    allowed = set(PYTHONS)
    chosen = SpecifierSet()
    sources: list[str] = []
    for file in declared.firm:
        if file.python is None:
            continue
        if not declared.agrees(file, release):
            unplaced.append(f"{file.source} asks for Python {file.python}, but with another TensorFlow")
            continue
        specifier = SpecifierSet(file.python)
        own = {version for version in PYTHONS if any(specifier.contains(f"{version}.{patch}") for patch in range(30))}
        if not own & allowed:
            against = f"{sources[0]} ranks higher" if own else "the oldest that can be installed is 3.6"
            unplaced.append(f"{file.source} asks for Python {file.python}, but {against}")
        elif not allowed <= own:
            allowed &= own
            chosen &= specifier
            sources.append(file.source)
    for file in declared.weak:
        if file.python:
            unplaced.append(f"{file.source} uses Python {file.python}, which does not make it a requirement")
    return str(chosen) or None, f"{chosen}: from {' and '.join(sources)}"


def as_of(release: str, history: History | None) -> tuple[datetime.date | None, str]:
    released = api_names.released(release)
    if history is None:
        day = released + _TIME_IN_USE
        why = f"with no history to read, half a year after TensorFlow {release} came out"
    elif history.changed < released + _SETTLING:
        day = released + _SETTLING
        why = f"a month after TensorFlow {release} came out, which is later than the code"
    else:
        day = history.changed
        why = "the last commit that changed the code" if history.begun else "the date of the code's files"
    is_current = history is None and minor(release) == recipes.releases()[-1]
    if is_current or day >= datetime.date.today():
        return None, ""
    return day, f"{day}: {why}"


def programs(declared: Declared, packages: Collection[str], unplaced: list[str]) -> dict[str, str]:
    """Each costs the conda backend, so only those that an installed package exists to run."""
    needed = {}
    for file in declared.leading:
        for name in file.programs:
            if wrappers := [package for package in import_names.programs()[name] if package in packages]:
                needed[name] = f"{file.source} lists it, and {wrappers[0]} runs it"
            else:
                unplaced.append(
                    f"{file.source}: left out {name}: it is a program, and no package here is known to run it"
                )
    return needed


def installer(declared: Declared, release: str, unplaced: list[str]) -> str | None:
    """The file that makes the project a package, unless installing it would undo the choice of release."""
    own = [file for file in declared.files if file.rank == Rank.PACKAGE and "/" not in file.source]
    for file in own:
        if file.source in declared.nightlies:
            unplaced.append(f"{file.source} can ask for nightly builds, so the project itself is not installed")
            return None
        if not declared.agrees(file, release):
            unplaced.append(
                f"{file.source} does not allow TensorFlow {release}, so the project itself is not installed"
            )
            return None
    return next((file.source for file in own if file.is_package), None)


def own_package(declared: Declared) -> str:
    extras = sorted({extra for file in declared.firm for extra in file.own_extras})
    return f"-e .[{','.join(extras)}]" if extras else "-e ."
