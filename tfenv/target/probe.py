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
from tfenv.target import smi
from tfenv.target.model import Fault, Gpu, Target, host_platform

WSL_LIBRARIES = Path("/usr/lib/wsl/lib")
_NVML_NOT_LOADED, _NVML_ABSENT, _NVML_TOO_OLD, _NVML_MISMATCH = 9, 12, 13, 18


def detect() -> Target:
    """This machine as a target. A missing or broken driver is an answer, not an error."""
    wsl = is_wsl()
    reading = _ask_nvml(wsl) or _ask_smi(wsl) or smi.Reading()
    visible = visible_gpus(reading.gpus, os.environ.get("CUDA_VISIBLE_DEVICES"))
    return replace(
        host(),
        driver=reading.driver,
        gpus=visible,
        hidden_gpus=tuple(gpu for gpu in reading.gpus if not any(gpu is seen for seen in visible)),
        fault=reading.fault,
        nvidia_card=bool(reading.gpus) or _card_on_bus(),
    )


def is_wsl() -> bool:
    return sys.platform == "linux" and "microsoft" in platform.release().lower()


def host() -> Target:
    """This machine, apart from its driver and GPUs."""
    return Target(platform=host_platform(), glibc=_glibc(), avx=_avx(), wsl=is_wsl())


def visible_gpus(gpus: tuple[Gpu, ...], setting: str | None) -> tuple[Gpu, ...]:
    """Apply CUDA_VISIBLE_DEVICES as CUDA does: the list ends at the first entry that names no GPU."""
    if setting is None:
        return gpus
    if setting.startswith("MIG-"):  # One partition, whose parent NVML lists under another identifier.
        return gpus[:1]
    chosen: list[int] = []
    for entry in (part.strip() for part in setting.split(",")):
        matches = [
            index
            for index, gpu in enumerate(gpus)
            if entry == str(index) or (entry.startswith("GPU-") and (gpu.uuid or "").startswith(entry))
        ]
        if len(matches) != 1 or matches[0] in chosen:
            break
        chosen += matches
    return tuple(gpus[index] for index in chosen)


def _ask_nvml(wsl: bool) -> smi.Reading | None:
    import pynvml

    if wsl:
        with contextlib.suppress(OSError):  # Once loaded by path, it answers to its bare name.
            ctypes.CDLL(str(WSL_LIBRARIES / "libnvidia-ml.so.1"))
    try:
        pynvml.nvmlInit()
        try:
            count = pynvml.nvmlDeviceGetCount()
            gpus = tuple(_describe(pynvml.nvmlDeviceGetHandleByIndex(index)) for index in range(count))
            return smi.Reading(driver=pynvml.nvmlSystemGetDriverVersion(), gpus=gpus)
        finally:
            pynvml.nvmlShutdown()
    except pynvml.NVMLError as error:
        if error.value in (_NVML_ABSENT, _NVML_TOO_OLD):
            return None
        other = Fault(cause="driver-not-loaded", message=f"NVIDIA's driver does not answer: {error}")
        return smi.Reading(
            fault={_NVML_MISMATCH: smi.MISMATCH, _NVML_NOT_LOADED: smi.NOT_LOADED}.get(error.value, other)
        )


def _describe(handle: object) -> Gpu:
    import pynvml

    major, minor = pynvml.nvmlDeviceGetCudaComputeCapability(handle)
    gpu = Gpu(capability=f"{major}.{minor}", name=pynvml.nvmlDeviceGetName(handle))
    with contextlib.suppress(pynvml.NVMLError):  # Partitioned and unified-memory GPUs refuse these.
        gpu = replace(gpu, uuid=pynvml.nvmlDeviceGetUUID(handle))
        memory = pynvml.nvmlDeviceGetMemoryInfo(handle)
        gpu = replace(gpu, memory_mib=memory.total >> 20, free_mib=memory.free >> 20)
    return gpu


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


def _card_on_bus() -> bool:
    with contextlib.suppress(OSError):
        for device in Path("/sys/bus/pci/devices").iterdir():
            if (device / "vendor").read_text().strip() == "0x10de" and (device / "class").read_text().startswith(
                "0x03"
            ):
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
        present, sse4_1, avx = ctypes.windll.kernel32.IsProcessorFeaturePresent, 37, 39
        return bool(present(avx)) if present(sse4_1) else None
    with contextlib.suppress(OSError), Path("/proc/cpuinfo").open() as lines:
        return next(("avx" in line.split() for line in lines if line.startswith("flags")), None)
    return None
