"""What one file's syntax tree imports, and which `tf.` and `keras.` names it uses."""

from __future__ import annotations

import ast
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

_ROOTS = {"tensorflow": "tf", "keras": "keras"}
_VERSION_TEST = re.compile(r"version|hasattr|tf_?[12]|keras_?[23]|backend|TYPE_CHECKING", re.IGNORECASE)
_TRY = ("Try", "TryStar")  # by name, since Python 3.10 lacks the second
_LEAVES = (ast.Constant, ast.Name, ast.expr_context, ast.operator, ast.cmpop)


@dataclass(frozen=True, kw_only=True)
class Import:
    module: str
    line: int
    is_nested: bool  # inside a function
    is_guarded: bool  # the code is ready for it to fail

    @property
    def top(self) -> str:
        return self.module.partition(".")[0]

    @property
    def is_optional(self) -> bool:
        return self.is_nested or self.is_guarded


@dataclass(kw_only=True)
class Usage:
    path: str
    imports: list[Import] = field(default_factory=list)
    names: dict[str, int] = field(default_factory=dict)  # those that must exist, each with its first line
    guarded_names: set[str] = field(default_factory=set)
    assigned_names: set[str] = field(default_factory=set)


def read(path: str, body: list[ast.stmt]) -> Usage:
    bindings = _Bindings(Usage(path=path))
    # A loop, as generated code can nest deeper than Python's stack.
    pending: list[tuple[ast.AST, bool, bool]] = [(node, False, False) for node in reversed(body)]
    while pending:
        node, is_nested, is_guarded = pending.pop()
        if isinstance(node, ast.Attribute):
            if name := _dotted(node):
                bindings.uses.append((name, node, is_guarded))
            else:
                pending.append((_start_of(node), is_nested, is_guarded))
            continue
        if isinstance(node, ast.Import | ast.ImportFrom):
            bindings.take_import(node, is_nested, is_guarded)
            continue
        if isinstance(node, ast.Assign):
            bindings.take_assignment(node)
        is_nested = is_nested or isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef)
        is_guarded = is_guarded or _guards(node)
        children = [child for child in ast.iter_child_nodes(node) if not isinstance(child, _LEAVES)]
        pending += [(child, is_nested, is_guarded) for child in reversed(children)]
    return bindings.finish()


class _Bindings:
    def __init__(self, usage: Usage) -> None:
        self.usage = usage
        self.meanings: dict[str, set[str]] = defaultdict(set)
        self.uses: list[tuple[str, ast.Attribute, bool]] = []

    def take_import(self, node: ast.Import | ast.ImportFrom, is_nested: bool, is_guarded: bool) -> None:
        for alias in node.names:
            if isinstance(node, ast.Import):
                module = alias.name
                meaning = module if alias.asname else module.partition(".")[0]
                bound = alias.asname or meaning
            elif node.level:
                continue
            else:
                module = meaning = f"{node.module}.{alias.name}".removesuffix(".*")
                bound = alias.asname or alias.name
            self.usage.imports.append(
                Import(module=module, line=node.lineno, is_nested=is_nested, is_guarded=is_guarded)
            )
            self.meanings[bound].add(meaning)
            self._record(module, node.lineno, is_guarded)

    def take_assignment(self, node: ast.Assign) -> None:
        """Follow `layers = tf.keras.layers` and `tf = tf.compat.v1`."""
        target = node.targets[0]
        if isinstance(target, ast.Name) and (meaning := self._resolve(_dotted(node.value))):
            self.meanings[target.id].add(meaning)

    def finish(self) -> Usage:
        if "*" in self.meanings and "tf" not in self.meanings:
            self.meanings["tf"].add("tensorflow")
        for name, node, is_guarded in self.uses:
            if full := self._resolve(name):
                if isinstance(node.ctx, ast.Store):
                    self.usage.assigned_names.add(_short(full))
                else:
                    self._record(full, node.lineno, is_guarded)
        return self.usage

    def _resolve(self, name: str) -> str:
        """The full name. One that the file binds in two ways says nothing of the release."""
        first, dot, rest = name.partition(".")
        meanings = self.meanings.get(first, ())
        if len(meanings) != 1:
            return ""
        (meaning,) = meanings
        return (meaning + dot + rest)[:200] if meaning.partition(".")[0] in _ROOTS else ""

    def _record(self, full: str, line: int, is_guarded: bool) -> None:
        if full.partition(".")[0] not in _ROOTS:
            return
        if is_guarded:
            self.usage.guarded_names.add(_short(full))
        else:
            self.usage.names.setdefault(_short(full), line)


def _short(full: str) -> str:
    root, dot, rest = full.partition(".")
    return _ROOTS[root] + dot + rest


def _parts_of_test(test: ast.expr) -> Iterator[ast.AST]:
    """Not those of a condition inside it, which has a turn of its own."""
    pending: list[ast.AST] = [test]
    while pending:
        node = pending.pop()
        yield node
        if not isinstance(node, ast.IfExp):
            pending += ast.iter_child_nodes(node)


def _dotted(node: ast.expr) -> str:
    parts = []
    while isinstance(node, ast.Attribute):
        parts.append(node.attr)
        node = node.value
    return ".".join([node.id, *reversed(parts)]) if isinstance(node, ast.Name) else ""


def _start_of(node: ast.expr) -> ast.expr:
    while isinstance(node, ast.Attribute):
        node = node.value
    return node


def _guards(node: ast.AST) -> bool:
    """Whether code inside this may be meant for another release, or may fail with no harm."""
    if isinstance(node, ast.If | ast.IfExp):
        words = [getattr(part, "id", "") or getattr(part, "attr", "") for part in _parts_of_test(node.test)]
        return bool(_VERSION_TEST.search(" ".join(words)))
    if type(node).__name__ not in _TRY:
        return False
    caught = [handler.type for handler in ast.iter_child_nodes(node) if isinstance(handler, ast.ExceptHandler)]
    if None in caught:
        return True
    names = {part.id for kind in caught if kind for part in ast.walk(kind) if isinstance(part, ast.Name)}
    return bool(names & {"ImportError", "ModuleNotFoundError", "AttributeError", "Exception"})
