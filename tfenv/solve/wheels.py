"""Chooses Python packages with uv, for any platform and Python, so that a compiler is the last resort."""

from __future__ import annotations

import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any, cast

from packaging.markers import Environment
from packaging.pylock import Pylock, PylockSelectError, PylockValidationError

from tfenv import paths, process
from tfenv.catalog import aliases, frameworks, platforms
from tfenv.dotted import numbers
from tfenv.engines import own_indexes, uv
from tfenv.engines.build_report import BuildReport
from tfenv.engines.uv_report import LOGGING, UvReport
from tfenv.errors import FetchError, InstallError
from tfenv.failure import Failure, Kind
from tfenv.locks import pylock
from tfenv.locks.package import Package
from tfenv.net import indexes
from tfenv.net.fetch import OFFLINE_HINT, Store
from tfenv.paths import sha256_of
from tfenv.resolve.plan import Choice
from tfenv.solve import index_metadata, pythons
from tfenv.solve.place_metadata import Reader
from tfenv.solve.places import Places, keep_download
from tfenv.spec import requirement
from tfenv.textfile import parse_toml
from tfenv.wording import some

_UNKNOWN_HASH = "0" * 64


@dataclass(frozen=True, kw_only=True)
class Job:
    choice: Choice
    glibc: str
    requirements: Sequence[str]
    constraints: Sequence[str] = ()
    overrides: Sequence[str] = ()
    prefer: Sequence[Package] = ()
    met: Sequence[str] = ()  # the requirements that `prefer` is the solution of
    as_of: str | None = None
    later_dates: Mapping[str, str | None] = field(default_factory=dict)  # by package; None is no limit
    dependencies: bool = True
    compiling: bool = True  # whether a package that has wheels only for other Pythons may be built from source
    sources: bool = False  # whether source packages are allowed at all
    wheels_only: frozenset[str] = frozenset()  # and the packages for which they are not
    mended: Sequence[index_metadata.Mended] = ()


@dataclass(frozen=True)
class Solution:
    packages: list[Package]
    warnings: list[str]
    job: Job  # with what was learnt on the way


@dataclass(frozen=True)
class _Unbuilt:
    report: UvReport
    error: InstallError | None  # of tfenv's own try, with more tools


def solve_wheels(store: Store, job: Job, places: Places | None = None) -> Solution:
    """Wheels alone are tried first, which runs nobody's code. Failing that, source packages are allowed.

    A package that has compiled wheels is then held to them, unless no version with one will do.
    """
    places = places or Places(store)
    solution = _solve(store, replace(job, sources=job.sources or _surely_needs_sources(store, job)), places)
    accepted = {package.name for package in job.prefer if package.is_source} | {*store.client.sources.finder.no_binary}
    while ":all:" not in accepted:
        sources = [item for item in solution.packages if item.is_source and not item.source]
        package = next((item for item in sources if item.name not in accepted), None)
        if package is None:
            break
        accepted.add(package.name)
        wheels = _compiled_wheels(store, job, package.name)
        if not wheels:
            continue
        held = replace(solution.job, wheels_only=solution.job.wheels_only | {package.name})
        try:
            solution = _solve(store, held, places)
        except FetchError as error:
            if error.failure is None:
                raise
            if not job.compiling and (own := [file for file in wheels if file.version == package.version]):
                raise _needs_compiler(job, package, own, error.failure) from None
    return solution


