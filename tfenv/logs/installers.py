"""Clues from pip, uv, Poetry and conda: a version that the index does not offer, or requirements that conflict."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from packaging.specifiers import InvalidSpecifier, SpecifierSet
from packaging.utils import canonicalize_name

from tfenv.catalog import api_names, companions, distributions, import_names, recipes
from tfenv.dotted import minor, numbers
from tfenv.errors import InputError
from tfenv.logs.causes import LIKELY, POSSIBLE, SURE, Clue, Cure, clue
from tfenv.logs.logscan import Found, Search
from tfenv.logs.setting import Setting, companion_names, pythons_of, releases_within
from tfenv.resolve import metal
from tfenv.wording import some, span

_NAME = r"([a-z][\w-]{0,60})(?:\[[\w, -]{0,60}\])?"
_VERSION = r"(\d[\w.+]{0,30})"
_LIMITS = r"((?:(?:,| and )?(?:[<>]=?|[=!~]=)\d[\w.*+]{0,30}){0,8})"
_POETRY_PACKAGE = r"([a-z][\w-]{0,60})(?:\[[\w,-]{0,60}\])? \(([\d<>=!^~][^()]{0,400})\)"
_CONDA_LIMIT = r"([<>=!~]{0,2}\d[\w.*<>=!,]{0,60})"
_CONDA_SPEC = rf"([a-z][\w-]{{0,60}})(?:(?: |(?=[<>=])){_CONDA_LIMIT}| =\*)?(?: \*)?"
SEARCHES = {
    "not-offered": Search(
        "couldnotfindaversion",
        rf"couldnotfindaversionthatsatisfiestherequirement{_NAME}((?:,?(?:[<>]=?|[=!~]=)[\d.*]{{1,20}}){{0,8}})"
        r"(?:.{0,300}?\(fromversions:([\w.,]{0,3000}))?",
    ),
    "no-match": Search("nomatchingdistribution", rf"no matching distribution found for {_NAME}{_LIMITS}", spaced=True),
    "no-candidate": Search(
        "installationcandidates", rf"installation candidates for {_NAME} \({_VERSION}\)", spaced=True
    ),
    "no-abi": Search("nowheelswithamatching", rf"{_NAME}{_LIMITS} ha(?:s|ve) no wheels with a matching", spaced=True),
    "no-wheel": Search(
        "sourcedistributionorwheel",
        rf"distribution '{_NAME}{_LIMITS} @ [^']{{1,300}}' can't be installed because it doesn't have a",
        spaced=True,
    ),
    "source": Search(
        ".tar.gz|.zip", rf"(?:cached|downloading) (?:\S{{0,300}}/)?{_NAME}-{_VERSION}\.(?:tar\.gz|zip)", spaced=True
    ),
    "unbuilt": Search(
        "wheel|errorcode",
        r"(?:failed building wheel for |could not build wheels for |"
        rf"error code 1 in \S{{1,200}}pip-(?:build|install)-\w+[/\\]){_NAME}",
        spaced=True,
    ),
    "requested": Search("theuserrequested", rf"the user requested {_NAME}{_LIMITS}", spaced=True),
    "depends": Search(
        "dependson",
        rf"(?<![\w-]){_NAME}(?: |==){_VERSION} depends on {_NAME}(?:{{[^}}]{{0,80}}}})?{_LIMITS}",
        spaced=True,
    ),
    "broken": Search(
        "butyou",
        rf"(?<![\w-]){_NAME} {_VERSION} (?:requires|has requirement) {_NAME}{_LIMITS}(?:;.{{0,200}}?)?, "
        rf"but you(?:'ll)? have [\w.-]+ {_VERSION}",
        spaced=True,
    ),
    # Poetry gives a version for a package that asks, and none for the project itself.
    "poetry-asked": Search(
        "dependson",
        rf"(?<![\w-])(?!which )[\w-]{{1,60}} depends on (?:both )?{_POETRY_PACKAGE}"
        rf"(?: and {_POETRY_PACKAGE}, version solving)?",
        spaced=True,
    ),
    "conda-asked": Search(
        "installable|isrequested",
        rf"[\u2500-] {_CONDA_SPEC} is (?:requested|installable|not installable|uninstallable)",
        spaced=True,
    ),
    # The classic solver heads each chain with a request, and before that it listed them.
    "conda-chain": Search(
        "unsatisfiableerror",
        rf"(?<!-> )(?<![\w.'=<>-])([a-z][\w-]{{0,60}})(?:(?=[<>=]){_CONDA_LIMIT})?(?= -> )",
        spaced=True,
    ),
    "conda-listed": Search("inconflict:|eachother:", rf"(?<= )- {_CONDA_SPEC}(?= |$)", spaced=True),
    "conda-needs": Search(
        "libmamba|environmentspecs",
        rf"(?:requires|would require) (?:\u2514\u2500 )?tensorflow(?:-gpu|-cpu)? {_CONDA_LIMIT}",
        spaced=True,
    ),
}
_NO_CONFLICT_WITHOUT = ("The conflict is caused by", "conflicting dependencies", "No solution found when resolving")
SEARCHES |= {text: Search.for_text(text) for text in _NO_CONFLICT_WITHOUT}


def clues(found: Found, setting: Setting) -> Iterator[Clue]:
    yield from _not_offered(found, setting)
    if any(text in found for text in _NO_CONFLICT_WITHOUT):
        yield from _conflict(found)
    yield from _broken(found)


def _not_offered(found: Found, setting: Setting) -> Iterator[Clue]:
    absent = [(*groups, line) for groups, line in found.each("not-offered")]
    if not absent:  # pip says it twice, and only the first time lists the versions.
        absent = [(*groups, "", line) for groups, line in found.each("no-match", "no-abi", "no-wheel")]
    absent += [(name, f"=={version}", "", line) for (name, version), line in found.each("no-candidate")]
    for name, limit, listed, line in absent:
        name = canonicalize_name(name)
        offered = [version for version in listed.split(",") if re.fullmatch(r"\d{1,4}(\.\d{1,4}){1,3}", version)]
        if name in ("tensorflow", "tensorflow-cpu", "tensorflow-gpu", "tensorflow-macos"):
            yield from _no_tensorflow(_tidy(limit), offered, line, setting)
        elif name.startswith("tf-nightly"):
            yield clue("no-such-release", LIKELY, line, note="The index keeps only recent nightly builds.")
        elif name in companion_names() or name.startswith(("tensorflow-", "tf-", "tensorboard", "keras-")):
            yield _no_companion(name, _tidy(limit), offered, line)
        elif instead := import_names.replacement(name):
            note = f"What you want is published as {instead}."
            yield clue("companion-no-wheel", LIKELY, line, note=note, cure=Cure(packages=(instead,)))
        elif name in import_names.known_packages():
            note = f"Here that is {name}{_tidy(limit)}. `tfenv create FILE` chooses a Python that suits a file's pins."
            yield clue("companion-no-wheel", LIKELY, line, note=note, cure=None)


def _no_tensorflow(limit: str, offered: list[str], line: str, setting: Setting) -> Iterator[Clue]:
    wanted = _releases_for(limit)
    if not wanted:
        near = tuple(release for release in recipes.releases() if release == minor(limit.lstrip("=~<>")))
        yield clue("no-such-release", LIKELY, line, cure=Cure(releases=near or None))
        return
    cure = Cure(releases=wanted)
    seen = {minor(version) for version in offered} & set(recipes.releases())
    supported = set().union(*map(pythons_of, wanted))
    pythons = _possible_pythons(setting, seen)
    ordered = sorted(supported, key=numbers)
    note = f"TensorFlow {span(wanted)} has wheels for Python {ordered[0]} to {ordered[-1]}." if limit else ""
    if seen and pythons & supported and max(map(numbers, seen)) < numbers(wanted[0]):
        # A Python for which the last release on offer was also the last one made explains it as well.
        may_be_python = not pythons <= supported
        yield clue("python-unsupported", LIKELY + 5 if may_be_python else POSSIBLE, line, note=note, cure=cure)
        note = f"pip sees nothing after {offered[-1]}."
        yield clue("pip-too-old", LIKELY if may_be_python else LIKELY + 10, line, note=note, cure=cure)
    elif (pythons and not pythons & supported) or (seen and min(map(numbers, seen)) > numbers(wanted[-1])):
        yield clue("python-unsupported", SURE, line, note=note, cure=cure)
    else:
        yield clue("python-unsupported", LIKELY + 5, line, note=note, cure=cure)
        yield clue("pip-too-old", POSSIBLE, line, cure=cure)


def _possible_pythons(setting: Setting, offered: set[str]) -> set[str]:
    """pip lists the releases that it could install, which gives away the Python."""
    if setting.python:
        return {setting.python}
    pythons = set.intersection(*map(pythons_of, offered)) if offered else set()
    return {python for python in pythons if numbers(python) >= (3, 5)} or pythons


def _no_companion(name: str, limit: str, offered: list[str], line: str) -> Clue:
    if name not in companion_names():
        # The rest come with TensorFlow or, like Apple's plug-in, are matched by the resolver.
        cure = Cure(packages=(name,), platform=metal.PLATFORM) if name == metal.PLUGIN else None
        if import_names.is_loaded_by_tensorflow(name) or name in import_names.indirect():
            cure = Cure()
        return clue("companion-no-wheel", LIKELY, line, cure=cure)
    limits = {release: companions.of(release)[name].limit for release in recipes.releases()}
    served = {release: SpecifierSet(limit) for release, limit in limits.items() if limit}
    if fitting := [release for release, allowed in served.items() if any(map(allowed.contains, offered))]:
        note = f"The newest {name} on offer there is {offered[-1]}, for TensorFlow {fitting[-1]}."
        if numbers(offered[0]) > numbers(limit.lstrip("=~<>") or "0") > (0,):
            note = f"The oldest {name} on offer for this Python is {offered[0]}."
        return clue("companion-no-wheel", SURE, line, note=note, cure=Cure(releases=tuple(fitting), packages=(name,)))
    return clue("companion-no-wheel", LIKELY + 10, line, cure=Cure(packages=(name,), newest=True))


@dataclass(frozen=True)
class _Demand:
    """What a package, or the user, asks of another."""

    asker: str | None
    version: str
    name: str
    limit: str
    evidence: str

    def __str__(self) -> str:
        who = f"{self.asker} {self.version} needs" if self.asker else "you ask for"
        return f"{who} {self.name}{self.limit}"


def cured(clues: Sequence[Clue], found: Found, setting: Setting) -> Iterator[Clue]:
    """The clues, with a cure for a failed build, and for a conflict of Poetry's or conda's that TensorFlow is in."""
    for item in clues:
        if item.cause == "requirements-conflict" and item.fatal and item.weight < SURE and item.cure is None:
            yield _keeping_tensorflow(item, found)
        elif item.cause == "pip-install-failed" and item.cure and item.cure.solver_chooses:
            yield _unbuilt(item, found, setting)
        else:
            yield item


def _unbuilt(failed: Clue, found: Found, setting: Setting) -> Clue:
    """The log's Python is left out of the command, since another may have the wheel."""
    sources = {canonicalize_name(name): version for (name, version), _ in found.each("source")}
    names = [*map(canonicalize_name, found.words("unbuilt")), *reversed(sources)]
    if not names or distributions.is_tensorflow(names[0]):
        return replace(failed, cure=Cure())
    name = names[0]
    if instead := import_names.replacement(name):
        return replace(failed, fix=f"What you want is published as {instead}.", cure=Cure(packages=(instead,)))
    line = name + (_tidy(f"=={sources[name]}") if name in sources else "")
    cure = Cure(packages=(line,), tf=setting.release, solver_chooses=True, newest=True)
    return replace(failed, note=f"{failed.note} Here that is {line}.", cure=cure)


