"""What a locked package says of itself, which a lock does not hold: what it needs, and its licence."""

from __future__ import annotations

import email
import io
import json
import tarfile
import zipfile
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import IO

from tfenv.errors import FetchError
from tfenv.install import unpacking, wheel_cache
from tfenv.install.integrity import Key
from tfenv.install.layout import Layout, distributions
from tfenv.locks.package import CONDA, Package
from tfenv.net import indexes
from tfenv.net.fetch import Store
from tfenv.net.ranges import RemoteFile
from tfenv.textfile import INPUT_LIMIT

_CONNECTIONS = 6
_RANGE = 1 << 18
_LONGEST_NAME = 100  # A longer License field is the licence's whole text.


@dataclass(frozen=True, kw_only=True)
class Description:
    requires: tuple[str, ...]
    licences: tuple[str, ...]  # each an SPDX expression, or else a name


def at_hand(store: Store, packages: Sequence[Package], layout: Layout | None) -> dict[Key, Description]:
    """Of those that are in the environment or the cache."""
    installed = distributions([layout.site_packages]) if layout else {}
    found = {}
    for package in packages:
        places = []
        if package.manager == CONDA:
            places += [layout.prefix / "conda-meta" / f"{package.stem}.json"] if layout else []
            places.append(store.unpacked(package) / package.stem / "info" / "index.json")
        else:
            own = installed.get(package.name)
            if own and (not package.is_file or own.version == package.version):
                places += [own.folder / "METADATA", own.folder / "PKG-INFO"]
            if package.is_wheel and (wheel := wheel_cache.read(store.unpacked(package))):
                places += [wheel.folder / scheme / wheel.dist_info / "METADATA" for scheme in wheel.files]
        if description := next(filter(None, map(_read, places)), None):
            found[package.key] = description
    return found


def fetched(store: Store, packages: Sequence[Package]) -> dict[Key, Description]:
    """Most indexes can give a wheel's metadata alone. The others are downloaded, and none is built."""
    with ThreadPoolExecutor(_CONNECTIONS) as pool:
        offered = list(pool.map(partial(_from_the_index, store), packages))
    found = {package.key: item for package, item in zip(packages, offered, strict=True) if item}
    rest = [package for package in packages if package.key not in found and package.is_file]
    unpacking.provide(store, rest)
    for package in rest:
        if package.is_source and (description := _of_source(store, package)):
            found[package.key] = description
    return found | at_hand(store, [package for package in rest if not package.is_source], None)


def _from_the_index(store: Store, package: Package) -> Description | None:
    client = store.client
    if not package.is_wheel or package.source or package.index or package.is_local:
        return None

    def get(url: str) -> Description:
        with client.get(url) as response:
            return _of_python(response.content)

    with suppress(FetchError, OSError, ValueError, KeyError, zipfile.BadZipFile):
        for file in indexes.first_files(client, package.project):
            if file.filename != package.filename:
                continue
            if file.has_metadata:
                return client.persist(file.url, partial(get, f"{file.url}.metadata"))
            if file.url.startswith("http"):
                return _of_zip(io.BufferedReader(RemoteFile(client, file.url), _RANGE), ".dist-info/METADATA")
    return None


def _of_zip(file: IO[bytes], ending: str) -> Description:
    with zipfile.ZipFile(file) as archive, archive.open(_own(archive.namelist(), ending)) as member:
        return _of_python(member.read(INPUT_LIMIT))


def _of_source(store: Store, package: Package) -> Description | None:
    archive = store.path(package)
    with suppress(OSError, EOFError, KeyError, ValueError, tarfile.TarError, zipfile.BadZipFile):
        if zipfile.is_zipfile(archive):
            with archive.open("rb") as file:
                return _of_zip(file, "/PKG-INFO")
        with tarfile.open(archive) as tarred:
            stream = tarred.extractfile(_own(tarred.getnames(), "/PKG-INFO"))
            return _of_python(stream.read(INPUT_LIMIT)) if stream else None
    return None


def _own(names: Sequence[str], ending: str) -> str:
    """The one at the top: a package can carry others inside."""
    return min((name for name in names if name.endswith(ending)), key=lambda name: name.count("/"))


def _read(file: Path) -> Description | None:
    try:
        content = file.read_bytes()
        if file.suffix != ".json":
            return _of_python(content)
        record = json.loads(content)
        return Description(requires=tuple(record["depends"]), licences=tuple(filter(None, [record.get("license")])))
    except (OSError, ValueError, KeyError, TypeError):
        return None


def _of_python(content: bytes) -> Description:
    headers = email.message_from_string(content.decode(errors="replace"))
    stated = (headers["License-Expression"] or headers["License"] or "").strip()
    classified = [
        line.rpartition(" :: ")[2] for line in headers.get_all("Classifier", []) if line.startswith("License :: ")
    ]
    classified = [name for name in classified if name != "OSI Approved"]
    is_a_name = stated not in ("", "UNKNOWN") and len(stated) <= _LONGEST_NAME and "\n" not in stated
    if is_a_name or (stated not in ("", "UNKNOWN") and not classified):
        classified = [stated.partition("\n")[0].strip()[:_LONGEST_NAME]]
    return Description(requires=tuple(headers.get_all("Requires-Dist", [])), licences=tuple(classified))
