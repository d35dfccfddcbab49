"""`add` and `drop`."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from tfenv import paths
from tfenv.creation import fixing, projects
from tfenv.creation.installing import InstallOptions
from tfenv.creation.projects import Edited
from tfenv.engines.failure import system_errors
from tfenv.errors import InputError
from tfenv.paths import StrPath
from tfenv.project import edits, managers
from tfenv.project.draft import Draft
from tfenv.spec import local, requirement, values
from tfenv.spec.request import Request
from tfenv.target.probe import detect


@system_errors()
def add(
    requirements: Sequence[str] | str,
    settings: Request | None = None,
    *,
    project: StrPath = ".",
    group: str | None = None,
    conda: bool = False,
    verify: bool = True,
    timeout: float | None = None,
) -> Edited:
    """Add requirements to the project that the folder is in, starting one there if there is none.

    `settings` can set the project's release, Python, backend, CPU, date and indexes at the same time.
    """
    lines = [requirements] if isinstance(requirements, str) else list(requirements)
    settings = settings or Request()
    here = paths.absolute(project)
    if not lines and settings == Request():
        raise InputError("bad-usage", "there is nothing to add", hints=["name a package, as in `tfenv add pandas`"])
    if conda and group:
        raise InputError("bad-usage", "a group holds only Python packages, so --conda cannot be combined with --group")
    group = values.group_name(group) if group is not None else None
    wanted = [] if conda else [requirement.parse(line) for line in lines]
    for item in wanted:
        local.check(item, here)

    how = InstallOptions(
        verify=verify,
        timeout=timeout,
        groups=[group] if group else [],
        added=[item.name for item in wanted if item.name],
        mends=True,
        keep_failed=False,
    )
    with projects.editing(here, detect(), how) as edit:
        draft = Draft(edit.path)
        if edit.before is None:
            draft.set("prefix", managers.free_prefix(edit.path.parent))
            if followed := managers.lock_in(edit.path.parent):
                draft.set("follow", followed)
        edits.apply_settings(draft, settings)
        for spec in lines if conda else ():
            edits.add_conda(draft, spec)
        for item in wanted:
            edits.add(draft, item.rebased(here, edit.path.parent), group)
        given = replace(settings, packages=tuple(map(str, wanted)))
        report = edit.apply(draft, logins=given.addresses())
        fixing.after_add(edit, draft, report, given)
        return edit.commit()


@system_errors()
def drop(
    names: Sequence[str] | str,
    *,
    project: StrPath = ".",
    group: str | None = None,
    conda: bool = False,
    verify: bool = True,
    timeout: float | None = None,
) -> Edited:
    """Take packages out of the project that the folder is in. With no `group` or `conda`, out of wherever they are."""
    here = paths.absolute(project)
    group = values.group_name(group) if group else None
    with projects.editing(here, detect(), InstallOptions(verify=verify, timeout=timeout, keep_failed=False)) as edit:
        if edit.before is None:
            raise InputError("bad-usage", f"{here} is in no project", hints=["`tfenv add` starts one"])
        draft = Draft(edit.path)
        for name in [names] if isinstance(names, str) else names:
            edits.drop(draft, edit.before, name, here=here, group=group, conda=conda)
        edit.apply(draft)
        return edit.commit()
