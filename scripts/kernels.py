"""Holds a built environment's GPU code against what the resolver promises. It needs no GPU.

For each capability that the resolver allows, TensorFlow, cuDNN and cuBLAS must hold code that can run there, and a
sample of the kernels that exist only as PTX must assemble with the environment's own ptxas.
"""

from __future__ import annotations

import os
import re
import subprocess
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path

import fatbin
from fatbin import MACHINE_CODE, PTX, Code, Fatbin

from tfenv.catalog import cards, recipes, runtimes
from tfenv.catalog.recipes import Recipe, Stack
from tfenv.dotted import numbers
from tfenv.resolve import rules
from tfenv.target.model import Gpu, Target

SAMPLE = 6
# How a capability is served: by machine code, by PTX that assembled, or by PTX where there is no ptxas to try it with.
BUILT_IN, ASSEMBLED, UNTRIED = "machine code", "PTX, assembled", "PTX"


class Unfounded(RuntimeError):
    """A recipe claims more than the files hold."""


def capabilities() -> list[str]:
    return sorted({card.capability for card in cards.known()}, key=numbers)


def allowed(recipe: Recipe, stack: Stack, platform: str = "linux-64") -> list[str]:
    def refused(capability: str) -> bool:
        target = Target(platform=platform, gpus=(Gpu(capability=capability),))
        findings = rules.judge(recipe, recipe.gpu[platform], stack, target)
        return any(finding.severity >= rules.Severity.UNSUPPORTED for finding in findings)

    return [capability for capability in capabilities() if not refused(capability)]


def check(prefix: Path, recipe: Recipe, stack: Stack) -> dict[str, str]:
    """How TensorFlow serves each capability that the resolver allows. Raises Unfounded if anything does not."""
    files = {path.resolve() for path in prefix.glob("lib/**/*.so*") if path.is_file()}
    wanted = allowed(recipe, stack)
    for library in ("libcudnn", "libcublas"):
        check_library({path: list(fatbin.read(path)) for path in files if path.name.startswith(library)}, wanted)
    own = sorted(path for path in files if {"tensorflow", "tensorflow_core", runtimes.FOLDER} & set(path.parts))
    fatbins = [found for path in own for found in fatbin.read(path)]
    ptxas = prefix / "tfenv-meta" / "cuda" / "bin" / "ptxas" if stack.ptxas else None
    return check_tensorflow(fatbins, recipe, wanted, ptxas)


def check_library(files: dict[Path, list[Fatbin]], wanted: Sequence[str]) -> None:
    """NVIDIA's libraries hold many kernels for one generation only, so each file need only have some for a GPU."""
    if not any(files.values()):
        raise Unfounded(f"no GPU code was found in {[path.name for path in files]}")
    for path, fatbins in files.items():
        for capability in wanted:
            if fatbins and not any(_machine_code(found, capability) or _ptx(found, capability) for found in fatbins):
                raise Unfounded(f"{path.name} has no code for capability {capability}")


def check_tensorflow(
    fatbins: Sequence[Fatbin], recipe: Recipe, wanted: Sequence[str], ptxas: Path | None
) -> dict[str, str]:
    # One with no machine code at all is a leftover of NCCL's separate compilation. The linked whole is what runs.
    fatbins = [found for found in fatbins if any(code.kind == MACHINE_CODE for code in found)]
    built = {code.capability for found in fatbins for code in found if code.kind == MACHINE_CODE}
    if missing := set(recipe.gpu["linux-64"].kernels) - built:
        raise Unfounded(f"the recipe lists kernels for {sorted(missing)}, and the wheel has {sorted(built)}")
    served = {}
    for capability in wanted:
        lacking = [found for found in fatbins if not _machine_code(found, capability)]
        sources = [code for found in lacking if (code := _ptx(found, capability))]
        nccl = 1 if recipe.carries_nccl else 0
        if len(lacking) - len(sources) > nccl:
            raise Unfounded(f"{len(lacking) - len(sources)} groups of kernels cannot run on capability {capability}")
        if not sources:
            served[capability] = BUILT_IN
            continue
        _check_driver(recipe, capability, sources)
        for code in _sample(sources):
            _assemble(code, capability, ptxas)
        served[capability] = ASSEMBLED if ptxas else UNTRIED
    return served


def _machine_code(found: Fatbin, capability: str) -> bool:
    return any(code.kind == MACHINE_CODE and rules.runs_on(code.capability, capability) for code in found)


def _ptx(found: Fatbin, capability: str) -> Code | None:
    usable = [code for code in found if code.kind == PTX and numbers(code.capability) <= numbers(capability)]
    return max(usable, key=lambda code: numbers(code.capability), default=None)


def _check_driver(recipe: Recipe, capability: str, sources: Sequence[Code]) -> None:
    """The driver compiles this PTX, so the resolver must ask for one that can read it."""
    toolkit = rules.ptx_toolkit(recipe, recipe.gpu["linux-64"], capability)
    if toolkit is None:
        raise Unfounded(f"{len(sources)} groups of kernels are PTX on capability {capability}, below `ptx_from`")
    newest = max((code.isa for code in sources), key=numbers)
    readable = recipes.table("drivers")["ptx_isa"][toolkit]
    if numbers(newest) > numbers(readable):
        raise Unfounded(f"on {capability} the PTX is of ISA {newest}, and CUDA {toolkit}'s driver reads {readable}")


def _sample(sources: Sequence[Code]) -> Iterator[Code]:
    """Some of each ISA, since each came from another compiler, spread over those that are quick to assemble."""
    for isa in sorted({code.isa for code in sources}):
        codes = sorted((code for code in sources if code.isa == isa), key=lambda code: code.size)
        smaller = codes[: len(codes) // 2 + 1]
        yield from smaller[:: max(1, len(smaller) // SAMPLE)]


def _assemble(code: Code, capability: str, ptxas: Path | None) -> None:
    text = code.text()
    bound = re.search(rb"^\.target\s+(sm_\d+a)", text, re.M)
    if bound and code.capability != capability:
        raise Unfounded(f"{code.file.name} has PTX for {bound[1].decode()} alone, which cannot serve {capability}")
    if ptxas is None:
        return
    architecture = bound[1].decode() if bound else "sm_" + capability.replace(".", "")
    with tempfile.TemporaryDirectory() as folder:
        source = Path(folder, "kernel.ptx")
        source.write_bytes(text)
        done = subprocess.run([ptxas, "-arch", architecture, "-o", os.devnull, source], capture_output=True, text=True)
    if done.returncode:
        raise Unfounded(f"ptxas cannot assemble {code.file.name}'s PTX for {capability}: {done.stderr[-500:]}")
