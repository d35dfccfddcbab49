"""Provides a Python of a given version: one that the machine has, else conda-forge's."""

from __future__ import annotations

import sys
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from tfenv import backends, progress
from tfenv.catalog import platforms
from tfenv.engines.conda_solver import solve_conda
from tfenv.errors import FetchError
from tfenv.install import conda_packages, interpreter, unpacking
from tfenv.locks import files
from tfenv.locks.model import Lock
from tfenv.locks.package import Package
from tfenv.net.fetch import Store
from tfenv.target.model import host_platform

BUNDLED_LOCK = "python-lock.yml"


def provide(store: Store, python: str) -> Path:
    if found := interpreter.find(store, python):
        return found
    needed = packages(store, host_platform(), python)
    unpacking.provide(store, needed, what=f"Python {python}")
    return interpreter.install(store, python, needed)


def for_lock(store: Store, lock: Lock) -> Path:
    """The very build that the lock records. Where that cannot be had, any Python of its version, with a warning."""
    python = lock.choice.python
    needed = lock.base_python
    if not needed:
        return provide(store, python)
    if found := interpreter.find_build(python, needed):
        return found
    # A failed download cancels all of its client's, and the lock's wheels are on their way meanwhile.
    apart = replace(store, client=store.client.apart())
    try:
        unpacking.provide(apart, needed, what=f"Python {python}")
    except FetchError as error:
        other = interpreter.find(store, python)
        if other is None or error.cause == "hash-mismatch":
            raise
        progress.warn(f"using {other}, not the lock's Python {lock.python_build} from conda-forge: {error.message}")
        return other
    return interpreter.install(store, python, needed)


def recorded(store: Store, lock: Lock, earlier: Iterable[Lock]) -> Lock:
    """The lock with a build of its Python, unless it holds one as a package: an earlier lock's, or else the current."""
    choice = lock.choice
    if not backends.of(choice).needs_base_python:
        return lock
    for other in earlier:
        if other.base_python and (other.choice.platform, other.choice.python) == (choice.platform, choice.python):
            return replace(lock, base_python=other.base_python)
    try:
        build = current_build(store, choice.platform, choice.python)
    except FetchError as error:
        progress.warn(f"the lock for {choice.platform} records no build of Python {choice.python}: {error.message}")
        return lock
    ordered = sorted(build, key=lambda package: package.name)
    return replace(lock, base_python=tuple(replace(package, depends=()) for package in ordered))


def current_build(store: Store, platform: str, python: str) -> list[Package]:
    return packages(store, platform, python)


def builder(store: Store, python: str) -> Path:
    """The Python that reads and builds source packages. Many old ones run only on the Python that they are for."""
    if python not in store.builders:
        if not store.builders:
            progress.say_once("If a package comes only as source, reading it runs its code")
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
