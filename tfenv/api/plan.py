"""`plan` and `versions`. No network, no writes."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from tfenv import paths
from tfenv.paths import StrPath
from tfenv.project import scope, search
from tfenv.resolve import planner
from tfenv.resolve.plan import Plan
from tfenv.resolve.suitability import Suitability, rate_releases
from tfenv.spec.request import Request
from tfenv.target.model import Target
from tfenv.target.probe import detect


def plan(
    request: Request | None = None,
    targets: Sequence[Target] | None = None,
    *,
    lock: StrPath | None = None,
    project: StrPath | None = None,
    path: StrPath | None = None,
) -> Plan:
    """What `create` would build with the same arguments, and why."""
    request = request or Request()
    targets = targets or [detect()]
    # A plain `plan` does not wait for the readers of code and of locks to load.
    if path is not None:
        from tfenv.creation import inferring

        return inferring.plan(paths.absolute(path), request, targets, lock)
    team_file = scope.team_file(project, request, lock)
    if team_file is None and lock is None:
        return scope.plan_apart(request, targets, project)
    from tfenv.teams import selection

    return selection.from_locks(request, targets, lock, team_file).plan


def versions(request: Request | None = None, targets: Sequence[Target] | None = None) -> list[Suitability]:
    """Every release, newest first, and whether it suits the targets (default: this machine)."""
    request = request or Request()
    targets = targets or [detect()]
    planner.require_usable(request, targets)
    return rate_releases(request, targets)


def team_targets(project: StrPath = ".") -> dict[str, Target]:
    """The targets that the project's team file names. Given to `plan` or `create`, each stands for its own lock."""
    path = search.team_file(paths.absolute(project))
    if path is None:
        return {}
    from tfenv.project import team as teams  # A plain `plan` does not wait for the reader to load.

    team = teams.read(path)
    named = team.machines if team.names_targets else ()
    return {machine.name: replace(machine.target, flags=("--target", machine.name)) for machine in named}
