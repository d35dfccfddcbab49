"""`lock`: writes and checks the locks of a team, or of a request."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import replace
from pathlib import Path

from tfenv import paths, trees
from tfenv.api import planning
from tfenv.engines.failure import system_errors
from tfenv.errors import InputError
from tfenv.locks import files
from tfenv.net import fetch
from tfenv.paths import StrPath
from tfenv.project import search as projects
from tfenv.project import transaction
from tfenv.resolve.fleet import Machine
from tfenv.spec import requirement
from tfenv.spec.request import Request
from tfenv.target.model import Target
from tfenv.target.probe import detect
from tfenv.teams import relocking, selecting
from tfenv.teams.relocking import LockJob, Locks
from tfenv.wording import command_line


@system_errors()
def lock(
    request: Request | None = None,
    targets: Sequence[Target] | None = None,
    *,
    project: StrPath = ".",
    output: StrPath | None = None,
    upgrade: bool = False,
    upgrade_packages: Collection[str] = (),
    check: bool = False,
    force: bool = False,
) -> Locks:
    """Write the locks for the request, or else for the project's team file. All are written, or none.

    With `check`, write nothing, use no network, and raise StaleLockError if one is out of date.
    Only with `force` is a lock replaced or deleted that tfenv did not write, or that has been changed since.
    """
    if check and (upgrade or upgrade_packages):
        raise InputError("bad-usage", "--check cannot be combined with an upgrade")
    if output is not None and not check:
        projects.refuse_links_in_projects(paths.expanded(output))
    here = paths.absolute(project)
    wanted = [upgrade_packages] if isinstance(upgrade_packages, str) else upgrade_packages
    with projects.turn(here, starting=output is None and not check) as team_file:
        subject = _subject(request or Request(), targets, here, output, check)
        if check:
            return relocking.checked(subject).summary()
        moving = [requirement.parse(line) for line in wanted]
        with fetch.opened(sources=subject.request.sources()) as store:
            result = relocking.relock(store, subject, upgrade=upgrade, moving=moving, force=force)
        result.check(subject.folder, force=force)
        root = team_file.parent if team_file else here
        if subject.folder == root / paths.LOCKS_FOLDER and (team_file or output is None):
            transaction.commit(root, result.contents())
        else:
            paths.write_all(result.contents())
            for path in result.surplus:
                trees.remove_if_empty(path.parent)
    relocking.warn_of_missing_addresses(result.locks)
    return result.summary()


def _subject(
    request: Request, targets: Sequence[Target] | None, project: Path, output: StrPath | None, check: bool
) -> LockJob:
    folder = paths.absolute(output) if output is not None else None
    found = projects.team_file(project)
    if found and not check and (request.cpu or not planning.fits_a_project(request)):
        _refuse_overwriting(found, request, folder or project / "lockfiles", is_default=folder is None)
    if folder and folder.name == paths.LOCKS_FOLDER and not check:
        _refuse_other_project(projects.team_file_in(folder.parent), found)
    if path := planning.team_file(project, request):
        team = selecting.read_team(path)
        if targets:
            hint = f"add the machine to {path}, or give --tf as well to leave that file out"
            raise InputError("bad-usage", "the team file names the targets, so none can be declared here", hints=[hint])
        subject = replace(LockJob.of_team(team), folder=folder or team.locks)
        if not request.cpu:
            return subject
        on_cpu = [Machine(machine.target, replace(machine.request, cpu=True)) for machine in team.machines]
        return replace(subject, machines=on_cpu)
    if planning.fits_a_project(request) and not (request.cpu or targets):
        hint = "write a tfenv.toml, or give the options of `tfenv create`, such as --tf 2.9"
        raise InputError("bad-usage", f"{project} has no team file", hints=[hint])
    request = planning.with_folders(request)
    machines = [Machine(target, request) for target in targets or [detect()]]
    return LockJob(request=request, machines=machines, folder=folder or project / "lockfiles")


def _refuse_other_project(owner: Path | None, own: Path | None) -> None:
    if owner not in (None, own):
        hint = "run `tfenv lock` in that project, or choose another --output"
        raise InputError("bad-usage", f"that folder is for the locks of {owner}", hints=[hint])


def _refuse_overwriting(team_file: Path, request: Request, folder: Path, *, is_default: bool) -> None:
    is_teams = folder == team_file.with_name("lockfiles")
    has_locks = is_teams and any(files.in_folder(item) for item in folder.glob("*"))
    if planning.fits_a_project(request) and all(item.request.cpu for item in selecting.read_team(team_file).machines):
        return
    if not (has_locks or (request.tf is None and (is_default or is_teams))):
        return
    hints = [
        f"to change the project, edit {team_file} and run `tfenv lock`",
        "for a lock apart from the project's, pass --output",
    ]
    if request.packages:
        hints[0] = f"to add to the project, run `{command_line('tfenv', 'add', *request.packages[:10])}`"
    message = (
        f"{planning.first_option(request)} would replace the project's lock with one that its team file does not give"
    )
    raise InputError("bad-usage", message, hints=hints)
