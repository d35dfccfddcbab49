"""A platform's locks in a `lockfiles` folder, the machines that each one stands for, and whether it is current.

The main lock is in `PLATFORM/`. A further one is in `PLATFORM-TARGET/` and names its targets. The main lock names
none and stands for all the others, so it does not change when a machine that needs another lock joins or leaves.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from itertools import count
from pathlib import Path

from tfenv.errors import InputError
from tfenv.locks import condalock, files, fingerprints
from tfenv.locks.model import Lock
from tfenv.resolve import latest
from tfenv.resolve.fleet import Machine, by_request, targets_of
from tfenv.resolve.resolver import matching_releases
from tfenv.solve.solver import against_hashes
from tfenv.spec.request import Request
from tfenv.target.model import Target
from tfenv.textfile import parse_toml, read_text


@dataclass(frozen=True, kw_only=True)
class Stored:
    path: Path
    lock: Lock
    machines: tuple[Machine, ...] = ()

    @property
    def folder(self) -> Path:
        return self.path.parent

    @property
    def is_main(self) -> bool:
        return not self.lock.targets

    @property
    def is_current(self) -> bool:
        names = {machine.name for machine in self.machines}
        return (self.is_main or names == set(self.lock.targets)) and self.is_made_for(self.machines)

    def is_made_for(self, machines: Sequence[Machine]) -> bool:
        if len(by_request(machines)) != 1:
            return False
        request = machines[0].request
        targets = targets_of(machines)
        if against_hashes(self.lock, request) or _is_held_below_latest(request, targets):
            return False
        return fingerprints.is_of_inputs(self.lock.inputs, request, targets)


def _is_held_below_latest(request: Request, targets: Sequence[Target]) -> bool:
    """`latest` is in no fingerprint, so that a new release leaves a lock alone."""
    if not (request.latest and request.tf):
        return False
    return latest.release(request, targets) not in matching_releases(request)


def read(
    folder: Path, platform: str, machines: Sequence[Machine] = (), *, skip: Collection[Path] = (), merging: bool = False
) -> list[Stored]:
    """The platform's locks, the main one first. `machines` are the team's on that platform."""
    reader = files.read_or_merge if merging else files.read
    found = []
    unclaimed = list(machines)
    for path in further_paths(folder, platform):
        lock = None if path in skip else _read_if_ours(path, reader)
        if lock and _is_named_for_its_target(path.parent, platform, lock):
            names = set(lock.targets)
            own = tuple(machine for machine in unclaimed if machine.name in names)
            unclaimed = [machine for machine in unclaimed if machine.name not in names]
            found.append(Stored(path=path, lock=lock, machines=own))
    main = files.in_folder(folder / platform)
    if main and main not in skip:
        found.insert(0, Stored(path=main, lock=reader(main), machines=tuple(unclaimed)))
    return found


def further_paths(folder: Path, platform: str) -> list[Path]:
    return [path for item in sorted(folder.glob(f"{platform}-*")) if (path := files.in_folder(item))]


def of_other_platform(folder: Path, platform: str) -> list[Path]:
    """The locks that tfenv wrote for a platform which the team does not have. One that cannot be read is not known."""
    unreadable = []
    for path in filter(None, [files.in_folder(folder / platform), *further_paths(folder, platform)]):
        try:
            files.read(path)
        except InputError:
            unreadable.append(path)
    return [item.path for item in read(folder, platform, skip=unreadable)]


def is_as_written(path: Path) -> bool:
    """Whether tfenv wrote this lock, on any machine, and nobody has changed what it says. Layout does not count."""
    try:
        text = read_text(path, "lock", limit=files.LOCK_LIMIT)
        if not text.strip():
            return True
        lock = files.read(path)
    except InputError as error:
        if error.cause == "format-too-new":
            raise
        return False
    # The checksum covers only what tfenv reads. A comment or another tool's key is somebody's work too.
    for absolute in (True, False):
        written = files.render(lock, lock.root, absolute=absolute)
        if text == written or (files.file_name(lock) == path.name and _said(path, text) == _said(path, written)):
            return True
    return False


def _said(path: Path, text: str) -> tuple[object, int]:
    """A lock's data, and a count that any comment raises."""
    data = parse_toml(text) if path.name == files.PYLOCK else condalock.meaning(text)
    return data, text.count("#")


def fault(stored: Sequence[Stored], machines: Sequence[Machine]) -> str | None:
    """What keeps these locks from serving the machines: `missing`, `out of date`, or nothing."""
    if not all(item.is_current for item in stored if item.machines):
        return "out of date"
    return "missing" if sum(len(item.machines) for item in stored) < len(machines) else None


def new_folder(folder: Path, platform: str, target: str, *, ours: Collection[Path], taken: Collection[Path]) -> Path:
    """Where a further lock goes: never over a lock that is not among `ours`."""
    name = _folder_name(platform, target)
    candidates = (folder / (name if number == 1 else f"{name}-{number}") for number in count(1))
    return next(item for item in candidates if item not in taken and (item in ours or not files.in_folder(item)))


def _folder_name(platform: str, target: str) -> str:
    return f"{platform}-{re.sub(r'[^a-z0-9]+', '-', target.lower())[:40].strip('-') or 'other'}"


def _is_named_for_its_target(folder: Path, platform: str, lock: Lock) -> bool:
    """Any other is the user's own: a copy kept aside, or a lock that `--output` put there."""
    if not lock.targets:
        return False
    return bool(re.fullmatch(rf"{_folder_name(platform, lock.targets[0])}(-\d+)?", folder.name))


def _read_if_ours(path: Path, reader: Callable[[Path], Lock]) -> Lock | None:
    try:
        return reader(path)
    except InputError:
        if files.is_ours(path):
            raise
        return None
