"""Gathers a lock and all its files into a folder that installs with no network."""

from __future__ import annotations

import json
import os
import shutil
import zipfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path

from packaging.utils import parse_wheel_filename

from tfenv import backends, mutex, paths, progress, trees
from tfenv.catalog import platforms
from tfenv.env import preflight
from tfenv.errors import InputError, check_format
from tfenv.install import building
from tfenv.locks import condalock, files
from tfenv.locks.model import Lock
from tfenv.locks.package import CONDA_FORGE, Package
from tfenv.net.fetch import Store, bundle_name, fetch
from tfenv.paths import sha256_of
from tfenv.project import lockset
from tfenv.solve import pythons
from tfenv.solve.pythons import BUNDLED_LOCK
from tfenv.textfile import read_text
from tfenv.wording import some

_MANIFEST = "tfenv-bundle.json"  # It tells the bundle's own files from the user's, and whether they have changed.
_FOLDERS = {CONDA_FORGE, "built"}
_ZIP_EPOCH = (1980, 1, 1, 0, 0, 0)
_WORK = ".tfenv-bundle"  # in the bundle's folder while it is written: the mutex, and the files that wait their turn

Listing = Mapping[str, set[str]]  # each file, with the hashes that it may have: two, while it is being replaced


def write(store: Store, lock: Lock, output: Path, *, force: bool = False) -> int:
    """Returns the bundle's size. At every moment, an earlier bundle there has been replaced whole or not at all."""
    _refuse_foreign(output, force)
    choice = lock.choice
    lock = lock.located()
    python = list(lock.base_python)
    if not python and backends.of(choice).needs_base_python:
        python = pythons.packages(store, choice.platform, choice.python)
    needed = [package for package in (*lock.packages, *python) if package.is_file]
    preflight.check_space(store, needed, [], None)
    preflight.require_space(output, sum(package.size or 0 for package in needed))
    fetch(store, needed)

    contents = {bundle_name(package): store.path(package) for package in python}
    carried = [_carry(store, lock, package, contents) for package in lock.packages]
    lock = replace(lock, packages=tuple(carried))
    _put(lock, output, contents, python, absolute=False, force=force)
    return sum(source.stat().st_size for source in contents.values())


def write_partly(store: Store, lock: Lock, output: Path, more: Mapping[str, Path], *, force: bool = False) -> None:
    """A bundle for a machine that has a network: only what it could not download or would have to build, and `more`."""
    _refuse_foreign(output, force)
    lock = lock.located()
    contents = dict(more)
    own = [item for item in lock.packages if item.is_source or item.is_local]
    fetch(store, own)
    packages = [_carry(store, lock, package, contents) if package in own else package for package in lock.packages]
    _put(replace(lock, packages=tuple(packages)), output, contents, [], absolute=True, force=force)


