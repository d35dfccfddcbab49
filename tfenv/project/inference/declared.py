"""Reads a project's dependency files, ranks them, and says which of them give the packages."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace
from functools import cache, cached_property

from packaging.specifiers import SpecifierSet
from packaging.version import InvalidVersion, Version

from tfenv.catalog import api_names, distributions, import_names, recipes
from tfenv.catalog.platforms import PYTHONS
from tfenv.dotted import minor, numbers
from tfenv.project.importers import formats
from tfenv.project.importers.declaration import Declaration, Need, Rank
from tfenv.project.inference.tree import Tree, is_aside
from tfenv.spec.requirement import Requirement
from tfenv.wording import some

FILE_LIMIT = 40
STATEMENT_LIMIT = 40
_FOR_DEVELOPMENT = re.compile(r"(?<![a-z])(dev|develop|tests?|testing|docs?|lint|ci|optional|extras?)(?![a-z])")
_SUPPORT_FOLDERS = ("docker/", "requirements/", "env/", "envs/", "conda/")
_KERAS_3 = tuple(f"3.{series}.{patch}" for series in range(40) for patch in range(6))


@dataclass(frozen=True, kw_only=True)
class Declared:
    platform: str
    files: list[Declaration]  # best first
    hidden_indexes: dict[str, str]  # the files that may name an index which was not read, and why
    nightlies: set[str]  # the files that ask for a nightly build

    @property
    def firm(self) -> list[Declaration]:
        """Those that an installer reads. The others describe one environment that once worked."""
        return [file for file in self.files if file.rank <= Rank.VARIANT]

    @property
    def weak(self) -> list[Declaration]:
        return [file for file in self.files if file.rank > Rank.VARIANT]

    @cached_property
    def leading(self) -> list[Declaration]:
        """Those whose packages are installed."""
        listing = [file for file in self.files if any(not need.optional for need in file.needs)]
        scripts = [file for file in listing if file.rank == Rank.SCRIPT]
        others = [file for file in listing if file.rank not in (Rank.SCRIPT, Rank.README)]
        usual = [file for file in others if file.rank <= Rank.PACKAGE]
        if not usual and others and others[0].rank == Rank.NOTEBOOK:
            usual = [file for file in others if file.rank == Rank.NOTEBOOK]
        return (usual or others[:1]) + scripts

    def leads(self, file: Declaration) -> bool:
        return any(file.source == other.source for other in self.leading)

    @property
    def needs(self) -> list[Need]:
        return [need for file in self.files for need in file.needs]

    @property
    def tf_wheels(self) -> tuple[str, ...]:
        wheels = [wheel for file in self.leading for wheel in file.tf_wheels]
        return tuple(wheel.place or "" for wheel in wheels if _holds(wheel.marker, self.platform))

    def statements(self, files: list[Declaration]) -> list[Statement]:
        """In the order in which they count: by rank, TensorFlow before Keras, and optional ones last."""
        found = []
        for file in files:
            needs = [need for need in dict.fromkeys(_on_tensorflow(file)) if need.specifier][:STATEMENT_LIMIT]
            for need in sorted(needs, key=lambda need: need.name == "keras"):
                found.append(Statement(need=need, patches=_allowed(need, patches(self.platform))))
        return sorted(found, key=lambda statement: statement.need.optional)

    def agrees(self, file: Declaration, release: str) -> bool:
        """Whether a file is about this release, or about none in particular."""
        return all(found.need.optional or minor(release) in found.releases for found in self.statements([file]))


def choose_files(tree: Tree) -> list[str]:
    """The root's own files. Where it has none for an installer, those of the nearest folder that has."""
    chosen = [path for path in tree.declarations if "/" not in path or path.lower().startswith(_SUPPORT_FOLDERS)]
    own = set(chosen)
    below = [path for path in tree.declarations if path not in own and not is_aside(path)]
    below = [path for path in below if formats.rank_of(path) <= Rank.VARIANT]
    if below and all(formats.rank_of(path) > Rank.VARIANT for path in chosen):
        folder = below[0].rpartition("/")[0]
        chosen += [path for path in below if path.rpartition("/")[0] == folder]
    own = set(chosen)
    tree.unplaced += [f"{path}: not read; name it or its folder to use it" for path in below if path not in own]
    return within_limit(sorted(chosen, key=formats.rank_of), tree)


def within_limit(paths: list[str], tree: Tree) -> list[str]:
    if len(paths) > FILE_LIMIT:
        why = f"tfenv takes requirements from {FILE_LIMIT} such files"
        tree.unplaced.append(f"{some(paths[FILE_LIMIT:])}: not read for requirements, as {why}")
    return paths[:FILE_LIMIT]


def read(tree: Tree, paths: list[str], platform: str, *, named: bool) -> Declared:
    """`named` is for a file that the user chose, which counts in full whatever it is called."""
    files = [formats.read(tree.root, path) for path in paths]
    nightlies = {file.source for file in files for need in file.needs if "nightly" in need.name and not need.optional}
    for file in files:
        _adapt(file, platform, named=named)
    files.sort(key=lambda file: (file.rank, file.source.count("/"), len(file.source), file.source))
    hidden = {file.source: file.hides_index for file in files if file.hides_index}
    return Declared(platform=platform, files=files, hidden_indexes=tree.hidden_indexes | hidden, nightlies=nightlies)


def _adapt(file: Declaration, platform: str, *, named: bool) -> None:
    file.needs = [_renamed(need) for need in file.needs if _holds(need.marker, platform)]
    if named and file.rank < Rank.README:
        file.rank = min(file.rank, Rank.VARIANT)
    elif file.rank == Rank.VARIANT and _FOR_DEVELOPMENT.search(file.source.lower()):
        file.needs = [replace(need, optional=True) for need in file.needs]
    if len({need.text for need in _on_tensorflow(file)}) > STATEMENT_LIMIT:
        file.unplaced.append(f"{file.source}: only {STATEMENT_LIMIT} of its versions of TensorFlow and Keras count")


def _on_tensorflow(file: Declaration) -> list[Need]:
    return [need for need in file.needs if need.name == "keras" or distributions.is_tensorflow(need.name)]


@cache
def _holds(marker: str | None, platform: str) -> bool:
    """Whether a marker holds on this platform for any Python, as the Python is not yet chosen."""
    try:
        return any(Requirement(marker=marker).applies(platform, python) for python in PYTHONS)
    except (KeyError, ValueError):
        return False


def _renamed(need: Need) -> Need:
    if need.place is None and (name := import_names.replacement(need.name)):
        return Need(name=name, source=need.source, optional=need.optional)
    return need


@dataclass(frozen=True, kw_only=True)
class Statement:
    """What a file says of TensorFlow, or of the Keras that is tied to it, as the patches that this allows."""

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


def runs_keras(release: str, specifier: SpecifierSet) -> bool:
    standalone = api_names.standalone_keras_for(release)
    if standalone:
        versions = [version for keras in standalone for version in keras.versions]
    elif api_names.has_keras_3(release):
        versions = list(_KERAS_3)
    else:
        versions = [f"{release}.0", f"{release}.1"]
    return any(map(specifier.contains, versions))


def _allowed(need: Need, every: tuple[str, ...]) -> frozenset[str]:
    """A pin of a release candidate, or of a patch that the platform lacks, stands for its release."""
    specifier = need.specifier
    if need.name == "keras":
        releases = {release for release in recipes.releases() if runs_keras(release, specifier)}
        return frozenset(patch for patch in every if minor(patch) in releases)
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
