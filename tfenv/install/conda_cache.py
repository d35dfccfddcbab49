"""py-rattler's cache of unpacked conda packages, and the job that links from it."""

from __future__ import annotations

import json
import os
import re
from collections.abc import Iterator, Sequence
from concurrent.futures import CancelledError
from pathlib import Path
from typing import Any

from tfenv import paths
from tfenv.engines import rattler
from tfenv.engines.failure import engine_error
from tfenv.install import bunzip, untar
from tfenv.locks.package import Package
from tfenv.net.fetch import Store
from tfenv.target.model import host_platform

_FIRST_REVISION = (1).to_bytes(8, "big")


def install(store: Store, packages: Sequence[Package], folder: Path, *, final_prefix: Path | None = None) -> None:
    """Link the packages into the folder, unpacking any that need it."""
    job = {
        "action": "install",
        "platform": next((package.subdir for package in packages if package.subdir != "noarch"), host_platform()),
        "packages": [_job_entry(store, package) for package in packages],
        "folder": str(folder),
        "prefix": str(final_prefix or folder),
        "cache": str(store.cache.conda),
    }
    result = rattler.run(store.cache, job)
    if result.code:
        raise engine_error("the conda packages", result)


def has(store: Store, package: Package) -> bool:
    try:
        origin = _origin_file(store, package).read_bytes()
    except OSError:
        return False
    return origin.endswith(bytes.fromhex(package.sha256)) and (store.cache.conda / package.stem).is_dir()


def is_whole(store: Store, package: Package) -> bool:
    """Whether the unpacked copy has all its files."""
    folder = store.cache.conda / package.stem
    try:
        json.loads((folder / "info" / "index.json").read_bytes())
        listed = json.loads((folder / "info" / "paths.json").read_bytes())["paths"]
        return all(os.path.lexists(folder / item["_path"]) for item in listed)
    except (OSError, ValueError, KeyError, TypeError):
        return False


def unpack(store: Store, package: Package) -> None:
    """Get a package into the cache early. The caller holds the download's lock, and has checked its hash."""
    draft = store.cache.scratch / package.sha256[:8]
    if package.filename.endswith(".bz2"):
        try:
            _unpack_bzip2(store, package, draft)
            return
        except (ValueError, OSError):
            paths.delete(draft)  # py-rattler can do more, or else says what is wrong.
    install(store, [package], draft)
    paths.delete(draft)


def forget(store: Store, package: Package) -> None:
    _origin_file(store, package).unlink(missing_ok=True)
    paths.delete(store.cache.conda / package.stem)


def _unpack_bzip2(store: Store, package: Package, draft: Path) -> None:
    """Do on every core what py-rattler would do on one."""

    def content() -> Iterator[bytes]:
        with store.path(package).open("rb") as archive:
            for chunk in bunzip.chunks(archive):
                if store.client.cancelled.is_set():
                    raise CancelledError
                yield chunk

    untar.extract(content(), draft)
    forget(store, package)
    store.cache.conda.mkdir(exist_ok=True)
    draft.rename(store.cache.conda / package.stem)
    paths.write(_origin_file(store, package), _FIRST_REVISION + bytes.fromhex(package.sha256))


def _origin_file(store: Store, package: Package) -> Path:
    """py-rattler keeps it beside an unpacked copy. It holds a revision, then the hash of the archive."""
    return store.cache.conda / f"{package.stem}.lock"


def _job_entry(store: Store, package: Package) -> dict[str, Any]:
    build = package.stem.rpartition("-")[2]
    number = re.search(r"(?:^|_)(\d{1,9})(?:_[a-z]\w*)?$", build)
    keys = ("name", "version", "filename", "subdir", "channel", "depends", "md5", "sha256", "size")
    entry = {key: getattr(package, key) for key in keys}
    entry |= {"build": build, "build_number": int(number[1]) if number else 0}
    return entry | {"url": store.path(package).as_uri()}
