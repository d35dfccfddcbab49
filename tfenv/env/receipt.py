"""The receipt: written last, it marks a folder as a finished environment that tfenv made."""

from __future__ import annotations

import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass, fields
from pathlib import Path
from typing import Any

from tfenv import __version__, paths
from tfenv.backends.layout import META, Layout, distributions
from tfenv.errors import InputError, check_format
from tfenv.locks.model import FILE_NAMES
from tfenv.resolve.plan import Choice
from tfenv.textfile import read_text

FORMAT = 1


@dataclass(frozen=True, kw_only=True)
class Receipt:
    choice: Choice
    content: str  # the fingerprint of the lock that was installed
    source: str | None  # the folder of that lock, if the user gave one
    sealed_ns: int  # a file that is no newer than this has not been edited
    packages: tuple[str, ...]  # the names in that lock
    distributions: Mapping[str, str]  # the Python distributions that they gave, with versions
    entries: tuple[str, ...]  # the prefix's top-level names
    excused: tuple[str, ...] = ()  # files that a package's own record misdescribes
    serial_link: bool = False
    verification: str = "skipped"
    kernel: str | None = None

    def layout(self, prefix: Path) -> Layout:
        return Layout.planned(prefix, self.choice.python, conda=self.choice.backend == "conda")

    def lock_path(self, prefix: Path) -> Path:
        return prefix / META / FILE_NAMES[self.choice.backend]

    def added_by_hand(self, prefix: Path) -> list[str]:
        return [name for name in distributions([self.layout(prefix).site_packages]) if name not in self.distributions]


def path_of(prefix: Path) -> Path:
    return prefix / META / "receipt.json"


def write(prefix: Path, receipt: Receipt) -> None:
    paths.write_json(path_of(prefix), {"format": FORMAT, "tfenv": __version__, **asdict(receipt)})


def read(prefix: Path) -> Receipt | None:
    path = path_of(prefix)
    if not path.is_file():
        return None
    try:
        data = json.loads(read_text(path, "receipt"))
        check_format(data["format"], path, FORMAT)
        values: dict[str, Any] = _known(Receipt, data) | {
            key: tuple(data[key]) for key in ("packages", "entries", "excused")
        }
        values["choice"] = Choice(**_known(Choice, data["choice"]))
        return Receipt(**values)
    except (ValueError, KeyError, TypeError) as error:
        hint = f"save anything of your own in {prefix}, delete the folder, and create it again"
        raise InputError("receipt-damaged", f"the receipt {path} is damaged", found=repr(error), hints=[hint]) from None


def _known(model: Any, data: Mapping[str, Any]) -> dict[str, Any]:
    return {field.name: data[field.name] for field in fields(model) if field.name in data}
