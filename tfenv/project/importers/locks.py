"""Reads the locks of Poetry, uv and Pipenv."""

from __future__ import annotations

import json
from collections import defaultdict

from packaging.utils import canonicalize_name

from tfenv.project import lookup
from tfenv.project.importers import pipfile, tables
from tfenv.project.importers.declaration import Declaration, as_list, table_at
from tfenv.textfile import parse_toml

_NOT_FROM_AN_INDEX = {"git", "url", "path", "directory", "editable", "virtual"}


def read_toml(text: str, found: Declaration) -> None:
    """poetry.lock and uv.lock, which agree in nearly all that is read here."""
    data = parse_toml(text)
    found.is_snapshot = True
    versions = defaultdict(list)
    sources = defaultdict(set)
    for package in map(table_at, as_list(data.get("package"))):
        name = str(package.get("name"))
        source = table_at(package, "source")
        index = source.get("url") if source.get("type") == "legacy" else source.get("registry")
        if index is None and _NOT_FROM_AN_INDEX & source.keys():
            found.withheld.add(canonicalize_name(name))  # Its manifest says where it is.
        elif "version" in package:
            versions[name].append(package["version"])
            sources[name].add(str(index or ""))
    for name, locked in versions.items():
        # A lock for several Pythons can hold several versions of a package, and no one of them is the limit.
        found.add(f"{name}=={locked[0]}" if len(locked) == 1 else name)
    # Where a name has several indexes, the manifest's markers choose among them.
    single = {name: indexes.pop() for name, indexes in sources.items() if len(indexes) == 1}
    addresses = {index: found.address(index) for index in set(single.values()) if index}
    own = {index for index, address in addresses.items() if not lookup.is_public(address)}
    found.tie({name: addresses[index] for name, index in single.items() if index in own})
    if python := data.get("requires-python") or table_at(data, "metadata").get("python-versions"):
        found.set_python(tables.pythons(python))


def read_pipenv(text: str, found: Declaration) -> None:
    data = json.loads(text)
    found.is_snapshot = True
    indexes = pipfile.read_sources(table_at(data, "_meta").get("sources"), found)
    tables.add_all(table_at(data, "default"), found, indexes)
    tables.add_all(table_at(data, "develop"), found, indexes, optional=True)
    if python := table_at(data, "_meta", "requires").get("python_version"):
        found.set_python(f"=={python}.*")
