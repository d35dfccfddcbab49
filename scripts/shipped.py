"""Which locks tfenv ships. Shared by the scripts that write and check them."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from tfenv import paths
from tfenv.catalog import recipes, runtimes
from tfenv.catalog.recipes import Recipe, Stack
from tfenv.locks import files
from tfenv.locks.model import Lock
from tfenv.resolve.plan import Choice, Plan
from tfenv.spec.request import Request
from tfenv.target.model import Target


def lock(key: str) -> Lock:
    return files.read(files.locate(paths.shipped("lockfiles") / key, key.split("/")[1]))


def _runtime_plans(release: str) -> Iterator[Plan]:
    recipe = runtimes.recipe(release, runtimes.versions()[0])
    for stack in map(recipes.stack, recipe.stacks):
        if stack.backend == "pip":
            yield _plan(recipe, stack, "linux-64")


def _plan(recipe: Recipe, stack: Stack, platform: str) -> Plan:
    choice = Choice(
        tensorflow=list(recipe.gpu[platform].patches)[-1],
        distribution=recipe.gpu[platform].distribution,
        python=recipe.python,
        platform=platform,
        backend=stack.backend,
        runtime=recipe.runtime,
    )
    # An old glibc on the target makes the lock as portable as the release allows.
    target = Target(platform=platform, glibc="2.17")
    return Plan(choice=choice.on(stack), request=Request(tf=recipe.release), targets=(target,))


def plans(releases: Sequence[str] = ()) -> Iterator[Plan]:
    """One plan for each release, platform and stack that gets a lock. Windows conda stacks are solved by the user."""
    for release in releases or recipes.releases():
        recipe = recipes.recipe(release)
        for stack in map(recipes.stack, recipe.stacks):
            if recipe.xla_needs_ptxas and not stack.ptxas:
                continue  # It cannot pass every stage, and only drivers of before 2020 get it.
            for platform in stack.platforms:
                if (
                    stack.needs_channel
                    or platform not in recipe.gpu
                    or (platform, stack.backend) == ("win-64", "conda")
                ):
                    continue
                yield _plan(recipe, stack, platform)
        if release == runtimes.front_ends()[-1]:
            yield from _runtime_plans(release)
