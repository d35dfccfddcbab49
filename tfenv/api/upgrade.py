"""`upgrade`."""

from __future__ import annotations

from collections.abc import Sequence

from tfenv import paths
from tfenv.creation import projects, upgrading
from tfenv.creation.installing import InstallOptions
from tfenv.creation.upgrading import Upgrade, Upgraded
from tfenv.engines.failure import system_errors
from tfenv.errors import InputError
from tfenv.paths import StrPath
from tfenv.project import search
from tfenv.spec.request import Request
from tfenv.target.probe import detect
from tfenv.teams import selection


@system_errors()
def upgrade(
    names: Sequence[str] | str = (),
    settings: Request | None = None,
    *,
    project: StrPath = ".",
    dry_run: bool = False,
    force: bool = False,
    verify: bool = True,
    timeout: float | None = None,
) -> Upgraded:
    """Move these packages, or the release, Python, Keras or date of `settings`; with neither, every package.

    All of it is locked, installed and verified, or none. Only with `force` may it break the project's code.
    """
    moving, settings = upgrading.split([names] if isinstance(names, str) else names, settings or Request())
    here = paths.absolute(project)
    machine = detect()
    with search.turn(here) as path:
        if path is None:
            hint = "`tfenv create .` makes one of a folder of code"
            raise InputError("bad-usage", f"{here} is in no project, so there is nothing to upgrade", hints=[hint])
        if dry_run:
            return Upgrade(selection.read_team(path), moving, settings, machine).foreseen()
    with projects.editing(here, machine, InstallOptions(verify=verify, timeout=timeout, keep_failed=False)) as edit:
        assert edit.before is not None
        return Upgrade(edit.before, moving, settings, machine).made(edit, force=force)
