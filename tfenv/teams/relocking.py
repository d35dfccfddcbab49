"""Brings a folder of locks up to date with a team's machines, or checks that it is."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

from tfenv import paths, progress
from tfenv.catalog import distributions
from tfenv.errors import InputError, StaleLockError
from tfenv.locks import files, fingerprints
from tfenv.locks.fingerprints import choice_form
from tfenv.locks.model import Lock
from tfenv.locks.package import PIP, Package
from tfenv.net.fetch import Store
from tfenv.project import lockset
from tfenv.project.lockset import Stored
from tfenv.remedies.search import Search
from tfenv.resolve import fleet, planner
from tfenv.resolve.fleet import Machine
from tfenv.resolve.plan import Choice, Plan
from tfenv.resolve.resolver import matching_releases
from tfenv.resolve.rules import Finding
from tfenv.solve import addresses, pythons
from tfenv.spec import requirement
from tfenv.spec.request import Request
from tfenv.spec.requirement import Requirement
from tfenv.target.model import PLATFORMS, Target
from tfenv.teams.grouping import Grouper, Slot
from tfenv.teams.lock_job import LockJob
from tfenv.wording import some, suggestion


@dataclass(frozen=True, kw_only=True)
class Locked:
    """One lock, and the machines that it is for."""

    path: Path
    choice: Choice
    changed: bool
    changes: tuple[tuple[str, str | None, str | None], ...] = ()  # package, old version, new version
    warnings: tuple[Finding, ...] = ()
    targets: tuple[Target, ...] = ()

    def to_json(self) -> dict[str, Any]:
        return choice_form(self.choice) | {
            "path": str(self.path),
            "changed": self.changed,
            "targets": [target.name for target in self.targets if target.name],
            "changes": [{"name": name, "old": old, "new": new} for name, old, new in self.changes],
            "warnings": [warning.to_json() for warning in self.warnings],
        }


class Locks(list[Locked]):
    """What `lock` returns: a list of the locks, with the paths of those that it removed."""

    removed: tuple[Path, ...] = ()


@dataclass(frozen=True, kw_only=True)
class Relocked:
    """One lock as it should be, not yet written."""

    folder: Path
    old: Lock | None  # what the folder has now
    new: Lock
    machines: tuple[Machine, ...]
    warnings: tuple[Finding, ...] = ()
    is_edited: bool = False  # The file is to be written again, even if it means the same.

    @property
    def changed(self) -> bool:
        """An address that has only moved is no reason to rewrite a team's file. One that was missing is."""
        if self.old is None or self.old.is_merged or self.is_edited:
            return True
        if len(addresses.missing(self.new)) < len(addresses.missing(self.old)):
            return True
        return self.old.hostless() != self.new.rebased(self.old.root).hostless()

    @property
    def path(self) -> Path:
        return self.folder / files.file_name(self.new)

    def contents(self) -> dict[Path, str | None]:
        if not self.changed:
            return {}
        earlier = {self.folder / files.file_name(self.old): None} if self.old else {}
        return {**earlier, self.path: files.render(self.new, self.folder, absolute=True)}

    def summary(self) -> Locked:
        before, after = (
            {item.key: _version(item) for item in lock.packages} for lock in (self.old or self.new, self.new)
        )
        moved = [key for key in sorted(before | after, key=lambda key: key[1]) if before.get(key) != after.get(key)]
        return Locked(
            path=self.path,
            choice=self.new.choice,
            changed=self.changed,
            changes=tuple((key[1], before.get(key), after.get(key)) for key in moved),
            warnings=self.warnings,
            targets=tuple(fleet.targets_of(self.machines)),
        )


@dataclass(frozen=True)
class Relocking:
    """All the locks as they should be, and those that no machine needs any more."""

    locks: list[Relocked]
    surplus: list[Path]

    def contents(self) -> dict[Path, str | None]:
        contents: dict[Path, str | None] = dict.fromkeys(self.surplus)
        for item in self.locks:
            contents |= item.contents()
        return contents

    def check(self, folder: Path, *, force: bool = False) -> None:
        """Raise InputError if writing them in that folder would go through a link, or lose somebody's work."""
        for path in self.contents():
            paths.refuse_links(folder.parent, path)
            if path.exists() and not (force or files.has_conflict(path) or lockset.is_as_written(path)):
                raise _not_ours(path)

    def summary(self) -> Locks:
        locks = Locks(item.summary() for item in self.locks)
        locks.removed = tuple(self.surplus)
        return locks


