"""Reads the team file: `tfenv.toml`, or `[tool.tfenv]` in `pyproject.toml`."""

from __future__ import annotations

import re
from collections.abc import Collection
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from tfenv import conflicts, paths
from tfenv.errors import InputError, check_format
from tfenv.project import managers, metadata, migrations
from tfenv.project.lookup import Lookup
from tfenv.project.requirements import Contents, Line, with_requirements
from tfenv.project.search import PYPROJECT
from tfenv.project.tables import Table
from tfenv.resolve.fleet import Machine
from tfenv.spec import local, requirement, tf_wheel, values
from tfenv.spec.request import MOST_REQUIREMENTS, Finder, Request, check_count
from tfenv.target.declared import parse_gpus, read_target
from tfenv.target.model import Target, host_platform, parse_driver, parse_platform
from tfenv.textfile import parse_toml, read_text
from tfenv.variables import expand
from tfenv.wording import suggestion

MOST_TARGETS = 500
_KEYS = (
    *("format", "name", "prefix", "tf", "tf-wheel", "runtime", "python", "backend", "keras", "cpu"),
    *("allow-unsupported", "packages", "requirements", "project-dependencies", "follow", "conda", "constraints"),
    *("overrides", "indexes", "package-indexes", "pip-options", "channels", "as-of", "imports", "groups", "targets"),
)
_TARGET_KEYS = ("platform", "driver", "gpus", "glibc", "wsl", "file", "tf", "runtime", "python", "backend", "cpu")
_OTHER_NAMES = {"tensorflow": "tf", "version": "tf", "dependencies": "packages", "with": "packages", "os": "platform"}


@dataclass(frozen=True, kw_only=True)
class Team:
    path: Path
    request: Request
    machines: tuple[Machine, ...]
    names_targets: bool = True  # If it does not, its one machine is any of the platform that it is read on.
    name: str | None = None
    prefix: Path | None = None
    notes: tuple[str, ...] = ()  # what the file has that is not applied
    earlier_machines: tuple[Machine, ...] = ()  # for `migrations`, where they may differ

    @property
    def targets(self) -> tuple[Target, ...]:
        return tuple(machine.target for machine in self.machines)

    @property
    def root(self) -> Path:
        return self.path.parent

    @property
    def locks(self) -> Path:
        return self.root / paths.LOCKS_FOLDER


def read(path: Path) -> Team:
    return parse(path, read_text(path, "team file"))


def parse(path: Path, text: str) -> Team:
    table = _top_table(path, text)
    if path.name.lower() == PYPROJECT or "tool" in table.values:
        tools = table.inner(table.values.get("tool", {}), "[tool]")
        table = table.inner(tools.values.get("tfenv"), "[tool.tfenv]")
    with table.about("format"):
        if not isinstance(table.values.get("format", 1), int):
            raise InputError("bad-team-file", "format must be a whole number")
        check_format(table.values.get("format", 1), "it")
    _check_keys(table, _KEYS)
    if not table.values:
        raise InputError("bad-team-file", f"{path}: it is empty", hints=['name a release, as in tf = "2.9"'])
    name = table.text("name")
    prefix = table.text("prefix")
    with table.about("prefix"):
        if name is not None and prefix is not None:
            raise InputError("bad-team-file", "give name or prefix, not both")
        if prefix == "":
            raise InputError("bad-team-file", "prefix is empty", hints=['name a folder, as in prefix = ".venv"'])
    own = _request(table)
    notes: tuple[str, ...] = ()
    try:
        request, notes = _with_project(own, table, text)
    except InputError as error:
        if not migrations.has_earlier_locks(path.parent / "lockfiles", _machines(table, own) or _any_machine(own)):
            raise
        request = own
        notes = (f"{error.message}\nhint: {metadata.OPT_OUT}",)
    if followed := table.text("follow", managers.lock_name):
        with table.about("follow"):
            request = managers.applied(request, followed)
    machines = _machines(table, request)
    earlier = migrations.earlier_request(own, table, text) if request.reads_project else None
    return Team(
        path=path,
        request=request,
        machines=machines or _any_machine(request),
        names_targets=bool(machines),
        name=name,
        prefix=paths.normal(path.parent / paths.expanded(prefix)) if prefix else None,
        notes=notes,
        earlier_machines=(_machines(table, earlier) or _any_machine(earlier)) if earlier else (),
    )