def _put(
    lock: Lock, output: Path, contents: Mapping[str, Path], python: list[Package], *, absolute: bool, force: bool
) -> None:
    with progress.step(f"Writing {output}"), _turn(output) as draft:
        for name, source in contents.items():
            (draft / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(source, draft / name)
        if python:
            files.write_interpreter(draft / BUNDLED_LOCK, python, lock.choice.platform)
        paths.write(draft / files.file_name(lock), files.render(lock, output, absolute=absolute))
        _swap(draft, output, force)


def _carry(store: Store, lock: Lock, package: Package, contents: dict[str, Path]) -> Package:
    """Add the package's files to `contents`, and return it as the bundle's lock has it: a file, with no address."""
    wheel = _built(store, lock, package) if package.is_source else None
    if wheel and package.source:
        if package.source.editable:
            progress.warn(f"{package.name} is carried as it is now, not as an editable folder")
        version = str(parse_wheel_filename(wheel.name)[1])
        package = replace(
            package,
            source=None,
            url=None,
            version=version,
            filename=wheel.name,
            sha256=sha256_of(wheel),
            size=wheel.stat().st_size,
        )
        contents[bundle_name(package)] = wheel
        return package
    contents[bundle_name(package)] = store.path(package)
    if wheel:
        contents[building.bundle_name(package, wheel)] = wheel
    is_local_channel = (package.channel or "").startswith("file:")
    return replace(package, source=None, url=None, channel=CONDA_FORGE if is_local_channel else package.channel)


def _built(store: Store, lock: Lock, package: Package) -> Path:
    choice = lock.choice
    wheel = building.wheel_for(
        store, package, choice.python, lambda: pythons.builder(store, choice.python), lock.packages
    )
    accepted = platforms.wheel_tags(choice.platform, choice.python, lock.glibc or platforms.OLDEST_GLIBC)
    if not parse_wheel_filename(wheel.name)[3].intersection(accepted):
        hint = "pin a version of it that has a wheel for that machine, or run this command on that platform"
        message = f"{package.name} cannot be carried: it has no wheel for {choice.platform} and is not pure Python"
        raise InputError("bad-requirement", message, hints=[hint])
    return wheel


def _refuse_foreign(output: Path, force: bool) -> None:
    for name in (_MANIFEST, f"{_WORK}/mutex"):
        paths.refuse_links(output.parent, output / name)
    if not output.exists():
        return
    if not output.is_dir():
        raise InputError("foreign-prefix", f"{output} is a file, not a bundle", hints=["choose a new or empty folder"])
    has_files = any(item.name != _WORK for item in output.iterdir())
    if has_files and not (force or (output / _MANIFEST).is_file()):
        hint = "choose a new or empty folder, or pass --force to put the bundle beside what is there"
        raise InputError("foreign-prefix", f"{output} exists and is not a bundle", hints=[hint])


@contextmanager
def _turn(output: Path) -> Iterator[Path]:
    """Be the only run that writes this bundle. Gives an empty folder on the same disk."""
    work = output / _WORK
    try:
        with mutex.exclusive(work / "mutex", f"Waiting for another tfenv run that is writing {output}"):
            try:
                paths.delete(work / "draft")
                yield work / "draft"
            finally:
                paths.delete(work / "draft")
                with suppress(OSError):
                    (work / "mutex").unlink()
    finally:
        trees.remove_if_empty(work)


def _swap(draft: Path, output: Path, force: bool) -> None:
    """The new files go in beside the old. Then the lock changes, in one step, and only then do the old files go."""
    new = {name: {sha256_of(draft / name)} for name in trees.leaves(draft)}
    old = _old_listing(output, force)
    both = {name: old.get(name, set()) | new.get(name, set()) for name in old | new}
    for name in both:
        paths.refuse_links(output, (output / name).parent)
    own = _unchanged(output, {name: both[name] for name in old})
    others = sorted(name for name in both if name not in own and os.path.lexists(output / name))
    if others and not force:
        message = f"{output} has files that tfenv did not write, or that have been changed since"
        hint = "move them away, or pass --force to replace them"
        raise InputError("file-exists", message, found=some(others), hints=[hint])

    _write_manifest(output, {name: hashes | own.get(name, set()) for name, hashes in both.items()})
    for name in sorted(new, key=lambda name: name in files.FILE_NAMES):
        (output / name).parent.mkdir(parents=True, exist_ok=True)
        (draft / name).replace(output / name)
    trees.delete_files(output, sorted(old.keys() - new.keys(), key=lambda name: name not in files.FILE_NAMES))
    _write_manifest(output, new)


def _old_listing(output: Path, force: bool) -> dict[str, set[str]]:
    try:
        return entries(output)
    except InputError as error:
        if error.cause == "format-too-new":
            raise
        if not force:
            error.hints = ("pass --force to write the bundle afresh",)
            raise
        return {}


def entries(folder: Path) -> dict[str, set[str]]:
    """The files that belong to the bundle in this folder, if there is one. Refuses a later format."""
    path = folder / _MANIFEST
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


def _write_manifest(folder: Path, listing: Listing) -> None:
    hashes = {Path(name).as_posix(): sorted(listing[name]) for name in sorted(listing)}
    tops = sorted({name.partition("/")[0] for name in hashes})
    paths.write_json(folder / _MANIFEST, {"format": 1, "entries": tops, "files": sorted(hashes), "sha256": hashes})


def _unchanged(folder: Path, listing: Listing) -> dict[str, set[str]]:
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
