"""Gives the plan for a request or a lock, or else an error with commands that the resolver has itself tried."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from tfenv.catalog import distributions
from tfenv.errors import IncompatibleError, InputError
from tfenv.resolve import latest, reasons, rules
from tfenv.resolve.alternatives import nearest
from tfenv.resolve.plan import Choice, Plan
from tfenv.resolve.resolver import Refusal, choose, matching_releases
from tfenv.resolve.rules import Finding, Severity, repair_advice
from tfenv.spec import requirement
from tfenv.spec.change import Change
from tfenv.spec.request import Request
from tfenv.target.model import Target
from tfenv.wording import command_line, some


def resolve(request: Request, targets: Sequence[Target], *, verb: str = "create") -> Plan:
    """The plan for targets of one platform. Raises IncompatibleError if there is none."""
    request = request.on(targets[0].platform)
    require_usable(request, targets)
    narrowed = latest.narrowed(request, targets)
    outcome = choose(narrowed, targets)
    if isinstance(outcome, Plan):
        if request.latest:
            why = {**outcome.reasons, "tensorflow": "the newest release that suits the target"}
            outcome = replace(outcome, request=request, reasons=why)
        faults = [] if request.cpu else _fault_warnings(targets)
        return replace(outcome, warnings=(*faults, *outcome.warnings))
    hints = [finding.hint for finding in outcome.findings if finding.hint]
    hints += _ways_out(replace(narrowed, latest=False), targets, verb)
    raise error(outcome.findings, hints, _conflict(request, targets))


def require_usable(request: Request, targets: Sequence[Target]) -> None:
    platforms = sorted({target.platform for target in targets})
    if len(platforms) != 1:
        hint = "`tfenv lock` writes one lock for each"
        raise InputError("bad-target", "one environment serves one platform", found=", ".join(platforms), hints=[hint])
    if not request.cpu:
        _refuse_broken_driver(targets, request.allow_unsupported)


def check_lock(choice: Choice, glibc: str | None, targets: Sequence[Target], *, allow_unsupported: bool) -> Plan:
    """The plan for installing what a lock records. Raises IncompatibleError if it cannot serve the targets."""
    for target in targets:
        if target.platform != choice.platform:
            raise IncompatibleError("platform-unsupported", f"the lock is for {choice.platform}", found=target.platform)
    stack = choice.recorded_stack()
    if stack:
        _refuse_broken_driver(targets, allow_unsupported)
    build = replace((choice.recipe.gpu if stack else choice.recipe.cpu)[choice.platform], glibc=glibc)
    findings = [finding for target in targets for finding in rules.judge(choice.recipe, build, stack, target)]
    if blocking := rules.blocking(findings, allow_unsupported=allow_unsupported):
        hints = [finding.hint for finding in blocking if finding.hint]
        hints.append("add this machine (`tfenv detect --json`) to the team file's targets, and run `tfenv lock`")
        raise error(blocking, hints, "the lock cannot serve this machine: ")
    request = Request(tf=choice.version, cpu=stack is None, allow_unsupported=allow_unsupported)
    return Plan(
        choice=choice,
        request=request,
        targets=tuple(targets),
        reasons=dict.fromkeys(("tensorflow", "python", "backend", "cuda", "cudnn"), "from the lock"),
        warnings=(*reasons.assumptions(choice, request, targets), *findings),
        locked=True,
    )


def _refuse_broken_driver(targets: Sequence[Target], allow_unsupported: bool = False) -> None:
    for target in targets:
        if target.fault and not allow_unsupported:
            hints = [
                repair_advice(target),
                "to go on without it, declare the machine with --driver and --gpu, or pass --cpu",
            ]
            raise IncompatibleError(target.fault.cause, target.fault.message, hints=hints)


def _fault_warnings(targets: Sequence[Target]) -> list[Finding]:
    return [
        Finding(severity=Severity.UNSUPPORTED, cause=fault.cause, message=fault.message, hint=repair_advice(target))
        for target in targets
        if (fault := target.fault)
    ]


def error(findings: Sequence[Finding], hints: list[str], opening: str = "") -> IncompatibleError:
    first, *others = findings
    where = f"{first.machine}: " if first.machine else ""
    found = "\n".join(filter(None, [first.found, *(f"also: {other}" for other in others)]))
    return IncompatibleError(first.cause, opening + where + first.message, found=found, hints=dict.fromkeys(hints))


def _conflict(request: Request, targets: Sequence[Target]) -> str:
    """Names the machines that can each be served, but not by one environment."""
    if len(targets) < 2 or any(isinstance(choose(request, [target]), Refusal) for target in targets):
        return ""
    pairs = ([one, other] for index, one in enumerate(targets) for other in targets[index + 1 :])
    culprits = next((pair for pair in pairs if isinstance(choose(request, pair), Refusal)), targets)
    return f"no one environment serves both {' and '.join(target.name or 'this machine' for target in culprits)}; "


def _ways_out(request: Request, targets: Sequence[Target], verb: str) -> Iterator[str]:
    other = nearest(request, targets)
    if other is None:
        yield from _why_none(request, targets)
    elif other.tf == request.tf:
        yield f"{'to keep this release' if request.tf else 'instead'}, {_action(request, other, targets, verb)}"
        return
    elif matching_releases(request)[-1].startswith("1.") and (other.tf or "").startswith("2."):
        action = _action(request, other, targets, verb)
        yield f"code that does not use tf.contrib can go through tf.compat.v1: for that, {action}"
    else:
        yield f"for the nearest release that works, {_action(request, other, targets, verb)}"
    on_cpu = None if request.cpu else nearest(replace(request, cpu=True), targets)
    if on_cpu and (on_cpu.tf == request.tf or not other):
        yield f"to do without the GPU, {_action(request, on_cpu, targets, verb)}"


def _why_none(request: Request, targets: Sequence[Target]) -> Iterator[str]:
    if len(targets) > 1:
        stuck = [target.name or "this machine" for target in targets if not nearest(request, [target])]
        if stuck:
            yield f"no release works on {some(stuck)}"
        else:
            yield "no release suits them all; as targets of a team file, each gets a lock that suits it"
    elif later := nearest(request, [replace(targets[0], driver=None)]):
        yield f"no release works with this driver; with a newer one, the nearest is {later.tf or 'the latest'}"


def _action(request: Request, other: Request, targets: Sequence[Target], verb: str) -> str:
    if targets[0].name and not targets[0].flags:
        action = f"{Change.between(request, other).as_edit()} in the team file"
    else:
        action = f"run `{command_line('tfenv', verb, *other.flags(), *targets[0].flags)}`"
    lines = map(requirement.parse, sorted(request.listed.difference(request.indexes)))
    pins = [line for line in lines if distributions.is_tensorflow(line.name) and line.specifier]
    if pins and other.tf != request.tf:
        return f"take {pins[0]} out of {some(file.name for file in request.files)}, and {action}"
    return action


def keeping(plan: Plan, old: Choice) -> Plan:
    """The TensorFlow patch and the Python are pins too: they stay while they still fit."""
    request = plan.request
    if request.tf_wheel or old.wheel or not request.versions.contains(old.tensorflow):
        return plan
    if request.latest and old.release != plan.choice.release:
        return plan
    with suppress(IncompatibleError):
        pinned = replace(request, tf=old.tensorflow, python=request.python or old.python)
        return replace(resolve(pinned, plan.targets), request=request, locked=False)
    return plan
