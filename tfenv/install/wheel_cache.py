"""Unpacks a wheel once, with pypa/installer, into a folder that every environment then copies its files from.

Scripts name their Python, so the folder keeps only what they are made from.
"""

from __future__ import annotations

import configparser
import csv
import hashlib
import json
import os
import zipfile
from collections.abc import Iterable, Iterator
from concurrent.futures import CancelledError, ThreadPoolExecutor
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import installer
from installer.destinations import WheelDestination
from installer.exceptions import InstallerError
from installer.records import RecordEntry
from installer.sources import WheelFile

from tfenv import paths, trees
from tfenv.catalog import runtimes
from tfenv.errors import InstallError
from tfenv.install import archives, records
from tfenv.locks.package import Package
from tfenv.net import fetch
from tfenv.net.fetch import Store

SITE = "purelib"
SCRIPTS = "scripts"
INDEX = "index"  # its checksum, then its content as JSON
# installer asserts that an entry point is well formed.
_INVALID = (InstallerError, AssertionError, configparser.Error, zipfile.BadZipFile, csv.Error, KeyError, ValueError)
_CLASHING = (IsADirectoryError, NotADirectoryError, FileExistsError)


@dataclass(frozen=True, kw_only=True)
class Unpacked:
    folder: Path  # with a folder for each of the wheel's schemes
    dist_info: str
    files: dict[str, list[list[str]]]  # by scheme, rows as in RECORD
    entry_points: list[list[Any]]


def read(folder: Path) -> Unpacked | None:
    """None if its index or a script is gone or damaged. The other files are checked once they are placed."""
    try:
        checksum, _, index = (folder / INDEX).read_bytes().partition(b"\n")
        if checksum != hashlib.sha256(index).hexdigest().encode():
            return None
        wheel = Unpacked(folder=folder, **json.loads(index))
        for path, digest, _size in wheel.files.get(SCRIPTS, ()):
            if records.digest(paths.hashed(paths.unlimited(folder / SCRIPTS / path))) != digest:
                return None
    except OSError:
        return None
    return wheel


def unpack(store: Store, file: Path, folder: Path) -> None:
    """Fill a new folder from a wheel whose hash has been checked."""
    destination = _Destination(folder)
    try:
        with zipfile.ZipFile(file) as archive:
            source = _Source(archive)
            installer.install(source, destination, {})
            _extract_all(store, archive, destination.members)
            files: dict[str, list[tuple[str, str, str]]] = {}
            for target, (scheme, path, member) in destination.members.items():
                digest = source.stated_digest(member) if scheme != SCRIPTS else ""
                digest = digest or records.digest(paths.hashed(Path(target)))
                files.setdefault(scheme, []).append((path, digest, str(member.file_size)))
    except (*_INVALID, *_CLASHING) as error:
        found = str(error) or "an entry point is malformed"
        raise InstallError("install-failed", f"{file.name} is not a valid wheel", found=found) from None
    _write_index(folder, source.dist_info_dir, files, destination.entry_points)


def unpack_runtime(store: Store, package: Package, folder: Path) -> None:
    """Only the wheel's C library, as a package of its own beside TensorFlow 1."""
    dist_info = f"{runtimes.FOLDER}-{package.version}.dist-info"
    metadata = f"Metadata-Version: 2.1\nName: {package.name}\nVersion: {package.version}\n"
    texts = {f"{dist_info}/METADATA": metadata, f"{dist_info}/WHEEL": "Wheel-Version: 1.0\nTag: py3-none-any\n"}
    paths.write_all({folder / SITE / path: text for path, text in texts.items()})
    rows = [(path, records.digest(hashlib.sha256(text.encode())), str(len(text))) for path, text in texts.items()]
    (folder / SITE / runtimes.FOLDER).mkdir()
    try:
        with zipfile.ZipFile(store.path(package)) as archive:
            source = _Source(archive)
            members: _Members = {}
            for member in map(archive.getinfo, runtimes.files()):
                path = f"{runtimes.FOLDER}/{member.filename.rpartition('/')[2]}"
                members[str(folder / SITE / path)] = (SITE, path, member)
                rows.append((path, source.stated_digest(member), str(member.file_size)))
            _extract_all(store, archive, members)
    except _INVALID as error:
        raise InstallError("install-failed", f"{package.filename} has no runtime in it", found=str(error)) from None
    _write_index(folder, dist_info, {SITE: rows}, [])


