"""The commands that find and mend faults."""

import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import tfenv
from tfenv.cli import options, render
from tfenv.errors import InputError


def doctor(
    env: Annotated[
        str | None, Argument(metavar="[ENV or PYTHON]", help="The default is the active one, or the project's.")
    ] = None,
    fix: Annotated[bool, Option("--fix", help="Show a repair, ask, make it, and verify.")] = False,
    yes: Annotated[bool, Option("--yes", "-y", help="With --fix: do not ask.")] = False,
    timeout: options.Timeout = None,
    json: options.Json = False,
) -> int:
    """Find out why an environment, tfenv's or not, fails."""
    if fix:
        from tfenv.creation import naming  # slow to import

        naming.refuse_linked(env)
    diagnosis = tfenv.doctor(env, project=".")
    repair = tfenv.plan_repair(diagnosis) if fix else None
    if repair is None or not repair.steps:
        render.show(json, diagnosis.to_json() | ({"changed": False} if fix else {}), render.diagnosis(diagnosis, fix))
        return 6 if diagnosis.causes else 0
    render.aside([*render.diagnosis(diagnosis, False), "", *render.proposal(repair)])
    if not (yes or _agrees()):
        raise InputError("not-confirmed", "nothing was changed", hints=["pass --yes to repair without being asked"])
    after, report = tfenv.repair(repair, timeout=timeout)
    data = after.to_json() | repair.to_json() | {"changed": True, "verification": report.to_json()}
    render.show(json, data, render.repaired(repair, after, report))
    return 6 if after.causes or report.status == "failed" else 0


def explain(
    file: Annotated[str, Argument(metavar="[FILE]", help="The default is standard input.", show_default=False)] = "-",
    json: options.Json = False,
) -> None:
    """Name the real cause in a TensorFlow, pip or conda log, or what wrote a saved model."""
    if file == "-" and sys.stdin.isatty():
        render.aside(["Paste the log, then press Ctrl-D (on Windows: Ctrl-Z and Enter)."])
    found = tfenv.explain(sys.stdin.buffer if file == "-" else Path(file), project=".")
    render.show(json, found.to_json(), render.explanation(found))


def _agrees() -> bool:
    if not sys.stdin.isatty():
        return False
    print("Go ahead? [y/N] ", end="", file=sys.stderr, flush=True)
    return sys.stdin.readline().strip().lower() in ("y", "yes")
