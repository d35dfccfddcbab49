"""Which of a lock's packages need which."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from packaging.markers import UndefinedComparison, UndefinedEnvironmentName
from packaging.requirements import InvalidRequirement, Requirement
from packaging.specifiers import SpecifierSet
from packaging.utils import canonicalize_name
from packaging.version import Version

from tfenv.catalog import distributions, platforms
from tfenv.install.descriptions import Description
from tfenv.install.integrity import Key
from tfenv.locks.model import Lock
from tfenv.locks.package import CONDA, PIP, Package
from tfenv.spec import requirement


@dataclass(frozen=True)
class Need:
    package: Package
    limit: str


def of_lock(lock: Lock, described: Mapping[Key, Description]) -> dict[Key, list[Need]]:
    """For each package whose needs are known, with those of the extras that anything asks of it."""
    packages = {package.key: package for package in lock.packages}
    needs = {package.key: list(_of_conda(package, packages)) for package in lock.managed_by(CONDA)}
    asked = [requirement.parse(line) for lines in (lock.requested, *lock.groups.values()) for line in lines]
    pending = [(package.name, "") for package in lock.managed_by(PIP)]
    pending += [(wanted.name or "", extra) for wanted in asked for extra in wanted.extras]
    limits: dict[Key, dict[Package, SpecifierSet]] = {}
    done = set()
    while pending:
        name, extra = item = pending.pop()
        if item in done or (PIP, name) not in described:
            continue
        done.add(item)
        own = limits.setdefault((PIP, name), {})
        for wanted in _applying(described[PIP, name], lock, extra):
            other: str = canonicalize_name(wanted.name)
            other = lock.choice.distribution if distributions.is_tensorflow(other) else other
            if package := packages.get((PIP, other)) or packages.get((CONDA, other)):
                if other != name:
                    own[package] = own.get(package, SpecifierSet()) & wanted.specifier
                pending += [(other, wanted_extra) for wanted_extra in wanted.extras]
    needs |= {key: [Need(package, _tightest(limit)) for package, limit in own.items()] for key, own in limits.items()}
    return {key: sorted(listed, key=lambda need: need.package.name) for key, listed in needs.items()}


def _tightest(limit: SpecifierSet) -> str:
    """A package often has a floor for each Python, and several of them apply."""
    floors = sorted((part for part in limit if part.operator in (">", ">=")), key=lambda part: Version(part.version))
    return ",".join([*map(str, floors[-1:]), *sorted({str(part) for part in limit if part not in floors})])


def _of_conda(package: Package, packages: Mapping[Key, Package]) -> Iterator[Need]:
    for spec in package.depends:
        name, _, limit = spec.partition(" ")
        if (CONDA, name) in packages:
            yield Need(packages[CONDA, name], limit)


def _applying(description: Description, lock: Lock, extra: str) -> Iterator[Requirement]:
    markers = platforms.markers(lock.choice.platform, lock.choice.python) | {"extra": extra}
    for line in description.requires:
        try:
            wanted = Requirement(line)
            applies = wanted.marker is None or wanted.marker.evaluate(markers)
        except (InvalidRequirement, UndefinedComparison, UndefinedEnvironmentName):
            continue
        if applies:
            yield wanted
