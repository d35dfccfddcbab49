"""Unpacks a tar file as it streams by. tarfile's own safe way came only with Python 3.10.12 and 3.11.4."""

from __future__ import annotations

import io
import os
import shutil
import tarfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from tfenv import paths

_CHUNK = 1 << 18


class _Reader(io.RawIOBase):
    def __init__(self, chunks: Iterator[bytes]) -> None:
        self._chunks, self._rest = chunks, memoryview(b"")

    def readinto(self, buffer: Any) -> int:
        self._rest = self._rest or memoryview(next(filter(None, self._chunks), b""))
        count = min(len(buffer), len(self._rest))
        buffer[:count], self._rest = self._rest[:count], self._rest[count:]
        return count


def extract(chunks: Iterator[bytes], folder: Path) -> None:
    """Fill a new folder. Raises ValueError for what is damaged, or is not a file, folder or symbolic link inside it."""
    links = {}
    try:
        with tarfile.open(fileobj=_Reader(chunks), mode="r|", bufsize=_CHUNK) as archive:
            for member in archive:
                if member.isdir():
                    continue  # A conda package's record names no folder.
                if not paths.stays_inside(os.path.normpath(member.name)):
                    raise ValueError(f"{member.name} is outside the archive")
                path = paths.unlimited(folder / os.path.normpath(member.name))
                path.parent.mkdir(parents=True, exist_ok=True)
                if member.issym():
                    links[path] = member.linkname
                else:
                    _write(archive, member, path)
    except tarfile.TarError as error:
        raise ValueError(str(error)) from None
    for path, target in links.items():  # They come last, so that nothing is written through one.
        path.symlink_to(target)


def _write(archive: tarfile.TarFile, member: tarfile.TarInfo, path: Path) -> None:
    content = archive.extractfile(member) if member.isfile() else None
    if content is None:
        raise ValueError(f"{member.name} is not a plain file")
    with paths.create(path, executable=bool(member.mode & 0o111)) as file:
        shutil.copyfileobj(content, file, _CHUNK)
    os.utime(path, (member.mtime, member.mtime))  # The package's bytecode is valid only for these times.