def _requests(found: Found) -> dict[str, str]:
    """What the user asked Poetry or conda for, each with its limit as pip writes it."""
    requests = {}
    for (name, limit, other, other_limit), _ in found.each("poetry-asked"):
        requests[name] = _from_poetry(limit)
        if other:
            requests[other] = _from_poetry(other_limit)
    for (name, limit), _ in found.each("conda-asked", "conda-chain", "conda-listed"):
        if not name.startswith("pin-"):
            requests[name] = requests.get(name) or _from_conda(limit)
    if not any(map(distributions.is_tensorflow, requests)):
        for limit in found.words("conda-needs"):
            requests.setdefault("tensorflow", _from_conda(limit))
    return {canonicalize_name(name): limit for name, limit in requests.items()}


def _from_poetry(limit: str) -> str:
    limit = limit.rpartition("||")[2].replace(" ", "")  # Of alternatives, the last is the newest.
    if limit.startswith("^") and numbers(limit[1:]):
        return _tidy(f">={limit[1:]},<{numbers(limit[1:])[0] + 1}")
    if re.match(r"~\d", limit):
        return _tidy(f"=={minor(limit[1:])}.*")
    return _tidy(f"=={limit}" if limit[:1].isdigit() else limit)


def _from_conda(limit: str) -> str:
    series = re.fullmatch(r"=*(\d+(?:\.\d+)?)[\d.*]*,?", limit)
    return f"=={series[1]}.*" if series else _tidy(limit.rstrip(","))


