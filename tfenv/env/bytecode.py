"""Keeps the bytecode that importing TensorFlow compiled, so that the next environment starts fast.

Python itself rejects bytecode whose source has another size or time, so a stale file costs only a compilation.
"""

from __future__ import annotations

import os
import zipfile
from pathlib import Path

from tfenv import paths
from tfenv.backends.layout import Layout
from tfenv.locks.model import Lock
from tfenv.store.fetch import Store


def save(store: Store, lock: Lock, layout: Layout) -> None:
    kept = _archive(store, lock)
    compiled = [] if kept.exists() else list(layout.site_packages.glob("*/**/__pycache__/*.pyc"))
    if compiled:
        draft = store.cache.scratch / kept.name
        with zipfile.ZipFile(draft, "w", strict_timestamps=False) as archive:
            for file in compiled:
                archive.write(file, file.relative_to(layout.site_packages))
        kept.parent.mkdir(exist_ok=True)
        draft.replace(kept)


def restore(store: Store, lock: Lock, layout: Layout) -> None:
    kept = _archive(store, lock)
    if not kept.exists():
        return
    try:
        with zipfile.ZipFile(kept) as archive:
            for name in archive.namelist():
                file = paths.unlimited(layout.site_packages / name)
                source = file.parent.with_name(file.name.partition(".")[0] + ".py")
                # A folder with only bytecode in it would be importable as an empty package.
                if ".." not in name and source.exists() and not os.path.lexists(file):
                    data = archive.read(name)
                    file.parent.mkdir(exist_ok=True)
                    file.write_bytes(data)
    except zipfile.BadZipFile:
        kept.unlink(missing_ok=True)


def _archive(store: Store, lock: Lock) -> Path:
    tensorflow = next(package for package in lock.packages if package.name == lock.choice.distribution)
    return store.cache.root / "bytecode" / f"{tensorflow.sha256}.zip"
