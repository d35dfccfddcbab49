"""The commands for an environment that exists: verify, envs, remove and wire."""

from __future__ import annotations

import os
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from tfenv import progress
from tfenv.creation import naming
from tfenv.creation.installing import entry_points_of
from tfenv.diagnose import inventory
from tfenv.engines.failure import system_errors
from tfenv.env import journal, kernel, ownfiles, prefix_mutex, registry, removal, usage, wiring
from tfenv.env import receipt as receipts
from tfenv.env import state as states
from tfenv.env.state import State
from tfenv.errors import InputError, TfenvError
from tfenv.locks.fingerprints import choice_form
from tfenv.locks.model import Lock
from tfenv.paths import StrPath
from tfenv.project import ownership
from tfenv.remedies import hints
from tfenv.resolve.plan import Choice
from tfenv.spec.request import Request
from tfenv.target.probe import detect
from tfenv.verification import checks, environment
from tfenv.verification.checks import Report
from tfenv.wording import command_line, some


@dataclass(frozen=True, kw_only=True)
class Environment:
    name: str | None
    prefix: Path
    interpreter: Path
    choice: Choice
    verification: str  # the status when it was last verified

    def to_json(self) -> dict[str, Any]:
        places = {"name": self.name, "prefix": str(self.prefix), "interpreter": str(self.interpreter)}
        return places | choice_form(self.choice) | {"status": self.verification}


@system_errors()
def verify(
    env: StrPath | None = None,
    *,
    project: StrPath | None = None,
    require_gpu: bool = False,
    timeout: float | None = None,
) -> Report:
    """Check an environment, tfenv's or another tool's, or else the project's. Raises VerificationError if it fails."""
    env = naming.resolved(env, project)
    prefix = registry.lookup(env)
    if not prefix.exists():
        raise registry.not_found(env)
    with progress.step(f"Verifying {prefix}"):
        if state := states.of(prefix):
            warn_if_moved(state)
            lock = state.lock or Lock(choice=state.receipt.choice, packages=())
            folder = ownership.project_folder(state.receipt)
            mend = partial(hints.for_verify, lock, prefix, folder)
            with usage.using(prefix):
                code = environment.Code(
                    folder=folder, program=entry_points_of(folder) if folder else None, is_a_project=folder is not None
                )
                report = environment.prove(
                    state.layout, lock, detect(), code, mend=mend, require_gpu=require_gpu, timeout=timeout
                )
            _note(state, report.status)
        else:
            report = checks.verify(inventory.take(env).expected(), detect(), require_gpu=require_gpu, timeout=timeout)
    if report.status == "failed":
        raise report.error(report.to_json())
    return report


@system_errors()
def envs() -> list[Environment]:
    """Every environment that tfenv made for this user."""
    found = []
    for prefix in registry.prefixes():
        try:
            prefix_mutex.settle(prefix, wait=False)
            receipt = receipts.read(prefix)
        except (TfenvError, OSError) as error:
            progress.warn(f"skipping {prefix}: {error}")
            continue
        if receipt:
            found.append(
                Environment(
                    name=registry.name_of(prefix),
                    prefix=prefix,
                    interpreter=receipt.layout(prefix).interpreter,
                    choice=receipt.choice,
                    verification=receipt.verification,
                )
            )
    return found


@system_errors()
def remove(env: StrPath | None = None, *, project: StrPath | None = None, force: bool = False) -> Path:
    """Delete an environment that tfenv made, or else the project's, and its kernel. The user's own files stay.

    One that a command is running in is refused, unless `force` is given.
    """
    naming.refuse_linked(env)
    prefix = find(naming.resolved(env, project)).prefix
    with prefix_mutex.held(prefix):
        state = states.of(prefix)
        if state is None:
            raise registry.not_found(prefix)
        if usage.is_in_use(prefix) and not (force and os.name != "nt"):
            raise usage.in_use_error(
                prefix, *([] if os.name == "nt" else ["or pass --force to remove it all the same"])
            )
        with progress.step(f"Removing {prefix}", said=False):
            removal.remove(state)
        kernel.unregister(state.receipt.kernel, state.moved_away or prefix)
        registry.forget(prefix)
    if kept := removal.what_stays(state):
        progress.warn(f"{prefix} still holds what tfenv did not put there: {some(kept, 10)}")
    return prefix


@system_errors()
def wire(env: StrPath, *, keras: str | None = None, undo: bool = False) -> tuple[Path, bool]:
    """Add tfenv's wiring to an environment that another tool installed. Returns its prefix, and whether it changed."""
    naming.refuse_linked(env)
    found = inventory.take(env)
    prefix = found.layout.prefix
    with prefix_mutex.held(prefix), journal.changing(prefix) as steps:
        if undo:
            contents = wiring.undoing(found.layout)
        elif found.receipt:
            contents = wiring.for_choice(found.layout, found.receipt.choice)
        else:
            contents = found.wiring(legacy_keras=None if keras is None else Request(keras=keras).keras == "2")
        return prefix, ownfiles.apply(steps, contents)


def find(env: StrPath) -> State:
    prefix = registry.lookup(env)
    if state := states.of(prefix):
        return state
    if prefix.exists():
        hint = "`tfenv doctor` can inspect any environment"
        raise InputError("foreign-prefix", f"{prefix} is not an environment that tfenv made", hints=[hint])
    raise registry.not_found(env)


def warn_if_moved(state: State) -> None:
    if state.moved_from:
        mend = command_line("tfenv", "doctor", state.prefix, "--fix")
        progress.warn(
            f"this environment was built at {state.moved_from}, and its scripts still point there; run `{mend}`"
        )


def _note(state: State, status: str) -> None:
    if state.receipt.verification == status:
        return
    # It may be somebody else's, or read-only in a job.
    with suppress(OSError, TfenvError), prefix_mutex.held(state.prefix):
        now = receipts.read(state.prefix)
        if now and now.content == state.receipt.content:
            receipts.note_verification(state.prefix, status)
