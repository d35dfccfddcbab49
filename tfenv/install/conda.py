"""Links conda packages from the cache into a prefix, with py-rattler."""

from __future__ import annotations

import re
from collections.abc import Sequence
from pathlib import Path

from tfenv import paths
from tfenv.install.failure import engine_error
from tfenv.install.fetch import Store
from tfenv.locking.model import Package
from tfenv.net import engines


def install(store: Store, packages: Sequence[Package], prefix: Path) -> None:
    """Link scripts are not run. Those of NVIDIA's packages only print the licence notice, which tfenv prints."""
    records = []
    for package in packages:
        build = package.stem.rpartition("-")[2]
        number = re.search(r"(?:^|_)(\d{1,9})(?:_[a-z]\w*)?$", build)
        records.append(
            vars(package)
            | {"build": build, "build_number": int(number[1]) if number else 0, "url": store.path(package).as_uri()}
        )
    job = {"action": "install", "packages": records, "prefix": str(prefix), "cache": str(store.cache.conda)}
    result = engines.rattler(store.cache, job)
    if result.code:
        raise engine_error("the conda packages", result)


def unpack(store: Store, package: Package) -> None:
    """Get a package into py-rattler's cache early, by linking it into a folder that is thrown away."""
    folder = store.cache.scratch / package.sha256[:8]
    install(store, [package], folder)
    paths.delete(folder)


def forget(store: Store, package: Package) -> None:
    """Delete the unpacked copy, so that the next install unpacks the download again."""
    for item in store.cache.conda.glob(f"{package.stem}*"):
        if item.is_dir():
            paths.delete(item)
