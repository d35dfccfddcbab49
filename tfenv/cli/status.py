"""The terminal's last line: the running step, and while files are coming, one bar for all of them."""

from __future__ import annotations

from rich import progress
from rich.console import Console
from rich.table import Column
from rich.text import Text


class Status:
    def __init__(self) -> None:
        self._title = progress.TextColumn(
            "{task.description}", markup=False, table_column=Column(no_wrap=True, overflow="ellipsis", max_width=44)
        )
        self._spinner = progress.SpinnerColumn("line")
        self._display = progress.Progress(
            console=Console(stderr=True),
            transient=True,
            refresh_per_second=5,
            redirect_stdout=False,
            redirect_stderr=False,
        )
        self._task = self._display.add_task("", total=None, visible=False)
        self._has_bar: bool | None = None
        self._display.start()

    def show(self, title: str, done: int, total: int) -> None:
        if bool(total) != self._has_bar:
            self._has_bar = bool(total)
            bar = (progress.BarColumn(None), progress.DownloadColumn(), progress.TimeRemainingColumn(compact=True))
            self._display.columns = (self._spinner, self._title, *(bar if total else [progress.TimeElapsedColumn()]))
            self._display.expand = bool(total)
            self._display.reset(self._task, total=total or 1, description=title, visible=True)
        self._display.update(self._task, description=title, completed=done, total=total or 1)

    def print(self, message: Text) -> None:
        self._display.console.print(message, soft_wrap=True)

    def stop(self) -> None:
        self._display.stop()
