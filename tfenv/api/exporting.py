"""`export` and `bundle`: a lock in another tool's format, or with all its files."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from tfenv import paths, progress
from tfenv.api import planning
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
from tfenv.project import search as projects
from tfenv.project.lockset import Stored
from tfenv.resolve import planner
from tfenv.resolve.plan import Choice
from tfenv.solve import search
from tfenv.spec.request import Request
from tfenv.target.model import Target, host_platform, parse_platform
from tfenv.target.probe import detect
from tfenv.teams import picking, selecting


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
    request = None
    with selecting.reading(project, lock):
        if lock is not None:
            locks = selecting.named_locks(paths.absolute(lock), system)
        elif path := planning.team_file(project, Request()):
            team = selecting.read_team(path)
            locks = selecting.project_locks(team, system)
            request = team.request
        else:
            hint = "run `tfenv lock` first, and name its lock with --lock"
            raise InputError("bad-usage", "there is no team file here, and no lock was given", hints=[hint])
    chosen = _for_elsewhere(_on_cpu(locks) if cpu else locks, targets, request)
    if left_out := sorted(chosen.groups.keys() - set(groups)):
        progress.say(f"Leaving out the groups {', '.join(left_out)}; --group adds one")
    chosen, file = chosen.with_groups(groups), paths.expanded(output) if output is not None else None
    if is_recipe:
        text = _recipe(form, chosen, request, base, file, force)
    else:
        text = outputs.stamped(formats.render(chosen.rebased(paths.absolute(".")), form))
    if file:
        outputs.save(file, text, force=force)
    return text


def _recipe(form: str, lock: Lock, request: Request | None, base: str | None, file: Path | None, force: bool) -> str:
    if file and outputs.is_stream(file):
        file = None
    name = containers.folder_for(file)
    image = containers.DEFAULT_BASE if base is None else base.strip()
    text = outputs.stamped(containers.Recipe(form=form, lock=lock, base=image, folder=name).render())
    if file:
        outputs.check(file, text, force=force)
    if lock.choice.cuda:
        progress.say(LICENCE_NOTICE)
    with fetch.opened(beside=lock.root, sources=request.sources() if request else None) as store:
        containers.write_folder(store, lock, paths.absolute(file.parent if file else ".") / name, force=force)
    return text


def _platform(platform: str | None, targets: Sequence[Target] | None, is_recipe: bool) -> str:
    if targets:
        planner.require_usable(Request(cpu=True), targets)
        return targets[0].platform
    if platform:
        return parse_platform(platform)
    return "linux-64" if is_recipe and host_platform() not in containers.ARCHITECTURES else host_platform()


def _on_cpu(locks: Sequence[Stored]) -> list[Stored]:
    if found := list(filter(picking.is_for_cpu, locks)):
        return found
    hint = "add a target with cpu = true to the team file, and run `tfenv lock`"
    raise InputError("bad-usage", f"there is no CPU lock for {locks[0].lock.choice.platform}", hints=[hint])


def _for_elsewhere(locks: Sequence[Stored], targets: Sequence[Target] | None, request: Request | None) -> Lock:
    """What is exported or bundled runs on another machine, so this one's GPU has no say in which lock it is."""
    if len(locks) == 1:
        return locks[0].lock
    if targets and not all(target.flags == ("--platform", target.platform) for target in targets):
        allowed = request is not None and request.allow_unsupported
        stored, why = selecting.chosen(locks, targets, allowed)
        selecting.with_reason(selecting.checked(stored.lock, targets, allowed), stored, why)
        return stored.lock
    others = [name for item in locks[1:] for name in item.lock.targets[:1]]
    how = f"--target {' or '.join(others)}" if request else "naming its folder"
    progress.say(f"Using {locks[0].folder.parent.name}/{locks[0].folder.name}; {how} takes another lock")
    return locks[0].lock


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
    request, platform = request or Request(), targets[0].platform if targets else host_platform()
    chosen, plan, pins = None, None, None
    with selecting.reading(project, lock, request):
        if path := planning.team_file(project, request, lock):
            team = selecting.read_team(path)
            machines = [machine for machine in team.machines if machine.target.platform == platform]
            if request.cpu and any(machine.request.on(platform).cpu for machine in machines):
                chosen = _for_elsewhere(_on_cpu(selecting.project_locks(team, platform)), targets, team.request)
            elif request.cpu:
                selection = selecting.from_project(team, request, targets or [detect()])
                chosen, plan, pins = selection.lock, selection.plan, selection.pins
            else:
                chosen = _for_elsewhere(selecting.project_locks(team, platform), targets, team.request)
            request = team.request
        elif lock is not None:
            planning.refuse_with_lock(request)
            chosen = _for_elsewhere(selecting.named_locks(paths.absolute(lock), platform), targets, None)
    with fetch.opened(beside=chosen.root if chosen else None, sources=request.sources()) as store:
        if chosen is None:
            chosen = search.lock_for(
                store, plan or planner.resolve(request, targets or [detect()], verb="plan"), pins
            ).lock
        if chosen.choice.cuda:
            progress.say(LICENCE_NOTICE)
        size = bundling.write(store, chosen, paths.absolute(output), force=force)
    return Bundled(path=paths.absolute(output), choice=chosen.choice, bytes=size)
