"""Everyday care of environments and the cache: verify, run, list, remove, wire, trim."""

from __future__ import annotations

import shutil
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from tfenv import paths, process, progress
from tfenv.api.planning import Place
from tfenv.backends.layout import META
from tfenv.diagnose import inventory
from tfenv.env import activation, build, kernel, registry, transaction, wiring
from tfenv.env import receipt as receipts
from tfenv.errors import InputError
from tfenv.locks import files
from tfenv.resolve.plan import Choice
from tfenv.spec.request import Request
from tfenv.store import cache
from tfenv.store.failure import system_errors
from tfenv.target.probe import detect
from tfenv.verification import checks as verification
from tfenv.verification.checks import Report, Subject


@dataclass(frozen=True, kw_only=True)
class Environment:
    name: str | None
    prefix: Path
    interpreter: Path
    choice: Choice
    verification: str  # the status when it was last verified

    def to_json(self) -> dict[str, Any]:
        places = {"name": self.name, "prefix": str(self.prefix), "interpreter": str(self.interpreter)}
        return places | vars(self.choice) | {"status": self.verification}


@system_errors()
def verify(env: Place, *, require_gpu: bool = False, timeout: float | None = None) -> Report:
    """Check an environment, tfenv's or another tool's. Raises VerificationError if it fails."""
    prefix = registry.lookup(env)
    receipt = receipts.read(prefix)
    if receipt:
        subject = Subject.of(receipt.layout(prefix), receipt.choice)
    elif prefix.exists():
        subject = inventory.survey(env).subject()
    else:
        raise registry.not_found(env)
    progress.say(f"Verifying {prefix}")
    report = verification.verify(subject, detect(), require_gpu=require_gpu, timeout=timeout)
    if receipt and receipt.verification != report.status:
        with suppress(OSError), transaction.turn(prefix):  # It may be somebody else's, or read-only in a job.
            if receipts.read(prefix) == receipt:
                receipts.write(prefix, replace(receipt, verification=report.status))
    if report.status == "failed":
        raise report.error(report.to_json())
    return report


@system_errors()
def run(env: Place, command: Sequence[str]) -> int:
    """Run a command with the environment active, and return its exit code."""
    prefix, receipt = registry.find(env)
    if not command:
        raise InputError(
            "bad-usage", "there is no command to run", hints=["for example: tfenv run ENV -- python train.py"]
        )
    variables = activation.variables(receipt.layout(prefix))
    program = shutil.which(command[0], path=variables["PATH"])  # Windows would search this process's PATH.
    if program is None:
        raise InputError("no-such-command", f"{command[0]} is neither in the environment nor on PATH")
    return process.attach([program, *command[1:]], variables)


@system_errors()
def envs() -> list[Environment]:
    """Every environment that tfenv made for this user."""
    found = []
    for prefix in registry.prefixes():
        try:
            transaction.settle(prefix, wait=False)
            if receipt := receipts.read(prefix):
                found.append(
                    Environment(
                        name=registry.name_of(prefix),
                        prefix=prefix,
                        interpreter=receipt.layout(prefix).interpreter,
                        choice=receipt.choice,
                        verification=receipt.verification,
                    )
                )
        except (InputError, OSError) as error:
            progress.warn(f"skipping {prefix}: {error}")
    return found


@system_errors()
def remove(env: Place) -> Path:
    """Delete an environment that tfenv made, and its kernel. Files of the user's own at its top level stay."""
    prefix, _ = registry.find(env)
    with transaction.turn(prefix):
        _, receipt = registry.find(prefix)
        kept = transaction.remove(prefix)
        kernel.unregister(receipt.kernel)
        registry.forget(prefix)
    if kept:
        progress.warn(f"{prefix} still holds what tfenv did not put there: {', '.join(kept)}")
    return prefix


@system_errors()
def wire(env: Place, *, keras: str | None = None, undo: bool = False) -> tuple[Path, bool]:
    """Add tfenv's wiring to an environment that another tool installed. Returns its prefix, and whether it changed."""
    found = inventory.survey(env)
    prefix = found.layout.prefix
    with transaction.turn(prefix):
        if undo:
            return prefix, wiring.unwire(found.layout)
        if found.receipt:
            return prefix, build.wire(prefix, found.receipt)
        return prefix, found.wire(detect(), legacy_keras=None if keras is None else Request(keras=keras).keras == "2")


def cache_dir() -> Path:
    return paths.cache_dir()


@system_errors()
def cache_prune() -> int:
    """Keep only the downloads that existing environments were made from. Returns the bytes freed."""
    keep: set[str] = set()
    for environment in envs():
        with suppress(InputError):
            path = files.in_folder(environment.prefix / META)
            keep.update(package.sha256 for package in (files.read(path).packages if path else ()))
    return cache.trim(keep)


@system_errors()
def cache_clean() -> int:
    """Empty the cache. Returns the bytes freed."""
    return cache.trim(())
