"""Runs tfenv commands and signals each at a chosen moment. It forks for each, which spares the start-up.

A line of input is: the signal, the kind of moment, its number, and the command's words. The answer is how many moments
of that kind the command passed, or -1 if it did not end well. The moments are:

- `self`: tfenv's own changes to a file in the prefix, and its starts of a process;
- `engine`: the starts of uv or py-rattler on a stage. The signal comes as soon as the engine has written there.
"""

import os
import signal
import sys
import threading
import time
from pathlib import Path

import tfenv
import tfenv.locks.condalock
from tfenv.cli import invoke, signals

EVENTS = {"os.rename", "os.mkdir", "os.rmdir", "os.remove", "os.link", "os.symlink"}


def signal_once_written(number):
    stage = max(Path().glob("env/tfenv-meta/journal/*/new"), key=lambda path: int(path.parent.name))
    while stage.is_dir() and not any(stage.iterdir()):
        time.sleep(0.0005)
    os.kill(os.getpid(), number)


def run(number, kind, moment, words):
    passed = 0

    def hook(event, details):
        nonlocal passed
        is_start = event == "subprocess.Popen" and details[0] != "/bin/sh"
        if kind == "self":
            counts = is_start or (event in EVENTS and f"{os.sep}env" in str(details[:2]))
        else:
            counts = is_start and any(not any(stage.iterdir()) for stage in Path().glob("env/tfenv-meta/journal/*/new"))
        passed += counts
        if counts and passed == moment:
            if kind == "self":
                os.kill(os.getpid(), number)
            else:
                threading.Thread(target=signal_once_written, args=(number,), daemon=True).start()

    signals.install()
    sys.addaudithook(hook)
    code = invoke(words)
    return passed if code == 0 else -1


def main():
    for name in ("create", "remove"):
        getattr(tfenv, name)
    for line in sys.stdin:
        how, kind, moment, *words = line.rstrip("\n").split("\t")
        reading, writing = os.pipe()
        if (pid := os.fork()) == 0:
            os.dup2(2, 1)
            os.write(writing, b"%d" % run(getattr(signal, how), kind, int(moment), words))
            os._exit(0)
        os.close(writing)
        os.waitpid(pid, 0)
        print(os.read(reading, 20).decode() or -1, flush=True)
        os.close(reading)


if __name__ == "__main__":
    main()
