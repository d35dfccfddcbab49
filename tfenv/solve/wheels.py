"""Chooses wheels with uv, for any platform and Python, and picks the one file that each package needs."""

from __future__ import annotations

import re
import sys
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from packaging import tags
from packaging.utils import parse_wheel_filename

from tfenv import paths, progress
from tfenv.dotted import numbers
from tfenv.errors import FetchError
from tfenv.locks import pylock
from tfenv.locks.model import Package
from tfenv.resolve.plan import Choice
from tfenv.spec.request import DISTRIBUTIONS
from tfenv.store import engines
from tfenv.store.cache import Cache
from tfenv.store.client import Client
from tfenv.store.download import download
from tfenv.textfile import parse_toml

_LEGACY_GLIBC = {"manylinux1": 5, "manylinux2010": 12, "manylinux2014": 17}
_NO_WHEEL = re.compile(
    r"([A-Za-z0-9][\w.-]*)(?:\[[^]]*\])?(?:[<>=!~][^\s]*)? (?:has|have) no (?:usable wheels|wheels with)"
)


def uv_platform(platform: str, glibc: str | None) -> str:
    linux = f"manylinux_{(glibc or '2.17').replace('.', '_')}"
    return {
        "linux-64": f"x86_64-{linux}",
        "linux-aarch64": f"aarch64-{linux}",
        "win-64": "x86_64-pc-windows-msvc",
        "osx-64": "x86_64-apple-darwin",
        "osx-arm64": "aarch64-apple-darwin",
    }[platform]


def solve_wheels(
    client: Client,
    cache: Cache,
    choice: Choice,
    requirements: Sequence[str],
    *,
    constraints: Sequence[str],
    glibc: str | None,
    prefer: Sequence[Package],
) -> list[Package]:
    progress.say(f"Solving Python packages for {choice.platform}")
    inputs = {
        "requirements.in": requirements,
        "constraints.txt": constraints,
        # A package that asks for `tensorflow` must not bring a second copy beside tensorflow-gpu or tensorflow-cpu.
        "excludes.txt": [name for name in DISTRIBUTIONS if name != choice.distribution],
    }
    for name, lines in inputs.items():
        paths.write(cache.scratch / name, "\n".join(lines))
    output = cache.scratch / "pylock.toml"
    paths.write(output, pylock.document(prefer, {}))  # uv keeps the versions in its output file where it can.
    command = [
        *("pip", "compile", "requirements.in", "-c", "constraints.txt", "--excludes", "excludes.txt"),
        *("--quiet", "-o", output.name, "--python", sys.executable, "--python-version", choice.python),
        *("--python-platform", uv_platform(choice.platform, glibc), "--only-binary", ":all:"),
    ]
    # Wheels only, so that no compiler is needed; a package is allowed from source once it proves to have no wheel.
    from_source = {package.name for package in prefer if package.is_source}
    while True:
        allowed = [f"--no-binary={name}" for name in sorted(from_source)]
        result = engines.uv(cache, *command, *allowed, client=client)
        if not result.code:
            break
        lacking = set(_NO_WHEEL.findall(result.stderr)) - from_source - {choice.distribution}
        if not lacking:
            hints = ["loosen or remove the extra packages that it names"] * ("No solution" in result.stderr)
            limits = [pin for name, pin in choice.recipe.pins.items() if re.search(rf"\b{name}[<>=]", result.stderr)]
            hints += [f"tfenv's limit {pin.limit} is there because {pin.why}" for pin in limits]
            raise FetchError(
                "solve-failed", f"cannot solve the packages for {choice}", found=result.tail(), hints=hints
            )
        from_source |= lacking
    order = {tag: rank for rank, tag in reversed(list(enumerate(supported_tags(choice, glibc))))}
    entries = parse_toml(output.read_text(encoding="utf-8")).get("packages", [])
    return [_pick(client, cache, entry, order) for entry in entries]


def supported_tags(choice: Choice, glibc: str | None) -> list[tags.Tag]:
    """The wheel tags that the environment accepts, best first. Of two Linux builds the more portable is better."""
    version = numbers(choice.python)
    system, machine = choice.platform.split("-")
    machine = "x86_64" if machine == "64" else machine
    if system == "win":
        platforms = ["win_amd64"]
    elif system == "osx":
        platforms = list(tags.mac_platforms((14, 0), machine))[::-1]
    else:
        names = {minor: [name] for name, minor in _LEGACY_GLIBC.items()}
        minors = range(5, numbers(glibc or "2.17")[1] + 1)
        platforms = [
            f"{name}_{machine}" for minor in minors for name in [f"manylinux_2_{minor}", *names.get(minor, [])]
        ]
        platforms.append(f"linux_{machine}")
    interpreter = f"cp{version[0]}{version[1]}"
    abi = interpreter + "m" * (version < (3, 8))
    return [*tags.cpython_tags(version, [abi], platforms), *tags.compatible_tags(version, interpreter, platforms)]


def glibc_needed(packages: Iterable[Package]) -> str:
    """The oldest glibc that runs all of these wheels."""
    needs = [17]
    for package in packages:
        platforms = re.findall(r"manylinux_2_(\d+)|(manylinux\d+)", package.filename)
        needs.append(min((int(minor or _LEGACY_GLIBC[name]) for minor, name in platforms), default=0))
    return f"2.{max(needs)}"


def _pick(client: Client, cache: Cache, entry: Mapping[str, Any], order: Mapping[tags.Tag, int]) -> Package:
    def rank(file: Mapping[str, Any]) -> tuple[int, int]:
        name = pylock.filename(file)
        if not name.endswith(".whl"):
            return len(order), 0
        _, _, build, wheel_tags = parse_wheel_filename(name)
        return min(order.get(tag, len(order) + 1) for tag in wheel_tags), -build[0] if build else 0

    file = min(pylock.files(entry), key=rank, default=None)
    if file is None or rank(file)[0] > len(order):
        raise FetchError("solve-failed", f"{entry['name']} {entry.get('version')} has no file for this platform")
    name = pylock.filename(file)
    url = file.get("url") or (cache.scratch / file["path"]).resolve().as_uri()
    try:
        package = pylock.package(entry, {**file, "url": url, "hashes": {"sha256": "0" * 64} | file.get("hashes", {})})
    except ValueError as error:
        raise FetchError("solve-failed", "the index offers a file that cannot be locked", found=str(error)) from None
    if "sha256" not in file.get("hashes", {}):  # Some mirrors publish only MD5.
        fetched = cache.scratch / "unhashed" / name
        package = replace(
            package, sha256=download(client, client.remember(url), fetched, None), size=fetched.stat().st_size
        )
        kept = cache.file(package.sha256, name)
        kept.parent.mkdir(parents=True, exist_ok=True)
        fetched.replace(kept)
    return replace(package, url=None) if client.behind_mirror else package
