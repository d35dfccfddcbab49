"""Judges one release on one CUDA stack against one machine."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from enum import IntEnum

from tfenv.catalog import recipes, runtimes, vendors
from tfenv.catalog.recipes import Architecture, Build, Recipe, Stack
from tfenv.dotted import major, numbers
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
    about_code: bool = False  # It comes of reading somebody's code, and is said while versions are sought for that.

    def __str__(self) -> str:
        where = f"{self.machine}: " if self.machine else ""
        return where + self.message + (f" (found: {self.found})" if self.found else "")

    def to_json(self) -> dict[str, str | None]:
        return {"cause": self.cause, "message": str(self), "hint": self.hint}


def impossible(cause: str, message: str, hint: str | None = None) -> Finding:
    return Finding(severity=Severity.IMPOSSIBLE, cause=cause, message=message, hint=hint)


def blocking(findings: Iterable[Finding], *, allow_unsupported: bool) -> list[Finding]:
    limit = Severity.IMPOSSIBLE if allow_unsupported else Severity.UNSUPPORTED
    return [finding for finding in findings if finding.severity >= limit]


def judge(recipe: Recipe, build: Build, stack: Stack | None, target: Target) -> list[Finding]:
    findings = list(_system(recipe, build, stack, target))
    if stack:
        for gpu in {gpu.capability: gpu for gpu in target.gpus}.values():
            if finding := _gpu(recipe, build, stack, gpu, target.platform):
                findings.append(finding)
        findings += _virtual_memory(recipe, target)
        findings += _driver(recipe, build, stack, target)
        findings += _stack(recipe, stack, target)
    return [replace(finding, machine=target.name) for finding in findings]


def runs_on(kernel: str, capability: str) -> bool:
    """Whether machine code for one capability runs on a GPU of another."""
    return major(kernel) == major(capability) and numbers(kernel) <= numbers(capability)


def has_machine_code(build: Build, capability: str) -> bool:
    return any(runs_on(kernel, capability) for kernel in build.kernels)


def ptx_toolkit(recipe: Recipe, build: Build, capability: str) -> str | None:
    """The toolkit whose driver can compile the PTX that the release runs from on that GPU, if it runs from any."""
    if not has_machine_code(build, capability):
        return recipe.cuda if build.ptx and numbers(build.ptx) <= numbers(capability) else None
    if recipe.ptx_from and numbers(capability) >= numbers(recipe.ptx_from):
        return recipe.ptx_cuda or recipe.cuda
    return None


def ptxas_serves(version: str, target: Target) -> bool:
    """Whether that ptxas can assemble for every GPU of the target."""
    return not any(_broken_limit("ptxas", version, recipes.architecture(gpu.capability)) for gpu in target.gpus)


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
    series = last or "current"
    version = f"{needed} or newer" if needed else f"of the {series} series"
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
    name = recipe.title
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


def _driver(recipe: Recipe, build: Build, stack: Stack, target: Target) -> Iterator[Finding]:
    name = recipe.title
    windows = target.windows_driver
    floor = recipes.floor_driver(stack.cuda, windows)
    own = recipes.toolkit_driver(stack.cuda, windows)
    if stack.ptxas and major(stack.ptxas) > major(stack.cuda):  # The driver has to load what ptxas makes.
        floor = recipes.floor_driver(stack.ptxas, windows)
    found = target.driver or f"{_last_driver(target)}, the last driver for this GPU"

    def too_old(severity: Severity, message: str, needed: str) -> Finding:
        hint = driver_advice(target, needed)
        return Finding(severity=severity, cause="driver-too-old", message=message, found=found, hint=hint)

    toolkits = filter(None, (ptx_toolkit(recipe, build, gpu.capability) for gpu in target.gpus))
    for_ptx = max((recipes.toolkit_driver(cuda, windows) for cuda in toolkits), key=numbers, default=None)
    if driver_below(target, floor):
        yield too_old(Severity.UNSUPPORTED, f"{name} needs NVIDIA driver {floor} or newer", floor)
    elif for_ptx and driver_below(target, for_ptx):
        message = f"on this GPU most kernels of {name} run from PTX, which probably needs driver {for_ptx} or newer"
        yield too_old(Severity.DOUBT, message, for_ptx)
    elif driver_below(target, own):
        message = f"CUDA {stack.cuda} came with driver {own}; an older one runs its kernels but cannot compile its PTX"
        yield too_old(Severity.CAVEAT, message, own)
    last = _last_driver(target)
    # Windows numbers run past the Linux branch: the 470 series ends at 475, and 580 at 582.
    if last and target.driver and major(target.driver) >= int(last) + 10:
        message = f"the {last} series is the last driver for the oldest GPU, which a later driver will not see"
        yield Finding(severity=Severity.NOTE, cause="gpu-too-old", message=message, found=target.driver)


def _virtual_memory(recipe: Recipe, target: Target) -> Iterator[Finding]:
    lacking = [gpu for gpu in target.gpus if not gpu.virtual_memory]
    if recipe.needs_virtual_memory and lacking:
        yield Finding(
            severity=Severity.UNSUPPORTED,
            cause="gpu-no-virtual-memory",
            message=f"TensorFlow {recipe.release} cannot start without virtual memory management, which vGPUs lack",
            found=str(lacking[0]),
        )


def _gpu(recipe: Recipe, build: Build, stack: Stack, gpu: Gpu, platform: str) -> Finding | None:
    name = recipe.title
    generation = recipes.architecture(gpu.capability)

    def finding(severity: Severity, cause: str, message: str) -> Finding:
        hint = generation.way_out
        if recipe.release.startswith("1."):  # NVIDIA's containers for Blackwell have no TensorFlow 1.
            hint = None
            is_too_new = (severity, cause) == (Severity.UNSUPPORTED, "gpu-too-new")
            if is_too_new and runtimes.serves(recipe.release, platform):
                hint = vendors.route(recipe.release, platform, gpu.capability)
        return Finding(severity=severity, cause=cause, message=message, found=str(gpu), hint=hint)

    if not generation.known:
        message = f"no CUDA that tfenv installs knows a GPU of capability {gpu.capability}"
        return Finding(
            severity=Severity.UNSUPPORTED, cause="gpu-too-new", message=message, found=str(gpu), hint=generation.way_out
        )
    compiled = has_machine_code(build, gpu.capability)
    from_ptx = build.ptx and numbers(build.ptx) <= numbers(gpu.capability)
    if not (compiled or from_ptx):
        message = f"{name} has no kernels for capability {gpu.capability}, only for {', '.join(build.kernels)}"
        newer = all(numbers(kernel) < numbers(gpu.capability) for kernel in build.kernels)
        return finding(Severity.UNSUPPORTED, "gpu-too-new" if newer else "gpu-too-old", message)
    trial = recipe.trial(gpu.capability)
    if trial and trial.verdict == "fails":
        return finding(Severity.UNSUPPORTED, "gpu-too-new", f"{name} fails on {generation.name}: {trial.known}")
    for part, version in (("CUDA", stack.cuda), ("cuDNN", stack.cudnn), ("ptxas", stack.ptxas)):
        if version and (broken := _broken_limit(part, version, generation)):
            cause, needed = broken
            message = f"{name} comes with {part} {version}, but this {generation.name} GPU needs {needed}"
            return finding(Severity.UNSUPPORTED, cause, message)
    if compiled:
        return None
    if trial:
        severity = Severity.CAVEAT if trial.verdict == "reported" else Severity.DOUBT
        return finding(severity, "gpu-too-new", f"{name} has no machine code for {generation.name}: {trial.known}")
    if generation.needs_trial:
        return finding(Severity.DOUBT, "gpu-too-new", f"{name} has no kernels for this GPU, and is untried on it")
    message = f"{name} has no kernels for this GPU, so the first run compiles them, which can take many minutes"
    return finding(Severity.CAVEAT, "gpu-too-new", message)


def _broken_limit(part: str, version: str, generation: Architecture) -> tuple[str, str] | None:
    """The cause, and what is needed, if that version of CUDA, cuDNN or ptxas does not serve the generation."""
    limits = {
        "CUDA": generation.cuda,
        "cuDNN": generation.cudnn,
        "ptxas": (generation.ptxas or generation.cuda[0], generation.cuda[1]),
    }
    oldest, newest = limits[part]
    if numbers(version) < numbers(oldest):
        return "gpu-too-new", f"{oldest} or newer"
    if newest and numbers(version) > numbers(newest):
        return "cudnn-dropped-gpu" if part == "cuDNN" else "gpu-too-old", f"{newest} or older"
    return None


def _stack(recipe: Recipe, stack: Stack, target: Target) -> Iterator[Finding]:
    if recipe.xla_needs_ptxas and not stack.ptxas:
        needed = recipes.floor_driver("11.8", target.windows_driver)
        advice = driver_advice(target, needed) if driver_below(target, needed) else None
        yield Finding(
            severity=Severity.CAVEAT,
            cause="ptxas-unusable",
            message=f"with no ptxas, TensorFlow {recipe.release} aborts in a function that is compiled with XLA",
            hint=f"for one that has it, {advice}" if advice else "a new lock has it: `tfenv lock --upgrade`",
        )
    if doubt := recipe.cudnn_doubts.get(stack.cudnn):
        yield Finding(severity=Severity.DOUBT, cause="cudnn-version-mismatch", message=doubt)
    if stack.ptxas and recipe.sound_ptxas and numbers(stack.ptxas) < numbers(recipe.sound_ptxas):
        yield Finding(
            severity=Severity.CAVEAT,
            cause="ptxas-unusable",
            message=f"the XLA of TensorFlow {recipe.engine} warns that ptxas {stack.ptxas} miscompiles some clamping",
            hint=f"a new lock has ptxas {recipe.sound_ptxas} or later: `tfenv lock --upgrade`",
        )
