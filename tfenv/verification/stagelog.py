"""Reads the log in which the payload notes each stage's start and end, and shows the one that is running."""

from __future__ import annotations

import contextvars
import json
import threading
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from tfenv import progress

PATIENCE = 6.0  # seconds before a stage gets a line in the log
_GLANCE = 0.2


def read(path: Path) -> list[dict[str, Any]]:
    """A line that the payload is still writing, or died in, is left out."""
    whole_lines = path.read_text().split("\n")[:-1]
    return [json.loads(line) for line in whole_lines]


def title(entry: Mapping[str, Any]) -> str:
    where = f" on {entry['device']}" if entry["device"] else ""
    return f"the {entry['stage']} check{where}"


@contextmanager
def watching(path: Path) -> Iterator[None]:
    done = threading.Event()
    watcher = threading.Thread(target=contextvars.copy_context().run, args=(_watch, path, done), daemon=True)
    watcher.start()
    try:
        yield
    finally:
        done.set()
        watcher.join()


def _watch(path: Path, done: threading.Event) -> None:
    while not done.is_set():
        stage = _running(path)
        if stage is None:
            done.wait(_GLANCE)
            continue
        with progress.step(f"Verifying: {title(stage)}", said=False):
            patience: float | None = time.monotonic() + PATIENCE
            while not done.wait(_GLANCE) and _running(path) == stage:
                if patience and time.monotonic() > patience:
                    on_gpu = (stage["device"] or "").startswith("GPU")
                    reason = "; a first run may compile kernels for many minutes" if on_gpu else ""
                    progress.say(f"  at {title(stage)}{reason}")
                    patience = None


def _running(path: Path) -> dict[str, Any] | None:
    entries = read(path)
    return entries[-1] if entries and entries[-1].get("status") == "started" else None
