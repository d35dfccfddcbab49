"""Chooses the packages: those that the project declares, and those that its code imports."""

from __future__ import annotations

import os
import sys
from collections import defaultdict
from dataclasses import dataclass, field, replace

from packaging.utils import canonicalize_name

from tfenv.catalog import distributions, import_names
from tfenv.project.importers.declaration import Declaration, Need, Rank
from tfenv.project.inference import statements
from tfenv.project.inference.code import Code
from tfenv.project.inference.declared import Declared
from tfenv.project.inference.own_modules import OwnModules, is_central
from tfenv.project.inference.usage import Import
from tfenv.spec import requirement
from tfenv.wording import some

# The release decides these. A project's pin of one would only block a move to another release.
_NEVER_LIMITED = ("keras", "tensorboard")


@dataclass(kw_only=True)
class Packages:
    """Keyed by name, or by address where there is no name."""

    requirements: dict[str, str] = field(default_factory=dict)
    why: dict[str, str] = field(default_factory=dict)
    constraints: dict[str, str] = field(default_factory=dict)
    hashes: dict[str, tuple[str, ...]] = field(default_factory=dict)  # by the text of a requirement or a constraint
    undeclared: list[str] = field(default_factory=list)
    unplaced: list[str] = field(default_factory=list)


def choose(declared: Declared, code: Code, own_modules: OwnModules, release: str, platform: str) -> Packages:
    chooser = _Chooser(declared, code, own_modules, platform)
    for file in declared.leading:
        chooser.take_declared(file)
    chooser.take_imports(_limits(declared, release, platform))
    chooser.take_implied(release)
    chooser.take_places()
    chooser.report_other_files()
    return chooser.chosen


def _limits(declared: Declared, release: str, platform: str) -> dict[str, Need]:
    """The best word on each package, from the files that are about this release or about none."""
    limits: dict[str, Need] = {}
    leading = {file.source for file in declared.leading}
    for file in declared.files:
        if file.source in leading or statements.agrees(file, release, platform):
            for need in file.needs:
                if not import_names.why_left_out(need.name, platform):
                    limits.setdefault(need.name, need)
    return limits


