"""Written by tfenv. Runs at every start-up, so it is small, silent and never raises. TFENV_NO_HOOK=1 turns it off.

It loads no library: `_tfenv_wiring` does that when TensorFlow is first imported.
"""

import os
import sys

TYPE_CHECKING = False  # typing is slow to import
if TYPE_CHECKING:
    from typing import Any


class _Trigger:
    """Finds nothing itself. It waits for a submodule, so that merely looking for TensorFlow loads nothing."""

    done = False

    def find_spec(self, name: str, path: object = None, target: object = None) -> None:
        if name == "matplotlib.backends":
            try:
                _plot_without_display(sys.modules["matplotlib"])
            except Exception:
                pass
        elif not self.done and (name.startswith("tensorflow.") or name == "tensorflow_core"):
            self.done = True
            try:
                import _tfenv_wiring

                _tfenv_wiring.apply()
            except Exception:
                pass


def _plot_without_display(matplotlib: "Any") -> None:
    """Before 3.0, Matplotlib opens Tk or Qt whether or not there is a display."""
    if sys.platform != "linux" or any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "MPLBACKEND"))):
        return
    if int(matplotlib.__version__.split(".")[0]) >= 3:
        return
    has_own_settings = os.path.basename(os.path.dirname(matplotlib.matplotlib_fname())) != "mpl-data"
    if not has_own_settings and matplotlib.rcParams["backend"] == matplotlib.rcParamsOrig["backend"]:
        matplotlib.rcParams["backend"] = "agg"


def _drop_user_site() -> None:
    site = sys.modules["site"]
    site.ENABLE_USER_SITE = False  # type: ignore[attr-defined]
    if site.USER_SITE:  # In a venv this runs before the user site is added; elsewhere, after.
        folder = os.path.join(os.path.abspath(site.USER_SITE), "")
        sys.path[:] = [entry for entry in sys.path if not os.path.join(entry, "").startswith(folder)]


def _report_fault() -> None:
    """Tells `tfenv run` of the exception that ended the program."""
    try:
        if hasattr(sys, "last_value"):
            import _tfenv_fault

            _tfenv_fault.report(os.environ["TFENV_FAULT_FILE"], sys.last_value)
    except Exception:
        pass


def add_dll_folder(folder: str) -> None:
    if os.environ.get("PATH", "").split(os.pathsep)[0] != folder:
        os.environ["PATH"] = folder + os.pathsep + os.environ.get("PATH", "")
    if hasattr(os, "add_dll_directory"):
        os.add_dll_directory(folder)


def _start() -> None:
    sys.meta_path.insert(0, _Trigger())
    _drop_user_site()
    if "TFENV_FAULT_FILE" in os.environ:
        import atexit

        atexit.register(_report_fault)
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
