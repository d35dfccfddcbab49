"""Finds the nearest request that works, when the one that was asked for does not."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain

from tfenv.catalog import recipes
from tfenv.dotted import numbers
from tfenv.errors import InputError
from tfenv.resolve import variants
from tfenv.resolve.plan import Choice, Plan
from tfenv.resolve.resolver import choose, matching_releases
from tfenv.resolve.rules import Severity
from tfenv.spec.request import Request
from tfenv.target.model import Target


def nearest(request: Request, targets: Sequence[Target]) -> Request | None:
    """The request itself if it works; else the nearest that does, keeping the release where that is possible."""
    known = recipes.releases()
    wanted = matching_releases(request)[-1]
    for_v1 = next(release for release in known if recipes.recipe(release).best_for_v1)

    def distance(release: str) -> tuple[bool, int, int]:
        # Code written for one major version rarely runs on the other. Of two equally near, the newer is better.
        crosses = numbers(release)[0] != numbers(wanted)[0]
        place = known.index(release)
        if crosses and numbers(wanted)[0] == 1:
            return True, place > known.index(for_v1), abs(place - known.index(for_v1))
        return crosses, abs(place - known.index(wanted)), -place

    same = [request, replace(request, backend="auto"), replace(request, python=None), _relaxed(request)]
    others = (replace(base, tf=release) for release in sorted(known, key=distance) for base in (request, same[-1]))
    return next((other for other in chain(same, others) if isinstance(choose(other, targets), Plan)), None)


def _relaxed(request: Request) -> Request:
    return replace(request, python=None, backend="auto", runtime=None, keras="2" if request.keras == "2" else None)


def open_choices(plan: Plan) -> Iterator[Plan]:
    """The plan, then the others that its request allows: older Pythons before newer, and then older releases.

    None is on the other side of 1.x and 2.x, or has a worse warning than the plan's own.
    """
    yield plan
    request = plan.request
    first = plan.choice
    if not request.wanted():
        return
    worst = max([Severity.CAVEAT, *(warning.severity for warning in plan.warnings)])
    releases = [release for release in matching_releases(request) if numbers(release)[0] == numbers(first.release)[0]]
    releases.sort(
        key=lambda release: (
            numbers(release) > numbers(first.release),
            abs(numbers(release)[1] - numbers(first.release)[1]),
        )
    )
    for release in [first.release] if request.latest else releases:
        for other in _within(release, request, plan.targets):
            if other.choice != first and all(warning.severity <= worst for warning in other.warnings):
                yield other


def earlier_patches(plan: Plan) -> Iterator[Plan]:
    """The plan with each earlier patch that its request allows."""
    choice = plan.choice
    earlier = [patch for patch in choice.recipe.patches if numbers(patch) < numbers(choice.tensorflow)]
    for patch in reversed([] if choice.wheel else earlier):
        if plan.request.tf in (None, choice.release) or plan.request.versions.contains(patch):
            other = choose(replace(plan.request, tf=patch, python=choice.python), plan.targets)
            if isinstance(other, Plan):
                yield replace(other, request=plan.request)


def with_choice(plan: Plan, choice: Choice) -> Plan:
    """The plan as it is once its packages have decided on this TensorFlow and Python."""
    if choice == plan.choice:
        return plan
    other = choose(replace(plan.request, tf=choice.version, python=choice.python), plan.targets)
    assert isinstance(other, Plan)
    other = variants.taking(other, choice)
    moved = [key for key in ("tensorflow", "python") if getattr(choice, key) != getattr(plan.choice, key)]
    kept = {key: plan.reasons[key] for key in ("tensorflow", "python")}
    reasons = {**other.reasons, **kept, **dict.fromkeys(moved, "the nearest that the packages allow")}
    return replace(other, request=plan.request, reasons=reasons)


def _within(release: str, request: Request, targets: Sequence[Target]) -> Iterator[Plan]:
    narrowed = replace(request, packages=(*request.packages, f"tensorflow=={release}.*"))
    try:
        usual = choose(narrowed, targets)
    except InputError:
        return
    if not isinstance(usual, Plan):
        return
    yield replace(usual, request=request)
    if request.python:
        return
    choice = usual.choice
    build = (choice.recipe.gpu if choice.stack else choice.recipe.cpu)[choice.platform]
    pythons = {python for listed in build.patches.values() for python in listed} - {choice.python}
    start = numbers(choice.python)
    for python in sorted(pythons, key=lambda python: (numbers(python) > start, abs(numbers(python)[1] - start[1]))):
        other = choose(replace(narrowed, python=python), targets)
        if isinstance(other, Plan):
            yield replace(other, request=request)
