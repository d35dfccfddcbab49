"""Detection through the stand-in driver, nvidia-smi's output, and target files."""

import json
import re
import sys
from pathlib import Path

import pytest
from conftest import DATA, linux_only, output, spawn
from hypothesis import given
from hypothesis import strategies as st

from tfenv import Gpu, declare
from tfenv.target import smi, visibility

INSTANCE = "MIG-00000000-0000-0000-0000-000000000"
TWO = "GeForce GT 710,3.5,2048;NVIDIA RTX A6000,8.6,49140"


def under(folder, **settings):
    return {"LD_LIBRARY_PATH": str(folder), **{f"STANDIN_{name.upper()}": value for name, value in settings.items()}}


def test_detection_lists_every_gpu_and_its_json_is_a_target_file(driver, tmp_path):
    found = spawn("detect", "--json", env=under(driver, gpus=TWO))
    assert (found.json["driver"], found.json["driver_state"]) == ("460.89", "ok")
    assert found.json["gpus"][1] == {
        "name": "NVIDIA RTX A6000",
        "capability": "8.6",
        "memory_mib": 49140,
        "virtual_memory": True,
    }
    (tmp_path / "lab.json").write_text(found.out)
    (again,) = declare(files=[tmp_path / "lab.json"])
    assert (again.driver, [gpu.capability for gpu in again.gpus], again.glibc) == (
        "460.89",
        ["3.5", "8.6"],
        found.json["glibc"],
    )


def test_no_gpu_and_a_broken_driver_are_different_answers(driver):
    empty = spawn("detect", "--json", env=under(driver, gpus="")).json
    assert (empty["driver_state"], empty["gpus"]) == ("ok", [])
    assert spawn("detect", "--json", env=under(driver, nvml_error="9")).json["driver_state"] == "broken"
    assert spawn("plan", "--json", env=under(driver, nvml_error="18"), code=3).cause == "driver-library-mismatch"


def test_no_driver_is_an_answer(cli):
    assert cli("detect", "--json").json["driver_state"] == "missing"


def test_a_hidden_display_card_does_not_hold_the_plan_back(driver):
    settings = under(driver, gpus=TWO, driver="560.35") | {"CUDA_VISIBLE_DEVICES": "1"}
    assert spawn("plan", "--json", env=settings).json["tensorflow"] == "2.22.1"


def test_a_declared_gpu_replaces_the_detected_ones_behind_the_detected_driver(driver):
    planned = spawn("plan", "--gpu", "7.5", "--tf", "2.9", "--json", env=under(driver, gpus="RTX 5090,12.0,32000")).json
    assert (planned["backend"], planned["warnings"]) == ("conda", [])


@pytest.mark.parametrize(
    ("setting", "expected"),
    [
        (None, "ab"),
        ("", ""),
        ("-1", ""),
        ("1,0", "ba"),
        ("0,7,1", "a"),
        (" 1 ", "b"),
        ("GPU-b", "b"),
        ("GPU-", ""),
        ("x", ""),
        ("MIG-1", "a"),
    ],
)
def test_cuda_visible_devices_is_read_as_cuda_reads_it(setting, expected):
    gpus = tuple(Gpu(capability="7.5", name=name, uuid=f"GPU-{name}") for name in "ab")
    assert "".join(gpu.name for gpu in visibility.as_cuda_sees(smi.Reading(gpus=gpus), setting).gpus) == expected


@linux_only
def test_nvidia_smi_is_the_fall_back_when_there_is_no_nvml(tmp_path):
    tool = tmp_path / "nvidia-smi"
    tool.write_text(f"#!/bin/sh\n/bin/cat '{DATA / 'smi' / 'query.csv'}'\n")
    tool.chmod(0o755)
    (tmp_path / "libnvidia-ml.so.1").write_text("not a library")
    found = spawn("detect", "--json", env={"PATH": str(tmp_path), "LD_LIBRARY_PATH": str(tmp_path)}).json
    assert found["driver"] == "535.104.05"
    assert [(gpu["capability"], gpu["memory_mib"]) for gpu in found["gpus"]] == [("8.0", 40960), ("7.5", None)]


@linux_only
def test_under_wsl2_the_driver_is_found_in_its_own_folder(driver, tmp_path):
    script = (
        "import pathlib, platform, sys; from tfenv.target import probe; import tfenv\n"
        "platform.release = lambda: '5.15.153.1-microsoft-standard-WSL2'\n"
        "probe.WSL_LIBRARIES = pathlib.Path(sys.argv[1])\n"
        "found = tfenv.detect(); print(found.wsl, found.driver, found.windows_driver)"
    )
    assert output(sys.executable, "-c", script, driver) == "True 460.89 True"


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("linux", ("linux-64", "470.82.01", False)),
        ("windows", ("win-64", "536.25", False)),
        ("wsl", ("linux-64", "536.23", True)),
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le"])
def test_pasted_nvidia_smi_output_is_a_target(name, expected, encoding, tmp_path):
    path = tmp_path / "pasted.txt"
    path.write_bytes((DATA / "smi" / f"{name}.txt").read_text().replace("\n", "\r\n").encode(encoding))
    (target,) = declare(files=[path], gpus=["8.6"])
    assert (target.platform, target.driver, target.wsl) == expected


