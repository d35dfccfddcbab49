"""Judges one release on one CUDA stack against one machine."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import IntEnum

from tfenv.catalog import recipes
from tfenv.catalog.recipes import Build, Recipe, Stack
from tfenv.dotted import numbers
from tfenv.target.model import Gpu, Target

_REPAIR = {
    "driver-library-mismatch": "reboot; if that does not help, reinstall one version of the driver",
    "driver-not-loaded": "reboot; if that does not help, reinstall the driver, and check that Secure Boot allows it",
}


class Severity(IntEnum):
    NOTE = 0
    CAVEAT = 1  # expected to work
    DOUBT = 2  # may well fail
    UNSUPPORTED = 3  # refused, unless the user allows it
    IMPOSSIBLE = 4


@dataclass(frozen=True, kw_only=True)
class Finding:
    severity: Severity
    cause: str
    message: str
    found: str | None = None
    hint: str | None = None
    machine: str | None = None

    def __str__(self) -> str:
        where = f"{self.machine}: " if self.machine else ""
        return where + self.message + (f" (found: {self.found})" if self.found else "")

    def to_json(self) -> dict[str, str | None]:
        return {"cause": self.cause, "message": str(self), "hint": self.hint}


def judge(recipe: Recipe, build: Build, stack: Stack | None, target: Target) -> list[Finding]:
    findings = list(_system(recipe, build, stack, target))
    if stack:
        for gpu in {gpu.capability: gpu for gpu in target.gpus}.values():
            findings += _gpu(recipe, build, stack, gpu, target)
        findings += _driver(recipe, stack, target)
        if doubt := recipe.cudnn_doubts.get(stack.cudnn):
            findings.append(Finding(severity=Severity.DOUBT, cause="cudnn-version-mismatch", message=doubt))
    return [replace(finding, machine=target.name) for finding in findings]


def driver_below(target: Target, needed: str) -> bool:
    """A driver given as its branch alone, such as 535, counts as the newest of that branch."""
    driver = target.driver or _last_driver(target)
    if driver is None:
        return False
    have = numbers(driver)
    return have < (numbers(needed)[:1] if len(have) == 1 else numbers(needed))


def driver_advice(target: Target, needed: str | None = None) -> str | None:
    """How to get a driver that is new enough, if one supports every GPU of the target."""
    last = _last_driver(target)
    if needed and last and numbers(needed)[:1] > numbers(last):
        return None
    version = f"{needed} or newer" if needed else f"of the {last} series" if last else "of the current series"
    if target.wsl:
        return f"install an NVIDIA driver {version} in Windows, never inside WSL2"
    return f"update the driver to {version}" if target.driver and needed else f"install an NVIDIA driver {version}"


def repair_advice(target: Target) -> str:
    """What to do about the target's broken driver."""
    if target.wsl:
        return "update the NVIDIA driver in Windows, then run `wsl --shutdown`; never install a driver inside WSL2"
    return _REPAIR[target.fault.cause if target.fault else "driver-not-loaded"]


def _last_driver(target: Target) -> str | None:
    limits = [recipes.architecture(gpu.capability).last_driver for gpu in target.gpus]
    return min(filter(None, limits), key=numbers, default=None)


def _system(recipe: Recipe, build: Build, stack: Stack | None, target: Target) -> Iterator[Finding]:
    name = f"TensorFlow {recipe.release}"
    if recipe.avx and target.avx is False:
        message = f"{name} needs a processor with AVX"
        yield Finding(severity=Severity.IMPOSSIBLE, cause="cpu-no-avx", message=message, found="no AVX")
    glibc = max(filter(None, [build.glibc, stack.glibc if stack else None]), key=numbers, default=None)
    if glibc and target.glibc and numbers(target.glibc) < numbers(glibc):
        yield Finding(
            severity=Severity.IMPOSSIBLE,
            cause="system-libs-incompatible",
            message=f"{name} needs glibc {glibc} or newer",
            found=target.glibc if target.glibc != "0" else "another C library",
        )


