"""Plans what `doctor --fix` would do, so that it can be shown first."""

from __future__ import annotations

import re
import tempfile
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from tfenv import progress
from tfenv.catalog import distributions, platforms
from tfenv.diagnose.checkup import MACHINE_FAULTS, Row
from tfenv.diagnose.doctor import EDITS, Diagnosis
from tfenv.diagnose.inventory import Inventory, tensorflow_in
from tfenv.engines import uv
from tfenv.engines.failure import system_errors
from tfenv.env import edits
from tfenv.env import state as states
from tfenv.env.journal import KEPT
from tfenv.env.state import State
from tfenv.errors import FetchError
from tfenv.install import integrity, provenance, records
from tfenv.install.integrity import Key
from tfenv.install.records import Record
from tfenv.locks import files
from tfenv.locks.model import Lock
from tfenv.locks.package import CONDA, PIP, Package
from tfenv.net import fetch
from tfenv.resolve.plan import Choice, Plan
from tfenv.resolve.resolver import choose
from tfenv.solve.wheels import Job, solve_wheels
from tfenv.spec.request import Request
from tfenv.wording import command_line, size, some

_WHEELS_FOR = {"cuda": "nvidia-", "cudnn": "nvidia-cudnn-", "tools": "nvidia-cuda-nvcc-"}
_BEYOND_PACKAGES = MACHINE_FAULTS | {
    "container-no-gpu",
    "cpu-no-avx",
    "cuda-visible-devices",
    "driver-library-mismatch",
    "driver-not-loaded",
    "gpu-memory-exhausted",
}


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
    undoes_edits: bool = False

    def to_json(self) -> dict[str, Any]:
        return {"steps": list(self.steps), "undo": list(self.undo)}


@system_errors()
def plan_repair(diagnosis: Diagnosis) -> Repair:
    """Changes nothing, but may ask the package index."""
    state = states.of(diagnosis.survey.layout.prefix, thorough=any(row.item == EDITS for row in diagnosis.rows))
    if state and state.lock:
        return _for_own(diagnosis, state, state.lock)
    if state is None and _can_mend_foreign(diagnosis):
        return _for_foreign(diagnosis)
    return Repair(diagnosis=diagnosis)


def _for_own(diagnosis: Diagnosis, state: State, lock: Lock) -> Repair:
    found = diagnosis.survey
    rows = [row for row in diagnosis.rows if row.cause]
    faults = _faults_in_locked(rows)
    by_hand = [record for record in state.added_by_hand if record.manager == PIP and not _is_editable(record)]
    dropped = _to_drop(by_hand, faults, _surplus(found, rows))
    pinned = _for_additions(diagnosis, state, lock, _names(by_hand) - _names(dropped))
    pins = _versions(pinned)

    steps = []
    if faults or dropped:
        steps.append(f"restore {state.prefix} to its lock")
    if dropped:
        steps.append(f"drop what was installed by hand: {some((record.name for record in dropped), 50)}")
    steps += _replacements(found, pins)
    # Edits go only if they may be the fault, or if there is nothing else that --fix can have been given for.
    are_suspect = EDITS in {row.item for row in rows}
    undoing = _undoing_edits(state) if are_suspect or not (steps or rows) else []
    steps += undoing
    leaving = [*_off_their_lock(state), *dropped, *(record for record in by_hand if record.name in pins)]
    return Repair(
        diagnosis=diagnosis,
        steps=tuple(steps),
        undo=tuple(_undo(found, leaving, pins)) if steps else (),
        pins=pins,
        packages=tuple(pinned),
        drop=tuple(record.key for record in dropped),
        undoes_edits=bool(undoing),
    )


def _faults_in_locked(rows: list[Row]) -> set[str | None]:
    """The causes that lie neither in a package beside TensorFlow nor in the machine."""
    return {row.cause for row in rows if not (row.package or row.surplus)} - _BEYOND_PACKAGES


def _to_drop(by_hand: list[Record], faults: Collection[str | None], surplus: set[str]) -> list[Record]:
    """What the user added stays, unless nothing else explains the fault."""
    if faults and "lock-drift" not in faults and not surplus:
        return by_hand
    return [record for record in by_hand if record.name in surplus or distributions.is_tensorflow(record.name)]


def _for_additions(diagnosis: Diagnosis, state: State, lock: Lock, staying: set[str]) -> list[Package]:
    """The files that mend those of the user's additions which stay."""
    mends = {row.mend for row in diagnosis.rows if row.cause and row.mend and row.package in staying}
    pinned = [package for package in _pinned(diagnosis, sorted(mends), lock) if package.key not in state.locked]
    return [] if _unsafe(diagnosis.survey, state.records, _versions(pinned)) else pinned


