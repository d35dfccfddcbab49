"""What becomes of the user's edits to a package that leaves: they stay in place, or are kept in a folder beside it."""

from __future__ import annotations

import os
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, count
from pathlib import Path

from tfenv import paths, progress, trees
from tfenv.env import ownfiles, wiring
from tfenv.env.journal import KEPT, Journal, link_in_the_way
from tfenv.install import integrity
from tfenv.install.integrity import Baseline, Deviation, Key
from tfenv.install.layout import Layout
from tfenv.install.records import Record, paths_of
from tfenv.wording import command_line, some


@dataclass(frozen=True, kw_only=True)
class Policy:
    layout: Layout  # of the environment before the change
    baseline: Baseline
    undo: Collection[str] = ()  # the paths to put back as their packages have them
    broken: Collection[Key] = ()  # the packages whose missing files are no choice of the user's


def announce(layout: Layout, found: Sequence[Deviation]) -> None:
    if not found:
        return
    message = f"these differ from the lock, and are left as they are: {listed(layout, found)}"
    if any(item.kind != integrity.ADDED for item in found):
        fix = command_line("tfenv", "doctor", layout.prefix, "--fix")
        message += f"\nhint: `{fix}` puts the packages' own files back, and keeps yours"
    progress.warn(message)


def listed(layout: Layout, found: Iterable[Deviation]) -> str:
    """Edits come first, so that a thousand missing files cannot hide one."""
    ordered = sorted(found, key=lambda item: (item.kind == integrity.ADDED, item.kind == integrity.MISSING))
    return some(dict.fromkeys(f"{_short(layout, item.path)} is {item.kind}" for item in ordered), 20)


def settle(
    journal: Journal,
    stage: Path,
    policy: Policy,
    *,
    leaving: Sequence[Record],
    staying: Collection[str],
    arriving: Sequence[Record],
) -> tuple[set[str], set[str]]:
    """Prepare the stage for the leaving packages' edits. Returns the paths to take out, and the edits that stay."""
    prefix = journal.prefix
    going = paths_of(leaving) - set(staying)
    carried = set()
    found = integrity.deviations(prefix, [(record, policy.baseline) for record in leaving])
    frame = [os.path.relpath(folder / "*", prefix) for folder in (policy.layout.site_packages, policy.layout.scripts)]
    in_use = trees.folders_of([*staying, *frame]) if found else set()
    for record in leaving:
        own = [item for item in found if item.package == record.key and item.path not in staying]
        unchanged = _unchanged_paths(record, arriving) if own else set()
        to_keep = []
        returning = []
        for item in own:
            is_lost = item.kind == integrity.MISSING and record.key in policy.broken
            if item.path in unchanged and item.path not in policy.undo and not is_lost:
                paths.delete(stage / item.path)
                going.discard(item.path)
                carried.add(item.path)
            elif item.kind == integrity.LINK:
                if item.path in in_use:
                    raise link_in_the_way(prefix / item.path)
                going.add(item.path)
                target = os.path.realpath(prefix / item.path)
                journal.notes.append(f"{prefix / item.path} no longer links to {target}, which was left as it is")
            elif Path(item.path).match("*.dist-info/WHEEL"):
                continue  # Wheels that were given another tag after they were built come with a record that is wrong.
            elif item.kind != integrity.MISSING:
                to_keep.append(item.path)
            elif not is_lost and os.path.lexists(stage / item.path):
                returning.append(_short(policy.layout, item.path))
        keep(journal, stage, policy.layout, record.label, to_keep)
        if returning:
            journal.notes.append(f"{record.name} has the files again that were missing: {some(returning)}")
    _name_additions(journal, policy.layout, leaving, staying, arriving)
    return going, carried


def keep(journal: Journal, stage: Path, layout: Layout, owner: str, files: Iterable[str]) -> None:
    """Give the files a second name, which comes into the prefix with the stage."""
    if note := _link_into(stage, layout, owner, files):
        journal.notes.append(note)


def keep_now(layout: Layout, owner: str, files: Sequence[str]) -> None:
    """Move the files there with no journal."""
    if not paths.is_link(layout.prefix / KEPT) and (note := _link_into(layout.prefix, layout, owner, files)):
        trees.delete_files(layout.prefix, [path for path in files if (layout.prefix / path).is_file()])
        progress.warn(note)


def keep_wiring(journal: Journal, layout: Layout, written: Mapping[str, str], leaving: Collection[str]) -> None:
    """tfenv's own files are always written as it needs them. `written` has the digests that they had then."""
    prefix = journal.prefix
    files = [path for path in trees.reachable(prefix, written) if path in leaving]
    if edited := [path for path in files if ownfiles.digest(prefix / path) not in ("", written[path])]:
        stage = journal.new_stage()
        keep(journal, stage, layout, "wiring", edited)
        journal.move_in(stage)


def _name_additions(
    journal: Journal, layout: Layout, leaving: Sequence[Record], staying: Collection[str], arriving: Sequence[Record]
) -> None:
    """What the user has added to a package is theirs and stays, but its package no longer leads them to it."""
    again = {(record.key, record.version) for record in arriving}
    gone = [record for record in leaving if (record.key, record.version) not in again]
    if not gone:
        return
    known = {*paths_of(leaving), *staying, *wiring.owned(layout)}
    if added := [
        str(layout.prefix / item.path) for item in integrity.additions(layout.prefix, layout.site_packages, gone, known)
    ]:
        journal.notes.append(f"what you added to the packages that went is still at {some(added, 20)}")


def _link_into(top: Path, layout: Layout, owner: str, files: Iterable[str]) -> str | None:
    """`top` is the prefix, or a stage that stands for it. Returns what to tell the user."""
    prefix = layout.prefix
    files = [path for path in files if paths.unlimited(prefix / path).is_file()]
    if not files:
        return None
    names = chain([owner], (f"{owner}-{number}" for number in count(2)))
    name = next(name for name in names if not any(os.path.lexists(place / KEPT / name) for place in (prefix, top)))
    for path in files:
        paths.link_or_copy(paths.unlimited(prefix / path), paths.unlimited(top / KEPT / name / _short(layout, path)))
    listing = some((_short(layout, path) for path in files), 20)
    return f"your edits to {owner} are kept in {prefix / KEPT / name}: {listing}"


def _unchanged_paths(record: Record, arriving: Sequence[Record]) -> set[str]:
    """The files that come again just as they were, and their folders, if the package's version stays."""
    for other in arriving:
        if (other.key, other.version) == (record.key, record.version):
            before = {(entry.path, entry.sha256) for entry in record.entries}
            same = {entry.path for entry in other.entries if entry.sha256 and (entry.path, entry.sha256) in before}
            return same | trees.folders_of(same)
    return set()


def _short(layout: Layout, path: str) -> str:
    return path.removeprefix(os.path.relpath(layout.site_packages, layout.prefix) + os.sep)
