"""The Plan: everything chosen for an environment, with the reasons."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from tfenv.catalog import companions, recipes, runtimes, vendors
from tfenv.catalog.companions import Companion
from tfenv.catalog.recipes import Recipe, Stack
from tfenv.catalog.shipped import lock_key
from tfenv.credentials import redact
from tfenv.dotted import minor, public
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
    wheel: str | None = None  # how TensorFlow was built, where it comes from a wheel that the user named
    runtime: str | None = None  # the version whose C library runs TensorFlow 1's graphs

    @property
    def release(self) -> str:
        return minor(self.tensorflow)

    @property
    def recipe(self) -> Recipe:
        if self.wheel:
            return vendors.recipe(self.distribution, self.tensorflow, self.platform, (self.python,), self.wheel)
        if self.runtime:
            return runtimes.recipe(self.release, self.runtime)
        return recipes.recipe(self.release)

    @property
    def companions(self) -> dict[str, Companion]:
        return companions.of(self.release, self.legacy_keras)

    @property
    def version(self) -> str:
        """The TensorFlow version as a request can name it."""
        return public(self.tensorflow) if self.wheel else self.tensorflow

    @property
    def on_system_cuda(self) -> bool:
        return self.stack is None and self.wheel not in (None, vendors.NO_CUDA, vendors.UNREAD)

    @property
    def default_name(self) -> str:
        return f"tf-{self.release}"

    @property
    def lock_key(self) -> str:
        return lock_key(self.release, self.platform, self.stack or "cpu")

    def on(self, stack: Stack) -> Choice:
        return replace(
            self, backend=stack.backend, stack=stack.name, cuda=stack.cuda, cudnn=stack.cudnn, ptxas=stack.ptxas
        )

    def recorded_stack(self) -> Stack | None:
        """The stack as far as the rules need it, from this record alone."""
        if not (self.stack and self.cuda and self.cudnn):
            return None
        return Stack(name=self.stack, backend=self.backend, cuda=self.cuda, cudnn=self.cudnn, ptxas=self.ptxas)

    def __str__(self) -> str:
        if self.cuda:
            libraries = f"CUDA {self.cuda}, cuDNN {self.cudnn}"
        elif self.wheel == vendors.UNREAD:
            libraries = "the CUDA that its wheel names"
        elif self.on_system_cuda:
            libraries = "the system's CUDA"
        else:
            libraries = "no CUDA" if self.platform == "osx-arm64" else "CPU only"
        runtime = f" on the {minor(self.runtime)} runtime" if self.runtime else ""
        keras = " with Keras 2" if self.legacy_keras else ""
        return (
            f"TensorFlow {self.tensorflow}{runtime}{keras}, Python {self.python}, {libraries} ({self.backend} backend)"
        )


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
