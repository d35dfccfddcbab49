"""TensorFlow 1 on a TensorFlow 2 runtime, against the real 1.x on the CPU, and on the no-op GPU."""

import json
import math
import os
import platform
import shutil
import signal
import subprocess
import tempfile
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import pytest
import rehearsal
import standin
from conftest import spawn

from real.helpers import without
from tfenv.env import receipt

pytestmark = [pytest.mark.real, pytest.mark.skipif(platform.machine() != "x86_64", reason="1.x is for x86-64")]
CASES = Path(__file__).with_name("runtime_cases")
OLDER = [pytest.param(f"1.{minor}", marks=pytest.mark.slow) for minor in range(14, 3, -1)]
PLAIN = {"TFENV_NO_HOOK": "1"}


@pytest.fixture(scope="module")
def runtime_env(tmp_path_factory):
    """Gives the prefix of a verified environment in which that release runs on the 2.21 runtime."""
    root = tmp_path_factory.mktemp("runtimes")

    @cache
    def build(release, gpu=None):
        machine = ["--driver", "580.95.05", "--gpu", gpu] if gpu else ["--cpu", "--runtime", "2.21"]
        made = spawn("create", "--tf", release, *machine, "-p", root / f"{release}-{gpu}", "--json").json
        assert (made["runtime"], made["verification"]["status"]) == (
            "2.21.0",
            "gpu-untested" if gpu else "cpu-verified",
        )
        return Path(made["prefix"])

    yield build
    shutil.rmtree(root)


@pytest.fixture(scope="module")
def rig(tmp_path_factory):
    return standin.build_noop_gpu(tmp_path_factory.mktemp("noop"))


def site_packages(prefix):
    return next(prefix.glob("lib/python3*/site-packages"))


def start(prefix, *words, variables=None):
    settings = os.environ | {"PYTHONDONTWRITEBYTECODE": ""} | (variables or {})
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    return subprocess.Popen([prefix / "bin/python", "-W", "ignore", *words], env=settings, text=True, **pipes)


def finish(process, code=0):
    try:
        out, err = process.communicate(timeout=600)
    finally:
        process.kill()
    assert process.returncode == code, err[-3000:]
    return out, err


def program(prefix, source, variables=None, code=0):
    return finish(start(prefix, "-c", "import tensorflow as tf\n" + source, variables=variables), code)


@dataclass(frozen=True)
class Report:
    values: dict
    errors: dict
    on_runtime: dict
    warnings: list


def run_cases(prefix, script, *names, variables=None):
    with tempfile.NamedTemporaryFile() as output:
        _, err = finish(start(prefix, CASES / script, output.name, *names, variables=variables))
        assert "Exception ignored" not in err, err[-3000:]
        warnings = [line for line in err.splitlines() if line.startswith("tfenv: warning")]
        return Report(**json.loads(Path(output.name).read_text()), warnings=warnings)


def differences(found, expected, place=""):
    if isinstance(expected, dict) and isinstance(found, dict) and found.keys() == expected.keys():
        return [line for key in expected for line in differences(found[key], expected[key], f"{place}/{key}")]
    if isinstance(expected, list) and isinstance(found, list) and len(found) == len(expected):
        pairs = enumerate(zip(found, expected, strict=True))
        return [line for index, pair in pairs for line in differences(*pair, f"{place}/{index}")][:3]
    if isinstance(expected, float) and isinstance(found, float):
        same = math.isclose(found, expected, rel_tol=1e-4, abs_tol=1e-5)
    else:
        same = found == expected
    return [] if same else [f"{place}: {found} for {expected}"]


def assert_same_as_plain(prefix, script, variables=None):
    expected = run_cases(prefix, script, variables=PLAIN | (variables or {}))
    found = run_cases(prefix, script, variables=variables)
    faults = [f"plain {name}: {text}" for name, text in expected.errors.items()]
    faults += [f"{name}: {text}" for name, text in found.errors.items()]
    for name in found.values.keys() & expected.values.keys():
        faults += differences(found.values[name], expected.values[name], name)
    assert not faults, "\n".join(faults)
    assert set(expected.on_runtime.values()) == {False}
    assert set(found.on_runtime.values()) == {True}
    assert found.warnings == []


