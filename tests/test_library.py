"""tfenv as a library: its values, errors, threads, and the text and addresses that it is given."""

import os
import pickle
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import filelock
import pytest
import toys
from conftest import output, toy_request
from hypothesis import given
from hypothesis import strategies as st

import tfenv
from tfenv import process
from tfenv.credentials import redact


def test_one_text_is_a_list_of_one():
    request = tfenv.Request(packages="pandas", channels="lab", conda="ffmpeg", groups={"dev": "pytest"})
    assert (request.packages, request.channels, request.conda) == (("pandas",), ("lab",), ("ffmpeg",))
    assert request.groups == {"dev": ("pytest",)} and hash(request) == hash(pickle.loads(pickle.dumps(request)))
    assert [gpu.capability for gpu in tfenv.declare(gpus="8.6", platform="win-64")[0].gpus] == ["8.6"]


def test_every_error_can_be_pickled():
    kinds = [kind for name in tfenv.__all__ if name.endswith("Error") and (kind := getattr(tfenv, name))]
    assert len(kinds) == 7
    for kind in kinds:
        more = {"result": {"status": "failed"}} if kind is tfenv.VerificationError else {}
        error = kind("cause", "message", found="found", hints=["hint"], **more)
        copy = pickle.loads(pickle.dumps(error))
        assert (type(copy), str(copy), copy.to_json()) == (kind, "message", error.to_json())


def test_dir_lists_the_api_and_no_module_hides_a_function():
    script = (
        "import pkgutil, tfenv; names = dir(tfenv)\n"
        "[__import__(f'tfenv.{found.name}') for found in pkgutil.iter_modules(tfenv.__path__)]\n"
        "print(*(name for name in names if name[0] != '_' and callable(getattr(tfenv, name))))"
    )
    assert (
        set(output(sys.executable, "-c", script).split())
        == set(tfenv.__all__)
        >= {"create", "lock", "verify", "export"}
    )


class Recorder(tfenv.Listener):
    def __init__(self):
        self.said, self.files = [], set()

    def say(self, message):
        self.said.append(message)

    def transfer(self, name, done, total):
        self.files.add(name)


def test_two_threads_have_their_own_listeners_and_one_failing_does_not_stop_the_other(server, toy_lock, tmp_path):
    server.offer(toys.wheel("doomed", "1.0"))
    locks = {"good": toy_lock("pip", "pandas"), "bad": toy_lock("pip", "doomed")}
    server.faults["doomed-1.0-py3-none-any.whl"] = ["corrupt"]
    heard, started, gate = {name: Recorder() for name in locks}, threading.Barrier(2), tmp_path / "gate"
    waits = f"import os, time\nwhile not os.path.exists({str(gate)!r}): time.sleep(0.01)"

    def create(name):
        with tfenv.listening(heard[name]):
            started.wait()
            return tfenv.create(lock=locks[name], name=name, verify=False)

    with ThreadPoolExecutor(3) as pool:
        bystander = pool.submit(process.run, [sys.executable, "-c", waits])
        good, bad = (pool.submit(create, name) for name in locks)
        assert bad.exception().cause == "hash-mismatch" and good.result().changed
        gate.touch()
        assert bystander.result().code == 0
    assert any("Installing" in line for line in heard["good"].said)
    assert not any("Installing" in line for line in heard["bad"].said)
    assert "pandas-1.0-py3-none-any.whl" in heard["good"].files - heard["bad"].files


def test_a_helper_and_its_children_end_when_the_caller_is_killed(tmp_path):
    """The grandchild holds a mutex, which the system frees only when it has ended."""
    holds = (
        "import filelock, time; held = filelock.FileLock('alive'); held.acquire(); open('ready', 'w'); time.sleep(300)"
    )
    helper = [sys.executable, "-c", f"import subprocess, sys; subprocess.call([sys.executable, '-c', {holds!r}])"]
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    caller = subprocess.Popen([sys.executable, "-c", f"from tfenv import process; process.run({helper})"], **pipes)
    while not (tmp_path / "ready").exists():
        assert caller.poll() is None, caller.communicate()
        time.sleep(0.02)
    caller.kill()
    with filelock.FileLock("alive", timeout=60) as freed:
        assert freed.is_locked