def relock(
    store: Store,
    job: LockJob,
    *,
    upgrade: bool = False,
    moving: Sequence[Requirement] = (),
    pins: Lock | None = None,
    force: bool = False,
) -> Relocking:
    """Solve each lock that is out of date. `moving` are packages to move, each as far as its limits allow.

    With `force`, a lock that is damaged, edited or another tool's is written afresh.
    """
    platforms = fleet.by_platform(job.machines)
    damaged = []
    for platform in platforms if upgrade or force else ():
        damaged += _damaged(job, platform, force)
    stored = {platform: _stored(job, platform, damaged, merging=True) for platform in platforms}
    existing = {item.folder: item for listed in stored.values() for item in listed}
    for item in existing.values():
        if item.lock.is_merged:
            progress.say(f"Merging both sides of {item.path}")
    names = _held_names(moving, [item.lock for item in existing.values()])
    limits = [str(wanted) for wanted in moving if wanted.specifier and not distributions.is_tensorflow(wanted.name)]
    grouper = Grouper(
        folder=job.folder,
        stored=stored,
        may_divide=job.is_fleet,
        fresh=upgrade,
        solving=upgrade or bool(names),
        keeps_tensorflow=not (upgrade or any(map(distributions.is_tensorflow, names))),
        narrowed=partial(_narrowed, moving, job.request),
        discarded=damaged,
    )
    search = Search(store=store, upgrade=names, limits=limits, fresh=upgrade)
    earlier = [item.lock for item in existing.values()]
    relocked: list[Relocked] = []
    for slot in grouper.slots(job.machines):
        done = [item.new for item in relocked]
        new, warnings = _solved(search, slot, done, earlier, pins)
        new = addresses.restored(store, addresses.kept(new, [*earlier, *done]))
        old = existing.get(slot.folder)
        relocked.append(
            Relocked(
                folder=slot.folder,
                old=old.lock if old else None,
                new=replace(new, targets=slot.targets),
                machines=slot.machines,
                warnings=warnings,
                is_edited=force and old is not None and not lockset.is_as_written(old.path),
            )
        )

    return Relocking(relocked, [*_surplus(relocked, existing.values(), damaged), *_of_other_platforms(job)])


def _solved(
    search: Search, slot: Slot, done: Sequence[Lock], earlier: Sequence[Lock], pins: Lock | None
) -> tuple[Lock, tuple[Finding, ...]]:
    """`done` are the locks of the slots before it."""
    if slot.plan is None:
        assert slot.origin is not None
        return slot.origin.lock, ()
    others = [] if search.fresh else [*done, *earlier]
    base = None if search.fresh else _starting_pins(slot, others, pins)
    solved = replace(search, base=base).run(_beside_main_lock(slot, slot.plan, done, search.fresh))
    inputs = fingerprints.of_inputs(slot.machines[0].request, fleet.targets_of(slot.machines))
    lock = replace(solved.lock, inputs=inputs)
    return pythons.recorded(search.store, lock, [] if "python" in search.upgrade else others), solved.plan.warnings


def _surplus(relocked: Sequence[Relocked], existing: Iterable[Stored], damaged: Sequence[Path]) -> list[Path]:
    used = {item.folder for item in relocked}
    written = {item.path for item in relocked}
    return [item.path for item in existing if item.folder not in used] + [
        path for path in damaged if path not in written
    ]


def warn_of_missing_addresses(locks: Sequence[Relocked]) -> None:
    lacking = [item for item in locks if addresses.missing(item.new)]
    if lacking:
        names = sorted({package.name for item in lacking for package in addresses.missing(item.new)})
        progress.warn(
            f"other tools cannot install from the locks in {some(item.folder.name for item in lacking)}, "
            f"which have no address for {some(names, 3)}\n"
            "hint: `tfenv lock` adds the addresses where the public index is in use; `tfenv export` needs none"
        )


def _narrowed(moving: Sequence[Requirement], teams: Request, request: Request) -> Request:
    """The request held to the TensorFlow that is being moved to. A target that names another release keeps its own."""
    lines = [str(item) for item in moving if distributions.is_tensorflow(item.name) and item.specifier]
    if not lines:
        return request
    narrowed = replace(request, packages=(*request.packages, *lines))
    if request.tf != teams.tf:
        try:
            matching_releases(narrowed)
        except InputError:
            return request
    return narrowed


