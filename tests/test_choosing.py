"""Packages decide what the user left open, companions match the release, and verification imports the packages."""

import os
import re
import shlex
import sys
from pathlib import Path

import pytest
import toys
from conftest import installed, linux_only, output, python_in, toy_request

import tfenv
from tfenv.locks import files

OPEN = ["--cpu", "--python", toys.PYTHON]


def lock(cli, *options):
    said = cli("lock", *options, "--json")
    return files.read(Path(said.json["locks"][0]["path"])), said.err


def versions(locked):
    return {package.name: package.version for package in locked.packages}


def test_a_package_moves_an_open_release_and_is_not_taken_years_old_to_keep_it(cli, server):
    server.offer(toys.wheel("splitter", "1.0", requires=["tensorflow"]))
    server.offer(toys.wheel("splitter", "2.0", requires=[f"tensorflow=={toys.OTHER_RELEASE}.0"]))
    server.dates["splitter-2.0-py3-none-any.whl"] = "2025-01-01"
    made = cli("create", *OPEN, "--with", "splitter", "--no-verify", "--json")
    assert (made.json["name"], installed(made.json["prefix"])["splitter"]) == (f"tf-{toys.OTHER_RELEASE}", "2.0")
    server.requests.clear()
    assert cli("create", *OPEN, "--with", "splitter", "--no-verify", "--json").json["changed"] is False
    assert server.requests == []

    locked, said = lock(cli, *toy_request(), "--with", "splitter")
    assert versions(locked)["splitter"] == "1.0" and "splitter is held at 1.0, from 2015; its newest is 2.0" in said
    refused = cli("lock", *toy_request(), "--with", "splitter==2.0", code=4).err
    assert f"tensorflow=={toys.OTHER_RELEASE}.0" in refused and "binary" not in refused and "aliases" not in refused


def test_a_wheel_from_a_folder_is_not_judged_by_a_namesake_on_the_index(cli, server, tmp_path):
    server.offer(toys.wheel("splitter", "1.0"), toys.wheel("splitter", "2.0", requires=["tensorflow==1.14.0"]))
    server.dates["splitter-2.0-py3-none-any.whl"] = "2025-01-01"
    name, data = toys.wheel("splitter", "1.0", {"ours.py": ""})
    (tmp_path / "wheels").mkdir()
    (tmp_path / "wheels" / name).write_bytes(data)
    (tmp_path / "requirements.txt").write_text("--find-links wheels\nsplitter\n")
    locked, said = lock(cli, *toy_request(), "-r", "requirements.txt")
    assert [package.name for package in locked.packages if package.is_local] == ["splitter"]
    assert "is held at" not in said


def test_the_release_that_a_packages_newest_version_needs_is_tried_next(cli, server):
    server.offer(toys.wheel("splitter", "1.0", requires=["tensorflow==1.14.0"]))
    for version in ("2.0", "2.1"):
        server.offer(toys.wheel("splitter", version, requires=[f"tensorflow=={toys.OTHER_RELEASE}.0"]))
    with pytest.raises(tfenv.FetchError) as raised:
        tfenv.lock(tfenv.Request(tf=toys.RELEASE, cpu=True, python=toys.PYTHON, packages=["splitter"]))
    assert raised.value.failure.tensorflow_wanted == f"=={toys.OTHER_RELEASE}.0"
    assert f"splitter>=2.0 depends on tensorflow=={toys.OTHER_RELEASE}.0" in lock(cli, *OPEN, "--with", "splitter")[1]


def test_a_package_with_wheels_for_another_python_moves_the_python_before_anything_is_compiled(cli, server):
    server.offer(toys.wheel("vision", "4.2", tag="cp38-cp38-manylinux1_x86_64"), toys.sdist("vision", "4.2"))
    locked, said = lock(cli, "--tf", "2.9", "--platform", "linux-64", "--with", "vision==4.2")
    assert (
        locked.choice.python == "3.8"
        and "on Python 3.8" in said
        and not any(item.is_source for item in locked.packages)
    )


def test_a_newer_source_package_beats_a_years_old_wheel(cli, server):
    server.offer(toys.wheel("plain", "0.1"), toys.sdist("plain", "3.0"))
    server.dates["plain-3.0.tar.gz"] = "2024-01-01"
    assert versions(lock(cli, *toy_request(), "--with", "plain")[0])["plain"] == "3.0"


