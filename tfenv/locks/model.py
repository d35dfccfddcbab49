"""The Lock model: the exact files of an environment, and what is needed to check and wire it."""

from __future__ import annotations

import hashlib
import json
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, fields, replace
from typing import Any

from tfenv.catalog import recipes
from tfenv.errors import InputError
from tfenv.resolve.plan import Choice

FORMAT = 1
FILE_NAMES = {"conda": "conda-lock.yml", "pip": "pylock.toml"}
_WORD = r"[A-Za-z0-9_][A-Za-z0-9_.+!-]{0,200}"
_SUFFIXES = {"conda": (".conda", ".tar.bz2"), "pip": (".whl", ".tar.gz", ".zip")}


@dataclass(frozen=True, kw_only=True)
class Package:
    """One file. Its names are checked here, because they become paths and arguments."""

    manager: str  # conda or pip
    name: str
    version: str
    filename: str
    sha256: str
    size: int | None = None
    url: str | None = None  # of a wheel; None: find it by name on the configured index
    channel: str | None = None  # conda-forge, or another channel's address
    subdir: str | None = None
    md5: str | None = None
    depends: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        for word in (self.name, self.version, self.filename, self.subdir or "none"):
            if not isinstance(word, str) or not re.fullmatch(_WORD, word):
                raise ValueError(f"{word!r} is not a plain name")
        if not self.filename.endswith(_SUFFIXES[self.manager]):
            raise ValueError(f"{self.filename} is not a {self.manager} package")
        if not re.fullmatch(r"[0-9a-f]{64}", self.sha256 or ""):
            raise ValueError(f"{self.filename} has no valid sha256")
        if self.manager == "conda" and not re.fullmatch(r"[0-9a-f]{32}", self.md5 or ""):
            raise ValueError(f"{self.filename} has no valid md5")
        for address in (self.url, self.channel):
            if address and not re.fullmatch(r"conda-forge|(https?|file)://\S+", address):
                raise ValueError(f"the address of {self.filename} is not valid")

    @property
    def is_source(self) -> bool:
        return self.manager == "pip" and not self.filename.endswith(".whl")

    @property
    def stem(self) -> str:
        """A conda package's name-version-build."""
        return self.filename.removesuffix(".conda").removesuffix(".tar.bz2")


@dataclass(frozen=True, kw_only=True)
class Lock:
    choice: Choice
    packages: tuple[Package, ...]
    requested: tuple[str, ...] = ()  # the user's extra requirements
    glibc: str | None = None  # the oldest that every file runs on
    inputs: str | None = None  # a fingerprint of the request and targets that it was made from

    def __post_init__(self) -> None:
        object.__setattr__(self, "packages", tuple(sorted(self.packages, key=lambda item: (item.manager, item.name))))

    def managed_by(self, manager: str) -> list[Package]:
        return [package for package in self.packages if package.manager == manager]

    @property
    def size(self) -> int:
        return sum(package.size or 0 for package in self.packages)

    @property
    def content(self) -> str:
        """Equal for two locks exactly when they give the same environment."""
        return fingerprint([vars(self.choice), [package.sha256 for package in self.packages]])

    def relative(self) -> Lock:
        return replace(self, packages=tuple(replace(package, url=None) for package in self.packages))

    def header(self) -> dict[str, Any]:
        """tfenv's own table in the lock file."""
        values = {"format": FORMAT, **vars(self.choice), "requested": list(self.requested)}
        values |= {"glibc": self.glibc, "inputs": self.inputs}
        values = {key: value for key, value in values.items() if value is not None}
        return values | {"checksum": _checksum(values, self.packages)}


def from_header(header: Mapping[str, Any], packages: Iterable[Package]) -> Lock:
    """Rebuild a lock. Raises ValueError, KeyError or TypeError if it is damaged."""
    values = dict(header)
    checksum = values.pop("checksum")
    choice = Choice(**{field.name: values[field.name] for field in fields(Choice) if field.name in values})
    lock = Lock(
        choice=choice,
        packages=tuple(packages),
        requested=tuple(values["requested"]),
        glibc=values.get("glibc"),
        inputs=values.get("inputs"),
    )
    if checksum != _checksum(values, lock.packages):
        raise ValueError("its checksum does not match, so it was edited or only partly merged")
    versions = [choice.tensorflow, choice.python, *filter(None, [choice.cuda, choice.cudnn, choice.ptxas])]
    if not all(re.fullmatch(r"\d+(\.\w+)+", version) for version in versions) or choice.backend not in FILE_NAMES:
        raise ValueError("a version or the backend is not valid")
    known_cuda = choice.cuda is None or choice.cuda in recipes.table("drivers")["toolkit"]
    if choice.release not in recipes.releases() or not known_cuda:
        raise InputError("format-too-new", f"this tfenv does not know {choice}", hints=["upgrade tfenv"])
    if choice.platform not in (choice.recipe.gpu if choice.stack else choice.recipe.cpu):
        raise ValueError(f"there is no such build for {choice.platform}")
    return lock


def fingerprint(value: object) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:32]


def _checksum(header: Mapping[str, Any], packages: Iterable[Package]) -> str:
    """Addresses are left out: the hashes make them safe to rewrite."""
    return fingerprint(
        [header, [[item.name, item.version, item.filename, item.sha256, item.size] for item in packages]]
    )
