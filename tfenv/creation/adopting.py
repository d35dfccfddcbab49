"""`create PATH`: finds versions that somebody's code runs on, and makes its folder an ordinary project."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

from tfenv import paths, progress
from tfenv.creation import inferring, mending, naming, projects
from tfenv.creation.installing import Created, InstallOptions, check_buildable
from tfenv.engines import own_indexes
from tfenv.engines.own_indexes import UnreachableIndexError
from tfenv.env import kernel, prefix_mutex
from tfenv.errors import InputError
from tfenv.locks import files
from tfenv.net import fetch
from tfenv.paths import StrPath
from tfenv.project import managers, recording, search, transaction
from tfenv.project.draft import Draft
from tfenv.project.inference import Inference, infer, refuse_python_2
from tfenv.project.team import Team
from tfenv.remedies.attempt import Attempt, Freedom
from tfenv.remedies.loop import converge
from tfenv.remedies.search import Search
from tfenv.resolve.plan import Plan
from tfenv.solve import dating
from tfenv.solve.solver import Solved
from tfenv.spec.request import Request
from tfenv.target.model import Target
from tfenv.teams import relocking, selection
from tfenv.teams.lock_job import LockJob
from tfenv.teams.selection import Selection
from tfenv.verification.checks import Report

_LOOKING = "Looking for versions that work together"


def adopt(
    folder: Path, options: Request, machine: Target, how: InstallOptions, *, name: str | None, prefix: StrPath | None
) -> Created:
    """Write a team file and a lock for a folder of code, and build its environment."""
    paths.refuse_links(folder, folder / search.FILE_NAME)
    paths.refuse_links(folder, folder / paths.LOCKS_FOLDER)
    given = naming.given_prefix(name, prefix, None)
    usual = folder / managers.free_prefix(folder)
    if name is None:
        paths.refuse_links(folder, usual if prefix is None else paths.expanded(prefix))
    place = given or usual
    prefix_mutex.refuse_foreign(place)
    where = ("name", name) if name else ("prefix", _spelt(place, folder))
    targets = how.targets or [machine]
    found = infer(folder, platform=targets[0].platform, options=options)
    _announce(found, options, how)
    how = replace(how, program=found.program, mends=True)
    if how.kernel:
        options = replace(options, packages=(*options.packages, kernel.PACKAGE))
    with _Solver.opened(found, options, targets, how) as solver, projects.editing(folder, machine, how, given) as edit:
        if edit.before:
            raise InputError("bad-usage", f"{edit.path} appeared while tfenv worked", hints=["run the command again"])
        built: list[Plan] = []

        def build(attempt: Attempt) -> Report:
            solved = solver.check(attempt)
            request = solved.plan.request
            draft = Draft(edit.path)
            draft.set(*where)
            evidence = {**found.evidence, "tensorflow": solved.plan.reasons["tensorflow"]}
            if options.tf:
                del evidence["tensorflow"]
            recording.record(draft, request, solved.lock, evidence)
            report = edit.apply(draft, logins=request.addresses(), pins=solved.lock)
            built.append(solved.plan)
            return report

        # If it fails to the end, the project and its environment stay for inspection, and `commit` says so.
        with solver.first_attempt() as first:
            mending.mend(first, build, solver.freedom)
        made = edit.commit().environment
    return replace(made, plan=replace(made.plan, reasons=built[-1].reasons, inferred=built[-1].inferred))


def turn(path: Path, lock: StrPath | None) -> AbstractContextManager[object]:
    """A turn on the project that PATH is, or is to become."""
    if path.is_dir():
        return search.turn(path, starting=inferring.starts_a_project(path, lock))
    return search.turn(path.parent) if path.name in (search.FILE_NAME, search.PYPROJECT) else nullcontext()


def select(path: Path, options: Request, machine: Target, how: InstallOptions) -> Selection:
    """What to build for a folder that is a project already, or for a single file or a model."""
    targets = how.targets or [machine]
    if team := inferring.team_at(path, options):
        if not any(files.in_folder(folder) for folder in team.locks.glob("*")) and not how.offline:
            _lock(team)
        return selection.from_project(team, options, targets)
    return select_for(infer(path, platform=targets[0].platform, options=options), options, machine, how)


def select_for(found: Inference, options: Request, machine: Target, how: InstallOptions) -> Selection:
    targets = how.targets or [machine]
    _announce(found, options, how)
    with _Solver.opened(found, options, targets, how) as solver, solver.first_attempt() as first:
        solved = converge(first, solver.check, solver.freedom)
    return Selection(plan=solved.plan, origin=found.source, pins=solved.lock, program=found.program)


def _announce(found: Inference, options: Request, how: InstallOptions) -> None:
    release = "" if options.tf_as_given else f": TensorFlow {found.evidence['tensorflow']}"
    progress.say(f"Read {found.source}{release}")
    for line in found.unplaced:
        progress.warn(line)
    if how.verify:
        refuse_python_2(found.program)


def _lock(team: Team) -> None:
    with fetch.opened(sources=team.request.sources()) as store:
        relocked = relocking.relock(store, LockJob.of_team(team))
    relocked.check(team.locks)
    transaction.commit(team.root, relocked.contents())
    relocking.warn_of_missing_addresses(relocked.locks)


@dataclass(frozen=True)
class _Solver:
    """Solves somebody's requirements, and says what had to give way."""

    search: Search
    freedom: Freedom
    said: set[str] = field(default_factory=set)

    @classmethod
    @contextmanager
    def opened(
        cls, found: Inference, options: Request, targets: Sequence[Target], how: InstallOptions
    ) -> Iterator[_Solver]:
        plans = inferring.plans(found, options, targets)
        check_buildable(plans[0], None)
        if found.installable:
            progress.say("The project is a package. Installing it, and checking that it imports, runs its code")
        elif found.imports and how.verify:
            progress.say("Checking that the project's packages import runs their code")
        with fetch.opened(offline=how.offline, sources=plans[0].request.sources()) as store:
            dates = partial(dating.known_dates, store)
            freedom = Freedom(
                options=options,
                project_name=found.own_name,
                imported=found.undeclared,
                releases=plans,
                upload_dates=dates,
            )
            yield cls(Search(store=store), freedom)

    @contextmanager
    def first_attempt(self) -> Iterator[Attempt]:
        options = self.freedom.options
        plan = self.freedom.releases[0]
        progress.say(_LOOKING)
        try:
            own_indexes.require_in_use(self.search.store.client, plan.request, options)
            yield Attempt.of(plan)
        except UnreachableIndexError as error:
            raise error if error.index in options.own_indexes() else error.with_option() from None

    def check(self, attempt: Attempt) -> Solved:
        with progress.step(_LOOKING, said=False):
            solved = self.search.check(attempt)
        for note in (*attempt.notes, *solved.warnings):
            if note not in self.said:
                self.said.add(note)
                progress.warn(note)
        return replace(solved, plan=replace(solved.plan, inferred=attempt.usual.inferred))


def _spelt(prefix: Path, folder: Path) -> str:
    return paths.relative(prefix, folder) if folder in prefix.parents else prefix.as_posix()
