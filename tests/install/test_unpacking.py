"""What the cache keeps, how it unpacks, and that damage to it never reaches an environment."""

import bz2
import io
import os
import random
import sys
import tarfile
import time
import zipfile
from pathlib import Path

import pytest
import toys
from conftest import linux_only, output, python_in, site_packages, toy_request
from hypothesis import given, settings
from hypothesis import strategies as st

from tfenv.install import archives, bunzip
from tfenv.net import fetch

BIG = {"pip": f"tensorflow_cpu-{toys.VERSION}-py3-none-any.whl", "conda": "pip-1.0-0.tar.bz2"}
BLOB = {"pip": "[lL]ib/**/tensorflow/blob", "conda": "share/pip/blob"}


def create(lock, prefix, *more):
    return ["create", "--lock", lock, "--prefix", prefix, "--no-verify", "--json", *more]


def blob(prefix, backend):
    return next(Path(prefix).glob(BLOB[backend]))


@pytest.fixture
def large_toys(monkeypatch):
    """The toys with a payload are treated as TensorFlow and cuDNN are."""
    monkeypatch.setattr("tfenv.net.fetch.LARGE", 500_000)
    monkeypatch.setattr("tfenv.net.fetch.KEPT_BELOW", 500_000)


def test_a_large_download_is_kept_only_unpacked_and_still_serves_offline_and_a_bundle(
    cli, server, toy_lock, backend, home, large_toys, monkeypatch
):
    lock = toy_lock(backend)
    cli(*create(lock, "first"))
    large = [file for file in (home / "cache").rglob("*") if file.stat().st_size > 500_000]
    assert {file.name for file in large} == {"blob"}
    cli("cache", "prune")
    cli(*create(lock, "second", "--offline"))
    assert blob("second", backend).read_bytes() == toys.PAYLOAD and len(server.ranges(BIG[backend])) == 1
    monkeypatch.setattr("tfenv.locks.files.interpreter_lock", lambda *_: Path("none"))  # The toy channel has its own.
    cli("bundle", "--lock", lock, "-o", "carried")
    assert next(Path("carried").rglob(BIG[backend])).stat().st_size > 500_000
    assert list((home / "cache").glob(f"*/files/*/{BIG[backend]}"))
    cli("cache", "prune")
    assert not list((home / "cache").glob(f"*/files/*/{BIG[backend]}"))


def test_a_solve_that_the_cache_cannot_serve_blames_offline_and_not_the_packages(cli, server):
    refused = cli("create", *toy_request(), "--offline", "--json", code=4)
    assert refused.cause == "offline" and "tfenv bundle" in refused.err and "loosen" not in refused.err


def test_a_script_that_an_entry_point_replaces_is_not_missed(cli, server, toy_lock):
    files = {"twice.py": "def main(): print('entry point')", "twice-1.0.data/scripts/twice": "#!python\n"}
    server.offer(toys.wheel("twice", "1.0", files, script="twice = twice:main"))
    assert "damaged" not in cli(*create(toy_lock("pip", "twice"), "env")).err
    assert output(python_in("env").with_name("twice")) == "entry point"
    assert ".data/" not in (site_packages("env") / "twice-1.0.dist-info" / "RECORD").read_text()


@pytest.mark.parametrize("harm", ["edited", "missing", "archive"])
def test_damage_to_the_cache_never_reaches_a_new_environment(cli, toy_lock, backend, home, harm, request):
    if harm == "missing":
        request.getfixturevalue("large_toys")
    lock = toy_lock(backend)
    cli(*create(lock, "first"))
    cached = next((home / "cache").glob({"pip": "**/tensorflow/blob", "conda": "**/pip/blob"}[backend]))
    if harm == "missing":
        cached.unlink()
    else:
        cached.write_bytes(bytes(len(toys.PAYLOAD)))
    if harm == "archive":
        archive = next((home / "cache").glob(f"*/files/*/{BIG[backend]}"))
        archive.write_bytes(bytes(archive.stat().st_size))
    cli(*create(lock, "second"))
    assert blob("second", backend).read_bytes() == toys.PAYLOAD
    assert cli(*create(lock, "first")).json["changed"] is False
    assert blob("first", backend).read_bytes() == toys.PAYLOAD