@pytest.mark.parametrize("release", ["1.15", *OLDER])
@pytest.mark.parametrize("script", ["sessions.py", "generated.py", "models.py"])
def test_the_runtime_gives_what_the_real_release_gives(runtime_env, release, script):
    assert_same_as_plain(runtime_env(release), script)


@pytest.mark.slow
def test_many_generated_graphs_agree(runtime_env):
    assert_same_as_plain(runtime_env("1.15"), "generated.py", {"GRAPHS": "300"})


def test_what_the_runtime_lacks_runs_on_the_cpu_with_a_warning_or_raises(runtime_env):
    refused = {
        "boosted_trees_after_a_step": "BoostedTrees",
        "memory_statistics": "MaxBytesInUse",
        "a_fetched_variant": "variant",
        "a_resource_given_to_python": "resource",
    }
    report = run_cases(runtime_env("1.15"), "uncovered.py", "boosted_trees", *refused, "a_server")
    assert not report.errors, json.dumps(report.errors, indent=1)
    assert report.values["boosted_trees"] == [7, 2]
    assert not report.on_runtime["boosted_trees"]
    assert report.values["a_server"] == [3, False]
    assert report.values["boosted_trees_after_a_step"][2] == 2
    for name, cause in refused.items():
        assert report.values[name][0] == "UnimplementedError"
        assert cause in report.values[name][1]
    for warning, cause in zip(report.warnings, ["BoostedTrees", "tf.train.Server", "target"], strict=True):
        assert cause in warning


@pytest.mark.parametrize("release", ["1.15", *OLDER])
def test_each_release_can_take_a_session_over(runtime_env, release):
    report = run_cases(runtime_env(release), "uncovered.py", "an_operation_that_changes_a_variable", "a_server")
    assert report.values == {"an_operation_that_changes_a_variable": [[3, 3], "CPU"], "a_server": [3, False]}
    for warning, cause in zip(report.warnings, ["ZeroInitializer", "tf.train.Server", "target"], strict=True):
        assert cause in warning


def test_cudnns_weights_are_unpacked_and_packed_without_cudnn(runtime_env):
    report = run_cases(runtime_env("1.15"), "uncovered.py", "cudnn_weights")
    assert not report.errors
    found = report.values["cudnn_weights"]
    assert found["widths"] == [5, 5, 5, 2, 2, 2] * 2 + [4, 4, 4, 2, 2, 2] * 2
    assert found["in_order"]
    assert found["again"]
    assert "skip_input" in found["skipping"]


@pytest.mark.slow
def test_a_graph_over_two_gigabytes_runs_on_the_cpu_with_a_warning(runtime_env):
    report = run_cases(runtime_env("1.15"), "uncovered.py", "over_two_gigabytes")
    assert report.values == {"over_two_gigabytes": 1}
    assert "over 2 GB" in report.warnings[0]


@pytest.mark.slow
def test_a_projects_own_operation_is_not_mistaken_for_the_runtimes_of_that_name(runtime_env, tmp_path):
    prefix = runtime_env("1.15")
    flags, _ = program(prefix, "print(*tf.sysconfig.get_compile_flags(), *tf.sysconfig.get_link_flags())")
    library = tmp_path / "own.so"
    compiler = ["c++", "-std=c++11", "-w", "-DNDEBUG", "-shared", "-fPIC"]
    subprocess.run([*compiler, CASES / "own_operations.cc", "-o", library, *flags.split()], check=True)
    report = run_cases(prefix, "uncovered.py", "own_operations", variables={"OWN_LIBRARY": str(library)})
    assert report.values == {"own_operations": [[11, 22], True]}
    assert report.on_runtime["own_operations"]


def test_eager_execution_says_that_it_is_on_the_cpu_and_the_runtime_describes_itself(runtime_env):
    source = "tf.enable_eager_execution(); import _tfenv_runtime as r; print(int(tf.add(1, 2)), *r.describe().values())"
    prefix = runtime_env("1.15")
    out, err = program(prefix, source)
    assert out.split() == ["3", "2.21.0", str(site_packages(prefix) / "tensorflow_runtime/libtensorflow_cc.so.2")]
    assert "tfenv: warning: eager execution runs on the CPU" in err


