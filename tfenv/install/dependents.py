"""Finds what brings a package in, from the others' metadata. A lock does not say."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence

from packaging.requirements import InvalidRequirement, Requirement
from packaging.utils import canonicalize_name

from tfenv.catalog import platforms
from tfenv.install.layout import Installed
from tfenv.locks.package import Package
from tfenv.target.model import host_platform


def of(package: Package, present: Iterable[Installed], locked: Sequence[Package], python: str) -> frozenset[str]:
    """The package and all that need it, however indirectly, as `Failure.needed_by` has them."""
    needs = [pair for item in present for pair in _needs(item, python)]
    found = {package.name}
    while more := {user for user, needed in needs if needed & found} - found:
        found |= more
    places = {item.name: item.url for item in (*locked, package) if item.is_folder}
    for name, bracket, extra in [node.partition("[") for node in found]:
        if name in places:
            found.add(f"{places[name]}{bracket}{extra}")
    return frozenset(found)


def _needs(item: Installed, python: str) -> Iterator[tuple[str, set[str]]]:
    """For each requirement: the package or its extra, and the package and extras that it asks for."""
    markers = platforms.markers(host_platform(), python)
    for line in item.requires:
        try:
            wanted = Requirement(line)
        except InvalidRequirement:
            continue
        name = canonicalize_name(wanted.name)
        needed = {name, *(f"{name}[{canonicalize_name(extra)}]" for extra in wanted.extras)}
        for extra in ("", *re.findall(r'extra == "([^"]+)"', str(wanted.marker))):
            if wanted.marker is None or wanted.marker.evaluate({**markers, "extra": extra}):
                yield (f"{item.name}[{canonicalize_name(extra)}]" if extra else item.name), needed
