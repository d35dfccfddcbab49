"""Chooses a plan's conda packages."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence

from tfenv import backends
from tfenv.catalog import platforms, recipes
from tfenv.dotted import numbers
from tfenv.engines.conda_solver import canonical_channels, solve_conda
from tfenv.locks.model import Lock
from tfenv.locks.package import CONDA, Package
from tfenv.net.fetch import Store
from tfenv.resolve.plan import Plan


def for_plan(
    store: Store, plan: Plan, base: Lock | None, kept: Sequence[Package], *, glibc: str, floor: str
) -> list[Package]:
    """The plan's conda packages: `base`'s own if it had the same needs, else solved, preferring those in `kept`."""
    choice = plan.choice
    request = plan.request
    own = backends.of(choice).needs(choice.python).conda
    if not own:
        return []
    prefer = [package for package in kept if package.manager == CONDA]
    if base and prefer == base.managed_by(CONDA) and _has_same_needs(store, plan, base):
        return prefer
    specs = [*request.conda, *own]
    if choice.stack:
        stack = recipes.stack(choice.stack)
        specs = [*stack.conda, *(stack.windows_conda if choice.platform == "win-64" else ()), *specs]
    limits = [f"{name} {pin.limit}" for name, pin in choice.recipe.pins.items() if pin.limit]
    return solve_conda(
        store,
        specs,
        platform=choice.platform,
        glibc=glibc if request.conda else floor,  # Python and CUDA alone are made as portable as they can be.
        cuda=choice.cuda,
        constraints=[*limits, *recipes.table("stacks")["conda_limits"].get(choice.python, ())],
        channels=request.channels,
        prefer=prefer,
    )


def glibc_needed(packages: Iterable[Package]) -> str:
    needs = [re.match(r"__glibc\s*>=(2\.\d+)", need) for package in packages for need in package.depends]
    return max((need[1] for need in needs if need), key=numbers, default=platforms.OLDEST_GLIBC)


def _has_same_needs(store: Store, plan: Plan, base: Lock) -> bool:
    wanted = set(canonical_channels(store, plan.request.channels))
    used = {package.channel for package in base.managed_by(CONDA)}
    same_choice = all(getattr(base.choice, key) == getattr(plan.choice, key) for key in ("platform", "python", "stack"))
    return same_choice and used == wanted and base.conda == plan.request.conda and not base.is_merged
