"""All that tfenv knows of how its earlier releases read a team file. The locks that they made from one still install.

tfenv 0.1 ignored the marker and the name on a TensorFlow line. Up to 0.2, `latest` meant any release, a variable in an
address was filled in, and a pyproject.toml applied only on request, and then only its `[project]`.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path

from tfenv import progress, variables
from tfenv.errors import InputError
from tfenv.locks import fingerprints
from tfenv.project import lockset, metadata
from tfenv.project.importers.declaration import as_list, table_at
from tfenv.project.lockset import Stored
from tfenv.project.search import PYPROJECT
from tfenv.project.tables import Table
from tfenv.resolve import fleet
from tfenv.resolve.fleet import Machine
from tfenv.spec import requirement
from tfenv.spec.request import Request
from tfenv.textfile import parse_toml, read_text
from tfenv.wording import some


def earlier_request(request: Request, table: Table, text: str) -> Request:
    """`request` is what the team file itself asks for, in this table of that text."""
    if not table.switch("project-dependencies"):
        return request
    try:
        if table.path.name.lower() != PYPROJECT:
            text = read_text(request.root / PYPROJECT, "project file")
        project = table_at(parse_toml(text), "project")
        lines = tuple(map(str, as_list(project.get("dependencies"))))
        pythons = str(project.get("requires-python", ""))
        return replace(request, packages=(*request.packages, *lines), requires_python=pythons)
    except InputError:  # No release could read it so, and so none has locked it so.
        return request


def has_earlier_locks(folder: Path, machines: Sequence[Machine]) -> bool:
    try:
        return all(_serving(folder, platform, machines) for platform in fleet.by_platform(machines))
    except InputError:
        return False


def earlier_locks(folder: Path, platform: str, machines: Sequence[Machine], earlier: Sequence[Machine]) -> list[Stored]:
    """The platform's locks if an earlier release would call them current, with a warning of what they lack."""
    locks = _serving(folder, platform, earlier or machines)
    if not locks:
        return []
    lock = locks[0].lock
    name = locks[0].machines[0].name
    request = next(machine.request for machine in machines if machine.name == name)
    lines = []
    if any(machine.name == name and machine.request != request for machine in earlier):
        held = {package.name for package in lock.packages}
        applying = [item for item in request.wanted() if item.applies(lock.choice.platform, lock.choice.python)]
        fact = "the lock was made without what pyproject.toml declares"
        if lacking := [item.name for item in applying if item.name and item.name not in held]:
            fact += f", and lacks {some(lacking, 20)}"
        lines.append(f"{fact}\nhint: `tfenv lock` applies it; {metadata.OPT_OUT}")
    if _with_values(request) != request:
        lines.append("the lock holds the value of a variable that stands in an address; `tfenv lock` takes it out")
    if request.latest and request.tf:
        lines.append(f"the lock has TensorFlow {lock.choice.release}, since a requirement excludes the latest")
    for line in lines or ["the lock ignores the marker or the -cpu on a TensorFlow line; `tfenv lock` applies it"]:
        progress.warn(line)
    return locks


def _serving(folder: Path, platform: str, machines: Sequence[Machine]) -> list[Stored]:
    counted = cache(lambda request: _with_values(replace(request, latest=False)))  # Most machines have the same.
    own = [replace(item, request=counted(item.request)) for item in machines if item.target.platform == platform]
    locks = [item for item in lockset.read(folder, platform, own) if item.machines]
    if lockset.fault(locks, own) is None:
        return locks
    if len(locks) != 1 or locks[0].lock.format != 1 or len(fleet.by_request(own)) != 1:
        return []
    request = own[0].request
    unmarked = [f"tensorflow{requirement.parse(line).specifier}" for line in request.tensorflow_lines]
    first = replace(request, packages=(*request.packages, *unmarked), tensorflow_lines=())
    readings = [first] if unmarked else []
    if request.cpu_by_name:
        readings.append(replace(first, cpu=False))
    stored = [fingerprints.of_inputs(reading, fleet.targets_of(own)) for reading in readings]
    return locks if locks[0].lock.inputs in stored else []


def _with_values(request: Request) -> Request:
    def filled(lines: Sequence[str]) -> tuple[str, ...]:
        return tuple(re.sub(r"[^\s#]+", lambda word: variables.fill(word[0]), line) for line in lines)

    finder = request.finder
    index = finder.index and variables.fill(finder.index)
    return replace(
        request,
        tf_wheel=request.tf_wheel and variables.fill(request.tf_wheel),
        packages=filled(request.packages),
        constraints=filled(request.constraints),
        overrides=filled(request.overrides),
        groups={name: filled(lines) for name, lines in request.groups.items()},
        channels=filled(request.channels),
        indexes=filled(request.indexes),
        finder=replace(finder, index=index, find_links=filled(finder.find_links)),
    )
