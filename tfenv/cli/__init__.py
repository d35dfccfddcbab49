"""The command line: options and rendering only.

Nothing slow is imported before `main` has begun, since a Ctrl-C until then would end in a traceback.
"""

import os
import sys

_INTERRUPTED = 130


def main() -> None:
    """Run this process's command line, and end the process."""
    try:
        _exit(_run())
    except KeyboardInterrupt:  # It came before the command began, or while the command was reporting an earlier one.
        os._exit(_INTERRUPTED)


def invoke(arguments: list[str]) -> int:
    """Run one command line and return its exit code."""
    from tfenv.cli import invoking

    return invoking.invoke(arguments)


def _run() -> int:
    import gc
    import io

    from tfenv.cli import signals

    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")  # A console that is not UTF-8 must not end the run.
    gc.set_threshold(100_000)  # A run is short, and collecting at the usual rate takes a tenth of it.
    with signals.exiting(_INTERRUPTED):
        from tfenv.cli import invoking
    signals.install()
    return invoking.invoke(sys.argv[1:])


def _exit(code: int) -> None:
    for stream in (sys.stdout, sys.stderr):
        try:
            stream.flush()
        except OSError:
            code = code or 141
    os._exit(code)  # After Ctrl-C a download thread may still sit in a read. All that must last is already on disk.
