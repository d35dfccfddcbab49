"""Registers an environment as a Jupyter kernel of this user, and takes it out again."""

from __future__ import annotations

import json
import os
import re
from itertools import chain, count
from pathlib import Path

from tfenv import paths, process, progress
from tfenv.engines.failure import engine_error
from tfenv.env import registry
from tfenv.env.state import State
from tfenv.install.layout import Layout

PACKAGE = "ipykernel"
_SPEC = "kernel.json"
_KEYS = {"argv", "display_name", "language", "metadata", "env", "kernel_protocol_version"}
_ARGUMENTS = {"-Xfrozen_modules=off", "-m", "ipykernel", "ipykernel_launcher", "-f", "{connection_file}"}
_INSTALL = """
import json, sys
from ipykernel.kernelspec import install
folder = install(user=True, kernel_name=sys.argv[1], display_name=sys.argv[2])
print(json.dumps(folder))
"""


def register(layout: Layout, release: str, *, force: bool = False) -> str:
    """Returns the kernel's folder. One that the user has edited stays as it is, unless `force` is given."""
    prefix = layout.prefix
    key = registry.key(prefix)[:8]
    name = registry.name_of(prefix) or ""
    if not re.fullmatch(r"[a-z0-9._-]+", name):
        name = key
    # ipykernel deletes whatever has the name that it is given, so it gets a spare one.
    title = f"TensorFlow {release} ({prefix.name})"
    result = process.run([layout.interpreter, "-I", "-c", _INSTALL, f"tfenv-new-{key}", title])
    if result.code:
        raise engine_error("the Jupyter kernel", result)
    draft = Path(json.loads(result.stdout.splitlines()[-1]))
    # Jupyter activates nothing, so `!pip` in a notebook would be the server's. It fills in ${PATH} at each start.
    search = [_escaped(entry) for entry in layout.search_path]
    variables = {"PATH": os.pathsep.join([*search, "${PATH}"]), "VIRTUAL_ENV": _escaped(prefix)}
    paths.write_json(draft / _SPEC, json.loads((draft / _SPEC).read_bytes()) | {"env": variables})

    folder = _folder_for(prefix, draft.with_name(f"tfenv-{name}"))
    if os.path.lexists(folder) and not (force or _is_unedited(folder, prefix)):
        progress.warn(f"the kernel {folder} has been edited, so it stays as it is; --force replaces it")
        paths.delete(draft)
    else:
        paths.delete(folder)
        draft.rename(folder)
    return str(folder)


def after_move(folder: str | None, state: State, layout: Layout) -> str | None:
    """A kernel follows an environment that was moved. That of a copy stays the original's."""
    # The receipt may have come with somebody's folder. The registry is the user's own.
    if not (state.moved_away and registry.knows(state.moved_away) and starts(folder, state.moved_away)):
        return None
    unregister(folder, state.moved_away)
    return register(layout, state.receipt.choice.release)


def starts(folder: str | None, prefix: Path) -> bool:
    """Whether the kernel in this folder starts that environment. A copy's receipt names the original's kernel."""
    try:
        python = Path(json.loads(Path(folder or "", _SPEC).read_bytes())["argv"][0])
    except (OSError, ValueError, LookupError, TypeError):
        return False
    return bool(folder) and prefix in (paths.absolute(python.parent), paths.absolute(python.parent.parent))


def unregister(folder: str | None, prefix: Path) -> None:
    if not (folder and Path(folder).name.startswith("tfenv-") and starts(folder, prefix)):
        return
    if _is_unedited(Path(folder), prefix):
        paths.delete(Path(folder))
    else:
        progress.warn(f"the kernel {folder} has been edited, so it stays; it no longer starts")


def _folder_for(prefix: Path, usual: Path) -> Path:
    """A kernel that starts something else keeps its name."""
    names = chain([usual], (usual.with_name(f"{usual.name}-{number}") for number in count(2)))
    return next(folder for folder in names if not os.path.lexists(folder) or starts(str(folder), prefix))


def _is_unedited(folder: Path, prefix: Path) -> bool:
    """Whether the kernel holds only what ipykernel and tfenv write, in any of their releases."""
    try:
        spec = json.loads((folder / _SPEC).read_bytes())
        variables = spec.get("env", {})
        search = variables.get("PATH", "${PATH}").split(os.pathsep)
        return (
            not (paths.is_link(folder) or paths.is_link(folder / _SPEC))
            and all(item.name == _SPEC or item.name.startswith("logo-") for item in folder.iterdir())
            and spec.keys() <= _KEYS
            and set(spec["argv"][1:]) <= _ARGUMENTS
            and bool(re.fullmatch(rf"TensorFlow [\d.]+ \({re.escape(prefix.name)}\)", spec["display_name"]))
            and variables.keys() <= {"PATH", "VIRTUAL_ENV"}
            and all(entry == "${PATH}" or entry.startswith(_escaped(prefix)) for entry in search)
        )
    except (OSError, ValueError, LookupError, TypeError, AttributeError):
        return False


def _escaped(path: Path) -> str:
    return os.fspath(path).replace("$", "$$")
