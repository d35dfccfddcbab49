"""`lock`: writes and checks one lock for each platform."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from tfenv import paths
from tfenv.api import planning, refusals, supplied
from tfenv.api.planning import Place
from tfenv.catalog import distributions
from tfenv.errors import InputError, StaleLockError
from tfenv.locks import files, fingerprints
from tfenv.locks.fingerprints import choice_form
from tfenv.locks.model import Lock
from tfenv.locks.package import PIP, Package
from tfenv.project import currency
from tfenv.project import search as projects
from tfenv.project.team import by_platform
from tfenv.resolve.plan import Choice, Plan
from tfenv.resolve.rules import Finding
from tfenv.solve import search
from tfenv.spec import requirement
from tfenv.spec.request import Request
from tfenv.spec.requirement import Wanted
from tfenv.store import fetch
from tfenv.store.failure import system_errors
from tfenv.store.fetch import Store
from tfenv.target.model import Target
from tfenv.target.probe import detect
from tfenv.wording import command_line, suggestion


@dataclass(frozen=True, kw_only=True)
class Locked:
    """One platform's lock."""

    path: Path
    choice: Choice
    changed: bool
    changes: tuple[tuple[str, str | None, str | None], ...] = ()  # package, old version, new version
    warnings: tuple[Finding, ...] = ()

    def to_json(self) -> dict[str, Any]:
        return choice_form(self.choice) | {
            "path": str(self.path),
            "changed": self.changed,
            "changes": [{"name": name, "old": old, "new": new} for name, old, new in self.changes],
            "warnings": [warning.to_json() for warning in self.warnings],
        }


@dataclass(frozen=True, kw_only=True)
class Relocked:
    """One platform's lock as it should be, not yet written."""

    folder: Path
    old: Lock | None
    new: Lock
    warnings: tuple[Finding, ...] = ()

    @property
    def changed(self) -> bool:
        """Addresses alone differ between one mirror and another, and are no reason to rewrite a team's file."""
        return self.old is None or self.old.hostless() != self.new.rebased(self.old.root).hostless()

    def contents(self) -> dict[Path, str | bytes | None]:
        if not self.changed:
            return {}
        earlier = {self.folder / files.file_name(self.old): None} if self.old else {}
        path = self.folder / files.file_name(self.new)
        if path.exists() and path not in earlier:
            _check_ours(path)
        return {**earlier, path: files.render(self.new, self.folder, absolute=True)}

    def summary(self) -> Locked:
        before, after = (
            {item.key: _version(item) for item in lock.packages} for lock in (self.old or self.new, self.new)
        )
        moved = [key for key in sorted(before | after, key=lambda key: key[1]) if before.get(key) != after.get(key)]
        return Locked(
            path=self.folder / files.file_name(self.new),
            choice=self.new.choice,
            changed=self.changed,
            changes=tuple((key[1], before.get(key), after.get(key)) for key in moved),
            warnings=self.warnings,
        )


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
    if check and (upgrade or upgrade_packages):
        raise InputError("bad-usage", "--check cannot be combined with an upgrade")
    request, targets, folder = _subject(request or Request(), targets, paths.absolute(project), output, check)
    if check:
        return [item.summary() for item in _checked(request, targets, folder)]
    wanted = [upgrade_packages] if isinstance(upgrade_packages, str) else upgrade_packages
    with fetch.opened(request=request) as store:
        relocked = relock(
            store, request, targets, folder, upgrade=upgrade, moving=[requirement.parse(line) for line in wanted]
        )
    paths.write_all({path: content for item in relocked for path, content in item.contents().items()})
    return [item.summary() for item in relocked]


def relock(
    store: Store,
    request: Request,
    targets: Sequence[Target],
    folder: Path,
    *,
    upgrade: bool = False,
    moving: Sequence[Wanted] = (),
    pins: Lock | None = None,
) -> list[Relocked]:
    """Solve each platform whose lock is out of date. `moving` are packages to move, each as far as its limits allow."""
    groups = by_platform(targets)
    existing = {platform: _existing(folder / platform, discard=upgrade) for platform in groups}
    names = _held_names(moving, [old for old in existing.values() if old])
    moves_tensorflow = any(distributions.is_tensorflow(name) for name in names)
    limits = [str(wanted) for wanted in moving if wanted.specifier and not distributions.is_tensorflow(wanted.name)]
    narrowed = replace(
        request,
        packages=(
            *request.packages,
            *(str(item) for item in moving if distributions.is_tensorflow(item.name) and item.specifier),
        ),
    )

    plans: dict[str, Plan] = {}
    for platform, machines in groups.items():  # Every refusal comes before any solve.
        old = existing[platform]
        if old is None or upgrade or names or not currency.is_current(old, request, machines):
            plan = refusals.resolve(narrowed, machines, verb="lock")
            plans[platform] = plan if upgrade or moves_tensorflow else supplied.keeping(plan, old)

    relocked = []
    for platform, machines in groups.items():
        old = new = existing[platform]
        warnings: tuple[Finding, ...] = ()
        if platform in plans:
            base = None if upgrade else old or pins
            solved = search.best(store, plans[platform], base, upgrade=names, limits=limits, fresh=upgrade)
            new, warnings = replace(solved.lock, inputs=fingerprints.of_inputs(request, machines)), solved.plan.warnings
            pins = pins or _for_other_platforms(new)
        assert new is not None
        relocked.append(Relocked(folder=folder / platform, old=old, new=new, warnings=warnings))
    return relocked


