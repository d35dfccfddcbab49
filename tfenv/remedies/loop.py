"""The one loop that tries again with something changed."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from dataclasses import dataclass
from typing import TypeVar

from tfenv.errors import IncompatibleError, TfenvError
from tfenv.failure import UNSOLVED, Failure, Kind
from tfenv.remedies import rules
from tfenv.remedies.attempt import Attempt, Case, Freedom, Round
from tfenv.remedies.rules import Remedy, Size
from tfenv.spec import requirement
from tfenv.spec.change import Change

BUDGET = 200  # in solves
_COSTS = {Kind.BUILD: 25, Kind.IMPORT: 25}  # A round that got as far as installing counts for this many.

Result = TypeVar("Result")


@dataclass(frozen=True)
class _Waiting:
    remedy: Remedy
    parent: Round


def converge(first: Attempt, check: Callable[[Attempt], Result], freedom: Freedom, budget: int = BUDGET) -> Result:
    """Try the smallest remedy for each failure, until `check` returns.

    An error that carries no Failure, such as the network's, ends it at once. If nothing helps, this raises the error of
    the last build, or else that of the first solve.
    """
    history: list[Round] = []
    waiting: list[_Waiting] = []
    tried: set[Hashable] = set()
    shown: TfenvError | None = None
    way: _Waiting | None = None
    attempt = first
    while True:
        tried.add(attempt.key)
        failure = next((past.failure for past in history if past.foretells(attempt)), None)
        if failure is None:
            try:
                return check(attempt)
            except TfenvError as error:
                if error.failure is None:
                    raise
                failure = error.failure
                if _says_more(error, shown, way):
                    shown = error
            history.append(Round(attempt, failure))
            budget -= _COSTS.get(failure.kind, 1)

        now = Round(attempt, failure)
        if _is_progress(now, way):
            waiting.clear()
        case = Case(attempt=attempt, failure=failure, freedom=freedom, history=history, tried=tried)
        if failure.kind not in UNSOLVED or not any(change.is_a_guess for change in attempt.changes[-1:]):
            waiting += [_Waiting(remedy, now) for remedy in rules.remedies(case)]
        waiting.sort(key=lambda item: item.remedy.size)
        following = _next(waiting, tried)
        if following is None or budget <= 0:
            assert shown is not None
            if following:
                shown.hints += (f"tfenv stopped after {len(history)} tries, which is its limit",)
            raise shown
        way, attempt = following


def _next(waiting: list[_Waiting], tried: set[Hashable]) -> tuple[_Waiting, Attempt] | None:
    while waiting:
        way = waiting.pop(0)
        attempt = way.remedy.proposal
        if isinstance(attempt, Change):
            try:
                attempt = way.parent.attempt.after(attempt)
            except IncompatibleError:
                continue
        if attempt.key not in tried:
            return way, attempt
    return None


def _is_progress(now: Round, way: _Waiting | None) -> bool:
    """Whether the earlier failures are cured, so that their other remedies would change more than is needed."""
    if way and way.parent.failure.kind is Kind.IMPORT:
        return now.failure.kind is Kind.IMPORT and now.failure.reason != way.parent.failure.reason
    if now.failure.kind not in UNSOLVED:
        return True
    if way is None or way.remedy.size < Size.REQUEST:
        return False
    return way.remedy.size is Size.RELEASE or _culprits(now) != _culprits(way.parent)


def _culprits(past: Round) -> tuple[set[str], bool]:
    request = past.attempt.request
    names = {requirement.parse(line).name or "" for line in (*request.packages, *request.constraints)}
    return names & past.failure.packages, past.failure.about_date


def _says_more(error: TfenvError, shown: TfenvError | None, way: _Waiting | None) -> bool:
    """Whether to tell the user of this error in place of the other, if nothing helps."""
    assert error.failure is not None
    if shown is None or shown.failure is None or error.failure.kind in _COSTS:
        return True
    if _is_only_a_drawback(shown.failure):
        return True
    return way is not None and way.remedy.size is Size.CORRECTION and way.parent.failure is shown.failure


def _is_only_a_drawback(failure: Failure) -> bool:
    return failure.kind not in UNSOLVED and failure.kind not in _COSTS