def test_companions_match_the_release_unless_the_user_pins_them(cli, server):
    server.offer(*(toys.wheel("tensorflow-probability", version) for version in ("0.17.0", "0.18.0", "0.25.0")))
    server.offer(
        toys.wheel("modelling", "1.0", requires=["tensorflow-probability"]), toys.tensorflow("tensorflow-cpu", "2.9.3")
    )
    for release in ("2.9", "2.22"):
        server.offer(toys.wheel("tensorflow-text", f"{release}.0", requires=[f"tensorflow=={release}.*"]))
    server.offer(toys.wheel("tf-keras", "2.22.0", requires=["tensorflow"]))
    old = ["--tf", "2.9", "--cpu", "--upgrade"]
    pins = versions(lock(cli, *old, "--with", "modelling", "--with", "tensorflow-text")[0])
    assert (pins["tensorflow-probability"], pins["tensorflow-text"]) == ("0.17.0", "2.9.0") and "tensorflow" not in pins
    for own in ("tensorflow-probability==0.18.0", "tensorflow-probability>=0.18,<0.19"):
        locked, said = lock(cli, *old, "--with", own)
        assert versions(locked)["tensorflow-probability"] == "0.18.0"
        assert "wins" in said + cli("plan", *old[:3], "--with", own).out
    assert versions(lock(cli, *toy_request(), "--upgrade", "--with", "modelling")[0])["tf-keras"] == "2.22.0"


def test_a_companion_that_has_ended_chooses_the_release_or_refuses_it():
    linux = [tfenv.Target(platform="linux-64")]
    assert tfenv.plan(tfenv.Request(packages="tensorflow-addons"), linux).choice.release == "2.15"
    with pytest.raises(tfenv.IncompatibleError) as caught:
        tfenv.plan(tfenv.Request(tf="2.18", keras="2", packages="tensorflow-addons"), linux)
    assert caught.value.cause == "companion-mismatch" and "--tf 2.15" in " ".join(caught.value.hints)


def test_a_later_pip_install_puts_no_tensorflow_over_the_cpu_build(cli, server, backend):
    server.offer(toys.wheel("tensorflow", "9.0", {"tensorflow/__init__.py": "raise RuntimeError"}))
    cli("create", *toy_request(backend), "-p", "env", "--no-verify")
    pip = [sys.executable, "-m", "pip", "--python", python_in("env"), "install", "--disable-pip-version-check"]
    output(
        *pip,
        "-i",
        f"{server.url}/simple",
        "addon",
        env=os.environ | {"PIP_CONFIG_FILE": str(next(Path("env").glob("pip.*")))},
    )
    assert installed("env")["tensorflow"] == toys.VERSION
    assert cli("verify", "env", "--json").json["status"] == "cpu-verified"
    assert cli("doctor", "env", "--json").json["causes"] == []


def hinted(said):
    return shlex.split(re.search(r"Run `tfenv (.*?)`", said)[1], posix=os.name != "nt")


def test_a_missing_module_fails_verification_with_a_command_that_mends_it(cli, server):
    server.offer(toys.wheel("careless", "1.0", {"careless/__init__.py": "import matplotlib"}))
    failed = cli("create", *toy_request(), "--with", "careless", "-p", "env", "--json", code=6)
    assert failed.cause == "import-failed" and "No module named 'matplotlib'" in failed.err
    assert "pip install matplotlib" in cli("verify", "env", code=6).err
    assert "imported careless, matplotlib" in cli(*hinted(failed.err)).out and "matplotlib" in installed("env")


def test_the_mending_command_repeats_an_add_that_was_undone(cli, server):
    server.offer(toys.wheel("careless", "1.0", {"careless/__init__.py": "import matplotlib"}))
    failed = cli("add", "careless", *toy_request(), code=6)
    assert "imported careless, matplotlib" in cli(*hinted(failed.err)).out


def test_a_dependency_that_is_too_new_fails_verification_with_a_date_that_mends_it(cli, server):
    server.offer(
        toys.wheel("aged", "1.0", {"aged.py": "import pandas; assert pandas.__version__ == '1.0'"}, requires=["pandas"])
    )
    server.offer(toys.wheel("pandas", "2.0"))
    server.dates |= {"pandas-2.0-py3-none-any.whl": "2099-01-01"}
    failed = cli("create", *toy_request(), "--with", "aged", code=6)
    assert "--as-of" in hinted(failed.err) and "imported aged" in cli(*hinted(failed.err)).out


def test_a_missing_system_library_is_a_warning_and_a_crash_names_its_module(cli, server):
    lacks = "raise ImportError('libGL.so.1: cannot open shared object file: No such file or directory')"
    server.offer(
        toys.wheel("viewer", "1.0", {"viewer.py": lacks}),
        toys.wheel("crasher", "1.0", {"crasher.py": "import os; os.abort()"}),
    )
    assert "warning: viewer needs libGL.so.1" in cli("create", *toy_request(), "--with", "viewer").err
    failed = cli("create", *toy_request(), "--with", "crasher", "--with", "viewer", code=6).err
    assert "import crasher: the process died" in failed and "viewer needs libGL.so.1" in failed


def test_a_companions_compiled_operations_are_loaded(cli, server):
    contents = {"tensorflow_io/__init__.py": "", "tensorflow_io/python/ops.py": "raise OSError('undefined symbol')"}
    server.offer(toys.wheel("tensorflow-io", "0.37.1", contents))
    assert "undefined symbol" in cli("create", *toy_request(), "--with", "tensorflow-io==0.37.1", code=6).err


