"""Gives the plan for a request or a lock, or else an error with commands that the resolver has itself tried."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from tfenv.errors import IncompatibleError, InputError
from tfenv.resolve import latest, reasons, rules, ways_out
from tfenv.resolve.plan import Choice, Plan
from tfenv.resolve.resolver import Refusal, choose
from tfenv.resolve.rules import Finding, Severity, repair_advice
from tfenv.spec.request import Request
from tfenv.target.model import Target


@dataclass(frozen=True)
class Refused:
    request: Request
    targets: Sequence[Target]
    release: str
    findings: Sequence[Finding]
    verb: str


class RefusedError(IncompatibleError):
    refused: Refused


def resolve(request: Request, targets: Sequence[Target], *, verb: str = "create") -> Plan:
    """The plan for targets of one platform. Raises IncompatibleError if there is none."""
    request = request.on(targets[0].platform)
    require_usable(request, targets)
    narrowed = latest.narrowed(request, targets)
    outcome = choose(narrowed, targets)
    if isinstance(outcome, Plan):
        if request.latest:
            why = {**outcome.reasons, "tensorflow": "the newest release that suits the machine"}
            outcome = replace(outcome, request=request, reasons=why)
        faults = [] if request.cpu else _fault_warnings(targets)
        return replace(outcome, warnings=(*faults, *outcome.warnings))
    request = replace(narrowed, latest=False)
    raise refusal(Refused(request, targets, outcome.release, outcome.findings, verb))


def refusal(refused: Refused, solve: ways_out.Solve | None = None) -> RefusedError:
    hints = [finding.hint for finding in refused.findings if finding.hint]
    hints += ways_out.hints(refused.request, refused.targets, refused.verb, solve)
    plain = error(refused.findings, hints, _conflict(refused.request, refused.targets))
    made = RefusedError(plain.cause, plain.message, found=plain.found, hints=plain.hints)
    made.refused = refused
    return made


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


def keeping(plan: Plan, old: Choice) -> Plan:
    """The TensorFlow patch and the Python are pins too: they stay while they still fit."""
    request = plan.request
    if request.tf_wheel or old.wheel:
        return plan
    is_moving = not request.versions.contains(old.tensorflow) or (request.latest and old.release != plan.choice.release)
    tf = plan.choice.tensorflow if is_moving else old.tensorflow
    with suppress(IncompatibleError):
        pinned = replace(request, tf=tf, python=request.python or old.python)
        return replace(resolve(pinned, plan.targets), request=request, locked=False)
    return plan
