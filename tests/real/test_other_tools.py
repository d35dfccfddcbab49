"""Environments that other tools install: from tfenv's locks, and the broken ones that people arrive with."""

import io
import os
import shutil
import sys
import zipfile
from pathlib import Path

import pytest
import shipped
import standin
import toys
from conftest import output, spawn
from uv import find_uv_bin

import tfenv
from tfenv import paths
from tfenv.env import activation
from tfenv.install import conda_packages
from tfenv.install.layout import Layout
from tfenv.net import fetch
from tfenv.solve import pythons

pytestmark = pytest.mark.real


@pytest.fixture
def micromamba(tmp_path, monkeypatch):
    monkeypatch.setenv("MAMBA_ROOT_PREFIX", str(tmp_path / "mamba"))
    return shutil.which("micromamba") or pytest.skip("needs micromamba")


def uv_install(python, *arguments):
    output(find_uv_bin(), "pip", "install", "--system-certs", "--cache-dir", "uv-cache", "--python", python, *arguments)


def venv():
    with fetch.opened() as store:
        base = pythons.provide(store, "3.10")
    output(find_uv_bin(), "venv", "--python", base, "theirs")
    return Path("theirs/bin/python").absolute()


def install_with(tool, lock, micromamba):
    prefix = Path("theirs").absolute()
    if tool == "micromamba":
        output(micromamba, "create", "--yes", "--prefix", prefix, "--file", lock)
    else:
        output(sys.executable, "-m", "conda_lock", "install", "--conda", micromamba, "--prefix", prefix, lock)
    return prefix / "bin" / "python"


@pytest.mark.parametrize("tool", ["micromamba", "conda-lock"])
def test_conda_tools_install_a_lock(tool, micromamba, monkeypatch):
    with toys.Server(toys.catalogue()[0], []) as server:  # Real conda packages, and toy wheels for speed.
        monkeypatch.setattr("pypi_simple.PYPI_SIMPLE_ENDPOINT", f"{server.url}/simple/")
        monkeypatch.setenv("TFENV_INDEX_URL", f"{server.url}/simple/")
        (locked,) = tfenv.lock(tfenv.Request(tf=toys.RELEASE, cpu=True, backend="conda", packages=("pandas",)))
        python = install_with(tool, locked.path, micromamba)
    assert output(python, "-c", "import pandas, tensorflow; print(tensorflow.__version__)") == locked.choice.tensorflow


@pytest.mark.slow
@pytest.mark.parametrize("tool", ["micromamba", "conda-lock", "uv", "pip"])
def test_after_wire_another_tools_install_of_real_tensorflow_lists_the_gpu(tool, micromamba, driver):
    backend = "pip" if tool in ("uv", "pip") else "conda"
    lock = spawn("lock", "--tf", "2.9", "--backend", backend, "--gpu", "9.0", "--json").json["locks"][0]["path"]
    if backend == "conda":
        python = install_with(tool, lock, micromamba)
    elif tool == "uv":
        uv_install(python := venv(), "-r", lock)
    else:
        spawn("export", "--lock", lock, "--format", "requirements", "-o", "pins.txt")
        pip = [sys.executable, "-m", "pip", "--python", python := venv(), "install", "--no-cache-dir", "--no-compile"]
        output(*pip, "--require-hashes", "-r", "pins.txt", env=os.environ | {"PIP_CONFIG_FILE": os.devnull})
    assert standin.gpus_listed(python, driver) == 0
    spawn("wire", "theirs")
    assert standin.gpus_listed(python, driver) == 1
    assert spawn("verify", "theirs", "--json").json["status"] == "gpu-untested"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("requirements", "cause"),
    [
        (["tensorflow[and-cuda]==2.21.0"], "pip-cuda-libs-not-found"),
        (["tensorflow==2.9.3", "numpy<2"], "libs-not-on-path"),
        (["tensorflow==2.10.1", "numpy>=2"], "numpy-incompatible"),
        (["tensorflow==2.9.0", "numpy<2"], "protobuf-incompatible"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_doctor_names_the_fault_and_fix_mends_it(requirements, cause, driver):
    if cause == "libs-not-on-path":  # conda's CUDA 11.2 and cuDNN 8.1, with no wiring
        lock = shipped.lock("2.9/linux-64/conda-11.2-cudnn8.1")
        with fetch.opened() as store:
            fetch.fetch(store, lock.managed_by("conda"))
            conda_packages.install(store, lock.managed_by("conda"), Path("theirs").absolute())
        python = Path("theirs/bin/python").absolute()
    else:
        python = venv()
    uv_install(python, *requirements)
    if cause == "protobuf-incompatible":
        uv_install(python, "protobuf>=4")
    settings = standin.variables(driver)
    assert spawn("doctor", "theirs", "--json", env=settings, code=6).json["causes"][0]["cause"] == cause
    # The stand-in cannot compute, so the verification that follows the repair must fail, and for that reason alone.
    fixed = spawn("doctor", "theirs", "--fix", "--yes", "--json", env=settings, code=6).json
    assert (fixed["causes"], fixed["verification"]["causes"][0]["cause"]) == ([], "gpu-unusable")
    assert standin.gpus_listed(python, driver) == 1
    assert spawn("verify", "theirs", "--json").json["status"] == "gpu-untested"


def test_doctor_names_a_user_site_tensorflow_and_fix_shuts_it_out(tmp_path):
    with fetch.opened() as store:  # Only outside a venv does the user site come first.
        packages = pythons.packages(store, "linux-64", "3.10")
        fetch.fetch(store, packages)
        conda_packages.install(store, packages, tmp_path / "theirs")
    for base, name, version in (("theirs", "tensorflow-cpu", "2.10.1"), ("user", "tensorflow", "2.9.3")):
        _, data = toys.tensorflow(name, version)
        zipfile.ZipFile(io.BytesIO(data)).extractall(tmp_path / base / "lib/python3.10/site-packages")
    uv_install(tmp_path / "theirs/bin/python", "numpy<2")
    user = {"PYTHONUSERBASE": str(tmp_path / "user")}
    imported = ["theirs/bin/python", "-c", "import tensorflow; print(tensorflow.__version__)"]
    assert output(*imported, env=user) == "2.9.3"
    assert spawn("doctor", "theirs", "--json", env=user, code=6).json["causes"][0]["cause"] == "user-site-shadowing"
    spawn("doctor", "theirs", "--fix", "--yes", env=user)
    assert output(*imported, env=user) == "2.10.1"


@pytest.fixture
def powershell(monkeypatch):
    monkeypatch.setenv("POWERSHELL_TELEMETRY_OPTOUT", "1")
    monkeypatch.setenv("POWERSHELL_UPDATECHECK", "Off")
    return [shutil.which("pwsh") or pytest.skip("needs PowerShell"), "-NoProfile", "-File"]


@pytest.mark.slow
def test_powershell_activation_takes_an_odd_path_as_text(powershell, tmp_path):
    layout = Layout.planned(tmp_path / "it's $env:HOME; caf\u00e9", "3.10", conda=False)
    paths.write(layout.scripts / "activate.ps1", activation.scripts(layout, "tf-2.9", windows=True)["activate.ps1"])
    Path("use.ps1").write_text(
        "$old = $env:PATH; & $args[0]; $env:PATH.Split(':/')[0]; prompt; deactivate; $env:PATH -eq $old"
    )
    first, prompt, restored = output(*powershell, "use.ps1", layout.scripts / "activate.ps1").splitlines()
    assert (first, prompt[:8], restored) == (str(layout.scripts), "(tf-2.9)", "True")
