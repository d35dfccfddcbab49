"""Follows an entry point's imports through the project, to all that it needs from outside."""

from __future__ import annotations

import posixpath
import sys
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from tfenv.catalog import import_names
from tfenv.project.inference.usage import ALWAYS, AS_SCRIPT, Import, Place, Scope, Usage
from tfenv.verification.program import Need, Sort

_COMPILED = (".so", ".pyd")
_TO_BUILD = (".pyx", ".proto", ".i", ".cpp", ".cc", ".c")


class Modules:
    """Finds the project's own modules as Python would, or as a change to its search path might."""

    def __init__(self, root: Path, paths: Sequence[str], read: Callable[[str], Usage | Need | None]) -> None:
        self.root = root
        self.read = read  # gives a Need for a file that is not Python 3, and None for one that is past a limit
        self.files = {path for path in paths if path.endswith(".py")}
        self.folders = {folder for path in self.files for folder in _parents(path)}
        self._homes: dict[str, list[str]] = defaultdict(list)  # for each name, the folders that hold it
        for path in sorted([*(path[:-3] for path in self.files), *self.folders], key=lambda path: (len(path), path)):
            folder, _, name = path.rpartition("/")
            self._homes[name].append(folder)
        self._listings: dict[str, list[str]] = {}

    def file_of(self, stem: str) -> str | None:
        return next((path for path in (_joined(stem, "__init__.py"), f"{stem}.py") if path in self.files), None)

    def home_of(self, module: str, search: Sequence[str], importer: str) -> str | None:
        """The folder from which an absolute import is met, if the project has it."""
        top, _, rest = module.partition(".")
        for folder in search:
            if self.file_of(_joined(folder, top)):
                return folder
        if top in ("tensorflow", "keras") or top in sys.stdlib_module_names or import_names.is_well_known(module):
            return None
        homes = [*search, *sorted(self._homes[top], key=lambda home: -len(posixpath.commonprefix([home, importer])))]
        for stem in (_joined(top, rest.partition(".")[0]), top):
            for folder in homes:
                if self.file_of(_joined(folder, stem)) or _joined(folder, stem) in self.folders:
                    return folder
        return next((folder for folder in search if self.beside(_joined(folder, top), (*_COMPILED, *_TO_BUILD))), None)

    def is_there(self, stem: str) -> bool:
        """Also where it is compiled, or in a folder that is not searched for code."""
        return self.beside(stem, (".py", *_COMPILED)) or any((self.root / stem).glob("*"))

    def beside(self, stem: str, endings: tuple[str, ...]) -> bool:
        """Whether there is such a file for the module, as `nms.cpython-37m.so` or `row.proto` for `row_pb2`."""
        folder, _, name = (stem.removesuffix("_pb2") if endings is _TO_BUILD else stem).rpartition("/")
        if folder not in self._listings:
            self._listings[folder] = [file.name for file in (self.root / folder).glob("*.*")]
        return any(file.partition(".")[0] == name and file.endswith(endings) for file in self._listings[folder])


