"""Reads parts of a file on a server, such as one member of a wheel of a gigabyte."""

from __future__ import annotations

import io
from typing import Any

from tfenv.errors import FetchError
from tfenv.net.client import Client


class RemoteFile(io.RawIOBase):
    """Raises FetchError if the server does not answer range requests. Put a buffer around it."""

    def __init__(self, client: Client, url: str) -> None:
        self.client = client
        self.url = url
        self.position = 0
        self.fetched = 0
        self.size = self._range(0, 0)[1]

    def _range(self, first: int, last: int) -> tuple[bytes, int]:
        """Those bytes, and the size of the whole."""

        def attempt() -> tuple[bytes, int]:
            with self.client.get(self.url, {"Range": f"bytes={first}-{last}"}) as response:
                span, _, size = response.headers.get("Content-Range", "").rpartition("/")
                if response.status_code != 206 or not (size.isdecimal() and span.endswith(f" {first}-{last}")):
                    raise FetchError("download-failed", f"the server of {self.url} does not answer range requests")
                return response.content, int(size)

        return self.client.persist(self.url, attempt)

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = 0) -> int:
        self.position = max((0, self.position, self.size)[whence] + offset, 0)
        return self.position

    def readinto(self, buffer: Any) -> int:
        end = min(self.position + len(buffer), self.size)
        data = self._range(self.position, end - 1)[0] if end > self.position else b""
        buffer[: len(data)] = data
        self.position += len(data)
        self.fetched += len(data)
        return len(data)
