"""Finds the team file of the project that a folder is in."""

from __future__ import annotations

import os
import re
import stat
import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from pathlib import Path

from tfenv import paths, progress
from tfenv.errors import InputError
from tfenv.textfile import read_text

FILE_NAME = "tfenv.toml"
PYPROJECT = "pyproject.toml"
DEPENDENCY_FILES = ("requirements.txt", "environment.yml", "environment.yaml", "setup.py", PYPROJECT, "Pipfile")
_TOOL_TABLE = re.compile(r'(?i)\[*tool\."?tfenv\b')


def team_file(folder: Path) -> Path | None:
    """Searches upward, as far as the repository's root. A change that was interrupted is first put right."""
    for place in (folder, *folder.parents):
        if place != folder and _is_everybodys(place):
            with suppress(InputError):
                if found := team_file_in(place):
                    progress.warn(f"{found} is not used from below, because others can write to its folder")
            return None
        if os.path.lexists(place / paths.TURN_FOLDER):
            from tfenv.project import transaction  # slow to import

            transaction.settle(place)
        found = team_file_in(place)
        if found and _is_planted(found):
            progress.warn(f"{found} is not used, because another user put it in a folder that others can write to")
            return None
        if found:
            return found
        if os.path.lexists(place / ".git"):
            return None
    return None


@contextmanager
def turn(folder: Path, *, starting: bool = False) -> Iterator[Path | None]:
    """A turn on the project that the folder is in. Gives its team file, as it is once the turn has come.

    With `starting`, a folder that is in no project gets a turn too, so that one can be started there.
    """
    from tfenv.project import transaction  # slow to import

    while True:
        found = team_file(folder)
        if found is None and not starting:
            yield None
            return
        with transaction.turn(found.parent if found else folder):
            if team_file(folder) == found:
                yield found
                return


def turn_for_lock(place: Path) -> AbstractContextManager[object]:
    """A turn on the project that a lock, or a folder of locks, belongs to."""
    roots = [folder.parent for folder in (place, *place.parents[:2]) if folder.name == paths.LOCKS_FOLDER]
    root = next((folder for folder in (place, *roots) if team_file_in(folder)), None)
    return turn(root) if root else nullcontext()


def team_file_in(folder: Path) -> Path | None:
    if os.path.exists(folder / FILE_NAME):  # noqa: PTH110 (pathlib raises on a folder that cannot be entered)
        return folder / FILE_NAME
    if not os.path.isfile(folder / PYPROJECT):  # noqa: PTH113
        return None
    # Somebody else's project file is not ours to parse, or to complain about.
    lines = read_text(folder / PYPROJECT, "project file").split("\n")
    return folder / PYPROJECT if any(_TOOL_TABLE.match("".join(line.split())) for line in lines) else None


def refuse_links_in_projects(path: Path) -> None:
    """Raise InputError if a path that the user gave goes through a link that a project may have brought."""
    for link in paths.links_in(path):
        if _is_in_a_project(link):
            raise paths.link_error(link, f"if that is the place that you mean, name it: {paths.absolute(path)}")


def _is_in_a_project(path: Path) -> bool:
    """A repository counts before it has a team file. The user's home does not, though some keep it in one."""
    for folder in paths.absolute(path.parent).joinpath(path.name).parents:
        if folder == paths.absolute("~"):
            return False
        if os.path.lexists(folder / ".git") or team_file_in(folder):
            return True
        if _is_everybodys(folder):
            return False
    return False


def _is_everybodys(folder: Path) -> bool:
    """Anybody can put a team file in a folder such as /tmp, and a team file can make tfenv run code."""
    try:
        mode = folder.stat().st_mode
    except OSError:
        return True
    # Windows gives every folder all the bits.
    return sys.platform != "win32" and bool(mode & (stat.S_IWOTH | stat.S_ISVTX))


def _is_planted(file: Path) -> bool:
    if sys.platform == "win32" or not _is_everybodys(file.parent):
        return False
    return file.lstat().st_uid not in (os.geteuid(), file.parent.stat().st_uid)