@pytest.mark.parametrize(
    "file",
    [
        "tensorflow_runtime/libtensorflow_framework.so.2",
        pytest.param("_tfenv_runtime/front_end.py", marks=pytest.mark.slow),
        pytest.param("_tfenv_wiring.json", marks=pytest.mark.slow),
    ],
)
def test_a_damaged_runtime_fails_the_first_session(runtime_env, file):
    prefix = runtime_env("1.15")
    with without(site_packages(prefix) / file):
        out, err = program(prefix, "print('imported'); tf.Session()", code=1)
    assert out == "imported\n"
    assert err.splitlines()[-1].startswith("RuntimeError: tfenv: the ")


PROCESSES = """
import itertools, multiprocessing, os, sys
def work(number):
    return int(tf.Session().run(tf.py_func(lambda x: x + x, [number], tf.int32)))
with multiprocessing.Pool(1) as pool:
    print(pool.map(work, [4]), flush=True)
endless = tf.data.Dataset.from_generator(itertools.count, tf.int64).prefetch(10**7)
session = tf.Session()
print(session.run(endless.make_one_shot_iterator().get_next()), os.environ["XLA_FLAGS"].split()[0], flush=True)
if not os.fork():
    sys.exit(0)
print(os.wait()[1])
"""


def test_fork_before_and_after_a_session_and_exit_beside_a_running_generator(runtime_env):
    flag = "--xla_gpu_force_compilation_parallelism=1"  # 1.15 aborts on reading it.
    out, err = program(runtime_env("1.15"), PROCESSES, {"XLA_FLAGS": flag})
    assert out.splitlines() == ["[8]", f"0 {flag}", "0"]
    assert "Exception ignored" not in err


@pytest.mark.slow
def test_ctrl_c_ends_a_training_loop(runtime_env):
    source = """
import tensorflow as tf
step = tf.py_func(lambda x: x, [tf.random_normal([9])], tf.float32)
with tf.Session() as session:
    print(session.run(step).size, flush=True)
    while True:
        session.run(step)
"""
    process = start(runtime_env("1.15"), "-c", source)
    process.stdout.readline()
    process.send_signal(signal.SIGINT)
    assert finish(process, 1)[1].splitlines()[-1] == "KeyboardInterrupt"


@pytest.mark.slow
def test_the_runtime_loads_beside_a_library_that_made_the_symbols_of_1_x_global(runtime_env):
    source = """
import ctypes
ctypes.CDLL(tf.sysconfig.get_lib() + "/libtensorflow_framework.so.1", ctypes.RTLD_GLOBAL)
print(tf.Session().run(tf.py_func(lambda x: -x, [-2], tf.int32) + 1))
"""
    assert program(runtime_env("1.15"), source)[0] == "3\n"


@pytest.mark.slow
@pytest.mark.parametrize("writer, reader", [(PLAIN, {}), ({}, PLAIN)], ids=["from-1.15", "to-1.15"])
def test_checkpoints_go_both_ways(runtime_env, tmp_path, writer, reader):
    model = "v = [tf.Variable([1.5]), tf.Variable(['a'])]; s = tf.Session(); saver = tf.train.Saver()\n"
    path = str(tmp_path / "model")
    program(
        runtime_env("1.15"), model + f"s.run([v[0].assign([7]), v[1].assign(['b'])]); saver.save(s, {path!r})", writer
    )
    out, _ = program(runtime_env("1.15"), model + f"saver.restore(s, {path!r}); print(*s.run(v))", reader)
    assert out == "[7.] [b'b']\n"


def two_gpus(rig, name="RTX 3060", capability="8.6"):
    gpus = ";".join([f"{name},{capability},8192"] * 2)
    return standin.variables(rig) | {"STANDIN_GPUS": gpus, "STANDIN_RUNTIME": "12.8"}


