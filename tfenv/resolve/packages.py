"""What a request's packages say about the release and the Python, as far as that is known with no network."""

from __future__ import annotations

import re
from collections.abc import Iterator

from packaging.specifiers import SpecifierSet

from tfenv.catalog import companions
from tfenv.catalog.recipes import Recipe
from tfenv.dotted import major
from tfenv.resolve import metal
from tfenv.resolve.rules import Finding, Severity, impossible
from tfenv.spec import requirement
from tfenv.spec.request import Request


def allows(request: Request, platform: str, patch: str, python: str) -> bool:
    """Whether the range of Pythons, and the TensorFlow lines that depend on the Python, allow this pair."""
    pythons = SpecifierSet(request.requires_python or "")
    # Any patch of that Python will do, and a range can name one, as in ==3.8.10.
    patches = [
        f"{python}.0",
        f"{python}.99",
        *(part.version for part in pythons if part.version.startswith(f"{python}.")),
    ]
    if not any(pythons.contains(version) for version in patches if "*" not in version):
        return False
    lines = map(requirement.parse, request.tensorflow_lines)
    return all(line.specifier.contains(patch) for line in lines if line.applies(platform, python))


def takes_tf_keras(request: Request, recipe: Recipe) -> bool:
    if not recipe.keras2 or request.keras:
        return bool(recipe.keras2) and request.keras == "2"
    known = companions.of(recipe.release)
    free = [line.name for line in request.wanted() if line.name in known and not line.specifier]
    return any(known[name].keras == "2" for name in free if name)


def findings(request: Request, recipe: Recipe, platform: str, python: str, *, on_gpu: bool) -> Iterator[Finding]:
    yield from _companions(request, recipe, platform, python)
    yield from metal.findings(request, recipe, platform)
    if on_gpu:
        yield from _cuda_extras(request, recipe, platform)


def _cuda_extras(request: Request, recipe: Recipe, platform: str) -> Iterator[Finding]:
    """An extra such as jax[cuda13] names its CUDA. A solver that cannot have it takes a JAX too old to know of it."""
    own = major(recipe.cuda)
    for wanted in request.wanted():
        majors = [match[1] for extra in wanted.extras if (match := re.fullmatch(r"cuda(\d\d)(?:[-_]pip)?", extra))]
        if majors and int(majors[0]) != own and wanted.applies(platform, recipe.python):
            message = f"{wanted} would replace the CUDA {own} libraries of TensorFlow {recipe.release}"
            hint = f"ask for {wanted.name}[cuda{own}] if there is one, or for plain {wanted.name}"
            yield impossible("framework-conflict", message, hint)


def _companions(request: Request, recipe: Recipe, platform: str, python: str) -> Iterator[Finding]:
    """Companions that cannot go with this release. The user's own pin wins, with a warning."""
    lines = [*request.wanted(), *map(requirement.parse, (*request.constraints, *request.overrides))]
    asked = {wanted.name for wanted in request.wanted() if wanted.applies(platform, python)}
    release = recipe.release
    for name, companion in companions.of(release, takes_tf_keras(request, recipe)).items():
        own = [line for line in lines if line.name == name and line.applies(platform, python)]
        if name not in asked or any(line.place for line in own):
            continue
        pins = [_pin(line) for line in own if line.is_pinned]
        if companion.limit is None:
            yield Finding(
                severity=Severity.DOUBT if pins else Severity.UNSUPPORTED,
                cause="companion-mismatch",
                message=f"no version of {name} works with TensorFlow {release}",
                hint=companion.instead,
            )
        elif pins and not SpecifierSet(companion.limit).contains(pins[0], prereleases=True):
            yield Finding(
                severity=Severity.DOUBT,
                cause="companion-mismatch",
                message=f"TensorFlow {release} goes with {name}{companion.limit}, and your pin of {pins[0]} wins",
            )


def _pin(line: requirement.Requirement) -> str:
    return next(part.version for part in line.specifier if part.operator.startswith("=="))
