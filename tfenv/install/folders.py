"""Tells whether a folder that is installed as a copy has changed since."""

from __future__ import annotations

import hashlib
import os
from collections.abc import Iterator
from pathlib import Path

from tfenv import paths
from tfenv.install.layout import META
from tfenv.locks.package import Package

_NEVER_PACKED = {"__pycache__", ".git", ".hg", ".svn", ".ipynb_checkpoints", ".tfenv-turn"}
_OUTPUTS = {"build", "dist", "lockfiles", "tfenv.toml", ".idea", ".vscode"}  # at the top of the folder
_SIGNS_OF_A_TOOL = {"pyvenv.cfg", "conda-meta", META, "CACHEDIR.TAG"}


def digest(package: Package) -> str:
    """It covers every file that a build could read, since only the build knows which of them the wheel takes."""
    top = paths.from_url(package.url or "") or Path(package.url or "")
    if package.source and package.source.subdirectory:
        top /= package.source.subdirectory
    total = hashlib.sha256()
    for file in _files(top):
        try:
            state = os.stat(file)
        except OSError:
            continue
        total.update(b"%s\0%d %d\0" % (os.fsencode(file), state.st_size, state.st_mtime_ns))
    return total.hexdigest()[:32]


def _files(top: Path) -> Iterator[str]:
    seen = {os.fspath(paths.cache_dir()), os.fspath(paths.data_dir())}
    for folder, folders, names in os.walk(top, followlinks=True):
        is_top = folder == os.fspath(top)
        real = os.path.realpath(folder)
        if not is_top and (real in seen or _SIGNS_OF_A_TOOL & {*folders, *names}):
            folders.clear()
            continue
        seen.add(real)
        left_out = _NEVER_PACKED | _OUTPUTS if is_top else _NEVER_PACKED
        folders[:] = sorted(name for name in folders if name not in left_out and not name.endswith(".egg-info"))
        # A link can lead to a whole data set. One to code, or in a package, is followed.
        if "__init__.py" not in names:
            folders[:] = [name for name in folders if not _is_link_to_data(os.path.join(folder, name))]
        yield from (os.path.join(folder, name) for name in sorted(names) if name not in left_out)


def _is_link_to_data(folder: str) -> bool:
    path = Path(folder)
    return path.is_symlink() and path.name != "src" and not any(path.glob("*.py"))
