"""Puts a job into the files and options of `uv pip compile`, and runs it."""

from __future__ import annotations

import sys
from dataclasses import replace
from pathlib import Path

from tfenv import paths, process
from tfenv.catalog import aliases, platforms
from tfenv.dotted import numbers
from tfenv.engines import own_indexes, uv
from tfenv.locks import pylock
from tfenv.net.fetch import Store
from tfenv.solve import pythons
from tfenv.solve.job import Job
from tfenv.solve.places import Places
from tfenv.spec import requirement

_NO_LIMIT = "9999-01-01"


def run(store: Store, job: Job, places: Places) -> process.Result:
    choice, scratch, finder = job.choice, store.cache.scratch, store.client.sources.finder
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
    store.client.mention_unused_settings()
    missing = own_indexes.before_solving(store, choice, job.requirements)
    result = uv.run_building(store.cache, *command, client=store.client)
    if result.code:
        own_indexes.raise_if_unreachable(store.client, result.stderr, missing)
    uv.raise_if_refused(store.client, result)
    return result
