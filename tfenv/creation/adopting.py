"""`create PATH`: finds versions that somebody's code runs on, and makes its folder an ordinary project."""

from __future__ import annotations

import re
from collections.abc import Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import replace
from pathlib import Path

from tfenv import paths, progress
from tfenv.api import editing, locking
from tfenv.api.planning import Selection
from tfenv.catalog import api_names
from tfenv.creation import inferring, naming
from tfenv.creation.installing import Created, InstallOptions, check_buildable
from tfenv.dotted import minor
from tfenv.env import kernel, prefix_mutex
from tfenv.errors import IncompatibleError, InputError, VerificationError
from tfenv.install.building import BuildError
from tfenv.locks import files
from tfenv.net import fetch
from tfenv.paths import StrPath
from tfenv.project import recording, search
from tfenv.project.draft import Draft
from tfenv.project.inference import Inference, infer
from tfenv.project.team import Team
from tfenv.resolve import planner
from tfenv.solve import search as solving
from tfenv.solve.failures import NoSolutionError
from tfenv.solve.relaxing import Relaxer
from tfenv.solve.solver import Solved
from tfenv.spec import requirement
from tfenv.spec.request import Request
from tfenv.target.model import Target
from tfenv.teams import selecting

_RELEASES_TRIED = 4
_ROUNDS = 3  # of building, and adding what an import then turns out to lack


def adopt(
    folder: Path, options: Request, machine: Target, how: InstallOptions, *, name: str | None, prefix: StrPath | None
) -> Created:
    """Write a team file and a lock for a folder of code, and build its environment."""
    paths.refuse_links(folder, folder / search.FILE_NAME)
    paths.refuse_links(folder, folder / paths.LOCKS_FOLDER)
    given = naming.given_prefix(name, prefix, None)
    if name is None:
        paths.refuse_links(folder, folder / ".venv" if prefix is None else paths.expanded(prefix))
    place = given or folder / ".venv"
    prefix_mutex.refuse_foreign(place)
    where = ("name", name) if name else ("prefix", _spelt(place, folder))
    targets = how.targets or [machine]
    found = _read(folder, targets)
    if how.kernel:
        options = replace(options, packages=(*options.packages, kernel.PACKAGE))
    solved = _solve(found, options, targets, how)
    for _ in range(_ROUNDS):
        try:
            return _build(found, solved, where, given, replace(how, keep_failed=False))
        except (BuildError, VerificationError) as error:
            mended = _mended(found, error, is_release_open=not (options.tf or options.tf_wheel))
            if mended is None and isinstance(error, BuildError):
                raise
        if mended is None:
            break
        found, solved = mended, _solve(mended, options, targets, how)
    # If it fails now, the project and its environment stay for inspection.
    return _build(found, solved, where, given, how)


def _build(
    found: Inference, solved: Solved, where: tuple[str, str], given: Path | None, how: InstallOptions
) -> Created:
    request = solved.plan.request

    def write(draft: Draft, team: Team | None) -> None:
        if team is not None:
            raise InputError("bad-usage", f"{team.path} appeared while tfenv worked", hints=["run the command again"])
        draft.set(*where)
        recording.record(draft, request, solved.lock, found.evidence)

    edited = editing.edit(found.root, write, how, logins=request.addresses(), pins=solved.lock, prefix=given)
    made = edited.environment
    return replace(made, plan=replace(made.plan, reasons=solved.plan.reasons, inferred=solved.plan.inferred))


def _mended(found: Inference, error: BuildError | VerificationError, *, is_release_open: bool) -> Inference | None:
    """What to try next, if the failure itself says what is wrong."""
    if isinstance(error, VerificationError):
        checks = error.result["verification"]["checks"]
        needs = [line for check in checks for line in check.get("needs", ()) if line not in found.packages]
        if is_release_open and (releases := _with_missing_name(found, error.found or "")):
            progress.warn(
                f"moved to TensorFlow {releases[0]}, which has a name that the code turned out to need: {error.found}"
            )
            why = f"{releases[0]}: the nearest release with every name that importing the project needs"
            return replace(found, releases=releases, evidence={**found.evidence, "tensorflow": why})
        if needs:
            progress.say(f"Adding {', '.join(needs)}, which an import turned out to need")
        return replace(found, packages=(*found.packages, *needs)) if needs else None
    package = error.package
    if found.installable and package.is_folder:
        progress.warn(f"the project cannot be built, so it is not installed; run it from its folder\n{error.found}")
        return replace(found, installable=False)
    lines = [line for line in found.packages if requirement.parse(line).name == package.name and not package.source]
    if lines and requirement.parse(lines[0]).specifier:
        progress.warn(f"loosened {lines[0]}, which has no wheel and cannot be built here")
        return replace(found, packages=(*(line for line in found.packages if line not in lines), package.name))
    if lines:
        progress.warn(f"left out {package.name}, which has no wheel and cannot be built here")
        return replace(found, packages=tuple(line for line in found.packages if line not in lines))
    return None


