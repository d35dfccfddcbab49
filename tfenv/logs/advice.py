"""Asks the resolver for the environment that cures a fault, as near as can be to the one that the log came from."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import product

from packaging.specifiers import SpecifierSet

from tfenv.catalog import api_names, companions, recipes
from tfenv.dotted import numbers
from tfenv.errors import InputError
from tfenv.logs.causes import Cure
from tfenv.logs.setting import Setting, companion_names, releases_within
from tfenv.resolve import alternatives, fleet
from tfenv.resolve.fleet import Machine
from tfenv.resolve.plan import Plan
from tfenv.resolve.resolver import choose
from tfenv.spec import requirement
from tfenv.spec.change import Change
from tfenv.spec.request import Request
from tfenv.target.model import Target
from tfenv.wording import command_line, some, span


@dataclass(frozen=True)
class Project:
    """The project that the user is in, which the advice then changes."""

    request: Request
    machines: tuple[Machine, ...]


@dataclass(frozen=True)
class Advice:
    command: str | None = None
    remark: str = ""


def advise(cure: Cure, setting: Setting, project: Project | None, *, for_gpu: bool) -> Advice:
    """`for_gpu`: the fault is that the GPU does not work, so doing without it is no cure."""
    machines = _machines(cure, setting, project)
    targets = [machine.target for machine in machines]
    base = machines[0].request.on(targets[0].platform)
    setting = _narrowed(setting, cure, _plan(base, targets) if project else None)
    if _follows_a_companion(cure, setting, targets[0].platform):
        cure = replace(cure, solver_chooses=True)  # Only the index knows how far behind TensorFlow a companion is.
    if for_gpu:
        base = replace(base, cpu=False)
    plan = next(_plans(cure, setting, base, targets, for_gpu), None)
    if plan is None:
        return Advice(remark="tfenv can build no release that cures this for that machine and those packages.")
    asked = machines[0].request
    remark = _remark(plan, cure, setting, asked)
    if project is None:
        return Advice(_create(plan, cure, setting), remark)
    if asked.tf != project.request.tf and plan.choice.release not in releases_within(asked.tf or ""):
        edit = f'In the team file, set tf = "{plan.choice.release}" for the target {machines[0].name}'
        return Advice(remark=f"{remark} {edit}, and run `tfenv lock`.".strip())
    if asked.files and asked.tf and plan.choice.release not in releases_within(asked.tf):
        remark += f" If {some(file.name for file in asked.files)} pins TensorFlow, change that line first."
    commands = _edits(plan, cure, setting, asked)
    remark += "".join(f" First run `{command}`." for command in commands[:-1])
    return Advice(commands[-1], remark.strip())


def _narrowed(setting: Setting, cure: Cure, own: Plan | None) -> Setting:
    """With what the fault, and then the project's own plan, say of the log's release."""
    if suspects := cure.lacking or _broken_by(cure.breaks, setting.releases):
        setting = replace(setting, releases=suspects)
    if own and own.choice.release in setting.releases:
        return replace(setting, releases=(own.choice.release,), python=own.choice.python)
    return setting


def _follows_a_companion(cure: Cure, setting: Setting, platform: str) -> bool:
    newest = recipes.releases()[-1]
    is_unknown = setting.release is None and setting.releases[-1] == newest
    if cure.releases or cure.keras or not (is_unknown or cure.newest):
        return False
    following = [item for name, item in companions.of(newest).items() if name in cure.packages and item.limit]
    return bool(following) and not any(platform in item.wheels_end for item in following)


def _machines(cure: Cure, setting: Setting, project: Project | None) -> list[Machine]:
    """The project's machines that the log can be from and that share one request; else the one that the log shows."""
    target = Target(platform=cure.platform) if cure.platform else setting.target
    if project is None:
        return [Machine(target, Request(cpu=setting.cpu))]
    alike = fleet.by_request(machine for machine in project.machines if machine.target.platform == target.platform)
    for group in alike:
        if (plan := _plan(group[0].request, fleet.targets_of(group))) and plan.choice.release in setting.releases:
            return group
    return alike[0][:1] if alike else [Machine(target, project.request)]


def _broken_by(version: str | None, releases: tuple[str, ...]) -> tuple[str, ...]:
    name, _, number = (version or "").partition("==")
    pins = {release: recipes.recipe(release).pins.get(name) for release in releases}
    broken = [release for release, pin in pins.items() if pin and not SpecifierSet(pin.limit).contains(number)]
    return tuple(broken)


