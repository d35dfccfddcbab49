"""Turns the dependency tables of Poetry and Pipenv into requirements."""

from __future__ import annotations

import re

from tfenv.project.importers.declaration import LINE_LIMIT, Declaration, as_list, table_at

_CLAUSE = re.compile(r"([<>=!~^]*) ?(\d[\w.*+!]*)")


def add_all(table: dict[str, object], found: Declaration, *, optional: bool = False) -> None:
    for name, value in table.items():
        for choice in as_list(value):
            details = table_at(choice) or {"version": choice}
            if name == "python":
                found.set_python(specifier(details.get("version")))
            elif details.get("path") in (".", "./"):
                found.is_package = True
            elif "path" in details:
                found.leave(name, "it is a local path")
            else:
                found.add(_requirement(name, details), optional=optional or details.get("optional") is True)


def specifier(constraint: object) -> str:
    """Poetry's constraint in PEP 440's terms, which have no `or`: of several ranges, the last is taken."""
    text = str(constraint or "")[:LINE_LIMIT].rpartition("|")[2]
    return ",".join(_clause(operator, version) for operator, version in _CLAUSE.findall(text))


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
        text += " @ git+" + str(details["git"]).removeprefix("git+")
        if revision := next((details[key] for key in ("rev", "tag", "branch", "ref") if key in details), None):
            text += f"@{revision}"
        if "subdirectory" in details:
            text += f"#subdirectory={details['subdirectory']}"
    elif address := details.get("url") or details.get("file"):
        text += f" @ {address}"
    else:
        text += specifier(details.get("version"))
    markers = [f"({details['markers']})"] if "markers" in details else []
    if "platform" in details:
        markers.append(f"sys_platform == '{details['platform']}'")
    markers += [f"{key} {details[key]}" for key in ("sys_platform", "platform_system") if key in details]
    for operator, version in _CLAUSE.findall(specifier(details.get("python"))):
        markers.append(f"python_version {operator} '{version}'")
    return f"{text} ; {' and '.join(markers)}" if markers else text
