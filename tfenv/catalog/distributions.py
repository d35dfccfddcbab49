"""The names under which TensorFlow is published. Each installs the `tensorflow` package."""

from __future__ import annotations

from functools import cache
from typing import Any

from tfenv.catalog import recipes


def names() -> tuple[str, ...]:
    """Of two that are installed together, the earlier is the one that tells what the environment can do."""
    return tuple(recipes.table("distributions"))


def is_tensorflow(name: str | None) -> bool:
    return name in _from_indexes()


def means_cpu(name: str) -> bool:
    """Whether asking for TensorFlow by this name is asking for the CPU."""
    return bool(recipes.table("distributions")[name].get("means_cpu"))


def means_gpu(name: str) -> bool:
    return bool(recipes.table("distributions")[name].get("means_gpu"))


def aliases(chosen: str, platform: str) -> list[str]:
    """The other names that the chosen distribution answers to. One that it may itself depend on is no alias."""
    return [
        name for name, row in _from_indexes().items() if name != chosen and platform not in row.get("implements", ())
    ]


@cache
def _from_indexes() -> dict[str, dict[str, Any]]:
    return {name: row for name, row in recipes.table("distributions").items() if not row.get("only_as_wheel")}