class _Chooser:
    def __init__(self, declared: Declared, code: Code, own_modules: OwnModules, platform: str) -> None:
        self.declared, self.code, self.own_modules, self.platform = declared, code, own_modules, platform
        self.own_names = {canonicalize_name(file.own_name) for file in declared.files if file.own_name}
        self.imported = {_as_package(found) for file in code.main for found in file.imports}
        self.withheld = declared.withheld
        self.leading = declared.leading
        self.needs: dict[str, Need] = {}
        self.chosen = Packages()

    def take_declared(self, file: Declaration) -> None:
        has_other_source = bool(self.code.main) or any(not other.is_snapshot for other in self.leading)
        for need in file.needs:
            if need.optional and not need.is_constraint:
                continue
            if distributions.is_tensorflow(need.name) or need.name in self.own_names:
                continue
            is_on_disk = need.place is not None and self._is_on_disk(need)
            if not is_on_disk and (why := import_names.why_left_out(need.name, self.platform)):
                if file.rank != Rank.LOCK:
                    self.chosen.unplaced.append(f"{file.source}: left out {need.name}: {why}")
            elif need.is_constraint:
                self._limit(need)
            elif file.is_snapshot and not is_on_disk and need.name:
                if need.name not in _NEVER_LIMITED:
                    self._limit(need)
                if not has_other_source and need.name not in import_names.indirect() and self._is_on_index(need):
                    self._add(need.name, _unpinned(need), f"{file.source} lists it")
            elif self._is_on_index(need):
                self._take(need)
            else:
                self.chosen.unplaced.append(f"{file.source}: left out {need.name}: it may be a package of conda only")

    def _limit(self, need: Need) -> None:
        """A place is no limit here: `take_places` applies it."""
        key = f"{need.name}; {need.marker}" if need.marker else need.name
        if need.specifier and (key not in self.chosen.constraints or need.is_constraint):
            text = f"{need.name}{need.specifier}; {need.marker}" if need.marker else f"{need.name}{need.specifier}"
            self.chosen.constraints[text if key in self.chosen.constraints else key] = text
            self.chosen.hashes[text] = need.hashes

    def _is_on_disk(self, need: Need) -> bool:
        path = requirement.local_path(need.place or "", self.declared.files[0].root)
        return path is not None and os.path.exists(path)  # noqa: PTH110 (pathlib raises on a long name)

    def take_places(self) -> None:
        """A name that any file takes from a place of its own is never taken from an index instead."""
        chosen = self.chosen
        leading = {file.source for file in self.leading}
        placed = {need.name for need in self.needs.values() if need.place}
        for file in self.declared.files:
            for need in file.needs:
                if not (need.name and need.place) or need.name in placed or need.name in self.own_names:
                    continue
                if need.name in self.needs and self._is_an_alternative(need, file.source in leading):
                    continue
                if need.name in chosen.requirements:
                    self._add(need.name, need.text, f"{need.source} says where it is")
                    chosen.hashes[need.text] = need.hashes
                    chosen.constraints.pop(need.name, None)
                    placed.add(need.name)
                elif file.source in leading and not import_names.why_left_out(need.name, self.platform):
                    self._keep_from_indexes(need)
                    placed.add(need.name)
        for name in sorted((self.withheld - placed) & chosen.requirements.keys()):
            del chosen.requirements[name]
            why = chosen.why.pop(name)
            chosen.unplaced.append(f"{why}, but {name} is left out: the project does not take it from an index")

    @staticmethod
    def _is_an_alternative(need: Need, is_leading: bool) -> bool:
        """An extra's place, or a lesser file's fork of a public package, does not replace what the project lists."""
        if need.optional and not need.is_constraint:
            return True
        return not is_leading and need.name in import_names.known_packages()

    def _keep_from_indexes(self, need: Need) -> None:
        """Nothing asks for it so far, but another package may."""
        if need.optional and not need.is_constraint:
            return
        wanted = requirement.parse(need.text)
        if wanted.path(self.declared.files[0].root) and not self._is_on_disk(need):
            self.chosen.unplaced.append(f"{need.source}: left out {need.text}: there is no package at that path")
        else:
            self.chosen.constraints[need.name] = str(replace(wanted, editable=False, extras=()))

    def _is_on_index(self, need: Need) -> bool:
        return not need.from_conda or need.name in import_names.known_packages() or need.name in self.imported

    def _take(self, need: Need) -> None:
        key = need.name or need.text
        earlier = self.needs.get(key)
        is_same_file = earlier is not None and earlier.source == need.source
        if earlier and earlier.marker != need.marker and (is_same_file or (earlier.marker and need.marker)):
            key = f"{key}; {need.marker}"
            if key in self.needs:
                return
        elif earlier and is_same_file and earlier.text != need.text:
            key = need.text  # As for pip, a package that one file lists twice gets both lines.
        elif earlier and (earlier.text != earlier.name or need.text == need.name):
            pins = [clause.version for clause in earlier.specifier if clause.operator == "=="]
            if not all(need.specifier.contains(pin) for pin in pins if "*" not in pin):
                self.chosen.unplaced.append(f"{need.source} asks for {need.text}, but {earlier.source} ranks higher")
            return
        self.needs[key] = need
        self._add(key, need.text, f"{need.source} lists it")
        self.chosen.hashes[need.text] = need.hashes

    def take_imports(self, limits: dict[str, Need]) -> None:
        snapshots = {file.source for file in self.declared.leading if file.is_snapshot}
        sites: dict[str, dict[str, Import]] = defaultdict(dict)
        unknown: dict[str, str] = {}
        for file in self.code.main:
            for found in file.imports:
                is_needed = not (found.is_nested or found.is_guarded)
                name = self._provider(found, file.path, limits)
                if name == "" and is_needed:
                    unknown.setdefault(found.module.partition(".")[0], f"{file.path}:{found.line}")
                # What was installed on the author's machine is safe to install even for an optional import.
                elif name and (is_needed or (not self.needs and name in limits and limits[name].source in snapshots)):
                    sites[name].setdefault(file.path, found)
        for module, site in unknown.items():
            self.chosen.unplaced.append(f"{site} imports {module}, and no package is known to provide it")
        for name, found_in in sites.items():
            if name in self.chosen.requirements:
                continue
            path, found = next(iter(found_in.items()))
            why = f"{path}:{found.line} imports {found.module.partition('.')[0]}"
            need = limits.get(name)
            if need and need.source in snapshots:
                self._add(name, _unpinned(need), why)
            elif excuse := self._why_optional(name, list(found_in), need):
                self.chosen.unplaced.append(f"{why}, but {name} is left out: {excuse}")
            else:
                self._add(name, need.text if need else name, why)
                self.chosen.undeclared.append(name)

    def take_implied(self, release: str) -> None:
        sites: dict[str, str] = {}
        for file in self.code.main:
            for name, line in [*file.names.items(), *((found.module, found.line) for found in file.imports)]:
                sites.setdefault(name, f"{file.path}:{line} uses {name}")
        chosen = self.chosen
        for name, why in sites.items():
            for package in import_names.implied(name):
                if package not in chosen.requirements:
                    self._add(package, package, f"{why}, which needs it")
                    chosen.undeclared.append(package)
            for limit in import_names.withdrawn(name):
                package = limit.partition("<")[0]
                is_unlimited = chosen.requirements.get(package) == package and package not in chosen.constraints
                if is_unlimited and release.startswith("1."):
                    self._add(package, limit, f"{why}, which later versions lack")

    def _provider(self, found: Import, importer: str, limits: dict[str, Need]) -> str | None:
        """The package to install: empty where none is known, and None where none is needed."""
        top = found.module.partition(".")[0]
        if top in sys.stdlib_module_names or import_names.is_former_standard_module(top):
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
        if import_names.providers(found.module):
            return providers[0]
        return None if top in self.own_modules.anywhere else ""

    def _why_optional(self, name: str, paths: list[str], need: Need | None) -> str | None:
        share = len(paths) / max(self.code.main_count, 1)
        if import_names.is_other_framework(name) and share < 0.5:
            return "it is another framework, which few files use"
        if not self.needs or any(map(is_central, paths)):
            return None
        if need and need.optional:
            return f"{need.source} makes it optional"
        return "the project does not declare it, and few files use it" if share < 0.02 else None

    def report_other_files(self) -> None:
        leading = {file.source for file in self.declared.leading}
        for file in self.declared.files:
            if file.source in leading or file.rank == Rank.README:
                continue
            names = {need.name or need.text for need in file.needs if not distributions.is_tensorflow(need.name)}
            if left := sorted(names - self.chosen.requirements.keys() - {"keras"}):
                why = "other files rank higher, and the main code has no such import"
                self.chosen.unplaced.append(f"{file.source}: left out {some(left, 8)}: {why}")

    def _add(self, key: str, text: str, why: str) -> None:
        self.chosen.requirements[key] = text
        self.chosen.why[key] = why


def _as_package(found: Import) -> str:
    """The import's name as a package's, only ever to compare with the names that the project declares."""
    return canonicalize_name(found.module.partition(".")[0])


def _unpinned(need: Need) -> str:
    """A snapshot's pins are constraints, so its requirement is only the name, or the address."""
    return need.name if need.specifier else need.text
