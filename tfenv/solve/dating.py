"""Applies `as-of`: the user's packages are as they were on that day, and TensorFlow still gets what it needs."""

from __future__ import annotations

import datetime
from collections.abc import Sequence
from dataclasses import replace

from packaging.version import InvalidVersion, Version

from tfenv.catalog import api_names, distributions, recipes
from tfenv.net import indexes
from tfenv.net.fetch import Store
from tfenv.solve.failures import NoSolutionError
from tfenv.solve.job import Job
from tfenv.solve.places import Places
from tfenv.solve.wheels import solve_wheels
from tfenv.spec import requirement

_GRACE = datetime.timedelta(days=30)  # What a release needs is sometimes published after it.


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
        try:
            solve_wheels(store, replace(alone, as_of=day, compiling=False), places)
        except NoSolutionError:
            needed = solve_wheels(store, replace(alone, as_of=later), places)
            dates = {package.name: later for package in needed.packages} | dates
    return replace(job, as_of=day, later_dates=dates)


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


def _published(store: Store, line: str) -> datetime.date | None:
    wanted = requirement.parse(line)
    if not wanted.name or wanted.name.startswith("nvidia-") or not wanted.specifier:
        return None
    if distributions.is_tensorflow(wanted.name):
        return api_names.released(next(iter(wanted.specifier)).version)
    dates = upload_dates(store, wanted.name)
    matching = list(wanted.specifier.filter(dates))
    return dates[max(matching)] if matching else None
