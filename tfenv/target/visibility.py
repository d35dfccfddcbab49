"""Which of the driver's GPUs a CUDA program gets, given CUDA_VISIBLE_DEVICES, MIG and GPUs that do not answer."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from tfenv.dotted import numbers
from tfenv.target.model import Fault, Gpu
from tfenv.target.smi import Reading

# Before this driver, CUDA lists only the first MIG instance that is visible, and no whole GPU beside it.
_LISTS_EVERY_INSTANCE = (570,)


@dataclass(frozen=True, kw_only=True)
class View:
    gpus: tuple[Gpu, ...]
    hidden: tuple[Gpu, ...]
    unusable: tuple[str, ...]
    fault: Fault | None


def as_cuda_sees(reading: Reading, setting: str | None) -> View:
    numbered = _numbered(reading)
    slots = list(numbered.values())
    indexes = list(numbered)
    chosen = _selected(slots, setting)
    visible = []
    unusable = []
    for position in chosen:
        if gpu := slots[position]:
            visible.append(gpu)
        else:
            unusable.append(f"GPU {indexes[position]} does not answer")
    if setting is None or not reading.gpus:
        unusable += [f"GPU {index} is closed to this user" for index in reading.forbidden]
    fault = None
    if unusable and not visible:
        fault = Fault(cause="driver-not-loaded", message=f"NVIDIA's driver has no GPU to give: {', '.join(unusable)}")
    unusable += [f"{gpu.name} is in MIG mode, with no instance for this user" for gpu in visible if gpu.instances == ()]
    hidden = tuple(gpu for position, gpu in enumerate(slots) if gpu and position not in chosen)
    return View(gpus=_listed(visible, reading.driver, setting), hidden=hidden, unusable=tuple(unusable), fault=fault)


def _numbered(reading: Reading) -> dict[int, Gpu | None]:
    """By the driver's number, those that CUDA counts: a lost one, as None, but none that the user may not open."""
    answering = iter(reading.gpus)
    count = len(reading.gpus) + len(reading.lost) + len(reading.forbidden)
    indexes = [index for index in range(count) if index not in reading.forbidden]
    return {index: None if index in reading.lost else next(answering) for index in indexes}


def _listed(visible: Sequence[Gpu], driver: str | None, setting: str | None) -> tuple[Gpu, ...]:
    devices = [device for gpu in visible for device in _devices(gpu, setting)]
    if numbers(driver or "0") < _LISTS_EVERY_INSTANCE:
        devices = [device for device in devices if device.is_instance][:1] or devices
    return tuple(devices)


def _devices(gpu: Gpu, setting: str | None) -> list[Gpu]:
    """The GPU itself, or one compute instance of each of its GPU instances."""
    if gpu.instances is None:
        return [gpu]
    entries = _entries(setting or "")
    named = [part for part in gpu.instances if any(_is_uuid(part, entry) for entry in entries)]
    if not named:  # The old form of name gives the GPU instance's number.
        wanted = [entry.split("/")[1] for entry in entries if "/" in entry and _named(gpu, entry)]
        named = [part for part in gpu.instances if str(part.gpu_instance) in wanted]
    first: dict[int | None, Gpu] = {}
    for part in named or gpu.instances:
        first.setdefault(part.gpu_instance, part)
    return list(first.values())


def _entries(setting: str) -> list[str]:
    return [part.strip() for part in setting.split(",")]


def _is_uuid(gpu: Gpu, entry: str) -> bool:
    return entry.startswith(("GPU-", "MIG-")) and (gpu.uuid or "").startswith(entry)


def _selected(slots: Sequence[Gpu | None], setting: str | None) -> list[int]:
    """As in CUDA, the list ends at the first entry that names no GPU."""
    if setting is None:
        return list(range(len(slots)))
    chosen: list[int] = []
    for entry in _entries(setting):
        matches = [position for position, gpu in enumerate(slots) if entry == str(position) or _named(gpu, entry)]
        if entry.startswith("MIG-"):
            if not matches:
                return chosen or _likely_parent(slots)
            if matches[0] not in chosen:
                chosen.append(matches[0])
            continue
        if len(matches) != 1 or matches[0] in chosen:
            break
        chosen += matches
    return chosen


def _named(gpu: Gpu | None, entry: str) -> bool:
    if gpu is None or not entry.startswith(("GPU-", "MIG-")):
        return False
    # Before driver 470 an instance was named after its GPU: MIG-GPU-uuid/1/0.
    parent = entry.removeprefix("MIG-").partition("/")[0]
    return (gpu.uuid or "").startswith(parent) or any(_is_uuid(part, entry) for part in gpu.instances or ())


def _likely_parent(slots: Sequence[Gpu | None]) -> list[int]:
    """nvidia-smi's CSV lists no instances, so that the first GPU has to stand for the one that is meant."""
    if any(gpu and gpu.instances for gpu in slots):
        return []
    return [position for position, gpu in enumerate(slots) if gpu][:1]
