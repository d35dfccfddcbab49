"""Turns results into plain text that reads well with no colour and on any console. Results go to stdout."""

from __future__ import annotations

import json
import os
import re
import sys
import textwrap
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from tfenv import paths
from tfenv.cli import screen
from tfenv.credentials import redact
from tfenv.errors import TfenvError, VerificationError
from tfenv.wording import command_line, size, some

if TYPE_CHECKING:
    from pathlib import Path

    import tfenv

Lines = Iterator[str]
_MARKS = {"passed": "ok", "failed": "FAILED"}
_READINESS = {"not-ready": "is not ready", "doubtful": "may fail", "unchecked": "was not checked"}
_ENTRY_POINTS_SHOWN = 8
_REASONS_SHOWN = 3  # further ones, for the main entry point
_ABOUT_CODE = ("import-failed", "package-missing", "python-unsupported")  # The others' hints come as warnings.
_COLOUR = re.compile(r"\x1b\[[0-9;]{0,40}m")
# What a terminal would obey: control characters but for tab and newline, and those that reorder text.
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def printable(text: str) -> str:
    """All output passes here, since it quotes files, programs and servers. A control code is shown as its escape."""
    text = _COLOUR.sub("", text).replace("\r\n", "\n")
    return _CONTROL.sub(lambda code: code[0].encode("unicode_escape").decode(), text)


def show(as_json: bool, data: Mapping[str, Any], lines: Iterable[str]) -> None:
    if as_json:
        print(json.dumps(data, indent=2))
    else:
        screen.write(printable("\n".join(lines)), sys.stdout)


def verbatim(as_json: bool, data: Mapping[str, Any], text: str) -> None:
    """For output that another program may read."""
    print(json.dumps(data, indent=2) if as_json else printable(text.removesuffix("\n")))


def aside(lines: Iterable[str]) -> None:
    screen.write(printable("\n".join(lines)), sys.stderr)


def error(problem: TfenvError, *, as_json: bool) -> None:
    lines: list[str] = []
    if isinstance(problem, VerificationError):
        verification = problem.result.get("verification", problem.result)
        lines += [*_checks(verification["checks"]), *_entry_points(verification["entry_points"])]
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
    elif target.nvidia_card and not target.driver:
        yield f"hint: an NVIDIA card is present: {driver_advice(target)}"
    elif target.wsl and not target.driver:
        yield f"hint: {driver_advice(target)}"
    elif not target.driver:
        yield from (f"hint: {what_exists(kind)}" for kind in target.other_gpus)
    yield "Next: `tfenv versions` shows which releases suit this machine."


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
    yield "Next: the same command with `create` in place of `plan` builds it."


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
        yield "Seen, but not used"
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
            reason = re.sub(rf"TensorFlow {re.escape(row.release)}(\.\d+)?", "it", worst.message)
            verdict += f"{', but' if row.suits else ':'} {reason}"
        cells.append((row.tensorflow, pythons, row.cuda or "-", row.cudnn or "-", row.backend or "-", verdict))
    yield from table(cells)
    yield "Next: `tfenv plan --tf VERSION` shows what one would install, and why."


def _checks(checks: Sequence[Mapping[str, Any]]) -> Lines:
    rows = []
    for check in checks:
        stage = check["stage"] + (f" on {check['device']}" if check["device"] else "")
        rows.append((_MARKS[check["status"]], stage, textwrap.shorten(check["detail"], 200)))
    return table(rows, "  ")


def report(outcome: tfenv.Report) -> Lines:
    yield from _checks(outcome.checks)
    yield from _entry_points(outcome.entry_points)
    yield f"{outcome.status}: {outcome.summary}"
    if outcome.status == "partly-verified":
        theirs = [cause for cause in outcome.causes if cause.cause in _ABOUT_CODE]
        yield from dict.fromkeys(f"hint: {cause.meaning} {cause.fix}" for cause in theirs)


def _entry_points(entries: Sequence[Mapping[str, Any]]) -> Lines:
    """Those that are not ready. The line of the `code` stage names the others."""
    others = [entry for entry in entries if entry["status"] != "ready"]
    by_reason = {entry["why"][0]: entry for entry in reversed(others)}
    shown = [entry for entry in others if by_reason[entry["why"][0]] is entry][:_ENTRY_POINTS_SHOWN]
    for entry in shown:
        first, *more = (textwrap.shorten(reason, 240) for reason in entry["why"])
        listed = more[:_REASONS_SHOWN] if entry["main"] else []
        yield f"{entry['name']} {_READINESS[entry['status']]}: {first}" + (f", and {len(more)} more" if more else "")
        yield from (f"  {reason}" for reason in listed)
    if rest := [entry["name"] for entry in others if entry not in shown]:
        yield f"Also not ready: {some(rest)}; --json has the reasons"


def verified(outcome: tfenv.Report, env: str | None) -> Lines:
    yield from report(outcome)
    if outcome.status == "gpu-untested":
        yield "Next: run this again where there is a GPU, with --require-gpu."
    else:
        yield f"Next: `{_run_line(outcome, [env] if env else [])}`"


def _outcome(made: tfenv.Created) -> str:
    if not made.changed:
        return "Already up to date"
    return "Built" if made.verification.status == "partly-verified" else "Ready"


def _run_line(outcome: tfenv.Report, env: Sequence[object]) -> str:
    main = next(iter(outcome.entry_points), {})
    command = main.get("command", ["python", "train.py"] if env else ["python"])
    move = f"{command_line('cd', main['folder'])}; " if main.get("folder") else ""
    if env or command[0] != "python":  # An environment may have that command's name.
        return move + command_line("tfenv", "run", *env, "--", *command)
    return move + command_line("tfenv", "run", *(command[1:] if command[-1].endswith(".py") else command))