@pytest.mark.parametrize("part", ["index", "scripts/plain", "purelib/plain-1.0.dist-info/METADATA"])
def test_each_part_of_an_unpacked_wheel_is_checked(cli, server, toy_lock, home, part):
    server.offer(toys.wheel("plain", "1.0", {"plain-1.0.data/scripts/plain": "#!/bin/sh\necho plain\n"}))
    lock = toy_lock("pip", "plain")
    cli(*create(lock, "first"))
    file = next((home / "cache").glob("*/unpacked/*/scripts")).parent / part
    file.write_bytes(file.read_bytes().replace(b"plain", b"plaiN"))
    assert "copy of plain is damaged" in cli(*create(lock, "second")).err
    assert b"plaiN" not in python_in("second").with_name("plain").read_bytes()


@pytest.mark.parametrize(
    "files",
    [
        {"odd-1.0.data": ""},
        {"odd-1.0.data/scripts": ""},
        {"odd": "", "odd/a.py": ""},
        "odd = no-function",
        "../odd = a:b",
    ],
    ids=str,
)
def test_a_malformed_wheel_is_named(cli, server, files):
    server.offer(toys.wheel("odd", "1.0", script=files) if isinstance(files, str) else toys.wheel("odd", "1.0", files))
    refused = cli("create", *toy_request(), "--with", "odd", "-p", "env", "--no-verify", code=5)
    assert "odd-1.0-py3-none-any.whl is not a valid wheel" in refused.err


@linux_only
def test_scripts_start_from_a_prefix_with_a_space_and_pip_gets_its_pythons_name(cli, server):
    files = {"pip.py": "def main(): print('entry')", "Pip-2.0.data/scripts/own": "#!python\nimport pip; print('own')\n"}
    server.offer(toys.wheel("pip", "2.0", files, script="pip3.5 = pip:main"))
    cli("create", *toy_request(), "--with", "pip==2.0", "-p", "an env", "--no-verify")
    assert output("an env/bin/own") == "own"
    assert output(f"an env/bin/pip{toys.PYTHON}") == "entry"
    assert not Path("an env/bin/pip3.5").exists()


def test_another_packages_fault_costs_no_download(cli, server, toy_lock, large_toys):
    cli(*create(toy_lock(), "first"))
    server.offer(toys.wheel("broken", "1.0", {"broken-1.0.data/unknown/x": ""}))
    assert cli(*create(toy_lock("pip", "broken"), "second"), code=5).cause == "install-failed"
    assert server.ranges(BIG["pip"]) == []


def test_every_kind_of_file_in_a_wheel_lands_where_pip_would_remove_it_from(cli, server, toy_lock):
    data = "varied-1.0.data"
    files = {"varied/__init__.py": "def main(): print('ran')", "varied/tool": "#!/bin/sh\n", 'varied/a,"b".txt': "x"}
    files |= {f"{data}/purelib/pure.py": "", f"{data}/platlib/plat.py": "", f"{data}/data/share/varied/é.txt": "x"}
    files |= {f"{data}/scripts/plain": "#!python\nprint('plain')\n", f"{data}/headers/varied.h": ""}
    if os.name == "nt":
        del files['varied/a,"b".txt']
    server.offer(toys.wheel("varied", "1.0", files, script="varied = varied:main"))
    cli(*create(toy_lock("pip", "varied"), "env"))
    site = site_packages("env")
    assert (site / "pure.py").is_file() and (site / "plat.py").is_file() and Path("env/share/varied/é.txt").is_file()
    assert output(python_in("env").with_name("varied")) == "ran"
    if os.name != "nt":
        assert output("env/bin/plain") == "plain"
        assert os.access(site / "varied/tool", os.X_OK) and not os.access(site / "pure.py", os.X_OK)
    assert cli("doctor", "env", "--json").json["causes"] == []
    output(sys.executable, "-m", "pip", "--python", python_in("env"), "uninstall", "-y", "varied")
    left = [file for file in Path("env").rglob("*") if "varied" in str(file) or file.name in ("pure.py", "plain")]
    assert [file for file in left if file.is_file()] == []


