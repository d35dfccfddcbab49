"""Runs the checks in an environment's own Python, and says exactly what they proved."""

from __future__ import annotations

import json
import tempfile
import time
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Literal

from tfenv import paths, process, progress
from tfenv.logs import causes
from tfenv.logs.causes import Cause
from tfenv.target.model import Target
from tfenv.verification import stagelog, verdict
from tfenv.verification.job import Job, Subject, prepare, why_busy
from tfenv.verification.report import Report

__all__ = ["Report", "Subject", "verify"]

# A GPU with no kernels in the wheel compiles them all at its first run.
CPU_TIMEOUT, GPU_TIMEOUT = 600.0, 3600.0


def verify(
    subject: Subject,
    machine: Target,
    *,
    require_gpu: bool = False,
    timeout: float | None = None,
    depth: Literal["libraries", "devices", "compute"] = "compute",
    env: Mapping[str, str] | None = None,
    logical_cpus: int = 1,
) -> Report:
    """The lesser depths write nothing, and `libraries` does not import TensorFlow. `logical_cpus` splits the CPU."""
    if subject.gpu and machine.fault and depth == "compute":
        return Report.failed("the driver is broken", (), causes.report(machine.fault.cause, machine.fault.message))
    job = prepare(subject, machine, depth, logical_cpus)
    if subject.gpu and subject.recipe.links_driver and not machine.driver and depth != "libraries":
        summary = f"nothing was proven: TensorFlow {subject.recipe.release} cannot be imported with no driver"
        report = Report(status="skipped", summary=summary)
    else:
        limit = timeout or (GPU_TIMEOUT if job.gpus else CPU_TIMEOUT)
        report = _run(subject, machine, job, limit, env or {})
    if depth == "compute":
        for warning in report.warnings:
            progress.warn(warning)
    if require_gpu and report.status != "failed" and not report.working_gpus:
        cause = _why_no_gpu(subject, machine, job, report)
        return replace(report, status="failed", summary="a GPU was required", causes=(cause,))
    return report


def _run(subject: Subject, machine: Target, job: Job, limit: float, env: Mapping[str, str]) -> Report:
    with tempfile.TemporaryDirectory(prefix="tfenv-") as folder:
        # A copy, so that this Python writes no bytecode into tfenv's own installation.
        for script in paths.PAYLOAD.glob("tfenv_*.py"):
            Path(folder, script.name).write_bytes(script.read_bytes())
        log = Path(folder, "report.jsonl")
        variables = {
            "TF_CPP_MIN_LOG_LEVEL": "0",
            "PYTHONIOENCODING": "utf-8",
            "KERAS_HOME": folder,
            "KERAS_BACKEND": "tensorflow",
            **env,
            **job.variables,
        }
        options = [] if job.orders["depth"] == "compute" else ["-B"]
        command = [str(subject.layout.interpreter), *options, "tfenv_verify.py", log.name]
        deadline = time.monotonic() + limit
        attempts: list[verdict.Attempt] = []
        while not attempts or attempts[-1].left_stages_to_run:
            done = [[check["stage"], check["device"]] for attempt in attempts for check in attempt.checks]
            orders = json.dumps({**job.orders, "done": done, "mark": verdict.MARK})
            log.write_bytes(b"")
            with stagelog.watching(log):
                left = max(deadline - time.monotonic(), 0.001)
                result = process.run(command, env=variables, cwd=Path(folder), stdin=orders, timeout=left)
            attempts.append(verdict.Attempt.of(stagelog.read(log), result))
        return verdict.judge(subject, machine, job, attempts)


def _why_no_gpu(subject: Subject, machine: Target, job: Job, report: Report) -> Cause:
    if job.busy:
        gpu = job.busy[0]
        return causes.report("gpu-unusable" if gpu.held else "gpu-memory-exhausted", f"{gpu}: {why_busy(gpu)}")
    return causes.report("cuda-visible-devices" if subject.gpu and machine.hidden_gpus else "no-gpu", report.summary)
