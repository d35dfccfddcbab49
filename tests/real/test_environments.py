"""Real TensorFlow on Linux, judged by its own loader through the stand-in driver."""

import json
import os
import subprocess
from pathlib import Path

import pytest
import standin
from conftest import output, spawn

import tfenv
from real.helpers import failure, fake_cudnn, stage, without
from tfenv.env import receipt
from tfenv.verification.checks import Expected, verify

pytestmark = pytest.mark.real

BUILDS = {
    "2.9-pip": ("--tf 2.9 --driver 535.104.05 --gpu 8.6", "pip 11.8 8.6"),
    "2.9-conda": ("--tf 2.9 --driver 460.89 --gpu 7.5", "conda 11.2 8.1"),
    "2.22-pip": ("--tf 2.22", "pip 12.5 9.24"),
    "2.22-conda": ("--tf 2.22 --backend conda", "conda 12.6 9.10"),
}


@pytest.fixture(scope="module")
def built(data_folder):
    made = {}

    def get(name):
        if name not in made:
            made[name] = spawn("create", *BUILDS[name][0].split(), "-p", data_folder / f"my {name}", "--json").json
        return made[name]

    yield get
    for item in made.values():
        tfenv.remove(item["prefix"])


@pytest.fixture
def env(built):
    return built("2.9-pip")


def site(made):
    return Path(made["prefix"], "lib", f"python{made['python']}", "site-packages")


@pytest.mark.parametrize(
    "name", [name if name == "2.9-pip" else pytest.param(name, marks=pytest.mark.slow) for name in BUILDS]
)
def test_it_finds_its_own_cuda_with_no_activation_whatever_else_is_installed(built, name, driver, tmp_path):
    made = built(name)
    assert f"{made['backend']} {made['cuda']} {made['cudnn']}" == BUILDS[name][1]
    assert made["verification"]["status"] == "gpu-untested"
    assert stage(made["verification"], "conv2d")["status"] == "passed"
    assert standin.gpus_listed(made["interpreter"], driver) == 1

    major = made["cudnn"][0]
    for library in ("cudnn", "cudnn_ops_infer", "cudnn_graph"):
        fake_cudnn(tmp_path / f"lib{library}.so.{major}", f"{major}.0.5")
    (tmp_path / "ptxas").write_text("#!/bin/sh\nexit 1\n")
    (tmp_path / "ptxas").chmod(0o755)
    hostile = {
        "LD_LIBRARY_PATH": str(tmp_path),
        "PATH": f"{tmp_path}:/usr/local/cuda/bin:/usr/bin",
        "XLA_FLAGS": "--xla_cpu_enable_fast_math=false --xla_gpu_cuda_data_dir=/usr/local/cuda",
    }
    report = spawn("verify", made["prefix"], "--json", env=hostile).json
    cudnn, tools = stage(report, "libraries")["libraries"]["cudnn"], stage(report, "xla-tools")
    assert cudnn["version"].startswith(made["cudnn"])
    assert all(path.startswith(made["prefix"]) for path in (cudnn["path"], tools["ptxas"], tools["libdevice"]))
    seen = json.loads(
        output(
            made["interpreter"], "-c", "import json, os, tensorflow; print(json.dumps(dict(os.environ)))", env=hostile
        )
    )
    assert (seen["LD_LIBRARY_PATH"], seen["TF_FORCE_GPU_ALLOW_GROWTH"]) == (str(tmp_path), "true")
    assert seen["XLA_FLAGS"].startswith("--xla_cpu_enable_fast_math=false ") and "/usr/local" not in seen["XLA_FLAGS"]

    maps = output(made["interpreter"], "-c", "print(open('/proc/self/maps').read())", env={})
    assert "libc.so" in maps and "libcu" not in maps
    assert (
        spawn("create", *BUILDS[name][0].split(), "-p", made["prefix"], "--json", "--no-verify").json["changed"]
        is False
    )


def test_on_an_old_driver_xla_links_serially_and_the_profiler_gets_the_environments_cupti(env, driver, tmp_path):
    script = (
        "import os, tensorflow as tf; tf.config.list_physical_devices('GPU')\n"
        "tf.profiler.experimental.start('logs'); tf.profiler.experimental.stop()\n"
        "print(os.environ['XLA_FLAGS']); print(open('/proc/self/maps').read())"
    )
    (tmp_path / "libcupti.so").write_text("the system's")
    machine = standin.variables(driver) | {"STANDIN_CUDA": "11.2", "LD_LIBRARY_PATH": f"{driver}:{tmp_path}"}
    done = subprocess.run([env["interpreter"], "-c", script], env=machine, capture_output=True, text=True, check=True)
    assert "parallelism=1" in done.stdout
    assert "Profiler found 1 GPUs" in done.stderr and "Could not load dynamic library 'libcupti" not in done.stderr
    assert all(env["prefix"] in line for line in done.stdout.splitlines() if "libcupti" in line)


