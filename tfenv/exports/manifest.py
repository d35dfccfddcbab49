"""A bundle's list of its own files, which tells them from the user's and shows whether they have been changed."""

from __future__ import annotations

import json
import os
import zipfile
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from tfenv import paths, trees
from tfenv.errors import InputError, check_format
from tfenv.locks import condalock, files
from tfenv.locks.package import CONDA_FORGE
from tfenv.net.fetch import bundle_name
from tfenv.project import lockset
from tfenv.solve.pythons import BUNDLED_LOCK
from tfenv.textfile import read_text

NAME = "tfenv-bundle.json"
_FOLDERS = {CONDA_FORGE, "built"}
_ZIP_EPOCH = (1980, 1, 1, 0, 0, 0)

Listing = Mapping[str, set[str]]  # each file, with the hashes that it may have: two, while it is being replaced


def read(folder: Path) -> dict[str, set[str]]:
    """The files that belong to the bundle in this folder, if there is one. Refuses a later format."""
    path = folder / NAME
    if not path.is_file():
        return {}
    try:
        manifest = json.loads(read_text(path, "bundle manifest"))
        check_format(manifest["format"], f"the bundle {folder}")
        names = [os.path.normpath(name) for name in manifest.get("files", manifest["entries"])]
        hashes = {os.path.normpath(name): set(values) for name, values in manifest.get("sha256", {}).items()}
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
        raise InputError("lock-damaged", f"{path} is damaged", hints=["copy the bundle again"]) from None
    # The first bundles named only their top level, so the packages in those folders stand for the rest.
    for top in _FOLDERS.intersection(names):
        inside = trees.leaves(folder / top) if (folder / top).is_dir() else ()
        names += [f"{top}{os.sep}{name}" for name in inside if name.endswith((".conda", ".bz2", ".whl"))]
    return {name: hashes.get(name, set()) for name in names if paths.stays_inside(name) and name not in _FOLDERS}


def write(folder: Path, listing: Listing) -> None:
    hashes = {Path(name).as_posix(): sorted(listing[name]) for name in sorted(listing)}
    tops = sorted({name.partition("/")[0] for name in hashes})
    paths.write_json(folder / NAME, {"format": 1, "entries": tops, "files": sorted(hashes), "sha256": hashes})


def unchanged(folder: Path, listing: Listing) -> dict[str, set[str]]:
    """The listed files that are still as tfenv wrote them, each with its hash."""
    locked = _locked_hashes(folder)
    found = {}
    for name, hashes in listing.items():
        path = folder / name
        if path.is_file() and not paths.is_link(path):
            digest = paths.sha256_of(path)
            if digest in hashes or digest == locked.get(name) or _proves_itself(name, path, digest):
                found[name] = {digest}
    return found


def _locked_hashes(folder: Path) -> dict[str, str]:
    """An earlier manifest has no hashes, but the locks beside it do."""
    packages = []
    with suppress(InputError):
        packages += files.read_interpreter(folder / BUNDLED_LOCK)
    with suppress(InputError):
        if path := files.in_folder(folder):
            packages += files.read(path).packages
    return {os.path.normpath(bundle_name(package)): package.sha256 for package in packages}


def _proves_itself(name: str, path: Path, digest: str) -> bool:
    """For the files that no lock has a hash of. A checkout may also have changed a lock's line ends."""
    top = name.partition(os.sep)[0]
    if name in files.FILE_NAMES:
        return lockset.is_as_written(path)
    if top == "built":
        return path.parent.name == digest[:16]
    with suppress(InputError, zipfile.BadZipFile):
        if name == BUNDLED_LOCK:
            packages = files.read_interpreter(path)
            platform = next((package.subdir or "" for package in packages if package.name == "python"), "")
            return read_text(path, "lock") == condalock.document(packages, platform, {"format": 1}, absolute=False)
        if top == "tool" and path.name.startswith("tfenv-"):
            with zipfile.ZipFile(path) as wheel:  # Other programs date what they put in an archive.
                return all(entry.date_time == _ZIP_EPOCH for entry in wheel.infolist())
    return False
