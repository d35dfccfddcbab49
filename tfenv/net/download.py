"""Downloads one file: resumed where it stopped, also across runs, and kept only if its hash is right."""

from __future__ import annotations

import hashlib
import re
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from tfenv import paths, progress
from tfenv.errors import FetchError
from tfenv.net.client import Client, Interrupted, NotFoundError, describe

if TYPE_CHECKING:
    from urllib3 import HTTPResponse

_CHUNK = 1 << 18


def download(client: Client, url: str, destination: Path, sha256: str | None, size: int | None = None) -> str:
    """Fetch the address to `destination` and return its hash. The caller holds a lock on the destination."""
    draft = destination.with_name("partial")
    destination.parent.mkdir(parents=True, exist_ok=True)
    while True:
        transfer = _Transfer(client, url, draft, destination.name, size)
        client.persist(url, transfer.attempt)
        actual = transfer.digest.hexdigest()
        if sha256 in (None, actual):
            draft.replace(destination)
            progress.transfer(destination.name, transfer.done, transfer.done)
            return actual
        draft.unlink(missing_ok=True)
        if not transfer.inherited:  # Otherwise an earlier run's part may be the damaged one: try once from the start.
            raise FetchError(
                "hash-mismatch",
                f"{destination.name} is not the file that the lock names (sha256 {sha256})",
                found=f"sha256 {actual} from {url}",
                hints=["nothing was kept; the mirror, proxy or bundle may hold a damaged copy"],
            )


class _Transfer:
    def __init__(self, client: Client, url: str, draft: Path, name: str, size: int | None) -> None:
        self.client = client
        self.url = url
        self.draft = draft
        self.name = name
        self.size = size
        draft.touch()
        self.digest = paths.hashed(draft)
        self.done = self.furthest = draft.stat().st_size
        self.inherited = self.done > 0

    def attempt(self) -> None:
        try:
            if source := paths.from_url(self.url):
                self._copy(source)
            elif self.size is None or self.done < self.size:
                self._request()
        except self.client.transport.ERRORS as error:
            if self.done <= self.furthest:
                raise
            self.furthest = self.done
            raise Interrupted(describe(error), advanced=True) from None

    def _copy(self, source: Path) -> None:
        if not source.is_file():
            raise NotFoundError("download-failed", f"{source} does not exist")
        self._restart()
        with source.open("rb") as file:
            self._append(iter(partial(file.read, _CHUNK), b""), source.stat().st_size)

    def _request(self) -> None:
        headers = {"Accept-Encoding": "identity"} | ({"Range": f"bytes={self.done}-"} if self.done else {})
        with self.client.get(self.url, headers) as response:
            start = re.match(r"bytes (\d+)-", response.headers.get("Content-Range", ""))
            if response.status_code == 200:
                self._restart()  # The server ignores Range.
            elif not start or int(start[1]) != self.done:
                self._restart()
                raise Interrupted("the server cannot resume there", wait=0)
            length = response.headers.get("Content-Length", "")
            total = self.size or (self.done + int(length) if length.isdecimal() else 0)
            self._append(iter(partial(self._read, response.raw), b""), total)
        if self.done < total and length != str(self.done):  # A whole file of the wrong size is for the hash to reject.
            raise ConnectionError("the connection closed early")

    def _read(self, body: HTTPResponse) -> bytes:
        """A stall loses what the read has gathered, so reads are long, and cheap, only once that is a small share."""
        if self.done < 64 * _CHUNK:
            return body.read1(_CHUNK)
        return body.read(_CHUNK)

    def _restart(self) -> None:
        self.draft.write_bytes(b"")
        self.digest = hashlib.sha256()
        self.done = 0
        self.inherited = False

    def _append(self, chunks: Iterator[bytes], total: int) -> None:
        with self.draft.open("ab") as file:
            for chunk in chunks:
                if self.client.cancelled.is_set():
                    raise Interrupted("cancelled", wait=0)
                file.write(chunk)
                self.digest.update(chunk)
                self.done += len(chunk)
                if self.size is not None and self.done > self.size:
                    return  # It cannot be the right file, however much more comes.
                if self.done != total:
                    progress.transfer(self.name, self.done, total)
