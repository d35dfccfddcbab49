"""Locks between processes and threads. The system frees one when its holder dies."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import filelock

from tfenv import progress

_ANYONE = 0o666  # The file is empty, and another user has to open it for writing in order to wait for it.


@contextmanager
def exclusive(file: Path, waiting: str | None = None) -> Iterator[None]:
    """Hold the lock, and say `waiting` if another has it. The holder may delete the file."""
    lock = filelock.FileLock(file, mode=_ANYONE)
    while not lock.is_locked:
        try:
            file.parent.mkdir(parents=True, exist_ok=True)
            lock.acquire(timeout=0 if waiting else -1)
        except filelock.Timeout:
            progress.say(waiting or "")
            waiting = None
        except FileNotFoundError:
            if any(folder.is_symlink() and not folder.exists() for folder in file.parents):
                raise  # Otherwise its last holder has just deleted the folder.
    try:
        yield
    finally:
        lock.release()


def is_held(file: Path) -> bool:
    if not file.exists():
        return False
    try:
        with filelock.FileLock(file, mode=_ANYONE, blocking=False):
            return False
    except filelock.Timeout:
        return True
