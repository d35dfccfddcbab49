"""What the wiring writes, on a folder of empty files. The real tests show that TensorFlow accepts it."""

import json

import pytest
from conftest import linux_only

from tfenv.backends.layout import Layout
from tfenv.catalog import recipes
from tfenv.env import journal, ownfiles, turns, wiring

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
    with turns.turn(layout.prefix), journal.changing(layout.prefix) as steps:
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
