"""Removes an environment: the files that its records name, and no others."""

from __future__ import annotations

import os

from tfenv import trees
from tfenv.backends import records
from tfenv.backends.layout import META
from tfenv.env import journal as journals
from tfenv.env import ownfiles, pipconfig, turns, wiring
from tfenv.env import receipt as receipts
from tfenv.env.state import State
from tfenv.locks import files


def remove(state: State) -> None:
    """Call it during a turn on the prefix."""
    prefix = state.prefix
    owned = records.paths_of(state.records) | wiring.owned(state.layout)
    owned |= ownfiles.unedited(prefix, state.receipt.files or {})
    owned |= {f"{META}{os.sep}{name}" for name in (receipts.path_of(prefix).name, *files.FILE_NAMES)}
    site = state.layout.site_packages
    if site.is_dir():  # Format 1 kept the empty folders of wheels, which no record names.
        owned |= {os.path.relpath(site / folder, prefix) for folder in trees.empty_folders(site)}
    turns.give_up(prefix)
    with journals.changing(prefix) as journal:
        ownfiles.apply(journal, pipconfig.changed(prefix, wired=False))
        journal.set_aside(journal.new_stage(), owned)


def what_stays(state: State) -> list[str]:
    """The user's files that are left afterwards. The folder itself goes if there are none."""
    trees.remove_if_empty(state.prefix)
    return sorted(trees.leaves(state.prefix)) if state.prefix.is_dir() else []
