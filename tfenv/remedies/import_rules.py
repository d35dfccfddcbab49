"""The remedies for an environment that is built, and in which something does not load or lacks a name."""

from __future__ import annotations

import datetime
from collections.abc import Iterator, Sequence
from dataclasses import replace

from packaging.version import InvalidVersion, Version

from tfenv.catalog import api_names, distributions, import_names
from tfenv.dotted import major, numbers
from tfenv.remedies.attempt import Attempt, Case, Origin
from tfenv.resolve.plan import Plan
from tfenv.resolve.resolver import OLDEST_PYTHON
from tfenv.spec import requirement
from tfenv.spec.change import Change

_IN_USE = datetime.timedelta(days=180)  # Code for a release was mostly written within this time of it.
_STEP = datetime.timedelta(days=365)
_OF_A_DESKTOP = {"libgl", "libglib", "xorg-libsm", "xorg-libxext", "xorg-libxrender"}
_MOST_STEPS = 3  # back, for one package


def keras_2(case: Case) -> Iterator[Change]:
    choice = case.attempt.plan.choice
    if case.failure.wants_keras_2 and choice.recipe.keras2 and not (choice.legacy_keras or case.attempt.request.keras):
        yield Change(settings={"keras": "2"}, why=f"took Keras 2, as tf-keras: {case.failure.reason_about('tf-keras')}")


def missing_package(case: Case) -> Iterator[Change]:
    """All at once, and then each alone, since one may be of no use."""
    needed = {name: module for module in reversed(case.failure.modules) if (name := _provider(module, case))}
    alone = [[name] for name in sorted(needed)] if len(needed) > 1 else []
    for names in filter(None, [sorted(needed), *alone]):
        reasons = dict.fromkeys(case.failure.reason_about(needed[name]) for name in names)
        yield Change(add=tuple(names), why=f"added {', '.join(names)}: {'; '.join(reasons)}")


def withdrawn_name(case: Case) -> Iterator[Change]:
    failure = case.failure
    limits = {limit: name for name in failure.lacking for limit in import_names.withdrawn(name)}
    for limit, name in sorted(limits.items()):
        wanted = requirement.parse(limit)
        version = failure.versions.get(wanted.name or "")
        if version is None or not wanted.specifier.contains(version):
            yield from (replace(change, is_a_guess=False) for change in _limiting(case, limit, name))


def opencv_without_windows(case: Case) -> Iterator[Change]:
    """Its usual wheel wants a desktop's libraries, for windows that a machine without them cannot show."""
    if not _OF_A_DESKTOP.intersection(case.failure.from_conda):
        return
    for line in case.attempt.request.wanted():
        name = f"{line.name}-headless"
        if name in import_names.providers("cv2") and not line.place and case.origin(line) is not Origin.OPTION:
            why = f"took {name} in place of {line.name}: {case.failure.reason_about(*sorted(_OF_A_DESKTOP))}"
            yield Change(drop=(str(line),), add=(str(replace(line, name=name)),), why=why)


def native_package(case: Case) -> Iterator[Change]:
    request = case.attempt.request
    needed = [name for name in case.failure.from_conda if name not in request.conda]
    if needed and request.backend != "pip":
        why = f"added {', '.join(needed)} from conda-forge: {case.failure.reason_about(*needed)}"
        yield Change(settings={"conda": (*request.conda, *needed)}, why=why)


def the_package_that_drifted(case: Case) -> Iterator[Change]:
    """Back to what it was when its user was written; else its user forward to its day; else back by one series."""
    failure = case.failure
    for name, user in failure.suspects:
        own_day = _day_of(name, case)
        if own_day is None or distributions.is_tensorflow(name):
            continue
        version = Version(failure.versions[name])
        day = _day_of(user, case) if user else _day_of_the_code(case)
        if day and (older := _newest_by(name, day, case)) and older < version:
            yield from _limiting(case, f"{name}<={older}", name)
        if not failure.lacking:
            continue
        is_free = not any(line.name == user and line.specifier for line in case.attempt.request.all_lines())
        for newer in _later_versions(user, own_day, case) if user and day and is_free else ():
            yield from _limiting(case, f"{user}=={newer}", name)  # A pin is exempt from the date.
        steps = sum(line.startswith(f"{name}<") for change in case.attempt.changes for line in change.add)
        earlier = _newest_by(name, own_day - _STEP, case)
        if earlier and earlier < version and steps < _MOST_STEPS:
            limit = f"{name}<{version.major}.{version.minor}" if user else f"{name}<={earlier}"
            yield from _limiting(case, limit, name)


