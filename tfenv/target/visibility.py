"""Which of the driver's GPUs a CUDA program gets, given CUDA_VISIBLE_DEVICES, MIG and GPUs that do not answer."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from tfenv.target.model import Fault, Gpu
from tfenv.target.smi import Reading


@dataclass(frozen=True, kw_only=True)
class View:
    gpus: tuple[Gpu, ...]
    hidden: tuple[Gpu, ...]
    unusable: tuple[str, ...]
    fault: Fault | None


def as_cuda_sees(reading: Reading, setting: str | None) -> View:
    # CUDA gives no number to a GPU that the user may not open. A lost one keeps its number.
    answering = iter(reading.gpus)
    count = len(reading.gpus) + len(reading.lost) + len(reading.forbidden)
    indexes = [index for index in range(count) if index not in reading.forbidden]
    slots = [None if index in reading.lost else next(answering) for index in indexes]

    chosen = _selected(slots, setting)
    hidden = tuple(gpu for position, gpu in enumerate(slots) if gpu and position not in chosen)
    unusable = [f"GPU {indexes[position]} does not answer" for position in chosen if slots[position] is None]
    visible = [gpu for position in chosen if (gpu := slots[position])]
    if setting is None or not reading.gpus:
        unusable += [f"GPU {index} is closed to this user" for index in reading.forbidden]
    fault = None
    if unusable and not visible:
        fault = Fault(cause="driver-not-loaded", message=f"NVIDIA's driver has no GPU to give: {', '.join(unusable)}")

    unusable += [f"{gpu.name} is in MIG mode, with no instance for this user" for gpu in visible if gpu.instances == ()]
    usable = [gpu for gpu in visible if gpu.instances != ()]
    # Where any MIG instance is visible, CUDA is sure to list only the first, and no whole GPU beside it.
    partitioned = [gpu for gpu in usable if gpu.instances]
    return View(gpus=tuple(partitioned[:1] or usable), hidden=hidden, unusable=tuple(unusable), fault=fault)


def _selected(slots: Sequence[Gpu | None], setting: str | None) -> list[int]:
    """As in CUDA, the list ends at the first entry that names no GPU."""
    if setting is None:
        return list(range(len(slots)))
    chosen: list[int] = []
    for entry in (part.strip() for part in setting.split(",")):
        matches = [position for position, gpu in enumerate(slots) if entry == str(position) or _named(gpu, entry)]
        if entry.startswith("MIG-"):
            return matches[:1] or _likely_parent(slots)
        if len(matches) != 1 or matches[0] in chosen:
            break
        chosen += matches
    return chosen


def _named(gpu: Gpu | None, entry: str) -> bool:
    if gpu is None or not entry.startswith(("GPU-", "MIG-")):
        return False
    # Before driver 470 an instance was named after its GPU: MIG-GPU-uuid/1/0.
    parent = entry.removeprefix("MIG-").partition("/")[0]
    return (gpu.uuid or "").startswith(parent) or any(uuid.startswith(entry) for uuid in gpu.instances or ())


def _likely_parent(slots: Sequence[Gpu | None]) -> list[int]:
    """nvidia-smi's CSV lists no instances, so that the first GPU has to stand for the one that is meant."""
    if any(gpu and gpu.instances for gpu in slots):
        return []
    return [position for position, gpu in enumerate(slots) if gpu][:1]
