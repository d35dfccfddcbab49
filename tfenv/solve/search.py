"""Lets the packages decide the release and the Python, where the user left them open."""

from __future__ import annotations

import datetime
import itertools
from collections.abc import Collection, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field, replace

from packaging.specifiers import InvalidSpecifier, SpecifierSet
from packaging.version import Version

from tfenv import process, progress
from tfenv.catalog import companions, platforms, vendors
from tfenv.dotted import numbers
from tfenv.errors import FetchError
from tfenv.locks import files, fingerprints
from tfenv.locks.model import Lock
from tfenv.locks.package import PIP
from tfenv.net import indexes
from tfenv.net.fetch import Store
from tfenv.resolve import alternatives, metal, variants
from tfenv.resolve.plan import Plan
from tfenv.solve import dating, sharing, solver
from tfenv.solve.failures import NeedsCompilerError, NoSolutionError
from tfenv.solve.solver import Solved
from tfenv.spec import requirement
from tfenv.spec.request import Request

OLD = datetime.timedelta(days=365)  # A version this much older than its package's newest is not taken in silence.


def lock_for(store: Store, plan: Plan, earlier: Lock | None = None) -> Solved:
    """The shipped lock, or the earlier one if this same request gave it, or a solve that starts from either."""
    if plan.locked and (shipped := files.shipped(plan.choice)):
        return Solved(plan, shipped)
    if earlier and earlier.inputs == fingerprints.of_plan(plan) and _still_serves(earlier, plan):
        return Solved(alternatives.with_choice(plan, earlier.choice), earlier)
    return best(store, plan, earlier, addresses=False)


def best(
    store: Store,
    plan: Plan,
    base: Lock | None,
    *,
    upgrade: Collection[str] = (),
    limits: Sequence[str] = (),
    fresh: bool = False,
    addresses: bool = True,
) -> Solved:
    """Solve the plan, or the nearest that the request allows. `fresh` prefers no version, not even a shipped one.

    Without `addresses`, a shipped lock's packages may be taken as they are, with none.
    """
    with progress.step(f"Solving Python packages for {plan.choice.platform}"):
        solved = _Search(store, plan, base, upgrade, limits, fresh, addresses).run()
    for warning in solved.warnings:
        progress.warn(warning)
    return replace(solved, lock=replace(solved.lock, inputs=fingerprints.of_plan(plan)))


def attempt(store: Store, plan: Plan) -> Solved:
    """As `best`, in silence, for a request that may yet be changed."""
    return _Search(store, plan, None, (), (), False).run()