def _solve(store: Store, job: Job, places: Places) -> Solution:
    """Each further run only tells uv what the last one showed it to lack. None changes what is asked for."""
    warnings = []
    dateless: set[str] = set()
    unbuildable = None
    lines = [*job.requirements, *job.constraints, *job.overrides]
    reader = Reader(places=places, choice=job.choice, lines=lines, likely=lambda: _likely(store, job, places, None))
    reader.read_ahead()
    while True:
        result = run_uv(store, job, places)
        report = UvReport(result.stderr)
        mended, build_error = _mend(store, job, places, report)
        if mended:
            job = replace(job, mended=[*job.mended, mended])
            continue
        if not result.code:
            break
        is_a_places_fault = BuildReport(result.stderr).is_failure and not report.unbuilt
        if is_a_places_fault and reader.read_all(report.unbuilt_places):
            continue
        undated = report.undated - job.later_dates.keys()
        if undated and job.as_of and _has_no_dates(store, job):
            warnings.append(f"the index gives no dates, so {job.as_of} limits no package")
            job = replace(job, as_of=None, later_dates={})
        elif undated:
            dateless |= undated
            job = replace(job, later_dates={**job.later_dates, **dict.fromkeys(undated)})
        elif report.wants_sources and not job.sources:
            job = replace(job, sources=True)
        elif broken := report.unbuildable - job.wheels_only:
            # uv gives up at a source package that will not build, though another version may have a wheel.
            job = replace(job, wheels_only=job.wheels_only | broken)
            unbuildable = unbuildable or _Unbuilt(report, build_error)
        else:
            raise _error(store, job, report, unbuildable)
    if dateless:
        warnings.append(f"the index gives no dates for {some(sorted(dateless), 10)}, so the date is no limit there")

    try:
        packages = chosen_files(store, job)
    except PylockSelectError as error:
        if numbers(platforms.OLDEST_GLIBC) < numbers(job.glibc) < numbers(platforms.USUAL_GLIBC):
            return _solve(store, replace(job, glibc=platforms.OLDEST_GLIBC), places)
        names = frozenset(requirement.parse(line).name or "" for line in (*job.requirements, *job.constraints))
        failure = Failure(
            kind=Kind.CONFLICT, reason=str(error), packages=names, about_python=True, about_tensorflow=True
        )
        raise _unsolved(job, failure, str(error)) from None
    chosen = {(package.name, package.version) for package in packages}
    warnings += [item.note for item in job.mended if item.note and (item.name, item.version) in chosen]
    return Solution([places.shareable(package) for package in packages], warnings + UvReport(result.stderr).yanked, job)


def _mend(
    store: Store, job: Job, places: Places, report: UvReport
) -> tuple[index_metadata.Mended | None, InstallError | None]:
    """The first version that uv could not read, and tfenv can. Otherwise, why the last could not be built."""
    known = {(item.name, item.version) for item in job.mended}
    unread = [*report.rejected, *(report.unbuilt if BuildReport(report.stderr).is_failure else ())]
    failed = None
    for name, version in (pin for pin in unread if pin not in known):
        try:
            likely = partial(_likely, store, job, places, name)
            if mended := index_metadata.read(store, job.choice, name, version, likely):
                return mended, None
        except InstallError as error:
            if error.failure is None:
                raise
            failed = error
    return None, failed


def _likely(store: Store, job: Job, places: Places, unread: str | None) -> list[Package]:
    """The solution without that package and without any place, or failing that TensorFlow's own."""

    def named(lines: Sequence[str]) -> list[str]:
        return [str(item) for item in map(requirement.parse, lines) if not item.place and item.name != unread]

    others = named(job.requirements)
    limits = [str(replace(requirement.parse(line), extras=())) for line in others]
    rest = replace(job, constraints=[*named(job.constraints), *limits], overrides=named(job.overrides))
    for lines in (others, [f"{job.choice.distribution}=={job.choice.tensorflow}"]):
        if len(lines) >= len(job.requirements):  # It would meet the same package, and come here again.
            continue
        try:
            return _solve(store, replace(rest, requirements=lines), places).packages
        except FetchError as error:
            if error.failure is None:
                raise
    return []


def _has_no_dates(store: Store, job: Job) -> bool:
    """Whether there is one index, and it has none. uv would name its packages a few at a time."""
    if len(store.client.indexes) - len(store.client.local_indexes) > 1:
        return False
    return not any(file.uploaded for file in indexes.first_files(store.client, job.choice.distribution))


def _error(store: Store, job: Job, last: UvReport, unbuildable: _Unbuilt | None) -> FetchError:
    choice = job.choice
    report = unbuildable.report if unbuildable else last
    if last.is_offline or report.is_offline:
        message = f"--offline was given, but the cache lacks the index's pages to solve {choice}"
        return FetchError("offline", message, found=last.summary, hints=[OFFLINE_HINT])
    if last.was_refused:
        return _unsolved(job, None, last.summary, ["check the login for that index, and that it may have the package"])
    if not (last.is_conflict or last.is_build_failure):
        return _unsolved(job, None, last.summary)
    for name in () if store.client.offline or store.client.sources.finder.no_index else last.unlisted:
        indexes.first_files(store.client, name)  # To uv, a proxy's error page is a package with no files. This raises.

    pin = f"{choice.distribution}=={choice.tensorflow}"
    failure = report.failure(pin)
    found = report.summary
    hints = ["loosen or remove the extra packages that it names"] if report.is_conflict else []
    if job.as_of and (failure.about_date or failure.unavailable):
        hints.append(f"only packages up to {job.as_of} are looked at; --as-of moves that date")
    if unbuildable:
        account = BuildReport(report.stderr).account(some(report.unbuildable))
        if (error := unbuildable.error) and error.failure:
            account = error.failure.unbuildable
            found = f"{error.message}\n{error.found}"
            hints += error.hints
        packages = failure.packages | last.failure(pin).packages
        failure = replace(failure, reason=account, packages=packages, about_tensorflow=True)
        failure = replace(failure, unbuildable=account, needed_by=report.needed_by)
    if choice.stack and failure.nvidia_user:
        return _framework_conflict(choice, failure)
    for name, limit in choice.recipe.pins.items():
        if name in failure.packages and not unbuildable:
            hints.append(f"tfenv's limit {name}{limit.limit} is there because {limit.why}")
    return _unsolved(job, failure, found, hints)


