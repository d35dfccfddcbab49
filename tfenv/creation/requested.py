"""Builds the environment of a request, a lock or a project as it stands."""

from __future__ import annotations

from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from pathlib import Path

from tfenv.creation import installing, mending, naming
from tfenv.creation.installing import Created, Installation, InstallJob, InstallOptions, announce, check_buildable
from tfenv.env import kernel as kernels
from tfenv.env import prefix_mutex
from tfenv.env import receipt as receipts
from tfenv.errors import FetchError, InputError
from tfenv.exports import bundle
from tfenv.failure import Kind
from tfenv.locks import fingerprints
from tfenv.locks.model import Lock
from tfenv.net import fetch
from tfenv.net.fetch import Store
from tfenv.project import ownership
from tfenv.remedies import search
from tfenv.remedies.attempt import Attempt, Freedom
from tfenv.resolve import alternatives, planner
from tfenv.resolve.resolver import matching_releases
from tfenv.solve import dating
from tfenv.solve.solver import Solved
from tfenv.target.model import Target
from tfenv.teams.selection import Selection
from tfenv.verification.checks import Report


def build(
    selected: Selection, given: Path | None, machine: Target, how: InstallOptions, project_turn: ExitStack
) -> Created:
    if how.kernel:
        selected = _with_kernel(selected)
    plan = selected.plan
    team = selected.team
    owner = naming.owner_of(selected)
    place = given or naming.given_prefix(None, None, team)
    check_buildable(plan, place)
    announce(plan)
    beside = selected.path.parent if selected.path else None
    if beside:
        bundle.entries(beside)

    with ExitStack() as held:
        store = held.enter_context(
            fetch.opened(offline=how.offline, beside=beside, sources=(team or plan).request.sources())
        )
        solved = None
        is_named_for_it = place is None
        if place is None:
            place, solved = _default_place(store, selected, owner, how.force)
            check_buildable(plan, place)
        held.enter_context(prefix_mutex.held_to_build(place))
        # All is read, and a later change waits for the prefix. So builds at other prefixes need not wait for this one.
        project_turn.close()
        if team and given is None:
            ownership.claim(team, place, force=how.force)
        solved = solved or _solved(store, selected, place)
        if solved.plan.choice != plan.choice:
            announce(solved.plan)
        chosen = solved.lock.with_groups(how.groups)
        if how.kernel and all(package.name != kernels.PACKAGE for package in chosen.packages):
            hint = f"run `tfenv add {kernels.PACKAGE}` in the project, or pass the --group that has it"
            raise InputError(
                "bad-usage", f"--kernel needs {kernels.PACKAGE}, which the lock does not hold", hints=[hint]
            )
        mends = how.verify and not (team or selected.lock) and bool(selected.program or not plan.locked)
        names = [wanted.name for wanted in plan.request.wanted() if wanted.name and not (team or selected.origin)]
        job = InstallJob(
            plan=solved.plan,
            lock=chosen,
            prefix=place,
            machine=machine,
            owner=owner,
            team_file=team.path if team else None,
            source=beside,
            asker=team.path if team else selected.path or selected.origin,
            how=replace(how, program=selected.program, mends=mends, added=names),
        )
        try:
            return _install(store, job, is_named_for_it=is_named_for_it)
        except _OtherReleaseError as moved:
            place = naming.default_prefix(moved.job.lock.choice, owner, force=how.force)
            check_buildable(moved.job.plan, place)
            held.enter_context(prefix_mutex.held_to_build(place))
            return _install(store, replace(moved.job, prefix=place), is_named_for_it=False)


class _OtherReleaseError(Exception):
    """A remedy needs another release, and the environment is named for the first."""

    def __init__(self, job: InstallJob) -> None:
        self.job = job


def _install(store: Store, job: InstallJob, *, is_named_for_it: bool) -> Created:
    with installing.begun(job.prefix) as installation:
        report = installation.apply(store, job)
        if job.how.mends and report.failure:
            _mend(store, installation, job, report, is_named_for_it=is_named_for_it)
        installation.finish()
    return installation.result()


def _mend(store: Store, installation: Installation, job: InstallJob, report: Report, *, is_named_for_it: bool) -> None:
    """The lock keeps the fingerprint of what was asked."""
    request = job.plan.request
    choice = job.lock.choice
    held = replace(request, tf=None if request.tf_wheel else choice.version, latest=False)
    first = Attempt.of(alternatives.with_choice(planner.resolve(held, job.plan.targets), choice))
    known = {first.key: report}

    def build(attempt: Attempt) -> Report:
        if attempt is first:
            return known.pop(attempt.key, None) or installation.apply(store, job)
        solver = search.Search(store=store, base=job.lock)
        try:
            solved = solver.run(attempt.plan)
        except FetchError as error:
            # Only an environment that does not work at all is worth another release, where the user left that open.
            if (
                error.failure is None
                or report.status != "failed"
                or len(matching_releases(request)) == 1
                or request.latest
            ):
                raise
            solved = solver.run(planner.resolve(replace(attempt.request, tf=request.tf), job.plan.targets))
        lock = replace(solved.lock, inputs=job.lock.inputs).with_groups(job.how.groups)
        other = replace(job, plan=solved.plan, lock=lock)
        if is_named_for_it and lock.choice.release != choice.release:
            raise _OtherReleaseError(other)
        return installation.apply(store, other)

    freedom = Freedom(options=request, upload_dates=partial(dating.known_dates, store), kinds=[Kind.IMPORT])
    mending.mend(first, mending.saying(build), freedom)


def _with_kernel(selected: Selection) -> Selection:
    request = selected.plan.request
    if selected.lock or any(wanted.name == kernels.PACKAGE for wanted in request.wanted()):
        return selected
    with_package = replace(request, packages=(*request.packages, kernels.PACKAGE))
    return replace(selected, plan=planner.resolve(with_package, selected.plan.targets))


def _default_place(store: Store, selected: Selection, owner: Path | None, force: bool) -> tuple[Path, Solved | None]:
    """The name follows the release, and the packages can decide that. So this may have to solve first."""
    plan = selected.plan
    if selected.lock or plan.locked:
        return naming.default_prefix(plan.choice, owner, force=force), None
    if earlier := naming.solved_before(fingerprints.of_plan(plan), owner):
        return earlier, None
    solved = _solved(store, selected, naming.default_prefix(plan.choice, owner, force=force, quiet=True))
    return naming.default_prefix(solved.plan.choice, owner, force=force), solved


def _solved(store: Store, selected: Selection, prefix: Path) -> Solved:
    if selected.lock:
        return Solved(selected.plan, selected.lock)
    return search.lock_for(store, selected.plan, _earlier_lock(selected, prefix))


def _earlier_lock(selected: Selection, prefix: Path) -> Lock | None:
    """The lock whose versions a solve should keep."""
    plan = selected.plan
    own = None if plan.locked else receipts.lock_of(prefix)
    is_same_request = own is not None and own.inputs == fingerprints.of_plan(plan)
    if selected.pins:
        # An environment's own copy holds only the groups that were installed, and may be behind the team's lock.
        return own if own and is_same_request and _follows(own, selected.pins) else selected.pins
    return own if own and (is_same_request or own.choice.release == plan.choice.release) else None


def _follows(own: Lock, team: Lock) -> bool:
    versions = {package.key: (package.version, package.source) for package in team.packages}
    same = all(
        versions.get(item.key, (item.version, item.source)) == (item.version, item.source) for item in own.packages
    )
    return same and own.groups == team.groups
