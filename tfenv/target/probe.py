"""Detects this machine: NVML first, nvidia-smi where NVML cannot be loaded."""

from __future__ import annotations

import contextlib
import ctypes
import os
import platform
import shutil
import sys
from dataclasses import replace
from pathlib import Path

from tfenv import process
from tfenv.catalog import cards
from tfenv.target import cuda, smi, visibility
from tfenv.target.model import Fault, Target, host_platform

WSL_LIBRARIES = Path("/usr/lib/wsl/lib")
PCI_DEVICES = Path("/sys/bus/pci/devices")
JETSON_MARK = Path("/etc/nv_tegra_release")
_NVIDIA = "0x10de"
_WINDOWS_SSE4_1 = 37
_WINDOWS_AVX = 39


def detect() -> Target:
    """This machine as a target. A missing or broken driver is an answer, not an error."""
    wsl = is_wsl()
    reading = _ask_nvml(wsl) or _ask_smi(wsl) or smi.Reading()
    view = visibility.as_cuda_sees(reading, os.environ.get("CUDA_VISIBLE_DEVICES"))
    return replace(
        host(),
        driver=reading.driver,
        gpus=cuda.with_virtual_memory(view.gpus),
        hidden_gpus=view.hidden,
        unusable_gpus=view.unusable,
        fault=reading.fault or view.fault,
        nvidia_card=bool(reading.gpus) or _card_on_bus(),
        other_gpus=_other_gpus(),
    )


def is_wsl() -> bool:
    return sys.platform == "linux" and "microsoft" in platform.release().lower()


def host() -> Target:
    """This machine, apart from its driver and GPUs."""
    return Target(platform=host_platform(), glibc=_glibc(), avx=_avx(), wsl=is_wsl())


def _ask_nvml(wsl: bool) -> smi.Reading | None:
    from tfenv.target import nvml  # slow to import

    if wsl:
        with contextlib.suppress(OSError):  # Once loaded by path, it answers to its bare name.
            ctypes.CDLL(str(WSL_LIBRARIES / "libnvidia-ml.so.1"))
    return nvml.read()


def _ask_smi(wsl: bool) -> smi.Reading | None:
    folders = [os.environ.get("PATH", os.defpath)]
    if wsl:
        folders.append(str(WSL_LIBRARIES))
    if sys.platform == "win32":
        folders.append(os.path.expandvars(r"%SystemRoot%\System32;%ProgramFiles%\NVIDIA Corporation\NVSMI"))
    tool = shutil.which("nvidia-smi", path=os.pathsep.join(folders))
    if tool is None:
        return None
    # Drivers before 510 reject compute_cap.
    for fields in (smi.QUERY, smi.QUERY[:-1]):
        result = process.run([tool, f"--query-gpu={','.join(fields)}", "--format=csv"], timeout=20)
        if result.timed_out:
            return smi.Reading(fault=Fault(cause="driver-not-loaded", message="nvidia-smi hangs"))
        reading = smi.parse(result.stdout + "\n" + result.stderr)
        if reading.driver or reading.fault:
            return reading
    return None


def _display_vendors() -> set[str]:
    vendors = set()
    for device in PCI_DEVICES.glob("*"):
        with contextlib.suppress(OSError):
            if (device / "class").read_text().startswith("0x03"):
                vendors.add((device / "vendor").read_text().strip())
    return vendors


def _other_gpus() -> tuple[str, ...]:
    return ("jetson",) if JETSON_MARK.exists() else cards.other_kinds_of(_display_vendors())


def _card_on_bus() -> bool:
    if _NVIDIA in _display_vendors():
        return True
    if sys.platform == "win32":
        import winreg

        with (
            contextlib.suppress(OSError),
            winreg.OpenKey(winreg.HKEY_LOCAL_MACHINE, r"SYSTEM\CurrentControlSet\Enum\PCI") as key,
        ):
            return any("VEN_10DE" in winreg.EnumKey(key, index) for index in range(winreg.QueryInfoKey(key)[0]))
    return False


def _glibc() -> str | None:
    if sys.platform != "linux":
        return None
    try:
        return (os.confstr("CS_GNU_LIBC_VERSION") or "").split()[1]
    except (OSError, ValueError, IndexError):
        return "0"  # another C library, such as musl


def _avx() -> bool | None:
    if sys.platform == "win32":
        # Windows before 10 (2004) answers no for every feature that it does not know, SSE4.1 included.
        present = ctypes.windll.kernel32.IsProcessorFeaturePresent
        return bool(present(_WINDOWS_AVX)) if present(_WINDOWS_SSE4_1) else None
    with contextlib.suppress(OSError), Path("/proc/cpuinfo").open() as lines:
        return next(("avx" in line.split() for line in lines if line.startswith("flags")), None)
    return None
