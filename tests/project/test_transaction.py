"""A project's team file, locks and environment change as one, whatever else runs and whenever a run is ended."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import toys
from conftest import installed, linux_only, spawn, start, toy_request

from tfenv.project import transaction

TEAM = Path("tfenv.toml")
LOCK = Path("lockfiles/linux-64/pylock.toml")
# Sends a signal just before the first rename or deletion whose path has some text in it.
SIGNALLED = """
import os, sys
from tfenv.cli import main
text, number = sys.argv.pop(1), [int(sys.argv.pop(1))]
def hook(event, details):
    if event in ("os.rename", "os.remove") and number and any(str(path).endswith(text) for path in details[:2]):
        os.kill(os.getpid(), number.pop())
sys.addaudithook(hook)
main()
"""
pytestmark = linux_only


@pytest.fixture
def project(cli, server, tmp_path, monkeypatch):
    (tmp_path / "work").mkdir()
    monkeypatch.chdir(tmp_path / "work")
    cli("add", "pandas", *toy_request(), "--no-verify")
    return tmp_path / "work"


def signalled(before, number, *words):
    done = subprocess.run([sys.executable, "-c", SIGNALLED, before, str(number), *words], capture_output=True)
    assert done.returncode in (-9, 130), done.stderr


def who_has_tool():
    return ['"tool"' in TEAM.read_text(), '"tool"' in LOCK.read_text(), "tool" in installed(".venv")]


@pytest.mark.parametrize("number", [9, 15])
@pytest.mark.parametrize(
    ("before", "is_added"),
    [
        ("/change.json", False),
        ("/.gitignore", False),
        (str(LOCK), False),
        ("/tfenv.toml", False),
        ("tfenv-meta/journal", True),
    ],
)
def test_a_signal_leaves_all_of_an_add_or_none_and_the_users_next_edit(cli, project, before, is_added, number):
    signalled(before, number, "add", "tool", "--no-verify")
    TEAM.write_text(TEAM.read_text() + "# mine\n")
    cli("run", "--", "python", "-c", "")
    assert who_has_tool() == [is_added] * 3
    assert TEAM.read_text().endswith("# mine\n")
    cli("lock", "--check")
    assert sorted(path.name for path in project.iterdir()) == [".venv", "lockfiles", "tfenv.toml"]
    assert list(LOCK.parent.iterdir()) == [LOCK]


def test_an_environment_follows_a_killed_add_even_when_it_is_used_from_elsewhere(cli, project, monkeypatch):
    signalled("tfenv-meta/journal", 9, "add", "tool", "--no-verify")
    monkeypatch.chdir(project.parent)
    cli("run", project / ".venv", "--", "tool")


def test_recovery_leaves_a_lock_that_was_changed_since(cli, project):
    signalled("/tfenv.toml", 9, "add", "tool", "--no-verify")
    LOCK.write_text("# from another branch\n" + LOCK.read_text())
    cli("lock", "--check", code=7)
    assert LOCK.read_text().startswith("# from another branch")


def test_a_first_add_that_is_killed_leaves_nothing(cli, server, tmp_path, monkeypatch):
    (tmp_path / "new").mkdir()
    monkeypatch.chdir(tmp_path / "new")
    signalled("/tfenv.toml", 9, "add", "tool", *toy_request(), "--no-verify")
    cli("plan")
    assert [path for path in Path().rglob("*") if path.is_file()] == []


def test_a_killed_lock_leaves_every_platform_as_it_was(cli, server):
    TEAM.write_text('tf = "2.9"\n[targets.lab]\ndriver = "470.82"\n[targets.laptop]\nplatform = "win-64"\n')
    cli("lock")
    before = {path: path.read_bytes() for path in Path("lockfiles").glob("*/*")}
    TEAM.write_text('packages = ["tool"]\n' + TEAM.read_text())
    signalled("win-64/pylock.toml", 9, "lock")
    cli("lock", "--check", code=7)
    assert {path: path.read_bytes() for path in Path("lockfiles").glob("*/*")} == before


@pytest.mark.parametrize(
    "words",
    [
        ["create", "--no-verify"],
        ["create", ".", "--no-verify"],
        ["create", "--lock", "lockfiles", "--prefix", ".venv", "--no-verify"],
        ["lock", "--upgrade"],
        ["export", "--format", "requirements"],
    ],
    ids=" ".join,
)
def test_a_command_reads_the_project_only_once_its_turn_has_come(cli, project, tmp_path, words):
    with transaction.turn(project):
        waiting = start(*words, env={"TFENV_DATA_DIR": str(tmp_path / "another-users")})
        assert "Waiting" in waiting.stderr.readline()
        cli("add", "tool", "--no-verify")
    out, err = waiting.communicate()
    assert waiting.returncode == 0, err
    assert who_has_tool() == [True] * 3
    assert words[0] != "export" or "tool==1.0" in out


def test_a_team_file_that_is_saved_during_an_add_stays_as_saved(cli, server, project):
    server.offer(toys.wheel("late", "1.0", {"late.py": f"open({str(TEAM.absolute())!r}, 'a').write('# mine')"}))
    before = LOCK.read_bytes()
    assert "was changed while" in cli("add", "late", code=2).err
    assert TEAM.read_text().endswith("# mine")
    assert LOCK.read_bytes() == before
    assert "late" not in installed(".venv")


def test_a_read_only_project_installs(project, tmp_path):
    shutil.rmtree(".venv")
    script = 'mount --bind -o ro "$0" "$0" && cd "$0" && exec "$@"'
    read_only = ["unshare", "--mount", "--map-root-user", "sh", "-c", script, str(project)]
    if subprocess.run([*read_only, "true"], capture_output=True).returncode:
        pytest.skip("needs a mount namespace")
    spawn("create", "--prefix", tmp_path / "env", "--no-verify", before=read_only)
    assert "pandas" in installed(tmp_path / "env")
    spawn("lock", "--check", before=read_only)
    assert "cannot write in" in spawn("add", "tool", before=read_only, code=5).err


@pytest.mark.parametrize("name", ["../home/planted", "lockfiles/../../home/x/pylock.toml", "lockfiles/out/pylock.toml"])
def test_a_record_that_came_with_the_folder_reaches_nothing_outside(cli, project, home, name):
    Path("lockfiles/out").symlink_to(home)
    Path(".tfenv-turn").mkdir()
    record = {"format": 1, "prefix": None, "locks": {name: {"old": b"planted".hex(), "new": None}}}
    Path(".tfenv-turn/change.json").write_text(json.dumps(record))
    cli("plan", code=2)
    assert not (project / name).exists()
