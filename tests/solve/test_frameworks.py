"""PyTorch and JAX beside TensorFlow, and Apple's plug-in."""

import subprocess
import sys
from pathlib import Path

import pytest
import toy_cuda
import toys
from conftest import linux_only

from tfenv import Gpu, IncompatibleError, Request, Target, plan
from tfenv.catalog import recipes
from tfenv.locks import files

MACHINE = ["--driver", "580", "--gpu", "8.6"]
MAC = [Target(platform="osx-arm64")]


@pytest.fixture
def torches(server):
    """As on the real index: the newest is for CUDA 13, and an older one pins CUDA 12's wheels."""
    pins = [pin.replace(">=2.27,<2.28", "==2.27.5") for pin in recipes.stack("pip-12.8-cudnn9.10").wheels]
    server.offer(*toy_cuda.wheels(), *(toys.wheel(*pin.split("==")) for pin in pins))
    server.offer(toys.wheel("nvidia-cudnn-cu13", "9.19"), toys.wheel("uses-torch", "1.0", requires=["torch"]))
    server.offer(toys.wheel("torch", "2.11.0", requires=["nvidia-cudnn-cu13==9.19"]))
    server.offer(toys.wheel("torch", "2.10.0", requires=pins))
    return server


def locked(cli, *arguments):
    (summary,) = cli("lock", *arguments, "--json").json["locks"]
    return summary, {package.name: package.version for package in files.read(Path(summary["path"])).packages}


@linux_only
@pytest.mark.parametrize("asked", ["torch", "uses-torch"])
@pytest.mark.parametrize("early_torch", [False, True])
def test_torch_and_tensorflow_get_one_cuda(cli, torches, asked, early_torch):
    if early_torch:
        torches.offer(toys.wheel("torch", "1.12.1"))
    summary, versions = locked(cli, *toy_cuda.REQUEST, *MACHINE, "--with", asked)
    assert (summary["cuda"], summary["cudnn"], versions["torch"]) == ("12.8", "9.10", "2.10.0")
    assert [name for name in versions if "cudnn" in name] == ["nvidia-cudnn-cu12"]


@linux_only
def test_a_torch_with_no_nvidia_wheels_leaves_the_stack_alone(cli, torches):
    torches.offer(toys.wheel("torch", "2.11.1+cpu"))
    summary, versions = locked(cli, *toy_cuda.REQUEST, *MACHINE, "--with", "torch")
    assert (summary["cuda"], versions["torch"]) == ("12.5", "2.11.1+cpu")


@linux_only
def test_a_torch_of_another_cuda_is_refused_with_the_reason(cli, torches):
    refused = cli("lock", *toy_cuda.REQUEST, *MACHINE, "--with", "torch==2.11.0", "--json", code=4)
    assert refused.cause == "framework-conflict" and "CUDA 12" in refused.err


@linux_only
def test_an_environment_with_torch_stays_current(cli, torches):
    create = ["create", *toy_cuda.REQUEST, *MACHINE, "--with", "torch", "--no-verify", "--json"]
    assert cli(*create).json["cuda"] == "12.8"
    torches.requests.clear()
    again = cli(*create).json
    assert (again["cuda"], again["changed"], torches.requests) == ("12.8", False, [])


@linux_only
def test_a_later_pip_install_cannot_bring_another_cuda(cli, torches):
    made = cli("create", *toy_cuda.REQUEST, *MACHINE, "--no-verify", "--json").json
    pip = [sys.executable, "-m", "pip", "--python", made["interpreter"], "install", "-i", f"{torches.url}/simple"]
    done = subprocess.run([*pip, "torch==2.11.0"], capture_output=True, text=True)
    assert done.returncode and "nvidia-cudnn-cu13<0" in done.stdout + done.stderr


def test_a_jax_extra_must_name_tensorflows_cuda():
    machine = [Target(platform="linux-64", driver="580", gpus=(Gpu(capability="8.6"),))]
    assert plan(Request(packages=("jax[cuda12]",)), machine).choice.release == "2.22"
    assert plan(Request(packages=("jax[cuda11_pip]",)), machine).choice.release == "2.14"
    assert plan(Request(packages=("jax[cuda13]",), cpu=True), machine).choice.release == "2.22"
    with pytest.raises(IncompatibleError) as caught:
        plan(Request(packages=("jax[cuda13]",)), machine)
    assert caught.value.cause == "framework-conflict" and "jax[cuda12]" in caught.value.hints[0]


@pytest.mark.parametrize(
    ("tf", "asked", "expected"),
    [
        (None, "tensorflow-metal", "tensorflow 2.19.1 3.12"),
        ("2.17", "tensorflow-metal", "tensorflow 2.17.1 3.11"),
        ("2.9", "tensorflow-metal", "tensorflow-macos 2.9.2 3.10"),
        (None, "tensorflow-metal==0.8.0", "tensorflow-macos 2.12.0 3.11"),
    ],
)
def test_the_metal_plug_in_chooses_its_release_and_python(tf, asked, expected):
    planned = plan(Request(tf=tf, packages=(asked,)), MAC)
    assert f"{planned.choice.distribution} {planned.choice.tensorflow} {planned.choice.python}" == expected
    assert ["no XLA" in warning.message for warning in planned.warnings] == [True]


@pytest.mark.parametrize(
    ("changes", "machine", "said"),
    [
        ({"tf": "2.22"}, MAC, "--tf 2.19"),
        ({"tf": "2.16", "python": "3.12"}, MAC, "with tensorflow-metal has wheels for Python 3.9, 3.10, 3.11,"),
        ({}, [Target(platform="linux-64")], "sys_platform == 'darwin'"),
    ],
)
def test_the_plug_in_is_refused_where_it_cannot_work(changes, machine, said):
    with pytest.raises(IncompatibleError) as caught:
        plan(Request(packages=("tensorflow-metal",), **changes), machine)
    assert said in " ".join([caught.value.message, *caught.value.hints])


def test_a_macs_lock_holds_the_plug_in_that_matches(cli, server):
    server.offer(toys.tensorflow("tensorflow", "2.17.1"))
    server.offer(*(toys.wheel("tensorflow-metal", version) for version in ("1.1.0", "1.2.0")))
    _, versions = locked(cli, "--tf", "2.17", "--platform", "osx-arm64", "--with", "tensorflow-metal")
    assert versions["tensorflow-metal"] == "1.1.0"