def _any_machine(request: Request) -> tuple[Machine, ...]:
    return (Machine(Target(platform=host_platform(), name="any machine"), request),)


def _top_table(path: Path, text: str) -> Table:
    try:
        return Table(parse_toml(text), "the file", path, text)
    except ValueError as error:
        if line := conflicts.first_line(text):
            hint = "edit it so that it lists what both sides added, then run `tfenv lock`, which mends the locks"
            message = f"{path} has merge-conflict markers"
            raise InputError("bad-team-file", message, found=f"line {line}", hints=[hint]) from None
        hint = 'put versions in straight double quotes, as in driver = "535.104.05"'
        raise InputError("bad-team-file", f"{path} is not valid TOML", found=str(error), hints=[hint]) from None


def _request(table: Table) -> Request:
    root = table.path.parent

    def requirements(where: Table, key: str) -> tuple[str, ...]:
        with where.about(key):
            if len(where.texts(key)) > MOST_REQUIREMENTS:
                raise InputError("input-too-large", f"{key} has more than {MOST_REQUIREMENTS} requirements")
        return tuple(map(expand, where.texts(key, lambda line: local.check(requirement.parse(expand(line)), root))))

    groups = table.inner(table.values.get("groups", {}), "[groups]")
    for name in groups.values:
        with groups.about(name):
            values.group_name(name)
    fields: dict[str, Any] = {
        "tf": table.text("tf", values.tf_version),
        "tf_wheel": expand(table.text("tf-wheel", lambda text: tf_wheel.parse(expand(text))) or "") or None,
        "python": table.text("python", values.python_version),
        "backend": table.text("backend", values.backend) or "auto",
        "runtime": table.text("runtime", values.runtime_version),
        "keras": table.text("keras", values.keras_version),
        "cpu": table.switch("cpu"),
        "allow_unsupported": table.switch("allow-unsupported"),
        "packages": requirements(table, "packages"),
        "constraints": requirements(table, "constraints"),
        "overrides": requirements(table, "overrides"),
        "groups": {name: requirements(groups, name) for name in groups.values},
        "conda": table.texts("conda", values.conda_spec),
        "channels": tuple(map(expand, table.texts("channels"))),
        "indexes": tuple(map(expand, table.texts("indexes"))),
        "as_of": table.text("as-of", values.day),
        "imports": table.texts("imports", values.module_name),
    }
    files = [root / name for name in table.texts("requirements")]
    with table.about(""):
        request = Request(**fields, root=root)
    request = replace(request, declared_in=dict.fromkeys(request.indexes, str(table.path)))
    request = _lookup(table).applied_to(request)
    with table.about("requirements"):
        return with_requirements(request, files)


def _lookup(table: Table) -> Lookup:
    contents = Contents(table.path.parent)
    for text in table.texts("pip-options"):
        contents.read_lines([Line(text, table.path)])
        with table.about("pip-options", text):
            if contents.packages or contents.files:
                raise InputError("bad-team-file", "pip-options is for options; use packages or requirements for this")
    ties = table.values.get("package-indexes", {})
    by_name = []
    with table.about("package-indexes"):
        if not isinstance(ties, dict) or not all(_is_address(index) for index in ties.values()):
            raise InputError("bad-team-file", 'package-indexes must be a table of lines such as name = "https://…"')
        check_count(ties)
        for name, index in ties.items():
            wanted = requirement.parse(name)
            if wanted.place or wanted.specifier or wanted.extras:
                raise InputError("bad-team-file", f"{name!r} in package-indexes is not a package's name")
            by_name.append((str(wanted), requirement.location(expand(index))))
    return contents.lookup.then(Lookup(finder=Finder(by_name=tuple(by_name))))


