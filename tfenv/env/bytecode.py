"""Spares the first import its compiling: idle cores help with it, and the cache keeps the result for the next time.

Python itself rejects bytecode whose source has another size or time, so a stale file costs only a compilation.
"""

from __future__ import annotations

import json
import os
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from pathlib import Path

from tfenv import paths, process, trees
from tfenv.catalog import import_names
from tfenv.install import copies, wheel_cache
from tfenv.install.layout import Layout
from tfenv.locks.package import Package
from tfenv.net.fetch import Store

_MOST_HELPERS = 6
_MARKS = "marks.json"  # each kept file's size and time


def save(store: Store, packages: Sequence[Package], layout: Layout) -> None:
    """Keep beside each unpacked wheel the bytecode that verification compiled from it. None may have an edit."""
    for package in _wheels(packages):
        kept = _folder(store, package, layout)
        if kept.exists() or not (compiled := _compiled(_modules(store, package), layout)):
            continue
        draft = store.cache.draft("bytecode")
        with suppress(OSError):  # Another run, or another user, has the cache's copy.
            copies.place(layout.site_packages, compiled, draft)
            (draft / _MARKS).write_text(json.dumps(trees.marks(draft, compiled)))
            draft.rename(kept)


def restore(store: Store, packages: Sequence[Package], layout: Layout) -> None:
    for package in _wheels(packages):
        kept = _folder(store, package, layout)
        try:
            marks = json.loads((kept / _MARKS).read_bytes())
        except (OSError, ValueError):
            marks = None
        if isinstance(marks, dict) and trees.marks(kept, marks) == marks:
            copies.place(kept, marks, layout.site_packages)
        else:
            with suppress(OSError):
                paths.delete(kept)


@contextmanager
def compiling(store: Store, packages: Sequence[Package], layout: Layout) -> Iterator[None]:
    """While the body imports TensorFlow, the other cores compile its modules, from the end toward the import."""
    modules = [
        module
        for package in _wheels(packages)
        if not _folder(store, package, layout).exists()
        for module in _modules(store, package)
    ]
    sources = [
        str(layout.site_packages / module)
        for top in import_names.imported_whole()
        for module in sorted((module for module in modules if module.startswith(f"{top}/")), reverse=True)
    ]
    helpers = min((os.cpu_count() or 1) - 1, _MOST_HELPERS, len(sources) // 100)
    stop = store.cache.draft("stop")
    command: list[str | Path] = [layout.interpreter, "-S", paths.PAYLOAD / "tfenv_compile.py", stop]
    with ThreadPoolExecutor(helpers or 1) as pool:
        try:
            for number in range(helpers):
                pool.submit(process.run, command, stdin=json.dumps(sources[number::helpers]))
            yield
        finally:
            stop.touch()


def _wheels(packages: Sequence[Package]) -> list[Package]:
    return [package for package in packages if package.is_wheel]


def _modules(store: Store, package: Package) -> list[str]:
    unpacked = wheel_cache.read(store.unpacked(package))
    return [path for path, *_ in unpacked.files[wheel_cache.SITE] if path.endswith(".py")] if unpacked else []


def _compiled(modules: Sequence[str], layout: Layout) -> list[str]:
    ending = f".cpython-{layout.python.replace('.', '')}.pyc"
    files = []
    for module in modules:
        folder, slash, name = module.rpartition("/")
        files.append(f"{folder}{slash}__pycache__/{name.removesuffix('.py')}{ending}")
    return [path for path, mark in trees.marks(layout.site_packages, files).items() if mark]


def _folder(store: Store, package: Package, layout: Layout) -> Path:
    return store.unpacked(package) / f"bytecode-{layout.python}"
