"""`create`: plan, lock, install, wire and verify, doing only what the prefix still needs."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from contextlib import ExitStack

from tfenv import paths
from tfenv.creation import naming, requested
from tfenv.creation.installing import Created, InstallOptions
from tfenv.engines.failure import system_errors
from tfenv.errors import InputError
from tfenv.paths import StrPath
from tfenv.remedies import refusals
from tfenv.spec.request import Request
from tfenv.target.model import Target
from tfenv.target.probe import detect
from tfenv.teams import selection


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
    machine = detect()
    request = request or Request()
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
    with refusals.with_solved_hints(offline=offline), ExitStack() as project_turn:
        if path is None:
            project_turn.enter_context(selection.reading(project, lock, request))
            given = naming.given_prefix(name, prefix, None)
            selected = selection.select(request, targets or [machine], lock, project, given)
        else:
            from tfenv.creation import adopting, inferring  # Other builds do not wait for the readers of code to load.

            where = paths.absolute(path)
            project_turn.enter_context(adopting.turn(where, lock))
            if inferring.starts_a_project(where, lock):
                return adopting.adopt(where, request, machine, how, name=name, prefix=prefix)
            selected = adopting.select(where, request, machine, how)
            given = naming.given_prefix(name, prefix, None)
        return requested.build(selected, given, machine, how, project_turn)
