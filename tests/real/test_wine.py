"""The Windows build of tfenv, with the real Windows Python, uv, TensorFlow and NVIDIA DLLs, under Wine."""

import hashlib
import io
import json
import os
import shutil
import subprocess
import tarfile
import zipfile
from pathlib import Path

import pytest
import standin
import support_table
import toys
import zstandard
from conftest import Outcome, output

from real.helpers import failure, fake_cudnn, stage, without

pytestmark = pytest.mark.wine
ROOT = Path(__file__).parents[2]
MINGW = ("x86_64-w64-mingw32-gcc",)


class Wine:
    def __init__(self, folder):
        self.folder, self.drive = folder, folder / "prefix" / "drive_c"

    def run(self, *command, code=0, env=None, cwd=None):
        done = subprocess.run(
            [self.folder / "run", *map(str, command)],
            env=os.environ | (env or {}),
            cwd=cwd or self.drive,
            capture_output=True,
            text=True,
            errors="replace",
        )
        assert done.returncode == code, done.stdout + done.stderr
        return Outcome(done.returncode, done.stdout, done.stderr)

    def tfenv(self, *arguments, **options):
        return self.run("python", "-m", "tfenv", *arguments, "--json", **options)

    def path(self, windows_path):
        return self.drive / windows_path[3:].replace("\\", "/")

    def lists_the_gpu(self, made, **variables):
        said = self.run(made["interpreter"], "-c", standin.LIST_GPUS, env={"WINEPATH": r"C:\driver", **variables})
        return said.out.split()[-1] == "1"

    def build(self, *arguments):
        made = self.tfenv("create", *arguments).json
        assert made["verification"]["status"] == "gpu-untested" and self.lists_the_gpu(made)
        return made


@pytest.fixture(scope="module")
def wine(tmp_path_factory):
    """TFENV_WINE_DIR names a folder to keep, with its downloads, between runs."""
    kept = os.environ.get("TFENV_WINE_DIR")
    session = Wine(Path(kept or tmp_path_factory.mktemp("wine")))
    output(ROOT / "scripts" / "setup_wine.sh", session.folder)
    standin.build(session.drive / "driver", windows=True)
    yield session
    if kept:  # Under Wine this takes minutes.
        for made in session.tfenv("envs").json["environments"]:
            session.tfenv("remove", made["prefix"])
    subprocess.run([session.folder / "run", "--stop"], check=False)
    if not kept:
        shutil.rmtree(session.folder)


@pytest.fixture(scope="module")
def env(wine):
    return wine.build("--tf", "2.10", "--prefix", "C:\\my envs\\caf\u00e9")


# Each takes several times longer here, so CI runs those that lean most on how Windows treats files and processes.
ON_WINDOWS_FIRST = (
    "anywhere_in_the_prefix or fails_verification_leaves or first_add or caller_is_killed "
    "or certificate or builds_once or mends_a_foreign"
)


@pytest.mark.parametrize(
    "chosen", [pytest.param(ON_WINDOWS_FIRST, id="some"), pytest.param("", id="all", marks=pytest.mark.slow)]
)
def test_the_quick_tests_pass_on_windows_python(wine, chosen):
    for name in ("tests", "scripts", "docs", "examples"):
        shutil.rmtree(wine.drive / "checkout" / name, ignore_errors=True)
        shutil.copytree(ROOT / name, wine.drive / "checkout" / name, ignore=shutil.ignore_patterns("__pycache__"))
    shutil.copy(ROOT / "pyproject.toml", wine.drive / "checkout")
    said = wine.run(
        "python",
        "-m",
        "pytest",
        "-q",
        "-n",
        "2",
        "-k",
        chosen,
        "--tb=short",
        r"--basetemp=C:\t",
        cwd=wine.drive / "checkout",
    ).out
    assert " passed" in said


def test_detection_uses_windows_driver_numbers(wine):
    nvml = wine.drive / "windows" / "system32" / "nvml.dll"
    shutil.copy(wine.drive / "driver" / "nvml.dll", nvml)
    try:
        assert wine.tfenv("detect").json["gpus"][0]["capability"] == "7.5"
        assert wine.tfenv("plan").json["tensorflow"] == "2.10.1"
        assert "452.39" in wine.tfenv("plan", "--tf", "2.9", env={"STANDIN_DRIVER": "451.67"}, code=3).err
    finally:
        nvml.unlink()


def test_report_1_memory_growth_is_on(wine, env):
    script = (
        "import ctypes, tensorflow; read = ctypes.CDLL('ucrtbase').getenv; read.restype = ctypes.c_char_p;"
        "print(read(b'TF_FORCE_GPU_ALLOW_GROWTH'))"
    )
    assert wine.run(env["interpreter"], "-c", script).out.strip() == "b'true'"


