"""Gathers all that can be read from a path: code, declarations and history."""

from __future__ import annotations

import datetime
import os
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from tfenv import paths, process
from tfenv.errors import InputError
from tfenv.project.importers.models import GRAPH_FILES, checkpoint_graph
from tfenv.project.inference import code, declared, entries, tree
from tfenv.project.inference.code import Code, OwnModules
from tfenv.project.inference.declared import Declared
from tfenv.project.inference.tree import Tree
from tfenv.project.inference.usage import Usage
from tfenv.verification.program import Program, Sort

GIT_SECONDS = 10
_TIMES_READ = 200
_FIRST_DAY = datetime.date(2015, 11, 9)  # TensorFlow's. Build tools put earlier times into archives.
_RECENT = datetime.timedelta(days=30)
# In a partial clone a read can start a fetch, by a command that the repository's own settings name.
_NO_TRANSPORT = {"GIT_ALLOW_PROTOCOL": "", "GIT_NO_LAZY_FETCH": "1", "GIT_OPTIONAL_LOCKS": "0"}


@dataclass(frozen=True, kw_only=True)
class History:
    begun: datetime.date | None  # None for an archive or a shallow clone
    changed: datetime.date


@dataclass(frozen=True, kw_only=True)
class Sources:
    root: Path
    is_folder: bool
    code: Code
    own_modules: OwnModules
    declared: Declared
    history: History | None
    program: Program
    unplaced: list[str]


def read(given: Path, platform: str) -> Sources:
    path = paths.absolute(given)
    try:
        if path.is_dir():
            model = next((path / name for name in GRAPH_FILES if _is_plain_file(path / name)), None)
            if model and not any(path.glob("*.py")):
                return _read_file(model, platform)
            return _read_folder(path, platform)
        path = checkpoint_graph(path) or path
        if path.is_file():
            return _read_file(path, platform)
    except OSError as error:
        raise InputError("unreadable-file", f"cannot read {given}", found=error.strerror) from None
    raise InputError("unreadable-file", f"{given} is not a file or a folder")


def _is_plain_file(path: Path) -> bool:
    return path.is_file() and not path.is_symlink()


def _read_folder(root: Path, platform: str) -> Sources:
    files = tree.walk(root)
    own_modules = OwnModules(files.all_code)
    parsed = code.Files(root)
    found = _read_code(files, own_modules, parsed)
    chosen = declared.choose_files(files) + declared.within_limit(found.declaring, files)
    if not found.uses_tensorflow:
        chosen += [path for path in files.models if _is_a_model(root / path)][:1]
    pathspecs = [":(icase)*.py", ":(exclude,icase)setup.py", ":(exclude)docs"]
    if found.has_notebooks:
        pathspecs.append(":(icase)*.ipynb")
    declarations = declared.read(files, chosen, platform, named=False)
    return Sources(
        root=root,
        is_folder=True,
        code=found,
        own_modules=own_modules,
        declared=declarations,
        history=_read_history(files, pathspecs) or _from_file_times(files),
        program=entries.find(files, declarations.files, parsed),
        unplaced=files.unplaced,
    )


def _is_a_model(path: Path) -> bool:
    """Data sets and game engines have `.meta` files too."""
    return path.suffix.lower() != ".meta" or ".ckpt" in path.name or path.with_suffix(".index").exists()


def _read_file(path: Path, platform: str) -> Sources:
    """The file is read, and the modules beside it that it imports. No other file declares anything."""
    is_code = tree.is_code(path.name)
    files = Tree(root=path.parent, code=[path.name] if is_code else [])
    parsed = code.Files(path.parent)
    code.read(files, parsed)  # It takes a notebook cell by cell, and `parsed` keeps that reading.
    beside = _modules_beside(files, parsed) if is_code else []
    own_modules = OwnModules(beside)
    program = entries.of_file(files, beside, parsed)
    reached = [need.name for need in program.needs(Sort.SYNTAX) if need.name != path.name]
    found = _read_code(replace(files, code=[*files.code, *reached]), own_modules, parsed)
    declarations = [name for name in found.declaring if name == path.name] if is_code else [path.name]
    return Sources(
        # A SavedModel's folder is the model's own, so the team file goes beside it.
        root=path.parent.parent if path.name.lower() in GRAPH_FILES else path.parent,
        is_folder=False,
        code=found,
        own_modules=own_modules,
        declared=declared.read(files, declarations, platform, named=True),
        history=_read_history(files, [f":(literal){path.name}"]),
        program=program,
        unplaced=files.unplaced,
    )


def _modules_beside(files: Tree, parsed: code.Files) -> list[str]:
    """A folder is looked into only once something imports it, since a script can lie anywhere."""
    names = os.listdir(files.root)  # noqa: PTH208 (names are all that is wanted)
    modules = [name for name in names if name.endswith(".py")]
    unopened = {name for name in names if name.isidentifier()}
    while True:
        entries.of_file(files, modules, parsed)
        read = [file for file in parsed.known.values() if isinstance(file, Usage)]
        wanted = unopened.intersection(found.top for file in read for found in file.imports)
        if not wanted:
            return modules
        unopened -= wanted
        for name in sorted(wanted):
            if (files.root / name).is_dir():
                modules += [f"{name}/{path}" for path in tree.walk(files.root / name).code]


def _read_code(files: Tree, own_modules: OwnModules, parsed: code.Files) -> Code:
    found = code.read(files, parsed)
    found.main = [own_modules.without_own_tensorflow(file) for file in found.main]
    return found


def _read_history(files: Tree, pathspecs: list[str]) -> History | None:
    """None where there is no git, or no commit to these files."""
    try:
        last = _commits(files.root, "--max-count=1", "HEAD", "--", *pathspecs)
        first = _commits(files.root, "--max-parents=0", "HEAD")
        if not last or not first:
            return None
        is_shallow = _git(files.root, "rev-parse", "--is-shallow-repository") == ["true"]
    except TimeoutError:
        files.unplaced.append(f"the git history was not read, as git took over {GIT_SECONDS} seconds")
        return None
    return History(begun=None if is_shallow else min(first.values()), changed=max(last.values()))


def _from_file_times(files: Tree) -> History | None:
    """An archive gives every file the time of its commit. A copy's times are those of today, and say nothing."""
    days: Counter[datetime.date] = Counter()
    for path in files.code[:_TIMES_READ]:
        with suppress(OSError, ValueError, OverflowError):
            days[
                datetime.datetime.fromtimestamp((files.root / path).stat().st_mtime, datetime.timezone.utc).date()
            ] += 1
    for day, count in days.most_common(1):
        if count * 2 > days.total() and _FIRST_DAY <= day <= datetime.date.today() - _RECENT:
            return History(begun=None, changed=day)
    return None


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
