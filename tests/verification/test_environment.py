"""Verification imports the packages that were asked for, and a failure comes with the command that mends it."""

import os
import re
import shlex

import toys
from conftest import installed, toy_request

OPEN = ["--cpu", "--python", toys.PYTHON]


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
