"""Kills, bad networks, full disks, shared caches and damaged files, on both backends."""

import os
import shutil
import signal
import subprocess
import time
from pathlib import Path

import pytest
import toys
from conftest import linux_only, output, spawn, start

from tfenv import paths
from tfenv.env import prefix_mutex, preflight
from tfenv.errors import InputError

BIG = {"pip": f"tensorflow_cpu-{toys.VERSION}-py3-none-any.whl", "conda": "pip-1.0-0.tar.bz2"}


def command(lock, prefix="envs/main"):
    return ["create", "--lock", str(lock), "--prefix", str(prefix), "--no-verify", "--json"]


def has_pandas(prefix="envs/main"):
    """Also proves that the environment works."""
    script = "import importlib.util, numpy, tensorflow; print(bool(importlib.util.find_spec('pandas')))"
    return output(Path(prefix, "bin/python" if os.name != "nt" else "Scripts/python.exe"), "-c", script) == "True"


def litter(home):
    beside = [path.name for path in Path("envs").iterdir() if path.name != "main"]
    inside = [
        path
        for pattern in ("runs/*", "partial", "journal", "committed", "*.tmp")
        for path in home.parent.rglob(pattern)
    ]
    return beside + inside


def test_a_dropped_stalled_and_throttled_download_resumes(cli, server, toy_lock, backend, monkeypatch):
    lock, name = toy_lock(backend), BIG[backend]
    monkeypatch.setenv("TFENV_HTTP_TIMEOUT", "0.5")
    server.faults[name] = ["drop", 503, "stall", 429]
    said = cli(*command(lock)).err
    first, *later = server.ranges(name)
    offsets = [int(asked[6:-1]) for asked in later]
    assert first is None and len(offsets) == 4
    assert 0 < offsets[0] == offsets[1] < offsets[2] == offsets[3]
    assert "in 1 s: HTTP 429" in said and not has_pandas()


def test_a_download_resumes_in_the_next_run_even_if_range_is_ignored(cli, server, toy_lock, backend, home, monkeypatch):
    lock, name = toy_lock(backend), BIG[backend]
    monkeypatch.setenv("TFENV_HTTP_TIMEOUT", "0.5")
    server.faults[name] = ["drop", *[503] * 6]
    assert cli(*command(lock), code=4).cause == "download-failed"
    server.requests.clear()
    server.faults[name] = ["ignore-range"]
    cli(*command(lock))
    assert [asked is not None for asked in server.ranges(name)] == [True]
    assert not has_pandas() and not litter(home)


def test_a_wrong_hash_is_rejected_and_not_kept(cli, server, toy_lock, backend, home):
    lock = toy_lock(backend)
    server.faults[BIG[backend]] = ["corrupt"]
    assert cli(*command(lock), code=4).cause == "hash-mismatch"
    assert not list(home.rglob(BIG[backend])) and not Path("envs").exists()
    cli(*command(lock))


@linux_only
@pytest.mark.parametrize("how", ["SIGINT", "SIGKILL"])
def test_stopping_a_download_keeps_the_old_environment_and_the_bytes(cli, server, toy_lock, backend, home, how):
    cli(*command(toy_lock(backend)))
    name, data = toys.wheel("weighty", "1.0", {"weighty/blob": toys.PAYLOAD})
    server.offer((name, data))
    lock = toy_lock(backend, "pandas", "weighty")
    server.faults[name] = ["stall"]
    child = start(*command(lock), env={"TFENV_HTTP_TIMEOUT": "600"})
    assert server.stalled.wait(60)
    while not any(part.stat().st_size > 100_000 for part in home.glob("cache/*/files/*/partial") if part.exists()):
        time.sleep(0.05)
    child.send_signal(getattr(signal, how))
    _, said = child.communicate()
    assert child.returncode == {"SIGINT": 130, "SIGKILL": -9}[how] and "Traceback" not in said
    assert not has_pandas()
    cli(*command(lock))
    assert server.ranges(name)[-1] and has_pandas() and not litter(home)


