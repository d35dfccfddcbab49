"""The groups of options that several commands share."""

import functools
import inspect
from collections.abc import Callable
from typing import Annotated, Any

from typer import Argument, Option

import tfenv

Json = Annotated[bool, Option("--json", help="Print exactly one JSON object, also on failure.")]
Env = Annotated[str, Argument(metavar="ENV", help="An environment's name or path.", show_default=False)]
LockPath = Annotated[str | None, Option("--lock", metavar="PATH", help="Use this lock, folder of locks, or bundle.")]
Platform = Annotated[str | None, Option(metavar="NAME", help="linux-64, win-64, linux-aarch64, osx-64 or osx-arm64.")]
RequireGpu = Annotated[bool, Option("--require-gpu", help="Fail unless a GPU gives a correct result.")]
Timeout = Annotated[
    float | None, Option("--verify-timeout", metavar="SECONDS", min=0.001, max=1e6, help="Time limit for the checks.")
]
Keras = Annotated[str | None, Option(metavar="2", help="Keras 2, for older code on TensorFlow 2.16 and later.")]
Python = Annotated[str | None, Option(metavar="VERSION", help="Python, such as 3.8.")]
Backend = Annotated[str, Option(metavar="auto|conda|pip", help="Where CUDA comes from.", show_default=False)]
Cpu = Annotated[bool, Option("--cpu", help="No GPU: the smallest environment.")]


def request(
    tf: Annotated[
        str | None, Option(metavar="VERSION", help="2.9, 2.9.1, or latest (default: newest that suits).")
    ] = None,
    python: Python = None,
    backend: Backend = "auto",
    packages: Annotated[
        list[str] | None, Option("--with", metavar="REQUIREMENT", help="Another package. Repeatable.")
    ] = None,
    files: Annotated[
        list[str] | None, Option("-r", "--requirements", metavar="FILE", help="A requirements file.")
    ] = None,
    keras: Keras = None,
    cpu: Cpu = False,
    channels: Annotated[
        list[str] | None, Option("--channel", metavar="CHANNEL", help="A conda channel beside conda-forge.")
    ] = None,
    allow_unsupported: Annotated[
        bool, Option("--allow-unsupported", help="Make a GPU or driver refusal a warning.")
    ] = False,
) -> "tfenv.Request":
    return tfenv.Request(
        tf=tf,
        python=python,
        backend=backend,
        packages=(*(packages or ()), *(line for file in files or () for line in tfenv.read_requirements(file))),
        keras=keras,
        cpu=cpu,
        channels=tuple(channels or ()),
        allow_unsupported=allow_unsupported,
    )


def targets(
    driver: Annotated[
        str | None, Option(metavar="VERSION", help="Declare the NVIDIA driver, such as 535.104.05.")
    ] = None,
    gpus: Annotated[
        list[str] | None, Option("--gpu", metavar="CAPABILITY", help="Declare a GPU, such as 8.6. Repeatable.")
    ] = None,
    platform: Platform = None,
    saved: Annotated[
        list[str] | None, Option("--target", metavar="FILE", help="Saved `detect --json` or nvidia-smi output.")
    ] = None,
) -> "tuple[tfenv.Target, ...] | None":
    if driver is None and platform is None and not (gpus or saved):
        return None
    return tfenv.declare(driver=driver, gpus=gpus or (), platform=platform, files=saved or ())


def grouped(*groups: Callable[..., Any]) -> Callable[[Callable[..., Any]], Callable[..., Any]]:
    """Give a command each group's options. It gets the group's result as the parameter of the group's name."""

    def decorate(command: Callable[..., Any]) -> Callable[..., Any]:
        members = {group: inspect.signature(group).parameters for group in groups}
        names = {group.__name__ for group in groups}
        own = [item for item in inspect.signature(command).parameters.values() if item.name not in names]
        merged = [item.replace(kind=item.KEYWORD_ONLY) for group in members.values() for item in group.values()]
        merged += [item.replace(kind=item.KEYWORD_ONLY) for item in own]

        @functools.wraps(command)
        def call(**values: Any) -> Any:
            built = {group.__name__: group(**{key: values.pop(key) for key in keys}) for group, keys in members.items()}
            return command(**built, **values)

        call.__signature__ = inspect.Signature(merged)  # type: ignore[attr-defined]
        call.__annotations__ = {item.name: item.annotation for item in merged}
        return call

    return decorate