def test_help_shows_no_ranges_and_completion_can_be_installed(cli):
    assert "--install-completion" in cli("--help").out
    for command in ("create", "verify", "doctor", "add"):
        said = cli(command, "--help").out
        assert "--verify-timeout SECONDS" in said and "<x" not in said
    assert cli("verify", "x", "--verify-timeout", "0", "--json", code=2).cause == "bad-usage"
    asked = {"_TFENV_COMPLETE": "complete_bash", "COMP_WORDS": "tfenv cr", "COMP_CWORD": "1"}
    assert output(sys.executable, "-m", "tfenv", env=asked | os.environ) == "create"


@pytest.mark.parametrize("encoding", ["shift-jis", "gbk", "euc-kr", "utf-16", "utf-32", "utf-8-sig"])
def test_a_comment_in_any_encoding_is_still_a_comment(tmp_path, encoding):
    (tmp_path / "r.txt").write_bytes("# \u8868 \u65e5\u672c \u306e\u30bd\r\npandas>=1\r\nscipy\r\n".encode(encoding))
    assert tfenv.read_requirements("r.txt") == ("pandas>=1", "scipy")


def test_a_binary_file_is_not_text(tmp_path):
    (tmp_path / "r.txt").write_bytes(toys.wheel("a", "1")[1])
    with pytest.raises(tfenv.InputError, match="not a text file"):
        tfenv.read_requirements("r.txt")


@given(
    st.text("ab1/:@#?%+.=", min_size=0, max_size=6),
    st.text("ab1/:@#?%+=", max_size=6),
    st.sampled_from(["https://", ""]),
)
def test_no_password_survives_whatever_it_holds(before, after, scheme):
    if "://" not in f"me:{before}" + after:
        assert "SECRET" not in redact(f"cannot fetch {scheme}me:{before}SECRET{after}@mirror.example/simple/ now")


@pytest.mark.parametrize(
    "text",
    [
        "git+https://git.example/lab/tools@v1.2",
        "git+ssh://git@git.example/tools.git@feature/x",
        "https://feeds.example/lab@Release/simple/",
        "http://localhost:8080/lab@Release/simple/",
        "file:///home/a@b.example/x",
        "C:\\Users\\a@b.example\\x",
        "git@git.example:lab/tools.git",
    ],
)
def test_an_address_with_no_secret_is_left_whole(text):
    assert redact(text) == text


@pytest.mark.parametrize("password", ["pa/ss", "p@ss/w#rd?", "caf\u00e9"])
def test_a_password_with_odd_characters_logs_in_and_is_never_shown(cli, server, backend, monkeypatch, password):
    server.login = f"me:{password}"
    url = server.url.replace("://", f"://me:{password}@")
    monkeypatch.setenv("TFENV_INDEX_URL", f"{url}/simple")
    monkeypatch.setenv("TFENV_CONDA_MIRROR", url)
    said = [cli("create", *toy_request(backend), "--no-verify")]
    server.login = "me:changed"
    cli("cache", "clean")
    said.append(cli("create", *toy_request(backend), "-n", "other", "--json", code=4))
    assert not any(part in item.out + item.err for item in said for part in ("me:", "/ss", "ss/", "caf"))


@pytest.mark.parametrize("variable", ["TFENV_INDEX_URL", "TFENV_CONDA_MIRROR", "PIP_EXTRA_INDEX_URL"])
@pytest.mark.parametrize(
    "address", ["me:hunter2@mirror.example/x", "hunter2@mirror.example", "mirror.example/t/hunter2/x"]
)
def test_an_address_with_no_scheme_is_refused_unseen(cli, monkeypatch, variable, address):
    monkeypatch.setenv(variable, address)
    refused = cli("create", *toy_request(), "--json", code=2)
    assert "has no scheme" in refused.err and "hunter2" not in refused.out + refused.err


# At the old speed each of these would take hours, so the test's only limit is the suite's.
def test_a_huge_line_of_addresses_is_explained():
    line = "No matching distribution found for tensorflow " + "https://a.example/x," * 50_000
    assert tfenv.explain(line).causes
    assert tfenv.explain(line.replace("x,", "x@y:")).causes


def test_a_project_file_of_blank_lines_is_passed_over(cli, tmp_path):
    (tmp_path / "pyproject.toml").write_bytes(b"\n" * 1_000_000)
    assert cli("plan", "--json").json["tensorflow"]
