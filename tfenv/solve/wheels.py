"""Chooses Python packages with uv, for any platform and Python, and picks the one file that each needs."""

from __future__ import annotations

import re
import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, cast

from packaging.markers import Environment
from packaging.pylock import Pylock, PylockSelectError, PylockValidationError

from tfenv import paths, process
from tfenv.catalog import aliases, platforms
from tfenv.dotted import numbers
from tfenv.errors import FetchError
from tfenv.locks import pylock
from tfenv.locks.package import Package
from tfenv.resolve.plan import Choice
from tfenv.solve import pythons
from tfenv.solve.places import Places, keep_download
from tfenv.spec import requirement
from tfenv.store import indexes, uv
from tfenv.store.download import sha256_of
from tfenv.store.fetch import Store
from tfenv.textfile import parse_toml

_NO_WHEEL = re.compile(r"(?:Wheels are required for `|no usable wheels for )([\w.-]+)")
_OWN_SOURCE = re.compile(r"Building source distributions for `([\w.-]+)` is disabled")
_UNDATED = re.compile(r"([\w.]+?)-\d\S* is missing an upload date")
_YANKED = re.compile(r"warning: `(\S+)` is yanked(?: \(reason: \"(.*)\"\))?")
_NO_LIMIT = "9999-01-01"
_UNKNOWN_HASH = "0" * 64


class NoSolutionError(FetchError):
    """The requirements conflict, or a source package cannot be built. Another Python or release may do."""

    @property
    def reason(self) -> str:
        """The first sentence of uv's account."""
        text = " ".join((self.found or self.message).split()).rpartition("resolving dependencies")[2].lstrip(": ")
        return re.split(
            r", we can conclude|\. [A-Z]| hint:",
            text.removeprefix("error: ").removeprefix("cause: ").removeprefix("Because "),
        )[0][:300]

    @property
    def is_final(self) -> bool:
        """Whether a package that the user named does not exist, which no other choice can mend."""
        return bool(
            re.search(
                r"(not found in the \w+ (registry|locations)|no version of \S+) and you require (?!tensorflow)",
                self.found or "",
            )
        )

    @property
    def is_about_the_date(self) -> bool:
        return "exclude-newer" in (self.found or "")

    def lacks(self, name: str) -> bool:
        """Whether the trouble is that package itself: there is none, or none that can be installed."""
        forms = r"NAME was not found|no versions of NAME\b|build `NAME\b|NAME\S* ha(s|ve) no (usable )?wheels"
        return bool(re.search(forms.replace("NAME", re.escape(name)), self.found or ""))

    @property
    def is_about_python(self) -> bool:
        return bool(re.search(r"Python|wheels|build", self.found or ""))


class NeedsCompilerError(NoSolutionError):
    """A package has wheels for this platform, but none for this Python."""


@dataclass(frozen=True, kw_only=True)
class Job:
    choice: Choice
    glibc: str
    requirements: Sequence[str]
    constraints: Sequence[str] = ()
    overrides: Sequence[str] = ()
    prefer: Sequence[Package] = ()
    as_of: str | None = None
    later_dates: Mapping[str, str | None] = field(default_factory=dict)  # by package; None is no limit
    dependencies: bool = True
    compiling: bool = True  # whether a package that has wheels only for other Pythons may be built from source
    from_source: frozenset[str] = frozenset()  # packages known to have no wheel


@dataclass(frozen=True)
class Solution:
    packages: list[Package]
    warnings: list[str]
    job: Job  # with what was learnt on the way


def solve_wheels(store: Store, job: Job, places: Places | None = None) -> Solution:
    """Wheels only, so that no compiler is needed. A package is allowed from source once it proves to have no wheel."""
    places = places or Places(store)
    finder = store.client.request.finder
    source_only = store.source_only.setdefault((job.choice.tensorflow, job.as_of), set())
    locked_as_source = {item.name for item in job.prefer if item.is_source and not item.source}
    job = replace(job, from_source=job.from_source | source_only | locked_as_source)
    warnings, first_failure = [], None
    while (result := _compile(store, job, places)).code:
        first_failure = first_failure or result
        named = {requirement.parse(name).name or "" for name in _NO_WHEEL.findall(result.stderr)}
        lacking = named - job.from_source - {job.choice.distribution, *finder.only_binary}
        undated = {
            requirement.parse(name).name or "" for name in _UNDATED.findall(result.stderr)
        } - job.later_dates.keys()
        if undated:
            warnings += [
                f"the index gives no dates for {name}, so the date does not limit it" for name in sorted(undated)
            ]
            job = replace(job, later_dates={**job.later_dates, **dict.fromkeys(undated)})
        elif own_sources := set(_OWN_SOURCE.findall(result.stderr)) - job.from_source:
            job = replace(job, from_source=job.from_source | own_sources)  # a folder or repository with no name given
            first_failure = None
        elif lacking and ":all:" not in finder.only_binary:
            if not job.compiling and any(_is_compiled(store, job, name, result.stderr) for name in lacking):
                error = _failure(job, result, result)
                raise NeedsCompilerError(error.cause, error.message, found=error.found, hints=error.hints)
            if not job.compiling:
                source_only |= lacking
            job = replace(job, from_source=job.from_source | lacking)
        else:
            raise _failure(job, result, first_failure)
    warnings += [
        f"{pin} was yanked from its index" + (f": {why}" if why else "") for pin, why in _YANKED.findall(result.stderr)
    ]

    try:
        packages = _chosen_files(store, job)
    except PylockSelectError as error:
        if numbers(platforms.OLDEST_GLIBC) < numbers(job.glibc) < numbers(platforms.USUAL_GLIBC):
            return solve_wheels(store, replace(job, glibc=platforms.OLDEST_GLIBC), places)
        raise NoSolutionError("solve-failed", f"cannot solve the packages for {job.choice}", found=str(error)) from None
    return Solution([places.shareable(package) for package in packages], warnings, job)


