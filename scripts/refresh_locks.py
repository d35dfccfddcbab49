"""Regenerate the shipped locks in lockfiles/.

    python scripts/refresh_locks.py [--upgrade] [RELEASE ...]

Existing pins are kept unless --upgrade is given. With no release named, the locks of bare Pythons are written too.
Afterwards, build what changed with scripts/check_releases.py.
"""

from __future__ import annotations

import argparse
import json
import sys

import shipped

from tfenv import paths
from tfenv.catalog import recipes
from tfenv.catalog.shipped import shipped_locks
from tfenv.dotted import numbers
from tfenv.errors import TfenvError
from tfenv.locks import files
from tfenv.locks.model import Lock
from tfenv.net import fetch
from tfenv.net.fetch import Store
from tfenv.resolve.resolver import OLDEST_PYTHON
from tfenv.solve import pythons, solver
from tfenv.wording import size

FOLDER = paths.shipped("lockfiles")


def refresh_releases(store: Store, releases: list[str], upgrade: bool) -> None:
    index = dict(shipped_locks())
    first: dict[str, Lock] = {}  # A release's stacks share their Python packages' versions.
    for plan in shipped.plans(releases):
        key, release = plan.choice.lock_key, plan.choice.release
        existing = None if upgrade else files.in_folder(FOLDER / key)
        base = files.read(existing) if existing else first.get(release)
        lock = solver.solve(store, plan, base, reuse_conda=False).lock
        first.setdefault(release, lock)
        files.write(lock, FOLDER / key, absolute=False)
        index[key] = {"tensorflow": lock.choice.tensorflow, "python": lock.choice.python, "bytes": lock.size}
        sources = [package.name for package in lock.packages if package.is_source]
        print(
            f"{key}: {len(lock.packages)} packages, {size(lock.size)}, glibc {lock.glibc}, from source: {sources}",
            flush=True,
        )
    current = [plan.choice.lock_key for plan in shipped.plans()]
    rows = [f" {json.dumps(key)}: {json.dumps(index[key])}" for key in current if key in index]
    paths.write(FOLDER / "index.json", "{\n" + ",\n".join(rows) + "\n}\n")


def refresh_interpreters(store: Store, upgrade: bool) -> None:
    wanted = {
        (platform, python)
        for recipe in map(recipes.recipe, recipes.releases())
        for platform, build in [*recipe.gpu.items(), *recipe.cpu.items()]
        for listed in build.patches.values()
        for python in listed
        if platform in ("linux-64", "win-64") and numbers(python) >= OLDEST_PYTHON
    }
    for platform, python in sorted(wanted):
        path = files.interpreter_lock(platform, python)
        if upgrade or not path.is_file():
            files.write_interpreter(path, pythons.solve(store, platform, python), platform)
            print(f"python/{platform}/{python}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("releases", nargs="*", metavar="RELEASE")
    parser.add_argument("--upgrade", action="store_true", help="move every pin to the newest that the recipe allows")
    options = parser.parse_args()
    with fetch.opened() as store:
        refresh_releases(store, options.releases, options.upgrade)
        if not options.releases:
            refresh_interpreters(store, options.upgrade)


if __name__ == "__main__":
    try:
        main()
    except TfenvError as error:
        sys.exit(f"{error.message}\n{error.found}")
