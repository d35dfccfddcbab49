"""Makes an environment match a lock, by applying their difference in place. The caller verifies, then commits."""

from __future__ import annotations

import os
import time
from collections.abc import Callable, Collection, Sequence
from concurrent.futures import Future
from dataclasses import dataclass, replace
from pathlib import Path

from tfenv import backends, progress, trees
from tfenv.backends import PythonJob
from tfenv.env import activation, bytecode, difference, edits, migrations, ownfiles, preflight, swap, usage, wiring
from tfenv.env import receipt as receipts
from tfenv.env.difference import Difference
from tfenv.env.journal import Journal
from tfenv.env.receipt import Receipt
from tfenv.env.state import State
from tfenv.install import folders, integrity, records, seals, unpacking
from tfenv.install.integrity import Deviation, Key, Scrutiny
from tfenv.install.layout import WINDOWS, Layout
from tfenv.install.records import Record
from tfenv.install.seals import Linked
from tfenv.locks import files
from tfenv.locks.model import Lock
from tfenv.locks.package import CONDA, PIP, Package
from tfenv.net.fetch import Store
from tfenv.wording import counted

LICENCE_NOTICE = (
    "CUDA and cuDNN are NVIDIA's software, under NVIDIA's own licences, which you accept by using them: "
    "https://docs.nvidia.com/cuda/eula/ and https://docs.nvidia.com/deeplearning/cudnn/latest/reference/eula.html"
)


@dataclass(frozen=True)
class _Step:
    arrived: Sequence[Record] = ()
    excused: Collection[str] = ()  # the paths that their records misdescribe
    carried: Collection[str] = ()  # the edits that stayed in them


