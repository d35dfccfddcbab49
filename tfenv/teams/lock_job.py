"""Works out from the options of `lock` what to lock, and refuses to replace a project's locks with others."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from tfenv import paths
from tfenv.errors import InputError
from tfenv.locks import files
from tfenv.paths import StrPath
from tfenv.project import scope
from tfenv.project import search as projects
from tfenv.project.team import Team
from tfenv.resolve.fleet import Machine
from tfenv.spec.request import Request
from tfenv.target.model import Target
from tfenv.target.probe import detect
from tfenv.teams import selection
from tfenv.wording import command_line


@dataclass(frozen=True, kw_only=True)
class LockJob:
    """What to lock, for which machines, and in which folder."""

    request: Request
    machines: Sequence[Machine]
    folder: Path
    is_fleet: bool = False  # A team file lists the machines, so the folder needs no lock for any other.

    @classmethod
    def of_team(cls, team: Team) -> LockJob:
        return cls(request=team.request, machines=team.machines, folder=team.locks, is_fleet=team.names_targets)


def of_options(
    request: Request, targets: Sequence[Target] | None, project: Path, output: StrPath | None, check: bool
) -> LockJob:
    folder = paths.absolute(output) if output is not None else None
    found = projects.team_file(project)
    if not check:
        _refuse_overwriting(found, request, project, folder)
        _refuse_other_project(folder, found)
    if path := scope.team_file(project, request):
        team = selection.read_team(path)
        if targets:
            hint = f"add the machine to {path}, or give --tf as well to leave that file out"
            raise InputError("bad-usage", "the team file names the targets, so none can be declared here", hints=[hint])
        job = replace(LockJob.of_team(team), folder=folder or team.locks)
        if not request.cpu:
            return job
        on_cpu = [Machine(machine.target, replace(machine.request, cpu=True)) for machine in team.machines]
        return replace(job, machines=on_cpu)
    if scope.fits_a_project(request) and not (request.cpu or targets):
        hint = "write a tfenv.toml, or give the options of `tfenv create`, such as --tf 2.9"
        raise InputError("bad-usage", f"{project} has no team file", hints=[hint])
    request = scope.with_folders(request)
    machines = [Machine(target, request) for target in targets or [detect()]]
    return LockJob(request=request, machines=machines, folder=folder or project / "lockfiles")


def _refuse_other_project(folder: Path | None, own: Path | None) -> None:
    owner = projects.team_file_in(folder.parent) if folder and folder.name == paths.LOCKS_FOLDER else None
    if owner not in (None, own):
        hint = "run `tfenv lock` in that project, or choose another --output"
        raise InputError("bad-usage", f"that folder is for the locks of {owner}", hints=[hint])


def _refuse_overwriting(team_file: Path | None, request: Request, project: Path, output: Path | None) -> None:
    if team_file is None or (scope.fits_a_project(request) and not request.cpu):
        return
    folder = output or project / "lockfiles"
    is_teams = folder == team_file.with_name("lockfiles")
    has_locks = is_teams and any(files.in_folder(item) for item in folder.glob("*"))
    if scope.fits_a_project(request) and all(item.request.cpu for item in selection.read_team(team_file).machines):
        return
    if not (has_locks or (request.tf is None and (output is None or is_teams))):
        return
    hints = [
        f"to change the project, edit {team_file} and run `tfenv lock`",
        "for a lock apart from the project's, pass --output",
    ]
    if request.packages:
        hints[0] = f"to add to the project, run `{command_line('tfenv', 'add', *request.packages[:10])}`"
    message = (
        f"{scope.first_option(request)} would replace the project's lock with one that its team file does not give"
    )
    raise InputError("bad-usage", message, hints=hints)
