"""Runs the checks in an environment's own Python, and says exactly what they proved."""

from __future__ import annotations

import json
import signal
import tempfile
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Literal

from tfenv import paths, process
from tfenv.backends.layout import Layout
from tfenv.catalog import recipes
from tfenv.dotted import minor, numbers
from tfenv.errors import VerificationError
from tfenv.logs import causes
from tfenv.logs.causes import Cause
from tfenv.logs.explain import explain
from tfenv.resolve.plan import Choice
from tfenv.target.model import Target

# A GPU with no kernels in the wheel compiles them all at its first run.
CPU_TIMEOUT, GPU_TIMEOUT = 600.0, 3600.0


@dataclass(frozen=True, kw_only=True)
class Subject:
    """What an environment should be."""

    layout: Layout
    tensorflow: str
    platform: str
    gpu: bool
    xla_tools: bool
    ptxas: bool
    own_only: bool  # every library must come from inside it

    @classmethod
    def of(cls, layout: Layout, choice: Choice) -> Subject:
        gpu = bool(choice.cuda)
        return cls(
            layout=layout,
            tensorflow=choice.tensorflow,
            platform=choice.platform,
            gpu=gpu,
            xla_tools=gpu and choice.recipe.xla,
            ptxas=bool(choice.ptxas),
            own_only=True,
        )


@dataclass(frozen=True, kw_only=True)
class Report:
    status: str  # gpu-verified, gpu-untested, cpu-verified, failed or skipped
    summary: str
    checks: tuple[Mapping[str, Any], ...] = ()
    causes: tuple[Cause, ...] = ()

    def check(self, stage: str) -> Mapping[str, Any]:
        return next((check for check in self.checks if check["stage"] == stage), {})

    def to_json(self) -> dict[str, Any]:
        return {
            "status": self.status,
            "summary": self.summary,
            "checks": list(self.checks),
            "causes": [cause.to_json() for cause in self.causes],
        }

    def error(self, result: dict[str, Any], *hints: str) -> VerificationError:
        cause = self.causes[0]
        hints = (f"{cause.meaning} {cause.fix}", *hints)
        return VerificationError(
            cause.cause, f"{self.summary} ({cause.cause})", found=cause.evidence, hints=hints, result=result
        )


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
    compute = depth == "compute"
    recipe = recipes.recipe(minor(subject.tensorflow))
    if subject.gpu and machine.fault and compute:
        return _failed("the driver is broken", (), causes.report(machine.fault.cause, machine.fault.message))
    if subject.gpu and recipe.links_driver and not machine.driver and depth != "libraries":
        report = Report(
            status="skipped",
            summary=f"nothing was proven: TensorFlow {recipe.release} cannot be imported with no driver",
        )
    else:
        job = _job(subject, machine) | {"depth": depth, "logical_cpus": logical_cpus}
        limit = timeout or (GPU_TIMEOUT if job["gpus"] else CPU_TIMEOUT)
        with tempfile.TemporaryDirectory(prefix="tfenv-") as folder:
            # A copy, so that this Python writes no bytecode into tfenv's own installation.
            for script in paths.PAYLOAD.glob("tfenv_*.py"):
                Path(folder, script.name).write_bytes(script.read_bytes())
            log = Path(folder, "report.jsonl")
            log.touch()
            variables = {
                "TF_CPP_MIN_LOG_LEVEL": "0",
                "TF_MIN_GPU_MULTIPROCESSOR_COUNT": "1",  # or a small GPU beside a big one is listed but unusable
                "PYTHONIOENCODING": "utf-8",
                "KERAS_HOME": folder,
                "KERAS_BACKEND": "tensorflow",
            }
            command = [str(subject.layout.interpreter), *["-B"] * (not compute), "tfenv_verify.py", log.name]
            result = process.run(
                command, env=variables | dict(env or {}), cwd=Path(folder), stdin=json.dumps(job), timeout=limit
            )
            report = _judge(subject, machine, log.read_text().splitlines(), result)
    if require_gpu and report.status not in ("gpu-verified", "failed"):
        name = "cuda-visible-devices" if subject.gpu and machine.hidden_gpus else "no-gpu"
        return _failed("a GPU was required", report.checks, causes.report(name, report.summary))
    return report


