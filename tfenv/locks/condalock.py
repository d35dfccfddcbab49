"""Reads and writes `conda-lock.yml` (version 1) through conda-lock's own models, which are slow to import."""

from __future__ import annotations

import json
import re
from collections.abc import Mapping, Sequence
from typing import Any
from urllib.parse import unquote, urlsplit

import yaml

from tfenv.errors import check_format
from tfenv.locks.model import FORMAT, Lock, Package, fingerprint, from_header
from tfenv.store.settings import CONDA_FORGE

_LOADER = getattr(yaml, "CSafeLoader", yaml.SafeLoader)


def dumps(lock: Lock, *, absolute: bool) -> str:
    return document(lock.packages, lock.choice.platform, lock.header(), absolute=absolute)


def document(packages: Sequence[Package], platform: str, header: Mapping[str, Any], *, absolute: bool) -> str:
    from conda_lock.lockfile.v1.models import Lockfile

    channels = sorted({package.channel for package in packages if package.channel})
    sizes = {package.filename: package.size for package in packages}
    content = {
        "version": 1,
        "metadata": {
            "content_hash": {platform: fingerprint([package.sha256 for package in packages])},
            "channels": [{"url": channel, "used_env_vars": []} for channel in channels],
            "platforms": [platform],
            "sources": ["tfenv.toml"],  # micromamba refuses a lock with none.
            # Only strings are allowed here, and a package has no field for its size.
            "custom_metadata": {"tfenv": json.dumps(header), "tfenv-sizes": json.dumps(sizes)},
        },
        "package": [_entry(package, platform, absolute) for package in packages],
    }
    return yaml.safe_dump(Lockfile.model_validate(content).dict_for_output(), sort_keys=False, width=116)


def loads(text: str, name: object) -> Lock | None:
    """None if another tool wrote it."""
    parsed = parse(text, name)
    return parsed and from_header(*parsed)


def parse(text: str, name: object) -> tuple[dict[str, Any], list[Package]] | None:
    try:
        # Aliases can expand without bound and deep nesting overflows the parser's stack. No lock has either.
        depth = 0
        for event in yaml.parse(text, _LOADER):
            depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
            if isinstance(event, yaml.AliasEvent) or depth > 20:
                raise ValueError("it uses YAML aliases or deep nesting")
        data = yaml.load(text, _LOADER)
    except yaml.YAMLError as error:
        raise ValueError(" ".join(str(error).split())) from None
    custom = data["metadata"].get("custom_metadata") or {}
    if "tfenv" not in custom:
        return None
    header, sizes = json.loads(custom["tfenv"]), json.loads(custom["tfenv-sizes"])
    check_format(header.get("format"), name, FORMAT)
    from conda_lock.lockfile.v1.models import Lockfile

    model = Lockfile.model_validate(data)
    others = {channel.url for channel in model.metadata.channels} - {CONDA_FORGE}
    return header, [_package(entry, sizes, others) for entry in model.package]


def address(package: Package, *, absolute: bool) -> str:
    if package.channel is None:
        return package.url or package.filename
    if absolute:
        from tfenv.store.client import public_channel_url

        return f"{public_channel_url(package.channel)}/{package.subdir}/{package.filename}"
    return f"{package.channel}/{package.subdir}/{package.filename}"


def _entry(package: Package, platform: str, absolute: bool) -> dict[str, Any]:
    needs = (re.fullmatch(r"([\w.+-]+)\s*(.*)", spec) for spec in package.depends)
    return {
        "name": package.name,
        "version": package.version,
        "manager": package.manager,
        "platform": platform,
        "dependencies": {need[1]: need[2] for need in needs if need},
        "url": address(package, absolute=absolute),
        "hash": {"md5": package.md5, "sha256": package.sha256},
        "category": "main",
        "optional": False,
    }


def _package(entry: Any, sizes: Mapping[str, int], other_channels: set[str]) -> Package:
    place: dict[str, Any]
    if entry.manager == "conda":
        channel, subdir, filename = entry.url.rsplit("/", 2)
        place = {"channel": channel if channel in other_channels else CONDA_FORGE, "subdir": subdir}
    elif "://" in entry.url:
        filename, place = unquote(urlsplit(entry.url).path).rpartition("/")[2], {"url": entry.url}
    else:
        filename, place = entry.url, {}
    return Package(
        manager=entry.manager,
        name=entry.name,
        version=entry.version,
        filename=filename,
        sha256=entry.hash.sha256,
        md5=entry.hash.md5,
        size=sizes.get(filename),
        depends=tuple(f"{name} {limit}".strip() for name, limit in entry.dependencies.items()),
        **place,
    )
