"""Applies what a project's pyproject.toml declares to the request of its team file."""

from __future__ import annotations

import os
from dataclasses import replace
from pathlib import Path

from packaging.utils import canonicalize_name

from tfenv.catalog import distributions
from tfenv.errors import InputError
from tfenv.project.importers import formats, pyproject, uv
from tfenv.project.importers.declaration import Declaration, Need, Rank
from tfenv.project.lookup import Lookup
from tfenv.project.search import PYPROJECT
from tfenv.spec import local, requirement
from tfenv.spec.request import Request, check_count
from tfenv.textfile import read_text

OPT_OUT = f"project-dependencies = false in the team file leaves {PYPROJECT} out"


def applied(request: Request, text: str | None = None) -> tuple[Request, tuple[str, ...]]:
    """The request with the project's dependencies, Pythons and indexes, and notes on what cannot be applied.

    `text` stands for the file's own. Raises InputError where a dependency cannot be read.
    """
    path = _file_in(request.root)
    if path is None:
        extended = with_folders(request)
        return replace(extended, reads_project=extended != request), ()
    try:
        found = _declared(path, read_text(path, "project file") if text is None else text)
        request = with_folders(_with_declared(request, found), has_root=True)
    except ValueError as error:
        raise InputError("bad-team-file", f"{path} is not valid TOML", found=str(error), hints=[OPT_OUT]) from None
    except OSError as error:
        raise InputError("unreadable-file", f"cannot read a path in {path}", found=error.strerror) from None
    except InputError as error:
        error.hints += (OPT_OUT,)
        raise
    if found.computes_needs and not _installs_itself(request):
        return request, (f"{path} has dependencies that only a build can tell; `tfenv add -e .` installs them",)
    return request, ()


def with_folders(request: Request, *, has_root: bool = False) -> Request:
    """The request with the indexes and places that its folders' own files give for what they need.

    A package's metadata has only the names, which would be looked for on the default index. `has_root` says that
    the request already has what its root folder gives.
    """
    seen = {request.root} if has_root else set()
    pending = [*request.wanted(), *map(requirement.parse, request.constraints)]
    placed = {item.name for item in pending if item.place}
    lookup = Lookup()
    limits = []
    while pending:
        wanted = pending.pop()
        top = wanted.path(request.root)
        folder = top / (wanted.subdirectory or "") if top else None
        if folder is None or folder in seen or not os.path.isfile(folder / PYPROJECT):  # noqa: PTH113
            continue
        seen.add(folder)
        found = formats.read(folder, PYPROJECT)
        names = {need.name for need in found.needs if not (need.optional or distributions.is_tensorflow(need.name))}
        lookup = lookup.then(found.lookup.rebased(folder, request.root).only_for(names - {""}))
        moved = [item.rebased(folder, request.root) for item in found.moved if item.name not in placed]
        placed.update(item.name for item in moved)
        pending += moved
        limits += [str(item) for item in moved]
        check_count(limits)
    if not (limits or lookup.addresses()):
        return request
    return lookup.applied_to(replace(request, constraints=(*request.constraints, *limits)))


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
    repeated: set[str] = set()
    if _installs_itself(request):
        # Its metadata gives the solve all but the places. The packages are listed all the same, to be verified.
        needs = [need for need in needs if not distributions.is_tensorflow(need.name)]
        repeated = {need.text for need in needs if not need.place} - set(request.packages)
        pythons = None
    needs += _places_from_extras(request, found)
    for need in needs:
        local.check(need, request.root)
    request = replace(
        request,
        packages=(*request.packages, *(need.line for need in needs)),
        constraints=(*request.constraints, *(need.line for need in found.needs if need.is_constraint)),
        overrides=(*request.overrides, *found.overrides),
        tf_wheel=request.tf_wheel or _tf_wheel(found),
        requires_python=pythons,
        reads_project=True,
        repeated=frozenset(repeated),
    )
    return found.lookup.applied_to(request)


def _places_from_extras(request: Request, found: Declaration) -> list[Need]:
    """A package that the team file asks for by name comes from where an extra or a group says."""
    asked = {wanted.name for wanted in request.wanted() if wanted.place is None}
    return [need for need in found.needs if need.optional and need.place and need.name in asked]


def _tf_wheel(found: Declaration) -> str | None:
    if any(wheel.marker for wheel in found.tf_wheels) or len(found.tf_wheels) > 1:
        hint = "name the one to use as tf-wheel in the team file"
        raise InputError(
            "bad-requirement", f"{found.path} has a wheel of TensorFlow for only some machines", hints=[hint]
        )
    return found.tf_wheels[0].place if found.tf_wheels else None


def _installs_itself(request: Request) -> bool:
    return any(requirement.parse(line).place == "." for line in request.packages)
