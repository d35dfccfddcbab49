"""Says why each package is in a lock, and what keeps it from a newer version."""

from __future__ import annotations

import re
from collections import deque
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from packaging.utils import canonicalize_name

from tfenv.catalog import distributions, recipes
from tfenv.errors import InputError
from tfenv.install.integrity import Key
from tfenv.install.needs import Need
from tfenv.locks.fingerprints import choice_form
from tfenv.locks.model import Lock
from tfenv.locks.package import CONDA, PIP, Package
from tfenv.resolve.plan import Choice
from tfenv.spec import requirement, values
from tfenv.spec.request import Request
from tfenv.wording import suggestion

_CEILING = re.compile(r"<|==|~=|^=?\d")  # the last as conda writes a pin


@dataclass(frozen=True, kw_only=True)
class Claim:
    """What somebody asks of a package."""

    by: str  # a package with its version, a file, or tfenv
    limit: str
    why: str = ""
    installs: bool = True  # False: it only limits the package, if something else brings it

    @property
    def holds_back(self) -> bool:
        return bool(_CEILING.search(self.limit)) or self.limit.startswith("up to")


@dataclass(frozen=True, kw_only=True)
class Node:
    name: str
    version: str
    manager: str
    needs: tuple[Key, ...] | None  # None: the package is not at hand to say
    claims: tuple[Claim, ...]
    is_root: bool

    def to_json(self) -> dict[str, Any]:
        return {
            "name": self.name,
            "version": self.version,
            "manager": self.manager,
            "root": self.is_root,
            "needs": None if self.needs is None else [name for _, name in self.needs],
            "needed_by": [_claim_json(claim) for claim in self.claims if claim.installs],
            "held_back_by": [_claim_json(claim) for claim in self.claims if claim.holds_back],
        }


@dataclass(frozen=True, kw_only=True)
class Tree:
    choice: Choice
    nodes: Mapping[Key, Node]
    chosen: tuple[Node, ...] = ()  # those of the name that was asked for
    is_a_project: bool = False

    @property
    def unknown(self) -> list[str]:
        return [node.name for node in self.nodes.values() if node.needs is None]

    def to_json(self) -> dict[str, Any]:
        nodes = self.chosen or self.nodes.values()
        return choice_form(self.choice) | {"packages": [node.to_json() for node in nodes], "unknown": self.unknown}


def tree(lock: Lock, needs: Mapping[Key, Sequence[Need]], request: Request, asker: str, name: str | None) -> Tree:
    """`request` is what the lock was made for, and `asker` the file or the command that has it."""
    claims: dict[Key, list[Claim]] = {package.key: [] for package in lock.packages}
    for key, claim in (*_of_the_user(lock, request, asker), *_of_tfenv(lock)):
        if key in claims:
            claims[key].append(claim)
    needed = {need.package.key for listed in needs.values() for need in listed}
    roots = [key for key in claims if key not in needed or any(claim.installs for claim in claims[key])]
    routes = _routes(roots, needs)
    for package in lock.packages:
        route = routes.get(package.key, ())
        why = f"for {' > '.join(route)}" if route else ""
        for need in needs.get(package.key, ()):
            claims[need.package.key].append(Claim(by=f"{package.name} {package.version}", limit=need.limit, why=why))

    def node(package: Package) -> Node:
        own = needs.get(package.key)
        return Node(
            name=package.name,
            version=package.version,
            manager=package.manager,
            needs=None if own is None else tuple(dict.fromkeys(need.package.key for need in own)),
            claims=tuple(claims[package.key]),
            is_root=package.key in roots or package.key not in routes,
        )

    nodes = {package.key: node(package) for package in lock.packages}
    return Tree(choice=lock.choice, nodes=nodes, chosen=_named(nodes, name, lock.choice) if name is not None else ())


