"""Fills the cache with a lock's files, in parallel, handing each on as soon as it is there."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import FIRST_EXCEPTION, CancelledError, Future, ThreadPoolExecutor, wait
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path

from tfenv import mutex, process, progress, variables
from tfenv.errors import FetchError
from tfenv.locks.package import CONDA, Package, total_size
from tfenv.net import cache as caching
from tfenv.net import indexes
from tfenv.net.cache import Cache
from tfenv.net.client import Client, NotFoundError
from tfenv.net.download import download
from tfenv.paths import sha256_of
from tfenv.spec.request import Sources
from tfenv.wording import counted, size, some

LARGE = 20_000_000
KEPT_BELOW = 2_000_000  # A smaller download stays once it is unpacked, so that an edit can be undone with no network.
OFFLINE_HINT = "make a bundle with `tfenv bundle` where there is a network, and pass it to --lock"
_UNPACKING = "Unpacking"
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

    def unpacked(self, package: Package) -> Path:
        return self.cache.root / "unpacked" / (package.identity if package.is_runtime else package.sha256)

    def held(self, package: Package) -> AbstractContextManager[None]:
        """Be the only run that downloads or unpacks the package."""
        waiting = f"Waiting for another tfenv run that is fetching {package.name}"
        return mutex.exclusive(self.path(package).with_name("lock"), waiting)

    def has(self, package: Package) -> bool:
        path = self.path(package)
        return path.is_file() and package.size in (None, path.stat().st_size)

    def bundled(self, package: Package) -> Path | None:
        path = self.beside / bundle_name(package) if self.beside else None
        return path if path and path.is_file() else None

    def discard(self, package: Package) -> int:
        """Delete a download that has been unpacked, and return the bytes freed.

        One that was asked for by its place is needed to solve again.
        """
        with suppress(OSError):  # It may be gone, and Windows refuses while another run reads it.
            length = self.path(package).stat().st_size
            if package.source is None and length >= KEPT_BELOW:
                self.path(package).unlink()
                return length
        return 0

    def drop_if_damaged(self, package: Package) -> bool:
        damaged = package.is_file and self.path(package).is_file() and sha256_of(self.path(package)) != package.sha256
        if damaged:
            self.path(package).unlink()
        return damaged


@contextmanager
def opened(
    *, offline: bool = False, beside: Path | None = None, sources: Sources | None = None, logins: Iterable[str] = ()
) -> Iterator[Store]:
    """`logins` are further addresses that hold one."""
    client = Client(offline=offline, sources=sources)
    for address in logins:
        client.reach(address)
    with caching.opened() as cache:
        yield Store(client, cache, beside)


def bundle_name(package: Package) -> str:
    """A file's place in a bundle, which is also its address in a relative lock."""
    return f"conda-forge/{package.subdir}/{package.filename}" if package.manager == CONDA else package.filename


def fetch(
    store: Store,
    packages: Sequence[Package],
    *,
    what: str | None = None,
    then: Callable[[Package], None] | None = None,
    is_done: Callable[[Package], bool] = lambda _: False,
    meanwhile: Callable[[], None] = lambda: None,
) -> None:
    """`then` gets each package, with its hash checked, while others are still coming. One that `is_done` is skipped."""
    if store.client.cancelled.is_set():
        raise CancelledError
    packages = [package for package in packages if package.is_file and not is_done(package)]
    if not packages:
        meanwhile()
        return
    missing = [package for package in packages if store.drop_if_damaged(package) or not store.has(package)]
    title = _announce(store, missing, what)
    children = process.Children()
    followers: list[Future[None]] = []

    def get(package: Package) -> None:
        with store.held(package):
            if not (is_done(package) or store.has(package)):
                _fetch_one(store, package)
        if package.size and package in missing:  # Another run may have fetched it meanwhile.
            progress.transfer(package.filename, package.size, package.size)
        followers.append(after.submit(children.call, follow, package))

    def follow(package: Package) -> None:
        with store.held(package):
            if then and not is_done(package):
                then(package)

    with _pools(store, children) as (large, small, after):
        with progress.step(title, said=bool(missing)):
            followers.append(after.submit(children.call, meanwhile))
            downloads = []
            for package in sorted(packages, key=_slowest_first):
                pool = large if (package.size or 0) >= LARGE else small
                downloads.append(pool.submit(children.call, get, package))
            _finish(store, downloads)
        with progress.step(_UNPACKING, said=then is not None and total_size(packages) >= LARGE):
            _finish(store, followers)


def _slowest_first(package: Package) -> tuple[bool, int]:
    return not package.filename.endswith(".bz2"), -(package.size or 0)


@contextmanager
def _pools(store: Store, children: process.Children) -> Iterator[list[ThreadPoolExecutor]]:
    """For large downloads, small ones, and the work after each. If the body fails, all that they do is stopped."""
    pools = [ThreadPoolExecutor(count) for count in (_CONNECTIONS, _CONNECTIONS + 1, min(os.cpu_count() or 1, 8) + 1)]
    try:
        yield pools
    except BaseException:
        store.client.cancelled.set()
        for pool in pools:
            pool.shutdown(wait=False, cancel_futures=True)
        children.stop()
        raise
    finally:
        for pool in pools:
            pool.shutdown(wait=pool is pools[-1])  # A stalled download must not hold up Ctrl-C.


def _announce(store: Store, missing: Sequence[Package], what: str | None) -> str:
    """Refuse if the files are out of reach. Otherwise tell the listener their sizes, and give the step's title."""
    remote = [package for package in missing if not (store.bundled(package) or package.is_local)]
    if remote and store.client.offline:
        found = some(package.filename for package in remote)
        message = f"--offline was given, but the cache lacks {counted(len(remote), 'file')}"
        raise FetchError("offline", message, found=found, hints=[OFFLINE_HINT])
    if not missing:
        return _UNPACKING
    for package in missing:
        if package.size:
            progress.transfer(package.filename, 0, package.size)
    total = size(total_size(missing))
    return f"{'Downloading' if remote else 'Copying'} {what or counted(len(missing), 'file')} ({total})"


def _finish(store: Store, futures: list[Future[None]]) -> None:
    pending = set(futures)
    while pending:
        done, pending = wait(pending, 0.5, FIRST_EXCEPTION)  # Windows delivers Ctrl-C only between waits.
        for future in done:
            future.result()
        if store.client.cancelled.is_set():
            raise CancelledError


def _fetch_one(store: Store, package: Package) -> None:
    client = store.client

    def get(url: str) -> None:
        download(client, client.remember(url), store.path(package), package.sha256, package.size)

    if bundled := store.bundled(package):
        return get(bundled.as_uri())
    if package.channel:
        return get(f"{client.channel_url(package.channel)}/{package.subdir}/{package.filename}")
    if package.url and package.source:
        return get(variables.fill(package.url))
    if package.url and (package.index or package.is_local or not client.behind_mirror):
        try:
            return get(variables.fill(package.url))
        except NotFoundError:
            pass  # It may have moved; the index knows where to.
    if package.index and variables.occur_in(package.index):
        return get(indexes.file_url_at(client, package.index, package.name, package.filename))
    return get(indexes.file_url(client, package.project, package.filename))
