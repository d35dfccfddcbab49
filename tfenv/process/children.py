"""Runs tfenv's own helpers with their output captured, and the user's command on the terminal."""

from __future__ import annotations

import contextvars
import os
import signal
import subprocess
import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

from tfenv.credentials import redact
from tfenv.process.tether import Tether

T = TypeVar("T")

# Settings that could send an install elsewhere, or make a check judge other code than the environment's.
_STRAY_PREFIXES = ("UV_", "PIP_", "CONDA", "_CONDA", "MAMBA_", "RATTLER_", "PYTHON")
_STRAY_NAMES = {"VIRTUAL_ENV", "TFENV_NO_HOOK", "__PYVENV_LAUNCHER__", "GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE"}
_FROM_SCHEDULERS = ("SIGTERM", "SIGHUP", "SIGUSR1", "SIGUSR2")
_FROM_KEYBOARD = ("SIGINT", "SIGQUIT")


@dataclass(frozen=True)
class Result:
    code: int
    stdout: str
    stderr: str
    timed_out: bool = False

    def tail(self, lines: int = 15) -> str:
        return "\n".join((self.stderr.strip() or self.stdout.strip()).splitlines()[-lines:])


class Children:
    """The processes that one operation's worker threads start, so that it can stop them and no others."""

    def __init__(self) -> None:
        self.running: set[Tether] = set()
        self.stopped = False
        self._context = contextvars.copy_context()

    def call(self, work: Callable[..., T], *arguments: Any) -> T:
        """For a worker thread: do the work as part of the operation, which also gives it the operation's listener."""
        context = self._context.copy()
        context.run(_children.set, self)
        return context.run(work, *arguments)

    def stop(self) -> None:
        self.stopped = True
        for tether in list(self.running):
            tether.kill()


_children: contextvars.ContextVar[Children | None] = contextvars.ContextVar("children", default=None)


@contextmanager
def meanwhile(work: Callable[[], object]) -> Iterator[None]:
    """Do the work in a thread while the body runs, then wait for it. If the body fails, the work's processes end."""
    children = Children()
    with ThreadPoolExecutor(1) as pool:
        try:
            done = pool.submit(children.call, work)
            yield
            done.result()
        finally:
            children.stop()


def run(
    command: Sequence[str | Path],
    *,
    env: Mapping[str, str] | None = None,
    cwd: Path | None = None,
    stdin: str = "",
    timeout: float | None = None,
) -> Result:
    """Run a command to its end and capture its output. `env` is added to the cleaned environment."""
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    children = _children.get() or Children()
    with ExitStack() as cleanup:
        tether = cleanup.enter_context(Tether())
        try:
            started = _started(
                command, tether, own_group=True, env=_clean_environment() | dict(env or {}), cwd=cwd, **pipes
            )
            child = cleanup.enter_context(started)
        except OSError as error:
            return Result(127, "", f"cannot start {command[0]}: {error.strerror}")
        cleanup.callback(tether.kill)  # Nothing that a helper started is wanted after it.
        cleanup.callback(children.running.discard, tether)
        children.running.add(tether)
        if children.stopped:
            tether.kill()
        timed_out = False
        try:
            out, err = child.communicate(stdin.encode(), timeout=timeout)
        except subprocess.TimeoutExpired as late:
            out = late.stdout or b""
            err = late.stderr or b""
            timed_out = True
    return Result(child.returncode, out.decode(errors="replace"), redact(err.decode(errors="replace")), timed_out)


def attach(command: Sequence[str], env: Mapping[str, str]) -> int:
    """Run a user's command on this terminal, and return its exit code as a shell would."""
    # Only the terminal's own group may read from it. With no terminal, the command's children can be tied too.
    own_group = not _has_terminal()
    names = (*_FROM_SCHEDULERS, *_FROM_KEYBOARD) if own_group else _FROM_SCHEDULERS
    with (
        Tether() as tether,
        _forwarding(names, tether),
        _started(command, tether, own_group=own_group, env=env) as child,
    ):
        while True:
            try:
                code = child.wait()
            except KeyboardInterrupt:
                continue  # The child got the same Ctrl-C and decides what it means.
            return code if code >= 0 else 128 - code


@contextmanager
def _started(
    command: Sequence[str | Path], tether: Tether, *, own_group: bool, **options: Any
) -> Iterator[subprocess.Popen[bytes]]:
    arguments = [str(part) for part in command]
    with subprocess.Popen(arguments, start_new_session=own_group, **options) as child:
        try:
            tether.tie(child.pid, own_group=own_group)
            yield child
        except BaseException:
            tether.kill()
            child.kill()
            raise


@contextmanager
def _forwarding(names: Sequence[str], tether: Tether) -> Iterator[None]:
    with ExitStack() as restore:
        if os.name != "nt" and threading.current_thread() is threading.main_thread():
            for number in (getattr(signal, name) for name in names):
                if signal.getsignal(number) != signal.SIG_IGN:  # as under nohup
                    earlier = signal.signal(number, lambda received, _: tether.send(received))
                    restore.callback(signal.signal, number, earlier)
        yield


def _has_terminal() -> bool:
    try:
        os.close(os.open("/dev/tty", os.O_RDONLY))
    except OSError:
        return False
    return True


def _clean_environment() -> dict[str, str]:
    return {
        name: value
        for name, value in os.environ.items()
        if not name.upper().startswith(_STRAY_PREFIXES) and name.upper() not in _STRAY_NAMES
    }