def test_a_listed_gpu_that_cannot_compute_fails(env, driver):
    failed = spawn("verify", env["prefix"], "--json", env=standin.variables(driver), code=6)
    assert failure(failed) == ("conv2d", "gpu-unusable") and "on GPU:0" in failed.err


def test_a_gpu_that_the_driver_shows_but_tensorflow_does_not_fails(env, driver):
    settings = standin.variables(driver) | {"STANDIN_CUINIT_ERROR": "803"}
    assert failure(spawn("verify", env["prefix"], "--json", env=settings, code=6)) == (
        "devices",
        "driver-library-mismatch",
    )


def test_require_gpu_fails_with_no_gpu(env):
    assert spawn("verify", env["prefix"], "--require-gpu", "--json", code=6).cause == "no-gpu"


@pytest.mark.parametrize(("name", "at"), [("libcudnn.so.8", "libraries"), ("libcudnn_cnn_train.so.8", "cudnn")])
def test_a_deleted_cudnn_or_part_of_it_fails(env, name, at):
    with without(site(env) / "nvidia" / "cudnn" / "lib" / name):
        failed = spawn("verify", env["prefix"], "--json", code=6)
    assert failure(failed) == (at, "cudnn-missing") and name in failed.json["error"]["found"]


def test_a_cudnn_that_is_too_old_fails(env):
    with without(library := site(env) / "nvidia" / "cudnn" / "lib" / "libcudnn.so.8"):
        fake_cudnn(library, "8.0.5")
        failed = spawn("verify", env["prefix"], "--json", code=6)
    assert failure(failed) == ("cudnn", "cudnn-version-mismatch") and "8.0.5" in failed.err


@pytest.mark.parametrize(
    ("sabotage", "cause"),
    [
        ("ctypes.string_at(0)", "native-crash"),
        ("real(*a, **k) * 1.002", "wrong-result"),
        ("real(*a, **k) * float('nan')", "wrong-result"),
    ],
)
def test_a_crash_or_a_wrong_number_in_the_convolution_fails(env, sabotage, cause):
    hook = site(env) / "zz_sabotage.pth"
    patch = f"import ctypes, tensorflow as tf; real = tf.nn.conv2d; tf.nn.conv2d = lambda *a, **k: {sabotage}"
    hook.write_text(f"import sys; 'tensorflow' in sys.modules or exec({patch!r}, {{}})\n")
    try:
        assert failure(spawn("verify", env["prefix"], "--json", code=6)) == ("conv2d", cause)
    finally:
        hook.unlink()


def test_the_code_for_a_gpu_runs_on_a_second_logical_device(env):
    held = receipt.read(Path(env["prefix"]))
    report = verify(Expected.of(held.layout(Path(env["prefix"])), held.choice), tfenv.detect(), logical_cpus=2)
    done = [(check["stage"], check["device"]) for check in report.checks if check["status"] == "passed"]
    on_second = [(name, "CPU:1") for name in ("conv2d", "matmul", "float16", "tf32", "lstm", "fit", "xla")]
    assert done[-9:] == [("conv2d", "CPU:0"), *on_second, ("all-reduce", None)]


@pytest.mark.slow
def test_on_tensorflow_1_a_convolution_that_was_folded_on_the_host_proves_nothing():
    made = spawn("create", "--tf", "1.15", "--cpu", "--json").json
    assert made["verification"]["status"] == "cpu-verified"
    # With a constant for each placeholder, and nothing fed, the graph is as a careless check would build it.
    patch = (
        "import numpy as np, tensorflow as tf; v1 = tf.compat.v1; run = v1.Session.run; "
        "v1.placeholder = lambda kind, shape: tf.constant(np.ones(shape, kind)); "
        "v1.Session.run = lambda self, fetches, feeds, **more: run(self, fetches, **more)"
    )
    (site(made) / "zz_fold.pth").write_text(f"import sys; 'tensorflow' in sys.modules or exec({patch!r}, {{}})\n")
    failed = spawn("verify", made["prefix"], "--json", code=6)
    assert failure(failed) == ("conv2d", "gpu-not-used") and "has no Conv2D" in failed.err


def test_upgrading_numpy_leaves_tensorflow_working(env):
    output(Path(env["interpreter"]).with_name("pip"), "install", "-U", "numpy", "protobuf")
    assert spawn("verify", env["prefix"], "--json").json["status"] == "gpu-untested"