@given(st.data())
def test_no_cut_of_real_output_crashes_the_parser_or_invents_a_gpu(data):
    text = (DATA / "smi" / data.draw(st.sampled_from(["linux.txt", "query.csv"]))).read_text()
    cut = data.draw(st.integers(0, len(text)))
    reading = smi.parse(text[:cut] + data.draw(st.text(',|\n\r"\0 x', max_size=4)) + text[cut:])
    assert {gpu.capability for gpu in reading.gpus} <= {"8.0", "7.5"}


@pytest.mark.parametrize(
    "content",
    [
        [],
        {"gpus": 3, "driver": "535"},
        {"gpus": [{}], "driver": "535"},
        {"gpus": [], "driver": "11.2"},
        {"format": 2, "gpus": [], "driver": None},
    ],
)
def test_a_wrong_target_file_is_bad_input(content, tmp_path, cli):
    (tmp_path / "t.json").write_text(json.dumps(content))
    assert "error: " in cli("plan", "--target", "t.json", code=2).err


@pytest.mark.parametrize("filler", [" ", "\t", "\n", " \n", ", ", "| 0 "])
def test_no_pattern_is_given_a_long_line_or_a_run_of_blanks(filler, monkeypatch):
    """Patterns take quadratic time over those."""
    seen = []
    monkeypatch.setattr(smi, "_parse_report", lambda text: seen.append(text) or smi.Reading())
    smi.parse(f"| 0 {filler * 30_000} x\nDriver Version: 535.104.05")
    (text,) = seen
    assert max(map(len, text.splitlines())) <= smi.LONGEST_LINE and not re.search(r"\s\s", text)


def test_a_name_that_is_no_text_does_not_stop_detection(driver):
    found = spawn("detect", "--json", env=under(driver, gpus="\udcf8\udc95\udca0,8.6,12288")).json
    assert [(gpu["name"], gpu["capability"]) for gpu in found["gpus"]] == [("NVIDIA GPU", "8.6")]


@pytest.mark.parametrize(
    ("settings", "visible", "capabilities", "unusable"),
    [
        ({"lost_gpu": "0"}, "1", ["8.6"], []),
        ({"lost_gpu": "0"}, None, ["8.6"], ["GPU 0 does not answer"]),
        ({"forbidden_gpu": "0"}, "0", ["8.6"], []),
        ({"forbidden_gpu": "1"}, None, ["3.5"], ["GPU 1 is closed to this user"]),
        ({"mig": "-1;3"}, None, ["8.6"], []),
        ({"mig": "2;2"}, f"{INSTANCE}201", ["8.6"], []),
        ({"mig": "2;2"}, "MIG-GPU-00000000-0000-0000-0000-000000000001/1/0", ["8.6"], []),
        ({"mig": "-1;3", "driver": "570.86"}, None, ["3.5", "8.6", "8.6", "8.6"], []),
        ({"mig": "-1;4", "mig_parts": "2", "driver": "570.86"}, "1", ["8.6", "8.6"], []),
        ({"mig": "3;3", "driver": "570.86"}, f"{INSTANCE}101,{INSTANCE}200,{INSTANCE}202", ["3.5", "8.6", "8.6"], []),
        ({"mig": "-1;0"}, None, ["3.5"], ["NVIDIA RTX A6000 is in MIG mode, with no instance for this user"]),
    ],
)
def test_lost_forbidden_and_partitioned_gpus_are_counted_as_cuda_does(
    driver, settings, visible, capabilities, unusable
):
    selection = {"CUDA_VISIBLE_DEVICES": visible} if visible else {}
    found = spawn("detect", "--json", env=under(driver, gpus=TWO, **settings) | selection).json
    assert (found["driver_state"], found["unusable_gpus"]) == ("ok", unusable)
    assert [gpu["capability"] for gpu in found["gpus"]] == capabilities


def test_it_is_a_fault_when_the_only_gpu_that_is_wanted_is_lost(driver):
    settings = under(driver, gpus=TWO, lost_gpu="1") | {"CUDA_VISIBLE_DEVICES": "1"}
    assert "GPU 1 does not answer" in spawn("plan", env=settings, code=3).err


@pytest.mark.parametrize(
    ("name", "offered", "release"),
    [("NVIDIA A10", "0", "2.21"), ("NVIDIA A10-4Q", "1", "2.22"), ("NVIDIA A10", "1", "2.22")],
)
def test_the_driver_is_asked_about_virtual_memory_and_a_saved_target_keeps_its_answer(driver, name, offered, release):
    machine = under(driver, gpus=f"{name},8.6,4096", virtual_memory=offered, driver="580.65.06")
    assert spawn("plan", "--json", env=machine).json["tensorflow"].startswith(release)
    Path("saved.json").write_text(spawn("detect", "--json", env=machine).out)
    assert spawn("plan", "--target", "saved.json", "--json").json["tensorflow"].startswith(release)
