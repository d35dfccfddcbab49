"""The commands for a project and its locks."""

from typing import Annotated

from typer import Argument, Option

import tfenv
from tfenv.cli import options, render
from tfenv.cli.options import with_request, with_targets

Group = Annotated[str | None, Option("--group", metavar="NAME", help="In this group, such as dev.")]
FromConda = Annotated[bool, Option("--conda", help="They are conda packages, such as ffmpeg.")]
Force = Annotated[bool, Option("--force", help="Replace files that tfenv did not write, or that were edited.")]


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
