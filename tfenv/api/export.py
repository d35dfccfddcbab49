"""`export` and `bundle`: a lock in another tool's format, or with all its files."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from tfenv import paths, progress
from tfenv.creation import naming
from tfenv.engines.failure import system_errors
from tfenv.env.sync import LICENCE_NOTICE
from tfenv.errors import InputError
from tfenv.exports import bundle as bundling
from tfenv.exports import containers, formats
from tfenv.exports import output as outputs
from tfenv.locks.fingerprints import choice_form
from tfenv.locks.model import Lock
from tfenv.net import fetch
from tfenv.paths import StrPath
from tfenv.project import scope
from tfenv.project import search as projects
from tfenv.project.team import Team
from tfenv.remedies import search
from tfenv.resolve import planner
from tfenv.resolve.plan import Choice
from tfenv.spec.request import Request
from tfenv.target.model import Target, host_platform, parse_platform
from tfenv.target.probe import detect
from tfenv.teams import selection
from tfenv.teams.selection import Selection


@dataclass(frozen=True, kw_only=True)
class Bundled:
    path: Path
    choice: Choice
    bytes: int

    def to_json(self) -> dict[str, Any]:
        return choice_form(self.choice) | {"path": str(self.path), "bytes": self.bytes}


@system_errors()
def export(
    form: str,
    *,
    lock: StrPath | None = None,
    project: StrPath = ".",
    platform: str | None = None,
    output: StrPath | None = None,
    groups: Sequence[str] = (),
    targets: Sequence[Target] | None = None,
    cpu: bool = False,
    base: str | None = None,
    force: bool = False,
) -> str:
    """The lock, or the project's, in another format; also saved as `output`, if given.

    Of a platform's several locks, it takes the one for `targets` or for the `cpu`, and else the main one.
    `dockerfile` and `apptainer` also write a folder that the recipe needs, beside `output` or in the current folder.
    Only with `force` is a file replaced that tfenv did not write, or that has been changed since.
    """
    form = form.strip().lower()
    is_recipe = form in containers.FORMATS
    if base is not None and not is_recipe:
        raise InputError("bad-usage", f"--base is only for the formats {' and '.join(containers.FORMATS)}")
    system = _platform(platform, targets, is_recipe)
    with selection.reading(project, lock):
        team = None
        if lock is None:
            path = scope.team_file(project, Request())
            if path is None:
                hint = "run `tfenv lock` first, and name its lock with --lock"
                raise InputError("bad-usage", "there is no team file here, and no lock was given", hints=[hint])
            team = selection.read_team(path)
        chosen = selection.for_elsewhere(lock, team, system, targets, cpu=cpu)
    if left_out := sorted(chosen.groups.keys() - set(groups)):
        progress.say(f"Leaving out the groups {', '.join(left_out)}; --group adds one")
    chosen = chosen.with_groups(groups)
    file = paths.expanded(output) if output is not None else None
    if is_recipe:
        text = containers.export(form, chosen, team.request.sources() if team else None, base, file, force)
    elif form == formats.BILL:
        text = outputs.stamped(_bill(chosen, team))
    else:
        text = outputs.stamped(formats.render(chosen.rebased(paths.absolute(".")), form))
    if file:
        outputs.save(file, text, force=force)
    return text


def _bill(lock: Lock, team: Team | None) -> str:
    from tfenv.exports import cyclonedx  # slow to import

    state = naming.state_of_project(team.root) if team else None
    layout = state.layout if state and state.receipt.choice.platform == lock.choice.platform else None
    with fetch.opened(beside=lock.root, sources=team.request.sources() if team else None) as store:
        return cyclonedx.render(store, lock, team.root.name if team else lock.choice.default_name, layout)


def _platform(platform: str | None, targets: Sequence[Target] | None, is_recipe: bool) -> str:
    if targets:
        planner.require_usable(Request(cpu=True), targets)
        return targets[0].platform
    if platform:
        return parse_platform(platform)
    return "linux-64" if is_recipe and host_platform() not in containers.ARCHITECTURES else host_platform()


@system_errors()
def bundle(
    output: StrPath,
    request: Request | None = None,
    targets: Sequence[Target] | None = None,
    *,
    lock: StrPath | None = None,
    project: StrPath | None = None,
    force: bool = False,
) -> Bundled:
    """Gather a lock and its files in the folder `output`. A supplied lock need not suit this machine.

    Only with `force` is a file replaced or deleted that tfenv did not write, or that has been changed since.
    """
    projects.refuse_links_in_projects(paths.expanded(output))
    request = request or Request()
    platform = targets[0].platform if targets else host_platform()
    with selection.reading(project, lock, request):
        path = scope.team_file(project, request, lock)
        team = selection.read_team(path) if path else None
        chosen = None
        if team and request.cpu and not selection.has_cpu_target(team, platform):
            selected = selection.from_project(team, request, targets or [detect()])
        elif team or lock is not None:
            if team is None:
                scope.refuse_with_lock(request)
            chosen = selection.for_elsewhere(lock, team, platform, targets, cpu=request.cpu)
        else:
            selected = Selection(plan=planner.resolve(request, targets or [detect()], verb="plan"))
    sources = (team.request if team else request).sources()
    with fetch.opened(beside=chosen.root if chosen else None, sources=sources) as store:
        chosen = chosen or search.lock_for(store, selected.plan, selected.pins).lock
        if chosen.choice.cuda:
            progress.say(LICENCE_NOTICE)
        size = bundling.write(store, chosen, paths.absolute(output), force=force)
    return Bundled(path=paths.absolute(output), choice=chosen.choice, bytes=size)
