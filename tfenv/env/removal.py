"""Removes an environment: the files that its records name, and no others."""

from __future__ import annotations

import errno
import os
from contextlib import suppress

from tfenv import paths, progress, trees
from tfenv.env import constraints, edits, migrations, ownfiles, prefix_mutex, wiring
from tfenv.env import journal as journals
from tfenv.env import receipt as receipts
from tfenv.env.journal import KEPT
from tfenv.env.state import State
from tfenv.install import integrity, records
from tfenv.install.integrity import Deviation, Scrutiny
from tfenv.install.layout import CLAIM, META
from tfenv.locks import files


def remove(state: State) -> None:
    """Call it while the prefix is held."""
    prefix = state.prefix
    baseline = state.receipt.baseline(Scrutiny.UNSHARED)
    found = integrity.deviations(prefix, [(record, baseline) for record in state.records])
    owned = records.paths_of(state.records) | wiring.owned(state.layout)
    owned |= ownfiles.unedited(prefix, state.receipt.files)
    owned |= {f"{META}{os.sep}{name}" for name in (receipts.path_of(prefix).name, *files.FILE_NAMES)}
    owned -= {item.path for item in found if item.kind == integrity.LINK}
    owned |= migrations.leftovers(state.layout)
    edited = [item for item in found if item.kind in (integrity.EDITED, integrity.CUT_SHORT)]
    prefix_mutex.give_up(prefix)
    try:
        _with_journal(state, owned, edited)
    except OSError as error:
        if error.errno not in (errno.ENOSPC, errno.EDQUOT):
            raise
        _with_no_room(state, owned, edited)
    if (prefix / KEPT).is_dir() and {item.name for item in prefix.iterdir()} <= {KEPT, META}:
        with suppress(OSError):
            (prefix / META / CLAIM).touch()  # The edits are no reason to refuse the next environment here.


def what_stays(state: State) -> list[str]:
    """The user's files that are left afterwards, apart from kept edits. The folder itself goes if there are none."""
    trees.remove_if_empty(state.prefix)
    left = trees.leaves(state.prefix) if state.prefix.is_dir() else ()
    return sorted(path for path in left if path != f"{META}{os.sep}{CLAIM}" and not path.startswith(KEPT + os.sep))


def _with_journal(state: State, owned: set[str], edited: list[Deviation]) -> None:
    with journals.changing(state.prefix) as journal:
        ownfiles.apply(journal, constraints.pip_settings(state.prefix, wired=False))
        edits.keep_wiring(journal, state.layout, state.receipt.wiring, owned)
        stage = journal.new_stage()
        for record in state.records:
            own = [item.path for item in edited if item.package == record.key]
            edits.keep(journal, stage, state.layout, record.label, own)
        journal.set_aside(stage, owned)
        journal.move_in(stage)


def _with_no_room(state: State, owned: set[str], edited: list[Deviation]) -> None:
    """A journal needs room, so this only deletes. The records go late, so that a killed run can be repeated."""
    prefix = state.prefix
    owned = owned - {item.path for item in edited}
    owned -= state.receipt.wiring.keys() - ownfiles.unedited(prefix, state.receipt.wiring)
    places = tuple(os.path.relpath(record.place, prefix) for record in state.records)
    receipt = os.path.relpath(receipts.path_of(prefix), prefix)
    late = {path for path in owned if path.startswith(places)}
    trees.delete_files(prefix, owned - late - {receipt})
    trees.delete_files(prefix, late)
    with suppress(OSError):
        paths.write_all(constraints.pip_settings(prefix, wired=False))
    trees.delete_files(prefix, [receipt])
    for record in state.records:
        own = [item for item in edited if item.package == record.key]
        try:
            edits.keep_now(state.layout, record.label, [item.path for item in own])
        except OSError:
            progress.warn(f"the disk is still full, so your edits stay in place: {edits.listed(state.layout, own)}")
