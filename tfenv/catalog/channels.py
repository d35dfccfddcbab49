"""The public address of a conda channel."""

from __future__ import annotations


def public_url(channel: str) -> str:
    """The address of a channel that any machine can use. An address or a relative path is that already."""
    if "://" in channel or channel.startswith("."):
        return channel
    from rattler import Channel  # slow to import

    return Channel(channel).base_url.rstrip("/")
