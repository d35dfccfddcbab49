"""Reads and writes `pylock.toml` (PEP 751), the format of a lock that holds only Python packages."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlsplit

import tomli_w
from packaging import pylock as standard

from tfenv import paths
from tfenv.catalog import platforms
from tfenv.errors import check_format
from tfenv.locks.model import FORMAT, Lock, from_header
from tfenv.locks.package import ARCHIVE, DIRECTORY, GIT, PIP, PLAIN_NAME, SUFFIXES, Package, Source, is_relative
from tfenv.textfile import parse_toml

Distribution = (
    standard.PackageWheel
    | standard.PackageSdist
    | standard.PackageArchive
    | standard.PackageVcs
    | standard.PackageDirectory
)
UNVERSIONED = "local"  # A folder's version is whatever its files say when it is installed.


def dumps(lock: Lock) -> str:
    top: dict[str, Any] = {
        "environments": [platforms.marker_text(lock.choice.platform)],
        "requires-python": f"=={lock.choice.python}.*",
    }
    if lock.groups:
        top |= {"dependency-groups": list(lock.groups), "default-groups": []}
    return document(lock.whole_packages, top | {"tool": {"tfenv": lock.header()}})


def document(packages: Iterable[Package], top: Mapping[str, Any]) -> str:
    entries = [_entry(package) for package in packages]
    return tomli_w.dumps({"lock-version": "1.0", "created-by": "tfenv", **top, "packages": entries})


def loads(text: str, name: object, *, is_whole: bool = True) -> Lock | None:
    """None if another tool wrote it."""
    data = parse_toml(text)
    if not data:
        raise ValueError("it is empty")
    header = data.get("tool", {}).get("tfenv")
    if header is None:
        return None
    check_format(header.get("format"), name, FORMAT)
    try:
        entries = standard.Pylock.from_dict(data).packages
    except standard.PylockValidationError as error:
        raise ValueError(str(error)) from None
    packages = []
    for entry, written in zip(entries, data["packages"], strict=True):
        for chosen in (*(entry.wheels or ()), entry.sdist, entry.archive, entry.vcs, entry.directory):
            if chosen:
                # As it was written, not as packaging would respell it: the checksum is of that text.
                packages.append(replace(package_of(entry.name, written.get("version"), chosen), index=entry.index))
    return from_header(header, packages, is_whole=is_whole)


def package_of(name: str, version: str | None, chosen: Distribution) -> Package:
    """Raises ValueError or KeyError if it cannot be locked."""
    url = _address(chosen)
    known: dict[str, Any] = {"manager": PIP, "name": name, "version": version or UNVERSIONED, "url": url}
    if isinstance(chosen, standard.PackageDirectory):
        source = Source(kind=DIRECTORY, subdirectory=chosen.subdirectory, editable=bool(chosen.editable))
        return Package(**known, source=source)
    if isinstance(chosen, standard.PackageVcs):
        return Package(**known, source=Source(kind=GIT, commit=chosen.commit_id, subdirectory=chosen.subdirectory))
    known |= {"sha256": chosen.hashes["sha256"], "size": chosen.size}
    if isinstance(chosen, standard.PackageArchive):
        source = Source(kind=ARCHIVE, subdirectory=chosen.subdirectory)
        return Package(**known, filename=archive_name(name, url or ""), source=source)
    return Package(**known, filename=chosen.filename)


def archive_name(project: str, address: str) -> str:
    """The file name to keep an archive under: its own, unless that is not safe as a path."""
    path = unquote(urlsplit(address).path) if "://" in address else address
    name = path.rpartition("/")[2]
    if re.fullmatch(PLAIN_NAME, name):
        return name
    return project + next((suffix for suffix in SUFFIXES[PIP] if name.endswith(suffix)), "")


def _address(chosen: Distribution) -> str | None:
    url: str | None = getattr(chosen, "url", None)
    if url or chosen.path is None:
        return url
    if Path(chosen.path).is_absolute():
        return Path(chosen.path).as_uri()
    if isinstance(chosen, standard.PackageWheel | standard.PackageSdist) and "/" not in chosen.path:
        return None
    return chosen.path if re.match(r"\.\.?(/|$)", chosen.path) else f"./{chosen.path}"


def _entry(package: Package) -> dict[str, Any]:
    entry: dict[str, Any] = {"name": package.name}
    if package.version != UNVERSIONED:
        entry["version"] = package.version
    if package.index:
        entry["index"] = package.index
    if package.groups:
        entry["marker"] = " or ".join(f"'{group}' in dependency_groups" for group in package.groups)

    place: dict[str, Any]
    if package.url is None or is_relative(package.url):
        place = {"path": package.url or package.filename}
    elif package.is_folder:
        place = {"path": str(paths.from_url(package.url))}
    else:
        place = {"url": package.url}
    if package.size is not None:
        place["size"] = package.size
    if package.is_file:
        place["hashes"] = {"sha256": package.sha256}

    source = package.source
    if source is None:
        return entry | ({"sdist": place} if package.is_source else {"wheels": [place]})
    if source.subdirectory:
        place["subdirectory"] = source.subdirectory
    if source.kind == GIT:
        return entry | {"vcs": {"type": "git", **place, "commit-id": source.commit}}
    if source.kind == DIRECTORY:
        return entry | {"directory": place | {"editable": source.editable}}
    return entry | {"archive": place}
