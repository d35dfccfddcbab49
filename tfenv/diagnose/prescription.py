"""Plans what `doctor --fix` would do, so that it can be shown first."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from packaging.requirements import InvalidRequirement, Requirement
from packaging.utils import canonicalize_name

from tfenv import progress
from tfenv.backends import provenance, records
from tfenv.backends.integrity import Key
from tfenv.backends.records import Record
from tfenv.catalog import distributions, platforms
from tfenv.diagnose.checkup import MACHINE_FAULTS
from tfenv.diagnose.doctor import Diagnosis
from tfenv.diagnose.inventory import Inventory, tensorflow_in
from tfenv.env import state as states
from tfenv.env.state import State
from tfenv.errors import FetchError
from tfenv.locks import files
from tfenv.locks.package import CONDA, PIP, Package
from tfenv.resolve.plan import Choice, Plan
from tfenv.resolve.resolver import choose
from tfenv.solve.job import Job
from tfenv.solve.wheels import solve_wheels
from tfenv.spec.request import Request
from tfenv.store import fetch, uv
from tfenv.store.failure import system_errors
from tfenv.wording import command_line, size, some

_WHEELS_FOR = {"cuda": "nvidia-", "cudnn": "nvidia-cudnn-", "tools": "nvidia-cuda-nvcc-"}
_BEYOND_PACKAGES: set[str] = {*MACHINE_FAULTS, "driver-library-mismatch", "driver-not-loaded", "container-no-gpu"}
_BEYOND_PACKAGES |= {"cuda-visible-devices", "gpu-memory-exhausted", "cpu-no-avx"}


@dataclass(frozen=True, kw_only=True)
class Repair:
    """What `repair` would do. With no steps, nothing can be safely mended."""

    diagnosis: Diagnosis = field(repr=False)
    steps: tuple[str, ...] = ()
    undo: tuple[str, ...] = ()
    pins: Mapping[str, str] = field(default_factory=dict)
    nvidia: tuple[Package, ...] = ()
    packages: tuple[Package, ...] = ()  # the files of the pins
    drop: tuple[Key, ...] = ()

    def to_json(self) -> dict[str, Any]:
        return {"steps": list(self.steps), "undo": list(self.undo)}


@system_errors()
def plan_repair(diagnosis: Diagnosis) -> Repair:
    """Changes nothing, but may ask the package index."""
    state = states.of(diagnosis.survey.layout.prefix)
    return _for_own(diagnosis, state) if state else _for_foreign(diagnosis)


def _for_own(diagnosis: Diagnosis, state: State) -> Repair:
    faults = {cause.cause for cause in diagnosis.causes} - _BEYOND_PACKAGES
    if not faults or state.lock is None:
        return Repair(diagnosis=diagnosis)
    # What the user added stays, unless nothing else explains the fault. Their own code always stays.
    added = [record for record in state.added_by_hand if record.manager == PIP and _again(record)[0] != "-e"]
    if "lock-drift" in faults:
        added = [record for record in added if distributions.is_tensorflow(record.name)]
    moved = [
        record
        for record in state.records
        if record.manager == PIP and record.key in state.locked and not states.is_of(record, state.locked[record.key])
    ]
    steps = [f"restore {state.prefix} to its lock"]
    if added:
        steps.append(f"drop what was installed by hand: {some((record.name for record in added), 50)}")
    again = [word for record in (*moved, *added) for word in _again(record)]
    undo = (command_line(state.layout.interpreter, "-m", "pip", "install", "--no-deps", *again),) if again else ()
    return Repair(diagnosis=diagnosis, steps=tuple(steps), undo=undo, drop=tuple(record.key for record in added))


def _for_foreign(diagnosis: Diagnosis) -> Repair:
    found, layout = diagnosis.survey, diagnosis.survey.layout
    isolated = (layout.prefix / "pyvenv.cfg").is_file() or (layout.prefix / "conda-meta").is_dir()
    mends = {row.mend for row in diagnosis.rows if row.mend}
    worthwhile = any(row.mend and (row.cause or row.mend not in ("wiring", "tools")) for row in diagnosis.rows)
    if not (isolated and worthwhile and tensorflow_in(found.own)):  # A system's own Python is not ours to change.
        return Repair(diagnosis=diagnosis)

    present = records.read(layout)
    nvidia = _nvidia_wheels(diagnosis, mends)
    if _unsafe(found, present, {package.name: package.version for package in nvidia}):
        nvidia = []
    pinned = _pinned(diagnosis, sorted(mends - {"wiring", *_WHEELS_FOR}))
    pins = {package.name: package.version for package in pinned}
    if _unsafe(found, present, pins):
        pinned, pins = [], {}
    changes = pins | {package.name: package.version for package in nvidia}
    if not changes and (found.is_wired or "wiring" not in mends):
        return Repair(diagnosis=diagnosis)

    steps = [
        f"replace {name} {found.own[name].version} with {version}" if name in found.own else f"install {name} {version}"
        for name, version in changes.items()
    ]
    if nvidia:
        steps.append(f"download up to {size(sum(package.size or 0 for package in nvidia))} of NVIDIA's wheels")
    steps.append(
        "wire the environment: its Python loads its own CUDA, leaves out the user's site-packages, and keeps its pins"
    )

    pip = (layout.interpreter, "-m", "pip")
    undo = [command_line("tfenv", "wire", "--undo", layout.prefix)]
    if old := [
        word for record in present if record.manager == PIP and record.name in changes for word in _again(record)
    ]:
        undo.append(command_line(*pip, "install", "--no-deps", *old))
    if new := [name for name in changes if name not in found.own]:
        undo.append(command_line(*pip, "uninstall", "-y", *new))
    return Repair(
        diagnosis=diagnosis,
        steps=tuple(steps),
        undo=tuple(undo),
        pins=pins,
        nvidia=tuple(nvidia),
        packages=tuple(pinned),
    )


def _again(record: Record) -> list[str]:
    return provenance.requirement(record.name, record.version, record.place)


def _nvidia_wheels(diagnosis: Diagnosis, mends: set[str]) -> list[Package]:
    """From the shipped lock of the stack that suits this machine. If a CUDA library is missing, the whole set."""
    found = diagnosis.survey
    outcome = choose(Request(tf=found.recipe.release), [diagnosis.machine])
    if isinstance(outcome, Plan) and mends & {"cuda", "cudnn"}:
        outcome = choose(Request(tf=found.recipe.release, backend="pip"), [diagnosis.machine])
    lock = files.shipped(outcome.choice) if isinstance(outcome, Plan) else None
    starts = tuple(start for mend, start in _WHEELS_FOR.items() if mend in mends)
    have = {(name, item.version) for name, item in found.own.items()}
    wheels = lock.managed_by(PIP) if lock else ()
    return [item for item in wheels if item.name.startswith(starts) and (item.name, item.version) not in have]


def _pinned(diagnosis: Diagnosis, requirements: Sequence[str]) -> list[Package]:
    """The files that uv would install to meet these, TensorFlow and all else staying as it is where it can."""
    found, machine = diagnosis.survey, diagnosis.machine
    if not (requirements and found.tensorflow):
        return []
    name, version = found.tensorflow.name, found.tensorflow.version
    command = ("pip", "install", "--dry-run", "--only-binary", ":all:", "--python", str(found.layout.interpreter))
    with fetch.opened() as store:
        result = uv.run(store.cache, *command, f"{name}=={version}", *requirements, client=store.client)
        if result.code:
            raise FetchError(
                "solve-failed", f"cannot find versions that give {some(requirements)}", found=result.tail()
            )
        pins = re.findall(r"^ \+ (\S+==\S+)", result.stderr, re.M)
        choice = Choice(
            tensorflow=version, distribution=name, python=found.layout.python, platform=machine.platform, backend=PIP
        )
        job = Job(choice=choice, glibc=machine.glibc or platforms.USUAL_GLIBC, requirements=pins, dependencies=False)
        return solve_wheels(store, job).packages if pins else []


def _unsafe(found: Inventory, present: Sequence[Record], changes: Mapping[str, str]) -> bool:
    """Whether the change would take a package from conda or the user, or break what one such as torch asks for."""
    from_conda = {name for record in present if record.manager == CONDA for name in record.provides}
    reasons = [f"conda manages {name}" for name in changes if name in from_conda]
    reasons += [
        f"{record.name} is editable" for record in present if record.name in changes and _again(record)[0] == "-e"
    ]
    for name, installed in found.own.items():
        for line in installed.requires if name not in changes else ():
            with suppress(InvalidRequirement):
                need = Requirement(line)
                version = changes.get(canonicalize_name(need.name))
                if version and found.applies(need) and not need.specifier.contains(version, prereleases=True):
                    reasons.append(f"{name} needs {need.name}{need.specifier}")
    if reasons:
        progress.warn(f"leaving {some(changes)} alone: {some(reasons)}")
    return bool(reasons)
