"""What keeps PyTorch, JAX and others from replacing the NVIDIA libraries that TensorFlow loads."""

from __future__ import annotations

from tfenv.catalog import recipes
from tfenv.catalog.recipes import Recipe
from tfenv.dotted import numbers

_NO_VERSION = "<0"


def limits(recipe: Recipe, platform: str) -> dict[str, str]:
    """Limits on NVIDIA's wheels, by name, which pip and uv meet by choosing a framework of the same CUDA major."""
    table = recipes.table("frameworks")
    major = numbers(recipe.cuda)[0]
    libraries = table["libraries"] if recipe.carries_nccl else [*table["libraries"], "nccl"]
    others = [other for other in table["cuda_majors"] if other != major]
    found = {f"nvidia-{library}-cu{other}": _NO_VERSION for other in others for library in libraries}
    for stack in map(recipes.stack, recipe.stacks):  # CUDA 10 has no ptxas of its own, and borrows CUDA 11's.
        for line in stack.wheels:
            found.pop(line.partition("==")[0], None)
    if major in table["cuda_majors"] and platform in recipe.gpu:
        found[f"nvidia-cudnn-cu{major}"] = f">={recipe.gpu[platform].cudnn}"
    return found


def torch_uses_wheels(version: str) -> bool:
    return numbers(version) >= numbers(recipes.table("frameworks")["torch_uses_wheels_from"])


def advice() -> str:
    return str(recipes.table("frameworks")["advice"])
