"""Infers what a project needs from its files, with no network, no writes, and none of its code run."""

from __future__ import annotations

from pathlib import Path

from packaging.utils import canonicalize_name

from tfenv.catalog import api_names, distributions, import_names
from tfenv.credentials import redact
from tfenv.dotted import minor
from tfenv.errors import IncompatibleError, InputError
from tfenv.project.inference import choices, indexes, packages, release, sources
from tfenv.project.inference.declared import patches
from tfenv.project.inference.names import Names
from tfenv.project.inference.result import Inference
from tfenv.project.inference.sources import Sources
from tfenv.spec.request import Request
from tfenv.verification.program import Program, Rank, Sort
from tfenv.wording import some

__all__ = ["Inference", "infer", "refuse_python_2"]

UNPLACED_LIMIT = 100


def infer(path: Path, *, platform: str, options: Request | None = None) -> Inference:
    """`path` is a folder, a dependency file, a Python file, a notebook, a saved model or a checkpoint."""
    if not patches(platform):
        raise InputError("bad-usage", f"TensorFlow has no wheels for the platform {platform}")
    found = sources.read(path, platform)
    unread = _unread(found)
    is_asked_for = options is not None and bool(options.tf_as_given or options.tf_wheel)
    if not (is_asked_for or _mentions_tensorflow(found)):
        refuse_python_2(found.program)
        hint = "name the project's folder or its dependency file, or choose a release with --tf"
        message = f"{path} shows no sign of TensorFlow or Keras"
        raise InputError("bad-usage", message, found="; ".join(map(_printable, unread[-3:])), hints=[hint])

    declared = found.declared
    names = Names(found.code.main)
    ranking = release.rank(found, names)
    first = ranking.releases[0]
    chosen = packages.choose(found, minor(first))
    unplaced = [*ranking.unplaced, *unread, *chosen.unplaced]
    keras_packages = choices.keras(found, names, ranking.releases, chosen)
    has_keras_2 = ranking.why_keras_2 is not None and any(api_names.has_keras_3(minor(one)) for one in ranking.releases)
    python, why_python = choices.python(declared, first, unplaced)
    as_of, why_as_of = choices.as_of(first, found.history)
    programs = choices.programs(declared, chosen.requirements, unplaced)
    installer = choices.installer(declared, first, unplaced)
    lookup = indexes.choose(declared, chosen, unplaced)

    evidence = {"tensorflow": ranking.why}
    if python:
        evidence["python"] = why_python
    if has_keras_2:
        evidence["keras"] = f"2: {ranking.why_keras_2}"
    if as_of:
        evidence["as-of"] = why_as_of
    if installer:
        evidence["install"] = f"{installer} makes the project a package"
    return Inference(
        source=path,
        root=found.root,
        releases=ranking.releases,
        tf_wheels=declared.tf_wheels,
        python=python,
        lacking={release: _printable(use) for release, use in ranking.lacking.items()},
        own_operations=_own_operations(found),
        is_for_keras_2=ranking.why_keras_2 is not None,
        packages=tuple(chosen.requirements.values()),
        keras_packages=keras_packages,
        undeclared=tuple(chosen.undeclared),
        constraints=tuple(chosen.constraints.values()),
        overrides=tuple(line for file in declared.leading for line in file.overrides),
        hashes={line: hashes for line, hashes in chosen.hashes.items() if hashes},
        lookup=lookup,
        hidden_indexes=declared.hidden_indexes,
        conda=tuple(programs),
        as_of=as_of,
        installable=installer is not None,
        own_name=next((canonicalize_name(file.own_name) for file in declared.firm if file.own_name), None),
        own_package=choices.own_package(declared),
        imports=found.own_modules.packages(found.code, is_installed=bool(installer)) if found.is_folder else (),
        program=found.program,
        evidence={key: _printable(why) for key, why in evidence.items()},
        package_evidence={_printable(name): _printable(why) for name, why in (chosen.why | programs).items()},
        unplaced=_shortened(unplaced),
        skipped=len(found.code.unparsable),
    )


def refuse_python_2(program: Program) -> None:
    for need in program.needs(Sort.PYTHON_2, down_to=Rank.MAIN):
        if need.is_certain:
            message = f"{program.entry_points[0].name} is Python 2 code, and tfenv builds Python 3.6 and later"
            hints = [
                "port it, as with `2to3 --write .` from Python 3.12 or older, and run this again",
                "to port it inside an environment, pass --no-verify",
            ]
            raise IncompatibleError(
                "python-unsupported", message, found=_printable(f"{need.site} uses {need.name}"), hints=hints
            )


def _own_operations(found: Sources) -> str | None:
    for file in found.code.main:
        for name in (*file.names, *file.guarded_names):
            if name.endswith((".load_op_library", "tf.load_library")):
                return _printable(f"{file.path}:{file.names[name]}" if name in file.names else file.path)
    return None


def _unread(found: Sources) -> list[str]:
    lines = [*found.unplaced, *found.code.unplaced]
    for file in found.declared.files:
        lines += file.unplaced
    if found.code.unparsable:
        lines.append(f"skipped, as not valid Python 3: {some(found.code.unparsable)}")
    return lines


def _mentions_tensorflow(found: Sources) -> bool:
    declared = {need.name for need in found.declared.needs}
    imported = {one.top for _, one in found.code.imports} - found.own_modules.anywhere
    if found.code.uses_tensorflow or any(map(distributions.is_tensorflow, declared)):
        return True
    return any(map(import_names.implies_tensorflow, declared | imported))


def _printable(text: str) -> str:
    """Other people's files and file names can hold credentials and a terminal's control codes."""
    return "".join(character if character.isprintable() else "?" for character in redact(text[:2000]))


def _shortened(lines: list[str]) -> tuple[str, ...]:
    lines = list(dict.fromkeys(lines))
    if len(lines) > UNPLACED_LIMIT:
        lines = [*lines[:UNPLACED_LIMIT], f"and {len(lines) - UNPLACED_LIMIT} more; the list ends at {UNPLACED_LIMIT}"]
    return tuple(map(_printable, lines))
