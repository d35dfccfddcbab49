"""Decides what a command works from: a request, a lock that the user names, or the project's lock."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, replace
from pathlib import Path

from tfenv import paths, progress
from tfenv.errors import IncompatibleError, InputError
from tfenv.locks.model import Lock
from tfenv.paths import StrPath
from tfenv.project import lockset, scope, search
from tfenv.project import team as teams
from tfenv.project.lockset import Stored
from tfenv.project.team import Team
from tfenv.resolve import fleet, planner
from tfenv.resolve.plan import Plan
from tfenv.spec.request import Request
from tfenv.target.model import Target
from tfenv.teams import picking
from tfenv.teams.picking import Picked
from tfenv.verification.program import Program


@dataclass(frozen=True, kw_only=True)
class Selection:
    plan: Plan
    lock: Lock | None = None  # If there is none, the plan has to be solved.
    path: Path | None = None  # of that lock
    team: Team | None = None
    origin: Path | None = None  # the one file that the request was inferred from
    program: Program | None = None  # of a single file
    pins: Lock | None = None  # versions for a solve to start from


def reading(
    project: StrPath | None, lock: StrPath | None, request: Request | None = None
) -> AbstractContextManager[object]:
    """A turn on the project whose files these options will have read, if there is one."""
    if lock is not None:
        return search.turn_for_lock(paths.absolute(lock))
    if project is None or not scope.fits_a_project(request or Request()):
        return nullcontext()
    return search.turn(paths.absolute(project))


def read_team(path: Path) -> Team:
    team = teams.read(path)
    for note in team.notes:
        progress.warn(note)
    return team


def select(
    request: Request, targets: Sequence[Target], lock: StrPath | None, project: StrPath | None, prefix: Path | None
) -> Selection:
    """`prefix` is where the environment goes, if that is not the team file's own place for it."""
    team_file = scope.team_file(project, request, lock)
    if team_file is None and lock is None:
        return Selection(plan=scope.plan_apart(request, targets, project))
    return from_locks(request, targets, lock, team_file, prefix)


def from_locks(
    request: Request,
    targets: Sequence[Target],
    lock: StrPath | None,
    team_file: Path | None,
    prefix: Path | None = None,
) -> Selection:
    if team_file:
        return from_project(read_team(team_file), request, targets, prefix)
    scope.refuse_with_lock(request)
    locks = picking.named_locks(paths.absolute(lock or "."), targets[0].platform)
    picked = picking.pick(locks, targets, allow_unsupported=request.allow_unsupported)
    plan = picked.plan(targets, request.allow_unsupported)
    return Selection(plan=plan, lock=picked.stored.lock, path=picked.stored.path)


def from_project(team: Team, request: Request, targets: Sequence[Target], prefix: Path | None = None) -> Selection:
    platform = targets[0].platform
    allowed = request.allow_unsupported or team.request.allow_unsupported
    if request.cpu and not has_cpu_target(team, platform):
        machines = fleet.by_platform(team.machines).get(platform, [])
        locks = [item for item in lockset.read(team.locks, platform, machines) if item.machines or item.is_main]
        return on_the_cpu(team, targets, picking.pick(locks, targets, allow_unsupported=True).stored if locks else None)
    locks = picking.project_locks(team, platform)
    if len(locks) == 1:
        picked = Picked(locks[0])
    elif request.cpu:
        picked = picking.pick(_for_cpu(locks), targets, allow_unsupported=allowed)
        picked = replace(picked, why="--cpu was given")
    else:
        picked = picking.pick(locks, targets, allow_unsupported=allowed, installed=picking.installed_from(team, prefix))
    try:
        plan = picked.plan(targets, allowed)
    except IncompatibleError as error:
        if not picking.is_for_cpu(picked.stored) and any(map(picking.is_for_cpu, locks)):
            error.hints += ("to do without the GPU, pass --cpu",)
        raise
    return Selection(plan=plan, lock=picked.stored.lock, path=picked.stored.path, team=team)


def has_cpu_target(team: Team, platform: str) -> bool:
    return any(item.request.on(platform).cpu for item in team.machines if item.target.platform == platform)


def for_elsewhere(
    lock: StrPath | None, team: Team | None, platform: str, targets: Sequence[Target] | None, *, cpu: bool
) -> Lock:
    """What is exported or bundled runs on another machine, so this one's GPU has no say in which lock it is."""
    if team:
        locks = picking.project_locks(team, platform)
    else:
        locks = picking.named_locks(paths.absolute(lock or "."), platform)
    if cpu:
        locks = _for_cpu(locks)
    if len(locks) == 1:
        return locks[0].lock
    if targets and not all(target.flags == ("--platform", target.platform) for target in targets):
        allowed = team is not None and team.request.allow_unsupported
        picked = picking.pick(locks, targets, allow_unsupported=allowed)
        picked.plan(targets, allowed)
        return picked.stored.lock
    others = [name for item in locks[1:] for name in item.lock.targets[:1]]
    how = f"--target {' or '.join(others)}" if team else "naming its folder"
    progress.say(f"Using {locks[0].folder.parent.name}/{locks[0].folder.name}; {how} takes another lock")
    return locks[0].lock


def _for_cpu(locks: Sequence[Stored]) -> list[Stored]:
    if found := list(filter(picking.is_for_cpu, locks)):
        return found
    hint = "add a target with cpu = true to the team file, and run `tfenv lock`"
    raise InputError("bad-usage", f"there is no CPU lock for {locks[0].lock.choice.platform}", hints=[hint])


def on_the_cpu(team: Team, targets: Sequence[Target], nearest: Stored | None) -> Selection:
    """The project has no CPU lock, so it is solved for the CPU, as near to the team's versions as it can be."""
    progress.say(f"Using {team.path} for the CPU, at the versions of its lock")
    request = nearest.machines[0].request if nearest and nearest.machines else team.request
    plan = planner.resolve(replace(request, cpu=True), targets)
    if nearest is None:
        return Selection(plan=plan, team=team)
    return Selection(plan=planner.keeping(plan, nearest.lock.choice), team=team, pins=nearest.lock)
