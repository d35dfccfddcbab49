"""Reads the TensorFlow wheel that a request names, once it is on this machine, and adjusts the solve to it."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path

from tfenv import progress
from tfenv.catalog import recipes, vendors, wheel_contents
from tfenv.errors import IncompatibleError
from tfenv.resolve.plan import Plan
from tfenv.resolve.resolver import Refusal, choose
from tfenv.solve.places import Places
from tfenv.spec import requirement

_NEVER = "sys_platform == 'none'"


def prepared(plan: Plan, places: Places) -> tuple[Plan, list[str]]:
    """The plan as the wheel's contents have it, and overrides for the requirements that the wheel declares."""
    wheel = plan.request.wheel
    file = requirement.parse(places.line(wheel.wanted, plan.choice.python)).path(Path()) if wheel else None
    if file is None:
        return plan, []
    if plan.choice.wheel == vendors.UNREAD:
        plan = _after_reading(plan, file)
    return plan, _overrides(plan, file)


def _after_reading(plan: Plan, file: Path) -> Plan:
    outcome = choose(replace(plan.request, python=plan.choice.python), plan.targets, wheel_file=file)
    if isinstance(outcome, Refusal):
        first = outcome.findings[0]
        raise IncompatibleError(first.cause, first.message, found=first.found, hints=filter(None, [first.hint]))
    for warning in outcome.warnings:
        if warning not in plan.warnings:
            progress.warn(str(warning))
    return replace(outcome, request=plan.request)


def _overrides(plan: Plan, file: Path) -> list[str]:
    choice = plan.choice
    instead = {name: name + pin.limit for name, pin in choice.recipe.pins.items()}
    for line in recipes.stack(choice.stack).wheels if choice.stack else ():
        instead[requirement.parse(line).name or ""] = line
    own = {requirement.parse(line).name for line in plan.request.overrides}
    declared = {requirement.parse(line).name or "" for line in wheel_contents.requirements(file)} - own
    names = sorted(name for name in declared if vendors.sets_aside(choice.distribution, name))
    if absent := [name for name in names if name not in instead]:
        progress.say(f"Leaving out what {choice.distribution} asks for from its maker's index: {', '.join(absent)}")
    return [instead.get(name, f"{name}; {_NEVER}") for name in names]
