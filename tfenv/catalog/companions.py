"""The packages that must match the TensorFlow release, from `recipes/companions.toml`."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache

from tfenv.catalog import recipes
from tfenv.dotted import numbers


@dataclass(frozen=True, kw_only=True)
class Companion:
    """One package, as it is beside one release."""

    name: str
    limit: str | None  # None: no version of it works; empty: any does
    needs: str | None  # a requirement that it does not declare
    ops: str | None  # Python that loads its compiled operations
    instead: str | None
    keras: str | None
    not_on: tuple[str, ...]
    wheels_end: Mapping[str, str]  # by platform, the last release for which it has a wheel there


@cache
def of(release: str, legacy_keras: bool = False) -> dict[str, Companion]:
    found = {}
    for name, row in recipes.table("companions").items():
        limit = _reached(row["limits"], release)
        if limit is None:
            limit = row.get("before", "")
        if legacy_keras:
            limit = row.get("with_keras_2", limit)
        found[name] = Companion(
            name=name,
            limit=None if limit == "none" else limit.format(release=release),
            needs=_reached(row.get("needs", {}), release),
            ops=row.get("ops") if numbers(release) >= numbers(row.get("ops_from", "0")) else None,
            instead=row.get("instead"),
            keras=row.get("keras"),
            not_on=tuple(row.get("not_on", ())),
            wheels_end=row.get("wheels_end", {}),
        )
    return found


def _reached(rows: Mapping[str, str], release: str) -> str | None:
    reached = [start for start in rows if numbers(start) <= numbers(release)]
    return rows[max(reached, key=numbers)] if reached else None
