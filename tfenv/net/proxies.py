"""The proxies that this machine's variables and settings name."""

from __future__ import annotations

import os
import re

from tfenv.net.settings import Settings, proxy_url

_SCHEMES = ("http", "https", "all")


def named(settings: Settings, *, for_conda: bool, borrow: bool = True) -> dict[str, str]:
    """By scheme, or by scheme and host. With `borrow`, conda's settings and pip's stand in for each other."""
    from urllib.request import getproxies  # slow to import

    own, other = settings.for_wheels.proxies, settings.for_conda.proxies
    if for_conda:
        own, other = other, own
    from_variables = {scheme: proxy_url(proxy) for scheme, proxy in getproxies().items() if scheme in _SCHEMES}
    if borrow and not own:
        own = {scheme: proxy for scheme, proxy in other.items() if scheme in _SCHEMES}
    proxies = own | from_variables
    if "https" in proxies and "https" not in from_variables:
        proxies.setdefault("http", proxies["https"])
    return proxies


def direct_hosts(settings: Settings) -> list[str]:
    listed = os.environ.get("no_proxy") or os.environ.get("NO_PROXY", "")
    return [*re.findall(r"[^,\s]+", listed), *settings.no_proxy]
