"""Fills the cache with a lock's files, in parallel, handing each on as soon as it is there."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import FIRST_EXCEPTION, CancelledError, Future, ThreadPoolExecutor, wait
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from tfenv import mutex, process, progress
from tfenv.errors import FetchError
from tfenv.locks.package import CONDA, Package
from tfenv.spec.request import Request
from tfenv.store import cache as caching
from tfenv.store import indexes
from tfenv.store.cache import Cache
from tfenv.store.client import Client, NotFoundError
from tfenv.store.download import download, sha256_of
from tfenv.wording import size, some

LARGE = 20_000_000
_CONNECTIONS = 3  # for large files; as many again for small ones


@dataclass(frozen=True)
class Store:
    """Where files come from and where they are kept."""

    client: Client
    cache: Cache
    beside: Path | None = None  # the lock's folder: in a bundle, the files are there

    builders: dict[str, Path] = field(default_factory=dict)  # the Python that builds source packages, by version

    def path(self, package: Package) -> Path:
        return self.cache.file(package.sha256, package.filename)

    def has(self, package: Package) -> bool:
        path = self.path(package)
        return path.is_file() and package.size in (None, path.stat().st_size)

    def bundled(self, package: Package) -> Path | None:
        path = self.beside / bundle_name(package) if self.beside else None
        return path if path and path.is_file() else None

    def drop_if_damaged(self, package: Package) -> bool:
        damaged = package.is_file and self.path(package).is_file() and sha256_of(self.path(package)) != package.sha256
        if damaged:
            self.path(package).unlink()
        return damaged


@contextmanager
def opened(
    *, offline: bool = False, beside: Path | None = None, request: Request | None = None, logins: Iterable[str] = ()
) -> Iterator[Store]:
    """`request` gives the indexes to use, and the logins in its addresses. `logins` are further addresses with one."""
    client = Client(offline=offline, request=request)
    for address in logins:
        client.remember(address)
    with caching.opened() as cache:
        yield Store(client, cache, beside)


def bundle_name(package: Package) -> str:
    """A file's place in a bundle, which is also its address in a relative lock."""
    return f"conda-forge/{package.subdir}/{package.filename}" if package.manager == CONDA else package.filename


def fetch(
    store: Store,
    packages: Sequence[Package],
    then: Callable[[Sequence[Package]], None] | None = None,
    meanwhile: Callable[[], None] | None = None,
) -> None:
    """While other files are still coming, `then` gets each large one by itself, and the small ones together."""
    if store.client.cancelled.is_set():
        raise CancelledError
    packages = [package for package in packages if package.is_file]
    missing = [package for package in packages if not store.has(package)]
    remote = [package for package in missing if not (store.bundled(package) or _is_local(package))]
    if remote and store.client.offline:
        found = some(package.filename for package in remote)
        hint = "make a bundle with `tfenv bundle` where there is a network, and pass it to --lock"
        raise FetchError(
            "offline", f"--offline was given, but {len(remote)} files are not here", found=found, hints=[hint]
        )
    if missing:
        total = size(sum(package.size or 0 for package in missing))
        progress.say(f"{'Downloading' if remote else 'Copying'} {len(missing)} files ({total})")
    # bz2 unpacks slowest and on one core, so it must start first.
    ordered = sorted(packages, key=lambda package: (not package.filename.endswith(".bz2"), -(package.size or 0)))
    little = [package for package in ordered if (package.size or 0) < LARGE]
    large, small, after = (ThreadPoolExecutor(_CONNECTIONS + spare) for spare in (0, 1, 0))
    children = process.Children()
    followers = [after.submit(children.call, meanwhile)] if meanwhile else []

    def get(package: Package) -> None:
        if package in missing:
            _fetch_one(store, package)

    def get_batch(batch: list[Package]) -> None:
        if batch is little:
            _finish(store, [small.submit(children.call, get, package) for package in batch])
        else:
            get(batch[0])
        if then and sum(package.size or 0 for package in batch) >= LARGE:
            followers.append(after.submit(children.call, then, batch))

    try:
        batches = [little, *([package] for package in ordered if package not in little)]
        _finish(
            store, [(small if batch is little else large).submit(children.call, get_batch, batch) for batch in batches]
        )
        _finish(store, followers)
    except BaseException:
        store.client.cancelled.set()
        for pool in (large, small, after):
            pool.shutdown(wait=False, cancel_futures=True)
        children.stop()
        raise
    finally:
        for pool in (large, small, after):
            pool.shutdown(wait=pool is after)  # A stalled download must not hold up Ctrl-C.


def _is_local(package: Package) -> bool:
    return (package.url or package.channel or "").startswith("file:")


def _finish(store: Store, futures: list[Future[None]]) -> None:
    pending = set(futures)
    while pending:
        done, pending = wait(pending, 0.5, FIRST_EXCEPTION)  # Windows delivers Ctrl-C only between waits.
        for future in done:
            future.result()
        if store.client.cancelled.is_set():
            raise CancelledError


def _fetch_one(store: Store, package: Package) -> None:
    client, destination = store.client, store.path(package)

    def get(url: str) -> None:
        download(client, client.remember(url), destination, package.sha256, package.size)

    with mutex.exclusive(
        destination.with_name("lock"), f"Waiting for another tfenv run that is fetching {package.name}"
    ):
        if store.has(package):
            return None
        if bundled := store.bundled(package):
            return get(bundled.as_uri())
        if package.channel:
            return get(f"{client.channel_url(package.channel)}/{package.subdir}/{package.filename}")
        if package.url and package.source:
            return get(package.url)
        if package.url and (package.index or _is_local(package) or not client.behind_mirror):
            try:
                return get(package.url)
            except NotFoundError:
                pass  # It may have moved; the index knows where to.
        return get(indexes.file_url(client, package.name, package.filename))
