"""What a verification proved."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from tfenv.errors import VerificationError
from tfenv.logs.causes import Cause


@dataclass(frozen=True, kw_only=True)
class Report:
    status: str  # gpu-verified, gpu-untested, cpu-verified, partly-verified, failed or skipped
    summary: str
    checks: tuple[Mapping[str, Any], ...] = ()
    causes: tuple[Cause, ...] = ()
    warnings: tuple[str, ...] = ()  # what was left unproven, though nothing failed

    @classmethod
    def failed(cls, summary: str, checks: tuple[Mapping[str, Any], ...], *causes: Cause) -> Report:
        return cls(status="failed", summary=summary, checks=checks, causes=causes)

    def check(self, stage: str) -> Mapping[str, Any]:
        return next((check for check in self.checks if check["stage"] == stage), {})

    @property
    def working_gpus(self) -> list[str]:
        """Those on which the convolution was right."""
        passed = [check for check in self.checks if check["stage"] == "conv2d" and check["status"] == "passed"]
        return [check["device"] for check in passed if check["device"].startswith("GPU")]

    def to_json(self) -> dict[str, Any]:
        return {
            "status": self.status,
            "summary": self.summary,
            "checks": list(self.checks),
            "causes": [cause.to_json() for cause in self.causes],
            "warnings": list(self.warnings),
        }

    def error(self, result: dict[str, Any], *hints: str) -> VerificationError:
        cause = self.causes[0]
        hints = (f"{cause.meaning} {cause.fix}", *hints)
        return VerificationError(
            cause.cause, f"{self.summary} ({cause.cause})", found=cause.evidence, hints=hints, result=result
        )
