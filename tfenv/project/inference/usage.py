"""What one file's syntax tree imports, which dotted names it uses, and when each of those lines would run."""

from __future__ import annotations

import ast
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from tfenv.project.inference import keras_habits

_ROOTS = {"tensorflow": "tf", "keras": "keras"}
_VERSION_TEST = re.compile(
    r"version|hasattr|tf_?[12]|keras_?[23]|backend|TYPE_CHECKING|\b(PY[23]|dir)\b", re.IGNORECASE
)
# The methods that a library calls in a class of the project's.
_HOOK = re.compile(
    r"(_|on_|compute_|get_|before_|after_)\w+|call|build|run|begin|end|\w*step|reset\w*|update_state|result"
)
_TRY = ("Try", "TryStar")  # by name, since Python 3.10 lacks the second
_LEAVES = (ast.expr_context, ast.operator, ast.cmpop)
_PYTHON_2_NAMES = {"xrange", "raw_input", "unicode", "basestring", "unichr", "execfile", "reduce"}
_LOGGING_FLAGS = ("log_dir", "verbosity", "logtostderr", "alsologtostderr")
# The variables with which code picks its Keras. No others are passed on, since they are somebody else's text.
_KERAS_SWITCH = re.compile(r"TF_USE_LEGACY_KERAS|TF_KERAS|KERAS_BACKEND|SM_FRAMEWORK")

Scope = tuple[str, ...]  # the functions and classes that must all be used for a line to run
AS_SCRIPT = "__main__"  # in a scope: only when the file is run, not imported
ALWAYS = ""  # in a scope: a function that is called without being named, such as a hook of a base class


class Place(NamedTuple):
    scope: Scope = ()
    is_guarded: bool = False  # the code is ready for it to fail
    is_conditional: bool = False  # under an `if` of its own function

    @property
    def is_nested(self) -> bool:
        return any(name != AS_SCRIPT for name in self.scope)


@dataclass(frozen=True, kw_only=True)
class Import:
    module: str  # with the name that is taken from it, if any. A relative one starts with its dots.
    line: int
    place: Place = Place()  # noqa: RUF009
    takes_name: bool = False

    @property
    def top(self) -> str:
        return self.module.partition(".")[0]

    @property
    def source(self) -> str:
        """The part that has to be a module."""
        if not self.takes_name:
            return self.module
        head, dot, _ = self.module.rpartition(".")
        return head if head.strip(".") else head + dot

    @property
    def is_optional(self) -> bool:
        return self.place.is_nested or self.place.is_guarded


class Use(NamedTuple):
    name: str
    line: int
    place: Place


@dataclass(kw_only=True)
class Usage:
    path: str
    imports: list[Import] = field(default_factory=list)
    relative_imports: list[Import] = field(default_factory=list)
    uses: list[Use] = field(default_factory=list)  # of whatever it imports, by full names
    python_2_uses: list[Use] = field(default_factory=list)
    logging_flags: list[Use] = field(default_factory=list)  # those of its flags that are named like absl's own
    mentions: dict[Scope, set[str]] = field(default_factory=lambda: defaultdict(set))  # every word of each scope
    sure_calls: dict[Scope, set[str]] = field(default_factory=lambda: defaultdict(set))  # those under no condition
    assigned: set[str] = field(default_factory=set)  # the full names that it sets itself
    variables: dict[str, str] = field(default_factory=dict)
    is_script: bool = False  # it has a part that runs only as one
    # These are TensorFlow's and Keras's, spelt from `tf.` and `keras.`.
    names: dict[str, int] = field(default_factory=dict)  # those that must exist, each with its first line
    guarded_names: set[str] = field(default_factory=set)
    assigned_names: set[str] = field(default_factory=set)
    keras_2_habits: list[Use] = field(default_factory=list)  # each named by a clause
    lr_line: int | None = None  # where one of Keras's optimizers is given its rate as `lr`


