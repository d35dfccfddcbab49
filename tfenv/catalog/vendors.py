"""The recipe for a TensorFlow wheel that the user names: its release's, changed to suit how that wheel was built."""

from __future__ import annotations

from dataclasses import replace
from fnmatch import fnmatch
from functools import cache
from typing import Any

from tfenv.catalog import recipes
from tfenv.catalog.recipes import Build, Pin, Recipe
from tfenv.catalog.wheel_contents import CudaBuild
from tfenv.dotted import minor, numbers

# What a choice stores of a wheel in place of its CUDA build.
NO_CUDA = "no CUDA"
UNREAD = "unread"


def known_build(distribution: str, version: str) -> CudaBuild | None:
    row = _row(distribution)
    if row.get("version") != version:
        return None
    return CudaBuild(cuda=row["cuda"], cudnn=row["cudnn"], kernels=tuple(row["kernels"]))


def python(distribution: str) -> str | None:
    return _row(distribution).get("python")


def is_vendors(distribution: str) -> bool:
    return distribution in recipes.table("vendors")


def on_the_index() -> dict[str, str]:
    """The builds that are asked for by name, each with what it is good for."""
    return {name: row["purpose"] for name, row in recipes.table("vendors").items() if "versions" in row}


def published(distribution: str) -> tuple[tuple[str, ...], tuple[str, ...], tuple[str, ...]]:
    """The versions, Pythons and platforms of one of those."""
    row = _row(distribution)
    return tuple(row["versions"]), tuple(row["pythons"]), tuple(row["platforms"])


def caveat(distribution: str) -> str:
    return str(_row(distribution)["caveat"])


def sets_aside(distribution: str, requirement: str) -> bool:
    """Whether what the wheel says about that package gives way to the recipe."""
    row = _row(distribution)
    supplied = row.get("pins", {}).get(requirement, {}).get("install")
    return bool(supplied) or any(fnmatch(requirement, left) for left in row.get("leaves_out", ()))


def route(release: str, platform: str, capability: str) -> str | None:
    """How to keep a release on a GPU that is too new for its own wheels, where a vendor's build allows that."""
    for row in recipes.table("vendors").values():
        if "route" not in row:
            continue
        same_major = numbers(row["version"])[0] == numbers(release)[0]
        on_platform = any(platform in recipes.stack(name).platforms for name in row["stacks"])
        if same_major and on_platform and numbers(capability)[0] <= numbers(row["kernels"][-1])[0]:
            return str(row["route"])
    return None


@cache
def recipe(distribution: str, version: str, platform: str, pythons: tuple[str, ...], stored: str) -> Recipe:
    """It has a GPU build only if tfenv has a stack that serves the wheel. Otherwise any CUDA is the system's."""
    base = recipes.recipe(minor(version))
    row = _row(distribution)
    built = None if stored in (NO_CUDA, UNREAD) else CudaBuild.parse(stored)
    plain = Build(distribution=distribution, patches={version: pythons})
    pins = {name: Pin(**values) for name, values in row.get("pins", {}).items()}
    found = replace(
        base, python=python(distribution) or base.python, pins={**base.pins, **pins}, gpu={}, cpu={platform: plain}
    )
    libraries = built and _library_set(built.cuda)
    if not (built and libraries):
        return found

    official = base.gpu.get(platform, base.gpu["linux-64"])
    kernels = built.kernels or official.kernels
    ptx = built.ptx if built.kernels else official.ptx
    build = replace(plain, cudnn=_least_cudnn(built.cudnn, official.cudnn or ""), kernels=kernels, ptx=ptx)
    on_gpu = replace(found, cuda=built.cuda, libraries=libraries, gpu={platform: build}, torch_stacks=())
    if (built.cuda, kernels) != (base.cuda, official.kernels):
        # What was measured on the release's own wheel says nothing about this one.
        on_gpu = replace(on_gpu, trials=(), ptx_from=None, ptx_cuda=None)
    stacks = _serving_stacks(on_gpu, platform)
    if known_build(distribution, version):
        stacks = tuple(name for name in stacks if name in row["stacks"])
    return replace(on_gpu, stacks=stacks) if stacks else found


def _row(distribution: str) -> dict[str, Any]:
    row: dict[str, Any] = recipes.table("vendors").get(distribution, {})
    return row


def _library_set(cuda: str) -> str | None:
    sets = recipes.table("libraries")["sets"]
    return next((name for name in (cuda, cuda.partition(".")[0]) if name in sets), None)


def _least_cudnn(stated: str, official: str) -> str:
    if "." in stated:
        return stated
    return official if numbers(official)[0] == int(stated) else f"{stated}.0"


def _serving_stacks(wanting: Recipe, platform: str) -> tuple[str, ...]:
    """The newest cuDNN goes first, since the wheel may have been built with a later one than it says."""
    serving = [
        stack
        for stack in map(recipes.stack, recipes.stack_names())
        if platform in stack.platforms
        and _library_set(stack.cuda) == wanting.libraries
        and numbers(stack.cuda) >= numbers(wanting.cuda)
        and wanting.accepts_cudnn(stack.cudnn, platform)
    ]
    serving.sort(key=lambda stack: numbers(stack.cuda))
    serving.sort(key=lambda stack: (stack.backend == "pip", numbers(stack.cudnn)), reverse=True)
    return tuple(stack.name for stack in serving)
