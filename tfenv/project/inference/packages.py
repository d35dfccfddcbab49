"""Chooses the packages: those that the project declares, and those that its code imports."""

from __future__ import annotations

import os
import re
import sys
from collections import defaultdict
from dataclasses import dataclass, field, replace

from packaging.utils import canonicalize_name

from tfenv.catalog import api_names, companions, distributions, import_names
from tfenv.project.importers.declaration import Declaration, Need, Rank
from tfenv.project.inference.code import is_central
from tfenv.project.inference.declared import Declared
from tfenv.project.inference.sources import Sources
from tfenv.project.inference.usage import Import
from tfenv.verification.program import Rank as EntryRank
from tfenv.verification.program import Sort
from tfenv.wording import some

# The release decides these. A project's pin of one would only block a move to another release.
_NEVER_LIMITED = ("keras", "tensorboard")
# An undeclared import is left out if a smaller share of the files has it: for another framework, and for any package.
_SHARE_OF_A_FRAMEWORK = 0.5
_SHARE_OF_A_NEED = 0.02


@dataclass(kw_only=True)
class Packages:
    """Keyed by name, or by address where there is no name."""

    requirements: dict[str, str] = field(default_factory=dict)
    why: dict[str, str] = field(default_factory=dict)
    constraints: dict[str, str] = field(default_factory=dict)
    hashes: dict[str, tuple[str, ...]] = field(default_factory=dict)  # by the text of a requirement or a constraint
    undeclared: list[str] = field(default_factory=list)
    unplaced: list[str] = field(default_factory=list)


def choose(sources: Sources, release: str) -> Packages:
    chooser = _Chooser(sources)
    for file in sources.declared.leading:
        for need in file.needs:
            chooser.take_declared(need, file)
    for (source, why), names in chooser.left_out.items():
        listed = dict.fromkeys(names)
        each = "for each, " if len(listed) > 1 else ""
        chooser.chosen.unplaced.append(f"{source}: left out {', '.join(listed)}: {each}{why}")
    limits = _limits(sources.declared, release)
    chooser.take_entry_points(limits)
    chooser.take_imports(limits)
    chooser.take_implied(release)
    chooser.take_places()
    chooser.report_other_files()
    return chooser.chosen


def _limits(declared: Declared, release: str) -> dict[str, Need]:
    """The best word on each package, from the files that are about this release or about none."""
    limits: dict[str, Need] = {}
    for file in declared.files:
        if declared.leads(file) or declared.agrees(file, release):
            for need in file.needs:
                if not import_names.why_left_out(need.name, declared.platform):
                    limits.setdefault(need.name, need)
    return limits


def _ports(sources: Sources) -> set[str]:
    """The files that are written for another framework alone, where those are few."""
    ports = set()
    for file in sources.code.main:
        if not file.names and any(import_names.is_of_other_framework(found.module) for found in file.imports):
            ports.add(file.path)
    return ports if len(ports) * 2 < sources.code.main_count else set()


