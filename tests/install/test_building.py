"""A source package gets the tools that it needs, and one that still cannot be built costs as little as it can."""

import shutil
import zipfile
from pathlib import Path

import pytest
import toys
from conftest import installed, linux_only, output, python_in, site_packages, toy_request

from tfenv.engines.build_report import BuildReport
from tfenv.install import editable

OPEN = ["--cpu", "--python", toys.PYTHON, "--no-verify"]
RUNS_SWIG = "import subprocess; subprocess.check_call(['swig'])"
when_it_fails = pytest.mark.parametrize("static", [True, False], ids=["at the install", "in the solve"])
without_swig = pytest.mark.skipif(bool(shutil.which("swig")), reason="this machine has swig")


def project(*lines):
    Path("code").mkdir(exist_ok=True)
    Path("code/requirements.txt").write_text("\n".join([f"tensorflow=={toys.VERSION}", *lines]))
    Path("code/train.py").write_text("import tensorflow\n")
    return Path("code").absolute()


def create(cli, *packages, code=0):
    options = [part for package in packages for part in ("--with", package)]
    return cli("create", *toy_request(), *options, "--prefix", "env", "--no-verify", code=code)


def program(name, version, command, script=""):
    return toys.conda_package(name, version, {f"bin/{command}": f"#!/bin/sh\n{script}\n"})


@when_it_fails
def test_an_old_package_gets_old_tools_and_a_new_one_beside_it_keeps_its_own(cli, server, static):
    server.offer(*(toys.wheel("setuptools", version) for version in ("57.0", "65.0", "80.0")))
    check = "import setuptools; assert setuptools.__version__ < '58', 'use_2to3 is invalid'"
    server.offer(toys.sdist("aged", "1.0", check, tools=["setuptools"], static=static))
    server.offer(toys.sdist("young", "1.0", tools=["setuptools>=70"], static=static))
    create(cli, "aged", "young")
    assert {"aged", "young"} <= installed("env").keys()


def test_a_failure_with_no_known_sign_is_tried_with_the_tools_of_the_past(cli, server):
    server.offer(toys.wheel("cython", "0.29"), toys.wheel("cython", "3.1"))
    server.offer(toys.sdist("aged", "1.0", "import cython; assert cython.__version__ < '3'", tools=["cython"]))
    create(cli, "aged")
    assert "aged" in installed("env") and "cython" not in installed("env")


@pytest.mark.parametrize("tools", [[], ["numpy"]], ids=["undeclared", "declared"])
def test_a_build_gets_the_locked_numpy(cli, server, tools):
    server.offer(toys.sdist("fast", "1.0", "import numpy; assert numpy.__version__ == '1.26.0'", tools=tools))
    create(cli, "fast", "numpy==1.26.0")
    assert "fast" in installed("env")


def test_a_build_that_asks_for_a_newer_numpy_gets_it(cli, server):
    server.offer(toys.sdist("fast", "1.0", tools=["numpy>=2"]))
    create(cli, "fast", "numpy==1.26.0")
    assert "fast" in installed("env")


def test_a_folder_that_imports_a_locked_package_can_be_read(cli, server, tmp_path):
    toys.source_tree(tmp_path / "lib", "mylib", before_build="import pandas", static=False)
    create(cli, "pandas", "-e ./lib")
    assert "mylib" in installed("env")


def test_a_missing_module_is_never_fetched_for_its_name_alone(cli, server):
    server.offer(toys.sdist("fast", "1.0", "import tool"))
    assert "No module named 'tool'" in create(cli, "fast", code=5).err


@linux_only
@without_swig
def test_a_declared_tool_is_visible_to_the_build(cli, server):
    server.offer(toys.wheel("swig", "4.1", {"swig.py": "def main(): pass\n"}, script="swig = swig:main"))
    server.offer(toys.sdist("boxes", "1.0", RUNS_SWIG))
    create(cli, "swig", "boxes")
    assert "boxes" in installed("env")
    assert not any("repodata" in path for path, _ in server.requests)


@linux_only
@without_swig
@when_it_fails
def test_a_program_comes_from_conda_forge_for_a_teammate_too(cli, server, monkeypatch, tmp_path, static):
    server.conda.append(program("swig", "4.1", "swig"))
    server.offer(toys.sdist("boxes", "1.0", RUNS_SWIG, static=static))
    code = project("boxes")
    assert cli("create", code, *OPEN, "--json").json["backend"] == "pip"
    cli("remove", code / ".venv")
    monkeypatch.setenv("TFENV_CACHE_DIR", str(tmp_path / "another cache"))
    monkeypatch.chdir(code)
    cli("create", "--no-verify")
    assert "boxes" in installed(".venv")


