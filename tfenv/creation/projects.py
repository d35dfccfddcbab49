"""Edits the team file, locks, syncs and verifies, as one act. If any step fails, nothing changes."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from tfenv import progress
from tfenv.creation import installing, naming
from tfenv.creation.installing import Created, Installation, InstallJob, InstallOptions
from tfenv.engines import uv
from tfenv.env import prefix_mutex
from tfenv.env import receipt as receipts
from tfenv.errors import InputError
from tfenv.locks import files, fingerprints
from tfenv.locks.model import Lock
from tfenv.net import fetch
from tfenv.net.fetch import Store
from tfenv.project import edits, managers, ownership, search, transaction
from tfenv.project import team as teams
from tfenv.project.draft import Draft
from tfenv.project.lockset import Stored
from tfenv.project.team import Team
from tfenv.remedies.search import Search
from tfenv.resolve import fleet
from tfenv.solve import addresses
from tfenv.target.model import Target, host_platform
from tfenv.teams import picking, relocking, selection
from tfenv.teams.lock_job import LockJob
from tfenv.teams.picking import Picked
from tfenv.teams.relocking import Locked, Relocking
from tfenv.verification.checks import Report

Relock = Callable[[Store, LockJob], Relocking]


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


@contextmanager
def editing(folder: Path, machine: Target, how: InstallOptions, prefix: Path | None = None) -> Iterator[Edit]:
    """For the project that the folder is in, or a new one there. `prefix` is the place that the user has named."""
    with search.turn(folder, starting=True) as found, ExitStack() as held:
        path = found or folder / search.FILE_NAME
        if found is None and path.exists():
            raise InputError("bad-team-file", f"{path} is another user's", hints=["work in a folder of your own"])
        yield Edit(path, selection.read_team(found) if found else None, machine, how, prefix, held)


class Edit:
    """Several drafts of the team file can be tried. Nothing is written before `commit`, which takes the last."""

    def __init__(
        self, path: Path, before: Team | None, machine: Target, how: InstallOptions, given: Path | None, held: ExitStack
    ) -> None:
        self.path = path
        self.before = before
        self._how = how
        self._given = given
        self._held = held
        self._machine = machine
        self.targets = how.targets or [machine]
        self._installation: tuple[Path, Installation] | None = None
        self._last: tuple[Draft, Team, Relocking] | None = None

    def apply(
        self, draft: Draft, *, logins: Sequence[str] = (), pins: Lock | None = None, relock: Relock = relocking.relock
    ) -> Report:
        """`logins` are addresses whose credentials serve this run. `pins` gives the versions for a first lock."""
        if self.before is None:
            cpu = teams.parse(self.path, draft.text).request.cpu
            edits.name_machines(draft, self.targets, cpu=cpu)
        team = teams.parse(self.path, draft.text)
        platforms = list(fleet.by_platform(team.machines))
        if host_platform() not in platforms:
            raise files.no_lock_for(host_platform(), self.path, platforms)
        if self._installation is None and (place := naming.given_prefix(None, self._given, team)):
            prefix_mutex.refuse_foreign(place)
        transaction.require_writable(team.root)
        opened = fetch.opened(sources=team.request.sources(), logins=logins, offline=self._how.offline)
        store = self._held.enter_context(opened)
        job = LockJob.of_team(team)
        if self.before is None:
            # The machines that a project starts with were declared to share its environment.
            team, relocked = _with_release(draft, relocking.relock(store, replace(job, is_fleet=False), pins=pins))
        else:
            relocked = relock(store, job)
        relocked.check(team.locks)
        picked = self._own_lock(team, relocked)
        if self._installation is None:
            self._installation = self._begin(team, picked.stored.lock)
        prefix, installation = self._installation
        report = installation.apply(store, self._job(store, team, picked, prefix))
        self._last = draft, team, relocked
        return report

    @property
    def lock(self) -> Lock:
        """What is installed now."""
        assert self._installation is not None
        return self._installation[1].lock

    @property
    def prefix(self) -> Path:
        assert self._installation is not None
        return self._installation[0]

    def commit(self) -> Edited:
        """Raises VerificationError if the last draft failed its checks."""
        assert self._last is not None and self._installation is not None
        draft, team, relocked = self._last
        prefix, installation = self._installation
        installation.finish()
        relocked.check(team.locks)
        transaction.commit(team.root, relocked.contents(), draft, prefix)
        self._held.close()
        created = installation.result()
        if draft.original is None:
            progress.say(f"Wrote {draft.path}")
            if package := managers.discovered_package(team.root):
                uv.warn_of_discovery(package)
        # A team that is wholly behind a mirror never had addresses, and need not hear of it at every edit.
        relocking.warn_of_missing_addresses(
            [item for item in relocked.locks if item.old and not addresses.missing(item.old)]
        )
        locks = relocked.summary()
        return Edited(team_file=team.path, locks=tuple(locks), environment=created, removed=locks.removed)

    def _begin(self, team: Team, lock: Lock) -> tuple[Path, Installation]:
        prefix = naming.given_prefix(None, self._given, team) or naming.default_prefix(lock.choice, team.path)
        self._held.enter_context(prefix_mutex.held_to_build(prefix))
        if self._given is None:
            ownership.claim(team, prefix, force=self._how.force)
        return prefix, self._held.enter_context(installing.begun(prefix))

    def _job(self, store: Store, team: Team, picked: Picked, prefix: Path) -> InstallJob:
        lock = picked.stored.lock
        receipt = receipts.read(prefix)
        if receipt and lock.choice.cuda and not receipt.choice.cuda:  # It was made with `create --cpu`, and stays so.
            solved = Search(store=store, base=lock).run(selection.on_the_cpu(team, self.targets, picked.stored).plan)
            plan = solved.plan
            lock = solved.lock
        else:
            plan = picked.plan(self.targets, team.request.allow_unsupported)
        installing.check_buildable(plan, prefix)
        if receipt is None or receipt.choice != lock.choice:
            installing.announce(plan)
        groups = [*(receipt.groups if receipt else ()), *self._how.groups]
        return InstallJob(
            plan=plan,
            lock=lock.with_groups([name for name in groups if name in lock.groups]),
            prefix=prefix,
            machine=self._machine,
            owner=team.path,
            team_file=team.path,
            source=picked.stored.folder,
            asker=team.path,
            how=self._how,
        )

    def _own_lock(self, team: Team, relocked: Relocking) -> Picked:
        """The lock that the environment follows already, however that was chosen; else the one for this machine."""
        allowed = team.request.allow_unsupported
        installed = picking.installed_from(team, None)
        here = [item for item in relocked.locks if item.new.choice.platform == host_platform()]
        locks = [Stored(path=item.path, lock=item.new, machines=item.machines) for item in here]
        for item, stored in zip(here, locks, strict=True):
            # An edit can divide the machines anew, and the same folder is then for others.
            is_followed = item.folder == installed and item.old and item.old.choice.stack == item.new.choice.stack
            if len(locks) > 1 and is_followed and picking.suits(stored, self.targets, allow_unsupported=allowed):
                return Picked(stored, "the environment was made from it")
        return picking.pick(locks, self.targets, allow_unsupported=allowed, installed=installed)


def _with_release(draft: Draft, relocked: Relocking) -> tuple[Team, Relocking]:
    """A new team file names the release that was chosen, so that an upgrade of the packages never moves it."""
    is_followed = managers.decides_release(teams.parse(draft.path, draft.text).request)
    if not (draft.has("tf") or draft.has("tf-wheel") or is_followed):
        draft.set("tf", relocked.locks[0].new.choice.release)
    team = teams.parse(draft.path, draft.text)
    locks = []
    for item in relocked.locks:
        inputs = fingerprints.of_inputs(team.request, fleet.targets_of(item.machines))
        locks.append(replace(item, new=replace(item.new, inputs=inputs)))
    return team, replace(relocked, locks=locks)
