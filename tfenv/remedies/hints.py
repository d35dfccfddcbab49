"""The remedies that a command prints, where it may not change the request itself."""

from __future__ import annotations

import datetime
from collections.abc import Callable, Mapping
from dataclasses import replace
from pathlib import Path

from packaging.version import Version

from tfenv.failure import Failure
from tfenv.locks.model import Lock
from tfenv.remedies import rules
from tfenv.remedies.attempt import Attempt, Case, Freedom
from tfenv.resolve.plan import Plan
from tfenv.spec.change import Change
from tfenv.spec.request import Request
from tfenv.wording import command_line


def for_import(
    failure: Failure, plan: Plan, lock: Lock, upload_dates: Callable[[str], Mapping[Version, datetime.date]]
) -> Change | None:
    attempt = Attempt.of(replace(plan, request=replace(plan.request, as_of=lock.as_of)))
    case = Case(attempt=attempt, failure=failure, freedom=Freedom(options=Request(), upload_dates=upload_dates))
    return next((item.proposal for item in rules.remedies(case) if isinstance(item.proposal, Change)), None)


def without_network(failure: Failure, lock: Lock) -> Change | None:
    """For a command that does not know the request."""
    return for_import(failure, Plan(choice=lock.choice, request=Request(), targets=()), lock, lambda _: {})


def is_curable(failure: Failure, lock: Lock) -> bool:
    return bool(failure.names or (failure.suspects and failure.lacking) or without_network(failure, lock))


def for_verify(lock: Lock, prefix: Path, project: Path | None, failure: Failure) -> str | None:
    change = without_network(failure, lock)
    if change is None:
        return None
    if project:
        return command_line("tfenv", "add", *change.add_arguments())
    return command_line("tfenv", "run", prefix, "--", "pip", "install", *change.add) if change.add else None