def test_tensorflow_finds_libdevice_under_a_prefix_that_is_not_ascii(wine, env):
    script = (
        "import ctypes, tensorflow as tf; read = ctypes.CDLL('ucrtbase').getenv; read.restype = ctypes.c_char_p;"
        "print(tf.io.gfile.exists(read(b'XLA_FLAGS').split(bytes([34]))[1] + b'/nvvm/libdevice/libdevice.10.bc'))"
    )
    assert wine.run(env["interpreter"], "-c", script).out.strip() == "True"


def test_report_2_a_stale_cudnn_on_path_in_system32_or_in_the_current_folder_loses(wine, env):
    stale = [wine.drive / "stale" / "cudnn64_8.dll", wine.drive / "windows" / "system32" / "cudnn64_8.dll"]
    script = (
        "import ctypes, tensorflow as tf; tf.load_op_library('cudnn64_8.dll');"
        "print(ctypes.CDLL('cudnn64_8.dll').cudnnGetVersion())"
    )
    try:
        for path in stale:
            fake_cudnn(path, "8.0.5", MINGW)
        options = {"env": {"WINEPATH": r"C:\stale"}, "cwd": stale[0].parent}
        assert wine.run(env["interpreter"], "-c", script, **options).out.strip() == "8905"
        assert stage(wine.tfenv("verify", env["prefix"], **options).json, "cudnn")["detail"].startswith("8.9.5")
        options["env"]["TFENV_NO_HOOK"] = "1"
        assert wine.run(env["interpreter"], "-c", script, **options).out.strip() == "8005"
    finally:
        stale[1].unlink()


def test_report_4_an_old_release_is_told_its_cuda_and_one_that_can_be_built(wine):
    error = wine.tfenv("plan", "--tf", "1.3", "--driver", "456.71", "--gpu", "6.1", code=3).json["error"]
    assert "CUDA 8.0 and cuDNN 6.0" in error["message"] and "--tf 1.13" in " ".join(error["hints"])


def test_cmd_activation_and_run(wine, env):
    script = wine.drive / "activate-test.bat"
    script.write_text('@call "%~1\\Scripts\\activate.bat"\r\n@python -c "import sys; print(ascii(sys.prefix))"\r\n')
    assert wine.run("cmd", "/c", r"C:\activate-test.bat", env["prefix"]).out.strip() == ascii(env["prefix"])
    said = wine.run(
        "python",
        "-m",
        "tfenv",
        "run",
        env["prefix"],
        "--",
        "python",
        "-c",
        "import ssl, sqlite3, sys; print(ascii(sys.prefix))",
    )
    assert said.out.strip() == ascii(env["prefix"])


@pytest.mark.slow
def test_doctor_finds_no_fault(wine, env):
    assert wine.tfenv("doctor", env["prefix"]).json["causes"] == []


def test_an_environment_in_use_is_left_whole(wine, env):
    script = "import subprocess, sys; sys.exit(subprocess.call(sys.argv[1:]))"
    remove = [r"C:\python\python.exe", "-m", "tfenv", "remove", env["prefix"], "--json"]
    assert wine.run(env["interpreter"], "-c", script, *remove, code=5).cause == "files-in-use"
    assert wine.tfenv("create", "--tf", "2.10", "--prefix", env["prefix"], "--no-verify").json["changed"] is False


@pytest.mark.slow
@pytest.mark.parametrize("release", ["2.5", "2.6", "2.7", "2.8", "2.9", "2.10"])
def test_each_shipped_lock_builds(wine, release):
    made = wine.build("--tf", release, "--prefix", r"C:\my envs\shipped")
    wine.tfenv("remove", made["prefix"])
    assert made["locked"]
    if os.environ.get("TFENV_RECORD_SUPPORT"):
        support_table.record(
            f"{release}/win-64/{made['stack']}", support_table.Result(outcome=support_table.WINE, served={})
        )
        support_table.write()


@pytest.mark.slow
def test_an_old_driver_and_python_build_from_the_wheels(wine):
    made = wine.build(
        "--tf", "2.9", "--python", "3.8", "--driver", "460.89", "--gpu", "7.5", "--prefix", r"C:\my envs\tf 2.9"
    )
    assert (made["backend"], made["python"], made["warnings"][0]["cause"]) == ("pip", "3.8", "driver-too-old")


