"""Turns the dependency tables of Poetry and Pipenv into requirements."""

from __future__ import annotations

import re
from collections.abc import Mapping

from packaging.specifiers import InvalidSpecifier, SpecifierSet

from tfenv.catalog.platforms import PYTHONS, full_version
from tfenv.errors import InputError
from tfenv.project.importers.declaration import LINE_LIMIT, Declaration, as_list, table_at

_CLAUSE = re.compile(r"([<>=!~^]{0,3}) ?(\d[\w.*+!]*)")


def add_all(
    table: dict[str, object], found: Declaration, indexes: Mapping[str, str], *, optional: bool = False
) -> None:
    """`indexes` are the file's own, by their names in lower case."""
    tied = {}
    for name, value in table.items():
        if len(name) > LINE_LIMIT:
            found.leave(name, f"it is over {LINE_LIMIT} characters long")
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


def specifier(constraint: object) -> str:
    """Poetry's constraint in PEP 440's terms, which have no `or`: of several ranges, the last is taken."""
    return _ranges(constraint)[-1]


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


def git_place(repository: object, details: Mapping[str, object]) -> str:
    place = "git+" + str(repository).removeprefix("git+")
    if revision := next((details[key] for key in ("rev", "tag", "branch", "ref") if key in details), None):
        place += f"@{revision}"
    return place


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
    text = name
    if extras := as_list(details.get("extras")):
        text += f"[{','.join(map(str, extras))}]"
    if "git" in details:
        text += f" @ {git_place(details['git'], details)}"
    elif address := details.get("url") or details.get("file") or details.get("path"):
        text += f" @ {place(address)}"
        if details.get("develop") is True or details.get("editable") is True:
            text = f"-e {text}"
    else:
        return text + specifier(details.get("version"))
    return f"{text}#subdirectory={details['subdirectory']}" if "subdirectory" in details else text


def place(address: object) -> str:
    """A path with a start that no package's name has."""
    text = str(address)
    return text if re.match(r"[./\\~$]|\w+:", text) else f"./{text}"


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
