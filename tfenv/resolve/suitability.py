"""Which releases suit a machine: the rows of `tfenv versions`."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from tfenv.catalog import recipes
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
    rows = []
    platform = targets[0].platform
    for release in reversed(recipes.releases()):
        recipe = recipes.recipe(release)
        outcome = choose(replace(request, tf=release), targets)
        choice = outcome.choice if isinstance(outcome, Plan) else None
        gpu = None if request.cpu else recipe.gpu.get(platform)
        build = gpu or recipe.cpu.get(platform) or recipe.gpu["linux-64"]
        patch = choice.tensorflow if choice else list(build.patches)[-1]
        pythons = build.patches[patch]
        findings = outcome.warnings if isinstance(outcome, Plan) else outcome.findings
        rows.append(
            Suitability(
                release=release,
                tensorflow=patch,
                pythons=tuple(item for item in pythons if numbers(item) >= OLDEST_PYTHON) or pythons,
                cuda=choice.cuda if choice else recipe.cuda if gpu else None,
                cudnn=choice.cudnn if choice else gpu.cudnn if gpu else None,
                backend=choice.backend if choice else None,
                suits=choice is not None,
                findings=tuple(finding for finding in findings if finding.severity > Severity.NOTE),
            )
        )
    return rows
