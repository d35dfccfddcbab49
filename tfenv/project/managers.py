"""Shares a project with uv or Poetry: their lock gives the versions, and `.venv` is theirs."""

from __future__ import annotations

import os
import re
from dataclasses import replace
from pathlib import Path

from tfenv.catalog import distributions, import_names
from tfenv.env import prefix_mutex
from tfenv.env import receipt as receipts
from tfenv.errors import InputError
from tfenv.project.importers import formats
from tfenv.project.importers.declaration import Declaration, table_at
from tfenv.project.search import PYPROJECT
from tfenv.spec import requirement
from tfenv.spec.request import Request
from tfenv.spec.requirement import Requirement
from tfenv.textfile import parse_toml, read_text
from tfenv.wording import command_line

TOOLS = {"uv.lock": "uv", "poetry.lock": "poetry"}
_PLAIN_NAMES = ("tensorflow", "tensorflow-cpu", "tensorflow-gpu")  # The others are parts of one, for some system.
_OWN_TABLE = re.compile(r"^\[+tool\.(uv|poetry)\b", re.M)


def lock_in(root: Path) -> str | None:
    """The name of the lock that a new project there should follow."""
    names = (name for name in TOOLS if (root / name).is_file() and (root / PYPROJECT).is_file())
    return next((name for name in names if _is_usable(formats.read(root, name))), None)


def _is_usable(found: Declaration) -> bool:
    return bool(found.needs or found.withheld) and not found.faults


def free_prefix(root: Path) -> str:
    """Where a new project's environment goes. uv and Poetry would take over a `.venv`, even one that comes later."""
    usual = root / ".venv"
    if receipts.path_of(usual).is_file():
        return usual.name
    is_managed = any((root / name).is_file() for name in TOOLS) or (
        (root / PYPROJECT).is_file() and _OWN_TABLE.search(read_text(root / PYPROJECT, "project file"))
    )
    is_taken = any(os.path.lexists(usual / sign) for sign in ("pyvenv.cfg", "conda-meta"))
    return ".venv-tf" if is_managed or (is_taken and not prefix_mutex.is_untouched(usual)) else usual.name


def discovered_package(root: Path) -> str | None:
    """The project's package, if setuptools has to find it by itself, which any second folder prevents."""
    if (root / "src").is_dir() or any((root / name).is_file() for name in ("setup.py", "setup.cfg")):
        return None
    try:
        data = parse_toml(read_text(root / PYPROJECT, "project file"))
    except (InputError, ValueError):
        return None
    uses_setuptools = "setuptools" in str(table_at(data, "build-system").get("requires"))
    if not uses_setuptools or table_at(data, "tool", "setuptools").keys() & {"packages", "py-modules", "package-dir"}:
        return None
    packages = [file.parent.name for file in root.glob("*/__init__.py") if not file.parent.name.startswith("test")]
    return packages[0] if len(packages) == 1 else None


def lock_name(text: str) -> str:
    name = text.strip().lower()
    if name not in TOOLS:
        raise InputError("bad-team-file", f"follow must be {' or '.join(map(repr, TOOLS))}")
    return name


def pins(root: Path, name: str) -> list[Requirement]:
    """All but those of packages that tfenv has to choose for the machine, such as CUDA."""
    found = formats.read(root, name)
    if not _is_usable(found):
        hint = f"run `{TOOLS[name]} lock`, or take follow out of the team file"
        raise InputError("unreadable-file", next(iter(found.faults), f"{name} lists no package"), hints=[hint])
    pinned = [need for need in found.needs if need.specifier and not import_names.why_left_out(need.name, "linux-64")]
    return [requirement.parse(str(need)) for need in pinned]


def applied(request: Request, name: str) -> Request:
    """The request, limited to that lock's versions. A release that the team file names wins over the lock's."""
    lines = []
    for pin in pins(request.root, name):
        version = next(iter(pin.specifier)).version
        is_overruled = request.tf_wheel or request.latest or not request.versions.contains(version)
        if not distributions.is_tensorflow(pin.name) or (pin.name in _PLAIN_NAMES and not is_overruled):
            lines.append(str(pin))
    own = set(request.constraints)
    followed = {line: name for line in lines if line not in own}
    return replace(request, constraints=(*request.constraints, *lines), followed=followed)


def how_to_move(request: Request, name: str) -> str | None:
    """The other tool's command that moves a package, if its lock pins that."""
    for line, lock in request.followed.items():
        if requirement.parse(line).name == name:
            return command_line(*(["uv", "lock", "-P"] if TOOLS[lock] == "uv" else ["poetry", "update"]), name)
    return None


def decides_release(request: Request) -> tuple[str, str] | None:
    """The followed lock and the name under which it pins TensorFlow, if it does."""
    for line, lock in request.followed.items():
        name = requirement.parse(line).name
        if name and distributions.is_tensorflow(name):
            return lock, name
    return None
