"""Plans from a lock that the user has: one that they name, or their project's."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from tfenv import progress
from tfenv.api import refusals
from tfenv.api.planning import Selection, refuse_with_lock
from tfenv.errors import IncompatibleError, StaleLockError
from tfenv.locks import files
from tfenv.locks.model import Lock
from tfenv.project import currency
from tfenv.project import team as teams
from tfenv.project.team import Team
from tfenv.resolve.plan import Plan
from tfenv.spec.request import Request
from tfenv.target.model import Target


def read_team(path: Path) -> Team:
    team = teams.read(path)
    for note in team.notes:
        progress.warn(note)
    return team


def from_lock(place: Path, request: Request, targets: Sequence[Target]) -> Selection:
    refuse_with_lock(request)
    path = files.locate(place, targets[0].platform)
    lock = files.read(path)
    return Selection(plan=checked(lock, targets, request.allow_unsupported), lock=lock, path=path)


def from_project(team: Team, request: Request, targets: Sequence[Target]) -> Selection:
    platform = targets[0].platform
    allowed = request.allow_unsupported or team.request.allow_unsupported
    if request.cpu and not team.request.on(platform).cpu:
        path = files.in_folder(team.locks / platform)
        return on_the_cpu(team, targets, files.read(path) if path else None)
    lock, path = project_lock(team, platform)
    return Selection(plan=checked(lock, targets, allowed), lock=lock, path=path, team=team)


def project_lock(team: Team, platform: str) -> tuple[Lock, Path]:
    """Raises StaleLockError unless it is up to date."""
    machines = teams.by_platform(team.targets).get(platform)
    if machines is None:
        raise files.no_lock_for(platform, team.path, list(teams.by_platform(team.targets)))
    path = files.in_folder(team.locks / platform)
    if path:
        lock = files.read(path)
        if currency.is_current(lock, team.request, machines):
            return lock, path
        if currency.is_from_older_reading(lock, team.request, machines):
            progress.warn("the lock ignores the marker or the -cpu on a TensorFlow line; `tfenv lock` applies it")
            return lock, path
    message = f"the lock for {platform} is {'out of date' if path else 'missing'} for {team.path}"
    raise StaleLockError("lock-out-of-date", message, hints=["run `tfenv lock`"])


def checked(lock: Lock, targets: Sequence[Target], allow_unsupported: bool) -> Plan:
    plan = refusals.check_lock(lock.choice, lock.glibc, targets, allow_unsupported=allow_unsupported)
    return replace(plan, request=replace(plan.request, packages=lock.requested), download_bytes=lock.size)


def keeping(plan: Plan, old: Lock | None) -> Plan:
    """The TensorFlow patch and the Python are pins too: they stay while they still fit."""
    request = plan.request
    if old is None or request.tf_wheel or old.choice.wheel or not request.versions.contains(old.choice.tensorflow):
        return plan
    with suppress(IncompatibleError):
        pinned = replace(request, tf=old.choice.tensorflow, python=request.python or old.choice.python)
        return replace(refusals.resolve(pinned, plan.targets), request=request, locked=False)
    return plan


def on_the_cpu(team: Team, targets: Sequence[Target], pins: Lock | None) -> Selection:
    """The project has no CPU lock, so it is solved for the CPU, as near to the team's versions as it can be."""
    progress.say(f"Using {team.path} for the CPU, at the versions of its lock")
    plan = keeping(refusals.resolve(replace(team.request, cpu=True), targets), pins)
    return Selection(plan=plan, team=team, pins=pins)
