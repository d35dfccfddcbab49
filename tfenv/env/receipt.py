"""The receipt: it marks a folder as a finished environment that tfenv made."""

from __future__ import annotations

import json
import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeVar

from tfenv import __version__, backends, paths
from tfenv.env import migrations
from tfenv.errors import InputError, check_format
from tfenv.install.integrity import Baseline, Scrutiny
from tfenv.install.layout import META, RECEIPT, Layout
from tfenv.locks import files
from tfenv.locks.fingerprints import CHOICE_KEYS, choice_form
from tfenv.locks.model import Lock, check_choice
from tfenv.resolve.plan import Choice
from tfenv.textfile import read_text

T = TypeVar("T")
FORMAT = 2


@dataclass(frozen=True, kw_only=True)
class Receipt:
    choice: Choice
    content: str  # the fingerprint of the lock that was installed
    sealed_ns: int  # a file that is no newer than this has not been edited
    prefix: str | None = None  # where it was built: its scripts hold that path
    files: Mapping[str, str] = field(default_factory=dict)  # tfenv's own, beside the packages, each with a digest
    source: str | None = None  # the folder of the lock, if the user gave one
    project: str | None = None  # the folder whose files it was made from
    inputs: str | None = None  # the lock's fingerprint of what it was made from
    groups: tuple[str, ...] = ()
    excused: tuple[str, ...] = ()  # files that a package's own record misdescribes
    edited: tuple[str, ...] = ()  # the packages' files that differed when it was sealed
    libraries: tuple[str, ...] = ()  # the shared libraries as they were then
    folders: Mapping[str, str] = field(default_factory=dict)  # a digest of each folder that is installed as a copy
    wiring: Mapping[str, str] = field(default_factory=dict)  # a digest of each of its files, as tfenv wrote it
    verification: str = "skipped"
    kernel: str | None = None
    outdated: bool = False  # an earlier release built it, and the next sync brings it up to date

    def layout(self, prefix: Path) -> Layout:
        return backends.of(self.choice).layout(prefix, self.choice.python)

    def baseline(self, scrutiny: Scrutiny) -> Baseline:
        return Baseline(
            scrutiny=scrutiny,
            checked_ns=self.sealed_ns,
            libraries=frozenset(self.libraries),
            edited=frozenset(self.edited),
            excused=frozenset(self.excused),
        )


def path_of(prefix: Path) -> Path:
    return prefix / META / RECEIPT


def lock_of(prefix: Path) -> Lock | None:
    """The lock that the environment was made from, unless that is gone or damaged."""
    path = files.in_folder(prefix / META)
    try:
        return files.read(path) if path else None
    except InputError as error:
        if error.cause == "format-too-new":
            raise
        return None


def dumps(receipt: Receipt) -> bytes:
    data = {"format": FORMAT, "tfenv": __version__, **vars(receipt), "choice": choice_form(receipt.choice)}
    return json.dumps(data, indent=1).encode() + b"\n"


def note_verification(prefix: Path, status: str) -> None:
    """Change that one value. Call it while the prefix is held."""
    path = path_of(prefix)
    paths.write_json(path, json.loads(read_text(path, "receipt")) | {"verification": status})


def read(prefix: Path) -> Receipt | None:
    path = path_of(prefix)
    if not path.is_file():
        return None
    try:
        data = json.loads(read_text(path, "receipt"))
        check_format(data["format"], path, FORMAT)
        return _receipt(data, prefix)
    except (ValueError, KeyError, TypeError, RecursionError) as error:
        hint = f"save anything of your own in {prefix}, delete the folder, and create it again"
        raise InputError(
            "receipt-damaged", f"tfenv's record of the environment, {path}, is damaged", found=str(error), hints=[hint]
        ) from None


def _receipt(data: Mapping[str, Any], prefix: Path) -> Receipt:
    chosen = _required(data, "choice", dict)
    for key in CHOICE_KEYS:
        _optional(chosen, key, bool if key == "legacy_keras" else str)
    choice = Choice(**{key: chosen[key] for key in CHOICE_KEYS if key in chosen})
    check_choice(choice)
    data = migrations.converted(data, backends.of(choice).layout(prefix, choice.python))
    own = _required(data, "files", dict)
    _texts({"files": list(own.values())}, "files")
    if not all(paths.stays_inside(path) and path == os.path.normpath(path) for path in own):
        raise ValueError('"files" names something outside the environment')
    return Receipt(
        choice=choice,
        content=_required(data, "content", str),
        sealed_ns=_required(data, "sealed_ns", int),
        prefix=_optional(data, "prefix", str),
        files=own,
        source=_optional(data, "source", str),
        project=_optional(data, "project", str),
        inputs=_optional(data, "inputs", str),
        groups=_texts(data, "groups"),
        excused=_texts(data, "excused"),
        edited=_texts(data, "edited"),
        libraries=_texts(data, "libraries"),
        folders=_optional(data, "folders", dict) or {},
        wiring=_optional(data, "wiring", dict) or {},
        outdated=_optional(data, "outdated", bool) or False,
        verification=_optional(data, "verification", str) or "skipped",
        kernel=_optional(data, "kernel", str),
    )


def _optional(data: Mapping[str, Any], key: str, kind: type[T]) -> T | None:
    return None if data.get(key) is None else _required(data, key, kind)


def _required(data: Mapping[str, Any], key: str, kind: type[T]) -> T:
    value = data.get(key)
    if not isinstance(value, kind) or "\0" in str(value):
        raise ValueError(f'"{key}" is missing, or of the wrong kind')
    return value


def _texts(data: Mapping[str, Any], key: str) -> tuple[str, ...]:
    return tuple(_required({key: item}, key, str) for item in _optional(data, key, list) or ())
