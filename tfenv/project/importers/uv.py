"""Reads uv's indexes and sources, from `[tool.uv]` or from a project's uv.toml."""

from __future__ import annotations

import os
from dataclasses import replace
from itertools import islice

from packaging.utils import canonicalize_name

from tfenv import paths
from tfenv.catalog import distributions
from tfenv.errors import InputError
from tfenv.project.importers import poetry
from tfenv.project.importers.declaration import Declaration, Need, as_list, index_tables, table_at
from tfenv.project.lookup import Lookup
from tfenv.spec.request import Finder, check_count
from tfenv.textfile import parse_toml, read_text

SETTINGS_FILE = "uv.toml"
MOST_MEMBERS = 200
MOST_SOURCES = 20  # of one package


def read_settings_file(text: str, found: Declaration) -> None:
    _read_indexes(parse_toml(text), found)


def read_project(table: dict[str, object], found: Declaration) -> None:
    """Call it once the file's needs are read, since a source takes the place of the index for them."""
    indexes = _read_indexes(table, found)
    for line in as_list(table.get("constraint-dependencies")):
        if wanted := found.parsed(line):
            found.take(wanted, is_constraint=True)
    overrides = as_list(table.get("override-dependencies"))
    check_count(overrides)
    found.overrides += [str(wanted) for wanted in map(found.parsed, overrides) if wanted]
    _read_sources(table, indexes, found)


def _read_sources(table: dict[str, object], indexes: dict[str, str], found: Declaration) -> None:
    listed = _sources(table)
    members = _members(table, found)
    needed = {need.name for need in found.needs if not need.optional}
    tied = {}
    for name, choices in listed.items():
        needs = [need for need in found.needs if need.name == name and not need.is_constraint]
        for source in map(table_at, choices):
            marker = f"; {source['marker']}" if source.get("marker") else ""
            address = source.get("url") or source.get("path") or (source.get("workspace") and members.get(name))
            if name in needed and ("extra" in source or "group" in source):
                continue
            if source.get("index") and str(source["index"]) in indexes:
                tied[name + marker] = indexes[str(source["index"])]
            elif place := poetry.place_of(source, address):
                _move(needs, place, source, found)
                _hold(f"{name} @ {place} {marker}", name in needed, found)
            else:
                why = "its source names no index of this file, and no place that can be found"
                found.withhold(name, why, optional=name not in needed)
    found.tie(tied)


def _sources(table: dict[str, object]) -> dict[str, list[object]]:
    listed = {str(canonicalize_name(name)): as_list(value) for name, value in table_at(table, "sources").items()}
    check_count(listed)
    if any(len(choices) > MOST_SOURCES for choices in listed.values()):
        raise InputError("input-too-large", f"a package has more than {MOST_SOURCES} sources")
    return listed


def _read_indexes(table: dict[str, object], found: Declaration) -> dict[str, str]:
    """Returns those that have names."""
    named = {}
    main = []
    for entry in index_tables(table.get("index")):
        address = found.address(entry.get("url"))
        named[str(entry.get("name"))] = address
        if entry.get("explicit") is True:
            continue
        if entry.get("format") == "flat":
            found.link([address])
        elif entry.get("default") is True:
            main.append(address)
        else:
            found.search([address])
    for settings in (table, table_at(table, "pip")):
        found.search(map(found.address, as_list(settings.get("extra-index-url"))))
        found.link(map(found.address, as_list(settings.get("find-links"))))
        main += map(found.address, as_list(settings.get("index-url")))
        finder = Finder(no_index=settings.get("no-index") is True, pre=settings.get("prerelease") == "allow")
        found.look_in(Lookup(finder=finder))
    found.search(main[:1], instead_of_default=True)
    return named


def _move(needs: list[Need], place: str, source: dict[str, object], found: Declaration) -> None:
    """Take these needs from the place. Where the source has a marker, they stay for the machines that it excludes."""
    is_editable = source.get("editable", "workspace" in source) is True
    for need in needs:
        markers = [f"({marker})" for marker in (need.marker, source.get("marker")) if marker]
        head = replace(need, place=place, editable=is_editable, subdirectory=None)
        found.add(str(replace(head, marker=" and ".join(markers) or None)), optional=need.optional)
    if needs and "marker" not in source:
        name = needs[0].name
        found.needs = [need for need in found.needs if need.name != name or need.place or need.is_constraint]


def _hold(line: str, is_needed: bool, found: Declaration) -> None:
    wanted = found.parsed(line, optional=True)
    if wanted is None or wanted.place == "." or distributions.is_tensorflow(wanted.name):
        return
    if is_needed or found.is_there(wanted):
        found.moved.append(wanted)
    if not is_needed and found.is_there(wanted):  # An extra, or a member of the workspace, may still ask for it.
        found.take(wanted, is_constraint=True)


def _members(table: dict[str, object], found: Declaration) -> dict[str, str]:
    """The folders of a workspace, by the names of their packages."""
    top = found.path.parent
    members = {}
    patterns = as_list(table_at(table, "workspace").get("members"))
    # One wildcard at the end is all that workspaces use, and it keeps the search to one folder's listing.
    parents = [str(pattern).rpartition("/") for pattern in patterns]
    folders = (folder for parent, _, last in parents for folder in (top / parent).glob(last.replace("**", "*") or "*"))
    listed = list(islice(folders, MOST_MEMBERS + 1))
    if max(len(listed), len(patterns)) > MOST_MEMBERS:
        raise InputError("input-too-large", f"its workspace has more than {MOST_MEMBERS} members")
    for folder in listed:
        if os.path.isfile(folder / "pyproject.toml"):  # noqa: PTH113 (pathlib raises on a long name)
            name = table_at(parse_toml(read_text(folder / "pyproject.toml", "project file")), "project").get("name")
            members[str(canonicalize_name(str(name)))] = paths.dotted_address(folder, top)
    return members
