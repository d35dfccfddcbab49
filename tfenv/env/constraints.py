"""The limits that a later `pip install` has to keep for TensorFlow to work."""

from __future__ import annotations

import re
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from packaging.requirements import InvalidRequirement, Requirement
from packaging.specifiers import SpecifierSet
from packaging.utils import canonicalize_name

from tfenv.catalog import aliases, companions, frameworks, vendors
from tfenv.catalog import distributions as tensorflows
from tfenv.catalog.companions import Companion
from tfenv.catalog.recipes import Recipe
from tfenv.env import pipconfig
from tfenv.install.layout import Installed, Layout, distributions
from tfenv.resolve import metal
from tfenv.target.model import host_platform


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
    return files | {pipconfig.constraints_path(layout.prefix): "".join(f"{line}\n" for line in lines).encode()}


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
