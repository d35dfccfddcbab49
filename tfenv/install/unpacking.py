"""Gets packages ready to link: each is downloaded and unpacked in the cache, unless it is there already."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import suppress

from tfenv.errors import InstallError
from tfenv.install import conda_cache, wheel_cache
from tfenv.locks.package import CONDA, Package
from tfenv.net import fetch
from tfenv.net.fetch import Store


def is_unpacked(store: Store, package: Package) -> bool:
    if package.manager == CONDA:
        return conda_cache.has(store, package)
    return wheel_cache.is_kept(package) and wheel_cache.has(store, package)


def provide(
    store: Store, packages: Sequence[Package], *, what: str | None = None, meanwhile: Callable[[], None] | None = None
) -> None:
    """`what` names the packages for the user. `meanwhile` is other work to do while they come."""

    def unpack(package: Package) -> None:
        if wheel_cache.is_kept(package):
            wheel_cache.unpack(store, package)
            store.discard(package)
        elif package.manager == CONDA and (package.size or 0) >= fetch.LARGE:  # Linking unpacks the small ones.
            with suppress(InstallError):  # It also meets the same trouble, and knows what to do about it.
                conda_cache.unpack(store, package)

    fetch.fetch(
        store,
        packages,
        what=what,
        then=unpack,
        is_done=lambda package: is_unpacked(store, package),
        meanwhile=meanwhile,
    )


def forget(store: Store, package: Package) -> None:
    """Delete the unpacked copy, so that it is made again."""
    if package.manager == CONDA:
        conda_cache.forget(store, package)
    elif wheel_cache.is_kept(package):
        wheel_cache.forget(store, package)
