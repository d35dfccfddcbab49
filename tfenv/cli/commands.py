"""Each command: its options, one call to the library, and one to the renderer."""

import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option, Typer, confirm

import tfenv
from tfenv import paths
from tfenv.cli import options, render
from tfenv.cli.options import Backend, Cpu, Env, Json, Keras, LockPath, Platform, Python, RequireGpu, Timeout, grouped
from tfenv.errors import InputError

app = Typer(
    add_completion=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
)
cache = Typer(rich_markup_mode=None, help="Show or empty the download cache. No environment depends on it.")
app.add_typer(cache, name="cache")


def _print_version(asked: bool) -> None:
    if asked:
        print(f"tfenv {tfenv.__version__}")
        raise Exit


@app.callback()
def _main(
    _: Annotated[bool, Option("--version", callback=_print_version, is_eager=True, help="Show the version.")] = False,
) -> None:
    """Build a TensorFlow environment that uses your GPU, and prove it. Start with `tfenv create --tf 2.9`."""


@app.command("create")
@grouped(options.request, options.targets)
def create(
    request: "tfenv.Request",
    targets: "tuple[tfenv.Target, ...] | None",
    name: Annotated[
        str | None, Option("--name", "-n", metavar="NAME", help="Its name (default: tf-2.9 for 2.9).")
    ] = None,
    prefix: Annotated[
        str | None, Option("--prefix", "-p", metavar="PATH", help="Its folder, instead of a name.")
    ] = None,
    lock: LockPath = None,
    offline: Annotated[bool, Option("--offline", help="Use only the bundle and the cache.")] = False,
    force: Annotated[
        bool, Option("--force", help="Allow another release, or dropping hand-installed packages.")
    ] = False,
    kernel: Annotated[bool, Option("--kernel", help="Register it as a Jupyter kernel.")] = False,
    no_verify: Annotated[bool, Option("--no-verify", help="Skip the checks.")] = False,
    require_gpu: RequireGpu = False,
    timeout: Timeout = None,
    json: Json = False,
) -> None:
    """Build an environment and prove it with a convolution. Safe to repeat."""
    made = tfenv.create(
        request,
        targets,
        name=name,
        prefix=prefix,
        lock=lock,
        project=".",
        force=force,
        offline=offline,
        kernel=kernel,
        verify=not no_verify,
        require_gpu=require_gpu,
        timeout=timeout,
    )
    render.show(json, made.to_json(), render.created(made))


@app.command("plan")
@grouped(options.request, options.targets)
def plan(
    request: "tfenv.Request", targets: "tuple[tfenv.Target, ...] | None", lock: LockPath = None, json: Json = False
) -> None:
    """Show what create would do, and why. No network, no writes."""
    planned = tfenv.plan(request, targets, lock=lock, project=".")
    render.show(json, planned.to_json(), render.plan(planned))


@app.command("detect")
def detect(json: Json = False) -> None:
    """Show this machine's driver and GPUs. The JSON is a valid --target file."""
    machine = tfenv.detect()
    render.show(json, machine.to_json(), render.machine(machine))


@app.command("versions")
@grouped(options.targets)
def versions(
    targets: "tuple[tfenv.Target, ...] | None",
    python: Python = None,
    backend: Backend = "auto",
    cpu: Cpu = False,
    json: Json = False,
) -> None:
    """List the TensorFlow releases, and whether each suits the machine."""
    targets = targets or (tfenv.detect(),)
    rows = tfenv.versions(tfenv.Request(python=python, backend=backend, cpu=cpu), targets)
    render.show(json, {"versions": [row.to_json() for row in rows]}, render.versions(rows, targets))


@app.command("verify")
def verify(env: Env, require_gpu: RequireGpu = False, timeout: Timeout = None, json: Json = False) -> None:
    """Check an environment again, on this machine's GPUs."""
    report = tfenv.verify(env, require_gpu=require_gpu, timeout=timeout)
    render.show(json, report.to_json(), render.report(report))


@app.command("run", context_settings={"allow_interspersed_args": False})
def run(
    env: Env, command: Annotated[list[str] | None, Argument(metavar="-- COMMAND...", show_default=False)] = None
) -> int:
    """Run a command inside an environment."""
    words = command or []
    return tfenv.run(env, words[1:] if words[:1] == ["--"] else words)


@app.command("envs")
def envs(json: Json = False) -> None:
    """List the environments that tfenv made."""
    found = tfenv.envs()
    render.show(json, {"environments": [item.to_json() for item in found]}, render.environments(found))


@app.command("remove")
def remove(env: Env, json: Json = False) -> None:
    """Delete an environment that tfenv made."""
    prefix = tfenv.remove(env)
    render.show(json, {"removed": str(prefix)}, [f"Removed {prefix}"])