def conda_archive(name, version, files):
    """A `.conda` file, which unlike bz2 packs gigabytes quickly."""
    index = {"name": name, "version": version, "build": "0", "build_number": 0, "depends": [], "subdir": "win-64"}
    listed = [
        {
            "_path": path,
            "path_type": "hardlink",
            "sha256": hashlib.sha256(file.read_bytes()).hexdigest(),
            "size_in_bytes": file.stat().st_size,
        }
        for path, file in files.items()
    ]
    info = {"info/index.json": json.dumps(index), "info/paths.json": json.dumps({"paths": listed, "paths_version": 1})}
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        archive.writestr("metadata.json", '{"conda_pkg_format_version": 2}')
        for part, contents in (("info", info), ("pkg", files)):
            packed = io.BytesIO()
            with (
                zstandard.ZstdCompressor(level=1).stream_writer(packed, closefd=False) as stream,
                tarfile.open(fileobj=stream, mode="w|") as tar,
            ):
                for path, source in contents.items():
                    content, entry = source.encode() if part == "info" else source.read_bytes(), tarfile.TarInfo(path)
                    entry.size = len(content)
                    tar.addfile(entry, io.BytesIO(content))
            archive.writestr(f"{part}-{name}-{version}-0.tar.zst", packed.getvalue())
    blob = data.getvalue()
    return (
        f"{name}-{version}-0.conda",
        blob,
        index | {"sha256": hashlib.sha256(blob).hexdigest(), "md5": hashlib.md5(blob).hexdigest(), "size": len(blob)},
    )


@pytest.fixture
def channel(wine, env):
    """NVIDIA's 11.8 DLLs in conda-forge's layout, under the versions that a stack asks for."""

    def make(cuda, cudnn):
        dlls = {
            f"Library/bin/{dll.name}": dll
            for dll in wine.path(env["prefix"]).glob("Lib/site-packages/nvidia/*/bin/*64_*.dll")
        }
        if cuda == "11.0":  # Only the name has to be right: nothing calls into cuSOLVER here.
            dlls["Library/bin/cusolver64_10.dll"] = dlls.pop("Library/bin/cusolver64_11.dll")
        parts = [("cudatoolkit", cuda, False), ("cudnn", cudnn, True)]
        packages = [
            conda_archive(name, version, {path: dll for path, dll in dlls.items() if ("cudnn" in path) == wanted})
            for name, version, wanted in parts
        ]
        toys.write_channel(wine.drive / "channel", packages)
        return r"C:\channel"

    yield make
    shutil.rmtree(wine.drive / "channel", ignore_errors=True)


@pytest.mark.slow
def test_report_3_tensorflow_2_4_1_gets_cuda_11_0_and_a_deleted_cudnn_is_named(wine, channel):
    assert [wine.tfenv("plan", "--tf", "2.4.1").json[key] for key in ("cuda", "cudnn")] == ["11.0", "8.0"]
    made = wine.build("--tf", "2.4.1", "--channel", channel("11.0", "8.0"), "--prefix", r"C:\my envs\tf 2.4")
    with without(wine.path(made["prefix"]) / "Library" / "bin" / "cudnn64_8.dll"):
        failed = wine.tfenv("verify", made["prefix"], code=6)
    assert failure(failed) == ("libraries", "cudnn-missing") and "cudnn64_8.dll" in failed.err


@pytest.mark.slow
@pytest.mark.parametrize("backend", ["pip", "conda"])
def test_report_5_tensorflow_2_5_finds_its_dlls_with_condas_search_variable_set(wine, channel, backend):
    source = ["--channel", channel("11.2", "8.1")] if backend == "conda" else []
    for python in ("3.7", "3.8"):
        made = wine.build("--tf", "2.5.0", "--python", python, *source, "--prefix", r"C:\my envs\tf 2.5")
        assert made["backend"] == backend and wine.lists_the_gpu(made, CONDA_DLL_SEARCH_MODIFICATION_ENABLE="1")
    wine.tfenv("remove", made["prefix"])


@pytest.mark.slow
def test_a_project_is_started_with_add_and_run_from_a_subfolder(wine):
    folder = wine.drive / "my project"
    toys.source_tree(folder / "lib", "mylib")
    made = wine.tfenv("add", "--tf", "2.10", "--cpu", "--python", "3.10", "tqdm", "-e", "lib", cwd=folder).json
    assert (
        made["verification"]["status"] == "cpu-verified"
        and "tqdm, mylib" in stage(made["verification"], "packages")["detail"]
    )
    script = "import mylib, sys, tqdm; print(sys.prefix)"
    said = wine.run("python", "-m", "tfenv", "run", "--", "python", "-c", script, cwd=folder / "lib")
    assert said.out.strip() == r"C:\my project\.venv"
    assert wine.tfenv("drop", "tqdm", "--no-verify", cwd=folder).json["packages"] == ["-e ./lib"]
    wine.tfenv("remove", cwd=folder)
    assert not (folder / ".venv").exists()
