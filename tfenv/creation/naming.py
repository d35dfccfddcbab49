"""Decides where an environment goes, so that no project's is taken over by another."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from tfenv import paths, progress
from tfenv.env import receipt as receipts
from tfenv.env import registry
from tfenv.env import state as states
from tfenv.env.receipt import Receipt
from tfenv.env.state import State
from tfenv.errors import InputError, TfenvError
from tfenv.paths import StrPath
from tfenv.project import ownership, search
from tfenv.project.team import Team
from tfenv.resolve.plan import Choice
from tfenv.target.model import host_platform
from tfenv.target.probe import detect
from tfenv.teams import picking, selection
from tfenv.teams.selection import Selection


def owner_of(selected: Selection) -> Path | None:
    """What an environment is made from: a team file, the file given as PATH, or a requirements file's folder."""
    if selected.team:
        return selected.team.path
    if selected.origin:
        return selected.origin
    if selected.path:
        return ownership.team_file_of(selected.path.parent)
    files = selected.plan.request.files
    return files[0].parent if files else None


def given_prefix(name: str | None, prefix: StrPath | None, team: Team | None) -> Path | None:
    """The prefix that the options or the team file give, if they give one."""
    if prefix is not None:
        search.refuse_links_in_projects(paths.expanded(prefix))
        return paths.absolute(prefix)
    if name is not None:
        return registry.named(name)
    return ownership.prefix_of(team) if team else None


def default_prefix(choice: Choice, owner: Path | None, *, force: bool = False, quiet: bool = False) -> Path:
    """`tf-2.9`, which scripts rely on, unless that environment is another's."""
    usual = registry.named(choice.default_name)
    own = _own_prefix(choice, owner)
    if force and owner is None:
        return usual
    if receipts.path_of(own).is_file():
        return own
    if _is_free(usual, owner):
        return usual
    if not quiet:
        other = other_owner(usual, owner) or "another request"
        progress.warn(f"{usual.name} was made from {other}, so this environment is named {own.name}")
    return own


def refuse_linked(env: StrPath | None) -> None:
    """For a command that changes the environment which the user names. Its Python is a link as a rule."""
    if env is not None:
        path = paths.expanded(env)
        search.refuse_links_in_projects(path if path.is_dir() else path.parent)


def other_owner(prefix: Path, owner: Path | None) -> Path | None:
    """The project that made the environment there, if it is another one and is still there."""
    receipt = receipts.read(prefix)
    made_from = ownership.recorded_owner(receipt) if receipt else None
    # With no file of its own, a request belongs to the folder that it is run in.
    if made_from is None or made_from == (owner or paths.absolute(".")) or not os.path.exists(made_from):  # noqa: PTH110
        return None
    return made_from


def solved_before(inputs: str, owner: Path | None) -> Path | None:
    """The environment that this very request gave earlier, whose name says the release that its packages chose."""
    for prefix, receipt in _default_named():
        if receipt.inputs == inputs and _is_free(prefix, owner):
            return prefix
    return None


def of_project(project: StrPath | None) -> Path | None:
    """The prefix of the environment of the project that a folder is in. It may not have been created yet."""
    path = search.team_file(paths.absolute(project)) if project is not None else None
    if path is None:
        return None
    team = selection.read_team(path)
    if prefix := given_prefix(None, None, team):
        return prefix
    made = [
        (receipt.sealed_ns, prefix) for prefix, receipt in _default_named() if ownership.recorded_owner(receipt) == path
    ]
    if len(made) != 1:
        with suppress(TfenvError):
            locks = picking.project_locks(team, host_platform())
            own = picking.pick(locks, [detect()], allow_unsupported=True).stored if len(locks) > 1 else locks[0]
            release = own.lock.choice.default_name
            made = [item for item in made if re.match(rf"{re.escape(release)}(-|$)", item[1].name)] or made
    if not made:
        raise not_created(path)
    return max(made)[1]


def state_of_project(project: StrPath) -> State | None:
    """The project's environment, for a command that can do without one."""
    try:
        prefix = of_project(project)
        return states.of(prefix) if prefix else None
    except InputError:
        return None


def resolved(env: StrPath | None, project: StrPath | None) -> StrPath:
    """The environment that a command means: the one that it names, or else the project's."""
    if env is not None:
        return env
    prefix = of_project(project)
    if prefix is None:
        hints = ["name one; `tfenv envs` lists them", "or make this folder a project, with `tfenv create .`"]
        raise InputError("bad-usage", "no environment was named, and there is no project here", hints=hints)
    if not prefix.exists():
        raise not_created(prefix)
    return prefix


def not_created(what: Path) -> InputError:
    return InputError(
        "no-such-environment", f"the project's environment is not there yet ({what})", hints=["run `tfenv create`"]
    )


def _is_free(prefix: Path, owner: Path | None) -> bool:
    """Options are the user's own word, and may update what other options made. A file may be anybody's."""
    if owner is None or owner.is_dir():
        return other_owner(prefix, owner) is None
    return ownership.is_free_for(prefix, owner)


def _own_prefix(choice: Choice, owner: Path | None) -> Path:
    if owner is None:
        return registry.named(f"{choice.default_name}-plain")
    folder = ownership.folder_of(owner) or owner
    label = re.sub(r"[^a-z0-9]+", "-", folder.name.lower()).strip("-")[:20]
    return registry.named("-".join(filter(None, [choice.default_name, label, registry.key(owner)[:4]])))


def _default_named() -> Iterator[tuple[Path, Receipt]]:
    for folder in sorted(registry.home().glob("tf-[0-9]*")):
        with suppress(InputError):
            if receipt := receipts.read(folder):
                yield paths.absolute(folder), receipt
