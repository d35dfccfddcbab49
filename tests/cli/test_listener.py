"""What a terminal and a log show while tfenv works."""

import os
import re
import subprocess
import sys

import toys
from conftest import linux_only

from tfenv.cli.listener import Terminal


def test_a_log_gets_a_line_for_each_step_and_none_for_a_file(cli, toy_lock):
    lines = cli("create", "--lock", toy_lock("pip", "pandas"), "--prefix", "env").err.splitlines()
    assert [line.split()[0] for line in lines] == ["Plan:", "The", "Downloading", "Installing", "Verifying"]


def test_a_long_download_shows_its_total_in_the_log(capsys, monkeypatch):
    terminal = Terminal()
    terminal.transfer("one", 0, 30_000_000)
    terminal.transfer("other", 0, 70_000_000)
    terminal.transfer("one", 30_000_000, 30_000_000)
    monkeypatch.setattr("tfenv.cli.listener.LOG_INTERVAL", -1)
    terminal.transfer("other", 10_000_000, 70_000_000)
    assert capsys.readouterr().err == "  40 MB of 100 MB\n"


@linux_only
def test_a_terminal_shows_one_bar_with_bytes_and_then_each_running_step(server, toy_lock):
    lock = toy_lock("pip", "pandas")
    server.faults[f"tensorflow_cpu-{toys.VERSION}-py3-none-any.whl"] = ["stall"]
    screen, terminal = os.openpty()
    command = [sys.executable, "-m", "tfenv", "create", "--lock", lock, "--prefix", "env"]
    variables = os.environ | {"TERM": "xterm", "COLUMNS": "100", "TFENV_HTTP_TIMEOUT": "0.7"}
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=terminal, env=variables) as child:
        os.close(terminal)
        drawn = b""
        try:
            while more := os.read(screen, 4096):
                drawn += more
        except OSError:  # The child has closed its end.
            os.close(screen)
    lines = re.split(r"[\r\n]+", re.sub(r"\x1b\[[\d;?]*[A-Za-z]", "", drawn.decode()))
    assert child.returncode == 0 and drawn.rfind(b"\x1b[?25h") > drawn.rfind(b"\x1b[?25l")  # The cursor is back.
    bars = [line for line in lines if re.search(r"[\d.]+/[\d.]+ [kM]B +(\d\d|--):", line)]
    assert bars and not any(".whl" in line for line in bars)
    assert all(any(re.match(rf"\S {step}.* \d:\d\d:\d\d", line) for line in lines) for step in ("Install", "Verify"))
