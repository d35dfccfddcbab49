"""The team file: `tfenv.toml`, or `[tool.tfenv]` in `pyproject.toml`."""

from __future__ import annotations

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from tfenv.errors import InputError, check_format, redact
from tfenv.locks.model import fingerprint
from tfenv.project.requirements import read_requirements
from tfenv.spec.request import Request
from tfenv.target.declared import parse_gpus, read_target
from tfenv.target.model import Target, host_platform, parse_driver, parse_platform
from tfenv.textfile import parse_toml, read_text
from tfenv.wording import suggestion

_KEYS = (
    "format",
    "name",
    "tf",
    "python",
    "backend",
    "packages",
    "requirements",
    "keras",
    "cpu",
    "channels",
    "allow-unsupported",
    "targets",
)
_TARGET_KEYS = ("platform", "driver", "gpus", "glibc", "wsl", "file")
_OTHER_NAMES = {"tensorflow": "tf", "version": "tf", "dependencies": "packages", "with": "packages", "os": "platform"}
MOST_TARGETS = 500


@dataclass(frozen=True, kw_only=True)
class Team:
    path: Path
    request: Request
    targets: tuple[Target, ...]
    name: str | None = None

    @property
    def locks(self) -> Path:
        return self.path.parent / "lockfiles"


def by_platform(targets: Sequence[Target]) -> dict[str, list[Target]]:
    platforms = sorted({target.platform for target in targets})
    return {platform: [target for target in targets if target.platform == platform] for platform in platforms}


def inputs(request: Request, targets: Sequence[Target]) -> str:
    """What one platform's lock depends on. Order, spelling and the machines' names do not count."""
    machines = {
        repr(
            (item.platform, item.driver, sorted({gpu.capability for gpu in item.gpus}), item.glibc, item.avx, item.wsl)
        )
        for item in targets
    }
    return fingerprint([[redact(flag) for flag in request.flags()], sorted(machines)])


def find(folder: Path) -> Team | None:
    if (folder / "tfenv.toml").exists():
        return read(folder / "tfenv.toml")
    project = folder / "pyproject.toml"
    # Somebody else's project file is not ours to parse, or to complain about.
    mentions = project.is_file() and re.search(
        r"(?im)^[\s\[]*tool\s*\.\s*\"?tfenv\b", read_text(project, "project file")
    )
    return read(project) if mentions else None


def read(path: Path) -> Team:
    text = read_text(path, "team file")
    try:
        data = parse_toml(text)
    except ValueError as error:
        hint = 'put versions in straight double quotes, as in driver = "535.104.05"'
        raise InputError("bad-team-file", f"{path} is not valid TOML", found=str(error), hints=[hint]) from None
    try:
        if path.name.lower() == "pyproject.toml" or "tool" in _lowered(data, "the file"):
            data = _lowered(_lowered(data, "the file").get("tool", {}), "tool").get("tfenv")  # type: ignore[assignment]
        return _team(path, data)
    except InputError as error:
        raise InputError(error.cause, f"{path}: {error.message}", found=error.found, hints=error.hints) from None


def _team(path: Path, data: object) -> Team:
    version = _lowered(data, "[tool.tfenv]").get("format", 1)
    if not isinstance(version, int):
        raise InputError("bad-team-file", "format must be a whole number")
    check_format(version, "it")
    values = _checked(data, _KEYS, "the file")
    if not values:
        raise InputError("bad-team-file", "it is empty", hints=['name a release, as in tf = "2.9"'])
    listed = [line for file in _texts(values, "requirements") for line in read_requirements(path.parent / file)]
    channels = [str(path.parent / item) if item.startswith(".") else item for item in _texts(values, "channels")]
    request = Request(
        tf=_text(values, "tf"),
        python=_text(values, "python"),
        backend=_text(values, "backend") or "auto",
        packages=(*_texts(values, "packages"), *listed),
        keras=_text(values, "keras"),
        cpu=_switch(values, "cpu"),
        channels=tuple(channels),
        allow_unsupported=_switch(values, "allow-unsupported"),
    )
    tables = values.get("targets", {})
    if not isinstance(tables, dict) or len(tables) > MOST_TARGETS:
        raise InputError("bad-team-file", f"targets must be up to {MOST_TARGETS} tables, such as [targets.lab]")
    targets = tuple(_target(path.parent, name, table) for name, table in tables.items())
    default = Target(platform=host_platform(), name="any machine")
    return Team(path=path, request=request, targets=targets or (default,), name=_text(values, "name"))


def _target(folder: Path, name: str, table: object) -> Target:
    values = _checked(table, _TARGET_KEYS, f"[targets.{name}]")
    driver = parse_driver(text) if (text := _text(values, "driver")) is not None else None
    platform = parse_platform(text) if (text := _text(values, "platform")) is not None else None
    gpus, glibc = parse_gpus(_texts(values, "gpus")), _text(values, "glibc")
    if glibc is not None and not re.fullmatch(r"2\.\d{1,3}", glibc):
        raise InputError("bad-team-file", f"{glibc!r} is not a glibc version, such as 2.17")
    # The default is not this machine's platform: a team file must mean the same to everybody.
    if file := _text(values, "file"):
        target = read_target(folder / file, driver=driver, gpus=gpus, platform=platform, otherwise="linux-64")
    else:
        target = Target(platform=platform or "linux-64", driver=driver, gpus=gpus)
    return replace(target, name=name, glibc=glibc or target.glibc, wsl=_switch(values, "wsl") or target.wsl)


def _lowered(table: object, where: str) -> dict[str, Any]:
    if not isinstance(table, dict):
        raise InputError("bad-team-file", f"{where} must be a table")
    values = {key.strip().lower().replace("_", "-"): value for key, value in table.items()}
    if len(values) != len(table):
        raise InputError("bad-team-file", f"{where} has one key in two spellings")
    return values


def _checked(table: object, known: Collection[str], where: str) -> dict[str, Any]:
    values = _lowered(table, where)
    for key in values:
        if key not in known:
            hints = suggestion(_OTHER_NAMES.get(key, key), known)
            if key in _KEYS:
                hints = [f"move {key} above the first [targets...] line"]
            elif key in _TARGET_KEYS:
                hints = [f"put {key} under a line such as [targets.lab]"]
            message = f"{where} has an unknown key, {key[:80]!r}"
            raise InputError("bad-team-file", message, hints=[*hints, f"the keys there are {', '.join(known)}"])
    return values


def _text(values: Mapping[str, Any], key: str) -> str | None:
    return _as_text(values[key], key) if key in values else None


def _texts(values: Mapping[str, Any], key: str) -> list[str]:
    value = values.get(key, [])
    return [_as_text(item, key) for item in (value if isinstance(value, list) else [value])]


def _as_text(value: object, key: str) -> str:
    if isinstance(value, bool) or not isinstance(value, str | int) or "\0" in str(value):
        raise InputError("bad-team-file", f"{key} must be text in quotes", found=repr(value)[:80])
    return str(value).strip()


def _switch(values: Mapping[str, Any], key: str) -> bool:
    value = values.get(key, False)
    if not isinstance(value, bool):
        raise InputError("bad-team-file", f"{key} must be true or false, with no quotes", found=repr(value)[:80])
    return value