def _is_address(value: object) -> bool:
    return isinstance(value, str) and value.isprintable() and bool(value.strip())


def _with_project(request: Request, table: Table, text: str) -> tuple[Request, tuple[str, ...]]:
    """Apply what pyproject.toml declares, unless the team file says not to."""
    if "project-dependencies" in table.values and not table.switch("project-dependencies"):
        return request, ()
    is_own_file = table.path.name.lower() == PYPROJECT
    return metadata.applied(request, text if is_own_file else None)


def _machines(table: Table, request: Request) -> tuple[Machine, ...]:
    tables = table.values.get("targets", {})
    with table.about("targets"):
        if not isinstance(tables, dict) or len(tables) > MOST_TARGETS:
            raise InputError("bad-team-file", f"targets must be up to {MOST_TARGETS} tables, such as [targets.lab]")
        if "" in tables:
            raise InputError("bad-team-file", "a target has no name", hints=["name it, as in [targets.lab]"])
    machines = []
    requests: dict[str, Request] = {}  # Making one takes time for each package, and most targets have the same.
    for name, data in tables.items():
        own = table.inner(data, f"[targets.{name}]")
        settings = repr([own.values.get(key) for key in ("tf", "runtime", "python", "backend", "cpu")])
        target = _target(own, name)
        if settings not in requests:
            requests[settings] = _with_settings(request, own)
        machines.append(Machine(target, requests[settings]))
    return tuple(machines)


def _with_settings(request: Request, table: Table) -> Request:
    """The team's request with what a target's table sets in its place."""
    settings: dict[str, Any] = {}
    if tf := table.text("tf", values.tf_version):
        settings |= {"tf": tf, "latest": False, "tf_wheel": None, "runtime": None}
    if runtime := table.text("runtime", values.runtime_version):
        settings["runtime"] = runtime
    if python := table.text("python", values.python_version):
        settings["python"] = python
    if backend := table.text("backend", values.backend):
        settings["backend"] = backend
    if "cpu" in table.values:
        settings["cpu"] = table.switch("cpu")
    with table.about("backend"):
        return replace(request, **settings) if settings else request


def _target(table: Table, name: str) -> Target:
    _check_keys(table, _TARGET_KEYS)
    driver = table.parsed("driver", parse_driver)
    platform = table.parsed("platform", parse_platform)
    gpus = parse_gpus(table.texts("gpus", lambda gpu: parse_gpus([gpu])))
    glibc = table.text("glibc", _check_glibc)
    # The default is not this machine's platform: a team file must mean the same to everybody.
    if file := table.text("file"):
        with table.about("file"):
            target = read_target(
                table.path.parent / file, driver=driver, gpus=gpus, platform=platform, otherwise="linux-64"
            )
    else:
        target = Target(platform=platform or "linux-64", driver=driver, gpus=gpus)
    return replace(target, name=name, glibc=glibc or target.glibc, wsl=table.switch("wsl") or target.wsl)


def _check_glibc(text: str) -> None:
    if not re.fullmatch(r"2\.\d{1,3}", text):
        raise InputError("bad-team-file", f"{text!r} is not a glibc version, such as 2.17")


def _check_keys(table: Table, known: Collection[str]) -> None:
    for key in table.values:
        if key in known:
            continue
        hints = suggestion(_OTHER_NAMES.get(key, key), known)
        if key in _KEYS:
            hints = [f"move {key} above the first [targets...] line"]
        elif key in _TARGET_KEYS:
            hints = [f"put {key} under a line such as [targets.lab]"]
        with table.about(key):
            message = f"{table.title} has an unknown key, {key[:80]!r}"
            raise InputError("bad-team-file", message, hints=[*hints, f"the keys there are {', '.join(known)}"])