def _job(subject: Subject, machine: Target) -> dict[str, Any]:
    recipe, platform = recipes.recipe(minor(subject.tensorflow)), subject.platform
    job = {
        "tensorflow": subject.tensorflow,
        "own_only": subject.own_only,
        "xla": recipe.xla,
        "xla_tools": subject.xla_tools,
        "ptxas": subject.ptxas,
        "gpus": len(machine.gpus) if subject.gpu else 0,
        "libraries": recipe.library_names(platform) if subject.gpu else {},
    }
    if subject.gpu:
        job["cudnn"] = {
            "built": numbers(recipe.gpu[platform].cudnn or ""),
            "exact": recipe.cudnn_exact,
            "text": recipe.cudnn_rule(platform),
            "parts": recipe.cudnn_parts(platform),
        }
    return job


def _judge(subject: Subject, machine: Target, lines: list[str], result: process.Result) -> Report:
    entries = [json.loads(line) for line in lines if line.endswith("}")]
    # A stage's last line stands: `started` if the process ended inside it.
    checks = list({(entry["stage"], entry["device"]): entry for entry in entries if "stage" in entry}.values())
    if not any(entry.get("finished") for entry in entries):
        if not checks or checks[-1]["status"] != "started":
            checks.append({"stage": "start" if not checks else "end", "device": None})
        guess = "verification-timeout" if result.timed_out else "native-crash"
        checks[-1] |= {"status": "failed", "detail": _death(result), "guess": guess}
    if bad := next((check for check in checks if check["status"] == "failed"), None):
        guess = bad.pop("guess", "gpu-not-used" if "gpus" in bad else "verification-failed")
        if bad.get("cause") or result.timed_out:
            found = [causes.report(bad.get("cause") or guess, bad["detail"])]
        else:
            logged = explain(f"{result.stdout}\n{result.stderr}\n{bad['detail']}").causes
            # The table's fix, without a guess at the release: here it is known.
            found = [
                replace(causes.report(cause.cause, cause.evidence), confidence=cause.confidence) for cause in logged
            ]
            found = found or [causes.report(guess, bad["detail"])]
        bad["cause"] = found[0].cause
        where = f" on {bad['device']}" if bad["device"] else ""
        return _failed(f"verification failed at the {bad['stage']} stage{where}", tuple(checks), *found)
    on_gpus = [check["device"] for check in checks if check["stage"] == "conv2d" and check["device"].startswith("GPU")]
    if on_gpus:
        status, summary = "gpu-verified", f"Conv2D is correct on {', '.join(on_gpus)}"
    elif subject.gpu:
        why = "CUDA_VISIBLE_DEVICES hides every GPU" if machine.hidden_gpus else "there is no GPU here"
        status, summary = (
            "gpu-untested",
            f"the CUDA libraries load and Conv2D is correct on the CPU; {why}, so none was tested",
        )
    else:
        status, summary = "cpu-verified", "Conv2D is correct on the CPU"
    return Report(status=status, summary=summary, checks=tuple(checks))


def _failed(summary: str, checks: tuple[Mapping[str, Any], ...], *found: Cause) -> Report:
    return Report(status="failed", summary=summary, checks=checks, causes=found)


def _death(result: process.Result) -> str:
    if result.timed_out:
        return "it was stopped at the time limit"
    how = signal.strsignal(-result.code) if result.code < 0 else f"exit code {result.code}"
    last = result.stderr.partition("Fatal Python error")[0].strip().rpartition("\n")[2][:300]
    return f"the process died: {how}" + (f"; its last line was: {last}" if last else "")
