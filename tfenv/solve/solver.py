"""Turns a plan into a lock, keeping the pins of an earlier lock wherever they still fit."""

from __future__ import annotations

import itertools
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from packaging.utils import canonicalize_name

from tfenv import backends
from tfenv.catalog import frameworks, platforms, recipes
from tfenv.credentials import redact
from tfenv.dotted import numbers
from tfenv.errors import FetchError, IncompatibleError
from tfenv.locks import fingerprints
from tfenv.locks.model import Lock
from tfenv.locks.package import PIP, Package
from tfenv.net import indexes
from tfenv.net.fetch import Store
from tfenv.resolve import metal
from tfenv.resolve.plan import Choice, Plan
from tfenv.solve import conda, dating, extending, own_wheel, runtime
from tfenv.solve.places import Places
from tfenv.solve.wheels import Job, Solution, solve_wheels
from tfenv.spec import requirement
from tfenv.spec.request import Request, hash_key


@dataclass(frozen=True)
class Solved:
    plan: Plan
    lock: Lock
    warnings: tuple[str, ...] = ()


def solve(
    store: Store,
    plan: Plan,
    base: Lock | None,
    *,
    upgrade: Collection[str] = (),
    limits: Sequence[str] = (),
    reuse_conda: bool = True,
    compiling: bool = True,
    free_companions: Collection[str] = (),
) -> Solved:
    """`base` gives the versions to prefer, apart from the packages named in `upgrade`. `limits` hold for this solve.

    Its conda packages are taken as they are where the needs are the same, unless `reuse_conda` is off.
    """
    request = plan.request
    base = base.rebased(request.root) if base else None
    places = Places(store, base, upgrade)
    plan, wheel_overrides = own_wheel.prepared(plan, places)
    choice = plan.choice
    kept = [package for package in base.whole_packages if package.name not in upgrade] if base else []
    glibc = _target_glibc(plan)
    conda_packages = conda.for_plan(store, plan, base if reuse_conda else None, kept, glibc=glibc, floor=_floor(choice))
    # conda's pip brings setuptools and wheel. A wheel over one of them would leave both half-installed.
    provided = {
        canonicalize_name(package.name): package.version
        for package in conda_packages
        if any(need.split()[0] == "python" for need in package.depends)
    }
    held = _companion_limits(plan, free_companions)
    job = Job(
        choice=choice,
        glibc=glibc,
        requirements=[*_core(choice), *map(str, request.wanted())],
        constraints=[*_limits(plan), *(f"{name}=={version}" for name, version in provided.items()), *limits],
        overrides=[*request.overrides, *wheel_overrides],
        compiling=compiling,
    )
    if base and base.as_of == request.as_of:
        job = replace(job, prefer=[package for package in kept if package.manager == PIP])
    if base and not (upgrade or limits) and (met := extending.lines_met_by(base, plan, glibc)) is not None:
        job = replace(job, met=[*_core(choice), *met])
    solution = _with_companions(store, job, places, request, held)
    wheels = [package for package in _with_groups(store, solution, places, request) if package.name not in provided]
    if choice.runtime:
        wheels.append(runtime.locked(store, choice, glibc, base))
    lock = _lock(plan, conda_packages, wheels)
    warnings = [*solution.warnings, *_companion_warnings(plan, lock, free_companions)]
    return Solved(plan, lock, tuple(warnings))


def all_lines(plan: Plan, free_companions: Collection[str]) -> list[str]:
    """Every requirement and limit that a solve of the plan starts from."""
    held = _companion_limits(plan, free_companions)
    return [*_core(plan.choice), *map(str, plan.request.wanted()), *_limits(plan), *held.values()]


def _lock(plan: Plan, conda_packages: Sequence[Package], wheels: Sequence[Package]) -> Lock:
    request = plan.request
    choice = plan.choice
    needed = [
        _floor(choice),
        platforms.glibc_needed(item.filename for item in wheels),
        conda.glibc_needed(conda_packages),
    ]
    lock = Lock(
        choice=choice,
        packages=(*conda_packages, *wheels),
        requested=tuple(map(redact, request.packages)),
        groups={name: tuple(map(redact, lines)) for name, lines in request.groups.items()},
        conda=request.conda,
        imports=request.imports,
        as_of=request.as_of,
        glibc=max(needed, key=numbers) if choice.platform.startswith("linux") else None,
        inputs=fingerprints.of_plan(plan),
        root=request.root,
    )
    for package in lock.packages:
        if package.name in choice.companions and choice.platform in choice.companions[package.name].not_on:
            message = f"the packages bring {package.name}, which installs on {choice.platform} but cannot load there"
            hint = "work inside WSL2 (`wsl --install`), and lock for linux-64"
            raise IncompatibleError("companion-no-wheel", message, hints=[hint])
    if wrong := against_hashes(lock, request):
        hint = "the index, or the file, has changed since the hashes were written; check it before you change them"
        message = f"{wrong[0].filename or wrong[0].name} has none of the hashes that its requirement allows"
        raise FetchError("hash-mismatch", message, found=f"sha256 {wrong[0].sha256 or 'none'}", hints=[hint])
    return lock


def passed_over(store: Store, lock: Lock) -> Iterator[str]:
    """A folder among this machine's indexes comes last, so a special build there can lose to the public one."""
    for index, package in itertools.product(store.client.local_indexes, lock.managed_by(PIP)):
        with suppress(FetchError):
            versions = {file.version or "" for file in indexes.project_files(store.client, package.name, index)}
            special = sorted(version for version in versions if "+" in version)
            if special and package.version not in versions:
                yield f"{package.name} {special[-1]} in {index} is passed over; --index puts that index first"


