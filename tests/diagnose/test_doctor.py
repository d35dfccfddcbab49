"""`doctor` on the packages beside TensorFlow, and `--fix` for each fault."""

import sys
from pathlib import Path

import pytest
import toys
from conftest import installed, linux_only, output, python_in
from uv import find_uv_bin

from tfenv.diagnose import prescription

TENSORFLOW = f"tensorflow-cpu=={toys.VERSION}"
PROBABILITY = {"tensorflow_probability/__init__.py": "class distributions:\n    Normal = None\n"}


@pytest.fixture
def install(server):
    server.wheels.update(
        [
            toys.wheel("tensorflow-probability", "0.20.0", PROBABILITY),
            toys.wheel("tensorflow-probability", "0.25.0", PROBABILITY, requires=["tensorflow"]),
            toys.wheel("tensorflow-addons", "0.23.0"),
            toys.wheel("plots", "1.0", {"plots/__init__.py": "import matplotlib\n"}),
            toys.tensorflow("tensorflow", toys.VERSION),
            toys.tensorflow("tensorflow-intel", f"{toys.OTHER_RELEASE}.0"),
            *(toys.wheel(f"nvidia-cudnn-cu{major}", "9.0", {"nvidia/cudnn/lib.so": str(major)}) for major in (12, 13)),
            toys.wheel("torch", "2.0", requires=["nvidia-cudnn-cu13"]),
        ]
    )

    def run(*words):
        if not Path("env").exists():
            output(find_uv_bin(), "venv", "--python", sys.executable, "env")
        index = ["--default-index", f"{server.url}/simple"]
        output(find_uv_bin(), "pip", "install", "--python", python_in("env"), *index, *words)

    return run


def causes(cli):
    return {cause["cause"]: cause for cause in cli("doctor", "env", "--json", code=6).json["causes"]}


@linux_only
def test_a_foreign_environment_gets_one_tensorflow_its_companion_and_what_an_import_lacks(cli, install):
    install(f"tensorflow-intel=={toys.OTHER_RELEASE}.0")
    install(TENSORFLOW, "numpy<3", "tensorboard", "tensorflow-probability==0.20.0", "plots")
    tree = sorted(Path("env").rglob("*"))
    found = causes(cli)
    assert list(found) == ["tensorflow-damaged", "companion-mismatch", "import-failed"]
    assert "tensorflow-probability>=0.25" in found["companion-mismatch"]["command"]
    assert sorted(Path("env").rglob("*")) == tree

    fixed = cli("doctor", "env", "--fix", "--yes", "--json").json
    versions = installed("env")
    assert fixed["causes"] == [] and "tensorflow-intel==" in fixed["undo"][1]
    assert [name for name in versions if name.startswith("tensorflow")] == ["tensorflow-cpu", "tensorflow-probability"]
    assert versions["tensorflow-probability"] == "0.25.0" and "matplotlib" in versions


def test_in_tfenvs_own_only_the_faulty_addition_changes(cli, install, toy_lock):
    cli("create", "--lock", toy_lock(), "-p", "env", "--no-verify")
    install("tensorflow-probability==0.20.0", "tensorflow-addons", "pandas")
    fixed = cli("doctor", "env", "--fix", "--yes", "--json", code=6).json
    assert fixed["steps"] == ["replace tensorflow-probability 0.20.0 with 0.25.0"]
    assert {"pandas", "tensorflow-addons"} <= installed("env").keys()
    (left,) = fixed["causes"]  # No version of it suits the release, so the advice is another release.
    assert "--tf 2.15" in left["command"] and "tensorflow-addons==0.23.*" in left["command"]


@linux_only
def test_two_cuda_majors_that_share_files_are_a_fault_with_the_framework_that_brought_one(cli, install):
    install(f"tensorflow=={toys.VERSION}", "nvidia-cudnn-cu12")
    assert "framework-conflict" not in causes(cli)
    install("torch")
    conflict = causes(cli)["framework-conflict"]
    assert "shares its files with nvidia-cudnn-cu13" in conflict["evidence"]
    assert "--with torch" in conflict["command"]


@linux_only
def test_fix_takes_out_a_second_cuda_major_and_puts_back_the_files_that_it_overwrote(cli, install, monkeypatch):
    monkeypatch.setattr(prescription, "_nvidia_wheels", lambda *_: [])  # The toy index lacks the rest of CUDA.
    install(f"tensorflow=={toys.VERSION}", "numpy<3", "tensorboard", "nvidia-cudnn-cu12")
    install("torch")
    (library,) = Path("env").rglob("nvidia/cudnn/lib.so")
    cli("doctor", "env", "--fix", "--yes", code=None)
    assert library.read_text() == "13"  # PyTorch needs it.

    output(find_uv_bin(), "pip", "uninstall", "--python", python_in("env"), "torch")
    fixed = cli("doctor", "env", "--fix", "--yes", "--json", code=None).json
    assert "framework-conflict" not in [cause["cause"] for cause in fixed["causes"]]
    assert library.read_text() == "12" and "nvidia-cudnn-cu13" not in installed("env")
