"""Turns what each file says of TensorFlow, or of the Keras that is tied to it, into the versions that it allows."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cache

from packaging.specifiers import SpecifierSet
from packaging.version import InvalidVersion, Version

from tfenv.catalog import api_names, distributions, recipes
from tfenv.dotted import minor, numbers
from tfenv.project.importers import formats
from tfenv.project.importers.declaration import Declaration, Need
from tfenv.project.inference.declared import STATEMENT_LIMIT

_KERAS_3 = tuple(f"3.{series}.{patch}" for series in range(40) for patch in range(6))


@dataclass(frozen=True, kw_only=True)
class Statement:
    need: Need
    patches: frozenset[str]

    @property
    def releases(self) -> set[str]:
        return {minor(patch) for patch in self.patches}

    @property
    def is_from_model(self) -> bool:
        return formats.is_model(self.need.source)

    def __str__(self) -> str:
        verb = "loads with" if self.is_from_model else "asks for"
        return f"{self.need.source} {verb} {self.need.name}{self.need.specifier}"


@cache
def patches(platform: str) -> tuple[str, ...]:
    """Every patch with a wheel for the platform on Python 3.6 or later, oldest first."""
    found: set[str] = set()
    for recipe in map(recipes.recipe, recipes.releases()):
        for build in filter(None, (recipe.cpu.get(platform), recipe.gpu.get(platform))):
            found.update(patch for patch, pythons in build.patches.items() if numbers(pythons[-1]) >= (3, 6))
    return tuple(sorted(found, key=numbers))


def of(files: list[Declaration], platform: str) -> list[Statement]:
    """In the order in which they count: by rank, TensorFlow before Keras, and optional ones last."""
    found = []
    for file in files:
        stated = [need for need in file.needs if need.name == "keras" or distributions.is_tensorflow(need.name)]
        needs = [need for need in dict.fromkeys(stated) if need.specifier][:STATEMENT_LIMIT]
        for need in [need for need in needs if distributions.is_tensorflow(need.name)]:
            found.append(Statement(need=need, patches=_allowed(need.specifier, patches(platform))))
        for need in [need for need in needs if need.name == "keras"]:
            releases = {release for release in recipes.releases() if runs_keras(release, need.specifier)}
            allowed = frozenset(patch for patch in patches(platform) if minor(patch) in releases)
            found.append(Statement(need=need, patches=allowed))
    return sorted(found, key=lambda statement: statement.need.optional)


def agrees(file: Declaration, release: str, platform: str) -> bool:
    """Whether a file is about this release, or about none in particular."""
    return all(found.need.optional or release in found.releases for found in of([file], platform))


def runs_keras(release: str, specifier: SpecifierSet) -> bool:
    standalone = api_names.standalone_keras_for(release)
    if standalone:
        versions = [version for keras in standalone for version in keras.versions]
    elif api_names.has_keras_3(release):
        versions = list(_KERAS_3)
    else:
        versions = [f"{release}.0", f"{release}.1"]
    return any(map(specifier.contains, versions))


def _allowed(specifier: SpecifierSet, every: tuple[str, ...]) -> frozenset[str]:
    """A pin of a release candidate, or of a patch that the platform lacks, stands for its release."""
    if allowed := frozenset(filter(specifier.contains, every)):
        return allowed
    for clause in specifier:
        if clause.operator == "==":
            try:
                version = Version(clause.version.removesuffix(".*"))
            except InvalidVersion:
                continue
            return frozenset(patch for patch in every if minor(patch) == f"{version.major}.{version.minor}")
    return frozenset()
