"""Finds the nearest request that works, when the one that was asked for does not."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from itertools import chain

from tfenv.catalog import recipes
from tfenv.dotted import numbers
from tfenv.resolve.plan import Plan
from tfenv.resolve.resolver import choose, matching_releases
from tfenv.spec.request import Request
from tfenv.target.model import Target


def nearest(request: Request, targets: Sequence[Target]) -> Request | None:
    """The request itself if it works; else the nearest that does, keeping the release where that is possible."""
    known, wanted = recipes.releases(), matching_releases(request)[-1]
    position = known.index(wanted)

    def distance(release: str) -> tuple[bool, int, int]:
        # Code written for one major version rarely runs on the other. Of two equally near, the newer is better.
        return numbers(release)[0] != numbers(wanted)[0], abs(known.index(release) - position), -known.index(release)

    same = [request, replace(request, backend="auto"), replace(request, python=None), _relaxed(request)]
    others = (replace(base, tf=release) for release in sorted(known, key=distance) for base in (request, same[-1]))
    return next((other for other in chain(same, others) if isinstance(choose(other, targets), Plan)), None)


def _relaxed(request: Request) -> Request:
    return replace(request, python=None, backend="auto", keras=None if request.keras == "3" else request.keras)
