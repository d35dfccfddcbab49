"""Refuses, before any download, a place where an environment cannot be built."""

from __future__ import annotations

import os
import shutil
import sys
from collections.abc import Sequence
from pathlib import Path

from tfenv import paths, progress
from tfenv.backends import Backend
from tfenv.errors import InputError, InstallError
from tfenv.locks.package import Package
from tfenv.net.fetch import Store
from tfenv.wording import size

WINDOWS_PATH_LIMIT = 259
LONGEST_IMPORTED_PATH = 165  # below the prefix, of any module's bytecode in TensorFlow 2.10 and its Keras
_GROWTH = {"conda": 3.0, "pip": 2.1}  # unpacked size over download size, at most
_COPIED = 1 if sys.platform == "win32" else 0.1  # the least share of that which an environment has its own copy of


def check_path(prefix: Path, backend: Backend) -> None:
    text = os.fspath(prefix)
    if not text.isprintable() or os.pathsep in text:
        message = f"the folder {text!r} holds a control character or {os.pathsep!r}, so it cannot go on PATH"
        raise InputError("bad-prefix", message, hints=["choose another --prefix"])
    if max(len(os.fsencode(part)) for part in prefix.parts) > 230 or len(os.fsencode(text)) > 3000:
        raise InputError(
            "prefix-too-long", "the prefix, or a name in it, is too long", hints=["choose a shorter --prefix"]
        )
    backend.check_prefix(prefix)
    if sys.platform == "win32":
        check_windows_length(text, long_paths=_long_paths_enabled())


def check_windows_length(prefix: str, *, long_paths: bool) -> None:
    room = WINDOWS_PATH_LIMIT - LONGEST_IMPORTED_PATH
    if len(prefix) > room and not long_paths:
        raise InputError(
            "windows-long-paths",
            f"under Windows' 260-character path limit, TensorFlow needs a folder path of at most {room} characters",
            found=f"{len(prefix)}: {prefix}",
            hints=[
                r"choose a shorter one, such as `--prefix C:\envs\tf`, or have long paths enabled (LongPathsEnabled)"
            ],
        )


def check_space(store: Store, packages: Sequence[Package], fresh: Sequence[Package], prefix: Path | None) -> None:
    """`fresh` are the packages that are not yet unpacked in the cache."""

    def unpacked(items: Sequence[Package]) -> float:
        return sum((item.size or 0) * _GROWTH[item.manager] for item in items)

    needs = {store.cache.root: sum(item.size or 0 for item in fresh if not store.has(item)) + unpacked(fresh)}
    if prefix and _existing(prefix).stat().st_dev != store.cache.root.stat().st_dev:
        hint = "set TFENV_CACHE_DIR on the same one to share them"
        progress.say(f"The cache is on another filesystem, so even large libraries are copied; {hint}")
        needs[_existing(prefix)] = unpacked(packages)
    elif prefix:
        needs[store.cache.root] += unpacked(packages) * _COPIED
    for folder, needed in needs.items():
        require_space(folder, needed)


def require_space(folder: Path, needed: float) -> None:
    free = shutil.disk_usage(_existing(folder)).free
    if needed > free:
        hint = f"free some space, or choose other disks with --prefix and TFENV_CACHE_DIR (now {paths.cache_dir()})"
        raise InstallError("disk-full", f"{folder} needs about {size(needed)} free", found=size(free), hints=[hint])


def _existing(path: Path) -> Path:
    return next(folder for folder in (path, *path.parents) if os.path.lexists(folder))


def _long_paths_enabled() -> bool:
    if sys.platform != "win32":
        return True
    import winreg

    try:
        with winreg.OpenKey(winreg.HKEY_LOCAL_MACHINE, r"SYSTEM\CurrentControlSet\Control\FileSystem") as key:
            return bool(winreg.QueryValueEx(key, "LongPathsEnabled")[0])
    except OSError:
        return False
