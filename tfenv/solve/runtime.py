"""Locks the wheel whose C library runs TensorFlow 1's graphs."""

from __future__ import annotations

from tfenv.catalog import recipes, runtimes
from tfenv.errors import FetchError
from tfenv.locks.model import Lock
from tfenv.locks.package import Package, runtime_package
from tfenv.net.fetch import Store
from tfenv.resolve.plan import Choice
from tfenv.solve.wheels import Job, solve_wheels


def locked(store: Store, choice: Choice, glibc: str, base: Lock | None) -> Package:
    assert choice.runtime is not None
    if base and base.runtime and (base.choice.runtime, bool(base.choice.cuda)) == (choice.runtime, bool(choice.cuda)):
        return base.runtime
    engine = recipes.recipe(choice.recipe.engine)
    name = (engine.gpu if choice.cuda else engine.cpu)[choice.platform].distribution
    own = Choice(
        tensorflow=choice.runtime,
        distribution=name,
        python=runtimes.wheel_python(),
        platform=choice.platform,
        backend="pip",
    )
    job = Job(choice=own, glibc=glibc, requirements=[f"{name}=={choice.runtime}"], dependencies=False)
    try:
        (wheel,) = solve_wheels(store, job).packages
    except FetchError as error:
        if error.failure is None:
            raise
        message = f"cannot find {name} {choice.runtime}, whose library is to run TensorFlow {choice.release}"
        raise FetchError("solve-failed", message, found=error.found, hints=["ask for it to be mirrored"]) from None
    return runtime_package(wheel.filename, wheel.sha256, wheel.size)
