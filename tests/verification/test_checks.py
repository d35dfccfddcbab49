"""Verification, on the toy TensorFlow: each status is reached, and each stage can fail."""

import importlib
import shutil
from pathlib import Path

import numpy as np
import pytest
import toy_cuda
import toys
from conftest import installed, spawn, toy_request

import tfenv
from tfenv import Gpu, Request, Target, paths
from tfenv.catalog import recipes
from tfenv.install.layout import Layout
from tfenv.verification import checklist

TWO_GPUS = "Quadro RTX 6000,7.5,24576;NVIDIA RTX A6000,8.6,49140"


def stages(report):
    return [(check["stage"], check["device"]) for check in report["checks"] if check["status"] == "passed"]


def failure(report):
    check = next(check for check in report["checks"] if check["status"] == "failed")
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
        ("raise-conv2d@GPU:1", "conv2d", "verification-failed"),
        ("abort-conv2d", "conv2d", "native-crash"),
        ("wrong-predict", "fit", "wrong-result"),
        ("wrong-fit@GPU:0", "fit", "wrong-result"),
        ("wrong-xla@GPU:1", "xla", "wrong-result"),
        ("wrong-all-reduce", "all-reduce", "wrong-result"),
    ],
)
def test_a_tensorflow_that_misbehaves_fails_that_stage(verify, mode, stage, cause):
    assert failure(verify(TOY_TENSORFLOW=mode, code=6)) == (stage, cause)


@pytest.mark.parametrize(
    ("mode", "stage", "cause", "way_round"),
    [
        ("misplace-lstm", "lstm", "gpu-not-used", "LSTMCell"),
        ("misplace-gradient", "fit", "gpu-not-used", "run_eagerly"),
        ("misplace-fit", "fit", "gpu-not-used", "run_eagerly"),
        ("misplace-xla", "xla", "gpu-not-used", "jit_compile=False"),
        ("raise-float16@GPU:0", "float16", "verification-failed", "mixed precision"),
        ("abort-xla@GPU:0", "xla", "native-crash", "jit_compile=False"),
        ("raise-all-reduce", "all-reduce", "multi-gpu-communication", "ReductionToOneDevice"),
    ],
)
def test_an_error_in_a_further_stage_takes_away_that_stage_alone(verify, built, mode, stage, cause, way_round):
    report = verify("--require-gpu", TOY_TENSORFLOW=mode)
    assert (report["status"], failure(report)) == ("partly-verified", (stage, cause))
    assert way_round in report["warnings"][0]
    assert {name for name, _ in set(stages(built["verification"])) - set(stages(report))} == {stage}


def test_a_wrong_number_after_a_stage_that_crashed_still_fails(verify):
    error = verify(TOY_TENSORFLOW="abort-lstm wrong-xla@GPU:1", code=6)["error"]
    assert error["cause"] == "wrong-result" and "xla check on GPU:1" in error["message"]


def test_a_change_is_kept_though_a_further_stage_raises(cli, server, monkeypatch):
    monkeypatch.setenv("TOY_TENSORFLOW", "raise-xla")
    cli("add", *toy_request(), "pandas")
    assert "pandas" in installed(".venv")
    assert cli("verify", "--json").json["status"] == "partly-verified"
    assert cli("verify", "--require-gpu", "--json", code=6).cause == "no-gpu"


def test_the_notice_that_kernels_will_be_compiled_is_not_blamed_for_a_failure(verify):
    notice = "W TensorFlow was not built with CUDA kernel binaries compatible with compute capability 12.0a."
    assert verify(TOY_LOG=notice, TOY_TENSORFLOW="raise-conv2d", code=6)["error"]["cause"] == "verification-failed"
    assert [cause.cause for cause in tfenv.explain(notice).causes] == ["gpu-too-new"]
    assert tfenv.explain(f"{notice}\nValueError: shapes differ").causes == ()


def test_what_was_logged_before_a_working_convolution_is_not_blamed_for_a_further_stage(verify):
    report = verify(TOY_LOG="failed to allocate 8G: CUDA_ERROR_OUT_OF_MEMORY", TOY_TENSORFLOW="raise-lstm")
    assert failure(report) == ("lstm", "verification-failed")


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


def test_under_mps_a_gpu_in_exclusive_mode_is_not_busy(verify):
    report = verify(STANDIN_USED_MIB="30", STANDIN_COMPUTE_MODE="3", STANDIN_MPS="1")
    assert (report["summary"], report["warnings"]) == ("Conv2D is correct on GPU:0, GPU:1", [])


