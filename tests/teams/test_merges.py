"""Locks in git: small diffs, and conflicts that `lock` mends."""

import subprocess
from pathlib import Path

import pytest
import toys
from conftest import commit, output, toy_request

from tfenv.locks import files

GIT = ["git", "-c", "user.name=toy", "-c", "user.email=toy@example.invalid"]


def team_file(backend, *packages):
    lines = [f'tf = "{toys.RELEASE}"', f'python = "{toys.PYTHON}"', "cpu = true", f'backend = "{backend}"']
    Path("tfenv.toml").write_text("\n".join([*lines, f"packages = {list(packages)}\n"]))


def the_lock():
    (path,) = Path("lockfiles").glob("*/*")
    return path


@pytest.fixture
def repository(cli, server, backend):
    Path(".gitignore").write_text("home\n")
    team_file(backend, "pandas", "tool")
    cli("lock")
    commit(".")


@pytest.mark.parametrize("style", ["merge", "diff3"])
def test_two_branches_that_each_add_a_package_keep_both_sides_pins(cli, server, backend, repository, style):
    for name in ("left", "lefter"):
        server.offer(toys.wheel(name, "1.0"))
    for branch, name in (("one", "left"), ("two", "lefter")):
        output(*GIT, "checkout", "-qb", branch, "main")
        team_file(backend, "pandas", "tool", name)
        if branch == "one":
            server.offer(toys.wheel("pandas", "2.0"))
        cli("lock", *(["-P", "pandas"] if branch == "one" else []))
        output(*GIT, "commit", "-qam", name)
    for name in ("left", "lefter", "pandas", "tool"):
        server.offer(toys.wheel(name, "9.0"))
    merge = subprocess.run([*GIT, "-c", f"merge.conflictStyle={style}", "merge", "one"], capture_output=True)
    assert merge.returncode and "<<<<<<<" in the_lock().read_text()

    assert "lists what both sides added" in cli("lock", code=2).err
    team_file(backend, "pandas", "tool", "left", "lefter")
    for command in (["create"], ["lock", "--check"]):
        assert "run `tfenv lock`" in cli(*command, code=2).err
    cli("lock")
    pins = {package.name: package.version for package in files.read(the_lock()).packages}
    assert [pins[name] for name in ("left", "lefter", "pandas", "tool")] == ["1.0", "1.0", "2.0", "1.0"]
    cli("lock", "--check")


def test_a_conflict_with_no_readable_side_is_left_as_it_is(cli, repository):
    text = f"<<<<<<< a\n[tool.tfenv\n=======\ntfenv: [\n>>>>>>> b\n{the_lock().read_text()}"
    the_lock().write_text(text)
    assert "take either side" in cli("lock", code=2).err
    assert the_lock().read_text() == text


def test_one_more_package_changes_no_line_about_another(cli, server, backend, repository):
    team_file(backend, "matplotlib", "pandas", "tool")
    cli("lock")
    removed = [line for line in output(*GIT, "diff", "-U0", "lockfiles").splitlines() if line[:2] in ("- ", "-i", "-c")]
    assert 0 < len(removed) <= 3  # the fingerprints
    assert not any(name in line for line in removed for name in ("pandas", "tool", "numpy"))


def test_a_colleagues_environment_follows_the_mended_lock(cli, server):
    cli("add", "pandas", *toy_request())
    ours = the_lock().read_text()
    cli("add", "tool")
    the_lock().write_text(f"<<<<<<< a\n{ours}=======\n{the_lock().read_text()}>>>>>>> b\n", newline="\r\n")
    cli("lock")
    assert not cli("create", "--json").json["changed"]


def test_run_says_when_a_pull_has_left_the_environment_behind(cli, server):
    cli("add", "pandas", *toy_request())
    assert cli("run", "python", "-V").err == ""
    Path("tfenv.toml").write_text(Path("tfenv.toml").read_text().replace('"pandas"', '"pandas", "tool"'))
    cli("lock")
    assert "run `tfenv create`" in cli("run", "python", "-V").err
    cli("create")
    assert cli("run", "python", "-V").err == ""
