"""Written by tfenv. Gives TensorFlow this environment's CUDA, cuDNN, ptxas and libdevice."""

import ctypes
import json
import os
import re
import sys
from typing import Dict

_PARALLELISM = "--xla_gpu_force_compilation_parallelism"

errors: Dict[str, str] = {}  # why a library did not load, for `tfenv verify`


def apply() -> None:
    with open(os.path.splitext(__file__)[0] + ".json", encoding="utf-8") as file:
        config = json.load(file)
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
        # XLA's link step fails when ptxas is newer than the driver, which may not be the one that was there at install.
        serially = bool(config.get("serial_link_below")) and 0 < _driver_cuda() < config["serial_link_below"]
        _point_xla(os.path.normpath(os.path.join(sys.prefix, config["xla"])), serially)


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


def _point_xla(folder: str, serially: bool) -> None:
    flags = os.environ.get("XLA_FLAGS", "").strip()
    if flags and not flags.startswith("-"):  # XLA takes anything else as the name of a file of flags.
        with open(flags) as file:
            flags = file.read().strip()
    flags = re.sub(r"""--xla_gpu_cuda_data_dir=("(\\.|[^"\\])*"|'[^']*'|\S*)\s*""", "", flags)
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
