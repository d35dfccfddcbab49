"""`lock`: writes and checks the locks of a team, or of a request."""

from __future__ import annotations

from collections.abc import Collection, Sequence

from tfenv import paths, trees
from tfenv.engines.failure import system_errors
from tfenv.errors import InputError
from tfenv.net import fetch
from tfenv.paths import StrPath
from tfenv.project import search as projects
from tfenv.project import transaction
from tfenv.remedies import refusals
from tfenv.spec import requirement
from tfenv.spec.request import Request
from tfenv.target.model import Target
from tfenv.teams import lock_job, relocking
from tfenv.teams.relocking import Locks


@system_errors()
def lock(
    request: Request | None = None,
    targets: Sequence[Target] | None = None,
    *,
    project: StrPath = ".",
    output: StrPath | None = None,
    upgrade: bool = False,
    upgrade_packages: Collection[str] = (),
    check: bool = False,
    force: bool = False,
) -> Locks:
    """Write the locks for the request, or else for the project's team file. All are written, or none.

    With `check`, write nothing, use no network, and raise StaleLockError if one is out of date.
    Only with `force` is a lock replaced or deleted that tfenv did not write, or that has been changed since.
    """
    if check and (upgrade or upgrade_packages):
        raise InputError("bad-usage", "--check cannot be combined with an upgrade")
    if output is not None and not check:
        projects.refuse_links_in_projects(paths.expanded(output))
    here = paths.absolute(project)
    wanted = [upgrade_packages] if isinstance(upgrade_packages, str) else upgrade_packages
    turn = projects.turn(here, starting=output is None and not check)
    with refusals.with_solved_hints(offline=check), turn as team_file:
        job = lock_job.of_options(request or Request(), targets, here, output, check)
        if check:
            return relocking.checked(job).summary()
        moving = [requirement.parse(line) for line in wanted]
        with fetch.opened(sources=job.request.sources()) as store:
            result = relocking.relock(store, job, upgrade=upgrade, moving=moving, force=force)
        result.check(job.folder, force=force)
        root = team_file.parent if team_file else here
        if job.folder == root / paths.LOCKS_FOLDER and (team_file or output is None):
            transaction.commit(root, result.contents())
        else:
            paths.write_all(result.contents())
            for path in result.surplus:
                trees.remove_if_empty(path.parent)
    relocking.warn_of_missing_addresses(result.locks)
    return result.summary()
