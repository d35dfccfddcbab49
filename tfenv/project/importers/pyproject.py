"""Reads pyproject.toml: the standard tables, and Poetry's."""

from __future__ import annotations

from tfenv.project.importers import tables
from tfenv.project.importers.declaration import Declaration, as_list, table_at
from tfenv.textfile import parse_toml


def read(text: str, found: Declaration) -> None:
    data = parse_toml(text)
    project, poetry, uv = table_at(data, "project"), table_at(data, "tool", "poetry"), table_at(data, "tool", "uv")
    for line in as_list(project.get("dependencies")):
        found.add(line)
    for group in [*table_at(project, "optional-dependencies").values(), *table_at(data, "dependency-groups").values()]:
        for line in as_list(group):
            if isinstance(line, str):
                found.add(line, optional=True)
    for name in as_list(table_at(data, "tool", "setuptools", "dynamic", "dependencies").get("file")):
        found.includes.append((str(name), False))
    if "requires-python" in project:
        found.set_python(project["requires-python"])

    tables.add_all(table_at(poetry, "dependencies"), found)
    tables.add_all(table_at(poetry, "dev-dependencies"), found, optional=True)
    for group in table_at(poetry, "group").values():
        tables.add_all(table_at(group, "dependencies"), found, optional=True)

    if "source" in poetry:
        found.leave("tool.poetry.source", "other indexes are not applied")
    for key in ("sources", "index", "override-dependencies", "constraint-dependencies"):
        if key in uv:
            found.leave(f"tool.uv.{key}", "uv's own settings are not applied")
    if name := project.get("name") or poetry.get("name"):
        found.own_name = str(name)
        opted_out = poetry.get("package-mode") is False or uv.get("package") is False
        found.is_package = not opted_out and ("build-system" in data or "setuptools" in table_at(data, "tool"))