def _write_index(
    folder: Path, dist_info: str, files: dict[str, list[tuple[str, str, str]]], entry_points: list[list[str]]
) -> None:
    index = json.dumps({"dist_info": dist_info, "files": files, "entry_points": entry_points})
    (folder / INDEX).write_bytes(f"{hashlib.sha256(index.encode()).hexdigest()}\n{index}".encode())


class _Source(WheelFile):
    """As lenient as pip. It gives each member in place of its content, so that large ones can be inflated at once."""

    def __init__(self, archive: zipfile.ZipFile) -> None:
        super().__init__(archive)
        self._archive = archive

    @cached_property
    def data_dir(self) -> str:
        """Its name may be spelt otherwise than the wheel's."""
        expected = self.dist_info_dir.removesuffix(".dist-info") + ".data"
        tops = (name.partition("/")[0] for name in self._archive.namelist())
        return next((top for top in tops if top.lower() == expected.lower()), expected)

    @property
    def dist_info_filenames(self) -> list[str]:
        start = f"{self.dist_info_dir}/"
        return [name.removeprefix(start) for name in self._archive.namelist() if name.startswith(start)]

    def get_contents(self) -> Iterator[Any]:
        for member in self._archive.infolist():
            name = member.filename
            parts = name.replace("\\", "/").split("/")
            if member.is_dir() or "__pycache__" in parts[:-1]:
                continue
            if ".." in parts or not paths.stays_inside(os.path.normpath(name)):
                raise ValueError(f"{name} is outside it")
            if parts[0] == self.data_dir and (len(parts) < 3 or "" in parts):
                raise ValueError(f"{name} is in no folder of {self.data_dir}")
            yield (name, "", ""), member, False

    def stated_digest(self, member: zipfile.ZipInfo) -> str:
        """Empty if RECORD has none, or if the file was changed afterwards, as when a wheel is repaired."""
        digest, size = self._stated.get(member.filename, ("", ""))
        return digest if digest.startswith("sha256=") and size in ("", str(member.file_size)) else ""

    @cached_property
    def _stated(self) -> dict[str, tuple[str, str]]:
        rows = csv.reader(self.read_dist_info("RECORD").splitlines())
        return {row[0]: (row[1], row[2]) for row in rows if len(row) >= 3}


_Members = dict[str, tuple[str, str, zipfile.ZipInfo]]  # for each file to write: its scheme, its path there, its member


class _Destination(WheelDestination):
    """Notes where everything goes."""

    def __init__(self, folder: Path) -> None:
        self._top = trees.start(folder)
        self.members: _Members = {}
        self.entry_points: list[list[str]] = []

    def write_script(self, name: str, module: str, attr: str, section: str) -> RecordEntry:
        if any(sign in name for sign in "/\\:") or not name.strip("."):
            raise ValueError(f"the script {name} is outside it")
        self.entry_points.append([name, module, attr, section])
        return RecordEntry(name, None, None)

    def write_file(self, scheme: str, path: Any, stream: Any, is_executable: bool) -> RecordEntry:
        if scheme == "platlib":
            scheme = SITE
        self.members[self._top + os.path.normpath(f"/{scheme}/{path}")] = (scheme, path, stream)
        return RecordEntry(path, None, None)

    def finalize_installation(self, scheme: str, record_file_path: str, records: Iterable[object]) -> None:
        for folder in {target.rpartition(os.sep)[0] for target in self.members}:
            Path(folder).mkdir(parents=True, exist_ok=True)


def _extract_all(store: Store, archive: zipfile.ZipFile, members: _Members) -> None:
    """Large files get a thread each. Otherwise the last wheel to arrive, often cuDNN, would keep one core busy."""

    def extract(source: zipfile.ZipFile, target: str) -> None:
        member = members[target][2]
        with paths.create(target, executable=bool((member.external_attr >> 16) & 0o111)) as file:
            for chunk in archives.unzip(source, member):
                if store.client.cancelled.is_set():
                    raise CancelledError
                file.write(chunk)

    def extract_apart(target: str) -> None:
        with zipfile.ZipFile(archive.filename or "") as own:
            extract(own, target)

    sizes = {target: member.compress_size for target, (_, _, member) in members.items()}
    large = sorted((target for target in sizes if sizes[target] >= fetch.LARGE), key=lambda target: -sizes[target])
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        apart = pool.map(extract_apart, large)
        for target, size in sizes.items():
            if size < fetch.LARGE:
                extract(archive, target)
        list(apart)