def test_a_failed_install_brings_the_previous_environment_back(cli, server, toy_lock, backend, home):
    cli(*command(toy_lock(backend)))
    server.offer(toys.wheel("broken", "1.0", {"broken-1.0.data/unknown/x": ""}))
    assert cli(*command(toy_lock(backend, "broken", "pandas")), code=5).cause == "install-failed"
    assert not has_pandas() and not litter(home)


def test_too_little_disk_is_refused_with_the_sizes_before_downloading(cli, server, toy_lock, backend, monkeypatch):
    lock, usage = toy_lock(backend), shutil.disk_usage(".")
    monkeypatch.setattr(shutil, "disk_usage", lambda _: usage._replace(free=900_000))
    refused = cli(*command(lock), code=5)
    assert refused.cause == "disk-full" and " MB free" in refused.err and "900 kB" in refused.err
    assert server.requests == []


@pytest.fixture
def small_disk(tmp_path):
    folder = tmp_path / "envs"
    folder.mkdir()
    if subprocess.run(["mount", "-t", "tmpfs", "-o", "size=8m", "tmpfs", folder], capture_output=True).returncode:
        pytest.skip("needs the right to mount a small disk")
    yield folder
    subprocess.run(["umount", "-l", folder], check=True)


@linux_only
def test_a_disk_that_fills_midway_loses_nothing(cli, server, toy_lock, backend, small_disk, home, monkeypatch):
    assert "another filesystem" in cli(*command(toy_lock(backend))).err
    server.offer(toys.wheel("bulky", "1.0", {"bulky/data": bytes(9_000_000)}))
    monkeypatch.setattr(preflight, "require_space", lambda *_: None)  # as when another program takes the room
    assert cli(*command(toy_lock(backend, "bulky", "pandas")), code=5).cause == "disk-full"
    assert not has_pandas() and not litter(home)


def test_a_prefix_that_is_too_long_and_an_unwritable_cache_are_refused_up_front(
    cli, server, toy_lock, backend, tmp_path, monkeypatch
):
    lock = toy_lock(backend)
    long = Path("x" * 200, "y" * 100) if backend == "conda" else "x" * 240
    assert cli(*command(lock, long), code=2).cause == "prefix-too-long"
    (tmp_path / "file").touch()
    monkeypatch.setenv("TFENV_CACHE_DIR", str(tmp_path / "file" / "cache"))
    assert cli(*command(lock), code=5).cause == "cache-unwritable"
    assert server.requests == []


def test_the_windows_path_limit_is_checked_unless_long_paths_are_on():
    long = "C:\\" + "x" * 120
    preflight.check_windows_length(long, long_paths=True)
    preflight.check_windows_length(r"C:\Users\someone.with.a.long.name\tfenv\data\envs\tf-2.10", long_paths=False)
    with pytest.raises(InputError, match="260-character"):
        preflight.check_windows_length(long, long_paths=False)


def test_runs_on_one_prefix_take_turns_and_others_share_the_cache(server, toy_lock, backend):
    lock = toy_lock(backend)
    with prefix_mutex.held(paths.absolute("envs/main")):
        same = [start(*command(lock)) for _ in range(2)]
        for child in same:
            assert any("Waiting for another tfenv run" in line for line in child.stderr)
        other = start(*command(lock, "envs/other"))
    said = [child.communicate()[0] for child in (*same, other)]
    assert [child.returncode for child in (*same, other)] == [0, 0, 0]
    assert sorted('"changed": true' in text for text in said) == [False, True, True]
    assert len(server.ranges(BIG[backend])) == 1 and not has_pandas() and not has_pandas("envs/other")


@linux_only
def test_a_closed_pipe_gives_no_traceback():
    child = start("versions")
    child.stdout.close()
    assert child.stderr.read() == "" and child.wait() == 141


def test_a_console_that_is_not_utf_8_gives_no_traceback():
    said = spawn("verify", "\u74b0\u5883", env={"PYTHONIOENCODING": "cp437"}, code=2).err
    assert "no environment \\u74b0\\u5883" in said
