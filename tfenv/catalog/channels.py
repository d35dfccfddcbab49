"""The public addresses of conda channels and of the package index, as the libraries know them."""

from __future__ import annotations

import ast
import sys
from importlib.util import find_spec
from pathlib import Path

from tfenv.errors import InputError


def public_url(channel: str) -> str:
    """The address of a channel that any machine can use. An address or a relative path is that already."""
    if "://" in channel or channel.startswith("."):
        return channel
    from rattler import Channel, exceptions  # slow to import

    try:
        return Channel(channel).base_url.rstrip("/")
    except exceptions.InvalidChannelError:
        hint = "give a name such as bioconda, an address with its scheme, or a folder such as ./channel"
        raise InputError("bad-usage", f"{channel[:200]!r} is not a conda channel", hints=[hint]) from None


def public_index() -> str:
    """pypi-simple's constant. Importing it would double the time of a small `add`, so the constant is only read."""
    spec = None if "pypi_simple" in sys.modules else find_spec("pypi_simple")
    source = Path(spec.origin).read_bytes() if spec and spec.origin else b""
    for line in ast.parse(source).body:
        match line:
            case ast.AnnAssign(target=ast.Name("PYPI_SIMPLE_ENDPOINT"), value=ast.Constant(str(address))):
                return address
    from pypi_simple import PYPI_SIMPLE_ENDPOINT

    return PYPI_SIMPLE_ENDPOINT


def name_of(channel: str) -> str | None:
    """The name that gives this public address, if any does. A name is that already."""
    if channel.startswith("."):
        return None
    if "://" not in channel:
        return channel
    host = public_url("name").removesuffix("name")
    return channel.removeprefix(host) if channel.startswith(host) else None
