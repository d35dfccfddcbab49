"""Reads what a package index offers."""

from __future__ import annotations

import datetime
import json
import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from typing import Any
from urllib.parse import urldefrag, urljoin

from packaging.utils import parse_sdist_filename
from packaging.version import Version

from tfenv import paths
from tfenv.errors import FetchError
from tfenv.net.client import Client, NotFoundError

_JSON = "application/vnd.pypi.simple.v1+json"
_ACCEPT = f"{_JSON}, application/vnd.pypi.simple.v1+html;q=0.5, text/html;q=0.01"


@dataclass(frozen=True)
class File:
    """A file on a project's page. Its fields are read only when asked for: grpcio's page has ten thousand files."""

    page: str
    entry: Mapping[str, Any]  # as in the index's JSON form

    @property
    def filename(self) -> str:
        return str(self.entry["filename"])

    @property
    def url(self) -> str:
        return urldefrag(urljoin(self.page, str(self.entry["url"]))).url

    @property
    def sha256(self) -> str | None:
        hashes = self.entry.get("hashes")
        return hashes.get("sha256") if isinstance(hashes, dict) else None

    @property
    def requires_python(self) -> str:
        return str(self.entry.get("requires-python") or "")

    @property
    def has_metadata(self) -> bool:
        """Whether the index offers it alone, at the file's address with `.metadata` added."""
        return bool(self.entry.get("core-metadata"))

    @property
    def is_yanked(self) -> bool:
        return bool(self.entry.get("yanked"))

    @property
    def version(self) -> str | None:
        name = self.filename
        try:
            return _normal(name.split("-")[1]) if name.endswith(".whl") else str(parse_sdist_filename(name)[1])
        except (ValueError, IndexError):
            return None

    @property
    def uploaded(self) -> datetime.date | None:
        try:
            return datetime.date.fromisoformat(str(self.entry.get("upload-time"))[:10])
        except ValueError:
            return None


@cache
def _normal(version: str) -> str:
    return str(Version(version))


def project_files(client: Client, project: str, index: str | None = None) -> list[File]:
    return _files_on(client, f"{index or client.index}{project}/", project)


def _files_on(client: Client, url: str, project: str) -> list[File]:
    def read() -> list[File]:
        if folder := paths.from_url(url):
            if not (folder / "index.html").is_file():
                raise NotFoundError("download-failed", f"{folder} has no index.html")
            return _from_html(project, (folder / "index.html").read_bytes(), url)
        with client.get(url, {"Accept": _ACCEPT}) as response:
            if not response.headers.get("Content-Type", "").startswith(_JSON):
                return _from_html(project, response.content, response.url)
            entries = json.loads(response.content)["files"]
            return [File(response.url, entry) for entry in entries if entry["filename"] and entry["url"]]

    try:
        return client.persist(url, read)
    except (ValueError, KeyError, TypeError):
        raise FetchError("download-failed", f"{url} is not a page of a package index") from None


def _from_html(project: str, content: bytes, url: str) -> list[File]:
    import pypi_simple  # slow to import

    try:
        page = pypi_simple.ProjectPage.from_html(project, content, url)
    except pypi_simple.UnsupportedRepoVersionError as error:
        raise ValueError(str(error)) from None
    # A proxy's error page would pass for a package with no files. An index's empty page has the name in its heading.
    headings = b" ".join(re.findall(rb"<(?:title|h1)>([^<]*)", content.lower())).decode("ascii", "replace")
    is_named = page.repository_version or project in re.sub(r"[-_.]+", "-", headings)
    if url.startswith("http") and not (is_named or any(file.package_type for file in page.packages)):
        raise ValueError("it lists no file")
    entries = (
        {
            "filename": file.filename,
            "url": file.url,
            "hashes": file.digests,
            "requires-python": file.requires_python,
            "yanked": file.is_yanked,
            "core-metadata": file.has_metadata,
        }
        for file in page.packages
    )
    return [File(url, entry) for entry in entries]


def first_files(client: Client, project: str) -> list[File]:
    """A project's files on the first index that has its name."""
    if project not in client.pages:
        client.pages[project] = next(_on_each_index(client, project, client.indexes), [])
    return client.pages[project]


def _on_each_index(client: Client, project: str, indexes: Iterable[str]) -> Iterator[list[File]]:
    for index in indexes:
        try:
            yield project_files(client, project, index)
        except NotFoundError:
            continue


def file_url(client: Client, project: str, filename: str) -> str:
    """Where the configured indexes keep a file. Any of them will do, since its hash is known."""
    for files in _on_each_index(client, project, dict.fromkeys([client.index, *client.indexes])):
        for file in files:
            if file.filename == filename:
                return file.url
    hint = "ask for it to be mirrored, or run `tfenv lock --upgrade` to lock what this index has"
    raise NotFoundError("download-failed", f"the index {client.index} does not have {filename}", hints=[hint])


def file_url_at(client: Client, place: str, project: str, filename: str) -> str:
    """Where a file is now, on the index or the page of links that a lock names."""
    page = client.logins.add_source(place)
    for url in (f"{page}/{project}/", page):
        with suppress(NotFoundError):
            for file in _files_on(client, url, project):
                if file.filename == filename:
                    return file.url
    hint = "run `tfenv lock --upgrade` to lock what it has"
    raise NotFoundError("download-failed", f"{place} does not have {filename}", hints=[hint])