CONFIGURED = """
config = tf.config.experimental
second = config.list_physical_devices("GPU")[1]
config.set_visible_devices(second, "GPU")
config.set_virtual_device_configuration(second, [config.VirtualDeviceConfiguration(100)] * 3)
print(*[device.memory_limit_bytes >> 20 for device in tf.Session().list_devices() if device.device_type == "GPU"])
tf.Session(config=tf.ConfigProto(log_device_placement=True, device_count={"GPU": 0})).run(tf.constant(1, name="one"))
"""


@pytest.mark.slow
def test_the_gpus_can_be_chosen_and_divided(runtime_env, rig):
    out, err = program(runtime_env("1.15", "12.0"), CONFIGURED, two_gpus(rig))
    assert "100 100 100" in out.splitlines()
    assert "one: (Const): /job:localhost/replica:0/task:0/device:CPU:0" in out + err


XLA_OPTIONS = """
import os
from _tfenv_runtime import library
tf.Session().run(tf.py_func(lambda: 1.0, [], tf.float64))
options = library.Room()
library.api.ReadXlaFlags(options)
options = library.serialized(library.api.SerializeMessage, options)
serial = b"\\x98\\x09\\x01"  # Field 147 of DebugOptions, xla_gpu_force_compilation_parallelism, is 1.
print(serial in options, b"/cuda" in options, "parallelism" in os.environ["XLA_FLAGS"])
"""


@pytest.mark.slow
@pytest.mark.parametrize("driver_cuda, serial", [("12.2", True), ("13.0", False)])
def test_only_the_runtime_is_told_to_link_serially_for_an_older_driver(runtime_env, rig, driver_cuda, serial):
    out, _ = program(runtime_env("1.15", "12.0"), XLA_OPTIONS, two_gpus(rig) | {"STANDIN_CUDA": driver_cuda})
    assert out == f"{serial} True False\n"


@pytest.mark.parametrize(
    "release, gpu, capability",
    [
        ("1.15", "RTX 3060", "8.6"),
        pytest.param("1.15", "RTX 5090", "12.0", marks=pytest.mark.slow),
        pytest.param("1.15", "H100", "9.0", marks=pytest.mark.slow),
        *[pytest.param(f"1.{minor}", "RTX 5090", "12.0", marks=pytest.mark.slow) for minor in (14, 12, 8, 4)],
    ],
)
def test_work_is_placed_on_the_gpus(runtime_env, rig, release, gpu, capability):
    report = run_cases(runtime_env(release, capability), "placement.py", variables=two_gpus(rig, gpu, capability))
    assert not report.errors, json.dumps(report.errors, indent=1)
    found = dict(report.values)
    devices = found.pop("devices")
    assert devices["names"] == ["/device:GPU:0", "/device:GPU:1"]
    assert f"name: {gpu}" in devices["description"]
    assert f"compute capability: {capability}" in devices["description"]
    assert devices["available"] == [True, True, "/device:GPU:0"]
    assert devices["without"] == ["CPU"]
    if release == "1.15":
        assert found.pop("strategies") == [2, 2, 2]
    assert found.pop("py_func_on_a_gpu") == "InvalidArgumentError"
    assert found.pop("towers") == {"MatMul": ["GPU:0", "GPU:1"]}
    assert found.pop("borrowed_on_a_gpu") == {"Tf1Resampler": ["CPU:0"], "Tf1ResamplerGrad": ["CPU:0"]}
    assert [warning.split()[2] for warning in report.warnings] == ["Resampler", "ResamplerGrad"]
    assert found["default"].pop("Tf1PyFunc") == ["CPU:0"]
    for name, operations in found.items():
        assert {tuple(devices) for devices in operations.values()} == {("GPU:0",)}, name
        if "cudnn" in name:
            assert operations.keys() >= {"CudnnRNNV3", "CudnnRNNBackpropV3"}, name


@pytest.mark.slow
def test_verification_goes_through_every_stage_on_the_gpus(runtime_env, rig):
    prefix = runtime_env("1.15", "8.6")
    choice = receipt.read(prefix).choice
    rehearsal.judge(rehearsal.verify(prefix, choice, rig, ["8.6", "8.6"]), choice, ["8.6", "8.6"])