def _unsolved(job: Job, failure: Failure | None, found: str, hints: Sequence[str] = ()) -> FetchError:
    message = f"cannot solve the packages for {job.choice}"
    return FetchError("solve-failed", message, found=found, hints=hints, failure=failure)


def _needs_compiler(job: Job, package: Package, wheels: Sequence[indexes.File], conflict: Failure) -> FetchError:
    tags = {file.filename.split("-")[-3] for file in wheels}
    reason = f"{package.name}=={package.version} has no wheels for Python {job.choice.python}"
    wanted = frozenset(python for python in platforms.PYTHONS if f"cp{python.replace('.', '')}" in tags)
    failure = replace(conflict, kind=Kind.NEEDS_COMPILER, reason=reason, about_python=True, pythons_wanted=wanted)
    return _unsolved(job, failure, reason)


def _framework_conflict(choice: Choice, failure: Failure) -> FetchError:
    package = failure.nvidia_user
    needs = f"CUDA {numbers(choice.cuda or '')[0]} and cuDNN {choice.recipe.cudnn_rule(choice.platform)}"
    found = f"no allowed {package} suits TensorFlow {choice.release} and the machine, which need {needs}"
    hints = [frameworks.advice()] if package == "torch" else []
    hints.append(f"take a CPU build of {package} from its own index, pass --cpu, or use two environments")
    message = f"{package} would replace the NVIDIA libraries of TensorFlow {choice.release}"
    failure = replace(failure, reason=found, about_python=False, about_tensorflow=True)
    return FetchError("framework-conflict", message, found=found, hints=hints, failure=failure)


def _surely_needs_sources(store: Store, job: Job) -> bool:
    """A date counts too: many packages of the past had no wheel, and an older version with one is the wrong answer."""
    wanted = map(requirement.parse, (*job.requirements, *job.constraints, *job.overrides))
    by_place = any(item.place and ".whl" not in item.place for item in wanted)
    locked = any(package.is_source for package in job.prefer)
    return bool(by_place or locked or job.as_of or store.client.sources.finder.no_binary)


def _compiled_wheels(store: Store, job: Job, name: str) -> list[indexes.File]:
    """Those of the package, up to the job's date, that are for this platform and any Python."""
    systems = {tag.platform for tag in platforms.wheel_tags(job.choice.platform, job.choice.python, job.glibc)}
    systems.discard("any")
    last_day = job.later_dates.get(name, job.as_of)
    wheels = []
    for file in indexes.first_files(store.client, name):
        in_time = not (last_day and file.uploaded) or str(file.uploaded) <= last_day
        if in_time and any(system in file.filename for system in systems) and file.version:
            wheels.append(file)
    return wheels


