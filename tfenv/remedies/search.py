"""Finds a lock for a plan. The packages decide the release and the Python, where the user left them open."""

from __future__ import annotations

from collections.abc import Collection, Hashable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial

from tfenv import process, progress
from tfenv.catalog import frameworks, vendors
from tfenv.dotted import numbers
from tfenv.errors import FetchError
from tfenv.failure import Failure, Kind
from tfenv.locks import files, fingerprints
from tfenv.locks.model import Lock
from tfenv.locks.package import PIP
from tfenv.net.fetch import Store
from tfenv.remedies.attempt import Attempt, Freedom
from tfenv.remedies.loop import converge
from tfenv.resolve import alternatives, variants
from tfenv.resolve.plan import Plan
from tfenv.resolve.resolver import choose
from tfenv.solve import dating, solver
from tfenv.solve.solver import Solved
from tfenv.spec.request import Request
from tfenv.wording import some


def lock_for(store: Store, plan: Plan, earlier: Lock | None = None) -> Solved:
    """The shipped lock, or the earlier one if this same request gave it, or a solve that starts from either."""
    if plan.locked and (shipped := files.shipped(plan.choice)):
        return Solved(plan, shipped)
    if earlier and earlier.inputs == fingerprints.of_plan(plan):
        mended = _as_mended(plan, earlier)
        if _still_serves(earlier, mended):
            return Solved(alternatives.with_choice(mended, earlier.choice), earlier)
    return Search(store=store, base=earlier, addresses=False).run(plan)


@dataclass(frozen=True, kw_only=True)
class Search:
    store: Store
    base: Lock | None = None  # the versions to keep
    upgrade: Collection[str] = ()  # the packages whose versions are not kept
    limits: Sequence[str] = ()
    fresh: bool = False  # Prefer no version, not even a shipped one.
    addresses: bool = True  # Without this, a shipped lock's packages may be taken as they are, with none.
    _solved: dict[Hashable, Solved] = field(default_factory=dict, init=False)
    _begun: set[Hashable] = field(default_factory=set, init=False)

    def run(self, plan: Plan) -> Solved:
        """Solve the plan, or the nearest that its request allows."""
        freedom = Freedom(options=plan.request, upload_dates=partial(dating.known_dates, self.store))
        with progress.step(f"Solving Python packages for {plan.choice.platform}"):
            solved = converge(Attempt.of(plan), self.check, freedom)
        for warning in solved.warnings:
            progress.warn(warning)
        return replace(solved, lock=replace(solved.lock, inputs=fingerprints.of_plan(plan)))

    def check(self, attempt: Attempt) -> Solved:
        """One solve. It raises too if the lock has a drawback that the attempt does not accept."""
        if attempt.solve_key not in self._solved:
            self._solved[attempt.solve_key] = self._solve(attempt)
        solved = self._solved[attempt.solve_key]
        lock = solved.lock
        versions = {package.name: package.version for package in lock.packages}
        if _has_early_torch(lock) and Kind.EARLY_TORCH not in attempt.accepted:
            kind = Kind.CONFLICT if variants.is_beside_torch(lock.choice) else Kind.EARLY_TORCH
            reason = f"it takes torch {versions['torch']}"
            raise _drawback(Failure(kind=kind, reason=reason, about_tensorflow=True, packages=frozenset(versions)))
        if attempt.set_aside:
            raise _drawback(Failure(kind=Kind.WITHOUT_PROJECT, reason="it leaves the project out", versions=versions))
        old = dating.held_back(self.store, solved.plan, lock, self.base, self.limits)
        if old and Kind.HELD_BACK not in attempt.accepted:
            reason = f"with TensorFlow {lock.choice.release} on Python {lock.choice.python}, {' and '.join(old)}"
            raise _drawback(Failure(kind=Kind.HELD_BACK, reason=reason, floors=tuple(old.values())))
        notes = (*_notes(attempt, lock), *old, *solver.passed_over(self.store, lock), *solved.warnings)
        return Solved(alternatives.with_choice(attempt.usual, lock.choice), lock, notes)

    def _solve(self, attempt: Attempt) -> Solved:
        choice = attempt.plan.choice
        if self._begun:
            latest = "".join(f", {change}" for change in attempt.changes[-1:])
            progress.say(
                f"Try {len(self._begun) + 1}: TensorFlow {choice.tensorflow} on Python {choice.python}{latest}"
            )
        self._begun.add(attempt.solve_key)
        with process.meanwhile(self.store.client.prepare):
            return solver.solve(
                self.store,
                attempt.plan,
                self._pins(attempt.plan),
                upgrade=self.upgrade,
                limits=[*self.limits, *attempt.limits, *attempt.exempt],
                compiling=attempt.compiling,
                free_companions=attempt.free_companions,
            )

    def _pins(self, plan: Plan) -> Lock | None:
        """The earlier lock's versions, and those that were tested with this release for whatever it lacks."""
        if self.fresh:
            return None
        if self.base and self.base.choice.release == plan.choice.release:
            return self.base
        shipped = None if vendors.is_vendors(plan.choice.distribution) else files.shipped(plan.choice)
        if shipped is None:
            return self.base
        if self.base is None and not self.addresses:
            return replace(shipped, inputs=fingerprints.of_plan(replace(plan, request=Request())))
        if self.base is None:
            return replace(shipped, inputs=None)  # Only its versions count: it has no addresses to pass on.
        tested = {package.name for package in shipped.packages}
        own = [package for package in self.base.managed_by(PIP) if package.name not in tested]
        return replace(self.base, choice=shipped.choice, conda=(), packages=(*shipped.packages, *own), inputs=None)


