"""Keeps each wheel unpacked in the cache, in place of its download, and copies its files from there.

uv installs only from an archive that is still there, which would keep every byte twice. So a wheel is split. The files
that are installed as they are get copied by tfenv. uv gets the rest, its metadata and scripts, as a small wheel.
"""

from __future__ import annotations

import csv
import hashlib
import io
import json
import os
import zipfile
from collections.abc import Iterable
from concurrent.futures import CancelledError, ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from tfenv import paths
from tfenv.errors import InstallError
from tfenv.install import copies, unzip
from tfenv.install.layout import Layout
from tfenv.locks.package import Package
from tfenv.net import fetch
from tfenv.net.fetch import Store
from tfenv.paths import sha256_of

SITE, PREFIX = "site", "prefix"  # the folders of an unpacked wheel, named for where their files go
_DATA_FOLDERS = {"purelib": SITE, "platlib": SITE, "data": PREFIX}
_INDEX = "index.json"


@dataclass(frozen=True)
class Unpacked:
    folder: Path
    stub: Path  # the wheel for uv
    files: dict[str, list[list[str]]]  # for SITE and PREFIX, rows as in RECORD

    def place(self, staged: Layout, *, share: bool) -> None:
        for top, destination in ((SITE, staged.site_packages), (PREFIX, staged.prefix)):
            copies.place(self.folder / top, [row[0] for row in self.files[top]], destination, share=share)

    def record(self, staged: Layout) -> bytes:
        """The lines that RECORD needs for the files that `place` puts there."""
        up = paths.relative(staged.prefix, staged.site_packages)
        return as_csv([*self.files[SITE], *([f"{up}/{path}", *rest] for path, *rest in self.files[PREFIX])])


def is_kept(package: Package) -> bool:
    """A wheel that was built here is given to uv whole."""
    return package.filename.endswith(".whl")


def folder_of(store: Store, package: Package) -> Path:
    return store.cache.wheels / package.sha256


def has(store: Store, package: Package) -> bool:
    return (folder_of(store, package) / _INDEX).is_file()


def read(store: Store, package: Package) -> Unpacked | None:
    """None if its own parts are gone or damaged. The files are checked once they are placed."""
    folder = folder_of(store, package)
    try:
        index = json.loads((folder / _INDEX).read_bytes())
        files, stub = (folder / "files.json").read_bytes(), folder / package.filename
        if index == {"files": hashlib.sha256(files).hexdigest(), "stub": sha256_of(stub)}:
            return Unpacked(folder, stub, json.loads(files))
    except (OSError, ValueError):
        pass
    return None


def unpack(store: Store, package: Package) -> None:
    """The caller holds the download's lock, and has checked its hash."""
    draft = store.cache.scratch / package.sha256[:12]
    paths.delete(draft)
    draft.mkdir()
    try:
        with zipfile.ZipFile(store.path(package)) as wheel, zipfile.ZipFile(draft / package.filename, "w") as stub:
            files = _split(store, wheel, stub, draft)
    except (zipfile.BadZipFile, ValueError, csv.Error, IsADirectoryError, NotADirectoryError, FileExistsError) as error:
        raise InstallError("install-failed", f"{package.filename} is not a valid wheel", found=str(error)) from None
    (draft / "files.json").write_text(json.dumps(files))
    index = {"files": sha256_of(draft / "files.json"), "stub": sha256_of(draft / package.filename)}
    (draft / _INDEX).write_text(json.dumps(index))
    forget(store, package)
    store.cache.wheels.mkdir(exist_ok=True)
    draft.rename(folder_of(store, package))


def forget(store: Store, package: Package) -> None:
    folder = folder_of(store, package)
    (folder / _INDEX).unlink(missing_ok=True)
    paths.delete(folder)


def _split(store: Store, wheel: zipfile.ZipFile, stub: zipfile.ZipFile, draft: Path) -> dict[str, list[list[str]]]:
    members = {member.filename: member for member in wheel.infolist() if not member.is_dir()}
    records = [name for name in members if name.partition(".dist-info/")[2] == "RECORD" and name.count("/") == 1]
    if len(records) != 1:
        raise ValueError(f"it has {len(records)} .dist-info/RECORD files")
    own_name = records[0].removesuffix(".dist-info/RECORD")
    rows = csv.reader(io.StringIO(wheel.read(records[0]).decode()))
    stated = {row[0]: row[1:3] for row in rows if len(row) >= 3}

    files: dict[str, list[list[str]]] = {SITE: [], PREFIX: []}
    in_stub, made, targets = [[records[0], "", ""]], set(), {}
    root = os.fspath(paths.unlimited(draft))
    for name, member in members.items():
        if not paths.stays_inside(os.path.normpath(name)) or ".." in name.replace("\\", "/").split("/"):
            raise ValueError(f"{name} is outside it")
        digest, size = stated.get(name, ["", ""])
        if size not in ("", str(member.file_size)):
            digest = ""  # The file was changed after RECORD was written, as when a wheel is repaired.
        top, path = _place(name, own_name)
        if top:
            target = os.path.normpath(f"{root}/{top}/{path}")
            if (folder := target.rpartition(os.sep)[0]) not in made:
                os.makedirs(folder, exist_ok=True)  # noqa: PTH103 (pathlib would double the time of this loop)
                made.add(folder)
            targets[target] = member
            files[top].append([path, digest, str(member.file_size)])
        elif name != records[0]:
            copy = zipfile.ZipInfo(name)
            copy.external_attr, copy.create_system = member.external_attr, member.create_system
            with stub.open(copy, "w") as destination:
                destination.writelines(unzip.chunks(wheel, member))
            in_stub.append([name, digest, str(member.file_size)])
    stub.writestr(zipfile.ZipInfo(records[0]), as_csv(in_stub))
    _extract_all(store, wheel, targets)
    return files


def _place(name: str, own_name: str) -> tuple[str | None, str]:
    """The folder that a member is unpacked in, and its path there. No folder: it is for uv to install."""
    first, _, rest = name.partition("/")
    if first == f"{own_name}.dist-info":
        return None, name
    if first.lower() == f"{own_name}.data".lower():
        kind, _, path = rest.partition("/")
        return _DATA_FOLDERS.get(kind) if path else None, path
    return SITE, name


def _extract_all(store: Store, wheel: zipfile.ZipFile, targets: dict[str, zipfile.ZipInfo]) -> None:
    """Large files get a thread each. Otherwise the last wheel to arrive, often cuDNN, would keep one core busy."""

    def extract_apart(target: str) -> None:
        with zipfile.ZipFile(wheel.filename or "") as own:
            _extract(store, own, targets[target], target)

    large = [target for target, member in targets.items() if member.compress_size >= fetch.LARGE]
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        apart = pool.map(extract_apart, sorted(large, key=lambda target: -targets[target].compress_size))
        for target, member in targets.items():
            if member.compress_size < fetch.LARGE:
                _extract(store, wheel, member, target)
        list(apart)


def _extract(store: Store, wheel: zipfile.ZipFile, member: zipfile.ZipInfo, target: str) -> None:
    with paths.create(target, executable=bool((member.external_attr >> 16) & 0o111)) as file:
        for chunk in unzip.chunks(wheel, member):
            if store.client.cancelled.is_set():
                raise CancelledError
            file.write(chunk)


def as_csv(rows: Iterable[list[str]]) -> bytes:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(rows)
    return text.getvalue().encode()