def _starting_pins(slot: Slot, others: Sequence[Lock], pins: Lock | None) -> Lock | None:
    """The lock's own versions, and the team's for the packages that are new to it.

    A mixture is the solution of no request, so it has no `inputs`: a solve would keep all of its packages.
    """
    base = slot.origin.lock if slot.origin else pins
    if base is None:
        return replace(others[0], packages=tuple(others[0].managed_by(PIP)), inputs=None) if others else None
    packages = {package.key: package for package in base.packages}
    for other in others:
        for package in other.managed_by(PIP) if other.as_of == base.as_of else ():
            if not (package.source or package.is_source):
                packages.setdefault(package.key, package)
    if len(packages) == len(base.packages):
        return base
    return replace(base, packages=tuple(packages.values()), inputs=None)


def _beside_main_lock(slot: Slot, plan: Plan, done: Sequence[Lock], upgrade: bool) -> Plan:
    """A new CPU lock could take any release that is left open. It is for testing what the GPU machines run."""
    is_new = upgrade or slot.origin is None or slot.origin.is_main
    if not (slot.targets and is_new and plan.request.cpu):
        return plan
    main = next(lock.choice for lock in done if lock.choice.platform == plan.choice.platform)
    return planner.keeping(plan, main)


def checked(job: LockJob) -> Relocking:
    found = []
    faults = []
    for platform, machines in fleet.by_platform(job.machines).items():
        stored = _stored(job, platform)
        if fault := lockset.fault(stored, machines):
            faults.append(f"{platform} is {fault}")
            continue
        faults += [f"{item.folder.name} is for no target" for item in stored if not item.machines]
        found += [Relocked(folder=item.folder, old=item.lock, new=item.lock, machines=item.machines) for item in stored]
    faults += [f"{path.parent.name} is for no target" for path in _of_other_platforms(job)]
    if faults:
        message = f"the locks in {job.folder} do not match"
        raise StaleLockError("lock-out-of-date", message, found=", ".join(faults), hints=["run `tfenv lock`"])
    return Relocking(found, [])


def _stored(job: LockJob, platform: str, damaged: Collection[Path] = (), *, merging: bool = False) -> list[Stored]:
    machines = [machine for machine in job.machines if machine.target.platform == platform]
    further = [] if job.is_fleet else lockset.further_paths(job.folder, platform)
    return lockset.read(job.folder, platform, machines, skip=[*damaged, *further], merging=merging)


def _of_other_platforms(job: LockJob) -> list[Path]:
    """A team file with no targets is locked by each person for their own platform, so none is left over there."""
    others = set(PLATFORMS) - {machine.target.platform for machine in job.machines} if job.is_fleet else set()
    return [path for platform in sorted(others) for path in lockset.of_other_platform(job.folder, platform)]


def _damaged(job: LockJob, platform: str, force: bool) -> list[Path]:
    """The locks that cannot be read, and are to be written afresh."""
    main = files.in_folder(job.folder / platform)
    further = lockset.further_paths(job.folder, platform) if job.is_fleet else []
    damaged = []
    for path in filter(None, [main, *filter(files.is_ours, further)]):
        try:
            files.read_or_merge(path)
        except InputError as error:
            if error.cause == "format-too-new":
                raise
            if not (force or lockset.is_as_written(path)):
                raise _not_ours(path) from None
            damaged.append(path)
    return damaged


def _not_ours(path: Path) -> InputError:
    if files.is_ours(path):
        hint = "restore it from version control, or replace it with `tfenv lock --force`"
        return InputError("bad-lock", f"{path} has been changed since tfenv wrote it, so it stays", hints=[hint])
    hint = "move it away, write tfenv's locks elsewhere with --output, or replace it with `tfenv lock --force`"
    return InputError("bad-lock", f"{path} was not written by tfenv, so it is not overwritten", hints=[hint])


def _held_names(moving: Sequence[Requirement], locks: list[Lock]) -> set[str]:
    held = {
        requirement.parse(package.name).name: package.name
        for old in locks
        for package in (*old.packages, *(item for item in old.base_python if item.name == "python"))
        if package.name[0] != "_"
    }
    names = set()
    for wanted in moving:
        if wanted.name is None or not (wanted.name in held or distributions.is_tensorflow(wanted.name)):
            hints = suggestion(wanted.name or "", held.values())
            raise InputError(
                "bad-usage", f"no lock holds {wanted.name or wanted}, so it cannot be upgraded", hints=hints
            )
        names |= {wanted.name, held.get(wanted.name, wanted.name)}
    return names


def _version(package: Package) -> str:
    commit = package.source.commit if package.source else None
    return f"{package.version} ({commit[:10]})" if commit else package.version
