"""Finds how packages differ from the records that wheels and conda packages keep of their files.

Hashing everything takes too long, so a file is hashed only if it looks changed since its package was last checked.
"""

from __future__ import annotations

import os
import stat
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from enum import IntEnum
from pathlib import Path

from tfenv import trees
from tfenv.install import copies
from tfenv.install.records import Entry, Record, paths_of
from tfenv.paths import sha256_of

Key = tuple[str, str]
EDITED = "edited"
CUT_SHORT = "cut short"
MISSING = "missing"
ADDED = "added"
LINK = "a link"


class Scrutiny(IntEnum):
    """Which files are hashed, beside those of the wrong size. Each includes those before it."""

    NONE = 0
    WRITTEN = 1  # those with a later time
    TOUCHED = 2  # those whose inode has changed, which `cp -p` cannot hide
    UNSHARED = 3  # all but the shared libraries
    ALL = 4


@dataclass(frozen=True, kw_only=True)
class Baseline:
    """What is known of some files from the last time that they were checked."""

    scrutiny: Scrutiny
    checked_ns: int = 0
    # A shared library's inode changes with each new link, so it is known by its exact time.
    libraries: frozenset[str] = frozenset()
    edited: frozenset[str] = frozenset()  # the paths that differed then
    excused: frozenset[str] = frozenset()  # the paths that their own record misdescribes

    def suspects(self, entry: Entry, state: os.stat_result) -> bool:
        if self.scrutiny == Scrutiny.ALL or entry.size not in (None, state.st_size) or entry.path in self.edited:
            return True
        if self.scrutiny == Scrutiny.NONE:
            return False
        if copies.is_shared(entry.path, state.st_size):
            return _mark(entry, state) not in self.libraries
        is_later = state.st_mtime_ns > self.checked_ns
        if self.scrutiny == Scrutiny.TOUCHED:
            return is_later or state.st_ctime_ns > self.checked_ns
        return is_later or self.scrutiny == Scrutiny.UNSHARED


@dataclass(frozen=True)
class Deviation:
    package: Key
    path: str  # from the prefix
    kind: str

    @property
    def is_damage(self) -> bool:
        """Whether a full disk or a purge could have done it."""
        return self.kind in (MISSING, CUT_SHORT)

    def __str__(self) -> str:
        return f"{self.path} is {self.kind}"


def deviations(prefix: Path, checked: Sequence[tuple[Record, Baseline]]) -> list[Deviation]:
    """The files that are not as their records say. Nothing is looked at behind a link that the user has made."""
    found = []
    vouched = set()
    root = trees.start(prefix)
    recorded = paths_of(record for record, _ in checked)
    behind = {path: link for path, link in trees.links_above(prefix, recorded).items() if link not in recorded}
    for record, baseline in checked:
        links = set()
        for entry in record.entries:
            if entry.path in behind:
                links.add(behind[entry.path])
            elif kind := _kind(f"{root}{os.sep}{entry.path}", entry, record, baseline):
                found.append(Deviation(record.key, entry.path, kind))
            else:
                vouched.add(entry.path)
        found += [Deviation(record.key, link, LINK) for link in sorted(links)]
    # Two packages may ship one path, such as bin/tensorboard. It need only be right for one of them.
    return [item for item in found if item.path not in vouched]


def additions(prefix: Path, site: Path, records: Iterable[Record], known: Collection[str]) -> Iterator[Deviation]:
    """What has been put in these packages' own folders in site-packages. `known` are the paths that have an owner."""
    start = os.path.relpath(site, prefix) + os.sep
    owners = {
        folder: record.key
        for record in records
        for folder in {entry.path.rpartition(os.sep)[0] for entry in record.entries}
        if folder.startswith(start) and not folder.endswith("__pycache__")
    }
    known_folders = trees.folders_of(known)
    behind = trees.links_above(prefix, [f"{folder}{os.sep}." for folder in owners])
    root = trees.start(prefix)
    for folder, key in sorted(owners.items()):
        if f"{folder}{os.sep}." in behind or not os.path.isdir(f"{root}{os.sep}{folder}"):
            continue
        for name in sorted(os.listdir(f"{root}{os.sep}{folder}")):
            path = f"{folder}{os.sep}{name}"
            if name != "__pycache__" and path not in known and path not in known_folders:
                yield Deviation(key, path, ADDED)


def library_marks(prefix: Path, records: Iterable[Record], leave_out: Collection[str] = ()) -> frozenset[str]:
    """For a baseline: each shared library as it is now."""
    marks = set()
    for entry in (entry for record in records for entry in record.entries):
        if entry.sha256 and copies.is_shared(entry.path, entry.size or 0) and entry.path not in leave_out:
            file = prefix / entry.path
            if file.is_file():
                marks.add(_mark(entry, file.stat()))
    return frozenset(marks)


def _mark(entry: Entry, state: os.stat_result) -> str:
    return f"{(entry.sha256 or '')[:16]} {state.st_mtime_ns}"


def _kind(file: str, entry: Entry, record: Record, baseline: Baseline) -> str | None:
    if entry.path.endswith(".pyc"):
        return None
    is_excused = entry.path in baseline.excused
    try:
        state = os.lstat(file)
    except OSError:
        return None if is_excused else MISSING
    if is_excused or not entry.sha256:
        # A record is written last, so a later file has been written again.
        is_later = stat.S_ISREG(state.st_mode) and state.st_mtime_ns > record.written_ns
        return EDITED if is_later and baseline.scrutiny >= Scrutiny.TOUCHED else None
    if stat.S_ISLNK(state.st_mode):
        return None if os.path.isfile(file) and sha256_of(Path(file)) == entry.sha256 else LINK
    if not stat.S_ISREG(state.st_mode):
        return EDITED
    if not baseline.suspects(entry, state) or sha256_of(Path(file)) == entry.sha256:
        return None
    return CUT_SHORT if state.st_size < (entry.size or 0) and not _ends_a_line(file, state.st_size) else EDITED


def _ends_a_line(file: str, size: int) -> bool:
    """An editor ends a file so, and a write that failed seldom does."""
    with open(file, "rb") as content:
        content.seek(max(size - 1, 0))
        return content.read(1) == b"\n"
