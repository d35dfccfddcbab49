"""Reads Poetry's tables, and Pipenv's Pipfile and lock, whose dependencies have the same form."""

from __future__ import annotations

import json
import re
from collections.abc import Mapping

from packaging.specifiers import InvalidSpecifier, SpecifierSet

from tfenv.catalog import channels
from tfenv.catalog.platforms import PYTHONS, full_version
from tfenv.errors import InputError
from tfenv.project.importers.declaration import LINE_LIMIT, Declaration, as_list, index_tables, table_at
from tfenv.project.lookup import is_public
from tfenv.textfile import parse_toml

_CLAUSE = re.compile(r"([<>=!~^]{0,3}) ?(\d[\w.*+!]*)")


def read_table(poetry: dict[str, object], found: Declaration) -> None:
    """Read `[tool.poetry]`."""
    indexes = _read_poetrys_sources(poetry.get("source"), found)
    _add_all(table_at(poetry, "dependencies"), found, indexes)
    _add_all(table_at(poetry, "dev-dependencies"), found, indexes, optional=True)
    for group in table_at(poetry, "group").values():
        _add_all(table_at(group, "dependencies"), found, indexes, optional=True)


def read_pipfile(text: str, found: Declaration) -> None:
    _read_pipenv(parse_toml(text), found)


def read_pipfile_lock(text: str, found: Declaration) -> None:
    """It has the Pipfile's tables under other names."""
    data = table_at(json.loads(text))
    found.is_snapshot = True
    meta = table_at(data, "_meta")
    tables = {"source": meta.get("sources"), "packages": data.get("default"), "dev-packages": data.get("develop")}
    _read_pipenv(meta | tables, found)


def _read_pipenv(data: dict[str, object], found: Declaration) -> None:
    sources = index_tables(data.get("source"))
    named = [(str(source.get("name")).lower(), found.address(source.get("url"))) for source in sources]
    addresses = [address for _, address in named]
    # Pipenv uses the public index only if it is among them.
    found.search(addresses, instead_of_default=not any(map(is_public, addresses)))
    _add_all(table_at(data, "packages"), found, dict(named))
    _add_all(table_at(data, "dev-packages"), found, dict(named), optional=True)
    if python := table_at(data, "requires").get("python_version"):
        found.set_python(f"=={python}.*")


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
    found.search(searched, instead_of_default=replaces_public and not any(map(is_public, searched)))
    return named


def _add_all(
    table: dict[str, object], found: Declaration, indexes: Mapping[str, str], *, optional: bool = False
) -> None:
    """`indexes` are the file's own, by their names in lower case."""
    tied = {}
    for name, value in table.items():
        if found.leaves_as_too_long(name):
            continue
        for choice in as_list(value):
            details = table_at(choice) or {"version": choice}
            is_optional = optional or details.get("optional") is True
            index = str(details.get("source") or details.get("index") or "").lower()
            if name.lower() == "python":
                found.set_python(pythons(details.get("version")))
            elif index and index not in indexes and index != "pypi":
                found.withhold(name, f"the file has no index called {index[:80]}", optional=is_optional)
            else:
                found.add(_with_marker(_requirement(name, details), details), optional=is_optional)
                if index in indexes:
                    tied[_with_marker(name, details)] = indexes[index]
    found.tie(tied)


def pythons(constraint: object) -> str:
    """Pythons are few, so several ranges can be written as one with gaps."""
    ranges = _ranges(constraint)
    try:
        limits = [SpecifierSet(text) for text in ranges]
    except InvalidSpecifier:
        return ranges[-1]
    allowed = [one for one in PYTHONS if any(limit.contains(full_version(one)) for limit in limits)]
    if len(ranges) == 1 or not allowed:
        return ranges[-1]
    gaps = [f"!={one}.*" for one in PYTHONS[PYTHONS.index(allowed[0]) :] if one not in allowed]
    return ",".join([f">={allowed[0]}", *gaps])


def place_of(details: Mapping[str, object], address: object) -> str | None:
    """The repository that a table names, or else this address or path. uv's sources have the same keys."""
    if "git" in details:
        place = "git+" + str(details["git"]).removeprefix("git+")
        if revision := next((details[key] for key in ("rev", "tag", "branch", "ref") if key in details), None):
            place += f"@{revision}"
    elif not address:
        return None
    elif re.match(r"[./\\~$]|\w+:", str(address)):
        place = str(address)
    else:
        place = f"./{address}"  # No package's name starts so.
    return f"{place}#subdirectory={details['subdirectory']}" if "subdirectory" in details else place


def _ranges(constraint: object) -> list[str]:
    text = str(constraint or "")
    if len(text) > LINE_LIMIT:
        raise InputError("input-too-large", f"a range of versions is over {LINE_LIMIT} characters long")
    parts = [_CLAUSE.findall(part) for part in dict.fromkeys(re.split(r"\|+", text))]
    return [",".join(_clause(operator, version) for operator, version in clauses) for clauses in parts]


def _clause(operator: str, version: str) -> str:
    if operator in ("", "="):
        return f"=={version}"
    if operator not in ("^", "~"):
        return operator + version
    version = version.rstrip(".*")
    parts = [int(part) for part in re.findall(r"\d+", version)[:3]]
    if operator == "~":
        raised = min(1, len(parts) - 1)
    else:
        raised = next((place for place, part in enumerate(parts) if part), len(parts) - 1)
    ceiling = [*parts[:raised], parts[raised] + 1]
    return f">={version},<{'.'.join(map(str, ceiling))}"


def _requirement(name: str, details: dict[str, object]) -> str:
    if extras := as_list(details.get("extras")):
        name += f"[{','.join(map(str, extras))}]"
    place = place_of(details, details.get("url") or details.get("file") or details.get("path"))
    if place is None:
        return name + _ranges(details.get("version"))[-1]  # PEP 440 has no `or`, so the last range is taken.
    is_editable = details.get("develop") is True or details.get("editable") is True
    return f"-e {name} @ {place}" if is_editable and "git" not in details else f"{name} @ {place}"


def _with_marker(text: str, details: dict[str, object]) -> str:
    markers = [f"({details['markers']})"] if "markers" in details else []
    if "platform" in details:
        markers.append(f"sys_platform == '{details['platform']}'")
    keys = ("sys_platform", "platform_system", "platform_machine", "os_name", "python_version")
    markers += [f"{key} {details[key]}" for key in keys if key in details]
    for operator, version in _CLAUSE.findall(pythons(details.get("python"))):
        key = "python_full_version" if version.count(".") > 1 else "python_version"
        markers.append(f"{key} {operator} '{version}'")
    return f"{text} ; {' and '.join(markers)}" if markers else text
