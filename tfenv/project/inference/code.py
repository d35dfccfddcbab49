"""Reads a project's Python files and notebooks, in bounded time however many there are."""

from __future__ import annotations

import ast
import re
from dataclasses import dataclass, field

from tfenv.errors import InputError
from tfenv.project.importers import formats, notebook
from tfenv.project.importers.setup_py import parse_python
from tfenv.project.inference import usage
from tfenv.project.inference.tree import Tree, is_aside
from tfenv.project.inference.usage import Usage
from tfenv.textfile import read_text

FILE_LIMIT = 1 << 20
# Parsing is slow, so past the first limit a file is parsed only if a search finds something new in it.
PARSE_ALL_LIMIT = 1 << 20
PARSE_LIMIT = 3 << 20
SEARCH_LIMIT = 128 << 20
_SIGNS = [
    re.compile(rb"\n(?:import|from) (?:(?:tensorflow|keras)\b[^\n]{0,200}|\w+)"),
    re.compile(rb"tf\.[\w.]{1,200}"),
    re.compile(rb"keras\.[\w.]{1,200}"),
]
_PYTHON_2 = re.compile(rb"print (?<![^\s:]print )(?:[\"']|\w+[,\n])")


@dataclass(kw_only=True)
class Code:
    main: list[Usage] = field(default_factory=list)  # the files that decide
    aside: list[Usage] = field(default_factory=list)
    main_count: int = 0  # with those that held nothing new
    unparsable: list[str] = field(default_factory=list)
    unplaced: list[str] = field(default_factory=list)

    @property
    def notebooks(self) -> list[str]:
        return [file.path for file in self.main if file.path.endswith(".ipynb")]


def uses_tensorflow(file: Usage) -> bool:
    return bool(file.names or file.guarded_names)


def read(tree: Tree) -> Code:
    """Modules decide. Where none of them uses TensorFlow, notebooks join them, and after those tests and examples."""
    reader = _Reader(tree)
    groups: list[list[str]] = [[], [], []]
    for path in tree.code:
        if is_aside(path):
            groups[2].append(path)
        else:
            groups[1 if path.endswith(".ipynb") else 0].append(path)
    code = reader.code
    for paths in groups:
        if any(map(uses_tensorflow, code.main)):
            code.aside += reader.read_all(paths)
        else:
            code.main += reader.read_all(paths)
            code.main_count += len(paths)
    imported = {part for file in code.main for found in file.imports for part in found.module.split(".")}
    for name in sorted(imported & tree.beside_data.keys()):
        code.main += reader.read_all(tree.beside_data[name])
    if reader.passed_over:
        code.unplaced.append(f"{reader.passed_over} code files were not read: the project is over the size limit")
    return code


class _Reader:
    def __init__(self, tree: Tree) -> None:
        self.root = tree.root
        self.code = Code()
        self.parsed = self.searched = self.passed_over = 0
        self.signs: set[bytes] = set()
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
                self.passed_over += 1
                continue
            try:
                body = self._read_notebook(path) if path.endswith(".ipynb") else self._read_module(path)
            except (ValueError, RecursionError, OSError, InputError):
                self.code.unparsable.append(path)
                continue
            if body:
                found.append(usage.read(path, body))
        return found

    def _read_module(self, path: str) -> list[ast.stmt]:
        with (self.root / path).open("rb") as file:
            source = file.read(FILE_LIMIT + 1)
        self.searched += len(source)
        if len(source) > FILE_LIMIT:
            self.code.unplaced.append(f"{path}: not read, as it is over {FILE_LIMIT >> 20} MiB")
            return []
        return parse_python(source).body if self._is_worth_parsing(source) else []

    def _read_notebook(self, path: str) -> list[ast.stmt]:
        text = read_text(self.root / path, "notebook", limit=formats.NOTEBOOK_LIMIT)
        self.searched += len(text)
        cells = [notebook.as_python(cell) for cell in notebook.code_cells(text) if len(cell) < FILE_LIMIT]
        if not self._is_worth_parsing("\n".join(cells).encode(errors="replace")):
            return []
        body, lines, parsed = [], 0, 0
        for cell in cells:
            try:
                module = parse_python(cell)
            except ValueError:
                continue  # One bad cell does not stop a notebook's others.
            else:
                body += ast.increment_lineno(module, lines).body
                parsed += 1
            finally:
                lines += cell.count("\n") + 1
        if cells and not parsed:
            raise ValueError("no cell is Python 3")
        return body

    def _is_worth_parsing(self, source: bytes) -> bool:
        text = b"\n" + source
        signs = {sign for pattern in _SIGNS for sign in pattern.findall(text)} - self.own_imports
        if not _PYTHON_2.search(source):  # Such a file must be counted, and what it uses must stay new.
            if self.parsed > PARSE_ALL_LIMIT and signs <= self.signs:
                return False
            self.signs |= signs
        self.parsed += len(source)
        return True
