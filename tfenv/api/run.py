"""`run`."""

from __future__ import annotations

import json
import os
import shutil
import tempfile
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from tfenv import paths, process, progress
from tfenv.api.environments import find, warn_if_moved
from tfenv.creation import naming
from tfenv.engines.failure import system_errors
from tfenv.env import activation, registry, usage
from tfenv.env.cached import Cached
from tfenv.env.state import State
from tfenv.errors import InputError
from tfenv.failure import Failure
from tfenv.install.layout import distributions
from tfenv.locks import files
from tfenv.paths import StrPath
from tfenv.project import ownership, scope, search
from tfenv.remedies import hints
from tfenv.spec.request import Request
from tfenv.target.model import Target
from tfenv.target.probe import detect
from tfenv.teams import selection
from tfenv.textfile import INPUT_LIMIT
from tfenv.verification import faults
from tfenv.wording import command_line, some, suggestion


@system_errors()
def run(
    env: StrPath | None,
    command: Sequence[str],
    *,
    project: StrPath | None = None,
    fix: bool = False,
    request: Request | None = None,
) -> int:
    """Run a command with the environment, or else the project's, active. Returns its exit code.

    A `.py` file is run by its Python. With neither an environment nor a project, that script gets one in the cache,
    and `request` overrides what is read from it. Elsewhere, the packages of `request` are added for this run alone.
    With `fix`, if it fails for a fault of the environment, the project is changed and the command runs again.
    """
    request = request or Request()
    script = _script(command)
    if env is None and (project is None or search.team_file(paths.absolute(project)) is None):
        if script:
            return _alone(script, command, request, fix=fix)
        if command and paths.names_a_script(command[0]):
            raise _no_such_command(command[0])
    state = find(naming.resolved(env, project))
    if not command:
        hint = "for example: tfenv run ENV -- python train.py"
        raise InputError("bad-usage", "there is no command to run", hints=[hint])
    warn_if_moved(state)
    folder = ownership.project_folder(state.receipt)
    team_file = search.team_file_in(folder) if folder else None
    is_behind = team_file is not None and _is_behind(state)
    if is_behind:
        progress.warn("the project's lock has changed since this environment was made; run `tfenv create`")
    if script:
        _warn_of_header(script, state, request)
    if request != Request():
        return _once(_with_more(state, team_file, request, fix=fix), command)[0]
    if fix:
        if team_file is None or state.lock is None:
            raise _nothing_to_fix()
        from tfenv.creation import fixing  # A plain `run` does not wait for it to load.

        return fixing.run_until_it_works(team_file, state, detect(), partial(_once, state.prefix, command))
    code, failure = _once(state.prefix, command)
    if failure and state.lock and not is_behind and hints.is_curable(failure, state.lock):
        named = [] if env is None else [env]
        offer = command_line("tfenv", "run", "--fix", *named, "--", *command) if team_file else None
        _offer(offer or hints.for_verify(state.lock, state.prefix, None, failure))
    return code


def _warn_of_header(script: Path, state: State, request: Request) -> None:
    with script.open("rb") as file:
        if b"/// script" not in file.read(INPUT_LIMIT):
            return
    from tfenv.project.importers import formats  # slow to import

    versions = {name: item.version for name, item in distributions([state.layout.site_packages]).items()}
    versions["tensorflow"] = state.receipt.choice.tensorflow
    given = {wanted.name for wanted in request.wanted()}
    unmet = [
        need.text
        for need in formats.read(script.parent, script.name).needs
        if need.name not in given
        and need.applies(state.receipt.choice.platform, state.receipt.choice.python)
        and not (need.name in versions and need.specifier.contains(versions[need.name], prereleases=True))
    ]
    if unmet:
        progress.warn(
            f"the header of {script.name} asks for {some(unmet)}, which this environment lacks; --with adds a package"
        )


def _is_behind(state: State) -> bool:
    """As after a pull. A lock that is older than the environment is not worth reading."""
    receipt = state.receipt
    path = files.in_folder(Path(receipt.source)) if receipt.source else None
    if path is None or path.stat().st_mtime_ns <= receipt.sealed_ns:
        return False
    try:
        lock = files.read(path)
        return (
            bool(lock.choice.cuda) == bool(receipt.choice.cuda)
            and lock.with_groups(receipt.groups).content != receipt.content
        )
    except InputError:
        return True


