"""`doctor --fix`: makes a planned repair, with the same journal and the same sync as `create`."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from tfenv import progress
from tfenv.diagnose.prescription import Repair
from tfenv.env import edits, journal, kernel, ownfiles, prefix_mutex, registry, swap
from tfenv.env import state as states
from tfenv.env.journal import Journal
from tfenv.env.state import State
from tfenv.env.sync import LICENCE_NOTICE, Sync
from tfenv.install import integrity, records, seals, unpacking
from tfenv.install.integrity import Baseline, Key, Scrutiny
from tfenv.install.layout import Layout
from tfenv.locks.package import Package
from tfenv.net import fetch
from tfenv.net.fetch import Store
from tfenv.project import ownership
from tfenv.project.inference import entries
from tfenv.solve import pythons
from tfenv.verification import checks, environment
from tfenv.verification.checks import Report
from tfenv.wording import counted


def make(planned: Repair, timeout: float | None) -> Report:
    prefix = planned.diagnosis.survey.layout.prefix
    with prefix_mutex.held(prefix), fetch.opened() as store, journal.changing(prefix) as steps:
        state = states.of(prefix, thorough=True)
        if state and state.lock:
            report = _restore(steps, store, planned, state, timeout)
        else:
            report = _mend_foreign(steps, store, planned, timeout)
        imported_before = any(row.item == "import" and row.ok for row in planned.diagnosis.rows)
        if imported_before and report.check("import").get("status") == "failed":
            raise report.error(report.to_json(), "the repair made things worse, so it was undone")
    return report


def _restore(steps: Journal, store: Store, planned: Repair, state: State, timeout: float | None) -> Report:
    lock = state.lock
    assert lock is not None
    # An edit to a shared library that only a hash can find is in the cache too.
    undo = [item for item in state.edits if planned.undoes_edits and item.kind != integrity.ADDED]
    seals.distrust(store, [state.locked[key] for key in {*state.package_faults, *(item.package for item in undo)}])
    base_python = partial(pythons.for_lock, store, lock)
    sync = Sync(journal=steps, store=store, lock=lock, state=state, base_python=base_python)
    receipt = state.receipt
    if planned.steps:
        receipt, _ = sync.apply(drop=planned.drop, undo=undo)
    _install(steps, store, sync.layout, planned.packages, ())
    project = ownership.project_folder(receipt)
    with progress.step("Verifying"):
        program = entries.of_folder(project) if project else None
        code = environment.Code(folder=project, program=program, is_a_project=project is not None)
        report = environment.prove(sync.layout, lock, planned.diagnosis.machine, code, timeout=timeout)
    if state.moved_from and planned.steps:
        registry.remember(state.prefix)
        receipt = replace(receipt, kernel=kernel.after_move(receipt.kernel, state, sync.layout))
    sync.write_receipt(replace(receipt, verification=report.status))
    return report


def _mend_foreign(steps: Journal, store: Store, planned: Repair, timeout: float | None) -> Report:
    found = planned.diagnosis.survey
    machine = planned.diagnosis.machine
    if planned.nvidia:
        progress.say(LICENCE_NOTICE)
    _install(steps, store, found.layout, [*planned.packages, *planned.nvidia], planned.drop)
    found = found.refreshed()
    if planned.steps:
        ownfiles.apply(steps, found.wiring())
    with progress.step("Verifying"):
        return checks.verify(found.expected(), machine, timeout=timeout)


def _install(steps: Journal, store: Store, layout: Layout, packages: Sequence[Package], drop: Sequence[Key]) -> None:
    """Put in packages that no lock holds."""
    if not packages:
        return
    unpacking.provide(store, packages)
    with progress.step(f"Installing {counted(len(packages), 'package')}"):
        # These are not checked against the cache, so they must not share files with it.
        staged = swap.stage_wheels(steps, store, layout, packages, share=False)
        present = records.read(layout)
        policy = edits.Policy(layout=layout, baseline=Baseline(scrutiny=Scrutiny.ALL), undo=records.paths_of(present))
        swap.swap(steps, staged, present, [*drop, *(package.key for package in packages)], policy)
