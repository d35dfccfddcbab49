"""Decides what to build: from a request, from a lock, or from the team file's lock. No network, no writes."""

from __future__ import annotations

import os
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from tfenv import paths
from tfenv.api import refusals
from tfenv.errors import InputError, StaleLockError
from tfenv.resolve.plan import Plan
from tfenv.resolve.suitability import Suitability, rate_releases
from tfenv.spec.request import Request
from tfenv.target.model import Target
from tfenv.target.probe import detect

if TYPE_CHECKING:
    from tfenv.locks.model import Lock
    from tfenv.project.team import Team

Place = str | os.PathLike[str]


@dataclass(frozen=True)
class Source:
    """A lock that the user supplied."""

    lock: Lock
    path: Path
    name: str | None = None  # the team file's name for the environment
    allow_unsupported: bool = False


def plan(
    request: Request | None = None,
    targets: Sequence[Target] | None = None,
    *,
    lock: Place | None = None,
    project: Place | None = None,
) -> Plan:
    """What `create` would build with the same arguments, and why."""
    return select(request or Request(), targets or [detect()], lock, project)[0]


def versions(request: Request | None = None, targets: Sequence[Target] | None = None) -> list[Suitability]:
    """Every release, newest first, and whether it suits the targets (default: this machine)."""
    request, targets = request or Request(), targets or [detect()]
    refusals.require_usable(request, targets)
    return rate_releases(request, targets)


def select(
    request: Request, targets: Sequence[Target], lock: Place | None, project: Place | None
) -> tuple[Plan, Source | None]:
    source = supplied_lock(request, targets[0].platform, lock, project)
    if source is None:
        return refusals.resolve(request, targets), None
    allowed = request.allow_unsupported or source.allow_unsupported
    checked = refusals.check_lock(source.lock.choice, source.lock.glibc, targets, allow_unsupported=allowed)
    return replace(
        checked, request=replace(checked.request, packages=source.lock.requested), download_bytes=source.lock.size
    ), source


def is_empty(request: Request) -> bool:
    return replace(request, allow_unsupported=False) == Request()


def team_in(project: Place | None, request: Request) -> Team | None:
    """The project's team file, unless the request says what it wants itself."""
    if project is None or not is_empty(request):
        return None
    folder = paths.absolute(project)
    if not any((folder / name).exists() for name in ("tfenv.toml", "pyproject.toml")):
        return None  # Known without importing the lock machinery, which `plan` would otherwise wait for.
    from tfenv.project import team

    return team.find(folder)


def supplied_lock(request: Request, platform: str, lock: Place | None, project: Place | None) -> Source | None:
    found = None if lock is not None else team_in(project, request)
    if lock is None and found is None:
        return None
    from tfenv.locks import files
    from tfenv.project import team

    if found is None:
        if not is_empty(request):
            hint = "to change what it holds, edit the team file and run `tfenv lock`"
            raise InputError("bad-usage", f"{request.flags()[0]} cannot be combined with --lock", hints=[hint])
        path = files.locate(paths.absolute(lock or "."), platform)
        return Source(files.read(path), path)
    machines = team.by_platform(found.targets).get(platform)
    if machines is None:
        raise files.no_lock_for(platform, found.path, list(team.by_platform(found.targets)))
    current = files.in_folder(found.locks / platform)
    if current is None or (read := files.read(current)).inputs != team.inputs(found.request, machines):
        message = f"the lock for {platform} is {'out of date' if current else 'missing'} for {found.path}"
        raise StaleLockError("lock-out-of-date", message, hints=["run `tfenv lock`"])
    return Source(read, current, found.name, found.request.allow_unsupported)
