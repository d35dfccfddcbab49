"""Makes Ctrl-C, SIGTERM and a hang-up all stop the command in good order."""

from __future__ import annotations

import _thread
import os
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def exiting(code: int) -> Iterator[None]:
    """While there is nothing to clear up, Ctrl-C just ends the process. An import can turn it into any other error."""
    earlier = signal.getsignal(signal.SIGINT)
    if earlier != signal.SIG_IGN:
        signal.signal(signal.SIGINT, lambda *_: os._exit(code))
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, earlier)


def install() -> None:
    for name in ("SIGTERM", "SIGHUP", "SIGBREAK"):
        number = getattr(signal, name, None)
        if number and signal.getsignal(number) != signal.SIG_IGN:  # as under nohup
            signal.signal(number, signal.default_int_handler)
    sys.unraisablehook = _raise_again


def _raise_again(lost: sys.UnraisableHookArgs) -> None:
    """Python drops an interrupt that lands in a finaliser or a fork hook. It is sent again once that is over."""
    if isinstance(lost.exc_value, KeyboardInterrupt):
        threading.Timer(0.01, _thread.interrupt_main, [signal.SIGTERM]).start()
    else:
        sys.__unraisablehook__(lost)