@pytest.mark.parametrize(
    ("settings", "causes"),
    [
        ({}, []),
        ({"STANDIN_NVML_ERROR": "18", "STANDIN_CUINIT_ERROR": "803"}, ["driver-library-mismatch"]),
        ({"CUDA_VISIBLE_DEVICES": "-1"}, ["cuda-visible-devices"]),
        ({"STANDIN_USED_MIB": "24200"}, ["gpu-memory-exhausted"]),
        ({"STANDIN_DRIVER": "440.33"}, ["driver-too-old"]),
    ],
)
def test_doctor_names_the_machines_fault(env, driver, settings, causes):
    found = spawn("doctor", env["prefix"], "--json", env=standin.variables(driver) | settings, code=6 if causes else 0)
    assert [cause["cause"] for cause in found.json["causes"]] == causes


@pytest.mark.slow
def test_keras_2_on_the_cpu_with_a_jupyter_kernel(tmp_path):
    jupyter = {"JUPYTER_DATA_DIR": str(tmp_path / "jupyter")}
    made = spawn("create", "--tf", "2.16.1", "--cpu", "--keras", "2", "--kernel", "--json", env=jupyter).json
    assert (made["tensorflow"], made["verification"]["status"]) == ("2.16.1", "cpu-verified")
    assert not (site(made) / "nvidia").exists()
    script = (
        "from jupyter_client.manager import start_new_kernel\n"
        "manager, client = start_new_kernel(kernel_name='tfenv-tf-2.16')\n"
        "client.execute_interactive('import tensorflow as tf; print(tf.keras.Model.__module__)')\n"
        "manager.shutdown_kernel()"
    )
    assert "tf_keras" in output(made["interpreter"], "-c", script, env=os.environ | jupyter)
    spawn("remove", made["name"])
    assert not Path(made["kernel"]).exists()


@pytest.mark.slow
@pytest.mark.parametrize("backend", ["pip", "conda"])
def test_a_bundle_installs_and_verifies_with_no_network_and_an_empty_cache(backend, tmp_path):
    if subprocess.run(["unshare", "--net", "--map-root-user", "true"]).returncode:
        pytest.skip("needs a network namespace")
    spawn(
        "bundle",
        "--tf",
        "2.9",
        "--backend",
        backend,
        "--driver",
        "520.61.05" if backend == "pip" else "460.89",
        "-o",
        "usb",
    )
    empty = {"TFENV_CACHE_DIR": str(tmp_path / "cache"), "TFENV_DATA_DIR": str(tmp_path / "data"), "PATH": "/usr/bin"}
    made = spawn(
        "create", "--lock", "usb", "--offline", "--json", env=empty, before=["unshare", "--net", "--map-root-user"]
    )
    assert made.json["verification"]["status"] == "gpu-untested"


@pytest.mark.slow
@pytest.mark.parametrize("release", ["1.0", "1.4", "1.8", "1.12", "1.13"])
def test_the_early_releases_are_verified_on_the_cpu(release):
    made = spawn("create", "--tf", release, "--cpu", "-p", "env", "--json").json
    assert made["verification"]["status"] == "cpu-verified"
    spawn("remove", "env")


KERAS_2_CODE = """
import keras, numpy as np, tensorflow as tf, tf_keras
from keras.engine.base_layer import Layer
from keras.layers import Dense
from keras.utils import generic_utils
from tensorflow.python.keras import layers
from tensorflow.python.keras.models import Sequential
assert keras is tf_keras and Dense is layers.Dense is tf.keras.layers.Dense and Layer is keras.layers.Layer
model = Sequential([Dense(1, input_shape=(2,))])
model.compile("adam", "mse")
model.fit(np.ones((4, 2)), np.ones(4), verbose=0)
for name in ("model.h5", "model.keras", "model"):
    model.save(name)
    keras.models.load_model(name)
assert keras.optimizers.SGD(lr=0.5).learning_rate == 0.5
decaying = tf.keras.optimizers.SGD(lr=0.5, decay=1.0)
weight = tf.Variable(0.0)
for _ in range(2):
    decaying.apply_gradients([(tf.constant(1.0), weight)])
assert weight == -0.75
print(keras.__version__)
"""


def test_keras_2_is_given_under_every_name_whichever_is_imported_first():
    python = spawn("create", "--tf", "2.21", "--cpu", "--keras", "2", "-p", "env", "--json").json["interpreter"]
    for first in ("keras", "tensorflow"):
        assert output(python, "-c", f"import {first}\n{KERAS_2_CODE}").startswith("2.21.")
    keras_3 = os.environ | {"TF_USE_LEGACY_KERAS": "0"}
    assert output(python, "-c", "import keras; print(keras.__version__)", env=keras_3).startswith("3.")
    spawn("remove", "env")
