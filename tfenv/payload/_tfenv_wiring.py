"""Written by tfenv. Gives TensorFlow this environment's CUDA, cuDNN, ptxas and libdevice."""

import ctypes
import json
import os
import re
import sys
from typing import Dict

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
        flags = config["xla_flags"]
        # XLA's link step fails when ptxas is newer than the driver, which may not be the one that was there at install.
        if config.get("serial_link_below") and 0 < _driver_cuda() < config["serial_link_below"]:
            flags["--xla_gpu_force_compilation_parallelism"] = "1"
        _point_xla(os.path.normpath(os.path.join(sys.prefix, config["xla"])), flags)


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


def _point_xla(folder: str, extra: Dict[str, str]) -> None:
    flags = os.environ.get("XLA_FLAGS", "").strip()
    if flags and not flags.startswith("-"):  # XLA takes anything else as the name of a file of flags.
        with open(flags) as file:
            flags = file.read().strip()
    flags = re.sub(r"""--xla_gpu_cuda_data_dir=("(\\.|[^"\\])*"|'[^']*'|\S*)\s*""", "", flags)
    quoted = re.sub(r'(["\\])', r"\\\1", folder.replace(os.sep, "/"))
    added = [name + "=" + value for name, value in extra.items() if name not in flags]
    os.environ["XLA_FLAGS"] = " ".join(
        filter(None, [flags.strip(), *added, '--xla_gpu_cuda_data_dir="' + quoted + '"'])
    )
    # In the CUDA 11 releases a ptxas on PATH beats that flag.
    tools, search = os.path.join(folder, "bin"), os.environ.get("PATH", os.defpath).split(os.pathsep)
    os.environ["PATH"] = os.pathsep.join([tools] + [entry for entry in search if entry != tools])
