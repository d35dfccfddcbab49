"""Reads what is on offer: a project's page on the package index, and a conda channel's repodata."""

from __future__ import annotations

import hashlib
import shutil
import time
from pathlib import Path
from typing import TYPE_CHECKING

from tfenv import paths
from tfenv.errors import FetchError
from tfenv.store.cache import Cache
from tfenv.store.client import Client, NotFoundError, local_path
from tfenv.store.download import download

if TYPE_CHECKING:
    from pypi_simple import DistributionPackage

REPODATA_LIFETIME = 30 * 60


def project_files(client: Client, project: str) -> list[DistributionPackage]:
    import pypi_simple

    url = f"{client.index}{project}/"

    def read() -> pypi_simple.ProjectPage:
        if folder := local_path(url):
            if not (folder / "index.html").is_file():
                raise NotFoundError("download-failed", f"{folder} has no index.html")
            return pypi_simple.ProjectPage.from_html(project, (folder / "index.html").read_bytes(), url)
        with client.get(url, {"Accept": pypi_simple.ACCEPT_JSON_PREFERRED}) as response:
            return pypi_simple.ProjectPage.from_response(response, project)

    try:
        return client.persist(url, read).packages
    except (ValueError, pypi_simple.UnsupportedRepoVersionError):
        raise FetchError("download-failed", f"{url} is not a page of a package index") from None


def file_url(client: Client, project: str, filename: str) -> str:
    """Where the configured index keeps a file."""
    for file in project_files(client, project):
        if file.filename == filename:
            return file.url
    hint = "ask for it to be mirrored, or run `tfenv lock --upgrade` to lock what this index has"
    raise NotFoundError("download-failed", f"the index {client.index} does not have {filename}", hints=[hint])


def repodata(client: Client, cache: Cache, channel: str, subdir: str) -> Path | None:
    """A local copy of one folder's repodata.json, or None if the channel has no such folder."""
    base = f"{client.channel_url(channel)}/{subdir}"
    if folder := local_path(base):
        return folder / "repodata.json" if (folder / "repodata.json").is_file() else None
    name = hashlib.sha256(base.encode()).hexdigest()[:16]
    kept = cache.root / "repodata" / f"{name}.json"
    if kept.is_file() and (client.offline or time.time() - kept.stat().st_mtime < REPODATA_LIFETIME):
        return kept
    plain, packed = (cache.scratch / name / f"{subdir}-repodata.json{suffix}" for suffix in ("", ".zst"))
    try:
        download(client, f"{base}/repodata.json.zst", packed, None)
        _decompress(packed, plain)
    except NotFoundError:
        try:
            download(client, f"{base}/repodata.json", plain, None)
        except NotFoundError:
            return None
    kept.parent.mkdir(exist_ok=True)
    plain.replace(kept)
    paths.delete(packed)
    return kept


def _decompress(packed: Path, plain: Path) -> None:
    import zstandard

    with packed.open("rb") as source, plain.open("wb") as destination:
        try:
            shutil.copyfileobj(zstandard.ZstdDecompressor().stream_reader(source), destination)
        except zstandard.ZstdError as error:
            raise FetchError("download-failed", f"the channel's {packed.name} is damaged", found=str(error)) from None
