"""Each command: its options, one call to the library, and one to the renderer."""

from __future__ import annotations

import sys
from pathlib import Path
from typing import Any

import click
from click import argument, option

import tfenv
from tfenv import paths
from tfenv.cli import options, render
from tfenv.cli.options import flag
from tfenv.errors import InputError


class _InOrder(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)


@click.group(cls=_InOrder, context_settings={"help_option_names": ["-h", "--help"], "terminal_width": 100})
@click.version_option(tfenv.__version__, message="tfenv %(version)s")
def app() -> None:
    """Build a TensorFlow environment that uses your GPU, and prove it. Start with `tfenv create`."""


@app.command()
@options.request
@options.targets
@option("--name", "-n", metavar="NAME", help="Its name (default: tf-2.9 for TensorFlow 2.9).")
@option("--prefix", "-p", metavar="PATH", help="Its folder, instead of a name.")
@options.lock
@flag("--offline", help="Use only the bundle and the cache.")
@flag("--force", help="Allow another release, or dropping packages installed by hand.")
@flag("--kernel", help="Register it as a Jupyter kernel.")
@flag("--no-verify", help="Skip the checks.")
@options.require_gpu
@options.timeout
@options.json
def create(json: bool, no_verify: bool, **values: Any) -> None:
    """Build an environment and prove it with a convolution. Safe to repeat."""
    made = tfenv.create(**values, project=".", verify=not no_verify)
    render.show(json, made.to_json(), render.created(made))


@app.command()
@options.request
@options.targets
@options.lock
@options.json
def plan(json: bool, **values: Any) -> None:
    """Show what create would do, and why. No network, no writes."""
    planned = tfenv.plan(**values, project=".")
    render.show(json, planned.to_json(), render.plan(planned))


@app.command()
@options.json
def detect(json: bool) -> None:
    """Show this machine's driver and GPUs. The JSON is a valid --target file."""
    machine = tfenv.detect()
    render.show(json, machine.to_json(), render.machine(machine))


@app.command()
@options.targets
@options.python
@options.backend
@options.cpu
@options.json
def versions(json: bool, targets: tuple[tfenv.Target, ...], **values: Any) -> None:
    """List the TensorFlow releases, and whether each suits the machine."""
    targets = targets or (tfenv.detect(),)
    rows = tfenv.versions(tfenv.Request(**values), targets)
    render.show(json, {"versions": [row.to_json() for row in rows]}, render.versions(rows, targets))


@app.command()
@options.env
@options.require_gpu
@options.timeout
@options.json
def verify(json: bool, **values: Any) -> None:
    """Check an environment again, on this machine's GPUs. ENV is a name or a path."""
    report = tfenv.verify(**values)
    render.show(json, report.to_json(), render.report(report))


@app.command(context_settings={"allow_interspersed_args": False})
@options.env
@argument("command", nargs=-1, metavar="-- COMMAND...")
def run(env: str, command: tuple[str, ...]) -> int:
    """Run a command inside an environment. ENV is a name or a path."""
    return tfenv.run(env, command[1:] if command[:1] == ("--",) else command)


@app.command()
@options.json
def envs(json: bool) -> None:
    """List the environments that tfenv made."""
    found = tfenv.envs()
    render.show(json, {"environments": [item.to_json() for item in found]}, render.environments(found))


@app.command()
@options.env
@options.json
def remove(json: bool, env: str) -> None:
    """Delete an environment that tfenv made. ENV is a name or a path."""
    prefix = tfenv.remove(env)
    render.show(json, {"removed": str(prefix)}, [f"Removed {prefix}"])


@app.command()
@options.request
@options.targets
@option("--output", "-o", metavar="DIR", help="Where to write (default: lockfiles).")
@flag("--upgrade", "-U", help="Move every pin to the newest allowed.")
@option("--upgrade-package", "-P", "upgrade_packages", metavar="NAME", multiple=True, help="Move this pin.")
@flag("--check", help="Write nothing; exit 7 if a lock is out of date.")
@options.json
def lock(json: bool, **values: Any) -> None:
    """Write a lock for each platform of the team file, or of these options."""
    locks = tfenv.lock(**values)
    data = {"changed": any(item.changed for item in locks), "locks": [item.to_json() for item in locks]}
    render.show(json, data, render.locks(locks))


@app.command()
@option("--format", "form", metavar="NAME", required=True, help="requirements (pip), environment or explicit (conda).")
@options.lock
@options.platform
@option("--output", "-o", metavar="FILE", help="Write here, not to stdout.")
@options.json
def export(json: bool, form: str, output: str | None, **values: Any) -> None:
    """Write a lock in another tool's format."""
    text = tfenv.export(form, output=output, **values)
    render.show(json, {"format": form, "content": text}, [f"Wrote {output}"] if output else text.splitlines())


@app.command()
@option("--output", "-o", metavar="PATH", required=True, help="The folder to write.")
@options.request
@options.targets
@options.lock
@options.json
def bundle(json: bool, **values: Any) -> None:
    """Gather a lock and all its files, for a machine with no network."""
    made = tfenv.bundle(**values, project=".")
    render.show(json, made.to_json(), render.bundled(made))


@app.command()
@argument("prefix")
@options.keras
@flag("--undo", help="Take the wiring out again.")
@options.json
def wire(json: bool, prefix: str, keras: str | None, undo: bool) -> None:
    """Make an environment that another tool installed find its own CUDA."""
    where, changed = tfenv.wire(prefix, keras=keras, undo=undo)
    render.show(json, {"prefix": str(where), "changed": changed}, render.wired(where, changed, undo))


@app.command()
@argument("env", required=False, metavar="[ENV or PYTHON]")
@flag("--fix", help="Show a repair, ask, make it, and verify.")
@flag("--yes", "-y", help="With --fix: do not ask.")
@options.timeout
@options.json
def doctor(json: bool, env: str | None, fix: bool, yes: bool, timeout: float | None) -> int:
    """Find out why an environment, tfenv's or not, fails. The default is the active one."""
    diagnosis = tfenv.doctor(env)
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


def _agrees() -> bool:
    if not sys.stdin.isatty():
        return False
    print("Go ahead? [y/N] ", end="", file=sys.stderr, flush=True)
    return sys.stdin.readline().strip().lower() in ("y", "yes")


@app.command()
@argument("file", default="-")
@options.json
def explain(json: bool, file: str) -> None:
    """Name the real cause in a TensorFlow, pip or conda log. The default is standard input."""
    if file == "-" and sys.stdin.isatty():
        render.aside(["Paste the log, then press Ctrl-D (on Windows: Ctrl-Z and Enter)."])
    found = tfenv.explain(sys.stdin.buffer if file == "-" else Path(file))
    render.show(json, found.to_json(), render.explanation(found))


@app.group(cls=_InOrder, no_args_is_help=False)
def cache() -> None:
    """Show or empty the download cache. No environment depends on it."""


@cache.command("dir")
@options.json
def cache_dir(json: bool) -> None:
    """Print the cache's folder."""
    render.show(json, {"cache": str(paths.cache_dir())}, [str(paths.cache_dir())])


@cache.command()
@options.json
def prune(json: bool) -> None:
    """Keep only the downloads that existing environments were made from."""
    render.freed(json, tfenv.cache_prune())


@cache.command()
@options.json
def clean(json: bool) -> None:
    """Empty the cache."""
    render.freed(json, tfenv.cache_clean())
