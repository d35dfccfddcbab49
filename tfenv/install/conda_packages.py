"""Links conda packages from the cache into a prefix, with py-rattler."""

from __future__ import annotations

import os
from collections.abc import Sequence
from pathlib import Path

from tfenv import progress, trees
from tfenv.catalog import recipes
from tfenv.dotted import numbers
from tfenv.errors import InputError
from tfenv.install import conda_cache, records, unpacking
from tfenv.install.layout import WINDOWS, Layout
from tfenv.locks.package import Package
from tfenv.net.fetch import Store

PREFIX_LIMIT = 255  # the room that conda packages leave for the prefix inside their binaries


def python_spec(python: str) -> str:
    """Ordinary CPython: conda-forge also has PyPy and free-threaded builds under the name `python`."""
    build = "cpython" if numbers(python) < (3, 13) else "cp" + python.replace(".", "")
    return f"python {python}.* *_{build}"


def check_prefix(prefix: Path, setting: str) -> None:
    length = len(os.fsencode(prefix))
    if length > PREFIX_LIMIT:
        message = f"conda packages need a path of at most {PREFIX_LIMIT} bytes"
        raise InputError("prefix-too-long", message, found=f"{length}: {prefix}", hints=[f"choose a shorter {setting}"])


def stage(store: Store, packages: Sequence[Package], python: Package, staged: Layout, prefix: Path) -> None:
    """Put the packages' files in `staged` as they would be in the prefix."""
    if python in packages or all(package.subdir != "noarch" for package in packages):
        conda_cache.install(store, packages, staged.prefix, final_prefix=prefix)
    else:
        # py-rattler places a noarch package by the Python that it links with it.
        unpacking.provide(store, [python])
        conda_cache.install(store, [*packages, python], staged.prefix, final_prefix=prefix)
        linked = records.read(staged)
        wanted = records.paths_of(record for record in linked if record.key != python.key)
        trees.delete_files(staged.prefix, records.paths_of(linked) - wanted)
    for script in _unrun_scripts(staged.prefix, packages):
        progress.say(f"Not running {script}: tfenv runs no conda package's activation or link script")


def _unrun_scripts(folder: Path, packages: Sequence[Package]) -> list[str]:
    """The scripts that conda would run, apart from those known to do nothing that an environment needs."""
    extension = "bat" if WINDOWS else "sh"
    scripts = sorted(folder.glob(f"etc/conda/activate.d/*.{extension}"))
    for package in packages:
        scripts += folder.glob(f"*/.{package.name}-post-link.{extension}")
    needless = recipes.table("building")["needless_scripts"]
    names = [script.relative_to(folder).as_posix() for script in scripts]
    return [name for name in names if not any(part in name for part in needless)]