@app.command("lock")
@grouped(options.request, options.targets)
def lock(
    request: "tfenv.Request",
    targets: "tuple[tfenv.Target, ...] | None",
    output: Annotated[
        str | None, Option("--output", "-o", metavar="DIR", help="Where to write (default: lockfiles).")
    ] = None,
    upgrade: Annotated[bool, Option("--upgrade", "-U", help="Move every pin to the newest allowed.")] = False,
    names: Annotated[list[str] | None, Option("--upgrade-package", "-P", metavar="NAME", help="Move this pin.")] = None,
    check: Annotated[bool, Option("--check", help="Write nothing; exit 7 if a lock is out of date.")] = False,
    json: Json = False,
) -> None:
    """Write a lock for each platform of the team file, or of these options."""
    locks = tfenv.lock(request, targets, output=output, upgrade=upgrade, upgrade_packages=names or (), check=check)
    data = {"changed": any(item.changed for item in locks), "locks": [item.to_json() for item in locks]}
    render.show(json, data, render.locks(locks))


@app.command("export")
def export(
    form: Annotated[
        str, Option("--format", metavar="requirements|environment|explicit", help="pip's, or conda's two.")
    ],
    lock: LockPath = None,
    platform: Platform = None,
    output: Annotated[str | None, Option("--output", "-o", metavar="FILE", help="Write here, not to stdout.")] = None,
    json: Json = False,
) -> None:
    """Write a lock in another tool's format."""
    text = tfenv.export(form, lock=lock, platform=platform, output=output)
    render.show(json, {"format": form, "content": text}, [f"Wrote {output}"] if output else text.splitlines())


@app.command("bundle")
@grouped(options.request, options.targets)
def bundle(
    request: "tfenv.Request",
    targets: "tuple[tfenv.Target, ...] | None",
    output: Annotated[str, Option("--output", "-o", metavar="PATH", help="The folder to write.")],
    lock: LockPath = None,
    json: Json = False,
) -> None:
    """Gather a lock and all its files, for a machine with no network."""
    made = tfenv.bundle(output, request, targets, lock=lock, project=".")
    render.show(json, made.to_json(), render.bundled(made))


@app.command("wire")
def wire(
    prefix: Annotated[
        str, Argument(metavar="PREFIX", help="An environment's folder, or its Python.", show_default=False)
    ],
    keras: Keras = None,
    undo: Annotated[bool, Option("--undo", help="Take the wiring out again.")] = False,
    json: Json = False,
) -> None:
    """Make an environment that another tool installed find its own CUDA."""
    where, changed = tfenv.wire(prefix, keras=keras, undo=undo)
    render.show(json, {"prefix": str(where), "changed": changed}, render.wired(where, changed, undo))


@app.command("doctor")
def doctor(
    env: Annotated[
        str | None, Argument(metavar="[ENV or PYTHON]", help="Default: the active one.", show_default=False)
    ] = None,
    fix: Annotated[bool, Option("--fix", help="Show a repair, ask, make it, and verify.")] = False,
    yes: Annotated[bool, Option("--yes", "-y", help="With --fix: do not ask.")] = False,
    timeout: Timeout = None,
    json: Json = False,
) -> int:
    """Find out why an environment, tfenv's or not, cannot use the GPU."""
    diagnosis = tfenv.doctor(env)
    repair = tfenv.plan_repair(diagnosis) if fix else None
    if repair is None or not repair.steps:
        render.show(json, diagnosis.to_json() | ({"changed": False} if fix else {}), render.diagnosis(diagnosis, fix))
        return 6 if diagnosis.causes else 0
    render.aside([*render.diagnosis(diagnosis, False), "", *render.proposal(repair)])
    if not yes and not sys.stdin.isatty():
        raise InputError(
            "not-confirmed", "nothing was changed, since there is no terminal to ask on", hints=["pass --yes"]
        )
    if not (yes or confirm("Go ahead?", err=True)):
        raise InputError("not-confirmed", "nothing was changed")
    after, report = tfenv.repair(repair, timeout=timeout)
    data = after.to_json() | repair.to_json() | {"changed": True, "verification": report.to_json()}
    render.show(json, data, render.repaired(repair, after, report))
    return 6 if after.causes or report.status == "failed" else 0


@app.command("explain")
def explain(
    file: Annotated[str | None, Argument(metavar="[FILE]", help="Default: standard input.", show_default=False)] = None,
    json: Json = False,
) -> None:
    """Name the real cause in a TensorFlow, pip or conda log."""
    if file in (None, "-"):
        if sys.stdin.isatty():
            render.aside(["Paste the log, then press Ctrl-D (on Windows: Ctrl-Z and Enter)."])
        found = tfenv.explain(sys.stdin.buffer)
    else:
        found = tfenv.explain(Path(str(file)))
    render.show(json, found.to_json(), render.explanation(found))


@cache.command("dir")
def cache_dir(json: Json = False) -> None:
    """Print the cache's folder."""
    render.show(json, {"cache": str(paths.cache_dir())}, [str(paths.cache_dir())])


@cache.command("prune")
def cache_prune(json: Json = False) -> None:
    """Keep only the downloads that existing environments were made from."""
    render.freed(json, tfenv.cache_prune())


@cache.command("clean")
def cache_clean(json: Json = False) -> None:
    """Empty the cache."""
    render.freed(json, tfenv.cache_clean())
