"""The command as a process: what it imports, what it sends to the terminal, and Ctrl-C at awkward moments."""

import json
import os
import re
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import pytest
import toys
import typer
from conftest import linux_only, output, spawn, toy_request

import tfenv
from tfenv.cli.commands import app

CODES = "\x1b]0;title\x07\x1b[2J\x9b2J\r\u202e"


def test_no_module_of_the_current_folder_is_imported_by_tfenv_or_its_children(server, backend):
    # Python itself imports these few before it has found tfenv.
    before = output(sys.executable, "-c", "import runpy, sys; print(*sys.modules)").split()
    for name in {*sys.stdlib_module_names, "lazy_loader", "typer", "rattler", "tensorflow", "numpy"} - {*before}:
        Path(f"{name}.py").write_text(f"open({str(Path('ran').absolute())!r}, 'a').write('{name} ')")
    spawn("create", *toy_request(backend), "--with", "pandas", "-p", "env")
    spawn("doctor", "env")
    assert not Path("ran").exists(), Path("ran").read_text()


def test_the_public_names_are_listed_before_any_is_used():
    assert output(sys.executable, "-c", "import tfenv; print(*dir(tfenv))").split() == sorted(tfenv.__all__)


def test_control_codes_in_a_team_file_are_shown_as_escapes(cli):
    Path("tfenv.toml").write_text(f'tf = "2.15"\nrequirements = [{json.dumps("x" + CODES)}]\n')
    said = cli("plan", ".", code=2).err
    assert said.replace("\n", "").isprintable() and r"x\x1b]0;title\x07" in said


def test_control_codes_from_a_server_or_a_build_are_not_printed(cli, server):
    name, data = toys.sdist("noisy", "1.0", before_build=f"raise SystemExit({'its words' + CODES!r})")
    server.offer((name, data))
    server.yanked["pandas-1.0-py3-none-any.whl"] = f"its words{CODES}"
    for package in ("pandas==1.0", "noisy"):
        said = cli("create", *toy_request(), "--with", package, "-p", "env", "--no-verify", code=None)
        assert "its words" in said.err and (said.out + said.err).replace("\n", "").isprintable()


@linux_only
@pytest.mark.parametrize(
    "moment",
    [
        "event == 'import' and details[0] == 'gc'",
        "event == 'import' and details[0] == 'typer.core'",
        "event == 'import' and details[0] == 'filelock'",
        "event == 'import' and details[0] == 'filelock' and sys.setprofile(again) is None",
    ],
    ids=["first import", "options", "command", "again while reporting"],
)
def test_ctrl_c_gives_no_traceback(tmp_path, moment):
    (tmp_path / "hook").mkdir()
    (tmp_path / "hook" / "sitecustomize.py").write_text(
        "import signal, sys\n"
        "signal.signal(signal.SIGINT, signal.default_int_handler)\n"
        "def again(frame, *_):\n"
        "    if frame.f_code.co_name == 'aside': signal.raise_signal(signal.SIGINT)\n"
        f"sys.addaudithook(lambda event, details: {moment} and signal.raise_signal(signal.SIGINT))\n"
    )
    assert "Traceback" not in spawn("envs", env={"PYTHONPATH": str(tmp_path / "hook")}, code=130).err


COMMANDS = sorted(typer.main.get_group(app).commands.keys() - {"cache"})


@pytest.mark.parametrize("command", COMMANDS)
def test_help_fits_80_columns_and_starts_with_an_example(cli, monkeypatch, command):
    monkeypatch.setenv("COLUMNS", "80")
    text = cli(command, "--help").out
    assert max(map(len, text.splitlines())) <= 80
    assert text.index("Examples:") < text.index(f"tfenv {command}", 20) < text.index("Options:")


def on_a_terminal(*arguments, **variables):
    screen, terminal = os.openpty()
    variables = {**os.environ, "TERM": "xterm", "COLUMNS": "80", "NO_COLOR": "", **variables}
    command = [sys.executable, "-m", "tfenv", *arguments]
    drawn = b""
    with subprocess.Popen(command, stdout=terminal, stderr=terminal, env=variables), suppress(OSError):
        os.close(terminal)
        while more := os.read(screen, 4096):
            drawn += more
    os.close(screen)
    return drawn.decode()


@linux_only
def test_a_terminal_gets_whole_commands_in_its_width_and_colour_unless_it_wants_none():
    words = ["plan", "--tf", "2.9", "--gpu", "RTX 5090", "--driver", "580"]
    coloured = on_a_terminal(*words)
    assert re.match(r"\x1b\[1;31merror:", coloured)
    plain = on_a_terminal(*words, NO_COLOR="1")
    assert "\x1b" not in plain
    assert plain == re.sub(r"\x1b\[[\d;]*m", "", coloured)
    for line in plain.splitlines():
        assert line.count("`") % 2 == 0
        assert len(line) <= 80 or line.lstrip().startswith("`")
