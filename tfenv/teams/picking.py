"""Picks, among a platform's locks, the one for a machine, and says why."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from tfenv.dotted import numbers
from tfenv.errors import IncompatibleError
from tfenv.project.lockset import Stored
from tfenv.resolve import planner
from tfenv.resolve.rules import Severity
from tfenv.target.model import Target
from tfenv.wording import some


@dataclass(frozen=True)
class Picked:
    stored: Stored
    why: str


def pick(
    locks: Sequence[Stored], targets: Sequence[Target], *, allow_unsupported: bool, installed: Path | None = None
) -> Picked:
    """The best lock for the targets. If none suits them, the one whose refusal says most.

    `installed` is the folder of the lock that the environment has now.
    """
    if named := by_name(locks, targets):
        return named
    for_gpus = [item for item in locks if not is_for_cpu(item)]
    for_cpus = [item for item in locks if is_for_cpu(item)]
    targets = [replace(target, gpus=target.gpus or target.hidden_gpus) for target in targets]

    if not any(map(_shows_nvidia, targets)):
        # A login node shares its environments with the nodes that do have GPUs.
        if kept := [item for item in for_gpus if item.folder == installed]:
            return Picked(kept[0], "the environment was made from it; --cpu gives one for the CPU")
        if usable := [item for item in for_cpus if suits(item, targets, allow_unsupported=allow_unsupported)]:
            return Picked(usable[0], "no NVIDIA driver or GPU was found")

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
    likeness, name = 0, None
    for machine in stored.machines:
        if (score := _likeness(machine.target, target)) > likeness:
            likeness, name = score, machine.name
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