def _keeping_tensorflow(conflict: Clue, found: Found) -> Clue:
    requests = _requests(found)
    limit = next((limit for name, limit in requests.items() if distributions.is_tensorflow(name)), None)
    if limit is None or not _releases_for(limit):
        return conflict
    cure = Cure(releases=_releases_for(limit)) if limit else Cure(solver_chooses=True)
    others = [name for name in requests if name != "python" and not distributions.is_tensorflow(name)]
    if not others:
        if "python" in requests:
            return clue("python-unsupported", LIKELY + 1, conflict.evidence, cure=cure)
        return conflict
    note = f"tensorflow{limit} does not go with the {some(others)} that was asked for."
    if "poetry-asked" not in found:  # A conda package's name may be somebody else's on the index of wheels.
        known = import_names.known_packages() | companion_names()
        others = [import_names.from_conda(name) for name in others]
        if unknown := [name for name in others if name not in known]:
            note += f" The command leaves out {some(unknown)}, which tfenv knows no wheel for."
        others = [name for name in others if name in known]
    return replace(conflict, note=note, cure=replace(cure, packages=tuple(others)))


def _conflict(found: Found) -> Iterator[Clue]:
    demands = [
        _Demand(canonicalize_name(asker), version.rstrip("."), canonicalize_name(name), _tidy(limit), line)
        for (asker, version, name, limit), line in found.each("depends")
    ]
    demands += [
        _Demand(None, "", canonicalize_name(name), _tidy(limit), line)
        for (name, limit), line in found.each("requested")
    ]
    ours = next((demand for demand in demands if distributions.is_tensorflow(demand.asker)), None)
    on_us = next((demand for demand in demands if demand.asker and distributions.is_tensorflow(demand.name)), None)
    if on_us and on_us.limit and not distributions.is_tensorflow(on_us.asker):
        cure = Cure(releases=_releases_for(on_us.limit), packages=(_pin(on_us),))
        yield clue("requirements-conflict", SURE, on_us.evidence, note=f"{on_us}: move TensorFlow.", cure=cure)
    elif ours:
        rivals = [other for other in demands if other.name == ours.name and other.limit and other.asker != ours.asker]
        yield _against_tensorflow(ours, rivals[0] if rivals else None)
    elif len(demands) > 1:
        note = f"{demands[0]}, but {demands[-1]}."
        yield clue("requirements-conflict", SURE, demands[0].evidence, note=note, cure=None)


