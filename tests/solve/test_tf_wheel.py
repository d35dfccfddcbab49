"""TensorFlow from a wheel that the user names."""

import json
import shutil
from pathlib import Path

import pytest
import toy_cuda
import toys
from conftest import linux_only, spawn

from tfenv import Gpu, IncompatibleError, InputError, Request, Target, plan
from tfenv.catalog import wheel_contents
from tfenv.locks import files as lock_files

BUILD_INFO = "tensorflow/python/platform/build_info.py"
HEADERS = "tensorflow/include/third_party/gpus"
NVIDIA = "nvidia_tensorflow-1.15.5+nv22.12-7216956-cp38-cp38-linux_x86_64.whl"


def built(cuda, cudnn, *targets):
    info = {"cuda_version": cuda, "cudnn_version": cudnn, "cuda_compute_capabilities": targets, "is_cuda_build": True}
    return {BUILD_INFO: f"build_info = {info}"}


def wheel(filename, files):
    name, version = filename.split("-")[:2]
    Path(filename).write_bytes(toys.wheel(name, version, files)[1])
    return filename


def machine(*gpus, platform="linux-64"):
    return [Target(platform=platform, driver="580", gpus=tuple(Gpu(capability=gpu) for gpu in gpus))]


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        (built("12.8.1", "9", "sm_86", "compute_120"), "cuda 12.8, cudnn 9, kernels 8.6 12.0, ptx 12.0"),
        (built("64_112", "64_8"), "cuda 11.2, cudnn 8, kernels"),
        (
            {
                BUILD_INFO: "build_info = OrderedDict([('is_cuda_build', True)])",
                f"{HEADERS}/cuda/cuda_config.h": '#define TF_CUDA_VERSION "12.5.1"\n#define TF_CUDNN_VERSION "9"',
                f"{HEADERS}/cudnn/cudnn_version.h": "#define CUDNN_MAJOR 9\n#define CUDNN_MINOR 10\n",
            },
            "cuda 12.5, cudnn 9.10, kernels",
        ),
        (
            {BUILD_INFO: "is_cuda_build = True\ncuda_version_number = '10'\ncudnn_version_number = '7'"},
            "cuda 10.0, cudnn 7, kernels",
        ),
        ({BUILD_INFO: "is_cuda_build = False"}, "None"),
    ],
)
def test_what_a_wheel_needs_is_read_from_it(files, expected):
    assert str(wheel_contents.cuda_build(Path(wheel("tensorflow-2.19.0-py3-none-any.whl", files)))) == expected


def test_a_source_build_is_judged_by_its_own_kernels_and_cuda():
    own = wheel("tensorflow-2.20.0+mine-cp311-cp311-linux_x86_64.whl", built("12.8", "9", "sm_120"))
    planned = plan(Request(tf_wheel=own), machine("12.0"))
    assert str(planned.choice) == "TensorFlow 2.20.0+mine, Python 3.11, CUDA 12.8, cuDNN 9.24 (pip backend)"
    assert planned.warnings == ()
    with pytest.raises(IncompatibleError, match=r"only for 12\.0"):
        plan(Request(tf_wheel=own), machine("8.6"))


def test_a_jetson_wheel_runs_on_the_systems_cuda():
    own = wheel("tensorflow-2.16.1+nv24.08-cp310-cp310-linux_aarch64.whl", built("12.6", "9", "sm_87"))
    planned = plan(Request(tf_wheel=own), machine(platform="linux-aarch64"))
    assert planned.choice.on_system_cuda and "CUDA 12.6 and cuDNN 9" in planned.warnings[0].message


@pytest.mark.parametrize("gpu", ["8.0", "8.6", "8.9", "9.0"])
def test_nvidias_tensorflow_1_gets_its_own_python_and_cuda(gpu):
    planned = plan(Request(tf_wheel=f"https://files.example/{NVIDIA.replace('+', '%2B')}"), machine(gpu))
    assert str(planned.choice) == "TensorFlow 1.15.5+nv22.12, Python 3.8, CUDA 11.8, cuDNN 8.7 (pip backend)"
    assert planned.warnings == ()


@pytest.mark.parametrize(
    ("platform", "route", "release"), [("linux-64", "--tf-wheel", "2.14"), ("win-64", "WSL2", "2.10")]
)
def test_refusing_tensorflow_1_names_the_routes_that_exist(platform, route, release):
    driver = "520.61.05" if platform == "linux-64" else "560.70"
    with pytest.raises(IncompatibleError) as caught:
        plan(Request(tf="1.15"), [Target(platform=platform, driver=driver, gpus=(Gpu(capability="8.6"),))])
    hints = " ".join(caught.value.hints)
    assert route in hints
    assert "tf.compat.v1" in hints and f"--tf {release}" in hints


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"tf": "2.9"}, "unknown-version"),
        ({"python": "3.10"}, "python-unsupported"),
        ({"backend": "conda"}, "backend-unavailable"),
    ],
)
def test_options_that_the_wheel_cannot_meet_are_refused(changes, cause):
    with pytest.raises(IncompatibleError) as caught:
        plan(Request(tf_wheel=f"https://files.example/{NVIDIA}", **changes), machine("8.6"))
    assert caught.value.cause == cause


