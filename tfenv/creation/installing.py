"""Brings a prefix to a lock, and commits only after verification. `create`, `add` and `drop` all come here."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

from packaging.version import Version

from tfenv import backends, progress
from tfenv.catalog import api_names
from tfenv.creation import naming
from tfenv.env import activation, bytecode, cached, difference, edits, journal, preflight, registry
from tfenv.env import kernel as kernels
from tfenv.env import state as states
from tfenv.env.journal import Journal
from tfenv.env.receipt import Receipt
from tfenv.env.state import State
from tfenv.env.sync import Sync
from tfenv.errors import IncompatibleError, InputError
from tfenv.failure import Failure, Kind
from tfenv.install.integrity import Key
from tfenv.install.layout import Layout
from tfenv.locks import files
from tfenv.locks.model import Lock
from tfenv.net.fetch import Store
from tfenv.project import ownership
from tfenv.remedies import hints
from tfenv.resolve.plan import Plan
from tfenv.solve import dating, pythons
from tfenv.target.model import Target, host_platform
from tfenv.verification import environment, packages
from tfenv.verification.checks import Report
from tfenv.verification.environment import Code
from tfenv.verification.faults import Installed
from tfenv.verification.program import Program
from tfenv.wording import command_line, some


@dataclass(frozen=True, kw_only=True)
class Created:
    plan: Plan
    prefix: Path
    name: str | None
    interpreter: Path
    activate: Path
    lock: Path
    changed: bool
    kernel: str | None
    verification: Report
    project: Path | None = None  # the team file that it follows

    def to_json(self) -> dict[str, Any]:
        places = {key: str(getattr(self, key)) for key in ("prefix", "interpreter", "activate", "lock")}
        rest = {"name": self.name, "changed": self.changed, "kernel": self.kernel}
        rest["project"] = str(self.project) if self.project else None
        return self.plan.to_json() | places | rest | {"verification": self.verification.to_json()}


@dataclass(frozen=True, kw_only=True)
class InstallOptions:
    """The options that say how to install, whatever it is that is installed."""

    targets: Sequence[Target] | None = None  # None: this machine
    groups: Sequence[str] = ()
    offline: bool = False
    force: bool = False
    kernel: bool = False
    verify: bool = True
    require_gpu: bool = False
    timeout: float | None = None
    added: Sequence[str] = ()  # the packages that this very command names
    program: Program | None = None  # somebody's code that has been read, and that the environment is to run
    reads_code: bool = True  # whether a project's entry points are checked
    mends: bool = False  # whether the rules get to change the request
    keep_failed: bool = True  # whether a first build that fails verification stays, for inspection


@dataclass(frozen=True, kw_only=True)
class InstallJob:
    """What to install where, and how."""

    plan: Plan
    lock: Lock  # with only the groups that are to be installed
    prefix: Path
    machine: Target
    owner: Path | None = None
    team_file: Path | None = None
    source: Path | None = None  # the folder of a lock that the user gave
    asker: Path | None = None  # the file that asks for the packages
    how: InstallOptions


@contextmanager
def begun(prefix: Path) -> Iterator[Installation]:
    """Call it during a turn to build on the prefix. All is committed if the body ends well, and undone if not."""
    if not cached.holds(prefix):
        registry.remember(prefix)
    with journal.changing(prefix) as steps:
        yield Installation(steps)


@dataclass(frozen=True, kw_only=True)
class _Applied:
    job: InstallJob
    sync: Sync
    receipt: Receipt
    report: Report
    moved_packages: bool
    changed: bool


class Installation:
    """One change to a prefix: as many locks as it takes are applied in turn, and the last is committed."""

    def __init__(self, steps: Journal) -> None:
        self._journal = steps
        self._before: State | None = None
        self._last: _Applied | None = None
        self._kernel: str | None = None

    def apply(self, store: Store, job: InstallJob) -> Report:
        """Install what differs from the last lock, and verify. If it raises, the prefix is as that lock left it."""
        if self._last is None:
            state = self._before = states.of(job.prefix, expected=job.lock)
            _announce_code(job)
        else:
            state = self._last.sync.result(self._last.receipt)
        drop = _check_replacement(self._before, job) if self._before else []
        base_python = partial(pythons.for_lock, store, job.lock)
        sync = Sync(journal=self._journal, store=store, lock=job.lock, state=state, base_python=base_python)
        with self._journal.all_or_nothing():
            receipt, change = sync.apply(drop=drop)
        found = sync.result(receipt).edits if self._before else []
        edits.announce(sync.layout, found)

        report = Report(status="skipped", summary="nothing was proven, because of --no-verify")
        mended = None
        if job.how.verify:
            with progress.step("Verifying"), bytecode.compiling(store, change.incoming, sync.layout):
                report = _verify(store, job, sync.layout)
            if report.status == "failed" and self._before and (mended := sync.mend(receipt)):
                with progress.step("Verifying"):
                    report = _verify(store, job, sync.layout)
            receipt = replace(mended or receipt, verification=report.status)
            if report.check("conv2d"):
                edited = {item.package for item in found}
                bytecode.save(store, [item for item in change.incoming if item.key not in edited], sync.layout)
        moved = bool(change or mended or (self._last and self._last.moved_packages))
        changed = bool(self._journal.steps)
        self._last = _Applied(job=job, sync=sync, receipt=receipt, report=report, moved_packages=moved, changed=changed)
        return report

    @property
    def lock(self) -> Lock:
        assert self._last is not None
        return self._last.job.lock

    def finish(self) -> None:
        """Write the receipt. Raises VerificationError, which undoes all, unless a failed build is to be kept."""
        last = self._last
        before = self._before
        assert last is not None
        job = last.job
        if last.report.status == "failed" and ((before and last.moved_packages) or not job.how.keep_failed):
            hint = "nothing was changed; to install it all the same and look into it, pass --no-verify"
            raise last.report.error(replace(self._created(), changed=False).to_json(), hint)
        self._kernel = _kernel(job, last.sync.layout, before)
        project = str(job.owner) if job.owner else None
        if job.owner is None and before and not last.moved_packages:
            project = before.receipt.project
        source = str(job.source) if job.source else None
        receipt = replace(last.receipt, source=source, project=project, inputs=job.lock.inputs, kernel=self._kernel)
        last.sync.write_receipt(receipt)

    def result(self) -> Created:
        """Call it after the commit. Raises VerificationError for a failed build that was kept."""
        created = self._created()
        before = self._before
        had_kernel = before.receipt.kernel if before else None
        if before and self._kernel != had_kernel:
            kernels.unregister(had_kernel, before.moved_away or created.prefix)
        created = replace(created, kernel=self._kernel, changed=created.changed or self._kernel != had_kernel)
        if created.verification.status == "failed":
            again = command_line("tfenv", "verify", created.name or created.prefix)
            hint = f"the environment was kept at {created.prefix}; check it again with `{again}`"
            raise created.verification.error(created.to_json(), hint)
        return created

    def _created(self) -> Created:
        assert self._last is not None
        job = self._last.job
        layout = self._last.sync.layout
        return Created(
            plan=job.plan,
            prefix=job.prefix,
            name=registry.name_of(job.prefix),
            interpreter=layout.interpreter,
            activate=activation.script_path(layout),
            lock=layout.meta / files.file_name(job.lock),
            changed=self._last.changed,
            kernel=None,
            verification=self._last.report,
            project=job.team_file,
        )


def check_buildable(plan: Plan, prefix: Path | None) -> None:
    choice = plan.choice
    if choice.platform != host_platform():
        hint = "prepare it here with `tfenv lock` or `tfenv bundle`, and run `tfenv create` on that machine"
        message = f"an environment for {choice.platform} cannot be built on {host_platform()}"
        raise IncompatibleError("platform-unsupported", message, hints=[hint])
    if prefix:
        preflight.check_path(prefix, backends.of(choice))


def announce(plan: Plan) -> None:
    progress.say(f"Plan: {plan.choice}")
    for warning in plan.warnings:
        if not warning.about_code:
            progress.warn(f"{warning}\nhint: {warning.hint}" if warning.hint else str(warning))


def _announce_code(job: InstallJob) -> None:
    """The file may be somebody else's, and a package's code runs as soon as the environment's Python starts."""
    if job.asker and (job.how.verify or job.how.kernel):
        act = "The checks" if job.how.verify else "Registering the kernel"
        progress.say_once(f"{act} will run the code of the packages that {job.asker.name} asks for")