def _compile(store: Store, job: Job, places: Places) -> process.Result:
    choice, scratch, finder = job.choice, store.cache.scratch, store.client.request.finder
    alias_wheels = aliases.wheels(choice.distribution, choice.tensorflow, choice.platform, scratch / "aliases")
    paths.write_all(dict(alias_wheels.values()))
    lines = {
        name: [places.line(requirement.parse(line)) for line in listed]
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
    command += [
        "-o",
        "pylock.toml",
        "--no-sources",
        "--python",
        _builder(store, job),
        "--python-version",
        f"{choice.python}.99",
    ]
    command += ["--python-platform", platforms.uv_platform(choice.platform, glibc)]
    if ":all:" in finder.no_binary:
        command += ["--no-binary=:all:", *(f"--only-binary={name}" for name in (choice.distribution, *alias_wheels))]
    else:
        command += [
            "--only-binary=:all:",
            *(f"--no-binary={name}" for name in sorted({*job.from_source, *finder.no_binary, *_source_names(job)})),
        ]
    if job.as_of:
        command.append(f"--exclude-newer={job.as_of}T23:59:59Z")
        command += [
            f"--exclude-newer-package={name}={day or _NO_LIMIT}T23:59:59Z" for name, day in job.later_dates.items()
        ]
    for flag, wanted in (
        ("--no-index", finder.no_index),
        ("--prerelease=allow", finder.pre),
        ("--no-deps", not job.dependencies),
    ):
        if wanted:
            command.append(flag)
    return uv.run_building(store.cache, *command, client=store.client)


def _is_compiled(store: Store, job: Job, name: str, report: str) -> bool:
    """Whether the versions that uv could not use have compiled wheels for this platform, on some other Python."""
    versions = re.findall(rf"(?<![\w-]){re.escape(name)}==([\w.]*\w)", report)
    systems = {tag.platform for tag in platforms.wheel_tags(job.choice.platform, job.choice.python, job.glibc)} - {
        "any"
    }
    for file in indexes.first_files(store.client, name):
        in_time = not (job.as_of and file.upload_time) or file.upload_time.date().isoformat() <= job.as_of
        if (file.version in versions if versions else in_time) and any(system in file.filename for system in systems):
            return True
    return False


def _source_names(job: Job) -> set[str]:
    """Packages that are asked for by the place of their source, which a limit to wheels would refuse."""
    wanted = map(requirement.parse, (*job.requirements, *job.constraints, *job.overrides))
    return {item.name for item in wanted if item.name and item.place and ".whl" not in item.place}


def _builder(store: Store, job: Job) -> str | Path:
    has_sources = any(
        (wanted.place and ".whl" not in wanted.place) for wanted in map(requirement.parse, job.requirements)
    )
    if job.from_source or has_sources or store.client.request.finder.no_binary:
        return pythons.builder(store, job.choice.python)
    return sys.executable


def _failure(job: Job, last: process.Result, first: process.Result) -> FetchError:
    # Once a package is taken from source, uv blames the option that did that. The first failure has the real reason.
    result = first if "--no-binary" in last.stderr or "no source distribution" in last.stderr else last
    report = re.split(r"(?m)^(?=\s*(?:\u00d7|error:))", result.stderr, maxsplit=1)[-1]
    kept = [
        line.strip()
        for line in report.splitlines()
        if line.strip() and not re.search(r"--(no|only)-binary|--no-build", line)
    ]
    found = re.sub(r"[\u00d7\u2570\u251c\u2502\u2500\u25b6]+ ?", "", "\n".join(kept[:4] + kept[4:][-14:]))
    found = re.sub(r" @ file:\S+/aliases/\S+?-(\d[\w.]*)-py3-none-any\.whl", r"==\1", found)
    conflict = "No solution" in result.stderr and not re.search(r"\b40[13]\b", result.stderr)
    hints = ["loosen or remove the extra packages that it names"] if conflict else []
    for name, pin in job.choice.recipe.pins.items():
        if re.search(rf"\b{name}[<>=]", result.stderr):
            hints.append(f"tfenv's limit {pin.limit} is there because {pin.why}")
    unbuildable = re.search(r"Failed to (download and )?build", result.stderr)
    kind = NoSolutionError if conflict or unbuildable else FetchError
    return kind("solve-failed", f"cannot solve the packages for {job.choice}", found=found, hints=hints)


def _chosen_files(store: Store, job: Job) -> list[Package]:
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
    allowed = store.client.request.hashes.get(entry["name"], ())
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
