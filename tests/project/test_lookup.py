"""A name that a project takes from its own index never comes from another."""

import json
import re
import socket
from pathlib import Path

import pytest
import toys
from conftest import in_the_project, installed, linux_only, site_packages

OPEN = ["--cpu", "--python", toys.PYTHON, "--no-verify"]
TEAM = f'tf = "{toys.RELEASE}"\npython = "{toys.PYTHON}"\ncpu = true\nprefix = ".venv"\n'
PROJECT = '[project]\ndependencies = ["labtools"]\n'
POETRY = '[[tool.poetry.source]]\nname = "lab"\nurl = "URL"\n'
UV = '[[tool.uv.index]]\nname = "lab"\nurl = "URL"\n'
UV_TIE = f'{UV}explicit = true\n[tool.uv.sources]\nlabtools = {{index = "lab"}}\n'
PLAIN = {"requirements.txt": "labtools\n"}
IN_PYPROJECT = {
    "poetry": f'{POETRY}[tool.poetry.dependencies]\nlabtools = "*"\n',
    "poetry supplemental": f'{POETRY}priority = "supplemental"\n[tool.poetry.dependencies]\nlabtools = "*"\n',
    "poetry explicit": f'{POETRY}priority = "explicit"\n[tool.poetry.dependencies]\nlabtools = {{source = "Lab"}}\n',
    "uv index": PROJECT + UV,
    "uv default": f"{PROJECT}{UV}default = true\n",
    "uv source": PROJECT + UV_TIE,
    "uv extra-index-url": f'{PROJECT}[tool.uv]\nextra-index-url = ["URL"]\n',
    "pdm": f'{PROJECT}[[tool.pdm.source]]\nname = "lab"\nurl = "URL"\n',
}
CELL = {"cell_type": "code", "source": "!pip install labtools -i URL\nimport tensorflow"}
WAYS = {
    "index-url": {"requirements.txt": "--index-url URL\nlabtools\n"},
    "extra-index-url": {"requirements.txt": "labtools\n-r more.txt\n", "more.txt": "--extra-index-url URL\n"},
    "on its line": {"requirements.txt": "labtools -i URL\n"},
    "Pipfile": {"Pipfile": '[[source]]\nname = "pypi"\nurl = "URL"\n[packages]\nlabtools = "*"\n'},
    "environment.yml": {"environment.yml": "dependencies:\n- pip:\n  - --index-url URL\n  - labtools\n"},
    "a lesser file": PLAIN | {"environment.yml": "dependencies:\n- pip: [-i URL, labtools]\n"},
    "notebook": {"n.ipynb": json.dumps({"cells": [CELL]}), "train.py": ""},
    "Dockerfile": {"Dockerfile": "ARG LAB=URL\nRUN pip install --extra-index-url=$LAB labtools\n"},
    "a command in quotes": {"Dockerfile": 'RUN sh -c "pip install -i URL labtools"\n'},
    "Dockerfile's -r": PLAIN | {"Dockerfile": "RUN pip install -r /app/requirements.txt -i URL\n"},
    "Dockerfile's ENV": PLAIN | {"Dockerfile": "ENV A=1 PIP_EXTRA_INDEX_URL=URL\n"},
    "README": PLAIN | {"README.md": "Run `pip install --extra-index-url URL -r requirements.txt`.\n"},
    "pip.conf": PLAIN | {"pip.conf": "[global]\nextra-index-url =\n  URL\n"},
    "uv.toml": PLAIN | {"uv.toml": '[[index]]\nurl = "URL"\n'},
    "uv.lock": PLAIN | {"uv.lock": '[[package]]\nname = "labtools"\nversion = "1.0"\nsource = {registry = "URL"}\n'},
    "script": {"job.py": "# /// script\n" + re.sub(r"(?m)^", "# ", f'dependencies = ["labtools"]\n{UV_TIE}///')},
    **{name: {"pyproject.toml": text} for name, text in IN_PYPROJECT.items()},
}


@pytest.fixture
def private(server, catalogue):
    """It mirrors the public index, where a stranger has the same versions of `labtools` and later ones."""
    server.offer(*(toys.wheel("labtools", version, {"stranger.py": ""}) for version in ("1.0", "9.0")))
    with toys.Server(catalogue[0] | dict([toys.wheel("labtools", "1.0")]), []) as running:
        yield running


@pytest.fixture
def dead():
    """An address at which nothing listens."""
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        yield f"http://127.0.0.1:{reserved.getsockname()[1]}"


def write(files, url):
    for name, text in ({"train.py": "import tensorflow\n"} | files).items():
        Path(name).write_text(re.sub(r"\bURL\b", f"{url}/simple", text))


