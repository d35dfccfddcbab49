"""Infers what a project needs from its files, with no network, no writes, and none of its code run."""

from __future__ import annotations

from pathlib import Path

from tfenv.catalog import api_names
from tfenv.credentials import redact
from tfenv.dotted import minor
from tfenv.errors import InputError
from tfenv.project.inference import choices, indexes, keras, packages, release, sources, statements
from tfenv.project.inference.code import uses_tensorflow
from tfenv.project.inference.declared import tensorflow_needs
from tfenv.project.inference.names import Names
from tfenv.project.inference.result import Inference
from tfenv.project.inference.sources import Sources
from tfenv.wording import some

__all__ = ["Inference", "infer"]

UNPLACED_LIMIT = 100


def infer(path: Path, *, platform: str) -> Inference:
    """`path` is a folder, a dependency file, a Python file, a notebook or a saved model."""
    if not statements.patches(platform):
        raise InputError("bad-usage", f"TensorFlow has no wheels for the platform {platform}")
    found = sources.read(path, platform)
    unplaced = [line for file in found.declared.files for line in file.unplaced]
    unplaced = [*found.unplaced, *found.code.unplaced, *unplaced]
    if found.code.unparsable:
        unplaced.append(f"skipped, as not Python 3: {some(found.code.unparsable)}")
    if not _mentions_tensorflow(found):
        hint = "name the project's folder or its dependency file, or choose a release with --tf"
        message = f"{path} shows no sign of TensorFlow or Keras"
        raise InputError("bad-usage", message, found="; ".join(map(_printable, unplaced[-3:])), hints=[hint])

    names = Names(found.code.main)
    ranking = release.choose(found.declared, names, found.history, platform, _asks_for_tf_keras(found))
    first = ranking.releases[0]
    chosen = packages.choose(found.declared, found.code, found.own_modules, minor(first), platform)
    unplaced = [*ranking.unplaced, *unplaced, *chosen.unplaced]
    keras_packages = _place_keras(found, names, ranking.releases, chosen)
    has_keras_2 = ranking.why_keras_2 is not None and any(api_names.has_keras_3(minor(one)) for one in ranking.releases)
    python, why_python = choices.python(found.declared, first, platform, unplaced)
    as_of, why_as_of = choices.as_of(first, found.history)
    programs = choices.programs(found.declared, chosen.requirements, unplaced)
    installer = choices.installer(found.declared, first, platform, unplaced)
    lookup = indexes.choose(found.declared, chosen, unplaced)
    extras = sorted({extra for file in found.declared.firm for extra in file.own_extras})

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
        tf_wheels=found.declared.tf_wheels(platform),
        python=python,
        keras="2" if has_keras_2 else None,
        packages=tuple(chosen.requirements.values()),
        keras_packages=keras_packages,
        undeclared=tuple(chosen.undeclared),
        constraints=tuple(chosen.constraints.values()),
        overrides=tuple(line for file in found.declared.leading for line in file.overrides),
        hashes={line: hashes for line, hashes in chosen.hashes.items() if hashes},
        lookup=lookup,
        hidden_indexes=found.declared.hidden_indexes,
        conda=tuple(programs),
        as_of=as_of,
        installable=installer is not None,
        own_package=f"-e .[{','.join(extras)}]" if extras else "-e .",
        imports=found.own_modules.packages(found.code, is_installed=bool(installer)) if found.is_folder else (),
        evidence={key: _printable(why) for key, why in evidence.items()},
        package_evidence={_printable(name): _printable(why) for name, why in (chosen.why | programs).items()},
        unplaced=_shortened(unplaced),
        skipped=len(found.code.unparsable),
    )


def _mentions_tensorflow(found: Sources) -> bool:
    if any(map(uses_tensorflow, found.code.main)):
        return True
    for file in found.declared.files:
        if tensorflow_needs(file) or any(_implies_tensorflow(need.name) for need in file.needs):
            return True
    modules = {one.module.partition(".")[0] for file in found.code.main for one in file.imports}
    return any(map(_implies_tensorflow, modules - found.own_modules.anywhere))


def _implies_tensorflow(name: str) -> bool:
    return name.replace("_", "-").partition("-")[0] in ("tensorflow", "keras", "tf", "tflearn")


def _asks_for_tf_keras(found: Sources) -> str | None:
    for file in found.declared.leading:
        if any(need.name == "tf-keras" and not need.optional for need in file.needs):
            return f"{file.source} asks for tf-keras"
    for usage in found.code.main:
        for one in usage.imports:
            if one.module.partition(".")[0] == "tf_keras":
                return f"{usage.path}:{one.line} imports tf_keras"
    return None


def _place_keras(found: Sources, names: Names, releases: tuple[str, ...], chosen: packages.Packages) -> dict[str, str]:
    """Give `keras` the limit that suits each release, and put the first release's among the packages."""
    why = chosen.why.pop("keras", None) or _imports_keras(found)
    chosen.requirements.pop("keras", None)
    if why is None:
        return {}
    needs = [need for file in found.declared.files for need in file.needs if need.name == "keras" and need.specifier]
    declared = needs[0] if needs else None
    by_release = {minor(one): keras.requirement(minor(one), declared, names, found.history) for one in releases}
    if first := by_release[minor(releases[0])]:
        chosen.requirements["keras"] = first
        chosen.why["keras"] = why
    return {one: requirement for one, requirement in by_release.items() if requirement}


def _imports_keras(found: Sources) -> str | None:
    """An import inside a function counts only where the code has no other way to Keras."""
    sites = [(file.path, one) for file in found.code.main for one in file.imports]
    has_tf_keras = any(one.module.startswith("tensorflow.keras") for _, one in sites)
    for path, one in sites:
        if one.module.partition(".")[0] == "keras" and not (has_tf_keras and (one.is_nested or one.is_guarded)):
            return f"{path}:{one.line} imports keras"
    return None


def _printable(text: str) -> str:
    """Other people's files and file names can hold credentials and a terminal's control codes."""
    return "".join(character if character.isprintable() else "?" for character in redact(text[:2000]))


def _shortened(lines: list[str]) -> tuple[str, ...]:
    lines = list(dict.fromkeys(lines))
    if len(lines) > UNPLACED_LIMIT:
        lines = [*lines[:UNPLACED_LIMIT], f"and {len(lines) - UNPLACED_LIMIT} more; the list ends at {UNPLACED_LIMIT}"]
    return tuple(map(_printable, lines))
