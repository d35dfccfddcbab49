"""`doctor`, and its `--fix`."""

from __future__ import annotations

import os
import sys
from importlib.util import find_spec

from tfenv.creation import naming
from tfenv.diagnose import doctor as diagnosing
from tfenv.diagnose import projects
from tfenv.diagnose import repair as repairs
from tfenv.diagnose.doctor import Diagnosis
from tfenv.diagnose.prescription import Repair
from tfenv.engines.failure import system_errors
from tfenv.paths import StrPath
from tfenv.project import ownership
from tfenv.verification.checks import Report


@system_errors()
def doctor(env: StrPath | None = None, *, project: StrPath | None = None) -> Diagnosis:
    """Inspect an environment, given by name, folder or Python. The default is the active one, or else the project's."""
    if not env:
        env = os.environ.get("VIRTUAL_ENV") or os.environ.get("CONDA_PREFIX")
        if (not env or _holds_only_tfenv(env)) and naming.of_project(project):
            env = naming.resolved(None, project)
    found = diagnosing.doctor(
        env or ("python" if os.name == "nt" else "python3"),
        lambda receipt: projects.project_at(ownership.project_folder(receipt)),
    )
    return projects.with_projects_lock(found)


def _holds_only_tfenv(active: StrPath) -> bool:
    """People activate the environment that tfenv is installed in just to have the command."""
    return os.path.realpath(active) == os.path.realpath(sys.prefix) and find_spec("tensorflow") is None


@system_errors()
def repair(planned: Repair, *, timeout: float | None = None) -> tuple[Diagnosis, Report]:
    """Make the repair. Returns what `doctor` and verification say afterwards.

    The environment was faulty before, so a repair is kept even if faults remain. One after which TensorFlow no longer
    imports is undone, and raises VerificationError.
    """
    report = repairs.make(planned, timeout)
    return diagnosing.doctor(planned.diagnosis.survey.layout.prefix), report
