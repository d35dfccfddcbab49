"""Judges a project's entry points by what became of their needs in the environment."""

from __future__ import annotations

import shutil
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from tfenv.catalog import import_names
from tfenv.env import activation
from tfenv.install.layout import Layout
from tfenv.verification.faults import Fault
from tfenv.verification.imports import Outcome, Task
from tfenv.verification.program import EntryPoint, Need, Program, Rank, Sort

_IN_PYTHON = (Sort.MODULE, Sort.NAME, Sort.INSTALLED, Sort.SYNTAX, Sort.FLAG)


@dataclass(frozen=True)
class Obstacle:
    need: Need
    fault: Fault

    @property
    def stops_it(self) -> bool:
        """Whether the entry point cannot start, with no step of the project's own instructions left to take."""
        return self.need.is_certain and self.need.sort not in (Sort.UNBUILT, Sort.UNREADABLE)

    def __str__(self) -> str:
        need = self.need
        fault = self.fault
        if need.sort is Sort.MODULE and fault.missing == need.name.partition(".")[0]:
            return f"{need.site} imports {fault.missing}, which is not installed"
        if need.sort is Sort.MODULE:
            return f"{need.site} imports {need.name}, which fails: {fault.error}"
        if need.sort is Sort.NAME:
            guess = f"; is {fault.near} meant?" if fault.is_a_typo else ""
            return f"{need.site} uses {need.name}, but {fault.error}{guess}"
        return f"{need.site}: {fault.error}"


@dataclass(frozen=True)
class Verdict:
    entry: EntryPoint
    obstacles: tuple[Obstacle, ...]  # the worst first

    @property
    def status(self) -> str:
        if self.entry.framework:
            return "unchecked"
        if any(obstacle.need.is_certain for obstacle in self.obstacles):
            return "not-ready"
        return "doubtful" if self.obstacles else "ready"

    def to_json(self) -> dict[str, Any]:
        entry = self.entry
        why = [f"it is for {entry.framework}"] if entry.framework else list(map(str, self.obstacles))
        return {
            "name": entry.name,
            "command": list(entry.command),
            "folder": entry.folder,
            "main": entry.rank is Rank.MAIN,
            "status": self.status,
            "why": why,
        }


def tasks(program: Program) -> Iterator[Task]:
    for need in program.needs(*_IN_PYTHON):
        yield Task(sort=need.sort, name=need.name)


def judge(program: Program, outcomes: Mapping[tuple[Sort, str], Outcome], layout: Layout) -> list[Verdict]:
    search = activation.variables(layout)["PATH"]

    def fault_of(need: Need) -> Fault | None:
        if need.sort in _IN_PYTHON:
            outcome = outcomes.get((need.sort, need.name))
            return outcome.fault if outcome else None
        if need.sort is Sort.PROGRAM:
            row = import_names.started_programs().get(need.name, {})
            if any(shutil.which(name, path=search) for name in (need.name, *row.get("or", "").split())):
                return None
            return Fault(error=f"the program {need.name} is not installed", program=need.name if row else None)
        if need.sort is Sort.UNBUILT and _is_built(program.root / need.name):
            return None
        return Fault(error=_by_reading(need))

    verdicts = []
    for entry in program.entry_points:
        found = [Obstacle(need, fault) for need in entry.needs if (fault := fault_of(need)) and not fault.from_outside]
        found.sort(key=lambda obstacle: (not obstacle.need.is_certain, obstacle.need.sort is Sort.UNREADABLE))
        distinct = {obstacle.fault.error: obstacle for obstacle in reversed(found)}
        kept = [obstacle for obstacle in found if distinct[obstacle.fault.error] is obstacle]
        verdicts.append(Verdict(entry, () if entry.framework else tuple(kept)))
    return verdicts


def _is_built(stem: Path) -> bool:
    """Installing the project may have made it since the code was read."""
    return any(file.suffix in (".py", ".so", ".pyd") for file in stem.parent.glob(f"{stem.name}.*"))


def _by_reading(need: Need) -> str:
    if need.sort is Sort.PYTHON_2:
        return f"this is Python 2 code: it uses {need.name}"
    if need.sort is Sort.UNBUILT:
        return f"the project has no module {need.name}, which may have to be built or fetched first"
    return "its syntax is not that of today's Python, so its imports were not checked"
