"""The rows of `doctor`'s table: each thing that TensorFlow needs, what was found, and the cause if that is a fault."""

from __future__ import annotations

import os
import re
import shutil
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from packaging.specifiers import SpecifierSet

from tfenv import process
from tfenv.catalog import recipes
from tfenv.catalog.recipes import Stack
from tfenv.diagnose.inventory import Inventory, tensorflow_in
from tfenv.dotted import major, minor, numbers
from tfenv.env import constraints, wiring
from tfenv.install.layout import WINDOWS
from tfenv.logs.causes import Cure
from tfenv.resolve import rules
from tfenv.resolve.rules import Severity
from tfenv.target.model import Target
from tfenv.verification.checks import Report

MACHINE_FAULTS: set[str] = {"driver-too-old", "gpu-too-new", "gpu-too-old", "cudnn-dropped-gpu"}
_XLA_TOOLS = (("ptxas", wiring.PTXAS, "ptxas-unusable"), ("libdevice", wiring.LIBDEVICE, "libdevice-missing"))


@dataclass(frozen=True)
class Row:
    item: str
    needed: str
    found: str
    ok: bool | None  # None: worth knowing, but no fault
    cause: str | None = None
    mend: str | None = None  # a requirement, or one of cuda, cudnn, tools and wiring
    package: str | None = None  # the package beside TensorFlow that the row judges
    surplus: tuple[str, ...] = ()  # packages that have to go, since they own another's files
    overwritten: str | None = None  # the package whose files those are
    cure: Cure | None = None  # what a new environment would need

    def to_json(self) -> dict[str, Any]:
        return {"item": self.item, "needed": self.needed, "found": self.found, "ok": self.ok, "cause": self.cause}


def _row(item: str, needed: str, found: str, cause: str | None = None, mend: str | None = None) -> Row:
    """One that is a fault if it has a cause."""
    return Row(item, needed, found, cause is None, cause, mend if cause else None)


def examine(found: Inventory, machine: Target, report: Report, witness: Report) -> list[Row]:
    """`report` is of importing TensorFlow and listing GPUs; `witness` is of whichever loader could be asked."""
    libraries = witness.check("libraries").get("libraries", {})
    packages = list(_packages(found))
    rows = [*_tensorflow(found, machine), *packages, *_import(report, explained=any(row.cause for row in packages))]
    if found.cuda_build:
        rows = [*_driver(machine), *rows, *_suitability(found, machine, libraries)]
        rows += [*_libraries(found, libraries, witness), *_tools(found, machine), *_memory(machine)]
        if devices := report.check("devices"):
            # Fewer GPUs than the driver shows is a fault of its own only if no other explains it.
            unexplained = devices["status"] == "failed" and not any(row.cause for row in rows)
            cause = report.causes[0].cause if unexplained else None
            rows.append(
                Row("GPUs listed", str(len(machine.gpus)), devices["detail"], devices["status"] == "passed", cause)
            )
    return rows


def _driver(machine: Target) -> Iterator[Row]:
    if machine.fault:
        yield _row("driver", "a working one", machine.fault.message, machine.fault.cause)
    elif not machine.driver:
        container = any(Path(marker).exists() for marker in ("/.dockerenv", "/run/.containerenv", "/.singularity.d"))
        if machine.nvidia_card:
            cause = "container-no-gpu" if container else "driver-not-loaded"
            yield _row("driver", "one, to use a GPU", "none, though a card is present", cause)
        else:
            yield Row("driver", "one, to use a GPU", "none", None)
    setting = os.environ.get("CUDA_VISIBLE_DEVICES")
    hidden = bool(machine.hidden_gpus and not machine.gpus)
    shown = "not set" if setting is None else repr(setting)
    if hidden and setting is not None:
        shown += ", which hides every GPU"
    yield _row("CUDA_VISIBLE_DEVICES", "a GPU left visible", shown, "cuda-visible-devices" if hidden else None)


def _tensorflow(found: Inventory, machine: Target) -> Iterator[Row]:
    recipe = found.recipe
    own = tensorflow_in(found.own)
    seen = found.imported
    build = recipe.gpu.get(machine.platform) or recipe.cpu.get(machine.platform) or recipe.gpu["linux-64"]
    pythons = build.pythons
    yield Row("Python", f"{pythons[0]} to {pythons[-1]}", found.layout.python, found.layout.python in pythons or None)
    if own and seen and own.folder != seen.folder:
        text = f"{seen.version} in {seen.folder.parent} shadows the environment's {own.version}"
        yield _row("TensorFlow", "the environment's own", text, "user-site-shadowing", "wiring")
    elif installed := found.tensorflow:
        wanted = bool(machine.gpus) and not found.cuda_build and not found.receipt
        cause = None
        if wanted:
            cause = "windows-native-no-gpu" if WINDOWS and machine.platform not in recipe.gpu else "cpu-only-build"
        yield _row("TensorFlow", "a CUDA build" if wanted else "any", f"{installed.name} {installed.version}", cause)
    if recipe.avx and machine.avx is False:
        yield _row("processor", "AVX", "no AVX", "cpu-no-avx")


