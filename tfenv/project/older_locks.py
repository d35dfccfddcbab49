"""Recognises the locks that tfenv 0.2 made, which left out most of pyproject.toml, so that they still install."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from tfenv.errors import InputError
from tfenv.project import currency, lockset, metadata
from tfenv.project.lockset import Stored
from tfenv.resolve import fleet
from tfenv.resolve.fleet import Machine
from tfenv.wording import some


def serve(folder: Path, platform: str, machines: Sequence[Machine]) -> list[Stored]:
    """The platform's locks, if they are current for these machines as an earlier release read their requests."""
    own = [machine for machine in machines if machine.target.platform == platform]
    own = [Machine(machine.target, replace(machine.request, latest=False)) for machine in own]
    locks = [item for item in lockset.read(folder, platform, own) if item.machines]
    if not locks or lockset.fault(locks, own) is None:
        return locks
    is_plain = len(locks) == 1 and len(fleet.by_request(own)) == 1
    if is_plain and currency.is_from_older_reading(locks[0].lock, own[0].request, fleet.targets_of(own)):
        return locks
    return []


def all_serve(folder: Path, machines: Sequence[Machine]) -> bool:
    try:
        return all(serve(folder, platform, machines) for platform in fleet.by_platform(machines))
    except InputError:
        return False


def warning(locks: Sequence[Stored], machines: Sequence[Machine]) -> str:
    """What locks that `serve` gave lack of what the machines now ask for."""
    request = machines[0].request
    lock = locks[0].lock
    held = {package.name for package in lock.packages}
    applying = [item for item in request.wanted() if item.applies(lock.choice.platform, lock.choice.python)]
    lacking = [item.name for item in applying if item.name and item.name not in held]
    if request.reads_project:
        fact = "the lock was made without what pyproject.toml declares"
        fact += f", and lacks {some(lacking, 20)}" if lacking else ""
        return f"{fact}\nhint: `tfenv lock` applies it; {metadata.OPT_OUT}"
    if request.latest:
        return f"the lock has TensorFlow {lock.choice.release}, since a requirement excludes the latest"
    return "the lock ignores the marker or the -cpu on a TensorFlow line; `tfenv lock` applies it"
