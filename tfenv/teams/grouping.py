"""Decides which locks a team needs, which machines each serves and where it goes. Nothing is solved here."""

from __future__ import annotations

import json
import re
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from tfenv.errors import IncompatibleError
from tfenv.project import lockset
from tfenv.project.lockset import Stored
from tfenv.resolve import fleet, planner
from tfenv.resolve.alternatives import nearest
from tfenv.resolve.fleet import Machine
from tfenv.resolve.plan import Plan
from tfenv.resolve.resolver import Refusal, choose
from tfenv.resolve.ways_out import WSL, WSL_EDIT
from tfenv.spec.change import Change
from tfenv.spec.request import Request
from tfenv.wording import some


@dataclass(frozen=True, kw_only=True)
class Slot:
    """One lock that the team needs."""

    machines: tuple[Machine, ...]
    origin: Stored | None  # the lock that they have now, whose pins carry over
    plan: Plan | None  # None: that lock serves as it is
    folder: Path = Path()
    targets: tuple[str, ...] = ()  # the names that it records, unless it is the platform's main lock


@dataclass(frozen=True, kw_only=True)
class Grouper:
    folder: Path
    stored: dict[str, list[Stored]]  # by platform
    may_divide: bool  # Machines that were declared by options get one lock, as they would get one environment.
    fresh: bool  # no pin is kept
    solving: bool  # even a lock that is up to date is solved again
    keeps_tensorflow: bool
    narrowed: Callable[[Request], Request]
    discarded: Collection[Path] = ()  # damaged locks, whose folders are free

    def slots(self, machines: Sequence[Machine]) -> list[Slot]:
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
            raise _unserved(refused)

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
        return planner.keeping(plan, origin.lock.choice) if origin and self.keeps_tensorflow else plan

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


def _unserved(refused: Sequence[tuple[Machine, Refusal]]) -> IncompatibleError:
    """Names each machine that no lock can serve, with the line that would mend it."""
    hints: list[str] = []
    known: dict[Machine, list[str]] = {}  # A lab has many machines of few kinds.
    for machine, refusal in refused:
        kind = replace(machine, target=replace(machine.target, name=None))
        if kind not in known:
            known[kind] = list(_mendings(kind))
        ways = [way.replace("[targets.NAME]", _heading(machine.name)) for way in known[kind]]
        ways += [finding.hint for finding in refusal.findings if finding.hint]
        hints += [f"{machine.name}: {way}" for way in ways]

    if len(refused) == 1:
        machine, refusal = refused[0]
        findings = [replace(finding, machine=machine.name) for finding in refusal.findings]
        return planner.error(findings, hints)
    lines = [str(replace(refusal.findings[0], machine=machine.name)) for machine, refusal in refused]
    message = f"{len(refused)} targets cannot be served: {some((machine.name for machine, _ in refused), 10)}"
    cause = refused[0][1].findings[0].cause
    return IncompatibleError(cause, message, found="\n".join(lines), hints=dict.fromkeys(hints))


def _mendings(machine: Machine) -> Iterator[str]:
    """Each has been tried on the resolver."""
    request = machine.request.on(machine.target.platform)
    target = machine.target
    gpus = {gpu.kind: gpu for gpu in target.gpus}.values()
    if len(gpus) > 1 and all(isinstance(choose(request, [replace(target, gpus=(gpu,))]), Plan) for gpu in gpus):
        yield "if its GPUs are in different machines, give each a table of its own in place of [targets.NAME]"

    if target.platform == "win-64" and not request.cpu and isinstance(choose(request, WSL.targets([target])), Plan):
        yield f"{WSL.purpose}, work inside WSL2 there, and {WSL_EDIT} under [targets.NAME]"

    base = replace(request, tf_wheel=None) if request.tf_wheel else request
    other = nearest(base, [target])
    if other and (edit := _edit(request, other, machine)):
        yield edit
    on_cpu = None if request.cpu else nearest(replace(base, cpu=True), [target])
    if on_cpu and (on_cpu.tf == request.tf or not other) and (edit := _edit(request, on_cpu, machine)):
        yield f"to do without the GPU, {edit}"


def _heading(name: str) -> str:
    return f"[targets.{name if re.fullmatch(r'[A-Za-z0-9_-]+', name) else json.dumps(name, ensure_ascii=False)}]"


def _edit(request: Request, other: Request, machine: Machine) -> str | None:
    """A target's table can only set keys, so what `other` leaves open is given the resolver's choice."""
    plan = choose(other, [machine.target])
    assert isinstance(plan, Plan)
    if other.tf != request.tf or request.tf_wheel:
        other = replace(other, tf=other.tf or plan.choice.release)
    if other.python != request.python:
        other = replace(other, python=plan.choice.python)
    change = Change.between(replace(request, keras=other.keras, tf_wheel=None), other)
    edits = [f"{change.as_edit()} under [targets.NAME]"] if change.settings else []
    if other.keras != request.keras:
        edits.append("remove keras from the top of the team file")
    return ", and ".join(edits) or None
