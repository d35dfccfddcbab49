"""Chooses Python packages with uv, for any platform and Python, so that a compiler is the last resort."""

from __future__ import annotations

import re
from dataclasses import replace

from packaging.pylock import PylockSelectError
from packaging.utils import canonicalize_name

from tfenv.catalog import platforms
from tfenv.dotted import numbers
from tfenv.net import indexes
from tfenv.net.fetch import Store
from tfenv.solve import failures, picking, uv_compile
from tfenv.solve.failures import NeedsCompilerError, NoSolutionError
from tfenv.solve.job import Job, Solution
from tfenv.solve.places import Places
from tfenv.spec import requirement

_WANTS_SOURCE = re.compile(
    r"no usable wheels|has no wheels|have no wheels|Wheels are required|source distributions .* disabled"
)
_UNBUILDABLE = re.compile(r"Failed to (?:download and )?build `([\w.-]+)==")
_UNDATED = re.compile(r"([\w.]+?)-\d\S* is missing an upload date")
_YANKED = re.compile(r"warning: `(\S+)` is yanked(?: \(reason: \"(.*)\"\))?")


def solve_wheels(store: Store, job: Job, places: Places | None = None) -> Solution:
    """Wheels alone are tried first, which runs nobody's code. Failing that, source packages are allowed.

    A package that has compiled wheels is then held to them, unless no version with one will do.
    """
    places = places or Places(store)
    solution = _solve(store, replace(job, sources=job.sources or _surely_needs_sources(store, job)), places)
    accepted = {package.name for package in job.prefer if package.is_source} | {*store.client.sources.finder.no_binary}
    while ":all:" not in accepted:
        sources = [
            item for item in solution.packages if item.is_source and not item.source and item.name not in accepted
        ]
        if not sources:
            break
        package = sources[0]
        accepted.add(package.name)
        if versions := _compiled_versions(store, job, package.name):
            try:
                solution = _solve(
                    store, replace(solution.job, wheels_only=solution.job.wheels_only | {package.name}), places
                )
            except NoSolutionError:
                if package.version in versions and not job.compiling:
                    found = f"{package.name}=={package.version} has no wheels for Python {job.choice.python}"
                    raise NeedsCompilerError(
                        "solve-failed", f"cannot solve the packages for {job.choice}", found=found
                    ) from None
    return solution


def _solve(store: Store, job: Job, places: Places) -> Solution:
    warnings, unbuildable = [], None
    while (result := uv_compile.run(store, job, places)).code:
        undated = {canonicalize_name(name) for name in _UNDATED.findall(result.stderr)} - job.later_dates.keys()
        broken = {canonicalize_name(name) for name in _UNBUILDABLE.findall(result.stderr)} - job.wheels_only
        if undated:
            warnings += [
                f"the index gives no dates for {name}, so the date does not limit it" for name in sorted(undated)
            ]
            job = replace(job, later_dates={**job.later_dates, **dict.fromkeys(undated)})
        elif not job.sources and _WANTS_SOURCE.search(result.stderr):
            job = replace(job, sources=True)
        elif broken:  # uv gives up at a source package that will not build, though another version may have a wheel.
            job, unbuildable = replace(job, wheels_only=job.wheels_only | broken), unbuildable or result
        else:
            raise failures.from_report(job, (unbuildable or result).stderr)
    for pin, why in _YANKED.findall(result.stderr):
        warnings.append(f"{pin} was yanked from its index" + (f": {why}" if why else ""))

    try:
        packages = picking.chosen_files(store, job)
    except PylockSelectError as error:
        if numbers(platforms.OLDEST_GLIBC) < numbers(job.glibc) < numbers(platforms.USUAL_GLIBC):
            return _solve(store, replace(job, glibc=platforms.OLDEST_GLIBC), places)
        raise NoSolutionError("solve-failed", f"cannot solve the packages for {job.choice}", found=str(error)) from None
    return Solution([places.shareable(package) for package in packages], warnings, job)


def _surely_needs_sources(store: Store, job: Job) -> bool:
    """A date counts too: many packages of the past had no wheel, and an older version with one is the wrong answer."""
    wanted = map(requirement.parse, (*job.requirements, *job.constraints, *job.overrides))
    by_place = any(item.place and ".whl" not in item.place for item in wanted)
    locked = any(package.is_source for package in job.prefer)
    return bool(by_place or locked or job.as_of or store.client.sources.finder.no_binary)


def _compiled_versions(store: Store, job: Job, name: str) -> set[str]:
    """The package's versions, up to the job's date, that have compiled wheels for this platform on any Python."""
    systems = {tag.platform for tag in platforms.wheel_tags(job.choice.platform, job.choice.python, job.glibc)}
    systems.discard("any")
    last_day = job.later_dates.get(name, job.as_of)
    versions = set()
    for file in indexes.first_files(store.client, name):
        in_time = not (last_day and file.uploaded) or str(file.uploaded) <= last_day
        if in_time and any(system in file.filename for system in systems) and file.version:
            versions.add(file.version)
    return versions