@dataclass(frozen=True, kw_only=True)
class Sync:
    journal: Journal
    store: Store
    lock: Lock
    state: State | None  # None: there is no environment yet
    base_python: Callable[[], Path]  # called only if the backend needs a Python from outside the lock

    @property
    def layout(self) -> Layout:
        return backends.of(self.lock.choice).layout(self.journal.prefix, self.lock.choice.python)

    def apply(self, *, drop: Collection[Key] = (), undo: Collection[Deviation] = ()) -> tuple[Receipt, Difference]:
        """Install, remove and wire. Returns the receipt to write, and what changed among the packages.

        `undo` are the edits to take back. Every other edit stays for as long as its package's version does.
        """
        state = self.state
        choice = self.lock.choice
        receipt = state.receipt if state else Receipt(choice=choice, content="", sealed_ns=0)
        receipt = replace(receipt, choice=choice, content=self.lock.content, groups=tuple(self.lock.groups))
        change = difference.between(state, self.lock, drop, {item.package for item in undo})
        if change:
            self._check_usage(change)
            base_python = self._download(change)
            policy = edits.Policy(
                layout=state.layout if state else self.layout,
                baseline=receipt.baseline(Scrutiny.ALL if state and state.thorough else Scrutiny.UNSHARED),
                undo={item.path for item in undo},
                broken=state.package_faults.keys() if state else (),
            )
            with progress.step(_summary(change, self.journal.prefix)):
                own, first = self._swap_python(change, base_python, policy)
                second = self._swap_wheels(change, policy)
                receipt = self._sealed(replace(receipt, files=own, verification="skipped"), change, [first, second])
        elif receipt.outdated:
            with progress.step(f"Bringing {self.journal.prefix} up to date"):
                receipt = self._sealed(receipt, change, [])
        return self._wire(receipt), change

    def result(self, receipt: Receipt) -> State:
        """The environment as `apply` has left it."""
        if self.state and not self.journal.steps:
            return self.state
        is_newly_sealed = self.state is None or receipt.sealed_ns != self.state.receipt.sealed_ns
        is_pristine = is_newly_sealed and not receipt.edited
        return State(prefix=self.journal.prefix, receipt=receipt, is_pristine=is_pristine, known_lock=self.lock)

    def mend(self, receipt: Receipt) -> Receipt | None:
        """After a failed verification: put back the files that are missing or cut short. None if there are none."""
        state = replace(self.result(receipt), is_pristine=False)
        damage = [item for item in state.edits if item.is_damage]
        if not damage:
            return None
        progress.say("Verification failed, so the files that are missing or cut short are put back")
        return replace(self, state=state).apply(undo=damage)[0]

    def write_receipt(self, receipt: Receipt) -> None:
        """The last step. An environment that has not changed keeps its receipt."""
        meta = self.layout.meta
        name = files.file_name(self.lock)
        contents: dict[Path, bytes | None] = {}
        stored = receipts.lock_of(self.journal.prefix) if self.state and not self.journal.steps else None
        if stored is None or _asks_otherwise(stored, self.lock):
            contents = {meta / other: None for other in files.FILE_NAMES}
            has_hosts = any(package.url or package.index for package in self.lock.packages)
            contents[meta / name] = files.render(self.lock, meta, absolute=has_hosts, for_tfenv=True).encode()
        if contents or self.state is None or receipt != replace(self.state.receipt, verification=receipt.verification):
            contents[receipts.path_of(self.journal.prefix)] = receipts.dumps(receipt)
            ownfiles.apply(self.journal, contents)
        elif receipt.verification != self.state.receipt.verification:
            receipts.note_verification(self.journal.prefix, receipt.verification)

    def _wire(self, receipt: Receipt) -> Receipt:
        prefix = self.journal.prefix
        contents = wiring.for_choice(self.layout, receipt.choice)
        changing = {os.path.relpath(path, prefix) for path in ownfiles.differing(contents)}
        edits.keep_wiring(self.journal, self.layout, receipt.wiring, changing)
        ownfiles.apply(self.journal, contents)
        if not self.journal.steps:
            return receipt
        written = {path: ownfiles.digest(prefix / path) for path in sorted(wiring.owned(self.layout))}
        return replace(receipt, wiring=written)

    def _sealed(self, receipt: Receipt, change: Difference, steps: Sequence[_Step]) -> Receipt:
        """The receipt with all that a later run needs to tell an edit."""
        prefix = self.journal.prefix
        state = self.state
        arrived = [record for step in steps for record in step.arrived]
        changed = {*change.outgoing, *(record.key for record in arrived)}
        locked = {package.key for package in self.lock.packages} - changed
        stayed = [record for record in state.records if record.key in locked] if state else []
        scrutiny = Scrutiny.TOUCHED
        if receipt.outdated:
            migrations.update_files(self.journal, self.layout, self.lock, stayed)
            keys = {record.key for record in stayed}
            stayed = [record for record in records.read(self.layout) if record.key in keys]
            scrutiny = Scrutiny.ALL
        sealed_ns = time.time_ns()
        baseline = receipt.baseline(scrutiny)
        edited = {item.path for item in integrity.deviations(prefix, [(record, baseline) for record in stayed])}
        edited |= {path for step in steps for path in step.carried}
        return replace(
            receipt,
            prefix=str(prefix),
            sealed_ns=sealed_ns,
            outdated=False,
            excused=tuple(sorted({*receipt.excused, *(path for step in steps for path in step.excused)})),
            edited=tuple(sorted(edited)),
            libraries=tuple(sorted(integrity.library_marks(prefix, [*stayed, *arrived], edited))),
            folders=self._folder_digests(receipt, change, locked),
        )

    def _folder_digests(self, receipt: Receipt, change: Difference, unchanged: Collection[Key]) -> dict[str, str]:
        digests = {name: digest for name, digest in receipt.folders.items() if (PIP, name) in unchanged}
        for package in change.incoming:
            if difference.is_copy(package):
                digests[package.name] = folders.digest(package)
        return digests

    def _check_usage(self, change: Difference) -> None:
        prefix = self.journal.prefix
        if self.state and (change.outgoing or change.new_python) and usage.is_in_use(prefix):
            if WINDOWS:
                raise usage.in_use_error(prefix)
            progress.warn(f"a command is running in {prefix}; restart it, since some of its packages change")

    def _download(self, change: Difference) -> Path | None:
        """Get every file, and the base Python if one is needed, before anything in the prefix changes."""
        store = self.store
        choice = self.lock.choice
        fresh = [package for package in change.incoming if not unpacking.is_unpacked(store, package)]
        preflight.check_space(store, change.incoming, fresh, self.journal.prefix)
        if choice.cuda and (change.from_scratch or any("cudnn" in package.name for package in change.incoming)):
            progress.say(LICENCE_NOTICE)
        if not (change.new_python and backends.of(choice).needs_base_python):
            unpacking.provide(store, change.incoming)
            return None
        python: Future[Path] = Future()
        with bytecode.compiling_ahead(store, fresh, choice.python, python):
            unpacking.provide(store, change.incoming, meanwhile=lambda: python.set_result(self.base_python()))
        return python.result()

    def _swap_python(
        self, change: Difference, base_python: Path | None, policy: edits.Policy
    ) -> tuple[dict[str, str], _Step]:
        """Returns tfenv's own files too."""
        state = self.state
        own = dict(state.receipt.files) if state else {}
        incoming = [package for package in change.incoming if package.manager == CONDA]
        # On the same Python a wheel leaves in the step that brings it again, so that its edits can stay.
        all_leave = policy.layout.python != self.layout.python
        outgoing = {key for key in change.outgoing if all_leave or key[0] == CONDA}
        if not (incoming or outgoing or change.new_python):
            return own, _Step()

        old_wiring: set[str] = set()
        if state and change.from_scratch:
            old_wiring = wiring.owned(state.layout)
            edits.keep_wiring(self.journal, state.layout, state.receipt.wiring, old_wiring)
        linked = self._stage_python(incoming, base_python)
        stage = linked.layout.prefix
        if change.new_python:
            activation.write(self.layout, linked.layout.scripts, self.lock.choice.default_name, base_python)
        unrecorded = set(trees.leaves(stage)) - records.paths_of(linked.records)
        written = {path: ownfiles.digest(stage / path) for path in unrecorded}

        unedited = ownfiles.unedited(self.journal.prefix, own)
        leaving = unedited | old_wiring if change.from_scratch else unedited & written.keys()
        carried = swap.swap(
            self.journal,
            linked,
            state.records if state else [],
            outgoing,
            policy,
            own_outgoing=leaving,
            installed_before=self._installed_before(change),
            edited=own.keys() - unedited,
        )
        own = {path: own[path] for path in own.keys() - leaving} | written
        return own, _Step(linked.records, linked.excused, carried)

    def _stage_python(self, incoming: Sequence[Package], base_python: Path | None) -> Linked:
        choice = self.lock.choice
        backend = backends.of(choice)
        staged = backend.layout(self.journal.new_stage(), choice.python)
        job = PythonJob(
            choice=choice,
            prefix=self.journal.prefix,
            stage=staged.prefix,
            incoming=incoming,
            locked=self.lock.located().managed_by(CONDA),
            base_python=base_python,
        )
        return seals.link_checked(self.store, incoming, staged, lambda: backend.stage_python(self.store, job))

    def _swap_wheels(self, change: Difference, policy: edits.Policy) -> _Step:
        incoming = [package for package in change.incoming if package.manager == PIP]
        outgoing = {key for key in change.outgoing if key[0] == PIP}
        if not (incoming or outgoing):
            return _Step()
        present = records.read(self.layout)
        staged = swap.stage_wheels(self.journal, self.store, self.layout, incoming, self.lock.located().packages)
        bytecode.restore(self.store, incoming, staged.layout)
        carried = swap.swap(
            self.journal, staged, present, outgoing, policy, installed_before=self._installed_before(change)
        )
        return _Step(staged.records, staged.excused, carried)

    def _installed_before(self, change: Difference) -> list[Package]:
        locked = self.state.locked if self.state else {}
        return [new for new in change.incoming if new.key in locked and locked[new.key].identity == new.identity]


def _asks_otherwise(old: Lock, new: Lock) -> bool:
    return (old.inputs, old.requested, old.groups, old.imports) != (new.inputs, new.requested, new.groups, new.imports)


def _summary(change: Difference, prefix: Path) -> str:
    removed = len(change.outgoing - {package.key for package in change.incoming})
    parts = [f"installing {counted(len(change.incoming), 'package')}"] if change.incoming else []
    if removed:
        parts.append(f"removing {counted(removed, 'package')}")
    return f"{(' and '.join(parts) or 'linking Python').capitalize()} in {prefix}"
