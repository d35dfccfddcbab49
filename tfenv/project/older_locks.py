"""Recognises the locks that earlier releases made from another reading of the same files. They still install."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path

from tfenv.errors import InputError
from tfenv.locks import fingerprints
from tfenv.project import currency, lockset, metadata
from tfenv.project.lockset import Stored
from tfenv.resolve import fleet
from tfenv.resolve.fleet import Machine
from tfenv.spec.request import Request
from tfenv.wording import some


def serve(folder: Path, platform: str, machines: Sequence[Machine]) -> list[Stored]:
    """The platform's locks, if they are current for these machines as an earlier release read their requests."""
    own = [machine for machine in machines if machine.target.platform == platform]
    counted = cache(_as_counted_earlier)  # Most machines have the same request.
    own = [replace(machine, request=counted(machine.request)) for machine in own]
    locks = [item for item in lockset.read(folder, platform, own) if item.machines]
    if not locks or lockset.fault(locks, own) is None:
        return locks
    is_plain = len(locks) == 1 and len(fleet.by_request(own)) == 1
    if is_plain and currency.is_from_older_reading(locks[0].lock, own[0].request, fleet.targets_of(own)):
        return locks
    return []


def _as_counted_earlier(request: Request) -> Request:
    return fingerprints.with_values(replace(request, latest=False))


def all_serve(folder: Path, machines: Sequence[Machine]) -> bool:
    try:
        return all(serve(folder, platform, machines) for platform in fleet.by_platform(machines))
    except InputError:
        return False


def warnings(locks: Sequence[Stored], machines: Sequence[Machine], earlier: Sequence[Machine]) -> list[str]:
    """How locks that `serve` gave differ from what the machines now ask for."""
    lock = locks[0].lock
    name = locks[0].machines[0].name
    request = next(machine.request for machine in machines if machine.name == name)
    lines = []
    if any(machine.name == name and machine.request != request for machine in earlier):
        held = {package.name for package in lock.packages}
        applying = [item for item in request.wanted() if item.applies(lock.choice.platform, lock.choice.python)]
        lacking = [item.name for item in applying if item.name and item.name not in held]
        fact = "the lock was made without what pyproject.toml declares"
        if lacking:
            fact += f", and lacks {some(lacking, 20)}"
        lines.append(f"{fact}\nhint: `tfenv lock` applies it; {metadata.OPT_OUT}")
    if fingerprints.with_values(request) != request:
        lines.append("the lock holds the value of a variable that stands in an address; `tfenv lock` takes it out")
    if request.latest and request.tf:
        lines.append(f"the lock has TensorFlow {lock.choice.release}, since a requirement excludes the latest")
    return lines or ["the lock ignores the marker or the -cpu on a TensorFlow line; `tfenv lock` applies it"]
