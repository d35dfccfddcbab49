"""Loads the facts in `recipes/`: TensorFlow releases, CUDA stacks, drivers, GPU generations and library names."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache
from typing import Any, Literal

from tfenv.dotted import minor, numbers
from tfenv.paths import shipped
from tfenv.textfile import parse_toml


@dataclass(frozen=True, kw_only=True)
class Build:
    """A release's wheels for one platform, with or without CUDA."""

    distribution: str
    patches: Mapping[str, tuple[str, ...]]  # version -> Pythons, both oldest first
    glibc: str | None = None
    cudnn: str | None = None
    kernels: tuple[str, ...] = ()
    ptx: str | None = None  # the oldest capability that its PTX can be compiled for
    published_as: Mapping[str, str] = field(default_factory=dict)  # the patches that have another distribution

    @property
    def pythons(self) -> list[str]:
        """Those that any patch has a wheel for, oldest first."""
        return sorted({python for listed in self.patches.values() for python in listed}, key=numbers)

    def distribution_of(self, patch: str) -> str:
        return self.published_as.get(patch, self.distribution)


@dataclass(frozen=True, kw_only=True)
class Pin:
    limit: str
    why: str
    install: bool = False  # add the package, not only limit it
    for_tensorboard: bool = False  # TensorFlow itself works without it


@dataclass(frozen=True, kw_only=True)
class Trial:
    """What is known of a release on GPUs that it has no machine code for."""

    capabilities: tuple[str, ...]
    verdict: Literal["fails", "compiles", "reported"]  # reported: someone has published a run that worked
    known: str


@dataclass(frozen=True, kw_only=True)
class Metal:
    """The version of Apple's plug-in that goes with a release."""

    version: str
    pythons: tuple[str, ...]


@dataclass(frozen=True, kw_only=True)
class Recipe:
    """One minor release of TensorFlow. docs/development.md describes the keys."""

    release: str
    python: str
    cuda: str
    libraries: str
    stacks: tuple[str, ...]
    gpu: Mapping[str, Build]
    cpu: Mapping[str, Build]
    pins: Mapping[str, Pin]
    torch_stacks: tuple[str, ...] = ()
    metal: Metal | None = None
    cudnn_exact: bool = False
    cudnn_doubts: Mapping[str, str] = field(default_factory=dict)
    avx: bool = True
    links_driver: bool = False
    xla: bool = True
    xla_needs_ptxas: bool = False
    serial_link: bool = True
    needs_virtual_memory: bool = False
    fit_uses_xla: bool = True
    ptx_from: str | None = None
    ptx_cuda: str | None = None
    sound_ptxas: str | None = None
    trials: tuple[Trial, ...] = ()
    keras2: str | None = None
    best_for_v1: bool = False
    misses_own_wheels: bool = False
    runtime: str | None = None  # the version whose C library runs its graphs, unless that is its own

    @property
    def engine(self) -> str:
        """The release whose kernels run."""
        return minor(self.runtime) if self.runtime else self.release

    @property
    def title(self) -> str:
        """For a sentence on what it needs of the machine."""
        return f"TensorFlow {self.release}" + (f" on the {self.engine} runtime" if self.runtime else "")

    @property
    def carries_nccl(self) -> bool:
        """Whether NCCL is linked into the wheel, with machine code only."""
        return numbers(self.engine) <= numbers(table("libraries")["nccl_inside_until"])

    @property
    def patches(self) -> list[str]:
        """Those with a wheel for any platform, oldest first."""
        builds = [*self.gpu.values(), *self.cpu.values()]
        return sorted({patch for build in builds for patch in build.patches}, key=numbers)

    def trial(self, capability: str) -> Trial | None:
        return next((trial for trial in self.trials if capability in trial.capabilities), None)

    def accepts_cudnn(self, version: str, platform: str) -> bool:
        found = numbers(version)[:2]
        built = numbers(self.gpu[platform].cudnn or "")
        return found == built if self.cudnn_exact else found[0] == built[0] and found >= built

    def cudnn_rule(self, platform: str) -> str:
        built = self.gpu[platform].cudnn or ""
        return f"{built} exactly" if self.cudnn_exact else f"{built} or a later {numbers(built)[0]}.x"

    def library_names(self, platform: str) -> dict[str, str]:
        """The file that TensorFlow opens for each library."""
        windows = platform == "win-64"
        versions = {name: pair[windows] for name, pair in table("libraries")["sets"][self.libraries].items()}
        versions["cudnn"] = self._cudnn_major(platform)
        return {name: _file_name(name, version, windows) for name, version in versions.items()}

    @property
    def cupti_name(self) -> str:
        """The file that the profiler opens on Linux. Before CUDA 12, that is named for the minor version too."""
        major = numbers(self.cuda)[0]
        return f"libcupti.so.{self.cuda if major < 12 else major}"

    def cudnn_parts(self, platform: str) -> dict[str, str]:
        major = self._cudnn_major(platform)
        parts = table("libraries")["cudnn_parts"].get(major, [])
        return {f"cudnn_{part}": _file_name(f"cudnn_{part}", major, platform == "win-64") for part in parts}

    def _cudnn_major(self, platform: str) -> str:
        return (self.gpu[platform].cudnn or "").split(".")[0]


