"""Written by tfenv. Gives TensorFlow this environment's CUDA, cuDNN, ptxas and libdevice, and any runtime."""

import ctypes
import importlib.machinery
import json
import os
import re
import sys
from typing import Any, Dict, Optional

_PARALLELISM = "--xla_gpu_force_compilation_parallelism"

errors: Dict[str, str] = {}  # why a library did not load, for `tfenv verify`


class _RuntimeFinder:
    """Attaches the runtime as soon as TensorFlow 1's session module has run."""

    def find_spec(self, name: str, path: Any = None, target: object = None) -> Any:
        if name not in ("tensorflow.python.client.session", "tensorflow_core.python.client.session"):
            return None
        spec: Any = importlib.machinery.PathFinder.find_spec(name, path)
        if spec is not None:
            execute = spec.loader.exec_module

            def execute_and_attach(module: Any) -> None:
                execute(module)
                _attach_runtime(module)

            spec.loader.exec_module = execute_and_attach
        return spec


def apply() -> None:
    # The runtime comes first: the hook hides any failure here, and a Session must not then run on the CPU in silence.
    try:
        config = _settings()
    except (OSError, ValueError):
        if os.path.isdir(os.path.join(os.path.dirname(__file__), "_tfenv_runtime")):
            _arm_runtime()
        raise
    if config.get("runtime"):
        _arm_runtime()
    for name, value in config["variables"].items():
        os.environ.setdefault(name, value)
    libraries = [os.path.normpath(os.path.join(sys.prefix, path)) for path in config["libraries"]]
    if os.name == "nt":
        for folder in sorted({os.path.dirname(path) for path in libraries}):
            if os.path.isdir(folder):
                sys.modules["_tfenv_hook"].add_dll_folder(folder)
    # A library that is already loaded answers to its bare name, so no search, and no other copy, comes into it.
    for path in libraries:
        try:
            ctypes.CDLL(path)
        except OSError as error:
            errors[os.path.basename(path)] = str(error)
    if config["xla"]:
        # TensorFlow 1 aborts on the flag for a serial link, so a runtime gets it apart, and no child inherits it.
        serially = not config.get("runtime") and _must_link_serially(config)
        _point_xla(os.path.normpath(os.path.join(sys.prefix, config["xla"])), serially)


def _settings() -> Dict[str, Any]:
    with open(os.path.splitext(__file__)[0] + ".json", encoding="utf-8") as file:
        return json.load(file)


def _arm_runtime() -> None:
    if not any(isinstance(finder, _RuntimeFinder) for finder in sys.meta_path):
        sys.meta_path.insert(0, _RuntimeFinder())


def _attach_runtime(session_module: Any) -> None:
    """A failure waits for the first Session, since code that only reads a checkpoint or a graph needs no runtime."""
    if getattr(session_module.tf_session, "__version__", "1.").startswith("2."):
        return  # TensorFlow 2 has been installed over the front end, and runs its own graphs.
    try:
        from _tfenv_runtime import front_end, library

        config = _settings()
        runtime = config["runtime"]
        folder = os.path.normpath(os.path.join(sys.prefix, runtime["folder"]))
        settings = library.Settings(folder, runtime["version"], runtime["gpu"], lambda: _runtime_xla_flags(config))
        front_end.attach(session_module, settings)
    except Exception as error:
        text = (
            "tfenv: the runtime of this environment cannot be set up: {}: {}. "
            "Run `tfenv doctor`, or create the environment again.".format(type(error).__name__, error)
        )

        def refuse(self: Any, *arguments: object, **keywords: object) -> None:
            self._session = None  # `__del__` reads it.
            raise RuntimeError(text)

        session_module.BaseSession.__init__ = refuse


def _runtime_xla_flags(config: Dict[str, Any]) -> str:
    flags = _xla_flags()
    if _PARALLELISM not in flags and _must_link_serially(config):
        flags += " " + _PARALLELISM + "=1"
    return flags.strip()


def _must_link_serially(config: Dict[str, Any]) -> bool:
    """XLA's link step fails when ptxas is newer than the driver, which may not be the one that was there at install."""
    limit: Optional[int] = config.get("serial_link_below")
    return limit is not None and 0 < _driver_cuda() < limit


def _driver_cuda() -> int:
    """The newest CUDA that this machine's driver supports, as 11020 for 11.2, or 0. This does not start CUDA."""
    version = ctypes.c_int()
    for name in ["nvcuda.dll"] if os.name == "nt" else ["libcuda.so.1", "/usr/lib/wsl/lib/libcuda.so.1"]:
        try:
            ctypes.CDLL(name).cuDriverGetVersion(ctypes.byref(version))
        except (OSError, AttributeError):
            continue
        break
    return version.value


def _xla_flags() -> str:
    flags = os.environ.get("XLA_FLAGS", "").strip()
    if flags and not flags.startswith("-"):  # XLA takes anything else as the name of a file of flags.
        with open(flags) as file:
            flags = file.read().strip()
    return flags


def _point_xla(folder: str, serially: bool) -> None:
    flags = re.sub(r"""--xla_gpu_cuda_data_dir=("(\\.|[^"\\])*"|'[^']*'|\S*)\s*""", "", _xla_flags())
    quoted = re.sub(r'(["\\])', r"\\\1", folder.replace(os.sep, "/"))
    if serially and _PARALLELISM not in flags:
        flags += " " + _PARALLELISM + "=1"
    flags = '{} --xla_gpu_cuda_data_dir="{}"'.format(flags.strip(), quoted).strip()
    os.environ["XLA_FLAGS"] = flags
    if os.name == "nt":
        # TensorFlow would get the variable in the ANSI code page, and yet opens files by their names in UTF-8.
        ctypes.CDLL("ucrtbase")._putenv(b"XLA_FLAGS=" + flags.encode("utf-8"))
    # In the CUDA 11 releases a ptxas on PATH beats that flag.
    tools, search = os.path.join(folder, "bin"), os.environ.get("PATH", os.defpath).split(os.pathsep)
    os.environ["PATH"] = os.pathsep.join([tools] + [entry for entry in search if entry != tools])
