"""The commands, in the order that help shows them."""

import os
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

import tfenv
from tfenv import paths
from tfenv.cli import helping, options, render, render_changes
from tfenv.cli.options import with_request, with_targets
from tfenv.errors import InputError
from tfenv.project import search
from tfenv.wording import command_line

_SETTINGS = {"help_option_names": ["-h", "--help"], "max_content_width": 100}
app = typer.Typer(context_settings=_SETTINGS, rich_markup_mode=None)
cache = typer.Typer(help="Show or empty the cache.", rich_markup_mode=None)
app.add_typer(cache, name="cache")

Group = Annotated[str | None, Option("--group", metavar="NAME", help="In this group, such as dev.")]
FromConda = Annotated[bool, Option("--conda", help="They are conda packages, such as ffmpeg.")]
Force = Annotated[bool, Option("--force", help="Replace files that tfenv did not write, or that were edited.")]


def _command(*examples: str, **settings: bool) -> Callable[[options.Command], options.Command]:
    return app.command(cls=helping.Command, epilog="\n".join(examples), context_settings=settings)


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


@_command(
    "tfenv create --tf 2.15 --with pandas",
    "tfenv create .    # for the code in this folder",
    "tfenv create      # in a project, from its lock",
)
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
    """Build an environment, and prove that it works."""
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


@_command(
    "tfenv run train.py --epochs 3",
    "tfenv run --with rich python",
    "tfenv run tf-2.9 -- python -V",
    allow_interspersed_args=False,
)
def run(  # What follows the first word is the user's own command line.
    env: Annotated[
        str | None, Argument(metavar="[ENV]", help="A name or a folder. In a project, or for a script, leave it out.")
    ] = None,
    command: Annotated[
        list[str] | None, Argument(metavar="COMMAND...", help="A .py file or a command, with its arguments.")
    ] = None,
    packages: Annotated[
        list[str] | None, Option("--with", metavar="REQUIREMENT", help="Add a package for this run. Repeatable.")
    ] = None,
    fix: Annotated[
        bool, Option("--fix", help="If it fails for a fault of the environment, change the project and run it again.")
    ] = False,
    tf: options.Tf = None,
    python: options.Python = None,
    keras: options.Keras = None,
    cpu: options.Cpu = False,
) -> int:
    """Run a script or a command in an environment.

    Outside a project, a script gets an environment of its own, from its PEP 723 header or its code. --tf, --python,
    --keras and --cpu are for such a script.
    """
    words = command or []
    if env and not _is_meant_as_environment(env, words):
        words = [env, *words]
        env = None
    elif words[:1] == ["--"]:
        words = words[1:]
    if env == "" and words[1:] and _is_an_environment(words[0]) and not search.team_file(paths.absolute(".")):
        env, *words = words  # `run -- ENV COMMAND`, which is all that it can mean outside a project
    request = tfenv.Request(packages=tuple(packages or ()), tf=tf, python=python, keras=keras, cpu=cpu)
    return tfenv.run(env or None, words, project=".", fix=fix, request=request)


def _is_an_environment(word: str) -> bool:
    from tfenv.env import registry  # slow to import

    prefix = registry.lookup(word)
    return any(os.path.lexists(prefix / sign) for sign in ("tfenv-meta", "pyvenv.cfg", "conda-meta"))


def _is_meant_as_environment(word: str, rest: Sequence[str]) -> bool:
    """An environment's name wins over a command's."""
    if _is_an_environment(word):
        return True
    if paths.names_a_script(word):
        return False
    if list(rest[:1]) == ["--"]:
        return True
    is_in_a_project = search.team_file(paths.absolute(".")) is not None
    if not is_in_a_project and word.startswith("python") and rest and paths.names_a_script(rest[0]):
        hint = f"for a script on its own, run `{command_line('tfenv', 'run', *rest)}`"
        raise InputError("no-such-environment", f"there is no project here, and no environment {word}", hints=[hint])
    return not is_in_a_project


@_command("tfenv add pandas 'scipy<1.14'", "tfenv add --group dev pytest")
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
    """Add packages to the project, or start one."""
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


