"""Links Python packages from the cache into a stage, with uv."""

from __future__ import annotations

import os
import sys
from collections.abc import Sequence
from pathlib import Path

from tfenv import paths, progress, trees
from tfenv.backends import building, provenance
from tfenv.backends.layout import Layout, distributions
from tfenv.catalog import platforms
from tfenv.dotted import numbers
from tfenv.errors import InstallError
from tfenv.locks.package import Package
from tfenv.resolve.plan import Choice
from tfenv.store import uv
from tfenv.store.failure import engine_error
from tfenv.store.fetch import Store

EDITABLE_FROM = (3, 7)  # No setuptools that runs on an older Python can build an editable wheel.


def stage(store: Store, packages: Sequence[Package], layout: Layout, staged: Layout, *, copy: bool) -> None:
    """Put the files in `staged` as they would be in `layout`, whose Python must be there already."""
    where = ("--python", layout.interpreter, "--prefix", staged.prefix, "--link-mode", "copy" if copy else "hardlink")
    editable = [package for package in packages if package.source and package.source.editable]
    if editable and numbers(layout.python) < EDITABLE_FROM:
        progress.warn(f"Python {layout.python} has no editable installs; run `tfenv create` again after an edit")
        editable = []
    files = [
        building.wheel_for(store, package, layout.python, lambda: layout.interpreter)
        for package in packages
        if package not in editable
    ]
    if files:
        _install(store, files, *where)
    for package in editable:
        progress.say(f"Building {package.name}, as an editable package")
        folder = building.source_folder(store, package)
        building.run_builder(store, package, "pip", "install", "--no-deps", *where, "--editable", folder)

    (staged.prefix / ".lock").unlink(missing_ok=True)  # uv's, not a package's
    trees.delete_files(staged.prefix, trees.empty_folders(staged.prefix))  # No record names one, and pip makes none.
    installed = distributions([staged.site_packages])
    for package in packages:
        if package.name not in installed:
            hint = "run `tfenv lock` if its name has changed"
            raise InstallError("install-failed", f"{package.url} is not the package {package.name}", hints=[hint])
        top_level = installed[package.name].folder / "top_level.txt"
        if package.is_folder and top_level.is_file() and top_level.read_bytes().split() == [b"lockfiles"]:
            hint = "name its modules with py-modules under [tool.setuptools] in its pyproject.toml"
            raise building.BuildError.of(package, f"setuptools took lockfiles/ for the code of {package.name}", hint)
        paths.write_all(provenance.corrected(paths.unlimited(installed[package.name].folder), package))


def unpack(store: Store, packages: Sequence[Package], choice: Choice) -> None:
    """Get wheels into uv's cache early, by linking them into a folder that is thrown away."""
    folder = store.cache.scratch / packages[0].sha256[:8]
    system = platforms.uv_platform(choice.platform, platforms.USUAL_GLIBC)
    where = ("--python", sys.executable, "--python-version", choice.python, "--python-platform", system)
    _install(store, list(map(store.path, packages)), *where, "--link-mode", "hardlink", "--target", folder.name)
    paths.delete(folder)


def forget(store: Store, package: Package) -> None:
    """uv knows a local wheel by its path and time, so a new time makes it unpack the wheel again."""
    own = [store.path(package)] if package.is_file and store.has(package) else []
    for wheel in (*own, *building.built_wheels(store, package)):
        wheel.touch()


def _install(store: Store, files: Sequence[Path], *where: str | Path) -> None:
    listing = store.cache.scratch / f"wheels-{os.urandom(4).hex()}.txt"  # Windows limits a command line.
    paths.write(listing, "\n".join(file.as_uri() for file in files))
    result = uv.run(store.cache, "pip", "install", "--no-deps", "--no-index", *where, "-r", listing.name)
    if result.code:
        raise engine_error("the Python packages", result)
