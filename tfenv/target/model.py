"""The Target model, and parsers for its values as people type them."""

from __future__ import annotations

import platform
import re
import sys
from dataclasses import dataclass
from typing import Any, Literal

from tfenv.catalog import cards
from tfenv.errors import InputError
from tfenv.wording import some, suggestion

PLATFORMS = ("linux-64", "win-64", "linux-aarch64", "osx-64", "osx-arm64")
_ALIASES = {"linux": "linux-64", "linux-x86-64": "linux-64", "windows": "win-64", "win": "win-64", "win64": "win-64"}
_CAPABILITY = re.compile(r"(?:(?:sm|compute|cc)[_ -]?)?([1-9]|1\d)\.?(\d)[af]?([ _-]*vgpu)?", re.ASCII)

DriverState = Literal["ok", "missing", "broken"]


@dataclass(frozen=True, kw_only=True)
class Gpu:
    capability: str
    name: str | None = None
    memory_mib: int | None = None
    free_mib: int | None = None
    uuid: str | None = None
    held: str | None = None  # why its compute mode lets no new program in
    virtual_memory: bool = True  # whether the driver offers virtual memory management, which most vGPUs lack
    instances: tuple[Gpu, ...] | None = None  # its MIG compute instances, where MIG is on
    gpu_instance: int | None = None  # for one of those, the number of the GPU instance that it is part of

    @property
    def is_instance(self) -> bool:
        return self.gpu_instance is not None

    @property
    def kind(self) -> str:
        """All that the rules need of it, as --gpu and a team file take it."""
        return self.capability if self.virtual_memory else f"{self.capability}-vgpu"

    @property
    def room_mib(self) -> int:
        """About what a CUDA context, cuDNN and cuBLAS take before any model."""
        return max(700, (self.memory_mib or 0) // 20)

    @property
    def full(self) -> bool:
        return self.free_mib is not None and self.free_mib < self.room_mib

    def __str__(self) -> str:
        return f"{self.name} ({self.capability})" if self.name else f"a GPU of capability {self.capability}"

    def to_json(self) -> dict[str, Any]:
        return {
            "name": self.name,
            "capability": self.capability,
            "memory_mib": self.memory_mib,
            "virtual_memory": self.virtual_memory,
        }


@dataclass(frozen=True, kw_only=True)
class Fault:
    """Why a driver that is present does not work."""

    cause: str
    message: str


@dataclass(frozen=True, kw_only=True)
class Target:
    """A machine. None means unknown, and no rule refuses on an unknown."""

    platform: str
    driver: str | None = None
    gpus: tuple[Gpu, ...] = ()
    glibc: str | None = None
    avx: bool | None = None
    wsl: bool = False
    fault: Fault | None = None
    hidden_gpus: tuple[Gpu, ...] = ()  # left out by CUDA_VISIBLE_DEVICES
    unusable_gpus: tuple[str, ...] = ()  # a sentence on each that is lost, forbidden or otherwise out of CUDA's reach
    nvidia_card: bool = False  # seen on the bus, with or without a driver
    other_gpus: tuple[str, ...] = ()  # kinds that TensorFlow's CUDA wheels do not serve, such as amd
    name: str | None = None
    flags: tuple[str, ...] = ()  # the options that declared it, for hinted commands

    @property
    def driver_state(self) -> DriverState:
        if self.fault:
            return "broken"
        return "ok" if self.driver else "missing"

    @property
    def windows_driver(self) -> bool:
        """Whether the driver is Windows' own, as it also is under WSL2."""
        return self.wsl or self.platform == "win-64"

    def to_json(self) -> dict[str, Any]:
        return {
            "format": 1,
            "platform": self.platform,
            "driver": self.driver,
            "driver_state": self.driver_state,
            "driver_fault": self.fault and {"cause": self.fault.cause, "message": self.fault.message},
            "gpus": [gpu.to_json() for gpu in self.gpus],
            "hidden_gpus": [gpu.to_json() for gpu in self.hidden_gpus],
            "unusable_gpus": list(self.unusable_gpus),
            "nvidia_card": self.nvidia_card,
            "glibc": self.glibc,
            "avx": self.avx,
            "wsl": self.wsl,
        }


def host_platform() -> str:
    arm = platform.machine().lower() in ("arm64", "aarch64")
    if sys.platform == "win32":
        return "win-64"
    if sys.platform == "darwin":
        return "osx-arm64" if arm else "osx-64"
    return "linux-aarch64" if arm else "linux-64"


def parse_platform(text: str) -> str:
    name = text.strip().lower().replace("_", "-")
    name = _ALIASES.get(name, name)
    if name not in PLATFORMS:
        hints = [*suggestion(name, PLATFORMS), f"the platforms are {', '.join(PLATFORMS)}"]
        raise InputError("bad-platform", f"{text!r} is not a platform", hints=hints)
    return name


def parse_driver(text: str) -> str:
    """Accepts 535, R535, 535.104.05, and Device Manager's 31.0.15.3625 for 536.25."""
    value = text.strip().lower()
    if match := re.fullmatch(r"\d\d\.\d\d?\.1(\d)\.(\d{1,4})", value, re.ASCII):
        digits = match[1] + match[2].zfill(4)
        return f"{digits[:3]}.{digits[3:]}"
    if match := re.fullmatch(r"[rv]?([1-9]\d{2,3}(\.\d{1,3}){0,2})", value, re.ASCII):
        return match[1]
    hint = 'give the "Driver Version" that nvidia-smi prints, such as 535 or 535.104.05, not its "CUDA Version"'
    raise InputError("bad-driver", f"{text!r} is not an NVIDIA driver version", hints=[hint])


def parse_gpu(text: str) -> Gpu:
    """A GPU from its compute capability or its name."""
    if match := _CAPABILITY.fullmatch(text.strip().lower()):
        return Gpu(capability=f"{match[1]}.{match[2]}", virtual_memory=not match[3])
    name = " ".join(text.split())[:100]
    if other := cards.other_kind(name):
        raise InputError("bad-gpu", f"TensorFlow's CUDA builds do not serve {name!r}", hints=[cards.what_exists(other)])
    if gpu := named_gpu(name):
        return gpu
    if cards.matching(name):
        raise InputError("bad-gpu", f"{name!r} could be GPUs of different capabilities", hints=naming_hints(name))
    raise InputError("bad-gpu", f"{name!r} is neither a compute capability nor a known GPU", hints=naming_hints(name))


def named_gpu(name: str) -> Gpu | None:
    """The GPU of that name, if the name leaves only one capability."""
    capabilities = {card.capability for card in cards.matching(name)}
    return described_gpu(capabilities.pop(), name) if len(capabilities) == 1 else None


def described_gpu(capability: str, name: str | None) -> Gpu:
    """Until its driver is asked, a vGPU profile is taken to be like most."""
    return Gpu(capability=capability, name=name, virtual_memory=not cards.is_vgpu_profile(name or ""))


def naming_hints(name: str) -> list[str]:
    """The cards that a name could mean, and how to find the capability."""
    by_capability: dict[str, list[str]] = {}
    for card in cards.matching(name):
        by_capability.setdefault(card.capability, []).append(card.name)
    hints = [f"capability {capability}: {some(names, 4)}" for capability, names in by_capability.items()]
    asking = "`nvidia-smi --query-gpu=name,compute_cap --format=csv` prints the full name and the capability"
    return [*hints, asking]
