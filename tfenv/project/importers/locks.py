"""Reads the locks of Poetry, uv and Pipenv."""

from __future__ import annotations

import json
from collections import defaultdict

from tfenv.project.importers import tables
from tfenv.project.importers.declaration import Declaration, as_list, table_at
from tfenv.textfile import parse_toml

_NOT_FROM_AN_INDEX = {"git", "url", "path", "directory", "editable", "virtual"}


def read_toml(text: str, found: Declaration) -> None:
    """poetry.lock and uv.lock, which agree in all that is read here."""
    data = parse_toml(text)
    found.is_snapshot = True
    versions = defaultdict(list)
    for package in map(table_at, as_list(data.get("package"))):
        source = table_at(package, "source")
        if not _NOT_FROM_AN_INDEX & source.keys() and "version" in package:
            versions[str(package.get("name"))].append(package["version"])
    for name, locked in versions.items():
        # A lock for several Pythons can hold several versions of a package, and no one of them is the limit.
        found.add(f"{name}=={locked[0]}" if len(locked) == 1 else name)
    if python := data.get("requires-python") or table_at(data, "metadata").get("python-versions"):
        found.set_python(tables.specifier(python))


def read_pipenv(text: str, found: Declaration) -> None:
    data = json.loads(text)
    found.is_snapshot = True
    tables.add_all(table_at(data, "default"), found)
    tables.add_all(table_at(data, "develop"), found, optional=True)
    if python := table_at(data, "_meta", "requires").get("python_version"):
        found.set_python(f"=={python}.*")
