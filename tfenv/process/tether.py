"""Ties a child, and all that it starts, to this process, so that they end however this process does."""

from __future__ import annotations

import ctypes
import os
import signal
import subprocess
import sys
from contextlib import suppress

if sys.platform == "win32":
    from ctypes import wintypes

    _EXTENDED_LIMITS = 9
    _LIMITS_SIZE = 144
    _FLAGS_OFFSET = 16
    _KILL_ON_CLOSE = 0x2000
    _BREAKAWAY_OK = 0x800
    _SET_QUOTA_AND_TERMINATE = 0x101

    _kernel = ctypes.WinDLL("kernel32")
    _kernel.CreateJobObjectW.restype = _kernel.OpenProcess.restype = wintypes.HANDLE

    class Tether:
        """A job object. Windows ends its processes when the last handle to it closes."""

        def __enter__(self) -> Tether:
            self._job = wintypes.HANDLE(_kernel.CreateJobObjectW(None, None))
            self._set_flags(_KILL_ON_CLOSE | _BREAKAWAY_OK)
            return self

        def __exit__(self, *_: object) -> None:
            self._set_flags(_BREAKAWAY_OK)
            _kernel.CloseHandle(self._job)

        def tie(self, pid: int, *, own_group: bool) -> None:
            child = wintypes.HANDLE(_kernel.OpenProcess(_SET_QUOTA_AND_TERMINATE, False, pid))
            _kernel.AssignProcessToJobObject(self._job, child)
            _kernel.CloseHandle(child)

        def send(self, number: int) -> None:
            self.kill()

        def kill(self) -> None:
            _kernel.TerminateJobObject(self._job, 1)

        def _set_flags(self, flags: int) -> None:
            limits = ctypes.create_string_buffer(_LIMITS_SIZE)
            wintypes.DWORD.from_buffer(limits, _FLAGS_OFFSET).value = flags
            _kernel.SetInformationJobObject(self._job, _EXTENDED_LIMITS, limits, _LIMITS_SIZE)

else:
    # It reads whom to kill, then waits for the end of its input, which comes only when this process dies.
    _GUARD = 'read -r target || exit; read -r nothing; kill -s KILL -- "$target"'

    class Tether:
        """A shell in a session of its own, which no signal to tfenv or its group reaches."""

        def __enter__(self) -> Tether:
            self._target: int | None = None
            self._early: list[int] = []  # signals that came while the child was starting
            self._guard = subprocess.Popen(
                ["/bin/sh", "-c", _GUARD],
                stdin=subprocess.PIPE,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                bufsize=0,
                env={},
                start_new_session=True,
            )
            return self

        def __exit__(self, *_: object) -> None:
            self._target = None
            self._guard.kill()
            self._guard.communicate()

        def tie(self, pid: int, *, own_group: bool) -> None:
            self._target = -pid if own_group else pid
            assert self._guard.stdin
            self._guard.stdin.write(b"%d\n" % self._target)
            for number in self._early:
                self.send(number)

        def send(self, number: int) -> None:
            if self._target is None:
                self._early.append(number)
                return
            with suppress(ProcessLookupError, PermissionError):
                os.kill(self._target, number)

        def kill(self) -> None:
            self.send(signal.SIGKILL)
