"""Gives the resolver a recipe for the TensorFlow wheel that a request names, or a vendor's that it lists."""

from __future__ import annotations

from pathlib import Path

from tfenv.catalog import platforms, recipes, vendors, wheel_contents
from tfenv.catalog.platforms import PYTHONS
from tfenv.catalog.recipes import Recipe
from tfenv.dotted import minor, public
from tfenv.errors import InputError
from tfenv.resolve.rules import Finding, impossible
from tfenv.spec.request import Request
from tfenv.spec.requirement import Requirement
from tfenv.spec.tf_wheel import TfWheel

_ANY_GLIBC = "2.99"


def release(wheel: TfWheel) -> str:
    known = recipes.releases()
    if minor(wheel.version) not in known:
        message = f"{wheel.filename} is TensorFlow {minor(wheel.version)}, and tfenv knows {known[0]} to {known[-1]}"
        raise InputError("unknown-version", message, hints=["upgrade tfenv"])
    return minor(wheel.version)


def obstacle(wheel: TfWheel, request: Request, platform: str) -> Finding | None:
    if not request.versions.contains(public(wheel.version)):
        return impossible("unknown-version", f"{wheel.filename} is TensorFlow {wheel.version}, not {request.tf}")
    if not _pythons(wheel, platform):
        return impossible("platform-unsupported", f"{wheel.filename} is not for {platform} and Python 3.6 or later")
    return None


def build(wheel: TfWheel, request: Request, file: Path | None) -> str:
    """How the wheel was built, in the form that a choice stores. `file` is the wheel, if it has been downloaded."""
    file = file or wheel.wanted.path(request.root)
    stated = wheel_contents.cuda_build(file) if file else vendors.UNREAD
    if request.cpu:
        return vendors.NO_CUDA
    return str(vendors.known_build(wheel.distribution, wheel.version) or stated or vendors.NO_CUDA)


def recipe(wheel: TfWheel, built: str, platform: str) -> Recipe:
    return vendors.recipe(wheel.distribution, wheel.version, platform, _pythons(wheel, platform), built)


def missing(request: Request) -> Finding | None:
    """A vendor's TensorFlow among the packages would be installed over the chosen one."""
    for wanted in request.wanted():
        is_listed = wanted.name in vendors.on_the_index() and not wanted.place
        if wanted.name and not (request.tf_wheel or is_listed) and vendors.is_vendors(wanted.name):
            message = f"{wanted.name} is a TensorFlow of its own, not a package to put beside one"
            hint = "get its wheel from its maker's index, and pass that with --tf-wheel"
            return impossible("bad-wheel", message, hint)
    return None


def listed(request: Request, platform: str) -> Requirement | None:
    """The line among the packages that asks for a vendor's TensorFlow from the index."""
    lines = [wanted for wanted in request.wanted() if wanted.name in vendors.on_the_index() and not wanted.place]
    return next((wanted for wanted in lines if any(wanted.applies(platform, python) for python in PYTHONS)), None)


def listed_recipe(wanted: Requirement, request: Request, platform: str) -> Recipe | Finding:
    name = wanted.name or ""
    versions, pythons, served = vendors.published(name)
    if platform not in served:
        return impossible("platform-unsupported", f"{name} has no wheel for {platform}")
    if request.runtime or request.tf_wheel:
        return impossible("bad-wheel", f"{name} is a TensorFlow of its own, which cannot go with another")
    allowed = list(wanted.specifier.filter(versions))
    # Its patches are its own, so a request for one of Google's stands for the release.
    googles = recipes.recipe(minor(versions[-1])).patches
    if not allowed or not any(map(request.versions.contains, [*allowed, *googles])):
        asked = request.tf if allowed else wanted.specifier
        return impossible("unknown-version", f"{name} is TensorFlow {versions[0]} to {versions[-1]}, not {asked}")
    return vendors.recipe(name, allowed[-1], platform, pythons, vendors.NO_CUDA)


def _pythons(wheel: TfWheel, platform: str) -> tuple[str, ...]:
    fitting = [python for python in PYTHONS if wheel.tags & set(platforms.wheel_tags(platform, python, _ANY_GLIBC))]
    # A tag such as py3 fits every Python, so the release's own wheels have to say which can run it.
    known = {vendors.python(wheel.distribution), *recipes.recipe(minor(wheel.version)).gpu["linux-64"].pythons}
    return tuple([python for python in fitting if python in known] or fitting[:1])
