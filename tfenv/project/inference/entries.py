"""Finds what people run in a project: the README's commands, console scripts, scripts, notebooks and public modules."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from tfenv.catalog import import_names
from tfenv.errors import InputError
from tfenv.project.importers import formats
from tfenv.project.importers.declaration import Declaration
from tfenv.project.importers.declaration import Rank as FileRank
from tfenv.project.importers.setuptools import parse_python
from tfenv.project.inference import code, tree, usage
from tfenv.project.inference.reach import Modules, Reach
from tfenv.project.inference.tree import Tree, is_aside, is_notebook
from tfenv.project.inference.usage import ALWAYS, Usage
from tfenv.textfile import read_text
from tfenv.verification.program import EntryPoint, Need, Program, Rank, Sort

# How many of each sort are followed. The shallowest are taken.
MOST_SCRIPTS = 40
MOST_MODULES = 100
_PATH = r"[\w./\\-]{1,200}"
_COMMAND = re.compile(
    rf"\b(?:i?python[\d.]{{0,4}}|py)(?: -[uOBi]){{0,3}} (?:-m (?P<module>[\w.]{{1,200}})|(?P<script>{_PATH}\.py)\b)"
    rf"|^[ $>]{{0,8}}\./(?P<itself>{_PATH}\.py)\b|(?<![\w./\\-])(?P<shell>{_PATH}\.sh)\b",
    re.MULTILINE,
)
_FILE = re.compile(r"(?<![\w.-])[\w.-]{1,100}\.(?:py|ipynb)\b")
_IMPORT = re.compile(r"^[ >]{0,8}(from [\w.]{1,200} import [\w, ]{1,200}|import [\w.]{1,200})", re.MULTILINE)
_TF_NAME = re.compile(r"(?<![\w.])(?:tf|keras)\.[\w.]{1,200}(?=\()")
_CENTRAL = re.compile(r"train|main")
_PREPARES = re.compile(r"download|prep|convert|install|build|make|gen|data|test|export|setup|bench|plot")


@dataclass(frozen=True, kw_only=True)
class _Start:
    name: str
    command: tuple[str, ...]
    path: str = ""  # the file that is run, unless `lines` are
    folder: str = ""
    lines: str = ""
    words: frozenset[str] = frozenset()  # that count as called
    is_library: bool = False
    needs: tuple[Need, ...] = ()


def of_folder(root: Path) -> Program:
    files = tree.walk(root)
    top = [path for path in files.declarations if "/" not in path and formats.rank_of(path) == FileRank.PACKAGE]
    return find(files, [formats.read(root, path) for path in top], code.Files(root))


def find(files: Tree, declarations: Sequence[Declaration], parsed: code.Files) -> Program:
    return _Finder(files, declarations, parsed).program()


def of_file(files: Tree, beside: Sequence[str], parsed: code.Files) -> Program:
    finder = _Finder(replace(files, code=[*files.code, *beside]), (), parsed)
    entries = [finder.followed(finder.of_path(path), Rank.MAIN) for path in files.code]
    return Program(root=files.root, entry_points=tuple(filter(None, entries)), variables=finder.variables)


class _Finder:
    def __init__(self, files: Tree, declarations: Sequence[Declaration], parsed: code.Files) -> None:
        self.root = files.root
        self.paths = files.all_code
        self.modules = Modules(files.root, self.paths, parsed.usage)
        own = [file for file in declarations if "/" not in file.source]
        self.console_scripts = {name: target for file in own for name, target in file.scripts.items()}
        self.is_package = any(file.is_package for file in own)
        self.readme = "\n".join(self._text(path) for path in files.declarations if _is_readme(path))
        self.variables: dict[str, str] = {}

    def program(self) -> Program:
        """The first sort that the project has gives its main entry point."""
        commands = list(self._commands(self.readme))
        commands.sort(key=_order)
        central = [start for start in commands if _CENTRAL.search(posixpath.basename(start.name))]
        example = list(self._example())
        for_users = [*example, *self._console_scripts()]
        uses = [*for_users, *commands] if self.is_package else [*commands, *for_users]
        said = [*central, *uses, *sorted(self._named_files(), key=_order)]
        top, *deeper = (self._scripts(depth) for depth in range(4))
        notebooks = [self.of_path(path) for path in self.paths if is_notebook(path) and not is_aside(path)]
        groups: list[Iterable[_Start]] = [said, top, *deeper, notebooks[:MOST_SCRIPTS]]
        groups.insert(1 if self.is_package and not said else len(groups), self._public_modules())

        entries: dict[str, EntryPoint] = {}
        for starts in groups:
            is_served = any(map(_uses_tensorflow, entries.values()))
            if is_served and starts in deeper:
                continue
            rank = Rank.OTHER if is_served else Rank.NAMED
            for start in starts:
                if start.name not in entries and (entry := self.followed(start, rank)):
                    entries[start.name] = entry
        named = [entry for entry in entries.values() if entry.rank is Rank.NAMED]
        main = next(filter(_uses_tensorflow, named), None) or next((one for one in named if not one.framework), None)
        first = [replace(main, rank=Rank.MAIN, framework=None)] if main else []
        others = [entry for entry in entries.values() if entry is not main]
        is_a_guess = main is not None and not said and not _CENTRAL.search(posixpath.basename(main.name))
        return Program(
            root=self.root,
            entry_points=(*first, *others),
            variables=self.variables,
            peers=tuple(entry.name for entry in named if is_a_guess and _uses_tensorflow(entry)),
            example_names=tuple(dict.fromkeys(_TF_NAME.findall(self.readme))) if example else (),
        )

    def followed(self, start: _Start, rank: Rank) -> EntryPoint | None:
        file = usage.read(start.name, parse_python(start.lines).body) if start.lines else self.modules.read(start.path)
        if file is None:
            return None
        needs = list(start.needs)
        if isinstance(file, Need):
            needs.append(file)
        else:
            folders = [] if start.is_library else [posixpath.dirname(start.path)]
            reach = Reach(self.modules, file, [*folders, "", "src"], {ALWAYS, *start.words}, start.is_library)
            needs += [*reach.needs(), *self._installed(start, reach)]
            for other, _ in reach.files.values():
                self.variables |= other.variables
        if is_notebook(start.path):  # Its cells run one at a time, so a name in a late one does not stop the others.
            needs = [replace(need, is_certain=False) if need.sort is Sort.NAME else need for need in needs]
        if start.path.endswith(".py") and not (isinstance(file, Need) and file.sort is Sort.PYTHON_2):
            needs.append(Need(sort=Sort.SYNTAX, name=start.path, site=start.path, is_certain=True))
        imported = [need.name for need in needs if need.sort is Sort.MODULE and need.is_certain]
        framework = next(filter(import_names.is_of_other_framework, imported), "").partition(".")[0]
        if rank is Rank.MAIN:
            framework = ""
        return EntryPoint(
            name=start.name,
            command=start.command,
            folder=start.folder,
            rank=rank,
            needs=tuple(needs),
            framework=framework or None,
        )

    def _installed(self, start: _Start, reach: Reach) -> Iterator[Need]:
        """A script below the root finds the project's packages only if they are installed."""
        folder = posixpath.dirname(start.path)
        if self.is_package and folder and start.command[-1].endswith(".py") and "path" not in reach.words:
            for found in reach.start.imports:
                is_packaged = any(self.modules.file_of(f"{home}{found.top}/__init__") for home in ("", "src/"))
                if is_packaged and not found.is_optional and not self.modules.file_of(f"{folder}/{found.top}"):
                    yield Need(sort=Sort.INSTALLED, name=found.top, site=f"{start.path}:{found.line}", is_certain=True)

    def of_path(self, path: str) -> _Start:
        return _Start(
            name=path, path=path, command=("jupyter", "notebook", path) if is_notebook(path) else ("python", path)
        )

    def _commands(self, text: str, *, in_shell_scripts: bool = True) -> Iterator[_Start]:
        for match in list(_COMMAND.finditer(text))[: 5 * MOST_SCRIPTS]:
            if match["module"]:
                stem = match["module"].replace(".", "/")
                if path := self._located(f"{stem}/__main__.py") or self._located(f"{stem}.py"):
                    yield _Start(name=path, path=path, command=("python", "-m", match["module"]))
            elif match["shell"]:
                script = posixpath.normpath(match["shell"])
                if in_shell_scripts and not script.startswith(("..", "/")):
                    yield from self._commands(self._text(script), in_shell_scripts=False)
            elif path := self._located(given := _tidied(match["script"] or match["itself"])):
                folder = path.removesuffix(given).rstrip("/")
                yield _Start(name=path, path=path, command=("python", given), folder=folder)

    def _named_files(self) -> Iterator[_Start]:
        """Prose names modules too, and those are not run."""
        for name in list(dict.fromkeys(_FILE.findall(self.readme)))[:MOST_SCRIPTS]:
            path = self._located(name)
            if path and (is_notebook(path) or _CENTRAL.fullmatch(Path(name).stem) or self._is_script(path)):
                yield self.of_path(path)

    def _example(self) -> Iterator[_Start]:
        """The README's own imports of the project, with every word of it as what may be called."""
        lines = []
        for line in dict.fromkeys(line.strip(" ,") for line in _IMPORT.findall(self.readme)):
            top = line.split()[1].partition(".")[0]
            if any(self.modules.file_of(home + top) for home in ("", "src/")):
                with suppress(ValueError):
                    parse_python(line)
                    lines.append(line)
        if lines:
            words = frozenset(re.findall(r"\w+(?=\()", self.readme))
            yield _Start(
                name="the README's example", command=("python", "-c", lines[0]), lines="\n".join(lines), words=words
            )

    def _console_scripts(self) -> Iterator[_Start]:
        for name, target in list(self.console_scripts.items())[:MOST_SCRIPTS]:
            if match := re.fullmatch(r"([\w.]+):([\w.]+)(?: ?\[.*)?", target, re.ASCII):
                program = Need(sort=Sort.PROGRAM, name=name, site="the project's metadata", is_certain=True)
                with suppress(ValueError):
                    parse_python(line := f"import {match[1]}")
                    words = frozenset(match[2].split("."))
                    yield _Start(name=name, command=(name,), lines=line, words=words, needs=(program,))

    def _scripts(self, depth: int) -> Iterator[_Start]:
        """The files that have a script's part, and those outside packages that none beside them imports."""
        paths = [path for path in self.paths if path.count("/") == depth and path in self.modules.files]
        paths = [path for path in paths if not (is_aside(path) or path.endswith("__init__.py"))][:MOST_SCRIPTS]
        files = [file for file in map(self.modules.read, paths) if isinstance(file, Usage)]
        imported = {part for file in files for found in file.imports for part in found.module.split(".")}
        for start in sorted(map(self.of_path, paths), key=_order):
            is_loose = f"{posixpath.dirname(start.path)}/__init__.py" not in self.modules.files
            if self._is_script(start.path) or (is_loose and Path(start.path).stem not in imported):
                yield start

    def _public_modules(self) -> Iterator[_Start]:
        found = 0
        for path in self.paths:
            stem = path.removeprefix("src/").removesuffix(".py").removesuffix("/__init__")
            parts = stem.split("/")
            is_public = all(part.isidentifier() and not part.startswith("_") for part in parts)
            package = path.removesuffix(path.removeprefix("src/")) + parts[0]
            if is_public and not is_aside(path) and f"{package}/__init__.py" in self.modules.files:
                module = ".".join(parts)
                yield _Start(name=module, path=path, command=("python", "-c", f"import {module}"), is_library=True)
                found += 1
                if found == MOST_MODULES:
                    return

    def _is_script(self, path: str) -> bool:
        file = self.modules.read(path)
        return isinstance(file, Usage) and file.is_script

    def _located(self, name: str) -> str | None:
        """The file that a command means, from whichever folder it is run."""
        return next((path for path in self.paths if path == name or path.endswith(f"/{name}")), None)

    def _text(self, path: str) -> str:
        file = self.root / path
        with suppress(InputError, OSError):
            if file.is_file() and file.resolve().is_relative_to(self.root):
                return read_text(file, "file")
        return ""


def _tidied(path: str) -> str:
    return posixpath.normpath(path.replace("\\", "/")).lstrip("./")


def _is_readme(path: str) -> bool:
    return "/" not in path and formats.rank_of(path) == FileRank.README


def _order(start: _Start) -> tuple[bool, bool]:
    name = posixpath.basename(start.name).lower()
    return not _CENTRAL.search(name), bool(_PREPARES.search(name))


def _uses_tensorflow(entry: EntryPoint) -> bool:
    """One that cannot be read may well."""
    if entry.framework:
        return False
    for need in entry.needs:
        if need.sort in (Sort.PYTHON_2, Sort.UNREADABLE) and need.is_certain:
            return True
        if need.sort is Sort.MODULE and import_names.implies_tensorflow(need.name.partition(".")[0]):
            return True
    return False
