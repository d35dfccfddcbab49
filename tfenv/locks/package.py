"""One package of a lock, and where it comes from."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from typing import Any

from tfenv.catalog import runtimes
from tfenv.dotted import numbers
from tfenv.locks.fingerprints import fingerprint

CONDA, PIP = "conda", "pip"  # who installs a package; a conda environment holds both kinds
CONDA_FORGE = "conda-forge"
ARCHIVE = "archive"
GIT = "git"
DIRECTORY = "directory"
SUFFIXES = {CONDA: (".conda", ".tar.bz2"), PIP: (".whl", ".tar.gz", ".zip", ".tar.bz2", ".tar.xz", ".tgz")}
PLAIN_NAME = r"[A-Za-z0-9_][A-Za-z0-9_.+!-]{0,200}"
_ADDRESS = r"conda-forge|(https?|file|ssh|git)://\S+|\.\.?(/[^\0\n]*)?"


@dataclass(frozen=True, kw_only=True)
class Source:
    """Says that a package was asked for by its place, not found on an index. The place is the package's `url`."""

    kind: str  # archive, git or directory
    commit: str | None = None
    subdirectory: str | None = None
    editable: bool = False

    def __post_init__(self) -> None:
        if self.kind not in (ARCHIVE, GIT, DIRECTORY) or not isinstance(self.editable, bool):
            raise ValueError(f"{self.kind!r} is not a kind of source")
        if self.kind == GIT and not re.fullmatch(r"[0-9a-f]{40}|[0-9a-f]{64}", self.commit or ""):
            raise ValueError(f"{self.commit!r} is not a commit")
        if self.subdirectory and re.search(r"^[/\\]|:|(^|[/\\])\.\.([/\\]|$)", self.subdirectory):
            raise ValueError(f"{self.subdirectory!r} is not a folder inside its source")

    def form(self) -> dict[str, Any]:
        values = {"kind": self.kind, "commit": self.commit, "subdirectory": self.subdirectory}
        return {key: value for key, value in (values | {"editable": self.editable}).items() if value}


@dataclass(frozen=True, kw_only=True)
class Package:
    """Its names are checked here, because they become paths and arguments.

    An address that starts with a dot is a path from the lock's root.
    """

    manager: str
    name: str
    version: str
    filename: str = ""  # A repository or a folder has no file, and no hash.
    sha256: str = ""
    size: int | None = None
    url: str | None = None  # None: find the wheel by name on the configured indexes
    index: str | None = None  # the index or page that it was found on, unless that is the default one or its mirror
    channel: str | None = None  # conda-forge, or another channel's address
    subdir: str | None = None
    md5: str | None = None
    depends: tuple[str, ...] = ()
    source: Source | None = None
    groups: tuple[str, ...] = ()  # the groups that need it; none if it is always installed

    def __post_init__(self) -> None:
        words = [self.name, self.version, self.subdir or "none", *self.groups]
        for word in [*words, self.filename] if self.is_file else words:
            if not isinstance(word, str) or not re.fullmatch(PLAIN_NAME, word):
                raise ValueError(f"{word!r} is not a plain name")
        if self.is_file and not self.filename.endswith(SUFFIXES[self.manager]):
            raise ValueError(f"{self.filename} is not a {self.manager} package")
        if self.is_file and not re.fullmatch(r"[0-9a-f]{64}", self.sha256 or ""):
            raise ValueError(f"{self.filename} has no valid sha256")
        if self.manager == CONDA and not re.fullmatch(r"[0-9a-f]{32}", self.md5 or ""):
            raise ValueError(f"{self.filename} has no valid md5")
        addresses = [address for address in (self.url, self.index, self.channel) if address]
        if not all(re.fullmatch(_ADDRESS, address) for address in addresses) or (self.source and not self.url):
            raise ValueError(f"the address of {self.name} is not valid")

    @property
    def key(self) -> tuple[str, str]:
        """The name alone is not enough: conda's tzdata and pip's are different packages."""
        return self.manager, self.name

    @property
    def is_file(self) -> bool:
        return self.source is None or self.source.kind == ARCHIVE

    @property
    def is_source(self) -> bool:
        """Whether a wheel has to be built from it."""
        return self.manager == PIP and not self.is_wheel

    @property
    def is_wheel(self) -> bool:
        return self.filename.endswith(".whl")

    @property
    def is_runtime(self) -> bool:
        """Whether it is a TensorFlow 2 wheel of which only the C library is installed."""
        return self.name == runtimes.NAME and self.version.endswith(runtimes.LABEL)

    @property
    def project(self) -> str:
        """Its name on an index."""
        return self.filename.partition("-")[0].replace("_", "-") if self.is_runtime else self.name

    @property
    def is_folder(self) -> bool:
        return self.source is not None and self.source.kind == DIRECTORY

    @property
    def is_editable(self) -> bool:
        return self.source is not None and self.source.editable

    @property
    def is_local(self) -> bool:
        """Whether its address is a path, not a server."""
        address = self.url or self.channel or ""
        return is_relative(address) or address.startswith("file:")

    @property
    def identity(self) -> str:
        """Equal for two packages exactly when they install the same thing."""
        if self.is_runtime:
            return fingerprint([self.name, self.sha256])
        if self.source is None or self.source == Source(kind=ARCHIVE):
            return self.sha256
        return fingerprint([self.source.form(), self.sha256, self.url if self.is_folder else None])

    @property
    def stem(self) -> str:
        """A conda package's name-version-build."""
        return self.filename.removesuffix(".conda").removesuffix(".tar.bz2")

    def with_paths(self, change: Callable[[str], str]) -> Package:
        """The package with each of its relative addresses changed."""
        addresses = {"url": self.url, "channel": self.channel}
        changed: dict[str, Any] = {
            key: change(value) for key, value in addresses.items() if is_relative(value) and value
        }
        return replace(self, **changed) if changed else self


def runtime_package(filename: str, sha256: str, size: int | None) -> Package:
    version = filename.split("-")[1] + runtimes.LABEL
    return Package(manager=PIP, name=runtimes.NAME, version=version, filename=filename, sha256=sha256, size=size)


def builds_editable(python: str) -> bool:
    """No setuptools that runs on Python 3.6 can build an editable wheel."""
    return numbers(python) >= (3, 7)


def is_relative(address: str | None) -> bool:
    return address is not None and address.startswith(".")


def total_size(packages: Iterable[Package]) -> int:
    return sum(package.size or 0 for package in packages)
