"""The stage that imports what the user asked for, since a working TensorFlow proves nothing about that."""

from __future__ import annotations

import json
import re
import shutil
import tempfile
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from tfenv import paths, process
from tfenv.catalog import companions, import_names
from tfenv.failure import Failure, Kind
from tfenv.install import provenance, records
from tfenv.install.layout import Layout
from tfenv.install.records import Record
from tfenv.locks.model import Lock
from tfenv.locks.package import PIP
from tfenv.spec import requirement

TIMEOUT = 600.0
_NOT_THE_PACKAGE = {"test", "tests", "testing", "doc", "docs", "example", "examples", "scripts", "benchmarks", "setup"}
# What an environment cannot supply: a display, or a library of the system's.
_FROM_SYSTEM = re.compile(
    r"(lib(?!tensorflow|cu|nv|python)[\w+-]+\.so[\d.]*): cannot open shared object file"
    r"|(\$DISPLAY|DISPLAY'|connect to (?:X server|display)|DisplayNameError|NoSuchDisplay|no display name)"
    r"|(?:PortAudio|sndfile|GLU?|OpenGL|zbar|magic)\W[^.]{0,30}(?:not found|library)|named '_?tkinter'",
)


@dataclass(frozen=True, kw_only=True)
class Outcome:
    module: str
    package: str | None  # the distribution that it is from, unless it is the project's own
    error: str | None = None
    missing: str | None = None  # the module that it needs and cannot find
    ops_need: str | None = None  # what a companion's compiled operations need, where the rest of it works
    raised_in: str | None = None  # the distribution whose code raised the error

    @property
    def evidence(self) -> str:
        return f"import {self.module}: {self.error}"

    @property
    def system_lacks(self) -> str | None:
        """The display or library that it fails for want of, if that is all."""
        if self.ops_need:
            return self.ops_need
        match = _FROM_SYSTEM.search(self.error or "")
        if match is None:
            return None
        return match[1] or ("a display" if match[2] else "a system library")


def failure(outcomes: Sequence[Outcome], lock: Lock) -> Failure:
    """For the rules, from imports that failed."""
    packages = {name for outcome in outcomes for name in (outcome.package, outcome.raised_in) if name}
    return Failure(
        kind=Kind.IMPORT,
        reason=outcomes[0].evidence,
        packages=frozenset(packages),
        versions={package.name: package.version for package in lock.packages if package.source is None},
        modules=tuple(outcome.missing for outcome in outcomes if outcome.missing),
        names=tuple(filter(None, map(_missing_name, outcomes))),
    )


def _missing_name(outcome: Outcome) -> str | None:
    """The name of TensorFlow's or Keras's that was not there, as the catalogue spells it."""
    name = outcome.missing or ""
    if attribute := re.search(r"module '([\w.]+)' has no attribute '(\w+)'", outcome.error or ""):
        name = f"{attribute[1]}.{attribute[2]}"
    elif imported := re.search(r"name '(\w+)' from '([\w.]+)'", outcome.error or ""):
        name = f"{imported[2]}.{imported[1]}"
    name = re.sub(r"^tensorflow(_core)?\b", "tf", name)
    return name if name.startswith(("tf.", "keras.")) else None


def run(layout: Layout, lock: Lock, project: Path | None, timeout: float | None) -> list[Outcome]:
    """One outcome for each module that was tried. `project` is the folder that the lock's `imports` may be in."""
    if not (lock.requested or lock.groups or lock.imports):
        return []
    installed = [record for record in records.read(layout) if record.provides]
    return _run(layout, _tasks(layout, lock, installed), installed, project if lock.imports else None, timeout)


def of_installed(layout: Layout, names: Collection[str], release: str) -> list[Outcome]:
    """The same for these distributions of any environment. An editable one is the user's own code, and is not run."""
    installed = [record for record in records.read(layout) if record.provides]
    known = companions.of(release)
    tasks = [
        {"module": module, "package": name, "ops": known[name].ops if name in known else None, "packages_only": False}
        for record in installed
        for name in sorted(record.provides.intersection(names))
        if not (import_names.is_loaded_by_tensorflow(name) or _is_editable(record))
        for module in _modules(name, record, layout, editable=False)
    ]
    return _run(layout, tasks, installed, None, None, options=["-B"])  # Inspecting writes nothing, not even bytecode.


def _is_editable(record: Record) -> bool:
    return provenance.requirement(record.name, record.version, record.place)[0] == "-e"


