"""Works out what has to change for an environment to match a lock. It changes nothing."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import dataclass

from tfenv.catalog import aliases
from tfenv.env.state import State
from tfenv.install import folders
from tfenv.install.integrity import Key
from tfenv.locks.model import Lock
from tfenv.locks.package import Package
from tfenv.resolve.plan import Choice


@dataclass(frozen=True, kw_only=True)
class Difference:
    incoming: tuple[Package, ...]
    outgoing: frozenset[Key] = frozenset()  # Those that are installed again are in both.
    new_python: bool = True  # the link to Python and the activation scripts are written again
    from_scratch: bool = True  # every locked package is installed again

    def __bool__(self) -> bool:
        return bool(self.incoming or self.outgoing or self.new_python)


def is_another_python(old: Choice, new: Choice) -> bool:
    """Whether packages that are installed for one cannot stay for the other."""
    return (old.python, old.backend) != (new.python, new.backend)


def between(state: State | None, lock: Lock, drop: Collection[Key] = (), again: Collection[Key] = ()) -> Difference:
    """`drop` names packages that were added by hand and are to go, and `again` locked ones to install once more."""
    wanted = {package.key: package for package in lock.located().packages}
    if state is None:
        return Difference(incoming=tuple(wanted.values()))
    if state.lock and state.receipt.choice.tensorflow != lock.choice.tensorflow:
        drop = [*drop, *(record.key for record in state.records if aliases.is_alias(record.place))]
    if state.moved_from or is_another_python(state.receipt.choice, lock.choice):
        return Difference(incoming=tuple(wanted.values()), outgoing=frozenset([*state.locked, *wanted, *drop]))

    changing = {key for key, package in wanted.items() if key in again or not _is_current(state, package)}
    leaving = {*changing, *(state.locked.keys() - wanted.keys()), *drop}
    changing |= _sharing_files(state, leaving) & wanted.keys()
    installed = {record.key for record in state.records}
    other_build = bool(lock.base_python) and (state.lock is None or state.lock.base_python != lock.base_python)
    return Difference(
        incoming=tuple(package for key, package in wanted.items() if key in changing),
        outgoing=frozenset((leaving | changing) & installed),
        new_python=bool(state.python_faults) or other_build or state.receipt.choice.release != lock.choice.release,
        from_scratch=False,
    )


def is_copy(package: Package) -> bool:
    """Whether it is a folder that is installed as it was at that moment."""
    return package.is_folder and not package.is_editable


def _is_current(state: State, package: Package) -> bool:
    old = state.locked.get(package.key)
    if old is None or old.identity != package.identity or package.key in state.package_faults:
        return False
    # A folder that is installed as a copy goes out of date with no change to the lock.
    if is_copy(package) or package.name in state.receipt.folders:
        return state.receipt.folders.get(package.name) == folders.digest(package)
    return True


def _sharing_files(state: State, leaving: Collection[Key]) -> set[Key]:
    """The packages that stay, but whose version of a shared file may have been overwritten by one that leaves."""
    if not leaving:
        return set()
    going = {entry.path: entry.sha256 for record in state.records if record.key in leaving for entry in record.entries}
    return {
        record.key
        for record in state.records
        if any(going.get(path, sha256) != sha256 and not path.endswith(".pyc") for path, _, sha256 in record.entries)
    }
