"""Reads the versions that a README states, in its prose and in its `pip install` lines."""

from __future__ import annotations

import re

from tfenv.project.importers import pip
from tfenv.project.importers.declaration import Command, Declaration

_STATEMENT = re.compile(
    r"(?<![\w/-])(?P<name>tensorflow|keras|tf(?= ?v?[12]\.\d))(?:[-_]gpu|[-_]cpu)?(?:\]\([^)\s]{0,200}\))?"
    r"[ *`:(,|]{0,6}(?:version[ :]{0,2})?(?P<operator>>=|≥|>|<=|<|==|=|~=)? ?[vr]?"
    r"(?P<version>[0-3]\.(?:\d{1,2}(?:\.\d{1,2})?|x))(?![\d%])"
    r"(?P<floor>\+|\)? (?:or|and) (?:later|newer|higher|above|greater|up))?",
    re.IGNORECASE,
)


def _is_meant_as_written(command: Command) -> bool:
    """In prose, a word such as URL can stand where an address would."""
    return all("://" in address for address in command.lookup.addresses())


def read(text: str, found: Declaration) -> None:
    commands = Declaration(root=found.root, source=found.source, rank=found.rank)
    pip.read_commands(text, commands, follows_files=False)
    found.needs += [need for need in commands.needs if need.specifier]
    found.commands += [command for command in commands.commands if _is_meant_as_written(command)]
    for match in _STATEMENT.finditer(text):
        name = "keras" if match["name"].lower() == "keras" else "tensorflow"
        version = match["version"].lower().removesuffix(".x")
        if match["floor"] or match["operator"] in (">=", "≥", ">"):
            found.add(f"{name}>={version}")
        elif match["operator"] in ("<", "<="):
            found.add(name + match["operator"] + version)
        elif version == "2.0" and not match["operator"]:
            found.add(f"{name}==2.*")  # In prose, "2.0" is the usual name of the whole series.
        else:
            found.add(f"{name}=={version}.*")