def _plan(request: Request, targets: Sequence[Target]) -> Plan | None:
    try:
        outcome = choose(request, targets)
    except InputError:
        return None
    return outcome if isinstance(outcome, Plan) else None


def _plans(cure: Cure, setting: Setting, base: Request, targets: Sequence[Target], for_gpu: bool) -> Iterator[Plan]:
    packages = (*_kept(base, cure), *_wanted(cure, setting))
    conda = tuple(dict.fromkeys([*base.conda, *cure.conda]))
    base = replace(base, tf=None, python=None, keras=None, tensorflow_lines=(), packages=packages, conda=conda)
    python = None if cure.newest else setting.python
    if for_gpu and setting.told and not (cure.releases or cure.tf or cure.newest):
        nearest = alternatives.nearest(replace(base, tf=setting.releases[-1], python=python), targets)
        tries = [(nearest.tf or "", nearest.python, False)] if nearest else []
    else:
        tries = _tries(cure, setting, base, targets[0].platform, for_gpu)
    for release, python, cpu in tries:
        request = replace(base, tf=release, python=python, cpu=base.cpu or cpu, keras=_keras(cure, setting, release))
        plan = _plan(request, targets)
        if plan and not (cure.python and numbers(plan.choice.python) > numbers(cure.python)):
            yield plan


def _tries(
    cure: Cure, setting: Setting, base: Request, platform: str, for_gpu: bool
) -> list[tuple[str, str | None, bool]]:
    """Each is a release, a Python, and whether to do without the GPU."""
    names = {item.name for item in base.wanted()}
    releases = [release for release in _releases(cure, setting) if _has_wheels(names, release, platform)]
    own = [] if cure.newest else [release for release in releases if release in setting.releases]
    pythons = list(dict.fromkeys([None if cure.newest else setting.python, None, cure.python]))
    cpus = [False] if for_gpu else [False, True]
    # Keeping the release matters most, then the Python. Another release should be near, even with no GPU.
    tries = [(release, python, cpu) for python, cpu, release in product(pythons, cpus, own)]
    return tries + [(release, python, cpu) for python, release, cpu in product(pythons, releases, cpus)]


def _kept(base: Request, cure: Cure) -> Iterator[str]:
    """The project's packages, but for the pins that the cure replaces, and companions', which follow the release."""
    replaced = {*(requirement.parse(line).name for line in cure.packages), *cure.without}
    for item in map(requirement.parse, base.packages):
        if item.place or item.name is None:
            yield str(item)
        elif item.name not in replaced:
            yield item.name if item.name in companion_names() else str(item)


def _wanted(cure: Cure, setting: Setting) -> list[str]:
    named = {*(requirement.parse(line).name for line in cure.packages), *cure.without}
    return [*cure.packages, *(name for name in setting.packages if name not in named)]


def _releases(cure: Cure, setting: Setting) -> list[str]:
    """Those that cure the fault: the log's own first, then the nearest to them. Of two equally near, the newer."""
    known = recipes.releases()
    allowed = list(known if cure.releases is None else cure.releases)
    if cure.tf:
        allowed = [release for release in allowed if release in releases_within(cure.tf)]
    redirects = setting.only_tf_keras or cure.solver_chooses or "tf-keras" in cure.packages
    if cure.keras == "3" or (cure.keras == "2" and not redirects):
        allowed = [release for release in allowed if api_names.has_keras_3(release) == (cure.keras == "3")]
    own = [known.index(release) for release in setting.releases]

    def distance(release: str) -> tuple[bool, int, int]:
        place = known.index(release)
        # Code that needs a newer release than the log's may well need more of it than the one name that failed.
        crosses = not cure.newest and numbers(release)[0] != numbers(setting.releases[-1])[0]
        if cure.newest or place > own[-1]:
            return crosses, 1, -place
        return crosses, min(abs(place - other) for other in own), -place

    return sorted(allowed, key=distance)


def _has_wheels(names: set[str | None], release: str, platform: str) -> bool:
    ends = [item.wheels_end.get(platform) for name, item in companions.of(release).items() if name in names]
    return all(numbers(release) <= numbers(end) for end in ends if end)


