"""Keeps each wheel and conda package unpacked in the cache, in place of its download."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import ExitStack
from functools import partial
from pathlib import Path

from tfenv import paths, progress
from tfenv.install import conda_packages, wheel_cache
from tfenv.locks.package import CONDA, Package
from tfenv.net import fetch
from tfenv.net.fetch import Store


def is_unpacked(store: Store, package: Package) -> bool:
    sign = f"{package.stem}/info/index.json" if package.manager == CONDA else wheel_cache.INDEX
    return not package.is_source and (store.unpacked(package) / sign).is_file()


def provide(
    store: Store, packages: Sequence[Package], *, what: str | None = None, meanwhile: Callable[[], None] = lambda: None
) -> None:
    """Download and unpack those that need it. `what` names them for the user. `meanwhile` is other work to do."""

    def unpack(package: Package) -> None:
        if package.is_wheel:
            draft = store.cache.draft("wheel")
            if package.is_runtime:
                wheel_cache.unpack_runtime(store, package, draft)
            else:
                wheel_cache.unpack(store, store.path(package), draft)
            _keep(store, package, draft)
        elif package.manager == CONDA and (package.size or 0) >= fetch.LARGE:
            _unpack_conda(store, [package])

    fetch.fetch(store, packages, what=what, then=unpack, is_done=partial(is_unpacked, store), meanwhile=meanwhile)
    # py-rattler takes longer to start than to unpack a small package, so it gets those together.
    small = [package for package in packages if package.manager == CONDA and not is_unpacked(store, package)]
    with ExitStack() as stack:
        for package in sorted(small, key=lambda package: package.sha256):  # In one order, no two runs deadlock.
            stack.enter_context(store.held(package))
        if small := [package for package in small if not is_unpacked(store, package)]:
            with progress.step("Unpacking", said=False):
                _unpack_conda(store, small)


def forget(store: Store, package: Package) -> None:
    """Delete the unpacked copy, so that it is made again."""
    if not package.is_source and store.unpacked(package).exists():
        paths.delete(store.unpacked(package).rename(store.cache.draft("old")))


def _unpack_conda(store: Store, packages: Sequence[Package]) -> None:
    drafts = {package: store.cache.draft("conda") for package in packages}
    conda_packages.unpack(store, drafts)
    for package, draft in drafts.items():
        _keep(store, package, draft)


def _keep(store: Store, package: Package, draft: Path) -> None:
    forget(store, package)
    store.unpacked(package).parent.mkdir(exist_ok=True)
    draft.rename(store.unpacked(package))
    store.discard(package)
