"""Chooses conda packages with py-rattler, for any platform and whatever this machine has."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Sequence

from tfenv import backends, paths, progress, variables
from tfenv.catalog import channels as conda_channels
from tfenv.catalog import platforms, recipes
from tfenv.dotted import numbers
from tfenv.engines import rattler
from tfenv.errors import FetchError
from tfenv.locks.model import Lock
from tfenv.locks.package import CONDA, CONDA_FORGE, Package, is_relative
from tfenv.net import repodata
from tfenv.net.fetch import Store
from tfenv.net.settings import as_url
from tfenv.resolve.plan import Plan
from tfenv.spec import requirement


def for_plan(
    store: Store, plan: Plan, base: Lock | None, kept: Sequence[Package], *, glibc: str, floor: str
) -> list[Package]:
    """The plan's conda packages: `base`'s own if it had the same needs, else solved, preferring those in `kept`."""
    choice = plan.choice
    request = plan.request
    own = backends.of(choice).needs(choice.python).conda
    if not own:
        return []
    prefer = [package for package in kept if package.manager == CONDA]
    if base and prefer == base.managed_by(CONDA) and _has_same_needs(store, plan, base):
        return prefer
    specs = [*request.conda, *own]
    if choice.stack:
        stack = recipes.stack(choice.stack)
        specs = [*stack.conda, *(stack.windows_conda if choice.platform == "win-64" else ()), *specs]
    limits = [f"{name} {pin.limit}" for name, pin in choice.recipe.pins.items() if pin.limit]
    return solve_conda(
        store,
        specs,
        platform=choice.platform,
        glibc=glibc if request.conda else floor,  # Python and CUDA alone are made as portable as they can be.
        cuda=choice.cuda,
        constraints=[*limits, *recipes.table("stacks")["conda_limits"].get(choice.python, ())],
        channels=request.channels,
        prefer=prefer,
    )


def glibc_needed(packages: Iterable[Package]) -> str:
    needs = [re.match(r"__glibc\s*>=(2\.\d+)", need) for package in packages for need in package.depends]
    return max((need[1] for need in needs if need), key=numbers, default=platforms.OLDEST_GLIBC)


def _has_same_needs(store: Store, plan: Plan, base: Lock) -> bool:
    wanted = set(_canonical_channels(store, plan.request.channels))
    used = {package.channel for package in base.managed_by(CONDA)}
    same_choice = all(getattr(base.choice, key) == getattr(plan.choice, key) for key in ("platform", "python", "stack"))
    return same_choice and used == wanted and base.conda == plan.request.conda


def _canonical_channels(store: Store, channels: Iterable[str]) -> list[str]:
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
    names = _canonical_channels(store, channels)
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
