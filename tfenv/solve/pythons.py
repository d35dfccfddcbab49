"""Provides a Python of a given version: one that the machine has, else conda-forge's."""

from __future__ import annotations

import sys
from pathlib import Path

from tfenv import progress
from tfenv.backends import conda_packages, interpreter
from tfenv.catalog import platforms
from tfenv.errors import FetchError
from tfenv.locks import files
from tfenv.locks.package import Package
from tfenv.solve.conda import solve_conda
from tfenv.store.fetch import Store, fetch
from tfenv.target.model import host_platform

BUNDLED_LOCK = "python-lock.yml"


def provide(store: Store, python: str) -> Path:
    if found := interpreter.find(store, python):
        return found
    needed = packages(store, host_platform(), python)
    fetch(store, needed)
    return interpreter.install(store, python, needed)


def builder(store: Store, python: str) -> Path:
    """The Python that reads and builds source packages. Many old ones run only on the Python that they are for."""
    if python not in store.builders:
        try:
            store.builders[python] = provide(store, python)
        except FetchError as error:
            progress.warn(f"source packages are read with tfenv's own Python, not {python}: {error.message}")
            store.client.cancelled.clear()  # The failed download stopped its fellows, not the run.
            store.builders[python] = Path(sys.executable)
    return store.builders[python]


def packages(store: Store, platform: str, python: str) -> list[Package]:
    """conda-forge's bare Python: from the bundle's lock of it, or the shipped one, or else solved."""
    locks = [files.interpreter_lock(platform, python)]
    if store.beside and platform == host_platform():
        locks.insert(0, store.beside / BUNDLED_LOCK)
    for path in locks:
        if path.is_file():
            return files.read_interpreter(path)
    return solve(store, platform, python)


def solve(store: Store, platform: str, python: str) -> list[Package]:
    return solve_conda(store, [conda_packages.python_spec(python)], platform=platform, glibc=platforms.OLDEST_GLIBC)
