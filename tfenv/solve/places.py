"""Hands uv the requirements that name a place, and makes the addresses in its answer fit to share."""

from __future__ import annotations

import os
from collections.abc import Collection
from dataclasses import replace
from pathlib import Path
from urllib.parse import urlsplit

from tfenv import paths, progress
from tfenv.credentials import redact, shared_start
from tfenv.locks.model import Lock
from tfenv.locks.package import GIT, Package, builds_editable
from tfenv.locks.pylock import archive_name
from tfenv.net.download import download
from tfenv.net.fetch import Store
from tfenv.solve import addresses
from tfenv.spec import local, requirement
from tfenv.spec.requirement import Requirement


class Places:
    """`base` gives the commits to stay at, apart from those of the packages in `upgrade`."""

    def __init__(self, store: Store, base: Lock | None = None, upgrade: Collection[str] = ()) -> None:
        self.store = store
        self.sources = store.client.sources
        self._downloaded: dict[str, Path] = {}
        self._editable: set[Path] = set()  # folders that uv was not told are editable
        self._given: dict[Requirement, None] = {}  # each requirement with a place that uv has seen, in order
        packages = base.packages if base else ()
        self._commits = {
            (package.url, package.source.subdirectory): package.source.commit
            for package in packages
            if package.source and package.source.kind == GIT and package.name not in upgrade
        }
        lines = [*base.requested, *(line for lines in base.groups.values() for line in lines)] if base else []
        self._asked_before = {requirement.parse(line).place for line in lines}

    def line(self, wanted: Requirement, python: str) -> str:
        """The requirement as uv gets it. uv sees no login: archives are fetched here, and git gets its own."""
        if wanted.place is None:
            return str(wanted)
        self._given[wanted] = None
        if wanted.is_git:
            if wanted.editable:
                progress.warn(f"{wanted.place} is locked to a commit, so it is not editable; clone it and use -e PATH")
            return str(replace(wanted, place=self._git_place(wanted), editable=False))
        local.check(wanted, self.sources.root)
        path = wanted.path(self.sources.root) or self._download(wanted.place)
        if path.is_dir():
            path /= wanted.subdirectory or ""
            for needed in addresses.declared_in(path):
                self.store.client.reach((needed.place or "").removeprefix("git+"))
                self._given[needed] = None
            wanted = replace(wanted, subdirectory=None, place=path.as_uri())
            if wanted.editable and not builds_editable(python):
                self._editable.add(path)
                wanted = replace(wanted, editable=False)
            return str(wanted)
        return str(replace(wanted, place=path.as_uri()))

    def find_links(self) -> list[str]:
        client = self.store.client
        return [client.with_login(page) for page in client.find_links]

    def shareable(self, package: Package) -> Package:
        """A lock names no mirror, no login, no variable's value, and no path that depends on where the checkout is."""
        return addresses.with_variables(self.store.client, self._portable(package), package.url or "", self._given)

    def _portable(self, package: Package) -> Package:
        url = package.url or ""
        if package.source and package.source.kind == GIT:
            return replace(package, url=redact(url))
        path = requirement.local_path(url, self.store.cache.scratch)
        if path in self._editable and package.source:
            package = replace(package, source=replace(package.source, editable=True))
        if path:
            return self._shareable_path(package, path)
        client = self.store.client
        if package.source:
            return replace(package, url=redact(url))
        mirror = client.index if client.behind_mirror else client.default_index
        own = [client.address(index, "index") + "/" for index in self.sources.own_indexes()]
        nearest = max([mirror, *client.indexes, *own, *client.find_links], key=lambda page: _shared_length(page, url))
        if nearest != mirror:
            return replace(package, url=redact(url), index=nearest)
        return replace(package, url=None) if client.behind_mirror else package

    def _shareable_path(self, package: Package, path: Path) -> Package:
        for place, downloaded in self._downloaded.items():
            if downloaded == path:
                return replace(package, url=redact(place), size=path.stat().st_size)
        sources = self.sources
        size = path.stat().st_size if package.is_file else None
        if package.source:
            given = {wanted.path(sources.root): wanted.place or "" for wanted in sources.by_place}
            whole = given.get(path, ".").startswith("file:")
        else:
            pages = [*sources.finder.find_links, *sources.own_indexes()]
            folders = {requirement.local_path(page, sources.root): page for page in pages}
            # An index's pages may point to files beside its own folder.
            holding = [page for folder, page in folders.items() if folder and folder.parent in path.parents]
            if not holding:
                return replace(package, url=None, size=size)  # It is from this machine's own settings.
            whole = not any(page.startswith(".") for page in holding)
        return replace(package, url=path.as_uri() if whole else paths.dotted_address(path, sources.root), size=size)

    def _git_place(self, wanted: Requirement) -> str:
        url, revision = wanted.repository()
        if redact(wanted.place or "") in self._asked_before:
            revision = self._commits.get((url, wanted.subdirectory), revision)
        url = self.store.client.reach(url)
        self.store.client.require_variables(url)
        return f"git+{url}@{revision}" if revision else f"git+{url}"

    def _download(self, place: str) -> Path:
        if place not in self._downloaded:
            url = self.store.client.reach(place)
            self._downloaded[place] = keep_download(self.store, url, archive_name("archive", url))
        return self._downloaded[place]


def keep_download(store: Store, url: str, filename: str) -> Path:
    """Fetch a file whose hash is not known yet into its place in the cache, which is named for the hash."""
    fetched = store.cache.scratch / f"unhashed-{os.urandom(4).hex()}" / filename
    kept = store.cache.file(download(store.client, url, fetched, None), filename)
    kept.parent.mkdir(parents=True, exist_ok=True)
    if not (kept.is_file() and kept.stat().st_size == fetched.stat().st_size):
        fetched.replace(kept)
    return kept


def _shared_length(page: str, url: str) -> int:
    """How much of a file's address is also the page's; nothing if they are on different hosts."""
    if urlsplit(page).netloc != urlsplit(redact(url)).netloc:
        return 0
    return shared_start(page, redact(url))
