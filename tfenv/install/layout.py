"""Where things are inside an environment, and which Python distributions it holds."""

from __future__ import annotations

import json
import os
import shutil
import sys
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from packaging.utils import canonicalize_name

from tfenv import paths, process
from tfenv.errors import InputError

if TYPE_CHECKING:
    from importlib.metadata import Distribution

META = "tfenv-meta"
RECEIPT = "receipt.json"  # in it
CLAIM = "claim"  # a file in it that marks the prefix as tfenv's to build in, until there is a receipt to say so
WINDOWS = sys.platform == "win32"


@dataclass(frozen=True, kw_only=True)
class Layout:
    prefix: Path
    interpreter: Path
    site_packages: Path
    python: str

    @classmethod
    def planned(cls, prefix: Path, python: str, *, conda: bool) -> Layout:
        if WINDOWS:
            interpreter = prefix / ("python.exe" if conda else "Scripts/python.exe")
            site = "Lib/site-packages"
        else:
            interpreter = prefix / "bin" / "python"
            site = f"lib/python{python}/site-packages"
        return cls(prefix=prefix, interpreter=interpreter, site_packages=prefix / site, python=python)

    @property
    def meta(self) -> Path:
        return self.prefix / META

    @property
    def link_libraries(self) -> Path:
        """Where a linker finds TensorFlow's library under its plain name."""
        return self.meta / "lib"

    @property
    def scripts(self) -> Path:
        return self.prefix / ("Scripts" if WINDOWS else "bin")

    @property
    def search_path(self) -> list[Path]:
        """What activation puts in front of PATH."""
        if self.interpreter.parent == self.scripts:
            return [self.scripts]
        return [self.prefix, self.prefix / "Library" / "bin", self.scripts]


def interpreter_in(place: str | os.PathLike[str]) -> Path:
    """The Python that a folder, a path or a command name stands for. A venv's link to its base is not followed."""
    path = Path(os.path.abspath(os.path.expanduser(place)))  # noqa: PTH100, PTH111
    names = ("Scripts/python.exe", "python.exe") if WINDOWS else ("bin/python", "bin/python3")
    command = shutil.which(place)
    for candidate in (*(path / name for name in names), path, *([Path(command)] if command else [])):
        if os.path.isfile(candidate):  # noqa: PTH113 (pathlib raises on a name that is too long)
            return candidate.absolute()
    raise InputError("no-such-environment", f"{place} is neither an environment nor a Python")


def interrogate(interpreter: Path, env: dict[str, str] | None = None) -> tuple[Layout, dict[str, Any]]:
    """Ask any Python, tfenv's or not, where its things are."""
    result = process.run([interpreter, "-B", paths.PAYLOAD / "tfenv_facts.py"], env=env, timeout=60)
    try:
        facts: dict[str, Any] = json.loads(result.stdout.strip().rpartition("\n")[2])
        layout = Layout(
            prefix=Path(facts["prefix"]),
            interpreter=interpreter,
            site_packages=Path(facts["site_packages"]),
            python=facts["python"],
        )
    except (ValueError, KeyError, TypeError):
        message = f"{interpreter} does not run as Python 3.6 or later"
        raise InputError("python-unsupported", message, found=result.tail(3)) from None
    return layout, facts


@dataclass(frozen=True)
class Installed:
    name: str
    version: str
    folder: Path  # its .dist-info, .egg-info or .egg-link

    @property
    def requires(self) -> list[str]:
        return _distribution(self.folder).requires or []


def distributions(folders: Iterable[Path]) -> dict[str, Installed]:
    """What is installed in these folders; of two with one name, the one in the earlier folder."""
    found: dict[str, Installed] = {}
    for folder in folders:
        for installed in installed_in(folder):
            found.setdefault(installed.name, installed)
    return found


def installed_in(folder: Path) -> Iterator[Installed]:
    for item in sorted(folder.iterdir()) if folder.is_dir() else ():
        if item.suffix == ".egg-link":
            yield Installed(canonicalize_name(item.stem), "develop", item)
        elif item.suffix in (".dist-info", ".egg-info") and not _is_leftover(item):
            name, _, rest = item.stem.partition("-")
            version = rest.partition("-")[0] or _distribution(item).metadata["Version"] or "0"
            yield Installed(canonicalize_name(name), version, item)


def _distribution(folder: Path) -> Distribution:
    from importlib.metadata import PathDistribution  # slow to import, and a folder's name mostly says enough

    return PathDistribution(folder)


def _is_leftover(folder: Path) -> bool:
    """Whether a metadata folder outlasted its package, because somebody had put a file of their own in it."""
    if not folder.is_dir() or any((folder / name).exists() for name in ("METADATA", "PKG-INFO", "RECORD")):
        return False
    return any(folder.iterdir())
