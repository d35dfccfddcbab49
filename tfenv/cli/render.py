"""Turns results into plain text that reads well with no colour and on any console. Results go to stdout."""

from __future__ import annotations

import json
import re
import sys
import textwrap
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from tfenv.credentials import redact
from tfenv.errors import TfenvError, VerificationError
from tfenv.wording import command_line, size, some

if TYPE_CHECKING:
    from pathlib import Path

    import tfenv

Lines = Iterator[str]
_MARKS = {"passed": "ok", "failed": "FAILED"}
_COLOUR = re.compile(r"\x1b\[[0-9;]{0,40}m")
# What a terminal would obey: control characters but for tab and newline, and those that reorder text.
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def printable(text: str) -> str:
    """All output passes here, since it quotes files, programs and servers. A control code is shown as its escape."""
    text = _COLOUR.sub("", text).replace("\r\n", "\n")
    return _CONTROL.sub(lambda code: code[0].encode("unicode_escape").decode(), text)


def show(as_json: bool, data: Mapping[str, Any], lines: Iterable[str]) -> None:
    print(json.dumps(data, indent=2) if as_json else printable("\n".join(lines)))


def aside(lines: Iterable[str]) -> None:
    print(printable("\n".join(lines)), file=sys.stderr, flush=True)


def error(problem: TfenvError, *, as_json: bool) -> None:
    lines: list[str] = []
    if isinstance(problem, VerificationError):
        lines += _checks(problem.result.get("verification", problem.result)["checks"])
    lines.append(f"error: {problem.message}")
    if problem.found:
        lines.append("  found: " + problem.found.replace("\n", "\n    "))
    aside([*lines, *(f"hint: {hint}" for hint in problem.hints)])
    if as_json:
        show(True, problem.to_json(), ())


