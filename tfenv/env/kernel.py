"""Registers an environment as a Jupyter kernel of this user, and takes it out again."""

from __future__ import annotations

import json
import re
from pathlib import Path

from tfenv import paths, process
from tfenv.backends.layout import Layout
from tfenv.env import registry, transaction
from tfenv.store.failure import engine_error

PACKAGE = "ipykernel"
_INSTALL = """
import json, sys
from ipykernel.kernelspec import install
print(json.dumps(install(user=True, kernel_name=sys.argv[1], display_name=sys.argv[2])))
"""


def register(layout: Layout, title: str) -> str:
    """Returns the kernel's folder."""
    name = registry.name_of(layout.prefix) or ""
    if not re.fullmatch(r"[a-z0-9._-]+", name):
        name = transaction.key(layout.prefix)[:8]
    result = process.run([layout.interpreter, "-I", "-c", _INSTALL, f"tfenv-{name}", f"{title} ({layout.prefix.name})"])
    if result.code:
        raise engine_error("the Jupyter kernel", result)
    return str(json.loads(result.stdout.splitlines()[-1]))


def unregister(folder: str | None) -> None:
    if folder and Path(folder).name.startswith("tfenv-") and Path(folder, "kernel.json").is_file():
        paths.delete(Path(folder))
