"""Reads a project's dependency files, ranks them, and says which of them give the packages."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace
from functools import cache

from packaging.markers import Marker, UndefinedComparison, UndefinedEnvironmentName

from tfenv.catalog import distributions, import_names, platforms
from tfenv.project.importers import formats
from tfenv.project.importers.declaration import Declaration, Need, Rank
from tfenv.project.inference.tree import Tree, is_aside
from tfenv.wording import some

FILE_LIMIT = 40
STATEMENT_LIMIT = 40
_FOR_DEVELOPMENT = re.compile(r"(?<![a-z])(dev|develop|tests?|testing|docs?|lint|ci|optional|extras?)(?![a-z])")
_SUPPORT_FOLDERS = ("docker/", "requirements/", "env/", "envs/", "conda/")


@dataclass(frozen=True, kw_only=True)
class Declared:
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

    @property
    def leading(self) -> list[Declaration]:
        """Those whose packages are installed."""
        listing = [file for file in self.files if any(not need.optional for need in file.needs)]
        scripts = [file for file in listing if file.rank == Rank.SCRIPT]
        return self._leading_among([file for file in listing if file.rank != Rank.SCRIPT]) + scripts

    @property
    def withheld(self) -> set[str]:
        """The names that some file takes from elsewhere than an index."""
        return {name for file in self.files for name in file.withheld}

    def tf_wheels(self, platform: str) -> tuple[str, ...]:
        wheels = [wheel for file in self.leading for wheel in file.tf_wheels]
        return tuple(wheel.place or "" for wheel in wheels if wheel.marker is None or _holds(wheel.marker, platform))

    @staticmethod
    def _leading_among(listing: list[Declaration]) -> list[Declaration]:
        if usual := [file for file in listing if file.rank <= Rank.PACKAGE]:
            return usual
        others = [file for file in listing if file.rank < Rank.README]
        if others and others[0].rank == Rank.NOTEBOOK:
            return [file for file in others if file.rank == Rank.NOTEBOOK]
        return others[:1]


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
    nightlies = set()
    for file in files:
        if any("nightly" in need.name and not need.optional for need in file.needs):
            nightlies.add(file.source)
        needs = [_renamed(need) for need in file.needs if need.marker is None or _holds(need.marker, platform)]
        if not named and file.rank == Rank.VARIANT and _FOR_DEVELOPMENT.search(file.source.lower()):
            needs = [replace(need, optional=True) for need in needs]
        file.needs = needs
        of_tensorflow = {need.text for need in needs if need.name == "keras" or distributions.is_tensorflow(need.name)}
        if len(of_tensorflow) > STATEMENT_LIMIT:
            file.unplaced.append(f"{file.source}: only {STATEMENT_LIMIT} of its versions of TensorFlow and Keras count")
        if named and file.rank < Rank.README:
            file.rank = min(file.rank, Rank.VARIANT)
    files.sort(key=lambda file: (file.rank, file.source.count("/"), len(file.source), file.source))
    hidden = {file.source: file.hides_index for file in files if file.hides_index}
    return Declared(files=files, hidden_indexes=tree.hidden_indexes | hidden, nightlies=nightlies)


def tensorflow_needs(file: Declaration) -> list[Need]:
    return [need for need in file.needs if distributions.is_tensorflow(need.name)]


@cache
def _holds(marker: str, platform: str) -> bool:
    """Whether a marker holds on this platform for any Python, as the Python is not yet chosen."""
    environments = [platforms.markers(platform, python) for python in platforms.PYTHONS]
    try:
        return any(map(Marker(marker).evaluate, environments))
    except (UndefinedComparison, UndefinedEnvironmentName, KeyError, ValueError):
        return False


def _renamed(need: Need) -> Need:
    if need.place is None and (name := import_names.replacement(need.name)):
        return Need(name=name, text=name, source=need.source, optional=need.optional)
    return need
