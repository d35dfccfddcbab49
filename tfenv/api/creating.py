"""`create`: plan, lock, install, wire and verify, doing only what the prefix still needs."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from tfenv import paths, progress
from tfenv.api import refusals
from tfenv.api.planning import Place, Source, select
from tfenv.env import activation, build, bytecode, preflight, registry, transaction, wiring
from tfenv.env import kernel as kernels
from tfenv.env import receipt as receipts
from tfenv.env.receipt import Receipt
from tfenv.errors import IncompatibleError, InputError
from tfenv.exports import bundle
from tfenv.locks import files
from tfenv.locks.model import Lock
from tfenv.resolve.plan import Plan
from tfenv.solve import solver
from tfenv.spec.request import Request, parse_requirement
from tfenv.store import fetch
from tfenv.store.failure import system_errors
from tfenv.store.fetch import Store
from tfenv.target.model import Target, host_platform
from tfenv.target.probe import detect
from tfenv.verification import checks as verification
from tfenv.verification.checks import Report, Subject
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

    def to_json(self) -> dict[str, Any]:
        places = {key: str(getattr(self, key)) for key in ("prefix", "interpreter", "activate", "lock")}
        rest = {"name": self.name, "changed": self.changed, "kernel": self.kernel}
        return self.plan.to_json() | places | rest | {"verification": self.verification.to_json()}


@system_errors()
def create(
    request: Request | None = None,
    targets: Sequence[Target] | None = None,
    *,
    name: str | None = None,
    prefix: Place | None = None,
    lock: Place | None = None,
    project: Place | None = None,
    force: bool = False,
    offline: bool = False,
    kernel: bool = False,
    verify: bool = True,
    require_gpu: bool = False,
    timeout: float | None = None,
) -> Created:
    """Make the environment match the request, or the lock, or the team file in the folder `project`. Safe to repeat.

    Raises VerificationError, and keeps the environment, if it was built but fails its checks.
    """
    if name is not None and prefix is not None:
        raise InputError("bad-usage", "give --name or --prefix, not both")
    if require_gpu and not verify:
        raise InputError("bad-usage", "--require-gpu needs the check that --no-verify skips")
    machine = detect()
    plan, source = select(request or Request(), targets or [machine], lock, project)
    if machine.fault and not any(target.fault for target in plan.targets):
        # A login node often has the driver's libraries and no GPU. The user has declared the machine that matters.
        machine = replace(machine, fault=None)
    plan = _with_kernel(plan, source) if kernel else plan
    choice = plan.choice
    if choice.platform != host_platform():
        hint = "prepare it here with `tfenv lock` or `tfenv bundle`, and run `tfenv create` on that machine"
        message = f"an environment for {choice.platform} cannot be built on {host_platform()}"
        raise IncompatibleError("platform-unsupported", message, hints=[hint])
    if prefix is None:
        place = registry.named(name if name is not None else (source and source.name) or choice.default_name)
    else:
        place = paths.absolute(prefix)
    preflight.check_path(place, conda=choice.backend == "conda")
    progress.say(f"Plan: {choice}")
    for warning in plan.warnings:
        progress.warn(f"{warning}\nhint: {warning.hint}" if warning.hint else str(warning))

    beside = source.path.parent if source else None
    if beside:
        bundle.entries(beside)
    with transaction.turn(place), fetch.opened(offline=offline, beside=beside, channels=plan.request.channels) as store:
        transaction.refuse_foreign(place)
        previous = receipts.read(place)
        receipt, installed, changed = _install(store, plan, source, place, previous, force)
        layout = receipt.layout(place)
        if kernel:
            receipt = replace(receipt, kernel=kernels.register(layout, f"TensorFlow {choice.release}"))
            changed = changed or receipt.kernel != (previous and previous.kernel)
        report = Report(status="skipped", summary="nothing was proven, because of --no-verify")
        if verify:
            progress.say("Verifying")
            report = verification.verify(Subject.of(layout, choice), machine, require_gpu=require_gpu, timeout=timeout)
            receipt = replace(receipt, verification=report.status)
            if installed and report.check("conv2d"):
                bytecode.save(store, installed, layout)
        receipts.write(place, receipt)
    created = Created(
        plan=plan,
        prefix=place,
        name=registry.name_of(place),
        interpreter=layout.interpreter,
        activate=activation.script_path(layout),
        lock=receipt.lock_path(place),
        changed=changed,
        kernel=receipt.kernel,
        verification=report,
    )
    if report.status == "failed":
        again = command_line("tfenv", "verify", created.name or place)
        raise report.error(created.to_json(), f"the environment was kept at {place}; check it again with `{again}`")
    return created


def _with_kernel(plan: Plan, source: Source | None) -> Plan:
    if source:
        if all(package.name != kernels.PACKAGE for package in source.lock.packages):
            hint = f'add "{kernels.PACKAGE}" to the team file\'s packages, and run `tfenv lock`'
            raise InputError(
                "bad-usage", f"--kernel needs {kernels.PACKAGE}, which the lock does not hold", hints=[hint]
            )
        return plan
    if any(parse_requirement(line).name == kernels.PACKAGE for line in plan.request.packages):
        return plan
    return refusals.resolve(replace(plan.request, packages=(*plan.request.packages, kernels.PACKAGE)), plan.targets)


def _install(
    store: Store, plan: Plan, source: Source | None, prefix: Path, previous: Receipt | None, force: bool
) -> tuple[Receipt, Lock | None, bool]:
    """Returns the receipt, the lock if it was installed now, and whether anything changed."""
    choice, origin = plan.choice, str(source.path.parent) if source else None
    serial_link = wiring.needs_serial_link(choice.recipe, choice.ptxas, plan.targets)
    same_origin = previous is not None and origin is not None and previous.source == origin
    if previous and previous.choice.release != choice.release and not (force or same_origin):
        hint = "choose another --name or --prefix, or pass --force to replace it"
        message = f"{prefix} holds TensorFlow {previous.choice.release}, not {choice.release}"
        raise InputError("environment-exists", message, hints=[hint])

    lock = source.lock if source else _lock_for(store, plan, prefix, previous)
    if previous and previous.content == lock.content:
        drift = build.drift(prefix, previous)
        if not drift:
            receipt = replace(previous, source=origin, serial_link=serial_link)
            return receipt, None, build.wire(prefix, receipt)
        progress.say(f"The environment has drifted from its lock: {some(drift, 3)}")
    if previous and not force:
        dropped = set(previous.added_by_hand(prefix)) - {package.name for package in lock.packages}
        if dropped:
            hint = "keep them by adding each with --with (or to the team file), or pass --force to drop them"
            message = f"rebuilding {prefix} would drop packages that were installed by hand"
            raise InputError("would-drop-packages", message, found=some(sorted(dropped), 20), hints=[hint])
    preflight.check_writable(prefix)
    registry.remember(prefix)
    kernel = previous.kernel if previous else None
    keeps_kernel = any(package.name == kernels.PACKAGE for package in lock.packages)
    receipt = build.build(
        store, lock, prefix, serial_link=serial_link, source=origin, kernel=kernel if keeps_kernel else None
    )
    if not keeps_kernel:
        kernels.unregister(kernel)
    return receipt, lock, True


def _lock_for(store: Store, plan: Plan, prefix: Path, previous: Receipt | None) -> Lock:
    own = None
    if previous and not plan.locked and previous.choice.release == plan.choice.release:
        try:
            own = files.read(previous.lock_path(prefix))
        except InputError as error:
            progress.warn(f"{error.message}; solving again")
    return solver.lock_for(store.client, store.cache, plan, own)
