"""Moves a project's pins or its release, or works out what that would do."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from tfenv import progress
from tfenv.catalog import api_names, companions, distributions, recipes, runtimes
from tfenv.creation.installing import Created
from tfenv.creation.projects import Edit
from tfenv.dotted import numbers
from tfenv.env import receipt as receipts
from tfenv.errors import FetchError, IncompatibleError, InputError
from tfenv.net import fetch
from tfenv.net.fetch import Store
from tfenv.project import edits, lockset, managers
from tfenv.project import team as teams
from tfenv.project.draft import Draft
from tfenv.project.inference import breakage
from tfenv.project.inference.breakage import Break
from tfenv.project.team import Team
from tfenv.resolve import fleet, latest
from tfenv.resolve.fleet import Machine
from tfenv.resolve.plan import Choice, Plan
from tfenv.resolve.resolver import choose, matching_releases
from tfenv.spec import requirement
from tfenv.spec.change import Change
from tfenv.spec.request import Request
from tfenv.spec.requirement import Requirement
from tfenv.target.model import Target
from tfenv.teams import relocking
from tfenv.teams.lock_job import LockJob
from tfenv.teams.relocking import Locked, Relocking
from tfenv.verification.checks import Report
from tfenv.wording import command_line, counted

_BREAKS_SHOWN = 10  # in an error


@dataclass(frozen=True, kw_only=True)
class Upgraded:
    team_file: Path
    locks: tuple[Locked, ...]
    removed: tuple[Path, ...] = ()  # locks that no machine needs any more
    edit: str = ""  # of the team file's settings, in words
    breaks: tuple[Break, ...] = ()
    keras_2_mends: int = 0  # how many of the breaks `keras="2"` would avoid
    lost: tuple[tuple[str, str], ...] = ()  # the team's machines that cannot follow, each with the reason
    obstacles: tuple[str, ...] = ()  # what has to be settled before it can be done
    environment: Created | None = None  # None for a dry run

    def to_json(self) -> dict[str, Any]:
        made = self.environment
        return (made.to_json() if made else {}) | {
            "dry_run": made is None,
            "changed": bool(made and made.changed) or bool(self.removed) or any(item.changed for item in self.locks),
            "locks": [item.to_json() for item in self.locks],
            "removed": list(map(str, self.removed)),
            "breaks": [item.to_json() for item in self.breaks],
            "lost": [{"target": name, "reason": reason} for name, reason in self.lost],
            "obstacles": list(self.obstacles),
        }


class Upgrade:
    def __init__(self, team: Team, moving: Sequence[Requirement], settings: Request, machine: Target) -> None:
        self.team = team
        self.moving = moving
        self.moves_all = not moving and settings == Request()
        self.change = _change(team, settings, machine)
        self.draft = Draft(team.path)
        for wanted in moving:
            edits.replace_limit(self.draft, team, wanted)
        platforms = fleet.by_platform(team.machines)
        stored = [item for platform in platforms for item in lockset.read(team.locks, platform, merging=True)]
        self.old = [item.lock.choice for item in stored]
        if team.request.as_of and not (settings.tf_as_given or settings.as_of):
            progress.warn(f"nothing moves past {team.request.as_of}, the as-of of {team.path.name}; --as-of moves that")

    def foreseen(self) -> Upgraded:
        """The rest is solved as if the machines that are lost stayed behind, and the ended companions were gone."""
        team = self._with_new_limits
        obstacles = list(self._held_elsewhere)
        machines = []
        lost = []
        planned = []
        for machine in team.machines:
            moved, ended = self._moved(machine, team)
            outcome = choose(moved.request, [moved.target])
            if isinstance(outcome, Plan):
                planned.append(outcome.choice)
                obstacles += ended
            elif team.names_targets:
                lost.append((machine.name, outcome.findings[0].message))
            else:
                obstacles.append(outcome.findings[0].message)
            machines.append(moved if isinstance(outcome, Plan) else machine)
        locks: Sequence[Locked] = ()
        removed: Sequence[Path] = ()
        try:
            with fetch.opened(sources=team.request.sources()) as store:
                summary = self._relock(store, replace(LockJob.of_team(team), machines=machines)).summary()
            locks = summary
            removed = summary.removed
            planned = [item.choice for item in summary]
        except FetchError as error:
            if error.failure is None:
                raise
            obstacles.append(f"the packages cannot be solved: {error.failure.reason}")
        result = self._result(planned, locks, removed)
        return replace(result, lost=tuple(lost), obstacles=tuple(dict.fromkeys(obstacles)))

    def made(self, edit: Edit, *, force: bool) -> Upgraded:
        if self._held_elsewhere:
            raise InputError("bad-usage", "that is not the team file's to move", hints=self._held_elsewhere)

        def relock(store: Store, job: LockJob) -> Relocking:
            relocked = self._relock(store, job)
            result = self._result([item.new.choice for item in relocked.locks], (), ())
            if result.breaks and not force:
                raise _would_break(result)
            return relocked

        edits.apply_change(self.draft, self.change)
        report = edit.apply(self.draft, relock=relock)
        if not force:
            _refuse_new_faults(report, edit)
        edited = edit.commit()
        result = self._result([item.choice for item in edited.locks], edited.locks, edited.removed)
        return replace(result, environment=edited.environment)

    def _relock(self, store: Store, job: LockJob) -> Relocking:
        relocked = relocking.relock(store, job, upgrade=self.moves_all, moving=self.moving)
        moved = {name for item in relocked.summary() for name, _, _ in item.changes}
        for name in sorted({wanted.name or "" for wanted in self.moving} - moved - {"python"}):
            progress.say(f"{name} stays as it is; `{command_line('tfenv', 'tree', name)}` shows what may hold it back")
        return relocked

    def _moved(self, machine: Machine, team: Team) -> tuple[Machine, list[str]]:
        """With a sentence for each companion that had to go. A target that names its own release keeps it."""
        if "tf" in self.change.settings and machine.request.tf != team.request.tf:
            return machine, []
        request = replace(machine.request, **self.change.settings)
        if "tf" not in self.change.settings:
            return replace(machine, request=request), []
        release = matching_releases(request)[-1]
        known = {
            name: item for name, item in companions.of(release, request.keras == "2").items() if item.limit is None
        }
        ended = {line: known[name] for line in request.packages if (name := requirement.parse(line).name) in known}
        request = replace(
            request,
            latest=False,
            tensorflow_lines=(),
            packages=tuple(line for line in request.packages if line not in ended),
            constraints=tuple(line for line in request.constraints if line not in request.followed),
        )
        sentences = [
            f"{item.name} has no release for TensorFlow {release}; {item.instead or 'drop it'}"
            for item in ended.values()
        ]
        return replace(machine, request=request), sentences

    @cached_property
    def _with_new_limits(self) -> Team:
        """The team before its settings change."""
        return teams.parse(self.team.path, self.draft.text)

    @cached_property
    def _held_elsewhere(self) -> list[str]:
        """The limits in other files, which tfenv does not edit."""
        request = self._with_new_limits.request
        held = [self._release_held()]
        for wanted in self.moving:
            name = wanted.name or ""
            pins = [line for line in request.all_lines() if line.name == name and line.is_pinned]
            if command := managers.how_to_move(request, name):
                held.append(f"{name} follows another tool's lock: run `{command}`, and then `tfenv upgrade`")
            elif any(
                not wanted.specifier.contains(part.version.rstrip(".*")) for line in pins for part in line.specifier
            ):
                held.append(f"a requirement of the project says {pins[0]}: change it in its own file")
        return list(filter(None, held))

    def _release_held(self) -> str | None:
        wanted = self.change.settings.get("tf")
        if wanted is None:
            return None
        if deciding := managers.decides_release(self.team.request):
            followed, name = deciding
            release = matching_releases(Request(tf=wanted))[-1]
            command = command_line(managers.TOOLS[followed], "add", f"{name}=={release}.*")
            return f"{followed} decides the release: run `{command}`, and then `tfenv upgrade`"
        trial = self.draft.copy()
        edits.apply_change(trial, self.change)
        asked = teams.parse(trial.path, trial.text).request
        try:
            matching_releases(asked)
        except InputError:
            return f"a requirement of the project holds TensorFlow to {self.team.request.tf}: change it in its own file"
        return None

    @cached_property
    def _reader(self) -> breakage.Reader:
        return breakage.Reader(self.team.root)

    def _result(self, choices: Sequence[Choice], locks: Sequence[Locked], removed: Sequence[Path]) -> Upgraded:
        had = {(choice.release, choice.legacy_keras) for choice in self.old}
        new = [choice for choice in choices if had and (choice.release, choice.legacy_keras) not in had]
        breaks = {found for choice in new for found in self._reader.between(self.old, choice)}
        with_keras_2 = [replace(choice, legacy_keras=bool(choice.recipe.keras2)) for choice in new]
        staying = {(found.file, found.line) for one in with_keras_2 for found in self._reader.between(self.old, one)}
        return Upgraded(
            team_file=self.team.path,
            locks=tuple(locks),
            removed=tuple(removed),
            edit=self.change.as_edit(),
            breaks=tuple(sorted(breaks)),
            keras_2_mends=sum((found.file, found.line) not in staying for found in breaks),
        )


def split(lines: Sequence[str], settings: Request) -> tuple[list[Requirement], Request]:
    """The packages to move, and the settings. TensorFlow with a version is another way to write --tf."""
    moving = []
    for wanted in map(requirement.parse, lines):
        if distributions.is_tensorflow(wanted.name) and wanted.specifier:
            settings = replace(settings, tf=str(wanted.specifier))
        else:
            moving.append(wanted)
    return moving, settings


def _change(team: Team, settings: Request, machine: Target) -> Change:
    """The settings that were given, and the end of those that belong to the old release."""
    old = team.request
    new: dict[str, Any] = {key: value for key in ("python", "keras", "as_of") if (value := getattr(settings, key))}
    if tf := _latest(team, machine) if settings.latest else settings.tf:
        release = matching_releases(Request(tf=tf))[-1]
        recipe = recipes.recipe(release)
        outdated = {
            "tf_wheel": True,
            "runtime": release not in runtimes.front_ends(),
            "keras": not recipe.keras2,
            "python": not any(old.python in build.pythons for build in recipe.cpu.values()),
            "as_of": (old.as_of or "") < api_names.released(release).isoformat(),
        }
        new = {"tf": tf} | {key: None for key, is_over in outdated.items() if is_over} | new
        if managers.decides_release(old) and release in matching_releases(old):
            del new["tf"]  # It would stop following.
    return Change(settings={key: value for key, value in new.items() if value != getattr(old, key)})


def _latest(team: Team, here: Target) -> str:
    """The newest release that one of the team's GPUs can run. The others may not follow."""
    machines = [machine for machine in team.machines if machine.request.tf == team.request.tf]
    if not team.names_targets:
        machines = [Machine(here, replace(team.request, cpu=team.request.cpu or not here.driver))]
    with_gpus = [machine for machine in machines if machine.target.gpus and not machine.request.cpu]
    releases = [latest.release(Request(backend=item.request.backend), [item.target]) for item in with_gpus]
    return max(filter(None, releases), key=numbers, default=recipes.releases()[-1])


def _would_break(result: Upgraded) -> IncompatibleError:
    hints = ["change those lines first, or pass --force to upgrade now and change them afterwards"]
    if result.keras_2_mends:
        share = "them" if result.keras_2_mends == len(result.breaks) else f"{result.keras_2_mends} of them"
        hints.insert(0, f"--keras 2 keeps Keras 2, which avoids {share}")
    if len(result.breaks) > _BREAKS_SHOWN:
        hints.append("--dry-run lists them all")
    message = f"the code would break in {counted(len(result.breaks), 'place')}, so nothing was changed"
    found = "\n".join(map(str, result.breaks[:_BREAKS_SHOWN]))
    return IncompatibleError("would-break-code", message, found=found, hints=hints)


def _refuse_new_faults(report: Report, edit: Edit) -> None:
    """The receipt is still that of the environment as it was."""
    before = receipts.read(edit.prefix)
    was_sound = before is not None and before.verification not in ("partly-verified", "failed")
    if was_sound and report.status == "partly-verified" and (report.check("code") or {}).get("status") == "failed":
        hint = "nothing was changed; to upgrade all the same, pass --force"
        raise report.error(report.to_json(), hint)
