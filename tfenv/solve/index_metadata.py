"""Reads what uv cannot: metadata that it rejects, such as `pytz (>=2011k)`, or a source package that needs tools.

uv would pass over the first kind in silence, and give up at the second.
"""

from __future__ import annotations

import email
import re
import zipfile
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any
from weakref import WeakKeyDictionary

from packaging.requirements import InvalidRequirement
from packaging.requirements import Requirement as Pep508
from packaging.specifiers import InvalidSpecifier, Specifier
from packaging.utils import canonicalize_name

from tfenv import paths
from tfenv.catalog import platforms
from tfenv.engines import own_indexes
from tfenv.errors import FetchError, InstallError
from tfenv.install import building
from tfenv.locks.package import PIP, Package
from tfenv.net import indexes
from tfenv.net.client import Client
from tfenv.net.fetch import Store
from tfenv.net.indexes import File
from tfenv.resolve.plan import Choice
from tfenv.solve import pythons
from tfenv.solve.places import keep_download
from tfenv.wording import some


@dataclass(frozen=True, kw_only=True)
class Mended:
    name: str
    version: str
    requires: tuple[str, ...]
    extras: tuple[str, ...]
    note: str

    def for_uv(self) -> dict[str, Any]:
        needs = {"requires-dist": self.requires, "provides-extra": self.extras}
        return {"name": self.name, "version": self.version, **needs}


# What each run could not build, by file and Python. A search would otherwise try every tool at each solve.
_unbuilt: WeakKeyDictionary[Client, dict[tuple[str, str], InstallError]] = WeakKeyDictionary()


def read(
    store: Store, choice: Choice, name: str, version: str, likely: Callable[[], Sequence[Package]]
) -> Mended | None:
    """None if no file of it can be read. Raises InstallError if it has to be built, beside `likely`, and cannot be."""
    file = _best_file(store, choice, name, version)
    if file is None:
        return None
    failures = _unbuilt.setdefault(store.client, {})
    if error := failures.get((file.url, choice.python)):
        raise error
    try:
        text = _metadata(store, choice, name, file, likely)
    except (ValueError, StopIteration, zipfile.BadZipFile):
        return None
    except InstallError as failed:
        failures[file.url, choice.python] = failed
        raise
    headers = email.message_from_string(text)
    lines = {line: mend(line) for line in headers.get_all("Requires-Dist", [])}
    changes = {_bare(old): _bare(new or "nothing") for old, new in lines.items() if new != old}
    readings = some(f"{old} is read as {new}" for old, new in changes.items())
    extras = [extra for extra in headers.get_all("Provides-Extra", []) if re.fullmatch(r"\w([\w.-]*\w)?", extra)]
    return Mended(
        name=name,
        version=version,
        requires=tuple(filter(None, lines.values())),
        extras=tuple(map(canonicalize_name, extras)),
        note=f"the metadata of {name} {version} is no longer valid, so {readings}" if changes else "",
    )


def mend(line: str) -> str | None:
    """A floor keeps its numbers. Any other limit that cannot be read is left out."""
    if _is_valid(line):
        return line
    parts = re.fullmatch(r"\s*([\w.-]+\s*(?:\[[^]]*\])?)([^;]*)(;.*)?", line)
    if parts is None:
        return None
    limits = []
    for limit in re.findall(r"[<>=!~]=?=?\s*[^\s,()<>]+", parts[2]):
        try:
            limits.append(str(Specifier(limit)))
        except InvalidSpecifier:
            if floor := re.match(r">=?\s*(\d+(?:\.\d+)*)", limit):
                limits.append(f">={floor[1]}")
    mended = parts[1].strip() + ",".join(limits) + (parts[3] or "")
    return mended if _is_valid(mended) else None


def _bare(line: str) -> str:
    return line.partition(";")[0].strip()


def _is_valid(line: str) -> bool:
    try:
        Pep508(line)
    except InvalidRequirement:
        return False
    return True


def _best_file(store: Store, choice: Choice, name: str, version: str) -> File | None:
    """A wheel for another platform or Python 3 is read sooner than a source package is built."""
    client = store.client
    files = [] if client.sources.finder.no_index else list(indexes.first_files(client, name))
    for page in client.find_links:
        files += own_indexes.files_at(client, name, page)
    tags = [str(tag) for tag in platforms.wheel_tags(choice.platform, choice.python, platforms.USUAL_GLIBC)]

    def rank(file: File) -> tuple[bool, bool, bool]:
        is_own = any(tag in file.filename for tag in tags)
        return is_own, bool(re.search(r"[-.](cp|py)3.*\.whl$", file.filename)), not file.filename.endswith(".whl")

    return max((file for file in files if file.version == version), key=rank, default=None)


def _metadata(store: Store, choice: Choice, name: str, file: File, likely: Callable[[], Sequence[Package]]) -> str:
    """A wheel's is kept in the cache, which does not keep a large wheel."""
    is_hashed = re.fullmatch(r"[0-9a-f]{64}", file.sha256 or "")
    if is_hashed and (kept := store.cache.file(file.sha256 or "", "METADATA")).is_file():
        return kept.read_text(encoding="utf-8")
    path = keep_download(store, store.client.remember(file.url), Path(file.filename).name)
    if is_hashed and path.parent.name != file.sha256:
        raise FetchError("hash-mismatch", f"{file.filename} does not have the hash that its index gives")
    package = Package(manager=PIP, name=name, version=file.version or "", filename=path.name, sha256=path.parent.name)
    if package.is_source:
        interpreter = partial(pythons.builder, store, choice.python)
        path = building.wheel_for(store, package, choice.python, interpreter, likely())
    with zipfile.ZipFile(path) as archive:
        member = next(item for item in archive.namelist() if re.fullmatch(r"[^/]+\.dist-info/METADATA", item))
        text = archive.read(member).decode(errors="replace")
    if package.is_wheel:
        paths.write(path.with_name("METADATA"), text)
    return text