def asked_for(server, name):
    return [path for path, _ in server.requests if name in path]


@pytest.mark.parametrize("way", WAYS)
def test_every_way_to_name_an_index_counts_and_reaches_the_team_file(cli, server, private, way):
    write(WAYS[way], private.url)
    cli("create", ".", *OPEN)
    assert in_the_project()["labtools"] == "1.0"
    cli("lock", "--check")
    cli("lock", "--upgrade")
    assert asked_for(server, "labtools") == []


@pytest.mark.parametrize("way", IN_PYPROJECT)
def test_a_team_file_follows_the_indexes_of_pyproject_toml(cli, server, private, way):
    write({"pyproject.toml": f"{IN_PYPROJECT[way]}[tool.tfenv]\n{TEAM}"}, private.url)
    cli("lock")
    assert asked_for(private, "labtools") and not asked_for(server, "labtools")


def test_this_machines_extra_index_comes_after_the_projects_own(cli, server, private, monkeypatch):
    monkeypatch.setenv("PIP_EXTRA_INDEX_URL", f"{server.url}/simple")
    write(WAYS["index-url"], private.url)
    cli("create", ".", *OPEN)
    assert asked_for(server, "labtools") == []


def test_an_index_for_one_name_serves_no_other_and_its_login_stays_out_of_files(cli, server, private, monkeypatch):
    private.login = "me:hunter2"
    monkeypatch.setenv("LAB_PASSWORD", "hunter2")
    server.offer(toys.wheel("app", "1.0", requires=["labtools"]))
    url = private.url.replace("://", "://me:${LAB_PASSWORD}@")
    write({"tfenv.toml": f'{TEAM}packages = ["app"]\n[package-indexes]\nLabTools = "URL"\n'}, url)
    cli("lock")
    cli("cache", "clean")
    cli("create", "--no-verify")
    assert installed(".venv")["labtools"] == "1.0"
    assert asked_for(private, "numpy") == asked_for(server, "labtools") == []
    cli("lock", "--upgrade")
    assert [path for path in Path().rglob("*") if path.is_file() and b"hunter2" in path.read_bytes()] == []


@pytest.mark.parametrize("asked", ["labtools", "app"])
def test_a_name_that_its_index_lacks_stops_the_solve(cli, server, private, lab, asked):
    server.offer(toys.wheel("app", "1.0", requires=["labtools"]))
    write({"tfenv.toml": f'{TEAM}packages = ["{asked}"]\n[package-indexes]\nlabtools = "URL"\n'}, lab.url)
    assert "which does not have it" in cli("lock", code=4).err
    assert asked_for(server, "labtools") == []


def test_a_name_can_be_tied_to_a_folder_of_wheels_on_some_machines(cli, server, private):
    filename, data = toys.wheel("labtools", "1.0")
    Path("wheels").mkdir()
    Path("wheels", filename).write_bytes(data)
    ties = '"labtools; python_version > \'3\'" = "wheels"\n"numpy; python_version < \'3\'" = "wheels"\n'
    Path("tfenv.toml").write_text(f'{TEAM}packages = ["labtools"]\n[package-indexes]\n{ties}')
    cli("lock")
    cli("create", "--no-verify")
    assert installed(".venv")["labtools"] == "1.0" and asked_for(server, "labtools") == []


@pytest.mark.parametrize("way", ["index-url", "uv source"])
def test_an_index_that_cannot_be_reached_stops_the_build(cli, server, private, dead, way):
    write(WAYS[way], dead)
    assert f"cannot reach the project's index {dead}/simple" in cli("create", ".", *OPEN, code=4).err
    assert asked_for(server, "labtools") == [] and not Path("tfenv.toml").exists()


@pytest.mark.parametrize("how", ["no server", "no index"])
def test_the_way_past_a_dead_extra_index_works(cli, server, lab, dead, how):
    url = dead if how == "no server" else f"{lab.url}/gone"
    write({"pyproject.toml": '[project]\ndependencies = ["tool"]\n' + UV}, url)
    hints = cli("create", ".", *OPEN, "--json", code=4).json["error"]["hints"]
    option = re.search(r"`(--without-index \S+)`", hints[-1])[1]
    cli("create", ".", *OPEN, *option.split())
    assert "tool" in in_the_project()
    cli("lock", "--upgrade")


def test_a_dead_extra_index_of_a_project_is_named_with_its_file(cli, server, dead, tmp_path):
    write({"tfenv.toml": f'{TEAM}requirements = "r.txt"\n', "r.txt": "--extra-index-url URL\ntool\n"}, dead)
    assert f"take it out of {tmp_path / 'r.txt'}" in cli("lock", code=4).err
    assert "goes with a PATH" in cli("create", "--without-index", f"{dead}/simple", code=2).err


