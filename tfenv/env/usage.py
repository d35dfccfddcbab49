"""Tells whether a program is running in an environment, so that no change pulls its files away unannounced."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from tfenv.engines.failure import IN_USE_HINT
from tfenv.errors import InstallError
from tfenv.install.layout import META

if sys.platform == "win32":

    @contextmanager
    def using(prefix: Path) -> Iterator[None]:
        """Windows itself knows which programs run."""
        yield

    def is_in_use(prefix: Path) -> bool:
        """It will not open a running program for writing."""
        for program in (*prefix.glob("python*.exe"), *prefix.glob("Scripts/*.exe")):
            try:
                if os.access(program, os.W_OK):
                    program.open("r+b").close()
            except PermissionError:
                return True
        return False

else:
    import fcntl

    @contextmanager
    def using(prefix: Path) -> Iterator[None]:
        """Mark the environment as in use. The lock is on a folder, so it needs no right to write."""
        with _opened(prefix) as folder:
            with suppress(OSError):  # Some network filesystems have no such locks.
                fcntl.flock(folder, fcntl.LOCK_SH)
            yield

    def is_in_use(prefix: Path) -> bool:
        with _opened(prefix) as folder:
            try:
                fcntl.flock(folder, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except OSError as error:
                return isinstance(error, BlockingIOError)
        return False

    @contextmanager
    def _opened(prefix: Path) -> Iterator[int]:
        folder = os.open(prefix / META, os.O_RDONLY)
        try:
            yield folder
        finally:
            os.close(folder)


def in_use_error(prefix: Path, *hints: str) -> InstallError:
    return InstallError("files-in-use", f"{prefix} is in use, so it was left as it is", hints=[IN_USE_HINT, *hints])
