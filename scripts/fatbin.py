"""Reads the GPU code in a library from its fatbin headers. It needs no GPU and no toolkit."""

from __future__ import annotations

import mmap
import struct
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import zstandard

MAGIC = b"\x50\xed\x55\xba\x01\x00\x10\x00"
FATBIN_HEADER = struct.Struct("<8sQ")
ENTRY_HEADER = struct.Struct("<H2xIQI4xHHI8xQ8xQ")
PTX, MACHINE_CODE = 1, 2
LZ4, ZSTANDARD = 0x2000, 0x8000


@dataclass(frozen=True, kw_only=True)
class Code:
    """One form of a group of kernels: machine code or PTX, for one capability."""

    file: Path
    kind: int
    capability: str
    isa: str
    flags: int
    start: int
    size: int
    unpacked_size: int

    def text(self) -> bytes:
        with self.file.open("rb") as file:
            file.seek(self.start)
            data = file.read(self.size)
        if self.flags & ZSTANDARD:
            data = zstandard.ZstdDecompressor().decompress(data, max_output_size=self.unpacked_size)
        elif self.flags & LZ4:
            data = _lz4_block(data)
        return data.rstrip(b"\0")


Fatbin = tuple[Code, ...]


def read(path: Path) -> Iterator[Fatbin]:
    if not path.stat().st_size:
        return
    with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data:
        position = data.find(MAGIC)
        while 0 <= position <= len(data) - FATBIN_HEADER.size:
            start = position + FATBIN_HEADER.size
            end = start + FATBIN_HEADER.unpack_from(data, position)[1]
            entries = _entries(path, data, start, end)
            if entries:
                yield entries
            position = data.find(MAGIC, end if entries else start)


def _entries(path: Path, data: mmap.mmap, position: int, end: int) -> Fatbin:
    """Nothing, unless the entries fill the space exactly: the magic bytes also occur by chance."""
    entries = []
    while position + ENTRY_HEADER.size <= end <= len(data):
        kind, header, size, packed, minor, major, sm, flags, unpacked = ENTRY_HEADER.unpack_from(data, position)
        if not 48 <= header <= 4096:
            return ()
        code = Code(
            file=path,
            kind=kind,
            capability=f"{sm // 10}.{sm % 10}",
            isa=f"{major}.{minor}",
            flags=flags,
            start=position + header,
            size=packed or size,
            unpacked_size=unpacked,
        )
        entries.append(code)
        position += header + size
    return tuple(entries) if position == end else ()


def _lz4_block(data: bytes) -> bytes:
    output, position = bytearray(), 0
    while position < len(data):
        token = data[position]
        literals, position = _lz4_length(data, position + 1, token >> 4)
        output += data[position : position + literals]
        position += literals
        if position >= len(data):
            break
        distance = int.from_bytes(data[position : position + 2], "little")
        length, position = _lz4_length(data, position + 2, token & 15)
        length += 4
        start = len(output) - distance
        pattern = output[start : start + length]  # A match that overlaps its own output repeats.
        output += (pattern * (length // len(pattern) + 1))[:length]
    return bytes(output)


def _lz4_length(data: bytes, position: int, length: int) -> tuple[int, int]:
    more = length == 15
    while more:
        length += data[position]
        more = data[position] == 255
        position += 1
    return length, position
