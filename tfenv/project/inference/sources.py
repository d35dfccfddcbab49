"""Gathers all that can be read from a path: code, declarations and history."""

from __future__ import annotations

import os
from dataclasses import dataclass
from pathlib import Path

from tfenv import paths
from tfenv.errors import InputError
from tfenv.project.importers.models import GRAPH_FILES
from tfenv.project.inference import code, declared, history, tree
from tfenv.project.inference.code import Code
from tfenv.project.inference.declared import Declared
from tfenv.project.inference.history import History
from tfenv.project.inference.own_modules import OwnModules
from tfenv.project.inference.tree import Tree


@dataclass(frozen=True, kw_only=True)
class Sources:
    root: Path
    is_folder: bool
    code: Code
    own_modules: OwnModules
    declared: Declared
    history: History | None
    unplaced: list[str]


def read(given: Path, platform: str) -> Sources:
    path = paths.absolute(given)
    try:
        if path.is_dir():
            model = next((path / name for name in GRAPH_FILES if _is_plain_file(path / name)), None)
            if model and not any(path.glob("*.py")):
                return _read_file(model, platform)
            return _read_folder(path, platform)
        if path.is_file():
            return _read_file(path, platform)
    except OSError as error:
        raise InputError("unreadable-file", f"cannot read {given}", found=error.strerror) from None
    raise InputError("unreadable-file", f"{given} is not a file or a folder")


def _is_plain_file(path: Path) -> bool:
    return path.is_file() and not path.is_symlink()


def _read_folder(root: Path, platform: str) -> Sources:
    files = tree.walk(root)
    own_modules = OwnModules.of(files)
    found = _read_code(files, own_modules)
    chosen = declared.choose_files(files) + declared.within_limit(found.declaring, files)
    has_code = any(map(code.uses_tensorflow, found.main))
    if not has_code:
        chosen += files.models[:1]
    pathspecs = [":(icase)*.py", ":(icase)*.ipynb"] if found.has_notebooks else [":(icase)*.py"]
    return Sources(
        root=root,
        is_folder=True,
        code=found,
        own_modules=own_modules,
        declared=declared.read(files, chosen, platform, named=False),
        history=history.read(root, [*pathspecs, ":(exclude,icase)setup.py", ":(exclude)docs"], files.unplaced),
        unplaced=files.unplaced,
    )


def _read_file(path: Path, platform: str) -> Sources:
    """The file alone is read. The names beside it only tell which of its imports are the project's own."""
    is_code = path.suffix.lower() in (".py", ".ipynb") and path.name.lower() != "setup.py"
    files = Tree(root=path.parent, code=[path.name] if is_code else [])
    beside = os.listdir(path.parent) if is_code else []  # noqa: PTH208 (names are all that is wanted)
    folders = [f"{name}/__init__.py" for name in beside if os.path.isfile(path.parent / name / "__init__.py")]  # noqa: PTH113
    own_modules = OwnModules([*beside, *folders])
    found = _read_code(files, own_modules)
    declarations = found.declaring if is_code else [path.name]
    return Sources(
        # A SavedModel's folder is the model's own, so the team file goes beside it.
        root=path.parent.parent if path.name.lower() in GRAPH_FILES else path.parent,
        is_folder=False,
        code=found,
        own_modules=own_modules,
        declared=declared.read(files, declarations, platform, named=True),
        history=history.read(path.parent, [f":(literal){path.name}"], files.unplaced),
        unplaced=files.unplaced,
    )


def _read_code(files: Tree, own_modules: OwnModules) -> Code:
    found = code.read(files)
    found.main = [own_modules.without_own_tensorflow(file) for file in found.main]
    return found
