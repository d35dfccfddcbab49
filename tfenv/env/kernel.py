"""Registers an environment as a Jupyter kernel of this user, and takes it out again."""

from __future__ import annotations

import json
import os
import re
from pathlib import Path

from tfenv import paths, process
from tfenv.backends.layout import Layout
from tfenv.env import registry
from tfenv.env.state import State
from tfenv.store.failure import engine_error

PACKAGE = "ipykernel"
_INSTALL = """
import json, sys
from ipykernel.kernelspec import install
folder = install(user=True, kernel_name=sys.argv[1], display_name=sys.argv[2])
print(json.dumps(folder))
"""


def register(layout: Layout, release: str) -> str:
    """Returns the kernel's folder."""
    name = registry.name_of(layout.prefix) or ""
    if not re.fullmatch(r"[a-z0-9._-]+", name):
        name = registry.key(layout.prefix)[:8]
    result = process.run(
        [layout.interpreter, "-I", "-c", _INSTALL, f"tfenv-{name}", f"TensorFlow {release} ({layout.prefix.name})"]
    )
    if result.code:
        raise engine_error("the Jupyter kernel", result)
    folder = str(json.loads(result.stdout.splitlines()[-1]))
    # Jupyter activates nothing, so `!pip` in a notebook would be the server's. It fills in ${PATH} at each start.
    search = [os.fspath(entry).replace("$", "$$") for entry in layout.search_path]
    variables = {"PATH": os.pathsep.join([*search, "${PATH}"]), "VIRTUAL_ENV": str(layout.prefix).replace("$", "$$")}
    spec = Path(folder, "kernel.json")
    paths.write_json(spec, json.loads(spec.read_bytes()) | {"env": variables})
    return folder


def after_move(folder: str | None, state: State, layout: Layout) -> str | None:
    """A kernel follows an environment that was moved. That of a copy stays the original's."""
    if not (folder and state.moved_away):
        return None
    unregister(folder, state.moved_away)
    return register(layout, state.receipt.choice.release)


def starts(folder: str | None, prefix: Path) -> bool:
    """Whether the kernel in this folder starts that environment. A copy's receipt names the original's kernel."""
    try:
        python = Path(json.loads(Path(folder or "", "kernel.json").read_bytes())["argv"][0])
    except (OSError, ValueError, LookupError, TypeError):
        return False
    return bool(folder) and prefix in (paths.absolute(python.parent), paths.absolute(python.parent.parent))


def unregister(folder: str | None, prefix: Path) -> None:
    if folder and Path(folder).name.startswith("tfenv-") and starts(folder, prefix):
        paths.delete(Path(folder))
