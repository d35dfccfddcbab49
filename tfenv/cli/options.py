"""The options that several commands share."""

from __future__ import annotations

import functools
import inspect
from collections.abc import Callable
from typing import Any

from click import FloatRange, argument, option

import tfenv

Command = Callable[..., Any]
Decorator = Callable[[Command], Command]


def flag(*names: str, help: str) -> Decorator:
    return option(*names, is_flag=True, help=help)


json = flag("--json", help="Print exactly one JSON object, also on failure.")
env = argument("env")
lock = option("--lock", metavar="PATH", help="Use this lock, folder of locks, or bundle.")
platform = option("--platform", metavar="NAME", help="linux-64, win-64, linux-aarch64, osx-64 or osx-arm64.")
require_gpu = flag("--require-gpu", help="Fail unless a GPU gives a correct result.")
timeout = option(
    "--verify-timeout",
    "timeout",
    type=FloatRange(0, 1e6, min_open=True),
    metavar="SECONDS",
    help="Time limit for the checks.",
)
keras = option("--keras", metavar="2", help="Keras 2, for older code on TensorFlow 2.16 and later.")
python = option("--python", metavar="VERSION", help="Python, such as 3.8.")
backend = option("--backend", metavar="auto|conda|pip", default="auto", help="Where CUDA comes from.")
cpu = flag("--cpu", help="No GPU: the smallest environment.")


def _group(*members: Decorator) -> Callable[[Command], Decorator]:
    """Makes a function of several options' values into a decorator that gives a command its result instead."""

    def define(combine: Command) -> Decorator:
        names = list(inspect.signature(combine).parameters)

        def decorate(command: Command) -> Command:
            @functools.wraps(command)
            def call(**values: Any) -> Any:
                combined = combine(**{name: values.pop(name) for name in names})
                return command(**values, **{combine.__name__: combined})

            decorated: Command = call
            for member in reversed(members):
                decorated = member(decorated)
            return decorated

        return decorate

    return define


@_group(
    option("--tf", metavar="VERSION", help="2.9, 2.9.1, or latest (the default: the newest that suits)."),
    python,
    backend,
    option("--with", "packages", metavar="REQUIREMENT", multiple=True, help="Another package. Repeatable."),
    option("-r", "--requirements", "files", metavar="FILE", multiple=True, help="A requirements file. Repeatable."),
    keras,
    cpu,
    option("--channel", "channels", metavar="CHANNEL", multiple=True, help="A conda channel beside conda-forge."),
    flag("--allow-unsupported", help="Make a GPU or driver refusal a warning."),
)
def request(
    tf: str | None,
    python: str | None,
    backend: str,
    packages: tuple[str, ...],
    files: tuple[str, ...],
    keras: str | None,
    cpu: bool,
    channels: tuple[str, ...],
    allow_unsupported: bool,
) -> tfenv.Request:
    listed = (line for file in files for line in tfenv.read_requirements(file))
    return tfenv.Request(
        tf=tf,
        python=python,
        backend=backend,
        packages=(*packages, *listed),
        keras=keras,
        cpu=cpu,
        channels=channels,
        allow_unsupported=allow_unsupported,
    )


@_group(
    option("--driver", metavar="VERSION", help="Declare the NVIDIA driver, such as 535.104.05."),
    option("--gpu", "gpus", metavar="CAPABILITY", multiple=True, help="Declare a GPU, such as 8.6. Repeatable."),
    platform,
    option("--target", "saved", metavar="FILE", multiple=True, help="Saved `detect --json` or nvidia-smi output."),
)
def targets(
    driver: str | None, gpus: tuple[str, ...], platform: str | None, saved: tuple[str, ...]
) -> tuple[tfenv.Target, ...]:
    """Empty if nothing is declared."""
    if driver is None and platform is None and not (gpus or saved):
        return ()
    return tfenv.declare(driver=driver, gpus=gpus, platform=platform, files=saved)
