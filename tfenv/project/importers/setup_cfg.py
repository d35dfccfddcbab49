"""Reads setuptools' setup.cfg, and a pip.conf that comes with a project."""

from __future__ import annotations

import configparser
import re

from tfenv.errors import InputError
from tfenv.project.importers import pip
from tfenv.project.importers.declaration import LINE_LIMIT, Declaration

MOST_LINES = 5000


def _parsed(text: str) -> configparser.ConfigParser:
    lines = text.splitlines()
    # The parser's time grows with the square of a line's length, and of the number of bad lines.
    if len(lines) > MOST_LINES or any(len(line) > 4 * LINE_LIMIT for line in lines):
        message = f"it has more than {MOST_LINES:,} lines, or one of more than {4 * LINE_LIMIT:,} characters"
        raise InputError("input-too-large", message)
    parser = configparser.ConfigParser(interpolation=None, strict=False)
    try:
        parser.read_file(re.sub(r"(?<=\S)\s+", " ", line) for line in lines)
    except configparser.Error:
        raise ValueError("it is not a valid INI file") from None
    return parser


def read_pip_settings(text: str, found: Declaration) -> None:
    parser = _parsed(text)
    for section in ("global", "install"):
        for key, value in parser.items(section) if parser.has_section(section) else ():
            if key.replace("_", "-") in ("index-url", "extra-index-url"):
                for address in value.split():
                    pip.read_settings(f"PIP_{key.replace('-', '_').upper()}={address}", found)


def read(text: str, found: Declaration) -> None:
    parser = _parsed(text)
    _add(parser.get("options", "install_requires", fallback=""), found, optional=False)
    if parser.has_section("options.extras_require"):
        for _, lines in parser.items("options.extras_require"):
            _add(lines, found, optional=True)
    if python := parser.get("options", "python_requires", fallback=""):
        found.set_python(python)
    found.own_name = parser.get("metadata", "name", fallback=None)


def _add(lines: str, found: Declaration, *, optional: bool) -> None:
    if lines.startswith("file:"):
        pip.read_files(lines.removeprefix("file:").split(","), found, optional=optional)
    else:
        pip.read(lines, found, optional=optional)
