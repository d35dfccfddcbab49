"""`doctor --fix`: plans a repair that can be shown first, and makes it."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from packaging.requirements import InvalidRequirement, Requirement
from packaging.utils import canonicalize_name

from tfenv import progress
from tfenv.diagnose.checkup import MACHINE_FAULTS
from tfenv.diagnose.doctor import Diagnosis, doctor
from tfenv.diagnose.inventory import Survey, tensorflow_in
from tfenv.env import build, integrity, transaction, wiring
from tfenv.errors import FetchError
from tfenv.locks import files
from tfenv.locks.model import Package
from tfenv.resolve.plan import Plan
from tfenv.resolve.resolver import choose
from tfenv.spec.request import Request
from tfenv.store import engines, fetch
from tfenv.store.failure import engine_error, system_errors
from tfenv.verification import checks as verification
from tfenv.verification.checks import Report
from tfenv.wording import command_line, size, some

_WHEELS_FOR = {"cuda": "nvidia-", "cudnn": "nvidia-cudnn-", "tools": "nvidia-cuda-nvcc-"}
_BEYOND_PACKAGES = {*MACHINE_FAULTS, "driver-library-mismatch", "driver-not-loaded", "container-no-gpu"}
_BEYOND_PACKAGES |= {"cuda-visible-devices", "gpu-memory-exhausted", "cpu-no-avx"}


@dataclass(frozen=True, kw_only=True)
class Repair:
    """What `repair` would do. With no steps, nothing can be safely mended."""

    diagnosis: Diagnosis = field(repr=False)
    steps: tuple[str, ...] = ()
    undo: tuple[str, ...] = ()
    pins: Mapping[str, str] = field(default_factory=dict)
    nvidia: tuple[Package, ...] = ()

    def to_json(self) -> dict[str, Any]:
        return {"steps": list(self.steps), "undo": list(self.undo)}


@system_errors()
def plan_repair(diagnosis: Diagnosis) -> Repair:
    """Changes nothing, but may ask the package index."""
    found, layout = diagnosis.survey, diagnosis.survey.layout
    pip = (layout.interpreter, "-m", "pip")
    if found.receipt:
        if all(cause.cause in _BEYOND_PACKAGES for cause in diagnosis.causes):
            return Repair(diagnosis=diagnosis)
        added = [f"{name}=={found.own[name].version}" for name in found.receipt.added_by_hand(layout.prefix)]
        steps = [
            f"rebuild {layout.prefix} from its lock",
            *[f"drop what was installed by hand: {some(added, 50)}"] * bool(added),
        ]
        return Repair(
            diagnosis=diagnosis, steps=tuple(steps), undo=(command_line(*pip, "install", *added),) * bool(added)
        )

    isolated = (layout.prefix / "pyvenv.cfg").is_file() or (layout.prefix / "conda-meta").is_dir()
    mends = {row.mend for row in diagnosis.rows if row.mend}
    worthwhile = any(row.mend and (row.cause or row.mend not in ("wiring", "tools")) for row in diagnosis.rows)
    if not (isolated and worthwhile and tensorflow_in(found.own)):  # A system's own Python is not ours to change.
        return Repair(diagnosis=diagnosis)
    nvidia = _nvidia_wheels(diagnosis, mends)
    if _unsafe(found, {package.name: package.version for package in nvidia}):
        nvidia = []
    pins = _pins(found, sorted(mends - {"wiring", *_WHEELS_FOR}))
    if _unsafe(found, pins):
        pins = {}
    changes = pins | {package.name: package.version for package in nvidia}
    if not changes and (wiring.is_wired(layout) or "wiring" not in mends):
        return Repair(diagnosis=diagnosis)
    steps = [
        f"replace {name} {found.own[name].version} with {version}" if name in found.own else f"install {name} {version}"
        for name, version in changes.items()
    ]
    steps += [f"download up to {size(sum(package.size or 0 for package in nvidia))} of NVIDIA's wheels"] * bool(nvidia)
    steps.append(
        "wire the environment: its Python loads its own CUDA, leaves out the user's site-packages, and keeps its pins"
    )
    old = [f"{name}=={found.own[name].version}" for name in changes if name in found.own]
    new = [name for name in changes if name not in found.own]
    undo = [command_line("tfenv", "wire", "--undo", layout.prefix)]
    undo += [command_line(*pip, "install", "--no-deps", *old)] * bool(old) + [
        command_line(*pip, "uninstall", "-y", *new)
    ] * bool(new)
    return Repair(diagnosis=diagnosis, steps=tuple(steps), undo=tuple(undo), pins=pins, nvidia=tuple(nvidia))


@system_errors()
def repair(planned: Repair, *, timeout: float | None = None) -> tuple[Diagnosis, Report]:
    """Make the repair. Returns what `doctor` and verification say afterwards."""
    found, machine = planned.diagnosis.survey, planned.diagnosis.machine
    layout, receipt = found.layout, found.receipt
    with transaction.turn(layout.prefix), fetch.opened() as store:
        if planned.steps and receipt:
            lock = files.read(receipt.lock_path(layout.prefix))
            integrity.distrust(store, lock.packages)
            build.build(
                store,
                lock,
                layout.prefix,
                serial_link=receipt.serial_link,
                source=receipt.source,
                kernel=receipt.kernel,
            )
        elif planned.steps:
            if planned.nvidia:
                progress.say(build.LICENCE_NOTICE)
            fetch.fetch(store, planned.nvidia)
            # Copies, not links: this environment is not checked against the cache, so it must not share files with it.
            wanted = [
                *(f"{name}=={version}" for name, version in planned.pins.items()),
                *(store.path(item).as_uri() for item in planned.nvidia),
            ]
            if wanted:
                progress.say(f"Installing {len(wanted)} packages")
                command = (
                    "pip",
                    "install",
                    "--no-deps",
                    "--link-mode",
                    "copy",
                    "--python",
                    str(layout.interpreter),
                    *wanted,
                )
                result = engines.uv(store.cache, *command, client=store.client)
                if result.code:
                    raise engine_error("the repair's packages", result)
            found.refreshed().wire(machine)
    after = doctor(layout.prefix)
    progress.say("Verifying")
    return after, verification.verify(after.survey.subject(), machine, timeout=timeout)


def _nvidia_wheels(diagnosis: Diagnosis, mends: set[str]) -> list[Package]:
    """From the shipped lock of the stack that suits this machine. If a CUDA library is missing, the whole set."""
    found = diagnosis.survey
    outcome = choose(Request(tf=found.recipe.release), [diagnosis.machine])
    if isinstance(outcome, Plan) and mends & {"cuda", "cudnn"}:
        outcome = choose(Request(tf=found.recipe.release, backend="pip"), [diagnosis.machine])
    lock = files.shipped(outcome.choice) if isinstance(outcome, Plan) else None
    starts = tuple(start for mend, start in _WHEELS_FOR.items() if mend in mends)
    have = {(name, item.version) for name, item in found.own.items()}
    return [
        item
        for item in (lock.managed_by("pip") if lock else ())
        if item.name.startswith(starts) and (item.name, item.version) not in have
    ]


def _pins(found: Survey, requirements: Sequence[str]) -> dict[str, str]:
    """The versions that uv would install to meet these, TensorFlow staying as it is."""
    if not (requirements and found.tensorflow):
        return {}
    stay = f"{found.tensorflow.name}=={found.tensorflow.version}"
    with fetch.opened() as store:
        command = (
            "pip",
            "install",
            "--dry-run",
            "--only-binary",
            ":all:",
            "--python",
            str(found.layout.interpreter),
            stay,
            *requirements,
        )
        result = engines.uv(store.cache, *command, client=store.client)
    if result.code:
        raise FetchError("solve-failed", f"cannot find versions that give {some(requirements)}", found=result.tail())
    return dict(re.findall(r"^ \+ (\S+)==(\S+)", result.stderr, re.M))


def _unsafe(found: Survey, changes: Mapping[str, str]) -> bool:
    """Whether the change would take a package from conda, or break what another package, such as torch, asks for."""
    owned_by_conda = {item.stem.rsplit("-", 2)[0] for item in (found.layout.prefix / "conda-meta").glob("*.json")}
    reasons = [f"conda manages {name}" for name in changes if name in owned_by_conda]
    for name, installed in found.own.items():
        for line in installed.requires if name not in changes else ():
            with suppress(InvalidRequirement):
                need = Requirement(line)
                version = changes.get(canonicalize_name(need.name))
                applies = need.marker is None or need.marker.evaluate(
                    {"python_version": found.layout.python, "extra": ""}
                )
                if version and applies and not need.specifier.contains(version, prereleases=True):
                    reasons.append(f"{name} needs {need.name}{need.specifier}")
    if reasons:
        progress.warn(f"leaving {some(changes)} alone: {some(reasons)}")
    return bool(reasons)
