"""The one family of errors: each names its cause, what was found, what to do, and its exit code."""

from __future__ import annotations

import copy
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, ClassVar

from tfenv.variables import conceal

if TYPE_CHECKING:
    from tfenv.failure import Failure


class TfenvError(Exception):
    """The base of every error that tfenv raises on purpose."""

    exit_code: ClassVar[int] = 1

    def __init__(
        self,
        cause: str,
        message: str,
        *,
        found: str | None = None,
        hints: Iterable[str] = (),
        failure: Failure | None = None,
    ) -> None:
        self.cause = cause
        self.failure = failure  # None: no change to the request can cure it
        self.message = conceal(message)
        self.found = conceal(found) if found else None
        self.hints = tuple(conceal(hint) for hint in hints)
        super().__init__(self.message)

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickles by attributes, since `args` holds only the message."""
        return type(self).__new__, (type(self), self.message), vars(self)

    def at(self, place: object) -> TfenvError:
        """The same error, with the file or line that it is about."""
        located = copy.copy(self)
        located.message = conceal(f"{place}: {self.message}")
        located.args = (located.message,)
        return located

    def to_json(self) -> dict[str, Any]:
        return {"error": {"cause": self.cause, "message": self.message, "found": self.found, "hints": list(self.hints)}}


class InputError(TfenvError):
    """Bad usage, or a file that cannot be understood."""

    exit_code = 2


class IncompatibleError(TfenvError):
    """The request cannot work on the target."""

    exit_code = 3


class FetchError(TfenvError):
    """A solve or a download failed."""

    exit_code = 4


class InstallError(TfenvError):
    """The environment could not be written."""

    exit_code = 5


class VerificationError(TfenvError):
    """The environment exists but failed a check. `result` is the JSON of the work that was done."""

    exit_code = 6

    def __init__(
        self,
        cause: str,
        message: str,
        *,
        found: str | None,
        hints: Iterable[str],
        result: dict[str, Any],
        failure: Failure | None = None,
    ) -> None:
        super().__init__(cause, message, found=found, hints=hints, failure=failure)
        self.result = result

    def to_json(self) -> dict[str, Any]:
        return self.result | super().to_json()


class StaleLockError(TfenvError):
    """The lock does not match the team file."""

    exit_code = 7


def check_format(version: object, what: object, known: int = 1) -> None:
    """Refuse a stored file of a later format before anything else is read from it."""
    if not isinstance(version, int) or isinstance(version, bool):
        raise ValueError("it has no format number")
    if version > known:
        found = f"format {version}; this tfenv reads up to {known}"
        raise InputError("format-too-new", f"{what} was written by a newer tfenv", found=found, hints=["upgrade tfenv"])
