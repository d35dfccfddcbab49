"""What the wiring writes, on a folder of empty files. The real tests show that TensorFlow accepts it."""

import json
import sys

import pytest
from conftest import linux_only, output

from tfenv.catalog import recipes
from tfenv.env import journal, ownfiles, prefix_mutex, wiring
from tfenv.install.layout import Layout

pytestmark = linux_only


@pytest.fixture
def layout(tmp_path):
    made = Layout.planned(tmp_path / "env", "3.10", conda=False)
    for name in (
        "cudnn/lib/libcudnn.so.8",
        "cuda_nvrtc/lib/libnvrtc.so.11.2",
        "cublas/lib/libcublas.so.11",
        "cublas/lib/libcublasLt.so.11",
    ):
        (made.site_packages / "nvidia" / name).parent.mkdir(parents=True, exist_ok=True)
        (made.site_packages / "nvidia" / name).touch()
    return made


def write(layout, contents):
    with prefix_mutex.held(layout.prefix), journal.changing(layout.prefix) as steps:
        return ownfiles.apply(steps, contents)


def wire(layout):
    return write(layout, wiring.contents(layout, recipes.recipe("2.9"), gpu=True))


def test_a_library_is_loaded_after_those_that_it_links_to(layout):
    wire(layout)
    loaded = json.loads((layout.site_packages / "_tfenv_wiring.json").read_text())["libraries"]
    assert [path.rpartition("/")[2].partition(".")[0] for path in loaded] == [
        "libcublasLt",
        "libcublas",
        "libnvrtc",
        "libcudnn",
    ]


def test_cudnn_gets_the_unversioned_names_and_undoing_leaves_no_trace(layout, tmp_path, monkeypatch):
    (tmp_path / "libcuda.so.1").touch()
    monkeypatch.setattr("tfenv.target.probe.WSL_LIBRARIES", tmp_path / "wsl")
    (tmp_path / "wsl").symlink_to(tmp_path)
    (layout.prefix / "pip.conf").write_text("[global]\ntimeout = 5\n")
    before = sorted(layout.prefix.rglob("*"))
    assert [wire(layout) for _ in range(2)] == [True, False]
    beside = layout.site_packages / "nvidia" / "cudnn" / "lib"
    assert (beside / "libcuda.so").readlink() == tmp_path / "wsl" / "libcuda.so.1"
    assert (beside / "libnvrtc.so").resolve().name == "libnvrtc.so.11.2"
    write(layout, wiring.undoing(layout))
    assert sorted(layout.prefix.rglob("*")) == before
    settings = (layout.prefix / "pip.conf").read_text()
    assert "timeout = 5" in settings and "constraint" not in settings


@pytest.mark.parametrize(("cuda", "serial"), [("11.2", True), ("11.8", False), ("12.4", False), (None, False)])
def test_xla_links_serially_where_the_driver_at_run_time_is_older_than_ptxas(layout, driver, cuda, serial):
    ptxas = layout.site_packages / "nvidia" / "cuda_nvcc" / "bin" / "ptxas"
    ptxas.parent.mkdir(parents=True)
    ptxas.touch()
    write(layout, wiring.contents(layout, recipes.recipe("2.9"), gpu=True, ptxas="11.8"))
    script = "import os, _tfenv_wiring; _tfenv_wiring.apply(); print(os.environ['XLA_FLAGS'])"
    machine = {"LD_LIBRARY_PATH": str(driver), "STANDIN_CUDA": cuda or "0.0"}
    flags = output(sys.executable, "-B", "-c", script, cwd=layout.site_packages, env=machine)
    assert ("--xla_gpu_force_compilation_parallelism=1" in flags) == serial


@pytest.mark.parametrize(("release", "linked"), [("2.9", ["libcupti.so.11.2"]), ("2.13", []), ("2.15", [])])
def test_the_profiler_finds_cupti_under_the_name_that_it_asks_for(layout, release, linked):
    cupti = layout.site_packages / "nvidia" / "cuda_cupti" / "lib" / "libcupti.so.11.8"
    framework = layout.site_packages / "tensorflow" / "libtensorflow_framework.so.2"
    for file in (cupti, framework):
        file.parent.mkdir(parents=True)
        file.touch()
    write(layout, wiring.contents(layout, recipes.recipe(release), gpu=True))
    assert [link.name for link in framework.parent.glob("libcupti*") if link.samefile(cupti)] == linked


MATPLOTLIB = """
import os
__version__ = os.environ.get("VERSION", "2.2.2")
rcParamsOrig = {"backend": os.environ.get("MPLBACKEND", "TkAgg")}
rcParams = dict(rcParamsOrig)
def matplotlib_fname():
    return os.environ.get("MATPLOTLIBRC", __path__[0] + "/mpl-data") + "/matplotlibrc"
"""


@pytest.mark.parametrize(
    ("variables", "backend"),
    [
        ({}, "agg"),
        ({"DISPLAY": ":0"}, "TkAgg"),
        ({"MPLBACKEND": "Qt5Agg"}, "Qt5Agg"),
        ({"MATPLOTLIBRC": "/own"}, "TkAgg"),
        ({"VERSION": "3.0.0"}, "TkAgg"),
    ],
)
def test_old_matplotlib_draws_to_files_unless_there_is_a_display_or_a_choice(layout, variables, backend):
    wire(layout)
    (layout.site_packages / "matplotlib").mkdir()
    (layout.site_packages / "matplotlib/__init__.py").write_text(MATPLOTLIB)
    (layout.site_packages / "matplotlib/backends.py").write_text("from . import rcParams; print(rcParams['backend'])")
    script = "import _tfenv_hook, matplotlib.backends"
    assert output(sys.executable, "-B", "-c", script, cwd=layout.site_packages, env=variables) == backend