@linux_only
def test_protoc_is_no_newer_than_the_locked_protobuf_from_the_first_reading(cli, server, tmp_path):
    for version in ("3.12.4", "3.20.1"):
        server.conda.append(program("libprotobuf", version, "protoc", f"echo {version} >> {tmp_path}/used"))
    server.offer(toys.wheel("protobuf", "3.13.0"), toys.wheel("protobuf", "3.20.1"))
    runs = "import subprocess; subprocess.check_call(['protoc'])"
    folder = toys.source_tree(tmp_path / "lib", "rows", before_build=runs, static=False)
    (folder / "setup.py").write_text(runs)
    create(cli, "protobuf<3.14", "-e ./lib")
    assert set((tmp_path / "used").read_text().split()) == {"3.12.4"}


@linux_only
@without_swig
@when_it_fails
def test_a_program_that_cannot_be_had_is_named_as_a_system_package(cli, server, static):
    server.offer(toys.sdist("boxes", "1.0", RUNS_SWIG, static=static))
    assert "on Debian or Ubuntu, install swig" in create(cli, "boxes", code=5 if static else 4).err


@linux_only
@without_swig
def test_a_fault_of_the_channel_drops_no_package(cli, server):
    server.conda.append(program("swig", "4.1", "swig"))
    server.faults["swig-4.1-0.tar.bz2"] = [404] * 20
    server.offer(toys.sdist("boxes", "1.0", RUNS_SWIG))
    said = cli("create", project("boxes"), *OPEN, code=4).err
    assert "left out" not in said and "install swig" in said


def offer_games(server, static):
    server.offer(toys.sdist("brittle", "1.0", "raise SystemExit('it breaks')", static=static))
    server.offer(toys.wheel("physics", "1.0", requires=["brittle"]))
    server.offer(toys.wheel("games", "1.0", requires=["physics; extra == 'boxes'", "pandas; extra == 'tables'"]))


@when_it_fails
def test_only_the_extra_that_cannot_be_built_is_left_out(cli, server, static):
    offer_games(server, static)
    code = project("games[boxes,tables]==1.0", "tool")
    said = cli("create", code, *OPEN).err
    assert "left out the extra games[boxes]: brittle cannot be built here (it breaks)" in said
    assert "games[tables]==1.0" in (code / "tfenv.toml").read_text()
    assert {"games", "pandas", "tool"} <= installed(code / ".venv").keys()


@when_it_fails
def test_a_requirement_that_needs_the_unbuildable_is_left_out(cli, server, static):
    offer_games(server, static)
    code = project("physics", "tool")
    assert "left out physics: brittle" in cli("create", code, *OPEN).err
    assert "tool" in installed(code / ".venv")


def test_an_extra_that_the_user_asked_for_stays(cli, server):
    offer_games(server, True)
    assert "left out" not in cli("create", project(), *OPEN, "--with", "games[boxes]", code=5).err


@when_it_fails
def test_a_project_that_cannot_be_built_runs_from_its_folder(cli, server, static):
    code = toys.source_tree(project("tool"), "mylib", before_build="raise SystemExit('it breaks')", static=static)
    (code / "setup.py").write_text("from setuptools import setup\nsetup(name='mylib')\n")
    said = cli("create", code, *OPEN).err
    assert "run it from its folder" in said and "it breaks" in said
    assert "tool" in installed(code / ".venv")


def test_where_uv_builds_no_editable_wheel_edits_still_reach_the_environment(cli, server, tmp_path, monkeypatch):
    for module in ("install.wheels", "solve.places"):
        monkeypatch.setattr(f"tfenv.{module}.builds_editable", lambda python: False)
    folder = toys.source_tree(tmp_path / "lib", "mylib", static=False)
    with (folder / "backend.py").open("a") as backend:
        backend.write("del build_editable\n")
    create(cli, "-e ./lib")
    (folder / "mylib/__init__.py").write_text("print('edited')")
    assert output(python_in("env"), "-c", "import mylib") == "edited"
    cli("remove", tmp_path / "env")
    assert not Path("env").exists() and (folder / "mylib/__init__.py").exists()