def test_addons_whose_compiled_operations_are_for_another_release_is_a_warning(cli, server):
    contents = {
        "tensorflow_addons/__init__.py": "",
        "tensorflow_addons/utils/resource_loader.py": "abi_is_compatible = bool",
    }
    server.offer(toys.wheel("tensorflow-addons", "0.23.0", contents))
    said = cli("create", *toy_request(), "--with", "tensorflow-addons==0.23.0").err
    assert "tensorflow_addons needs another release of TensorFlow for its compiled operations" in said


def somebodys_code(folder, requirements):
    texts = {
        "requirements.txt": requirements,
        "net/__init__.py": "import tensorflow as tf\nimport pandas\n",
        "train.py": "import net\nopen('trained', 'w')\n",
    }
    for name, text in texts.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    return folder


def test_create_with_a_folder_makes_it_an_ordinary_project(cli, server, tmp_path, monkeypatch):
    code = somebodys_code(tmp_path / "code", f"tensorflow=={toys.OTHER_RELEASE}.0\nnumpy==1.16.0\nnowhere\ntool\n")
    monkeypatch.chdir(code)
    assert "tfenv create ." in cli("plan").err
    planned = cli("plan", ".", *OPEN).out
    assert "requirements.txt asks for tensorflow" in planned and re.search(r"pandas +net/__init__.py:2", planned)
    assert re.search(r"as of [\d-]+ +with no history", planned)
    assert re.search(r"as of 2024-03-01 +as requested", cli("plan", ".", *OPEN, "--as-of", "2024-03-01").out)
    assert server.requests == [] and not Path("tfenv.toml").exists()

    made = cli("create", ".", *OPEN)
    assert "loosened numpy==1.16.0 to numpy>=1.16" in made.err and "left out nowhere" in made.err
    assert "imported numpy, pandas, tool, net" in made.out and not Path("trained").exists()
    assert installed(".venv")["tensorflow-cpu"] == f"{toys.OTHER_RELEASE}.0"
    written = Path("tfenv.toml").read_text()
    assert re.search(r'as-of = "[\d-]+" # with no history', written)
    cli("lock", "--check")
    for again in (["create", ".", *OPEN], ["create"]):
        assert cli(*again, "--no-verify", "--json").json["changed"] is False
    assert "never rewritten" in cli("create", ".", "--tf", toys.RELEASE, code=2).err
    assert Path("tfenv.toml").read_text() == written
    cli("run", "--", "python", "train.py")


def test_a_project_that_is_a_package_is_installed_after_a_word_of_warning_and_options_win(cli, server, tmp_path):
    code = toys.source_tree(tmp_path / "code", "mylib", requires=[f"tensorflow>={toys.OTHER_RELEASE}", "careless"])
    server.offer(toys.wheel("careless", "1.0", {"careless/__init__.py": "import matplotlib"}))
    said = cli("create", code, *toy_request(release=toys.OTHER_RELEASE)).err
    assert said.index("runs its code") < said.index("Building mylib") and "added matplotlib" in said
    assert installed(code / ".venv").items() >= {"mylib": "1.0", "tensorflow-cpu": f"{toys.OTHER_RELEASE}.0"}.items()


def test_a_single_file_gets_an_environment_and_no_project(cli, server, tmp_path):
    code = somebodys_code(tmp_path / "code", f"tensorflow=={toys.OTHER_RELEASE}.0\npandas\n")
    made = cli("create", code / "requirements.txt", *OPEN, "--json").json
    assert made["name"] == f"tf-{toys.OTHER_RELEASE}" and "pandas" in installed(made["prefix"])
    assert cli("create", code / "requirements.txt", *OPEN, "--no-verify", "--json").json["changed"] is False
    assert not (code / "tfenv.toml").exists()


@linux_only
def test_a_gpu_that_cannot_run_the_code_never_moves_it_to_the_cpu_or_to_2_x(cli, tmp_path):
    (tmp_path / "net.py").write_text("import tensorflow as tf\nslim = tf.contrib.slim\n")
    refused = cli("plan", ".", "--driver", "535", "--gpu", "8.6", code=3).err
    assert "net.py:2 uses tf.contrib" in refused and "--tf 2." not in refused
    command = shlex.split(re.search(r"without the GPU, run `tfenv create (.*?)`", refused)[1])
    assert cli("plan", *command, "--json").json["tensorflow"] == "1.15.5"
    (tmp_path / "requirements.txt").write_text("tensorflow==1.12.0")
    moved = cli("plan", ".", "--driver", "470", "--gpu", "6.1", "--json").json
    assert moved["tensorflow"].startswith("1.13") and "moved from TensorFlow 1.12.0" in moved["warnings"][0]["message"]
