"""The pip backend: a venv on a Python outside it, with CUDA from NVIDIA's wheels."""

from __future__ import annotations

import os
from pathlib import Path

from tfenv.backends.base import Needs, PythonJob
from tfenv.engines import uv
from tfenv.engines.failure import engine_error
from tfenv.install.layout import Layout
from tfenv.net.fetch import Store


class PipBackend:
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


def _point_at_prefix(scripts: Path, detour: Path) -> None:
    """uv's activation scripts name the stage, which is inside the prefix. Cutting off its end keeps their quoting."""
    tail = os.fsencode(f"{os.sep}{detour}")
    for script in scripts.glob("activate*"):
        text = script.read_bytes()
        for spelling in (tail, tail.replace(b"\\", b"\\\\"), tail.replace(b"\\", b"/")):
            text = text.replace(spelling, b"")
        script.write_bytes(text)
