"""Which releases suit a machine: the rows of `tfenv versions`."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from tfenv.catalog import recipes
from tfenv.catalog.recipes import Recipe
from tfenv.dotted import numbers
from tfenv.resolve.plan import Plan
from tfenv.resolve.resolver import OLDEST_PYTHON, choose
from tfenv.resolve.rules import Finding, Severity
from tfenv.spec.request import Request
from tfenv.target.model import Target


@dataclass(frozen=True, kw_only=True)
class Suitability:
    """One row of `tfenv versions`."""

    release: str
    tensorflow: str
    pythons: tuple[str, ...]
    cuda: str | None
    cudnn: str | None
    backend: str | None
    suits: bool
    findings: tuple[Finding, ...]

    def to_json(self) -> dict[str, Any]:
        return vars(self) | {"findings": [finding.to_json() for finding in self.findings]}


def rate_releases(request: Request, targets: Sequence[Target]) -> list[Suitability]:
    """Each release, newest first, and whether it suits the targets."""
    return [_rate(recipes.recipe(release), request, targets) for release in reversed(recipes.releases())]


def _rate(recipe: Recipe, request: Request, targets: Sequence[Target]) -> Suitability:
    platform = targets[0].platform
    gpu = None if request.cpu else recipe.gpu.get(platform)
    build = gpu or recipe.cpu.get(platform) or recipe.gpu["linux-64"]
    patch = list(build.patches)[-1]
    cuda = recipe.cuda if gpu else None
    cudnn = gpu.cudnn if gpu else None
    backend = None
    outcome = choose(replace(request, tf=recipe.release), targets)
    if isinstance(outcome, Plan):
        patch = outcome.choice.tensorflow
        cuda = outcome.choice.cuda
        cudnn = outcome.choice.cudnn
        backend = outcome.choice.backend
    findings = outcome.warnings if isinstance(outcome, Plan) else outcome.findings
    pythons = build.patches[patch]
    return Suitability(
        release=recipe.release,
        tensorflow=patch,
        pythons=tuple(item for item in pythons if numbers(item) >= OLDEST_PYTHON) or pythons,
        cuda=cuda,
        cudnn=cudnn,
        backend=backend,
        suits=isinstance(outcome, Plan),
        findings=tuple(finding for finding in findings if finding.severity > Severity.NOTE),
    )
