"""Saves an export where the user said, over nothing but an earlier export that nobody has changed.

The proof is a checksum in the file itself, so it holds in every clone, and with any line ends or encoding.
"""

from __future__ import annotations

import hashlib
import os
import re
from pathlib import Path

from tfenv import paths
from tfenv.errors import InputError
from tfenv.locks.files import LOCK_LIMIT
from tfenv.project import search
from tfenv.textfile import read_text

_STAMP = "# tfenv replaces this file only while it is unedited (format 1, checksum {}).\n"
_STAMP_LINE = re.compile(
    r"^# tfenv replaces this file only while it is unedited \(format 1, checksum (\w+)\)\.\n", re.M
)
# JSON has no comments, so there it is a value.
BLANK_STAMP = "format 1, checksum 0"
_STAMP_VALUE = re.compile(r'(?<=")format 1, checksum (\w+)(?=")')
_STREAM_FOLDERS = re.compile(r"/dev|/dev/fd|/proc/\w+/fd")


def stamped(text: str) -> str:
    """The text with its checksum as its third line, after two comments; or, for JSON, in place of BLANK_STAMP."""
    if text.startswith("{"):
        return text.replace(f'"{BLANK_STAMP}"', f'"format 1, checksum {_checksum(text)}"', 1)
    title, author, rest = text.split("\n", 2)
    return f"{title}\n{author}\n{_STAMP.format(_checksum(text))}{rest}"


def is_stream(path: Path) -> bool:
    """A pipe or a device is written to, not replaced."""
    if _STREAM_FOLDERS.fullmatch(path.parent.as_posix()):
        return path.exists() and not path.is_dir()
    return path.exists() and not (path.is_file() or path.is_dir() or paths.is_link(path))


def check(path: Path, text: str, *, force: bool) -> None:
    """Raise InputError unless the text may be saved there."""
    search.refuse_links_in_projects(path.parent)
    if is_stream(path):
        return
    if path.is_dir():
        raise InputError("bad-usage", f"{path} is a folder", hints=["name the file to write"])
    if force or not os.path.lexists(path):
        return
    if paths.is_link(path):
        raise paths.link_error(path, "name the file that it leads to, or pass --force to replace the link itself")
    old = _read(path)
    if old is None or not (_is_unedited(old) or _checksum(old) == _checksum(_STAMP_LINE.sub("", text))):
        hint = "choose another --output, or pass --force to replace it"
        raise InputError("file-exists", f"{path} was not written by tfenv, or has been changed since", hints=[hint])


def save(path: Path, text: str, *, force: bool) -> None:
    check(path, text, force=force)
    if is_stream(path):
        path.write_bytes(text.encode())
    else:
        paths.write(path, text)


def _read(path: Path) -> str | None:
    try:
        return read_text(path, "export", limit=LOCK_LIMIT)
    except InputError:
        return None


def _is_unedited(text: str) -> bool:
    if text.startswith("{") and (value := _STAMP_VALUE.search(text)):
        return value[1] == _checksum(text.replace(value[0], BLANK_STAMP, 1))
    stamp = _STAMP_LINE.search(text)
    if stamp is None:
        return not text.strip()
    return stamp[1] == _checksum(text.replace(stamp[0], "", 1))


def _checksum(text: str) -> str:
    """Editors and commit hooks trim the ends of lines and files."""
    trimmed = "\n".join(line.rstrip() for line in text.rstrip().split("\n"))
    return hashlib.sha256(trimmed.encode(errors="backslashreplace")).hexdigest()[:16]
