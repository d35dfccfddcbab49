"""Names the cause when an engine, or the system, fails to write an environment."""

from __future__ import annotations

import errno
import re
from collections.abc import Iterator
from contextlib import contextmanager

from tfenv.errors import InstallError
from tfenv.process import Result

IN_USE_HINT = "close the notebooks, editors and terminals that use it, then run the command again"
_DISK_FULL = "free some space, or move the work with --prefix and TFENV_CACHE_DIR; `tfenv cache clean` may help"


def engine_error(what: str, result: Result) -> InstallError:
    if re.search(r"No space left|quota exceeded|not enough space|os error (28|112|122)\)", result.stderr):
        return InstallError("disk-full", f"the disk filled up while installing {what}", hints=[_DISK_FULL])
    return InstallError("install-failed", f"cannot install {what}", found=result.tail() or f"exit code {result.code}")


@contextmanager
def system_errors() -> Iterator[None]:
    """Around, or on, each public operation that writes: what the system refuses becomes one of tfenv's errors."""
    try:
        yield
    except OSError as error:
        raise system_error(error) from error


def system_error(error: OSError) -> InstallError:
    where = f" {error.filename}" if error.filename else ""
    if error.errno in (errno.ENOSPC, errno.EDQUOT):
        return InstallError("disk-full", f"the disk filled up while writing{where or ' a file'}", hints=[_DISK_FULL])
    if getattr(error, "winerror", None) in (32, 33):
        return InstallError("files-in-use", f"another program is using{where or ' a file'}", hints=[IN_USE_HINT])
    hints = []
    if error.errno != errno.ENOENT:
        hints.append("choose other folders with --prefix, TFENV_DATA_DIR or TFENV_CACHE_DIR")
    return InstallError(
        "filesystem-error", f"cannot use{where or ' a file'}", found=error.strerror or str(error), hints=hints
    )