def _script(command: Sequence[str]) -> Path | None:
    is_one = command and paths.names_a_script(command[0]) and os.path.isfile(command[0])  # noqa: PTH113
    return paths.absolute(command[0]) if is_one else None


def _alone(script: Path, command: Sequence[str], request: Request, *, fix: bool) -> int:
    if fix:
        raise _nothing_to_fix()
    machine = detect()
    has_nvidia = machine.driver or machine.fault or machine.nvidia_card
    options = request if has_nvidia else replace(request, cpu=True)
    place = _place(script, options, machine)
    if not place.is_current():
        from tfenv.creation import scripts  # A second run does not wait for it to load.

        scripts.build_for_script(place, script, options, machine)
    code, failure = _once(place.prefix, command)
    if failure and (lock := find(place.prefix).lock) and (change := hints.without_network(failure, lock)):
        _offer(command_line("tfenv", "run", *change.applied_to(request).flags(), *command) if change.add else None)
    return code


def _with_more(state: State, team_file: Path | None, request: Request, *, fix: bool) -> Path:
    if fix:
        raise InputError("bad-usage", "--fix changes the project, so it cannot go with options for one run")
    if replace(request, packages=()) != Request():
        option = scope.first_option(replace(request, packages=()))
        hint = "`tfenv upgrade` moves a project, and `tfenv create` makes another environment"
        raise InputError("bad-usage", f"here {option} cannot be set for one run; --with can", hints=[hint])
    machine = detect()
    place = _place([str(state.prefix), state.receipt.content], request, machine)
    if not place.is_current():
        from tfenv.creation import scripts  # A second run does not wait for it to load.

        scripts.build_beside(place, state, selection.read_team(team_file) if team_file else None, request, machine)
    return place.prefix


def _place(source: object, options: Request, machine: Target) -> Cached:
    """Machines that share a home do not share an environment, unless they have the same driver and GPUs."""
    gpus = sorted({gpu.kind for gpu in (*machine.gpus, *machine.hidden_gpus)})
    has_paths = any(wanted.path(options.root) for wanted in options.wanted())
    folder = str(options.root) if has_paths else None
    place = Cached.of(str(source), options.flags(), folder, machine.platform, machine.driver, gpus)
    if has_paths:
        place.forget()  # What is at a path may have changed.
    return place


def _nothing_to_fix() -> InputError:
    hint = "`tfenv create .` makes one of a folder of code"
    return InputError("bad-usage", "--fix changes a project, and this environment has none", hints=[hint])


def _offer(command: str | None) -> None:
    if command:
        progress.say(f"hint: this looks like a fault of the environment, which `{command}` may mend")


def _once(prefix: Path, command: Sequence[str]) -> tuple[int, Failure | None]:
    """The exit code, and the exception that ended it. The environment's start-up hook writes that down."""
    state = find(prefix)
    variables = activation.variables(state.layout)
    if _script(command):
        command = [str(state.layout.interpreter), *(["--"] if command[0].startswith("-") else []), *command]
    program = shutil.which(command[0], path=variables["PATH"])  # Windows would search this process's PATH.
    if program is None:
        raise _no_such_command(command[0])
    with tempfile.TemporaryDirectory(prefix="tfenv-") as folder, usage.using(prefix):
        report = Path(folder, "fault.json")
        code = process.attach([program, *command[1:]], {**variables, "TFENV_FAULT_FILE": str(report)})
        try:
            described = json.loads(report.read_text())
        except (OSError, ValueError):
            return code, None
    return code, _failure(state, described) if code else None


def _no_such_command(word: str) -> InputError:
    if paths.names_a_script(word):
        return InputError("no-such-command", f"there is no file {word}")
    hints = suggestion(word, (item.name for item in registry.home().glob("[!.]*")))
    hints.append("`tfenv add PACKAGE`, or `--with PACKAGE` for one run, installs a package's commands")
    return InputError("no-such-command", f"{word} is neither in the environment nor on PATH", hints=hints)


def _failure(state: State, described: dict[str, Any]) -> Failure | None:
    if state.lock is None:
        return None
    fault = faults.Installed(state.layout).fault(described)
    return faults.of_a_program(fault, state.lock)
