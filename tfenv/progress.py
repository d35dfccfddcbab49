"""How the quiet library tells a listener, such as the command line, what it is doing."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager

from tfenv.errors import redact


class Listener:
    """Subclass this and pass it to `listening`. Methods may be called from several threads."""

    def say(self, message: str) -> None:
        """A step has started or ended."""

    def warn(self, message: str) -> None:
        """Something that the user should know, which does not stop the work."""

    def transfer(self, name: str, done: int, total: int) -> None:
        """A download has `done` of `total` bytes. `total` is 0 until it is known; the last call has both equal."""


_listener = Listener()


@contextmanager
def listening(listener: Listener) -> Iterator[None]:
    """Send this process's progress to the listener."""
    global _listener
    previous, _listener = _listener, listener
    try:
        yield
    finally:
        _listener = previous


def say(message: str) -> None:
    _listener.say(redact(message))


def warn(message: str) -> None:
    _listener.warn(redact(message))


def transfer(name: str, done: int, total: int) -> None:
    _listener.transfer(name, done, total)
