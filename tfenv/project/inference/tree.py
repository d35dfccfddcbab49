"""Lists the files of a project that are worth reading."""

from __future__ import annotations

import os
import re
from collections import deque
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path

from tfenv import paths
from tfenv.catalog import import_names
from tfenv.project.importers import formats
from tfenv.project.importers.declaration import Rank

ENTRY_LIMIT = 200_000
FOLDER_LIMIT = 50_000
_CROWDED = 1000
_JUNCTION_TAG = 0xA0000003
_NEVER_READ = {"__pycache__", "bower_components", "build", "dist", "node_modules", "site-packages", "dist-packages"}
_ENVIRONMENT_MARKS = {"pyvenv.cfg", "conda-meta"}
_ASIDE_FOLDER = re.compile(
    r"(?:^|/)(?:tests?|testing|docs?|examples?|samples?|demos?|tutorials?|benchmarks?|third_party|vendor|"
    r"legacy|deprecated|old|archive|te?mp|scratch)/",
    re.IGNORECASE,
)
_ASIDE_FILE = re.compile(r"(?:setup|conftest|noxfile|versioneer|test_.*|.*_tests?)\.py", re.IGNORECASE)


@dataclass(kw_only=True)
class Tree:
    """Paths are relative to the root, with `/`, and the shallowest come first."""

    root: Path
    code: list[str] = field(default_factory=list)
    declarations: list[str] = field(default_factory=list)
    models: list[str] = field(default_factory=list)
    # Scripts in a folder such as data/, by the folder's name. They count only if the code imports that name.
    beside_data: dict[str, list[str]] = field(default_factory=dict)
    hidden_indexes: dict[str, str] = field(default_factory=dict)  # dependency files that are not read, and why
    unplaced: list[str] = field(default_factory=list)

    @property
    def all_code(self) -> list[str]:
        """With the scripts beside data."""
        return [*self.code, *(path for paths in self.beside_data.values() for path in paths)]


def is_aside(path: str) -> bool:
    """Whether this is a test, an example or the like, which may need more than the project itself does."""
    return bool(_ASIDE_FOLDER.search(path) or _ASIDE_FILE.fullmatch(path.rpartition("/")[2]))


def walk(root: Path) -> Tree:
    tree = Tree(root=root)
    pending = deque([""])
    seen = 0
    while pending and seen < ENTRY_LIMIT:
        folder = pending.popleft()
        limit = FOLDER_LIMIT if folder else ENTRY_LIMIT  # The root's own files are the ones that matter most.
        try:
            with os.scandir(root / folder) as listing:
                entries = list(islice(listing, limit + 1))
        except OSError as error:
            tree.unplaced.append(f"{folder or '.'}: cannot be listed: {error.strerror}")
            continue
        if len(entries) > limit and not _is_named_for_data(folder):
            tree.unplaced.append(f"{folder or '.'}: only {limit:,} of its files and folders were looked at")
        seen += len(entries)
        pending += _take_folder(tree, folder, sorted(entries, key=lambda entry: entry.name))
    if pending:
        tree.unplaced.append(f"only the first {ENTRY_LIMIT:,} files and folders were looked at")
    return tree


def _take_folder(tree: Tree, folder: str, entries: list[os.DirEntry[str]]) -> list[str]:
    """Sort one folder's files into the tree, and return the folders to go on to."""
    names = {entry.name for entry in entries}
    if folder and names & _ENVIRONMENT_MARKS:
        return []
    is_data = _is_named_for_data(folder) and "__init__.py" not in names
    below = []
    for entry in entries:
        if entry.name.startswith("."):
            continue
        if entry.is_symlink():
            _take_link(tree, folder, entry)
        elif entry.is_file():
            _take_file(tree, folder, entry.name, is_data=is_data)
        elif not is_data and _may_hold_code(entry):
            below.append(f"{folder}{entry.name}/")
    is_crowded = len(names) > _CROWDED and not any(name.lower().endswith(".py") for name in names)
    if folder and below and is_crowded:
        why = f"it has over {_CROWDED:,} entries and no code"
        tree.unplaced.append(f"{folder}: its folders were not looked at, as {why}")
        return []
    return below


def _take_file(tree: Tree, folder: str, file_name: str, *, is_data: bool) -> None:
    name = file_name.lower()
    path = folder + file_name
    if formats.is_model(name):
        tree.models.append(path)
    elif is_data:
        if name.endswith(".py"):
            tree.beside_data.setdefault(_own_name(folder), []).append(path)
    elif is_code(name):
        tree.code.append(path)
    elif formats.is_known(name) or (_own_name(folder).lower() == "requirements" and name.endswith(".txt")):
        tree.declarations.append(path)


def _take_link(tree: Tree, folder: str, entry: os.DirEntry[str]) -> None:
    """Only a dependency file at the root is read through a link, and only if it lies inside the project."""
    name = entry.name.lower()
    path = folder + entry.name
    if folder or not _is_for_an_installer(name) or not os.path.isfile(entry.path):  # noqa: PTH113
        if not folder or name.endswith(".py"):
            tree.unplaced.append(f"{path}: links are not followed")
    elif paths.absolute(entry.path).is_relative_to(tree.root):
        tree.declarations.append(path)
    else:
        tree.hidden_indexes[path] = "it is a link that leads out of the project"
        tree.unplaced.append(f"{path}: {tree.hidden_indexes[path]}")


def _may_hold_code(entry: os.DirEntry[str]) -> bool:
    name = entry.name.lower()
    return entry.is_dir() and name not in _NEVER_READ and not name.endswith(".egg-info") and not _is_junction(entry)


def _is_named_for_data(folder: str) -> bool:
    return _own_name(folder).lower() in import_names.of_kind("data-folders")


def is_code(name: str) -> bool:
    return name.lower().endswith((".py", ".ipynb")) and name.lower() != "setup.py"


def _is_for_an_installer(name: str) -> bool:
    return formats.is_known(name) and formats.rank_of(name) <= Rank.VARIANT and not name.endswith(".py")


def is_notebook(path: str) -> bool:
    return path.lower().endswith(".ipynb")


def _own_name(folder: str) -> str:
    return folder.rstrip("/").rpartition("/")[2]


def _is_junction(entry: os.DirEntry[str]) -> bool:
    """Windows's other kind of link to a folder."""
    return os.name == "nt" and bool(getattr(entry.stat(follow_symlinks=False), "st_reparse_tag", 0) == _JUNCTION_TAG)