def _packages(found: Inventory) -> Iterator[Row]:
    pins = found.recipe.pins
    own_causes = recipes.table("causes")["packages"]
    limits = {name: SpecifierSet(pin.limit) for name, pin in pins.items()}
    for declared in constraints.limits_of(found.tensorflow) if found.tensorflow else ():
        name = declared.name.lower()
        if name in own_causes and found.applies(declared):
            limits[name] = limits.get(name, SpecifierSet()) & declared.specifier
    for name, limit in limits.items():
        installed = found.seen.get(name)
        pin = pins.get(name)
        if installed is None and not (name in own_causes or (pin and pin.install)):
            continue
        version = installed.version if installed else "not installed"
        needed = _tightest(limit)
        if installed and limit.contains(installed.version, prereleases=True):
            yield _row(name, needed, version)
        elif installed and name in found.own and installed.folder != found.own[name].folder:
            yield _row(name, needed, f"{version}, from {installed.folder.parent}", "user-site-shadowing", "wiring")
        elif pin and pin.for_tensorboard:
            yield Row(name, needed, f"{version}; only TensorBoard minds", None, mend=f"{name}{limit}")
        else:
            yield _row(name, needed, version, own_causes.get(name, "python-dependency-drift"), f"{name}{limit}")


def _tightest(limit: SpecifierSet) -> str:
    """The limit for reading, without the bounds that others make redundant."""
    ordered = sorted(limit, key=lambda part: numbers(part.version))
    lower = [part for part in ordered if part.operator[0] == ">"]
    upper = [part for part in ordered if part.operator[0] == "<"]
    others = [part for part in ordered if part.operator[0] in "=~"]
    return ",".join(map(str, [*lower[-1:], *upper[:1], *others])) or "any"


def _import(report: Report, *, explained: bool) -> Iterator[Row]:
    check = report.check("import") or report.check("start")
    if not check:
        yield Row("import", "works", report.summary, None)
    elif check["status"] == "passed":
        yield _row("import", "works", "works")
    else:
        cause = report.causes[0]
        vague = explained and cause.cause in ("verification-failed", "native-crash")
        yield Row("import", "works", cause.evidence[:160], False, None if vague else cause.cause)


def _suitability(found: Inventory, machine: Target, libraries: Mapping[str, Any]) -> Iterator[Row]:
    """The driver and each GPU, by the resolver's own rules, against the CUDA and cuDNN that are really there."""
    recipe = found.recipe
    build = recipe.gpu[machine.platform]
    locked = found.receipt.choice.cuda if found.receipt else None
    cuda = libraries.get("cudart", {}).get("version") or locked or recipe.cuda
    cudnn = libraries.get("cudnn", {}).get("version") or build.cudnn or ""
    toolkits = [version for version in recipes.table("drivers")["toolkit"] if numbers(version) <= numbers(cuda)]
    stack = Stack(name="found", backend="", cuda=(toolkits or [recipe.cuda])[-1], cudnn=minor(cudnn))
    findings = [finding for finding in rules.judge(recipe, build, stack, machine) if finding.severity > Severity.NOTE]
    parts = []
    if machine.driver:
        parts.append((machine.driver, "driver", f"{recipes.floor_driver(stack.cuda, machine.windows_driver)} or newer"))
    parts += [(str(gpu), "GPU", f"capability {build.kernels[0]} or later") for gpu in machine.gpus]
    for text, item, needed in parts:
        finding = next((finding for finding in findings if finding.found == text), None)
        if finding is None:
            yield _row(item, needed, text)
        elif finding.severity < Severity.UNSUPPORTED:
            yield Row(item, needed, f"{text}: {finding.message}", None)
        else:
            mend = "cudnn" if finding.cause == "cudnn-dropped-gpu" else None
            yield _row(item, needed, f"{text}: {finding.message}", finding.cause, mend)


