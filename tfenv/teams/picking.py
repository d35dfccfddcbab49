"""Picks, among a platform's locks, the one for a machine, and says why."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from tfenv import progress
from tfenv.dotted import numbers

# Selection, fits_a_project, refuse_with_lock
from tfenv.env import receipt as receipts
from tfenv.env import registry
from tfenv.env.receipt import Receipt
from tfenv.errors import IncompatibleError, InputError, StaleLockError, TfenvError
from tfenv.locks import files
from tfenv.project import lockset, migrations
from tfenv.project import team as teams
from tfenv.project.lockset import Stored
from tfenv.project.team import Team
from tfenv.resolve import fleet, planner
from tfenv.resolve.plan import Plan
from tfenv.resolve.rules import Severity
from tfenv.target.model import Target
from tfenv.wording import some


@dataclass(frozen=True)
class Picked:
    stored: Stored
    why: str | None = None  # None: there was no choice

    def plan(self, targets: Sequence[Target], allow_unsupported: bool) -> Plan:
        """Raises IncompatibleError if the lock cannot serve the targets."""
        lock = self.stored.lock
        plan = planner.check_lock(lock.choice, lock.glibc, targets, allow_unsupported=allow_unsupported)
        plan = replace(plan, request=replace(plan.request, packages=lock.requested), download_bytes=lock.size)
        if self.why is None:
            return plan
        reason = f"{self.stored.folder.parent.name}/{self.stored.folder.name}, because {self.why}"
        progress.say(f"Using {reason}")
        return replace(plan, reasons={**plan.reasons, "lock": reason})


def pick(
    locks: Sequence[Stored], targets: Sequence[Target], *, allow_unsupported: bool, installed: Path | None = None
) -> Picked:
    """The best lock for the targets. If none suits them, the one whose refusal says most.

    `installed` is the folder of the lock that the environment has now.
    """
    if len(locks) == 1:
        return Picked(locks[0])
    if named := by_name(locks, targets):
        return named
    targets = [replace(target, gpus=target.gpus or target.hidden_gpus) for target in targets]
    if not any(map(_shows_nvidia, targets)):
        for item in locks:
            # A login node shares its environments with the nodes that do have GPUs.
            if item.folder == installed and not is_for_cpu(item):
                return Picked(item, "the environment was made from it; --cpu gives one for the CPU")
        for item in filter(is_for_cpu, locks):
            if suits(item, targets, allow_unsupported=allow_unsupported):
                return Picked(item, "no NVIDIA driver or GPU was found")
    return _best_suited(locks, targets, allow_unsupported, installed)


def _best_suited(
    locks: Sequence[Stored], targets: Sequence[Target], allow_unsupported: bool, installed: Path | None
) -> Picked:
    for_gpus = [item for item in locks if not is_for_cpu(item)]
    troubles = {item.path: _trouble(item, targets, allow_unsupported) for item in locks}
    # A GPU is given up only where the team file says so of a machine like this one.
    suiting = [
        item
        for item in locks
        if troubles[item.path] is not None and (item in for_gpus or not for_gpus or _twin(item, targets)[0])
    ]
    if not suiting:
        return Picked(max(for_gpus or locks, key=lambda item: _twin(item, targets)[0]), "no lock suits this machine")

    best = min(suiting, key=lambda item: (-_twin(item, targets)[0], item.folder != installed, troubles[item.path]))
    if twin := _twin(best, targets)[1]:
        return Picked(best, f"this machine has the GPUs of the target {twin}")
    if len(suiting) == 1:
        return Picked(best, "no other lock suits this machine")
    if best.folder == installed:
        return Picked(best, "the environment was made from it")
    return Picked(best, "no other lock suits this machine better")


def named_locks(place: Path, platform: str) -> list[Stored]:
    """The lock that a path means, or all the platform's if it means a folder of a team's locks."""
    path = files.locate(place, platform)
    if place in (path, path.parent):
        return [Stored(path=path, lock=files.read(path))]
    return lockset.read(path.parent.parent, platform)


def project_locks(team: Team, platform: str) -> list[Stored]:
    """The platform's locks, the main one first. Raises StaleLockError unless they are up to date."""
    machines = fleet.by_platform(team.machines).get(platform)
    if machines is None:
        raise files.no_lock_for(platform, team.path, list(fleet.by_platform(team.machines)))
    locks = [item for item in lockset.read(team.locks, platform, machines) if item.machines]
    fault = lockset.fault(locks, machines)
    if fault is None:
        return locks
    if older := migrations.earlier_locks(team.locks, platform, machines, team.earlier_machines):
        return older
    message = f"the lock for {platform} is {fault} for {team.path}"
    raise StaleLockError("lock-out-of-date", message, hints=["run `tfenv lock`"])


