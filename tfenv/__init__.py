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
    from tfenv.api.care import Environment, cache_clean, cache_dir, cache_prune, envs, remove, run, verify, wire
    from tfenv.api.creating import Created, create
    from tfenv.api.planning import plan, versions
    from tfenv.api.teams import Bundled, Locked, bundle, export, lock
    from tfenv.diagnose.causes import Cause
    from tfenv.diagnose.doctor import Diagnosis, doctor
    from tfenv.diagnose.explain import Explanation, explain
    from tfenv.diagnose.repair import Repair, plan_repair, repair
    from tfenv.diagnose.verify import Report
    from tfenv.errors import (
        FetchError,
        IncompatibleError,
        InputError,
        InstallError,
        StaleLockError,
        TfenvError,
        VerificationError,
    )
    from tfenv.locking.requirements import read_requirements
    from tfenv.progress import Listener, listening
    from tfenv.resolve.advice import Suitability
    from tfenv.resolve.plan import Choice, Plan
    from tfenv.resolve.request import Request
    from tfenv.resolve.rules import Finding
    from tfenv.target.declared import declare
    from tfenv.target.model import Gpu, Target
    from tfenv.target.probe import detect

_HOMES = {
    "api.care": "Environment cache_clean cache_dir cache_prune envs remove run verify wire",
    "api.creating": "Created create",
    "api.planning": "plan versions",
    "api.teams": "Bundled Locked bundle export lock",
    "diagnose.causes": "Cause",
    "diagnose.doctor": "Diagnosis doctor",
    "diagnose.explain": "Explanation explain",
    "diagnose.repair": "Repair plan_repair repair",
    "diagnose.verify": "Report",
    "errors": "FetchError IncompatibleError InputError InstallError StaleLockError TfenvError VerificationError",
    "locking.requirements": "read_requirements",
    "progress": "Listener listening",
    "resolve.advice": "Suitability",
    "resolve.plan": "Choice Plan",
    "resolve.request": "Request",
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