def _named(nodes: Mapping[Key, Node], text: str, choice: Choice) -> tuple[Node, ...]:
    name: str = canonicalize_name(text.strip())
    name = choice.distribution if distributions.is_tensorflow(name) else name
    if found := tuple(node for node in nodes.values() if canonicalize_name(node.name) == name):
        return found
    hints = [*suggestion(name, (node.name for node in nodes.values())), "`tfenv tree` lists what it holds"]
    raise InputError("bad-usage", f"the lock does not hold {text}", hints=hints)


def _routes(roots: Sequence[Key], needs: Mapping[Key, Sequence[Need]]) -> dict[Key, tuple[str, ...]]:
    """For each package, the shortest chain of those above it."""
    routes: dict[Key, tuple[str, ...]] = dict.fromkeys(roots, ())
    pending = deque(roots)
    while pending:
        key = pending.popleft()
        for need in needs.get(key, ()):
            if need.package.key not in routes:
                routes[need.package.key] = (*routes[key], key[1])
                pending.append(need.package.key)
    return routes


def _of_the_user(lock: Lock, request: Request, asker: str) -> Iterator[tuple[Key, Claim]]:
    choice = lock.choice
    yield (PIP, choice.distribution), Claim(by=asker, limit=str(request.versions), why="the release")
    lists = [(request.packages, "", True), (request.constraints, "a constraint", False)]
    lists += [(request.overrides, "an override", False)]
    lists += [(lines, f"the group {group}", True) for group, lines in request.groups.items()]
    for lines, why, installs in lists:
        for line in lines:
            wanted = requirement.parse(line)
            if wanted.name and wanted.applies(choice.platform, choice.python):
                by = request.followed.get(line, asker)
                why_here = "" if line in request.followed else why
                yield (PIP, wanted.name), Claim(by=by, limit=str(wanted.specifier), why=why_here, installs=installs)
    for spec in request.conda:
        name = values.conda_name(spec)
        yield (CONDA, name), Claim(by=asker, limit=spec.removeprefix(name).strip())
    for package in lock.managed_by(PIP):
        if package.is_folder:
            yield package.key, Claim(by=asker, limit="", why="a folder")
        elif lock.as_of and not package.source:
            yield package.key, Claim(by=asker, limit=f"up to {lock.as_of}", why="as-of", installs=False)


def _of_tfenv(lock: Lock) -> Iterator[tuple[Key, Claim]]:
    choice = lock.choice
    for name, pin in choice.recipe.pins.items():
        yield (PIP, name), Claim(by="tfenv", limit=pin.limit, why=pin.why, installs=pin.install)
    for name, companion in choice.companions.items():
        why = f"it has to match TensorFlow {choice.release}"
        yield (PIP, name), Claim(by="tfenv", limit=companion.limit or "", why=why, installs=False)
    if choice.legacy_keras:
        yield (PIP, "tf-keras"), Claim(by="tfenv", limit="", why="it is Keras 2")
    if lock.runtime:
        yield lock.runtime.key, Claim(by="tfenv", limit=f"=={choice.runtime}", why="it runs TensorFlow 1's graphs")
    stack = recipes.stack(choice.stack) if choice.stack in recipes.stack_names() else None
    why = f"it is part of CUDA {choice.cuda} and cuDNN {choice.cudnn}, which suit the GPU and the driver"
    for wanted in map(requirement.parse, stack.wheels if stack else ()):
        yield (PIP, wanted.name or ""), Claim(by="tfenv", limit=str(wanted.specifier), why=why)
    for spec in stack.conda if stack else ():
        name = values.conda_name(spec)
        yield (CONDA, name), Claim(by="tfenv", limit=spec.removeprefix(name).strip(), why=why)
    for key in ((PIP, "pip"), (CONDA, "pip"), (CONDA, "python")):
        yield key, Claim(by="tfenv", limit="", why="every environment has it")


def _claim_json(claim: Claim) -> dict[str, str]:
    return {"by": claim.by, "limit": claim.limit, "why": claim.why}
