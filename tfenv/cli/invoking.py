"""Runs one command line, and turns every outcome into output and an exit code."""

from __future__ import annotations

import os
from collections.abc import Sequence
from contextlib import suppress

import typer

from tfenv import progress
from tfenv.cli import render
from tfenv.cli.commands import app
from tfenv.cli.listener import Terminal
from tfenv.errors import InputError, TfenvError

# Terraform's version manager has the same name.
_TERRAFORM_VERBS = {"install": "create", "use": "run", "list": "envs", "pin": "lock", "init": "create", "exec": "run"}
_TERRAFORM_VERBS |= {"uninstall": "remove", "list-remote": "versions"}
_RUN_OPTIONS_WITH_VALUES = ("--with", "--tf", "--python", "--keras")


def invoke(arguments: Sequence[str]) -> int:
    """Run one command line and return its exit code."""
    own = arguments[: arguments.index("--")] if "--" in arguments else arguments
    code = None
    try:
        with Terminal() as terminal, progress.listening(terminal):
            return _dispatch(list(arguments))
    except typer.Exit as done:
        return done.exit_code
    except BrokenPipeError:
        return 141
    except TfenvError as known:
        error = known
    except KeyboardInterrupt:
        error = TfenvError("interrupted", "interrupted", hints=["nothing was lost; run it again to go on"])
        code = 130
    except typer.TyperException as usage:
        command = f"tfenv {own[0]}" if own and own[0] in typer.main.get_group(app).commands else "tfenv"
        error = InputError("bad-usage", usage.format_message(), hints=[f"see `{command} --help`"])
    except Exception as bug:
        if os.environ.get("TFENV_TRACEBACK"):
            raise
        hint = "please report it; TFENV_TRACEBACK=1 shows where it happened"
        error = TfenvError(
            "internal-error", "this is a bug in tfenv", found=f"{type(bug).__name__}: {bug}", hints=[hint]
        )
    with suppress(OSError):  # After a hang-up there is no terminal to tell.
        render.error(error, as_json="--json" in own)
    return code or error.exit_code


def _dispatch(arguments: list[str]) -> int:
    if arguments and arguments[0] in _TERRAFORM_VERBS:
        hints = [
            f"did you mean `tfenv {_TERRAFORM_VERBS[arguments[0]]}`?",
            "this tfenv builds TensorFlow environments; Terraform's version manager is another program",
        ]
        raise InputError("bad-usage", f"there is no command `{arguments[0]}`", hints=hints)
    if arguments[:1] == ["run"]:
        place = 1
        while place < len(arguments) and arguments[place].startswith("-") and arguments[place] != "--":
            place += 2 if arguments[place] in _RUN_OPTIONS_WITH_VALUES else 1
        if arguments[place : place + 1] == ["--"]:  # The parser would drop the one sign that no environment is named.
            arguments.insert(place, "")
    if arguments == ["cache"]:
        arguments.append("--help")
    command = typer.main.get_command(app)
    if "_TFENV_COMPLETE" in os.environ:
        command.main(arguments, prog_name="tfenv")
    with command.make_context("tfenv", arguments or ["--help"]) as context:
        return int(command.invoke(context) or 0)
