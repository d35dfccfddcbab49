"""Plans from a lock that the user has: one that they name, or their project's."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import AbstractContextManager, nullcontext, suppress
from dataclasses import replace
from pathlib import Path

from tfenv import paths, progress
from tfenv.api.planning import Selection, fits_a_project, refuse_with_lock
from tfenv.env import receipt as receipts
from tfenv.env import registry
from tfenv.env.receipt import Receipt
from tfenv.errors import IncompatibleError, InputError, StaleLockError, TfenvError
from tfenv.locks import files
from tfenv.locks.model import Lock
from tfenv.paths import StrPath
from tfenv.project import lockset, migrations, search
from tfenv.project import team as teams
from tfenv.project.lockset import Stored
from tfenv.project.team import Team
from tfenv.resolve import fleet, planner
from tfenv.resolve.plan import Plan
from tfenv.spec.request import Request
from tfenv.target.model import Target
from tfenv.teams import picking


def reading(
    project: StrPath | None, lock: StrPath | None, request: Request | None = None
) -> AbstractContextManager[object]:
    """A turn on the project whose files these options will have read, if there is one."""
    if lock is not None:
        return search.turn_for_lock(paths.absolute(lock))
    if project is None or not fits_a_project(request or Request()):
        return nullcontext()
    return search.turn(paths.absolute(project))


def read_team(path: Path) -> Team:
    team = teams.read(path)
    for note in team.notes:
        progress.warn(note)
    return team


def announce_code(source: Path, *, verify: bool, kernel: bool) -> None:
    """The file may be somebody else's, and a package's code runs as soon as the environment's Python starts."""
    if verify or kernel:
        act = "Checking the environment" if verify else "Registering the kernel"
        progress.say(f"{act} runs the code of the packages that {source} asks for")


def from_lock(place: Path, request: Request, targets: Sequence[Target]) -> Selection:
    refuse_with_lock(request)
    stored, why = chosen(named_locks(place, targets[0].platform), targets, request.allow_unsupported)
    return _selection(stored, why, targets, request.allow_unsupported)


def named_locks(place: Path, platform: str) -> list[Stored]:
    """The lock that a path means, or all the platform's if it means a folder of a team's locks."""
    path = files.locate(place, platform)
    if place in (path, path.parent):
        return [Stored(path=path, lock=files.read(path))]
    return lockset.read(path.parent.parent, platform)


def from_project(team: Team, request: Request, targets: Sequence[Target], prefix: Path | None = None) -> Selection:
    """`prefix` is where the environment goes, if that is not the team file's own place for it."""
    platform = targets[0].platform
    allowed = request.allow_unsupported or team.request.allow_unsupported
    machines = fleet.by_platform(team.machines).get(platform, [])
    if request.cpu and not any(machine.request.on(platform).cpu for machine in machines):
        locks = [item for item in lockset.read(team.locks, platform, machines) if item.machines or item.is_main]
        return on_the_cpu(team, targets, picking.pick(locks, targets, allow_unsupported=True).stored if locks else None)
    locks = project_locks(team, platform)
    why: str | None
    if request.cpu and len(locks) > 1:
        stored, why = chosen(list(filter(picking.is_for_cpu, locks)), targets, allowed)[0], "--cpu was given"
    else:
        stored, why = chosen(locks, targets, allowed, installed_from(team, prefix) if len(locks) > 1 else None)
    try:
        return replace(_selection(stored, why, targets, allowed), team=team)
    except IncompatibleError as error:
        if not picking.is_for_cpu(stored) and any(map(picking.is_for_cpu, locks)):
            error.hints += ("to do without the GPU, pass --cpu",)
        raise


def chosen(
    locks: Sequence[Stored], targets: Sequence[Target], allow_unsupported: bool, installed: Path | None = None
) -> tuple[Stored, str | None]:
    """The lock for the targets, and the reason if there was a choice."""
    if len(locks) == 1:
        return locks[0], None
    picked = picking.pick(locks, targets, allow_unsupported=allow_unsupported, installed=installed)
    return picked.stored, picked.why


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
    stored = chosen(locks, [machine], False)[0]
    return stored.lock.choice != receipt.choice and picking.suits(stored, [machine], allow_unsupported=False)


def _selection(stored: Stored, why: str | None, targets: Sequence[Target], allow_unsupported: bool) -> Selection:
    plan = checked(stored.lock, targets, allow_unsupported)
    return Selection(plan=with_reason(plan, stored, why), lock=stored.lock, path=stored.path)


def with_reason(plan: Plan, stored: Stored, why: str | None) -> Plan:
    if why is None:
        return plan
    reason = f"{stored.folder.parent.name}/{stored.folder.name}, because {why}"
    progress.say(f"Using {reason}")
    return replace(plan, reasons={**plan.reasons, "lock": reason})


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


def checked(lock: Lock, targets: Sequence[Target], allow_unsupported: bool) -> Plan:
    plan = planner.check_lock(lock.choice, lock.glibc, targets, allow_unsupported=allow_unsupported)
    return replace(plan, request=replace(plan.request, packages=lock.requested), download_bytes=lock.size)


def keeping(plan: Plan, old: Lock | None) -> Plan:
    """The TensorFlow patch and the Python are pins too: they stay while they still fit."""
    request = plan.request
    if old is None or request.tf_wheel or old.choice.wheel or not request.versions.contains(old.choice.tensorflow):
        return plan
    if request.latest and old.choice.release != plan.choice.release:
        return plan
    with suppress(IncompatibleError):
        pinned = replace(request, tf=old.choice.tensorflow, python=request.python or old.choice.python)
        return replace(planner.resolve(pinned, plan.targets), request=request, locked=False)
    return plan


def on_the_cpu(team: Team, targets: Sequence[Target], nearest: Stored | None) -> Selection:
    """The project has no CPU lock, so it is solved for the CPU, as near to the team's versions as it can be."""
    progress.say(f"Using {team.path} for the CPU, at the versions of its lock")
    request = nearest.machines[0].request if nearest and nearest.machines else team.request
    pins = nearest.lock if nearest else None
    return Selection(plan=keeping(planner.resolve(replace(request, cpu=True), targets), pins), team=team, pins=pins)