def read(path: str, body: list[ast.stmt]) -> Usage:
    bindings = _Bindings(Usage(path=path))
    # A loop, as generated code can nest deeper than Python's stack.
    pending: list[tuple[ast.AST, Place]] = [(node, Place()) for node in reversed(body)]
    while pending:
        node, place = pending.pop()
        pending += reversed(bindings.take(node, place))
    return bindings.finish()


class _Bindings:
    def __init__(self, usage: Usage) -> None:
        self.usage = usage
        self.meanings: dict[str, set[str]] = defaultdict(set)
        self.unsure: set[str] = set()  # the names whose import may not have run
        self.stored: dict[Scope, set[str]] = defaultdict(set)  # the names that stand for something else there
        self.owners: dict[ast.AST, ast.ClassDef] = {}
        self.uses: list[tuple[str, ast.Attribute, Place]] = []
        self.given_lr: list[ast.expr] = []

    def take(self, node: ast.AST, place: Place) -> list[tuple[ast.AST, Place]]:
        """Note what the node itself says, and return those inside it."""
        if isinstance(node, ast.Name | ast.Constant):
            self._take_word(node, place)
            return []
        if isinstance(node, ast.Attribute):
            return self._take_attribute(node, place)
        if isinstance(node, ast.Import | ast.ImportFrom):
            self._take_import(node, place)
            return []
        if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda):
            return self._take_function(node, place)
        if isinstance(node, ast.If | ast.IfExp):
            return self._take_branches(node, place)
        if isinstance(node, ast.Assign) and self._take_assignment(node):
            return [(node.value, place)]
        if isinstance(node, ast.Call):
            self._take_call(node, place)
        elif isinstance(node, ast.ClassDef):
            self.stored[place.scope].add(node.name)
            self.owners |= dict.fromkeys(node.body, node)
        elif _catches_faults(node):
            self.usage.imports += [Import(module=top, line=line, place=place) for top, line in _either_way(node)]
            place = place._replace(is_guarded=True)
        return [(child, place) for child in ast.iter_child_nodes(node) if not isinstance(child, _LEAVES)]

    def _take_word(self, node: ast.Name | ast.Constant, place: Place) -> None:
        if isinstance(node, ast.Constant):
            if isinstance(node.value, str):  # a name for getattr, or a program that is started
                self.usage.mentions[place.scope].add(node.value[:80].partition(" ")[0])
        elif isinstance(node.ctx, ast.Store):
            self.stored[place.scope].add(node.id)
        else:
            self.usage.mentions[place.scope].add(node.id)
            if node.id in _PYTHON_2_NAMES and not place.is_guarded:
                self.usage.python_2_uses.append(Use(node.id, node.lineno, place))

    def _take_attribute(self, node: ast.Attribute, place: Place) -> list[tuple[ast.AST, Place]]:
        if name := _dotted(node):
            self.uses.append((name, node, place))
            self.usage.mentions[place.scope].update(name.split("."))
            return []
        inner: ast.expr = node
        while isinstance(inner, ast.Attribute):
            self.usage.mentions[place.scope].add(inner.attr)
            inner = inner.value
        return [(inner, place)]

    def _take_import(self, node: ast.Import | ast.ImportFrom, place: Place) -> None:
        for alias in node.names:
            if isinstance(node, ast.Import):
                module = alias.name
                meaning = module if alias.asname else module.partition(".")[0]
                bound = alias.asname or meaning
            else:
                parts = [node.module, None if alias.name == "*" else alias.name]
                module = meaning = "." * node.level + ".".join(filter(None, parts))
                bound = alias.asname or alias.name
            if alias.asname:
                self.usage.mentions[place.scope].add(alias.name)
            takes_name = isinstance(node, ast.ImportFrom) and bound != "*"
            found = Import(module=module, line=node.lineno, place=place, takes_name=takes_name)
            if module.startswith("."):
                self.usage.relative_imports.append(found)
                self.stored[place.scope].add(bound)
                continue
            self.usage.imports.append(found)
            self.meanings[bound].add(meaning)
            if place.is_guarded or place.is_conditional:
                self.unsure.add(bound)
            self._record(module, node.lineno, place)

    def _take_function(
        self, node: ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda, place: Place
    ) -> list[tuple[ast.AST, Place]]:
        arguments = node.args
        outer: list[ast.AST] = [*arguments.defaults, *filter(None, arguments.kw_defaults)]
        if isinstance(node, ast.Lambda):
            body: list[ast.AST] = [node.body]
            gate: Scope = (ALWAYS,)
        else:
            body = [*node.body]
            outer += node.decorator_list
            gate = _gate(node, self.owners.get(node))
            if node not in self.owners:
                self.stored[place.scope].add(node.name)
        inner = Place((*place.scope, *gate), place.is_guarded)
        self.stored[inner.scope].update(
            part.arg for part in ast.iter_child_nodes(arguments) if isinstance(part, ast.arg)
        )
        return [*((child, place) for child in outer), *((child, inner) for child in body)]

    def _take_branches(self, node: ast.If | ast.IfExp, place: Place) -> list[tuple[ast.AST, Place]]:
        words = [getattr(part, "id", "") or getattr(part, "attr", "") for part in _parts_of_test(node.test)]
        if _VERSION_TEST.search(" ".join(words)):  # What is inside may be meant for another release.
            place = place._replace(is_guarded=True)
        taken = otherwise = place._replace(is_conditional=True)
        if "__name__" in words and isinstance(node.test, ast.Compare) and isinstance(node.test.ops[0], ast.Eq):
            self.usage.is_script = True
            taken = place._replace(scope=(*place.scope, AS_SCRIPT))
        if isinstance(node, ast.IfExp):
            return [(node.test, place), (node.body, taken), (node.orelse, otherwise)]
        return [
            (node.test, place),
            *((part, taken) for part in node.body),
            *((part, otherwise) for part in node.orelse),
        ]

    def _take_assignment(self, node: ast.Assign) -> bool:
        """Follow `layers = tf.keras.layers` and `tf = tf.compat.v1`, and say whether it is such a one."""
        target = node.targets[0]
        if isinstance(target, ast.Subscript) and _dotted(target.value).endswith("environ"):
            self._take_variable(target.slice, node.value)
        meaning = self._resolve(_dotted(node.value))
        if isinstance(target, ast.Name) and meaning.partition(".")[0] in _ROOTS:
            self.meanings[target.id].add(meaning)
            return True
        return False

    def _take_call(self, node: ast.Call, place: Place) -> None:
        flag = getattr(node.args[0], "value", None) if node.args else None
        if flag in _LOGGING_FLAGS and not place.is_guarded and re.search(r"\bflags\.DEFINE_", _dotted(node.func)):
            self.usage.logging_flags.append(Use(str(flag), node.lineno, place))
        if not (place.is_guarded or place.is_conditional):
            self.usage.sure_calls[place.scope].add(_dotted(node.func).rpartition(".")[2])
        if not place.is_guarded:
            self.usage.keras_2_habits += [Use(habit, node.lineno, place) for habit in keras_habits.in_call(node)]
        if any(keyword.arg == "lr" for keyword in node.keywords):
            self.given_lr.append(node.func)
        if len(node.args) == 2 and _dotted(node.func).endswith("environ.setdefault"):
            self._take_variable(*node.args)

    def _take_variable(self, key: ast.expr, value: ast.expr) -> None:
        name, text = (str(part.value) if isinstance(part, ast.Constant) else "" for part in (key, value))
        if _KERAS_SWITCH.fullmatch(name) and re.fullmatch(r"[\w.]{1,20}", text):
            self.usage.variables[name] = text

    def finish(self) -> Usage:
        usage = self.usage
        has_star = "*" in self.meanings
        if has_star and "tf" not in self.meanings:
            self.meanings["tf"].add("tensorflow")
        uses: dict[tuple[str, Place], Use] = {}
        for name, node, place in self.uses:
            full = self._resolve(name)
            first = name.partition(".")[0]
            if full and isinstance(node.ctx, ast.Store):
                usage.assigned.add(full)
            elif full:
                self._record(full, node.lineno, place)
                if not (place.is_guarded or first in self.unsure or self._is_rebound(first, place)):
                    uses.setdefault((full, place), Use(full, node.lineno, place))
        usage.uses = list(uses.values())
        usage.assigned_names = {short(name) for name in usage.assigned if name.partition(".")[0] in _ROOTS}
        defined = set(self.meanings).union(*self.stored.values())
        usage.python_2_uses = [use for use in usage.python_2_uses if use.name not in defined and "*" not in defined]
        called = {node.lineno: self._resolve(_dotted(node)) for node in reversed(self.given_lr)}
        rates = [line for line, name in called.items() if re.match(r"(tensorflow|keras)\b.*\boptimizers\.\w+$", name)]
        usage.lr_line = min(rates, default=None)
        return usage

    def _is_rebound(self, name: str, place: Place) -> bool:
        scopes = [(AS_SCRIPT,), *(place.scope[:length] for length in range(len(place.scope) + 1))]
        return any(name in self.stored.get(scope, ()) for scope in scopes)

    def _resolve(self, name: str) -> str:
        """The full name. One that the file binds in two ways says nothing."""
        first, dot, rest = name.partition(".")
        meanings = self.meanings.get(first, ())
        if len(meanings) != 1:
            return ""
        (meaning,) = meanings
        return (meaning + dot + rest)[:200]

    def _record(self, full: str, line: int, place: Place) -> None:
        if full.partition(".")[0] not in _ROOTS:
            return
        if place.is_guarded:
            self.usage.guarded_names.add(short(full))
        else:
            self.usage.names.setdefault(short(full), line)


