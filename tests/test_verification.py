"""Verification, on the toy TensorFlow: each status is reached, and each stage can fail."""

import shutil
from pathlib import Path

import pytest
import toy_cuda
import toys
from conftest import spawn

import tfenv
from tfenv import Gpu, Request, Target
from tfenv.backends.layout import Layout
from tfenv.verification import job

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
        ("wrong-matmul", "matmul", "wrong-result"),
        ("wrong-float16", "float16", "wrong-result"),
        ("wrong-tf32", "tf32", "wrong-result"),
        ("wrong-lstm", "lstm", "wrong-result"),
        ("misplace-lstm", "lstm", "gpu-not-used"),
        ("misplace-gradient", "fit", "gpu-not-used"),
        ("wrong-fit@GPU:0", "fit", "wrong-result"),
        ("wrong-xla@GPU:1", "xla", "wrong-result"),
        ("misplace-fit", "fit", "gpu-not-used"),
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


def test_a_cudnn_for_another_cuda_fails(verify, replace_file):
    replace_file("libcudnn.so.9", toy_cuda.cudnn("9.24", "13.0"))
    report = verify(code=6)
    assert failure(report) == ("cudnn", "cudnn-version-mismatch")
    assert "built for CUDA 13" in report["error"]["found"]


def test_each_stage_runs_on_one_gpu_of_each_model(verify):
    done = stages(verify(gpus="Tesla T4,7.5,15360;Tesla T4,7.5,15360;NVIDIA L4,8.9,23034"))
    assert [device for stage, device in done if stage == "conv2d"] == ["GPU:0", "GPU:1", "GPU:2"]
    for name in ("matmul", "float16", "tf32", "lstm", "fit", "xla"):
        assert [device for stage, device in done if stage == name] == ["GPU:0", "GPU:2"]


@pytest.mark.parametrize(
    ("variables", "reason"),
    [
        ({"STANDIN_USED_MIB": "24400;0"}, "only 176 of its 24576 MiB are free"),
        ({"STANDIN_USED_MIB": "900;0", "STANDIN_COMPUTE_MODE": "3"}, "exclusive mode"),
        ({"STANDIN_COMPUTE_MODE": "2;0"}, "prohibits"),
    ],
)
def test_a_busy_gpu_is_named_and_left_out(verify, variables, reason):
    report = verify(**variables)
    (warning,) = report["warnings"]
    assert "Quadro RTX 6000" in warning and reason in warning
    assert (report["status"], report["summary"]) == ("gpu-verified", "Conv2D is correct on GPU:0; 1 busy, not checked")


def test_where_every_gpu_is_busy_none_is_claimed(verify):
    full = {"gpus": "Tesla T4,7.5,15360", "STANDIN_USED_MIB": "15300"}
    assert verify(**full)["status"] == "gpu-untested"
    assert verify("--require-gpu", code=6, **full)["error"]["cause"] == "gpu-memory-exhausted"


def test_with_mig_one_instance_is_all_that_cuda_need_list(verify):
    report = verify(gpus="NVIDIA A100,8.0,40960;NVIDIA A100,8.0,40960", STANDIN_MIG="7")
    assert report["summary"] == "Conv2D is correct on GPU:0"


class Listener(tfenv.Listener):
    def __init__(self):
        self.said = []

    def say(self, message):
        self.said.append(message)

    warn = say


def test_a_hang_across_gpus_is_shown_and_is_only_a_warning(built, driver, monkeypatch):
    for name, value in (toy_cuda.machine(driver, TWO_GPUS) | {"TOY_TENSORFLOW": "hang-all-reduce"}).items():
        monkeypatch.setenv(name, value)
    monkeypatch.setattr("tfenv.verification.job.ALL_REDUCE_SECONDS", 2)
    monkeypatch.setattr("tfenv.verification.stagelog.PATIENCE", 0.02)
    with tfenv.listening(listener := Listener()):
        report = tfenv.verify(built["prefix"])
    assert report.status == "gpu-verified" and not report.check("all-reduce")
    assert "at the all-reduce stage" in listener.said[-2] and "NCCL_P2P_DISABLE=1" in listener.said[-1]


def prepared(release, *capabilities):
    machine = Target(platform="linux-64", gpus=tuple(Gpu(capability=capability) for capability in capabilities))
    choice = tfenv.plan(Request(tf=release), [machine]).choice
    subject = job.Subject.of(Layout.planned(Path("env"), choice.python, conda=False), choice)
    return job.prepare(subject, machine, "compute", 1)


def test_a_built_in_nccl_with_no_code_for_the_gpus_is_avoided_and_named():
    assert prepared("2.13", "8.0", "8.0").orders["nccl"] and prepared("2.18", "9.0", "9.0").orders["nccl"]
    hopper = prepared("2.15", "9.0", "9.0")
    assert not hopper.orders["nccl"] and "ReductionToOneDevice" in hopper.warnings[0]


def test_kepler_is_not_asked_for_half_precision():
    assert "float16" not in prepared("2.9", "3.7").orders["stages"]
    assert "float16" in prepared("2.9", "6.1").orders["stages"]


def test_with_the_metal_plug_in_a_dense_layer_is_compared_with_the_cpu_and_xla_is_left_out(cli, toy_lock, monkeypatch):
    made = cli("create", "--lock", toy_lock(), "-p", "env", "--no-verify", "--json").json
    (next(Path(made["prefix"]).glob("[lL]ib/**/site-packages")) / "tensorflow_metal-1.2.0.dist-info").mkdir()
    assert cli("verify", "env", "--json").json["status"] == "gpu-untested"
    monkeypatch.setenv("TOY_METAL", "1")
    report = cli("verify", "env", "--json").json
    assert report["status"] == "gpu-verified"
    assert [stage for stage, device in stages(report) if device] == ["conv2d", "matmul", "dense-relu"]
    monkeypatch.setenv("TOY_TENSORFLOW", "wrong-dense-relu@GPU:0")
    assert failure(cli("verify", "env", "--json", code=6).json) == ("dense-relu", "wrong-result")
