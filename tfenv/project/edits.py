"""The changes that `add` and `drop` make to a team file."""

from __future__ import annotations

import operator
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from tfenv import progress
from tfenv.catalog import distributions
from tfenv.credentials import redact
from tfenv.errors import InputError
from tfenv.locks.model import Lock
from tfenv.locks.package import Package
from tfenv.project import lockset
from tfenv.project.draft import Draft
from tfenv.project.search import PYPROJECT
from tfenv.project.team import Team
from tfenv.resolve import fleet
from tfenv.spec import requirement, values
from tfenv.spec.change import Change
from tfenv.spec.request import Request
from tfenv.spec.requirement import Requirement
from tfenv.target.model import Target
from tfenv.variables import expand
from tfenv.wording import suggestion


def name_machines(draft: Draft, targets: Sequence[Target], *, cpu: bool) -> None:
    """A new project is locked for the GPUs that it starts on. With none, it is locked for a current machine."""
    if cpu:
        return
    known = [target for target in targets if target.driver or target.gpus]
    for number, target in enumerate(known, start=1):
        table = {
            "platform": target.platform,
            "driver": target.driver,
            "gpus": sorted({gpu.kind for gpu in target.gpus}),
            "wsl": target.wsl,
        }
        draft.set_target(target.name or f"machine-{number}", {key: value for key, value in table.items() if value})


def describe(draft: Draft, request: Request, lock: Lock, evidence: Mapping[str, str]) -> None:
    """Fill a new team file with what was inferred, each choice with its evidence."""
    if request.tf and not request.tf_wheel:
        draft.set("tf", request.tf, comment=_reason(request.tf, evidence.get("tensorflow")))
    draft.set("python", lock.choice.python)
    apply_settings(draft, replace(request, tf=None, python=None, as_of=None))
    if request.allow_unsupported:
        draft.set("allow-unsupported", True)
    if request.as_of:
        draft.set("as-of", request.as_of, comment=_reason(request.as_of, evidence.get("as-of")))
    held = {package.name for package in lock.packages}
    lists = {
        "packages": request.packages,
        "conda": request.conda,
        "constraints": [line for line in request.constraints if requirement.parse(line).name in held],
        "overrides": request.overrides,
        "imports": request.imports,
    }
    for key, lines in lists.items():
        if lines:
            draft.set(key, [_without_login(line) for line in lines])


def _reason(value: str, evidence: str | None) -> str | None:
    """Evidence starts with the value that it is for, which is worth repeating only if another was taken."""
    return evidence and evidence.removeprefix(f"{value}: ")


def apply_settings(draft: Draft, settings: Request) -> None:
    keys = {
        "tf": settings.tf_as_given,
        "runtime": settings.runtime,
        "python": settings.python,
        "keras": settings.keras,
        "cpu": settings.cpu,
        "as-of": settings.as_of,
        "backend": None if settings.backend == "auto" else settings.backend,
    }
    if settings.tf_wheel:
        keys["tf-wheel"] = _without_login(requirement.rebased(settings.tf_wheel, settings.root, draft.path.parent))
    for key, value in keys.items():
        if value:
            draft.set(key, value)
    for key, places in (("indexes", settings.indexes), ("channels", settings.channels)):
        for place in places:
            line = _without_login(requirement.rebased(place, settings.root, draft.path.parent))
            draft.put(key, line, partial(operator.eq, line))


def apply_change(draft: Draft, change: Change) -> None:
    """Only its settings."""
    for key, value in change.settings.items():
        if value:
            draft.set(key.replace("_", "-"), value)
        else:
            draft.remove(key.replace("_", "-"))


def replace_limit(draft: Draft, team: Team, wanted: Requirement) -> None:
    """Where the team file limits that package, in any group, the new limit takes the place of the old."""
    if not wanted.specifier:
        return
    if draft.take("constraints", lambda line: requirement.parse(expand(line)).name == wanted.name):
        progress.say(f"Taking {wanted.name} out of the constraints")
    for group in (None, *team.request.groups):
        listed = (requirement.parse(expand(line)) for line in draft.lines("packages", group=group))
        if any(line.name == wanted.name and line.specifier for line in listed):
            add(draft, wanted, group)


def apply_difference(draft: Draft, old: Request, new: Request) -> None:
    """What the rules have made of the team file's own request."""
    apply_change(draft, Change.between(old, new))
    for key in ("packages", "constraints"):
        draft.take(key, partial(_is_among, set(getattr(old, key)) - set(getattr(new, key))))
    for line in sorted(set(new.packages) - set(old.packages)):
        add(draft, requirement.parse(line), None)
    for spec in sorted(set(new.conda) - set(old.conda)):
        add_conda(draft, spec)


def add(draft: Draft, wanted: Requirement, group: str | None) -> None:
    if distributions.is_tensorflow(wanted.name) and not wanted.marker:
        apply_settings(draft, Request(packages=(str(wanted),)))
        return

    listed = {}
    for line in draft.lines("packages", group=group):
        other = requirement.parse(expand(line))
        same_place = wanted.place is not None and _where(other) == _where(wanted)
        if same_place or (wanted.name is not None and other.name == wanted.name):
            listed[line] = other
    meant = [line for line, other in listed.items() if other.marker == wanted.marker]
    if not (meant or wanted.marker):
        meant = list(listed)
    if not meant:
        draft.put("packages", _without_login(wanted.line), lambda _: False, group=group)
    for line in meant:
        _update(draft, line, wanted, group)


