"""Spares the first import its compiling: that is done during the downloads and on idle cores, and the cache keeps it.

Python itself rejects bytecode whose source has another size or time, so a stale file costs only a compilation.
"""

from __future__ import annotations

import json
import os
from collections.abc import Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from pathlib import Path
from time import sleep

from tfenv import paths, process, trees
from tfenv.catalog import import_names
from tfenv.install import copies, unpacking, wheel_cache
from tfenv.install.layout import Layout
from tfenv.locks.package import Package
from tfenv.net.fetch import Store

_MOST_HELPERS = 6
_WORTH_A_HELPER = 100  # modules
_MARKS = "marks.json"  # each kept file's size and time


@contextmanager
def compiling_ahead(
    store: Store, packages: Sequence[Package], python: str, interpreter: Future[Path]
) -> Iterator[None]:
    """While the body downloads the packages, compile TensorFlow as soon as it and its Python are there."""
    stop = store.cache.draft("stop")

    def work() -> None:
        waiting = [package for package in packages if package.is_wheel]
        while waiting and not stop.exists():
            package = next((item for item in waiting if unpacking.is_unpacked(store, item)), None)
            if package is None or not interpreter.done():
                sleep(0.05)
                continue
            waiting.remove(package)
            modules = _imported(_modules(store, package))
            if len(modules) >= _WORTH_A_HELPER:
                site = store.unpacked(package) / wheel_cache.SITE
                _compile(interpreter.result(), python, modules, site, _early(store, package, python), stop)

    with process.meanwhile(work):
        try:
            yield
        finally:
            stop.touch()


@contextmanager
def compiling(store: Store, packages: Sequence[Package], layout: Layout) -> Iterator[None]:
    """While the body imports TensorFlow, the other cores compile its modules, from the end toward the import."""
    new = [package for package in packages if package.is_wheel and not _kept(store, package, layout).exists()]
    modules = _imported([module for package in new for module in _modules(store, package)])
    helpers = min((os.cpu_count() or 1) - 1, _MOST_HELPERS, len(modules) // _WORTH_A_HELPER)
    site = layout.site_packages
    stop = store.cache.draft("stop")
    with ThreadPoolExecutor(helpers or 1) as pool:
        try:
            for number in range(helpers):
                pool.submit(_compile, layout.interpreter, layout.python, modules[number::helpers], site, site, stop)
            yield
        finally:
            stop.touch()


def save(store: Store, packages: Sequence[Package], layout: Layout) -> None:
    """Keep beside each unpacked wheel the bytecode that verification compiled from it. None may have an edit."""
    for package in packages:
        kept = _kept(store, package, layout)
        if not package.is_wheel or kept.exists():
            continue
        files = [_bytecode(module, layout.python) for module in _modules(store, package)]
        compiled = [path for path, mark in trees.marks(layout.site_packages, files).items() if mark]
        draft = store.cache.draft("bytecode")
        with suppress(OSError):  # There is none; or another run, or another user, has the cache's copy.
            copies.place(layout.site_packages, compiled, draft)
            (draft / _MARKS).write_text(json.dumps(trees.marks(draft, compiled)))
            draft.rename(kept)


def restore(store: Store, packages: Sequence[Package], layout: Layout) -> None:
    for package in packages:
        if not package.is_wheel:
            continue
        early = _early(store, package, layout.python)
        if early.is_dir():
            copies.place(early, trees.leaves(early), layout.site_packages)
        kept = _kept(store, package, layout)
        try:
            marks = json.loads((kept / _MARKS).read_bytes())
        except (OSError, ValueError):
            marks = None
        if isinstance(marks, dict) and trees.marks(kept, marks) == marks:
            copies.place(kept, marks, layout.site_packages)
        else:
            with suppress(OSError):
                paths.delete(kept)


def _compile(interpreter: Path, python: str, modules: Sequence[str], source: Path, target: Path, stop: Path) -> None:
    here = trees.start(source)
    there = trees.start(target)
    pairs = [(f"{here}/{module}", f"{there}/{_bytecode(module, python)}") for module in modules]
    process.run([interpreter, "-S", paths.PAYLOAD / "tfenv_compile.py", stop], stdin=json.dumps(pairs))


def _modules(store: Store, package: Package) -> list[str]:
    unpacked = wheel_cache.read(store.unpacked(package))
    rows = unpacked.files.get(wheel_cache.SITE, []) if unpacked else []
    return [path for path, *_ in rows if path.endswith(".py")]


def _imported(modules: Sequence[str]) -> list[str]:
    """Those that verification imports, the last ones first."""
    ordered = sorted(modules, reverse=True)
    return [module for top in import_names.imported_whole() for module in ordered if module.startswith(f"{top}/")]


def _bytecode(module: str, python: str) -> str:
    folder, slash, name = module.rpartition("/")
    return f"{folder}{slash}__pycache__/{name.removesuffix('.py')}.cpython-{python.replace('.', '')}.pyc"


def _early(store: Store, package: Package, python: str) -> Path:
    return store.cache.scratch / f"{package.sha256[:8]}-{python}"


def _kept(store: Store, package: Package, layout: Layout) -> Path:
    return store.unpacked(package) / f"bytecode-{layout.python}"
