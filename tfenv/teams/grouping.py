"""Decides which locks a team needs, which machines each serves and where it goes. Nothing is solved here."""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from tfenv.project import lockset
from tfenv.project.lockset import Stored
from tfenv.resolve import fleet, planner
from tfenv.resolve.fleet import Machine
from tfenv.resolve.plan import Plan
from tfenv.resolve.resolver import Refusal, choose
from tfenv.spec.request import Request
from tfenv.teams import selecting, unserved


@dataclass(frozen=True, kw_only=True)
class Slot:
    """One lock that the team needs."""

    machines: tuple[Machine, ...]
    origin: Stored | None  # the lock that they have now, whose pins carry over
    plan: Plan | None  # None: that lock serves as it is
    folder: Path = Path()
    targets: tuple[str, ...] = ()  # the names that it records, unless it is the platform's main lock


@dataclass(frozen=True, kw_only=True)
class Arranger:
    folder: Path
    stored: dict[str, list[Stored]]  # by platform
    may_divide: bool  # Machines that were declared by options get one lock, as they would get one environment.
    fresh: bool  # no pin is kept
    solving: bool  # even a lock that is up to date is solved again
    keeps_tensorflow: bool
    narrowed: Callable[[Request], Request]
    discarded: Collection[Path] = ()  # damaged locks, whose folders are free

    def arrange(self, machines: Sequence[Machine]) -> list[Slot]:
        """Each platform's main lock comes before its others. Every refusal is raised here, before any solve."""
        platforms = fleet.by_platform(machines)
        settled = {platform: self._settled(own, self.stored[platform]) for platform, own in platforms.items()}
        if self.may_divide:
            done = {machine.name for groups in settled.values() for group in groups for machine in group}
            self._refuse_unserved([machine for machine in machines if self.solving or machine.name not in done])
        slots = []
        for platform, own in platforms.items():
            groups = settled[platform] + self._divided(own, settled[platform], self.stored[platform])
            order = {machine.name: number for number, machine in enumerate(own)}
            groups = [sorted(group, key=lambda machine: order[machine.name]) for group in groups]
            groups.sort(key=lambda group: order[group[0].name])
            slots += self._placed(platform, [self._slot(group, self.stored[platform]) for group in groups])
        return slots

    def _settled(self, machines: list[Machine], stored: list[Stored]) -> list[list[Machine]]:
        """The groups that an existing lock was made for, and that stay together."""
        if not self.may_divide:
            return [machines]
        if self.fresh:
            return []
        if lockset.fault(stored, machines) is None:
            return [list(item.machines) for item in stored if item.machines]
        return [group for group in fleet.by_request(machines) if any(item.is_made_for(group) for item in stored)]

    def _refuse_unserved(self, machines: list[Machine]) -> None:
        outcomes = [(machine, choose(self.narrowed(machine.request), [machine.target])) for machine in machines]
        if refused := [(machine, outcome) for machine, outcome in outcomes if isinstance(outcome, Refusal)]:
            raise unserved.error(refused)

    def _divided(
        self, machines: list[Machine], settled: list[list[Machine]], stored: list[Stored]
    ) -> list[list[Machine]]:
        done = {machine.name for group in settled for machine in group}
        origins = {machine.name: item for item in stored for machine in item.machines}
        main = next((item.lock.choice for item in stored if item.is_main and not self.fresh), None)

        def planner(group: Sequence[Machine]) -> Plan | None:
            if isinstance(choose(self.narrowed(group[0].request), fleet.targets_of(group)), Refusal):
                return None
            return self._plan(group, _origin(group, stored))

        groups = []
        for alike in fleet.by_request(machine for machine in machines if machine.name not in done):
            alone = [(machine, self._plan([machine], origins.get(machine.name))) for machine in alike]
            groups += fleet.divide(alone, planner, main)
        return groups

    def _plan(self, machines: Sequence[Machine], origin: Stored | None) -> Plan:
        plan = planner.resolve(self.narrowed(machines[0].request), fleet.targets_of(machines), verb="lock")
        return selecting.keeping(plan, origin.lock) if origin and self.keeps_tensorflow else plan

    def _slot(self, machines: list[Machine], stored: list[Stored]) -> Slot:
        made_for = next((item for item in stored if item.is_made_for(machines)), None)
        origin = made_for or _origin(machines, stored)
        plan = None if made_for and not self.solving else self._plan(machines, origin)
        return Slot(machines=tuple(machines), origin=origin, plan=plan)

    def _placed(self, platform: str, slots: list[Slot]) -> list[Slot]:
        main = min(slots, key=_distance_from_main)
        placed = [replace(main, folder=self.folder / platform)]
        others = [slot for slot in slots if slot is not main]
        ours = {item.folder for item in self.stored[platform]} | {path.parent for path in self.discarded}
        for slot in others:
            names = [machine.name for machine in slot.machines]
            earlier = slot.origin.lock.targets if slot.origin else ()
            # The first name is the folder's, so it stays first for as long as it is there.
            names = [name for name in earlier if name in names] + [name for name in names if name not in earlier]
            taken = [item.folder for item in placed]
            folder = lockset.new_folder(self.folder, platform, names[0], ours=ours, taken=taken)
            placed.append(replace(slot, folder=folder, targets=tuple(names)))
        return placed


def _origin(machines: Sequence[Machine], stored: Sequence[Stored]) -> Stored | None:
    """The main lock if it stands for any of them, else the first that does."""
    names = {machine.name for machine in machines}
    return next((item for item in stored if any(machine.name in names for machine in item.machines)), None)


def _distance_from_main(slot: Slot) -> tuple[bool, ...]:
    """The main lock stays with the machines that keep what it has. Failing that, it is the first one for GPUs."""
    had_main = slot.origin is not None and slot.origin.is_main
    old = slot.origin.lock.choice if slot.origin else None
    new = slot.plan.choice if slot.plan else old
    assert new is not None
    unmoved = had_main and old is not None and (old.release, old.stack) == (new.release, new.stack)
    return not (had_main and slot.plan is None), not unmoved, new.stack is None, not had_main
