"""Lets one run at a time change a prefix. The mutex is in the prefix, so every user and data folder sees it."""

from __future__ import annotations

import errno
import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from tfenv import mutex, paths, progress, trees
from tfenv.env import journal, migrations
from tfenv.env import receipt as receipts
from tfenv.errors import InputError, InstallError
from tfenv.install.layout import CLAIM, META
from tfenv.wording import some

_MUTEX = "mutex"


@contextmanager
def held(prefix: Path) -> Iterator[None]:
    """Be the only run working on a prefix, and first put right what a killed run left."""
    paths.refuse_links(prefix, prefix / META / _MUTEX)  # One that came with a folder could lead into another.
    new_folders = [folder for folder in (prefix, *prefix.parents) if not os.path.lexists(folder)]
    try:
        with ExitStack() as stack:
            _wait_for(prefix, stack)
            migrations.recover(prefix)
            if journal.recover(prefix):
                progress.say(f"Undid a change to {prefix} that was interrupted")
            yield
    finally:
        if not receipts.path_of(prefix).exists():
            _leave(prefix)
            for folder in new_folders:
                trees.remove_if_empty(folder)


@contextmanager
def held_to_build(prefix: Path) -> Iterator[None]:
    """Hold a prefix that is new, empty or tfenv's own. Raises InputError for any other."""
    refuse_foreign(prefix)
    with held(prefix):
        refuse_foreign(prefix)
        if not receipts.path_of(prefix).exists():
            (prefix / META / CLAIM).touch()
        try:
            yield
        finally:
            if receipts.path_of(prefix).exists():
                with suppress(OSError):
                    (prefix / META / CLAIM).unlink()


def settle(prefix: Path, *, wait: bool = True) -> None:
    """For commands that only use an environment: they need the mutex only while it is being changed."""
    if not _is_pending(prefix):
        return
    if wait or not mutex.is_held(prefix / META / _MUTEX):
        with held(prefix):
            pass


def give_up(prefix: Path) -> None:
    """The folder is no longer tfenv's to build in."""
    (prefix / META / CLAIM).unlink(missing_ok=True)


def is_untouched(prefix: Path) -> bool:
    """Whether the folder is not there, or is there only for a first build or for the edits that `remove` kept."""
    if not os.path.lexists(prefix):
        return True
    is_tfenvs = (prefix / META).is_dir() or (prefix / journal.KEPT).is_dir()
    return is_tfenvs and not receipts.path_of(prefix).exists()


def _is_pending(prefix: Path) -> bool:
    return bool(prefix.name) and (journal.is_pending(prefix) or migrations.is_pending(prefix))


def _wait_for(prefix: Path, stack: ExitStack) -> None:
    waiting = f"Waiting for another tfenv run that is working on {prefix}"
    try:
        stack.enter_context(mutex.exclusive(prefix / META / _MUTEX, waiting))
    except OSError as error:
        # A run that may not write here can change nothing, and may still find that nothing needs to change.
        read_only = error.errno in (errno.EACCES, errno.EPERM, errno.EROFS)
        if not (read_only and receipts.path_of(prefix).is_file() and not journal.is_pending(prefix)):
            hint = "choose another --prefix, or run this as the folder's owner"
            raise InstallError(
                "prefix-unwritable", f"cannot write in {prefix}", found=error.strerror, hints=[hint]
            ) from None
    else:
        stack.callback(_drop_mutex, prefix)


def _drop_mutex(prefix: Path) -> None:
    """With no environment there, nothing of tfenv's should stay. This runs while the mutex is still held."""
    if receipts.path_of(prefix).exists() or journal.is_pending(prefix):
        return
    with suppress(OSError):
        if not _others_in(prefix):
            give_up(prefix)
        (prefix / META / _MUTEX).unlink()


def _leave(prefix: Path) -> None:
    if os.name == "nt":  # It can be deleted only when nobody has it open.
        with suppress(OSError):
            (prefix / META / _MUTEX).unlink()
    trees.remove_if_empty(prefix / META)


def _others_in(prefix: Path) -> list[str]:
    names = [item.name for item in prefix.iterdir() if item.name not in (META, journal.KEPT)]
    if (prefix / META).is_dir():
        names += [f"{META}/{item.name}" for item in (prefix / META).iterdir() if item.name not in (_MUTEX, CLAIM)]
    elif os.path.lexists(prefix / META):
        names.append(META)
    return sorted(names)


def refuse_foreign(prefix: Path) -> None:
    if not prefix.exists():
        return
    if not prefix.is_dir():
        raise InputError("foreign-prefix", f"{prefix} is a file, not a folder", hints=["choose another --prefix"])
    # The listing comes first: a run that is building here makes its claim before any file that the listing can show.
    names = _others_in(prefix)
    if names and not ((prefix / META / CLAIM).exists() or receipts.path_of(prefix).is_file() or _is_pending(prefix)):
        hints = ["choose a new or empty folder; tfenv never changes one that it did not make, even with --force"]
        if (prefix / "pyvenv.cfg").exists() or (prefix / "conda-meta").exists():
            hints = [
                f"another tool made this environment: rename or delete {prefix.name}, and run the command again",
                'or keep it, and give tfenv another folder: --prefix, or prefix = ".venv-tf" in the team file',
            ]
        message = f"{prefix} is not empty, and tfenv did not make it"
        raise InputError("foreign-prefix", message, found=some(names), hints=hints)
