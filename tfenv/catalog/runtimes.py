"""A TensorFlow 1 release whose graphs run on the C library of a TensorFlow 2 wheel."""

from __future__ import annotations

from dataclasses import replace
from functools import cache

from tfenv.catalog import recipes
from tfenv.catalog.recipes import Recipe
from tfenv.dotted import minor

# What the library is installed as. Its version is a local one, so no index can offer a namesake to `pip install`.
NAME = "tensorflow-runtime"
LABEL = "+tfenv"
FOLDER = "tensorflow_runtime"  # in site-packages


def versions() -> list[str]:
    return list(recipes.table("runtimes")["versions"])


def front_ends() -> list[str]:
    return list(recipes.table("runtimes")["front_ends"])


def serves(release: str, platform: str) -> bool:
    return release in front_ends() and platform in recipes.table("runtimes")["platforms"]


def files() -> list[str]:
    """Those of the wheel that are installed."""
    return list(recipes.table("runtimes")["files"])


def wheel_python() -> str:
    return str(recipes.table("runtimes")["python"])


@cache
def recipe(release: str, runtime: str) -> Recipe:
    """Python's side is that of the release's CPU wheel, and all that concerns the machine is the runtime's."""
    front = recipes.recipe(release)
    engine = recipes.recipe(minor(runtime))
    platforms = recipes.table("runtimes")["platforms"]
    cpu = {platform: replace(front.cpu[platform], glibc=engine.cpu[platform].glibc) for platform in platforms}
    gpu = {
        platform: replace(
            engine.gpu[platform],
            distribution=build.distribution,
            patches=build.patches,
            published_as=build.published_as,
        )
        for platform, build in cpu.items()
    }
    return replace(
        engine,
        release=release,
        runtime=runtime,
        python=front.python,
        pins=front.pins,
        cpu=cpu,
        gpu=gpu,
        torch_stacks=(),
        keras2=None,
        fit_uses_xla=False,
    )
