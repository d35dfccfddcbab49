"""The remedies. A rule reads a failure, and proposes a change to the request or another attempt at the same one."""

from __future__ import annotations

import datetime
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from enum import IntEnum, auto

from packaging.specifiers import SpecifierSet

from tfenv.failure import UNSOLVED, Kind
from tfenv.remedies import build_rules, import_rules
from tfenv.remedies.attempt import Attempt, Case, Origin
from tfenv.resolve import alternatives, variants
from tfenv.resolve.plan import Plan
from tfenv.spec import requirement
from tfenv.spec.change import Change
from tfenv.spec.requirement import Requirement
from tfenv.wording import some

_RELEASES_TRIED = 4  # Code rarely runs on one that is further from its own.


class Size(IntEnum):
    """How much a remedy changes. Every smaller one is tried first."""

    CORRECTION = auto()  # of an assumption of tfenv's
    VARIANT = auto()  # another patch or CUDA for the same release
    CHOICE = auto()  # of a release or a Python that the user left open
    FLOOR = auto()
    COMPILER = auto()
    REQUEST = auto()
    DATE = auto()  # on every package
    RELEASE = auto()


@dataclass(frozen=True)
class Remedy:
    size: Size
    proposal: Change | Attempt


def remedies(case: Case) -> Iterator[Remedy]:
    for size, kinds, rule in RULES:
        if case.failure.kind in kinds and case.failure.kind in case.freedom.kinds:
            for proposal in rule(case):
                yield Remedy(size, proposal)


def earlier_patch(case: Case) -> Iterator[Attempt]:
    """A mirror may not have the newest yet."""
    for plan in alternatives.earlier_patches(case.attempt.plan):
        yield replace(case.attempt, plan=plan, missing_patch=case.attempt.plan.choice.tensorflow)


def patch_below_a_ceiling(case: Case) -> Iterator[Attempt]:
    wanted = case.failure.tensorflow_wanted
    if case.attempt.plan.choice.version not in wanted:
        for plan in alternatives.earlier_patches(case.attempt.plan):
            if plan.choice.version in wanted:
                yield replace(case.attempt, plan=plan, why_moved=case.failure.reason)


def users_own_companion(case: Case) -> Iterator[Attempt]:
    attempt = case.attempt
    lines = attempt.request.all_lines()
    limited = {line.name for line in lines if line.specifier} - {line.name for line in lines if line.is_pinned}
    held = {name for name, companion in attempt.plan.choice.companions.items() if companion.limit}
    if clashing := (held - attempt.free_companions) & limited & case.failure.packages:
        yield replace(attempt, free_companions=attempt.free_companions | clashing)


def torchs_cuda(case: Case) -> Iterator[Attempt]:
    """Let TensorFlow take the NVIDIA libraries that a PyTorch pins."""
    attempt = case.attempt
    is_early = case.failure.kind is Kind.EARLY_TORCH
    if (is_early or case.failure.nvidia_user) and not variants.is_beside_torch(attempt.plan.choice):
        for choice in variants.beside_torch(attempt.plan):
            yield replace(attempt, plan=replace(attempt.plan, choice=choice))
    if is_early:
        yield _accepting(case)


def another_choice(case: Case) -> Iterator[Attempt]:
    """The next release or Python. Those that the packages are known to ask for go first."""
    attempt = case.attempt
    failures = [past.failure for past in case.history]

    def misfits(plan: Plan) -> int:
        releases = sum(plan.choice.version not in failure.tensorflow_wanted for failure in failures)
        pythons = [failure.pythons_wanted for failure in failures if failure.pythons_wanted is not None]
        return releases + sum(plan.choice.python not in wanted for wanted in pythons)

    why = attempt.why_moved or case.failure.reason
    if attempt.limits:
        why = next(past.failure.reason for past in reversed(case.history) if past.failure.kind is Kind.HELD_BACK)
    for plan in sorted(_choices(attempt), key=misfits):
        other = replace(
            attempt, plan=plan, why_moved=why, compiling=False, free_companions=frozenset(), missing_patch=None
        )
        if other.key not in case.tried:
            yield other  # Only one, since its own failure may tell which to take after it.
            return


def the_projects_own_release(case: Case) -> Iterator[Attempt]:
    """Its metadata can be computed as it is built, and then says more than could be read from its files."""
    wanted = case.failure.tensorflow_wanted
    if (
        case.project
        and case.freedom.project_name in case.failure.packages
        and case.attempt.plan.choice.version not in wanted
    ):
        for plan in [plan for plan in case.freedom.releases if plan.choice.version in wanted][:1]:
            yield Attempt.of(plan, f"moved to TensorFlow {plan.choice.release}: {case.failure.reason}")


def newer_version(case: Case) -> Iterator[Attempt]:
    """No package should lose years of its own progress, only to have a wheel or to keep the newest TensorFlow."""
    attempt = case.attempt
    for floor in case.failure.floors:
        pythons = floor.pythons if attempt.pythons is None else floor.pythons & attempt.pythons
        raised = replace(attempt, limits=(*attempt.limits, floor.requirement), pythons=pythons, compiling=False)
        if attempt.plan.choice.python in pythons:
            yield raised
        elif plans := _choices(raised):
            yield replace(raised, plan=plans[0], why_moved=case.failure.reason)
    yield _accepting(case)


