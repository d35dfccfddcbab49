"""Turns a plan into a lock, keeping the pins of an earlier lock wherever they still fit."""

from __future__ import annotations

from collections.abc import Collection

from packaging.utils import canonicalize_name

from tfenv.catalog import recipes
from tfenv.dotted import numbers
from tfenv.errors import redact
from tfenv.locks import files
from tfenv.locks.model import Lock, Package, fingerprint
from tfenv.resolve.plan import Plan
from tfenv.solve.conda import canonical_channel, solve_conda
from tfenv.solve.wheels import glibc_needed, solve_wheels
from tfenv.store.cache import Cache
from tfenv.store.client import Client
from tfenv.store.settings import CONDA_FORGE

OLD_GLIBC, NEW_GLIBC = "2.17", "2.28"


def plan_fingerprint(plan: Plan) -> str:
    return fingerprint([vars(plan.choice), plan.request.packages, list(map(redact, plan.request.channels))])


def lock_for(client: Client, cache: Cache, plan: Plan, earlier: Lock | None = None) -> Lock:
    """The shipped lock, or the earlier one if this same request gave it, or a solve that starts from either."""
    if earlier and not plan.locked and earlier.inputs == plan_fingerprint(plan):
        return earlier
    base = earlier if earlier and not plan.locked else files.shipped(plan.choice)
    return base if base and plan.locked else solve(client, cache, plan, base)


def solve(
    client: Client,
    cache: Cache,
    plan: Plan,
    base: Lock | None,
    *,
    upgrade: Collection[str] = (),
    reuse_conda: bool = True,
) -> Lock:
    """`base` gives the versions to prefer, apart from the packages named in `upgrade`.

    Its conda packages are taken as they are where the needs are the same, unless `reuse_conda` is off.
    """
    choice, recipe = plan.choice, plan.choice.recipe
    stack = recipes.stack(choice.stack) if choice.stack else None
    build = (recipe.gpu if stack else recipe.cpu)[choice.platform]
    floor = max(filter(None, [OLD_GLIBC, build.glibc, stack.glibc if stack else None]), key=numbers)
    # Many packages now have wheels only for the newer glibc, so it is allowed unless a target is known to lack it.
    old_target = any(target.glibc and numbers(target.glibc) < numbers(NEW_GLIBC) for target in plan.targets)
    conda_glibc = OLD_GLIBC if floor == OLD_GLIBC else NEW_GLIBC
    wheel_glibc = conda_glibc if old_target else NEW_GLIBC
    kept = [package for package in base.packages if package.name not in upgrade] if base else []
    limits = [name + pin.limit for name, pin in recipe.pins.items()]

    conda: list[Package] = []
    if choice.backend == "conda":
        conda = [package for package in kept if package.manager == "conda"]
        if not (reuse_conda and base and _same_conda_needs(client, plan, base) and conda == base.managed_by("conda")):
            windows = stack.windows_conda if stack and choice.platform == "win-64" else ()
            conda = solve_conda(
                client,
                cache,
                [*(stack.conda if stack else ()), *windows, _python_spec(choice.python), "pip"],
                platform=choice.platform,
                glibc=conda_glibc,
                cuda=choice.cuda,
                constraints=[
                    *(f"{name} {pin.limit}" for name, pin in recipe.pins.items() if pin.limit),
                    *recipes.table("stacks")["conda_limits"].get(choice.python, ()),
                ],
                channels=plan.request.channels,
                prefer=conda,
            )
    # conda's pip brings setuptools and wheel. A wheel over one of them would leave both half-installed.
    provided = {
        canonicalize_name(package.name): package.version
        for package in conda
        if any(need.split()[0] == "python" for need in package.depends)
    }
    requirements = [
        f"{choice.distribution}=={choice.tensorflow}",
        *(stack.wheels if stack else ()),
        *(name for name, pin in recipe.pins.items() if pin.install),
        *([recipe.keras2] if choice.legacy_keras and recipe.keras2 else []),
        *(["pip"] if choice.backend == "pip" else []),
        *plan.request.packages,
    ]
    wheels = solve_wheels(
        client,
        cache,
        choice,
        requirements,
        constraints=limits + [f"{name}=={version}" for name, version in provided.items()],
        glibc=wheel_glibc,
        prefer=[package for package in kept if package.manager == "pip"],
    )
    wheels = [package for package in wheels if package.name not in provided]
    needed = [floor, glibc_needed(wheels), conda_glibc if conda else floor]
    return Lock(
        choice=choice,
        packages=(*conda, *wheels),
        requested=plan.request.packages,
        glibc=max(needed, key=numbers) if choice.platform.startswith("linux") else None,
        inputs=plan_fingerprint(plan),
    )


def interpreter_packages(client: Client, cache: Cache, platform: str, python: str) -> list[Package]:
    """conda-forge's bare Python, for the pip backend: from its shipped lock, else solved."""
    path = files.interpreter_lock(platform, python)
    return files.read_interpreter(path) if path.is_file() else solve_interpreter(client, cache, platform, python)


def solve_interpreter(client: Client, cache: Cache, platform: str, python: str) -> list[Package]:
    return solve_conda(client, cache, [_python_spec(python)], platform=platform, glibc=OLD_GLIBC)


def _python_spec(python: str) -> str:
    """Ordinary CPython: conda-forge also has PyPy and free-threaded builds under the name `python`."""
    return f"python {python}.* *_{'cpython' if numbers(python) < (3, 13) else 'cp' + python.replace('.', '')}"


def _same_conda_needs(client: Client, plan: Plan, base: Lock) -> bool:
    wanted = {CONDA_FORGE, *(canonical_channel(client, channel) for channel in plan.request.channels)}
    keys = ("backend", "platform", "python", "stack")
    used = {package.channel for package in base.managed_by("conda")}
    return used == wanted and all(getattr(base.choice, key) == getattr(plan.choice, key) for key in keys)
