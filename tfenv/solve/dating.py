"""The dates of versions: applies `as-of`, and finds the packages that a solve has left years behind."""

from __future__ import annotations

import datetime
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial

from packaging.specifiers import InvalidSpecifier, SpecifierSet
from packaging.version import InvalidVersion, Version

from tfenv import process
from tfenv.catalog import api_names, distributions, platforms, recipes
from tfenv.errors import FetchError
from tfenv.failure import Floor
from tfenv.locks.model import Lock
from tfenv.locks.package import PIP, Package
from tfenv.net import indexes
from tfenv.net.fetch import Store
from tfenv.resolve import metal
from tfenv.resolve.plan import Plan
from tfenv.solve.places import Places
from tfenv.solve.wheels import Job, solve_wheels
from tfenv.spec import requirement
from tfenv.spec.requirement import Requirement

_GRACE = datetime.timedelta(days=30)  # What a release needs is sometimes published after it.
_OLD = datetime.timedelta(days=365)  # A version this much older than its package's newest is not taken in silence.


def dated(store: Store, job: Job, places: Places, day: str, core: Sequence[str]) -> Job:
    """`core` is TensorFlow with what must match it. Those, build tools and exact pins are exempt from the date.

    If what the core needs did not exist on the day, that is dated by the newest of the core.
    """
    lines = [requirement.parse(line) for line in (*job.requirements, *job.constraints, *job.overrides)]
    exempt = {line.name for line in lines if line.name and line.is_pinned}
    exempt |= {requirement.parse(line).name or "" for line in core}
    dates: dict[str, str | None] = dict.fromkeys([*sorted(exempt), *recipes.table("building")["tools"]])

    newest = max(filter(None, (_published(store, line) for line in core)), default=None)
    if newest and (later := (newest + _GRACE).isoformat()) > day:
        alone = replace(job, requirements=core, later_dates=dates)
        if not _is_solvable(store, replace(alone, as_of=day), places):
            needed = solve_wheels(store, replace(alone, as_of=later), places)
            dates = {package.name: later for package in needed.packages} | dates
            for name, limit in _limits_of_the_day(day, needed.packages, lines):
                held = [*job.constraints, limit]
                trial = replace(alone, as_of=later, constraints=held, wheels_only=frozenset([name]))
                if _is_solvable(store, trial, places):
                    job = replace(job, constraints=held)
                    break
    return replace(job, as_of=day, later_dates=dates)


def _is_solvable(store: Store, job: Job, places: Places) -> bool:
    try:
        solve_wheels(store, replace(job, compiling=False), places)
    except FetchError as error:
        if error.failure is None:
            raise
        return False
    return True


def _limits_of_the_day(day: str, needed: Sequence[Package], lines: Sequence[Requirement]) -> Iterator[tuple[str, str]]:
    """What keeps that day's packages working, beside a TensorFlow that brings newer ones. Closest first."""
    versions = {package.name: package.version for package in needed}
    for name, breaks in recipes.table("building")["broke_older_builds"].items():
        for broke_on, last in breaks.items():
            is_allowed = all(line.specifier.contains(last) for line in lines if line.name == name)
            if day < broke_on and is_allowed and Version(versions.get(name, "0")) > Version(last):
                yield name, f"{name}<={last}"


def upload_dates(store: Store, name: str) -> dict[Version, datetime.date]:
    """When each final version that is not yanked came out. Empty if the index does not say."""
    dates: dict[Version, datetime.date] = {}
    for file in indexes.first_files(store.client, name):
        try:
            version = Version(file.version or "")
        except InvalidVersion:
            continue
        if file.uploaded and not (file.is_yanked or version.is_prerelease):
            dates[version] = min(file.uploaded, dates.get(version, datetime.date.max))
    return dates


def known_dates(store: Store, name: str) -> dict[Version, datetime.date]:
    """For a remedy, which can do without."""
    try:
        return upload_dates(store, name)
    except FetchError:
        return {}


def held_back(store: Store, plan: Plan, lock: Lock, base: Lock | None, limits: Sequence[str]) -> dict[str, Floor]:
    """A sentence on each requested package that came out years old, with the versions that are not."""
    request = plan.request
    if request.finder.no_index or store.client.offline:
        return {}
    chosen = {item.name: item.version for item in lock.managed_by(PIP) if not (item.source or item.is_local)}
    moved = dict(chosen.items() - {(item.name, item.version) for item in (base.packages if base else ())})
    allowed = _free_to_move(plan, set(moved), limits)
    with ThreadPoolExecutor(8) as pool:
        every = list(pool.map(partial(process.Children().call, upload_dates, store), allowed))
    last_day = datetime.date.fromisoformat(request.as_of) if request.as_of else datetime.date.max
    old = {}
    for (name, limit), all_dates in zip(allowed.items(), every, strict=True):
        dates = {version: day for version, day in all_dates.items() if version in limit and day <= last_day}
        version = Version(chosen[name])
        if version in dates and dates[version] < (recent := dates[max(dates)] - _OLD):
            floor = min(other for other, day in dates.items() if day >= recent and other > version)
            note = f"{name} is held at {version}, from {dates[version].year}; its newest is {max(dates)}"
            newer = {str(other) for other in dates if other >= floor}
            old[note] = Floor(f"{name}>={floor}", _pythons_for(store, name, newer))
    return old


def _free_to_move(plan: Plan, names: set[str], limits: Sequence[str]) -> dict[str, SpecifierSet]:
    """Those of the packages that were requested with no pin and no limit of tfenv's, each with the user's limits."""
    settled = {*plan.choice.recipe.pins, metal.PLUGIN}
    settled |= {name for name, item in plan.choice.companions.items() if item.limit}
    lines = [*plan.request.all_lines(), *map(requirement.parse, limits)]
    free = names - settled - {line.name for line in lines if line.is_pinned}
    allowed = {line.name: SpecifierSet() for line in plan.request.wanted() if line.name and line.name in free}
    for line in lines:
        if line.name in allowed:
            allowed[line.name] &= line.specifier
    return allowed


def _pythons_for(store: Store, name: str, versions: set[str]) -> frozenset[str]:
    """Those that any of the versions allows. It spares solves that cannot succeed."""
    texts = {file.requires_python for file in indexes.first_files(store.client, name) if file.version in versions}
    try:
        limits = [SpecifierSet(text) for text in texts]
    except InvalidSpecifier:
        return frozenset(platforms.PYTHONS)
    return frozenset(
        python for python in platforms.PYTHONS if any(platforms.full_version(python) in limit for limit in limits)
    )


def _published(store: Store, line: str) -> datetime.date | None:
    wanted = requirement.parse(line)
    if not wanted.name or wanted.name.startswith("nvidia-") or not wanted.specifier:
        return None
    if distributions.is_tensorflow(wanted.name):
        return api_names.released(next(iter(wanted.specifier)).version)
    dates = upload_dates(store, wanted.name)
    matching = list(wanted.specifier.filter(dates))
    return dates[max(matching)] if matching else None
