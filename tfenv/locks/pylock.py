"""Reads and writes `pylock.toml` (PEP 751), the pip backend's lock."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Any
from urllib.parse import unquote, urlsplit

import tomli_w
from packaging.pylock import Pylock, PylockValidationError

from tfenv.errors import check_format
from tfenv.locks.model import FORMAT, Lock, Package, from_header
from tfenv.textfile import parse_toml

_MARKERS = {
    "linux-64": ("linux", "x86_64"),
    "linux-aarch64": ("linux", "aarch64"),
    "win-64": ("win32", "AMD64"),
    "osx-64": ("darwin", "x86_64"),
    "osx-arm64": ("darwin", "arm64"),
}


def dumps(lock: Lock) -> str:
    system, machine = _MARKERS[lock.choice.platform]
    limits = {
        "environments": [f"sys_platform == '{system}' and platform_machine == '{machine}'"],
        "requires-python": f"=={lock.choice.python}.*",
    }
    return document(lock.packages, limits | {"tool": {"tfenv": lock.header()}})


def document(packages: Iterable[Package], extra: Mapping[str, Any]) -> str:
    return tomli_w.dumps(
        {"lock-version": "1.0", "created-by": "tfenv", **extra, "packages": list(map(_entry, packages))}
    )


def loads(text: str, name: object) -> Lock | None:
    """None if another tool wrote it."""
    data = parse_toml(text)
    if not data:
        raise ValueError("it is empty")
    header = data.get("tool", {}).get("tfenv")
    if header is None:
        return None
    check_format(header.get("format"), name, FORMAT)
    try:
        Pylock.from_dict(data)
    except PylockValidationError as error:
        raise ValueError(str(error)) from None
    if any(file.get("path", filename(file)) != filename(file) for entry in data["packages"] for file in files(entry)):
        raise ValueError("a path in it is not a plain file name")
    return from_header(header, (package(entry, file) for entry in data["packages"] for file in files(entry)))


def files(entry: Mapping[str, Any]) -> list[dict[str, Any]]:
    return [*entry.get("wheels", []), *filter(None, [entry.get("sdist")])]


def filename(file: Mapping[str, Any]) -> str:
    return str(file.get("name") or unquote(urlsplit(file.get("url") or file["path"]).path).rpartition("/")[2])


def package(entry: Mapping[str, Any], file: Mapping[str, Any]) -> Package:
    return Package(
        manager="pip",
        name=entry["name"],
        version=entry["version"],
        filename=filename(file),
        sha256=file["hashes"]["sha256"],
        size=file.get("size"),
        url=file.get("url"),
    )


def _entry(item: Package) -> dict[str, Any]:
    file: dict[str, Any] = {"url": item.url} if item.url else {"path": item.filename}
    file |= {"size": item.size} if item.size is not None else {}
    file["hashes"] = {"sha256": item.sha256}
    return {"name": item.name, "version": item.version} | ({"sdist": file} if item.is_source else {"wheels": [file]})