def _check_replacement(state: State, job: InstallJob) -> list[Key]:
    """Refuse what needs --force. Returns the packages added by hand that are to go."""
    old = state.receipt
    new = job.lock
    same_lock = job.source and old.source == str(job.source)
    same_project = job.team_file and (old.project == str(job.team_file) or state.moved_from)
    if old.choice.release != new.choice.release and not (job.how.force or same_lock or same_project):
        hint = "choose another --name or --prefix, or pass --force to replace it"
        message = f"{job.prefix} holds TensorFlow {old.choice.release}, not {new.choice.release}"
        raise InputError("environment-exists", message, hints=[hint])
    if old.content == new.content:
        if drift := state.drift():
            progress.say(f"The environment differs from its lock: {some(drift, 3)}")
        return []
    if not state.moved_from and (other := naming.other_owner(job.prefix, job.owner)):
        progress.warn(f"{job.prefix} was made from {other}, and now follows this request instead")
    return _dropped_by_hand(state, job)


def _dropped_by_hand(state: State, job: InstallJob) -> list[Key]:
    locked = {package.key for package in job.lock.packages}
    by_hand = [record for record in state.added_by_hand if record.key not in locked]
    if not by_hand:
        return []
    names = some(sorted(record.name for record in by_hand), 20)
    if job.how.force:
        progress.warn(f"dropping what was installed by hand, because of --force: {names}")
        return [record.key for record in by_hand]
    if difference.is_another_python(state.receipt.choice, job.lock.choice):
        hint = "keep them by adding each with --with, or pass --force to drop them"
        if job.team_file:
            listed = command_line("tfenv", "add", *sorted(record.name for record in by_hand)[:20])
            hint = f"keep them with `{listed}`, or uninstall them; `tfenv create --force` drops them"
        message = f"another Python in {job.prefix} would drop packages that were installed by hand"
        raise InputError("would-drop-packages", message, found=names, hints=[hint])
    progress.say(f"Keeping what was installed by hand, which the lock does not hold: {names}")
    return []


