"""Starts every child process, with a cleaned environment, and keeps credentials out of what it prints."""

from __future__ import annotations

import ctypes
import os
import signal
import subprocess
import sys
import threading
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

from tfenv.errors import redact

# Settings that could send an install elsewhere, or make a check judge other code than the environment's.
_STRAY_PREFIXES = ("UV_", "PIP_", "CONDA", "_CONDA", "MAMBA_", "RATTLER_", "PYTHON")
_STRAY_NAMES = {"VIRTUAL_ENV", "TFENV_NO_HOOK", "__PYVENV_LAUNCHER__"}
_running: set[subprocess.Popen[bytes]] = set()


@dataclass(frozen=True)
class Result:
    code: int
    stdout: str
    stderr: str
    timed_out: bool = False

    def tail(self, lines: int = 15) -> str:
        return "\n".join((self.stderr.strip() or self.stdout.strip()).splitlines()[-lines:])


def clean_environment() -> dict[str, str]:
    return {
        name: value
        for name, value in os.environ.items()
        if not name.upper().startswith(_STRAY_PREFIXES) and name.upper() not in _STRAY_NAMES
    }


def run(
    command: Sequence[str | Path],
    *,
    env: Mapping[str, str] | None = None,
    cwd: Path | None = None,
    stdin: str = "",
    timeout: float | None = None,
) -> Result:
    """Run a command to its end and capture its output. `env` is added to the cleaned environment."""
    try:
        child = subprocess.Popen(
            [str(part) for part in command],
            env=clean_environment() | dict(env or {}),
            cwd=cwd,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            preexec_fn=_die_with_parent(),
        )
    except OSError as error:
        return Result(127, "", f"cannot start {command[0]}: {error.strerror}")
    _running.add(child)
    timed_out = False
    try:
        out, err = child.communicate(stdin.encode(), timeout=timeout)
    except subprocess.TimeoutExpired as late:
        out, err, timed_out = late.stdout or b"", late.stderr or b"", True
    finally:
        child.kill()
        child.wait()
        _running.discard(child)
    return Result(child.returncode, out.decode(errors="replace"), redact(err.decode(errors="replace")), timed_out)


def stop_all() -> None:
    """End the children that other threads are waiting for."""
    for child in list(_running):
        child.kill()


def attach(command: Sequence[str], env: Mapping[str, str]) -> int:
    """Run a user's command on this terminal, and return its exit code as a shell would."""
    with subprocess.Popen(command, env=env) as child, ExitStack() as restore:
        if threading.current_thread() is threading.main_thread():  # A scheduler's SIGTERM is meant for the command.
            earlier = signal.signal(signal.SIGTERM, lambda *_: child.terminate())
            restore.callback(signal.signal, signal.SIGTERM, earlier)
        while True:
            try:
                code = child.wait()
            except KeyboardInterrupt:
                continue  # The child got the same Ctrl-C and decides what it means.
            return code if code >= 0 else 128 - code


def _die_with_parent() -> Callable[[], object] | None:
    """On Linux, a step that keeps an installer from outliving a killed tfenv and writing into the next run's work."""
    if sys.platform != "linux":
        return None
    prctl, set_parent_death_signal = ctypes.CDLL(None).prctl, 1
    return lambda: prctl(set_parent_death_signal, int(signal.SIGKILL))