def _is_among(lines: set[str], written: str) -> bool:
    return str(requirement.parse(expand(written))) in lines


def _update(draft: Draft, line: str, wanted: Requirement, group: str | None) -> None:
    old = requirement.parse(expand(line))
    merged = _merged(old, wanted)
    if merged == old:
        progress.say(f"Keeping {line}, as {draft.path.name} has it")
        return
    keeps_source = (merged.place, merged.specifier) == (old.place, old.specifier)
    if keeps_source and expand(line) != line:
        message = f"{line} holds a variable, which tfenv would have to fill in to change the line"
        raise InputError("bad-usage", message, hints=[f"edit {draft.path}, and run `tfenv lock`"])
    new = _without_login(merged.line)
    progress.say(f"Changing {line} to {new}")
    draft.put("packages", new, lambda other: other in (line, new), group=group)


def _merged(old: Requirement, new: Requirement) -> Requirement:
    """What the new requirement leaves unsaid stays as the team file has it."""
    kept = replace(old, name=new.name or old.name, extras=tuple(sorted({*old.extras, *new.extras})))
    if _is_same_source(old, new):
        return replace(kept, editable=new.editable, hashes=new.hashes or old.hashes)
    if new.place is None and (not new.specifier or new.specifier == old.specifier):
        return replace(kept, hashes=new.hashes or old.hashes)
    return replace(new, name=kept.name, extras=kept.extras, marker=old.marker)


def _is_same_source(old: Requirement, new: Requirement) -> bool:
    """A repository's branch or tag is a pin too."""
    if old.place is None or new.place is None or _where(old) != _where(new):
        return False
    if new.is_git:
        return new.repository()[1] in (None, old.repository()[1])
    return old.subdirectory == new.subdirectory


def add_conda(draft: Draft, spec: str) -> None:
    spec = values.conda_spec(spec)
    name = values.conda_name(spec)
    listed = [line for line in draft.lines("conda") if values.conda_name(line) == name]
    if listed and spec == name:
        progress.say(f"Keeping {listed[0]}, as {draft.path.name} has it")
    else:
        draft.put("conda", spec, lambda line: line in listed)


def drop(draft: Draft, team: Team, text: str, *, here: Path, group: str | None, conda: bool) -> None:
    """`text` is a package's name, or its place. The locks say which package an unnamed place holds."""
    wanted = requirement.parse(text).rebased(here, team.root)
    if distributions.is_tensorflow(wanted.name):
        hint = "`tfenv remove` deletes the environment"
        raise InputError("bad-usage", "TensorFlow itself cannot be dropped", hints=[hint])
    locked = _locked(team, wanted.name)
    places = {(package.url or "", package.source.subdirectory) for package in locked if package.source}
    if wanted.place:
        places.add(_where(wanted))

    def same(line: str) -> bool:
        other = requirement.parse(expand(line))
        same_name = other.name is not None and other.name == wanted.name
        return same_name or (other.place is not None and _where(other) in places)

    lists = [name for name in (None, *team.request.groups) if group in (None, name) and not conda]
    taken = [draft.take("packages", same, group=name) for name in lists]
    if conda or not (group or any(taken)):
        taken.append(draft.take("conda", lambda line: values.conda_name(line) == values.conda_name(text)))
    if not any(taken):
        is_included = None in lists and any(map(same, team.request.packages))
        hints = _where_it_is(team) if is_included else _near_misses(team, wanted.name or text, bool(locked))
        where = f"the group {group}" if group else team.path
        raise InputError("bad-usage", f"{where} does not list {wanted.name or wanted}", hints=hints)


def _locked(team: Team, name: str | None) -> list[Package]:
    stored = [item for platform in fleet.by_platform(team.machines) for item in lockset.read(team.locks, platform)]
    return [package for item in stored for package in item.lock.rebased(team.root).packages if package.name == name]


def _where_it_is(team: Team) -> list[str]:
    sources = list(map(str, team.request.files))
    if (team.root / PYPROJECT).is_file():
        sources.append(str(team.root / PYPROJECT))
    return [f"it comes from {' or '.join(dict.fromkeys(sources))}: take it out there, and run `tfenv lock`"]


def _near_misses(team: Team, name: str, is_locked: bool) -> list[str]:
    names = [item.name for item in team.request.wanted() if item.name]
    names += map(values.conda_name, team.request.conda)
    hints = suggestion(name, [other for other in names if other != name])
    if is_locked:
        hints.append("it is in the lock only because something else asks for it")
    return hints


def _where(wanted: Requirement) -> tuple[str, str | None]:
    """A place, apart from its login and its branch."""
    if wanted.is_git:
        return wanted.repository()[0], wanted.subdirectory
    path = Path(wanted.place or "", wanted.subdirectory or "")
    if wanted.subdirectory and (wanted.place or "").startswith("."):
        return requirement.location(str(path)), None
    return redact(wanted.place or ""), wanted.subdirectory


def _without_login(line: str) -> str:
    if "${" in line or redact(line) == line:
        return line
    progress.warn(f"the login for {redact(line)} is not written down; keep it in netrc, or write it as ${{VARIABLE}}")
    return redact(line)
