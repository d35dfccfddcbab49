"""Shows progress on standard error: a line for each step, and on a terminal the one that is running."""

from __future__ import annotations

import sys
import threading
import time
from typing import TYPE_CHECKING

from tfenv.cli import screen
from tfenv.cli.render import printable
from tfenv.progress import Listener
from tfenv.wording import size

if TYPE_CHECKING:
    from tfenv.cli.status import Status

LOG_INTERVAL = 30.0  # A log that stays silent for long looks hung.


class Terminal(Listener):
    def __init__(self) -> None:
        self._lock = threading.RLock()
        self._status: Status | None = None
        self._steps: list[str] = []
        self._files: dict[str, tuple[int, int]] = {}
        self._done = self._total = 0
        self._warned: set[str] = set()
        self._last_line = time.monotonic()

    def __enter__(self) -> Terminal:
        return self

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._steps.clear()
            self._draw()

    def say(self, message: str) -> None:
        message = printable(message)
        with self._lock:
            self._last_line = time.monotonic()
            if self._status:
                self._status.print(screen.styled(message))
            else:
                screen.write(message, sys.stderr)

    def warn(self, message: str) -> None:
        if message not in self._warned:  # A request can be solved several times over.
            self._warned.add(message)
            self.say(f"warning: {message}")

    def step(self, title: str, running: bool) -> None:
        with self._lock:
            if running:
                self._steps.append(title)
            elif title in self._steps:
                self._steps.remove(title)
            self._draw()

    def transfer(self, name: str, done: int, total: int) -> None:
        with self._lock:
            done_before, total_before = self._files.get(name, (0, 0))
            if done and not total:  # Its size is unknown, so it is not finished.
                total = done + 1
            self._files[name] = (done, total)
            self._done += done - done_before
            self._total += total - total_before
            if self._done >= self._total:
                self._files.clear()
                self._done = self._total = 0
            elif not sys.stderr.isatty() and time.monotonic() - self._last_line > LOG_INTERVAL:
                self.say(f"  {size(self._done)} of {size(self._total)}")
            self._draw()

    def _draw(self) -> None:
        if not self._steps:
            if self._status:
                self._status.stop()
            self._status = None
        elif self._status or sys.stderr.isatty():
            from tfenv.cli.status import Status  # rich is slow to import

            self._status = self._status or Status()
            self._status.show(printable(self._steps[-1]), self._done, self._total)
