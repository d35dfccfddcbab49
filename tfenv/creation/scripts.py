"""The environments that `run` keeps in the cache: one for a script, or for another with packages added."""

from __future__ import annotations

from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path

from tfenv import progress
from tfenv.catalog import distributions
from tfenv.creation import adopting, inferring, requested
from tfenv.creation.installing import InstallOptions
from tfenv.env.cached import Cached
from tfenv.env.state import State
from tfenv.errors import InputError
from tfenv.locks.fingerprints import fingerprint
from tfenv.project.importers import formats
from tfenv.project.importers.declaration import Declaration
from tfenv.project.inference import Inference, infer
from tfenv.project.team import Team
from tfenv.resolve import planner
from tfenv.spec.request import Request
from tfenv.target.model import Target
from tfenv.teams.selection import Selection
from tfenv.verification.program import Sort


def build_for_script(place: Cached, script: Path, options: Request, machine: Target) -> None:
    """An edit that leaves the script's needs as they were costs no solve and no check."""
    header = formats.read(script.parent, script.name)
    if header.faults:
        raise InputError("bad-requirement", header.faults[0], hints=["correct the script's `# /// script` header"])
    options = _with_header(options, header)
    found = infer(script, platform=machine.platform, options=options)
    if header.needs:  # As for uv, a header means today's packages.
        found = replace(found, as_of=None)
    read = [script, *(found.root / need.name for need in found.program.needs(Sort.SYNTAX))]
    needs = _needs(found, options)
    contents = place.contents(read)
    if not place.serves(needs):
        how = InstallOptions(force=True)
        place.forget()
        _build(place, adopting.select_for(found, options, machine, how), machine, how)
    place.note(needs, contents)


def _with_header(options: Request, header: Declaration) -> Request:
    """The header is the user's own word, and so is never loosened. The options still win."""
    named = {wanted.name for wanted in options.wanted()}
    lines = [
        need.line
        for need in header.needs
        if not (need.place or need.optional or need.name in named)
        and not (options.tf_as_given and distributions.is_tensorflow(need.name))
    ]
    pythons = None if options.python else header.python
    return replace(options, packages=(*options.packages, *lines), requires_python=pythons)


def build_beside(place: Cached, base: State, team: Team | None, options: Request, machine: Target) -> None:
    """The packages of `base`, at its versions where the added ones allow."""
    lock = base.lock
    if lock is None:
        raise InputError("lock-damaged", f"{base.prefix} has lost its lock", hints=["`tfenv doctor --fix` may mend it"])
    choice = lock.choice
    if team:
        request = team.request
    else:
        request = Request(packages=lock.requested, conda=lock.conda, as_of=lock.as_of, backend=choice.backend)
    request = replace(
        request,
        tf=None if request.tf_wheel else choice.version,
        latest=False,
        python=choice.python,
        cpu=not choice.cuda,
        runtime=choice.runtime,
        keras="2" if choice.legacy_keras else request.keras,
    )
    plan = planner.resolve(inferring.overridden(request, options), [machine])
    how = InstallOptions(force=True, groups=base.receipt.groups if team else ())
    _build(place, Selection(plan=plan, pins=lock.rebased(request.root)), machine, how)
    place.note("", {})


def _build(place: Cached, selected: Selection, machine: Target, how: InstallOptions) -> None:
    place.claim()
    report = requested.build(selected, place.prefix, machine, how, ExitStack()).verification
    progress.say(f"{report.status}: {report.summary}")


def _needs(found: Inference, options: Request) -> str:
    """The date is left out, or each commit would move the packages."""
    modules = sorted({need.name.partition(".")[0] for need in found.program.needs(Sort.MODULE)})
    said = found.to_json()
    keys = ("python", "keras", "packages", "constraints", "indexes", "conda")
    return fingerprint(
        [
            options.flags(),
            options.requires_python,
            found.releases[0],
            found.overrides,
            modules,
            [said[key] for key in keys],
        ]
    )
