"""Asks CUDA's driver what NVML cannot tell. As a script it prints the answer to `devices` or `admits` as JSON."""

import ctypes
import json
import sys
from typing import Any, Dict, List, Optional

_MULTIPROCESSORS, _VIRTUAL_MEMORY = 16, 102


def _started() -> Optional[ctypes.CDLL]:
    for name in ["nvcuda.dll"] if sys.platform == "win32" else ["libcuda.so.1", "/usr/lib/wsl/lib/libcuda.so.1"]:
        try:
            driver = ctypes.CDLL(name)
        except OSError:
            continue
        return None if driver.cuInit(0) else driver
    return None


def _attribute(driver: ctypes.CDLL, device: ctypes.c_int, number: int) -> Optional[int]:
    value = ctypes.c_int()
    return None if driver.cuDeviceGetAttribute(ctypes.byref(value), number, device) else value.value


def devices() -> List[Dict[str, Any]]:
    """What a CUDA program gets, by CUDA's own numbering, which is not NVML's."""
    driver = _started()
    count = ctypes.c_int()
    if driver is None or driver.cuDeviceGetCount(ctypes.byref(count)):
        return []
    found = []
    for ordinal in range(count.value):
        device = ctypes.c_int()
        name = ctypes.create_string_buffer(256)
        driver.cuDeviceGet(ctypes.byref(device), ordinal)
        driver.cuDeviceGetName(name, len(name), device)
        found.append(
            {
                "name": name.value.decode("ascii", "replace"),
                "multiprocessors": _attribute(driver, device, _MULTIPROCESSORS),
                "virtual_memory": _attribute(driver, device, _VIRTUAL_MEMORY),
            }
        )
    return found


def admits() -> bool:
    """Whether the first device lets a new program in."""
    driver = _started()
    device = ctypes.c_int()
    if driver is None or driver.cuDeviceGet(ctypes.byref(device), 0):
        return False
    return not driver.cuDevicePrimaryCtxRetain(ctypes.byref(ctypes.c_void_p()), device)


if __name__ == "__main__":
    print(json.dumps(admits() if sys.argv[1] == "admits" else devices()))
