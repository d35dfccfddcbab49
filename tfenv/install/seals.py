"""Keeps damage in the cache out of environments. A package's seal says when its unpacked copy was last found whole."""

from __future__ import annotations

import json
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from tfenv import paths, progress
from tfenv.errors import InstallError
from tfenv.install import conda_packages, copies, integrity, records, unpacking, wheel_cache
from tfenv.install.integrity import MISSING, Baseline, Deviation, Key, Scrutiny
from tfenv.install.layout import Layout
from tfenv.install.records import Record
from tfenv.locks.package import CONDA, Package
from tfenv.net.fetch import Store
from tfenv.wording import some

# With no seal, no environment has been made from the package, so nobody can have edited it through one.
_UNUSED = Baseline(scrutiny=Scrutiny.NONE)


@dataclass(frozen=True)
class Linked:
    """A folder that has been filled and checked."""

    layout: Layout
    records: Sequence[Record] = ()
    excused: frozenset[str] = frozenset()  # the paths that the records misdescribe


def link_checked(store: Store, packages: Sequence[Package], layout: Layout, link: Callable[[], None]) -> Linked:
    """Call `link` to fill tfenv's own folder `layout.prefix`. If the cache proves damaged, mend it and start again."""
    cached = {package.key: package for package in packages if not package.is_source}
    seals = {key: _read(store, package) for key, package in cached.items()}
    try:
        attempt = _attempt(layout, link, seals)
        suspects = [cached[key] for key in dict.fromkeys(item.package for item in attempt.found)]
        reason = some(map(str, attempt.found), 3)
    except InstallError as error:
        suspects = _suspects(store, packages, error)
        reason = "it could not be installed from"
        if not suspects:
            raise
    if suspects:
        names = some(package.name for package in suspects)
        progress.warn(f"the cache's copy of {names} is damaged ({reason}); unpacking again")
        for package in suspects:
            unpacking.forget(store, package)
        unpacking.provide(store, suspects)
        fresh = {package.key for package in suspects}
        seals |= dict.fromkeys(fresh & seals.keys(), _UNUSED)
        attempt = _attempt(layout, link, seals)
        if others := [item for item in attempt.found if item.package not in fresh]:
            raise InstallError("install-failed", "files changed during the install", found=some(map(str, others)))
    excused = [_seal(store, package, layout, seals[key], attempt) for key, package in cached.items()]
    return Linked(layout, attempt.linked, frozenset().union(*excused))


@dataclass(frozen=True)
class _Attempt:
    checked_ns: int
    linked: list[Record]
    found: list[Deviation]


def _attempt(layout: Layout, link: Callable[[], None], seals: Mapping[Key, Baseline]) -> _Attempt:
    paths.delete(layout.prefix)
    layout.prefix.mkdir(parents=True)
    link()
    linked = records.read(layout)
    from_conda = records.paths_of(record for record in linked if record.manager == CONDA)
    copies.detach(layout.prefix, from_conda, layout.prefix)  # py-rattler hard-links all that it can.
    sealed = [(record, seals[record.key]) for record in linked if record.key in seals]
    found = [Deviation(record.key, "its record", MISSING) for record, _ in sealed if not record.whole]
    return _Attempt(time.time_ns(), linked, found + integrity.deviations(layout.prefix, sealed))


def _seal(store: Store, package: Package, layout: Layout, earlier: Baseline, attempt: _Attempt) -> frozenset[str]:
    """Returns the paths that differ straight out of a download with the right hash: its record's own mistakes."""
    excused = earlier.excused | {item.path for item in attempt.found if item.package == package.key}
    own = [record for record in attempt.linked if record.key == package.key]
    _write(store, package, attempt.checked_ns, excused, integrity.library_marks(layout.prefix, own))
    return excused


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
        return not conda_packages.is_whole(store, package)
    return package.is_wheel and wheel_cache.read(store.unpacked(package)) is None


def _file(store: Store, package: Package) -> Path:
    return store.unpacked(package) / "seal.json"


def _write(store: Store, package: Package, checked_ns: int, excused: Iterable[str], libraries: Iterable[str]) -> None:
    seal = {"checked_ns": checked_ns, "excused": sorted(excused), "libraries": sorted(libraries)}
    paths.write_json(_file(store, package), seal)


def _read(store: Store, package: Package) -> Baseline:
    try:
        data = json.loads(_file(store, package).read_bytes())
        return Baseline(
            scrutiny=Scrutiny.WRITTEN,
            checked_ns=int(data["checked_ns"]),
            libraries=frozenset(data["libraries"]),
            excused=frozenset(data["excused"]),
        )
    except FileNotFoundError:
        return _UNUSED
    except (ValueError, KeyError, TypeError):
        return Baseline(scrutiny=Scrutiny.ALL)
