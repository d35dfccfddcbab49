"""What the loop tries, and what a rule is told when that fails."""

from __future__ import annotations

import datetime
from collections.abc import Callable, Collection, Hashable, Mapping, Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto
from functools import cache, cached_property

from packaging.version import Version

from tfenv.catalog import distributions
from tfenv.failure import Failure, Kind
from tfenv.resolve import alternatives, planner
from tfenv.resolve.plan import Plan
from tfenv.solve import solver
from tfenv.spec import requirement
from tfenv.spec.change import Change
from tfenv.spec.request import Request
from tfenv.spec.requirement import Requirement


@dataclass(frozen=True, kw_only=True)
class Attempt:
    usual: Plan  # the resolver's own plan for the request
    plan: Plan  # the same, or another that the request allows
    why_moved: str = ""
    missing_patch: str | None = None  # the newer version of TensorFlow that the index lacks
    open_choices: Callable[[], Sequence[Plan]]  # all that the request allows, worked out at the first need

    # These hold for the solve, and are not recorded.
    limits: tuple[str, ...] = ()
    exempt: tuple[str, ...] = ()  # pins of the packages that the date would hide
    pythons: frozenset[str] | None = None  # those that the limits allow
    compiling: bool = False
    free_companions: frozenset[str] = frozenset()  # those that are not held to the release
    accepted: frozenset[Kind] = frozenset()  # the drawbacks that the lock may have

    changes: tuple[Change, ...] = ()  # that led to the request
    notes: tuple[str, ...] = ()
    set_aside: str | None = None  # the requirement of the project's own package

    @classmethod
    def of(cls, plan: Plan, *notes: str) -> Attempt:
        notes = (*(warning.message for warning in plan.warnings if warning.about_code), *notes)
        return cls(
            usual=plan, plan=plan, notes=notes, open_choices=cache(lambda: list(alternatives.open_choices(plan)))
        )

    @property
    def request(self) -> Request:
        return self.usual.request

    @property
    def solve_key(self) -> Hashable:
        return self.request, self.plan.choice, self.limits, self.exempt, self.compiling, self.free_companions

    @property
    def key(self) -> Hashable:
        return self.solve_key, self.accepted, self.set_aside

    def after(self, change: Change) -> Attempt:
        """Raises IncompatibleError if no plan suits the changed request."""
        plan = planner.resolve(change.applied_to(self.request), self.usual.targets)
        reasons = {**plan.reasons, "tensorflow": self.usual.reasons["tensorflow"]}
        plan = replace(plan, reasons=reasons, inferred=self.usual.inferred)
        return replace(
            Attempt.of(plan),
            free_companions=self.free_companions,
            changes=(*self.changes, change),
            notes=(*self.notes, change.why) if change.why else self.notes,
            set_aside=self.set_aside,
        )

    def lines_on(self, packages: Collection[str]) -> set[str]:
        """What a solve is told of those packages, TensorFlow's own pin aside."""
        return {str(line) for line in self._lines if line.place or line.name in packages}

    @cached_property
    def _lines(self) -> list[Requirement]:
        choice = self.plan.choice
        lines = map(requirement.parse, (*solver.all_lines(self.plan, self.free_companions), *self.limits, *self.exempt))
        others = [line for line in lines if not distributions.is_tensorflow(line.name)]
        return [line for line in others if line.applies(choice.platform, choice.python)]


@dataclass(frozen=True)
class Round:
    attempt: Attempt
    failure: Failure

    def foretells(self, other: Attempt) -> bool:
        """Whether the other attempt has all that this solve's failure followed from, and so would fail alike."""
        failure = self.failure
        own = self.attempt
        old = own.plan.choice
        new = other.plan.choice
        if failure.kind is Kind.NO_PATCH:
            return (old.distribution, old.tensorflow) == (new.distribution, new.tensorflow)
        if failure.kind not in (Kind.CONFLICT, Kind.NEEDS_COMPILER) or own.compiling != other.compiling:
            return False
        if (own.request.as_of, own.exempt) != (other.request.as_of, other.exempt):
            return False
        if own.request.overrides != other.request.overrides:
            return False
        if failure.about_python and old.python != new.python:
            return False
        if (failure.about_tensorflow or failure.about_date) and old.tensorflow != new.tensorflow:
            return False
        if any((old.version in limit) != (new.version in limit) for limit in failure.tensorflow_limits):
            return False
        return own.lines_on(failure.packages) <= other.lines_on(failure.packages)


class Origin(Enum):
    OPTION = auto()  # The user asked for it, so it is never loosened.
    DECLARED = auto()
    IMPORTED = auto()
    REMEDY = auto()


@dataclass(frozen=True, kw_only=True)
class Freedom:
    """What the rules may change."""

    options: Request  # what the user gave
    kinds: Collection[Kind] = tuple(Kind)  # the failures to mend, where the check has a search of its own for the rest
    project_name: str | None = None  # of the project's own package
    imported: Collection[str] = ()  # the packages that only an import asks for
    releases: Sequence[Plan] = ()  # a plan for each release that the code can run on, best first
    upload_dates: Callable[[str], Mapping[Version, datetime.date]] = lambda _: {}


@dataclass(frozen=True, kw_only=True)
class Case:
    """All that a rule may know."""

    attempt: Attempt
    failure: Failure
    freedom: Freedom
    history: Sequence[Round] = ()
    tried: Collection[Hashable] = ()  # the attempts' keys

    def origin(self, line: Requirement) -> Origin:
        if (line.name or str(line)) in self._given:
            return Origin.OPTION
        if any(str(line) in change.add and not change.drop for change in self.attempt.changes) and not line.place:
            return Origin.REMEDY
        return Origin.IMPORTED if line.name in self.freedom.imported else Origin.DECLARED

    @cached_property
    def blamed(self) -> list[Requirement]:
        """The requirements that have a part in the failure, and that may be loosened.

        One with a place stays. Without its line, another package could bring the index's one of that name.
        """
        named = [line for line in self.attempt.request.wanted() if line.name in self.failure.packages]
        return [line for line in named if not line.place and self.origin(line) is not Origin.OPTION]

    @cached_property
    def project(self) -> str | None:
        """The requirement that installs the project's own package, if it may be left out."""
        own = [line for line in self.attempt.request.wanted() if line.place == "."]
        return next((str(line) for line in own if self.origin(line) is not Origin.OPTION), None)

    @cached_property
    def _given(self) -> set[str]:
        return {line.name or str(line) for line in self.freedom.options.wanted()}