def compile_it(case: Case) -> Iterator[Attempt]:
    yield replace(case.attempt, compiling=True)


def without_the_project(case: Case) -> Iterator[Attempt]:
    """Its metadata mostly repeats the limits that have to be loosened, so those are settled without it first."""
    if case.project is None:
        return
    attempt = case.attempt
    if Kind.WITHOUT_PROJECT not in attempt.accepted:
        yield replace(attempt.after(Change(drop=(case.project,))), set_aside=case.project)
        return
    settled = next(past for past in reversed(case.history) if past.failure.kind is Kind.WITHOUT_PROJECT)
    without = settled.attempt
    loosened = {requirement.parse(line).name for change in without.changes for line in change.add}
    pins = [f"{name}=={version}" for name, version in settled.failure.versions.items() if name in loosened]
    if not set(pins) <= set(attempt.request.overrides):
        overridden = attempt.after(Change(settings={"overrides": (*attempt.request.overrides, *pins)}))
        yield replace(overridden, accepted=attempt.accepted)
        return
    note = f"the project is not installed, so run it from its folder: {case.failure.reason}"
    yield replace(without, set_aside=None, notes=(*without.notes, note))


def with_the_project_again(case: Case) -> Iterator[Attempt]:
    assert case.attempt.set_aside is not None
    whole = case.attempt.after(Change(add=(case.attempt.set_aside,)))
    yield replace(whole, set_aside=None, accepted=frozenset([Kind.WITHOUT_PROJECT]))


def first_version(case: Case) -> Iterator[Attempt]:
    """A date that has to stay cannot mean to rule out a package which is asked for, and is younger. A pin is exempt."""
    attempt = case.attempt
    as_of = case.freedom.options.as_of
    if not as_of:
        return
    for name in sorted(case.failure.unavailable):
        dates = case.freedom.upload_dates(name)
        is_limited = any(line.name == name and line.specifier for line in attempt.request.all_lines())
        if dates and min(dates.values()).isoformat() > as_of and not is_limited:
            pin = f"{name}=={min(dates, key=dates.__getitem__)}"
            yield replace(attempt, exempt=(*attempt.exempt, pin))


def unfollow(case: Case) -> Iterator[Change]:
    """uv and Poetry do not know all that TensorFlow needs. One pin at a time goes, and failing that all of them."""
    request = case.attempt.request
    pins = [line for line in request.constraints if line in request.followed]
    blamed = [line for line in pins if requirement.parse(line).name in case.failure.packages]
    for lines in filter(None, [*([line] for line in blamed), blamed]):
        why = f"not following {some(lines)} of {request.followed[lines[0]]}: {case.failure.reason}"
        yield Change(lift=tuple(lines), why=why)


def lift_records(case: Case) -> Iterator[Change]:
    """What a lock or a freeze recorded, and the date, say less of what the code needs than its requirements do."""
    if case.project:
        return
    request = case.attempt.request
    options = case.freedom.options
    recorded = [requirement.parse(line) for line in request.constraints if line not in options.constraints]
    if limits := [str(line) for line in recorded if _is_limit_on(line, case.failure.packages)]:
        yield Change(lift=tuple(limits), why=f"left out the recorded {some(limits)}, which cannot be met")
    if _is_too_early(case):
        yield _later_date(case, datetime.date.fromisoformat(request.as_of or ""))


def loosen(case: Case) -> Iterator[Change]:
    """Somebody else's requirements, the smallest loss first."""
    if case.project:
        return
    failure = case.failure
    unlimited = [line for line in case.blamed if not line.specifier]
    for line in unlimited:
        if line.name in failure.unavailable and not (_is_too_early(case) and case.freedom.upload_dates(line.name)):
            yield Change(drop=(str(line),), why=f"left out {line.name}, which cannot be had: {failure.reason}")
    for line in sorted(case.blamed, key=lambda line: not line.is_pinned):
        for looser in _looser(line):
            yield Change(drop=(str(line),), add=(str(looser),), why=f"loosened {line} to {looser}: {failure.reason}")
    pythons = case.attempt.request.requires_python
    if failure.about_python and pythons and not case.freedom.options.requires_python:
        yield Change(settings={"requires_python": None}, why=f"went outside Python {pythons}: {failure.reason}")
    for line in unlimited:
        if case.origin(line) is Origin.IMPORTED:
            yield Change(drop=(str(line),), why=f"left out {line.name}, which the code imports: {failure.reason}")


def another_release(case: Case) -> Iterator[Attempt]:
    if any(case.origin(line) is Origin.REMEDY for line in case.attempt.request.wanted()):
        return
    names = [name for past in case.history for name in past.failure.names]
    plans = [plan for plan in case.freedom.releases if import_rules.has_names(plan, names)]
    first = case.history[0]
    old = first.attempt.plan.choice.tensorflow
    for plan in plans[:_RELEASES_TRIED]:
        if plan.choice != case.attempt.usual.choice:
            yield Attempt.of(plan, f"moved from TensorFlow {old} to {plan.choice.tensorflow}: {first.failure.reason}")


