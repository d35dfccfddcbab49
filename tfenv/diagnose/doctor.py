"""`doctor`: sets what an environment needs against what it has, and names the faults. It changes nothing."""

from __future__ import annotations

import os
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from tfenv import progress
from tfenv.diagnose import checkup
from tfenv.diagnose.checkup import Row
from tfenv.diagnose.inventory import Inventory, take
from tfenv.env import state as states
from tfenv.env import wiring
from tfenv.logs import causes
from tfenv.logs.causes import Cause
from tfenv.resolve import alternatives
from tfenv.spec.request import Request
from tfenv.target.model import Target
from tfenv.target.probe import detect
from tfenv.verification import checks as verification
from tfenv.wording import command_line, some

# Unlike verification, `doctor` must see what the user's own runs see.
_USER_SETTINGS = (
    "PYTHONPATH",
    "PYTHONUSERBASE",
    "PYTHONNOUSERSITE",
    "CONDA_DLL_SEARCH_MODIFICATION_ENABLE",
    "TFENV_NO_HOOK",
)


@dataclass(frozen=True, kw_only=True)
class Diagnosis:
    rows: tuple[Row, ...]
    causes: tuple[Cause, ...]  # likeliest first
    survey: Inventory = field(repr=False)
    machine: Target = field(repr=False)

    @property
    def interpreter(self) -> Path:
        return self.survey.layout.interpreter

    @property
    def managed(self) -> bool:
        """Whether tfenv made the environment."""
        return self.survey.receipt is not None

    def to_json(self) -> dict[str, Any]:
        return {
            "prefix": str(self.survey.layout.prefix),
            "interpreter": str(self.interpreter),
            "managed": self.managed,
            "checks": [row.to_json() for row in self.rows],
            "causes": [cause.to_json() for cause in self.causes],
        }


def doctor(env: str | os.PathLike[str]) -> Diagnosis:
    """Inspect an environment, given by name, folder or Python."""
    settings = {name: os.environ[name] for name in _USER_SETTINGS if name in os.environ}
    found, machine = take(env, settings), detect()
    progress.say(f"Inspecting {found.layout.prefix}")
    rows = list(_drift(found))
    if found.tensorflow is None:
        rows.append(Row("TensorFlow", "any release", "not installed", False, "tensorflow-missing"))
    else:
        subject = found.subject()
        report = verification.verify(subject, machine, depth="devices", env=settings)
        imported = report.check("import").get("status") == "passed"
        # If TensorFlow cannot be imported, the system's loader is the next best witness.
        witness = (
            report
            if imported or not subject.gpu
            else verification.verify(subject, machine, depth="libraries", env=settings)
        )
        rows += checkup.examine(found, machine, report, witness)
    return Diagnosis(rows=tuple(rows), causes=_causes(rows, found, machine), survey=found, machine=machine)


def _drift(found: Inventory) -> Iterator[Row]:
    if state := states.of(found.layout.prefix, thorough=True):
        drift = state.drift()
        if not wiring.is_wired(found.layout):
            drift.append("its wiring is gone")
        added = [record.name for record in state.added_by_hand]
        intact = "every file as locked" + (f"; added by hand: {some(added)}" if added else "")
        yield Row("lock", "no drift", some(drift) or intact, not drift, "lock-drift" if drift else None)


def _causes(rows: list[Row], found: Inventory, machine: Target) -> tuple[Cause, ...]:
    """The rows come in the order in which faults stop TensorFlow, so that is also the order of causes."""
    by_cause: dict[str, list[str]] = {}
    for row in rows:
        if row.cause:
            by_cause.setdefault(row.cause, []).append(f"{row.item}: {row.found}")
    tensorflow = found.tensorflow
    works = alternatives.nearest(Request(tf=found.recipe.release if tensorflow else None), [machine])
    command = command_line("tfenv", "create", *works.flags()) if works else None
    return tuple(
        causes.report(
            name,
            some(evidence, 2),
            # For tfenv's own environments, --fix is the rebuild.
            command=command
            if causes.table()[name].rebuild and not (found.receipt and name not in checkup.MACHINE_FAULTS)
            else None,
        )
        for name, evidence in by_cause.items()
    )
