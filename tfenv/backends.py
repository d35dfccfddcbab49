"""The two ways to make an environment, behind one Protocol. Outside this module, nothing asks which one it has."""

from __future__ import annotations

import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from tfenv.engines import uv
from tfenv.engines.failure import engine_error
from tfenv.install import conda_packages, unpacking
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


class CondaBackend:
    """Python and CUDA are conda packages in the prefix itself."""

    needs_base_python = False

    def needs(self, python: str) -> Needs:
        return Needs(conda=(conda_packages.python_spec(python), "pip"))

    def layout(self, prefix: Path, python: str) -> Layout:
        return Layout.planned(prefix, python, conda=True)

    def check_prefix(self, prefix: Path) -> None:
        conda_packages.check_prefix(prefix, "--prefix")

    def stage_python(self, store: Store, job: PythonJob) -> None:
        if job.incoming:
            python = next(package for package in job.locked if package.name == "python")
            if any(package.subdir == "noarch" for package in job.incoming):
                unpacking.provide(store, [python])  # py-rattler needs it in order to place those.
            conda_packages.stage(store, job.incoming, python, self.layout(job.stage, job.choice.python), job.prefix)


class PipBackend:
    """A venv on a Python outside it, with CUDA from NVIDIA's wheels."""

    needs_base_python = True

    def needs(self, python: str) -> Needs:
        return Needs(wheels=("pip",))

    def layout(self, prefix: Path, python: str) -> Layout:
        return Layout.planned(prefix, python, conda=False)

    def check_prefix(self, prefix: Path) -> None:
        """A venv can be anywhere."""

    def stage_python(self, store: Store, job: PythonJob) -> None:
        if job.base_python is None:
            return
        options = ("--no-project", "--allow-existing", "--prompt", job.choice.default_name)
        result = uv.run(store.cache, "venv", *options, "--python", job.base_python, job.stage)
        if result.code:
            raise engine_error("a virtual environment", result)
        (job.stage / ".lock").touch()  # uv makes it at its first use of the environment, and then nobody would own it.
        _point_at_prefix(self.layout(job.stage, job.choice.python).scripts, job.stage.relative_to(job.prefix))


def of(choice: Choice) -> Backend:
    return CondaBackend() if choice.backend == "conda" else PipBackend()


def _point_at_prefix(scripts: Path, detour: Path) -> None:
    """uv's activation scripts name the stage, which is inside the prefix. Cutting off its end keeps their quoting."""
    tail = os.fsencode(f"{os.sep}{detour}")
    for script in scripts.glob("activate*"):
        text = script.read_bytes()
        for spelling in (tail, tail.replace(b"\\", b"\\\\"), tail.replace(b"\\", b"/")):
            text = text.replace(spelling, b"")
        script.write_bytes(text)
