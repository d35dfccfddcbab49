"""The options that several commands share, and the request and targets that they make."""

import functools
import inspect
import os
from collections.abc import Callable
from typing import Annotated, Any

import typer
from typer import Argument, Option

import tfenv
from tfenv import paths
from tfenv.wording import some, suggestion


def _seconds(value: float | None) -> float | None:
    if value is not None and not 0 < value <= 1e6:
        raise typer.BadParameter("give a number of seconds, above 0 and up to 1000000")
    return value


Json = Annotated[bool, Option("--json", help="Print exactly one JSON object, also on failure.")]
Env = Annotated[str | None, Argument(metavar="[ENV]", help="A name or a path. The default is the project's.")]
Code = Annotated[
    str | None, Argument(metavar="[PATH]", help="A project's folder, dependency file, notebook or model to build for.")
]
Lock = Annotated[str | None, Option("--lock", metavar="PATH", help="Use this lock, folder of locks, or bundle.")]
Groups = Annotated[list[str] | None, Option("--group", metavar="NAME", help="Include this group too. Repeatable.")]
NoVerify = Annotated[bool, Option("--no-verify", help="Skip the checks.")]
RequireGpu = Annotated[bool, Option("--require-gpu", help="Fail unless a GPU gives a correct result.")]
Timeout = Annotated[
    float | None, Option("--verify-timeout", metavar="SECONDS", callback=_seconds, help="Time limit for the checks.")
]


def _what(*names: str, help: str, metavar: str | None = None) -> Any:
    return Option(*names, metavar=metavar, help=help, rich_help_panel="More on what to install", show_default=False)


def _machine(name: str, *, metavar: str, help: str) -> Any:
    return Option(name, metavar=metavar, help=help, rich_help_panel="For another machine")


Tf = Annotated[str | None, _what("--tf", metavar="VERSION", help="2.9, 2.9.1, or latest (the newest that suits).")]
TfWheel = Annotated[str | None, _what("--tf-wheel", metavar="FILE-OR-URL", help="Take TensorFlow from this wheel.")]
Python = Annotated[str | None, _what("--python", metavar="VERSION", help="Python, such as 3.8.")]
Backend = Annotated[str, _what("--backend", metavar="NAME", help="Where CUDA comes from: auto, conda or pip.")]
With = Annotated[
    list[str] | None, _what("--with", metavar="REQUIREMENT", help="Another package, path or address. Repeatable.")
]
Files = Annotated[
    list[str] | None, _what("--requirements", "-r", metavar="FILE", help="A requirements file. Repeatable.")
]
Conda = Annotated[
    list[str] | None, _what("--conda", metavar="PACKAGE", help="A conda package, such as ffmpeg. Repeatable.")
]
Keras = Annotated[
    str | None, _what("--keras", metavar="2", help="Keras 2, for older code on TensorFlow 2.16 and later.")
]
Runtime = Annotated[
    str | None, _what("--runtime", metavar="2.21", help="Run TensorFlow 1's graphs on this release's kernels.")
]
Cpu = Annotated[bool, _what("--cpu", help="No GPU: the smallest environment.")]
Channels = Annotated[
    list[str] | None, _what("--channel", metavar="CHANNEL", help="A conda channel before conda-forge.")
]
Indexes = Annotated[list[str] | None, _what("--index", metavar="URL", help="A package index before the default one.")]
WithoutIndexes = Annotated[
    list[str] | None,
    _what("--without-index", metavar="URL", help="With a PATH: leave out an index that its files name."),
]
AsOf = Annotated[str | None, _what("--as-of", metavar="DATE", help="Take packages as they were on that day.")]
AllowUnsupported = Annotated[bool, _what("--allow-unsupported", help="Make a GPU or driver refusal a warning.")]

