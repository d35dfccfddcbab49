"""What a lock depends on in the files and folders that a request names."""

from __future__ import annotations

import hashlib
import json
import os
import re
from pathlib import Path

from tfenv.errors import InputError
from tfenv.paths import sha256_of
from tfenv.spec.request import Request
from tfenv.spec.requirement import Requirement
from tfenv.textfile import parse_toml, read_text

_PACKAGE_FILES = ("pyproject.toml", "setup.py")
_BUILD_FILES = (*_PACKAGE_FILES, "setup.cfg")
_REQUIREMENTS_FILE = re.compile(r"(?<![\w/.-])[\w/.-]{0,100}requirements[\w/.-]{0,100}")


def check(wanted: Requirement, root: Path) -> None:
    """Raise InputError if the requirement names a path with no package at it."""
    path = wanted.path(root)
    if path is None:
        return
    folder = path / (wanted.subdirectory or "")
    try:
        if path.is_file():
            return
        if not path.is_dir():
            hint = f"mend that path; `tfenv create PATH` also takes `--with {wanted.name}` for the index's package"
            raise InputError("bad-requirement", f"{path} does not exist", hints=[hint] if wanted.name else [])
        is_package = any((folder / name).is_file() for name in _PACKAGE_FILES)
    except OSError as error:
        raise InputError("bad-requirement", f"cannot read {path}", found=error.strerror) from None
    if not is_package:
        raise InputError("bad-requirement", f"{folder} is not a Python package: it has no pyproject.toml or setup.py")


def digests(request: Request) -> list[str]:
    """One for each path among the requirements. It changes when what that package needs may have changed."""
    found = []
    for wanted in request.wanted():
        path = wanted.path(request.root)
        if path and os.path.isdir(path):  # noqa: PTH112 (pathlib raises on a long name)
            found.append(_of_folder(path / (wanted.subdirectory or "")))
        elif path and os.path.isfile(path):  # noqa: PTH113
            found.append(sha256_of(path))
    return found


def _of_folder(folder: Path) -> str:
    """Text is read with one kind of line end, so that a checkout on Windows gives the same."""
    texts = {name: read_text(folder / name, "package file") for name in _BUILD_FILES if (folder / name).is_file()}
    if "pyproject.toml" in texts:
        texts["pyproject.toml"] = _needs_in(texts["pyproject.toml"])
    mentioned = set(_REQUIREMENTS_FILE.findall("\n".join(texts.values())))
    for name in sorted(mentioned):
        if name.endswith((".txt", ".in")) and (folder / name).is_file():
            texts[name] = read_text(folder / name, "requirements file")
    return hashlib.sha256(json.dumps(texts, sort_keys=True).encode()).hexdigest()


def _needs_in(pyproject: str) -> str:
    """Only these keys count, since the file also holds other tools' settings and perhaps tfenv's own."""
    try:
        data = parse_toml(pyproject)
        project = data.get("project", {})
        tools = data.get("tool", {})
        keys = ("name", "requires-python", "dependencies", "optional-dependencies")
        needs = [project.get(key) for key in keys]
        needs += [tools.get("poetry", {}).get(key) for key in ("name", "dependencies", "extras")]
        return json.dumps([*needs, tools.get("setuptools", {}).get("dynamic")], sort_keys=True, default=str)
    except (ValueError, AttributeError):
        return pyproject