@_command("tfenv drop pandas")
def drop(
    names: Annotated[list[str], Argument(metavar="NAME...", help="Packages of the team file.")],
    group: Group = None,
    conda: FromConda = False,
    no_verify: options.NoVerify = False,
    timeout: options.Timeout = None,
    json: options.Json = False,
) -> None:
    """Take packages out of the project."""
    result = tfenv.drop(names, group=group, conda=conda, verify=not no_verify, timeout=timeout)
    render.show(json, result.to_json(), render.edited(result))


@_command("tfenv upgrade pandas", "tfenv upgrade --tf latest --dry-run")
def upgrade(
    names: Annotated[
        list[str] | None,
        Argument(metavar="[NAME...]", help="Packages, as pandas or 'pandas<3'. With none and no --tf, all."),
    ] = None,
    tf: options.Tf = None,
    dry_run: Annotated[bool, Option("--dry-run", help="Show what would move and what would break.")] = False,
    python: options.Python = None,
    keras: options.Keras = None,
    as_of: options.AsOf = None,
    force: Annotated[bool, Option("--force", help="Even if the project's code would break.")] = False,
    no_verify: options.NoVerify = False,
    timeout: options.Timeout = None,
    json: options.Json = False,
) -> None:
    """Move packages or TensorFlow to newer versions.

    It locks, installs and verifies. If any of that fails, nothing changes.
    """
    settings = tfenv.Request(tf=tf, python=python, keras=keras, as_of=as_of)
    result = tfenv.upgrade(names or (), settings, dry_run=dry_run, force=force, verify=not no_verify, timeout=timeout)
    arguments = [*(names or ()), *settings.flags()]
    lines = render_changes.foreseen(result, arguments) if dry_run else render_changes.upgraded(result)
    render.show(json, result.to_json(), lines)


@_command("tfenv tree", "tfenv tree numpy")
def tree(
    name: Annotated[
        str | None, Argument(metavar="[NAME]", help="Say who needs this one, and what holds it back.")
    ] = None,
    env: Annotated[str | None, Option("--env", metavar="ENV", help="An environment, in place of the project.")] = None,
    json: options.Json = False,
) -> None:
    """Show the packages, and why each is there."""
    found = tfenv.tree(name, env=env)
    render.show(json, found.to_json(), render_changes.tree(found))


@_command("tfenv lock", "tfenv lock --check")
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
    """Write the project's locks, or mend them after a merge."""
    locks = tfenv.lock(
        request, targets, output=output, upgrade=upgrade, upgrade_packages=moving or (), check=check, force=force
    )
    changed = bool(locks.removed) or any(item.changed for item in locks)
    data = {"changed": changed, "locks": [item.to_json() for item in locks], "removed": list(map(str, locks.removed))}
    create = command_line(
        "tfenv", "create", *(["--lock", output or paths.LOCKS_FOLDER] if output or request.tf else [])
    )
    step = f"Next: commit the locks. `{create}` installs them." if changed else f"Next: `{create}` installs them."
    render.show(json, data, [*render.locks(locks, locks.removed), *render.fleet(locks), step])


@_command('tfenv plan --tf 1.15 --gpu "RTX 4090" --driver 570', "tfenv plan .")
@with_request
@with_targets
def plan(
    request: tfenv.Request,
    targets: options.Targets,
    path: options.Code = None,
    lock: options.Lock = None,
    json: options.Json = False,
) -> None:
    """Show what create would do, and why."""
    planned = tfenv.plan(request, targets, lock=lock, project=".", path=path)
    render.show(json, planned.to_json(), render.plan(planned))


@_command("tfenv detect --json > lab.json    # for --target")
def detect(json: options.Json = False) -> None:
    """Show this machine's driver and GPUs."""
    machine = tfenv.detect()
    render.show(json, machine.to_json(), render.machine(machine))


@_command('tfenv versions --gpu "RTX 3060" --driver 535')
@with_targets
def versions(
    targets: options.Targets,
    python: options.Python = None,
    backend: options.Backend = "auto",
    cpu: options.Cpu = False,
    json: options.Json = False,
) -> None:
    """List the releases, and which suit the machine."""
    targets = targets or (tfenv.detect(),)
    rows = tfenv.versions(tfenv.Request(python=python, backend=backend, cpu=cpu), targets)
    render.show(json, {"versions": [row.to_json() for row in rows]}, render.versions(rows, targets))


