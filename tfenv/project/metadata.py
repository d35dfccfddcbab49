"""Applies what a project's pyproject.toml declares to the request of its team file."""

from __future__ import annotations

import os
from dataclasses import replace
from pathlib import Path

from packaging.utils import canonicalize_name

from tfenv.errors import InputError
from tfenv.project.importers import pyproject, uv
from tfenv.project.importers.declaration import Declaration, Need, Rank, as_list, table_at
from tfenv.project.search import PYPROJECT
from tfenv.spec import local, requirement
from tfenv.spec.request import Request
from tfenv.textfile import parse_toml, read_text

OPT_OUT = f"project-dependencies = false in the team file leaves {PYPROJECT} out"


def applied(request: Request, text: str | None = None) -> tuple[Request, tuple[str, ...]]:
    """The request with the project's dependencies, Pythons and indexes, and notes on what cannot be applied.

    `text` stands for the file's own. Raises InputError where a dependency cannot be read.
    """
    path = _file_in(request.root)
    if path is None:
        return request, ()
    try:
        found = _declared(path, read_text(path, "project file") if text is None else text)
        request = _with_declared(request, found)
    except ValueError as error:
        raise InputError("bad-team-file", f"{path} is not valid TOML", found=str(error), hints=[OPT_OUT]) from None
    except InputError as error:
        error.hints += (OPT_OUT,)
        raise
    if found.computes_needs and not _installs_itself(request):
        return request, (f"{path} has dependencies that only a build can tell; `tfenv add -e .` installs them",)
    return request, ()


def with_project_table(request: Request, text: str | None) -> Request:
    """The request with `[project]` alone, as it stands."""
    path = request.root / PYPROJECT
    try:
        project = table_at(parse_toml(read_text(path, "project file") if text is None else text), "project")
        lines = tuple(map(str, as_list(project.get("dependencies"))))
        pythons = str(project.get("requires-python", ""))
        return replace(request, packages=(*request.packages, *lines), requires_python=pythons)
    except InputError:  # No release could read it so, and so none has locked it so.
        return request


def _file_in(folder: Path) -> Path | None:
    if os.path.isfile(folder / PYPROJECT):  # noqa: PTH113 (pathlib raises on a folder that cannot be entered)
        return folder / PYPROJECT
    return next((path for path in folder.glob("[pP][yY][pP]*") if path.name.lower() == PYPROJECT), None)


def _declared(path: Path, text: str) -> Declaration:
    found = Declaration(root=path.parent, source=path.name, rank=Rank.PACKAGE)
    settings = path.with_name(uv.SETTINGS_FILE)
    if settings.is_file():
        uv.read_settings_file(read_text(settings, "file"), found)
    pyproject.read(text, found)
    if found.faults:
        raise InputError("bad-requirement", found.faults[0].replace(": left out ", ": cannot apply ", 1))
    return found


def _with_declared(request: Request, found: Declaration) -> Request:
    own_name = canonicalize_name(found.own_name) if found.own_name else None
    needs = [need for need in found.needs if not need.optional and need.name != own_name]
    pythons = found.python
    if _installs_itself(request):  # Its metadata has the rest.
        needs = [need for need in needs if need.place]
        pythons = None
    asked = {wanted.name for wanted in request.wanted() if wanted.place is None}
    needs += [need for need in found.needs if need.optional and need.place and need.name in asked]
    for need in needs:
        local.check(requirement.parse(need.text), request.root)
    request = replace(
        request,
        packages=(*request.packages, *map(_line, needs)),
        constraints=(*request.constraints, *(_line(need) for need in found.needs if need.is_constraint)),
        overrides=(*request.overrides, *found.overrides),
        requires_python=pythons,
        reads_project=True,
    )
    return found.lookup.applied_to(request)


def _line(need: Need) -> str:
    return replace(requirement.parse(need.text), hashes=need.hashes).line


def _installs_itself(request: Request) -> bool:
    return any(requirement.parse(line).place == "." for line in request.packages)
