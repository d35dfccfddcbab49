"""Changes a project's team file by the rules: for `add`, and for a command that fails under `run --fix`."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import takewhile
from pathlib import Path

from tfenv import progress
from tfenv.catalog import api_names, recipes
from tfenv.creation import mending, projects
from tfenv.creation.installing import InstallOptions
from tfenv.env.state import State
from tfenv.errors import IncompatibleError, TfenvError
from tfenv.failure import Failure, Kind
from tfenv.locks import files
from tfenv.locks.model import Lock
from tfenv.net import fetch
from tfenv.net.fetch import Store
from tfenv.project import edits, search, transaction
from tfenv.project import team as teams
from tfenv.project.draft import Draft
from tfenv.remedies.attempt import Attempt, Freedom
from tfenv.remedies.loop import converge
from tfenv.resolve import planner
from tfenv.resolve.plan import Plan
from tfenv.solve import dating
from tfenv.spec.request import Request
from tfenv.target.model import Target
from tfenv.teams import selection
from tfenv.verification.checks import Report

Ended = tuple[int, Failure | None]  # an exit code, and the fault of the environment that led to it


def after_add(edit: projects.Edit, draft: Draft, report: Report, given: Request) -> None:
    """`draft` has been applied, and `report` is what came of that."""
    if report.failure is None:
        return
    request = teams.parse(draft.path, draft.text).request
    logins = given.addresses()
    first = Attempt.of(_plan(request, edit.lock, edit.targets))
    known = {first.key: report}

    def build(attempt: Attempt) -> Report:
        if attempt.key in known:
            return known.pop(attempt.key)
        changed = draft.copy()
        edits.apply_difference(changed, first.request, attempt.request)
        return edit.apply(changed, logins=logins)

    with fetch.opened(sources=request.sources(), logins=logins) as store:
        # What the team file pins is the user's word too.
        mending.mend(first, mending.saying(build), _freedom(store, request))


def run_until_it_works(team_file: Path, state: State, machine: Target, run: Callable[[], Ended]) -> int:
    """Each change is committed before the command runs again, since that may take a week."""
    assert state.lock is not None
    project = _Project(team_file, state.lock, machine)
    runs: list[tuple[Attempt, int, str | None]] = []  # each with its exit code, and why it failed

    def check(attempt: Attempt) -> None:
        if attempt is not project.first:
            progress.say(f"Changing the project: {attempt.notes[-1]}")
            try:
                project.become(attempt)
            except TfenvError as error:
                progress.say(f"That change could not be made: {error.failure.reason if error.failure else error}")
                raise
            progress.say("Running the command again")
        code, failure = run()
        runs.append((attempt, code, failure.reason if failure else None))
        if failure:
            raise TfenvError("import-failed", failure.reason, failure=failure)

    with fetch.opened(sources=project.first.request.sources()) as store:
        freedom = replace(_freedom(store, Request()), releases=list(_other_releases(project.first)))
        try:
            converge(project.first, check, freedom)
        except TfenvError as error:
            if not runs:
                raise
            progress.warn(f"tfenv has no more to try for this: {error.message}")
    _, code, last = runs[-1]
    if code and not last:
        progress.say("That does not look like a fault of the environment; `tfenv explain` reads the whole log")
    # The first attempt that got as far as the last has the fewest changes.
    kept = next(attempt for attempt, _, reason in runs if reason == last)
    if last:  # It still fails, so nothing shows that a guess was right.
        sure = tuple(takewhile(lambda change: not change.is_a_guess, kept.changes))
        kept = next((attempt for attempt, _, _ in runs if attempt.changes == sure != kept.changes), kept)
    if kept is not project.current:
        progress.say("The last changes did not help, so tfenv takes them back")
        project.become(kept)
    return code


class _Project:
    """A project that is changed several times, each time from what it was at first."""

    def __init__(self, team_file: Path, lock: Lock, machine: Target) -> None:
        team = selection.read_team(team_file)
        self.first = self.current = Attempt.of(_plan(team.request, lock, [machine]))
        self._team = team
        self._machine = machine
        self._original = self._written = Draft(team_file)
        self._locks = self._lock_texts()

    def become(self, attempt: Attempt) -> None:
        root = self._team.root
        if attempt.changes[: len(self.current.changes)] != self.current.changes or attempt is self.first:
            # A lock keeps its versions when a limit is lifted, so it has to go back too.
            with search.turn(root):
                draft = self._original.copy(over=self._written.content)
                transaction.commit(root, dict.fromkeys(self._lock_texts()) | self._locks, draft)
            self._written = self._original
        with projects.editing(root, self._machine, InstallOptions(keep_failed=False, reads_code=False)) as edit:
            draft = self._original.copy(over=self._written.content)
            draft.check_unchanged()
            edits.apply_difference(draft, self.first.request, attempt.request)
            edit.apply(draft)
            edit.commit()
        self._written = draft
        self.current = attempt

    def _lock_texts(self) -> dict[Path, str | None]:
        found = filter(None, map(files.in_folder, self._team.locks.glob("*")))
        return {path: path.read_bytes().decode() for path in found}


def _plan(request: Request, lock: Lock, targets: Sequence[Target]) -> Plan:
    choice = lock.choice
    settled = replace(request, tf=request.tf or choice.release, cpu=request.cpu or not choice.cuda)
    return planner.keeping(planner.resolve(settled, targets), choice)


def _other_releases(attempt: Attempt) -> Iterator[Plan]:
    """Nearest first. Each has the Python of its own."""
    known = recipes.releases()
    own = known.index(attempt.plan.choice.release)
    base = replace(attempt.request, python=None)
    for release in sorted(known, key=lambda release: abs(known.index(release) - own)):
        keras = base.keras if api_names.has_keras_3(release) else None
        with suppress(IncompatibleError):
            yield planner.resolve(replace(base, tf=release, keras=keras), attempt.plan.targets)


def _freedom(store: Store, given: Request) -> Freedom:
    return Freedom(options=given, upload_dates=partial(dating.known_dates, store), kinds=[Kind.IMPORT])
