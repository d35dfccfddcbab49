"""Gathers all that can be read from a path: code, declarations and history."""

from __future__ import annotations

import datetime
import os
from dataclasses import dataclass
from pathlib import Path

from tfenv import paths, process
from tfenv.errors import InputError
from tfenv.project.importers.models import GRAPH_FILES
from tfenv.project.inference import code, declared, tree
from tfenv.project.inference.code import Code, OwnModules
from tfenv.project.inference.declared import Declared
from tfenv.project.inference.tree import Tree

GIT_SECONDS = 10
# In a partial clone a read can start a fetch, by a command that the repository's own settings name.
_NO_TRANSPORT = {"GIT_ALLOW_PROTOCOL": "", "GIT_NO_LAZY_FETCH": "1", "GIT_OPTIONAL_LOCKS": "0"}


@dataclass(frozen=True, kw_only=True)
class History:
    begun: datetime.date
    changed: datetime.date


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
    own_modules = OwnModules([*files.code, *(path for paths in files.beside_data.values() for path in paths)])
    found = _read_code(files, own_modules)
    chosen = declared.choose_files(files) + declared.within_limit(found.declaring, files)
    if not found.uses_tensorflow:
        chosen += files.models[:1]
    pathspecs = [":(icase)*.py", ":(exclude,icase)setup.py", ":(exclude)docs"]
    if found.has_notebooks:
        pathspecs.append(":(icase)*.ipynb")
    return Sources(
        root=root,
        is_folder=True,
        code=found,
        own_modules=own_modules,
        declared=declared.read(files, chosen, platform, named=False),
        history=_read_history(files, pathspecs),
        unplaced=files.unplaced,
    )


def _read_file(path: Path, platform: str) -> Sources:
    """The file alone is read. The names beside it only tell which of its imports are the project's own."""
    is_code = tree.is_code(path.name)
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
        history=_read_history(files, [f":(literal){path.name}"]),
        unplaced=files.unplaced,
    )


def _read_code(files: Tree, own_modules: OwnModules) -> Code:
    found = code.read(files)
    found.main = [own_modules.without_own_tensorflow(file) for file in found.main]
    return found


def _read_history(files: Tree, pathspecs: list[str]) -> History | None:
    """None where there is no git, no commit to these files, or a shallow clone that does not reach one."""
    try:
        last = _commits(files.root, "--max-count=1", "HEAD", "--", *pathspecs)
        first = _commits(files.root, "--max-parents=0", "HEAD")
        if not last or not first:
            return None
        # A shallow clone's oldest commit seems to have written every file.
        if last.keys() <= first.keys() and _git(files.root, "rev-parse", "--is-shallow-repository") == ["true"]:
            return None
    except TimeoutError:
        files.unplaced.append(f"the git history was not read, as git took over {GIT_SECONDS} seconds")
        return None
    return History(begun=min(first.values()), changed=max(last.values()))


def _commits(root: Path, *arguments: str) -> dict[str, datetime.date]:
    # Unlike `git log`, rev-list starts no pager, signature checker or diff driver from the settings.
    rows = [line.split() for line in _git(root, "rev-list", "--timestamp", *arguments)]
    try:
        return {
            commit: datetime.datetime.fromtimestamp(int(time), datetime.timezone.utc).date() for time, commit in rows
        }
    except (ValueError, OverflowError, OSError):
        return {}


def _git(root: Path, *arguments: str) -> list[str]:
    command = ["git", "--no-pager", "-c", "core.fsmonitor=false", *arguments]
    result = process.run(command, cwd=root, env=_NO_TRANSPORT, timeout=GIT_SECONDS)
    if result.timed_out:
        raise TimeoutError
    return result.stdout.splitlines() if result.code == 0 else []
