"""Builds a wheel from a source archive, a commit or a folder, and keeps it in the cache if its source cannot change."""

from __future__ import annotations

import shutil
from collections.abc import Callable
from pathlib import Path

from packaging.utils import parse_wheel_filename

from tfenv import paths, progress
from tfenv.catalog import platforms
from tfenv.engines import git, own_indexes, uv
from tfenv.engines.failure import engine_error
from tfenv.errors import FetchError, InputError, InstallError
from tfenv.failure import Failure, Kind
from tfenv.locks.package import GIT, Package
from tfenv.net.fetch import Store
from tfenv.paths import sha256_of
from tfenv.target.model import host_platform


def failed(package: Package, error: InstallError) -> InstallError:
    """The error of a package's own build. A full disk is no fault of the package's."""
    if error.cause == "install-failed":
        reason = error.found or error.message
        names = frozenset([package.name])
        error.failure = Failure(kind=Kind.BUILD, reason=reason, packages=names, is_folder=package.is_folder)
    return error


def wheel_for(store: Store, package: Package, python: str, builder: Callable[[], Path]) -> Path:
    """The wheel of a source package: a kept one, or else one that the builder's Python makes."""
    _take_from_bundle(store, package)
    accepted = set(platforms.wheel_tags(host_platform(), python, platforms.OLDEST_GLIBC))
    for wheel in built_wheels(store, package):
        if accepted & parse_wheel_filename(wheel.name)[3] and sha256_of(wheel).startswith(wheel.parent.name):
            return wheel
    return _build(store, package, builder())


def built_wheels(store: Store, package: Package) -> list[Path]:
    return [] if package.is_folder else sorted(_built_folder(store, package).glob("*/*.whl"))


def bundle_name(package: Package, wheel: Path) -> str:
    """Where a bundle keeps the wheel that was built from a source archive."""
    return f"built/{package.sha256[:16]}/{wheel.parent.name}/{wheel.name}"


def source_folder(store: Store, package: Package) -> Path:
    """The folder to build a package in, checked out or unpacked first if need be."""
    source = package.source
    url = package.url or ""
    work = store.cache.draft("source")
    if package.is_folder:
        top = paths.from_url(url) or Path(url)
        if not top.is_dir():
            raise InputError("bad-requirement", f"the lock takes {package.name} from {top}, which is not a folder")
    elif source and source.kind == GIT:
        top = git.check_out(store.client, store.cache, url, source.commit or "", work)
    else:
        shutil.unpack_archive(store.path(package), work)
        inside = list(work.iterdir())
        top = inside[0] if len(inside) == 1 else work
    return top / ((source and source.subdirectory) or "")


def run_builder(store: Store, package: Package, *arguments: str | Path) -> None:
    progress.say(f"Building {package.name} runs its code")
    # setuptools packs all that an earlier build left in the folder's build/, also the files that were deleted since.
    fresh = str(store.cache.draft("build")).replace("%", "%%")
    setup_cfg = f"[build]\nbuild_base = {fresh}\n" if package.is_folder else ""
    own_indexes.tie(store, host_platform())
    result = uv.run_building(store.cache, *arguments, client=store.client, setup_cfg=setup_cfg)
    if result.code:
        raise failed(package, engine_error(f"{package.name} from source", result))


def _built_folder(store: Store, package: Package) -> Path:
    """Holds a folder for each wheel built from this source, named for the wheel's hash."""
    return store.cache.file(package.identity, "built")


def _take_from_bundle(store: Store, package: Package) -> None:
    if not (store.beside and package.sha256):
        return
    for wheel in (store.beside / "built" / package.sha256[:16]).glob("*/*.whl"):
        if not sha256_of(wheel).startswith(wheel.parent.name):
            raise FetchError("hash-mismatch", f"{wheel} is damaged", hints=["copy the bundle again"])
        paths.write(_built_folder(store, package) / wheel.parent.name / wheel.name, wheel.read_bytes())


def _build(store: Store, package: Package, python: Path) -> Path:
    output = store.cache.draft("built")
    with progress.step(f"Building {package.name} from source"):
        source = source_folder(store, package) if package.source else store.path(package)
        run_builder(store, package, "build", "--wheel", "--python", python, "--out-dir", output, source)
    wheel = next(output.glob("*.whl"))
    if package.is_folder:
        return wheel
    kept = _built_folder(store, package) / sha256_of(wheel)[:16] / wheel.name
    paths.write(kept, wheel.read_bytes())
    return kept
