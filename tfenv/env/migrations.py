"""All that tfenv knows of the environments that its earlier releases left. Everything else sees today's form.

tfenv 0.1 kept no list of its own files, and updated an environment by building it again. tfenv 0.1 and 0.2 hard-linked
every file to the cache.
"""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from tfenv import paths, progress, trees
from tfenv.env import constraints, ownfiles, wiring
from tfenv.env.journal import Journal
from tfenv.install import copies, provenance, records
from tfenv.install.layout import CLAIM, META, RECEIPT, WINDOWS, Layout
from tfenv.install.records import Record
from tfenv.locks import files
from tfenv.locks.model import Lock
from tfenv.locks.package import PIP

# What uv, py-rattler and tfenv wrote beside the packages. They write the same today, but 0.1 kept no list.
_TOP = ("pyvenv.cfg", "CACHEDIR.TAG", ".lock", "conda-meta/history")
_SCRIPTS = (
    *("activate", "activate.bat", "activate.csh", "activate.fish", "activate.nu", "activate.ps1", "activate.xsh"),
    *("activate_this.py", "deactivate.bat", "pydoc.bat", "python", "python3", "python.exe", "pythonw.exe"),
)
_SITE = ("_virtualenv.py", "_virtualenv.pth")


def converted(receipt: Mapping[str, Any], layout: Layout) -> Mapping[str, Any]:
    """A stored receipt as tfenv writes it today. It is `outdated` until `update_files` has run."""
    if receipt.get("libraries") is not None:
        return receipt
    if receipt.get("files") is not None:
        return {**receipt, "outdated": True}
    built_at = constraints.wired_prefix(layout.prefix)
    own = {path: ownfiles.digest(layout.prefix / path) for path in _own_files(layout)}
    return {**receipt, "outdated": True, "files": own, "prefix": str(built_at) if built_at else None}


def update_files(journal: Journal, layout: Layout, lock: Lock, kept: Sequence[Record]) -> None:
    """Make the packages that stay in an outdated environment as tfenv installs them today."""
    site = layout.site_packages
    compiled = [os.path.relpath(site / path, layout.prefix) for path in trees.leaves(site) if path.endswith(".pyc")]
    # A copy has the same content, so this needs no undoing.
    copies.detach(layout.prefix, [*records.paths_of(kept), *compiled], journal.new_stage())

    # `pip freeze` would print the cache's path, which 0.1 left as each wheel's origin.
    from_index = {package.key for package in lock.managed_by(PIP) if package.source is None}
    contents: dict[Path, bytes | None] = {}
    for record in kept:
        origin = record.place / provenance.NAME
        if record.key in from_index and origin.is_file():
            rows = (record.place / "RECORD").read_bytes().splitlines(keepends=True)
            own_row = f"{record.place.name}/{origin.name},".encode()
            contents[record.place / "RECORD"] = b"".join(row for row in rows if not row.startswith(own_row))
            contents[origin] = None
    ownfiles.apply(journal, contents)


def leftovers(layout: Layout) -> set[str]:
    """The empty folders of wheels, which no record names."""
    site = layout.site_packages
    return {os.path.relpath(site / folder, layout.prefix) for folder in trees.empty_folders(site)}


def is_pending(prefix: Path) -> bool:
    return os.path.lexists(_marker(prefix)) or os.path.lexists(_previous(prefix))


def recover(prefix: Path) -> None:
    """0.1 built in a marked prefix while the previous environment waited beside it, and may have been killed."""
    if not is_pending(prefix):
        return
    previous = _previous(prefix)
    paths.refuse_links(prefix.parent, previous / META)  # It may have come with somebody's folder.
    finished = (prefix / META / RECEIPT).is_file()
    if not finished and _marker(prefix).exists():
        _delete_environment(prefix)
        _marker(prefix).replace(_marker(prefix).with_name(CLAIM))
    _marker(prefix).unlink(missing_ok=True)
    if not previous.is_dir():
        return
    if finished or not (previous / META / RECEIPT).is_file():
        _delete_environment(previous)
        _marker(previous).unlink(missing_ok=True)
    else:
        progress.say(f"Restoring the previous environment at {prefix}")
    for path in trees.merge(previous, prefix):
        ownfiles.keep_beside(previous / path, prefix / path)
    paths.delete(previous)


def _marker(prefix: Path) -> Path:
    return prefix / META / "unfinished"


def _previous(prefix: Path) -> Path:
    return prefix.parent / f".{prefix.name}.tfenv-previous"


def _own_files(layout: Layout) -> list[str]:
    prefix = layout.prefix
    found = [prefix / name for name in _TOP]
    found += [layout.scripts / name for name in (*_SCRIPTS, f"python{layout.python}")]
    found += [layout.site_packages / name for name in _SITE]
    if (prefix / "lib64").is_symlink():
        found.append(prefix / "lib64")
    if (prefix / ".gitignore").is_file() and (prefix / ".gitignore").read_bytes().strip() == b"*":
        found.append(prefix / ".gitignore")
    return [os.path.relpath(path, prefix) for path in found if os.path.lexists(path)]


def _delete_environment(prefix: Path) -> None:
    """Only what records name. A package that was cut off before its record leaves files, which nothing owns."""
    pythons = [""] if WINDOWS else [folder.name.removeprefix("python") for folder in prefix.glob("lib/python3.*")]
    for python in pythons or [""]:
        layout = Layout.planned(prefix, python, conda=(prefix / "conda-meta").is_dir())
        owned = records.paths_of(records.read(layout)) | {*_own_files(layout), *wiring.owned(layout)}
        trees.delete_files(prefix, owned)
    paths.write_all(constraints.pip_settings(prefix, wired=False))
    names = (RECEIPT, *files.FILE_NAMES)
    trees.delete_files(prefix, [f"{META}{os.sep}{name}" for name in names])
