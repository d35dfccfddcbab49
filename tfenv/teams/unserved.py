"""The error for a team with machines that no lock can serve: it names each, with the line that would mend it."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from tfenv.errors import IncompatibleError
from tfenv.resolve import planner
from tfenv.resolve.alternatives import nearest
from tfenv.resolve.fleet import Machine
from tfenv.resolve.plan import Plan
from tfenv.resolve.resolver import Refusal, choose
from tfenv.spec.request import Request
from tfenv.wording import some


def error(refused: Sequence[tuple[Machine, Refusal]]) -> IncompatibleError:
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
    request, target = machine.request.on(machine.target.platform), machine.target
    gpus = {gpu.kind: gpu for gpu in target.gpus}.values()
    if len(gpus) > 1 and all(isinstance(choose(request, [replace(target, gpus=(gpu,))]), Plan) for gpu in gpus):
        yield "if its GPUs are in different machines, give each a table of its own in place of [targets.NAME]"

    base = replace(request, tf_wheel=None) if request.tf_wheel else request
    other = nearest(base, [target])
    if other and (edit := _edit(request, other, machine)):
        yield edit
    on_cpu = None if request.cpu else nearest(replace(base, cpu=True), [target])
    if on_cpu and (on_cpu.tf == request.tf or not other) and (edit := _edit(request, on_cpu, machine)):
        yield f"to do without the GPU, {edit}"


def _edit(request: Request, other: Request, machine: Machine) -> str | None:
    plan = choose(other, [machine.target])
    assert isinstance(plan, Plan)
    settings: dict[str, object] = {}
    if other.tf != request.tf or request.tf_wheel:
        settings["tf"] = other.tf or plan.choice.release
    if other.python != request.python:
        settings["python"] = plan.choice.python
    settings |= {key: getattr(other, key) for key in ("backend", "cpu") if getattr(other, key) != getattr(request, key)}
    lines = " and ".join(f"{key} = {json.dumps(value)}" for key, value in settings.items())
    edits = [f"set {lines} under [targets.NAME]"] if lines else []
    if other.keras != request.keras:
        edits.append("remove keras from the top of the team file")
    return ", and ".join(edits) or None


def _heading(name: str) -> str:
    return f"[targets.{name if re.fullmatch(r'[A-Za-z0-9_-]+', name) else json.dumps(name, ensure_ascii=False)}]"
