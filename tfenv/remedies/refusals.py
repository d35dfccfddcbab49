"""Solves the ways out of a refusal before they are offered, for the commands that may use the network."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

from tfenv import progress
from tfenv.errors import TfenvError
from tfenv.net import fetch
from tfenv.net.fetch import Store
from tfenv.remedies.search import Search
from tfenv.resolve import planner
from tfenv.resolve.plan import Plan
from tfenv.resolve.planner import RefusedError
from tfenv.solve import dating


@contextmanager
def with_solved_hints(*, offline: bool = False) -> Iterator[None]:
    try:
        yield
    except RefusedError as error:
        refused = error.refused
        if offline or not refused.request.wanted():
            raise
        progress.say("That cannot work here, so tfenv tries your packages with what could")
        try:
            with fetch.opened(sources=refused.request.sources()) as store:
                solved = planner.refusal(refused, partial(_solved, store, refused.release))
        except TfenvError:  # The network's fault says nothing of the ways out, and the refusal stands.
            raise error from None
        raise solved from None


def _solved(store: Store, release: str, plan: Plan) -> Plan | str:
    try:
        with progress.step(f"Solving for TensorFlow {plan.choice.release}"), progress.listening(progress.Listener()):
            solved = Search(store=store).run(plan)
            old = dating.held_back(store, solved.plan, solved.lock, None, ())
    except TfenvError as error:
        if error.failure is None:
            raise
        return error.failure.reason
    # A version from before a package had limits fits any release, and works with few.
    if old and solved.lock.choice.release != release:
        return " and ".join(old)
    return solved.plan
