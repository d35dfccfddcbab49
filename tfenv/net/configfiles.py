"""Reads the settings files of pip and uv, from where those tools look for them."""

from __future__ import annotations

import configparser
import os
import sys
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any

import yaml

from tfenv import progress
from tfenv.errors import InputError
from tfenv.textfile import parse_toml, read_text

Values = dict[str, Any]


def pip() -> dict[str, str]:
    """pip's settings by their long names. A variable wins over every file."""
    values: dict[str, str] = {}
    for found in read_each(_pip_files(), _pip_values):
        values |= found
    for name, value in os.environ.items():
        if name.startswith("PIP_") and value:
            values[name.removeprefix("PIP_").lower().replace("_", "-")] = value
    return values


def uv() -> Values:
    """uv's settings, with those of its `[pip]` table first."""
    layers = []
    for found in read_each(_uv_files(), parse_toml):
        layers += [found, mapping(found.get("pip"))]
    return merged(layers)


def read_each(files: Iterable[Path], parse: Callable[[str], Values]) -> Iterator[Values]:
    """The values of each file that exists. Another tool's broken file is no reason to stop."""
    last_of_each = reversed(dict.fromkeys(reversed(list(files))))
    for file in last_of_each:
        if os.path.isfile(file):  # noqa: PTH113 (pathlib raises on a folder that cannot be entered)
            try:
                yield parse(read_text(file, "settings file"))
            except (InputError, ValueError, RecursionError, configparser.Error, yaml.YAMLError):
                progress.warn(f"ignoring {file}, which cannot be read")  # The parser's text could quote a password.


def merged(layers: Iterable[Values]) -> Values:
    """As uv and conda combine their files: a later value wins, tables are joined, and a later list goes in front."""
    values: Values = {}
    for layer in layers:
        for key, value in layer.items():
            if isinstance(value, dict):
                values[key] = mapping(values.get(key)) | value
            elif isinstance(value, list):
                values[key] = value + sequence(values.get(key))
            elif value is not None:
                values[key] = value
    return values


def config_folders() -> list[Path]:
    """The machine's first, and the user's last."""
    env = os.environ.get
    if sys.platform == "win32":
        return [Path(folder) for folder in (env("PROGRAMDATA"), env("APPDATA")) if folder]
    system = [Path(folder) for folder in reversed((env("XDG_CONFIG_DIRS") or "/etc/xdg").split(":"))]
    mac = [Path.home() / "Library/Application Support"] if sys.platform == "darwin" else []
    return [*system, Path("/etc"), *mac, Path(env("XDG_CONFIG_HOME") or Path.home() / ".config")]


def mapping(value: object) -> Values:
    return value if isinstance(value, dict) else {}


def sequence(value: object) -> list[Any]:
    return value if isinstance(value, list) else []


def _pip_files() -> Iterator[Path]:
    env = os.environ.get
    chosen = env("PIP_CONFIG_FILE")
    name = "pip.ini" if sys.platform == "win32" else "pip.conf"
    if chosen == os.devnull:
        return
    *system, user = config_folders() or [Path.home()]
    yield from (folder / "pip" / name for folder in system)
    yield from (Path("/etc") / name, Path.home() / ".pip" / name, Path.home() / "pip" / name, user / "pip" / name)
    yield Path(env("VIRTUAL_ENV") or env("CONDA_PREFIX") or sys.prefix, name)
    if chosen:
        yield Path(chosen)


def _pip_values(text: str) -> Values:
    parser = configparser.RawConfigParser(strict=False)
    parser.read_string(text)
    sections = [name for wanted in ("global", "install") for name in parser if name.strip().lower() == wanted]
    return {key.replace("_", "-"): value for name in sections for key, value in parser[name].items()}


def _uv_files() -> Iterator[Path]:
    """Only the machine's and the user's: a uv.toml in the current folder belongs to some other project."""
    yield from (folder / "uv" / "uv.toml" for folder in config_folders())
    if chosen := os.environ.get("UV_CONFIG_FILE"):
        yield Path(chosen)
