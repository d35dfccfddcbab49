"""`doctor`: sets what an environment needs against what it has, and names the faults. It changes nothing."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from tfenv import progress
from tfenv.diagnose import checkup, neighbours
from tfenv.diagnose.checkup import Row
from tfenv.diagnose.inventory import Inventory, take
from tfenv.env import edits
from tfenv.env import state as states
from tfenv.env.receipt import Receipt
from tfenv.env.state import State
from tfenv.install import integrity, interpreter
from tfenv.logs import advice, causes
from tfenv.logs.advice import Project
from tfenv.logs.causes import Cause, Cure
from tfenv.logs.setting import Setting
from tfenv.resolve import alternatives
from tfenv.spec.request import Request
from tfenv.target.model import Target
from tfenv.target.probe import detect
from tfenv.verification import checks as verification
from tfenv.wording import command_line, some

EDITS = "edits"  # the item of the row that names them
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


def doctor(env: str | os.PathLike[str], project_of: Callable[[Receipt], Project | None] = lambda _: None) -> Diagnosis:
    """Inspect an environment, given by name, folder or Python. `project_of` finds the project that made it."""
    settings = {name: os.environ[name] for name in _USER_SETTINGS if name in os.environ}
    found = take(env, settings)
    machine = detect()
    with progress.step(f"Inspecting {found.layout.prefix}"):
        rows = _rows(found, machine, settings)
    project = project_of(found.receipt) if found.receipt else None
    return Diagnosis(rows=tuple(rows), causes=_causes(rows, found, machine, project), survey=found, machine=machine)


def _rows(found: Inventory, machine: Target, settings: dict[str, str]) -> list[Row]:
    state = states.of(found.layout.prefix, thorough=True)
    rows = []
    imported = False
    if found.tensorflow is None:
        rows.append(Row("TensorFlow", "any release", "not installed", False, "tensorflow-missing"))
    else:
        expected = found.expected()
        report = verification.verify(expected, machine, depth="devices", env=settings)
        imported = report.check("import").get("status") == "passed"
        # If TensorFlow cannot be imported, the system's loader is the next best witness.
        witness = report
        if expected.gpu and not imported:
            witness = verification.verify(expected, machine, depth="libraries", env=settings)
        rows += neighbours.shared_files(found)
        rows += checkup.examine(found, machine, report, witness)
        rows += neighbours.packages(found, state.lock if state else None, can_import=imported)
    return [*_drift(found, state, can_import=imported), *rows] if state else rows


def _drift(found: Inventory, state: State, *, can_import: bool) -> Iterator[Row]:
    drift = state.drift()
    if not found.is_wired:
        drift.append("the start-up files that find its CUDA are gone")
    added = [record.name for record in state.added_by_hand]
    intact = "every package as locked" if state.edits else "every file as locked"
    if added:
        intact += f"; added by hand: {some(added)}"
    yield Row("lock", "as locked", some(drift) or intact, not drift, "lock-drift" if drift else None)
    if state.edits:
        # A patch is how old code is made to run, so an edit is a fault only where something points to damage.
        changed = [item for item in state.edits if item.kind != integrity.ADDED]
        is_damaged = bool(state.package_faults) or any(item.is_damage for item in changed)
        is_fault = bool(changed) and (is_damaged or not can_import)
        text = edits.listed(state.layout, state.edits)
        yield Row(EDITS, "any", text, False if is_fault else None, "lock-drift" if is_fault else None)
    base = interpreter.under(state.layout.interpreter, state.layout.python)
    if base and (in_base := interpreter.edits_in(base)):
        yield Row("shared Python", "no edits", f"in {base.prefix}, {some(map(str, in_base))}", None)


def _causes(rows: list[Row], found: Inventory, machine: Target, project: Project | None) -> tuple[Cause, ...]:
    """The rows come in the order in which faults stop TensorFlow, so that is also the order of causes."""
    by_cause: dict[str, list[Row]] = {}
    for row in rows:
        if row.cause:
            by_cause.setdefault(row.cause, []).append(row)
    return tuple(
        causes.report(
            name,
            some((f"{row.item}: {row.found}" for row in faults), 2),
            command=_command(name, faults, found, machine, project),
            around=("", "`tfenv doctor --fix` does that." if all(row.package and row.mend for row in faults) else ""),
        )
        for name, faults in by_cause.items()
    )


def _command(cause: str, faults: list[Row], found: Inventory, machine: Target, project: Project | None) -> str | None:
    if cures := [row.cure for row in faults if row.cure]:
        setting = Setting(
            releases=(found.recipe.release,),
            told=True,
            target=machine,
            python=found.layout.python,
            cpu=not found.cuda_build,
        )
        cure = Cure(packages=tuple(line for cure in cures for line in cure.packages))
        return advice.advise(cure, setting, project, for_gpu=False).command
    # For tfenv's own environments, --fix is the rebuild.
    if not causes.table()[cause].rebuild or (found.receipt and cause not in checkup.MACHINE_FAULTS):
        return None
    works = alternatives.nearest(Request(tf=found.recipe.release if found.tensorflow else None), [machine])
    return command_line("tfenv", "create", *works.flags()) if works else None
