"""Decides what to build: from a request, from a lock, or from the project's lock. No network, no writes."""

from __future__ import annotations

import os
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from tfenv import paths, progress
from tfenv.errors import InputError
from tfenv.paths import StrPath
from tfenv.project import search
from tfenv.resolve import planner
from tfenv.resolve.plan import Plan
from tfenv.resolve.suitability import Suitability, rate_releases
from tfenv.spec.request import Request
from tfenv.target.model import Target
from tfenv.target.probe import detect

if TYPE_CHECKING:
    from tfenv.locks.model import Lock
    from tfenv.project.team import Team


@dataclass(frozen=True, kw_only=True)
class Selection:
    plan: Plan
    lock: Lock | None = None  # If there is none, the plan has to be solved.
    path: Path | None = None  # of that lock
    team: Team | None = None
    origin: Path | None = None  # the one file that the request was inferred from
    pins: Lock | None = None  # versions for a solve to start from


def plan(
    request: Request | None = None,
    targets: Sequence[Target] | None = None,
    *,
    lock: StrPath | None = None,
    project: StrPath | None = None,
    path: StrPath | None = None,
) -> Plan:
    """What `create` would build with the same arguments, and why."""
    if path is not None:
        from tfenv.creation import inferring  # A plain `plan` does not wait for the readers to load.

        return inferring.plan(paths.absolute(path), request or Request(), targets or [detect()], lock)
    return select(request or Request(), targets or [detect()], lock, project).plan


def versions(request: Request | None = None, targets: Sequence[Target] | None = None) -> list[Suitability]:
    """Every release, newest first, and whether it suits the targets (default: this machine)."""
    request, targets = request or Request(), targets or [detect()]
    planner.require_usable(request, targets)
    return rate_releases(request, targets)


def team_targets(project: StrPath = ".") -> dict[str, Target]:
    """The targets that the project's team file names. Given to `plan` or `create`, each stands for its own lock."""
    path = search.team_file(paths.absolute(project))
    if path is None:
        return {}
    from tfenv.project import team as teams  # A plain `plan` does not wait for the reader to load.

    team = teams.read(path)
    named = team.machines if team.names_targets else ()
    return {machine.name: replace(machine.target, flags=("--target", machine.name)) for machine in named}


def select(
    request: Request,
    targets: Sequence[Target],
    lock: StrPath | None,
    project: StrPath | None,
    prefix: Path | None = None,
) -> Selection:
    path = team_file(project, request, lock)
    if lock is None and path is None:
        if project is not None and fits_a_project(request):
            _point_to_inference(paths.absolute(project))
        return Selection(plan=planner.resolve(with_folders(request), targets))
    from tfenv.teams import selecting  # A plain `plan` does not wait for the lock machinery to load.

    if path:
        return selecting.from_project(selecting.read_team(path), request, targets, prefix)
    return selecting.from_lock(paths.absolute(lock or "."), request, targets)


def with_folders(request: Request) -> Request:
    """The request with the indexes that the folders among its packages name."""
    if not any(wanted.path(request.root) for wanted in request.wanted()):
        return request
    from tfenv.project import metadata  # A plain `plan` does not wait for the readers to load.

    return metadata.with_folders(request)


def team_file(project: StrPath | None, request: Request, lock: StrPath | None = None) -> Path | None:
    """The project's team file, unless the options say what they want themselves. It is never left out in silence."""
    if request.without_indexes:
        hint = "elsewhere, take the index out of the file that names it"
        raise InputError("bad-usage", "--without-index goes with a PATH, as in `tfenv create .`", hints=[hint])
    path = search.team_file(paths.absolute(project)) if project is not None else None
    if path is None or (lock is None and fits_a_project(request)):
        return path
    hint = "; `tfenv add` puts a package in the project" if request.packages and not request.tf_as_given else ""
    progress.say(
        f"Leaving {path} out, because {'--lock' if lock is not None else first_option(request)} was given{hint}"
    )
    return None


def fits_a_project(request: Request) -> bool:
    """Whether the request only says how to install a project, not what."""
    return replace(request, allow_unsupported=False, cpu=False) == Request() and not request.files


def first_option(request: Request) -> str:
    return "-r" if request.files else next(iter(request.flags()), "a request")


def refuse_with_lock(request: Request) -> None:
    if request.cpu or not fits_a_project(request):
        hint = "to change what it holds, edit the team file and run `tfenv lock`"
        raise InputError("bad-usage", f"{first_option(request)} cannot be combined with --lock", hints=[hint])


def _point_to_inference(folder: Path) -> None:
    if found := [name for name in search.DEPENDENCY_FILES if os.path.isfile(folder / name)]:  # noqa: PTH113
        progress.say(f"hint: {found[0]} is not read; `tfenv create .` builds what this folder's code needs")
