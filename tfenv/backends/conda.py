"""Links conda packages from the cache into a prefix, with py-rattler."""

from __future__ import annotations

import re
from collections.abc import Sequence
from pathlib import Path

from tfenv import paths
from tfenv.locks.model import Package
from tfenv.store import engines
from tfenv.store.download import sha256_of
from tfenv.store.failure import engine_error
from tfenv.store.fetch import Store
from tfenv.target.model import host_platform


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
        if copy := _repacked(store, package):
            records[-1] |= {"url": copy.as_uri(), "sha256": copy.stem.rpartition("-")[2], "size": copy.stat().st_size}
    platform = next((package.subdir for package in packages if package.subdir != "noarch"), host_platform())
    job = {
        "action": "install",
        "platform": platform,
        "packages": records,
        "prefix": str(prefix),
        "cache": str(store.cache.conda),
    }
    result = engines.rattler(store.cache, job)
    if result.code:
        raise engine_error("the conda packages", result)


def unpack(store: Store, package: Package) -> None:
    """Get a package into py-rattler's cache early, by linking it into a folder that is thrown away."""
    folder = store.cache.scratch / package.sha256[:8]
    if package.filename.endswith(".bz2") and not _repacked(store, package):
        draft = folder.with_suffix(".conda")
        job = {"action": "repack", "source": str(store.path(package)), "destination": str(draft)}
        if not engines.rattler(store.cache, job).code:  # Otherwise the original serves, only slower.
            kept = store.path(package).with_name("repacked") / f"copy-0-{sha256_of(draft)}.conda"
            kept.parent.mkdir(exist_ok=True)
            draft.replace(kept)
    install(store, [package], folder)
    paths.delete(folder)


def forget(store: Store, package: Package) -> None:
    """Delete the unpacked copy, so that the next install unpacks the download again."""
    paths.delete(store.path(package).with_name("repacked"))
    for item in store.cache.conda.glob(f"{package.stem}*"):
        if item.is_dir():
            paths.delete(item)


def _repacked(store: Store, package: Package) -> Path | None:
    """The quicker copy of a bz2 package, if there is one. Its name ends in its own hash, which py-rattler checks."""
    return next(store.path(package).parent.glob("repacked/*.conda"), None)
