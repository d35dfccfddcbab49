"""What an environment holds now, set against the lock that it was made from."""

from __future__ import annotations

import os
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from packaging.utils import canonicalize_version

from tfenv.catalog import aliases
from tfenv.env import receipt as receipts
from tfenv.env import wiring
from tfenv.env.receipt import Receipt
from tfenv.install import integrity, records
from tfenv.install.integrity import Deviation, Key, Scrutiny
from tfenv.install.layout import Layout
from tfenv.install.records import Record
from tfenv.locks.model import Lock
from tfenv.locks.package import CONDA, Package


@dataclass(frozen=True, kw_only=True)
class State:
    prefix: Path
    receipt: Receipt
    thorough: bool = False  # hash every file, not only those that look changed
    is_pristine: bool = False  # every locked file has just been found as its record has it
    known_lock: Lock | None = None  # spares reading the environment's own copy

    @cached_property
    def layout(self) -> Layout:
        return self.receipt.layout(self.prefix)

    @cached_property
    def lock(self) -> Lock | None:
        """None if its copy is gone or damaged."""
        lock = self.known_lock or receipts.lock_of(self.prefix)
        return lock.located() if lock else None

    @cached_property
    def locked(self) -> dict[Key, Package]:
        return {package.key: package for package in self.lock.packages} if self.lock else {}

    @cached_property
    def records(self) -> list[Record]:
        return records.read(self.layout)

    @property
    def added_by_hand(self) -> list[Record]:
        if self.lock is None:
            return []  # There is no telling.
        return [
            record for record in self.records if record.key not in self.locked and not aliases.is_alias(record.place)
        ]

    @property
    def moved_from(self) -> Path | None:
        """Where it was built, if it has been moved or copied since. Its scripts still start the Python there."""
        built_at = Path(self.receipt.prefix or self.prefix)
        if os.path.isdir(built_at) and built_at.samefile(self.prefix):  # noqa: PTH112 (pathlib raises on no access)
            return None
        return built_at

    @property
    def moved_away(self) -> Path | None:
        """Where it was built, if it has been moved from there and is no copy."""
        return self.moved_from if self.moved_from and not os.path.lexists(self.moved_from) else None

    @cached_property
    def python_faults(self) -> list[str]:
        """What is wrong with the files that make the prefix a Python environment."""
        faults = [f"{path} is missing" for path in self.receipt.files if self._is_needed_and_gone(path)]
        if not self.layout.interpreter.exists():
            faults.append(f"{self.layout.interpreter}, or the Python that it links to, is gone")
        return faults

    @cached_property
    def package_faults(self) -> dict[Key, list[str]]:
        """What is wrong with each locked package that has to be installed again. An edit is no such reason."""
        faults = {key: [fault] for key, fault in self._wrong_records.items()}
        overwritten = records.paths_of(self.added_by_hand)
        by_key: dict[Key, list[Deviation]] = {}
        for item in self._deviations:
            by_key.setdefault(item.package, []).append(item)
        for record in self.records:
            found = by_key.get(record.key, [])
            if found and (self._is_gone(record, found) or any(item.path in overwritten for item in found)):
                faults[record.key] = list(map(str, found))
        return faults

    @cached_property
    def edits(self) -> list[Deviation]:
        """How the other locked packages differ from their records."""
        keys = self.locked.keys() - self.package_faults.keys()
        sound = [record for record in self.records if record.key in keys]
        known = records.paths_of(self.records) | wiring.owned(self.layout)
        added = integrity.additions(self.prefix, self.layout.site_packages, sound, known)
        return [item for item in self._deviations if item.package not in self.package_faults] + list(added)

    @cached_property
    def _wrong_records(self) -> dict[Key, str]:
        by_key: dict[Key, list[Record]] = {}
        for record in self.records:
            by_key.setdefault(record.key, []).append(record)
        wrong = {}
        for key, package in self.locked.items():
            found = by_key.get(key, [])
            if len(found) != 1 or not is_of(found[0], package):
                versions = " and ".join(record.version for record in found)
                wrong[key] = f"{package.name} is {versions or 'gone'}, not {package.version}"
            elif not found[0].whole:
                wrong[key] = f"the record of {package.name} is missing"
        return wrong

    @cached_property
    def _deviations(self) -> list[Deviation]:
        if self.is_pristine:
            return []
        baseline = self.receipt.baseline(Scrutiny.ALL if self.thorough else Scrutiny.TOUCHED)
        keys = self.locked.keys() - self._wrong_records.keys()
        return integrity.deviations(self.prefix, [(record, baseline) for record in self.records if record.key in keys])

    def _is_gone(self, record: Record, found: list[Deviation]) -> bool:
        """Whether only its metadata and its scripts are left."""
        missing = {item.path for item in found if item.kind == integrity.MISSING}
        remains = (os.path.relpath(record.place, self.prefix), self.layout.scripts.name + os.sep)
        own = [path for path, _, _ in record.entries if not path.startswith(remains) and not path.endswith(".pyc")]
        return bool(missing) and missing.issuperset(own)

    def drift(self) -> list[str]:
        """How the environment differs from its lock, edits and packages added by hand aside."""
        found = [f"it was built at {self.moved_from}, which its scripts still name"] if self.moved_from else []
        if self.lock is None:
            found.append("its copy of the lock is gone or damaged")
        return found + self.python_faults + [fault for faults in self.package_faults.values() for fault in faults]

    def _is_needed_and_gone(self, path: str) -> bool:
        needed = path == "pyvenv.cfg" or Path(path).parent.name == self.layout.scripts.name
        return needed and not os.path.lexists(self.prefix / path)


def of(prefix: Path, *, thorough: bool = False, expected: Lock | None = None) -> State | None:
    """None if there is no receipt. `expected` is a lock that it may have been made from."""
    receipt = receipts.read(prefix)
    if receipt is None:
        return None
    known = expected if expected and expected.content == receipt.content else None
    return State(prefix=prefix, receipt=receipt, thorough=thorough, known_lock=known)


def is_of(record: Record, package: Package) -> bool:
    if package.manager == CONDA:
        return record.place.stem == package.stem
    if not package.is_file:  # The version of a folder or a commit can depend on where and when it is built.
        return True
    return canonicalize_version(record.version.replace("_", "-")) == canonicalize_version(package.version)