@dataclass
class Reach:
    """A function counts as called if its name is a word of any code that runs."""

    modules: Modules
    start: Usage
    search: Sequence[str]  # the folders on its search path
    words: set[str] = field(default_factory=lambda: {ALWAYS})
    uses_everything: bool = False  # It is a library's module, so each of its own functions may be called.
    files: dict[str, tuple[Usage, bool]] = field(default_factory=dict)  # each with whether it is certain to load
    _found: dict[tuple[Sort, str], Need] = field(default_factory=dict)
    _done: set[tuple[str, Scope, bool]] = field(default_factory=set)
    _by_python_2_rules: list[Need] = field(default_factory=list)
    _for_other_frameworks: list[tuple[Import, str]] = field(default_factory=list)

    def needs(self) -> list[Need]:
        self.files[self.start.path] = self.start, True
        while fresh := list(self._newly_reached()):
            for file, scope, is_certain in fresh:
                self._take_scope(file, scope, is_certain)
        called = self._surely_called() if self._for_other_frameworks else set()
        for found, site in self._for_other_frameworks:  # Most are in converters and ports, which an option turns on.
            if found.place.is_nested and called.issuperset(found.place.scope):
                self._add(Sort.MODULE, found.source, site, is_certain=False)
        assigned = {name for file, _ in self.files.values() for name in file.assigned}
        imported = {name.partition(".")[0] for sort, name in self._found if sort is Sort.MODULE}
        needs = [need for need in self._found.values() if _counts(need, imported, assigned)]
        for program, row in import_names.started_programs().items():
            if program in self.words or imported.intersection(row["modules"].split()):
                needs.append(Need(sort=Sort.PROGRAM, name=program, site=self.start.path, is_certain=False))
        changes_path = any(
            use.name.startswith(("sys.path", "site.")) for file, _ in self.files.values() for use in file.uses
        )
        return needs if changes_path or self.uses_everything else [*needs, *self._by_python_2_rules]

    def _surely_called(self) -> set[str]:
        """The functions that the script comes to with no condition on the way."""
        called = set() if self.uses_everything else {AS_SCRIPT, "main"}
        scopes = [
            (scope, names)
            for file, is_certain in self.files.values()
            for scope, names in file.sure_calls.items()
            if is_certain and (file is self.start or AS_SCRIPT not in scope)
        ]
        while fresh := {name for scope, names in scopes if called.issuperset(scope) for name in names} - called - {""}:
            called |= fresh
        return called

    def _newly_reached(self) -> Iterator[tuple[Usage, Scope, bool]]:
        for file, is_certain in self.files.values():
            scopes = {(), *file.mentions, *(found.place.scope for found in (*file.imports, *file.relative_imports))}
            for scope in sorted(scopes):
                if (file.path, scope, is_certain) not in self._done and self._runs(file, scope):
                    yield file, scope, is_certain

    def _runs(self, file: Usage, scope: Scope) -> bool:
        is_own = file is self.start
        if AS_SCRIPT in scope and (self.uses_everything or not is_own):
            return False
        if is_own and self.uses_everything:
            return True
        # `tf.app.run()` and its like call `main` by themselves.
        return all(name in self.words or (is_own and name in (AS_SCRIPT, "main")) for name in scope)

    def _take_scope(self, file: Usage, scope: Scope, is_certain: bool) -> None:
        self._done.add((file.path, scope, is_certain))
        self.words |= file.mentions.get(scope, set())

        def at_start(place: Place) -> bool:
            return is_certain and not (place.is_nested or place.is_conditional)

        for found in (*file.imports, *file.relative_imports):
            if found.place.scope == scope and not found.place.is_guarded:
                self._take_import(file, found, at_start(found.place))
        for sort, uses in (
            (Sort.NAME, file.uses),
            (Sort.PYTHON_2, file.python_2_uses),
            (Sort.FLAG, file.logging_flags),
        ):
            for name, line, place in uses:
                # Under a condition, a name of Python's own is mostly for another system.
                is_for_some = place.is_conditional and name.partition(".")[0] in sys.stdlib_module_names
                if place.scope == scope and not is_for_some:
                    self._add(sort, name, f"{file.path}:{line}", at_start(place))

    def _take_import(self, file: Usage, found: Import, is_certain: bool) -> None:
        site = f"{file.path}:{found.line}"
        folder = posixpath.dirname(file.path)
        dots = len(found.module) - len(found.module.lstrip("."))
        if dots:
            home: str | None = "/".join(folder.split("/")[: max(folder.count("/") + 2 - dots, 0)])
        else:
            home = self.modules.home_of(found.module, self.search, file.path)
        if home is not None:
            if (
                not dots
                and home == folder
                and home not in self.search
                and self.modules.file_of(_joined(home, "__init__"))
            ):
                name = f"`import {found.top}` for a module of its own package"
                self._by_python_2_rules.append(Need(sort=Sort.PYTHON_2, name=name, site=site, is_certain=False))
            self._enter(home, found, site, is_certain)
        elif found.top in import_names.of_kind("python-2-modules"):
            if not found.place.is_conditional:
                self._add(Sort.PYTHON_2, found.top, site, is_certain)
        elif found.place.is_conditional:
            return
        elif import_names.is_of_other_framework(found.module) and not is_certain:
            self._for_other_frameworks.append((found, site))
        else:
            self._add(Sort.MODULE, found.source, site, is_certain)
            if found.takes_name:
                self._add(Sort.NAME, found.module, site, is_certain)

    def _enter(self, home: str, found: Import, site: str, is_certain: bool) -> None:
        """Load each package on the way to one of the project's modules."""
        parts = [part for part in found.module.split(".") if part]
        stem = home
        if found.module.startswith(".") and (package := self.modules.file_of(_joined(home, "__init__"))):
            self._load(package, is_certain)
        for number, part in enumerate(parts, start=1):
            stem = _joined(stem, part)
            if path := self.modules.file_of(stem):
                self._load(path, is_certain)
                if not path.endswith("__init__.py"):
                    return
            elif stem not in self.modules.folders:
                is_a_module = number < len(parts) or not found.takes_name or part.endswith("_pb2")
                if (is_a_module or self.modules.beside(stem, _TO_BUILD)) and not self.modules.is_there(stem):
                    self._add(Sort.UNBUILT, stem, site, is_certain and is_a_module)
                return

    def _load(self, path: str, is_certain: bool) -> None:
        if path in self.files and self.files[path][1] >= is_certain:
            return
        file = self.modules.read(path)
        if isinstance(file, Need):
            self._add(file.sort, file.name, file.site, is_certain)
            if file.sort is Sort.UNREADABLE:  # An older Python may take it.
                self._add(Sort.SYNTAX, path, path, is_certain)
        elif file:
            self.files[path] = file, is_certain
            self._add(Sort.SYNTAX, path, path, is_certain)

    def _add(self, sort: Sort, name: str, site: str, is_certain: bool) -> None:
        known = self._found.get((sort, name))
        if known is None or known.is_certain < is_certain:
            self._found[sort, name] = Need(sort=sort, name=name, site=site, is_certain=is_certain)


def _counts(need: Need, imported: set[str], assigned: set[str]) -> bool:
    if need.sort is not Sort.NAME:
        return True
    parts = need.name.split(".")
    return parts[0] in imported and not any(".".join(parts[:end]) in assigned for end in range(2, len(parts) + 1))


def _joined(*parts: str) -> str:
    return "/".join(filter(None, parts))


def _parents(path: str) -> Iterator[str]:
    while path := posixpath.dirname(path):
        yield path
