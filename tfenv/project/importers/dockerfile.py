"""Reads a Dockerfile's `FROM` and `pip install` lines."""

from __future__ import annotations

import re
import shlex

from tfenv.errors import InputError
from tfenv.project.importers import pip
from tfenv.project.importers.declaration import Declaration

_VARIABLE = re.compile(r"\$\{?(\w+)\}?")
_SETTING = re.compile(r"""(?<!\S)(\w+)=("[^"]*"|'[^']*'|\S*)""")
_FILLED_LIMIT = 1 << 20


def read(text: str, found: Declaration) -> None:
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
