"""Unpacks zip and tar files whose hash has been checked.

Inflating is most of a cold build's work. zipfile's reader is a third slower than ISA-L, and spends more again on a CRC
that the hash has made needless.
"""

from __future__ import annotations

import io
import struct
import tarfile
import zipfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any, cast

from isal import isal_zlib

from tfenv import paths

_InflateError = cast(type[Exception], isal_zlib.error)  # Its stub has the wrong type.
_CHUNK = 1 << 18
_LOCAL_HEADER = struct.Struct("<26xHH")  # It ends with the lengths of the name and of the extra field.
_ENCRYPTED = 0x1


def unzip(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> Iterator[bytes]:
    """The member's content. Raises BadZipFile if it is not what the directory says."""
    size = 0
    try:
        for chunk in _content(archive, member):
            size += len(chunk)
            if size > member.file_size:
                break
            yield chunk
    except (_InflateError, struct.error, EOFError, RuntimeError) as error:
        raise zipfile.BadZipFile(f"{member.filename}: {error}") from None
    if size != member.file_size:
        raise zipfile.BadZipFile(f"{member.filename} is not of the size that the archive states")


def _content(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> Iterator[bytes]:
    file = archive.fp
    if file is None or member.compress_type != zipfile.ZIP_DEFLATED or member.flag_bits & _ENCRYPTED:
        with archive.open(member) as stream:
            yield from iter(partial(stream.read, _CHUNK), b"")
        return
    file.seek(member.header_offset)
    file.seek(sum(_LOCAL_HEADER.unpack(file.read(_LOCAL_HEADER.size))), 1)
    inflater = isal_zlib.decompressobj(-isal_zlib.MAX_WBITS)
    left = member.compress_size
    while left and not inflater.eof:
        packed = file.read(min(left, _CHUNK))
        if not packed:
            raise EOFError("the archive ends early")
        left -= len(packed)
        while packed and not inflater.eof:
            yield inflater.decompress(packed, 4 * _CHUNK)
            packed = inflater.unconsumed_tail
    yield inflater.flush()


class _Reader(io.RawIOBase):
    def __init__(self, chunks: Iterator[bytes]) -> None:
        self._chunks = chunks
        self._rest = memoryview(b"")

    def readinto(self, buffer: Any) -> int:
        self._rest = self._rest or memoryview(next(filter(None, self._chunks), b""))
        count = min(len(buffer), len(self._rest))
        buffer[:count] = self._rest[:count]
        self._rest = self._rest[count:]
        return count


def untar(chunks: Iterator[bytes], folder: Path) -> None:
    """Fill a new folder. Raises ValueError for what is damaged or leads outside it, and if this Python cannot tell."""
    if not hasattr(tarfile, "data_filter"):  # It came with 3.10.12 and 3.11.4.
        raise ValueError("this Python cannot unpack a tar file safely")
    try:
        with tarfile.open(fileobj=_Reader(chunks), mode="r|", bufsize=_CHUNK) as archive:
            archive.copybufsize = _CHUNK  # type: ignore[attr-defined]
            archive.extractall(paths.unlimited(folder), filter="data")
    except tarfile.TarError as error:
        raise ValueError(str(error)) from None
