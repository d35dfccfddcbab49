"""Shows progress on standard error: bars on a terminal, plain lines in a log."""

from __future__ import annotations

import sys
import threading
import time
from typing import TYPE_CHECKING

from tfenv.progress import Listener
from tfenv.wording import size

if TYPE_CHECKING:
    from rich.progress import Progress, TaskID

_WORTH_SHOWING = 5_000_000
_LOG_INTERVAL = 30.0


class Terminal(Listener):
    def __init__(self) -> None:
        self._lock = threading.RLock()
        self._bars: Progress | None = None
        self._tasks: dict[str, TaskID] = {}
        self._warned: set[str] = set()
        self._logged: dict[str, float] = {}

    def __enter__(self) -> Terminal:
        return self

    def __exit__(self, *_: object) -> None:
        with self._lock:
            if self._bars:
                self._bars.stop()
            self._bars = None

    def say(self, message: str) -> None:
        with self._lock:
            if self._bars:
                self._bars.console.print(message, markup=False, highlight=False, soft_wrap=True)
            else:
                print(message, file=sys.stderr, flush=True)

    def warn(self, message: str) -> None:
        if message not in self._warned:  # A request can be solved several times over.
            self._warned.add(message)
            self.say(f"warning: {message}")

    def transfer(self, name: str, done: int, total: int) -> None:
        if max(done, total) < _WORTH_SHOWING:
            return
        with self._lock:
            if sys.stderr.isatty():
                self._draw(name, done, total)
            elif done == total:
                self.say(f"  fetched {name} ({size(total)})")
            elif time.monotonic() - self._logged.setdefault(name, time.monotonic()) > _LOG_INTERVAL:
                self._logged[name] = time.monotonic()
                self.say(f"  fetching {name} ({size(done)}{f' of {size(total)}' if total else ''})")

    def _draw(self, name: str, done: int, total: int) -> None:
        if self._bars is None:
            from rich import progress as bars
            from rich.console import Console

            label = bars.TextColumn("  {task.description:<32.32}", markup=False)
            columns = (label, bars.BarColumn(), bars.DownloadColumn(), bars.TransferSpeedColumn())
            self._bars = bars.Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False)
            self._bars.start()
        if name not in self._tasks:
            self._tasks[name] = self._bars.add_task(name, total=total or None)
        self._bars.update(self._tasks[name], completed=done)
        if done == total:
            self._bars.remove_task(self._tasks.pop(name))
        if not self._tasks:
            self.__exit__()
