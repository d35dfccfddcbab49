"""Says what wrote a saved model, and which environment loads it."""

from __future__ import annotations

from pathlib import Path

from packaging.specifiers import SpecifierSet

from tfenv.catalog import api_names, recipes
from tfenv.dotted import minor, numbers
from tfenv.errors import InputError
from tfenv.logs import advice
from tfenv.logs.advice import Project
from tfenv.logs.causes import Cure
from tfenv.logs.explain import Explanation
from tfenv.logs.setting import Setting, releases_within
from tfenv.project.importers import models
from tfenv.spec.request import Request
from tfenv.target.model import Target, host_platform


def explain(path: Path, project: Project | None) -> Explanation:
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
