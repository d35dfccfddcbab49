"""Finds missing and edited files, from the records that wheels and conda packages keep of themselves.

Both engines hard-link from their caches, so a file edited in one environment is edited in the cache too. Hashing
everything takes too long, so a file is hashed only if it is newer than the last time that its package was checked.
"""

from __future__ import annotations

import base64
import csv
import json
import os
import time
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from tfenv import paths, progress
from tfenv.backends import conda, wheels
from tfenv.backends.layout import Layout, distributions
from tfenv.errors import InstallError
from tfenv.locks.model import Package
from tfenv.store.download import sha256_of
from tfenv.store.fetch import Store, fetch
from tfenv.wording import some

_Entry = tuple[str, int | None, str | None]  # path, size, sha256
NEVER, ALWAYS = 1 << 63, 0  # times after which a file is hashed


@dataclass(frozen=True)
class Damage:
    package: str
    path: str  # from the prefix
    kind: str  # missing or edited

    def __str__(self) -> str:
        return f"{self.path} is {self.kind}"


def damage(layout: Layout, since: Mapping[str, int], excused: Collection[str] = ()) -> list[Damage]:
    """Check the packages named in `since`, hashing each one's files that are newer than its time."""
    found, vouched = [], set()
    root = os.fspath(paths.unlimited(layout.prefix))
    for name, entries in _records(layout, since):
        for path, size, sha256 in entries:
            if path.endswith(".pyc") or path in excused:
                continue
            file = os.path.join(root, path)  # noqa: PTH118 (pathlib would double the time of this loop)
            try:
                state = os.stat(file) if sha256 else os.lstat(file)  # noqa: PTH116
            except OSError:
                found.append(Damage(name, path, "missing"))
                continue
            suspect = state.st_mtime_ns > since[name] or size not in (None, state.st_size)
            if sha256 and suspect and sha256_of(Path(file)) != sha256:
                found.append(Damage(name, path, "edited"))
            else:
                vouched.add(path)
    # Two packages may ship one path, such as bin/tensorboard. It need only be right for one of them.
    return [item for item in found if item.path not in vouched]


def build_checked(
    store: Store, packages: Sequence[Package], layout: Layout, build: Callable[[], None]
) -> tuple[str, ...]:
    """Build; if the cache proves damaged, mend it and build again. Returns the paths that records misdescribe."""
    seals = {package.name: _read_seal(store, package) for package in packages}
    excused = {path for _, listed in seals.values() for path in listed}
    since = {name: checked for name, (checked, _) in seals.items()}
    try:
        build()
        started = time.time_ns()
        found = damage(layout, since, excused)
        suspects = [package for package in packages if any(item.package == package.name for item in found)]
        reason = some(map(str, found), 3)
    except InstallError as error:
        if error.cause != "install-failed":
            raise
        started, found = 0, []
        spoilt = [package for package in packages if store.drop_if_damaged(package)]
        suspects = spoilt or (
            [package for package in packages if since[package.name] != NEVER] if _may_be_cache(error) else []
        )
        if not suspects:
            raise
        reason = "it could not be installed from"
    if suspects:
        progress.warn(
            f"the cache's copy of {some(package.name for package in suspects)} is damaged ({reason}); unpacking again"
        )
        for package in suspects:
            _forget(store, package)
            since[package.name] = NEVER
        fetch(store, suspects)
        build()
        started = time.time_ns()
        found = damage(layout, since, excused)
        if others := [item for item in found if all(item.package != package.name for package in suspects)]:
            raise InstallError("install-failed", "files changed during the install", found=some(map(str, others)))
    for package in packages:
        # What still differs, straight out of a download with the right hash, is the record's own mistake.
        listed = sorted({*seals[package.name][1], *(item.path for item in found if item.package == package.name)})
        paths.write_json(_seal(store, package), {"checked_ns": started, "excused": listed})
    return tuple(sorted(excused | {item.path for item in found}))


def is_unpacked(store: Store, package: Package) -> bool:
    return _seal(store, package).is_file()


def distrust(store: Store, packages: Sequence[Package]) -> None:
    """Make the next build hash every file of these packages."""
    for package in packages:
        paths.write_json(_seal(store, package), {"checked_ns": ALWAYS, "excused": _read_seal(store, package)[1]})


def _may_be_cache(error: InstallError) -> bool:
    return any(
        sign in (error.found or "").lower()
        for sign in ("no such file", "not found", "cannot find", "failed to link", "failed to read", "failed to fetch")
    )


def _forget(store: Store, package: Package) -> None:
    _seal(store, package).unlink(missing_ok=True)
    if package.manager == "conda":
        conda.forget(store, package)
    if not store.drop_if_damaged(package) and package.manager == "pip" and store.has(package):
        for wheel in (store.path(package), *wheels.built_folder(store, package).glob("*/*.whl")):
            wheels.forget(wheel)


def _seal(store: Store, package: Package) -> Path:
    return store.cache.root / "seals" / f"{package.sha256}.json"


def _read_seal(store: Store, package: Package) -> tuple[int, list[str]]:
    """With no seal, no environment has been made from the package, so nobody can have edited it through one."""
    try:
        data = json.loads(_seal(store, package).read_bytes())
        return int(data["checked_ns"]), list(data["excused"])
    except FileNotFoundError:
        return NEVER, []
    except (ValueError, KeyError, TypeError):
        return ALWAYS, []


def _records(layout: Layout, names: Collection[str]) -> Iterator[tuple[str, list[_Entry]]]:
    """Each named package's files. One whose record is gone has that record as its missing file."""
    from_conda = {item.stem.rsplit("-", 2)[0]: item for item in (layout.prefix / "conda-meta").glob("*.json")}
    from_wheels = distributions([layout.site_packages])
    site = os.path.relpath(layout.site_packages, layout.prefix)
    for name in names:
        try:
            if name in from_conda:
                yield name, _conda_entries(from_conda[name])
            else:
                yield name, _wheel_entries(from_wheels[name].folder / "RECORD", site)
        except (OSError, ValueError, KeyError, csv.Error):
            yield name, [(f"the record of {name}", None, None)]


def _conda_entries(record: Path) -> list[_Entry]:
    entries: list[_Entry] = []
    for item in json.loads(record.read_bytes())["paths_data"]["paths"]:
        sha256 = item.get("sha256_in_prefix") or item.get("sha256") if item["path_type"] == "hardlink" else None
        entries.append((os.path.normpath(item["_path"]), item.get("size_in_bytes"), sha256))
    return entries


def _wheel_entries(record: Path, site: str) -> list[_Entry]:
    entries: list[_Entry] = []
    with record.open(encoding="utf-8", newline="") as rows:
        for path, digest, size in filter(None, csv.reader(rows)):
            kind, _, value = digest.partition("=")
            sha256 = base64.urlsafe_b64decode(value + "==").hex() if kind == "sha256" else None
            entries.append((os.path.normpath(f"{site}/{path}"), int(size) if size else None, sha256))
    return entries
