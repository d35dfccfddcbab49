"""What every backend provides. Outside this package, nothing asks which backend it has."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from tfenv.install.layout import Layout
from tfenv.locks.package import Package
from tfenv.net.fetch import Store
from tfenv.resolve.plan import Choice


@dataclass(frozen=True, kw_only=True)
class Needs:
    """What a lock must hold for the environment to have its Python and pip."""

    conda: tuple[str, ...] = ()
    wheels: tuple[str, ...] = ()


@dataclass(frozen=True, kw_only=True)
class PythonJob:
    """The part of a change that comes before the wheels, which need a Python to be installed for."""

    choice: Choice
    prefix: Path
    stage: Path  # where to put the files; they are moved to `prefix` afterwards
    incoming: Sequence[Package]  # conda packages to link
    locked: Sequence[Package]  # all the conda packages of the lock
    base_python: Path | None  # given when the environment needs a new link to it


class Backend(Protocol):
    @property
    def needs_base_python(self) -> bool:
        """Whether the environment runs on a Python outside itself and its lock."""

    def needs(self, python: str) -> Needs: ...

    def layout(self, prefix: Path, python: str) -> Layout: ...

    def check_prefix(self, prefix: Path) -> None:
        """Raise InputError if no environment can be made there."""

    def stage_python(self, store: Store, job: PythonJob) -> None: ...
