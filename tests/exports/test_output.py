"""Locks, bundles, exports and cached repodata are written whole or not at all, and only over tfenv's own files."""

import gzip
import json
import os
import threading
from pathlib import Path

import pytest
from conftest import installed, linux_only, spawn, start, toy_request

from tfenv.locks.files import read
from tfenv.net.fetch import bundle_name

TWO = 'tf = "2.9"\npackages = ["pandas"]\n[targets.lab]\ndriver = "470.82"\n[targets.laptop]\nplatform = "win-64"\n'


def tree(folder):
    return {path: path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()}


@linux_only
@pytest.mark.parametrize(
    "harm",
    [lambda data: b"", lambda data: data[: len(data) // 2], lambda data: b"<html>", lambda data: b"{}"],
    ids=["empty", "cut", "page", "nothing"],
)
def test_bad_repodata_is_not_kept(cli, server, harm):
    server.harm_repodata = harm
    cli("lock", *toy_request("conda"), code=4)
    server.harm_repodata = None
    cli("lock", *toy_request("conda"))
    server.requests.clear()
    cli("lock", *toy_request("conda"), "--upgrade")
    assert not [path for path, _ in server.requests if "repodata" in path]


@linux_only
def test_gzip_encoded_repodata_is_read(cli, server):
    server.harm_repodata = gzip.compress
    assert cli("lock", *toy_request("conda"), "--json").json["changed"]


@linux_only
def test_two_bundles_into_one_folder_leave_one_that_is_whole(cli, server, toy_lock):
    runs = [start("bundle", "--lock", toy_lock("conda", package), "-o", "usb") for package in ("pandas", "tool")]
    assert [run.communicate() and run.returncode for run in runs] == [0, 0]
    cli("cache", "clean")
    cli("create", "--lock", "usb", "--offline", "--no-verify", "-p", "env")
    assert len({"pandas", "tool"} & installed("env").keys()) == 1
    listed = json.loads(Path("usb/tfenv-bundle.json").read_text())["files"]
    assert {path.relative_to("usb").as_posix() for path in tree("usb")} == {*listed, "tfenv-bundle.json"}


def test_ctrl_c_at_any_point_of_a_bundles_swap_leaves_a_bundle(cli, toy_lock, toy_python, backend, monkeypatch):
    locks = toy_lock(backend, "pandas"), toy_lock(backend, "tool")
    cli("bundle", "--lock", locks[0], "-o", "usb")
    Path("usb/conda-forge/notes.txt").write_text("mine")
    replace, held = os.replace, set()
    for moment in range(1, 40):
        left = [moment]

        def interrupted(source, destination, left=left):
            left[0] -= "usb" in str(destination)
            if left[0] == 0:
                left[0] = -1
                raise KeyboardInterrupt
            replace(source, destination)

        with monkeypatch.context() as patch:
            patch.setattr(os, "replace", interrupted)
            patch.setattr(Path, "replace", lambda self, target: interrupted(self, target) or Path(target))
            code = cli("bundle", "--lock", locks[1], "-o", "usb", code=None).code
        lock = read(next(Path("usb").glob("*lock.toml" if backend == "pip" else "conda-lock.yml")))
        assert all(Path("usb", bundle_name(package)).is_file() for package in lock.packages)
        held.add((code, "tool" in lock.requested))
        if code == 0:
            break
    assert held == {(130, False), (130, True), (0, True)}
    assert Path("usb/conda-forge/notes.txt").read_text() == "mine" and not list(Path("usb").glob("pandas*"))


def test_lock_saves_every_platform_or_none(cli, server, monkeypatch):
    Path("tfenv.toml").write_text(TWO)
    cli("lock")
    before = tree("lockfiles")
    Path("tfenv.toml").write_text(TWO.replace("pandas", "tool"))
    replace, failed = Path.replace, []

    def full_on_windows(self, target):
        if "win-64" in str(target) and not failed:
            failed.append(target)
            raise OSError(28, "No space left on device")
        return replace(self, target)

    monkeypatch.setattr(Path, "replace", full_on_windows)
    assert cli("lock", "--json", code=5).cause == "disk-full" and tree("lockfiles") == before


@linux_only
@pytest.mark.parametrize("text", ['lock-version = "1.0"\ncreated-by = "uv"\npackages = []\n', "not [ toml"])
def test_another_tools_lock_is_never_overwritten(cli, server, text):
    cli("lock", *toy_request("conda"))
    theirs = Path("lockfiles/linux-64/pylock.toml")
    theirs.write_text(text)
    before = tree("lockfiles")
    assert cli("lock", *toy_request("pip"), "--json", code=2).cause == "bad-lock" and tree("lockfiles") == before
    Path("lockfiles/linux-64/conda-lock.yml").unlink()
    assert cli("lock", *toy_request("pip"), "--upgrade", "--json", code=2).cause == "bad-lock"
    assert theirs.read_text() == text


@linux_only
def test_export_writes_into_a_pipe(cli, toy_lock, backend):
    export, got = ["export", "--lock", toy_lock(backend), "--format", "requirements", "-o"], []
    os.mkfifo("pipe")
    reader = threading.Thread(target=lambda: got.append(Path("pipe").read_text()), daemon=True)
    reader.start()
    cli(*export, "pipe")
    reader.join(30)
    assert Path("pipe").is_fifo() and "numpy==2.1.0" in got[0]
    assert spawn(*export, "/dev/stdout").out.startswith(got[0])


@linux_only
def test_no_output_goes_through_a_link_in_a_project(cli, toy_lock, toy_python, home):
    lock = toy_lock()
    export = ["export", "--lock", lock, "--format"]
    Path(".git").mkdir()
    Path("file").symlink_to(home / "file")
    for name in ("out", "Dockerfile.tfenv"):
        Path(name).symlink_to(home / "folder")
    (home / "folder").mkdir()
    for words in (
        [*export, "requirements", "-o", "file"],
        [*export, "requirements", "-o", "out/pins.txt", "--force"],
        [*export, "dockerfile", "-o", "Dockerfile", "--force"],
        ["bundle", "--lock", lock, "-o", "out", "--force"],
        ["lock", *toy_request(), "-o", "out", "--force"],
    ):
        assert cli(*words, "--json", code=2).cause == "linked-path"
    cli(*export, "requirements", "-o", "file", "--force")
    assert not (home / "file").exists() and not list((home / "folder").iterdir())


@linux_only
@pytest.mark.parametrize("form", ["requirements", "environment", "explicit", "dockerfile", "apptainer"])
def test_an_export_replaces_only_an_unedited_export(cli, toy_lock, form):
    first, second = (["export", "--lock", toy_lock("conda", name), "--format", form] for name in ("pandas", "tool"))
    file = Path("out")
    file.write_text("mine")
    assert cli(*first, "-o", file, "--json", code=2).cause == "file-exists"
    assert not Path("out.tfenv").exists()
    cli(*first, "-o", file, "--force")
    file.write_bytes(file.read_text().replace("\n", "\r\n").encode("utf-16"))
    cli(*second, "-o", file)
    edited = file.read_text() + "mine\n"
    file.write_text(edited)
    assert cli(*first, "-o", file, "--json", code=2).cause == "file-exists"
    assert file.read_text() == edited


def test_an_export_with_no_checksum_is_replaced_only_by_the_same_export(cli, toy_lock):
    export = ["export", "--lock", toy_lock(), "--format", "requirements", "-o", "out"]
    cli(*export)
    stamped = Path("out").read_text()
    plain = "".join(line for line in stamped.splitlines(keepends=True) if "checksum" not in line)
    Path("out").write_text(plain + "mine\n")
    assert "--force" in cli(*export, code=2).err
    Path("out").write_text(plain)
    cli(*export)
    assert Path("out").read_text() == stamped


@pytest.mark.parametrize("has_hashes", [True, False])
@pytest.mark.parametrize("name", ["pandas-1.0-py3-none-any.whl", "pylock.toml", "python-lock.yml"])
def test_a_bundle_keeps_a_file_of_its_own_that_was_changed(cli, toy_lock, toy_python, name, has_hashes):
    def bundle(package, *more, code=0):
        cli("bundle", "--lock", toy_lock("pip", package), "-o", "usb", *more, code=code)

    bundle("pandas")
    manifest = json.loads(Path("usb/tfenv-bundle.json").read_text())
    if not has_hashes:
        del manifest["sha256"]
        Path("usb/tfenv-bundle.json").write_text(json.dumps(manifest))
    original = Path("usb", name).read_bytes()
    Path("usb", name).write_bytes(original + b"# mine\n")
    before = tree("usb")
    bundle("tool", code=2)
    assert tree("usb") == before
    Path("usb", name).write_bytes(original if name.endswith(".whl") else original.replace(b"\n", b"\r\n"))
    bundle("tool")
    Path("usb/pylock.toml").write_text("mine")
    bundle("pandas", "--force")
    assert read(Path("usb/pylock.toml")).requested == ("pandas",)


@linux_only
def test_a_bundles_manifest_cannot_make_tfenv_delete_other_files(cli, toy_lock, toy_python, home):
    bundle = ["bundle", "--lock", toy_lock(), "-o", "usb"]
    cli(*bundle)
    (home / "notes").write_text("mine")
    Path("usb/out").symlink_to(home)
    Path("usb/tfenv-bundle.json").write_text(json.dumps({"format": 1, "entries": ["out/notes"]}))
    cli(*bundle, "--force", code=2)
    assert (home / "notes").exists()


@linux_only
@pytest.mark.parametrize("edit", ["# why\n{}", "mine = 1\n{}", "{}<<<<<<< HEAD\n"], ids=["comment", "key", "conflict"])
@pytest.mark.parametrize("change", [("pandas", "tool"), ('platform = "win-64"', 'driver = "470.82"')])
def test_an_edited_lock_is_replaced_or_deleted_only_by_force(cli, server, edit, change):
    Path("tfenv.toml").write_text(TWO)
    cli("lock")
    lock = Path("lockfiles/win-64/pylock.toml")
    lock.write_text(edit.format(lock.read_text()))
    edited = lock.read_text()
    Path("tfenv.toml").write_text(TWO.replace(*change))
    cli("lock", code=None)
    cli("lock", "--upgrade", code=None)
    assert lock.read_text() == edited
    cli("lock", "--force")
    cli("lock", "--check")


def test_a_lock_from_a_windows_checkout_is_replaced(cli, toy_lock, backend):
    lock = toy_lock(backend)
    lock.write_bytes(lock.read_text().replace("\n", "\r\n").encode("utf-8-sig") + b"\r\n")
    cli("lock", *toy_request(backend), "--with", "tool", "-o", lock.parent.parent)
    assert read(lock).requested == ("tool",)


def test_a_kernel_that_was_edited_or_is_anothers_stays(cli, toy_lock, home):
    create = ["create", "--lock", toy_lock("pip", "ipykernel"), "--name", "work", "--kernel", "--no-verify", "--json"]
    theirs = home / "kernels" / "tfenv-work" / "kernel.json"
    theirs.parent.mkdir(parents=True)
    theirs.write_text('{"argv": ["R"]}')
    spec = Path(cli(*create).json["kernel"], "kernel.json")
    edited = spec.read_text().replace('"VIRTUAL_ENV"', '"CUDA_VISIBLE_DEVICES": "1", "VIRTUAL_ENV"')
    spec.write_text(edited)
    cli(*create, "--force")
    assert spec.read_text() != edited
    spec.write_text(edited)
    assert "has been edited" in cli(*create).err
    assert "has been edited" in cli("remove", "work").err
    assert tree(home / "kernels") == {theirs: b'{"argv": ["R"]}', spec: edited.encode()}
