"""Verification, on the toy TensorFlow: each status is reached, and each stage can fail."""

import shutil
from pathlib import Path

import pytest
import toy_cuda
import toys
from conftest import spawn

TWO_GPUS = "Quadro RTX 6000,7.5,24576;NVIDIA RTX A6000,8.6,49140"


def stages(report):
    return [(check["stage"], check["device"]) for check in report["checks"] if check["status"] == "passed"]


def failure(report):
    (check,) = [check for check in report["checks"] if check["status"] == "failed"]
    return check["stage"], check["cause"]


@pytest.fixture(scope="module")
def built(driver, catalogue, tmp_path_factory):
    """What `create` says of a toy CUDA environment, which the tests of this file share."""
    folder = tmp_path_factory.mktemp("gpu")
    with toys.Server(*catalogue) as server:
        server.offer(*toy_cuda.wheels())
        settings = toy_cuda.machine(driver, TWO_GPUS) | {
            "TFENV_INDEX_URL": f"{server.url}/simple",
            "TFENV_CACHE_DIR": str(folder / "cache"),
            "TFENV_DATA_DIR": str(folder / "data"),
            "NO_PROXY": "127.0.0.1",
        }
        return spawn("create", *toy_cuda.REQUEST, "--with", "pandas", "-p", folder / "env", "--json", env=settings).json


@pytest.fixture
def verify(built, driver):
    def run(*options, gpus=TWO_GPUS, code=0, **variables):
        settings = toy_cuda.machine(driver, gpus) | variables
        return spawn("verify", built["prefix"], "--json", *options, env=settings, code=code).json

    return run


@pytest.fixture
def replace_file(built, tmp_path):
    """Replaces or deletes one of NVIDIA's files, until the test ends."""
    moved = []

    def change(name, content=None):
        (path,) = Path(built["prefix"]).glob(f"lib/*/site-packages/nvidia/**/{name}")
        moved.append((shutil.move(path, tmp_path / name), path))
        if content:
            path.write_bytes(content)

    yield change
    for kept, path in moved:
        shutil.move(kept, path)


def test_a_cpu_environment_is_verified(cli, toy_lock, backend):
    report = cli("create", "--lock", toy_lock(backend), "--json").json["verification"]
    assert report["status"] == "cpu-verified"
    assert {("conv2d", "CPU:0"), ("fit", "CPU:0"), ("xla", "CPU:0")} <= set(stages(report))


def test_create_verifies_every_gpu(built):
    report = built["verification"]
    assert report["status"] == "gpu-verified"
    assert {("cudnn", None), ("conv2d", "GPU:0"), ("conv2d", "GPU:1"), ("all-reduce", None)} <= set(stages(report))


def test_with_no_gpu_the_libraries_are_checked_and_no_more_is_claimed(verify):
    assert verify(gpus="")["status"] == "gpu-untested"
    assert verify("--require-gpu", gpus="", code=6)["error"]["cause"] == "no-gpu"


@pytest.mark.parametrize(
    ("mode", "stage", "cause"),
    [
        ("cpu-build", "import", "cpu-only-build"),
        ("no-devices", "devices", "gpu-not-used"),
        ("wrong-conv2d", "conv2d", "wrong-result"),
        ("misplace-conv2d", "conv2d", "gpu-not-used"),
        ("wrong-fit", "fit", "wrong-result"),
        ("misplace-fit", "fit", "gpu-not-used"),
        ("wrong-xla", "xla", "wrong-result"),
        ("misplace-xla", "xla", "gpu-not-used"),
        ("wrong-all-reduce", "all-reduce", "wrong-result"),
    ],
)
def test_a_tensorflow_that_misbehaves_fails_that_stage(verify, mode, stage, cause):
    assert failure(verify(TOY_TENSORFLOW=mode, code=6)) == (stage, cause)


@pytest.mark.parametrize(
    ("name", "stage", "cause"),
    [
        ("libcusolver.so.11", "libraries", "cuda-libs-missing"),
        ("libcudnn_ops.so.9", "cudnn", "cudnn-missing"),
        ("libdevice.10.bc", "xla-tools", "libdevice-missing"),
        ("ptxas", "xla-tools", "ptxas-unusable"),
    ],
)
def test_a_missing_file_fails_its_stage(verify, replace_file, name, stage, cause):
    replace_file(name)
    assert failure(verify(code=6)) == (stage, cause)


def test_a_cudnn_that_is_too_old_fails(verify, replace_file):
    replace_file("libcudnn.so.9", toy_cuda.cudnn("9.1", "12.5"))
    assert failure(verify(code=6)) == ("cudnn", "cudnn-version-mismatch")