class _Chooser:
    def __init__(self, sources: Sources) -> None:
        self.declared = sources.declared
        self.code = sources.code
        self.own_modules = sources.own_modules
        self.own_names = {canonicalize_name(file.own_name) for file in self.declared.files if file.own_name}
        self.imported = {_as_package(found) for _, found in self.code.imports}
        self.program = sources.program
        self.ports = _ports(sources)
        self.has_only_snapshots = not self.code.main and all(file.is_snapshot for file in self.declared.leading)
        self.snapshots = {file.source for file in self.declared.leading if file.is_snapshot}
        self.needs: dict[str, Need] = {}
        self.left_out: dict[tuple[str, str], list[str]] = defaultdict(list)  # by the file and the reason
        self.chosen = Packages()

    def take_declared(self, need: Need, file: Declaration) -> None:
        if need.is_extra or distributions.is_tensorflow(need.name) or need.name in self.own_names:
            return
        is_on_disk = self._is_on_disk(need)
        if not is_on_disk and (why := import_names.why_left_out(need.name, self.declared.platform)):
            if file.rank != Rank.LOCK:
                self.left_out[file.source, why].append(need.name)
        elif need.is_constraint:
            self._limit(need)
        elif file.is_snapshot and not is_on_disk and need.name:
            if need.name not in _NEVER_LIMITED:
                self._limit(need)
            if self.has_only_snapshots and need.name not in import_names.indirect() and self._is_on_index(need):
                self._add(need.name, _unpinned(need), f"{file.source} lists it")
        elif self._is_on_index(need):
            self._take(need)
        else:
            self.chosen.unplaced.append(f"{file.source}: left out {need.name}: it may be a package of conda only")

    def _limit(self, need: Need) -> None:
        """A place is no limit here: `take_places` applies it."""
        marker = f"; {need.marker}" if need.marker else ""
        is_limited = need.name + marker in self.chosen.constraints
        if need.specifier and (need.is_constraint or not is_limited):
            text = f"{need.name}{need.specifier}{marker}"
            self.chosen.constraints[text if is_limited else need.name + marker] = text
            self.chosen.hashes[text] = need.hashes

    def _is_on_disk(self, need: Need) -> bool:
        path = need.path(self.declared.files[0].root)
        return path is not None and os.path.exists(path)  # noqa: PTH110 (pathlib raises on a long name)

    def take_places(self) -> None:
        """A name that any file takes from a place of its own is never taken from an index instead."""
        chosen = self.chosen
        placed = {need.name for need in self.needs.values() if need.place}
        for file in self.declared.files:
            for need in file.needs:
                if not (need.name and need.place) or need.name in placed or need.name in self.own_names:
                    continue
                if need.name in self.needs and self._is_an_alternative(need, file):
                    continue
                if need.name in chosen.requirements:
                    self._add(need.name, need.text, f"{need.source} says where it is")
                    chosen.hashes[need.text] = need.hashes
                    chosen.constraints.pop(need.name, None)
                    placed.add(need.name)
                elif self.declared.leads(file) and not import_names.why_left_out(need.name, self.declared.platform):
                    self._keep_from_indexes(need)
                    placed.add(need.name)
        withheld = {name for file in self.declared.files for name in file.withheld}
        for name in sorted((withheld - placed) & chosen.requirements.keys()):
            del chosen.requirements[name]
            why = chosen.why.pop(name)
            chosen.unplaced.append(f"{why}, but {name} is left out: the project does not take it from an index")

    def _is_an_alternative(self, need: Need, file: Declaration) -> bool:
        """An extra's place, or a lesser file's fork of a public package, does not replace what the project lists."""
        is_fork = not self.declared.leads(file) and need.name in import_names.known_packages()
        return need.is_extra or is_fork or file.rank == Rank.README

    def _keep_from_indexes(self, need: Need) -> None:
        """Nothing asks for it so far, but another package may."""
        if need.is_extra:
            return
        if need.path(self.declared.files[0].root) and not self._is_on_disk(need):
            self.chosen.unplaced.append(f"{need.source}: left out {need.text}: there is no package at that path")
        else:
            self.chosen.constraints[need.name] = str(replace(need, editable=False, extras=()))

    def _is_on_index(self, need: Need) -> bool:
        return not need.from_conda or need.name in import_names.known_packages() or need.name in self.imported

    def _take(self, need: Need) -> None:
        key: str | None = need.name or need.text
        if key in self.needs:
            key = self._key_beside(need, self.needs[key])
        if key:
            self.needs[key] = need
            self._add(key, need.text, f"{need.source} lists it")
            self.chosen.hashes[need.text] = need.hashes

    def _key_beside(self, need: Need, earlier: Need) -> str | None:
        """Where a package's second line goes: beside the first, in its place, or nowhere."""
        is_same_file = earlier.source == need.source
        if earlier.marker != need.marker and (is_same_file or (earlier.marker and need.marker)):
            key = f"{need.name or need.text}; {need.marker}"
            return None if key in self.needs else key
        if is_same_file and earlier.text != need.text:
            return need.text  # As for pip, a package that one file lists twice gets both lines.
        if earlier.text == earlier.name and need.text != need.name:
            return need.name  # A bare name gives way to a line that says more.
        pins = [clause.version for clause in earlier.specifier if clause.operator == "==" and "*" not in clause.version]
        if not all(map(need.specifier.contains, pins)):
            self.chosen.unplaced.append(f"{need.source} asks for {need.text}, but {earlier.source} ranks higher")
        return None

    def take_entry_points(self, limits: dict[str, Need]) -> None:
        """What people are told to run gets all that it reaches, inside functions too."""
        for wanted in self.program.needs(Sort.MODULE, down_to=EntryRank.NAMED):
            path, _, line = wanted.site.rpartition(":")
            found = Import(module=wanted.name, line=int(line))
            name = self._provider(found, path, limits)
            if name and name not in self.chosen.requirements:
                self._take_import(name, limits.get(name), f"{wanted.site} imports {found.top}")
        for entry in self.program.entry_points:
            if entry.rank <= EntryRank.NAMED and entry.command[0] == "jupyter" and not entry.framework:
                for name in ("ipykernel", "notebook") if entry.rank is EntryRank.MAIN else ("ipykernel",):
                    if name not in self.chosen.requirements:
                        self._take_import(name, None, f"{entry.name} is a notebook")

    def _take_import(self, name: str, need: Need | None, why: str) -> None:
        if need and need.source in self.snapshots:
            self._add(name, _unpinned(need), why)
        else:
            self._add(name, need.text if need else name, why)
            self.chosen.undeclared.append(name)

    def take_imports(self, limits: dict[str, Need]) -> None:
        snapshots = self.snapshots
        sites: dict[str, dict[str, Import]] = defaultdict(dict)
        unknown: dict[str, str] = {}
        # What was installed on the author's machine is safe to install even for an optional import.
        safe = {name for name, need in limits.items() if need.source in snapshots and not self.needs}
        for path, found in self.code.imports:
            name = self._provider(found, path, limits)
            if name == "" and not found.is_optional:
                unknown.setdefault(found.top, f"{path}:{found.line}")
            elif name and (name in safe or not found.is_optional):
                sites[name].setdefault(path, found)
        for module, site in unknown.items():
            self.chosen.unplaced.append(f"{site} imports {module}, and no package is known to provide it")
        for name, found_in in sites.items():
            if name in self.chosen.requirements:
                continue
            path, found = next(iter(found_in.items()))
            why = f"{path}:{found.line} imports {found.top}"
            need = limits.get(name)
            is_recorded = need and need.source in snapshots
            if not is_recorded and (excuse := self._why_optional(name, list(found_in), need)):
                self.chosen.unplaced.append(f"{why}, but {name} is left out: {excuse}")
            else:
                self._take_import(name, need, why)

    def take_implied(self, release: str) -> None:
        sites: dict[str, str] = {}
        for file in self.code.main:
            for name, line in [*file.names.items(), *((found.module, found.line) for found in file.imports)]:
                sites.setdefault(name, f"{file.path}:{line} uses {name}")
        chosen = self.chosen
        is_switched = self.program.variables.get("TF_USE_LEGACY_KERAS", "").lower() in ("1", "true")
        if is_switched and companions.of(release)["tf-keras"].limit and not api_names.has_keras_3(release):
            self._add("tf-keras", "tf-keras", "the code sets TF_USE_LEGACY_KERAS")
        for wanted in self.program.needs(Sort.NAME, down_to=EntryRank.NAMED):
            sites.setdefault(wanted.name, f"{wanted.site} uses {wanted.name}")
        for wanted in self.program.needs(Sort.UNBUILT):
            if "cython" not in chosen.requirements and (self.program.root / f"{wanted.name}.pyx").is_file():
                self._add("cython", "cython", f"{wanted.name}.pyx has to be compiled")
                chosen.undeclared.append("cython")
        for name in self.program.example_names:
            sites.setdefault(name, f"the README's example uses {name}")
        for name, why in sites.items():
            for package in import_names.implied(name):
                if package not in chosen.requirements:
                    self._add(package, package, f"{why}, which needs it")
                    chosen.undeclared.append(package)
            for limit in import_names.withdrawn(name):
                package = limit.partition("<")[0]
                is_unlimited = chosen.requirements.get(package) == package and package not in chosen.constraints
                if is_unlimited and release.startswith("1.") and package != "numpy":  # 1.x holds NumPy back itself.
                    self._add(package, limit, f"{why}, which later versions lack")

    def _provider(self, found: Import, importer: str, limits: dict[str, Need]) -> str | None:
        """The package to install: empty where none is known, and None where none is needed."""
        top = found.top
        if top in sys.stdlib_module_names or top in import_names.of_kind("former-standard-modules"):
            return None
        if (
            top in ("tensorflow", "keras")
            or top in self.own_modules.importable
            or self.own_modules.hides(top, importer)
        ):
            return None
        providers = import_names.providers(found.module) or (_as_package(found),)
        for known in (self.chosen.requirements, limits):
            if name := next((name for name in providers if name in known), None):
                return name
        if top in self.own_modules.anywhere and not import_names.is_well_known(found.module):
            return None
        if import_names.providers(found.module):
            return providers[0]
        # A freeze's python-box is surely what provides `box`.
        word = providers[0]
        alike = re.compile(rf"(python-?|py-?|\w+-)?{re.escape(word)}(-\w+|\d)?")
        return next(
            (name for name, need in limits.items() if need.source in self.snapshots and alike.fullmatch(name)), ""
        )

    def _why_optional(self, name: str, paths: list[str], need: Need | None) -> str | None:
        share = len(paths) / max(self.code.main_count, 1)
        if import_names.is_other_framework(name) and share < _SHARE_OF_A_FRAMEWORK:
            return "it belongs to another framework, which few files use"
        if name in import_names.of_kind("slow-to-build") and self.program.entry_points:
            return "it takes long to compile, and no entry point that people are told to run uses it"
        if self.ports.issuperset(paths) and name not in import_names.of_kind("come-with-tensorflow"):
            return "only a port to another framework uses it"
        if not self.needs or any(map(is_central, paths)) or name in import_names.of_kind("come-with-tensorflow"):
            return None
        if need and need.optional:
            return f"{need.source} makes it optional"
        return "the project does not declare it, and few files use it" if share < _SHARE_OF_A_NEED else None

    def report_other_files(self) -> None:
        for file in self.declared.files:
            if self.declared.leads(file) or file.rank == Rank.README:
                continue
            names = {need.name or need.text for need in file.needs if not distributions.is_tensorflow(need.name)}
            if left := sorted(names - self.chosen.requirements.keys() - {"keras"}):
                why = "the main code has no such import"
                self.chosen.unplaced.append(f"{file.source}: left out {some(left, 8)}: {why}")

    def _add(self, key: str, text: str, why: str) -> None:
        self.chosen.requirements[key] = text
        self.chosen.why[key] = why


def _as_package(found: Import) -> str:
    """The import's name as a package's, only ever to compare with the names that the project declares."""
    return canonicalize_name(found.top)


def _unpinned(need: Need) -> str:
    """A snapshot's pins are constraints, so its requirement is only the name, or the address."""
    return need.name if need.specifier else need.text
