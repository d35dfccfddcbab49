"""Decompresses a bzip2 file on every core. On one, cuDNN's takes minutes.

Its blocks are independent, and start at any bit. Each is found by its mark and made into a stream of its own, whose
checksum then also catches a mark that was only a coincidence.
"""

from __future__ import annotations

import bz2
import os
from collections import deque
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import BinaryIO

_BLOCK = 0x314159265359
_END = 0x177245385090
_MARK_BITS = 48
_CRC_BITS = 32
_HEADER = b"BZh9"
_READ = 1 << 22
_LARGEST_BLOCK = 1 << 21  # packed; the format allows 900 kB before packing


def chunks(file: BinaryIO) -> Iterator[bytes]:
    """The content, in order. Raises ValueError for a file that cannot be read in this way."""
    workers = min(os.cpu_count() or 1, 16)
    waiting: deque[Future[bytes]] = deque()
    with ThreadPoolExecutor(workers) as pool:
        for piece in _pieces(file):
            waiting.append(pool.submit(_decompress, *piece))
            if len(waiting) > 3 * workers:
                yield waiting.popleft().result()
        while waiting:
            yield waiting.popleft().result()


def _pieces(file: BinaryIO) -> Iterator[tuple[bytes, int, int]]:
    """For each block, its bytes and the bits in them at which it starts and the next one does."""
    data = file.read(_READ)
    start = 8 * len(_HEADER)
    if not data.startswith(_HEADER[:3]):
        raise ValueError("it is not a bzip2 file")
    while True:
        for end in _marks(data):
            if end > start:
                first = start // 8
                yield data[first : (end + 7) // 8], start - 8 * first, end - 8 * first
                start = end
        data = data[start // 8 :]
        start = start % 8
        if len(data) > _LARGEST_BLOCK:
            raise ValueError("a block has no end")
        if not (more := file.read(_READ)):
            yield data, start, 8 * len(data)
            return
        data += more


def _marks(data: bytes) -> list[int]:
    """The bits at which a block's mark starts. Wherever that is in a byte, the five bytes after it are known."""
    found = []
    for shift in range(8):
        known = (_BLOCK << (8 - shift)).to_bytes(7, "big")[1:6]
        at = data.find(known, 1)
        while at > 0:
            window = data[at - 1 : at + 6]
            if len(window) == 7 and _bits(int.from_bytes(window, "big"), 8 - shift, _MARK_BITS) == _BLOCK:
                found.append(8 * (at - 1) + shift)
            at = data.find(known, at + 1)
    return sorted(found)


def _decompress(data: bytes, start: int, end: int) -> bytes:
    length = end - start
    block = _bits(int.from_bytes(data, "big"), 8 * len(data) - end, length)
    trailer = _trailer_bits(block)
    block = block >> trailer
    length = length - trailer
    if length < _MARK_BITS + _CRC_BITS:
        raise ValueError("a block is cut short")
    # A stream of one block has that block's checksum.
    checksum = _bits(block, length - _MARK_BITS - _CRC_BITS, _CRC_BITS)
    length += _MARK_BITS + _CRC_BITS
    padding = -length % 8
    stream = (block << (_MARK_BITS + _CRC_BITS) | _END << _CRC_BITS | checksum) << padding
    try:
        return bz2.decompress(_HEADER + stream.to_bytes((length + padding) // 8, "big"))
    except OSError as error:
        raise ValueError(str(error)) from None


def _trailer_bits(block: int) -> int:
    """After a stream's last block come a mark, a checksum, padding to a byte, and perhaps another stream's header."""
    tail = _bits(block, 0, 128)
    for header in (0, 8 * len(_HEADER)):
        for padding in range(8):
            after = _CRC_BITS + padding + header
            if _bits(tail, after, _MARK_BITS) == _END:
                return _MARK_BITS + after
    return 0


def _bits(number: int, skip: int, count: int) -> int:
    """`count` bits, above the lowest `skip`."""
    return (number >> skip) & ((1 << count) - 1)