@_command("tfenv verify tf-2.9 --require-gpu")
def verify(
    env: options.Env = None,
    require_gpu: options.RequireGpu = False,
    timeout: options.Timeout = None,
    json: options.Json = False,
) -> None:
    """Check an environment again, on this machine."""
    report = tfenv.verify(env, project=".", require_gpu=require_gpu, timeout=timeout)
    render.show(json, report.to_json(), render.verified(report, env))


@_command("tfenv doctor .venv --fix")
def doctor(
    env: Annotated[
        str | None, Argument(metavar="[ENV or PYTHON]", help="The default is the active one, or the project's.")
    ] = None,
    fix: Annotated[bool, Option("--fix", help="Show a repair, ask, make it, and verify.")] = False,
    yes: Annotated[bool, Option("--yes", "-y", help="With --fix: do not ask.")] = False,
    timeout: options.Timeout = None,
    json: options.Json = False,
) -> int:
    """Find out why any environment fails."""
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


@_command("python train.py 2>&1 | tfenv explain", "tfenv explain model.h5")
def explain(
    file: Annotated[str, Argument(metavar="[FILE]", help="The default is standard input.", show_default=False)] = "-",
    json: options.Json = False,
) -> None:
    """Name the cause in a log, or what wrote a model."""
    if file == "-" and sys.stdin.isatty():
        render.aside(["Paste the log, then press Ctrl-D (on Windows: Ctrl-Z and Enter)."])
    found = tfenv.explain(sys.stdin.buffer if file == "-" else Path(file), project=".")
    render.show(json, found.to_json(), render.explanation(found))


@_command("tfenv export --format requirements", "tfenv export --format cyclonedx -o sbom.json")
def export(
    form: Annotated[
        str,
        Option(
            "--format",
            metavar="NAME",
            help="requirements (pip), environment or explicit (conda), dockerfile, apptainer or cyclonedx.",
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
    """Write a lock for another tool, or as a bill of materials."""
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
    if output:
        render.show(json, {"format": form, "content": text}, render.exported(form.strip().lower(), output))
    else:
        render.verbatim(json, {"format": form, "content": text}, text)


@_command("tfenv bundle --tf 2.15 --target lab.json -o kit")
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
    """Gather all files for a machine with no network."""
    made = tfenv.bundle(output, request, targets, lock=lock, project=".", force=force)
    render.show(json, made.to_json(), render.bundled(made, output))


@_command("tfenv envs")
def envs(json: options.Json = False) -> None:
    """List the environments that tfenv made."""
    found = tfenv.envs()
    render.show(json, {"environments": [item.to_json() for item in found]}, render.environments(found))


@_command("tfenv remove tf-2.9")
def remove(
    env: options.Env = None,
    force: Annotated[bool, Option("--force", help="Even while a command is running in it.")] = False,
    json: options.Json = False,
) -> None:
    """Delete an environment, but not your own files in it."""
    prefix = tfenv.remove(env, project=".", force=force)
    render.show(
        json,
        {"removed": str(prefix)},
        [f"Removed {prefix}", "Next: `tfenv cache prune` frees what was downloaded for it."],
    )


@_command("tfenv wire .venv")
def wire(
    prefix: Annotated[str, Argument(metavar="PREFIX", help="The environment's folder, or its Python.")],
    keras: options.Keras = None,
    undo: Annotated[bool, Option("--undo", help="Take out what this added.")] = False,
    json: options.Json = False,
) -> None:
    """Make another tool's environment find its CUDA."""
    where, changed = tfenv.wire(prefix, keras=keras, undo=undo)
    render.show(json, {"prefix": str(where), "changed": changed}, render.wired(where, changed, undo))


@cache.command("dir")
def cache_dir(json: options.Json = False) -> None:
    """Print the cache's folder."""
    render.verbatim(json, {"cache": str(paths.cache_dir())}, str(paths.cache_dir()))


@cache.command("prune")
def cache_prune(json: options.Json = False) -> None:
    """Keep only what your environments were made from, and clear those of `run`."""
    render.freed(json, tfenv.cache_prune())


@cache.command("clean")
def cache_clean(json: options.Json = False) -> None:
    """Empty the cache."""
    render.freed(json, tfenv.cache_clean())


def _agrees() -> bool:
    if not sys.stdin.isatty():
        return False
    print("Go ahead? [y/N] ", end="", file=sys.stderr, flush=True)
    return sys.stdin.readline().strip().lower() in ("y", "yes")