def short(full: str) -> str:
    root, dot, rest = full.partition(".")
    return _ROOTS[root] + dot + rest


def _gate(function: ast.FunctionDef | ast.AsyncFunctionDef, owner: ast.ClassDef | None) -> Scope:
    """What has to be named somewhere for the function to be called."""
    if owner is None:
        return (ALWAYS if function.decorator_list else function.name,)
    has_bases = any(_dotted(base) != "object" for base in owner.bases)
    is_hook = function.name.startswith("__") or (has_bases and _HOOK.fullmatch(function.name))
    return (ALWAYS if owner.decorator_list else owner.name, ALWAYS if is_hook else function.name)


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


def _catches_faults(node: ast.AST) -> bool:
    if type(node).__name__ not in _TRY:
        return False
    caught = [handler.type for handler in _handlers(node) if not isinstance(handler.body[-1], ast.Raise)]
    if None in caught:
        return True
    names = {part.id for kind in caught if kind for part in ast.walk(kind) if isinstance(part, ast.Name)}
    return bool(names & {"ImportError", "ModuleNotFoundError", "AttributeError", "NameError", "Exception"})


def _handlers(node: ast.AST) -> list[ast.ExceptHandler]:
    return [child for child in ast.iter_child_nodes(node) if isinstance(child, ast.ExceptHandler)]


def _either_way(node: ast.AST) -> list[tuple[str, int]]:
    """The packages that a `try` imports from, and its first handler does too, each with its line."""
    otherwise = _imported_in(_handlers(node)[0])
    return [(top, line) for top, line in _imported_in(node).items() if top in otherwise]


def _imported_in(block: ast.AST) -> dict[str, int]:
    found = {}
    for statement in ast.iter_child_nodes(block):
        if isinstance(statement, ast.Import):
            found[statement.names[0].name.partition(".")[0]] = statement.lineno
        elif isinstance(statement, ast.ImportFrom) and statement.module and not statement.level:
            found[statement.module.partition(".")[0]] = statement.lineno
    return found
