"""Written by tfenv. Runs at every start-up, so it is small, silent and never raises. TFENV_NO_HOOK=1 turns it off.

It loads no library: `_tfenv_wiring` does that when TensorFlow is first imported.
"""

import os
import sys


class _Trigger:
    """Finds nothing itself. It waits for a submodule, so that merely looking for TensorFlow loads nothing."""

    done = False

    def find_spec(self, name: str, path: object = None, target: object = None) -> None:
        if not self.done and (name.startswith("tensorflow.") or name == "tensorflow_core"):
            self.done = True
            try:
                import _tfenv_wiring

                _tfenv_wiring.apply()
            except Exception:
                pass


def _drop_user_site() -> None:
    site = sys.modules["site"]
    site.ENABLE_USER_SITE = False  # type: ignore[attr-defined]
    if site.USER_SITE:  # In a venv this runs before the user site is added; elsewhere, after.
        folder = os.path.join(os.path.abspath(site.USER_SITE), "")
        sys.path[:] = [entry for entry in sys.path if not os.path.join(entry, "").startswith(folder)]


def add_dll_folder(folder: str) -> None:
    if os.environ.get("PATH", "").split(os.pathsep)[0] != folder:
        os.environ["PATH"] = folder + os.pathsep + os.environ.get("PATH", "")
    if hasattr(os, "add_dll_directory"):
        os.add_dll_directory(folder)


def _start() -> None:
    sys.meta_path.insert(0, _Trigger())
    _drop_user_site()
    if os.name == "nt":
        # With this set, conda's Python changes the DLL search at the first extension module, and no DLL is found.
        os.environ.pop("CONDA_DLL_SEARCH_MODIFICATION_ENABLE", None)
        folder = os.path.join(sys.base_prefix, "Library", "bin")  # conda's ssl and sqlite3 need it.
        if os.path.isdir(folder):
            add_dll_folder(folder)


if not os.environ.get("TFENV_NO_HOOK"):
    try:
        _start()
    except Exception:
        pass
