"""The cache folder, which runs can share: downloads by hash, unpacked packages, and scratch space."""

from __future__ import annotations

import os
from collections.abc import Collection, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

from tfenv import mutex, paths
from tfenv.errors import InstallError

_BY_PACKAGE = ("files", "unpacked")  # Their items are named for a package's hash.


@dataclass(frozen=True)
class Cache:
    root: Path
    scratch: Path  # this run's own, deleted when it ends

    def file(self, sha256: str, filename: str) -> Path:
        return self.root / "files" / sha256 / filename

    def draft(self, name: str) -> Path:
        """A path in the scratch folder that nothing has yet."""
        return self.scratch / f"{name}-{os.urandom(4).hex()}"

    @property
    def uv(self) -> Path:
        return self.root / "uv"


def root() -> Path:
    """A folder of tfenv's own inside the cache folder, so that cleaning never meets anybody else's files."""
    return paths.cache_dir() / "tfenv-v1"


@contextmanager
def opened() -> Iterator[Cache]:
    """Use the cache for one run. The run's lock keeps `trim` waiting and its scratch folder from being swept."""
    scratch = root() / "runs" / os.urandom(4).hex()
    with ExitStack() as held:
        try:
            with _gate():
                _sweep()
                scratch.mkdir(mode=0o700, parents=True)  # uv is handed logins in files there.
                held.enter_context(mutex.exclusive(scratch / "lock"))
        except OSError as error:
            hint = "set TFENV_CACHE_DIR to a folder that you can write to"
            message = f"cannot write to the cache {paths.cache_dir()}"
            raise InstallError("cache-unwritable", message, found=error.strerror, hints=[hint]) from None
        try:
            yield Cache(root(), scratch)
        finally:
            for item in scratch.iterdir():
                if item.name != "lock":
                    paths.delete(item)
            held.close()
            with _gate():
                _sweep()


def trim(keep: Collection[str]) -> int:
    """Delete all but the packages with these hashes, and return the bytes freed."""
    if not root().is_dir():
        return 0
    while True:
        with _gate():
            busy = _sweep()
            if not busy:
                doomed = [item for item in root().iterdir() if item.name not in ("gate.lock", *_BY_PACKAGE)]
                for folder in _BY_PACKAGE:
                    doomed += [item for item in root().glob(f"{folder}/*") if item.name not in keep]
                freed = sum(map(unshared_bytes, doomed))
                for item in doomed:
                    paths.delete(item)
                return freed
        with mutex.exclusive(busy[0] / "lock", "Waiting for another tfenv run that is using the cache"):
            pass


def _gate() -> AbstractContextManager[None]:
    return mutex.exclusive(root() / "gate.lock")


def _sweep() -> list[Path]:
    """Delete the scratch folders of runs that have ended or were killed, and return those of the others."""
    busy = []
    for run in root().glob("runs/*"):
        if not os.access(run, os.X_OK):
            continue  # another user's
        if mutex.is_held(run / "lock"):
            busy.append(run)
        else:
            paths.delete(run)
    return busy


def unshared_bytes(path: Path) -> int:
    files = (Path(folder, name).lstat() for folder, _, names in os.walk(paths.unlimited(path)) for name in names)
    return sum(file.st_size for file in files if file.st_nlink == 1)