def turn(path: Path, lock: StrPath | None) -> AbstractContextManager[object]:
    """A turn on the project that PATH is, or is to become."""
    if path.is_dir():
        return search.turn(path, starting=inferring.starts_a_project(path, lock))
    return search.turn(path.parent) if path.name in (search.FILE_NAME, search.PYPROJECT) else nullcontext()


def select(path: Path, options: Request, machine: Target, how: InstallOptions) -> Selection:
    """What to build for a folder that is a project already, or for a single file or a model."""
    targets = how.targets or [machine]
    if team := inferring.team_at(path, options):
        if not any(files.in_folder(folder) for folder in team.locks.glob("*")) and not how.offline:
            locking.lock(project=team.root)
        return selecting.from_project(team, options, targets)
    solved = _solve(_read(path, targets), options, targets, how)
    return Selection(plan=solved.plan, origin=path, pins=solved.lock)


def _read(path: Path, targets: Sequence[Target]) -> Inference:
    found = infer(path, platform=targets[0].platform)
    progress.say(f"Read {path}: TensorFlow {found.evidence['tensorflow']}")
    for line in found.unplaced:
        progress.warn(line)
    return found


def _solve(found: Inference, options: Request, targets: Sequence[Target], how: InstallOptions) -> Solved:
    plans = inferring.plans(found, options, targets)
    check_buildable(plans[0], None)
    if found.installable:
        progress.say("The project is a package. Installing it, and checking that it imports, runs its code")
    elif found.imports and how.verify:
        progress.say("Checking that the project's packages import runs their code")
    failure = None
    with (
        progress.step("Looking for versions that work together"),
        fetch.opened(offline=how.offline, sources=plans[0].request.sources()) as store,
    ):

        def solve(request: Request) -> Solved:
            try:
                return solving.attempt(store, planner.resolve(request, targets))
            except IncompatibleError as error:
                raise NoSolutionError("solve-failed", error.message, found=error.message) from None

        relaxer = Relaxer(store=store, solver=solve, firm=options, optional=found.undeclared)
        for plan in plans[:_RELEASES_TRIED]:
            try:
                relaxed = relaxer.run(plan.request)
            except NoSolutionError as error:
                failure = failure or error
                continue
            notes = [warning.message for warning in plan.warnings if warning.message.startswith("moved from")]
            if failure:
                notes.append(
                    f"moved from TensorFlow {plans[0].choice.tensorflow} to {plan.choice.tensorflow}: {failure.reason}"
                )
            for note in (*notes, *relaxed.moves, *relaxed.solved.warnings):
                progress.warn(note)
            solved = relaxed.solved
            reasons = {**solved.plan.reasons, "tensorflow": plan.reasons["tensorflow"]}
            return replace(solved, plan=replace(solved.plan, reasons=reasons, inferred=plan.inferred))
    assert failure is not None
    raise failure


def _with_missing_name(found: Inference, failure: str) -> tuple[str, ...]:
    """The candidates that have the name which an import lacked, if the first does not. Reading skips guarded names."""
    forms = (
        r"No module named '([\w.]+)'()",
        r"module '([\w.]+)' has no attribute '(\w+)'",
        r"name '(?P<last>\w+)' from '([\w.]+)'",
    )
    for form in forms:
        if match := re.search(form, failure):
            parts = match.groups()[::-1] if "last" in match.groupdict() else match.groups()
            name = re.sub(r"^tensorflow(_core)?\b", "tf", ".".join(filter(None, parts)))
            having = api_names.releases_with(name) if name.startswith(("tf.", "keras.")) else ()
            if minor(found.releases[0]) not in having:
                return tuple(release for release in found.releases if minor(release) in having)
    return ()


def _spelt(prefix: Path, folder: Path) -> str:
    return paths.relative(prefix, folder) if folder in prefix.parents else prefix.as_posix()
