"""Reads a project's Python files and notebooks, in bounded time however many there are."""

from __future__ import annotations

import ast
import json
import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from tfenv.catalog import api_names
from tfenv.errors import InputError
from tfenv.project.importers import formats, instructions
from tfenv.project.importers.setuptools import parse_python
from tfenv.project.inference import usage
from tfenv.project.inference.tree import Tree, is_aside, is_notebook
from tfenv.project.inference.usage import Import, Usage
from tfenv.textfile import read_text
from tfenv.verification.program import Need, Sort
from tfenv.wording import some

FILE_LIMIT = 1 << 20
CELLS_LIMIT = 512 << 10  # of one notebook
# Parsing is slow, so past the first limit a file is parsed only if a search finds something new in it.
PARSE_ALL_LIMIT = 512 << 10
PARSE_LIMIT = 3 << 20
SEARCH_LIMIT = 128 << 20
FOLLOW_LIMIT = 2 << 20  # of the files that entry points reach
_IMPORT = re.compile(rb"\n(?:import|from) (?:(?:tensorflow|keras)\b[^\n#]{0,200}|\w+)")
_HEADER = re.compile(rb"# ?/// ?script")
_COMMAND = re.compile(r"pip[\d.]{0,5} |(?:PIP|UV)_\w{0,8}INDEX|%tensorflow_version")
_NAMES = [re.compile(rb"tf\.[\w.]{1,200}"), re.compile(rb"keras\.[\w.]{1,200}")]
_PYTHON_2 = re.compile(rb"print (?:[\"'][^\n]{0,80}|\w+[,\n])")
_PYTHON_2_STATEMENT = re.compile(
    rb"^[ \t]{0,80}(?:print [ ]{0,8}[\w\"'\[>]|exec [\w\"']|except [\w.]{1,80}, ?\w{1,80}:|raise \w{1,80}, )",
    re.MULTILINE,
)
_SCRIPT_FOLDERS = {"bin", "experiments", "notebooks", "scripts", "tools"}


@dataclass(kw_only=True)
class Code:
    main: list[Usage] = field(default_factory=list)  # the files that decide
    main_count: int = 0  # with those that held nothing new
    unparsable: list[str] = field(default_factory=list)
    unplaced: list[str] = field(default_factory=list)
    has_notebooks: bool = False  # among the files that decide
    declaring: list[str] = field(default_factory=list)  # those of them with a script's header, or pip commands

    @property
    def uses_tensorflow(self) -> bool:
        return any(file.names or file.guarded_names for file in self.main)

    @property
    def imports(self) -> list[tuple[str, Import]]:
        """Each with its file."""
        return [(file.path, found) for file in self.main for found in file.imports]


def read(tree: Tree, files: Files) -> Code:
    """Modules decide. Where none of them uses TensorFlow, notebooks join them, and after those tests and examples."""
    parser = _BoundedParser(tree, files)
    modules = []
    notebooks = []
    asides = []
    for path in tree.code:
        if is_aside(path):
            asides.append(path)
        elif is_notebook(path):
            notebooks.append(path)
        else:
            modules.append(path)
    code = parser.code
    for paths in (modules, notebooks, asides):
        if code.uses_tensorflow:
            parser.read_all(paths)  # Only to count those that cannot be parsed.
        else:
            code.main += parser.read_all(paths)
            code.main_count += len(paths)
            code.declaring += [path for path in paths if path in parser.declaring]
            code.has_notebooks = any(is_notebook(file.path) for file in code.main)
    imported = {part for _, found in code.imports for part in found.module.split(".")}
    for name in sorted(imported & tree.beside_data.keys()):
        code.main += parser.read_all(tree.beside_data[name])
    if parser.passed_over:
        limits = f"tfenv searches {SEARCH_LIMIT >> 20} MiB of code, and parses {PARSE_LIMIT >> 20} MiB"
        code.unplaced.append(f"{some(parser.passed_over)}: not read, as {limits}")
    return code


