"""The commands, in the order that help shows them."""

import sys
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

import tfenv
from tfenv import paths
from tfenv.cli import options, render
from tfenv.cli.options import with_request, with_targets
from tfenv.errors import InputError
from tfenv.project import search

_SETTINGS = {"help_option_names": ["-h", "--help"], "max_content_width": 100}
app = typer.Typer(context_settings=_SETTINGS, rich_markup_mode=None)
cache = typer.Typer(help="Show or empty the download cache. No environment depends on it.", rich_markup_mode=None)
app.add_typer(cache, name="cache")

Group = Annotated[str | None, Option("--group", metavar="NAME", help="In this group, such as dev.")]
FromConda = Annotated[bool, Option("--conda", help="They are conda packages, such as ffmpeg.")]
Force = Annotated[bool, Option("--force", help="Replace files that tfenv did not write, or that were edited.")]


def _show_version(wanted: bool) -> None:
    if wanted:
        print(f"tfenv {tfenv.__version__}")
        raise typer.Exit


@app.callback()
def _top(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """Build a TensorFlow environment that uses your GPU, and prove it. Start with `tfenv create`."""


@app.command()
@with_request
@with_targets
def create(
    request: tfenv.Request,
    targets: options.Targets,
    path: options.Code = None,
    name: Annotated[
        str | None, Option("--name", "-n", metavar="NAME", help="Its name (default: tf-2.9 for 2.9).")
    ] = None,
    prefix: Annotated[
        str | None, Option("--prefix", "-p", metavar="PATH", help="Its folder, instead of a name.")
    ] = None,
    lock: options.Lock = None,
    groups: options.Groups = None,
    offline: Annotated[bool, Option("--offline", help="Use only the bundle and the cache.")] = False,
    force: Annotated[
        bool, Option("--force", help="Allow another release, and drop packages installed by hand.")
    ] = False,
    kernel: Annotated[bool, Option("--kernel", help="Register it as a Jupyter kernel.")] = False,
    no_verify: options.NoVerify = False,
    require_gpu: options.RequireGpu = False,
    timeout: options.Timeout = None,
    json: options.Json = False,
) -> None:
    """Build an environment and prove it with a convolution. Safe to repeat."""
    made = tfenv.create(
        request,
        targets,
        name=name,
        prefix=prefix,
        lock=lock,
        project=".",
        path=path,
        groups=groups or (),
        offline=offline,
        force=force,
        kernel=kernel,
        verify=not no_verify,
        require_gpu=require_gpu,
        timeout=timeout,
    )
    render.show(json, made.to_json(), render.created(made))


@app.command()
@with_request
@with_targets
def plan(
    request: tfenv.Request,
    targets: options.Targets,
    path: options.Code = None,
    lock: options.Lock = None,
    json: options.Json = False,
) -> None:
    """Show what create would do, and why. No network, no writes."""
    planned = tfenv.plan(request, targets, lock=lock, project=".", path=path)
    render.show(json, planned.to_json(), render.plan(planned))


@app.command()
def detect(json: options.Json = False) -> None:
    """Show this machine's driver and GPUs. The JSON is a valid --target file."""
    machine = tfenv.detect()
    render.show(json, machine.to_json(), render.machine(machine))


@app.command()
@with_targets
def versions(
    targets: options.Targets,
    python: options.Python = None,
    backend: options.Backend = "auto",
    cpu: options.Cpu = False,
    json: options.Json = False,
) -> None:
    """List the TensorFlow releases, and whether each suits the machine."""
    targets = targets or (tfenv.detect(),)
    rows = tfenv.versions(tfenv.Request(python=python, backend=backend, cpu=cpu), targets)
    render.show(json, {"versions": [row.to_json() for row in rows]}, render.versions(rows, targets))


@app.command()
def add(
    requirements: Annotated[
        list[str] | None, Argument(metavar="REQUIREMENT...", help="Packages, paths or addresses.")
    ] = None,
    editable: Annotated[
        list[str] | None, Option("--editable", "-e", metavar="PATH", help="A folder, as an editable package.")
    ] = None,
    group: Group = None,
    conda: FromConda = False,
    tf: options.Tf = None,
    tf_wheel: options.TfWheel = None,
    runtime: options.Runtime = None,
    python: options.Python = None,
    backend: options.Backend = "auto",
    keras: options.Keras = None,
    cpu: options.Cpu = False,
    channels: options.Channels = None,
    indexes: options.Indexes = None,
    as_of: options.AsOf = None,
    no_verify: options.NoVerify = False,
    timeout: options.Timeout = None,
    json: options.Json = False,
) -> None:
    """Add packages to the project, then lock, install and verify. With no project, start one."""
    settings = tfenv.Request(
        tf=tf,
        tf_wheel=tf_wheel,
        runtime=runtime,
        python=python,
        backend=backend,
        keras=keras,
        cpu=cpu,
        channels=tuple(channels or ()),
        indexes=tuple(indexes or ()),
        as_of=as_of,
    )
    lines = [*(requirements or ()), *(f"-e {path}" for path in editable or ())]
    result = tfenv.add(lines, settings, group=group, conda=conda, verify=not no_verify, timeout=timeout)
    render.show(json, result.to_json(), render.edited(result))


@app.command()
def drop(
    names: Annotated[list[str], Argument(metavar="NAME...", help="Packages of the team file.")],
    group: Group = None,
    conda: FromConda = False,
    no_verify: options.NoVerify = False,
    timeout: options.Timeout = None,
    json: options.Json = False,
) -> None:
    """Take packages out of the project, then lock, uninstall and verify."""
    result = tfenv.drop(names, group=group, conda=conda, verify=not no_verify, timeout=timeout)
    render.show(json, result.to_json(), render.edited(result))


@app.command()
@with_request
@with_targets
def lock(
    request: tfenv.Request,
    targets: options.Targets,
    output: Annotated[
        str | None, Option("--output", "-o", metavar="DIR", help="Where to write (default: lockfiles).")
    ] = None,
    upgrade: Annotated[bool, Option("--upgrade", "-U", help="Move every pin to the newest allowed.")] = False,
    moving: Annotated[
        list[str] | None,
        Option("--upgrade-package", "-P", metavar="NAME", help="Move this pin; NAME==1.2 says where to."),
    ] = None,
    check: Annotated[bool, Option("--check", help="Write nothing; exit 7 if a lock is out of date.")] = False,
    force: Force = False,
    json: options.Json = False,
) -> None:
    """Write the locks that the team file's machines need, or one for these options."""
    locks = tfenv.lock(
        request, targets, output=output, upgrade=upgrade, upgrade_packages=moving or (), check=check, force=force
    )
    changed = bool(locks.removed) or any(item.changed for item in locks)
    data = {"changed": changed, "locks": [item.to_json() for item in locks], "removed": list(map(str, locks.removed))}
    render.show(json, data, [*render.locks(locks, locks.removed), *render.fleet(locks)])


@app.command()
def export(
    form: Annotated[
        str,
        Option(
            "--format",
            metavar="NAME",
            help="requirements (pip), environment or explicit (conda), dockerfile or apptainer.",
        ),
    ],
    lock: options.Lock = None,
    platform: options.Platform = None,
    saved: options.Saved = None,
    cpu: Annotated[bool, Option("--cpu", help="Take the project's CPU lock.")] = False,
    groups: options.Groups = None,
    base: Annotated[
        str | None, Option("--base", metavar="IMAGE", help="The image that a container starts from.")
    ] = None,
    output: Annotated[str | None, Option("--output", "-o", metavar="FILE", help="Write here, not to stdout.")] = None,
    force: Force = False,
    json: options.Json = False,
) -> None:
    """Write a lock in another tool's format, or as a container's recipe."""
    targets = options.declared(platform=platform, saved=saved) if saved else None
    text = tfenv.export(
        form,
        lock=lock,
        platform=platform,
        groups=groups or (),
        output=output,
        targets=targets,
        cpu=cpu,
        base=base,
        force=force,
    )
    render.show(json, {"format": form, "content": text}, [f"Wrote {output}"] if output else text.splitlines())


@app.command()
@with_request
@with_targets
def bundle(
    request: tfenv.Request,
    targets: options.Targets,
    output: Annotated[str, Option("--output", "-o", metavar="PATH", help="The folder to write.")],
    lock: options.Lock = None,
    force: Force = False,
    json: options.Json = False,
) -> None:
    """Gather a lock and all its files, for a machine with no network."""
    made = tfenv.bundle(output, request, targets, lock=lock, project=".", force=force)
    render.show(json, made.to_json(), render.bundled(made, output))


@app.command(context_settings={"allow_interspersed_args": False})  # What follows ENV is the user's own command line.
def run(
    env: options.Env = None,
    command: Annotated[
        list[str] | None, Argument(metavar="-- COMMAND...", help="The command, with its arguments.")
    ] = None,
) -> int:
    """Run a command inside an environment."""
    words = command or []
    if words[:1] == ["--"]:
        words = words[1:]
    elif env == "" and not search.team_file(paths.absolute(".")) and words[1:]:
        env, *words = words  # `run -- ENV COMMAND`, which is all that it can mean outside a project
    return tfenv.run(env or None, words, project=".")


@app.command()
def verify(
    env: options.Env = None,
    require_gpu: options.RequireGpu = False,
    timeout: options.Timeout = None,
    json: options.Json = False,
) -> None:
    """Check an environment again, on this machine's GPUs."""
    report = tfenv.verify(env, project=".", require_gpu=require_gpu, timeout=timeout)
    render.show(json, report.to_json(), render.report(report))


@app.command()
def envs(json: options.Json = False) -> None:
    """List the environments that tfenv made."""
    found = tfenv.envs()
    render.show(json, {"environments": [item.to_json() for item in found]}, render.environments(found))


@app.command()
def remove(
    env: options.Env = None,
    force: Annotated[bool, Option("--force", help="Even while a command is running in it.")] = False,
    json: options.Json = False,
) -> None:
    """Delete an environment that tfenv made. Your own files in it stay."""
    prefix = tfenv.remove(env, project=".", force=force)
    render.show(json, {"removed": str(prefix)}, [f"Removed {prefix}"])


@app.command()
def wire(
    prefix: Annotated[str, Argument(metavar="PREFIX", help="The environment's folder, or its Python.")],
    keras: options.Keras = None,
    undo: Annotated[bool, Option("--undo", help="Take the wiring out again.")] = False,
    json: options.Json = False,
) -> None:
    """Make an environment that another tool installed find its own CUDA."""
    where, changed = tfenv.wire(prefix, keras=keras, undo=undo)
    render.show(json, {"prefix": str(where), "changed": changed}, render.wired(where, changed, undo))


@cache.command("dir")
def cache_dir(json: options.Json = False) -> None:
    """Print the cache's folder."""
    render.show(json, {"cache": str(paths.cache_dir())}, [str(paths.cache_dir())])


@cache.command("prune")
def cache_prune(json: options.Json = False) -> None:
    """Keep only the packages that existing environments were made from."""
    render.freed(json, tfenv.cache_prune())


@cache.command("clean")
def cache_clean(json: options.Json = False) -> None:
    """Empty the cache."""
    render.freed(json, tfenv.cache_clean())


@app.command()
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


@app.command()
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