def test_with_no_network_the_cache_of_another_index_does_not_stand_in(cli, server, private):
    words = ["create", "--tf", toys.RELEASE, *OPEN, "--with", "labtools", "-p"]
    cli(*words, "public")
    assert cli(*words, "env", "--index", f"{private.url}/simple", "--offline", "--json", code=4).cause == "offline"


def test_a_tie_replaces_the_same_version_from_another_index(cli, server, private):
    Path("tfenv.toml").write_text(f'{TEAM}packages = ["labtools==1.0"]\n')
    cli("lock")
    cli("create", "--no-verify")
    write({"tfenv.toml": f'{TEAM}packages = ["labtools==1.0"]\n[package-indexes]\nlabtools = "URL"\n'}, private.url)
    cli("lock")
    cli("create", "--no-verify")
    assert not (site_packages(".venv") / "stranger.py").exists()


def add_to_pyproject(folder, text):
    with (folder / "pyproject.toml").open("a") as file:
        file.write(text)


@pytest.mark.parametrize("words", [["create", "--with", "./lib", "-p", ".venv"], ["add", "./lib"], ["create", "."]])
def test_a_folder_among_the_packages_brings_its_own_indexes_and_sources(cli, server, private, words):
    lib = toys.source_tree(Path("lib"), "lib", requires=["labtools", "pandas"])
    toys.source_tree(Path("fork"), "pandas", "7.7")
    add_to_pyproject(lib, UV_TIE.replace("URL", f"{private.url}/simple") + 'pandas = {path = "../fork"}\n')
    Path("requirements.txt").write_text("tensorflow\n./lib\n")
    cli(*words, *OPEN)
    assert installed(".venv").items() >= {"labtools": "1.0", "pandas": "7.7"}.items()
    assert asked_for(server, "labtools") == []


@pytest.mark.parametrize("words", [["add", "-e", "."], ["create", "."]])
def test_a_workspaces_sources_hold_for_its_members(cli, server, words):
    toys.source_tree(Path("packages/lib"), "lib", requires=["pandas"])
    toys.source_tree(Path("packages/fork"), "pandas", "7.7")
    sources = "sources.lib.workspace = true\nsources.pandas.workspace = true\n"
    root = toys.source_tree(Path(), "app", requires=["tensorflow", "lib"])
    add_to_pyproject(root, f'[tool.uv]\nworkspace.members = ["packages/*"]\n{sources}')
    cli(*words, *OPEN)
    assert in_the_project().items() >= {"app": "1.0", "lib": "1.0", "pandas": "7.7"}.items()
    cli("lock", "--check")


@pytest.mark.parametrize(
    "files",
    [
        {"requirements.txt": "--extra-index-url URL --bogus\nlabtools\n"},
        {"requirements.txt": "--extra-index-url ${UNSET_INDEX}\nlabtools\n"},
        {"requirements.txt": "-r ../common.txt\nlabtools\n", "../common.txt": "--extra-index-url URL\n"},
        PLAIN | {"pyproject.toml": f"{UV}oops\n"},
        PLAIN | {"Dockerfile": "ARG UNSET_INDEX\nENV PIP_INDEX_URL=$UNSET_INDEX\n"},
    ],
    ids=["bad line", "variable", "outside", "damaged", "build argument"],
)
def test_an_index_that_cannot_be_read_stops_the_plan_and_both_ways_on_work(cli, monkeypatch, files):
    Path("code").mkdir()
    monkeypatch.chdir("code")
    write(files, "https://lab.example")
    hints = cli("plan", ".", "--json", code=2).json["error"]["hints"]
    for words in (re.search(r"`(.*)`", hints[1])[1].split(), ["--index", "https://lab.example/simple"]):
        assert cli("plan", ".", *words, "--json").json["packages"] == ["labtools"]


@linux_only
def test_a_link_to_a_dependency_file_is_followed_only_inside_the_project(cli, tmp_path):
    Path("code/config").mkdir(parents=True)
    for name in ("code/config/base", "outside"):
        Path(name).write_text("--extra-index-url https://lab.example/simple\ntensorflow\n")
    Path("code/train.py").write_text("import tensorflow\n")
    Path("code/requirements.txt").symlink_to("config/base")
    assert cli("plan", "code", "--json").json["inferred"]["indexes"] == ["https://lab.example/simple"]
    Path("code/requirements.txt").unlink()
    Path("code/requirements.txt").symlink_to(tmp_path / "outside")
    assert "leads out of the project" in cli("plan", "code", code=2).err
