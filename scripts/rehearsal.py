"""Runs the installed `tfenv verify` on the no-op GPU: python scripts/rehearsal.py PREFIX

TensorFlow's placer, kernel registry, optimisers, Keras and XLA are real there, and so is ptxas. No kernel computes,
so each stage must end in a wrong result, and in no other failure.
"""

from __future__ import annotations

import json
import os
import subprocess
import sys
import sysconfig
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import kernels
import standin

from tfenv.catalog import recipes
from tfenv.dotted import numbers
from tfenv.env import receipt
from tfenv.resolve.plan import Choice

SYSTEM_CUDA = Path("/usr/local/cuda")


def rehearse(prefix: Path, choice: Choice, rig: Path) -> list[str]:
    """One GPU of the newest kind that the stack serves, then two of the oldest. Returns those capabilities."""
    served = kernels.allowed(choice.recipe, recipes.stack(choice.stack or ""))
    for capabilities in ([served[-1]], [served[0]] * 2):
        judge(verify(prefix, choice, rig, capabilities), choice, capabilities)
    return [served[-1], served[0]]


def verify(
    prefix: Path, choice: Choice, rig: Path, capabilities: Sequence[str], variables: Mapping[str, str] | None = None
) -> dict[str, Any]:
    """The report. Each GPU has a name of its own, so that every stage runs on each."""
    gpus = ";".join(f"No-op GPU {number},{capability},8192" for number, capability in enumerate(capabilities))
    settings = {"STANDIN_GPUS": gpus, "STANDIN_RUNTIME": choice.cuda or "", "PATH": os.defpath, **(variables or {})}
    command = [str(Path(sysconfig.get_path("scripts"), "tfenv")), "verify", str(prefix), "--json"]
    if SYSTEM_CUDA.exists():  # XLA would find its ptxas, which would hide that the environment has none.
        hide = f'mount -t tmpfs none {SYSTEM_CUDA}/ && exec "$@"'
        command = ["unshare", "--map-root-user", "--mount", "sh", "-c", hide, "sh", *command]
    done = subprocess.run(command, env=os.environ | standin.variables(rig) | settings, capture_output=True, text=True)
    report: dict[str, Any] = json.loads(done.stdout or "{}")
    if "checks" not in report:
        raise RuntimeError(done.stderr[-3000:])
    return report


def unjudged(release: str) -> list[str]:
    """A training step in a 1.x graph takes the shapes of its gradients from kernels."""
    return ["fit"] if numbers(release) < (2,) else []


def judge(report: Mapping[str, Any], choice: Choice, capabilities: Sequence[str]) -> None:
    checks = {(check["stage"], check["device"]): check for check in report["checks"]}
    for stage, device in _expected(choice, capabilities):
        check = checks.get((stage, device))
        if check is None or check.get("cause") != "wrong-result":
            failed = [item for item in checks.values() if item.get("cause") not in (None, "wrong-result")]
            raise RuntimeError(f"on the no-op GPUs {capabilities}, {stage} on {device} gave {check or failed}")


def _expected(choice: Choice, capabilities: Sequence[str]) -> list[tuple[str, str | None]]:
    release = numbers(choice.release)
    stages = ["conv2d", "matmul", "lstm", "fit"]
    if recipes.architecture(capabilities[0]).float16:
        stages.append("float16")
    if release >= (2, 4):
        stages.append("tf32")
    if choice.recipe.xla and not choice.runtime:
        stages.append("xla")
    stages = [stage for stage in stages if stage not in unjudged(choice.release)]
    expected: list[tuple[str, str | None]] = [
        (stage, f"GPU:{number}") for number in range(len(capabilities)) for stage in stages
    ]
    if len(capabilities) > 1 and release >= (2,):
        expected.append(("all-reduce", None))
    return expected


def main() -> None:
    prefix = Path(sys.argv[1]).absolute()
    held = receipt.read(prefix)
    if held is None:
        sys.exit(f"tfenv did not make {prefix}")
    with tempfile.TemporaryDirectory() as folder:
        one, two = rehearse(prefix, held.choice, standin.build_noop_gpu(Path(folder)))
    print(f"rehearsed on one GPU of capability {one} and two of {two}; no number was checked")


if __name__ == "__main__":
    main()
