"""Reads a Dockerfile's `FROM` and `pip install` lines."""

from __future__ import annotations

import re

from tfenv.project.importers import pip
from tfenv.project.importers.declaration import LINE_LIMIT, Declaration

_VARIABLE = re.compile(r"\$\{?(\w+)\}?")


def read(text: str, found: Declaration) -> None:
    variables: dict[str, str] = {}
    lines = [line.rstrip() for line in text.splitlines() if not line.lstrip().startswith("#")]
    for line in "\n".join(lines).replace("\\\n", " ").splitlines():
        instruction, _, rest = " ".join(line.split()).partition(" ")
        rest = _VARIABLE.sub(lambda match: variables.get(match[1], match[0]), rest[: 20 * LINE_LIMIT])
        if instruction.upper() in ("ARG", "ENV"):
            if setting := re.match(r"(\w+)[= ]\"?([^\s\"]{1,100})", rest):
                variables[setting[1]] = setting[2]
        elif instruction.upper() == "FROM":
            _read_image(rest, found)
        elif instruction.upper() == "RUN":
            pip.read_commands(rest, found)
    # Its paths are those inside the image, and the project's own files are read in any case.
    found.includes.clear()
    found.is_package = False


def _read_image(image: str, found: Declaration) -> None:
    # NVIDIA's images are named by month, and give only the series.
    if tag := re.search(r"\btensorflow:(?:([012]\.\d+(?:\.\d+)?)|\d\d\.\d\d-tf([12]))", image):
        found.add(f"tensorflow=={tag[1] or tag[2]}.*")
    elif tag := re.search(r"\bpython:(3\.\d+)", image):
        found.set_python(f"=={tag[1]}.*")
