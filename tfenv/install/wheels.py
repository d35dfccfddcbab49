"""Puts Python packages in a stage: uv installs their metadata and scripts, and the cache gives the other files."""

from __future__ import annotations

import base64
import csv
import io
import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from tfenv import paths, process, progress, trees
from tfenv.dotted import numbers
from tfenv.engines import uv
from tfenv.engines.failure import engine_error
from tfenv.errors import InstallError
from tfenv.install import building, copies, provenance, wheel_cache
from tfenv.install.layout import Layout, distributions
from tfenv.locks.package import Package
from tfenv.net.fetch import Store

EDITABLE_FROM = (3, 7)  # No setuptools that runs on an older Python can build an editable wheel.


def stage(store: Store, packages: Sequence[Package], layout: Layout, staged: Layout, *, share: bool) -> None:
    """Put the files in `staged` as they would be in `layout`, whose Python must be there already."""
    where = ("--python", layout.interpreter, "--prefix", staged.prefix, "--link-mode", "copy")
    editable = [package for package in packages if package.source and package.source.editable]
    if editable and numbers(layout.python) < EDITABLE_FROM:
        progress.warn(f"Python {layout.python} has no editable installs; run `tfenv create` again after an edit")
        editable = []
    unpacked = {package.name: _unpacked(store, package) for package in packages if wheel_cache.is_kept(package)}
    files = [wheel.stub for wheel in unpacked.values()]
    files += [
        building.wheel_for(store, package, layout.python, lambda: layout.interpreter)
        for package in packages
        if package.name not in unpacked and package not in editable
    ]
    # uv must not see the linked files while it works: it would take a stray .egg-info for an installed package.
    linked = Layout.planned(staged.prefix.with_name("lnk"), layout.python, conda=False)
    paths.delete(linked.prefix)
    linked.prefix.mkdir()
    with process.meanwhile(lambda: _install(store, files, *where)):
        for wheel in unpacked.values():
            wheel.place(linked, share=share)
    for package in editable:
        with progress.step(f"Building {package.name}, as an editable package"):
            folder = building.source_folder(store, package)
            building.run_builder(store, package, "pip", "install", "--no-deps", *where, "--editable", folder)

    (staged.prefix / ".lock").unlink(missing_ok=True)  # uv's, not a package's
    # No record names an empty folder, and pip makes none. Only a wheel that uv is given whole can bring one.
    empty = trees.empty_folders(staged.prefix) if len(unpacked) < len(packages) else [staged.scripts.name]
    trees.delete_files(staged.prefix, empty)
    installed = distributions([staged.site_packages])
    copies.place(linked.prefix, trees.merge(linked.prefix, staged.prefix), staged.prefix, share=share)
    for package in packages:
        if package.name not in installed:
            hint = "run `tfenv lock` if its name has changed"
            raise InstallError("install-failed", f"{package.url} is not the package {package.name}", hints=[hint])
        linked_rows = unpacked[package.name].record(staged) if package.name in unpacked else b""
        _complete(paths.unlimited(installed[package.name].folder), package, linked_rows)


def _complete(metadata: Path, package: Package, linked_rows: bytes) -> None:
    """Add to a package's metadata what uv did not know: where it came from, and its linked files."""
    top_level = metadata / "top_level.txt"
    if package.is_folder and top_level.is_file() and top_level.read_bytes().split() == [b"lockfiles"]:
        hint = "name its modules with py-modules under [tool.setuptools] in its pyproject.toml"
        message = f"setuptools took lockfiles/ for the code of {package.name}"
        raise building.failed(package, InstallError("install-failed", message, hints=[hint]))
    contents = provenance.corrected(metadata, package)
    # uv passes over a script that an entry point replaces, but keeps its row, with the path inside the wheel.
    passed_over = f"{metadata.stem}.data/".lower().encode()
    record = metadata / "RECORD"
    rows = (contents[record] or b"").splitlines(keepends=True)
    installed_rows = [row for row in rows if not row.lower().startswith(passed_over)]
    contents[record] = _with_hashes(metadata, b"".join(installed_rows) + linked_rows)
    for file, content in contents.items():
        if content is None:
            file.unlink(missing_ok=True)
        else:
            file.write_bytes(content)


def _with_hashes(metadata: Path, record: bytes) -> bytes:
    """Some wheels give no hash for a file, and without one an edit to it could not be told."""
    if record.count(b",,") < 2:  # RECORD itself has none.
        return record
    rows = list(csv.reader(io.StringIO(record.decode())))
    for row in rows:
        if len(row) != 3 or row[1] or row[0] == f"{metadata.name}/RECORD":
            continue
        file = Path(os.path.normpath(metadata.parent / row[0]))
        if file.is_file():
            digest = base64.urlsafe_b64encode(paths.hashed(file).digest()).rstrip(b"=").decode()
            row[1:] = [f"sha256={digest}", str(file.stat().st_size)]
    return wheel_cache.as_csv(rows)


def _unpacked(store: Store, package: Package) -> wheel_cache.Unpacked:
    if wheel := wheel_cache.read(store, package):
        return wheel
    raise InstallError("install-failed", f"the cache's copy of {package.name} is damaged")


def _install(store: Store, files: Sequence[Path], *where: str | Path) -> None:
    if not files:
        return
    listing = store.cache.scratch / f"wheels-{os.urandom(4).hex()}.txt"  # Windows limits a command line.
    paths.write(listing, "\n".join(file.as_uri() for file in files))
    passing = replace(store.cache, root=store.cache.scratch)  # uv's own copies of these are not worth keeping.
    result = uv.run(passing, "pip", "install", "--no-deps", "--no-index", *where, "-r", listing.name)
    if result.code:
        raise engine_error("the Python packages", result)
