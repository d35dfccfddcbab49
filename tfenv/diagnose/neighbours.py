"""The rows about the packages beside TensorFlow: those that share files, companions, and those that do not import."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from packaging.specifiers import SpecifierSet

from tfenv.catalog import companions, distributions, import_names
from tfenv.catalog.companions import Companion
from tfenv.diagnose.checkup import Row
from tfenv.diagnose.inventory import Inventory
from tfenv.dotted import major, numbers
from tfenv.install import records
from tfenv.install.records import Record
from tfenv.locks.model import Lock
from tfenv.locks.package import PIP
from tfenv.logs.causes import Cure
from tfenv.spec import requirement
from tfenv.verification.faults import Fault
from tfenv.verification.imports import Outcome, Task
from tfenv.verification.packages import import_installed
from tfenv.wording import some


def shared_files(found: Inventory) -> Iterator[Row]:
    """pip lets two packages own one file. The later wins, and uninstalling either breaks the other."""
    present = {record.name: record for record in records.read(found.layout) if record.manager == PIP}
    if (own := found.tensorflow) and own.name in present:
        others = [record for name, record in present.items() if name in distributions.names()]
        if rivals := _sharing(present[own.name], others):
            yield _shared_row("TensorFlows", present[own.name], rivals, "tensorflow-damaged", Cure())
    ending = f"-cu{major(found.recipe.cuda)}"
    for name, ours in present.items():
        if name.startswith("nvidia-") and name.endswith(ending) and found.cuda_build:
            yield from _other_cuda_majors(found, ours, present)


def _other_cuda_majors(found: Inventory, ours: Record, present: Mapping[str, Record]) -> Iterator[Row]:
    library = ours.name.rpartition("-")[0]
    others = [record for name, record in present.items() if re.fullmatch(rf"{re.escape(library)}-cu\d\d", name)]
    if rivals := _sharing(ours, others):
        users = sorted({user for rival in rivals for user in found.dependents(rival.name)})
        frameworks = tuple(user for user in users if not user.startswith("nvidia-"))
        yield _shared_row(library, ours, rivals, "framework-conflict", Cure(packages=frameworks))


def _sharing(record: Record, others: Sequence[Record]) -> list[Record]:
    # Every wheel of NVIDIA's has the same empty nvidia/__init__.py.
    files = {entry.path for entry in record.entries if entry.size != 0 and not entry.path.endswith(".pyc")}
    return [other for other in others if other is not record and files & records.paths_of([other])]


def _shared_row(item: str, ours: Record, rivals: Sequence[Record], cause: str, cure: Cure) -> Row:
    named = some(f"{rival.name} {rival.version}" for rival in rivals)
    text = f"{ours.name} {ours.version} shares its files with {named}"
    surplus = tuple(rival.name for rival in rivals)
    return Row(item, "one", text, False, cause, surplus=surplus, overwritten=ours.name, cure=cure)


def packages(found: Inventory, lock: Lock | None, *, can_import: bool) -> Iterator[Row]:
    """`can_import`: TensorFlow itself imports, without which little else would."""
    # Where the release pins Keras, that has a row already.
    known = {name: item for name, item in companions.of(found.recipe.release).items() if name not in found.recipe.pins}
    outcomes: Sequence[Outcome] = []
    if can_import:
        outcomes = import_installed(found.layout, _worth_importing(found, lock), found.recipe.release)
    broken = [(outcome.task, fault) for outcome in outcomes if (fault := outcome.fault)]
    failed = {task.package: (task, fault) for task, fault in broken if not (fault.from_outside or fault.native)}
    locked = {(package.name, package.version) for package in lock.packages} if lock else set()
    for name in sorted(known.keys() & found.own.keys()):
        is_trusted = (name, found.own[name].version) in locked and name not in failed
        row = _companion(found, known[name], is_trusted=is_trusted)
        if row.cause:
            failed.pop(name, None)
        if name not in failed and (row.needed != "any" or row.cause):
            yield row
    for task, fault in failed.values():
        yield _failure(found, task, fault, known)
    if passed := [outcome.task.name for outcome in outcomes if outcome.fault is None]:
        yield Row("other imports", "work", some(passed), True)


def _worth_importing(found: Inventory, lock: Lock | None) -> set[str]:
    """What the user asked for by name, and what builds on TensorFlow."""
    if lock:
        names = {requirement.parse(line).name or "" for line in lock.requested}
        added = found.own.keys() - {package.name for package in lock.packages}
    else:
        names = set()
        added = {name for name, item in found.own.items() if (item.folder / "REQUESTED").is_file()}
    names |= {name for name in added if not found.dependents(name)}  # uv marks every package as requested.
    names |= companions.of(found.recipe.release).keys()
    names |= {user for name in (*distributions.names(), "keras") for user in found.dependents(name)}
    skipped = {*distributions.names(), *import_names.indirect(), *found.recipe.pins, "pip", "setuptools", "wheel"}
    return {name for name in (names & found.own.keys()) - skipped if not name.startswith("nvidia-")}


def _companion(found: Inventory, companion: Companion, *, is_trusted: bool) -> Row:
    """`is_trusted`: the lock holds this version and it imports, so the user's own pin wins over the table."""
    name = companion.name
    release = found.recipe.release
    version = found.own[name].version
    needed = "not installed" if companion.limit is None else companion.limit or "any"
    row = Row(name, needed, version, True, package=name, cure=Cure(packages=(name,)))
    if companion.limit is not None and _is_within(version, companion.limit):
        return row
    if is_trusted or version == "develop":
        return replace(row, found=f"{version}, by your own choice", ok=None)
    if companion.limit is None:
        text = f"{version}; no version works with TensorFlow {release}"
        return replace(row, found=text, ok=False, cause="companion-mismatch")
    cause = "keras-mismatch" if name == "keras" else "companion-mismatch"
    text = f"{version}, but TensorFlow {release} goes with {companion.limit}"
    return replace(row, found=text, ok=False, cause=cause, mend=name + companion.limit)


def _is_within(version: str, limit: str) -> bool:
    return bool(numbers(version)) and SpecifierSet(limit).contains(version, prereleases=True)


def _failure(found: Inventory, task: Task, fault: Fault, known: Mapping[str, Companion]) -> Row:
    name = task.package or task.name
    mend = _missing(found, fault.missing, known) if fault.missing else None
    mend = mend or next((line for user in (name, *fault.chain) for line in found.unmet(user)), None)
    wanted = [name, mend] if mend and fault.missing else [name]
    text = f"import {task.name}: {fault.error}"[:160]
    return Row(name, "imports", text, False, "import-failed", mend, package=name, cure=Cure(packages=tuple(wanted)))


def _missing(found: Inventory, module: str, known: Mapping[str, Companion]) -> str | None:
    if limits := import_names.withdrawn(module):
        return limits[0]
    name = module.replace("_", "-")
    provider = name if name in known else next(iter(import_names.providers(module)), None)
    if provider is None or provider in found.own or distributions.is_tensorflow(provider):
        return None
    return provider + (known[provider].limit or "") if provider in known else provider
