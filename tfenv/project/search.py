"""Finds the team file of the project that a folder is in."""

from __future__ import annotations

import os
import re
import stat
from pathlib import Path

from tfenv.textfile import read_text

FILE_NAME, PYPROJECT = "tfenv.toml", "pyproject.toml"
DEPENDENCY_FILES = ("requirements.txt", "environment.yml", "environment.yaml", "setup.py", PYPROJECT, "Pipfile")
_TOOL_TABLE = re.compile(r'(?i)\[*tool\."?tfenv\b')


def team_file(folder: Path) -> Path | None:
    """Searches upward, as far as the repository's root."""
    for place in (folder, *folder.parents):
        if place != folder and _is_everybodys(place):
            return None
        if found := team_file_in(place):
            return found
        if os.path.lexists(place / ".git"):
            return None
    return None


def team_file_in(folder: Path) -> Path | None:
    if os.path.exists(folder / FILE_NAME):  # noqa: PTH110 (pathlib raises on a folder that cannot be entered)
        return folder / FILE_NAME
    if not os.path.isfile(folder / PYPROJECT):  # noqa: PTH113
        return None
    # Somebody else's project file is not ours to parse, or to complain about.
    lines = read_text(folder / PYPROJECT, "project file").split("\n")
    return folder / PYPROJECT if any(_TOOL_TABLE.match("".join(line.split())) for line in lines) else None


def _is_everybodys(folder: Path) -> bool:
    """Anybody can put a team file in a folder such as /tmp, and a team file can make tfenv run code."""
    try:
        return bool(folder.stat().st_mode & stat.S_ISVTX)
    except OSError:
        return True
