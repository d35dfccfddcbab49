"""Whose an environment is. A team file may be anybody's, so the place that it names is checked before it is used."""

from __future__ import annotations

import os
from contextlib import suppress
from pathlib import Path

from tfenv import paths, progress
from tfenv.env import prefix_mutex, registry
from tfenv.env import receipt as receipts
from tfenv.env import state as states
from tfenv.env.receipt import Receipt
from tfenv.errors import InputError
from tfenv.install.layout import META
from tfenv.project import lockset, search
from tfenv.project.team import Team
from tfenv.spec import requirement
from tfenv.wording import command_line, some

_SIGNS_OF_OTHERS = (search.FILE_NAME, ".git", META, "pyvenv.cfg", "conda-meta")
_SETTINGS_FOLDERS = ("appdata", "library")  # Windows' and macOS's; elsewhere they start with a dot


def recorded_owner(receipt: Receipt) -> Path | None:
    """What an environment was made from: a team file, the file given as PATH, or a requirements file's folder."""
    if receipt.project:
        return Path(receipt.project)
    return team_file_of(Path(receipt.source)) if receipt.source else None


def team_file_of(lock_folder: Path) -> Path | None:
    return search.team_file_in(lock_folder.parent.parent) if lock_folder.parent.name == paths.LOCKS_FOLDER else None


def folder_of(owner: Path | None) -> Path | None:
    """The project's folder, if the owner is a team file."""
    return owner.parent if owner and owner.name in (search.FILE_NAME, search.PYPROJECT) else None


def is_free_for(prefix: Path, owner: Path) -> bool:
    """Whether the prefix holds no environment, or one that was made from this team file or PATH."""
    receipt = receipts.read(prefix)
    if receipt is None:
        return True
    made_from = recorded_owner(receipt)
    root = folder_of(owner)
    if root is None:
        return made_from == owner
    if _is_same_project(made_from, root):
        return True
    # The project may have been moved since, or its lock carried here in a bundle.
    is_ownerless = made_from is None or not os.path.lexists(made_from)
    return is_ownerless and _has_lock_of(prefix, receipt, root)


def prefix_of(team: Team) -> Path | None:
    """Where the team file puts its environment, if it says. Raises InputError if that place is not the project's."""
    given = team.prefix or (registry.named(team.name) if team.name else None)
    if given is None:
        return None
    prefix = paths.absolute(given)
    prefix_mutex.settle(prefix)
    receipt = receipts.read(prefix)
    links = [link for link in paths.links_in(given) if team.root in link.parents]
    if links and not (receipt and _is_same_project(recorded_owner(receipt), team.root)):
        raise paths.link_error(links[0], "delete the link", f"or, if you made it, run `{_command_for(prefix)}` once")
    if receipt:
        _refuse_taken(team, prefix)
        if _is_inside(team, prefix) and _came_with_the_folder(prefix, receipt):
            progress.warn(f"{prefix} came with the folder; using or checking it runs the code that is in it")
        return prefix
    prefix_mutex.refuse_foreign(prefix)  # Its `python` could be a link to that of any environment.
    if not (_is_inside(team, prefix) or registry.name_of(prefix)):
        _refuse_users_folder(team, prefix)
    return prefix


def claim(team: Team, prefix: Path, *, force: bool) -> None:
    """Call it during the turn to build where the user did not say: another run may have built there meanwhile."""
    receipt = receipts.read(prefix)
    if receipt is None:
        return
    _refuse_taken(team, prefix)
    lock = None if force or receipt.project or receipt.source else receipts.lock_of(prefix)
    listed = {wanted.name or wanted.place for wanted in team.request.wanted()}
    asked = map(requirement.parse, lock.requested if lock else ())
    if lost := [str(wanted) for wanted in asked if (wanted.name or wanted.place) not in listed]:
        hints = [f"keep them with `{command_line('tfenv', 'add', *lost)}`", "or drop them with `tfenv create --force`"]
        message = f"{prefix} was made by another request, with packages that {team.path.name} does not list"
        raise InputError("environment-exists", message, found=some(lost), hints=hints)


def _refuse_taken(team: Team, prefix: Path) -> None:
    state = states.of(prefix)
    if state is None or is_free_for(prefix, team.path):
        return
    made_from = recorded_owner(state.receipt)
    has_owner = made_from is not None and os.path.lexists(made_from)
    # A copy of a project has a copy of its environment, whose receipt still names the original.
    if _is_inside(team, prefix) and (state.moved_from or not has_owner):
        return
    origin = f"from {made_from}" if made_from else "by another request"
    hints = [
        f'give this project a place of its own in {team.path.name}, such as prefix = ".venv"',
        f"or hand that environment over to it with `{_command_for(prefix)}`",
    ]
    raise InputError("environment-exists", f"{prefix} was made {origin}, not from {team.path}", hints=hints)


def _refuse_users_folder(team: Team, prefix: Path) -> None:
    """Outside its project, a team file gets only a new folder, and none where other programs look for things."""
    apart = [folder for folder in (prefix, *prefix.parents) if not team.root.is_relative_to(folder)]
    if not prefix_mutex.is_untouched(prefix):
        found = "it is a folder that is there already"
    elif any(prefix.is_relative_to(folder) for folder in (paths.data_dir(), paths.cache_dir())):
        found = "it is among tfenv's own files"
    elif hidden := [folder for folder in apart if _is_for_settings(folder)]:
        found = f"{hidden[-1]} is a hidden folder"
    elif others := [folder for folder in apart[1:] if _is_anothers(folder)]:
        found = f"{others[0]} is another project or environment"
    else:
        return
    hints = [f"if you want the environment there, run `{_command_for(prefix)}` once"]
    message = f"{team.path} puts its environment outside the project, at {prefix}"
    raise InputError("foreign-prefix", message, found=found, hints=hints)


def _is_for_settings(folder: Path) -> bool:
    return folder.name.startswith(".") or folder.name.lower() in _SETTINGS_FOLDERS


def _is_anothers(folder: Path) -> bool:
    return any(os.path.lexists(folder / name) for name in _SIGNS_OF_OTHERS) or bool(search.team_file_in(folder))


def _is_inside(team: Team, prefix: Path) -> bool:
    return team.root in prefix.parents and registry.name_of(prefix) is None


def _is_same_project(made_from: Path | None, root: Path) -> bool:
    """By folder, so that the team file can move between `tfenv.toml` and `pyproject.toml`."""
    try:
        return made_from is not None and root.samefile(folder_of(made_from) or made_from)
    except OSError:
        return False


def _has_lock_of(prefix: Path, receipt: Receipt, root: Path) -> bool:
    own = receipts.lock_of(prefix) if receipt.source else None
    if own is None or own.inputs is None:
        return False
    with suppress(InputError):
        return any(
            item.lock.inputs == own.inputs for item in lockset.read(root / paths.LOCKS_FOLDER, own.choice.platform)
        )
    return False


def _came_with_the_folder(prefix: Path, receipt: Receipt) -> bool:
    built_at = Path(receipt.prefix or prefix)
    return receipt.prefix != str(prefix) and not (registry.knows(prefix) or registry.knows(built_at))


def _command_for(prefix: Path) -> str:
    name = registry.name_of(prefix)
    return command_line("tfenv", "create", *(["--name", name] if name else ["--prefix", prefix]))


def project_folder(receipt: Receipt) -> Path | None:
    return folder_of(recorded_owner(receipt))
