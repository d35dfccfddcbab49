"""Verification imports the packages that were asked for, and what fails is mended or comes with a command."""

import os
import re
import shlex
from pathlib import Path

import pytest
import toys
from conftest import installed, linux_only, toy_request

OPEN = ["--cpu", "--python", toys.PYTHON]


def hinted(said):
    return shlex.split(re.search(r"Run `tfenv (.*?)`", said)[1], posix=os.name != "nt")


@pytest.fixture
def careless(server):
    server.offer(toys.wheel("careless", "1.0", {"careless/__init__.py": "import matplotlib"}))


def test_a_module_that_a_package_forgot_to_ask_for_is_added_once(cli, careless):
    create = ["create", *toy_request(), "--with", "careless", "-p", "env"]
    assert "added matplotlib: import careless: ModuleNotFoundError" in cli(*create).err
    assert "matplotlib" in installed("env")
    assert cli(*create, "--json").json["changed"] is False


def test_add_writes_the_remedy_into_the_team_file(cli, careless):
    assert "imported careless, matplotlib" in cli("add", "careless", *toy_request()).out
    assert '["careless", "matplotlib"]' in Path("tfenv.toml").read_text()
    cli("lock", "--check")


def test_verify_changes_nothing_and_gives_the_command(cli, careless):
    cli("add", "careless", *toy_request(), "--no-verify")
    failed = cli("verify", "--json", code=6)
    assert failed.cause == "import-failed"
    assert "imported careless, matplotlib" in cli(*hinted(failed.err)).out


@pytest.fixture
def newer(server):
    """pandas and matplotlib each have a version from long after the other toys."""
    for name in ("pandas", "matplotlib"):
        server.offer(toys.wheel(name, "2.0", {f"{name}/__init__.py": ""}))
        server.dates[f"{name}-2.0-py3-none-any.whl"] = "2025-01-01"
    return server


def test_only_the_package_that_drifted_is_limited(cli, newer):
    newer.offer(
        toys.wheel("aged", "1.0", {"aged.py": "from pandas import __version__"}, requires=["pandas", "matplotlib"])
    )
    assert "took pandas<=1.0" in cli("add", "aged", *toy_request()).err
    assert installed(".venv").items() >= {"pandas": "1.0", "matplotlib": "2.0"}.items()


def test_the_users_own_pin_is_not_overruled_and_the_add_is_undone(cli, newer):
    newer.offer(toys.wheel("aged", "1.0", {"aged.py": "from pandas import __version__"}, requires=["pandas"]))
    cli("add", "pandas==2.0", *toy_request())
    before = Path("tfenv.toml").read_text()
    cli("add", "aged", code=6)
    assert Path("tfenv.toml").read_text() == before
    assert "aged" not in installed(".venv")


def test_where_no_one_package_is_to_blame_all_go_back_to_the_day_of_the_one_that_fails(cli, newer):
    source = "import pandas; assert hasattr(pandas, '__version__')"
    newer.offer(toys.wheel("aged", "1.0", {"aged.py": source}, requires=["pandas"]))
    assert "took the packages of 2015-01-02" in cli("create", *toy_request(), "--with", "aged").err


def test_a_packages_modules_that_use_tensorflow_must_load_and_its_scripts_are_not_started(cli, server):
    files = {
        "faces/__init__.py": "",
        "faces/api.py": "import tensorflow\nimport pandas\n",
        "faces/models.py": "import tensorflow\nimport pandas\n",
        "faces/train.py": f"import tensorflow\nopen({str(Path('started').absolute())!r}, 'w')\n",
    }
    server.offer(toys.wheel("faces", "1.0", files))
    assert "added pandas: import faces.api" in cli("create", *toy_request(), "--with", "faces").err
    assert not Path("started").exists()


@pytest.mark.parametrize(("day", "keras_2"), [("2022-01-01", True), ("2025-01-01", False)])
def test_a_package_for_keras_from_before_keras_3_gets_keras_2(cli, server, day, keras_2):
    server.offer(toys.wheel("tf-keras", f"{toys.RELEASE}.0"))
    files = {"care/__init__.py": "", "care/net.py": "import tensorflow as tf\ndef net(): tf.keras"}
    server.offer(toys.wheel("care", "1.0", files, requires=["tensorflow"]))
    server.dates["care-1.0-py3-none-any.whl"] = day
    create = ["create", *toy_request(), "--with", "care", "--json"]
    assert cli(*create).json["legacy_keras"] == keras_2
    assert cli(*create).json["changed"] is False


def test_a_package_that_only_plugs_into_keras_is_not_held_to_it(cli, server):
    files = {f"bars/part{number}.py": "" for number in range(3)} | {
        "bars/__init__.py": "",
        "bars/keras.py": "import keras",
    }
    server.offer(toys.wheel("bars", "1.0", files))
    made = cli("create", *toy_request(), "--with", "bars", "--json").json
    assert (made["legacy_keras"], made["verification"]["status"]) == (False, "cpu-verified")


LACKS_LIBUSB = "raise ImportError('libusb-1.0.so.0: cannot open shared object file: No such file or directory')"


def test_a_library_that_cannot_be_had_is_named_as_a_system_package(cli, server):
    server.offer(toys.wheel("coral", "1.0", {"coral.py": LACKS_LIBUSB}))
    made = cli("create", *toy_request("pip"), "--with", "coral")
    assert "partly-verified" in made.out
    assert "libusb-1.0-0 on Debian" in made.out


@linux_only
def test_a_library_comes_from_conda_forge(cli, server):
    source = f"import os, sys\nif not os.path.exists(sys.prefix + '/lib/libusb.txt'): {LACKS_LIBUSB}"
    server.offer(toys.wheel("coral", "1.0", {"coral.py": source}))
    server.conda.append(toys.conda_package("libusb", "1.0", {"lib/libusb.txt": ""}))
    create = ["create", "--tf", toys.RELEASE, *OPEN, "--with", "coral", "--json"]
    made = cli(*create).json
    assert (made["backend"], made["verification"]["status"]) == ("conda", "cpu-verified")
    assert cli(*create).json["changed"] is False


def test_a_package_that_wants_a_login_is_a_warning_and_a_crash_names_its_module(cli, server):
    server.offer(
        toys.wheel("hub", "1.0", {"hub.py": "raise OSError('Could not find kaggle.json')"}),
        toys.wheel("crasher", "1.0", {"crasher.py": "import os; os.abort()"}),
    )
    assert "warning: hub needs a login" in cli("create", *toy_request(), "--with", "hub").err
    assert "import crasher: the process died" in cli("create", *toy_request(), "--with", "crasher", code=6).err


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
