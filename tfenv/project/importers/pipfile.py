"""Reads Pipenv's Pipfile."""

from __future__ import annotations

from tfenv.project import lookup
from tfenv.project.importers import tables
from tfenv.project.importers.declaration import Declaration, index_tables, table_at
from tfenv.textfile import parse_toml


def read(text: str, found: Declaration) -> None:
    data = parse_toml(text)
    indexes = read_sources(data.get("source"), found)
    tables.add_all(table_at(data, "packages"), found, indexes)
    tables.add_all(table_at(data, "dev-packages"), found, indexes, optional=True)
    if python := table_at(data, "requires").get("python_version"):
        found.set_python(f"=={python}.*")


def read_sources(sources: object, found: Declaration) -> dict[str, str]:
    """Returns them by name. Pipenv uses the public index only if it is among them."""
    named = [(str(source.get("name")).lower(), found.address(source.get("url"))) for source in index_tables(sources)]
    addresses = [address for _, address in named]
    found.search(addresses, instead_of_default=not any(map(lookup.is_public, addresses)))
    return dict(named)
