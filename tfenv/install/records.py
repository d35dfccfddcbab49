"""Reads what each installed package says of its own files: a wheel's RECORD, and conda's `conda-meta`."""

from __future__ import annotations

import base64
import binascii
import csv
import hashlib
import io
import json
import os
import sys
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path
from typing import NamedTuple

from packaging.utils import canonicalize_name

from tfenv import paths
from tfenv.install.layout import Installed, Layout, installed_in
from tfenv.locks.package import CONDA, PIP

_METADATA_FILES = (
    *("METADATA", "RECORD", "WHEEL", "INSTALLER", "REQUESTED", "direct_url.json", "uv_cache.json"),
    *("PKG-INFO", "SOURCES.txt", "dependency_links.txt", "entry_points.txt", "requires.txt", "top_level.txt"),
)
_LISTS = {".dist-info": "RECORD", ".egg-info": "installed-files.txt", ".json": ""}  # where the list of files is
_UNREADABLE = (OSError, ValueError, KeyError, TypeError, csv.Error)


class Entry(NamedTuple):
    path: str  # from the prefix
    size: int | None = None
    sha256: str | None = None


@dataclass(frozen=True, kw_only=True)
class Record:
    manager: str
    name: str
    version: str
    place: Path  # its JSON file, or its metadata folder
    entries: tuple[Entry, ...]
    whole: bool = True  # If its list of files is gone or unreadable, only its metadata is known to be its own.
    provides: frozenset[str] = frozenset()  # the Python distributions among its files

    @cached_property
    def written_ns(self) -> int:
        """When its list of files was written. One with no list of its own counts as written after every file."""
        listing = _LISTS.get(self.place.suffix)
        if listing is None or not self.whole:
            return sys.maxsize
        return paths.unlimited(self.place / listing).stat().st_mtime_ns

    @property
    def label(self) -> str:
        return f"{self.name}-{self.version}"

    @property
    def key(self) -> tuple[str, str]:
        return self.manager, self.name


def read(layout: Layout) -> list[Record]:
    """Every package in the environment. A Python distribution that a conda package brought is part of that package."""
    site = os.path.relpath(layout.site_packages, layout.prefix)
    found = [_conda_record(file, site) for file in sorted((layout.prefix / "conda-meta").glob("*-*-*.json"))]
    from_conda = {_top_name(entry.path, site) for record in found for entry in record.entries}
    for installed in installed_in(layout.site_packages):
        if installed.folder.name not in from_conda:
            found.append(_python_record(installed, layout.prefix, site))
    return found


def paths_of(records: Iterable[Record]) -> set[str]:
    return {entry.path for record in records for entry in record.entries}


def digest(sha256: hashlib._Hash) -> str:
    """A file's hash as RECORD spells it."""
    return "sha256=" + base64.urlsafe_b64encode(sha256.digest()).rstrip(b"=").decode()


def _conda_record(file: Path, site: str) -> Record:
    name, version, _ = file.stem.rsplit("-", 2)
    listed = _entries(file, site)
    tops = {_top_name(entry.path, site) for entry in listed or ()}
    provides = {canonicalize_name(top.partition("-")[0]) for top in tops if top.endswith((".dist-info", ".egg-info"))}
    return Record(
        manager=CONDA,
        name=name,
        version=version,
        place=file,
        entries=(Entry(f"conda-meta{os.sep}{file.name}"), *(listed or ())),
        whole=listed is not None,
        provides=frozenset(provides),
    )


def _python_record(installed: Installed, prefix: Path, site: str) -> Record:
    folder = installed.folder
    entries = listed = _entries(folder, site)
    if entries is None:
        own = [folder / name for name in _METADATA_FILES] if folder.is_dir() else [folder]
        entries = tuple(Entry(os.path.relpath(file, prefix)) for file in own if file.is_file())
    return Record(
        manager=PIP,
        name=installed.name,
        version=installed.version,
        place=folder,
        entries=entries,
        whole=listed is not None,
        provides=frozenset([installed.name]),
    )


def _entries(place: Path, site: str) -> tuple[Entry, ...] | None:
    """None if the package's list of files is gone or unreadable."""
    if place.suffix == ".egg-link":
        # `setup.py develop` lists the source folder in a file that all such installs share.
        return tuple(Entry(f"{site}{os.sep}{name}") for name in (place.name, "easy-install.pth"))
    try:
        return _parsed(paths.unlimited(place / _LISTS[place.suffix]).read_bytes(), place.name, site)
    except _UNREADABLE:
        return None


@lru_cache(maxsize=1024)  # A change reads every record several times, and most stay as they are.
def _parsed(content: bytes, name: str, site: str) -> tuple[Entry, ...]:
    entries = []
    if name.endswith(".json"):
        for item in json.loads(content)["paths_data"]["paths"]:
            sha256 = None
            if item["path_type"] == "hardlink":
                sha256 = item.get("sha256_in_prefix") or item.get("sha256")
            entries.append(Entry(os.path.normpath(item["_path"]), item.get("size_in_bytes"), sha256))
    elif name.endswith(".egg-info"):
        for line in filter(None, [*content.decode().splitlines(), _LISTS[".egg-info"]]):
            entries.append(Entry(os.path.normpath(f"{site}/{name}/{line}")))
    else:
        for path, stated, size in filter(None, csv.reader(io.StringIO(content.decode(), newline=""))):
            sha256 = _in_hex(stated[7:]) if stated.startswith("sha256=") else None
            entries.append(Entry(os.path.normpath(f"{site}/{path}"), int(size) if size else None, sha256))
    # No record can make a file outside the prefix part of the environment.
    return tuple(entry for entry in entries if paths.stays_inside(entry.path))


def _in_hex(digest: str) -> str:
    return binascii.a2b_base64(digest.replace("-", "+").replace("_", "/") + "==").hex()


def _top_name(path: str, site: str) -> str:
    """The name in site-packages that a path is at or under; empty for a path elsewhere."""
    if not path.startswith(site + os.sep):
        return ""
    return path[len(site) + 1 :].partition(os.sep)[0]
