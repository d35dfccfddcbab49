"""What earlier releases stored still opens. Every file and expected value here was made by one of them."""

import json
import shutil
from pathlib import Path

import pytest
import toys
from conftest import DATA, linux_only, site_packages, toy_request
from releases import FIRST_RELEASE, SECOND_RELEASE, command_of

from tfenv import Request, declare, plan
from tfenv.env import receipt
from tfenv.locks import files, fingerprints
from tfenv.project import lockset, team

OLD = DATA / "format-1"
SECOND = DATA / "format-2"
PINNED = json.loads((OLD / "fingerprints.json").read_text())


@pytest.mark.parametrize("case", PINNED["teams"], ids=lambda case: case["inputs"][:6])
def test_a_team_file_keeps_its_fingerprint(case, tmp_path):
    (tmp_path / "tfenv.toml").write_text(case["text"])
    found = team.read(tmp_path / "tfenv.toml")
    assert fingerprints.of_inputs(found.request, found.targets) == case["inputs"]


@pytest.mark.parametrize("case", PINNED["requests"], ids=lambda case: case["inputs"][:6])
def test_a_request_keeps_its_fingerprint(case):
    planned = plan(Request(**case["request"]), declare(platform="linux-64", driver="535", gpus=["7.5"]))
    assert fingerprints.of_plan(planned) == case["inputs"]


@pytest.mark.parametrize("name", PINNED["contents"])
def test_a_lock_keeps_its_fingerprint(name):
    assert files.read(OLD / name).content == PINNED["contents"][name]


@pytest.mark.parametrize("name", files.FILE_NAMES)
def test_a_lock_of_the_second_release_is_unedited_and_keeps_its_groups(name):
    assert lockset.is_as_written(SECOND / name)
    assert files.read(SECOND / name).groups == {"dev": ("tool",)}


def test_the_second_releases_team_file_lock_and_receipt_still_belong_together():
    found = team.read(SECOND / "tfenv.toml")
    lock = files.read(SECOND / "pylock.toml")
    assert lock.inputs == fingerprints.of_inputs(found.request, found.targets)
    stored = receipt.read(SECOND)
    assert stored.outdated and stored.content == lock.with_groups(()).content


@pytest.fixture
def released(tmp_path_factory, server):
    return command_of(FIRST_RELEASE, tmp_path_factory)


@pytest.fixture(params=[FIRST_RELEASE, SECOND_RELEASE])
def earlier(request, tmp_path_factory, server):
    return command_of(request.param, tmp_path_factory)


def everything_in(*folders):
    found = (path for folder in folders for path in Path(folder).rglob("*"))
    return {
        path: path.read_bytes() for path in found if path.is_file() and path.suffix != ".pyc" and path.name != "mutex"
    }


@linux_only
def test_an_earlier_project_is_current_and_is_brought_up_to_date_with_no_network(cli, earlier, server, backend):
    keys = (
        f'tf = "{toys.RELEASE}"\npython = "{toys.PYTHON}"\ncpu = true\nbackend = "{backend}"\npackages = ["pandas"]\n'
    )
    Path("tfenv.toml").write_text(keys)
    earlier("lock")
    prefix = Path(earlier("create", "--no-verify", "--json").json["prefix"])
    locks = everything_in("lockfiles")
    edited = site_packages(prefix) / "pandas/__init__.py"
    edited.write_text("mine = True\n")
    assert edited.stat().st_nlink > 1
    server.requests.clear()
    assert cli("lock", "--json").json["changed"] is False
    assert "pandas/__init__.py is edited" in cli("create", "--no-verify").err
    assert everything_in("lockfiles") == locks and server.requests == []
    assert edited.stat().st_nlink == 1 and not list(prefix.rglob("direct_url.json"))
    assert cli("create", "--no-verify", "--json").json["changed"] is False
    assert "Installing 1 package" in cli("add", "tool").err
    assert edited.read_text() == "mine = True\n"
    fresh = cli("create", "--no-verify", "-p", "fresh", "--json").json["prefix"]
    assert "mine" not in (site_packages(fresh) / "pandas/__init__.py").read_text()


@linux_only
@pytest.mark.parametrize("updated", [False, True])
def test_an_earlier_environment_is_healthy_and_is_removed_whole(cli, earlier, backend, updated):
    earlier("create", *toy_request(backend), "-p", "env", "--no-verify")
    if updated:
        cli("create", *toy_request(backend), "--with", "tool", "-p", "env")
    assert cli("doctor", "env", "--json").json["causes"] == []
    Path("env/bin/mine").write_text("mine")
    cli("remove", "env")
    assert sorted(Path("env").rglob("*")) == [Path("env/bin"), Path("env/bin/mine")]


@linux_only
def test_an_earlier_bundle_installs_and_can_be_replaced(cli, earlier, toy_lock):
    earlier("lock", *toy_request("conda"), "--with", "pandas")
    earlier("bundle", "--lock", ".", "-o", "usb")
    cli("cache", "clean")
    assert cli("create", "--lock", "usb", "--offline", "--json").json["verification"]["status"] == "cpu-verified"
    cli("bundle", "--lock", toy_lock("conda"), "-o", "usb")
    assert not list(Path("usb").glob("pandas*"))


@linux_only
def test_an_update_that_the_first_release_was_killed_in_is_undone(cli, released, backend):
    create = ["create", *toy_request(backend, f"{toys.RELEASE}.0"), "-p", "env", "--no-verify", "--json"]
    released(*create)
    Path("env/notes.txt").write_text("before")
    shutil.copytree("env", ".env.tfenv-previous", symlinks=True)
    Path("env/tfenv-meta/receipt.json").replace("env/tfenv-meta/unfinished")
    Path("env/notes.txt").replace("env/train.py")
    assert "Installing" not in cli(*create).err and not Path(".env.tfenv-previous").exists()
    cli("remove", "env")
    assert sorted(path.name for path in Path("env").iterdir()) == ["notes.txt", "train.py"]


@linux_only
def test_a_lock_from_the_first_releases_reading_of_a_tensorflow_line_still_installs(cli, released):
    Path("tfenv.toml").write_text('packages = ["tensorflow-cpu==2.9.3"]\n')
    released("lock")
    assert "`tfenv lock` applies it" in cli("plan").err
    cli("lock", "--check", code=7)
