"""Where tfenv keeps things, and safe ways to write and delete there."""

from __future__ import annotations

import json
import os
import shutil
import stat
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from tfenv import progress

PACKAGE = Path(__file__).resolve().parent
PAYLOAD = PACKAGE / "payload"


def shipped(name: str) -> Path:
    """A data folder: inside the package when it came from a wheel, beside it in a checkout."""
    inside = PACKAGE / name
    return inside if inside.is_dir() else PACKAGE.parent / name


def absolute(path: str | os.PathLike[str]) -> Path:
    return Path(os.path.realpath(os.path.expanduser(path)))  # noqa: PTH111 (pathlib raises on an unknown ~user)


def cache_dir() -> Path:
    return _folder("TFENV_CACHE_DIR", "cache")


def data_dir() -> Path:
    return _folder("TFENV_DATA_DIR", "data")


def _folder(variable: str, kind: str) -> Path:
    if chosen := os.environ.get(variable):
        return absolute(chosen)
    if sys.platform == "win32":
        # Not AppData: the Microsoft Store's Python redirects writes there, and TensorFlow's paths need the room.
        return Path.home() / "tfenv" / kind
    import platformdirs

    return absolute(platformdirs.user_cache_dir("tfenv") if kind == "cache" else platformdirs.user_data_dir("tfenv"))


def write(path: Path, content: str | bytes) -> bool:
    """Replace a file in one step, unless it already has this content. Returns whether it changed."""
    data = content.encode(errors="surrogateescape") if isinstance(content, str) else content
    if path.is_file() and path.read_bytes() == data:
        return False
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.{os.getpid()}.tmp")
    try:
        draft.write_bytes(data)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
    return True


def write_json(path: Path, value: Any) -> bool:
    return write(path, json.dumps(value, indent=1) + "\n")


def unlimited(path: Path) -> Path:
    """An absolute path in the form that Windows allows past 260 characters."""
    text = str(path)
    if sys.platform != "win32" or text.startswith("\\\\?\\"):
        return path
    return Path("\\\\?\\UNC" + text[1:] if text.startswith("\\\\") else "\\\\?\\" + text)


def delete(path: Path) -> None:
    """Delete a file, link or tree, read-only parts included. A link is not followed."""
    path = unlimited(path.absolute())
    if path.is_symlink() or not path.is_dir():
        path.unlink(missing_ok=True)
        return
    try:
        shutil.rmtree(path)
    except PermissionError:
        for item in [path, *path.rglob("*")]:
            if not item.is_symlink() and (item.is_dir() or sys.platform == "win32"):
                item.chmod(stat.S_IRWXU)
        shutil.rmtree(path)


def link_or_copy(source: Path, destination: Path) -> None:
    destination.parent.mkdir(parents=True, exist_ok=True)
    try:
        os.link(source, destination)
    except FileExistsError:
        raise
    except OSError:
        shutil.copy2(source, destination)


@contextmanager
def exclusive(lock_file: Path, waiting: str | None = None) -> Iterator[None]:
    """Hold a lock between processes, and say `waiting` if another has it. The system frees it when its holder dies."""
    import filelock

    lock_file.parent.mkdir(parents=True, exist_ok=True)
    lock = filelock.FileLock(lock_file)
    try:
        lock.acquire(blocking=False)
    except filelock.Timeout:
        if waiting:
            progress.say(waiting)
        lock.acquire()
    try:
        yield
    finally:
        lock.release()


def is_held(lock_file: Path) -> bool:
    import filelock

    try:
        with filelock.FileLock(lock_file, blocking=False):
            return False
    except filelock.Timeout:
        return True
