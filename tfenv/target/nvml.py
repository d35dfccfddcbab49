"""Asks NVML, the driver's own library, about the driver and each GPU."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace

import pynvml

from tfenv.target import cuda, smi
from tfenv.target.model import Fault, Gpu, described_gpu

_FAULTS = {pynvml.NVML_ERROR_LIB_RM_VERSION_MISMATCH: smi.MISMATCH, pynvml.NVML_ERROR_DRIVER_NOT_LOADED: smi.NOT_LOADED}


def read() -> smi.Reading | None:
    """None where there is no NVML that can tell."""
    try:
        pynvml.nvmlInit()
        try:
            return _read_devices()
        finally:
            pynvml.nvmlShutdown()
    except pynvml.NVMLError as error:
        if error.value in (pynvml.NVML_ERROR_LIBRARY_NOT_FOUND, pynvml.NVML_ERROR_FUNCTION_NOT_FOUND):
            return None
        other = Fault(cause="driver-not-loaded", message=f"NVIDIA's driver does not answer: {error}")
        return smi.Reading(fault=_FAULTS.get(error.value, other))


def _read_devices() -> smi.Reading:
    gpus = []
    lost = []
    forbidden = []
    for index in range(pynvml.nvmlDeviceGetCount()):
        try:
            gpus.append(_describe(pynvml.nvmlDeviceGetHandleByIndex(index)))
        except pynvml.NVMLError as error:
            if error.value == pynvml.NVML_ERROR_FUNCTION_NOT_FOUND:
                raise
            if error.value == pynvml.NVML_ERROR_NO_PERMISSION:
                forbidden.append(index)
            else:
                lost.append(index)
    driver = pynvml.nvmlSystemGetDriverVersion()
    return smi.Reading(driver=driver, gpus=tuple(gpus), lost=tuple(lost), forbidden=tuple(forbidden))


def _describe(handle: object) -> Gpu:
    major, minor = pynvml.nvmlDeviceGetCudaComputeCapability(handle)
    gpu = _with_details(handle, Gpu(capability=f"{major}.{minor}", name="NVIDIA GPU"))
    with suppress(pynvml.NVMLError):
        gpu = replace(gpu, held=_held(handle, gpu.uuid))
    with suppress(pynvml.NVMLError):
        gpu = replace(gpu, instances=_instances(handle, gpu))
    return gpu


def _with_details(handle: object, gpu: Gpu) -> Gpu:
    """Partitioned GPUs, unified-memory ones and old drivers each refuse some of these."""
    # Under WSL2, drivers 555.85 and 555.99 give bytes that are no text.
    with suppress(pynvml.NVMLError, UnicodeDecodeError):
        gpu = described_gpu(gpu.capability, pynvml.nvmlDeviceGetName(handle))
    with suppress(pynvml.NVMLError, UnicodeDecodeError):
        gpu = replace(gpu, uuid=pynvml.nvmlDeviceGetUUID(handle))
    with suppress(pynvml.NVMLError):
        memory = pynvml.nvmlDeviceGetMemoryInfo(handle)
        gpu = replace(gpu, memory_mib=memory.total >> 20, free_mib=memory.free >> 20)
    return gpu


def _held(handle: object, uuid: str | None) -> str | None:
    mode = pynvml.nvmlDeviceGetComputeMode(handle)
    if mode == pynvml.NVML_COMPUTEMODE_PROHIBITED:
        return "its compute mode prohibits all work"
    if mode == pynvml.NVML_COMPUTEMODE_DEFAULT or not pynvml.nvmlDeviceGetComputeRunningProcesses(handle):
        return None
    # That program may be MPS's server. Its name is hidden in a container, and does not say whom it serves.
    if uuid and cuda.admits(uuid):
        return None
    return "another program holds it in exclusive mode"


def _instances(handle: object, parent: Gpu) -> tuple[Gpu, ...] | None:
    current, _ = pynvml.nvmlDeviceGetMigMode(handle)
    if current != pynvml.NVML_DEVICE_MIG_ENABLE:
        return None
    found = []
    for index in range(pynvml.nvmlDeviceGetMaxMigDeviceCount(handle)):
        with suppress(pynvml.NVMLError):  # an empty slot, or somebody else's instance
            part = pynvml.nvmlDeviceGetMigDeviceHandleByIndex(handle, index)
            instance = _with_details(part, described_gpu(parent.capability, parent.name))
            found.append(replace(instance, gpu_instance=pynvml.nvmlDeviceGetGpuInstanceId(part)))
    return tuple(found)