def table(rows: Sequence[Sequence[str]], indent: str = "") -> Lines:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        yield (indent + "  ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True))).rstrip()


def _for(target: tfenv.Target) -> str:
    name = f"{target.name}: " if target.name else ""
    gpus = ", ".join(str(gpu) if gpu.name else f"GPU {gpu.capability}" for gpu in target.gpus)
    return f"For {name}{_platform(target)}, driver {target.driver or 'unknown'}, {gpus or 'GPU unknown'}"


def _warnings(findings: Iterable[tfenv.Finding]) -> Lines:
    for finding in findings:
        yield f"warning: {finding}"
        if finding.hint:
            yield f"hint: {finding.hint}"


def machine(target: tfenv.Target) -> Lines:
    from tfenv.catalog.cards import what_exists
    from tfenv.resolve.rules import driver_advice, repair_advice

    driver = f"broken: {target.fault.message}" if target.fault else target.driver or "none found"
    rows = [("platform", _platform(target)), ("driver", driver), *(("GPU", text) for text in _gpus(target))]
    if target.glibc:
        rows.append(("glibc", target.glibc))
    rows.append(("AVX", {True: "yes", False: "no", None: "unknown"}[target.avx]))
    yield from table(rows)
    if target.fault:
        yield f"hint: {repair_advice(target)}"
    elif target.driver:
        return
    elif target.nvidia_card:
        yield f"hint: an NVIDIA card is present: {driver_advice(target)}"
    elif target.wsl:
        yield f"hint: {driver_advice(target)}"
    else:
        yield from (f"hint: {what_exists(kind)}" for kind in target.other_gpus)


def _platform(target: tfenv.Target) -> str:
    return f"{target.platform} (WSL2)" if target.wsl else target.platform


def _gpus(target: tfenv.Target) -> Lines:
    for gpu in (*target.gpus, *target.hidden_gpus):
        memory = f", {gpu.memory_mib} MiB" if gpu.memory_mib else ""
        hidden = ", hidden by CUDA_VISIBLE_DEVICES" if gpu in target.hidden_gpus else ""
        limited = "" if gpu.virtual_memory else ", no virtual memory management"
        yield f"{gpu.name}, capability {gpu.capability}{memory}{limited}{hidden}"
    yield from target.unusable_gpus
    if target.driver and not (target.gpus or target.hidden_gpus or target.unusable_gpus):
        yield "the driver shows none"


def plan(planned: tfenv.Plan) -> Lines:
    choice = planned.choice
    why = planned.reasons
    request = planned.request
    yield from map(_for, planned.targets)
    rows = [
        ("TensorFlow", choice.tensorflow, why["tensorflow"].removeprefix(f"{choice.release}: ")),
        ("Python", choice.python, why["python"]),
        ("backend", choice.backend, why["backend"]),
        ("CUDA", choice.cuda or "none", why["cuda"]),
    ]
    if choice.runtime:
        rows.insert(1, ("runtime", choice.runtime, f"runs the graphs; {why.get('runtime', 'from the lock')}"))
    if choice.cudnn:
        rows.append(("cuDNN", choice.cudnn, why["cudnn"]))
    if choice.ptxas:
        rows.append(("ptxas", choice.ptxas, "XLA's assembler, inside the environment"))
    if choice.legacy_keras:
        rows.append(("Keras", "2", "tf-keras, as tf.keras"))
    amount = size(planned.download_bytes) if planned.download_bytes else "unknown"
    remark = "exact once solved"
    if planned.locked:
        remark = "less what is cached; nothing to solve"
    elif request.packages and not planned.inferred:
        remark += f", and {redact(some(request.packages, 12))}"
    rows.append(("download", amount, remark))
    yield from table(rows, "  ")
    if planned.inferred:
        yield from _inferred(planned.inferred, request)
    if request.packages and not planned.locked and not (request.python and request.tf):
        yield "When they are solved, the packages can still move a release or a Python that you left open."
    yield from _warnings(planned.warnings)


def _inferred(found: Mapping[str, Any], request: tfenv.Request) -> Lines:
    from tfenv.spec import requirement

    evidence = found["evidence"]
    rows = []
    if request.as_of:
        day, _, why = evidence.get("as-of", "").partition(": ")
        rows.append((f"as of {request.as_of}", why if day == request.as_of else "as requested"))
    for line in request.packages:
        name = requirement.parse(line).name
        why = found["package_evidence"].get(name, evidence.get("install") if line == "-e ." else None)
        rows.append((redact(line), why or "as requested"))
    rows += [(spec, found["package_evidence"].get(spec, "from conda")) for spec in request.conda]
    rows += [(redact(index), "an index that the project names") for index in request.own_indexes()]
    if request.constraints:
        rows.append(
            (f"{len(request.constraints)} limits", "recorded versions of other packages, used where they are needed")
        )
    if rows:
        yield "Packages"
        yield from table(rows, "  ")
    if found["unplaced"] or found["skipped"]:
        yield "Not placed"
        yield from (f"  {line}" for line in found["unplaced"])
    if found["skipped"]:
        yield f"  {found['skipped']} of its files could not be parsed, and were skipped"


def versions(rows: Sequence[tfenv.Suitability], targets: Sequence[tfenv.Target]) -> Lines:
    yield from map(_for, targets)
    cells = [("TensorFlow", "Python", "CUDA", "cuDNN", "backend", "suits")]
    for row in rows:
        pythons = "-".join(dict.fromkeys([row.pythons[0], row.pythons[-1]]))
        verdict = "yes" if row.suits else "no"
        if row.findings:
            worst = max(row.findings, key=lambda finding: finding.severity)
            verdict += f"{', but' if row.suits else ':'} {worst.message.replace(f'TensorFlow {row.release}', 'it')}"
        cells.append((row.tensorflow, pythons, row.cuda or "-", row.cudnn or "-", row.backend or "-", verdict))
    yield from table(cells)


def _checks(checks: Sequence[Mapping[str, Any]]) -> Lines:
    rows = []
    for check in checks:
        stage = check["stage"] + (f" on {check['device']}" if check["device"] else "")
        rows.append((_MARKS[check["status"]], stage, textwrap.shorten(check["detail"], 200)))
    return table(rows, "  ")


def report(outcome: tfenv.Report) -> Lines:
    yield from _checks(outcome.checks)
    yield f"{outcome.status}: {outcome.summary}"


def created(made: tfenv.Created) -> Lines:
    env = [] if made.project else [made.name or made.prefix]
    yield f"{'Ready' if made.changed else 'Already up to date'}: {made.plan.choice}"
    yield from report(made.verification)
    rows = [
        ("Python", str(made.interpreter)),
        ("run", command_line("tfenv", "run", *env, "--", "python", "train.py")),
        ("activate", f"{'&' if made.activate.suffix else 'source'} {command_line(made.activate)}"),
    ]
    if made.kernel:
        rows.append(("kernel", made.kernel))
    if made.plan.choice.cuda and not made.verification.working_gpus:
        rows.append(("on a GPU", command_line("tfenv", "verify", *env, "--require-gpu")))
    yield ""
    yield from table(rows, "  ")


def environments(found: Sequence[tfenv.Environment]) -> Lines:
    rows = [("name", "TensorFlow", "Python", "CUDA", "backend", "last check", "prefix")]
    for item in found:
        choice = item.choice
        made_of = (choice.tensorflow, choice.python, choice.cuda or "-", choice.backend)
        rows.append((item.name or "-", *made_of, item.verification, str(item.prefix)))
    yield from table(rows) if found else ["There are no environments yet. `tfenv create` makes one."]


def locks(results: Sequence[tfenv.Locked], removed: Sequence[Path]) -> Lines:
    for result in results:
        yield f"{'Wrote' if result.changed else 'Up to date:'} {result.path}"
        yield f"  {result.choice}"
        for name, old, new in result.changes:
            if old and new:
                yield f"  {name} {old} -> {new}"
            else:
                yield f"  + {name} {new}" if new else f"  - {name} {old}"
        yield from _warnings(result.warnings)
    yield from (f"Removed {path}, which no target needs" for path in removed)


def fleet(results: Sequence[tfenv.Locked]) -> Lines:
    """Each of a team's machines, against its lock."""
    rows = [("target", "driver", "GPUs", "lock", "TensorFlow", "Python", "CUDA", "cuDNN")]
    for result in results:
        choice = result.choice
        chosen = (choice.tensorflow, choice.python, choice.cuda or "-", choice.cudnn or "-")
        for target in result.targets:
            gpus = some(dict.fromkeys(gpu.name or gpu.capability for gpu in target.gpus), 3)
            if target.name:
                rows.append((target.name, target.driver or "-", gpus or "-", result.path.parent.name, *chosen))
    if len(rows) > 1:
        yield ""
        yield from table(rows)


def edited(result: tfenv.Edited) -> Lines:
    yield from locks(result.locks, result.removed)
    yield f"{'Ready' if result.environment.changed else 'Already up to date'}: {result.environment.prefix}"
    yield from report(result.environment.verification)


def bundled(made: tfenv.Bundled, as_given: str) -> Lines:
    yield f"Wrote {made.path} ({size(made.bytes)}): {made.choice}, for {made.choice.platform}"
    yield f"Install it with `{command_line('tfenv', 'create', '--lock', as_given, '--offline')}`"


def wired(prefix: Path, changed: bool, undone: bool) -> Lines:
    if undone:
        yield f"Took the wiring out of {prefix}" if changed else f"{prefix} was not wired"
    else:
        yield f"{'Wired' if changed else 'Already wired:'} {prefix}"
        yield f"Check it with `{command_line('tfenv', 'verify', prefix)}`"


def freed(as_json: bool, count: int) -> None:
    show(as_json, {"freed_bytes": count}, [f"Freed {size(count)}"])


def _causes(causes: Sequence[tfenv.Cause]) -> Lines:
    for number, cause in enumerate(causes, start=1):
        yield f"{number}. {cause.cause}" + (f" ({cause.confidence})" if cause.confidence != "sure" else "")
        yield f"   evidence: {cause.evidence}"
        for label, text in (("meaning: ", cause.meaning), ("fix:     ", cause.fix)):
            yield textwrap.fill(
                text, 110, initial_indent=f"   {label} ", subsequent_indent=" " * 13, break_on_hyphens=False
            )
        if cause.command:
            yield f"   or run:   {cause.command}"


def explanation(found: tfenv.Explanation) -> Lines:
    if found.model:
        yield f"This model was written by {found.model['written_by']}."
        if found.model["command"]:
            yield f"For an environment that loads it, run: {found.model['command']}"
    elif found.unexplained:
        yield "The program stopped at an error that tfenv does not know. It may be in the code, not the environment:"
        yield f"   {found.unexplained}"
        if found.causes:
            yield "The log also has warnings, which did not stop it."
    elif not found.causes:
        yield "This log shows no fault that tfenv knows. If something is wrong, run `tfenv doctor` in that environment."
    elif found.ambiguous:
        yield "This log fits several causes, likeliest first. `tfenv doctor` in that environment tells them apart."
    yield from _causes(found.causes)
    if found.harmless:
        yield "Not a fault in itself:"
    for evidence, meaning in found.harmless:
        yield f"   {textwrap.shorten(evidence, 105)}"
        yield textwrap.fill(meaning, 110, initial_indent=" " * 5, subsequent_indent=" " * 5)


def diagnosis(found: tfenv.Diagnosis, beyond_repair: bool) -> Lines:
    yield f"{found.interpreter} ({'made' if found.managed else 'not made'} by tfenv)"
    rows = [({True: "ok", False: "FAULT", None: "-"}[row.ok], row.item, row.needed, row.found) for row in found.rows]
    yield from table([("", "", "needed", "found"), *rows], "  ")
    yield ""
    yield from (
        _causes(found.causes) if found.causes else ["No fault found. This ran no computation: `tfenv verify` does."]
    )
    if beyond_repair and found.causes:
        yield "Nothing was changed: --fix cannot safely mend this."


def proposal(repair: tfenv.Repair) -> Lines:
    yield "The repair will:"
    yield from (f"  - {step}" for step in repair.steps)


def repaired(repair: tfenv.Repair, after: tfenv.Diagnosis, outcome: tfenv.Report) -> Lines:
    yield from report(outcome)
    yield from _causes([*after.causes, *(cause for cause in outcome.causes if not after.causes)])
    if repair.undo:
        yield "To undo the repair:"
        yield from (f"  {command}" for command in repair.undo)
