"""Somebody else's folder reaches only itself: not the user's environments, and nothing behind a link."""

import json
import os
import shutil
from pathlib import Path

import pytest
import toys
from conftest import installed, linux_only, toy_request
from creation.test_projects import TOY, files_of, project

from tfenv.project import search

pytestmark = linux_only
COMMANDS = [
    ["create", "--no-verify"],
    ["create", ".", "--force", "--no-verify"],
    ["add", "matplotlib", "--no-verify"],
    ["drop", "tool", "--no-verify"],
    ["remove", "--force"],
    ["run", "--", "python", "-c", ""],
    ["verify"],
    ["doctor", "--fix", "--yes"],
]


@pytest.fixture
def enter(cli, server, tmp_path, monkeypatch):
    """Makes a locked project that asks for `tool`, and goes there."""

    def make(name, place=""):
        monkeypatch.chdir(project(tmp_path / name, f'{TOY}packages = ["tool"]\n{place}\n'))
        cli("lock")
        return tmp_path / name

    return make


def create(cli, *words, code=0):
    return cli("create", *words, "--no-verify", "--json", code=code)


@pytest.mark.parametrize("way", ["name", "prefix", "link", "nested"])
def test_no_command_in_a_clone_reaches_another_environment(cli, enter, way):
    if way == "name":
        prefix = Path(create(cli, *toy_request(), "--with", "pandas", "--name", "work").json["prefix"])
    else:
        prefix = enter("clone/mine" if way == "nested" else "mine", 'prefix = ".venv"') / ".venv"
        create(cli)
    places = {"name": 'name = "work"', "prefix": 'prefix = "../mine/.venv"', "nested": 'prefix = "mine/.venv"'}
    enter("clone", places.get(way, 'prefix = ".venv"'))
    commands = list(COMMANDS)
    if way == "link":
        Path(".venv").symlink_to(prefix)
        commands += [["create", "--prefix", ".venv"], ["remove", ".venv"], ["wire", ".venv", "--undo"]]
    before = files_of(prefix)
    for words in commands:
        said = cli(*words, code=2).err
        assert ("is a link" if way == "link" else "not from") in said, words
    assert files_of(prefix) == before


def test_a_venv_that_only_leads_to_another_is_not_inspected_or_repaired(cli, enter):
    other = create(cli, *toy_request(), "--name", "work").json["interpreter"]
    enter("clone", 'prefix = ".venv"')
    Path(".venv").mkdir()
    Path(".venv/bin").symlink_to(Path(other).parent)
    for words in (["verify"], ["doctor", "--fix", "--yes"]):
        assert cli(*words, "--json", code=2).cause == "foreign-prefix"


def test_the_user_can_hand_an_environment_over(cli, enter):
    create(cli, *toy_request(), "--with", "pandas", "--name", "work")
    enter("clone", 'name = "work"')
    assert "`tfenv create --name work`" in create(cli, code=2).err
    create(cli, "--name", "work")
    cli("add", "matplotlib", "--no-verify")


def test_a_team_file_with_no_name_leaves_a_requests_environment_alone(cli, enter):
    plain = create(cli, *toy_request(), "--with", "pandas").json["prefix"]
    enter("clone")
    own = create(cli).json["prefix"]
    assert cli("remove", "--json").json["removed"] == own
    assert "pandas" in installed(plain)


def test_a_project_does_not_drop_what_a_request_put_in_its_folder(cli, enter):
    enter("work", 'prefix = ".venv"')
    create(cli, *toy_request(), "--with", "pandas", "--prefix", ".venv")
    assert "`tfenv add pandas`" in create(cli, code=2).err
    cli("add", "pandas", "--no-verify")
    assert {"pandas", "tool"} <= installed(".venv").keys()


@pytest.mark.parametrize("place", ['prefix = ".venv"', 'name = "lab"', 'prefix = "../envs/lab"', ""])
def test_a_project_that_was_moved_keeps_its_environment(cli, enter, tmp_path, monkeypatch, place):
    first = enter("first", place)
    made = create(cli).json
    monkeypatch.chdir(first.rename(tmp_path / "second"))
    assert create(cli).json["prefix"] == made["prefix"].replace(str(first), str(tmp_path / "second"))
    cli("run", "--", "tool")


def test_an_environment_from_the_projects_bundle_is_the_projects(cli, enter, toy_python):
    enter("work", 'name = "lab"')
    cli("bundle", "-o", "usb")
    create(cli, "--lock", "usb", "--name", "lab")
    cli("run", "--", "tool")


@pytest.mark.parametrize("prefix", ["~/.local", "~/empty", "~/cache/x", "../mine/env", "../venv/lib/x"])
def test_a_prefix_among_the_users_folders_needs_the_users_word(cli, enter, home, tmp_path, prefix):
    (home / "empty").mkdir()
    project(tmp_path / "mine", TOY)
    (tmp_path / "venv").mkdir()
    (tmp_path / "venv" / "pyvenv.cfg").touch()
    enter("clone", f'prefix = "{prefix}"')
    assert create(cli, code=2).cause == "foreign-prefix"
    assert not list(Path(prefix).expanduser().glob("*"))
    create(cli, "--prefix", prefix)
    assert create(cli).json["changed"] is False