@dataclass(frozen=True, kw_only=True)
class Stack:
    """A set of NVIDIA libraries that work together, and where they come from."""

    name: str
    backend: str
    cuda: str
    cudnn: str
    ptxas: str | None = None
    platforms: tuple[str, ...] = ()
    glibc: str | None = None
    needs_channel: bool = False
    conda: tuple[str, ...] = ()
    windows_conda: tuple[str, ...] = ()
    wheels: tuple[str, ...] = ()


@dataclass(frozen=True, kw_only=True)
class Architecture:
    name: str
    capability: str
    cuda: tuple[str, str]
    cudnn: tuple[str, str]
    ptxas: str | None = None
    last_driver: str | None = None
    float16: bool = True
    needs_trial: bool = False
    way_out: str | None = None
    on_windows: str | None = None
    known: bool = True


@cache
def table(name: str) -> dict[str, Any]:
    return parse_toml((shipped("recipes") / f"{name}.toml").read_text(encoding="utf-8"))


@cache
def releases() -> tuple[str, ...]:
    """Every minor release, oldest first."""
    return tuple(sorted((path.stem for path in (shipped("recipes") / "tensorflow").glob("*.toml")), key=numbers))


@cache
def recipe(release: str) -> Recipe:
    data = _frozen(table(f"tensorflow/{release}"))
    for kind in ("gpu", "cpu"):
        data[kind] = {platform: _build(values) for platform, values in data.get(kind, {}).items()}
    data["pins"] = {name: Pin(**values) for name, values in data["pins"].items()}
    data["trials"] = tuple(Trial(**_frozen(values)) for values in data.get("trials", ()))
    if metal := data.get("metal"):
        data["metal"] = Metal(version=metal["version"], pythons=tuple(metal["pythons"].split()))
    return Recipe(release=release, **data)


def stack_names() -> tuple[str, ...]:
    return tuple(table("stacks")["stacks"])


@cache
def stack(name: str) -> Stack:
    data = _frozen(table("stacks")["stacks"][name])
    sets = table("stacks")["sets"]
    for key, shared in (("wheels", "wheel_set"), ("conda", "conda_set")):
        data[key] = (*data.get(key, ()), *sets.get(data.pop(shared, None), ()))
    return Stack(name=name, **data)


@cache
def architecture(capability: str) -> Architecture:
    """The GPU's generation; the oldest one for a GPU older than all of them."""
    rows = table("architectures")["architecture"]
    reached = [row for row in rows if numbers(row["capability"]) <= numbers(capability)]
    row = reached[-1] if reached else rows[0]
    ways_out = table("architectures")["ways_out"]
    if row.get("needs_trial") and row["capability"] != capability:
        # It would run from PTX, and ptxas and XLA must know each such GPU by its very number.
        row = {**row, "name": "unknown", "capability": capability, "known": False}
    on_windows = table("architectures")["on_windows"].get(row["name"])
    return Architecture(**_frozen(row), way_out=ways_out.get(row["name"]), on_windows=on_windows)


def toolkit_driver(cuda: str, windows: bool) -> str:
    """The driver that a toolkit came with."""
    return str(table("drivers")["toolkit"][cuda][windows])


def floor_driver(cuda: str, windows: bool) -> str:
    """The oldest driver that runs a toolkit at all."""
    own = toolkit_driver(cuda, windows)
    floor = table("drivers")["floor"].get(cuda.split(".")[0])
    return min(own, floor[windows], key=numbers) if floor else own


def _build(values: Mapping[str, Any]) -> Build:
    patches = {version: tuple(pythons.split()) for version, pythons in values["patches"].items()}
    return Build(**_frozen({**values, "patches": patches}))


def _file_name(library: str, version: str, windows: bool) -> str:
    return f"{library}64_{version}.dll" if windows else f"lib{library}.so.{version}"


def _frozen(values: Mapping[str, Any]) -> dict[str, Any]:
    return {key: tuple(value) if isinstance(value, list) else value for key, value in values.items()}
