"""Picks from uv's answer the one file that each package needs."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path
from typing import Any, cast

from packaging.markers import Environment
from packaging.pylock import Pylock, PylockValidationError

from tfenv.catalog import aliases, platforms
from tfenv.dotted import numbers
from tfenv.errors import FetchError
from tfenv.locks import pylock
from tfenv.locks.package import Package
from tfenv.net.fetch import Store
from tfenv.paths import sha256_of
from tfenv.solve.job import Job
from tfenv.solve.places import keep_download
from tfenv.spec import requirement
from tfenv.textfile import parse_toml

_UNKNOWN_HASH = "0" * 64


def chosen_files(store: Store, job: Job) -> list[Package]:
    """Raises PylockSelectError if a package has no file for the platform."""
    choice = job.choice
    data = parse_toml((store.cache.scratch / "pylock.toml").read_text(encoding="utf-8"))
    data.pop("requires-python", None)
    others = aliases.wheels(choice.distribution, choice.tensorflow, choice.platform, Path())
    data["packages"] = [entry for entry in data.get("packages", []) if entry["name"] not in others]
    for entry in data["packages"]:
        _keep_allowed_files(store, entry)
    versions = {entry["name"]: entry.get("version") for entry in data["packages"]}
    try:
        selected = Pylock.from_dict(data).select(
            environment=cast(Environment, platforms.markers(choice.platform, choice.python)),
            tags=platforms.wheel_tags(choice.platform, choice.python, job.glibc),
        )
        return [
            _with_hash(store, pylock.package_of(entry.name, versions[entry.name], file)) for entry, file in selected
        ]
    except (PylockValidationError, ValueError) as error:
        raise FetchError("solve-failed", "the index offers a file that cannot be locked", found=str(error)) from None


def _keep_allowed_files(store: Store, entry: dict[str, Any]) -> None:
    """Keep the files that the user's own hashes allow, if any. Newer builds go first, since the first wins a tie."""
    files = [*entry.get("wheels", []), *(entry[key] for key in ("sdist", "archive") if key in entry)]
    for file in files:
        file["hashes"] = {"sha256": file.get("hashes", {}).get("sha256", _UNKNOWN_HASH)}
    allowed = store.client.sources.hashes.get(entry["name"], ())
    if any(file["hashes"]["sha256"] in allowed for file in files):
        entry["wheels"] = [file for file in entry.get("wheels", []) if file["hashes"]["sha256"] in allowed]
    entry.get("wheels", []).sort(key=lambda file: _build_number(file.get("url") or file["path"]), reverse=True)
    if not entry.get("wheels"):
        entry.pop("wheels", None)


def _build_number(address: str) -> tuple[int, ...]:
    parts = address.rpartition("/")[2].split("-")
    return numbers(parts[2])[:1] if len(parts) == 6 else ()


def _with_hash(store: Store, package: Package) -> Package:
    """Some mirrors publish only MD5, and a folder of wheels no hash at all."""
    if package.sha256 != _UNKNOWN_HASH:
        return package
    path = requirement.local_path(package.url or package.filename, store.cache.scratch)
    if path:
        return replace(package, sha256=sha256_of(path))
    kept = keep_download(store, store.client.remember(package.url or ""), package.filename)
    return replace(package, sha256=kept.parent.name, size=kept.stat().st_size)