def against_hashes(lock: Lock, request: Request) -> list[Package]:
    """The lock's packages whose files the request's own `--hash` options do not allow."""
    if not request.hashes:
        return []
    by_place = {wanted.name: hash_key(wanted) for wanted in request.wanted() if wanted.place}
    wrong = []
    for package in lock.rebased(request.root).managed_by(PIP):
        keys = (package.name, redact(package.url or ""), by_place.get(package.name, ""))
        allowed = [value for key in keys for value in request.hashes.get(key, ())]
        if allowed and package.sha256 not in allowed:
            wrong.append(package)
    return wrong


def _core(choice: Choice) -> list[str]:
    """TensorFlow, and what every environment of this choice holds beside it."""
    recipe = choice.recipe
    lines = [f"{choice.distribution}=={choice.tensorflow}", *backends.of(choice).needs(choice.python).wheels]
    lines += recipes.stack(choice.stack).wheels if choice.stack else ()
    lines += [name for name, pin in recipe.pins.items() if pin.install]
    if choice.legacy_keras and recipe.keras2:
        lines.append(recipe.keras2)
    return lines


def _limits(plan: Plan) -> list[str]:
    choice = plan.choice
    lines = [name + pin.limit for name, pin in choice.recipe.pins.items()]
    if choice.stack:
        lines += [name + limit for name, limit in frameworks.limits(choice.recipe, choice.platform).items()]
    elif plugin := metal.limit(plan.request, choice.recipe, choice.platform):
        lines.append(plugin)
    return [*lines, *plan.request.constraints]


def _floor(choice: Choice) -> str:
    """The oldest glibc that TensorFlow and its CUDA run on."""
    build = (choice.recipe.gpu if choice.stack else choice.recipe.cpu)[choice.platform]
    stack = recipes.stack(choice.stack).glibc if choice.stack else None
    return max(filter(None, [platforms.OLDEST_GLIBC, build.glibc, stack]), key=numbers)


def _target_glibc(plan: Plan) -> str:
    """The oldest among the targets. Many packages have wheels only for the usual one, so an unknown counts as that."""
    oldest = min((target.glibc or platforms.USUAL_GLIBC for target in plan.targets), key=numbers)
    return max(oldest, _floor(plan.choice), key=numbers)


def _companion_limits(plan: Plan, free: Collection[str]) -> dict[str, str]:
    """Each companion is held to the release, unless the user has pinned it."""
    settled = {line.name for line in plan.request.all_lines() if line.is_pinned or line.place}.union(free)
    known = plan.choice.companions
    return {name: name + item.limit for name, item in known.items() if item.limit and name not in settled}


def _with_companions(store: Store, job: Job, places: Places, request: Request, limits: Mapping[str, str]) -> Solution:
    """Solve, with what each companion in the solution needs and does not say, such as tf-keras."""
    known = job.choice.companions
    asked = {wanted.name for wanted in request.wanted()}
    needs: set[str] = set()
    present = asked
    while True:
        needs |= {item.needs for name, item in known.items() if item.needs and name in present}
        whole = replace(
            job, requirements=[*job.requirements, *sorted(needs)], constraints=[*job.constraints, *limits.values()]
        )
        if request.as_of:
            core = [line for line in _core(job.choice) if requirement.parse(line).specifier]
            core += [line for name, line in limits.items() if name in needs or (name in asked and "<" not in line)]
            whole = dating.dated(store, whole, places, request.as_of, core)
        solution = extending.extended(store, whole, places) or solve_wheels(store, whole, places)
        present = {package.name for package in solution.packages}
        if all(item.needs in (None, *needs) for name, item in known.items() if name in present):
            return solution


def _companion_warnings(plan: Plan, lock: Lock, free: Collection[str]) -> Iterator[str]:
    release = plan.choice.release
    asked = {wanted.name for wanted in plan.request.wanted()}
    held = {package.name for package in lock.packages}
    for name, item in plan.choice.companions.items():
        if name in free:
            yield f"TensorFlow {release} goes with {name}{item.limit}, and your own limit wins"
        elif item.limit is None and name in held - asked:
            yield f"no version of {name} is made for TensorFlow {release}"


def _with_groups(store: Store, solution: Solution, places: Places, request: Request) -> list[Package]:
    """All groups are solved together, so that they can be installed together. This finds which needs what."""
    if not request.groups:
        return solution.packages
    grouped = {line for lines in request.groups.values() for line in lines} - set(request.packages)
    always = [line for line in solution.job.requirements if line not in grouped or line in _core(solution.job.choice)]
    pins = [f"{package.name}=={package.version}" for package in solution.packages if package.source is None]
    # A package that one group takes from a place is taken from there for every group that needs it.
    pins += [
        str(replace(wanted, editable=False, extras=())) for wanted in request.wanted() if wanted.place and wanted.name
    ]

    def names(lines: Sequence[str]) -> set[str]:
        job = replace(solution.job, requirements=[*always, *lines], constraints=[*solution.job.constraints, *pins])
        return {package.name for package in solve_wheels(store, job, places).packages}

    main = names([])
    members = {group: names(lines) - main for group, lines in request.groups.items()}
    return [
        replace(package, groups=tuple(group for group, needed in members.items() if package.name in needed))
        for package in solution.packages
    ]
