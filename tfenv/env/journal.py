"""Changes a prefix in place, so that a failure or a kill at any moment can be undone.

A change is a series of steps. Each has a stage, where an engine or tfenv writes the incoming files, and a folder where
the outgoing ones wait. Nothing else writes in the prefix itself, so the journal knows every file that it put there.
"""

from __future__ import annotations

import json
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from tfenv import paths, progress, trees
from tfenv.errors import InstallError, TfenvError
from tfenv.install.layout import META
from tfenv.wording import some

_OPEN = "journal"
_COMMITTED = "committed"
_STAGE = "new"
_ASIDE = "old"
_ADDED = "added.json"
_DECIDER = "decider"
KEPT = "tfenv-edits"  # the folder in a prefix for the user's versions of files that had to give way


class Journal:
    def __init__(self, prefix: Path) -> None:
        self.prefix = prefix
        self.steps = 0
        self.notes: list[str] = []  # what to tell the user once the change is committed

    def new_stage(self) -> Path:
        """Begin a step, and return the empty folder for its incoming files."""
        self.steps += 1
        stage = self.prefix / META / _OPEN / str(self.steps) / _STAGE
        stage.mkdir(parents=True)
        return stage

    @contextmanager
    def all_or_nothing(self) -> Iterator[None]:
        """If the body raises one of tfenv's errors, undo its steps and keep the earlier ones."""
        steps = self.steps
        notes = list(self.notes)
        try:
            yield
        except TfenvError:
            for number in range(self.steps, steps, -1):
                _undo(self.prefix, self.prefix / META / _OPEN / str(number))
            self.steps = steps
            self.notes = notes
            raise

    def set_aside(self, stage: Path, files: Iterable[str]) -> None:
        """Take files out of the prefix, as part of this stage's step. They are deleted at the commit."""
        trees.move_files(self.prefix, files, stage.with_name(_ASIDE))

    def move_in(self, stage: Path) -> None:
        """End the step. Raises InstallError if a file in the prefix is in the way."""
        added = trees.marks(stage, trees.leaves(stage))
        blocked = trees.overlay(stage, self.prefix)[1]
        if not blocked:
            paths.write(stage.with_name(_ADDED), json.dumps(added))
            blocked = trees.merge(stage, self.prefix)
        for path in blocked:
            if paths.is_link(self.prefix / path) and (self.prefix / path).is_dir():
                raise link_in_the_way(self.prefix / path)
        if blocked:
            raise InstallError(
                "files-in-the-way",
                f"{self.prefix} has files that tfenv did not install, where it has to put others",
                found=some(sorted(blocked)),
                hints=["move them somewhere else, then run the command again"],
            )


def link_in_the_way(link: Path) -> InstallError:
    return InstallError(
        "files-in-the-way",
        f"{link} is a link, and tfenv changes nothing behind one",
        found=f"it leads to {os.path.realpath(link)}",
        hints=["put the folder itself in the link's place, or delete the link, then run the command again"],
    )


@contextmanager
def changing(prefix: Path) -> Iterator[Journal]:
    """Commit the body's steps if it ends well, and undo them if not. Call it while the prefix is held."""
    journal = Journal(prefix)
    try:
        yield journal
        if journal.steps:
            _commit(prefix)
        for note in journal.notes:
            progress.warn(note)
    finally:
        recover(prefix)


def commit_when_empty(prefix: Path, folder: Path) -> None:
    """Call it after the last step. The change counts as committed once that folder is empty, whatever ends the run."""
    if (prefix / META / _OPEN).is_dir():
        paths.write(prefix / META / _OPEN / _DECIDER, paths.relative(folder, prefix))


def is_pending(prefix: Path) -> bool:
    """Whether a change is under way, or was killed before it had cleared up."""
    return any(os.path.lexists(prefix / META / name) for name in (_OPEN, _COMMITTED))


def recover(prefix: Path) -> bool:
    """Undo a change that was not committed, and say whether there was one. It can itself be killed and run again."""
    if paths.is_link(prefix / META / _OPEN):  # It came with somebody's folder.
        (prefix / META / _OPEN).unlink()
    if _is_decided(prefix):
        _commit(prefix)
    with suppress(OSError):  # Windows cannot delete a program while it runs. The next change tries again.
        paths.delete(prefix / META / _COMMITTED)
    folder = prefix / META / _OPEN
    if not folder.is_dir():
        return False
    steps = [step for step in folder.iterdir() if step.name.isdecimal() and not paths.is_link(step)]
    for step in sorted(steps, key=lambda step: int(step.name), reverse=True):
        _undo(prefix, step)
    paths.delete(folder)
    return True


def _commit(prefix: Path) -> None:
    with suppress(OSError):
        paths.delete(prefix / META / _COMMITTED)
    (prefix / META / _COMMITTED).mkdir(exist_ok=True)
    (prefix / META / _OPEN).rename(prefix / META / _COMMITTED / os.urandom(2).hex())


def _is_decided(prefix: Path) -> bool:
    try:
        way = os.fsdecode((prefix / META / _OPEN / _DECIDER).read_bytes())
        return not any((prefix / way).iterdir())
    except (OSError, ValueError):
        return False


def _undo(prefix: Path, step: Path) -> None:
    listing = step / _ADDED
    if listing.is_file():
        added = json.loads(listing.read_bytes())
        # A file that somebody has written since is theirs.
        trees.delete_files(
            prefix, [path for path, now in trees.marks(prefix, added).items() if now in (None, added[path])]
        )
        listing.unlink()
    aside = step / _ASIDE
    if aside.is_dir() and not paths.is_link(aside):
        trees.merge(aside, prefix)
        _keep_what_cannot_go_back(prefix, aside)
    paths.delete(step)


def _keep_what_cannot_go_back(prefix: Path, aside: Path) -> None:
    """Somebody has filled their places since, and one of them may hold an edit."""
    left = [path for path in trees.leaves(aside) if not path.endswith(".pyc") and (aside / path).is_file()]
    if not left:
        return
    if paths.is_link(prefix / KEPT):
        raise link_in_the_way(prefix / KEPT)
    kept = prefix / KEPT / f"interrupted-{os.urandom(2).hex()}"
    trees.move_files(aside, left, kept)
    progress.warn(f"other files have taken the place of {some(left)}; the earlier ones are kept in {kept}")
