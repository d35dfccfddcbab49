"""Builds a lock into a prefix: fetch, link, check, wire, and write the receipt last."""

from __future__ import annotations

import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from tfenv import progress
from tfenv.backends import conda, interpreter, wheels
from tfenv.backends.layout import Layout, distributions
from tfenv.env import activation, bytecode, integrity, preflight, transaction, wiring
from tfenv.env import receipt as receipts
from tfenv.env.receipt import Receipt
from tfenv.errors import InstallError
from tfenv.locks import files
from tfenv.locks.model import Lock, Package
from tfenv.store.fetch import Store, fetch

LICENCE_NOTICE = (
    "CUDA and cuDNN are NVIDIA's software, under NVIDIA's own licences, which you accept by using them: "
    "https://docs.nvidia.com/cuda/eula/ and https://docs.nvidia.com/deeplearning/cudnn/latest/reference/eula.html"
)


def build(
    store: Store, lock: Lock, prefix: Path, *, serial_link: bool, source: str | None, kernel: str | None
) -> Receipt:
    """Call it inside `transaction.turn`. The previous environment stays in place until every file is at hand."""
    choice = lock.choice
    layout = Layout.planned(prefix, choice.python, conda=choice.backend == "conda")
    fresh = [package for package in lock.packages if not integrity.is_unpacked(store, package)]
    preflight.check_space(store, lock.packages, fresh, prefix)
    if choice.cuda:
        progress.say(LICENCE_NOTICE)
    base: Path | None = None
    python_packages: list[Package] = []

    def find_python() -> None:
        nonlocal base, python_packages
        base = interpreter.find(store, choice.python)
        python_packages = [] if base else interpreter.packages(store, choice)

    def unpack_early(batch: Sequence[Package]) -> None:
        new = [package for package in batch if package in fresh and not package.is_source]
        with suppress(InstallError):  # The real install meets the same trouble, and knows what to do about it.
            if new_wheels := [package for package in new if package.manager == "pip"]:
                wheels.unpack(store, new_wheels, choice)
            elif len(new) == 1:  # Several could include one that cannot be linked without its Python.
                conda.unpack(store, new[0])

    fetch(store, lock.packages, unpack_early, find_python if choice.backend == "pip" else None)
    if python_packages:
        fetch(store, python_packages)
        base = interpreter.install(store, choice.python, python_packages)

    def link() -> None:
        transaction.start(prefix)
        if base:
            wheels.make_venv(store, base, prefix, choice.default_name)
        else:
            conda.install(store, lock.managed_by("conda"), prefix)
        chosen = [wheels.wheel_for(store, package, choice, layout.interpreter) for package in lock.managed_by("pip")]
        wheels.install(store, chosen, "--python", layout.interpreter)

    progress.say(f"Installing {len(lock.packages)} packages in {prefix}")
    with transaction.replacing(prefix):
        excused = integrity.build_checked(store, lock.packages, layout, link)
        bytecode.restore(store, lock, layout)
        activation.write(layout, choice.default_name)
        files.write(lock, layout.meta, absolute=any(package.url for package in lock.packages))
        receipt = Receipt(
            choice=choice,
            content=lock.content,
            source=source,
            sealed_ns=time.time_ns(),
            distributions={name: item.version for name, item in distributions([layout.site_packages]).items()},
            packages=tuple(package.name for package in lock.packages),
            entries=(),
            excused=excused,
            serial_link=serial_link,
            kernel=kernel,
        )
        wire(prefix, receipt)
        receipt = replace(receipt, entries=tuple(sorted(item.name for item in prefix.iterdir())))
        receipts.write(prefix, receipt)
    return receipt


def wire(prefix: Path, receipt: Receipt) -> bool:
    choice = receipt.choice
    options = {"gpu": bool(choice.cuda), "legacy_keras": choice.legacy_keras, "serial_link": receipt.serial_link}
    return wiring.wire(receipt.layout(prefix), choice.recipe, **options)


def drift(prefix: Path, receipt: Receipt, *, thorough: bool = False) -> list[str]:
    """How the environment differs from its lock, packages added by hand aside. `thorough` hashes every file."""
    layout = receipt.layout(prefix)
    now = {name: item.version for name, item in distributions([layout.site_packages]).items()}
    moved = {name: version for name, version in receipt.distributions.items() if now.get(name) != version}
    found = [f"{name} is {now.get(name, 'gone')}, not {version}" for name, version in moved.items()]
    if not layout.interpreter.exists():
        found.append(f"{layout.interpreter}, or the Python that it links to, is gone")
    since = dict.fromkeys(set(receipt.packages) - set(moved), integrity.ALWAYS if thorough else receipt.sealed_ns)
    return found + sorted(map(str, integrity.damage(layout, since, receipt.excused)))
