"""`add` and `drop`: edit the team file, lock, sync and verify, as one act. If any step fails, nothing changes."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from tfenv import paths, progress
from tfenv.creation import installing, naming
from tfenv.creation.installing import Created, InstallJob, InstallOptions
from tfenv.credentials import redact
from tfenv.engines.failure import system_errors
from tfenv.env import prefix_mutex
from tfenv.env import receipt as receipts
from tfenv.errors import InputError
from tfenv.locks import files, fingerprints
from tfenv.locks.model import Lock
from tfenv.net import fetch
from tfenv.net.fetch import Store
from tfenv.paths import StrPath
from tfenv.project import edits, lockset, ownership, search, transaction
from tfenv.project import team as teams
from tfenv.project.draft import Draft
from tfenv.project.lockset import Stored
from tfenv.project.team import Team
from tfenv.resolve import fleet
from tfenv.solve import addresses
from tfenv.solve import search as solving
from tfenv.spec import local, requirement, values
from tfenv.spec.request import Request
from tfenv.target.model import Target, host_platform
from tfenv.target.probe import detect
from tfenv.teams import picking, relocking, selecting
from tfenv.teams.relocking import Locked, LockJob, Relocking


@dataclass(frozen=True, kw_only=True)
class Edited:
    team_file: Path
    locks: tuple[Locked, ...]
    environment: Created
    removed: tuple[Path, ...] = ()  # locks that no machine needs any more

    def to_json(self) -> dict[str, Any]:
        changed = self.environment.changed or bool(self.removed) or any(item.changed for item in self.locks)
        locks = {"locks": [item.to_json() for item in self.locks], "removed": list(map(str, self.removed))}
        return self.environment.to_json() | {"changed": changed} | locks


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
    settings, here = settings or Request(), paths.absolute(project)
    if not lines and settings == Request():
        raise InputError("bad-usage", "there is nothing to add", hints=["name a package, as in `tfenv add pandas`"])
    if conda and group:
        raise InputError("bad-usage", "a group holds only Python packages, so --conda cannot be combined with --group")
    group = values.group_name(group) if group is not None else None
    wanted = [] if conda else [requirement.parse(line) for line in lines]
    for item in wanted:
        local.check(item, here)

    def change(draft: Draft, team: Team | None) -> None:
        if team is None:
            edits.start(draft)
        edits.apply_settings(draft, settings)
        for spec in lines if conda else ():
            edits.add_conda(draft, spec)
        for item in wanted:
            edits.add(draft, item.rebased(here, draft.path.parent), group)

    undone = [*settings.flags(), *(["--group", group] if group else []), *(redact(str(item)) for item in wanted)]
    how = InstallOptions(
        verify=verify, timeout=timeout, groups=[group] if group else [], undone=undone, keep_failed=False
    )
    return edit(here, change, how, logins=replace(settings, packages=tuple(map(str, wanted))).addresses())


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

    def change(draft: Draft, team: Team | None) -> None:
        if team is None:
            raise InputError("bad-usage", f"{here} is in no project", hints=["`tfenv add` starts one"])
        locks = [
            item.lock for platform in fleet.by_platform(team.machines) for item in lockset.read(team.locks, platform)
        ]
        for name in [names] if isinstance(names, str) else names:
            edits.drop(
                draft, team, locks, name, here=here, group=values.group_name(group) if group else None, conda=conda
            )

    return edit(here, change, InstallOptions(verify=verify, timeout=timeout, keep_failed=False))


def edit(
    folder: Path,
    change: Callable[[Draft, Team | None], None],
    how: InstallOptions,
    *,
    logins: Sequence[str] = (),
    pins: Lock | None = None,
    prefix: Path | None = None,
) -> Edited:
    """Change the project that the folder is in, or start one there.

    `logins` are addresses whose credentials serve this run. `pins` gives the versions for a first lock.
    `prefix` is the place that the user has named for the environment.
    """
    with search.turn(folder, starting=True) as found:
        path = found or folder / search.FILE_NAME
        before = selecting.read_team(found) if found else None
        if found is None and path.exists():
            raise InputError("bad-team-file", f"{path} is another user's", hints=["work in a folder of your own"])
        draft, machine = Draft(path), detect()
        change(draft, before)
        if before is None:
            edits.name_machines(draft, how.targets or [machine], cpu=teams.parse(path, draft.text).request.cpu)
        team = teams.parse(path, draft.text)
        if host_platform() not in fleet.by_platform(team.machines):
            raise files.no_lock_for(host_platform(), path, list(fleet.by_platform(team.machines)))
        if place := naming.given_prefix(None, prefix, team):
            prefix_mutex.refuse_foreign(place)
        transaction.require_writable(team.root)
        with fetch.opened(sources=team.request.sources(), logins=logins, offline=how.offline) as store:
            subject = LockJob.of_team(team)
            if before is None:  # The machines that a project starts with were declared to share its environment.
                subject = replace(subject, is_fleet=False)
            relocked = relocking.relock(store, subject, pins=pins)
            if before is None:
                team, relocked = _with_release(draft, relocked)
            relocked.check(team.locks)
            return _install(store, draft, team, relocked, machine, how, prefix)


def _with_release(draft: Draft, relocked: Relocking) -> tuple[Team, Relocking]:
    """A new team file names the release that was chosen, so that an upgrade of the packages never moves it."""
    if not (draft.has("tf") or draft.has("tf-wheel")):
        draft.set("tf", relocked.locks[0].new.choice.release)
    team = teams.parse(draft.path, draft.text)
    locks = []
    for item in relocked.locks:
        inputs = fingerprints.of_inputs(team.request, fleet.targets_of(item.machines))
        locks.append(replace(item, new=replace(item.new, inputs=inputs)))
    return team, replace(relocked, locks=locks)


def _install(
    store: Store,
    draft: Draft,
    team: Team,
    relocked: Relocking,
    machine: Target,
    how: InstallOptions,
    given: Path | None,
) -> Edited:
    targets = how.targets or [machine]
    own, why = _own_lock(team, relocked, targets)
    lock = own.lock
    prefix = naming.given_prefix(None, given, team) or naming.default_prefix(lock.choice, team.path)

    def write_files() -> None:
        relocked.check(team.locks)
        transaction.commit(team.root, relocked.contents(), draft, prefix)

    with prefix_mutex.held_to_build(prefix):
        if given is None:
            ownership.claim(team, prefix, force=how.force)
        receipt = receipts.read(prefix)
        if receipt and lock.choice.cuda and not receipt.choice.cuda:  # It was made with `create --cpu`, and stays so.
            selection = selecting.on_the_cpu(team, targets, own)
            solved = solving.best(store, selection.plan, lock)
            plan, lock = solved.plan, solved.lock
        else:
            plan = selecting.with_reason(selecting.checked(lock, targets, team.request.allow_unsupported), own, why)
        installing.check_buildable(plan, prefix)
        if receipt is None or receipt.choice != lock.choice:
            installing.announce(plan)
        groups = [name for name in (*(receipt.groups if receipt else ()), *how.groups) if name in lock.groups]
        order = InstallJob(
            plan=plan,
            lock=lock.with_groups(groups),
            prefix=prefix,
            machine=installing.judged_machine(machine, plan),
            owner=team.path,
            team_file=team.path,
            source=own.folder,
            how=how,
        )
        selecting.announce_code(team.path, verify=how.verify, kernel=how.kernel)
        created = installing.install(store, order, write_files)
    if draft.original is None:
        progress.say(f"Wrote {draft.path}")
    # A team that is wholly behind a mirror never had addresses, and need not hear of it at every edit.
    relocking.warn_of_missing_addresses(
        [item for item in relocked.locks if item.old and not addresses.missing(item.old)]
    )
    return Edited(
        team_file=team.path, locks=tuple(relocked.summary()), environment=created, removed=tuple(relocked.surplus)
    )


def _own_lock(team: Team, relocked: Relocking, targets: Sequence[Target]) -> tuple[Stored, str | None]:
    """The lock that the environment follows already, however that was chosen; else the one for this machine."""
    allowed, installed = team.request.allow_unsupported, selecting.installed_from(team, None)
    here = [item for item in relocked.locks if item.new.choice.platform == host_platform()]
    locks = [Stored(path=item.path, lock=item.new, machines=item.machines) for item in here]
    for item, stored in zip(here, locks, strict=True):
        # An edit can divide the machines anew, and the same folder is then for others.
        is_followed = item.folder == installed and item.old and item.old.choice.stack == item.new.choice.stack
        if len(locks) > 1 and is_followed and picking.suits(stored, targets, allow_unsupported=allowed):
            return stored, "the environment was made from it"
    return selecting.chosen(locks, targets, allowed, installed)
