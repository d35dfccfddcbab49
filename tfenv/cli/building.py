"""The commands that decide on an environment and build it."""

from typing import Annotated

from typer import Option

import tfenv
from tfenv.cli import options, render
from tfenv.cli.options import with_request, with_targets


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


def detect(json: options.Json = False) -> None:
    """Show this machine's driver and GPUs. The JSON is a valid --target file."""
    machine = tfenv.detect()
    render.show(json, machine.to_json(), render.machine(machine))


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
