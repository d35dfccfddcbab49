"""The limits that a later `pip install` has to keep for TensorFlow to work, and pip's setting that names them.

pip's settings file is the user's, so it is edited as text: every other byte stays, and undoing gives the original back.
"""

from __future__ import annotations

import re
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from packaging.requirements import InvalidRequirement, Requirement
from packaging.specifiers import SpecifierSet
from packaging.utils import canonicalize_name

from tfenv import paths, progress
from tfenv.catalog import aliases, companions, frameworks, vendors
from tfenv.catalog import distributions as tensorflows
from tfenv.catalog.companions import Companion
from tfenv.catalog.recipes import Recipe
from tfenv.install.layout import META, WINDOWS, Installed, Layout, distributions
from tfenv.resolve import metal
from tfenv.target.model import host_platform

_NOTE = b"# tfenv: these constraints keep a later `pip install` from breaking TensorFlow."
_ADDRESS = re.compile(rb"file://[^\s]{1,9000}?/" + META.encode() + rb"/constraints\.txt(?!\S)")
_SECTION = re.compile(rb"\[([^]]*)\]")
_KEY = re.compile(rb"(?:--)?constraint[ \t]*[=:]", re.I)


def contents(layout: Layout, recipe: Recipe, *, gpu: bool) -> dict[Path, bytes]:
    """The constraints file, and the wheels that it gives pip for TensorFlow's other names."""
    installed = {
        name: item for name, item in distributions([layout.site_packages]).items() if not aliases.is_alias(item.folder)
    }
    tensorflow = [installed[name] for name in tensorflows.names() if name in installed]
    lines = ["# Written by tfenv: what a later `pip install` must keep for TensorFlow to work."]
    lines += _stack_limits(recipe, installed, gpu=gpu)
    for item in tensorflow:
        lines += [f"{item.name}=={item.version}", *map(str, limits_of(item))]
    lines += [
        name + item.limit
        for name, item in companions.of(recipe.release).items()
        if item.limit and _fits(item, installed)
    ]
    files = {}
    if tensorflow:
        others = aliases.wheels(tensorflow[0].name, tensorflow[0].version, host_platform(), aliases_folder(layout))
        for name, (wheel, content) in others.items():
            if name not in installed:
                lines.append(f"{name} @ {wheel.as_uri()}")
                files[wheel] = content
    return files | {path_of(layout.prefix): "".join(f"{line}\n" for line in lines).encode()}


def _stack_limits(recipe: Recipe, installed: Mapping[str, Installed], *, gpu: bool) -> list[str]:
    """The recipe's pins, and what keeps the GPU's libraries as they are."""
    lines = [f"{name}{pin.limit}  # {pin.why}" for name, pin in recipe.pins.items() if pin.limit]
    lines += [f"{name}=={item.version}" for name, item in installed.items() if re.fullmatch(r"nvidia-.*-cu\d+", name)]
    if gpu:
        why = "another CUDA's would replace TensorFlow's; `tfenv add` finds a PyTorch or JAX that fits"
        guards = frameworks.limits(recipe, host_platform())
        lines += [f"{name}{limit}  # {why}" for name, limit in guards.items() if name not in installed]
    if recipe.metal and host_platform() == metal.PLATFORM and metal.PLUGIN not in installed:
        lines.append(f"{metal.PLUGIN}=={recipe.metal.version}")
    return lines


def aliases_folder(layout: Layout) -> Path:
    return layout.meta / "aliases"


def _fits(companion: Companion, installed: Mapping[str, Installed]) -> bool:
    """A version that the user chose against the table stays possible."""
    item = installed.get(companion.name)
    return item is None or SpecifierSet(companion.limit or "").contains(item.version, prereleases=True)


def limits_of(tensorflow: Installed) -> list[Requirement]:
    """The version limits that the installed TensorFlow declares. pip warns when it breaks one, but goes ahead."""
    found = []
    for line in tensorflow.requires:
        with suppress(InvalidRequirement):
            requirement = Requirement(line)
            set_aside = vendors.sets_aside(tensorflow.name, canonicalize_name(requirement.name))
            if requirement.specifier and "extra" not in str(requirement.marker) and not set_aside:
                requirement.extras = set()
                found.append(requirement)
    return found


def path_of(prefix: Path) -> Path:
    return prefix / META / "constraints.txt"


def pip_settings(prefix: Path, *, wired: bool) -> dict[Path, bytes | None]:
    """pip's settings file with its new content, if it has to change. None deletes a file that held nothing else."""
    path = _settings_path(prefix)
    before = path.read_bytes() if path.is_file() else b""
    address = path_of(prefix).as_uri().encode()  # pip splits a plain path at spaces.
    if _ADDRESS.findall(before) == ([address] if wired else []):
        return {}
    if path.is_symlink() or b"\0" in before:
        progress.warn(f"leaving {path} alone, since it is a link or not UTF-8: pip will not keep TensorFlow's limits")
        return {}
    after = _without_ours(before)
    if wired:
        after = _with_ours(after, address)
    return {path: after or None}


def wired_prefix(prefix: Path) -> Path | None:
    """Where the environment was when its settings were written."""
    path = _settings_path(prefix)
    found = _ADDRESS.search(path.read_bytes()) if path.is_file() else None
    constraints = paths.from_url(found[0].decode(errors="replace")) if found else None
    return constraints.parent.parent if constraints else None


def _settings_path(prefix: Path) -> Path:
    return prefix / ("pip.ini" if WINDOWS else "pip.conf")


def _with_ours(text: bytes, address: bytes) -> bytes:
    end = b"\r\n" if b"\r\n" in text else b"\n"
    lines = text.split(end)
    section = b""
    headers = {}
    keys = {}
    for number, line in enumerate(lines):
        if header := _SECTION.match(line):
            section = header[1]
            headers[section] = number
        elif _KEY.match(line):
            keys[section] = number
    # A key in [install] would hide the user's own in [global], so theirs gets one more value instead.
    key = keys.get(b"install", keys.get(b"global"))
    if key is not None:
        lines.insert(key + 1, b"    " + address)
    elif b"install" in headers:
        lines.insert(headers[b"install"] + 1, b"constraint = " + address)
    else:
        lines[:0] = [_NOTE, b"[install]", b"constraint = " + address]
    return end.join(lines)


def _without_ours(text: bytes) -> bytes:
    end = b"\r\n" if b"\r\n" in text else b"\n"
    lines = text.split(end)
    kept = []
    for line, following in zip(lines, [*lines[1:], b""], strict=True):
        rest, count = _ADDRESS.subn(b"", line)
        continued = following[:1].isspace() and bool(following.strip())
        if not count:
            kept.append(line)
        elif rest.strip() and (continued or not _KEY.fullmatch(rest.strip())):
            kept.append(rest.rstrip())
    if _NOTE in kept:
        start = kept.index(_NOTE)
        del kept[start]
        settings = [line for line in kept[start + 1 :] if line.strip() and line[:1] not in b"#;"]
        if kept[start : start + 1] == [b"[install]"] and (not settings or _SECTION.match(settings[0])):
            del kept[start]
    result = end.join(kept)
    return b"" if result.strip() == b"[install]" else result
