"""How the quiet library tells a listener, such as the command line, what it is doing."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from tfenv.variables import conceal


class Listener:
    """Subclass this and pass it to `listening`. Methods may be called from several threads."""

    def say(self, message: str) -> None:
        """A line for the log, such as that a step has started."""

    def step(self, title: str, running: bool) -> None:
        """For a display that is drawn again in place: a step is now running, or no longer. Several can run at once."""

    def warn(self, message: str) -> None:
        """Something that the user should know, which does not stop the work."""

    def transfer(self, name: str, done: int, total: int) -> None:
        """A download has `done` of `total` bytes. `total` is 0 until it is known; the last call has both equal."""


_listener: ContextVar[Listener] = ContextVar("listener", default=Listener())  # noqa: B039 (it has no state)
_said: ContextVar[set[str]] = ContextVar("said")


@contextmanager
def listening(listener: Listener) -> Iterator[None]:
    """Send the progress of calls made in this thread, or this asyncio task, to the listener."""
    previous = _listener.set(listener)
    said = _said.set(set())
    try:
        yield
    finally:
        _listener.reset(previous)
        _said.reset(said)


def say(message: str) -> None:
    _listener.get().say(conceal(message))


def say_once(message: str) -> None:
    """For a notice that holds for every round of the work."""
    said = _said.get(set())
    if message not in said:
        said.add(message)
        say(message)


@contextmanager
def step(title: str, *, said: bool = True) -> Iterator[None]:
    """Say that a step starts, and have it shown for as long as it runs."""
    if said:
        say(title)
    title = conceal(title)
    _listener.get().step(title, True)
    try:
        yield
    finally:
        _listener.get().step(title, False)


def warn(message: str) -> None:
    _listener.get().warn(conceal(message))


def transfer(name: str, done: int, total: int) -> None:
    _listener.get().transfer(name, done, total)
