"""`explain` on today's faults: the cause, however the log was pasted, and a command that the resolver accepts."""

import html
import io
import json
import re
import shlex
import textwrap
import zipfile
from collections import Counter
from pathlib import Path

import pytest
from conftest import DATA
from hypothesis import given, settings
from hypothesis import strategies as st

from tfenv import explain
from tfenv.logs import causes
from tfenv.logs.logscan import squash
from tfenv.textfile import parse_toml

FAULTS = parse_toml((DATA / "faults" / "faults.toml").read_text())
MISSED = [json.loads(line) for line in (DATA / "missed-reports.jsonl").read_text(encoding="utf-8").splitlines()]
CUDART = "W dso_loader.cc:64] Could not load dynamic library 'libcudart.so.11.0'; dlerror: no such file\n"
CONTRIB = "ModuleNotFoundError: No module named 'tensorflow.contrib'"


def first(log, **options):
    cause = explain(log, **options).causes[0]
    return cause.cause, cause.command


def real_log(name):
    return (DATA / "faults" / f"{name}.log").read_text(encoding="utf-8")


def lines(change):
    return lambda log: "\n".join(map(change, log.split("\n")))


def cut(line):
    return "\n".join(line[start : start + 80] for start in range(0, len(line), 80))


PASTES = {
    "curled": lambda log: re.sub(r"'([^'\n]*)'", "\u2018\\1\u2019", re.sub(r'"([^"\n]*)"', "\u201c\\1\u201d", log)),
    "quoted twice": lines(lambda line: f"> > {line}"),
    "pytest": lines(lambda line: f"E   {line}"),
    "docker build": lines(lambda line: f"#9 4.512 {line}"),
    "markdown": lambda log: log.replace("_", "\\_").replace("Error:", "**Error:**"),
    "html": html.escape,
    "cut at 80": lines(cut),
    "wrapped": lines(lambda line: textwrap.fill(line, 72, break_on_hyphens=False, break_long_words=False)),
    "prose": lambda log: f"Hello, since Monday I get this:\n```\n{log}\n```\nAny idea? Thanks!",
    "utf-16": lambda log: io.BytesIO(log.replace("\n", "\r\n").encode("utf-16")),
}


@pytest.mark.parametrize("name", FAULTS)
def test_a_real_log_gets_its_cause_and_command_however_it_is_pasted(name):
    expected = FAULTS[name]["cause"], FAULTS[name]["command"]
    assert first(real_log(name)) == expected
    for paste, change in PASTES.items():
        assert first(change(real_log(name))) == expected, paste


@pytest.mark.parametrize("report", MISSED, ids=lambda report: report["id"])
def test_a_log_that_was_missed_gets_its_cause(report):
    assert first(report["log"])[0] == report["cause"]


def test_every_command_is_one_that_plan_accepts(cli):
    logs = [*(report["log"] for report in MISSED), *map(real_log, FAULTS)]
    commands = {cause.command for log in logs for cause in explain(log).causes if cause.command}
    assert len(commands) > 15
    for command in commands:
        cli("plan", *shlex.split(command)[2:], "--platform", "linux-64")


def test_a_sure_text_belongs_to_one_cause():
    owners = {(squash(" ".join(sign.present)), name) for name, entry in causes.table().items() for sign in entry.signs}
    counts = Counter(text for text, _ in owners)
    signs = [sign for entry in causes.table().values() for sign in entry.signs]
    sure = [squash(" ".join(sign.present)) for sign in signs if sign.clue.weight >= causes.SURE]
    assert len(sure) > 50 and [text for text in sure if counts[text] > 1] == []