def test_an_editable_wheel_leaves_compiled_modules_beside_their_source(tmp_path):
    name, data = toys.wheel("net", "1.0", {"net/__init__.py": "", "net/fast.so": "compiled"})
    (tmp_path / name).write_bytes(data)
    assert editable.from_wheel(tmp_path / name, tmp_path, tmp_path / "none") is None
    (tmp_path / "src/net").mkdir(parents=True)
    (tmp_path / "src/net/__init__.py").touch()
    with zipfile.ZipFile(editable.from_wheel(tmp_path / name, tmp_path, tmp_path / "out")) as made:
        assert made.read("__editable__.net.pth").decode().strip() == str(tmp_path / "src")
    assert (tmp_path / "src/net/fast.so").read_text() == "compiled"


@pytest.mark.parametrize("kind", ["wheel", "source"])
def test_metadata_that_uv_rejects_does_not_lose_the_version(cli, server, kind):
    needs = ["pytz (>=2011k)"]
    server.offer(toys.wheel("pytz", "2017.2"), toys.wheel("frames", "0.1"))
    if kind == "wheel":
        server.offer(toys.wheel("frames", "0.20", requires=needs))
    else:
        server.offer(toys.sdist("frames", "0.20", requires=needs, static=False))
    said = create(cli, "frames>0.1" if kind == "source" else "frames").err
    assert "pytz (>=2011k) is read as pytz>=2011" in said
    assert installed("env").items() >= {"frames": "0.20", "pytz": "2017.2"}.items()


@pytest.mark.parametrize(
    ("said", "package"),
    [
        ("error: command 'x86_64-linux-gnu-gcc' failed: No such file or directory", "build-essential"),
        ("src/_portaudio.c:29:10: fatal error: portaudio.h: No such file or directory", "portaudio19-dev"),
        ('Could not find "cmake" executable!', "cmake"),
        ("swig -python -ignoremissing fast.i && gcc -Wno-missing-braces fast.c", None),
        ("gcc: error: fast.c: No such file or directory", None),
        ("error: command 'gcc' failed with exit status 1", None),
    ],
)
def test_what_the_system_lacks_is_read_from_the_build(monkeypatch, tmp_path, said, package):
    monkeypatch.setenv("PATH", str(tmp_path))
    assert [hint.split()[-1] for hint in BuildReport(said).hints] == ([package] if package else [])


@linux_only
@pytest.mark.skipif(not shutil.which("g++"), reason="needs a compiler")
@pytest.mark.parametrize("how", ["run", "activate"])
def test_a_compiler_finds_tensorflows_headers_and_library(cli, server, how):
    Path("op.cc").write_text("int answer() { return 0; }")
    output("g++", "-shared", "op.cc", "-o", "made.so")
    files = {
        "tensorflow/include/tensorflow/op.h": "int answer();",
        "tensorflow/libtensorflow_framework.so.2": Path("made.so").read_bytes(),
    }
    server.offer(toys.tensorflow("tensorflow-cpu", toys.VERSION, files))
    create(cli)
    header = site_packages("env") / "numpy/_core/include/numpy/arrayobject.h"
    header.parent.mkdir(parents=True)
    header.touch()
    includes = "".join(f"#include <{name}>\n" for name in ("tensorflow/op.h", "numpy/arrayobject.h", "patchlevel.h"))
    Path("own.cc").write_text(includes + "int main() { return answer(); }")
    compiling = "g++ own.cc -ltensorflow_framework"
    if how == "run":
        cli("run", Path("env").absolute(), "--", *compiling.split())
    else:
        script = f". env/bin/activate && {compiling} && deactivate && echo $LIBRARY_PATH ${{C_INCLUDE_PATH-unset}}"
        assert output("sh", "-c", f"unset C_INCLUDE_PATH; LIBRARY_PATH=/own; {script}") == "/own unset"
    assert Path("a.out").exists()


def test_what_setuptools_failed_to_fetch_for_itself_is_a_missing_module():
    command = ["python", "-m", "pip", "wheel", "--no-deps", "-w", "folder", "--quiet", "numpy>=1.16"]
    said = f"python: No module named pip\nDistutilsError: Command '{command}' returned non-zero exit status 1."
    assert BuildReport(said).missing_modules[:2] == ["numpy", "pip"]
