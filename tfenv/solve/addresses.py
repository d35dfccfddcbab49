"""The addresses in a lock: variables in place of their values, and public ones even from behind a mirror."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from urllib.parse import unquote

from tfenv import variables
from tfenv.credentials import redact
from tfenv.errors import FetchError, InputError
from tfenv.locks.model import Lock
from tfenv.locks.package import PIP, Package
from tfenv.net import indexes
from tfenv.net.client import Client, NotFoundError
from tfenv.net.fetch import Store
from tfenv.spec import requirement
from tfenv.spec.requirement import Requirement
from tfenv.textfile import read_text


def with_variables(client: Client, package: Package, found_at: str, places: Iterable[Requirement]) -> Package:
    """The package with its addresses as the user writes them.

    `found_at` is its address in uv's answer, and `places` are the requirements that uv may have had it from.
    """
    sources = client.sources
    if package.source:
        for wanted in places:
            if variables.occur_in(wanted.place) and _is_at(wanted, package.url or ""):
                return replace(package, url=_place_for_lock(wanted))
        return package
    if package.url is None or package.is_local:
        return package
    pages = [*sources.own_indexes(), *sources.finder.find_links]
    written = {client.logins.add_source(page): page for page in pages if variables.occur_in(page)}
    page = written.get((package.index or "").rstrip("/"))
    if page is None:  # A page can link to files on another host, and pass its token on.
        place = found_at.replace(package.filename, "")
        page = next((page for page in written.values() if variables.reveals(place, page)), None)
    if page is None or not variables.occur_in(variables.shareable(page)):
        return package
    return replace(package, index=variables.shareable(page), url=_below(page, found_at))


def declared_in(folder: Path) -> Iterator[Requirement]:
    """The addresses with a variable that a local package asks for. uv fills those in by itself."""
    files = [folder / name for name in ("pyproject.toml", "setup.py", "setup.cfg")]
    for file in filter(Path.is_file, [*files, *folder.glob("*requirements*.txt")]):
        for word in re.split(r"""[\s"']+""", read_text(file, "package file")):
            if variables.occur_in(word):
                with suppress(InputError):
                    yield requirement.parse(variables.expand(word))


def _is_at(wanted: Requirement, url: str) -> bool:
    place = redact(_place_for_lock(wanted))
    spellings = (place, redact(variables.fill(place)))
    return any(unquote(url).lower().rstrip("/") == unquote(other).lower().rstrip("/") for other in spellings)


def _place_for_lock(wanted: Requirement) -> str:
    return wanted.repository()[0] if wanted.is_git else variables.shareable(wanted.place or "")


def _below(page: str, url: str) -> str | None:
    """A file's address with the page's variables in it. None if it has to be looked up there at each install."""
    if "?" in page + url:
        return None
    page = redact(page)
    url = redact(url)
    start = page[: page.rindex("}") + 1]
    rest = url.removeprefix(redact(variables.fill(start)))
    return start + rest if rest.startswith(("/", ":")) and not variables.reveals(rest) else None


def missing(lock: Lock) -> list[Package]:
    wheels = [package for package in lock.whole_packages if package.manager == PIP]
    return [package for package in wheels if package.url is None and package.index is None]


def kept(lock: Lock, earlier: Iterable[Lock]) -> Lock:
    """The lock with each missing address, and size, that an earlier lock has for the very same file."""
    known = {
        (package.filename, package.sha256): package
        for other in earlier
        for package in other.managed_by(PIP)
        if _is_public(package)
    }

    def completed(package: Package) -> Package:
        old = known.get((package.filename, package.sha256))
        if old is None or package.url or package.index:
            return package
        return replace(package, url=old.url, size=package.size or old.size)

    return replace(lock, packages=tuple(map(completed, lock.packages)))


def restored(store: Store, lock: Lock) -> Lock:
    """The lock with the missing addresses looked up, if this machine uses the public index and can reach it."""
    client = store.client
    wanted = missing(lock)
    if not wanted or client.offline or client.sources.finder.no_index or client.index != client.default_index:
        return lock
    failures: list[FetchError] = []

    def found(package: Package) -> Package:
        try:
            offered = [] if failures else indexes.project_files(client, package.name)
        except NotFoundError:
            return package
        except FetchError as error:
            failures.append(error)  # The other pages would only fail in turn.
            return package
        for file in offered:
            if file.filename == package.filename and file.sha256 == package.sha256:
                return replace(package, url=file.url)
        return package

    with ThreadPoolExecutor(8) as pool:
        located = {package.key: package for package in pool.map(found, wanted)}
    return replace(lock, packages=tuple(located.get(package.key, package) for package in lock.packages))


def _is_public(package: Package) -> bool:
    return bool(package.url) and not (package.is_local or package.index or package.source)
