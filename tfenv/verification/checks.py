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
from tfenv.verification import stagelog
from tfenv.verification.checklist import Checklist, Expected, prepare, why_busy
from tfenv.verification.report import MARK, Attempt, Report, judge

__all__ = ["Expected", "Report", "verify"]

# A GPU with no kernels in the wheel compiles them all at its first run.
GPU_TIMEOUT = 3600.0
CPU_TIMEOUT = 600.0


def verify(
    expected: Expected,
    machine: Target,
    *,
    require_gpu: bool = False,
    timeout: float | None = None,
    depth: Literal["libraries", "devices", "compute"] = "compute",
    env: Mapping[str, str] | None = None,
    logical_cpus: int = 1,
) -> Report:
    """The lesser depths write nothing, and `libraries` does not import TensorFlow. `logical_cpus` splits the CPU."""
    if expected.gpu and machine.fault and depth == "compute":
        return Report.failed("the driver is broken", (), causes.report(machine.fault.cause, machine.fault.message))
    checklist = prepare(expected, machine, depth, logical_cpus)
    if expected.gpu and expected.recipe.links_driver and not machine.driver and depth != "libraries":
        summary = f"nothing was proven: TensorFlow {expected.recipe.release} cannot be imported with no driver"
        report = Report(status="skipped", summary=summary)
    else:
        limit = timeout or (GPU_TIMEOUT if checklist.gpus else CPU_TIMEOUT)
        report = _run(expected, machine, checklist, limit, env or {})
    if depth == "compute":
        for warning in report.warnings:
            progress.warn(warning)
    if require_gpu and report.status != "failed" and not report.working_gpus:
        cause = _why_no_gpu(expected, machine, checklist, report)
        return replace(report, status="failed", summary="a GPU was required", causes=(cause,))
    return report


def _run(expected: Expected, machine: Target, checklist: Checklist, limit: float, env: Mapping[str, str]) -> Report:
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
            **checklist.variables,
        }
        options = [] if checklist.instructions["depth"] == "compute" else ["-B"]
        command = [str(expected.layout.interpreter), *options, "tfenv_verify.py", log.name]
        deadline = time.monotonic() + limit
        attempts: list[Attempt] = []
        while not attempts or attempts[-1].left_stages_to_run:
            done = [[check["stage"], check["device"]] for attempt in attempts for check in attempt.checks]
            instructions = json.dumps({**checklist.instructions, "done": done, "mark": MARK})
            log.write_bytes(b"")
            with stagelog.watching(log):
                left = max(deadline - time.monotonic(), 0.001)
                result = process.run(command, env=variables, cwd=Path(folder), stdin=instructions, timeout=left)
            attempts.append(Attempt.of(stagelog.read(log), result))
        return judge(expected, machine, checklist, attempts)


def _why_no_gpu(expected: Expected, machine: Target, checklist: Checklist, report: Report) -> Cause:
    if checklist.busy:
        gpu = checklist.busy[0]
        return causes.report("gpu-unusable" if gpu.held else "gpu-memory-exhausted", f"{gpu}: {why_busy(gpu)}")
    return causes.report("cuda-visible-devices" if expected.gpu and machine.hidden_gpus else "no-gpu", report.summary)