@pytest.mark.parametrize("name", ["../out.py", "/out.py", "a/../../out.py", "evil-1.0.data/data/../../../out.py"])
def test_a_wheel_cannot_write_outside_its_place(cli, server, toy_lock, tmp_path, name):
    server.offer(toys.wheel("evil", "1.0", {name: "x"}))
    locked = cli("lock", "--tf", toys.RELEASE, "--cpu", "--python", toys.PYTHON, "--with", "evil", "-o", "l", "--json")
    refused = cli(*create(locked.json["locks"][0]["path"], "env"), code=5)
    assert "not a valid wheel" in refused.err and not list(tmp_path.rglob("out.py"))


@linux_only
def test_bytecode_is_copied_into_the_next_environment_unless_it_has_changed(cli, toy_lock, home):
    lock = toy_lock()
    cli("create", "--lock", lock, "--prefix", "first")
    name = next(site_packages("first").glob("tensorflow/__pycache__/__init__.*")).relative_to("first")
    cli(*create(lock, "second"))
    assert Path("second", name).read_bytes() == Path("first", name).read_bytes()
    kept = next((home / "cache").glob(f"**/tensorflow/__pycache__/{name.name}"))
    kept.write_bytes(kept.read_bytes()[:30])
    cli(*create(lock, "third"))
    output(python_in("third"), "-c", "import tensorflow")


_CONTENT = st.tuples(st.integers(0, 2**16), st.integers(0, 350_000), st.sampled_from([2, 16, 256]))


def content(seed, length, variety):
    return random.Random(seed).randbytes(length).translate(bytes(value % variety for value in range(256)))


@settings(max_examples=15)
@given(st.lists(_CONTENT.filter(lambda part: part[1]), min_size=1, max_size=3), st.sampled_from([1000, 1 << 22]))
def test_bzip2_gives_the_same_in_parallel(parts, read):
    streams = [content(*part) for part in parts]
    packed = b"".join(bz2.compress(stream, 1) for stream in streams)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(bunzip, "_READ", read * 17)
        assert b"".join(bunzip.chunks(io.BytesIO(packed))) == b"".join(streams)


@pytest.mark.parametrize("harm", [lambda data: data[:-5000], lambda data: data[:999] + b"x" + data[1000:], bytes.upper])
def test_damaged_bzip2_is_refused(harm):
    with pytest.raises(ValueError):
        b"".join(bunzip.chunks(io.BytesIO(harm(bz2.compress(content(1, 250_000, 256), 1)))))


@settings(max_examples=20)
@given(_CONTENT, st.sampled_from([1, 30]), st.sampled_from([zipfile.ZIP_DEFLATED, zipfile.ZIP_STORED]))
def test_a_zip_member_reads_as_zipfile_wrote_it(part, zeros, method):
    data, packed = content(*part) + bytes(zeros * part[1]), io.BytesIO()
    with zipfile.ZipFile(packed, "w", method, compresslevel=1) as archive:
        archive.writestr("member", data)
    with zipfile.ZipFile(packed) as archive:
        member = archive.getinfo("member")
        assert b"".join(archives.unzip(archive, member)) == data
        member.file_size += 1
        with pytest.raises(zipfile.BadZipFile):
            b"".join(archives.unzip(archive, member))


def tar_of(*members):
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w") as archive:
        for name, kind, value in members:
            member = tarfile.TarInfo(name)
            member.type, member.mtime, member.mode = kind, 1_600_000_000, 0o755 if "bin/" in name else 0o644
            if kind == tarfile.REGTYPE:
                member.size = len(value)
                archive.addfile(member, io.BytesIO(value))
            else:
                member.linkname = value
                archive.addfile(member)
    data = packed.getvalue()
    return (data[start : start + 70_001] for start in range(0, len(data), 70_001))