def _verify(store: Store, job: InstallJob, layout: Layout) -> Report:
    how = job.how

    def command(failure: Failure) -> str | None:
        change = hints.for_import(failure, job.plan, job.lock, partial(dating.known_dates, store))
        if change is None:
            return None
        if job.team_file:
            return command_line("tfenv", "add", *change.add_arguments())
        request = replace(job.plan.request, tf=job.plan.request.tf or job.lock.choice.release)
        is_usual = registry.name_of(job.prefix) == job.lock.choice.default_name
        place = [] if is_usual else ["--prefix", str(job.prefix)]
        return command_line("tfenv", "create", *place, *change.applied_to(request).flags(), *job.plan.targets[0].flags)

    machine = job.machine
    if not any(target.fault for target in job.plan.targets):
        # A login node often has the driver's libraries and no GPU. The user has declared the machine that matters.
        machine = replace(machine, fault=None)
    program = how.program
    if program is None and job.team_file and how.reads_code:
        program = entry_points_of(job.team_file.parent)
    folder = ownership.folder_of(job.owner) or job.plan.request.root
    code = Code(
        folder=folder,
        program=program,
        must_run=how.program is not None,
        mends=how.mends,
        added=how.added,
        is_a_project=job.team_file is not None,
    )
    report = environment.prove(
        layout, job.lock, machine, code, require_gpu=how.require_gpu, timeout=how.timeout, mend=command
    )
    if how.mends and report.failure is None and (reason := _written_for_keras_2(store, job, layout)):
        return replace(report, failure=Failure(kind=Kind.IMPORT, reason=reason, wants_keras_2=True), trouble=1)
    return report


def entry_points_of(folder: Path) -> Program:
    from tfenv.project.inference import entries  # An environment with no project does not wait for it to load.

    return entries.of_folder(folder)


def _written_for_keras_2(store: Store, job: InstallJob, layout: Layout) -> str | None:
    """Such a package mostly loads beside Keras 3, and fails when it trains or saves."""
    choice = job.lock.choice
    if choice.legacy_keras or not choice.recipe.keras2:
        return None
    for package in packages.built_on_keras(Installed(layout), job.lock):
        day = dating.known_dates(store, package.name).get(Version(package.version))
        if day and day < api_names.keras_3_since():
            return f"{package.name} {package.version} uses Keras, and is from {day}, before Keras 3"
    return None


def _kernel(job: InstallJob, layout: Layout, state: State | None) -> str | None:
    """The folder of the environment's Jupyter kernel, registered now if need be."""
    if all(package.name != kernels.PACKAGE for package in job.lock.packages):
        return None
    if job.how.kernel:
        return kernels.register(layout, job.lock.choice.release, force=job.how.force)
    if state is None:
        return None
    return kernels.after_move(state.receipt.kernel, state, layout) if state.moved_from else state.receipt.kernel
