"""Works out the command that mends a failed import."""

from __future__ import annotations

import datetime
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from packaging.version import InvalidVersion, Version

from tfenv.catalog import distributions, import_names
from tfenv.errors import FetchError
from tfenv.locks.model import Lock
from tfenv.net.fetch import Store
from tfenv.resolve.plan import Plan
from tfenv.solve import dating
from tfenv.verification.imports import Outcome
from tfenv.wording import command_line


def command(store: Store, plan: Plan, lock: Lock, again: Sequence[str], outcome: Outcome) -> str | None:
    """Add the package that is missing. Failing that, go back to the day on which the failing package came out.

    `again` is the `add` or `create` command to build on, without the request's own options.
    """
    package = missing_package(outcome, lock)
    day = None if package else _release_day(store, lock, outcome)
    if not (package or day):
        return None
    if again[0] == "add":
        return command_line("tfenv", *again, *([package] if package else ["--as-of", day]))
    request = replace(plan.request, tf=plan.request.tf or lock.choice.release)
    request = replace(request, packages=(*request.packages, package)) if package else replace(request, as_of=day)
    return command_line("tfenv", *again, *request.flags())


def without_solving(lock: Lock, prefix: Path, project: Path | None, outcome: Outcome) -> str | None:
    """For `verify`, which uses no network and does not know the request."""
    package = missing_package(outcome, lock)
    if package is None:
        return None
    return (
        command_line("tfenv", "add", package)
        if project
        else command_line("tfenv", "run", prefix, "--", "pip", "install", package)
    )


def missing_package(outcome: Outcome, lock: Lock) -> str | None:
    """The requirement that supplies the module which an import lacks, if the table knows one that is not installed."""
    if outcome.missing is None:
        return None
    if limits := import_names.withdrawn(outcome.missing):
        return limits[0]
    providers = import_names.providers(outcome.missing)
    held = {package.name for package in lock.packages}
    if not providers or held.intersection(providers) or distributions.is_tensorflow(providers[0]):
        return None
    return providers[0]


def _release_day(store: Store, lock: Lock, outcome: Outcome) -> str | None:
    versions = {package.name: package.version for package in lock.packages if package.source is None}
    days = []
    for name in versions.keys() & {outcome.package, outcome.raised_in}:
        try:
            days.append(dating.upload_dates(store, name)[Version(versions[name])])
        except (FetchError, KeyError, InvalidVersion):
            continue
    day = (min(days) + datetime.timedelta(days=1)).isoformat() if days else None
    return day if day and (lock.as_of is None or day < lock.as_of) else None
