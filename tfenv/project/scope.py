"""Whether a command means the project that it is run in, or a request of its own."""

from __future__ import annotations

import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from tfenv import paths, progress
from tfenv.errors import InputError
from tfenv.paths import StrPath
from tfenv.project import search
from tfenv.resolve import planner
from tfenv.resolve.plan import Plan
from tfenv.spec.request import Request
from tfenv.target.model import Target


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


def with_folders(request: Request) -> Request:
    """The request with the indexes that the folders among its packages name."""
    if not any(wanted.path(request.root) for wanted in request.wanted()):
        return request
    from tfenv.project import metadata  # A plain `plan` does not wait for the readers to load.

    return metadata.with_folders(request)


def plan_apart(request: Request, targets: Sequence[Target], project: StrPath | None) -> Plan:
    """The plan where no team file and no lock applies."""
    if project is not None and fits_a_project(request):
        folder = paths.absolute(project)
        if found := [name for name in search.DEPENDENCY_FILES if os.path.isfile(folder / name)]:  # noqa: PTH113
            progress.say(f"hint: {found[0]} is not read; `tfenv create .` builds what this folder's code needs")
    return planner.resolve(with_folders(request), targets)