@linux_only
def test_a_tar_file_unpacks_with_its_links_modes_and_times(tmp_path):
    data, folder = content(1, 600_000, 256), tmp_path / "out"
    members = [
        ("./", tarfile.DIRTYPE, ""),
        ("lib/a.so", tarfile.SYMTYPE, "a.so.1"),
        ("lib/a.so.1", tarfile.REGTYPE, data),
    ]
    archives.untar(tar_of(*members, ("./bin/tool", tarfile.REGTYPE, b"")), folder)
    assert (folder / "lib/a.so").is_symlink() and (folder / "lib/a.so").read_bytes() == data
    assert (folder / "lib/a.so.1").stat().st_mtime == 1_600_000_000
    assert os.access(folder / "bin/tool", os.X_OK) and not os.access(folder / "lib/a.so.1", os.X_OK)


@pytest.mark.parametrize(
    "members",
    [
        [("../out", tarfile.REGTYPE, b"x")],
        [("a/../../out", tarfile.REGTYPE, b"x")],
        [("up", tarfile.SYMTYPE, ".."), ("up/out", tarfile.REGTYPE, b"x")],
        [("up", tarfile.SYMTYPE, ".."), ("up/out", tarfile.SYMTYPE, "x")],
        [("out", tarfile.LNKTYPE, "../other")],
        [("out", tarfile.FIFOTYPE, "")],
    ],
)
def test_a_tar_file_cannot_write_outside_its_folder(tmp_path, members):
    with pytest.raises((ValueError, OSError)):
        archives.untar(tar_of(*members), tmp_path / "place" / "package")
    assert not os.path.lexists(tmp_path / "place" / "out")


def test_py_rattler_links_from_the_copy_that_tfenv_unpacked(cli, toy_lock, home, large_toys, monkeypatch):
    def marked(chunks, folder):
        extract(chunks, folder)
        (folder / "mark").touch()

    extract = archives.untar
    monkeypatch.setattr(archives, "untar", marked)
    cli(*create(toy_lock("conda"), "env"))
    (mark,) = (home / "cache").rglob("mark")
    assert blob("env", "conda").read_bytes() == (mark.parent / BLOB["conda"]).read_bytes()


def test_only_the_public_index_has_its_pages_kept_when_no_header_says_so(cli, server, monkeypatch):
    def pages_read(folder):
        server.requests.clear()
        cli("lock", *toy_request(), "-o", folder)
        return len(server.requests)

    assert pages_read("first") and pages_read("mirrored")
    monkeypatch.setattr("tfenv.catalog.channels.public_index", lambda: f"{server.url}/simple/")
    assert pages_read("public") and not pages_read("again")


def test_tensorflow_is_compiled_while_other_packages_still_download(cli, server, home, monkeypatch):
    modules = {f"tensorflow/part{number}.py": "" for number in range(100)}
    server.offer(toys.tensorflow("tensorflow-cpu", toys.VERSION, modules))
    fetch_one = fetch._fetch_one

    def late(store, package):
        deadline = time.monotonic() + 60
        while package.name == "pandas" and not any(store.cache.scratch.glob("*/tensorflow/__pycache__/part0.*.pyc")):
            assert time.monotonic() < deadline
            time.sleep(0.05)
        fetch_one(store, package)

    monkeypatch.setattr(fetch, "_fetch_one", late)
    cli("create", *toy_request(), "--with", "pandas", "-p", "env", "--no-verify")
    compiled = next(site_packages("env").glob("tensorflow/__pycache__/part0.*"))
    before = compiled.stat()
    output(python_in("env"), "-c", "import tensorflow.part0")
    assert compiled.stat().st_ino == before.st_ino  # Python would have replaced a stale one.