@pytest.mark.parametrize(
    ("variables", "summary"),
    [
        ({"STANDIN_DRIVER": "565.57.01"}, "GPU:0"),
        ({}, "GPU:0, GPU:1, GPU:2"),
        ({"STANDIN_USED_MIB": "5100;0"}, "GPU:0, GPU:1; 1 busy, not checked"),
    ],
)
def test_from_driver_570_each_mig_instance_is_checked(verify, variables, summary):
    report = verify(gpus="NVIDIA A100,8.0,40960;NVIDIA A100,8.0,40960", STANDIN_MIG="2;-1", **variables)
    assert report["summary"] == f"Conv2D is correct on {summary}"


class Listener(tfenv.Listener):
    def __init__(self):
        self.said = []

    def say(self, message):
        self.said.append(message)

    warn = say


def test_a_hang_across_gpus_is_shown_and_takes_away_that_stage_alone(built, driver, monkeypatch):
    for name, value in (toy_cuda.machine(driver, TWO_GPUS) | {"TOY_TENSORFLOW": "hang-all-reduce"}).items():
        monkeypatch.setenv(name, value)
    monkeypatch.setattr("tfenv.verification.checklist.ALL_REDUCE_SECONDS", 2)
    monkeypatch.setattr("tfenv.verification.stagelog.PATIENCE", 0.02)
    with tfenv.listening(listener := Listener()):
        report = tfenv.verify(built["prefix"])
    assert report.status == "partly-verified" and report.working_gpus == ["GPU:0", "GPU:1"]
    assert "at the all-reduce check" in listener.said[-2] and "NCCL_P2P_DISABLE=1" in listener.said[-1]


def prepared(release, *capabilities):
    machine = Target(platform="linux-64", gpus=tuple(Gpu(capability=capability) for capability in capabilities))
    choice = tfenv.plan(Request(tf=release), [machine]).choice
    expected = checklist.Expected.of(Layout.planned(Path("env"), choice.python, conda=False), choice)
    return checklist.prepare(expected, machine, "compute", 1)


def test_a_built_in_nccl_with_no_code_for_the_gpus_is_avoided_and_named():
    assert prepared("2.13", "8.0", "8.0").instructions["nccl"] and prepared("2.18", "9.0", "9.0").instructions["nccl"]
    hopper = prepared("2.15", "9.0", "9.0")
    assert not hopper.instructions["nccl"] and "ReductionToOneDevice" in hopper.warnings[0]


def test_tensorflow_1_on_cuda_11_is_allowed_the_error_of_tf32():
    ampere = Target(platform="linux-64", gpus=(Gpu(capability="8.6"),))
    version = recipes.table("vendors")["nvidia-tensorflow"]["version"]
    wheel = f"https://example.invalid/nvidia_tensorflow-{version}-cp38-cp38-linux_x86_64.whl"
    choice = tfenv.plan(Request(tf_wheel=wheel), [ampere]).choice
    expected = checklist.Expected.of(Layout.planned(Path("env"), choice.python, conda=False), choice)
    assert checklist.prepare(expected, ampere, "compute", 1).instructions["always_tf32"]
    assert not prepared("2.9", "8.6").instructions["always_tf32"]
    assert not prepared("1.15", "7.5").instructions["always_tf32"]


def test_kepler_is_not_asked_for_half_precision():
    assert "float16" not in prepared("2.9", "3.7").instructions["stages"]
    assert "float16" in prepared("2.9", "6.1").instructions["stages"]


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


def test_the_rounding_of_tf32_leaves_a_training_step_well_inside_its_tolerance(monkeypatch):
    monkeypatch.syspath_prepend(paths.PAYLOAD)
    reference = importlib.import_module("tfenv_reference")
    images, targets, *weights = reference.network_inputs()

    def step():
        gradients = reference.network(images, targets, weights)[1:]
        return reference.first_adam_step(np.concatenate([part.ravel() for part in gradients]))

    def rounded(work):  # float16 has the ten bits of TF32. The results get the noise of a Winograd transform too.
        def run(*arrays):
            results = work(*(array.astype("float16") for array in arrays))
            noise = np.random.RandomState(0).uniform
            if isinstance(results, list):
                return [part + abs(part).max() * noise(-1e-3, 1e-3, part.shape) for part in results]
            return results

        return run

    exact = step()
    monkeypatch.setattr(reference, "product", rounded(reference.product))
    monkeypatch.setattr(reference, "convolution", rounded(reference.convolution))
    assert 0 < abs(step() - exact).max() / abs(exact).max() < reference.LOOSE_TOLERANCE / 2
