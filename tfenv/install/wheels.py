"""Puts Python packages in a stage: their files from the cache, then their scripts and their records."""

from __future__ import annotations

import io
import re
import shlex
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from installer.destinations import SchemeDictionaryDestination
from installer.records import RecordEntry
from installer.utils import Scheme, construct_record_file, get_launcher_kind

from tfenv import paths, progress, trees
from tfenv.errors import InstallError
from tfenv.install import building, copies, dependents, editable, provenance, wheel_cache
from tfenv.install.build_tools import Builder
from tfenv.install.layout import WINDOWS, Layout, distributions
from tfenv.install.wheel_cache import SCRIPTS, SITE, Unpacked
from tfenv.locks.package import Package, builds_editable
from tfenv.net.fetch import Store

_LONGEST_SHEBANG = 127


def stage(
    store: Store, packages: Sequence[Package], layout: Layout, staged: Layout, locked: Sequence[Package], *, share: bool
) -> None:
    """Put the files in `staged` as they would be in `layout`, whose Python builds those that come as source."""
    builder = Builder(store=store, python=layout.interpreter, locked=lambda: locked, search_path=layout.search_path)
    by_uv = [package for package in packages if package.is_editable and builds_editable(layout.python)]
    for package in by_uv:  # They come first, since uv would take a stray .egg-info for an installed package.
        _stage_editable(builder, package, staged)
    unbuilt = []
    for package in packages:
        try:
            if package not in by_uv:
                _place(_unpacked(builder, package, layout), package, layout.interpreter, staged, share=share)
        except InstallError as error:
            if error.failure is None:
                raise
            unbuilt.append((package, error))  # The others' metadata will tell what needs it.
    if unbuilt:
        package, first = unbuilt[0]
        assert first.failure is not None
        present = distributions([staged.site_packages, layout.site_packages]).values()
        first.failure = replace(first.failure, needed_by=dependents.of(package, present, locked, layout.python))
        raise first
    installed = distributions([staged.site_packages])
    for package in packages:
        if package.name not in installed:
            hint = "run `tfenv lock` if its name has changed"
            raise InstallError("install-failed", f"{package.url} is not the package {package.name}", hints=[hint])
        top_level = installed[package.name].folder / "top_level.txt"
        if package.is_folder and top_level.is_file() and top_level.read_bytes().split() == [b"lockfiles"]:
            hint = "name its modules with py-modules under [tool.setuptools] in its pyproject.toml"
            message = f"setuptools took lockfiles/ for the code of {package.name}"
            raise InstallError("install-failed", message, hints=[hint], failure=building.failure(package, message))


def _stage_editable(builder: Builder, package: Package, staged: Layout) -> None:
    """uv builds an editable wheel only in order to install it."""
    where = ("--python", builder.python, "--prefix", staged.prefix, "--link-mode", "copy")
    with progress.step(f"Building {package.name}, as an editable package"):
        folder = building.source_folder(builder.store, package)
        building.run_builder(builder, package, folder, "pip", "install", "--no-deps", *where, "--editable")
    trees.delete_files(staged.prefix, [".lock", *trees.empty_folders(staged.prefix)])  # No record names these.


def _unpacked(builder: Builder, package: Package, layout: Layout) -> Unpacked:
    store = builder.store
    if package.is_wheel:
        folder = store.unpacked(package)
    else:
        locked = builder.locked()
        file = building.wheel_for(store, package, layout.python, lambda: builder.python, locked, builder.search_path)
        if package.is_editable:
            made = editable.from_wheel(file, building.source_folder(store, package), store.cache.draft("editable"))
            if made is None:
                why = (
                    f"its build moves or writes code, which an editable install on Python {layout.python} cannot follow"
                )
                progress.warn(f"{package.name} is installed as a copy, so edits do not reach it: {why}")
            file = made or file
        folder = store.cache.draft("wheel")
        wheel_cache.unpack(store, file, folder)
    if wheel := wheel_cache.read(folder):
        return wheel
    raise InstallError("install-failed", f"the cache's copy of {package.name} is damaged")


def _place(wheel: Unpacked, package: Package, interpreter: Path, staged: Layout, *, share: bool) -> None:
    headers = staged.prefix / "include" / "site" / f"python{staged.python}" / package.name
    folders = {SITE: staged.site_packages, SCRIPTS: staged.scripts, "data": staged.prefix, "headers": headers}
    destination = SchemeDictionaryDestination(
        {scheme: str(paths.unlimited(folder)) for scheme, folder in folders.items()},
        interpreter=str(interpreter),
        script_kind=get_launcher_kind(),
        overwrite_existing=True,
    )
    written: dict[tuple[str, str], RecordEntry] = {}

    def write(scheme: str, path: str, content: bytes) -> None:
        plain = replace(destination, interpreter=_after_shebang(interpreter))
        written[scheme, path] = plain.write_file(Scheme(scheme), path, io.BytesIO(content), scheme == SCRIPTS)

    for scheme, rows in wheel.files.items():
        if scheme == SCRIPTS:
            for path, _, _ in rows:
                write(scheme, path, paths.unlimited(wheel.folder / scheme / path).read_bytes())
        else:
            copies.place(wheel.folder / scheme, [row[0] for row in rows], folders[scheme], share=share)
            written |= {(scheme, row[0]): RecordEntry.from_elements(*row) for row in rows}
    for name, *target in wheel.entry_points:
        # pip's wheel names a script for the Python that built it, and leaves each installer to correct that.
        is_versioned = package.name == "pip" and re.fullmatch(r"pip3(\.\d+)?", name)
        for own_name in ("pip3", f"pip{staged.python}") if is_versioned else (name,):
            entry = destination.write_script(own_name, *target)
            written[SCRIPTS, entry.path] = entry
    write(SITE, f"{wheel.dist_info}/INSTALLER", b"tfenv\n")
    if origin := provenance.origin(package):
        write(SITE, f"{wheel.dist_info}/{provenance.NAME}", origin)

    # installer's own last step would name the stage in RECORD on Windows.
    record = f"{wheel.dist_info}/RECORD"
    written[SITE, record] = RecordEntry(record, None, None)
    starts = {scheme: f"{paths.relative(folders[scheme], staged.site_packages)}/" for scheme in folders.keys() - {SITE}}
    entries = [(Scheme(scheme), entry) for (scheme, _), entry in written.items()]
    destination.write_file(Scheme(SITE), record, construct_record_file(entries, starts.get), False)


def _after_shebang(interpreter: Path) -> str:
    """installer starts an entry point through sh where its Python's path needs that, but not a wheel's own script."""
    path = str(interpreter)
    if WINDOWS or (" " not in path and len(f"#!{path}\n".encode()) <= _LONGEST_SHEBANG):
        return path
    return f"/bin/sh\n'''exec' {shlex.quote(path)} \"$0\" \"$@\"\n' '''"