class _BoundedParser:
    def __init__(self, tree: Tree, files: Files) -> None:
        self.root = tree.root
        self.files = files
        self.code = Code()
        self.parsed = self.searched = 0
        self.passed_over: list[str] = []
        self.declaring: set[str] = set()
        self.signs: set[bytes | tuple[str, ...]] = set()
        self.own_imports = {
            f"\n{verb} {name}".encode(errors="replace")
            for name in {part for path in tree.code for part in path.removesuffix(".py").split("/")}
            for verb in ("import", "from")
            if name not in ("tensorflow", "keras")
        }

    def read_all(self, paths: list[str]) -> list[Usage]:
        found = []
        for path in paths:
            if self.searched > SEARCH_LIMIT or self.parsed > PARSE_LIMIT:
                self.passed_over.append(path)
            elif body := self._read(path):
                found.append(usage.read(path, body))
                self.files.known[path] = found[-1]
        return found

    def _read(self, path: str) -> list[ast.stmt]:
        try:
            return self._read_notebook(path) if is_notebook(path) else self._read_module(path)
        except InputError as error:
            self.code.unplaced.append(f"{path}: not read: {error.message}")
        except OSError as error:
            self.code.unplaced.append(f"{path}: cannot be read: {error.strerror}")
        except json.JSONDecodeError as error:
            self.code.unplaced.append(f"{path}: cannot be read: {error}")
        except (ValueError, RecursionError):
            self.code.unparsable.append(path)
        return []

    def _read_module(self, path: str) -> list[ast.stmt]:
        with (self.root / path).open("rb") as file:
            source = file.read(FILE_LIMIT + 1)
        self.searched += len(source)
        if _HEADER.search(source):
            self.declaring.add(path)
        if len(source) > FILE_LIMIT:
            self.code.unplaced.append(f"{path}: not read, as it is over {FILE_LIMIT >> 20} MiB")
            return []
        return self._parse_if_new(source, lambda: parse_python(source).body)

    def _read_notebook(self, path: str) -> list[ast.stmt]:
        text = read_text(self.root / path, "notebook", limit=formats.NOTEBOOK_LIMIT)
        self.searched += len(text)
        if _COMMAND.search(text):
            self.declaring.add(path)
        cells, is_whole = _cells(text)
        if not is_whole:
            self.code.unplaced.append(f"{path}: only {CELLS_LIMIT >> 10} KiB of its code was read")
        return self._parse_if_new("\n".join(cells).encode(errors="replace"), lambda: _parse_cells(cells))

    def _parse_if_new(self, source: bytes, parse: Callable[[], list[ast.stmt]]) -> list[ast.stmt]:
        """New is an import, a line that looks like Python 2, or a name that a new set of releases has."""
        signs: set[bytes | tuple[str, ...]] = {*_IMPORT.findall(b"\n" + source), *_PYTHON_2.findall(source)}
        signs -= self.own_imports
        for pattern in _NAMES:
            signs.update(api_names.releases_with(name.decode()) for name in set(pattern.findall(source)))
        if self.parsed > PARSE_ALL_LIMIT and signs <= self.signs:
            return []
        self.parsed += len(source)
        body = parse()
        self.signs |= signs
        return body


class Files:
    """Parses files as an entry point comes to them, each once."""

    def __init__(self, root: Path) -> None:
        self.root = root
        self.known: dict[str, Usage | Need | None] = {}
        self._parsed = 0

    def usage(self, path: str) -> Usage | Need | None:
        """A Need for a file that is not Python 3, and None for one that is past a limit."""
        if path not in self.known:
            self.known[path] = self._read(path) if self._parsed < FOLLOW_LIMIT else None
        return self.known[path]

    def _read(self, path: str) -> Usage | Need | None:
        file = self.root / path
        source = b""
        try:
            if is_notebook(path):
                cells, _ = _cells(read_text(file, "notebook", limit=formats.NOTEBOOK_LIMIT))
                source = "\n".join(cells).encode(errors="replace")
                body = parse_python(source).body if _python_2_line(source) else _parse_cells(cells)
            elif file.stat().st_size > FILE_LIMIT:
                return None
            else:
                source = file.read_bytes()
                body = parse_python(source).body
        except (InputError, OSError, json.JSONDecodeError, RecursionError):
            return None
        except ValueError:
            if line := _python_2_line(source) or _line_of_mixed_tabs(source):
                return Need(sort=Sort.PYTHON_2, name="the old syntax", site=f"{path}:{line}", is_certain=True)
            return Need(sort=Sort.UNREADABLE, name=path, site=path, is_certain=True)
        self._parsed += len(source)
        return usage.read(path, body)