def _undoing_edits(state: State) -> list[str]:
    changed = [item for item in state.edits if item.kind != integrity.ADDED]
    if not changed:
        return []
    listed = edits.listed(state.layout, changed)
    return [f"put the packages' own files back, and keep yours in {state.prefix / KEPT}: {listed}"]


def _off_their_lock(state: State) -> Iterator[Record]:
    for record in state.records:
        if record.manager == PIP and record.key in state.locked and not states.is_of(record, state.locked[record.key]):
            yield record


def _surplus(found: Inventory, rows: Sequence[Row]) -> set[str]:
    """Packages that own another's files and can go. One that something else needs stays, as PyTorch's cuDNN does."""
    names = {name for row in rows for name in row.surplus}
    needed = {
        name: users
        for name in names
        if name not in distributions.names() and (users := set(found.dependents(name)) - names)
    }
    for name, users in needed.items():
        progress.warn(f"leaving {name} alone: {some(sorted(users))} needs it")
    return names - needed.keys()


def _replacements(found: Inventory, changes: Mapping[str, str]) -> Iterator[str]:
    for name, version in changes.items():
        if name not in found.own:
            yield f"install {name} {version}"
        elif found.own[name].version == version:
            yield f"install {name} {version} again"
        else:
            yield f"replace {name} {found.own[name].version} with {version}"


def _undo(found: Inventory, leaving: Sequence[Record], changes: Mapping[str, str]) -> Iterator[str]:
    pip = (found.layout.interpreter, "-m", "pip")
    if old := [word for record in leaving for word in _again(record)]:
        yield command_line(*pip, "install", "--no-deps", *old)
    if new := [name for name in changes if name not in found.own]:
        yield command_line(*pip, "uninstall", "-y", *new)


def _can_mend_foreign(diagnosis: Diagnosis) -> bool:
    prefix = diagnosis.survey.layout.prefix
    is_isolated = (prefix / "pyvenv.cfg").is_file() or (prefix / "conda-meta").is_dir()
    if not (is_isolated and tensorflow_in(diagnosis.survey.own)):  # A system's own Python is not ours to change.
        return False
    rows = diagnosis.rows
    return any(row.surplus or (row.mend and (row.cause or row.mend not in ("wiring", "tools"))) for row in rows)


def _for_foreign(diagnosis: Diagnosis) -> Repair:
    found = diagnosis.survey
    mends = {row.mend for row in diagnosis.rows if row.mend}
    present = records.read(found.layout)
    nvidia = _nvidia_wheels(diagnosis, mends)
    if _unsafe(found, present, _versions(nvidia)):
        nvidia = []
    surplus = _surplus(found, diagnosis.rows)
    pinned = _pinned(diagnosis, sorted(mends - {"wiring", *_WHEELS_FOR})) + _overwritten(diagnosis, surplus, nvidia)
    if _unsafe(found, present, _versions(pinned), surplus):
        pinned = []
        surplus = set()
    changes = _versions([*pinned, *nvidia])
    if not changes and (found.is_wired or "wiring" not in mends):
        return Repair(diagnosis=diagnosis)

    steps = [f"uninstall {name} {found.own[name].version}" for name in sorted(surplus)]
    steps += _replacements(found, changes)
    if nvidia:
        steps.append(f"download up to {size(sum(package.size or 0 for package in nvidia))} of NVIDIA's wheels")
    steps.append(
        "wire the environment: its Python loads its own CUDA, leaves out the user's site-packages, and keeps its pins"
    )
    leaving = [record for record in present if record.manager == PIP and record.name in {*changes, *surplus}]
    return Repair(
        diagnosis=diagnosis,
        steps=tuple(steps),
        undo=(command_line("tfenv", "wire", "--undo", found.layout.prefix), *_undo(found, leaving, changes)),
        pins=_versions(pinned),
        nvidia=tuple(nvidia),
        packages=tuple(pinned),
        drop=tuple((PIP, name) for name in sorted(surplus)),
    )


def _overwritten(diagnosis: Diagnosis, surplus: set[str], coming: Sequence[Package]) -> list[Package]:
    """The packages that lose files when the surplus ones go, and so have to be installed again."""
    names = {row.overwritten for row in diagnosis.rows if row.overwritten and surplus.issuperset(row.surplus)}
    own = diagnosis.survey.own
    return _files(diagnosis, [f"{name}=={own[name].version}" for name in sorted(names - _names(coming))])


