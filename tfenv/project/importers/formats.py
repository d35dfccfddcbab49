"""Knows each format by its file's name, and runs its reader."""

from __future__ import annotations

import os
import re
from collections.abc import Callable
from pathlib import Path

from tfenv.errors import InputError
from tfenv.project.importers import (
    dockerfile,
    environment,
    locks,
    models,
    notebook,
    pip,
    pipfile,
    pyproject,
    readme,
    setup_cfg,
    setup_py,
)
from tfenv.project.importers.declaration import Declaration, Rank
from tfenv.textfile import INPUT_LIMIT, read_text

LOCK_LIMIT = 8 << 20
NOTEBOOK_LIMIT = 32 << 20
INCLUDE_LIMIT = 50

Reader = Callable[[str, Declaration], None]
_MODEL = re.compile(r".*\.(h5|hdf5|keras)|(.*/)?saved_model\.pb(txt)?")
_FORMATS: list[tuple[str, Rank, Reader]] = [
    (r"(poetry|uv)\.lock", Rank.LOCK, locks.read_toml),
    (r"pipfile\.lock", Rank.LOCK, locks.read_pipenv),
    (r"requirements?\.txt", Rank.REQUIREMENTS, pip.read),
    (r"pipfile", Rank.REQUIREMENTS, pipfile.read),
    (r"pyproject\.toml", Rank.PACKAGE, pyproject.read),
    (r"setup\.cfg", Rank.PACKAGE, setup_cfg.read),
    (r"setup\.py", Rank.PACKAGE, setup_py.read),
    (r"environment\.ya?ml", Rank.ENVIRONMENT, environment.read),
    (r".*(requirement|freeze).*\.(txt|in)|reqs\.txt", Rank.VARIANT, pip.read),
    (r"(.*[-_.])?(env|environment|conda|requirements)([-_.].*)?\.ya?ml", Rank.VARIANT, environment.read),
    (r"dockerfile.*|.*\.dockerfile|containerfile", Rank.DOCKERFILE, dockerfile.read),
    (r".*\.ipynb", Rank.NOTEBOOK, notebook.read),
    (r"(readme|install|installation|developers)(\.(md|rst|txt|markdown))?", Rank.README, readme.read),
]
_ANY_FORMAT = re.compile("|".join(f"(?:{pattern})" for pattern, _, _ in _FORMATS))
_LIMITS = {Rank.LOCK: LOCK_LIMIT, Rank.NOTEBOOK: NOTEBOOK_LIMIT}


def is_model(name: str) -> bool:
    return bool(_MODEL.fullmatch(name.lower()))


def is_known(name: str) -> bool:
    return bool(_ANY_FORMAT.fullmatch(name.lower()))


def rank_of(relative: str) -> Rank:
    return _format_of(Path(relative))[0]


def read(root: Path, relative: str) -> Declaration:
    """What a file declares. One that cannot be read gives a declaration that says only that."""
    path = root / relative
    rank, reader = _format_of(path)
    found = Declaration(source=relative, rank=rank)
    try:
        if reader is None:
            models.read(path, found)
        else:
            reader(read_text(path, "file", limit=_LIMITS.get(rank, INPUT_LIMIT)), found)
    except InputError as error:
        found.unplaced.append(error.message)
    except (ValueError, RecursionError, OSError) as error:
        found.unplaced.append(f"{relative}: cannot be read: {error}")
    _read_includes(root, path, found)
    return found


def _format_of(path: Path) -> tuple[Rank, Reader | None]:
    if is_model(path.name):
        return Rank.MODEL, None
    for pattern, rank, reader in _FORMATS:
        if re.fullmatch(pattern, path.name.lower()):
            return rank, reader
    return Rank.VARIANT, environment.read if path.suffix in (".yml", ".yaml") else pip.read


def _read_includes(root: Path, first: Path, found: Declaration) -> None:
    seen = {first}
    pending = [(first.parent, name, optional) for name, optional in found.includes]
    while pending:
        folder, name, optional = pending.pop()
        path = Path(os.path.realpath(folder / name.replace("\0", "")))
        if path in seen:
            continue
        seen.add(path)
        if len(seen) > INCLUDE_LIMIT:
            found.leave(name, f"no more than {INCLUDE_LIMIT} included files are read")
            return
        if not path.is_relative_to(root) or not os.path.isfile(path):  # noqa: PTH113 (pathlib raises on a long name)
            found.leave(name, "it is not a file inside the project")
            continue
        found.includes = []
        try:
            pip.read(read_text(path, "file"), found, optional=optional)
        except InputError as error:
            found.unplaced.append(error.message)
        pending += [(path.parent, name, optional) for name, optional in found.includes]
