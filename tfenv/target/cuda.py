"""Asks CUDA's own driver. A child process does it, since starting CUDA can crash or hang, and cannot be undone."""

from __future__ import annotations

import json
import sys
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from tfenv import paths, process
from tfenv.target.model import Gpu

_SECONDS = 30


def with_virtual_memory(gpus: Sequence[Gpu]) -> tuple[Gpu, ...]:
    """The GPUs that CUDA sees, each with the driver's word on virtual memory management, if it gives one."""
    devices = _ask("devices", {}) if gpus else None
    answers = [device for device in devices or () if device["virtual_memory"] is not None]
    if not answers:
        return tuple(gpus)
    told = []
    for gpu in gpus:
        # NVML and CUDA number GPUs differently, and do not always name them alike.
        own = [device for device in answers if device["name"] == gpu.name] or answers
        told.append(replace(gpu, virtual_memory=all(device["virtual_memory"] for device in own)))
    return tuple(told)


def admits(uuid: str) -> bool:
    """Whether that GPU lets a new program in."""
    return bool(_ask("admits", {"CUDA_VISIBLE_DEVICES": uuid}))


def _ask(question: str, variables: dict[str, str]) -> Any:
    command = [sys.executable, "-I", "-S", str(paths.PAYLOAD / "tfenv_driver.py"), question]
    result = process.run(command, env=variables, timeout=_SECONDS)
    if result.code or result.timed_out:
        return None
    return json.loads(result.stdout.splitlines()[-1])  # Tools that share out GPUs print before it.
