"""Locks for teams: write and check them, export them, and bundle them."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from packaging.utils import canonicalize_name

from tfenv import paths, progress
from tfenv.api import refusals
from tfenv.api.planning import Place, is_empty, supplied_lock, team_in
from tfenv.env.build import LICENCE_NOTICE
from tfenv.errors import IncompatibleError, InputError, StaleLockError
from tfenv.exports import bundle as bundling
from tfenv.exports import formats as exporting
from tfenv.locks import files
from tfenv.locks.model import FILE_NAMES, Lock
from tfenv.project import team
from tfenv.resolve.plan import Choice, Plan
from tfenv.resolve.rules import Finding
from tfenv.solve import solver
from tfenv.spec.request import DISTRIBUTIONS, Request
from tfenv.store import fetch
from tfenv.store.failure import system_errors
from tfenv.target.model import Target, host_platform, parse_platform
from tfenv.target.probe import detect
from tfenv.wording import suggestion


@dataclass(frozen=True, kw_only=True)
class Locked:
    """One platform's lock."""

    path: Path
    choice: Choice
    changed: bool
    changes: tuple[tuple[str, str | None, str | None], ...] = ()  # package, old version, new version
    warnings: tuple[Finding, ...] = ()

    def to_json(self) -> dict[str, Any]:
        return vars(self.choice) | {
            "path": str(self.path),
            "changed": self.changed,
            "changes": [{"name": name, "old": old, "new": new} for name, old, new in self.changes],
            "warnings": [warning.to_json() for warning in self.warnings],
        }


@dataclass(frozen=True, kw_only=True)
class Bundled:
    path: Path
    choice: Choice
    bytes: int

    def to_json(self) -> dict[str, Any]:
        return vars(self.choice) | {"path": str(self.path), "bytes": self.bytes}


@system_errors()
def lock(
    request: Request | None = None,
    targets: Sequence[Target] | None = None,
    *,
    project: Place = ".",
    output: Place | None = None,
    upgrade: bool = False,
    upgrade_packages: Collection[str] = (),
    check: bool = False,
) -> list[Locked]:
    """Write one lock for each platform, from the request or else the project's team file. All are written, or none.

    With `check`, write nothing, use no network, and raise StaleLockError if one is out of date.
    """
    request = request or Request()
    if check and (upgrade or upgrade_packages):
        raise InputError("bad-usage", "--check cannot be combined with an upgrade")
    if found := team_in(project, request):
        if targets:
            hint = f"add the machine to {found.path}, or give --tf as well to leave that file out"
            raise InputError("bad-usage", "the team file names the targets, so none can be declared here", hints=[hint])
        request, targets = found.request, found.targets
    elif is_empty(request) and not targets:
        hint = "write a tfenv.toml, or give the options of `tfenv create`, such as --tf 2.9"
        raise InputError("bad-usage", f"{paths.absolute(project)} has no team file", hints=[hint])
    folder = paths.absolute(output if output is not None else Path(project, "lockfiles"))
    groups = team.by_platform(targets or [detect()])
    existing = {platform: _existing(folder / platform, discard=upgrade) for platform in groups}
    inputs = {platform: team.inputs(request, machines) for platform, machines in groups.items()}
    stale = [platform for platform, old in existing.items() if old is None or old.inputs != inputs[platform]]
    if check and stale:
        found_text = ", ".join(
            f"{platform} is {'out of date' if existing[platform] else 'missing'}" for platform in stale
        )
        raise StaleLockError(
            "lock-out-of-date", f"the locks in {folder} do not match", found=found_text, hints=["run `tfenv lock`"]
        )

    names = _known_packages(upgrade_packages, [old for old in existing.values() if old])
    moving = [platform for platform in groups if platform in stale or upgrade or names]
    plans = {
        platform: _plan(request, groups[platform], None if upgrade else existing[platform], names)
        for platform in moving
    }
    solved: dict[str, Lock] = {}
    if plans:
        with fetch.opened(channels=request.channels) as store:
            for platform, plan in plans.items():
                base = None if upgrade else existing[platform] or _first_pins(plan, list(solved.values()))
                solved[platform] = replace(
                    solver.solve(store.client, store.cache, plan, base, upgrade=names), inputs=inputs[platform]
                )
    return [
        _save(folder / platform, existing[platform], solved.get(platform), plans.get(platform)) for platform in groups
    ]


