"""Reads the files that install by commands, not from a list: a Dockerfile, a notebook and a README."""

from __future__ import annotations

import json
import re
import shlex
from dataclasses import replace

from packaging.utils import canonicalize_name

from tfenv.catalog import distributions, import_names
from tfenv.errors import InputError
from tfenv.project.importers import pip
from tfenv.project.importers.declaration import Declaration, as_list, table_at

_VARIABLE = re.compile(r"\$\{?(\w+)\}?")
_SETTING = re.compile(r"""(?<!\S)(\w+)=("[^"]*"|'[^']*'|\S*)""")
_FILLED_LIMIT = 1 << 20
_MAGIC = re.compile(r"^([ \t]*)(?:[!%]|pip3? install |\w+ ?= ?[!%]).*", re.MULTILINE)
_COMMENT = re.compile(r"^[ \t]*#.*", re.MULTILINE)
_STATEMENT = re.compile(
    r"(?<![\w/-])(?P<name>tensorflow|keras|tf(?= ?v?[12]\.\d))(?:[-_]gpu|[-_]cpu)?(?:\]\([^)\s]{0,200}\))?"
    r"[ *`:(,|]{0,6}(?:version[ :]{0,2})?(?P<operator>>=|≥|>|<=|<|==|=|~=)? ?[vr]?"
    r"(?P<version>[0-3]\.(?:\d{1,2}(?:\.\d{1,2})?|x))(?![\d%])"
    r"(?P<more>(?:(?:[ `*,/&~…\u2013-]|\.\.\.|and|or|to|through|tf|tensorflow){1,10}"
    r"v?[12]\.(?:\d{1,2}(?:\.\d{1,2})?|x)(?![\d%])){0,30})"
    r"(?P<floor>\+|\)? (?:or|and) (?:later|newer|higher|above|greater|up))?",
    re.IGNORECASE,
)


def read_dockerfile(text: str, found: Declaration) -> None:
    variables: dict[str, str] = {}
    filled = 0

    def fill(match: re.Match[str]) -> str:
        nonlocal filled
        value = variables.get(match[1], match[0])
        filled += len(value)
        if filled > _FILLED_LIMIT:
            raise InputError("input-too-large", f"its variables come to over {_FILLED_LIMIT >> 20} MiB")
        return value

    lines = [line.rstrip() for line in text.splitlines() if not line.lstrip().startswith("#")]
    for line in "\n".join(lines).replace("\\\n", " ").splitlines():
        instruction, _, rest = " ".join(line.split()).partition(" ")
        instruction = instruction.upper()
        rest = _VARIABLE.sub(fill, rest)
        if instruction in ("ARG", "ENV"):
            pip.read_settings(rest, found)
            for name, value in _SETTING.findall(rest) or re.findall(r"^(\w+) (.+)", rest):
                variables[name] = value.strip("\"'")
        elif instruction == "FROM":
            _read_image(rest, found)
        elif instruction not in ("CMD", "ENTRYPOINT", "LABEL"):
            script = rest if instruction == "RUN" else line  # A line of a here-document has no instruction.
            if script.startswith('["'):
                script = shlex.join(script.split('"')[1::2])
            # Its paths are those inside the image, and the project's own files are read in any case.
            pip.read_commands(script, found, follows_files=False)
    found.is_package = False
    found.own_extras.clear()


def _read_image(image: str, found: Declaration) -> None:
    # NVIDIA's images are named by month, and give only the series.
    if tag := re.search(r"\btensorflow:(?:([012]\.\d+(?:\.\d+)?)|\d\d\.\d\d-tf([12]))", image):
        found.add(f"tensorflow=={tag[1] or tag[2]}.*")
    elif tag := re.search(r"\bpython:(3\.\d+)", image):
        found.set_python(f"=={tag[1]}.*")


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


def read_notebook(text: str, found: Declaration) -> None:
    for cell in code_cells(text):
        cell = _joined(cell)
        commands = cell
        if not cell.startswith(("%%bash", "%%sh")):
            commands = "\n".join(line[0] for line in _MAGIC.finditer(cell))
        pip.read_commands(commands, found)
        if series := re.search(r"%tensorflow_version ([12])\.x", commands):
            found.add(f"tensorflow=={series[1]}.*")
    found.is_package = False


def _above(major: str, minor: str) -> str:
    is_series = minor == "x" or (major, minor) == ("2", "0")
    return str(int(major) + 1) if is_series else f"{major}.{int(minor) + 1}"


def read_readme(text: str, found: Declaration) -> None:
    commands = Declaration(root=found.root, source=found.source, rank=found.rank)
    pip.read_commands(text, commands, follows_files=False)
    found.needs += [need for need in commands.needs if need.name and not need.place]
    for need in commands.needs:
        # A repository is mostly named for its module. It is installed only if the code imports that.
        address = need.repository()[0] if need.is_git else ""
        package = canonicalize_name(address.rstrip("/").rpartition("/")[2].removesuffix(".git"))
        is_known = package in import_names.known_packages() or distributions.is_tensorflow(package)
        if re.fullmatch(r"\w[\w-]*", package) and not is_known:
            found.needs.append(replace(need, name=need.name or package))
    for command in commands.commands:
        if all("://" in address for address in command.lookup.addresses()):  # In prose, a word such as URL stands in.
            found.commands.append(command)
    for match in _STATEMENT.finditer(text):
        name = "keras" if match["name"].lower() == "keras" else "tensorflow"
        version = match["version"].lower().removesuffix(".x")
        listed = re.findall(r"(\d)\.(\d+|x)[.\d]*", match["more"].lower())
        if listed and not match["floor"] and match["operator"] in (None, "=", "==", ">=", "≥"):
            found.add(f"{name}>={version},<{_above(*listed[-1])}")  # a range, or the releases that it was tried with
        elif match["floor"] or match["operator"] in (">=", "≥", ">"):
            found.add(f"{name}>={version}")
        elif match["operator"] in ("<", "<="):
            found.add(name + match["operator"] + version)
        elif version == "2.0" and not match["operator"]:
            found.add(f"{name}==2.*")  # In prose, "2.0" is the usual name of the whole series.
        else:
            found.add(f"{name}=={version}.*")
