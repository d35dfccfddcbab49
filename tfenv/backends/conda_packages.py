"""Links conda packages from the cache into a prefix, with py-rattler."""

from __future__ import annotations

import os
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from tfenv import paths, progress, trees
from tfenv.backends import records
from tfenv.backends.layout import WINDOWS, Layout
from tfenv.catalog import recipes
from tfenv.dotted import numbers
from tfenv.errors import InputError
from tfenv.locks.package import Package
from tfenv.store import rattler
from tfenv.store.download import sha256_of
from tfenv.store.failure import engine_error
from tfenv.store.fetch import Store, fetch
from tfenv.target.model import host_platform

PREFIX_LIMIT = 255  # the room that conda packages leave for the prefix inside their binaries


def python_spec(python: str) -> str:
    """Ordinary CPython: conda-forge also has PyPy and free-threaded builds under the name `python`."""
    build = "cpython" if numbers(python) < (3, 13) else "cp" + python.replace(".", "")
    return f"python {python}.* *_{build}"


def check_prefix(prefix: Path, setting: str) -> None:
    length = len(os.fsencode(prefix))
    if length > PREFIX_LIMIT:
        message = f"conda packages need a path of at most {PREFIX_LIMIT} bytes"
        raise InputError("prefix-too-long", message, found=f"{length}: {prefix}", hints=[f"choose a shorter {setting}"])


def stage(store: Store, packages: Sequence[Package], python: Package, staged: Layout, prefix: Path) -> None:
    """Put the packages' files in `staged` as they would be in the prefix."""
    if python in packages or all(package.subdir != "noarch" for package in packages):
        install(store, packages, staged.prefix, final_prefix=prefix)
    else:
        # py-rattler places a noarch package by the Python that it links with it.
        fetch(store, [python])
        install(store, [*packages, python], staged.prefix, final_prefix=prefix)
        linked = records.read(staged)
        wanted = records.paths_of(record for record in linked if record.key != python.key)
        trees.delete_files(staged.prefix, records.paths_of(linked) - wanted)
    for script in _unrun_scripts(staged.prefix, packages):
        progress.say(f"Not running {script}: tfenv runs no conda package's activation or link script")


def install(store: Store, packages: Sequence[Package], folder: Path, *, final_prefix: Path | None = None) -> None:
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


def unpack(store: Store, package: Package) -> None:
    """Get a package into py-rattler's cache early, by linking it into a folder that is thrown away."""
    folder = store.cache.scratch / package.sha256[:8]
    if package.filename.endswith(".bz2") and not _repacked(store, package):
        draft = folder.with_suffix(".conda")
        job = {"action": "repack", "source": str(store.path(package)), "destination": str(draft)}
        if not rattler.run(store.cache, job).code:  # Otherwise the original serves, only slower.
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


def _job_entry(store: Store, package: Package) -> dict[str, Any]:
    build = package.stem.rpartition("-")[2]
    number = re.search(r"(?:^|_)(\d{1,9})(?:_[a-z]\w*)?$", build)
    keys = ("name", "version", "filename", "subdir", "channel", "depends", "sha256", "md5", "size")
    entry = {key: getattr(package, key) for key in keys}
    entry |= {"build": build, "build_number": int(number[1]) if number else 0, "url": store.path(package).as_uri()}
    if copy := _repacked(store, package):
        entry |= {"url": copy.as_uri(), "sha256": copy.stem.rpartition("-")[2], "size": copy.stat().st_size}
    return entry


def _unrun_scripts(folder: Path, packages: Sequence[Package]) -> list[str]:
    """The scripts that conda would run, apart from those known to do nothing that an environment needs."""
    extension = "bat" if WINDOWS else "sh"
    scripts = sorted(folder.glob(f"etc/conda/activate.d/*.{extension}"))
    for package in packages:
        scripts += folder.glob(f"*/.{package.name}-post-link.{extension}")
    needless = recipes.table("building")["needless_scripts"]
    names = [script.relative_to(folder).as_posix() for script in scripts]
    return [name for name in names if not any(part in name for part in needless)]