def _drawback(failure: Failure) -> FetchError:
    return FetchError("solve-failed", f"the only lock that was found will not do: {failure.reason}", failure=failure)


def _has_early_torch(lock: Lock) -> bool:
    is_early = any(item.name == "torch" and not frameworks.torch_uses_wheels(item.version) for item in lock.packages)
    return is_early and lock.choice.stack is not None


def _notes(attempt: Attempt, lock: Lock) -> list[str]:
    choice = lock.choice
    notes = [change.why for change in attempt.changes if change.lift]
    if attempt.exempt:
        notes.append(
            f"took {some(attempt.exempt)}: no version of that is as old as {lock.as_of}, and this is the first"
        )
    if attempt.missing_patch:
        notes.append(f"the index has no TensorFlow {attempt.missing_patch}, so this is {choice.tensorflow}")
    if attempt.why_moved:
        notes.append(f"the packages need TensorFlow {choice.tensorflow} on Python {choice.python}: {attempt.why_moved}")
    if variants.is_beside_torch(choice):
        notes.append(f"TensorFlow takes the CUDA {choice.cuda} and cuDNN {choice.cudnn} that PyTorch pins")
    return notes


def _as_mended(plan: Plan, lock: Lock) -> Plan:
    """The plan with the Keras and the conda packages that the rules gave its lock."""
    request = plan.request
    mended = replace(request, keras="2" if lock.choice.legacy_keras else request.keras, conda=lock.conda)
    outcome = plan if mended == request else choose(mended, plan.targets)
    return outcome if isinstance(outcome, Plan) else plan


def _still_serves(lock: Lock, plan: Plan) -> bool:
    """These are not in the fingerprint: the machine's glibc, and the hashes that a requirement allows."""
    glibcs = [numbers(target.glibc) for target in plan.targets if target.glibc]
    if lock.glibc and any(glibc < numbers(lock.glibc) for glibc in glibcs):
        return False
    plans = (other for item in alternatives.open_choices(plan) for other in (item, *alternatives.earlier_patches(item)))
    return any(variants.allows(other, lock.choice) for other in plans) and not solver.against_hashes(lock, plan.request)
