"""Infers what a project needs from its files, with no network, no writes, and none of its code run."""

from __future__ import annotations

from pathlib import Path

from tfenv.catalog import api_names, distributions
from tfenv.credentials import redact
from tfenv.dotted import minor
from tfenv.errors import InputError
from tfenv.project.inference import choices, indexes, packages, release, sources
from tfenv.project.inference.declared import patches
from tfenv.project.inference.names import Names
from tfenv.project.inference.result import Inference
from tfenv.project.inference.sources import Sources
from tfenv.wording import some

__all__ = ["Inference", "infer"]

UNPLACED_LIMIT = 100


def infer(path: Path, *, platform: str) -> Inference:
    """`path` is a folder, a dependency file, a Python file, a notebook or a saved model."""
    if not patches(platform):
        raise InputError("bad-usage", f"TensorFlow has no wheels for the platform {platform}")
    found = sources.read(path, platform)
    unread = _unread(found)
    if not _mentions_tensorflow(found):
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
        keras="2" if has_keras_2 else None,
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
        own_package=choices.own_package(declared),
        imports=found.own_modules.packages(found.code, is_installed=bool(installer)) if found.is_folder else (),
        evidence={key: _printable(why) for key, why in evidence.items()},
        package_evidence={_printable(name): _printable(why) for name, why in (chosen.why | programs).items()},
        unplaced=_shortened(unplaced),
        skipped=len(found.code.unparsable),
    )


def _unread(found: Sources) -> list[str]:
    lines = [*found.unplaced, *found.code.unplaced]
    for file in found.declared.files:
        lines += file.unplaced
    if found.code.unparsable:
        lines.append(f"skipped, as not Python 3: {some(found.code.unparsable)}")
    return lines


def _mentions_tensorflow(found: Sources) -> bool:
    declared = {need.name for need in found.declared.needs}
    imported = {one.top for _, one in found.code.imports} - found.own_modules.anywhere
    if found.code.uses_tensorflow or any(map(distributions.is_tensorflow, declared)):
        return True
    return any(map(_implies_tensorflow, declared | imported))


def _implies_tensorflow(name: str) -> bool:
    return name.replace("_", "-").partition("-")[0] in ("tensorflow", "keras", "tf", "tflearn")


def _printable(text: str) -> str:
    """Other people's files and file names can hold credentials and a terminal's control codes."""
    return "".join(character if character.isprintable() else "?" for character in redact(text[:2000]))


def _shortened(lines: list[str]) -> tuple[str, ...]:
    lines = list(dict.fromkeys(lines))
    if len(lines) > UNPLACED_LIMIT:
        lines = [*lines[:UNPLACED_LIMIT], f"and {len(lines) - UNPLACED_LIMIT} more; the list ends at {UNPLACED_LIMIT}"]
    return tuple(map(_printable, lines))
