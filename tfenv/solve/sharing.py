"""Solves so that TensorFlow and another framework share one set of NVIDIA libraries."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import replace

from tfenv.catalog import frameworks
from tfenv.dotted import numbers
from tfenv.locks.model import Lock
from tfenv.resolve import variants
from tfenv.resolve.plan import Choice, Plan
from tfenv.solve.failures import NoSolutionError
from tfenv.solve.solver import Solved

_NEEDS_NVIDIA = re.compile(r"(?<!\S)([\w.-]+)\S* depends? on (?:one of:\s+)?nvidia-[a-z-]+-cu\d+")


def solve(plan: Plan, attempt: Callable[[Plan], Solved]) -> Solved:
    """The plan's own stack if the packages fit it, else one that a PyTorch pins. The lock's choice says which."""
    try:
        solved = attempt(plan)
    except NoSolutionError as error:
        culprit = _culprit(error)
        if not (plan.choice.stack and culprit):
            raise
        if shared := _beside_torch(plan, attempt):
            return shared
        raise _conflict(plan.choice, culprit) from None
    if _has_early_torch(solved.lock):  # The solver may have gone back that far only to keep the stack's pins.
        return _beside_torch(plan, attempt) or solved
    return solved


def _beside_torch(plan: Plan, attempt: Callable[[Plan], Solved]) -> Solved | None:
    for choice in variants.beside_torch(plan):
        try:
            solved = attempt(replace(plan, choice=choice))
        except NoSolutionError as error:
            if not _culprit(error):
                raise
            continue
        if not _has_early_torch(solved.lock):
            return solved
    return None


def _culprit(error: NoSolutionError) -> str | None:
    """The package whose need of an NVIDIA wheel left no solution, if that is what uv's account says."""
    account = error.found or ""
    if re.search(r"\btorch\b", account) and re.search(r"nvidia-[a-z-]+-cu\d+", account):
        return "torch"  # Over its many versions, the account can be too long to keep whole.
    match = _NEEDS_NVIDIA.search(account)
    return match[1] if match else None


def _has_early_torch(lock: Lock) -> bool:
    return any(item.name == "torch" and not frameworks.torch_uses_wheels(item.version) for item in lock.packages)


def _conflict(choice: Choice, package: str) -> NoSolutionError:
    needs = f"CUDA {numbers(choice.cuda or '')[0]} and cuDNN {choice.recipe.cudnn_rule(choice.platform)}"
    hints = [frameworks.advice()] if package == "torch" else []
    hints.append(f"take a CPU build of {package} from its own index, pass --cpu, or use two environments")
    return NoSolutionError(
        "framework-conflict",
        f"{package} would replace the NVIDIA libraries of TensorFlow {choice.release}",
        found=f"no allowed {package} suits TensorFlow {choice.release} and the target, which need {needs}",
        hints=hints,
    )
