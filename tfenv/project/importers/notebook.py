"""Reads a Jupyter notebook: its code cells, and what they install."""

from __future__ import annotations

import json
import re

from tfenv.project.importers import pip
from tfenv.project.importers.declaration import Declaration, as_list, table_at

_MAGIC = re.compile(r"^([ \t]*)(?:[!%]|pip3? install |\w+ ?= ?[!%]).*", re.MULTILINE)
_COMMENT = re.compile(r"^[ \t]*#.*", re.MULTILINE)


def code_cells(text: str) -> list[str]:
    data = table_at(json.loads(text))
    cells = as_list(data.get("cells"))
    for sheet in as_list(data.get("worksheets")):
        cells += as_list(table_at(sheet).get("cells"))
    sources = [
        cell.get("source", cell.get("input")) for cell in map(table_at, cells) if cell.get("cell_type") == "code"
    ]
    return ["".join(map(str, as_list(source))).replace("\r\n", "\n") for source in sources]


def as_python(cell: str) -> str:
    """The cell without the lines that are IPython's own."""
    if cell.startswith(("%%bash", "%%sh", "%%html", "%%javascript", "%%writefile")):
        return ""
    return _MAGIC.sub(r"\1pass", _joined(cell))


def _joined(cell: str) -> str:
    """Continued lines as one. A comment does not continue, whatever it ends in."""
    return _COMMENT.sub("", cell).replace("\\\n", " ")


def read(text: str, found: Declaration) -> None:
    for cell in code_cells(text):
        cell = _joined(cell)
        commands = cell if cell.startswith(("%%bash", "%%sh")) else "\n".join(m[0] for m in _MAGIC.finditer(cell))
        pip.read_commands(commands, found)
        if series := re.search(r"%tensorflow_version ([12])\.x", commands):
            found.add(f"tensorflow=={series[1]}.*")
    found.is_package = False
