"""What a verification proved, judged from the payload's logs and from how its processes ended.

The stages up to the convolution decide whether an environment works, and so does any wrong number. An error in a
further stage only takes away what that stage stands for.
"""

from __future__ import annotations

import signal
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from tfenv import process
from tfenv.errors import VerificationError
from tfenv.failure import Failure
from tfenv.logs import causes
from tfenv.logs.causes import Cause
from tfenv.target.model import Target
from tfenv.verification import stagelog
from tfenv.verification.checklist import WITHOUT_NCCL, Checklist, Expected

Entry = dict[str, Any]
MARK = "-- tfenv: next stage --"  # parts the stages in the payload's output

# For each further stage: what does not work if it raises an error, and what to try.
FURTHER_STAGES = {
    "matmul": ("matrix products, which most models need", "use the other --backend, or another release"),
    "float16": ("half precision", "leave mixed precision off"),
    "tf32": ("TF32, which is on by default", "call tf.config.experimental.enable_tensor_float_32_execution(False)"),
    "dense-relu": ("a dense layer with ReLU", 'run the model under tf.device("CPU")'),
    "lstm": ("Keras's LSTM layer", "use keras.layers.RNN(keras.layers.LSTMCell(units)), which needs no cuDNN"),
    "fit": ("training with Keras", "give compile() run_eagerly=True, or another optimizer, or write the loop yourself"),
    "xla": ("compiling with XLA", "give tf.function and Keras's compile() jit_compile=False"),
    "all-reduce": ("summing across GPUs", f"set NCCL_P2P_DISABLE=1, or {WITHOUT_NCCL}"),
}


@dataclass(frozen=True, kw_only=True)
class Report:
    status: str  # gpu-verified, gpu-untested, cpu-verified, partly-verified, failed or skipped
    summary: str
    checks: tuple[Mapping[str, Any], ...] = ()
    causes: tuple[Cause, ...] = ()
    warnings: tuple[str, ...] = ()  # what was left unproven, though nothing failed
    entry_points: tuple[Mapping[str, Any], ...] = ()  # the project's, the main one first
    failure: Failure | None = field(default=None, repr=False)  # for the rules, where another request may pass
    trouble: int = field(default=0, repr=False)  # how much is wrong, to compare it with that request's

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
            "entry_points": list(self.entry_points),
        }

    def error(self, result: dict[str, Any], *hints: str) -> VerificationError:
        cause = self.causes[0]
        hints = (f"{cause.meaning} {cause.fix}", *hints)
        return VerificationError(
            cause.cause,
            f"{self.summary} ({cause.cause})",
            found=cause.evidence,
            hints=hints,
            result=result,
            failure=self.failure,
        )


@dataclass(frozen=True, kw_only=True)
class Attempt:
    """One process of the payload."""

    checks: list[Entry]
    result: process.Result
    died: bool

    @classmethod
    def of(cls, entries: Sequence[Entry], result: process.Result) -> Attempt:
        checks = _last_of_each_stage([entry for entry in entries if "stage" in entry])
        died = not any(entry.get("finished") for entry in entries)
        if died:
            if not checks or checks[-1]["status"] != "started":
                checks.append({"stage": "end" if checks else "start", "device": None})
            checks[-1] |= {"status": "failed", "detail": _death(result)}
        return cls(checks=checks, result=result, died=died)

    @property
    def left_stages_to_run(self) -> bool:
        last = self.checks[-1]
        if last["status"] != "failed" or _decides(last):
            return False
        return last["stage"] != "all-reduce" and not self.result.timed_out

    def causes_of(self, bad: Entry) -> list[Cause]:
        if bad.get("cause"):
            return [causes.report(bad["cause"], bad["detail"])]
        if self.result.timed_out:
            return [causes.report("verification-timeout", bad["detail"])]
        from tfenv.logs.explain import causes_in  # slow to import, and only a failure needs it

        output = f"{self.result.stdout}\n{self.result.stderr}"
        if bad["stage"] in FURTHER_STAGES:  # What was logged on the way to a working convolution is not to blame.
            output = self.result.stderr.rpartition(MARK)[2]
        guess = "native-crash" if self.died else "verification-failed"
        if "gpus" in bad:
            guess = "gpu-not-used"
        return causes_in(f"{output}\n{bad['detail']}") or [causes.report(guess, bad["detail"])]