def _against_tensorflow(ours: _Demand, rival: _Demand | None) -> Clue:
    release = minor(ours.version)
    stay = (release,) if release in recipes.releases() else None
    if rival is None:
        return clue("requirements-conflict", LIKELY, ours.evidence, note=f"{ours}.", cure=Cure(releases=stay))
    note = f"{ours}, but {rival}."
    is_movable = release in recipes.releases()[:-1]
    # Code for 1.x does not survive a move, and a companion follows TensorFlow.
    if rival.asker is None or rival.asker in companion_names() or release.startswith("1.") or not is_movable:
        moving = rival.asker or rival.name
        cure = Cure(releases=stay, packages=(moving,))
        return clue(
            "requirements-conflict", SURE, ours.evidence, note=f"{note} Let go of the pin on {moving}.", cure=cure
        )
    if _holds_back(rival, ours):  # pip has gone back through its versions, and stopped at a very old one.
        note += " A later TensorFlow is further off still: let go of both, and of the Python."
        cure = Cure(packages=(rival.asker,), solver_chooses=True, newest=True)
        return clue("requirements-conflict", SURE, ours.evidence, note=note, cure=cure)
    keras = None if api_names.has_keras_3(release) else "2"
    later = [other for other in recipes.releases() if numbers(other) > numbers(release)]
    cure = Cure(tf=f">={later[0]}", solver_chooses=True, keras=keras, packages=(_pin(rival),))
    return clue(
        "requirements-conflict", SURE, ours.evidence, note=f"{note} Let go of the pin on TensorFlow.", cure=cure
    )