def another_python(case: Case) -> Iterator[Change]:
    choice = case.attempt.plan.choice
    if not case.failure.about_python or case.freedom.options.python:
        return
    build = (choice.recipe.gpu if choice.stack else choice.recipe.cpu)[choice.platform]
    pythons = sorted((python for python in build.pythons if numbers(python) >= OLDEST_PYTHON), key=numbers)
    # The further end has the most of what this Python has gained or lost.
    is_early = pythons.index(choice.python) * 2 < len(pythons)
    for python in (pythons[-1], pythons[0]) if is_early else (pythons[0], pythons[-1]):
        if python != choice.python and not any("python" in change.settings for change in case.attempt.changes):
            yield Change(
                settings={"python": python}, why=f"took Python {python}: {case.failure.reason}", is_a_guess=True
            )


def day_of_the_package(case: Case) -> Iterator[Change]:
    """A package that does not work with today's others did with those of the day when it came out."""
    failure = case.failure
    asked = {line.name for line in case.attempt.request.wanted()} & failure.packages
    is_the_codes_own = any(user is None for _, user in failure.suspects)
    if is_the_codes_own or failure.from_conda or case.attempt.request.as_of:
        return
    days = [day for name in sorted(filter(None, asked)) if (day := _day_of(name, case))]
    if days and not any(_provider(module, case) for module in failure.modules):
        as_of = (min(days) + datetime.timedelta(days=1)).isoformat()
        yield Change(settings={"as_of": as_of}, why=f"took the packages of {as_of}: {failure.reason}", is_a_guess=True)


def release_with_the_name(case: Case) -> Iterator[Attempt]:
    """Start again, with the next release that has every name that was lacking. Reading skips guarded names."""
    failure = case.failure
    if not failure.names:
        return
    names = [name for past in case.history for name in past.failure.names]
    tried = {past.attempt.plan.choice.release for past in case.history if past.failure.names}
    plans = [plan for plan in case.freedom.releases if has_names(plan, names) and plan.choice.release not in tried]
    if has_names(case.attempt.plan, failure.names):
        # The catalogue does not go as deep as this name, so the best guess is what the author had.
        day = _day_of_the_code(case)
        of_the_day = [plan for plan in plans if api_names.released(plan.choice.release) <= day]
        plans = [*sorted(of_the_day, key=lambda plan: numbers(plan.choice.release))[-1:], *plans][: 3 - len(tried)]
    for plan in plans[:1]:
        if major(plan.choice.release) == major(case.attempt.plan.choice.release):
            release = plan.request.tf
            reason = f"{release}: the nearest release with every name that the code turned out to need"
            note = f"moved to TensorFlow {release}: {failure.reason}"
            yield Attempt.of(replace(plan, reasons={**plan.reasons, "tensorflow": reason}), note)


def has_names(plan: Plan, names: Sequence[str]) -> bool:
    return all(plan.choice.release in api_names.releases_with(name) for name in names)


def _provider(module: str, case: Case) -> str | None:
    """The package that supplies a module, if the table knows one that is not installed."""
    providers = import_names.providers(module)
    if not providers or case.failure.versions.keys() & providers or import_names.withdrawn(module):
        return None
    name = providers[0]
    is_dropped = any(requirement.parse(line).name == name for change in case.attempt.changes for line in change.drop)
    return None if is_dropped or name == "tf-keras" or distributions.is_tensorflow(name) else name


def _limiting(case: Case, limit: str, subject: str) -> Iterator[Change]:
    """The limit takes the place of the lines that it rules out, unless the user gave one."""
    name = requirement.parse(limit).name
    request = case.attempt.request
    lines = [line for line in request.wanted() if line.name == name]
    if any(line.place or (line.specifier and case.origin(line) is Origin.OPTION) for line in lines):
        return
    replaced = [line for line in lines if not line.extras and case.origin(line) is not Origin.OPTION]
    recorded = [line for line in request.constraints if requirement.parse(line).name == name]
    why = f"took {limit}: {case.failure.reason_about(subject)}"
    yield Change(add=(limit,), drop=tuple(map(str, replaced)), lift=tuple(recorded), why=why, is_a_guess=True)


def _day_of(name: str, case: Case) -> datetime.date | None:
    """When the installed version came out."""
    try:
        return case.freedom.upload_dates(name)[Version(case.failure.versions[name])]
    except (KeyError, InvalidVersion):
        return None


def _newest_by(name: str, day: datetime.date, case: Case) -> Version | None:
    dates = case.freedom.upload_dates(name)
    return max((version for version in dates if dates[version] <= day), default=None)


def _later_versions(name: str, day: datetime.date, case: Case) -> list[Version]:
    """The last patch of the installed series, and the newest version, as they were on that day."""
    own = Version(case.failure.versions[name])
    later = [version for version, made in case.freedom.upload_dates(name).items() if version > own and made <= day]
    patches = [version for version in later if version.release[:2] == own.release[:2]]
    return sorted({max(versions) for versions in (patches, later) if versions})


def _day_of_the_code(case: Case) -> datetime.date:
    as_of = case.attempt.request.as_of
    return (
        datetime.date.fromisoformat(as_of) if as_of else api_names.released(case.attempt.plan.choice.release) + _IN_USE
    )
