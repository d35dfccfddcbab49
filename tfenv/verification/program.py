"""A project's entry points, and what each needs of the environment, as they were read from its code."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import Enum, IntEnum, auto
from pathlib import Path


class Rank(IntEnum):
    MAIN = auto()
    NAMED = auto()  # by the README or the project's metadata, or one of several that are alike
    OTHER = auto()


class Sort(Enum):
    MODULE = auto()  # It has to be imported.
    NAME = auto()  # a dotted name inside a module
    PROGRAM = auto()
    INSTALLED = auto()  # one of the project's own packages, which is looked for but never imported
    SYNTAX = auto()  # a file that the environment's Python has to compile
    FLAG = auto()  # a name that the code gives a flag, which absl must not have taken
    # These need no environment to be judged.
    PYTHON_2 = auto()
    UNREADABLE = auto()
    UNBUILT = auto()  # a module that the project has to compile or generate


@dataclass(frozen=True, kw_only=True)
class Need:
    sort: Sort
    name: str
    site: str  # the file and line
    is_certain: bool  # It is met as the entry point starts, and not only in a function or under a condition.


@dataclass(frozen=True, kw_only=True)
class EntryPoint:
    name: str
    command: tuple[str, ...]
    folder: str = ""  # where the command is run, from the root
    rank: Rank
    needs: tuple[Need, ...]
    framework: str | None = None  # the other framework that it is a port to, for which it is not checked


@dataclass(frozen=True, kw_only=True)
class Program:
    root: Path
    entry_points: tuple[EntryPoint, ...] = ()  # the main one first
    variables: Mapping[str, str] = field(default_factory=dict)  # with which the code picks its Keras
    peers: tuple[str, ...] = ()  # the entry points that could each be the main one, where nothing tells which is
    example_names: tuple[str, ...] = ()  # of TensorFlow's and Keras's, that the README's example calls

    def needs(self, *sorts: Sort, down_to: Rank = Rank.OTHER) -> list[Need]:
        checked = [entry for entry in self.entry_points if entry.rank <= down_to and not entry.framework]
        return [need for entry in checked for need in entry.needs if need.sort in sorts]