def _libraries(found: Inventory, libraries: Mapping[str, Any], witness: Report) -> Iterator[Row]:
    own = wiring.find_libraries(found.layout)
    for key, library in libraries.items():
        name = library["name"]
        if library["path"]:
            yield _loaded(found, key, library, own.get(name))
        elif name not in own and key == "cudnn":
            yield _row(key, name, "not found", "cudnn-missing", "cudnn")
        elif name not in own:
            yield _row(key, name, "not found", "cuda-libs-missing", "cuda")
        elif not witness.check("import"):
            text = f"{_short(own[name], found)}; not tried, since TensorFlow does not import"
            yield Row(key, name, text, None, mend="wiring")
        else:
            cause = "pip-cuda-libs-not-found" if found.layout.site_packages in own[name].parents else "libs-not-on-path"
            text = f"not found by TensorFlow, though it is at {_short(own[name], found)}"
            yield _row(key, name, text, cause, "wiring")
    if cudnn := witness.check("cudnn"):
        copy = own.get(libraries["cudnn"]["name"])
        mend = "wiring" if copy and not copy.samefile(libraries["cudnn"]["path"]) else "cudnn"
        needed = found.recipe.cudnn_rule("win-64" if WINDOWS else "linux-64")
        fault = (cudnn.get("cause") or "cudnn-version-mismatch") if cudnn["status"] == "failed" else None
        yield _row("cuDNN version", needed, cudnn["detail"].partition(" (needs")[0], fault, mend)


def _loaded(found: Inventory, key: str, library: Mapping[str, Any], own: Path | None) -> Row:
    """`own` is the environment's copy of the library."""
    path = Path(library["path"])
    folders = os.environ.get("PATH" if WINDOWS else "LD_LIBRARY_PATH", "").split(os.pathsep)
    text = f"{library['version'] or ''} {_short(path, found)}".strip()
    for copy in (own, *(Path(folder, library["name"]) for folder in folders if folder)):
        if copy and os.path.isfile(copy) and not copy.samefile(path):  # noqa: PTH113
            text += f", which shadows {copy}"
            break
    return Row(key, library["name"], text, None if own and not own.samefile(path) else True)


def _tools(found: Inventory, machine: Target) -> Iterator[Row]:
    """ptxas and libdevice. Their absence is a fault only where plain training uses XLA."""
    recipe = found.recipe
    own = wiring.xla_tools(found.layout)
    for item, place, cause in _XLA_TOOLS:
        file = _as_xla_finds(place, found)
        version = _ptxas_version(file) if file and item == "ptxas" else ""
        text = f"{version} {_short(file, found)}".strip() if file else "not found"
        mend = "wiring" if place in own and not (file and own[place].samefile(file)) else "tools"
        if file is None or (version and not rules.ptxas_serves(version, machine)):
            if recipe.fit_uses_xla:
                yield _row(item, "for XLA", f"{text}, which does not know this GPU" if file else text, cause, mend)
            else:
                yield Row(item, "for XLA, if you use it", text, None, mend=mend)
        elif version and major(version) != major(recipe.cuda):
            yield Row(item, "for XLA", text, None, mend=mend)
        else:
            yield _row(item, "for XLA", text)


def _as_xla_finds(place: str, found: Inventory) -> Path | None:
    flag = re.search(r"--xla_gpu_cuda_data_dir=[\"']?([^\"'\s]+)", os.environ.get("XLA_FLAGS", ""))
    roots = [Path(root) for root in (flag and flag[1], os.environ.get("CUDA_PATH"), "/usr/local/cuda") if root]
    if not found.recipe.misses_own_wheels:
        roots.append(found.layout.site_packages / "nvidia" / "cuda_nvcc")
    if found.is_wired:
        roots.insert(0, found.layout.meta / "cuda")
    for root in roots:
        if (root / place).is_file():
            return root / place
    on_path = shutil.which("ptxas") if place == wiring.PTXAS else None
    return Path(on_path) if on_path else None


def _ptxas_version(file: Path) -> str:
    printed = re.search(r"release (\d+\.\d+)", process.run([file, "--version"], timeout=20).stdout)
    return printed[1] if printed else ""


def _memory(machine: Target) -> Iterator[Row]:
    for gpu in machine.gpus:
        if gpu.memory_mib and gpu.free_mib is not None:
            text = f"{gpu.free_mib} of {gpu.memory_mib} MiB on {gpu.name}"
            yield _row(
                "free GPU memory", f"{gpu.room_mib} MiB or more", text, "gpu-memory-exhausted" if gpu.full else None
            )


def _short(path: Path, found: Inventory) -> str:
    """A path inside the environment, from its site-packages or its prefix."""
    roots = (found.layout.site_packages, found.layout.prefix)
    return next((str(path.relative_to(root)) for root in roots if root in path.parents), str(path))
