"""Reads setup.cfg, a project's pip.conf, and setup.py, whose strings are followed to `setup` without running it."""

from __future__ import annotations

import ast
import configparser
import re
import warnings
from collections import defaultdict

from tfenv.errors import InputError
from tfenv.project.importers import pip
from tfenv.project.importers.declaration import LINE_LIMIT, Declaration
from tfenv.project.requirements import logical_lines

MOST_LINES = 5000
_ADDERS = ("append", "extend")


def _parse_ini(text: str) -> configparser.ConfigParser:
    lines = text.splitlines()
    # The parser's time grows with the square of a line's length, and of the number of bad lines.
    if len(lines) > MOST_LINES or any(len(line) > 4 * LINE_LIMIT for line in lines):
        message = f"it has more than {MOST_LINES:,} lines, or one of more than {4 * LINE_LIMIT:,} characters"
        raise InputError("input-too-large", message)
    parser = configparser.ConfigParser(interpolation=None, strict=False)
    try:
        parser.read_file(re.sub(r"(?<=\S)\s+", " ", line) for line in lines)
    except configparser.Error:
        raise ValueError("it is not a valid INI file") from None
    return parser


def read_pip_settings(text: str, found: Declaration) -> None:
    parser = _parse_ini(text)
    for section in filter(parser.has_section, ("global", "install")):
        for key, value in parser.items(section):
            if key.replace("_", "-") in ("index-url", "extra-index-url"):
                for address in value.split():
                    pip.read_settings(f"PIP_{key.replace('-', '_').upper()}={address}", found)


def read_cfg(text: str, found: Declaration) -> None:
    parser = _parse_ini(text)
    _add_from_cfg(parser.get("options", "install_requires", fallback=""), found, optional=False)
    if parser.has_section("options.extras_require"):
        for _, lines in parser.items("options.extras_require"):
            _add_from_cfg(lines, found, optional=True)
    if python := parser.get("options", "python_requires", fallback=""):
        found.set_python(python)
    for line in parser.get("options.entry_points", "console_scripts", fallback="").splitlines():
        found.add_script(line)
    found.own_name = parser.get("metadata", "name", fallback=None)


def _add_from_cfg(lines: str, found: Declaration, *, optional: bool) -> None:
    if lines.startswith("file:"):
        pip.read_files(lines.removeprefix("file:").split(","), found, optional=optional)
    else:
        pip.read(lines, found, optional=optional)


def parse_python(source: str | bytes) -> ast.Module:
    """Parse quietly, raising ValueError for all that this Python cannot read."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        try:
            return ast.parse(source)
        except (SyntaxError, RecursionError, MemoryError):
            raise ValueError("it is not Python 3") from None


def read_py(text: str, found: Declaration) -> None:
    tree = parse_python(text)
    values = _values_by_name(tree)
    arguments: dict[str | None, ast.expr] = {}
    for node in ast.walk(tree):
        if isinstance(node, ast.Call) and _last_name(node.func) in ("setup", "dict"):
            found.is_package = found.is_package or _last_name(node.func) == "setup"
            arguments |= {keyword.arg: keyword.value for keyword in node.keywords}
    for key, optional in (("install_requires", False), ("extras_require", True), ("tests_require", True)):
        strings, is_whole = _strings(arguments.get(key), values)
        for string in strings:
            for _, line in logical_lines(string):
                found.add(line, optional=optional)
        if not is_whole and not optional:
            found.leave(key, "part of it is computed when setup.py runs")
    for link in _strings(arguments.get("dependency_links"), values)[0]:
        if egg := re.search(r"#egg=([\w.]+(?:-[A-Za-z][\w.]*)*)", link):
            found.add(f"{egg[1]} @ {link.partition('#')[0]}")
        else:
            found.link([found.address(link)])
    pythons, _ = _strings(arguments.get("python_requires"), values)
    if pythons:
        found.set_python(pythons[0])
    for line in _console_scripts(arguments.get("entry_points"), values):
        found.add_script(line)
    names, _ = _strings(arguments.get("name"), values)
    found.own_name = names[0] if names else None


def _console_scripts(groups: ast.expr | None, values: dict[str | None, list[ast.expr]]) -> list[str]:
    if not isinstance(groups, ast.Dict):
        return []
    named = {
        key.value: value for key, value in zip(groups.keys, groups.values, strict=True) if isinstance(key, ast.Constant)
    }
    return _strings(named.get("console_scripts"), values)[0]


def _last_name(node: ast.expr) -> str | None:
    if isinstance(node, ast.Attribute):
        return node.attr
    return node.id if isinstance(node, ast.Name) else None


def _values_by_name(tree: ast.Module) -> dict[str | None, list[ast.expr]]:
    """All that is ever assigned to, added to or returned from each name, whatever the scope or the branch."""
    values: dict[str | None, list[ast.expr]] = defaultdict(list)
    pending: list[tuple[ast.AST, str | None]] = [(tree, None)]
    while pending:
        node, function = pending.pop()
        if isinstance(node, ast.FunctionDef):
            function = node.name
        elif isinstance(node, ast.Return) and node.value:
            values[function].append(node.value)
        elif isinstance(node, ast.Assign):
            values[_last_name(node.targets[0])].append(node.value)
        elif isinstance(node, ast.AugAssign | ast.AnnAssign) and node.value:
            values[_last_name(node.target)].append(node.value)
        elif isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute) and node.func.attr in _ADDERS:
            values[_last_name(node.func.value)] += node.args
        pending += [(child, function) for child in reversed(list(ast.iter_child_nodes(node)))]
    values.pop(None, None)
    return values


def _strings(start: ast.expr | None, values: dict[str | None, list[ast.expr]]) -> tuple[list[str], bool]:
    """The strings that an expression can hold, in order, and whether every part of it could be followed."""
    strings = []
    is_whole = True
    unused = dict(values)
    pending = [start] if start else []
    while pending:
        node = pending.pop()
        parts: list[ast.expr] = []
        if isinstance(node, ast.Constant) and isinstance(node.value, str):
            strings.append(node.value)
        elif isinstance(node, ast.List | ast.Tuple | ast.Set):
            parts = node.elts
        elif isinstance(node, ast.Dict):
            parts = node.values
        elif isinstance(node, ast.Starred):
            parts = [node.value]
        elif isinstance(node, ast.IfExp):
            parts = [node.body, node.orelse]
        elif isinstance(node, ast.BinOp) and isinstance(node.op, ast.Add) and not _joins_text(node):
            parts = [node.left, node.right]
        elif isinstance(node, ast.Name):
            parts = unused.pop(node.id, [])
        elif isinstance(node, ast.Call) and isinstance(node.func, ast.Name) and node.func.id in values:
            parts = [node.func]
        else:
            is_whole = False
        pending += reversed(parts)
    return strings, is_whole


def _joins_text(node: ast.BinOp) -> bool:
    return isinstance(node.left, ast.Constant) or isinstance(node.right, ast.Constant)
