"""Reads pip's requirements files: names and versions, comments, continued lines and nested files."""

from __future__ import annotations

import os
import re
from pathlib import Path

from tfenv.errors import InputError
from tfenv.paths import absolute
from tfenv.spec.request import parse_requirement
from tfenv.textfile import read_text

MOST_REQUIREMENTS = 2000


def read_requirements(path: str | os.PathLike[str]) -> tuple[str, ...]:
    """The requirements in a file and in those that it includes with -r. Hashes are dropped: the lock gets its own."""
    found: list[str] = []
    queue = [absolute(path)]
    for file in queue:  # It grows as files are included, each once.
        text = read_text(file, "requirements file")
        for number, line in _logical_lines(text):
            try:
                if included := re.fullmatch(r"(?:-r|--requirement\b)[\s=]*(.+)", line):
                    other = absolute(file.parent / included[1].strip("\"'"))
                    queue += [other] * (other not in queue)
                elif line.startswith("-"):
                    hint = "only requirements and -r lines are read; set a mirror with TFENV_INDEX_URL"
                    raise InputError("bad-requirement", f"the option {line.split()[0]} is not supported", hints=[hint])
                else:
                    found.append(str(parse_requirement(re.sub(r"\s--hash[=\s]\s*\S+", "", line))))
            except InputError as error:
                message = f"{file}, line {number}: {error.message}"
                raise InputError(error.cause, message, found=error.found, hints=error.hints) from None
            if len(found) + len(queue) > MOST_REQUIREMENTS:
                raise InputError("input-too-large", f"{Path(path)} has more than {MOST_REQUIREMENTS} requirements")
    return tuple(found)


def _logical_lines(text: str) -> list[tuple[int, str]]:
    lines: list[tuple[int, str]] = []
    parts: list[str] = []
    for number, raw in enumerate([*text.split("\n"), ""], start=1):
        line = re.split(r"(?:^|\s)#", raw, maxsplit=1)[0].strip()
        parts.append(line.removesuffix("\\"))
        if not line.endswith("\\"):
            if joined := " ".join(parts).strip():
                lines.append((number - len(parts) + 1, joined))
            parts = []
    return lines
