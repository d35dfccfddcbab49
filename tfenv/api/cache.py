"""Shows and trims the download cache."""

from __future__ import annotations

from contextlib import suppress
from pathlib import Path

from tfenv import paths, progress
from tfenv.api.environments import envs, remove
from tfenv.engines.failure import system_errors
from tfenv.env import cached
from tfenv.env import receipt as receipts
from tfenv.errors import InputError, TfenvError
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
    freed = _clear_runs() + cache.trim({name for item in used for name in (item.identity, item.sha256)})
    if cache.root().is_dir():
        # `bundle` fetches again what is already unpacked. A faulty network setting is no reason to fail here.
        with suppress(InputError), fetch.opened(offline=True) as store:
            freed += sum(store.discard(package) for package in used if unpacking.is_unpacked(store, package))
    return freed


@system_errors()
def cache_clean() -> int:
    """Empty the cache. Returns the bytes freed."""
    return _clear_runs() + cache.trim(())


def _clear_runs() -> int:
    """The environments that `run` made. One that is in use stays, and so do files that a script put into one."""
    freed = 0
    for place in cached.every():
        before = cache.unshared_bytes(place.prefix)
        try:
            remove(place.prefix)
        except TfenvError as error:
            progress.warn(error.message)
            continue
        place.forget()
        freed += before - cache.unshared_bytes(place.prefix)
    return freed
