"""A project that uv or Poetry manages too."""

import sys
from pathlib import Path

import pytest
import toys
from conftest import installed, output, toy_request
from uv import find_uv_bin

from tfenv.project import team

PYPROJECT = f"""\
[project]
name = "lab"
version = "1"
requires-python = "=={toys.PYTHON}.*"
dependencies = ["tensorflow-cpu", "pandas"]
"""


def write_lock(name, **versions):
    Path(name).write_text(
        "".join(f'[[package]]\nname = "{key}"\nversion = "{value}"\n' for key, value in versions.items())
    )


def test_uv_and_tfenv_work_in_one_repository(cli, server):
    def uv(*words):
        output(find_uv_bin(), *words, "--python", sys.executable, "--default-index", f"{server.url}/simple")

    Path("pyproject.toml").write_text(PYPROJECT)
    Path("train.py").write_text("import tensorflow, pandas; print(tensorflow.__version__, pandas.__version__)")
    uv("sync", "--upgrade-package", f"tensorflow-cpu=={toys.OTHER_RELEASE}.0", "--upgrade-package", "numpy==2.1.0")
    server.offer(toys.wheel("pandas", "2.0"))
    theirs = {
        path: path.read_bytes() for path in [Path("pyproject.toml"), Path("uv.lock"), *Path(".venv").glob("*.cfg")]
    }
    before = installed(".venv")

    cli("create", ".", "--cpu")
    assert cli("run", "train.py").out == f"{toys.OTHER_RELEASE}.0 1.0\n"
    assert installed(".venv-tf").items() >= before.items() == installed(".venv").items()
    assert {path: path.read_bytes() for path in theirs} == theirs
    assert "uv.lock" in cli("tree", "pandas").out
    assert "uv add 'tensorflow-cpu==" in cli("upgrade", "--tf", "latest", code=2).err
    assert "uv lock -P pandas" in cli("upgrade", "pandas>=2", code=2).err

    uv("sync", "--upgrade-package", "pandas", "--upgrade-package", "tensorflow-cpu")
    cli("lock", "--check", code=7)
    cli("upgrade", "--tf", "latest")
    assert "\ntf =" not in Path("tfenv.toml").read_text()
    assert cli("run", "train.py").out == f"{toys.VERSION} 2.0\n"


@pytest.mark.parametrize("name", ["uv.lock", "poetry.lock"])
def test_a_pin_that_tensorflow_cannot_take_is_named_and_the_others_hold(cli, server, name):
    server.offer(toys.wheel("pandas", "2.0"))
    Path("pyproject.toml").write_text(PYPROJECT)
    write_lock(name, numpy="1.16.0", pandas="1.0")
    said = cli("add", "tool", *toy_request()).err
    assert f"not following numpy==1.16.0 of {name}" in said
    assert installed(".venv-tf")["pandas"] == "1.0"
    cli("lock", "--check")
    Path(name).write_text("")
    assert "lists no package" in cli("lock", code=2).err
    Path(name).unlink()
    assert "take follow out" in cli("lock", code=2).err


@pytest.mark.parametrize("key", ["resolution-markers = [{}]", "markers = {}", "markers = {{ main = {} }}"])
def test_a_package_with_a_version_for_each_python_is_followed(key):
    forks = {"1.0": "\"python_version < '3.11'\"", "2.0": "\"python_version >= '3.11'\""}
    entries = [f'[[package]]\nname = "pandas"\nversion = "{pin}"\n{key.format(when)}\n' for pin, when in forks.items()]
    Path("uv.lock").write_text("".join(entries))
    request = team.parse(Path("tfenv.toml").absolute(), 'follow = "uv.lock"').request
    for python, pin in (("3.10", "==1.0"), ("3.12", "==2.0")):
        assert [str(line.specifier) for line in request.all_lines() if line.applies("linux-64", python)] == [pin]


def test_a_team_file_from_before_follows_nothing():
    Path("pyproject.toml").write_text(PYPROJECT)
    write_lock("uv.lock", pandas="1.0")
    assert team.parse(Path("tfenv.toml").absolute(), 'tf = "2.15"').request.constraints == ()


def test_a_package_that_setuptools_will_no_longer_find_is_named_as_the_locks_are_first_written(cli, server):
    Path("pyproject.toml").write_text(PYPROJECT + '[build-system]\nrequires = ["setuptools"]\n')
    Path("lab").mkdir()
    Path("lab/__init__.py").touch()
    assert 'include = ["lab*"]' in cli("add", "tool", *toy_request(), "--no-verify").err
