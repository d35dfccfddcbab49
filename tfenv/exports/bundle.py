"""Gathers a lock and all its files into a folder that installs with no network."""

from __future__ import annotations

import json
import shutil
import sys
from pathlib import Path

from tfenv import paths, progress
from tfenv.backends import interpreter, wheels
from tfenv.env import preflight
from tfenv.errors import InputError, check_format
from tfenv.locks import files
from tfenv.locks.model import Lock
from tfenv.store.fetch import Store, bundle_name, fetch
from tfenv.textfile import read_text

MANIFEST = "tfenv-bundle.json"


def write(store: Store, lock: Lock, output: Path) -> int:
    """Returns the bundle's size. It is made beside `output` and moved there when whole, replacing only a bundle."""
    if output.exists() and not (output / MANIFEST).is_file() and (not output.is_dir() or any(output.iterdir())):
        raise InputError(
            "foreign-prefix", f"{output} exists and is not a bundle", hints=["choose a new or empty folder"]
        )
    python = interpreter.packages(store, lock.choice) if lock.choice.backend == "pip" else []
    needed = [*lock.packages, *python]
    preflight.check_space(store, needed, [], None)
    preflight.require_space(output, sum(package.size or 0 for package in needed))
    for package in needed:
        store.drop_if_damaged(package)  # The machine that installs it cannot fetch another copy.
    fetch(store, needed)
    progress.say(f"Writing {output}")
    draft = output.with_name(f".{output.name}.tfenv-draft")
    paths.delete(draft)
    try:
        contents = {bundle_name(package): store.path(package) for package in needed}
        for package in (package for package in lock.packages if package.is_source):
            wheel = wheels.wheel_for(store, package, lock.choice, Path(sys.executable))
            if not wheel.name.endswith("-none-any.whl"):
                hint = "pin a version of it that has a wheel for the target"
                raise InputError("bad-requirement", f"{package.name} has no wheel and is not pure Python", hints=[hint])
            contents[f"built/{package.sha256[:16]}/{wheel.parent.name}/{wheel.name}"] = wheel
        for name, source in contents.items():
            (draft / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(source, draft / name)
        if python:
            files.write_interpreter(draft / interpreter.BUNDLED_LOCK, python, lock.choice.platform)
        files.write(lock, draft, absolute=False)
        made = sorted(item.name for item in draft.iterdir())
        paths.write_json(draft / MANIFEST, {"format": 1, "entries": made})
        _replace(draft, output)
    finally:
        paths.delete(draft)
    return sum(source.stat().st_size for source in contents.values())


def entries(folder: Path) -> list[str]:
    """The top-level names that belong to the bundle in this folder, if there is one. Refuses a later format."""
    path = folder / MANIFEST
    if not path.is_file():
        return []
    try:
        manifest = json.loads(read_text(path, "bundle manifest"))
        check_format(manifest["format"], f"the bundle {folder}")
        return [*manifest["entries"], MANIFEST]
    except (ValueError, KeyError, TypeError):
        raise InputError("lock-damaged", f"{path} is damaged", hints=["copy the bundle again"]) from None


def _replace(draft: Path, output: Path) -> None:
    """Files that somebody put beside an earlier bundle's, such as an onboarding script, stay."""
    old = entries(output)
    output.mkdir(parents=True, exist_ok=True)
    for item in output.iterdir():
        if item.name in old and item.name != MANIFEST:
            paths.delete(item)
    for item in sorted(draft.iterdir(), key=lambda item: item.name != MANIFEST):
        item.replace(output / item.name)
