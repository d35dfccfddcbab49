"""Fetches a conda channel's repodata. A copy is kept for later runs only once a solve has worked with it."""

from __future__ import annotations

import gzip
import hashlib
import os
import shutil
import time
import zlib
from dataclasses import dataclass
from pathlib import Path

import zstandard

from tfenv import paths, progress
from tfenv.errors import FetchError
from tfenv.net.client import NotFoundError
from tfenv.net.download import download
from tfenv.net.fetch import Store

LIFETIME = 30 * 60
_GZIP = b"\x1f\x8b"
_ZSTD = b"\x28\xb5"


@dataclass(frozen=True)
class Repodata:
    path: Path
    kept: Path | None = None  # its place in the cache; None for a local channel's own file

    def trust(self) -> None:
        if self.kept and self.path != self.kept:
            self.kept.parent.mkdir(exist_ok=True)
            self.path.replace(self.kept)

    def doubt(self) -> None:
        """Have the next run fetch it again. It stays for a run that is offline."""
        if self.path == self.kept:
            os.utime(self.path, (0, 0))


def get(store: Store, channel: str, subdir: str) -> Repodata | None:
    """None if the channel has no such folder."""
    base = f"{store.client.channel_url(channel)}/{subdir}"
    if folder := paths.from_url(base):
        return Repodata(folder / "repodata.json") if (folder / "repodata.json").is_file() else None
    name = hashlib.sha256(base.encode()).hexdigest()[:16]
    kept = store.cache.root / "repodata" / f"{name}.json"
    fetched = store.cache.scratch / name / f"{subdir}-repodata.json"
    if kept.is_file() and (store.client.offline or time.time() - kept.stat().st_mtime < LIFETIME):
        return Repodata(kept, kept)
    for remote in ("repodata.json.zst", "repodata.json"):
        try:
            if not fetched.is_file():
                with progress.step(f"Reading the channel's list for {subdir}", said=False):
                    download(store.client, f"{base}/{remote}", fetched, None)
                    _unpack(fetched, f"{base}/{remote}")
        except NotFoundError:
            continue
        return Repodata(fetched, kept)
    return None


def _unpack(file: Path, url: str) -> None:
    """Some servers and proxies add gzip though they were asked not to, so the content decides, not the name."""
    try:
        for magic, opener in ((_GZIP, gzip.open), (_ZSTD, zstandard.open)):
            if _start(file).startswith(magic):
                packed = file.replace(file.with_name("packed"))
                with opener(packed, "rb") as source, file.open("wb") as destination:
                    shutil.copyfileobj(source, destination)
                packed.unlink()
        if not _start(file).lstrip().startswith(b"{"):
            raise EOFError("it is empty, or not JSON")
    except (zstandard.ZstdError, gzip.BadGzipFile, zlib.error, EOFError) as error:
        file.unlink(missing_ok=True)
        raise FetchError("download-failed", f"the reply from {url} is damaged", found=str(error)) from None


def _start(file: Path) -> bytes:
    with file.open("rb") as stream:
        return stream.read(64)
