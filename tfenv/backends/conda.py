"""The conda backend: Python and CUDA are conda packages in the prefix itself."""

from __future__ import annotations

from pathlib import Path

from tfenv.backends.base import Needs, PythonJob
from tfenv.install import conda_packages
from tfenv.install.layout import Layout
from tfenv.net.fetch import Store


class CondaBackend:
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
            conda_packages.stage(store, job.incoming, python, self.layout(job.stage, job.choice.python), job.prefix)
