"""A platform and a Python in packaging's terms: environment markers, wheel tags, and uv's name for them."""

from __future__ import annotations

import re
from collections.abc import Iterable

from packaging import tags

from tfenv.dotted import numbers

OLDEST_GLIBC = "2.17"
USUAL_GLIBC = "2.28"
PYTHONS = tuple(f"3.{minor}" for minor in range(6, 20))  # every one that a request may come to
_UV_GLIBC_MINORS = (17, 28, *range(31, 41))  # uv has a platform name for only these
_LEGACY_GLIBC_MINORS = {"manylinux1": 5, "manylinux2010": 12, "manylinux2014": 17}
_SYSTEMS = {  # sys_platform, platform_system, platform_machine, uv's name
    "linux-64": ("linux", "Linux", "x86_64", "x86_64-manylinux_2_{minor}"),
    "linux-aarch64": ("linux", "Linux", "aarch64", "aarch64-manylinux_2_{minor}"),
    "win-64": ("win32", "Windows", "AMD64", "x86_64-pc-windows-msvc"),
    "osx-64": ("darwin", "Darwin", "x86_64", "x86_64-apple-darwin"),
    "osx-arm64": ("darwin", "Darwin", "arm64", "aarch64-apple-darwin"),
}


def full_version(python: str) -> str:
    """The patch is not known, and a recent one is the likeliest."""
    return f"{python}.99"


def markers(platform: str, python: str) -> dict[str, str]:
    """The values that a requirement's marker sees there."""
    sys_platform, system, machine, _ = _SYSTEMS[platform]
    return {
        "implementation_name": "cpython",
        "implementation_version": full_version(python),
        "os_name": "nt" if system == "Windows" else "posix",
        "platform_machine": machine,
        "platform_python_implementation": "CPython",
        "platform_release": "",
        "platform_system": system,
        "platform_version": "",
        "python_full_version": full_version(python),
        "python_version": python,
        "sys_platform": sys_platform,
    }


def marker_text(platform: str) -> str:
    """A marker that is true on this platform alone."""
    sys_platform, _, machine, _ = _SYSTEMS[platform]
    return f"sys_platform == '{sys_platform}' and platform_machine == '{machine}'"


def uv_platform(platform: str, glibc: str) -> str:
    reached = [minor for minor in _UV_GLIBC_MINORS if (2, minor) <= numbers(glibc)]
    return _SYSTEMS[platform][3].format(minor=max(reached, default=_UV_GLIBC_MINORS[0]))


def wheel_tags(platform: str, python: str, glibc: str) -> list[tags.Tag]:
    """The tags that the environment accepts, best first. Of two Linux builds, the more portable is better."""
    version = numbers(python)
    interpreter = f"cp{version[0]}{version[1]}"
    abi = f"{interpreter}m" if version < (3, 8) else interpreter
    systems = _wheel_platforms(platform, glibc)
    return [*tags.cpython_tags(version, [abi], systems), *tags.compatible_tags(version, interpreter, systems)]


def glibc_needed(wheel_names: Iterable[str]) -> str:
    """The oldest glibc that runs all of these wheels."""
    needed = numbers(OLDEST_GLIBC)[1]
    for name in wheel_names:
        found = re.findall(r"manylinux_2_(\d+)|(manylinux(?:1|2010|2014))_", name)
        minors = [int(minor or _LEGACY_GLIBC_MINORS[legacy]) for minor, legacy in found]
        needed = max(needed, min(minors, default=0))
    return f"2.{needed}"


def _wheel_platforms(platform: str, glibc: str) -> list[str]:
    _, system, machine, _ = _SYSTEMS[platform]
    if system == "Windows":
        return ["win_amd64"]
    if system == "Darwin":
        return list(tags.mac_platforms((14, 0), machine))[::-1]
    names = []
    for minor in range(5, numbers(glibc)[1] + 1):
        names.append(f"manylinux_2_{minor}")
        names += [name for name, same in _LEGACY_GLIBC_MINORS.items() if same == minor]
    return [f"{name}_{machine}" for name in [*names, "linux"]]
