"""Whether a lock is the one that a request and its targets give."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from tfenv.locks import fingerprints
from tfenv.locks.model import Lock
from tfenv.resolve import latest
from tfenv.resolve.resolver import matching_releases
from tfenv.solve.solver import against_hashes
from tfenv.spec import requirement
from tfenv.spec.request import Request
from tfenv.target.model import Target


def is_current(lock: Lock, request: Request, targets: Sequence[Target]) -> bool:
    if against_hashes(lock, request) or _is_held_below_latest(request, targets):
        return False
    if lock.inputs == fingerprints.of_inputs(request, targets):
        return True
    # Format 1 counted a team file's relative channel by its whole path.
    whole = tuple(str(request.root / item) if item.startswith(".") else item for item in request.channels)
    # Earlier releases did not count a pyproject.toml. Where it adds nothing, their locks are as good.
    unmarked = replace(request, reads_project=False)
    own = tuple(line for line in request.packages if line not in request.repeated)
    forms = (unmarked, replace(unmarked, channels=whole), replace(unmarked, packages=own))
    return any(lock.inputs == fingerprints.of_inputs(form, targets) for form in forms)


def _is_held_below_latest(request: Request, targets: Sequence[Target]) -> bool:
    """`latest` is in no fingerprint, so that a new release leaves a lock alone."""
    if not (request.latest and request.tf):
        return False
    return latest.release(request, targets) not in matching_releases(request)


def is_from_older_reading(lock: Lock, request: Request, targets: Sequence[Target]) -> bool:
    """Whether it was current for format 1, which ignored the markers and the name on a TensorFlow line."""
    if lock.format != 1 or lock.inputs is None:
        return False
    unmarked = [f"tensorflow{requirement.parse(line).specifier}" for line in request.tensorflow_lines]
    older = replace(request, packages=(*request.packages, *unmarked), tensorflow_lines=())
    readings = [older] if request.tensorflow_lines else []
    if request.cpu_by_name:
        readings.append(replace(older, cpu=False))
    return any(lock.inputs == fingerprints.of_inputs(reading, targets) for reading in readings)