@pytest.mark.parametrize(
    ("log", "cause", "options"),
    [
        ("module 'tensorflow._api.v2.train' has no attribute 'AdamOptimizer'", "tf1-code-on-tf2", "--tf 1.15"),
        ("tf.app.run()\nAttributeError: 'module' object has no attribute 'app'", "tf1-code-on-tf2", "--tf 1.15"),
        ("module 'tensorflow.compat' has no attribute 'v1'", "tensorflow-too-old", "--tf 1.15"),
        ("module 'tensorflow' has no attribute 'constant'", "tensorflow-damaged", "--tf 2.22"),
        ("No module named 'keras.engine'", "keras-mismatch", "--tf 2.12"),
        (
            "from keras.engine.topology import Layer\nModuleNotFoundError: No module named 'keras.engine'",
            "keras-mismatch",
            "--tf 2.5 --with 'keras<2.5'",
        ),
        (
            "tensorflow==2.17.1\nmodule 'keras._tf_keras.keras.layers' has no attribute 'experimental'",
            "keras-mismatch",
            "--tf 2.17 --keras 2",
        ),
        (
            "C:\\env\\Lib\\site-packages\\keras\\src\\x.py\nNo module named 'keras.preprocessing.text'",
            "keras-mismatch",
            "--tf 2.15 --cpu",
        ),
        ("/lib/python3.7/site-packages/x.py\n_ARRAY_API not found", "numpy-incompatible", "--tf 2.11 --python 3.7"),
        (f"compute capability: 8.6\n{CONTRIB}", "tf1-code-on-tf2", "--tf 1.15 --gpu 8.6"),
        (
            "import tensorflow_addons\nmodule 'tensorflow_core._api.v2.random' has no attribute 'Generator'",
            "companion-mismatch",
            "--tf 2.1 --with 'tensorflow-addons==0.9.*'",
        ),
        (
            "C:\\> pip\nNo matching distribution found for tensorflow-text",
            "companion-no-wheel",
            "--tf 2.10 --with 'tensorflow-text==2.10.*'",
        ),
        (
            'File "C:\\env\\site-packages\\tensorflow_addons\\__init__.py", line 2\nModuleNotFoundError: '
            "No module named 'keras.src.engine'",
            "companion-mismatch",
            "--tf 2.10 --with 'tensorflow-addons==0.18.*'",
        ),
        ("Unable to find installation candidates for tensorflow (2.9.1)", "python-unsupported", "--tf 2.9"),
        ("No matching distribution found for tensorflow==2.9.9", "no-such-release", "--tf 2.9"),
        (
            "The conflict is caused by:\n The user requested protobuf==3.20.0\n"
            " tensorflow 2.7.4 depends on protobuf<3.20 and >=3.9.2",
            "requirements-conflict",
            "--tf 2.7 --with protobuf",
        ),
        (
            "tensorflow 2.20.0\ndlopen(/Users/u/tensorflow-plugins/libmetal_plugin.dylib, 0x0006): Library not loaded",
            "metal-plugin-mismatch",
            "--tf 2.19 --with tensorflow-metal",
        ),
        ("tensorflow 2.15.0\nNo module named 'cv2'", "package-missing", "--tf 2.15 --with opencv-python"),
        ("tensorflow 2.12.0 on C:\\\nNum GPUs Available: 0", "windows-native-no-gpu", "--tf 2.10"),
        (
            "error libmamba Could not solve for environment specs\n numpy >=2 is requested",
            "requirements-conflict",
            None,
        ),
        ("Process finished with exit code 132 (interrupted by signal 4: SIGILL)", "cpu-no-avx", None),
        ("returned a non-zero code: 137", "host-memory-exhausted", None),
        ("ExitCode: 3221225477, Reason:", "native-crash", None),
        ("OMP: Error #15: Initializing libiomp5md.dll, but found it initialized", "framework-conflict", None),
        ("Could not find cuda drivers on your machine, GPU will not be used.", "gpu-not-used", None),
        (">>> tf.config.list_physical_devices('GPU')\n[]", "gpu-not-used", None),
    ],
)
def test_each_kind_of_fault(log, cause, options):
    assert first(log) == (cause, options and f"tfenv create {options}")


@pytest.mark.parametrize(
    "log",
    [
        "Process finished with exit code 0",
        "Could not find cuda drivers on your machine, GPU will not be used.\nCreated device /device:GPU:0 with 6 MB",
        CUDART + "failed call to cuInit: UNKNOWN ERROR (303)",
        "Requirement already satisfied: six in /lib/python3.9/site-packages\nSuccessfully installed tensorflow-2.15.1",
    ],
)
def test_these_are_healthy(log):
    assert explain(log).causes == ()


def test_what_stopped_the_program_outranks_the_warnings_above_it():
    ptx = "TensorFlow was not built with CUDA kernel binaries compatible with compute capability 9.0\n"
    assert first(ptx + CUDART + "Argument(s) not recognized: {'lr': 0.1}")[0] == "keras-mismatch"
    assert first(CUDART + "Segmentation fault")[0] == "native-crash"
    assert [cause.cause for cause in explain("Could not locate zlibwapi.dll\nAborted (core dumped)").causes] == [
        "cudnn-dependency-missing"
    ]
    assert explain(CUDART + "  model.fit(x)\nValueError: Shapes differ").unexplained == "ValueError: Shapes differ"


def test_a_missing_library_always_comes_with_a_version_or_says_that_none_is_shown():
    assert "CUDA 10.1" in explain("Could not load dynamic library 'cudart64_101.dll'").causes[1].fix
    several = explain(CUDART).causes[1].fix
    assert "CUDA 11.2" in several and "CUDA 11.8" in several
    assert "libcublas.so.9.2" in explain("ImportError: libcublas.so.9.2: cannot open shared object").causes[0].fix


