"""Shows and trims the download cache."""

from __future__ import annotations

from contextlib import suppress
from pathlib import Path

from tfenv import paths
from tfenv.api.environments import envs
from tfenv.engines.failure import system_errors
from tfenv.env import receipt as receipts
from tfenv.errors import InputError
from tfenv.install import unpacking
from tfenv.locks.package import Package
from tfenv.net import cache, fetch


def cache_dir() -> Path:
    return paths.cache_dir()


@system_errors()
def cache_prune() -> int:
    """Keep only the packages that existing environments were made from. Returns the bytes freed."""
    used: list[Package] = []
    for environment in envs():
        with suppress(InputError):
            if lock := receipts.lock_of(environment.prefix):
                used += lock.packages
    freed = cache.trim({name for item in used for name in (item.identity, item.sha256)})
    if cache.root().is_dir():
        # `bundle` fetches again what is already unpacked. A faulty network setting is no reason to fail here.
        with suppress(InputError), fetch.opened(offline=True) as store:
            freed += sum(store.discard(package) for package in used if unpacking.is_unpacked(store, package))
    return freed


@system_errors()
def cache_clean() -> int:
    """Empty the cache. Returns the bytes freed."""
    return cache.trim(())