@dataclass
class _Search:
    store: Store
    plan: Plan
    base: Lock | None
    upgrade: Collection[str]
    limits: Sequence[str]
    fresh: bool
    addresses: bool = True
    dates: dict[str, dict[Version, datetime.date]] = field(default_factory=dict)

    def run(self) -> Solved:
        plans = _open_choices(self.plan)
        with process.meanwhile(self.store.client.prepare):
            solved, why = self._first_solution(plans, (), compiling=True)
        floors: list[str] = []
        # No package should lose years of its own progress, only to have a wheel or to keep the newest TensorFlow.
        for name, (floor, note) in self._held_back(solved).items():
            others = [plan for plan in plans[plans.index(solved.plan) :] if self._runs_on(name, floor, plan)]
            if not others:
                continue
            with suppress(NoSolutionError):
                newer, _ = self._first_solution(others, [*floors, f"{name}>={floor}"], compiling=False)
                if newer.plan != solved.plan:
                    why = f"with TensorFlow {solved.plan.choice.release} on Python {solved.plan.choice.python}, {note}"
                solved = newer
                floors.append(f"{name}>={floor}")
        notes = [note for _, note in self._held_back(solved).values()]
        notes += self._passed_over(solved.lock)
        choice = solved.lock.choice
        if choice.stack in choice.recipe.torch_stacks:
            notes.insert(0, f"TensorFlow takes the CUDA {choice.cuda} and cuDNN {choice.cudnn} that PyTorch pins")
        if solved.plan.choice != self.plan.choice:
            notes.insert(0, f"the packages need TensorFlow {choice.tensorflow} on Python {choice.python}: {why}")
        if (newest := solved.plan.choice.tensorflow) != choice.tensorflow:
            notes.insert(0, f"the index has no TensorFlow {newest}, so this is {choice.tensorflow}")
        return Solved(alternatives.with_choice(self.plan, choice), solved.lock, (*notes, *solved.warnings))

    def _runs_on(self, name: str, floor: Version, plan: Plan) -> bool:
        """Whether any version from the floor up allows the plan's Python. It spares solves that cannot succeed."""
        recent = {str(version) for version in self.dates[name] if version >= floor}
        limits = {
            file.requires_python for file in indexes.first_files(self.store.client, name) if file.version in recent
        }
        try:
            return any(SpecifierSet(limit).contains(platforms.full_version(plan.choice.python)) for limit in limits)
        except InvalidSpecifier:
            return True

    def _first_solution(self, plans: Sequence[Plan], floors: Sequence[str], *, compiling: bool) -> tuple[Solved, str]:
        """The first plan that can be solved, and why the one at the head could not. Compiling is the last resort."""
        failures: list[tuple[Plan, NoSolutionError]] = []
        hopeless: set[str] = set()
        waiting = list(plans)
        while waiting:
            plan = waiting.pop(0)
            if plan.choice.tensorflow in hopeless:
                continue
            try:
                return self._solve(plan, floors, compiling=False), failures[0][1].reason if failures else ""
            except NoSolutionError as error:
                failures.append((plan, error))
                if error.is_final:
                    break
                if not error.is_about_python:
                    hopeless.add(plan.choice.tensorflow)
                # A solve that fails can take half a minute, so the releases that the packages name go first.
                wanted = error.tensorflow_wanted
                waiting.sort(key=lambda other: other.choice.tensorflow not in wanted)
        for plan, failure in failures:
            if compiling and isinstance(failure, NeedsCompilerError):
                return self._solve(plan, floors, compiling=True), failures[0][1].reason
        raise failures[0][1]

    def _solve(self, plan: Plan, floors: Sequence[str], *, compiling: bool) -> Solved:
        def attempt(tried: Plan) -> Solved:
            limits = [*self.limits, *floors]
            pins = self._pins(tried)
            return solver.solve(self.store, tried, pins, upgrade=self.upgrade, limits=limits, compiling=compiling)

        failures = []
        for tried in alternatives.with_earlier_patches(plan):
            try:
                return replace(sharing.solve(tried, attempt), plan=plan)
            except NoSolutionError as error:
                if not error.lacks_version(tried.choice.distribution, tried.choice.tensorflow):
                    raise
                failures.append(error)
        raise failures[0]

    def _pins(self, plan: Plan) -> Lock | None:
        """The earlier lock's versions, and those that were tested with this release for whatever it lacks."""
        if self.fresh:
            return None
        if self.base and self.base.choice.release == plan.choice.release:
            return self.base
        shipped = None if vendors.is_vendors(plan.choice.distribution) else files.shipped(plan.choice)
        if self.base is None and shipped and not self.addresses:
            return replace(shipped, inputs=fingerprints.of_plan(replace(plan, request=Request())))
        if shipped is None:
            return self.base
        if self.base is None:
            return replace(shipped, inputs=None)  # Only its versions count: it has no addresses to pass on.
        tested = {package.name for package in shipped.packages}
        own = [package for package in self.base.managed_by(PIP) if package.name not in tested]
        return replace(self.base, choice=shipped.choice, conda=(), packages=(*shipped.packages, *own), inputs=None)

    def _held_back(self, solved: Solved) -> dict[str, tuple[Version, str]]:
        """Each requested package that came out years old, with the oldest version that is not, and a sentence on it."""
        request = solved.plan.request
        if request.finder.no_index or self.store.client.offline:
            return {}
        from_index = [package for package in solved.lock.managed_by(PIP) if not (package.source or package.is_local)]
        chosen = {package.name: package.version for package in from_index}
        limits = self._free_to_move(solved.plan, chosen)
        self._look_up(limits)
        last_day = datetime.date.fromisoformat(request.as_of) if request.as_of else datetime.date.max
        old = {}
        for name, limit in limits.items():
            dates = {version: day for version, day in self.dates[name].items() if version in limit and day <= last_day}
            version = Version(chosen[name])
            if version in dates and dates[version] < (recent := dates[max(dates)] - OLD):
                floor = min(other for other, day in dates.items() if day >= recent and other > version)
                old[name] = (
                    floor,
                    f"{name} is held at {version}, from {dates[version].year}; its newest is {max(dates)}",
                )
        return old

    def _free_to_move(self, plan: Plan, chosen: Mapping[str, str]) -> dict[str, SpecifierSet]:
        """The requested packages whose version was this solve's own choice, each with the user's limits on it."""
        request = plan.request
        settled = {
            *plan.choice.recipe.pins,
            metal.PLUGIN,
            *(name for name, item in companions.of(plan.choice.release).items() if item.limit),
        }
        settled |= {
            item.name for item in (self.base.packages if self.base else ()) if chosen.get(item.name) == item.version
        }
        limits = {
            wanted.name: SpecifierSet()
            for wanted in request.wanted()
            if wanted.name in chosen.keys() - settled and wanted.name
        }
        for wanted in (
            *request.wanted(),
            *map(requirement.parse, (*request.constraints, *request.overrides, *self.limits)),
        ):
            if wanted.name in limits and wanted.is_pinned:
                del limits[wanted.name]
            elif wanted.name in limits:
                limits[wanted.name] &= wanted.specifier
        return limits

    def _passed_over(self, lock: Lock) -> Iterator[str]:
        """A folder among this machine's indexes comes last, so a special build there can lose to the public one."""
        client = self.store.client
        for index, package in itertools.product(client.local_indexes, lock.managed_by(PIP)):
            with suppress(FetchError):
                versions = {file.version or "" for file in indexes.project_files(client, package.name, index)}
                special = sorted(version for version in versions if "+" in version)
                if special and package.version not in versions:
                    yield f"{package.name} {special[-1]} in {index} is passed over; --index puts that index first"

    def _look_up(self, names: Collection[str]) -> None:
        missing = [name for name in names if name not in self.dates]
        children = process.Children()
        with ThreadPoolExecutor(8) as pool:
            found = pool.map(lambda name: children.call(dating.upload_dates, self.store, name), missing)
            self.dates |= dict(zip(missing, found, strict=True))


def _open_choices(plan: Plan) -> list[Plan]:
    plans = alternatives.open_choices(plan)
    return [other for other in plans if not plan.request.latest or other.choice.release == plan.choice.release]


def _still_serves(lock: Lock, plan: Plan) -> bool:
    """These are not in the fingerprint: the machine's glibc, and the hashes that a requirement allows."""
    too_new = any(
        lock.glibc and target.glibc and numbers(target.glibc) < numbers(lock.glibc) for target in plan.targets
    )
    plans = (other for item in _open_choices(plan) for other in alternatives.with_earlier_patches(item))
    allowed = any(variants.allows(other, lock.choice) for other in plans)
    return allowed and not too_new and not solver.against_hashes(lock, plan.request)