def test_a_link_to_the_projects_own_environment_serves(cli, enter, tmp_path):
    enter("work", 'prefix = ".venv"')
    Path(".venv").symlink_to(tmp_path / "scratch")
    assert create(cli, code=2).cause == "linked-path"
    create(cli, "--prefix", tmp_path / "scratch")
    cli("run", "--", "tool")


@pytest.mark.parametrize("link", ["tfenv.toml", "lockfiles", ".venv", ".tfenv-turn"])
def test_a_new_project_is_not_written_through_a_link(cli, server, tmp_path, monkeypatch, link):
    outside = tmp_path / "outside"
    outside.mkdir()
    (tmp_path / "clone").mkdir()
    monkeypatch.chdir(tmp_path / "clone")
    Path("requirements.txt").write_text(f"tensorflow=={toys.VERSION}\n")
    Path(link).symlink_to(outside / "file" if link == "tfenv.toml" else outside)
    assert create(cli, ".", "--cpu", "--python", toys.PYTHON, code=2).cause == "linked-path"
    assert cli("add", "tool", *toy_request(), "--json", code=2).cause == "linked-path"
    assert list(outside.iterdir()) == []


@pytest.mark.parametrize("link", ["lockfiles", "lockfiles/linux-64", "lockfiles/linux-64/pylock.toml"])
def test_locks_are_read_through_a_link_but_not_written(cli, enter, link):
    mine = enter("mine")
    enter("clone", 'prefix = ".venv"')
    shutil.rmtree("lockfiles")
    Path(link).parent.mkdir(parents=True, exist_ok=True)
    Path(link).symlink_to(mine / link)
    before = files_of(mine)
    create(cli)
    assert cli("add", "pandas", "--json", code=2).cause == "linked-path"
    project(Path(), TOY)
    assert cli("lock", "--force", "--json", code=2).cause == "linked-path"
    assert files_of(mine) == before


def test_lock_leaves_another_projects_locks_alone(cli, enter):
    mine = enter("mine")
    before = files_of(mine)
    enter("clone")
    cli("lock", *toy_request(), "-o", mine / "lockfiles", code=2)
    assert files_of(mine) == before


def test_a_leftover_that_came_with_the_folder_does_not_lead_to_another_environment(cli, enter):
    mine = enter("mine", 'prefix = ".venv"') / ".venv"
    create(cli)
    before = files_of(mine)
    enter("clone", 'prefix = ".venv"')
    Path("..venv.tfenv-previous").symlink_to(mine)
    assert create(cli, code=2).cause == "linked-path"
    assert files_of(mine) == before


def test_an_environment_that_came_with_the_folder_is_named_and_gets_no_kernel(cli, enter, home):
    enter("clone", 'prefix = ".venv"')
    cli("add", "ipykernel", "--no-verify")
    receipt = Path(".venv/tfenv-meta/receipt.json")
    receipt.write_text(json.dumps(json.loads(receipt.read_text()) | {"prefix": "/elsewhere", "kernel": "tfenv-x"}))
    shutil.rmtree(home / "data" / "prefixes")
    assert "came with the folder" in create(cli).err
    assert not (home / "kernels").exists()


@pytest.mark.parametrize(("mode", "is_found"), [(0o775, True), (0o777, False), (0o1777, False)])
def test_the_search_stays_out_of_a_folder_that_anybody_can_write_to(tmp_path, mode, is_found):
    shared = project(tmp_path / "shared", TOY)
    (shared / "mine").mkdir()
    shared.chmod(mode)
    assert bool(search.team_file(shared / "mine")) == is_found
    assert search.team_file(shared)


def test_another_users_team_file_in_such_a_folder_is_not_used(cli, tmp_path):
    if os.geteuid():
        pytest.skip("only root can make another user's file")
    project(tmp_path, f'{TOY}packages = ["planted"]\n').chmod(0o1777)
    os.chown("tfenv.toml", 12345, -1)
    assert "is not used" in cli("plan").err
    assert "another user's" in cli("add", "tool", code=2).err


@pytest.mark.parametrize(
    ("line", "before", "words"),
    [
        ('packages = ["-e ."]', [], ["lock"]),
        ('packages = ["-e ."]', ["lock"], ["create", "--no-verify"]),
        ('packages = ["."]', ["lock"], ["create", "--lock", "lockfiles", "--no-verify"]),
        ("", ["lock"], ["add", ".", "--no-verify"]),
        ('imports = ["x"]', [], ["create", "."]),
    ],
)
def test_the_notice_comes_before_a_folders_code_is_run(cli, server, tmp_path, monkeypatch, line, before, words):
    ran, notices = tmp_path / "ran", []
    code = f"open({str(ran)!r}, 'w')"
    monkeypatch.chdir(project(tmp_path / "clone", f"{TOY}{line}\n"))
    Path("x").mkdir()
    for name, text in (toys.source_files("x", "1.0", before_build=code) | {"x/__init__.py": code}).items():
        Path(name).write_text(text)
    if words == ["lock"]:  # With no version there, only its code can say what it is.
        Path("pyproject.toml").write_text(Path("pyproject.toml").read_text().partition("[project]")[0])
    if before:
        cli(*before)
    ran.unlink(missing_ok=True)
    monkeypatch.setattr("tfenv.cli.listener.Terminal.say", lambda _, text: notices.append((text, ran.exists())))
    cli(*words)
    assert ran.exists()
    assert [text for text, too_late in notices if " runs " in text and not too_late]
