"""Reads conda's environment.yml."""

from __future__ import annotations

import re

import yaml

from tfenv.project.importers import conda, pip
from tfenv.project.importers.declaration import Declaration, as_list, table_at


def read(text: str, found: Declaration) -> None:
    try:
        data = table_at(yaml.load(text, Loader=yaml.BaseLoader))
    except yaml.YAMLError:
        raise ValueError("it is not valid YAML") from None
    channels = [channel for channel in _texts(data.get("channels"), found) if not conda.is_public(channel)]
    specs, pip_lines = _split(as_list(data.get("dependencies")))
    for spec in _texts(specs, found):
        conda.read_spec(spec, found, own_channels=channels)
    lines = [re.sub(r"^-r file:(?!/)", "-r ", line) for line in _texts(pip_lines, found)]
    pip.read_section("\n".join(lines), found)
    for name, value in table_at(data, "variables").items():
        if name in ("PIP_INDEX_URL", "PIP_EXTRA_INDEX_URL") and isinstance(value, str):
            pip.read_settings(f'{name}="{value}"', found)
    for key in ("channels", "variables"):
        if key in data:
            found.leave(key, "only the dependencies are read")
    found.is_snapshot = pip.are_a_programs_pins({need.name for need in found.needs if need.is_exact})


def _split(entries: list[object]) -> tuple[list[object], list[object]]:
    """conda's entries, and pip's."""
    specs = []
    sections = {}  # An alias repeats a list at no cost to the file's size, so each counts once.
    for entry in entries:
        if "pip" in table_at(entry):
            section = table_at(entry)["pip"]
            sections[id(section)] = as_list(section)
        else:
            specs.append(entry)
    return specs, [line for lines in sections.values() for line in lines]


def _texts(entries: object, found: Declaration) -> list[str]:
    """Each text once, however many aliases repeat it."""
    texts: dict[str, None] = {}
    for entry in as_list(entries):
        if isinstance(entry, str):
            texts[entry] = None
        else:
            found.leave(entry, "it is not a package")
    return list(texts)
