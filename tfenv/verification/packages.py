"""Which modules stand for a package, since a working TensorFlow proves nothing about what else was asked for."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Collection, Iterator
from pathlib import Path

from tfenv import paths
from tfenv.catalog import companions, distributions, import_names
from tfenv.install import provenance
from tfenv.install.layout import Layout
from tfenv.install.records import Record
from tfenv.locks.model import Lock
from tfenv.locks.package import PIP, Package
from tfenv.spec import requirement
from tfenv.verification.faults import Installed
from tfenv.verification.imports import Importer, Outcome, Task

_NOT_THE_PACKAGE = {"test", "tests", "testing", "doc", "docs", "example", "examples", "scripts", "benchmarks", "setup"}
# Of a package's modules, the shallowest are read, and the first of those that use TensorFlow are imported.
_MODULES_READ = 300
_PARTS_IMPORTED = 8
_TENSORFLOWS_OWN = ("tensorboard", "tensorflow-estimator")
_IMPORTS_TENSORFLOW = re.compile(rb"^([ \t]{0,40})(?:import|from) (?:tensorflow|keras|tf_keras)\b", re.MULTILINE)
_REQUIRES_TENSORFLOW = re.compile(rb"(?im)^Requires-Dist: (?:tensorflow|keras)(?![\w-])(?!.*extra ==)")
_USES_KERAS = re.compile(rb"\bkeras\b")
_DOES_WORK = re.compile(
    rb"^(?:for |while |with |\w+\(|\S[^\n]{0,200}(?:parse_args|\.fit|\.run|\.train)\()", re.MULTILINE
)


def of_lock(installed: Installed, lock: Lock) -> Iterator[Task]:
    layout = installed.layout
    for record, package in _asked(installed, lock):
        companion = lock.choice.companions.get(package.name)
        ops = companion.ops if companion else None
        for module in _modules(package.name, record, layout, editable=package.is_editable):
            yield Task(name=module, package=package.name, ops=ops, packages_only=package.is_folder)
        users = [
            module
            for module, source in _if_built_on_tensorflow(record, package, lock, layout)
            if _is_a_user(module, source)
        ]
        yield from (Task(name=module, package=package.name, is_part=True) for module in users[:_PARTS_IMPORTED])
    yield from (Task(name=module) for module in lock.imports)


def built_on_keras(installed: Installed, lock: Lock) -> Iterator[Package]:
    """The requested packages from an index that use Keras."""
    for record, package in _asked(installed, lock):
        sources = _if_built_on_tensorflow(record, package, lock, installed.layout)
        if not package.source and any(_USES_KERAS.search(source) for _, source in sources):
            yield package


def import_installed(layout: Layout, names: Collection[str], release: str) -> list[Outcome]:
    """For these distributions of any environment. An editable one is the user's own code, and is not run."""
    installed = Installed(layout)
    known = companions.of(release)
    tasks = [
        Task(name=module, package=name, ops=known[name].ops if name in known else None)
        for record in installed.records
        for name in sorted(record.provides.intersection(names))
        if not (import_names.is_loaded_by_tensorflow(name) or _is_editable(record))
        for module in _modules(name, record, layout, editable=False)
    ]
    return Importer(installed=installed, options=["-B"]).run(tasks)  # Inspecting writes nothing, not even bytecode.


def _asked(installed: Installed, lock: Lock) -> Iterator[tuple[Record, Package]]:
    lines = [*lock.requested, *(line for lines in lock.groups.values() for line in lines)]
    if not lines:
        return
    asked = {requirement.parse(line).name for line in lines}
    by_name = {record.name: record for record in installed.records if record.manager == PIP}
    for package in sorted(lock.managed_by(PIP), key=lambda package: package.source is not None):
        is_wanted = package.name in asked or package.source
        if is_wanted and package.name in by_name and not import_names.is_loaded_by_tensorflow(package.name):
            yield by_name[package.name], package


def _if_built_on_tensorflow(record: Record, package: Package, lock: Lock, layout: Layout) -> list[tuple[str, bytes]]:
    """Its public modules, each with its text. Many other packages have one or two that plug into Keras."""
    is_known = package.name in lock.choice.companions or package.name in (*distributions.names(), *_TENSORFLOWS_OWN)
    if is_known or package.is_folder:
        return []
    sources = list(_sources(record, layout, _modules(package.name, record, layout, editable=False)))
    users = sum(bool(_IMPORTS_TENSORFLOW.search(source)) for _, source in sources)
    metadata = record.place / "METADATA"
    is_required = users and metadata.is_file() and _REQUIRES_TENSORFLOW.search(metadata.read_bytes())
    return sources if is_required or (users > 1 and users * 10 >= len(sources)) else []


def _is_editable(record: Record) -> bool:
    return provenance.requirement(record.name, record.version, record.place)[0] == "-e"


def _is_a_user(module: str, source: bytes) -> bool:
    """Whether a module that does not look like a script loads TensorFlow, or is a front door that speaks of it."""
    loads_it = any(not indent for indent in _IMPORTS_TENSORFLOW.findall(source))
    speaks_of_it = module.count(".") == 1 and re.search(rb"(?i)tensorflow|keras", source)
    return bool(loads_it or speaks_of_it) and not _DOES_WORK.search(source)


def _sources(record: Record, layout: Layout, tops: Collection[str]) -> Iterator[tuple[str, bytes]]:
    """The public modules below those, each with its text."""
    site = Path(paths.relative(layout.site_packages, layout.prefix))
    found = []
    for path in (Path(entry.path) for entry in record.entries if entry.path.endswith(".py")):
        parts = path.with_suffix("").parts[len(site.parts) :]
        parts = parts[:-1] if parts[-1:] == ("__init__",) else parts
        is_public = all(part.isidentifier() and not re.match(r"_|test_|.*_test$|conftest", part) for part in parts)
        if len(parts) > 1 and parts[0] in tops and is_public and _NOT_THE_PACKAGE.isdisjoint(parts):
            found.append((len(parts), ".".join(parts), path))
    for _, module, path in sorted(found)[:_MODULES_READ]:
        file = paths.unlimited(layout.prefix / path)
        if file.is_file():
            yield module, file.read_bytes()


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
