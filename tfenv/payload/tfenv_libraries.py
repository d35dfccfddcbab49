"""Finds out which NVIDIA libraries TensorFlow's own loader gets, and their versions. Needs no GPU."""

import ctypes
import os
import sys
from typing import Any, Dict, Optional


class _LinkMap(ctypes.Structure):
    _fields_ = (("address", ctypes.c_void_p), ("name", ctypes.c_char_p))


def resolve(tf: Any, library: str, name: str) -> Dict[str, Any]:
    """ctypes searches other folders than TensorFlow does, so it does the looking only where there is no TensorFlow."""
    try:
        (tf.load_op_library if tf else ctypes.CDLL)(name)
    except Exception as error:
        return {"name": name, "path": None, "version": None, "error": str(error).strip()}
    handle = loaded(name)
    return {"name": name, "path": handle and path_of(handle), "version": handle and _version(handle, library)}


def loaded(name: str) -> Optional[ctypes.CDLL]:
    """The library of that name that is already in this process."""
    if sys.platform == "win32":
        find = ctypes.WinDLL("kernel32").GetModuleHandleW
        find.restype = ctypes.c_void_p
        handle = find(name)
        return ctypes.CDLL(name, handle=handle) if handle else None
    try:
        return ctypes.CDLL(name, mode=os.RTLD_NOLOAD)
    except OSError:
        return None


def path_of(library: ctypes.CDLL) -> str:
    handle = ctypes.c_void_p(library._handle)
    if sys.platform == "win32":
        buffer = ctypes.create_unicode_buffer(32768)
        ctypes.WinDLL("kernel32").GetModuleFileNameW(handle, buffer, len(buffer))
        return buffer.value
    entry, request_link_map = ctypes.POINTER(_LinkMap)(), 2
    ctypes.CDLL("libdl.so.2").dlinfo(handle, request_link_map, ctypes.byref(entry))
    return os.path.normpath(os.fsdecode(entry.contents.name))


def _version(handle: ctypes.CDLL, library: str) -> Optional[str]:
    value = ctypes.c_int()
    if library == "cudnn":
        number = handle.cudnnGetVersion()
        major, rest = divmod(number, 10000 if number >= 90000 else 1000)
        return "{}.{}.{}".format(major, *divmod(rest, 100))
    if library == "cudart":
        failed = handle.cudaRuntimeGetVersion(ctypes.byref(value))
        return None if failed else "{}.{}".format(value.value // 1000, value.value % 1000 // 10)
    ask = getattr(handle, library + "GetProperty", None)
    parts = [str(value.value) for part in range(3) if ask and ask(part, ctypes.byref(value)) == 0]
    return ".".join(parts) or None


def cuda_of_cudnn(handle: ctypes.CDLL) -> Optional[int]:
    """The major version of the CUDA that this cuDNN was built for."""
    ask = getattr(handle, "cudnnGetCudartVersion", None)
    return int(ask()) // 1000 if ask else None


def variable(name: str) -> str:
    """An environment variable as TensorFlow's C++ gets it, and then takes it for a file's name."""
    if sys.platform != "win32":
        return os.environ.get(name, "")
    read = ctypes.CDLL("ucrtbase").getenv
    read.restype = ctypes.c_char_p
    return (read(name.encode()) or b"").decode("utf-8", "replace")


def version_check(handle: ctypes.CDLL, part: str) -> int:
    """Ask a part of cuDNN whether it matches the others: cudnn_ops_infer has cudnnOpsInferVersionCheck."""
    check = getattr(handle, "cudnn" + part[len("cudnn_") :].title().replace("_", "") + "VersionCheck", None)
    return int(check()) if check else 0