@system_errors()
def export(
    form: str,
    *,
    lock: Place | None = None,
    project: Place = ".",
    platform: str | None = None,
    output: Place | None = None,
) -> str:
    """The lock, or the project's, as `requirements`, `environment` or `explicit`; also saved as `output`, if given."""
    source = supplied_lock(Request(), parse_platform(platform) if platform else host_platform(), lock, project)
    if source is None:
        hint = "run `tfenv lock` first, and name its lock with --lock"
        raise InputError("bad-usage", "there is no team file here, and no lock was given", hints=[hint])
    text = exporting.render(source.lock, form.strip().lower())
    if output is not None:
        paths.write(paths.absolute(output), text)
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
    request = request or Request()
    source = supplied_lock(request, targets[0].platform if targets else host_platform(), lock, project)
    with fetch.opened(beside=source.path.parent if source else None, channels=request.channels) as store:
        if source:
            chosen = source.lock
        else:
            chosen = solver.lock_for(
                store.client, store.cache, refusals.resolve(request, targets or [detect()], verb="plan")
            )
        if chosen.choice.cuda:
            progress.say(LICENCE_NOTICE)
        size = bundling.write(store, chosen, paths.absolute(output))
    return Bundled(path=paths.absolute(output), choice=chosen.choice, bytes=size)


def _existing(folder: Path, *, discard: bool) -> Lock | None:
    path = files.in_folder(folder)
    try:
        return files.read(path) if path else None
    except InputError as error:
        if discard and error.cause in ("lock-damaged", "lock-conflict"):
            return None
        raise


def _known_packages(names: Collection[str], locks: list[Lock]) -> set[str]:
    held = {package.name for old in locks for package in old.packages}
    wanted = {name if name in held else str(canonicalize_name(name)) for name in names}
    for name in sorted(wanted - held - set(DISTRIBUTIONS)):
        raise InputError("bad-usage", f"no lock holds {name}, so it cannot be upgraded", hints=suggestion(name, held))
    return wanted


def _plan(request: Request, targets: Sequence[Target], old: Lock | None, upgrading: Collection[str]) -> Plan:
    """The TensorFlow patch and the Python are pins too: they stay while they still fit."""
    plan = refusals.resolve(request, targets, verb="lock")
    if old and not set(upgrading) & set(DISTRIBUTIONS) and request.versions.contains(old.choice.tensorflow):
        with suppress(IncompatibleError):
            pinned = replace(request, tf=old.choice.tensorflow, python=request.python or old.choice.python)
            plan = replace(refusals.resolve(pinned, targets), request=request)
    return plan


def _first_pins(plan: Plan, others: list[Lock]) -> Lock | None:
    """The shipped pins, and another platform's for the extra packages, so that the team runs the same versions."""
    base = files.shipped(plan.choice)
    if base is None or not others:
        return base
    held = {package.name for package in base.packages}
    more = [package for package in others[0].managed_by("pip") if package.name not in held]
    return replace(base, packages=(*base.packages, *more))


def _save(folder: Path, old: Lock | None, new: Lock | None, plan: Plan | None) -> Locked:
    final = new or old
    assert final is not None
    path = folder / FILE_NAMES[final.choice.backend]
    # Addresses alone differ between one mirror and another, and are no reason to rewrite a team's file.
    changed = old is None or old.relative() != final.relative()
    if changed:
        files.write(final, folder, absolute=True)
        if old and old.choice.backend != final.choice.backend:
            (folder / FILE_NAMES[old.choice.backend]).unlink()
    before, after = ({package.name: package.version for package in item.packages} for item in (old or final, final))
    changes = tuple(
        (name, before.get(name), after.get(name))
        for name in sorted(before | after)
        if before.get(name) != after.get(name)
    )
    return Locked(
        path=path, choice=final.choice, changed=changed, changes=changes, warnings=plan.warnings if plan else ()
    )