def installed_from(team: Team, prefix: Path | None) -> Path | None:
    """The folder of the lock that the project's environment was last made from."""
    prefix = prefix or team.prefix or (registry.named(team.name) if team.name else None)
    made = []
    for place in [prefix] if prefix else registry.home().glob("tf-[0-9]*"):
        with suppress(InputError):
            receipt = receipts.read(place)
            if receipt and receipt.source and Path(receipt.source).parent == team.locks:
                made.append((receipt.sealed_ns, Path(receipt.source)))
    return max(made)[1] if made else None


def has_other_lock(team_file: Path, receipt: Receipt, machine: Target) -> bool:
    """Whether `create` would give this machine a lock that suits it, and not the one of that environment."""
    try:
        locks = project_locks(teams.read(team_file), machine.platform)
    except TfenvError:
        return False
    stored = pick(locks, [machine], allow_unsupported=False).stored
    return stored.lock.choice != receipt.choice and suits(stored, [machine], allow_unsupported=False)


def by_name(locks: Sequence[Stored], targets: Sequence[Target]) -> Picked | None:
    """The lock of the team's own targets, if those are what was given and they have the same one."""
    given = [replace(target, flags=()) for target in targets]
    for item in locks:
        own = [machine.target for machine in item.machines]
        if all(target in own for target in given):
            return Picked(item, f"it is the lock of {some(target.name or '' for target in given)}")
    return None


def suits(stored: Stored, targets: Sequence[Target], *, allow_unsupported: bool) -> bool:
    return _trouble(stored, targets, allow_unsupported) is not None


def is_for_cpu(stored: Stored) -> bool:
    choice = stored.lock.choice
    return choice.stack is None and not choice.on_system_cuda


def _shows_nvidia(target: Target) -> bool:
    return bool(target.driver or target.gpus or target.fault or target.nvidia_card or target.unusable_gpus)


def _trouble(stored: Stored, targets: Sequence[Target], allow_unsupported: bool) -> tuple[Severity, int] | None:
    """The worst warning that the lock gives on the targets, and how many there are. None if it is refused."""
    try:
        plan = planner.check_lock(stored.lock.choice, stored.lock.glibc, targets, allow_unsupported=allow_unsupported)
    except IncompatibleError:
        return None
    severities = [finding.severity for finding in plan.warnings if finding.severity > Severity.NOTE]
    return max(severities, default=Severity.NOTE), len(severities)


def _twin(stored: Stored, targets: Sequence[Target]) -> tuple[int, str | None]:
    """How like the targets the lock's likest machine is, and its name. It must have all their kinds of GPU."""
    target = replace(targets[0], gpus=tuple(gpu for target in targets for gpu in target.gpus))
    likeness = 0
    name = None
    for machine in stored.machines:
        if (score := _likeness(machine.target, target)) > likeness:
            likeness = score
            name = machine.name
    return likeness, name


def _likeness(declared: Target, actual: Target) -> int:
    declared_gpus, actual_gpus = ({gpu.capability for gpu in target.gpus} for target in (declared, actual))
    if not actual_gpus or not actual_gpus <= declared_gpus:
        return 0
    drivers = [numbers(target.driver) if target.driver else () for target in (declared, actual)]
    signs = [  # the most telling first
        drivers[0][:1] == drivers[1][:1],
        declared.glibc in (None, actual.glibc),
        declared.wsl == actual.wsl,
        declared_gpus == actual_gpus,
        drivers[0] == drivers[1],
    ]
    return 1 + sum(2**weight for weight, holds in enumerate(reversed(signs)) if holds)
