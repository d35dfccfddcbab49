"""Imports modules and looks up names in the environment's own Python, in as few processes as will do."""

from __future__ import annotations

import json
import shutil
import tempfile
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from tfenv import paths, process
from tfenv.verification.faults import Fault, Installed
from tfenv.verification.program import Sort

TIMEOUT = 600.0


@dataclass(frozen=True, kw_only=True)
class Task:
    sort: Sort = Sort.MODULE
    name: str
    package: str | None = None  # the requested distribution that it stands for
    is_part: bool = False  # It is one of that package's modules that use TensorFlow.
    ops: str | None = None
    packages_only: bool = False

    @property
    def key(self) -> tuple[Sort, str]:
        return self.sort, self.name

    @property
    def top(self) -> str:
        return self.name.partition(".")[0]


@dataclass(frozen=True)
class Outcome:
    task: Task
    fault: Fault | None = None

    @property
    def evidence(self) -> str:
        return f"import {self.task.name}: {self.fault.error if self.fault else 'it works'}"


@dataclass(frozen=True, kw_only=True)
class Importer:
    installed: Installed
    folder: Path | None = None  # the project's
    is_on_path: bool = False  # whether the project's own packages can be imported from there
    variables: Mapping[str, str] = field(default_factory=dict)
    timeout: float | None = None
    options: Sequence[str] = ()

    def run(self, tasks: Sequence[Task]) -> list[Outcome]:
        """An outcome for each task that was judged. A name is not, if its module does not load."""
        firsts: dict[tuple[Sort, str], Task] = {}
        for task in tasks:
            firsts.setdefault(task.key, task)
        pending = sorted(firsts.values(), key=lambda task: task.sort is not Sort.MODULE)
        outcomes: list[Outcome] = []
        while pending:
            entries, result = self._attempt(pending)
            later = []
            for number, task in enumerate(pending):
                entry = entries.get(number) or (None if entries or number else {"status": "started"})
                if entry is None or (number and not result.timed_out and _may_be_anothers_fault(task, entry, outcomes)):
                    later.append(task)
                elif entry["status"] == "started":
                    how = (
                        "it was stopped at the time limit"
                        if result.timed_out
                        else f"the process died: {result.tail(2)}"
                    )
                    outcomes.append(Outcome(task, Fault(error=how)))
                elif entry["status"] != "skipped":
                    outcomes.append(Outcome(task, self.installed.fault(entry) if "error" in entry else None))
            if result.timed_out:
                return [*outcomes, *(Outcome(task, Fault(error="the time limit came first")) for task in later)]
            broken = {outcome.task.top for outcome in outcomes if outcome.fault and outcome.task.sort is Sort.MODULE}
            pending = [task for task in later if task.sort is not Sort.NAME or task.top not in broken]
        return outcomes

    def _attempt(self, tasks: Sequence[Task]) -> tuple[dict[int, dict[str, Any]], process.Result]:
        with tempfile.TemporaryDirectory(prefix="tfenv-") as own:
            shutil.copy(paths.PAYLOAD / "_tfenv_fault.py", own)
            script = shutil.copy(paths.PAYLOAD / "tfenv_imports.py", own)
            report = Path(own, "report.jsonl")
            report.touch()
            folder = self.folder or Path(own)
            job = {
                "tasks": [vars(task) | {"sort": task.sort.name} for task in tasks],
                "folder": str(folder),
                "path": [str(folder), str(folder / "src")] if self.is_on_path else [],
            }
            variables = {
                "PYTHONIOENCODING": "utf-8",
                "KERAS_HOME": own,
                "KERAS_BACKEND": "tensorflow",
                "MPLBACKEND": "agg",
            }
            result = process.run(
                [self.installed.layout.interpreter, *self.options, script, report],
                env=variables | dict(self.variables),
                cwd=folder,
                stdin=json.dumps(job),
                timeout=self.timeout or TIMEOUT,
            )
            entries = [json.loads(line) for line in report.read_text().splitlines() if line.endswith("}")]
        return {entry["task"]: entry for entry in entries}, result


def _may_be_anothers_fault(task: Task, entry: Mapping[str, Any], known: Sequence[Outcome]) -> bool:
    """An earlier import can break a later one, which is then judged only at the head of a process."""
    if entry["status"] == "started":
        return True
    if entry["status"] != "failed" or task.sort is not Sort.MODULE or entry.get("missing"):
        return False
    return not any(
        outcome.fault and (outcome.task.top == task.top or outcome.fault.error == entry["error"]) for outcome in known
    )
