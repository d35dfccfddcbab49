"""Reads what any environment holds, without importing TensorFlow and without changing it."""

from __future__ import annotations

import os
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from packaging.requirements import InvalidRequirement, Requirement
from packaging.utils import canonicalize_name

from tfenv.catalog import aliases, platforms, recipes
from tfenv.catalog import distributions as tensorflows
from tfenv.catalog.recipes import Recipe
from tfenv.dotted import minor
from tfenv.env import receipt as receipts
from tfenv.env import registry, wiring
from tfenv.env.ownfiles import Contents
from tfenv.env.receipt import Receipt
from tfenv.errors import InputError
from tfenv.install.layout import Installed, Layout, distributions, interpreter_in, interrogate
from tfenv.target.model import host_platform
from tfenv.verification.checks import Expected


@dataclass(frozen=True, kw_only=True)
class Inventory:
    layout: Layout
    receipt: Receipt | None
    own: Mapping[str, Installed]  # in the environment itself
    seen: Mapping[str, Installed]  # as its Python finds them, which may be elsewhere
    search_path: tuple[Path, ...]

    @property
    def tensorflow(self) -> Installed | None:
        """The environment's own TensorFlow if it has one, else one that its Python finds elsewhere."""
        return tensorflow_in(self.own) or self.imported

    @property
    def imported(self) -> Installed | None:
        """The TensorFlow that its Python finds first, whatever the name of the distribution."""
        return next(filter(None, (tensorflow_in(distributions([folder])) for folder in self.search_path)), None)

    @property
    def recipe(self) -> Recipe:
        if self.tensorflow is None:
            hint = "`tfenv create` makes an environment with TensorFlow in it"
            raise InputError("tensorflow-missing", f"{self.layout.prefix} has no TensorFlow", hints=[hint])
        if self.receipt and (self.receipt.choice.wheel or self.receipt.choice.runtime):
            return self.receipt.choice.recipe
        release = minor(self.tensorflow.version)
        if release not in recipes.releases():
            message = f"this tfenv does not know TensorFlow {self.tensorflow.version}"
            raise InputError("unknown-version", message, hints=["upgrade tfenv"])
        return recipes.recipe(release)

    @property
    def cuda_build(self) -> bool:
        if self.receipt:
            return bool(self.receipt.choice.cuda)
        build = self.recipe.gpu.get(host_platform())
        installed = self.tensorflow
        if build is None or installed is None:
            return False
        return installed.name == build.distribution or tensorflows.means_gpu(installed.name)

    @property
    def is_wired(self) -> bool:
        return wiring.is_wired(self.layout)

    def applies(self, need: Requirement) -> bool:
        """Whether one package's need of another counts here, with no extra asked for."""
        return need.marker is None or need.marker.evaluate(
            {**platforms.markers(host_platform(), self.layout.python), "extra": ""}
        )

    def needs(self, name: str) -> Iterator[Requirement]:
        """What an installed package asks for here, each under its canonical name."""
        for line in self.own[name].requires if name in self.own else ():
            with suppress(InvalidRequirement):
                need = Requirement(line)
                need.name = canonicalize_name(need.name)
                if self.applies(need):
                    yield need

    def dependents(self, name: str) -> list[str]:
        return self._dependents.get(name, [])

    @cached_property
    def _dependents(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for user in self.own:
            for need in self.needs(user):
                found.setdefault(need.name, []).append(user)
        return found

    def unmet(self, name: str) -> Iterator[str]:
        """What a package asks for and does not have, apart from TensorFlow, which has many names."""
        for need in self.needs(name):
            present = self.seen.get(need.name)
            is_met = present and (
                present.version == "develop" or need.specifier.contains(present.version, prereleases=True)
            )
            if not (is_met or need.url or tensorflows.is_tensorflow(need.name)):
                yield f"{need.name}{need.specifier}"

    def refreshed(self) -> Inventory:
        return replace(self, own=distributions([self.layout.site_packages]), seen=distributions(self.search_path))

    def expected(self) -> Expected:
        if self.receipt:
            return Expected.of(self.layout, self.receipt.choice)
        gpu = self.cuda_build
        tools = wiring.xla_tools(self.layout) if self.is_wired else {}
        return Expected(
            layout=self.layout,
            tensorflow=self.tensorflow.version if self.tensorflow else "",
            platform=host_platform(),
            gpu=gpu,
            xla_tools=gpu and self.recipe.xla and any("libdevice" in name for name in tools),
            ptxas=any("ptxas" in name for name in tools),
            own_only=False,
        )

    def wiring(self, *, legacy_keras: bool | None = None) -> Contents:
        """The wiring for an environment that tfenv did not make. With `legacy_keras` None, an earlier choice stays."""
        recipe = self.recipe
        if tensorflow_in(self.own) is None:
            raise InputError("tensorflow-missing", f"TensorFlow is installed outside {self.layout.prefix}")
        if legacy_keras and recipe.keras2 and "tf-keras" not in self.own:
            hint = f"install {recipe.keras2} in the environment first"
            raise InputError("keras-mismatch", "Keras 2 needs the tf-keras package", hints=[hint])
        legacy = wiring.uses_legacy_keras(self.layout) if legacy_keras is None else legacy_keras and bool(recipe.keras2)
        compilers = [item for name, item in self.own.items() if name.startswith("nvidia-cuda-nvcc")]
        ptxas = minor(compilers[0].version) if compilers else None
        return wiring.contents(self.layout, recipe, gpu=self.cuda_build, legacy_keras=legacy, ptxas=ptxas)


def tensorflow_in(installed: Mapping[str, Installed]) -> Installed | None:
    """Of several, the version that was installed last has overwritten the others."""
    named = (installed[name] for name in tensorflows.names() if name in installed)
    found = [item for item in named if not aliases.is_alias(item.folder)]
    last = max(found, key=lambda item: item.folder.stat().st_mtime, default=None)
    return next((item for item in found if last and item.version == last.version), None)


def take(env: str | os.PathLike[str], variables: dict[str, str] | None = None) -> Inventory:
    """`env` is a name, a folder, or a Python. `variables` are added to the cleaned environment that it is asked in."""
    prefix = registry.lookup(env)
    receipt = receipts.read(prefix) if prefix.is_dir() else None
    if receipt:
        layout = receipt.layout(prefix)
        try:
            _, facts = interrogate(layout.interpreter, variables)
        except InputError:  # Its Python is broken, which `doctor` reports and mends.
            facts = {"path": [layout.site_packages]}
    else:
        layout, facts = interrogate(interpreter_in(env), variables)
        receipt = receipts.read(layout.prefix)
    search = tuple(map(Path, facts["path"]))
    return Inventory(
        layout=layout,
        receipt=receipt,
        own=distributions([layout.site_packages]),
        seen=distributions(search),
        search_path=search,
    )
