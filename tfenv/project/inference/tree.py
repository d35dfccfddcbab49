"""Lists the files of a project that are worth reading."""

from __future__ import annotations

import os
import re
from collections import deque
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path

from tfenv import paths
from tfenv.project.importers import formats
from tfenv.project.importers.declaration import Rank

ENTRY_LIMIT = 200_000
FOLDER_LIMIT = 50_000
_CROWDED = 1000
_JUNCTION_TAG = 0xA0000003
_NEVER_READ = {"__pycache__", "bower_components", "build", "dist", "node_modules", "site-packages", "dist-packages"}
_ENVIRONMENT_MARKS = {"pyvenv.cfg", "conda-meta"}
_DATA = {
    "checkpoints",
    "data",
    "dataset",
    "datasets",
    "images",
    "logs",
    "mlruns",
    "outputs",
    "results",
    "runs",
    "wandb",
}
_ASIDE_FOLDER = re.compile(
    r"(?:^|/)(?:tests?|testing|docs?|examples?|samples?|demos?|tutorials?|benchmarks?|third_party|vendor|"
    r"legacy|deprecated|old|archive)/",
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


def is_aside(path: str) -> bool:
    """Whether this is a test, an example or the like, which may need more than the project itself does."""
    return bool(_ASIDE_FOLDER.search(path) or _ASIDE_FILE.fullmatch(path.rpartition("/")[2]))


def walk(root: Path) -> Tree:
    tree = Tree(root=root)
    pending, seen = deque([""]), 0
    while pending and seen < ENTRY_LIMIT:
        folder = pending.popleft()
        limit = FOLDER_LIMIT if folder else ENTRY_LIMIT  # The root's own files are the ones that matter most.
        try:
            with os.scandir(root / folder) as listing:
                entries = list(islice(listing, limit + 1))
        except OSError as error:
            tree.unplaced.append(f"{folder or '.'}: cannot be listed: {error.strerror}")
            continue
        if len(entries) > limit and _own_name(folder).lower() not in _DATA:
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
    own_name = _own_name(folder)
    is_data = own_name.lower() in _DATA and "__init__.py" not in names
    below = []
    for entry in entries:
        name = entry.name.lower()
        path = folder + entry.name
        if name.startswith("."):
            continue
        if entry.is_symlink():
            is_declaration = not folder and _is_for_an_installer(name) and os.path.isfile(entry.path)  # noqa: PTH113
            if is_declaration and paths.absolute(entry.path).is_relative_to(tree.root):
                tree.declarations.append(path)
            elif is_declaration:
                tree.hidden_indexes[path] = "it is a link that leads out of the project"
                tree.unplaced.append(f"{path}: {tree.hidden_indexes[path]}")
            elif not folder or name.endswith(".py"):
                tree.unplaced.append(f"{path}: links are not followed")
        elif entry.is_dir():
            if name not in _NEVER_READ and not name.endswith(".egg-info") and not _is_junction(entry):
                below.append(f"{path}/")
        elif not entry.is_file():
            continue
        elif formats.is_model(name):
            tree.models.append(path)
        elif is_data:
            if name.endswith(".py"):
                tree.beside_data.setdefault(own_name, []).append(path)
        elif name.endswith((".py", ".ipynb")) and name != "setup.py":
            tree.code.append(path)
        elif formats.is_known(name) or (own_name.lower() == "requirements" and name.endswith(".txt")):
            tree.declarations.append(path)
    if is_data:
        return []
    if folder and below and len(names) > _CROWDED and not any(name.lower().endswith(".py") for name in names):
        tree.unplaced.append(
            f"{folder}: its folders were not looked at, as it has over {_CROWDED:,} entries and no code"
        )
        return []
    return below


def _is_for_an_installer(name: str) -> bool:
    return formats.is_known(name) and formats.rank_of(name) <= Rank.VARIANT and not name.endswith(".py")


def is_notebook(path: str) -> bool:
    return path.lower().endswith(".ipynb")


def _own_name(folder: str) -> str:
    return folder.rstrip("/").rpartition("/")[2]


def _is_junction(entry: os.DirEntry[str]) -> bool:
    """Windows's other kind of link to a folder."""
    return os.name == "nt" and bool(getattr(entry.stat(follow_symlinks=False), "st_reparse_tag", 0) == _JUNCTION_TAG)