def _driver(recipe: Recipe, stack: Stack, target: Target) -> Iterator[Finding]:
    name, windows = f"TensorFlow {recipe.release}", target.windows_driver
    floor, own = recipes.floor_driver(stack.cuda, windows), recipes.toolkit_driver(stack.cuda, windows)
    found = target.driver or f"{_last_driver(target)}, the last driver for this GPU"

    def too_old(severity: Severity, message: str, needed: str) -> Finding:
        hint = driver_advice(target, needed)
        return Finding(severity=severity, cause="driver-too-old", message=message, found=found, hint=hint)

    from_ptx = recipe.ptx_from and any(numbers(gpu.capability) >= numbers(recipe.ptx_from) for gpu in target.gpus)
    for_ptx = recipes.toolkit_driver(recipe.ptx_cuda or recipe.cuda, windows)
    if driver_below(target, floor):
        yield too_old(Severity.UNSUPPORTED, f"{name} needs NVIDIA driver {floor} or newer", floor)
    elif from_ptx and driver_below(target, for_ptx):
        message = f"on this GPU most kernels of {name} run from PTX, which probably needs driver {for_ptx} or newer"
        yield too_old(Severity.DOUBT, message, for_ptx)
    elif driver_below(target, own):
        message = f"CUDA {stack.cuda} came with driver {own}; an older one runs its kernels but cannot compile its PTX"
        yield too_old(Severity.CAVEAT, message, own)
    last = _last_driver(target)
    # Windows numbers run past the Linux branch: the 470 series ends at 475, and 580 at 582.
    if last and target.driver and numbers(target.driver)[0] >= int(last) + 10:
        message = f"the {last} series is the last driver for the oldest GPU, which a later driver will not see"
        yield Finding(severity=Severity.NOTE, cause="gpu-too-old", message=message, found=target.driver)


def _gpu(recipe: Recipe, build: Build, stack: Stack, gpu: Gpu, target: Target) -> Iterator[Finding]:
    name, capability = f"TensorFlow {recipe.release}", numbers(gpu.capability)
    generation = recipes.architecture(gpu.capability)

    def finding(severity: Severity, cause: str, message: str) -> Finding:
        return Finding(severity=severity, cause=cause, message=message, found=str(gpu), hint=generation.way_out)

    compiled = any(kernel[0] == capability[0] and kernel <= capability for kernel in map(numbers, build.kernels))
    if not compiled and not (build.ptx and numbers(build.ptx) <= capability):
        message = f"{name} has no kernels for capability {gpu.capability}, only for {', '.join(build.kernels)}"
        yield finding(Severity.UNSUPPORTED, "gpu-too-old", message)
        return
    limits = [("CUDA", stack.cuda, generation.cuda), ("cuDNN", stack.cudnn, generation.cudnn)]
    if stack.ptxas:
        limits.append(("ptxas", stack.ptxas, (generation.ptxas or "", "")))
    for part, version, (oldest, newest) in limits:
        uses = f"{name} comes with {part} {version}, but {generation.name} GPUs need"
        if oldest and numbers(version) < numbers(oldest):
            yield finding(Severity.UNSUPPORTED, "gpu-too-new", f"{uses} {oldest} or newer")
            return
        if newest and numbers(version) > numbers(newest):
            cause = "cudnn-dropped-gpu" if part == "cuDNN" else "gpu-too-old"
            yield finding(Severity.UNSUPPORTED, cause, f"{uses} {newest} or older")
            return
    if generation.doubt:
        yield finding(Severity.DOUBT, "gpu-too-new", generation.doubt)
    elif not compiled:
        message = f"{name} has no kernels for this GPU, so the first run compiles them, which can take many minutes"
        yield finding(Severity.CAVEAT, "gpu-too-new", message)
