"""Builds the environment of a request, a lock or a project as it stands."""

from __future__ import annotations

from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path

from tfenv.creation import installing, naming
from tfenv.creation.installing import Created, InstallJob, InstallOptions, announce, check_buildable
from tfenv.env import kernel as kernels
from tfenv.env import prefix_mutex
from tfenv.env import receipt as receipts
from tfenv.errors import InputError
from tfenv.exports import bundle
from tfenv.locks import fingerprints
from tfenv.locks.model import Lock
from tfenv.net import fetch
from tfenv.net.fetch import Store
from tfenv.project import ownership
from tfenv.remedies import search
from tfenv.resolve import planner
from tfenv.solve.solver import Solved
from tfenv.target.model import Target
from tfenv.teams.selection import Selection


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
        job = InstallJob(
            plan=solved.plan,
            lock=chosen,
            prefix=place,
            machine=machine,
            owner=owner,
            team_file=team.path if team else None,
            source=beside,
            asker=team.path if team else selected.path or selected.origin,
            how=how,
        )
        with installing.begun(place) as installation:
            installation.apply(store, job)
            installation.finish()
        return installation.result()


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
