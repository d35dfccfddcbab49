"""Environments of format 1: works out what their receipts leave unsaid, and recovers from their way of updating."""

from __future__ import annotations

import os
from dataclasses import replace
from pathlib import Path

from tfenv import paths, progress, trees
from tfenv.env import ownfiles, pipconfig, wiring
from tfenv.env import receipt as receipts
from tfenv.env.receipt import Receipt
from tfenv.install import records
from tfenv.install.layout import CLAIM, META, WINDOWS, Layout
from tfenv.locks import files

# What uv, py-rattler and tfenv wrote beside the packages. They write the same today, but format 1 kept no list.
_TOP = ("pyvenv.cfg", "CACHEDIR.TAG", ".lock", "conda-meta/history")
_SCRIPTS = (
    *("activate", "activate.bat", "activate.csh", "activate.fish", "activate.nu", "activate.ps1", "activate.xsh"),
    *("activate_this.py", "deactivate.bat", "pydoc.bat", "python", "python3", "python.exe", "pythonw.exe"),
)
_SITE = ("_virtualenv.py", "_virtualenv.pth")


def completed(prefix: Path, receipt: Receipt) -> Receipt:
    """The receipt with its list of files and the place where it was built."""
    if receipt.files is not None:
        return receipt
    built_at = pipconfig.wired_prefix(prefix) or prefix
    own = {path: ownfiles.digest(prefix / path) for path in _own_files(receipt.layout(prefix))}
    return replace(receipt, files=own, prefix=str(built_at))


def is_pending(prefix: Path) -> bool:
    return os.path.lexists(_marker(prefix)) or os.path.lexists(_previous(prefix))


def recover(prefix: Path) -> None:
    """Format 1 built in a marked prefix while the previous environment waited beside it, and may have been killed."""
    if not is_pending(prefix):
        return
    previous, finished = _previous(prefix), receipts.path_of(prefix).is_file()
    if not finished and _marker(prefix).exists():
        _delete_environment(prefix)
        _marker(prefix).replace(_marker(prefix).with_name(CLAIM))
    _marker(prefix).unlink(missing_ok=True)
    if not previous.is_dir():
        return
    if finished or not receipts.path_of(previous).is_file():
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
    paths.write_all(pipconfig.changed(prefix, wired=False))
    names = ("receipt.json", *files.FILE_NAMES)
    trees.delete_files(prefix, [f"{META}{os.sep}{name}" for name in names])
