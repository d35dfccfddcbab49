"""One step of a sync: staged packages take the place of outgoing ones, and no file of the user's is touched."""

from __future__ import annotations

import filecmp
import os
from collections.abc import Collection, Sequence
from pathlib import Path

from tfenv import paths, progress, trees
from tfenv.env import edits, ownfiles
from tfenv.env.journal import Journal
from tfenv.install import records, seals, wheels
from tfenv.install.integrity import Key
from tfenv.install.layout import Layout
from tfenv.install.records import Record
from tfenv.install.seals import Linked
from tfenv.locks.package import PIP, Package
from tfenv.net.fetch import Store

# An environment works without these, so one that is there already stays.
_OPTIONAL = (".gitignore", ".lock", "CACHEDIR.TAG", "lib64", os.path.normpath("conda-meta/history"))


def stage_wheels(
    journal: Journal,
    store: Store,
    layout: Layout,
    packages: Sequence[Package],
    locked: Sequence[Package] = (),
    *,
    share: bool = True,
) -> Linked:
    """Begin a step with these Python packages. `locked` is all that the environment will hold."""
    staged = Layout.planned(journal.new_stage(), layout.python, conda=False)
    if not packages:
        return Linked(staged)
    return seals.link_checked(
        store, packages, staged, lambda: wheels.stage(store, packages, layout, staged, locked, share=share)
    )


def swap(
    journal: Journal,
    staged: Linked,
    present: Sequence[Record],
    outgoing: Collection[Key],
    policy: edits.Policy,
    *,
    own_outgoing: Collection[str] = (),
    installed_before: Collection[Package] = (),
    edited: Collection[str] = (),
) -> set[str]:
    """End the step, and return the edits that stay in packages which came again. `present` is what the prefix holds.

    `own_outgoing` are tfenv's own files that go too, and `edited` those that it wrote and the user has changed.
    `installed_before` are staged packages that tfenv has installed here already, whose records may have been lost.
    """
    prefix = journal.prefix
    stage = staged.layout.prefix
    arriving = staged.records
    names = {name for record in arriving for name in record.provides}
    leaving = [
        record for record in present if record.key in outgoing or (record.manager == PIP and record.name in names)
    ]
    staying = records.paths_of(record for record in present if not any(record is other for other in leaving))
    going, carried = edits.settle(journal, stage, policy, leaving=leaving, staying=staying, arriving=arriving)
    journal.set_aside(stage, going | (set(own_outgoing) - staying))

    again = {package.key for package in installed_before}
    recorded = staying | records.paths_of(record for record in arriving if record.key in again)
    replaced = _make_room(stage, prefix, recorded, edited)
    _keep_overwritten(journal, stage, policy.layout, [*present, *arriving], recorded.intersection(replaced))
    journal.set_aside(stage, replaced)
    journal.move_in(stage)
    return carried


def _make_room(stage: Path, prefix: Path, recorded: Collection[str], edited: Collection[str]) -> list[str]:
    """Take out of the stage what the prefix has already, and return the files there that the stage may replace."""
    replaced = []
    for path in trees.overlay(stage, prefix)[1]:
        if path in _OPTIONAL or (_is_same(stage / path, prefix / path) and path not in recorded):
            paths.delete(stage / path)
        elif path in recorded or path.endswith(".pyc"):
            replaced.append(path)
        elif path in edited and (prefix / path).is_file():
            kept = ownfiles.free_name(prefix / path)
            paths.link_or_copy(prefix / path, stage / kept.relative_to(prefix))
            progress.warn(f"{path} has to be written again, so your edited one is kept as {kept}")
            replaced.append(path)
    return replaced


def _keep_overwritten(journal: Journal, stage: Path, layout: Layout, known: Sequence[Record], files: set[str]) -> None:
    """These belong to two packages, or to one whose record was lost. One that is as no record has it was edited."""
    if not files:
        return
    stated = {(path, sha256) for record in known for path, _, sha256 in record.entries if path in files}
    hashed = {path for path, sha256 in stated if sha256 and not path.endswith(".pyc")}
    edited = {path for path in hashed if (path, ownfiles.digest(journal.prefix / path)) not in stated}
    for record in known:
        own = edited & records.paths_of([record])
        edits.keep(journal, stage, layout, record.label, sorted(own))
        edited -= own


def _is_same(one: Path, other: Path) -> bool:
    if one.is_symlink() or other.is_symlink():
        return one.is_symlink() and other.is_symlink() and one.readlink() == other.readlink()
    return one.is_file() and other.is_file() and filecmp.cmp(one, other, shallow=False)