def _holds_back(rival: _Demand, ours: _Demand) -> bool:
    """Whether the rival wants an older version of the package than TensorFlow takes."""
    floors = [numbers(part.version) for part in SpecifierSet(ours.limit) if part.operator in (">=", ">", "==", "~=")]
    tops = [numbers(part.version) for part in SpecifierSet(rival.limit) if part.operator in ("<=", "<", "==", "~=")]
    return bool(floors and tops) and min(tops) <= max(floors)


def _pin(demand: _Demand) -> str:
    """Another framework's version is left open, since its CUDA has to be TensorFlow's too."""
    name = demand.asker or ""
    is_open = import_names.is_other_framework(name) or name in companion_names() or not _tidy(f"=={demand.version}")
    return name if is_open else f"{name}=={demand.version.partition('+')[0]}"


def _broken(found: Found) -> Iterator[Clue]:
    """pip's warning after an install that broke what another package asks for."""
    by_package = recipes.table("causes")["packages"]
    for (asker, version, name, limit, present), line in found.each("broken"):
        asker = canonicalize_name(asker)
        name = canonicalize_name(name)
        note = f"{asker} {version} needs {name}{_tidy(limit)}, not {present}."
        if distributions.is_tensorflow(asker):
            cure = Cure(releases=_releases_for(f"=={minor(version)}.*") or None)
            yield clue(
                by_package.get(name, "requirements-conflict"), LIKELY + 1, line, note=note, cure=cure, fatal=False
            )
        elif distributions.is_tensorflow(name) and asker in companion_names():
            cure = Cure(releases=_releases_for(f"=={minor(present)}.*") or None, packages=(asker,))
            yield clue("companion-mismatch", LIKELY, line, note=note, cure=cure, fatal=False)
        else:
            yield clue("requirements-conflict", LIKELY, line, note=note, cure=None, fatal=False)


def _tidy(limit: str) -> str:
    """Empty if it is no limit that pip would take."""
    try:
        return str(SpecifierSet(limit.replace(" and ", ",").rstrip(".")))
    except InvalidSpecifier:
        return ""


def _releases_for(limit: str) -> tuple[str, ...]:
    try:
        return releases_within(limit) if limit else recipes.releases()
    except InputError:
        return ()
