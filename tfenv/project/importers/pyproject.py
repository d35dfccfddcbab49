"""Reads pyproject.toml, a script's header (PEP 723), and the locks that Poetry and uv keep beside them."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Mapping
from typing import Any

from packaging.utils import canonicalize_name

from tfenv.project import lookup
from tfenv.project.importers import pip, poetry, uv
from tfenv.project.importers.declaration import LINE_LIMIT, Declaration, as_list, index_tables, table_at
from tfenv.textfile import parse_toml

_OPENING = re.compile(r"^# ?/// ?script[ \t\r]*$", re.MULTILINE)
_NOT_FROM_AN_INDEX = {"git", "url", "path", "directory", "editable", "virtual"}


def read(text: str, found: Declaration) -> None:
    data = parse_toml(text)
    project = table_at(data, "project")
    poetrys = table_at(data, "tool", "poetry")
    for line in as_list(project.get("dependencies")):
        found.add(line)
    for group in [*table_at(project, "optional-dependencies").values(), *table_at(data, "dependency-groups").values()]:
        for line in as_list(group):
            if isinstance(line, str):
                found.add(line, optional=True)
    files = as_list(table_at(data, "tool", "setuptools", "dynamic", "dependencies").get("file"))
    pip.read_files(files, found)
    if "dependencies" in as_list(project.get("dynamic")) and not (files or poetrys):
        found.computes_needs = True

    for script, target in (table_at(project, "scripts") | table_at(poetrys, "scripts")).items():
        found.add_script(f"{script} = {target}")

    poetry.read_table(poetrys, found)
    if "requires-python" in project:
        found.set_python(project["requires-python"])

    _read_pdms_sources(table_at(data, "tool", "pdm").get("source"), found)
    uv.read_project(table_at(data, "tool", "uv"), found)
    if name := project.get("name") or poetrys.get("name"):
        found.own_name = str(name)
        opted_out = poetrys.get("package-mode") is False or table_at(data, "tool", "uv").get("package") is False
        found.is_package = not opted_out and ("build-system" in data or "setuptools" in table_at(data, "tool"))


def _read_pdms_sources(sources: object, found: Declaration) -> None:
    for source in index_tables(sources):
        address = found.address(source.get("url"))
        if source.get("type") == "find_links":
            found.link([address])
        else:
            found.search([address], instead_of_default=source.get("name") == "pypi")
        names = [name for name in as_list(source.get("include_packages")) if isinstance(name, str)]
        found.tie({name: address for name in names if "*" not in name})


def read_script(text: str, found: Declaration) -> None:
    opening = _OPENING.search(text)
    if opening is None:
        return
    data = parse_toml(_header(text[opening.end() :]))
    for line in as_list(data.get("dependencies")):
        found.add(line)
    if "requires-python" in data:
        found.set_python(data["requires-python"])
    uv.read_project(table_at(data, "tool", "uv"), found)


def _header(text: str) -> str:
    lines: list[str] = []
    for line in text.split("\n")[1:]:
        if not line.startswith("#") and line.strip():
            break
        if line[1:].strip() == "///":
            return "\n".join(lines)
        lines.append(line[1:])
    raise ValueError("its `# /// script` header has no closing `# ///` line")


def read_lock(text: str, found: Declaration) -> None:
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
            versions[name].append((package["version"], _marker(package)))
            sources[name].add(str(index or ""))
    for name, locked in versions.items():
        # A lock for several Pythons can hold several versions of a package, each with a marker.
        lines = [f"{name}=={version}; {marker}" for version, marker in locked if marker]
        if len(locked) == 1:
            lines = [f"{name}=={locked[0][0]}"]
        elif len(lines) < len(locked) or max(map(len, lines)) > LINE_LIMIT:
            lines = [name]
        for line in lines:
            found.add(line)
    # Where a name has several indexes, the manifest's markers choose among them.
    single = {name: indexes.pop() for name, indexes in sources.items() if len(indexes) == 1}
    addresses = {index: found.address(index) for index in set(single.values()) if index}
    own = {index for index, address in addresses.items() if not lookup.is_public(address)}
    found.tie({name: addresses[index] for name, index in single.items() if index in own})
    if python := data.get("requires-python") or table_at(data, "metadata").get("python-versions"):
        found.set_python(poetry.pythons(python))


def _marker(package: Mapping[str, Any]) -> str:
    """uv lists the alternatives, and Poetry gives one marker or one for each group."""
    given = package.get("resolution-markers") or package.get("markers")
    parts = sorted(set(map(str, given.values() if isinstance(given, dict) else as_list(given))))
    return " or ".join(f"({part})" for part in parts)