@pytest.mark.parametrize(
    ("message", "page", "cause"),
    [
        ("Не найден указанный модуль.", "cp866", "msvc-runtime"),  # noqa: RUF001
        ("动态链接库(DLL)初始化例程失败。", "cp936", "cpu-no-avx"),
        ("Une routine d\u2019initialisation d\u2019une bibliothèque a échoué.", "utf-8", "cpu-no-avx"),
        ("Nie można odnaleźć określonego modułu.", "cp1250", "msvc-runtime"),
    ],
)
def test_windows_errors_in_other_languages_and_code_pages(message, page, cause):
    log = f"ImportError: DLL load failed while importing _pywrap_tensorflow_internal: {message}"
    assert first(io.BytesIO(log.encode(page)))[0] == cause


def test_a_traceback_that_leads_to_an_environment_here_gives_its_release(tmp_path):
    site = tmp_path / "my env" / "lib" / "python3.7" / "site-packages"
    (site / "tensorflow_cpu-1.15.0.dist-info").mkdir(parents=True)
    log = real_log("protobuf-4-on-1-15").replace("/opt/env/lib/python3.7/site-packages", site.as_posix())
    assert first(log)[1] == "tfenv create --tf 1.15 --cpu"


@pytest.mark.parametrize(
    ("team", "name", "command"),
    [
        ('tf = "2.19"\npython = "3.12"', "session-on-2", "tfenv add --tf 1.15 --python 3.7"),
        ('tf = "2.19"', "legacy-optimizer-on-keras-3", "tfenv add --keras 2"),
        (
            'tf = "2.15"\npackages = ["pandas", "tensorflow-probability==0.25.0"]',
            "probability-too-new",
            "tfenv add 'tensorflow-probability==0.23.*'",
        ),
        (
            'tf = "2.19"\npackages = ["tensorflow-probability==0.25.0"]',
            "tokenizer-on-keras-3",
            "tfenv add 'tensorflow-probability==0.23.*' --tf 2.15",
        ),
        ('tf = "2.15"', "numpy-2-on-2-15", "tfenv create"),
    ],
)
def test_in_a_project_the_command_is_what_differs_from_the_team_file(cli, team, name, command):
    Path("tfenv.toml").write_text(f'{team}\n[targets.lab]\nplatform = "linux-64"')
    found = cli("explain", DATA / "faults" / f"{name}.log", "--json").json["causes"][0]
    assert shlex.split(found["command"]) == shlex.split(command)


def test_a_target_with_its_own_release_is_changed_in_the_team_file_and_a_broken_one_is_left_out(cli):
    Path("tfenv.toml").write_text('tf = "2.19"\n[targets.lab]\nplatform = "linux-64"\ntf = "2.10"')
    cause = explain(CONTRIB, project=".").causes[0]
    assert cause.command is None and 'set tf = "1.15" for the target lab' in cause.fix
    Path("tfenv.toml").write_text("tf = ")
    Path("log").write_text(CONTRIB)
    said = cli("explain", "log")
    assert "tfenv create --tf 1.15" in said.out and "leaves the project out" in said.err


@pytest.mark.parametrize(
    ("version", "options"),
    [
        ("2.13.1", "--tf 2.13"),
        ("3.5.0", "--with keras>=3.5"),
        ("2.18.0", "--keras 2"),
        ("2.2.4", "--with keras==2.2.4"),
    ],
)
def test_a_model_says_what_wrote_it(cli, version, options):
    with zipfile.ZipFile("model.keras", "w") as archive:
        archive.writestr("metadata.json", json.dumps({"keras_version": version}))
    model = cli("explain", "model.keras", "--json").json["model"]
    assert model["written_by"] == f"Keras {version}" and options in " ".join(shlex.split(model["command"]))


def test_a_damaged_model_is_refused(cli):
    for content in (b"", b"PK\3\4"):
        Path("model.keras").write_bytes(content)
        assert cli("explain", "model.keras", "--json", code=2).cause == "unreadable-file"


PIECES = [
    *(line for report in MISSED for line in report["log"].split("\n")),
    *(
        "tensorflow==9.99.0",
        "tensorflow 0.12.1",
        "/lib/python3.99/",
        "compute capability: 0.0",
        "Driver Version: 000.00",
    ),
    *("Could not find a version that satisfies the requirement tensorflow", "tf-keras", "==1..", ">=,<", "~=2", "\n"),
    *("The conflict is caused by: tensorflow 7 depends on x", "a 1+ depends on tensorflow<0", "(from versions: 9.9)"),
    *("tensorflow 2.22.0 requires keras>9, but you have keras 1", "No module named 'keras.", "tf.", "'", "/Users/"),
]


@settings(max_examples=150)
@given(st.lists(st.sampled_from(PIECES), max_size=7), st.sampled_from(["", " ", "\n"]))
def test_no_mixture_of_lines_raises(pieces, joint):
    for cause in explain(joint.join(pieces)).causes:
        assert cause.command is None or cause.command.startswith("tfenv create")
