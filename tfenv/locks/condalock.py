"""Reads and writes `conda-lock.yml` (version 1).

conda-lock's model writes every lock that other tools may get, and checks every one that is not in that form.
It takes a second to import, so a build does without it.
"""

from __future__ import annotations

import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import yaml

from tfenv import variables
from tfenv.catalog import channels as conda_channels
from tfenv.errors import check_format
from tfenv.locks.fingerprints import fingerprint
from tfenv.locks.model import FORMAT, Lock, from_header
from tfenv.locks.package import CONDA, CONDA_FORGE, PIP, Package, Source, is_relative
from tfenv.locks.pylock import archive_name

_LOADER = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
_METADATA_KEYS = {"content_hash", "channels", "platforms", "sources", "custom_metadata"}
_OWN_TABLES = ("tfenv", "tfenv-sizes", "tfenv-sources", "tfenv-indexes")
_TEXT_KEYS = {"name", "version", "manager", "platform", "url", "category"}


class _Lines(str):
    """JSON with a line for each value, so that one more package is one more line of a diff."""

    @classmethod
    def of(cls, value: object) -> _Lines:
        return cls(json.dumps(value, indent=1))


class _Dumper(getattr(yaml, "CSafeDumper", yaml.SafeDumper)):  # type: ignore[misc]
    pass


_Dumper.add_representer(_Lines, lambda dumper, text: dumper.represent_scalar("tag:yaml.org,2002:str", str(text), "|"))


def document(
    packages: Sequence[Package], platform: str, header: Mapping[str, Any], *, absolute: bool, for_tfenv: bool = False
) -> str:
    channels = sorted({package.channel for package in packages if package.channel})
    # Only strings are allowed in this table, and a package has no field for its size or its kind of source.
    sizes = {package.filename: package.size for package in packages if package.is_file}
    custom = {"tfenv": _Lines.of(header), "tfenv-sizes": _Lines.of(sizes)}
    if sources := {package.name: package.source.form() for package in packages if package.source}:
        custom["tfenv-sources"] = _Lines.of(sources)
    if indexes := {package.filename: package.index for package in packages if package.index}:
        custom["tfenv-indexes"] = _Lines.of(indexes)
    content: dict[str, Any] = {
        "version": 1,
        "metadata": {
            "content_hash": {platform: fingerprint([package.sha256 for package in packages])},
            "channels": [{"url": channel, "used_env_vars": variables.names_in(channel)} for channel in channels],
            "platforms": [platform],
            "sources": ["tfenv.toml"],  # micromamba refuses a lock with none.
            "custom_metadata": custom,
        },
        "package": [_entry(package, platform, absolute) for package in packages],
    }
    if not for_tfenv:
        content = _through_model(content)
    content["metadata"]["custom_metadata"] = custom
    return yaml.dump(content, Dumper=_Dumper, sort_keys=False, width=116)


def loads(text: str, name: object, *, is_whole: bool = True) -> Lock | None:
    """None if another tool wrote it."""
    parsed = parse(text, name)
    return parsed and from_header(*parsed, is_whole=is_whole)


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
    header = json.loads(custom["tfenv"])
    sizes = json.loads(custom["tfenv-sizes"])
    check_format(header.get("format"), name, FORMAT)
    if not _has_own_form(data):
        data = _through_model(data)
    others = {channel["url"] for channel in data["metadata"]["channels"]} - {CONDA_FORGE}
    sources = {name: Source(**form) for name, form in json.loads(custom.get("tfenv-sources", "{}")).items()}
    packages = [_package(entry, sizes, others, sources) for entry in data["package"]]
    if indexes := json.loads(custom.get("tfenv-indexes", "{}")):
        packages = [replace(package, index=indexes.get(package.filename)) for package in packages]
    return header, packages


def meaning(text: str) -> object:
    """A readable lock's data, however its YAML and the JSON in that are laid out."""
    data = yaml.load(text, _LOADER)
    custom = data["metadata"]["custom_metadata"]
    custom |= {key: json.loads(custom[key]) for key in _OWN_TABLES if key in custom}
    return data


def _through_model(data: Mapping[str, Any]) -> dict[str, Any]:
    """Raises ValueError for what conda-lock would refuse."""
    from conda_lock.lockfile.v1.models import Lockfile

    return dict(Lockfile.model_validate(data).dict_for_output())


def _has_own_form(data: Any) -> bool:
    def is_own(entry: Any) -> bool:
        if entry.keys() != _TEXT_KEYS | {"dependencies", "hash", "optional"}:
            return False
        texts = [*(entry[key] for key in _TEXT_KEYS), *entry["hash"].values(), *entry["dependencies"].values()]
        return entry["manager"] in (CONDA, PIP) and all(isinstance(text, str) for text in texts)

    metadata = data["metadata"]
    return (
        data.keys() == {"version", "metadata", "package"}
        and data["version"] == 1
        and metadata.keys() == _METADATA_KEYS
        and all(isinstance(channel, dict) for channel in metadata["channels"])
        and all(map(is_own, data["package"]))
    )


def address(package: Package, *, absolute: bool) -> str:
    if package.channel:
        channel = conda_channels.public_url(package.channel) if absolute else package.channel
        return f"{channel}/{package.subdir}/{package.filename}"
    if package.source and package.source.commit:
        inside = f"#subdirectory={package.source.subdirectory}" if package.source.subdirectory else ""
        return f"git+{package.url}@{package.source.commit}{inside}"
    return package.url or package.filename


def _entry(package: Package, platform: str, absolute: bool) -> dict[str, Any]:
    needs = (re.fullmatch(r"([\w.+-]+)\s*(.*)", spec) for spec in package.depends)
    url = address(package, absolute=absolute)
    return {
        "name": package.name,
        "version": package.version,
        "manager": package.manager,
        "platform": platform,
        "dependencies": {need[1]: need[2] for need in needs if need},
        "url": url,
        "hash": {kind: value for kind, value in (("md5", package.md5), ("sha256", package.sha256)) if value},
        "category": package.groups[0] if package.groups else "main",
        "optional": bool(package.groups),
    }


def _package(entry: Any, sizes: Mapping[str, int], other_channels: set[str], sources: Mapping[str, Source]) -> Package:
    filename = ""
    place: dict[str, Any] = {}
    url = entry["url"]
    source = None if entry["manager"] == CONDA else sources.get(entry["name"])
    if entry["manager"] == CONDA:
        channel, subdir, filename = url.rsplit("/", 2)
        place = {"channel": channel if channel in other_channels else CONDA_FORGE, "subdir": subdir}
    elif source and source.commit:
        place = {"url": url.removeprefix("git+").partition(f"@{source.commit}")[0]}
    elif source and not entry["hash"].get("sha256"):
        place = {"url": url}
    elif "://" in url or is_relative(url):
        filename = archive_name(entry["name"], url)
        place = {"url": url}
    else:
        filename = url
    return Package(
        manager=entry["manager"],
        name=entry["name"],
        version=entry["version"],
        filename=filename,
        sha256=entry["hash"].get("sha256") or "",
        md5=entry["hash"].get("md5"),
        size=sizes.get(filename),
        depends=tuple(f"{name} {limit}".strip() for name, limit in entry.get("dependencies", {}).items()),
        source=source,
        **place,
    )
