"""Replaces or removes a prefix so that a kill at any moment loses nothing.

An environment is built at its final path, because paths get written into it, while the previous one waits beside it.
A folder with a receipt is finished. One with only the marker is tfenv's to delete. Any other is somebody else's.
"""

from __future__ import annotations

import errno
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from tfenv import paths, progress
from tfenv.backends.layout import META
from tfenv.env import receipt as receipts
from tfenv.errors import InputError, InstallError
from tfenv.locks.model import fingerprint
from tfenv.wording import some

# Installing a package can add these to a prefix. Any other new name there is the user's own.
_PACKAGE_FOLDERS = {"etc", "include", "Include", "lib64", "libexec", "man", "share"}


def key(prefix: Path) -> str:
    return fingerprint(os.path.normcase(prefix))[:16]


@contextmanager
def turn(prefix: Path) -> Iterator[None]:
    """Be the only run working on a prefix, and first put right what a killed run left."""
    waiting = f"Waiting for another tfenv run that is working on {prefix}"
    with paths.exclusive(_lock_file(prefix), waiting):
        _recover(prefix)
        yield


def settle(prefix: Path, *, wait: bool = True) -> None:
    """For commands that only use an environment: they need no lock unless one is being replaced."""
    unsettled = prefix.name and (
        os.path.lexists(_previous(prefix)) or os.path.lexists(_marker(prefix)) or _is_bare(prefix)
    )
    if unsettled and (wait or not paths.is_held(_lock_file(prefix))):
        with turn(prefix):
            pass


def refuse_foreign(prefix: Path) -> None:
    if not prefix.exists() or receipts.path_of(prefix).is_file():
        return
    if not prefix.is_dir():
        raise InputError("foreign-prefix", f"{prefix} is a file, not a folder", hints=["choose another --prefix"])
    if names := sorted(item.name for item in prefix.iterdir()):
        hints = ["choose a new or empty folder; tfenv never changes one that it did not make, even with --force"]
        raise InputError(
            "foreign-prefix", f"{prefix} is not empty, and tfenv did not make it", found=some(names), hints=hints
        )


@contextmanager
def replacing(prefix: Path) -> Iterator[None]:
    """The body builds in the emptied prefix and writes the receipt last. Call it inside `turn`."""
    existed = prefix.is_dir()
    try:
        if receipts.path_of(prefix).is_file():
            _set_aside(prefix)
        start(prefix)
        yield
    finally:
        _recover(prefix)
        if existed:
            prefix.mkdir(exist_ok=True)


def start(prefix: Path) -> None:
    """Make the prefix an empty, marked folder; also to begin a build again."""
    if _marker(prefix).exists():
        _empty(prefix)
    _marker(prefix).parent.mkdir(parents=True, exist_ok=True)
    _marker(prefix).touch()


def remove(prefix: Path) -> list[str]:
    """Delete an environment, and return the names of the user's own files, which stay. Call it inside `turn`."""
    _set_aside(prefix)
    kept = _hand_over(_previous(prefix), prefix)
    _discard(_previous(prefix))
    return kept


def _lock_file(prefix: Path) -> Path:
    return paths.data_dir() / "locks" / f"{key(prefix)}.lock"


def _marker(prefix: Path) -> Path:
    return prefix / META / "unfinished"


def _previous(prefix: Path) -> Path:
    return prefix.parent / f".{prefix.name}.tfenv-previous"


def _set_aside(prefix: Path) -> None:
    try:
        _refuse_in_use(prefix)
        prefix.rename(_previous(prefix))
    except OSError as error:
        if error.errno in (errno.EBUSY, errno.EXDEV):
            hint = "use a folder inside it as the prefix, not a mount point"
        elif os.name == "nt":
            hint = "close the notebooks, editors and terminals that use it, then run the command again"
        else:
            raise
        message = f"{prefix} is in use, so it was left as it is"
        raise InstallError("files-in-use", message, found=f"{error.strerror}: {error.filename}", hints=[hint]) from None


def _refuse_in_use(prefix: Path) -> None:
    """Windows can rename a running program's folder but not delete it. It will not open the program for writing."""
    if os.name == "nt":
        for program in (*prefix.glob("python*.exe"), *prefix.glob("Scripts/*.exe")):
            if os.access(program, os.W_OK):
                program.open("r+b").close()


def _recover(prefix: Path) -> None:
    previous, finished = _previous(prefix), receipts.path_of(prefix).is_file()
    if finished:
        _marker(prefix).unlink(missing_ok=True)
    elif _marker(prefix).exists() or _is_bare(prefix):
        _discard(prefix)
    if not previous.exists():
        return
    if not receipts.path_of(previous).is_file():
        _discard(previous)
    elif finished:
        _hand_over(previous, prefix)
        _discard(previous)
    else:
        if prefix.is_dir():  # A removal was stopped while it moved the user's files back.
            _move_all(list(prefix.iterdir()), previous)
            prefix.rmdir()
        previous.rename(prefix)
        progress.say(f"Restored the previous environment at {prefix}")


def _is_bare(prefix: Path) -> bool:
    """Whether a kill came between making the marker's folder and the marker, or between deleting them."""
    return (prefix / META).is_dir() and list(prefix.iterdir()) == [prefix / META] and not any((prefix / META).iterdir())


def _hand_over(old: Path, new: Path) -> list[str]:
    receipt = receipts.read(old)
    own = {*(receipt.entries if receipt else ()), *_PACKAGE_FOLDERS}
    theirs = sorted(item for item in old.iterdir() if item.name not in own)
    _move_all(theirs, new)
    return [item.name for item in theirs]


def _move_all(items: list[Path], folder: Path) -> None:
    for item in items:
        folder.mkdir(exist_ok=True)
        destination = folder / item.name
        while os.path.lexists(destination):
            destination = destination.with_name(f"{destination.name}.kept")
        item.rename(destination)


def _discard(folder: Path) -> None:
    _empty(folder)
    with suppress(OSError):  # A mount point, or a folder made for the user in one that is not theirs, has to stay.
        folder.rmdir()


def _empty(folder: Path) -> None:
    """The receipt goes first and the marker last, so that what a kill leaves is still known to be rubbish."""
    meta = folder / META
    if meta.is_dir():
        if receipts.path_of(folder).exists():
            receipts.path_of(folder).replace(_marker(folder))
        for item in (*folder.iterdir(), *meta.iterdir()):
            if item not in (meta, _marker(folder)):
                paths.delete(item)
        paths.delete(meta)