def _subject(
    request: Request, targets: Sequence[Target] | None, project: Path, output: Place | None, check: bool
) -> tuple[Request, Sequence[Target], Path]:
    """What to lock, for which machines, and in which folder."""
    folder = paths.absolute(output) if output is not None else None
    found = projects.team_file(project)
    if found and not check and (request.cpu or not planning.fits_a_project(request)):
        _refuse_overwriting(found, request, folder or project / "lockfiles", is_default=folder is None)
    if path := planning.team_file(project, request):
        team = supplied.read_team(path)
        if targets:
            hint = f"add the machine to {path}, or give --tf as well to leave that file out"
            raise InputError("bad-usage", "the team file names the targets, so none can be declared here", hints=[hint])
        return replace(team.request, cpu=True) if request.cpu else team.request, team.targets, folder or team.locks
    if planning.fits_a_project(request) and not (request.cpu or targets):
        hint = "write a tfenv.toml, or give the options of `tfenv create`, such as --tf 2.9"
        raise InputError("bad-usage", f"{project} has no team file", hints=[hint])
    return request, targets or [detect()], folder or project / "lockfiles"


def _refuse_overwriting(team_file: Path, request: Request, folder: Path, *, is_default: bool) -> None:
    is_teams = folder == team_file.with_name("lockfiles")
    has_locks = is_teams and any(files.in_folder(item) for item in folder.glob("*"))
    if planning.fits_a_project(request) and supplied.read_team(team_file).request.cpu:
        return
    if not (has_locks or (request.tf is None and (is_default or is_teams))):
        return
    hints = [
        f"to change the project, edit {team_file} and run `tfenv lock`",
        "for a lock apart from the project's, pass --output",
    ]
    if request.packages:
        hints[0] = f"to add to the project, run `{command_line('tfenv', 'add', *request.packages[:10])}`"
    message = (
        f"{planning.first_option(request)} would replace the project's lock with one that its team file does not give"
    )
    raise InputError("bad-usage", message, hints=hints)


def _checked(request: Request, targets: Sequence[Target], folder: Path) -> list[Relocked]:
    found, faults = [], []
    for platform, machines in by_platform(targets).items():
        old = _existing(folder / platform, discard=False)
        if old and currency.is_current(old, request, machines):
            found.append(Relocked(folder=folder / platform, old=old, new=old))
        else:
            faults.append(f"{platform} is {'out of date' if old else 'missing'}")
    if faults:
        message = f"the locks in {folder} do not match"
        raise StaleLockError("lock-out-of-date", message, found=", ".join(faults), hints=["run `tfenv lock`"])
    return found


def _existing(folder: Path, *, discard: bool) -> Lock | None:
    path = files.in_folder(folder)
    try:
        return files.read(path) if path else None
    except InputError as error:
        if path and discard and error.cause in ("lock-damaged", "lock-conflict"):
            _check_ours(path)
            return None
        raise


def _check_ours(path: Path) -> None:
    """Even a damaged lock of tfenv's still shows whose it is, unless there is nothing left of it."""
    content = path.read_bytes().replace(b"\0", b"")
    if content.strip() and not any(sign in content for sign in (b"tool.tfenv", b'created-by = "tfenv"', b"tfenv: ")):
        hint = "move it away, or write tfenv's locks elsewhere with --output"
        raise InputError("bad-lock", f"{path} was not written by tfenv, so it is not overwritten", hints=[hint])


def _held_names(moving: Sequence[Wanted], locks: list[Lock]) -> set[str]:
    held = {
        requirement.parse(package.name).name: package.name
        for old in locks
        for package in old.packages
        if package.name[0] != "_"
    }
    names = set()
    for wanted in moving:
        if wanted.name is None or not (wanted.name in held or distributions.is_tensorflow(wanted.name)):
            hints = suggestion(wanted.name or "", held.values())
            raise InputError(
                "bad-usage", f"no lock holds {wanted.name or wanted}, so it cannot be upgraded", hints=hints
            )
        names |= {wanted.name, held.get(wanted.name, wanted.name)}
    return names


def _for_other_platforms(lock: Lock) -> Lock:
    """Its Python packages alone, so that the team runs the same versions everywhere."""
    return replace(lock, packages=tuple(lock.managed_by(PIP)))


def _version(package: Package) -> str:
    commit = package.source.commit if package.source else None
    return f"{package.version} ({commit[:10]})" if commit else package.version
