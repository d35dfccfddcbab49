"""The files that tfenv puts in an environment itself, beside the packages."""

from __future__ import annotations

import os
import shutil
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from tfenv import paths, progress
from tfenv.env.journal import Journal
from tfenv.install.layout import WINDOWS
from tfenv.paths import sha256_of


@dataclass(frozen=True)
class Link:
    target: Path


Contents = Mapping[Path, bytes | Link | None]  # None: there should be no such file


def apply(journal: Journal, contents: Contents) -> bool:
    """Make these files so, as one step, and say whether any changed. A file keeps its permissions."""
    changes = differing(contents)
    if not changes:
        return False
    prefix = journal.prefix
    stage = journal.new_stage()
    for path, content in changes.items():
        staged = paths.unlimited(stage / path.relative_to(prefix))
        if content is None:
            continue
        staged.parent.mkdir(parents=True, exist_ok=True)
        if isinstance(content, Link):
            _link(staged, path, content.target, prefix)
            continue
        staged.touch()
        if path.is_file():
            shutil.copymode(path, staged)
        staged.write_bytes(content)
    journal.set_aside(stage, [os.fspath(path.relative_to(prefix)) for path in changes])
    journal.move_in(stage)
    return True


def differing(contents: Contents) -> Contents:
    return {path: content for path, content in contents.items() if not _matches(path, content)}


def digest(path: Path) -> str:
    """What the receipt keeps of a file, to tell later whether the user has edited it. Empty for a link or a folder."""
    return sha256_of(path) if path.is_file() and not path.is_symlink() else ""


def unedited(prefix: Path, files: Mapping[str, str]) -> set[str]:
    """The receipt's files that are still tfenv's. An edit, such as a line in `.gitignore`, makes one the user's."""
    return {path for path, written in files.items() if digest(prefix / path) == written}


def free_name(path: Path) -> Path:
    while os.path.lexists(path):
        path = path.with_name(f"{path.name}.kept")
    return path


def keep_beside(file: Path, taken: Path) -> None:
    """Give a file of the user's a name beside the one that it had, which is now taken."""
    kept = file.rename(free_name(taken))
    progress.warn(f"your {taken.name} is now {kept}")


def _matches(path: Path, content: bytes | Link | None) -> bool:
    if content is None:
        return not os.path.lexists(path)
    if isinstance(content, Link):
        return path.exists() and path.samefile(content.target)
    return path.is_file() and path.read_bytes() == content


def _link(staged: Path, final: Path, target: Path, prefix: Path) -> None:
    if WINDOWS:  # A symbolic link needs a privilege there.
        paths.link_or_copy(target, staged)
    elif prefix in target.parents:
        staged.symlink_to(os.path.relpath(target, final.parent))
    else:
        staged.symlink_to(target)
