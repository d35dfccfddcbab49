"""Dotted version numbers, such as a release, a driver or a compute capability."""

from __future__ import annotations

import re


def numbers(version: str) -> tuple[int, ...]:
    """A dotted version in a form that sorts."""
    return tuple(int(part) for part in re.findall(r"\d+", version))


def major(version: str) -> int:
    return numbers(version)[0]


def minor(version: str) -> str:
    """The first two parts of a version: 2.9 for 2.9.3."""
    return ".".join(version.split(".")[:2])


def public(version: str) -> str:
    """A wheel's version without what its builder added: 1.15.5 for 1.15.5+nv22.12."""
    return ".".join(map(str, numbers(version.partition("+")[0])[:3]))