def _python_2_line(source: bytes) -> int | None:
    sign = _PYTHON_2_STATEMENT.search(source)
    return source.count(b"\n", 0, sign.start()) + 1 if sign else None


def _line_of_mixed_tabs(source: bytes) -> int | None:
    """Python 2 takes a tab for up to eight spaces, and Python 3 refuses to guess."""
    try:
        parse_python(source.expandtabs(8))
    except ValueError:
        return None
    return source.count(b"\n", 0, source.find(b"\t")) + 1


def _cells(notebook: str) -> tuple[list[str], bool]:
    """Its code, and whether that is all of it."""
    cells: list[str] = []
    room = CELLS_LIMIT
    for cell in instructions.code_cells(notebook):
        if len(cell) > room:
            return cells, False
        if cell.strip():
            cells.append(instructions.as_python(cell))
            room -= len(cell)
    return cells, True


def _parse_cells(cells: list[str]) -> list[ast.stmt]:
    """One bad cell does not stop a notebook's others. Lines are counted through all of its code."""
    with suppress(ValueError):
        return parse_python("\n".join(cells)).body  # Renumbering each cell takes longer than parsing it.
    modules = []
    lines = 0
    for cell in cells:
        with suppress(ValueError):
            modules.append(ast.increment_lineno(parse_python(cell), lines))
        lines += cell.count("\n") + 1
    if cells and not modules:
        raise ValueError("no cell is Python 3")
    return [statement for module in modules for statement in module.body]


def is_central(path: str) -> bool:
    """Whether a file lies at the root, or at the top of one of the project's packages."""
    folders = path.removeprefix("src/").split("/")[:-1]
    return len(folders) <= 1 and not _SCRIPT_FOLDERS.intersection(folders)


class OwnModules:
    """Tells a project's own modules from other people's."""

    def __init__(self, paths: list[str]) -> None:
        self.files = {path[:-3] + ".py" for path in paths if path.lower().endswith(".py")}
        self.anywhere: set[str] = set()
        # What a script can import once some folder of the project is on its path.
        self.importable: set[str] = set()
        for path in self.files:
            parts = path.removesuffix(".py").split("/")
            self.anywhere.update(parts)
            if is_aside(path):
                continue
            self.importable.add(parts[0])
            for depth in range(1, len(parts)):
                if "/".join([*parts[:depth], "__init__.py"]) in self.files:
                    break
                if depth == len(parts) - 1 or "/".join([*parts[: depth + 1], "__init__.py"]) in self.files:
                    self.importable.add(parts[depth])

    def hides(self, name: str, importer: str) -> bool:
        """Whether a module of the project takes the place of an installed one, for this file."""
        folder = importer[: importer.rfind("/") + 1]
        folders = [""] if f"{folder}__init__.py" in self.files else ["", folder]
        paths = {f"{place}{name}{end}" for place in folders for end in (".py", "/__init__.py")}
        return bool(paths & self.files)

    def without_own_tensorflow(self, file: Usage) -> Usage:
        for module, prefix in (("tensorflow", "tf"), ("keras", "keras")):
            if self.hides(module, file.path):
                names = {name: line for name, line in file.names.items() if name.partition(".")[0] != prefix}
                guarded = {name for name in file.guarded_names if name.partition(".")[0] != prefix}
                imports = [found for found in file.imports if found.top != module]
                file = replace(file, names=names, guarded_names=guarded, imports=imports)
        return file

    def packages(self, code: Code, *, is_installed: bool) -> tuple[str, ...]:
        """The top-level packages. Importing one runs only its `__init__.py`, never a script."""
        names = set()
        for path in self.files.difference(code.unparsable):
            name, _, rest = (path.removeprefix("src/") if is_installed else path).partition("/")
            if rest == "__init__.py" and name.isidentifier() and name not in _SCRIPT_FOLDERS and not is_aside(path):
                names.add(name)
        return tuple(sorted(names))
