"""Chooses conda packages with py-rattler, for any platform and whatever this machine has."""

from __future__ import annotations

import json
from collections.abc import Iterable, Sequence

from tfenv import progress
from tfenv.errors import FetchError
from tfenv.locks.model import Package
from tfenv.store import engines, indexes
from tfenv.store.cache import Cache
from tfenv.store.client import Client, public_channel_url
from tfenv.store.settings import CONDA_FORGE, as_url


def canonical_channel(client: Client, channel: str) -> str:
    """A channel as a lock names it: conda-forge, or an address with no credentials."""
    if channel == CONDA_FORGE:
        return channel
    if "/" in channel or "\\" in channel or channel.startswith("."):
        return client.remember(as_url(channel))
    return public_channel_url(channel)


def solve_conda(
    client: Client,
    cache: Cache,
    specs: Sequence[str],
    *,
    platform: str,
    glibc: str | None,
    cuda: str | None = None,
    constraints: Sequence[str] = (),
    channels: Sequence[str] = (),
    prefer: Iterable[Package] = (),
) -> list[Package]:
    progress.say(f"Solving conda packages for {platform}")
    names = list(dict.fromkeys([*(canonical_channel(client, channel) for channel in channels), CONDA_FORGE]))
    sources = []
    for number, channel in enumerate(names):
        found = {subdir: indexes.repodata(client, cache, channel, subdir) for subdir in (platform, "noarch")}
        if not any(found.values()):
            raise FetchError("solve-failed", f"{client.channel_url(channel)} is not a conda channel")
        # The solver sees numbered stand-ins, so no mirror's name can reach its answer.
        sources += [
            {"channel": f"http://channel.invalid/{number}", "subdir": subdir, "path": str(path)}
            for subdir, path in found.items()
            if path
        ]
    system = {
        "linux": {"__unix": "0", "__linux": "3.10", "__glibc": glibc or "2.17"},
        "osx": {"__unix": "0", "__osx": "12.0"},
        "win": {"__win": "10"},
    }[platform.split("-")[0]]
    job = {
        "action": "solve",
        "sources": sources,
        "specs": list(specs),
        "constraints": list(constraints),
        "virtual": system | ({"__cuda": cuda} if cuda else {}),
        "prefer": {package.name: package.filename for package in prefer},
    }
    result = engines.rattler(cache, job)
    if result.code:
        hint = "check that the channel or mirror has these packages, or add one that does with --channel"
        message = f"the conda channels cannot supply {', '.join(specs[:4])} for {platform}"
        raise FetchError("solve-failed", message, found=result.tail(), hints=[hint])
    packages = []
    for record in json.loads(result.stdout):
        number, subdir = record.pop("url").split("/")[3:5]
        try:
            record["depends"] = tuple(record["depends"])
            packages.append(Package(manager="conda", channel=names[int(number)], subdir=subdir, **record))
        except ValueError as error:
            raise FetchError(
                "solve-failed", "the channel offers a package that cannot be locked", found=str(error)
            ) from None
    return packages
