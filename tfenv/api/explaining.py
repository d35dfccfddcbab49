"""`explain`: takes a log or a saved model, and gives advice that suits the project that the user is in."""

from __future__ import annotations

from pathlib import Path
from typing import IO

from packaging.specifiers import SpecifierSet

from tfenv import paths, progress
from tfenv.catalog import api_names, recipes
from tfenv.dotted import minor, numbers
from tfenv.errors import InputError, TfenvError
from tfenv.logs import advice
from tfenv.logs.advice import Project
from tfenv.logs.causes import Cure
from tfenv.logs.explain import Explanation, explain_log
from tfenv.logs.setting import Setting, releases_within
from tfenv.paths import StrPath
from tfenv.project import search
from tfenv.project import team as teams
from tfenv.project.importers import models
from tfenv.spec.request import Request
from tfenv.target.model import Target, host_platform


def explain(log: str | Path | IO[bytes], *, project: StrPath | None = None) -> Explanation:
    """Diagnose a log, given as its text, its Path, or a binary stream. For a saved model's Path, say what wrote it.

    If the folder `project` is in a project, the commands change that project.
    """
    within = project_at(project)
    if not isinstance(log, Path):
        return explain_log(log, within)
    try:
        if model := models.find(log):
            return _of_model(model, within)
        with log.open("rb") as stream:
            return explain_log(stream, within)
    except OSError as error:
        raise InputError("unreadable-file", f"cannot read the log {log}", found=error.strerror) from None


def project_at(folder: StrPath | None) -> Project | None:
    try:
        path = search.team_file(paths.absolute(folder)) if folder is not None else None
        team = teams.read(path) if path else None
    except TfenvError as error:  # The log can still be explained.
        progress.warn(f"the advice leaves the project out: {error.message}")
        return None
    return Project(team.request, team.machines) if team else None


def _of_model(path: Path, project: Project | None) -> Explanation:
    try:
        library, version = models.writer(path)
    except ValueError as error:
        raise InputError("unreadable-file", f"cannot tell what wrote {path}: {error}") from None
    cure = _loader(models.loaders(path))
    setting = Setting(releases=cure.releases or recipes.releases(), target=Target(platform=host_platform()))
    command = advice.advise(cure, setting, project, for_gpu=False).command
    return Explanation(releases=cure.releases or (), model={"written_by": f"{library} {version}", "command": command})


def _loader(requirements: list[str]) -> Cure:
    request = Request(packages=tuple(requirements))
    if request.tf:
        if "tf-keras" in request.packages:
            return Cure(releases=releases_within(request.tf), keras="2", packages=("tf-keras",))
        return Cure(releases=releases_within(request.tf))
    (keras,) = (item for item in request.wanted() if item.name == "keras")
    version = next(iter(keras.specifier)).version
    if numbers(version) >= (3,):
        pins = {release: recipes.recipe(release).pins.get("keras") for release in recipes.releases()}
        releases = tuple(
            release
            for release, pin in pins.items()
            if api_names.has_keras_3(release) and (pin is None or SpecifierSet(pin.limit).contains(version))
        )
        return Cure(releases=releases, keras="3", packages=(str(keras),))
    every = api_names.standalone_keras()
    series = next((item for item in every if numbers(minor(item.version)) >= numbers(minor(version))), every[-1])
    return Cure(releases=series.releases, packages=(str(keras), "h5py"))
