"""Reads the header in which a script declares what it needs (PEP 723)."""

from __future__ import annotations

import re

from tfenv.project.importers import uv
from tfenv.project.importers.declaration import Declaration, as_list, table_at
from tfenv.textfile import parse_toml

_OPENING = re.compile(r"^# ?/// ?script[ \t\r]*$", re.MULTILINE)


def read(text: str, found: Declaration) -> None:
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