def judge(expected: Expected, machine: Target, checklist: Checklist, attempts: Sequence[Attempt]) -> Report:
    failures: list[tuple[Entry, list[Cause]]] = []
    for attempt in attempts:
        for bad in (check for check in attempt.checks if check["status"] == "failed"):
            found = attempt.causes_of(bad)
            bad["cause"] = found[0].cause
            failures.append((bad, found))
    checks = tuple(_last_of_each_stage([check for attempt in attempts for check in attempt.checks]))
    warnings = (*checklist.warnings, *_ignored_gpus(checks))

    for bad, found in failures:
        if _decides(bad):
            report = Report.failed(f"verification failed at {stagelog.title(bad)}", checks, *found)
            return replace(report, warnings=warnings)
    report = _proven(expected, machine, checklist, Report(status="", summary="", checks=checks, warnings=warnings))
    if not failures:
        return report
    warnings += tuple(_what_does_not_work(bad, found[0]) for bad, found in failures)
    if attempts[-1].result.timed_out:
        warnings += ("no check ran after the time limit, which --verify-timeout changes",)
    stages = ", ".join(dict.fromkeys(bad["stage"] for bad, _ in failures))
    return replace(
        report,
        status="partly-verified",
        summary=f"{report.summary}; these stages do not work: {stages}",
        causes=tuple(found[0] for _, found in failures),
        warnings=warnings,
    )


def _last_of_each_stage(entries: Sequence[Entry]) -> list[Entry]:
    return list({(entry["stage"], entry["device"]): entry for entry in entries}.values())


def _decides(bad: Entry) -> bool:
    return bad["stage"] not in FURTHER_STAGES or bad.get("cause") == "wrong-result"


def _what_does_not_work(bad: Entry, cause: Cause) -> str:
    what, way_round = FURTHER_STAGES[bad["stage"]]
    where = f" on {bad['device']}" if bad["device"] else ""
    lines = [f"this does not work{where}: {what} ({bad['detail']})", f"hint: to get round it, {way_round}"]
    if cause.cause not in ("verification-failed", "native-crash", "multi-gpu-communication"):
        lines.append(f"hint: {cause.meaning} {cause.fix}")
    return "\n".join(lines)


def _ignored_gpus(checks: Sequence[Entry]) -> Iterator[str]:
    for device in (device for check in checks for device in check.get("ignored", ())):
        size = device["multiprocessors"]
        yield (
            f"TensorFlow ignores {device['name']}, which has only {size} multiprocessors, so it was not checked. "
            f"To use it, set TF_MIN_GPU_MULTIPROCESSOR_COUNT={size} and verify again"
        )


def _proven(expected: Expected, machine: Target, checklist: Checklist, report: Report) -> Report:
    if report.working_gpus:
        others = f"; {len(checklist.busy)} busy, not checked" if checklist.busy else ""
        summary = f"Conv2D is correct on {', '.join(report.working_gpus)}{others}"
        return replace(report, status="gpu-verified", summary=summary)
    if expected.gpu:
        why = "there is no GPU here"
        if checklist.busy:
            why = "every GPU is busy"
        elif machine.hidden_gpus:
            why = "CUDA_VISIBLE_DEVICES hides every GPU"
        summary = f"the CUDA libraries load and Conv2D is correct on the CPU; {why}, so none was tested"
        return replace(report, status="gpu-untested", summary=summary)
    if checklist.instructions["any_gpu"]:
        summary = "Conv2D is correct on the CPU; TensorFlow lists no GPU, so none was tested"
        return replace(report, status="gpu-untested", summary=summary)
    return replace(report, status="cpu-verified", summary="Conv2D is correct on the CPU")


def _death(result: process.Result) -> str:
    if result.timed_out:
        return "it was stopped at the time limit"
    how = signal.strsignal(-result.code) if result.code < 0 else f"exit code {result.code}"
    output = result.stderr.partition("Fatal Python error")[0].replace(MARK, "")
    last = output.strip().rpartition("\n")[2][:300]
    return f"the process died: {how}" + (f"; its last line was: {last}" if last else "")
