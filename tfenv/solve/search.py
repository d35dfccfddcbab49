"""Lets the packages decide the release and the Python, where the user left them open."""

from __future__ import annotations

import datetime
from collections.abc import Collection, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace

from packaging.specifiers import SpecifierSet
from packaging.version import Version

from tfenv import process, progress
from tfenv.catalog import companions
from tfenv.dotted import numbers
from tfenv.locks import files, fingerprints
from tfenv.locks.model import Lock
from tfenv.locks.package import PIP
from tfenv.resolve import alternatives
from tfenv.resolve.plan import Plan
from tfenv.solve import dating, solver
from tfenv.solve.solver import Solved
from tfenv.solve.wheels import NoSolutionError
from tfenv.store.fetch import Store

OLD = datetime.timedelta(days=365)  # A version this much older than its package's newest is not taken in silence.


def lock_for(store: Store, plan: Plan, earlier: Lock | None = None) -> Solved:
    """The shipped lock, or the earlier one if this same request gave it, or a solve that starts from either."""
    if plan.locked and (shipped := files.shipped(plan.choice)):
        return Solved(plan, shipped)
    if earlier and earlier.inputs == fingerprints.of_plan(plan) and _still_serves(earlier, plan):
        return Solved(alternatives.with_choice(plan, earlier.choice), earlier)
    return best(store, plan, earlier)


def best(
    store: Store,
    plan: Plan,
    base: Lock | None,
    *,
    upgrade: Collection[str] = (),
    limits: Sequence[str] = (),
    fresh: bool = False,
) -> Solved:
    """Solve the plan, or the nearest that the request allows. `fresh` prefers no version, not even a shipped one."""
    progress.say(f"Solving Python packages for {plan.choice.platform}")
    solved = _Search(store, plan, base, upgrade, limits, fresh).run()
    for warning in solved.warnings:
        progress.warn(warning)
    return replace(solved, lock=replace(solved.lock, inputs=fingerprints.of_plan(plan)))


@dataclass
class _Search:
    store: Store
    plan: Plan
    base: Lock | None
    upgrade: Collection[str]
    limits: Sequence[str]
    fresh: bool
    dates: dict[str, dict[Version, datetime.date]] = field(default_factory=dict)

    def run(self) -> Solved:
        plans = list(alternatives.open_choices(self.plan))
        solved, why = self._first_solution(plans, ())
        old = self._held_back(solved)
        if old and len({plan.choice.release for plan in plans}) > 1:
            # No package is worth years of its own progress only to keep the newest TensorFlow.
            floors = [f"{name}>={floor}" for name, (floor, _) in old.items()]
            try:
                newer, _ = self._first_solution(plans[plans.index(solved.plan) + 1 :], floors, same_major=True)
                solved, why = newer, f"with TensorFlow {solved.plan.choice.release}, {next(iter(old.values()))[1]}"
                old = self._held_back(solved)
            except NoSolutionError:
                pass
        solved = replace(solved, warnings=(*solved.warnings, *(note for _, note in old.values())))
        if solved.plan.choice == self.plan.choice:
            return replace(solved, plan=self.plan)
        choice = solved.plan.choice
        progress.say(f"The packages need TensorFlow {choice.tensorflow} on Python {choice.python}: {why}")
        return replace(solved, plan=alternatives.with_choice(self.plan, choice))

    def _first_solution(
        self, plans: Sequence[Plan], floors: Sequence[str], *, same_major: bool = False
    ) -> tuple[Solved, str]:
        """The first plan that can be solved, and why the one at the head could not."""
        failures: list[NoSolutionError] = []
        hopeless: set[str] = set()
        for plan in plans:
            choice = plan.choice
            if choice.tensorflow in hopeless or (
                same_major and numbers(choice.release)[0] != numbers(self.plan.choice.release)[0]
            ):
                continue
            try:
                solved = solver.solve(
                    self.store, plan, self._pins(plan), upgrade=self.upgrade, limits=[*self.limits, *floors]
                )
            except NoSolutionError as error:
                failures.append(error)
                if error.is_final:
                    break
                if not error.is_about_python:
                    hopeless.add(choice.tensorflow)
                continue
            return solved, failures[0].reason if failures else ""
        raise failures[0] if failures else NoSolutionError("solve-failed", "no other release is allowed")

    def _pins(self, plan: Plan) -> Lock | None:
        """The earlier lock's versions, and those that were tested with this release for whatever it lacks."""
        if self.fresh:
            return None
        if self.base and self.base.choice.release == plan.choice.release:
            return self.base
        shipped = files.shipped(plan.choice)
        if self.base is None or shipped is None:
            return self.base or shipped
        tested = {package.name for package in shipped.packages}
        own = [package for package in self.base.managed_by(PIP) if package.name not in tested]
        return replace(self.base, choice=shipped.choice, conda=(), packages=(*shipped.packages, *own))

    def _held_back(self, solved: Solved) -> dict[str, tuple[Version, str]]:
        """Each requested package that came out years old, with the oldest version that is not, and a sentence on it."""
        request, choice = solved.plan.request, solved.plan.choice
        chosen = {package.name: package.version for package in solved.lock.managed_by(PIP) if package.source is None}
        pinned = {package.name: package.version for package in self.base.packages} if self.base else {}
        matched = {
            *choice.recipe.pins,
            *(name for name, item in companions.of(choice.release).items() if item.limit and name != "tensorflow-text"),
        }
        limits: dict[str, SpecifierSet] = {}
        for wanted in request.wanted():
            if (
                wanted.name in chosen
                and wanted.name not in matched
                and not wanted.is_pinned
                and wanted.name
                and pinned.get(wanted.name) != chosen[wanted.name]
            ):
                limits[wanted.name] = limits.get(wanted.name, SpecifierSet()) & wanted.specifier
        if request.as_of or request.constraints or self.limits or request.finder.no_index or self.store.client.offline:
            return {}
        self._look_up(limits)
        old = {}
        for name, limit in limits.items():
            dates = {version: self.dates[name][version] for version in limit.filter(self.dates[name])}
            taken = dates.get(Version(chosen[name]))
            if taken and taken < (newest := dates[max(dates)]) - OLD:
                floor = min(
                    version for version, day in dates.items() if day >= newest - OLD and version > Version(chosen[name])
                )
                old[name] = floor, f"{name} is held at {chosen[name]}, from {taken.year}; its newest is {max(dates)}"
        return old

    def _look_up(self, names: Collection[str]) -> None:
        missing = [name for name in names if name not in self.dates]
        children = process.Children()
        with ThreadPoolExecutor(8) as pool:
            found = pool.map(lambda name: children.call(dating.upload_dates, self.store, name), missing)
            self.dates |= dict(zip(missing, found, strict=True))


def _still_serves(lock: Lock, plan: Plan) -> bool:
    """These are not in the fingerprint: the machine's glibc, and the hashes that a requirement allows."""
    too_new = any(
        lock.glibc and target.glibc and numbers(target.glibc) < numbers(lock.glibc) for target in plan.targets
    )
    allowed = any(other.choice == lock.choice for other in alternatives.open_choices(plan))
    return allowed and not too_new and not solver.against_hashes(lock, plan.request)
