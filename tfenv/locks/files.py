"""Finds, reads and writes lock files of either format, the shipped ones included."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import cache, lru_cache
from pathlib import Path

from tfenv import conflicts, paths
from tfenv.catalog.shipped import shipped_locks
from tfenv.dotted import numbers
from tfenv.errors import IncompatibleError, InputError
from tfenv.locks import condalock, pylock
from tfenv.locks.model import Lock
from tfenv.locks.package import CONDA, Package
from tfenv.resolve.plan import Choice
from tfenv.target.model import PLATFORMS
from tfenv.textfile import read_text

CONDA_LOCK = "conda-lock.yml"
PYLOCK = "pylock.toml"
FILE_NAMES = (CONDA_LOCK, PYLOCK)
LOCK_LIMIT = 4 << 20
_DAMAGE = (ValueError, KeyError, TypeError, AttributeError)
_REGENERATE = "restore it from version control, or write it afresh with `tfenv lock --force`"


def in_folder(folder: Path) -> Path | None:
    return next((folder / name for name in FILE_NAMES if (folder / name).is_file()), None)


def locate(path: Path, platform: str) -> Path:
    """The lock that a path means: the file itself, or the one in a bundle, a `lockfiles` folder or a project."""
    if not path.is_dir():
        return path
    for folder in (path, path / platform, path / "lockfiles" / platform):
        if found := in_folder(folder):
            return found
    others = [name for name in PLATFORMS if in_folder(path / name) or in_folder(path / "lockfiles" / name)]
    if others:
        raise no_lock_for(platform, path, others)
    raise InputError("bad-lock", f"{path} holds no {' or '.join(FILE_NAMES)}")


def no_lock_for(platform: str, where: Path, others: list[str]) -> IncompatibleError:
    hint = f'add a target with platform = "{platform}" to the team file, and run `tfenv lock`'
    message = f"{where} has nothing for {platform}"
    return IncompatibleError("platform-unsupported", message, found=", ".join(others), hints=[hint])


@contextmanager
def _reading(path: Path) -> Iterator[str]:
    text = read_text(path, "lock", limit=LOCK_LIMIT)
    if line := conflicts.first_line(text):
        raise _conflict(path, line, "run `tfenv lock`, which keeps the versions of both sides")
    try:
        yield text
    except _DAMAGE as error:
        detail = " ".join(str(error).split("For further")[0].split())[:300]
        found = detail if isinstance(error, ValueError) else f"a field is missing or of the wrong kind ({detail})"
        raise InputError("lock-damaged", f"the lock {path} is damaged", found=found, hints=[_REGENERATE]) from None


def read(path: Path) -> Lock:
    with _reading(path) as text:
        lock = _parsed(text, path)
    if lock is None:
        raise InputError("bad-lock", f"{path} was not written by tfenv", hints=["make one with `tfenv lock`"])
    return replace(lock, root=paths.absolute(path.parent))


def has_conflict(path: Path) -> bool:
    return is_ours(path) and conflicts.has_both_sides(read_text(path, "lock", limit=LOCK_LIMIT))


def read_or_merge(path: Path) -> Lock:
    """A lock with a conflict gives the packages of both its sides, the newer where they differ, to solve from."""
    if not has_conflict(path):
        return read(path)
    text = read_text(path, "lock", limit=LOCK_LIMIT)
    sides = []
    for side in conflicts.sides(text):
        with suppress(*_DAMAGE):
            sides.append(_parsed(side, path, is_whole=False))
    locks = sorted(filter(None, sides), key=lambda lock: numbers(lock.choice.tensorflow))
    if not locks:
        hint = "take either side (`git checkout --ours` on the file), then run `tfenv lock`"
        raise _conflict(path, conflicts.first_line(text) or 1, hint)
    every = sorted((package for lock in locks for package in lock.packages), key=lambda item: numbers(item.version))
    newest = {package.key: package for package in every}
    return replace(
        locks[-1], packages=tuple(newest.values()), inputs=None, is_merged=True, root=paths.absolute(path.parent)
    )


def _conflict(path: Path, line: int, hint: str) -> InputError:
    return InputError(
        "lock-conflict", f"the lock {path} has merge-conflict markers", found=f"line {line}", hints=[hint]
    )


@lru_cache(maxsize=16)  # One command reads a lock several times.
def _parsed(text: str, path: Path, *, is_whole: bool = True) -> Lock | None:
    loads = pylock.loads if path.suffix.lower() == ".toml" else condalock.loads
    return loads(text, path, is_whole=is_whole)


def is_ours(path: Path) -> bool:
    """Even a damaged lock of tfenv's still shows whose it is, unless there is nothing left of it."""
    content = path.read_bytes().replace(b"\0", b"")
    return not content.strip() or any(sign in content for sign in (b"tool.tfenv", b'created-by = "tfenv"', b"tfenv: "))


def file_name(lock: Lock) -> str:
    return CONDA_LOCK if lock.managed_by(CONDA) else PYLOCK


def render(lock: Lock, folder: Path, *, absolute: bool, for_tfenv: bool = False) -> str:
    """The lock's text, for a file in this folder. Only an absolute one names hosts, which other tools need.

    `for_tfenv` says that it is an environment's own copy, which is not worth loading conda-lock for.
    """
    lock = lock.rebased(folder)
    if not absolute:
        lock = lock.hostless()
    if file_name(lock) == PYLOCK:
        return pylock.dumps(lock)
    return condalock.document(
        lock.whole_packages, lock.choice.platform, lock.header(), absolute=absolute, for_tfenv=for_tfenv
    )


def write(lock: Lock, folder: Path, *, absolute: bool) -> Path:
    path = folder / file_name(lock)
    paths.write(path, render(lock, folder, absolute=absolute))
    return path


@cache
def shipped(choice: Choice) -> Lock | None:
    """The shipped lock for this stack; else the nearest one of the release, whose pins are still a good start."""
    start = f"{choice.release}/"
    keys = [key for key in shipped_locks() if key.startswith(start)]
    keys.sort(key=lambda key: (key != choice.lock_key, f"/{choice.platform}/" not in key, "/pip-" not in key))
    path = in_folder(paths.shipped("lockfiles") / keys[0]) if keys else None
    return read(path) if path else None


def interpreter_lock(platform: str, python: str) -> Path:
    """Where the shipped lock of a bare Python is, if there is one."""
    return paths.shipped("lockfiles") / "python" / platform / f"{python}-lock.yml"


def read_interpreter(path: Path) -> list[Package]:
    with _reading(path) as text:
        parsed = condalock.parse(text, path)
        if parsed is None:
            raise ValueError("it was not written by tfenv")
        return parsed[1]


def write_interpreter(path: Path, packages: list[Package], platform: str) -> None:
    ordered = sorted(packages, key=lambda package: package.name)
    paths.write(path, condalock.document(ordered, platform, {"format": 1}, absolute=False))
