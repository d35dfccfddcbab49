"""Places environments in the cache, each with a note of what it was built for, so that `run` need not ask again."""

from __future__ import annotations

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from tfenv import paths
from tfenv.env import receipt as receipts
from tfenv.install.layout import CLAIM, META
from tfenv.locks.fingerprints import fingerprint


def home() -> Path:
    return paths.absolute(paths.cache_dir() / "tfenv-runs")


def holds(prefix: Path) -> bool:
    return prefix.parent == home()


def every() -> list[Cached]:
    return [Cached(folder) for folder in sorted(home().glob("*")) if receipts.path_of(folder).is_file()]


@dataclass(frozen=True)
class Cached:
    prefix: Path

    @classmethod
    def of(cls, *key: object) -> Cached:
        return cls(home() / fingerprint(key)[:12])

    def is_current(self) -> bool:
        """Whether it is there, and the files that it was built for are as they were."""
        noted = self._noted()
        return bool(noted) and noted["files"] == self.contents(map(Path, noted["files"]))

    def serves(self, needs: str) -> bool:
        return self._noted().get("needs") == needs

    def note(self, needs: str, contents: Mapping[str, str | None]) -> None:
        paths.write_json(self._note, {"needs": needs, "files": dict(contents)})

    def claim(self) -> None:
        """Clearing the cache leaves the files that a script saved in its environment, which are no bar to the next."""
        if self.prefix.is_dir() and not receipts.path_of(self.prefix).exists():
            paths.write(self.prefix / META / CLAIM, "")

    def forget(self) -> None:
        self._note.unlink(missing_ok=True)

    @staticmethod
    def contents(files: Iterable[Path]) -> dict[str, str | None]:
        return {str(file): paths.sha256_of(file) if file.is_file() else None for file in files}

    @property
    def _note(self) -> Path:
        return self.prefix.with_suffix(".json")

    def _noted(self) -> dict[str, Any]:
        try:
            noted = json.loads(self._note.read_bytes())
            receipt = receipts.read(self.prefix)
            is_usable = receipt and receipt.layout(self.prefix).interpreter.exists()
            return {"needs": noted["needs"], "files": dict(noted["files"])} if is_usable else {}
        except (OSError, ValueError, KeyError, TypeError):
            return {}
