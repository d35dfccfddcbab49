"""Builds again while the rules have a remedy for what verification finds, and settles on the best that was built."""

from __future__ import annotations

from collections.abc import Callable

from tfenv import progress
from tfenv.errors import TfenvError
from tfenv.remedies.attempt import Attempt, Freedom
from tfenv.remedies.loop import converge
from tfenv.verification.checks import Report


def mend(first: Attempt, build: Callable[[Attempt], Report], freedom: Freedom) -> None:
    """The best attempt is the last that `build` was given.

    Raises if none could be built, or if the network fails while there is none that works.
    """
    built: list[tuple[Attempt, Report]] = []

    def check(attempt: Attempt) -> None:
        report = build(attempt)
        built.append((attempt, report))
        if report.failure:
            raise TfenvError("import-failed", report.failure.reason, failure=report.failure)

    try:
        converge(first, check, freedom)
    except TfenvError as error:
        if not built or (error.failure is None and all(report.status == "failed" for _, report in built)):
            raise
        if error.failure is None:
            progress.warn(f"no more was tried: {error.message}")
    # Of two that are as good, the earlier has fewer changes.
    best, _ = min(built, key=lambda pair: (pair[1].status == "failed" and not pair[1].failure, pair[1].trouble))
    if best is not built[-1][0]:
        progress.say("The last changes did not help, so tfenv takes them back")
        build(best)


def saying(build: Callable[[Attempt], Report]) -> Callable[[Attempt], Report]:
    """Names each change before it is first built."""
    said: set[str] = set()

    def said_first(attempt: Attempt) -> Report:
        for note in attempt.notes:
            if note not in said:
                said.add(note)
                progress.warn(note)
        return build(attempt)

    return said_first