Rule = Callable[[Case], Iterator[Change | Attempt]]

# Among remedies of one size, those of the earlier failure go first, and then this order holds.
RULES: Sequence[tuple[Size, Sequence[Kind], Rule]] = (
    (Size.CORRECTION, [Kind.NO_PATCH], earlier_patch),
    (Size.CORRECTION, [Kind.CONFLICT], users_own_companion),
    (Size.CORRECTION, [Kind.CONFLICT], first_version),
    (Size.VARIANT, [Kind.CONFLICT], patch_below_a_ceiling),
    (Size.VARIANT, [Kind.CONFLICT, Kind.EARLY_TORCH], torchs_cuda),
    (Size.CHOICE, UNSOLVED, another_choice),
    (Size.CHOICE, [Kind.CONFLICT], the_projects_own_release),
    (Size.FLOOR, [Kind.HELD_BACK], newer_version),
    (Size.COMPILER, [Kind.NEEDS_COMPILER], compile_it),
    (Size.REQUEST, UNSOLVED, unfollow),
    (Size.REQUEST, [Kind.BUILD, Kind.CONFLICT], build_rules.without_the_extra),
    (Size.REQUEST, UNSOLVED, without_the_project),
    (Size.REQUEST, [Kind.WITHOUT_PROJECT], with_the_project_again),
    (Size.REQUEST, UNSOLVED, lift_records),
    (Size.REQUEST, UNSOLVED, loosen),
    (Size.REQUEST, [Kind.BUILD, Kind.CONFLICT], build_rules.without_the_unbuildable),
    (Size.REQUEST, [Kind.IMPORT], import_rules.keras_2),
    (Size.REQUEST, [Kind.IMPORT], import_rules.missing_package),
    (Size.REQUEST, [Kind.IMPORT], import_rules.opencv_without_windows),
    (Size.REQUEST, [Kind.IMPORT], import_rules.native_package),
    (Size.REQUEST, [Kind.IMPORT], import_rules.withdrawn_name),
    (Size.REQUEST, [Kind.IMPORT], import_rules.the_package_that_drifted),
    (Size.REQUEST, [Kind.IMPORT], import_rules.another_python),
    (Size.DATE, [Kind.IMPORT], import_rules.day_of_the_package),
    (Size.RELEASE, [Kind.IMPORT], import_rules.release_with_the_name),
    (Size.RELEASE, UNSOLVED, another_release),
)


def _accepting(case: Case) -> Attempt:
    return replace(case.attempt, accepted=case.attempt.accepted | {case.failure.kind})


def _choices(attempt: Attempt) -> list[Plan]:
    plans = attempt.open_choices()
    return [plan for plan in plans if attempt.pythons is None or plan.choice.python in attempt.pythons]


def _is_limit_on(line: Requirement, packages: frozenset[str]) -> bool:
    return line.name in packages and line.place is None


def _looser(line: Requirement) -> Iterator[Requirement]:
    """A pin first becomes its minor series, then a floor. Anything else loses its limits."""
    parts = list(line.specifier)
    if not parts:
        return
    if line.is_pinned and len(parts) == 1 and (series := re.match(r"(\d+\.\d+)\.\d", parts[0].version)):
        yield replace(line, specifier=SpecifierSet(f"=={series[1]}.*"))
        yield replace(line, specifier=SpecifierSet(f">={series[1]}"))
        return
    floors = [part for part in parts if part.operator in ("==", "~=") or (part.operator[0] == ">" and len(parts) > 1)]
    limit = f">={floors[0].version.removesuffix('.*').partition('+')[0]}" if floors else ""
    yield replace(line, specifier=SpecifierSet(limit))


def _is_too_early(case: Case) -> bool:
    """Whether a date that may be moved has a part in it. uv does not say so where the date hides every version."""
    as_of = case.attempt.request.as_of
    if not as_of or case.freedom.options.as_of:
        return False
    days = [day for name in case.failure.unavailable for day in case.freedom.upload_dates(name).values()]
    return case.failure.about_date or any(day.isoformat() > as_of for day in days)


def _later_date(case: Case, day: datetime.date) -> Change:
    """The first day on which a package that has a part in the failure can be had; failing that, a year later."""
    days = []
    for line in case.attempt.request.wanted():
        if line.name and _is_limit_on(line, case.failure.packages):
            dates = case.freedom.upload_dates(line.name)
            days.append(min((dates[version] for version in line.specifier.filter(dates)), default=day))
    later = min((other for other in days if other > day), default=day + datetime.timedelta(days=365))
    if later >= datetime.date.today():
        return Change(settings={"as_of": None}, why=f"left out the date {day}, since some packages are newer")
    newer = some(sorted(case.failure.unavailable)) or "some packages"
    why = f"moved the date from {day} to {later}, since it is too early for {newer}"
    return Change(settings={"as_of": later.isoformat()}, why=why)
