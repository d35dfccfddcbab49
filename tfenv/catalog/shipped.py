"""The index of the locks that tfenv ships."""

from __future__ import annotations

import json
from functools import cache
from typing import Any

from tfenv.paths import shipped


def lock_key(release: str, platform: str, stack: str) -> str:
    """The folder of a shipped lock, below `lockfiles/`."""
    return f"{release}/{platform}/{stack}"


@cache
def shipped_locks() -> dict[str, dict[str, Any]]:
    """The TensorFlow version, Python and size of each shipped lock, readable without parsing any."""
    index: dict[str, dict[str, Any]] = json.loads((shipped("lockfiles") / "index.json").read_text(encoding="utf-8"))
    return index
