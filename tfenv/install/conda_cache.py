"""Unpacks conda packages, each into a folder of its own, which py-rattler links from as a layer of its cache."""

from __future__ import annotations

import json
import os
import re
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import CancelledError
from pathlib import Path
from typing import Any

from tfenv import paths
from tfenv.engines import rattler
from tfenv.engines.failure import engine_error
from tfenv.install import archives, bunzip
from tfenv.locks.package import Package
from tfenv.net import fetch
from tfenv.net.fetch import Store
from tfenv.target.model import host_platform


def install(store: Store, packages: Sequence[Package], folder: Path, *, final_prefix: Path | None = None) -> None:
    """Link the packages into the folder. Any that is only downloaded is unpacked for this run alone."""
    job = {
        "action": "install",
        "platform": next((package.subdir for package in packages if package.subdir != "noarch"), host_platform()),
        "packages": [_job_entry(store, package) for package in packages],
        "folder": str(folder),
        "prefix": str(final_prefix or folder),
        "cache": str(store.cache.draft("conda")),
        "layers": {item.name: str(store.unpacked(item)) for item in packages if store.unpacked(item).is_dir()},
    }
    _run(store, job)


def is_whole(store: Store, package: Package) -> bool:
    """Whether the unpacked copy has all its files."""
    folder = store.unpacked(package) / package.stem
    try:
        json.loads((folder / "info" / "index.json").read_bytes())
        listed = json.loads((folder / "info" / "paths.json").read_bytes())["paths"]
        return all(os.path.lexists(folder / item["_path"]) for item in listed)
    except (OSError, ValueError, KeyError, TypeError):
        return False


def unpack(store: Store, folders: Mapping[Package, Path]) -> None:
    """Fill a new folder from each package, whose hash has been checked."""
    left = [package for package, folder in folders.items() if not _unpack_on_every_core(store, package, folder)]
    if left:
        pairs = [(str(store.path(package)), str(folders[package] / package.stem)) for package in left]
        _run(store, {"action": "unpack", "pairs": pairs})


def _unpack_on_every_core(store: Store, package: Package, folder: Path) -> bool:
    """For a large bzip2 file, which py-rattler would unpack on one. False leaves the package to py-rattler."""

    def content() -> Iterator[bytes]:
        with store.path(package).open("rb") as archive:
            for chunk in bunzip.chunks(archive):
                if store.client.cancelled.is_set():
                    raise CancelledError
                yield chunk

    if not package.filename.endswith(".bz2") or (package.size or 0) < fetch.LARGE:
        return False
    try:
        archives.untar(content(), folder / package.stem)
    except (ValueError, OSError):
        paths.delete(folder)
        return False
    return True


def _run(store: Store, job: Mapping[str, Any]) -> None:
    result = rattler.run(store.cache, job)
    if result.code:
        raise engine_error("the conda packages", result)


def _job_entry(store: Store, package: Package) -> dict[str, Any]:
    build = package.stem.rpartition("-")[2]
    number = re.search(r"(?:^|_)(\d{1,9})(?:_[a-z]\w*)?$", build)
    keys = ("name", "version", "filename", "subdir", "channel", "depends", "md5", "size")
    entry = {key: getattr(package, key) for key in keys}
    entry |= {"build": build, "build_number": int(number[1]) if number else 0}
    return entry | {"url": store.path(package).as_uri()}
