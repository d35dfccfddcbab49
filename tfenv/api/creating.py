"""`create`: plan, lock, install, wire and verify, doing only what the prefix still needs."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path

from tfenv import paths
from tfenv.api.planning import Selection, select
from tfenv.creation import installing, naming
from tfenv.creation.installing import Created, InstallJob, InstallOptions, announce, check_buildable, judged_machine
from tfenv.engines.failure import system_errors
from tfenv.env import kernel as kernels
from tfenv.env import prefix_mutex
from tfenv.env import receipt as receipts
from tfenv.errors import InputError
from tfenv.exports import bundle
from tfenv.locks import fingerprints
from tfenv.locks.model import Lock
from tfenv.net import fetch
from tfenv.net.fetch import Store
from tfenv.paths import StrPath
from tfenv.project import ownership
from tfenv.resolve import planner
from tfenv.solve import search
from tfenv.solve.solver import Solved
from tfenv.spec.request import Request
from tfenv.target.model import Target
from tfenv.target.probe import detect
from tfenv.teams import selecting


@system_errors()
def create(
    request: Request | None = None,
    targets: Sequence[Target] | None = None,
    *,
    name: str | None = None,
    prefix: StrPath | None = None,
    lock: StrPath | None = None,
    project: StrPath | None = None,
    path: StrPath | None = None,
    groups: Collection[str] = (),
    force: bool = False,
    offline: bool = False,
    kernel: bool = False,
    verify: bool = True,
    require_gpu: bool = False,
    timeout: float | None = None,
) -> Created:
    """Make the environment match the request, or the lock, or the project that the folder `project` is in.

    With `path`, make what the code or model there needs. A folder with no team file gets one, and a lock.

    Safe to repeat. If it fails its checks, this raises VerificationError: an update is undone, a first build kept.
    """
    if name is not None and prefix is not None:
        raise InputError("bad-usage", "give --name or --prefix, not both")
    if require_gpu and not verify:
        raise InputError("bad-usage", "--require-gpu needs the check that --no-verify skips")
    machine, request = detect(), request or Request()
    how = InstallOptions(
        targets=targets,
        groups=[groups] if isinstance(groups, str) else list(groups),
        offline=offline,
        force=force,
        kernel=kernel,
        verify=verify,
        require_gpu=require_gpu,
        timeout=timeout,
    )
    with ExitStack() as project_turn:
        if path is None:
            project_turn.enter_context(selecting.reading(project, lock, request))
            selection = select(request, targets or [machine], lock, project, naming.given_prefix(name, prefix, None))
        else:
            from tfenv.creation import (
                adopting,  # Other builds do not wait for the readers of code to load.
                inferring,
            )

            where = paths.absolute(path)
            project_turn.enter_context(adopting.turn(where, lock))
            if inferring.starts_a_project(where, lock):
                return adopting.adopt(where, request, machine, how, name=name, prefix=prefix)
            selection = adopting.select(where, request, machine, how)
        return _build(selection, naming.given_prefix(name, prefix, None), machine, how, project_turn)


def _build(
    selection: Selection, given: Path | None, machine: Target, how: InstallOptions, project_turn: ExitStack
) -> Created:
    if how.kernel:
        selection = _with_kernel(selection)
    plan, team, owner = selection.plan, selection.team, naming.owner_of(selection)
    place = given or naming.given_prefix(None, None, team)
    check_buildable(plan, place)
    announce(plan)
    beside = selection.path.parent if selection.path else None
    if beside:
        bundle.entries(beside)

    with ExitStack() as held:
        store = held.enter_context(
            fetch.opened(offline=how.offline, beside=beside, sources=(team or plan).request.sources())
        )
        solved = None
        if place is None:
            place, solved = _default_place(store, selection, owner, how.force)
            check_buildable(plan, place)
        held.enter_context(prefix_mutex.held_to_build(place))
        # All is read, and a later change waits for the prefix. So builds at other prefixes need not wait for this one.
        project_turn.close()
        if team and given is None:
            ownership.claim(team, place, force=how.force)
        solved = solved or _solved(store, selection, place)
        if solved.plan.choice != plan.choice:
            announce(solved.plan)
        chosen = solved.lock.with_groups(how.groups)
        if how.kernel and all(package.name != kernels.PACKAGE for package in chosen.packages):
            hint = f"run `tfenv add {kernels.PACKAGE}` in the project, or pass the --group that has it"
            raise InputError(
                "bad-usage", f"--kernel needs {kernels.PACKAGE}, which the lock does not hold", hints=[hint]
            )
        order = InstallJob(
            plan=solved.plan,
            lock=chosen,
            prefix=place,
            machine=judged_machine(machine, plan),
            owner=owner,
            team_file=team.path if team else None,
            source=beside,
            how=how,
        )
        if source := (team.path if team else selection.path or selection.origin):
            selecting.announce_code(source, verify=how.verify, kernel=how.kernel)
        return installing.install(store, order)


def _with_kernel(selection: Selection) -> Selection:
    request = selection.plan.request
    if selection.lock or any(wanted.name == kernels.PACKAGE for wanted in request.wanted()):
        return selection
    with_package = replace(request, packages=(*request.packages, kernels.PACKAGE))
    return replace(selection, plan=planner.resolve(with_package, selection.plan.targets))


def _default_place(store: Store, selection: Selection, owner: Path | None, force: bool) -> tuple[Path, Solved | None]:
    """The name follows the release, and the packages can decide that. So this may have to solve first."""
    plan = selection.plan
    if selection.lock or plan.locked:
        return naming.default_prefix(plan.choice, owner, force=force), None
    if earlier := naming.solved_before(fingerprints.of_plan(plan), owner):
        return earlier, None
    solved = _solved(store, selection, naming.default_prefix(plan.choice, owner, force=force, quiet=True))
    return naming.default_prefix(solved.plan.choice, owner, force=force), solved


def _solved(store: Store, selection: Selection, prefix: Path) -> Solved:
    if selection.lock:
        return Solved(selection.plan, selection.lock)
    return search.lock_for(store, selection.plan, _earlier_lock(selection, prefix))


def _earlier_lock(selection: Selection, prefix: Path) -> Lock | None:
    """The lock whose versions a solve should keep."""
    plan = selection.plan
    own = None if plan.locked else receipts.lock_of(prefix)
    is_same_request = own is not None and own.inputs == fingerprints.of_plan(plan)
    if selection.pins:
        # An environment's own copy holds only the groups that were installed, and may be behind the team's lock.
        return own if own and is_same_request and _follows(own, selection.pins) else selection.pins
    return own if own and (is_same_request or own.choice.release == plan.choice.release) else None


def _follows(own: Lock, team: Lock) -> bool:
    versions = {package.key: (package.version, package.source) for package in team.packages}
    same = all(
        versions.get(item.key, (item.version, item.source)) == (item.version, item.source) for item in own.packages
    )
    return same and own.groups == team.groups
