"""Build a TensorFlow environment that uses your GPU, and prove it with a convolution.

    import tfenv
    made = tfenv.create(tfenv.Request(tf="2.9"))
    print(made.interpreter, made.verification.status)

The names in `__all__` are the public API. Each is imported when first used, so that the command line starts fast.
"""

from __future__ import annotations

from importlib import import_module
from typing import TYPE_CHECKING, Any

__version__ = "0.1.0"

if TYPE_CHECKING:
    from tfenv.api.creating import Created, create
    from tfenv.api.environments import Environment, cache_clean, cache_dir, cache_prune, envs, remove, run, verify, wire
    from tfenv.api.planning import plan, versions
    from tfenv.api.teams import Bundled, Locked, bundle, export, lock
    from tfenv.diagnose.doctor import Diagnosis, doctor
    from tfenv.diagnose.repair import Repair, plan_repair, repair
    from tfenv.errors import (
        FetchError,
        IncompatibleError,
        InputError,
        InstallError,
        StaleLockError,
        TfenvError,
        VerificationError,
    )
    from tfenv.logs.causes import Cause
    from tfenv.logs.explain import Explanation, explain
    from tfenv.progress import Listener, listening
    from tfenv.project.requirements import read_requirements
    from tfenv.resolve.plan import Choice, Plan
    from tfenv.resolve.rules import Finding
    from tfenv.resolve.suitability import Suitability
    from tfenv.spec.request import Request
    from tfenv.target.declared import declare
    from tfenv.target.model import Gpu, Target
    from tfenv.target.probe import detect
    from tfenv.verification.checks import Report

_HOMES = {
    "api.environments": "Environment cache_clean cache_dir cache_prune envs remove run verify wire",
    "api.creating": "Created create",
    "api.planning": "plan versions",
    "api.teams": "Bundled Locked bundle export lock",
    "logs.causes": "Cause",
    "diagnose.doctor": "Diagnosis doctor",
    "logs.explain": "Explanation explain",
    "diagnose.repair": "Repair plan_repair repair",
    "verification.checks": "Report",
    "errors": "FetchError IncompatibleError InputError InstallError StaleLockError TfenvError VerificationError",
    "project.requirements": "read_requirements",
    "progress": "Listener listening",
    "resolve.suitability": "Suitability",
    "resolve.plan": "Choice Plan",
    "spec.request": "Request",
    "resolve.rules": "Finding",
    "target.declared": "declare",
    "target.model": "Gpu Target",
    "target.probe": "detect",
}

__all__ = [
    "Bundled",
    "Cause",
    "Choice",
    "Created",
    "Diagnosis",
    "Environment",
    "Explanation",
    "FetchError",
    "Finding",
    "Gpu",
    "IncompatibleError",
    "InputError",
    "InstallError",
    "Listener",
    "Locked",
    "Plan",
    "Repair",
    "Report",
    "Request",
    "StaleLockError",
    "Suitability",
    "Target",
    "TfenvError",
    "VerificationError",
    "bundle",
    "cache_clean",
    "cache_dir",
    "cache_prune",
    "create",
    "declare",
    "detect",
    "doctor",
    "envs",
    "explain",
    "export",
    "listening",
    "lock",
    "plan",
    "plan_repair",
    "read_requirements",
    "remove",
    "repair",
    "run",
    "verify",
    "versions",
    "wire",
]


def __getattr__(name: str) -> Any:
    for module, names in _HOMES.items():
        if name in names.split():
            return getattr(import_module(f"tfenv.{module}"), name)
    raise AttributeError(f"module 'tfenv' has no attribute {name!r}")
