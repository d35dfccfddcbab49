"""Solves only the lines that a request has gained, where that gives the answer of a whole solve.

A whole solve reads the index's page of every locked package, which is most of the time that a small `add` takes.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from packaging.pylock import PylockSelectError

from tfenv.dotted import numbers
from tfenv.engines.uv_report import UvReport
from tfenv.locks import fingerprints
from tfenv.locks.model import Lock
from tfenv.net.fetch import Store
from tfenv.resolve.plan import Plan
from tfenv.solve import wheels
from tfenv.solve.places import Places
from tfenv.solve.wheels import Job, Solution
from tfenv.spec import requirement


def lines_met_by(base: Lock, plan: Plan, glibc: str) -> Sequence[str] | None:
    """The user's lines that `base` was solved for, if the plan differs from that solve only by having more."""
    request = plan.request
    is_plain = not (request.groups or request.as_of or request.wheel or request.finder.no_binary)
    from_indexes = not any(package.source or package.is_source for package in base.packages)
    if not (is_plain and from_indexes and set(base.requested) < set(request.packages)):
        return None
    if base.choice != plan.choice or numbers(base.glibc or "0") > numbers(glibc):
        return None
    before = replace(request, packages=base.requested)
    same = (fingerprints.of_plan(replace(plan, request=before)), fingerprints.of_inputs(before, plan.targets))
    return [str(wanted) for wanted in before.wanted()] if base.inputs in same else None


def extended(store: Store, job: Job, places: Places) -> Solution | None:
    """The preferred packages and what the other lines need. None if those would move one, or need any care."""
    met = [requirement.parse(line) for line in job.met]
    others = [line for line in job.requirements if line not in job.met]
    if not (met and others) or any(requirement.parse(line).place for line in others):
        return None
    limits = [str(replace(wanted, extras=())) for wanted in met if wanted.specifier]
    partial = replace(job, requirements=others, constraints=[*job.constraints, *limits])
    result = wheels.run_uv(store, partial, places)
    report = UvReport(result.stderr)
    if result.code or report.yanked or report.rejected:
        return None
    try:
        found = wheels.chosen_files(store, partial)
    except PylockSelectError:
        return None
    locked = {package.name: package for package in job.prefer}
    if any(locked.get(package.name, package).version != package.version for package in found):
        return None
    added = [places.shareable(package) for package in found if package.name not in locked]
    return Solution([*job.prefer, *added], [], job)
