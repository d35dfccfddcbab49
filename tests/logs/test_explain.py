"""`explain` names the labelled cause of each report, however the log was saved."""

import gzip
import io
import json
import random
import re
import textwrap
import tracemalloc

import pytest
from conftest import DATA

from tfenv import InputError, explain

REPORTS = [json.loads(line) for line in (DATA / "failure-reports.jsonl").read_text().splitlines()]
BY_ID = {report["id"]: report["log"] for report in REPORTS}


def names(log):
    return [cause.cause for cause in explain(log).causes]


def each_line(log, change):
    return "\n".join(map(change, log.split("\n")))


def hard_wrapped(line):
    return "\n".join(line[start : start + 80] for start in range(0, len(line), 80))


FORMS = {
    "powershell": lambda log: io.BytesIO(each_line(log, hard_wrapped).replace("\n", "\r\n").encode("utf-16")),
    "utf-16 with no mark": lambda log: io.BytesIO(log.encode("utf-16-be")),
    "crlf": lambda log: log.replace("\n", "\r\n"),
    "colour": lambda log: re.sub(r"(\w*Error|CUDNN|Could)", "\x1b[0;31m\\1\x1b[0m", log),
    "notebook": lambda log: each_line(
        each_line(log, hard_wrapped), lambda line: f"[I 10:02:03.456 NotebookApp] {line}"
    ),
    "word wrap": lambda log: each_line(log, lambda line: textwrap.fill(line, 80)),
    "no timestamps": lambda log: log.replace("2000-01-01 00:00:00.000000: ", ""),
}


@pytest.mark.parametrize("report", REPORTS, ids=lambda report: report["id"])
def test_the_first_cause_is_the_labelled_one_in_every_form(report):
    found = explain(report["log"])
    first = found.causes[0].cause if found.causes else "harmless" if found.harmless else None
    assert first in [report["cause"], *report["also_possible"] * (report not in REPORTS[:5])]
    assert all(cause.evidence.rstrip(".")[:40] in " ".join(report["log"].split()) for cause in found.causes)
    for name, change in FORMS.items():
        again = explain(change(report["log"]))
        assert [(cause.cause, cause.command) for cause in again.causes] == [
            (cause.cause, cause.command) for cause in found.causes
        ], name


@pytest.mark.parametrize("path", sorted((DATA / "healthy").glob("*.log")), ids=lambda path: path.stem)
def test_a_healthy_log_gives_no_cause(path):
    assert names(path) == []


@pytest.mark.parametrize(
    ("log", "releases"),
    [
        ("ImportError: Could not find 'cudnn64_6.dll'.", ("1.3", "1.4")),
        (
            "Successfully opened dynamic library libcudart.so.11.0\nCould not load dynamic library 'libcusolver.so.10'",
            ("2.4",),
        ),
        ("Could not load dynamic library 'cudart64_101.dll'", ("2.1", "2.2", "2.3")),
        ("Loaded runtime CuDNN library: 8.1.0 but source was compiled with: 8.6.0.", ("2.12", "2.13", "2.14")),
        ("Successfully installed tensorflow-2.10.1", ("2.10",)),
        ("Segmentation fault", ()),
    ],
)
def test_the_log_tells_the_release(log, releases):
    assert explain(log).releases == releases


def test_the_fix_fits_the_users_release_and_gpu():
    old = explain(BY_ID["tf1-wants-cudnn6"]).causes[0]
    assert "CUDA 8.0 and cuDNN 6.0 exactly" in old.fix and "download site" in old.fix
    assert old.command == "tfenv create --tf 1.13"
    assert explain(BY_ID["tf241-cudnn-dll-missing"]).causes[0].command == "tfenv create --tf 2.4"
    log = "Successfully opened dynamic library libcublas.so.10.0\nmajor: 8 minor: 6\nBlas GEMM launch failed"
    first = explain(log).causes[0]
    assert (first.cause, first.command) == ("gpu-too-new", "tfenv create --tf 1.15 --gpu 8.6")


def test_it_says_when_a_log_fits_several_causes_or_none(cli, tmp_path):
    (tmp_path / "several").write_text(BY_ID["hpc-module-resets-library-path"])
    (tmp_path / "none").write_text("")
    assert "several causes" in cli("explain", "several").out
    assert "no fault" in cli("explain", "none").out
    assert cli("explain", "absent", "--json", code=2).cause == "unreadable-file"


def test_a_message_is_found_across_chunks_with_flat_memory():
    step = b"Epoch 1/9 12/500 [=>....] - ETA: 3s - loss: 0.6931\r"
    filler = (step * 30_000)[: (1 << 20) - 30]
    peaks = []
    for chunks in (2, 8):
        log = io.BytesIO(filler + b"\nCould not create cudnn handle: CUDNN_STATUS_ALLOC_FAILED\n" + filler * chunks)
        tracemalloc.start()
        assert names(log) == ["gpu-memory-exhausted"]
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[1] < peaks[0] * 1.2


@pytest.mark.parametrize(
    "data",
    [
        random.Random(1).randbytes(5000),
        gzip.compress(REPORTS[0]["log"].encode()),
        b"\x7fELF\2\1\1" + bytes(999) + bytes(range(256)),
        bytes(500),
    ],
    ids=["random", "gzip", "elf", "zeros"],
)
def test_binary_input_is_refused(data):
    with pytest.raises(InputError, match="binary"):
        explain(io.BytesIO(data))


def test_evidence_holds_no_credential():
    found = explain("No module named 'tensorflow.contrib' at https://me:hunter2@mirror.example/x")
    assert "mirror.example" in found.causes[0].evidence and "hunter2" not in json.dumps(found.to_json())
