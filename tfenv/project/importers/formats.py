"""Knows each format by its file's name, and runs its reader."""

from __future__ import annotations

import re
from collections.abc import Callable
from pathlib import Path

from tfenv.errors import InputError
from tfenv.project.importers import environment, instructions, models, pip, poetry, pyproject, setuptools, uv
from tfenv.project.importers.declaration import Declaration, Rank
from tfenv.textfile import INPUT_LIMIT, read_text

LOCK_LIMIT = 8 << 20
NOTEBOOK_LIMIT = 32 << 20

Reader = Callable[[str, Declaration], None]
_MODEL = re.compile(r".*\.(h5|hdf5|keras|meta)|(.*/)?saved_model\.pb(txt)?")
_FORMATS: list[tuple[str, Rank, Reader]] = [
    (r"(poetry|uv)\.lock", Rank.LOCK, pyproject.read_lock),
    (r"pipfile\.lock", Rank.LOCK, poetry.read_pipfile_lock),
    (r"requirements?\.txt", Rank.REQUIREMENTS, pip.read),
    (r"pipfile", Rank.REQUIREMENTS, poetry.read_pipfile),
    (r"pyproject\.toml", Rank.PACKAGE, pyproject.read),
    (r"uv\.toml", Rank.PACKAGE, uv.read_settings_file),
    (r"pip\.(conf|ini)", Rank.DOCKERFILE, setuptools.read_pip_settings),
    (r"setup\.cfg", Rank.PACKAGE, setuptools.read_cfg),
    (r"setup\.py", Rank.PACKAGE, setuptools.read_py),
    (r"environment\.ya?ml", Rank.ENVIRONMENT, environment.read),
    (r".*\.py", Rank.SCRIPT, pyproject.read_script),
    (r".*(requirement|freeze).*\.(txt|in)|reqs\.txt", Rank.VARIANT, pip.read),
    (r"(.*[-_.])?(env|environment|conda|requirements)([-_.].*)?\.ya?ml", Rank.VARIANT, environment.read),
    (r"dockerfile.*|.*\.dockerfile|containerfile", Rank.DOCKERFILE, instructions.read_dockerfile),
    (r".*\.ipynb", Rank.NOTEBOOK, instructions.read_notebook),
    (r"(readme|install|installation|developers)(\.(md|rst|txt|markdown))?", Rank.README, instructions.read_readme),
]
_ANY_FORMAT = re.compile("|".join(f"(?:{pattern})" for pattern, _, _ in _FORMATS))
_MAY_NAME_AN_INDEX = re.compile(r"(?i)index[-_]url|\.index\b|\[index\]|source|(?:^|\s)-[ir] ")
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
    found = Declaration(root=root, source=relative, rank=rank)
    text = None
    try:
        if reader is None:
            for line in models.loaders(path):
                found.add(line)
        else:
            text = read_text(path, "file", limit=_LIMITS.get(rank, INPUT_LIMIT))
            reader(text, found)
    except InputError as error:
        fault = f"{relative}: not read: {error.message}"
    except RecursionError:
        fault = f"{relative}: cannot be read: it is nested too deeply"
    except (ValueError, OSError) as error:
        fault = f"{relative}: cannot be read: {error}"
    else:
        return found
    # Its first part alone could name a package whose index comes later.
    found = Declaration(root=root, source=relative, rank=rank, unplaced=[fault], faults=[fault])
    if rank <= Rank.DOCKERFILE and (text is None or _MAY_NAME_AN_INDEX.search(text)):
        found.hides_index = fault.removeprefix(f"{relative}: ")
    return found


def _format_of(path: Path) -> tuple[Rank, Reader | None]:
    if is_model(path.name):
        return Rank.MODEL, None
    for pattern, rank, reader in _FORMATS:
        if re.fullmatch(pattern, path.name.lower()):
            return rank, reader
    return Rank.VARIANT, environment.read if path.suffix.lower() in (".yml", ".yaml") else pip.read
