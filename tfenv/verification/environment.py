"""Verifies an environment of tfenv's: TensorFlow, then the requested packages, then the project's code."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from tfenv import progress
from tfenv.catalog import import_names
from tfenv.failure import Failure
from tfenv.install.layout import Layout
from tfenv.locks.model import Lock
from tfenv.logs.causes import Cause
from tfenv.target.model import Target
from tfenv.verification import checks, entry_points, faults, packages
from tfenv.verification.checks import Expected, Report
from tfenv.verification.entry_points import Obstacle, Verdict
from tfenv.verification.faults import Fault, Installed
from tfenv.verification.imports import Importer, Outcome
from tfenv.verification.program import Program, Rank, Sort
from tfenv.wording import command_line, counted, some

Mend = Callable[[Failure], str | None]  # gives the command that mends a failure, if one is known


@dataclass(frozen=True, kw_only=True)
class Code:
    """The project that an environment is for."""

    folder: Path | None = None
    program: Program | None = None
    is_a_project: bool = False
    must_run: bool = False  # The environment was asked for in order to run it, so its main entry point decides.
    mends: bool = False  # The rules get their turn unasked, so no remedy is offered as a command.
    added: Collection[str] = ()  # the packages that have just been asked for, which count whatever the code uses


def prove(
    layout: Layout,
    lock: Lock,
    machine: Target,
    code: Code,
    *,
    require_gpu: bool = False,
    timeout: float | None = None,
    mend: Mend = lambda _: None,
) -> Report:
    own = [*(package.name for package in lock.packages if package.is_folder), *lock.imports]
    if own and not code.must_run:  # `create PATH` has said so, before it installed anything.
        progress.say(f"Checking that {some(dict.fromkeys(own))} can be imported runs the project's code")
    report = checks.verify(Expected.of(layout, lock.choice), machine, require_gpu=require_gpu, timeout=timeout)
    if report.status in ("failed", "skipped"):
        return report
    program = code.program or Program(root=Path())
    installed = Installed(layout)
    asked = list(packages.of_lock(installed, lock))
    importer = Importer(
        installed=installed,
        folder=program.root if program.entry_points else code.folder if lock.imports else None,
        is_on_path=bool(lock.imports),
        variables=program.variables,
        timeout=timeout,
    )
    with progress.step("Verifying: the packages check", said=False):
        outcomes = importer.run([*asked, *entry_points.tasks(program)])
    judge = _Judge(lock, code, program, mend)
    if for_packages := [outcome for outcome in outcomes if outcome.task in asked]:
        report = judge.with_packages(report, for_packages)
    if program.entry_points:
        by_key = {outcome.task.key: outcome for outcome in outcomes}
        report = judge.with_entry_points(report, entry_points.judge(program, by_key, layout))
    return report


class _Judge:
    def __init__(self, lock: Lock, code: Code, program: Program, mend: Mend) -> None:
        self.lock = lock
        self.code = code
        self.program = program
        self.mend = mend
        self.faults: dict[Fault, str] = {}
        self.unused: dict[Fault, str] = {}  # worth mending, since code can import by a name that it computes

    def with_packages(self, report: Report, outcomes: Sequence[Outcome]) -> Report:
        passed = [outcome.task.name for outcome in outcomes if not (outcome.fault or outcome.task.is_part)]
        details = [f"imported {some(passed, 8)}"] if passed else []
        failed: dict[str, tuple[Outcome, Fault]] = {}
        for outcome in outcomes:
            fault = outcome.fault
            name = outcome.task.name
            if fault is None or (outcome.task.is_part and not _is_essential(outcome, fault, outcomes)):
                continue
            if fault.from_outside:
                details.append(f"{name} needs {fault.from_outside}")
                progress.warn(f"{details[-1]}, which is not here: {fault.error}")
            elif self._is_unused(outcome):
                details.append(f"{name} does not import")
                progress.warn(f"{details[-1]}, but no entry point is seen to use it: {fault.error}")
                self.unused.setdefault(fault, outcome.evidence)
            else:
                failed.setdefault(outcome.task.package or name, (outcome, fault))

        check: dict[str, Any] = {"stage": "packages", "device": None, "status": "passed", "detail": "; ".join(details)}
        if not failed:
            return replace(report, checks=(*report.checks, check))
        self.faults = {fault: outcome.evidence for outcome, fault in failed.values()}
        causes = tuple(
            self._cause(outcome.evidence, fault, Sort.MODULE, self.code.mends) for outcome, fault in failed.values()
        )
        check |= {"status": "failed", "detail": causes[0].evidence, "cause": causes[0].cause}
        report = replace(
            report,
            checks=(*report.checks, check),
            failure=faults.failure(self.faults, self.lock),
            trouble=100 * len(failed),
        )
        if all(fault.native for fault in self.faults):  # The same lock works on a machine that has the library.
            return _partly(report, f"{some(failed)} cannot load a library", causes)
        return replace(report, status="failed", summary="verification failed at the packages check", causes=causes)

    def _is_unused(self, outcome: Outcome) -> bool:
        """A project's list often has what only its author's own tools need."""
        task = outcome.task
        used = {need.name.partition(".")[0] for need in self.program.needs(Sort.MODULE)}
        is_listed = task.package is not None and not task.packages_only and task.package not in self.code.added
        return is_listed and task.top not in used and any(map(import_names.implies_tensorflow, used))

    def with_entry_points(self, report: Report, verdicts: Sequence[Verdict]) -> Report:
        ready = [verdict.entry.name for verdict in verdicts if verdict.status == "ready"]
        troubled = [verdict for verdict in verdicts if verdict.obstacles and verdict.entry.rank <= Rank.NAMED]
        detail = f"{len(ready)} of {counted(len(verdicts), 'entry point')} ready" + (
            f": {some(ready, 4)}" if ready else ""
        )
        check: dict[str, Any] = {"stage": "code", "device": None, "status": "passed", "detail": detail}
        report = replace(report, entry_points=tuple(verdict.to_json() for verdict in verdicts))
        stoppers = [one for verdict in verdicts[:1] for one in verdict.obstacles if one.stops_it]
        if verdicts[0].entry.rank is not Rank.MAIN:
            stoppers = []
        if self.code.must_run and (troubled or self.unused):
            report = self._with_failure(report, troubled, stoppers)
        troubled = list(filter(_lowers_the_status, troubled))
        if not troubled:
            return replace(report, checks=(*report.checks, check))

        worst = _obstacles(troubled)[:5]
        causes = tuple(self._cause(str(one), one.fault, one.need.sort, self.code.must_run) for one in worst)
        report = replace(report, checks=(*report.checks, check | {"status": "failed", "cause": causes[0].cause}))
        first = troubled[0]
        summary = f"{first.entry.name} {'is not ready' if first.status == 'not-ready' else 'may fail'}"
        if report.status == "failed":
            return replace(report, causes=(*report.causes, *causes))
        if stoppers and self.code.must_run and not set(ready).intersection(self.program.peers):
            return replace(report, status="failed", summary=summary, causes=(*causes, *report.causes))
        return _partly(report, summary, causes)

    def _with_failure(self, report: Report, troubled: Sequence[Verdict], stoppers: Sequence[Obstacle]) -> Report:
        obstacles = _obstacles(troubled)
        failure = faults.failure(
            self.faults | _evidence(stoppers),
            self.lock,
            in_passing=_evidence(_obstacles(filter(_lowers_the_status, troubled))) | self.unused,
            aside=_evidence(obstacles),
        )
        trouble = report.trouble + 1000 * bool(stoppers) + sum(map(_weight, obstacles)) + len(self.unused)
        return replace(report, failure=failure, trouble=trouble)

    def _cause(self, evidence: str, fault: Fault, sort: Sort, is_tried: bool) -> Cause:
        cause, meaning, fix = _explained(fault, sort, self.code.is_a_project)
        command = None if is_tried else self.mend(faults.failure({fault: evidence}, self.lock))
        if command:
            fix = f"Run `{command}`."
        return Cause(cause=cause, evidence=evidence, meaning=meaning, fix=fix, command=command)


def _obstacles(verdicts: Iterable[Verdict]) -> list[Obstacle]:
    return list({str(one): one for verdict in verdicts for one in verdict.obstacles}.values())


def _evidence(obstacles: Sequence[Obstacle]) -> dict[Fault, str]:
    first: dict[Fault, str] = {}
    for obstacle in obstacles:
        first.setdefault(obstacle.fault, str(obstacle))
    return first


def _lowers_the_status(verdict: Verdict) -> bool:
    """A notebook beside the scripts is mostly written for Colab, and installs what it needs by itself."""
    entry = verdict.entry
    return entry.rank is Rank.MAIN or (verdict.status == "not-ready" and not entry.name.lower().endswith(".ipynb"))


def _explained(fault: Fault, sort: Sort, is_a_project: bool) -> tuple[str, str, str]:
    """The cause, what it means, and what to do if no command is known."""
    if sort in (Sort.UNREADABLE, Sort.SYNTAX):
        return (
            "python-unsupported",
            "The file is not valid in this Python.",
            "Correct it, or pass the --python it is for.",
        )
    if sort is Sort.PYTHON_2:
        return "python-unsupported", "The code is written for another Python.", "Port it, or use that Python."
    if sort is Sort.FLAG:
        return "import-failed", "TensorFlow 1.14 and later take that flag's name.", "Rename it, or pass --tf 1.13."
    if sort in (Sort.UNBUILT, Sort.INSTALLED) or (sort is Sort.PROGRAM and not fault.program):
        return "package-missing", "A part of the project itself is missing.", "See its instructions."
    if native := fault.native:
        package = f", as {native['debian']} on Debian and Ubuntu" if "debian" in native else ""
        fix = f"Install it with the system's package manager{package}."
        return "import-failed", f"This machine lacks {native['name']}.", fix
    if providers := import_names.providers(fault.missing or ""):
        fix = f"It comes from {providers[0]}, of which no version that has it could be installed."
        return "import-failed", f"The module {fault.missing} is not there.", fix
    if fault.missing in import_names.of_kind("anybodys"):
        return "package-missing", f"The project's own {fault.missing} is not found.", "See its instructions."
    if fault.missing and "." not in fault.missing:
        name = command_line(fault.missing)
        step = f"run `tfenv add {name}`" if is_a_project else f"pass `--with {name}`"
        fix = (
            f"It may be a file that the code's author left out. If you know it to be the package of that name, {step}."
        )
        return "import-failed", f"The module {fault.missing} is not there.", fix
    if fault.is_a_typo:
        return "import-failed", "This looks like a mistake in the code.", f"Write {fault.near}."
    if sort is Sort.NAME:
        return (
            "import-failed",
            "A name that the code uses is not in the installed version.",
            "It fails if that line runs.",
        )
    meaning = "What is installed does not go with the code that uses it."
    return "import-failed", meaning, "Use the versions from the time when that was written."


def _partly(report: Report, what: str, causes: Sequence[Cause]) -> Report:
    summary = f"{report.summary}; {what}"
    return replace(report, status="partly-verified", summary=summary, causes=(*report.causes, *causes))


def _is_essential(part: Outcome, fault: Fault, outcomes: Sequence[Outcome]) -> bool:
    """One module of a package may be for an extra that was not asked for, or for another release."""
    parts = [other for other in outcomes if other.task.is_part and other.task.package == part.task.package]
    failing = sum(other.fault is not None for other in parts)
    if fault.is_about_tensorflow:
        return fault.wants_keras_2 or 2 * failing >= len(parts)
    return failing == len(parts) and (failing > 1 or fault.missing is None)


def _weight(obstacle: Obstacle) -> int:
    """A module that does not load hides the faults of its names, so it counts for many."""
    return (10 if obstacle.need.sort is Sort.MODULE else 1) * (3 if obstacle.need.is_certain else 1)