def _keras(cure: Cure, setting: Setting, release: str) -> str | None:
    """Code that ran on Keras 2 keeps it when the release moves past it."""
    had_keras_2 = not api_names.has_keras_3(setting.releases[-1]) and cure.keras != "3"
    needs_2 = cure.keras == "2" or (had_keras_2 and not (cure.releases and api_names.has_keras_3(cure.releases[0])))
    return "2" if needs_2 and api_names.has_keras_3(release) else None


def _spelt(plan: Plan, cure: Cure) -> list[str]:
    """The plan's packages, each companion with the version for the release."""
    known = companions.of(plan.choice.release)
    lines = []
    for item in map(requirement.parse, plan.request.packages):
        companion = known.get(item.name or "")
        if companion is None or item.specifier or item.place or cure.solver_chooses:
            lines.append(str(item))
        elif not (plan.choice.legacy_keras and item.name == "tf-keras"):
            lines.append(companion.name + (companion.limit or ""))
    return lines


def _create(plan: Plan, cure: Cure, setting: Setting) -> str:
    request = replace(plan.request, packages=tuple(_spelt(plan, cure)))
    if request.python == plan.choice.recipe.python:
        request = replace(request, python=None)
    if cure.solver_chooses:
        request = replace(request, tf=cure.tf)
    gpus = () if request.cpu or cure.platform else setting.target.gpus
    return command_line("tfenv", "create", *request.flags(), *(word for gpu in gpus for word in ("--gpu", gpu.kind)))


def _edits(plan: Plan, cure: Cure, setting: Setting, team: Request) -> list[str]:
    """Only what differs from the team file. If nothing does, the environment has strayed from it, or was not used."""
    before = _plan(team, plan.targets)
    moves = before is None or before.choice.release != plan.choice.release
    change = Change(
        add=tuple(_new_lines(plan, cure, setting, team, moves)), settings=_settings(plan, cure, team, moves)
    )
    edits = [
        (["drop"], [item.name for item in team.wanted() if item.name and item.name in cure.without]),
        (["add"], change.add_arguments()),
        (["add", "--conda"], [name for name in cure.conda if name not in team.conda]),
    ]
    return [command_line("tfenv", *verb, *words) for verb, words in edits if words] or ["tfenv create"]


def _new_lines(plan: Plan, cure: Cure, setting: Setting, team: Request, moves: bool) -> Iterator[str]:
    concerned = {requirement.parse(line).name for line in _wanted(cure, setting)}
    listed = {item.name: item for item in team.wanted()}
    for line in _spelt(plan, cure):
        name = requirement.parse(line).name
        was = listed.get(name)
        if was is None:
            is_needed = name in concerned
        elif was.specifier:
            is_needed = name in concerned or moves
        else:
            is_needed = line in cure.packages
        if is_needed and str(was) != line:
            yield line


def _settings(plan: Plan, cure: Cure, team: Request, moves: bool) -> dict[str, object]:
    choice = plan.choice
    settings: dict[str, object] = {}
    if moves:
        settings["tf"] = cure.tf if cure.solver_chooses and cure.tf else choice.release
    is_capped = cure.python is not None and choice.python != choice.recipe.python
    if team.python != choice.python and (team.python or is_capped):
        settings["python"] = choice.python
    if (choice.legacy_keras and team.keras != "2") or (team.keras == "3" and not api_names.has_keras_3(choice.release)):
        settings["keras"] = "2"
    elif team.keras == "2" and (cure.keras == "3" or (cure.releases and api_names.has_keras_3(cure.releases[0]))):
        settings["keras"] = "3"
    if plan.request.cpu and not team.cpu:
        settings["cpu"] = True
    return settings


def _remark(plan: Plan, cure: Cure, setting: Setting, asked: Request) -> str:
    release = plan.choice.release
    remarks = []
    is_free = not (cure.releases or cure.tf or cure.newest or cure.solver_chooses or cure.keras)
    if is_free and release not in setting.releases:
        remarks.append(f"The nearest release that tfenv can build for this is {release}.")
    elif is_free and setting.release is None:
        among = f"which of {span(setting.releases)} it is" if setting.told else "its release"
        remarks.append(
            f"The log does not show {among}, so the command takes {release}: change --tf if you need another."
        )
    if plan.request.cpu and not asked.cpu:
        remarks.append(f"tfenv cannot build {release} for that machine's GPU, so this is for the CPU.")
    return " ".join(remarks)
