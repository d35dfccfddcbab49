"""Unpacks conda packages, each into a folder of its own, which py-rattler links from as a layer of its cache."""

from __future__ import annotations

import json
import os
import re
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import CancelledError
from pathlib import Path
from typing import Any

from tfenv import paths, progress, trees
from tfenv.catalog import recipes
from tfenv.dotted import numbers
from tfenv.engines import rattler
from tfenv.engines.failure import engine_error
from tfenv.errors import InputError
from tfenv.install import archives, bunzip, records
from tfenv.install.layout import WINDOWS, Layout
from tfenv.locks.package import Package
from tfenv.net import fetch
from tfenv.net.fetch import Store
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
        install(store, [*packages, python], staged.prefix, final_prefix=prefix)
        linked = records.read(staged)
        wanted = records.paths_of(record for record in linked if record.key != python.key)
        trees.delete_files(staged.prefix, records.paths_of(linked) - wanted)
    for script in _unrun_scripts(staged.prefix, packages):
        progress.say(f"Not running {script}: tfenv runs no conda package's activation or link script")


def _unrun_scripts(folder: Path, packages: Sequence[Package]) -> list[str]:
    """The scripts that conda would run, apart from those known to do nothing that an environment needs."""
    extension = "bat" if WINDOWS else "sh"
    scripts = sorted(folder.glob(f"etc/conda/activate.d/*.{extension}"))
    for package in packages:
        scripts += folder.glob(f"*/.{package.name}-post-link.{extension}")
    needless = recipes.table("building")["needless_scripts"]
    names = [script.relative_to(folder).as_posix() for script in scripts]
    return [name for name in names if not any(part in name for part in needless)]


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
