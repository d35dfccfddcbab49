"""Lists, merges and prunes trees of files that hold other people's files too. Paths are relative, and plain text.

Nothing is written or deleted through a link below a tree's root: it may lead to somebody's checkout.
An environment has tens of thousands of files, and pathlib would double the time of each of these loops.
"""

from __future__ import annotations

import os
import stat
import sys
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from tfenv import paths


def start(root: Path) -> str:
    """The text that a relative path is joined to."""
    return os.fspath(paths.unlimited(root))


def folders_of(files: Iterable[str]) -> set[str]:
    """Every folder on the way to one of the files."""
    folders: set[str] = set()
    for path in files:
        while (path := path.rpartition(os.sep)[0]) and path not in folders:
            folders.add(path)
    return folders


def links_above(root: Path, files: Collection[str]) -> dict[str, str]:
    """Each of the files that lies behind a link, with the first link on the way to it."""
    top = start(root)
    links: dict[str, str] = {}
    for folder in sorted(folders_of(files), key=len):
        if above := links.get(folder.rpartition(os.sep)[0]):
            links[folder] = above
        elif paths.is_link(f"{top}{os.sep}{folder}"):
            links[folder] = folder
    return {path: link for path in files if (link := links.get(path.rpartition(os.sep)[0]))} if links else {}


def reachable(root: Path, files: Iterable[str]) -> list[str]:
    """Those of the files that are really below the root. A list of them may have come with somebody's folder."""
    inside = [path for path in map(os.path.normpath, files) if paths.stays_inside(path)]
    behind = links_above(root, inside)
    return [path for path in inside if path not in behind]


def leaves(root: Path) -> Iterator[str]:
    """Every file, link and empty folder below the root."""
    top = start(root)
    pending = [""]
    while pending:
        folder = pending.pop()
        with os.scandir(os.path.join(top, folder)) as listing:
            items = list(listing)
        if folder and not items:
            yield folder
        for item in items:
            path = f"{folder}{os.sep}{item.name}" if folder else item.name
            if _is_folder(item):
                pending.append(path)
            else:
                yield path


def empty_folders(root: Path) -> list[str]:
    top = start(root)
    return [os.path.relpath(folder, top) for folder, *inside in os.walk(top) if not any(inside) and folder != top]


def overlay(source: Path, destination: Path) -> tuple[list[str], list[str]]:
    """How one tree fits into another: the topmost items that the other lacks, and those whose place it has filled."""
    here = start(source)
    there = start(destination)
    free = []
    taken = []
    pending = [""]
    while pending:
        folder = pending.pop()
        with os.scandir(os.path.join(here, folder)) as listing:
            for item in listing:
                path = os.path.join(folder, item.name)
                if not os.path.lexists(os.path.join(there, path)):
                    free.append(path)
                elif _is_folder(item) and _is_real_folder(os.path.join(there, path)):
                    pending.append(path)
                else:
                    taken.append(path)
    return free, taken


def merge(source: Path, destination: Path) -> list[str]:
    """Move one tree into another, replacing nothing. Returns the items that stayed behind for that reason."""
    here = start(source)
    there = start(destination)
    free, taken = overlay(source, destination)
    for path in free:
        if os.path.lexists(os.path.join(there, path)):  # It was written a moment ago.
            taken.append(path)
        else:
            os.rename(os.path.join(here, path), os.path.join(there, path))
    return taken


def move_files(source: Path, files: Iterable[str], destination: Path) -> None:
    """Move those of the files that exist, and drop the bytecode and the empty folders that they leave."""
    here = start(source)
    there = start(destination)
    files = reachable(source, files)
    made = set()
    for path in files:
        if _is_file_or_link(os.path.join(here, path)):
            folder = os.path.dirname(path)
            if folder not in made:
                os.makedirs(os.path.join(there, folder), exist_ok=True)
                made.add(folder)
            os.rename(os.path.join(here, path), os.path.join(there, path))
    _tidy(here, files)


def delete_files(root: Path, files: Iterable[str]) -> None:
    """Delete those of the files that exist, with the bytecode and the empty folders that they leave."""
    top = start(root)
    files = reachable(root, files)
    for path in files:
        if _is_file_or_link(os.path.join(top, path)):
            os.unlink(os.path.join(top, path))
    _tidy(top, files)


def remove_if_empty(folder: str | Path) -> None:
    """The current folder stays, or the shell that started tfenv would be left in one that is gone."""
    with suppress(OSError):
        if not (os.path.samefile(folder, os.curdir) or paths.is_link(folder)):
            os.rmdir(folder)


def _is_file_or_link(path: str) -> bool:
    return os.path.isfile(path) or paths.is_link(path)


def _is_folder(item: os.DirEntry[str]) -> bool:
    return item.is_dir(follow_symlinks=False) and not (sys.platform == "win32" and paths.is_link(item))


def _is_real_folder(path: str) -> bool:
    return os.path.isdir(path) and not paths.is_link(path)


def _tidy(top: str, gone: list[str]) -> None:
    modules: dict[str, set[str]] = {}
    for path in gone:
        folder, name = os.path.split(path)
        names = modules.setdefault(folder, set())
        if name.endswith(".py"):
            names.add(name.removesuffix(".py"))
        if os.path.isdir(os.path.join(top, path)):
            modules.setdefault(path, set())
    folders = set()
    for folder, names in modules.items():
        if names:
            _drop_bytecode(os.path.join(top, folder, "__pycache__"), names)
        while folder and folder not in folders:
            folders.add(folder)
            folder = os.path.dirname(folder)
    for folder in sorted(folders, key=len, reverse=True):
        remove_if_empty(os.path.join(top, folder))


def _drop_bytecode(cache: str, modules: set[str]) -> None:
    if paths.is_link(cache):
        return
    with suppress(FileNotFoundError, NotADirectoryError):
        for name in os.listdir(cache):
            if name.endswith(".pyc") and name.partition(".cpython-")[0] in modules:
                os.unlink(os.path.join(cache, name))
        remove_if_empty(cache)


def marks(root: Path, files: Iterable[str]) -> dict[str, list[int] | None]:
    """Size and time: enough to tell a file from another that has taken its name. None for a folder, or no file."""
    top = start(root)
    found: dict[str, list[int] | None] = {}
    for path in files:
        try:
            state = os.lstat(f"{top}{os.sep}{path.replace('/', os.sep)}")
            found[path] = None if stat.S_ISDIR(state.st_mode) else [state.st_size, state.st_mtime_ns]
        except OSError:
            found[path] = None
    return found