def _names(items: Iterable[Record | Package]) -> set[str]:
    return {item.name for item in items}


def _versions(packages: Iterable[Package]) -> dict[str, str]:
    return {package.name: package.version for package in packages}


def _is_editable(record: Record) -> bool:
    """Then it is the user's own code, which always stays."""
    return _again(record)[0] == "-e"


def _again(record: Record) -> list[str]:
    return provenance.requirement(record.name, record.version, record.place)


def _nvidia_wheels(diagnosis: Diagnosis, mends: set[str]) -> list[Package]:
    """From the shipped lock of the stack that suits this machine. If a CUDA library is missing, the whole set."""
    found = diagnosis.survey
    outcome = choose(Request(tf=found.recipe.release), [diagnosis.machine])
    if isinstance(outcome, Plan) and mends & {"cuda", "cudnn"}:
        outcome = choose(Request(tf=found.recipe.release, backend="pip"), [diagnosis.machine])
    # A runtime's CUDA is of no use to the release's own build.
    lock = files.shipped(outcome.choice) if isinstance(outcome, Plan) and not outcome.choice.runtime else None
    starts = tuple(start for mend, start in _WHEELS_FOR.items() if mend in mends)
    have = {(name, item.version) for name, item in found.own.items()}
    wheels = lock.managed_by(PIP) if lock else ()
    return [item for item in wheels if item.name.startswith(starts) and (item.name, item.version) not in have]


def _pinned(diagnosis: Diagnosis, requirements: Sequence[str], lock: Lock | None = None) -> list[Package]:
    """The files that uv would install to meet these, TensorFlow and all else staying as it is where it can."""
    found = diagnosis.survey
    if not (requirements and found.tensorflow):
        return []
    version = found.tensorflow.version
    # A companion may ask for TensorFlow by another name, which must neither move the release nor be installed.
    limits = [f"{name}=={version}" for name in distributions.names()]
    limits += [name + pin.limit for name, pin in found.recipe.pins.items() if not pin.for_tensorboard]
    if lock:
        limits += [f"{package.name}=={package.version}" for package in lock.managed_by(PIP) if not package.source]
    command = ("pip", "install", "--dry-run", "--only-binary", ":all:", "--python", str(found.layout.interpreter))
    with fetch.opened() as store, tempfile.TemporaryDirectory(prefix="tfenv-") as folder:
        Path(folder, "limits.txt").write_text("\n".join(limits), encoding="utf-8")
        wanted = (
            "--constraint",
            Path(folder, "limits.txt").as_uri(),
            f"{found.tensorflow.name}=={version}",
            *requirements,
        )
        result = uv.run(store.cache, *command, *wanted, client=store.client)
    if result.code:
        raise FetchError("solve-failed", f"cannot find versions that give {some(requirements)}", found=result.tail())
    pins = re.findall(r"^ \+ (\S+)==(\S+)", result.stderr, re.M)
    return _files(diagnosis, [f"{name}=={version}" for name, version in pins if name not in distributions.names()])


def _files(diagnosis: Diagnosis, pins: Sequence[str]) -> list[Package]:
    found = diagnosis.survey
    machine = diagnosis.machine
    if not (pins and found.tensorflow):
        return []
    choice = Choice(
        tensorflow=found.tensorflow.version,
        distribution=found.tensorflow.name,
        python=found.layout.python,
        platform=machine.platform,
        backend=PIP,
    )
    job = Job(choice=choice, glibc=machine.glibc or platforms.USUAL_GLIBC, requirements=list(pins), dependencies=False)
    with fetch.opened() as store:
        return solve_wheels(store, job).packages


def _unsafe(
    found: Inventory, present: Sequence[Record], changes: Mapping[str, str], leaving: Collection[str] = ()
) -> bool:
    """Whether the change would take a package from conda or the user, or break what one such as torch asks for."""
    from_conda = {name for record in present if record.manager == CONDA for name in record.provides}
    reasons = [f"conda manages {name}" for name in changes if name in from_conda]
    reasons += [f"{record.name} is editable" for record in present if record.name in changes and _is_editable(record)]
    moving = {
        name: version
        for name, version in changes.items()
        if name not in found.own or found.own[name].version != version
    }
    for name in sorted(found.own.keys() - {*moving, *leaving}):
        for need in found.needs(name):
            if need.name in moving and not need.specifier.contains(moving[need.name], prereleases=True):
                reasons.append(f"{name} needs {need.name}{need.specifier}")
    if reasons:
        progress.warn(f"leaving {some(changes)} alone: {some(reasons)}")
    return bool(reasons)
