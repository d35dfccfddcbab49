"""Keeps damage in the cache out of environments. A package's seal says when its unpacked copy was last found whole."""

from __future__ import annotations

import json
import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from tfenv import paths, progress, trees
from tfenv.errors import InstallError
from tfenv.install import conda_cache, copies, integrity, records, unpacking, wheel_cache
from tfenv.install.integrity import MISSING, Baseline, Deviation, Scrutiny
from tfenv.install.layout import Layout
from tfenv.install.records import Record
from tfenv.locks.package import CONDA, Package
from tfenv.net.fetch import Store
from tfenv.wording import some

# With no seal, no environment has been made from the package, so nobody can have edited it through one.
_UNUSED = Baseline(scrutiny=Scrutiny.NONE, libraries=frozenset())


@dataclass(frozen=True)
class Linked:
    """A folder that has been filled and checked."""

    layout: Layout
    records: Sequence[Record] = ()
    excused: frozenset[str] = frozenset()  # the paths that the records misdescribe


def link_checked(store: Store, packages: Sequence[Package], layout: Layout, link: Callable[[], None]) -> Linked:
    """Call `link` to fill tfenv's own folder `layout.prefix`. If the cache proves damaged, mend it and start again."""
    cached = [package for package in packages if package.manager == CONDA or wheel_cache.is_kept(package)]
    seals = {package.key: _read(store, package) for package in cached}
    for package in cached:
        if seals[package.key].libraries is None:
            _detach_from_environments(store, package)

    def attempt() -> tuple[int, list[Record], list[Deviation]]:
        paths.delete(layout.prefix)
        layout.prefix.mkdir(parents=True)
        link()
        linked = records.read(layout)
        from_conda = records.paths_of(record for record in linked if record.manager == CONDA)
        copies.detach(layout.prefix, from_conda, layout.prefix)  # py-rattler hard-links all that it can.
        kept = [(record, seals[record.key]) for record in linked if record.key in seals]
        found = [Deviation(record.key, "its record", MISSING) for record, _ in kept if not record.whole]
        return time.time_ns(), linked, found + integrity.deviations(layout.prefix, kept)

    try:
        checked, linked, found = attempt()
        suspects = [package for package in cached if any(item.package == package.key for item in found)]
        reason = some(map(str, found), 3)
    except InstallError as error:
        suspects, reason = _suspects(store, packages, error), "it could not be installed from"
        if not suspects:
            raise
    if suspects:
        names = some(package.name for package in suspects)
        progress.warn(f"the cache's copy of {names} is damaged ({reason}); unpacking again")
        for package in suspects:
            _file(store, package).unlink(missing_ok=True)
            unpacking.forget(store, package)
            seals[package.key] = _UNUSED
        unpacking.provide(store, suspects)
        checked, linked, found = attempt()
        if others := [item for item in found if all(item.package != package.key for package in suspects)]:
            raise InstallError("install-failed", "files changed during the install", found=some(map(str, others)))
    for package in cached:
        # What still differs, straight out of a download with the right hash, is the record's own mistake.
        mistakes = {item.path for item in found if item.package == package.key}
        libraries = integrity.library_marks(layout.prefix, [record for record in linked if record.key == package.key])
        _write(store, package, checked, seals[package.key].excused | mistakes, libraries)
        if package.manager == CONDA and conda_cache.has(store, package):
            store.discard(package)
    excused = {path for seal in seals.values() for path in seal.excused} | {item.path for item in found}
    return Linked(layout, linked, frozenset(excused))


def distrust(store: Store, packages: Sequence[Package]) -> None:
    """Make the next link hash every file of these packages."""
    for package in packages:
        if _file(store, package).is_file():
            _write(store, package, 0, _read(store, package).excused, ())


def _suspects(store: Store, packages: Sequence[Package], error: InstallError) -> list[Package]:
    """The packages whose cached copies may be why an engine failed."""
    if error.cause != "install-failed":
        return []
    if spoilt := [package for package in packages if store.drop_if_damaged(package)]:
        return spoilt
    if error.failure:
        return []
    return [package for package in packages if _is_broken(store, package)]


def _is_broken(store: Store, package: Package) -> bool:
    """Unpacking again mostly means downloading again, so a copy is not given up for another package's fault."""
    if package.manager == CONDA:
        return _file(store, package).is_file() and not conda_cache.is_whole(store, package)
    return wheel_cache.is_kept(package) and wheel_cache.read(store, package) is None


def _file(store: Store, package: Package) -> Path:
    if wheel_cache.is_kept(package):
        return wheel_cache.folder_of(store, package) / "seal.json"
    return store.cache.seals / f"{package.identity}.json"


def _detach_from_environments(store: Store, package: Package) -> None:
    """A seal of format 1 means that environments hold hard links to every file of the unpacked copy."""
    folder = store.cache.conda / package.stem if package.manager == CONDA else wheel_cache.folder_of(store, package)
    if folder.is_dir():
        copies.detach(folder, trees.leaves(folder), store.cache.scratch)


def _write(store: Store, package: Package, checked_ns: int, excused: Iterable[str], libraries: Iterable[str]) -> None:
    seal = {"format": 2, "checked_ns": checked_ns, "excused": sorted(excused), "libraries": sorted(libraries)}
    paths.write_json(_file(store, package), seal)


def _read(store: Store, package: Package) -> Baseline:
    try:
        data = json.loads(_file(store, package).read_bytes())
        excused = frozenset(data["excused"])
        if "libraries" not in data:
            return Baseline(scrutiny=Scrutiny.ALL, excused=excused)
        libraries = frozenset(data["libraries"])
        return Baseline(
            scrutiny=Scrutiny.WRITTEN, checked_ns=int(data["checked_ns"]), libraries=libraries, excused=excused
        )
    except FileNotFoundError:
        return _UNUSED
    except (ValueError, KeyError, TypeError):
        return Baseline(scrutiny=Scrutiny.ALL)