def _run(
    layout: Layout,
    listed: Iterable[dict[str, Any]],
    installed: Sequence[Record],
    project: Path | None,
    timeout: float | None,
    options: Sequence[str] = (),
) -> list[Outcome]:
    tasks = {task["module"]: task for task in listed}
    outcomes: list[Outcome] = []
    while tasks:
        entries, result = _attempt(layout, list(tasks.values()), project, timeout, options)
        for number, (module, entry) in enumerate((entries or {next(iter(tasks)): {"status": "started"}}).items()):
            if number and entry["status"] in ("started", "failed") and not result.timed_out:
                continue  # An earlier import may be to blame, so it is judged only at the head of a process.
            package = tasks.pop(module)["package"]
            if entry["status"] == "started":
                how = "it was stopped at the time limit" if result.timed_out else f"the process died: {result.tail(2)}"
                outcomes.append(Outcome(module=module, package=package, error=how))
            elif entry["status"] != "skipped":
                owner = _owner(entry.get("file"), layout, installed)
                outcomes.append(
                    Outcome(
                        module=module,
                        package=package,
                        error=entry.get("error"),
                        missing=entry.get("missing"),
                        ops_need=entry.get("ops_need"),
                        raised_in=owner,
                    )
                )
        if result.timed_out:
            break
    return outcomes


def _attempt(
    layout: Layout, tasks: list[dict[str, Any]], project: Path | None, timeout: float | None, options: Sequence[str]
) -> tuple[dict[str, dict[str, Any]], process.Result]:
    with tempfile.TemporaryDirectory(prefix="tfenv-") as folder:
        script = shutil.copy(paths.PAYLOAD / "tfenv_imports.py", folder)
        report = Path(folder, "report.jsonl")
        report.touch()
        job = {"tasks": tasks, "path": [str(path) for path in (project, project / "src")] if project else []}
        variables = {
            "PYTHONIOENCODING": "utf-8",
            "KERAS_HOME": folder,
            "KERAS_BACKEND": "tensorflow",
            "MPLBACKEND": "agg",
        }
        result = process.run(
            [layout.interpreter, *options, script, report],
            env=variables,
            cwd=project or Path(folder),
            stdin=json.dumps(job),
            timeout=timeout or TIMEOUT,
        )
        entries = [json.loads(line) for line in report.read_text().splitlines() if line.endswith("}")]
    return {entry["module"]: entry for entry in entries}, result


def _tasks(layout: Layout, lock: Lock, installed: Sequence[Record]) -> Iterator[dict[str, Any]]:
    lines = [*lock.requested, *(line for lines in lock.groups.values() for line in lines)]
    asked = {requirement.parse(line).name for line in lines}
    known = companions.of(lock.choice.release)
    by_name = {record.name: record for record in installed if record.manager == PIP}
    for package in sorted(lock.managed_by(PIP), key=lambda package: package.source is not None):
        if import_names.is_loaded_by_tensorflow(package.name):
            continue
        if package.name in by_name and (package.name in asked or package.source):
            ops = known[package.name].ops if package.name in known else None
            editable = bool(package.source and package.source.editable)
            for module in _modules(package.name, by_name[package.name], layout, editable=editable):
                yield {"module": module, "package": package.name, "ops": ops, "packages_only": package.is_folder}
    for module in lock.imports:
        yield {"module": module, "package": None, "ops": None, "packages_only": False}


def _modules(package: str, record: Record, layout: Layout, *, editable: bool) -> list[str]:
    """What stands for a distribution: the module that has its name, or else its largest."""
    sizes = Counter(_top_modules(record, layout))
    if editable:
        sizes.update(_editable_modules(record, layout))
    usable = [name for name, _ in sizes.most_common() if name not in _NOT_THE_PACKAGE and not name.startswith("_")]
    usable = [name for name in usable if all(map(str.isidentifier, name.split(".")))]
    named = [name for name in usable if re.sub(r"[._]", "-", name.lower()) == package]
    return named or usable[:1]


def _top_modules(record: Record, layout: Layout) -> Iterator[str]:
    """For each file, its topmost regular package: google.protobuf, not the namespace google."""
    site = Path(paths.relative(layout.site_packages, layout.prefix)).parts
    inside = [parts[len(site) :] for entry in record.entries if (parts := Path(entry.path).parts)[: len(site)] == site]
    regular = {parts[:-1] for parts in inside if parts[-1] == "__init__.py"}
    for parts in inside:
        if top := next((parts[:end] for end in range(1, len(parts)) if parts[:end] in regular), None):
            yield ".".join(top)
        elif len(parts) == 1 and parts[0].endswith((".py", ".so", ".pyd")):
            yield parts[0].partition(".")[0]


def _editable_modules(record: Record, layout: Layout) -> list[str]:
    """An editable package's files stay in its folder, so its record does not list them."""
    listed = record.place / "top_level.txt"
    if listed.is_file():
        return listed.read_text(encoding="utf-8", errors="replace").split()
    found = []
    for entry in record.entries:
        if entry.path.endswith(".pth"):
            for line in (layout.prefix / entry.path).read_text(encoding="utf-8", errors="replace").splitlines():
                if Path(line).is_absolute():
                    found += [file.parent.name for file in Path(line).glob("*/__init__.py")]
    return found


def _owner(file: str | None, layout: Layout, installed: Sequence[Record]) -> str | None:
    if file is None:
        return None
    path = str(Path(paths.relative(Path(file), layout.prefix)))
    return next((record.name for record in installed if any(entry.path == path for entry in record.entries)), None)
