"""Reads Pipenv's Pipfile."""

from __future__ import annotations

from tfenv.project.importers import tables
from tfenv.project.importers.declaration import Declaration, as_list, table_at
from tfenv.textfile import parse_toml


def read(text: str, found: Declaration) -> None:
    data = parse_toml(text)
    tables.add_all(table_at(data, "packages"), found)
    tables.add_all(table_at(data, "dev-packages"), found, optional=True)
    if python := table_at(data, "requires").get("python_version"):
        found.set_python(f"=={python}.*")
    for source in as_list(data.get("source")):
        if table_at(source).get("name") != "pypi":
            found.leave(table_at(source).get("url"), "other indexes are not applied")
