"""Solves conda packages with py-rattler, for any platform and whatever this machine has."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Sequence

from tfenv import paths, progress, variables
from tfenv.catalog import channels as conda_channels
from tfenv.engines import rattler
from tfenv.errors import FetchError
from tfenv.locks.package import CONDA, CONDA_FORGE, Package, is_relative
from tfenv.net import repodata
from tfenv.net.fetch import Store
from tfenv.net.settings import as_url
from tfenv.spec import requirement


def canonical_channels(store: Store, channels: Iterable[str]) -> list[str]:
    members = [member for channel in channels for member in store.client.settings.conda.members(channel)]
    return list(dict.fromkeys([*(_canonical_channel(store, member) for member in members), CONDA_FORGE]))


def _canonical_channel(store: Store, channel: str) -> str:
    """A channel as a lock names it: conda-forge, a path from the request's root, or an address with no credentials."""
    if channel == CONDA_FORGE:
        return channel
    if not ("/" in channel or "\\" in channel or "@" in channel or channel.startswith(".")):
        return conda_channels.public_url(channel)
    place = requirement.location(channel)
    if place.startswith(".") and (store.client.sources.root / place).exists():
        return place
    if re.fullmatch(r"[\w-]+/label/[\w.-]+", channel):
        return conda_channels.public_url(channel)
    address = as_url(channel, "conda channel")
    reached = store.client.logins.add_source(address)
    written = variables.shareable(f"{address}/").rstrip("/")
    return written if variables.occur_in(written) else reached


def solve_conda(
    store: Store,
    specs: Sequence[str],
    *,
    platform: str,
    glibc: str | None,
    cuda: str | None = None,
    constraints: Sequence[str] = (),
    channels: Sequence[str] = (),
    prefer: Iterable[Package] = (),
) -> list[Package]:
    title = f"Solving conda packages for {platform}"
    progress.say(title)
    names = canonical_channels(store, channels)
    sources = []
    read: list[repodata.Repodata] = []
    for number, name in enumerate(names):
        channel = paths.normal(store.client.sources.root / name).as_uri() if is_relative(name) else name
        found = {subdir: repodata.get(store, channel, subdir) for subdir in (platform, "noarch")}
        if not any(found.values()):
            raise FetchError("solve-failed", f"{store.client.channel_url(channel)} is not a conda channel")
        read += filter(None, found.values())
        # The solver sees numbered stand-ins, so no mirror's name can reach its answer.
        sources += [
            {"channel": f"http://channel.invalid/{number}", "subdir": subdir, "path": str(data.path)}
            for subdir, data in found.items()
            if data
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
    with progress.step(title, said=False):
        result = rattler.run(store.cache, job)
    for data in read:
        if result.code:
            data.doubt()
        else:
            data.trust()
    if result.code:
        hint = "check that the channel or mirror has these packages, or add one that does with --channel"
        message = f"the conda channels cannot supply {', '.join(specs[:4])} for {platform}"
        raise FetchError("solve-failed", message, found=result.tail(), hints=[hint])
    packages = []
    for record in json.loads(result.stdout):
        number, subdir = record.pop("url").split("/")[3:5]
        try:
            record["depends"] = tuple(record["depends"])
            packages.append(Package(manager=CONDA, channel=names[int(number)], subdir=subdir, **record))
        except ValueError as error:
            raise FetchError(
                "solve-failed", "the channel offers a package that cannot be locked", found=str(error)
            ) from None
    return packages