def test_a_vendors_tensorflow_is_not_installed_beside_another():
    with pytest.raises(IncompatibleError) as caught:
        plan(Request(packages=("nvidia-tensorflow[horovod]",)), machine("8.6"))
    assert "--tf-wheel" in caught.value.hints[0]


@pytest.mark.parametrize(
    "text",
    [
        "",
        "tensorflow",
        "./folder",
        "--index-url=x",
        "git+https://git.example/tensorflow",
        "https://me:hunter2@files.example/tensorflow.whl",
        "pandas-1.0-py3-none-any.whl",
        "tensorflow-9.0.0-py3-none-any.whl",
        "tensorflow-2.9.0-py3-none-any.whl",
        "tensorflow-2.9.1-py3-none-any.whl",
        "tensorflow-2.9.2-py3-none-any.whl",
    ],
)
def test_what_is_no_tensorflow_wheel_is_bad_input(text):
    Path("tensorflow-2.9.1-py3-none-any.whl").write_text("not a zip")
    wheel("tensorflow-2.9.2-py3-none-any.whl", {"other.py": ""})
    with pytest.raises(InputError) as caught:
        plan(Request(tf_wheel=text), machine("7.5"))
    assert "hunter2" not in json.dumps(caught.value.to_json())


def test_a_team_locks_the_wheel_by_its_hash_wherever_the_checkout_is(cli, server, tmp_path, monkeypatch):
    filename, data = toys.tensorflow("tensorflow", "2.22.0+lab", {BUILD_INFO: "is_cuda_build = False"})
    (tmp_path / "one" / "wheels").mkdir(parents=True)
    (tmp_path / "one" / "wheels" / filename).write_bytes(data)
    team = f'tf-wheel = "wheels/{filename}"\npython = "{toys.PYTHON}"\nprefix = ".venv"\npackages = ["addon"]\n'
    (tmp_path / "one" / "tfenv.toml").write_text(team)
    monkeypatch.chdir(tmp_path / "one")
    cli("lock")
    monkeypatch.chdir(shutil.copytree(tmp_path / "one", tmp_path / "two"))
    cli("lock", "--check")
    made = cli("create", "--json").json
    assert (made["tensorflow"], made["verification"]["status"]) == ("2.22.0+lab", "cpu-verified")
    assert cli("doctor", "--json").json["causes"] == []
    Path("wheels", filename).write_bytes(data + b"\0")
    cli("lock", "--check", code=7)


@linux_only
def test_a_wheel_at_an_address_is_read_once_it_is_downloaded(server, driver):
    own = toys.tensorflow("tensorflow", "2.22.0+lab", built("12.5", "9", "sm_75"))
    server.offer(*toy_cuda.wheels(), own)
    request = ["--tf-wheel", f"{server.url}/files/{own[0]}", "--python", toys.PYTHON, "--json"]
    assert spawn("plan", *request).json["wheel"] == "unread" and server.requests == []
    newer = toy_cuda.machine(driver, "NVIDIA L4,8.9,23034")
    assert spawn("create", *request, env=newer, code=3).cause == "gpu-too-new"
    made = spawn("create", *request, env=toy_cuda.machine(driver)).json
    assert (made["cuda"], made["verification"]["status"]) == ("12.5", "gpu-verified")
    server.requests.clear()
    assert spawn("create", *request, "--no-verify", env=toy_cuda.machine(driver)).json["changed"] is False
    assert server.requests == []


@linux_only
def test_nvidias_wheel_is_locked_with_the_recipes_pins_and_without_its_makers_extras(cli, server):
    needs = [
        "nvidia-dali-nvtf-plugin==1.20",
        "nvidia-tensorboard",
        "nvidia-cudnn-cu11==8.7.0.80",
        "gast==0.2.2",
        "numpy<1.19",
        "pandas",
    ]
    files = {BUILD_INFO: "is_cuda_build = False"}
    filename, data = toys.wheel("nvidia-tensorflow", "1.15.5+nv22.12", files, requires=needs)
    Path(filename).write_bytes(data)
    pins = {"gast": "0.3.3", "astor": "0.8.1", "astunparse": "1.6", "tensorboard": "1.15.0"}
    pins |= {"tensorflow-estimator": "1.15.1", "nvidia-cudnn-cu11": "8.7.0.84", "nvidia-nccl-cu11": "2.16.5"}
    server.offer(toys.wheel("numpy", "1.23.5"), *(toys.wheel(name, version) for name, version in pins.items()))
    (locked,) = cli("lock", "--tf-wheel", filename, "--with", "addon", "--gpu", "A100", "--json").json["locks"]
    versions = {package.name: package.version for package in lock_files.read(Path(locked["path"])).packages}
    assert (pins | {"pandas": "1.0", "addon": "1.0", "numpy": "1.16.0"}).items() <= versions.items()
    assert locked["python"] == "3.8" and not {"tensorflow", "nvidia-tensorboard"} & versions.keys()
