"""Fits advice to the project that the user is in."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path

from tfenv import paths, progress
from tfenv.diagnose.checkup import MACHINE_FAULTS
from tfenv.diagnose.doctor import Diagnosis
from tfenv.errors import TfenvError
from tfenv.logs.advice import Project
from tfenv.paths import StrPath
from tfenv.project import ownership, search
from tfenv.project import team as teams
from tfenv.teams import picking
from tfenv.wording import command_line


def project_at(folder: StrPath | None) -> Project | None:
    try:
        path = search.team_file(paths.absolute(folder)) if folder is not None else None
        team = teams.read(path) if path else None
    except TfenvError as error:  # The log can still be explained.
        progress.warn(f"the advice leaves the project out: {error.message}")
        return None
    return Project(team.request, team.machines) if team else None


def with_projects_lock(found: Diagnosis) -> Diagnosis:
    """An environment that was made for another of the team's machines is mended by this machine's own lock."""
    receipt = found.survey.receipt
    if not (receipt and receipt.project and any(cause.cause in MACHINE_FAULTS for cause in found.causes)):
        return found
    if not (
        ownership.project_folder(receipt) and picking.has_other_lock(Path(receipt.project), receipt, found.machine)
    ):
        return found
    prefix = found.survey.layout.prefix
    command = command_line("tfenv", "create", "--prefix", prefix)
    causes = [replace(cause, command=command) if cause.cause in MACHINE_FAULTS else cause for cause in found.causes]
    return replace(found, causes=tuple(causes))
