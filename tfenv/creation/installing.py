"""Brings a prefix to a lock, and commits only after verification. `create`, `add` and `drop` all come here."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

from tfenv import backends, progress
from tfenv.creation import mending, naming, proving
from tfenv.env import activation, bytecode, difference, edits, journal, preflight, registry
from tfenv.env import kernel as kernels
from tfenv.env import state as states
from tfenv.env.state import State
from tfenv.env.sync import Sync
from tfenv.errors import IncompatibleError, InputError
from tfenv.install.integrity import Key
from tfenv.install.layout import Layout
from tfenv.locks import files
from tfenv.locks.model import Lock
from tfenv.net.fetch import Store
from tfenv.resolve.plan import Plan
from tfenv.solve import pythons
from tfenv.target.model import Target, host_platform
from tfenv.verification.checks import Report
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
    undone: Sequence[str] = ()  # the arguments of an `add`, which a hint has to repeat once it has been undone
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
    how: InstallOptions


def install(store: Store, order: InstallJob, before_commit: Callable[[], object] = lambda: None) -> Created:
    """Call it during a turn to build on the prefix. Raises VerificationError if the result fails its checks."""
    prefix, lock = order.prefix, order.lock
    state = states.of(prefix, expected=lock)
    drop = _check_replacement(state, order) if state else []
    registry.remember(prefix)
    with journal.changing(prefix) as steps:
        base_python = partial(pythons.for_lock, store, lock)
        sync = Sync(journal=steps, store=store, lock=lock, state=state, base_python=base_python)
        receipt, change = sync.apply(drop=drop)
        changed = bool(steps.steps)
        is_update = bool(state and change)
        found = sync.result(receipt).edits if state else []
        edits.announce(sync.layout, found)

        report = Report(status="skipped", summary="nothing was proven, because of --no-verify")
        if order.how.verify:
            with progress.step("Verifying"), bytecode.compiling(store, change.incoming, sync.layout):
                report = _verify(store, order, sync.layout)
            if report.status == "failed" and state and (mended := sync.mend(receipt)):
                receipt = mended
                changed = is_update = True
                with progress.step("Verifying"):
                    report = _verify(store, order, sync.layout)
            receipt = replace(receipt, verification=report.status)
            if report.check("conv2d"):
                edited = {item.package for item in found}
                bytecode.save(store, [item for item in change.incoming if item.key not in edited], sync.layout)
        created = _created(order, sync.layout, changed, report)
        if report.status == "failed" and (is_update or not order.how.keep_failed):
            hint = "nothing was changed; to install it all the same and look into it, pass --no-verify"
            raise report.error(replace(created, changed=False).to_json(), hint)

        kernel = _kernel(order, sync.layout, state)
        source, project = (str(path) if path else None for path in (order.source, order.owner))
        if order.owner is None and state and not change:
            project = state.receipt.project
        sync.write_receipt(replace(receipt, source=source, project=project, inputs=lock.inputs, kernel=kernel))
        before_commit()

    had_kernel = state.receipt.kernel if state else None
    if state and kernel != had_kernel:
        kernels.unregister(had_kernel, state.moved_away or prefix)
    created = replace(created, kernel=kernel, changed=changed or kernel != had_kernel)
    if report.status == "failed":
        again = command_line("tfenv", "verify", created.name or prefix)
        raise report.error(created.to_json(), f"the environment was kept at {prefix}; check it again with `{again}`")
    return created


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
        progress.warn(f"{warning}\nhint: {warning.hint}" if warning.hint else str(warning))


def judged_machine(machine: Target, plan: Plan) -> Target:
    """A login node often has the driver's libraries and no GPU. The user has declared the machine that matters."""
    return machine if any(target.fault for target in plan.targets) else replace(machine, fault=None)


def _check_replacement(state: State, order: InstallJob) -> list[Key]:
    """Refuse what needs --force. Returns the packages added by hand that are to go."""
    prefix, old, new = order.prefix, state.receipt, order.lock
    same_origin = (order.source and old.source == str(order.source)) or (
        order.team_file and (old.project == str(order.team_file) or state.moved_from)
    )
    if old.choice.release != new.choice.release and not (order.how.force or same_origin):
        hint = "choose another --name or --prefix, or pass --force to replace it"
        message = f"{prefix} holds TensorFlow {old.choice.release}, not {new.choice.release}"
        raise InputError("environment-exists", message, hints=[hint])
    if old.content == new.content:
        if drift := state.drift():
            progress.say(f"The environment has drifted from its lock: {some(drift, 3)}")
        return []
    if not state.moved_from and (other := naming.other_owner(prefix, order.owner)):
        progress.warn(f"{prefix} was made from {other}, and now follows this request instead")

    locked = {package.key for package in new.packages}
    by_hand = [record for record in state.added_by_hand if record.key not in locked]
    names = some(sorted(record.name for record in by_hand), 20)
    if by_hand and order.how.force:
        progress.warn(f"dropping what was installed by hand, because of --force: {names}")
        return [record.key for record in by_hand]
    if by_hand and difference.is_another_python(old.choice, new.choice):
        hint = "keep them by adding each with --with (or to the team file), or pass --force to drop them"
        message = f"another Python in {prefix} would drop packages that were installed by hand"
        raise InputError("would-drop-packages", message, found=names, hints=[hint])
    if by_hand:
        progress.say(f"Keeping what was installed by hand, which the lock does not hold: {names}")
    return []


def _verify(store: Store, order: InstallJob, layout: Layout) -> Report:
    if order.team_file:
        again = ["add", *order.how.undone]
    else:
        is_usual = registry.name_of(order.prefix) == order.lock.choice.default_name
        again = ["create"] if is_usual else ["create", "--prefix", str(order.prefix)]
    return proving.prove(
        layout,
        order.lock,
        order.machine,
        project=naming.folder_of(order.owner) or order.plan.request.root,
        require_gpu=order.how.require_gpu,
        timeout=order.how.timeout,
        mend=partial(mending.command, store, order.plan, order.lock, again),
    )


def _kernel(order: InstallJob, layout: Layout, state: State | None) -> str | None:
    """The folder of the environment's Jupyter kernel, registered now if need be."""
    if all(package.name != kernels.PACKAGE for package in order.lock.packages):
        return None
    if order.how.kernel:
        return kernels.register(layout, order.lock.choice.release, force=order.how.force)
    if state is None:
        return None
    return kernels.after_move(state.receipt.kernel, state, layout) if state.moved_from else state.receipt.kernel


def _created(order: InstallJob, layout: Layout, changed: bool, report: Report) -> Created:
    return Created(
        plan=order.plan,
        prefix=order.prefix,
        name=registry.name_of(order.prefix),
        interpreter=layout.interpreter,
        activate=activation.script_path(layout),
        lock=layout.meta / files.file_name(order.lock),
        changed=changed,
        kernel=None,
        verification=report,
        project=order.team_file,
    )