def created(made: tfenv.Created) -> Lines:
    env = [] if made.project else [made.name or made.prefix]
    yield f"{_outcome(made)}: {made.plan.choice}"
    yield from report(made.verification)
    rows = [
        ("Python", str(made.interpreter)),
        ("activate", f"{'&' if made.activate.suffix else 'source'} {command_line(made.activate)}"),
    ]
    if made.kernel:
        rows.append(("kernel", made.kernel))
    if made.plan.choice.cuda and not made.verification.working_gpus:
        rows.append(("on a GPU", command_line("tfenv", "verify", *env, "--require-gpu")))
    is_ready = next(iter(made.verification.entry_points), {}).get("status") != "not-ready"
    rows.append(("run" if is_ready else "after that", _run_line(made.verification, env)))
    yield ""
    yield from table(rows, "  ")


def environments(found: Sequence[tfenv.Environment]) -> Lines:
    rows = [("name", "TensorFlow", "Python", "CUDA", "backend", "last check", "folder")]
    for item in found:
        choice = item.choice
        made_of = (choice.tensorflow, choice.python, choice.cuda or "-", choice.backend)
        rows.append((item.name or "-", *made_of, item.verification, str(item.prefix)))
    if found:
        yield from table(rows)
        yield "Next: `tfenv run ENV -- python` uses one, by its name or folder."
    else:
        yield "There are no environments yet. `tfenv create` makes one."


def locks(results: Sequence[tfenv.Locked], removed: Sequence[Path], *, is_done: bool = True) -> Lines:
    write, remove = ("Wrote", "Removed") if is_done else ("Would write", "Would remove")
    for result in results:
        yield f"{write if result.changed else 'Up to date:'} {_near(result.path)}"
        yield f"  {result.choice}"
        for name, old, new in result.changes:
            if old and new:
                yield f"  {name} {old} -> {new}"
            else:
                yield f"  + {name} {new}" if new else f"  - {name} {old}"
        yield from _warnings(result.warnings)
    yield from (f"{remove} {_near(path)}, which no machine needs" for path in removed)


def _near(path: Path) -> Path:
    """From the current folder, if it is below that."""
    here = paths.absolute(".")
    return path.relative_to(here) if here in path.parents else path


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
    if any(row[0] != "any machine" for row in rows[1:]):
        yield ""
        yield from table(rows)


def edited(result: tfenv.Edited) -> Lines:
    yield from locks(result.locks, result.removed)
    yield from changed(result.environment, any(item.changed for item in result.locks))


def changed(made: tfenv.Created, has_new_locks: bool) -> Lines:
    """The end of a command that changes a project."""
    yield f"{_outcome(made)}: {_near(made.prefix)}"
    outcome = made.verification
    news = [check for check in outcome.checks if check["status"] != "passed" or check["stage"] in ("packages", "code")]
    yield from report(replace(outcome, checks=tuple(news)))
    commit = f"commit {made.project.name} and lockfiles, and " if has_new_locks and made.project else ""
    yield f"Next: {commit}run `{_run_line(made.verification, [])}`."


def exported(form: str, file: str) -> Lines:
    commands = {
        "requirements": ["pip", "install", "-r", file],
        "environment": ["conda", "env", "create", "-f", file],
        "explicit": ["conda", "create", "-n", "tf", "--file", file],
        "dockerfile": ["docker", "build", "-f", file, os.path.dirname(file) or "."],  # noqa: PTH120
        "apptainer": ["apptainer", "build", "tf.sif", file],
    }
    yield f"Wrote {file}"
    if form in commands:
        yield f"Next: `{command_line(*commands[form])}`"
    else:
        yield "Next: give it to any tool that reads CycloneDX 1.6."


def bundled(made: tfenv.Bundled, as_given: str) -> Lines:
    yield f"Wrote {made.path} ({size(made.bytes)}): {made.choice}, for {made.choice.platform}"
    yield f"Install it with `{command_line('tfenv', 'create', '--lock', as_given, '--offline')}`"


def wired(prefix: Path, changed: bool, undone: bool) -> Lines:
    if undone:
        yield f"Took tfenv's start-up files out of {prefix}" if changed else f"{prefix} was not wired"
        yield f"Next: `{command_line('tfenv', 'doctor', prefix)}` shows what it finds by itself."
    else:
        yield f"{'Wired' if changed else 'Already wired:'} {prefix}"
        yield f"Check it with `{command_line('tfenv', 'verify', prefix)}`"


def freed(as_json: bool, count: int) -> None:
    show(as_json, {"freed_bytes": count}, [f"Freed {size(count)}. Your environments work as before."])


def _causes(causes: Sequence[tfenv.Cause]) -> Lines:
    for number, cause in enumerate(causes, start=1):
        yield f"{number}. {cause.cause}" + (f" ({cause.confidence})" if cause.confidence != "sure" else "")
        rows = [("evidence:", cause.evidence), ("meaning:", cause.meaning), ("fix:", cause.fix)]
        yield from table([*rows, ("or run:", cause.command)] if cause.command else rows, "   ")


def explanation(found: tfenv.Explanation) -> Lines:
    if found.model:
        yield f"This model was written by {found.model['written_by']}."
        if found.model["command"]:
            yield f"For an environment that loads it, run: {found.model['command']}"
    elif found.typo:
        yield f"No other release would bring {found.typo}. That looks like a mistake in the code: check its spelling."
        if found.causes:
            yield "The log also shows:"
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
        yield f"     {meaning}"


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
