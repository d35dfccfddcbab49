"""Reads pyproject.toml: the standard tables, Poetry's, and the indexes of PDM and uv."""

from __future__ import annotations

from tfenv.catalog import channels
from tfenv.project import lookup
from tfenv.project.importers import pip, tables, uv
from tfenv.project.importers.declaration import Declaration, as_list, index_tables, table_at
from tfenv.textfile import parse_toml


def read(text: str, found: Declaration) -> None:
    data = parse_toml(text)
    project = table_at(data, "project")
    poetry = table_at(data, "tool", "poetry")
    for line in as_list(project.get("dependencies")):
        found.add(line)
    for group in [*table_at(project, "optional-dependencies").values(), *table_at(data, "dependency-groups").values()]:
        for line in as_list(group):
            if isinstance(line, str):
                found.add(line, optional=True)
    files = as_list(table_at(data, "tool", "setuptools", "dynamic", "dependencies").get("file"))
    pip.read_files(files, found)
    if "dependencies" in as_list(project.get("dynamic")) and not (files or poetry):
        found.computes_needs = True

    indexes = _read_poetrys_sources(poetry.get("source"), found)
    tables.add_all(table_at(poetry, "dependencies"), found, indexes)
    tables.add_all(table_at(poetry, "dev-dependencies"), found, indexes, optional=True)
    for group in table_at(poetry, "group").values():
        tables.add_all(table_at(group, "dependencies"), found, indexes, optional=True)
    if "requires-python" in project:
        found.set_python(project["requires-python"])

    _read_pdms_sources(table_at(data, "tool", "pdm").get("source"), found)
    uv.read_project(table_at(data, "tool", "uv"), found)
    if name := project.get("name") or poetry.get("name"):
        found.own_name = str(name)
        opted_out = poetry.get("package-mode") is False or table_at(data, "tool", "uv").get("package") is False
        found.is_package = not opted_out and ("build-system" in data or "setuptools" in table_at(data, "tool"))


def _read_poetrys_sources(sources: object, found: Declaration) -> dict[str, str]:
    """Returns them by name. A supplemental one is searched first like the rest, or its names could be taken over."""
    named = {"pypi": channels.public_index()}
    primary = []
    supplemental = []
    replaces_public = False
    for source in index_tables(sources):
        name = str(source.get("name")).lower()
        if "url" in source or name != "pypi":
            named[name] = found.address(source.get("url"))
        priority = source.get("priority")
        replaces_public = replaces_public or priority in ("default", "primary") or source.get("default") is True
        if priority in ("supplemental", "secondary") or source.get("secondary") is True:
            supplemental.append(named[name])
        elif priority != "explicit":
            primary.append(named[name])
    searched = [*supplemental, *primary]
    found.search(searched, instead_of_default=replaces_public and not any(map(lookup.is_public, searched)))
    return named


def _read_pdms_sources(sources: object, found: Declaration) -> None:
    for source in index_tables(sources):
        address = found.address(source.get("url"))
        if source.get("type") == "find_links":
            found.link([address])
        else:
            found.search([address], instead_of_default=source.get("name") == "pypi")
        names = [name for name in as_list(source.get("include_packages")) if isinstance(name, str)]
        found.tie({name: address for name in names if "*" not in name})
