"""The Plan: everything chosen for an environment, with the reasons."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from tfenv.catalog import recipes
from tfenv.catalog.recipes import Recipe, Stack
from tfenv.catalog.shipped import lock_key
from tfenv.credentials import redact
from tfenv.dotted import minor
from tfenv.resolve.rules import Finding
from tfenv.spec.request import Request
from tfenv.target.model import Target


@dataclass(frozen=True, kw_only=True)
class Choice:
    """What an environment is made of. Plans, locks and receipts share it."""

    tensorflow: str
    distribution: str
    python: str
    platform: str
    backend: str
    stack: str | None = None
    cuda: str | None = None
    cudnn: str | None = None
    ptxas: str | None = None
    legacy_keras: bool = False

    @property
    def release(self) -> str:
        return minor(self.tensorflow)

    @property
    def recipe(self) -> Recipe:
        return recipes.recipe(self.release)

    @property
    def default_name(self) -> str:
        return f"tf-{self.release}"

    @property
    def lock_key(self) -> str:
        return lock_key(self.release, self.platform, self.stack or "cpu")

    def recorded_stack(self) -> Stack | None:
        """The stack as far as the rules need it, from this record alone."""
        if not (self.stack and self.cuda and self.cudnn):
            return None
        return Stack(name=self.stack, backend=self.backend, cuda=self.cuda, cudnn=self.cudnn, ptxas=self.ptxas)

    def __str__(self) -> str:
        libraries = f"CUDA {self.cuda}, cuDNN {self.cudnn}" if self.cuda else "CPU only"
        return f"TensorFlow {self.tensorflow}, Python {self.python}, {libraries} ({self.backend} backend)"


@dataclass(frozen=True, kw_only=True)
class Plan:
    choice: Choice
    request: Request
    targets: tuple[Target, ...]
    reasons: Mapping[str, str] = field(default_factory=dict)
    warnings: tuple[Finding, ...] = ()
    download_bytes: int | None = None
    locked: bool = False  # a lock holds exactly this, so nothing is solved
    inferred: Mapping[str, Any] | None = None  # what was read from a project's own files, as JSON

    def to_json(self) -> dict[str, Any]:
        return {
            **vars(self.choice),
            "packages": [redact(line) for line in self.request.packages],
            "locked": self.locked,
            "download_bytes": self.download_bytes,
            "inferred": self.inferred,
            "reasons": dict(self.reasons),
            "warnings": [warning.to_json() for warning in self.warnings],
        }