def run_uv(store: Store, job: Job, places: Places) -> process.Result:
    """`uv pip compile`, which leaves its answer in the scratch folder."""
    choice = job.choice
    scratch = store.cache.scratch
    finder = store.client.sources.finder
    alias_wheels = aliases.wheels(choice.distribution, choice.tensorflow, choice.platform, scratch / "aliases")
    paths.write_all(dict(alias_wheels.values()))
    lines = {
        name: [places.line(requirement.parse(line), choice.python) for line in listed]
        for name, listed in (("in.txt", job.requirements), ("limits.txt", job.constraints), ("over.txt", job.overrides))
    }
    lines["in.txt"] += [f"--find-links {page}" for page in places.find_links()]
    lines["limits.txt"] += [f"{name} @ {wheel.as_uri()}" for name, (wheel, _) in alias_wheels.items()]
    paths.write_all({scratch / name: "\n".join(listed) for name, listed in lines.items()})
    # uv keeps the versions in its output file where it can.
    preferred = [replace(item, url=None, index=None, groups=()) for item in job.prefer if item.source is None]
    paths.write(scratch / "pylock.toml", pylock.document(preferred, {}))

    # uv has no name for a glibc between these two. It is given the newer, and its answer is then checked.
    glibc = job.glibc if job.glibc == platforms.OLDEST_GLIBC else max(job.glibc, platforms.USUAL_GLIBC, key=numbers)
    command: list[str | Path] = ["pip", "compile", "in.txt", "-c", "limits.txt", "--overrides", "over.txt"]
    command += ["-o", "pylock.toml", "--no-sources", "--python-version", platforms.full_version(choice.python)]
    command += ["--python", pythons.builder(store, choice.python) if job.sources else sys.executable]
    command += ["--python-platform", platforms.uv_platform(choice.platform, glibc)]
    wheels_only = (
        {choice.distribution, *alias_wheels, *job.wheels_only, *finder.only_binary} if job.sources else {":all:"}
    )
    command += [f"--only-binary={name}" for name in sorted(wheels_only)]
    command += [f"--no-binary={name}" for name in finder.no_binary]
    if job.as_of:
        command.append(f"--exclude-newer={job.as_of}T23:59:59Z")
        for name, day in job.later_dates.items():
            command.append(f"--exclude-newer-package={name}=" + (f"{day}T23:59:59Z" if day else "false"))
    for flag, wanted in (
        ("--no-index", finder.no_index),
        ("--prerelease=allow", finder.pre),
        ("--no-deps", not job.dependencies),
    ):
        if wanted:
            command.append(flag)
    store.client.mention_unused_settings()
    missing = own_indexes.before_solving(store, choice, job.requirements)
    config = {"dependency-metadata": [item.for_uv() for item in job.mended]} if job.mended else {}
    result = uv.run_building(store.cache, *command, client=store.client, env=LOGGING, config=config)
    if result.code:
        own_indexes.raise_if_unreachable(store.client, result.stderr, missing)
    uv.raise_if_refused(store.client, result)
    return result


def chosen_files(store: Store, job: Job) -> list[Package]:
    """Raises PylockSelectError if a package has no file for the platform."""
    choice = job.choice
    data = parse_toml((store.cache.scratch / "pylock.toml").read_text(encoding="utf-8"))
    data.pop("requires-python", None)
    others = aliases.wheels(choice.distribution, choice.tensorflow, choice.platform, Path())
    data["packages"] = [entry for entry in data.get("packages", []) if entry["name"] not in others]
    for entry in data["packages"]:
        _keep_allowed_files(store, entry)
    versions = {entry["name"]: entry.get("version") for entry in data["packages"]}
    try:
        selected = Pylock.from_dict(data).select(
            environment=cast(Environment, platforms.markers(choice.platform, choice.python)),
            tags=platforms.wheel_tags(choice.platform, choice.python, job.glibc),
        )
        return [
            _with_hash(store, pylock.package_of(entry.name, versions[entry.name], file)) for entry, file in selected
        ]
    except (PylockValidationError, ValueError) as error:
        raise FetchError("solve-failed", "the index offers a file that cannot be locked", found=str(error)) from None


def _keep_allowed_files(store: Store, entry: dict[str, Any]) -> None:
    """Keep the files that the user's own hashes allow, if any. Newer builds go first, since the first wins a tie."""
    files = [*entry.get("wheels", []), *(entry[key] for key in ("sdist", "archive") if key in entry)]
    for file in files:
        file["hashes"] = {"sha256": file.get("hashes", {}).get("sha256", _UNKNOWN_HASH)}
    allowed = store.client.sources.hashes.get(entry["name"], ())
    if any(file["hashes"]["sha256"] in allowed for file in files):
        entry["wheels"] = [file for file in entry.get("wheels", []) if file["hashes"]["sha256"] in allowed]
    entry.get("wheels", []).sort(key=lambda file: _build_number(file.get("url") or file["path"]), reverse=True)
    if not entry.get("wheels"):
        entry.pop("wheels", None)


def _build_number(address: str) -> tuple[int, ...]:
    parts = address.rpartition("/")[2].split("-")
    return numbers(parts[2])[:1] if len(parts) == 6 else ()


def _with_hash(store: Store, package: Package) -> Package:
    """Some mirrors publish only MD5, and a folder of wheels no hash at all."""
    if package.sha256 != _UNKNOWN_HASH:
        return package
    path = requirement.local_path(package.url or package.filename, store.cache.scratch)
    if path:
        return replace(package, sha256=sha256_of(path))
    kept = keep_download(store, store.client.remember(package.url or ""), package.filename)
    return replace(package, sha256=kept.parent.name, size=kept.stat().st_size)
