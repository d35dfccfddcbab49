"""Whether a lock is the one that a request and its targets give."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from tfenv.locks import fingerprints
from tfenv.locks.model import Lock
from tfenv.solve.solver import against_hashes
from tfenv.spec import requirement
from tfenv.spec.request import Request
from tfenv.target.model import Target


def is_current(lock: Lock, request: Request, targets: Sequence[Target]) -> bool:
    if against_hashes(lock, request):
        return False
    # Format 1 counted a team file's relative channel by its whole path.
    whole = tuple(str(request.root / item) if item.startswith(".") else item for item in request.channels)
    return any(
        lock.inputs == fingerprints.of_inputs(form, targets) for form in (request, replace(request, channels=whole))
    )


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