Driver = Annotated[str | None, _machine("--driver", metavar="VERSION", help="The NVIDIA driver, such as 535.104.05.")]
Gpus = Annotated[
    list[str] | None, _machine("--gpu", metavar="GPU", help='A GPU, such as 8.6 or "RTX 3060". Repeatable.')
]
Platform = Annotated[
    str | None, _machine("--platform", metavar="NAME", help="linux-64, win-64, linux-aarch64, osx-64 or osx-arm64.")
]
Saved = Annotated[
    list[str] | None,
    _machine(
        "--target",
        metavar="NAME-OR-FILE",
        help="A target of the team file, or saved `detect --json` or nvidia-smi output.",
    ),
]

Command = Callable[..., Any]
Targets = tuple[tfenv.Target, ...]


def _group(combine: Command, parameter: str) -> Callable[[Command], Command]:
    """A decorator that shows typer `combine`'s options in place of a command's parameter, which gets their result."""
    members = inspect.signature(combine).parameters

    def decorate(command: Command) -> Command:
        @functools.wraps(command)
        def call(**values: Any) -> Any:
            combined = combine(**{name: values.pop(name) for name in members})
            return command(**values, **{parameter: combined})

        own = [item for item in inspect.signature(command).parameters.values() if item.name != parameter]
        shown = [item.replace(kind=item.KEYWORD_ONLY) for item in (*own, *members.values())]
        call.__signature__ = inspect.Signature(shown)  # type: ignore[attr-defined]
        call.__annotations__ = {item.name: item.annotation for item in shown}
        return call

    return decorate


def _request(
    tf: Tf = None,
    tf_wheel: TfWheel = None,
    runtime: Runtime = None,
    python: Python = None,
    backend: Backend = "auto",
    packages: With = None,
    files: Files = None,
    conda: Conda = None,
    keras: Keras = None,
    cpu: Cpu = False,
    channels: Channels = None,
    indexes: Indexes = None,
    without_indexes: WithoutIndexes = None,
    as_of: AsOf = None,
    allow_unsupported: AllowUnsupported = False,
) -> tfenv.Request:
    request = tfenv.Request(
        tf=tf,
        tf_wheel=tf_wheel,
        runtime=runtime,
        python=python,
        backend=backend,
        packages=tuple(packages or ()),
        conda=tuple(conda or ()),
        keras=keras,
        cpu=cpu,
        channels=tuple(channels or ()),
        indexes=tuple(indexes or ()),
        without_indexes=tuple(without_indexes or ()),
        as_of=as_of,
        allow_unsupported=allow_unsupported,
    )
    return tfenv.with_requirements(request, files) if files else request


def _is_readable(word: str) -> bool:
    """Whether it names a file or a pipe. A project can well have a folder that is named like one of its targets."""
    path = paths.expanded(word)
    return os.path.exists(path) and not path.is_dir()  # noqa: PTH110 (pathlib raises on a name that is too long)


def declared(driver: Driver = None, gpus: Gpus = None, platform: Platform = None, saved: Saved = None) -> Targets:
    """Empty if nothing is declared."""
    if driver is None and platform is None and not (gpus or saved):
        return ()
    if saved and (named := _of_the_team(saved, alone=not (driver or gpus or platform))):
        return named
    return tfenv.declare(driver=driver, gpus=gpus or (), platform=platform, files=saved or ())


def _of_the_team(words: list[str], *, alone: bool) -> Targets:
    """The team file's targets that --target names. Empty where it names files."""
    names = [word for word in words if not _is_readable(word)]
    known = tfenv.team_targets() if names else {}
    if not known:
        return ()
    if not any(name in known for name in names):
        hints = [*suggestion(names[0], known), f"the team file's targets are {some(known, 20)}"]
        raise tfenv.InputError("unreadable-file", f"{names[0]} is neither a file nor a target", hints=hints)
    if not (alone and all(word in known for word in words)):
        message = "a target of the team file cannot be combined with other options that declare a machine"
        raise tfenv.InputError("bad-usage", message)
    return tuple(known[word] for word in words)


with_request = _group(_request, "request")
with_targets = _group(declared, "targets")
