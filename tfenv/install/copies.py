"""Gives each environment its own copy of a file, so that an edit stays where it was made.

Large native libraries are the exception. They are nine tenths of an environment's size, and nobody edits them by hand,
so where the filesystem cannot clone they are hard links, and read-only.
"""

from __future__ import annotations

import os
import re
import shutil
import stat
import sys
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

from tfenv import paths, trees

SHARED_FROM = 4_000_000  # bytes
_LIBRARY = re.compile(r"\.(so(\.\d+)*|dylib|a)$")
_WRITABLE = stat.S_IWUSR | stat.S_IWGRP | stat.S_IWOTH
_BATCH = 500
_THREADS = 4
_FICLONE = 0x40049409  # fcntl names it only from Python 3.12.


def is_shared(path: str, size: int) -> bool:
    """Never on Windows, where a read-only link cannot be deleted without making all its fellows writable."""
    return size >= SHARED_FROM and sys.platform != "win32" and bool(_LIBRARY.search(path))


def place(source: Path, files: Iterable[str], destination: Path, *, share: bool = False) -> None:
    """Put those of the files that exist in tfenv's own folder, over any that are there, with their times."""
    here = trees.start(source)
    there = trees.start(destination)
    files = list(files)
    batches = [files[start : start + _BATCH] for start in range(0, len(files), _BATCH)]
    with ThreadPoolExecutor(_THREADS) as pool:  # The time goes in the kernel, where threads do run side by side.
        list(pool.map(lambda batch: _place_batch(here, batch, there, share=share), batches))


def _place_batch(here: str, files: list[str], there: str, *, share: bool) -> None:
    made = set()
    for path in files:
        path = path.replace("/", os.sep)
        folder = path.rpartition(os.sep)[0]
        if folder not in made:
            os.makedirs(f"{there}{os.sep}{folder}", exist_ok=True)
            made.add(folder)
        original = f"{here}{os.sep}{path}"
        new = f"{there}{os.sep}{path}"
        with suppress(FileNotFoundError, IsADirectoryError):
            try:
                _copy(original, new, share=share)
            except FileExistsError:
                os.unlink(new)  # It may be a link, and must not be written through.
                _copy(original, new, share=share)


def detach(root: Path, files: Iterable[str], scratch: Path) -> None:
    """Replace each hard link among the files by a copy, in one step. `scratch` is a folder on the same filesystem."""
    top = trees.start(root)
    draft = os.fspath(paths.unlimited(scratch / f"copy-{os.urandom(4).hex()}"))
    for path in trees.reachable(root, files):
        file = f"{top}{os.sep}{path}"
        try:
            state = os.lstat(file)
        except OSError:
            continue
        if state.st_nlink == 1 or not stat.S_ISREG(state.st_mode):
            continue
        if not (is_shared(path, state.st_size) and protect(file)):
            _copy(file, draft, share=False)
            os.replace(draft, file)


def protect(file: str) -> bool:
    """Make a file read-only, and say whether it is. Only its owner can."""
    try:
        mode = os.stat(file).st_mode
        if mode & _WRITABLE:
            os.chmod(file, mode & ~_WRITABLE)
    except OSError:
        return False
    return True


if sys.platform == "linux":
    import fcntl

    def _copy(original: str, new: str, *, share: bool) -> None:
        """shutil.copy2 cannot clone, and takes twice as long over small files."""
        source = os.open(original, os.O_RDONLY)
        try:
            state = os.fstat(source)
            if stat.S_ISDIR(state.st_mode):
                raise IsADirectoryError(original)
            target = os.open(new, os.O_WRONLY | os.O_CREAT | os.O_EXCL, state.st_mode & 0o777 | stat.S_IWUSR)
            try:
                if not _cloned(source, target):
                    if share and is_shared(original, state.st_size) and _linked(original, new):
                        return
                    left = state.st_size
                    while left and (sent := os.sendfile(target, source, None, left)):
                        left -= sent
                os.utime(target, ns=(state.st_atime_ns, state.st_mtime_ns))
            finally:
                os.close(target)
        finally:
            os.close(source)

    def _cloned(source: int, target: int) -> bool:
        try:
            fcntl.ioctl(target, _FICLONE, source)
        except OSError:
            return False
        return True

else:

    def _copy(original: str, new: str, *, share: bool) -> None:
        if os.path.lexists(new):
            raise FileExistsError(new)
        if os.path.isdir(original):
            raise IsADirectoryError(original)
        if not (share and is_shared(original, os.path.getsize(original)) and _linked(original, new)):
            shutil.copy2(original, new)


def _linked(original: str, new: str) -> bool:
    if not protect(original):
        return False
    try:
        os.link(original, f"{new}.link")
    except OSError:
        return False
    os.replace(f"{new}.link", new)
    return True
