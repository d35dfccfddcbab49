"""What `latest` means: the newest release that suits the machines, whatever the packages would prefer."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from tfenv.errors import IncompatibleError
from tfenv.resolve.plan import Plan
from tfenv.resolve.resolver import choose, matching_releases
from tfenv.spec.request import Request
from tfenv.target.model import Target


def release(request: Request, targets: Sequence[Target]) -> str | None:
    """None if no release suits them."""
    bare = replace(request, tf=None, packages=(), groups={}, tensorflow_lines=(), requires_python=None)
    outcome = choose(bare, targets)
    return outcome.choice.release if isinstance(outcome, Plan) else None


def narrowed(request: Request, targets: Sequence[Target]) -> Request:
    """The request held to that release, if it asks for the latest. Raises IncompatibleError if it also excludes it."""
    newest = release(request, targets) if request.latest else None
    if newest is None:
        return request
    if newest not in matching_releases(request):
        message = f"the latest TensorFlow that suits the machine is {newest}, but a requirement asks for {request.tf}"
        hint = "change that requirement, or leave `latest` out to follow it"
        raise IncompatibleError("unknown-version", message, hints=[hint])
    return replace(request, packages=(*request.packages, f"tensorflow=={newest}.*"))
