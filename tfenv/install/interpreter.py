"""The Python under a pip-backend environment: a suitable one on the machine, else conda-forge's in the data folder."""

from __future__ import annotations

import json
import os
import sys
import time
from collections.abc import Collection, Sequence
from contextlib import suppress
from itertools import chain, count
from pathlib import Path

from tfenv import mutex, paths, process, progress, trees
from tfenv.engines import uv
from tfenv.install import conda_packages, copies, integrity, records, seals
from tfenv.install.integrity import Baseline, Deviation, Scrutiny
from tfenv.install.layout import META, WINDOWS, Layout
from tfenv.locks.fingerprints import fingerprint
from tfenv.locks.package import CONDA, Package
from tfenv.net.fetch import Store
from tfenv.wording import some

# 64-bit CPython with the usual modules. It fails on a free-threaded or debug build, which TensorFlow has no wheels for.
_SUITABLE = """
import bz2, ctypes, sqlite3, ssl, sys, sysconfig
assert sys.implementation.name == "cpython" and sys.maxsize > 2**32 and sys.version_info.releaselevel == "final"
assert not sysconfig.get_config_var("Py_GIL_DISABLED") and not hasattr(sys, "gettotalrefcount")
if sys.platform == "win32":
    ctypes.WinDLL("msvcp140.dll"), ctypes.WinDLL("msvcp140_1.dll"), ctypes.WinDLL("vcruntime140_1.dll")
"""


def own(python: str) -> Layout:
    return Layout.planned(paths.data_dir() / "pythons" / python, python, conda=True)


def find(store: Store, python: str) -> Path | None:
    """A Python that is ready for use. On Windows it must have the Visual C++ runtime, as conda-forge's does."""
    if _is_installed(own(python)) and _is_unedited(own(python)):
        return own(python).interpreter
    running = Path(getattr(sys, "_base_executable", sys.executable)).resolve()
    if python == "{}.{}".format(*sys.version_info) and _is_suitable(running):
        return running
    result = uv.run(store.cache, "python", "find", "--system", "--no-project", "--resolve-links", f"cpython{python}")
    found = Path(result.stdout.strip())
    return found if not result.code and _is_suitable(found) else None


def find_build(python: str, needed: Sequence[Package]) -> Path | None:
    """The Python that was installed from exactly these packages."""
    layout = _place_for(python, needed)
    return layout.interpreter if _is_installed(layout) else None


def install(store: Store, python: str, needed: Sequence[Package]) -> Path:
    waiting = f"Waiting for another tfenv run that is installing Python {python}"
    with mutex.exclusive(paths.data_dir() / "locks" / f"python-{python}.lock", waiting):
        layout = _place_for(python, needed)
        if not _is_installed(layout):
            conda_packages.check_prefix(layout.prefix, "TFENV_DATA_DIR")
            with progress.step(f"Installing Python {python} from conda-forge in {layout.prefix}"):
                linked = seals.link_checked(
                    store, needed, layout, lambda: conda_packages.install(store, needed, layout.prefix)
                )
            _seal(layout, [item.filename for item in needed], linked.excused)
    return layout.interpreter


def under(interpreter: Path, python: str) -> Layout | None:
    """tfenv's own Python that a venv's runs on, if it is one."""
    prefix = paths.absolute(interpreter).parent.parent
    layout = Layout.planned(prefix, python, conda=True)
    return layout if prefix.parent == paths.absolute(own(python).prefix.parent) and _is_installed(layout) else None


def edits_in(layout: Layout) -> list[Deviation]:
    """How one of tfenv's Pythons differs from its packages."""
    try:
        data = json.loads(_note(layout).read_bytes())
        baseline = Baseline(
            scrutiny=Scrutiny.TOUCHED,
            checked_ns=int(data.get("checked_ns", 0)),
            libraries=frozenset(data.get("libraries", ())),
            excused=frozenset(data.get("excused", ())),
        )
    except (ValueError, TypeError, AttributeError):
        baseline = Baseline(scrutiny=Scrutiny.ALL)
    from_conda = [record for record in records.read(layout) if record.manager == CONDA]
    return integrity.deviations(layout.prefix, [(record, baseline) for record in from_conda])


def _seal(layout: Layout, filenames: Sequence[str], excused: Collection[str]) -> None:
    """Every venv on this Python would see an edit to it, so its files are read-only."""
    linked = records.read(layout)
    files = trees.reachable(layout.prefix, records.paths_of(linked))
    copies.detach(layout.prefix, files, layout.prefix)
    templates = f"venv{os.sep}scripts"  # venv copies these with their permissions.
    for path in files:
        file = layout.prefix / path
        if templates not in path and not path.endswith(".pyc") and file.is_file() and not file.is_symlink():
            copies.protect(os.fspath(file))
    note = {"format": 1, "packages": filenames, "checked_ns": time.time_ns(), "excused": sorted(excused)}
    paths.write_json(_note(layout), note | {"libraries": sorted(integrity.library_marks(layout.prefix, linked))})


def _place_for(python: str, needed: Sequence[Package]) -> Layout:
    """The first build of a version takes its plain name.

    Environments run on it, so another build goes beside it. So does a fresh copy of one that has been edited.
    """
    filenames = sorted(package.filename for package in needed)
    build = f"{python}-{fingerprint(filenames)[:8]}"
    for name in chain([python, build], (f"{build}-{number}" for number in count(2))):
        layout = Layout.planned(own(python).prefix.with_name(name), python, conda=True)
        try:
            is_this_build = sorted(json.loads(_note(layout).read_bytes())["packages"]) == filenames
        except FileNotFoundError:
            break
        except (ValueError, KeyError, TypeError):
            continue
        if is_this_build and (not _is_installed(layout) or _is_unedited(layout)):
            break
    return layout


def _is_unedited(layout: Layout) -> bool:
    if edits := edits_in(layout):
        progress.warn(f"not using the Python in {layout.prefix}, where {some(map(str, edits), 3)}")
        return False
    with suppress(OSError, ValueError, KeyError, TypeError):
        note = json.loads(_note(layout).read_bytes())
        if "checked_ns" not in note:  # It was never sealed.
            _seal(layout, note["packages"], ())
    return True


def _note(layout: Layout) -> Path:
    return layout.meta / "python.json"


def _is_installed(layout: Layout) -> bool:
    return _note(layout).is_file() and layout.interpreter.is_file()


def _is_suitable(interpreter: Path) -> bool:
    """Not another environment's Python, which may be deleted, nor the Microsoft Store's, which redirects writes."""
    prefix = interpreter.parent if WINDOWS else interpreter.parent.parent
    store_app = sys.platform == "win32" and "windowsapps" in os.fspath(interpreter).lower()
    if store_app or any((prefix / sign).exists() for sign in ("conda-meta", META, "pyvenv.cfg")):
        return False
    return not process.run([interpreter, "-I", "-c", _SUITABLE], timeout=30).code
