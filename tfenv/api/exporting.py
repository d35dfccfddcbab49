"""`export` and `bundle`: a lock in another tool's format, or with all its files."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from tfenv import paths, progress
from tfenv.api import planning, refusals, supplied
from tfenv.api.planning import Place
from tfenv.env.sync import LICENCE_NOTICE
from tfenv.errors import InputError
from tfenv.exports import bundle as bundling
from tfenv.exports import formats
from tfenv.locks import files
from tfenv.locks.fingerprints import choice_form
from tfenv.locks.model import Lock
from tfenv.resolve.plan import Choice
from tfenv.solve import search
from tfenv.spec.request import Request
from tfenv.store import fetch
from tfenv.store.failure import system_errors
from tfenv.target.model import Target, host_platform, parse_platform
from tfenv.target.probe import detect


@dataclass(frozen=True, kw_only=True)
class Bundled:
    path: Path
    choice: Choice
    bytes: int

    def to_json(self) -> dict[str, Any]:
        return choice_form(self.choice) | {"path": str(self.path), "bytes": self.bytes}


@system_errors()
def export(
    form: str,
    *,
    lock: Place | None = None,
    project: Place = ".",
    platform: str | None = None,
    output: Place | None = None,
    groups: Sequence[str] = (),
) -> str:
    """The lock, or the project's, as `requirements`, `environment` or `explicit`; also saved as `output`, if given."""
    system = parse_platform(platform) if platform else host_platform()
    if lock is not None:
        chosen = _named_lock(lock, system)
    elif path := planning.team_file(project, Request()):
        chosen = supplied.project_lock(supplied.read_team(path), system)[0]
    else:
        hint = "run `tfenv lock` first, and name its lock with --lock"
        raise InputError("bad-usage", "there is no team file here, and no lock was given", hints=[hint])
    if left_out := sorted(chosen.groups.keys() - set(groups)):
        progress.say(f"Leaving out the groups {', '.join(left_out)}; --group adds one")
    text = formats.render(chosen.with_groups(groups).rebased(paths.absolute(".")), form.strip().lower())
    if output is not None:
        paths.write_output(paths.expanded(output), text)
    return text


@system_errors()
def bundle(
    output: Place,
    request: Request | None = None,
    targets: Sequence[Target] | None = None,
    *,
    lock: Place | None = None,
    project: Place | None = None,
) -> Bundled:
    """Gather a lock and its files in the folder `output`. A supplied lock need not suit this machine."""
    request, platform = request or Request(), targets[0].platform if targets else host_platform()
    chosen, plan, pins = None, None, None
    if path := planning.team_file(project, request, lock):
        team = supplied.read_team(path)
        if request.cpu:
            selection = supplied.from_project(team, request, targets or [detect()])
            chosen, plan, pins = selection.lock, selection.plan, selection.pins
        else:
            chosen = supplied.project_lock(team, platform)[0]
        request = team.request
    elif lock is not None:
        planning.refuse_with_lock(request)
        chosen = _named_lock(lock, platform)
    with fetch.opened(beside=chosen.root if chosen else None, request=request) as store:
        if chosen is None:
            chosen = search.lock_for(
                store, plan or refusals.resolve(request, targets or [detect()], verb="plan"), pins
            ).lock
        if chosen.choice.cuda:
            progress.say(LICENCE_NOTICE)
        size = bundling.write(store, chosen, paths.absolute(output))
    return Bundled(path=paths.absolute(output), choice=chosen.choice, bytes=size)


def _named_lock(place: Place, platform: str) -> Lock:
    return files.read(files.locate(paths.absolute(place), platform))
