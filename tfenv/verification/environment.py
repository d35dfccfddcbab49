"""Verifies one of tfenv's environments: TensorFlow first, then the packages that were asked for."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from tfenv import progress
from tfenv.failure import Failure
from tfenv.install.layout import Layout
from tfenv.locks.model import Lock
from tfenv.logs.causes import Cause
from tfenv.target.model import Target
from tfenv.verification import checks, imports
from tfenv.verification.checks import Expected, Report
from tfenv.verification.imports import Outcome
from tfenv.wording import some

Mend = Callable[[Failure], str | None]  # gives the command that mends a failed import, if one is known


def prove(
    layout: Layout,
    lock: Lock,
    machine: Target,
    *,
    project: Path | None,
    require_gpu: bool = False,
    timeout: float | None = None,
    mend: Mend = lambda _: None,
) -> Report:
    own = [*(package.name for package in lock.packages if package.is_folder), *lock.imports]
    if own:
        progress.say(f"Checking that {some(dict.fromkeys(own))} can be imported runs the project's code")
    report = checks.verify(Expected.of(layout, lock.choice), machine, require_gpu=require_gpu, timeout=timeout)
    if report.status in ("failed", "skipped"):
        return report
    with progress.step("Verifying: the packages stage", said=False):
        outcomes = imports.run(layout, lock, project, timeout)
    return _with_imports(report, outcomes, lock, mend) if outcomes else report


def _with_imports(report: Report, outcomes: Sequence[Outcome], lock: Lock, mend: Mend) -> Report:
    passed = [outcome.module for outcome in outcomes if outcome.error is None]
    details = [f"imported {some(passed, 8)}"] if passed else []
    failed = []
    for outcome in outcomes:
        if outcome.system_lacks:
            details.append(f"{outcome.module} needs {outcome.system_lacks}")
            hint = "; opencv-python-headless does not" if outcome.module == "cv2" else ""
            progress.warn(f"{details[-1]}, which is not here{hint}: {outcome.error}")
        elif outcome.error:
            failed.append(outcome)

    check: dict[str, Any] = {"stage": "packages", "device": None, "status": "passed", "detail": "; ".join(details)}
    if not failed:
        return replace(report, checks=(*report.checks, check))
    causes = tuple(_cause(outcome, mend(imports.failure([outcome], lock))) for outcome in failed)
    check |= {"status": "failed", "detail": causes[0].evidence, "cause": causes[0].cause}
    return replace(
        report,
        status="failed",
        summary="verification failed at the packages stage",
        checks=(*report.checks, check),
        causes=causes,
        failure=imports.failure(failed, lock),
    )


def _cause(outcome: Outcome, command: str | None) -> Cause:
    if outcome.missing:
        meaning = f"{outcome.module} needs the module {outcome.missing}, which is not there."
        fix = "Add the package that has it, or an older version of the one that used to."
    else:
        meaning = f"{outcome.module} is installed, but does not work with the other packages' versions."
        fix = "Use the versions from the time when it was written."
    if command:
        fix = f"Run `{command}`."
    return Cause(
        cause="import-failed",
        evidence=outcome.evidence,
        meaning=meaning,
        fix=fix,
        command=command,
    )
