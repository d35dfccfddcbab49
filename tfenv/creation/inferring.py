"""Turns what was read from somebody's code or model into requests, and the first that suits the machine into a plan."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from tfenv import progress
from tfenv.catalog import api_names, recipes
from tfenv.dotted import minor, numbers
from tfenv.errors import IncompatibleError, InputError
from tfenv.paths import StrPath
from tfenv.project import metadata, scope, search
from tfenv.project.importers.models import GRAPH_FILES
from tfenv.project.inference import Inference, indexes, infer
from tfenv.project.lookup import Lookup
from tfenv.project.team import Team
from tfenv.resolve import planner, ways_out
from tfenv.resolve.alternatives import nearest
from tfenv.resolve.plan import Plan
from tfenv.resolve.planner import RefusedError
from tfenv.resolve.resolver import matching_releases
from tfenv.resolve.rules import Finding, Severity
from tfenv.spec import requirement
from tfenv.spec.change import Change
from tfenv.spec.request import Request
from tfenv.target.model import Target
from tfenv.teams import selection
from tfenv.verification.program import Rank, Sort
from tfenv.wording import some


def plan(path: Path, options: Request, targets: Sequence[Target], lock: StrPath | None) -> Plan:
    if not starts_a_project(path, lock) and (team := team_at(path, options)):
        return selection.from_project(team, options, targets).plan
    return plans(infer(path, platform=targets[0].platform, options=options), options, targets)[0]


def starts_a_project(path: Path, lock: StrPath | None) -> bool:
    """Whether it is a folder of code with no team file. A file or a model gets an environment, but no project."""
    if lock is not None:
        raise InputError("bad-usage", "give a PATH or --lock, not both")
    return _is_code_folder(path) and search.team_file(path) is None


def team_at(path: Path, options: Request) -> Team | None:
    """The project that a folder already is. Options can repeat what its team file says, but not change it."""
    found = search.team_file(path) if _is_code_folder(path) else _as_team_file(path)
    if found is None:
        return None
    team = selection.read_team(found)
    said = team.request
    if options.latest and said.tf and matching_releases(said) == [recipes.releases()[-1]]:
        options = replace(options, latest=False)
    if (
        options.tf
        and said.tf
        and set(matching_releases(said)) <= set(matching_releases(options))
        and options.tf.count(".") < 2
    ):
        options = replace(options, tf=None)
    if replace(overridden(said, options), cpu=said.cpu, allow_unsupported=said.allow_unsupported) != said:
        hint = (
            "change the project with `tfenv add`, which takes --tf and --python too, or delete that file to start again"
        )
        raise InputError(
            "bad-usage",
            f"{found} is never rewritten, and it does not say {scope.first_option(options)} so",
            hints=[hint],
        )
    return team


def overridden(request: Request, options: Request) -> Request:
    """The request with the user's options on top. A package that they name replaces the one of that name."""
    named = {wanted.name for wanted in options.wanted() if wanted.name}
    given = [str(wanted.rebased(options.root, request.root)) for wanted in map(requirement.parse, options.packages)]

    def others(lines: Sequence[str]) -> list[str]:
        return [line for line in lines if requirement.parse(line).name not in named]

    def joined(own: Sequence[str], more: Sequence[str]) -> tuple[str, ...]:
        return tuple(dict.fromkeys([*own, *(requirement.rebased(item, options.root, request.root) for item in more)]))

    lookup = Lookup.of(options).rebased(options.root, request.root).then(Lookup.of(request))
    hashes = {key: allowed for key, allowed in request.hashes.items() if key not in named}
    return replace(
        request,
        tf=None if options.tf_wheel else options.tf or request.tf,
        latest=options.latest or request.latest,
        tf_wheel=(options.tf_wheel and requirement.rebased(options.tf_wheel, options.root, request.root))
        or request.tf_wheel,
        python=options.python or request.python,
        requires_python=None if options.python else options.requires_python or request.requires_python,
        backend=request.backend if options.backend == "auto" else options.backend,
        runtime=options.runtime or request.runtime,
        keras=options.keras or request.keras,
        cpu=options.cpu or request.cpu,
        allow_unsupported=options.allow_unsupported or request.allow_unsupported,
        as_of=options.as_of or request.as_of,
        packages=(*others(request.packages), *given),
        constraints=(*others(request.constraints), *options.constraints),
        conda=(*request.conda, *options.conda),
        channels=joined(request.channels, options.channels),
        indexes=request.indexes if set(lookup.indexes) == set(request.indexes) else lookup.indexes,
        finder=lookup.finder,
        declared_in=lookup.declared_in,
        hashes=hashes | dict(options.hashes),
    )


def plans(found: Inference, options: Request, targets: Sequence[Target]) -> list[Plan]:
    """One for each release that the code can run on and the machine too, best first. Raises if there is none."""
    try:
        return _plans(found, options, targets)
    except RefusedError as error:
        own = [finding.hint for finding in error.refused.findings if finding.hint]
        hints = dict.fromkeys([*own, *_ways_out(found, error.refused.request, options, targets)])
        message = f"{error.message}; the code suits {found.evidence['tensorflow']}"
        raise IncompatibleError(error.cause, message, found=error.found, hints=hints) from None


def _plans(found: Inference, options: Request, targets: Sequence[Target]) -> list[Plan]:
    usable = []
    refusal = None
    if options.latest:
        options = replace(options, tf=planner.resolve(options, targets).choice.release, latest=False)
    if found.tf_wheels and not (options.tf or options.tf_wheel):
        return _with_its_wheel(found, options, targets)
    if options.tf_wheel:
        found = replace(found, releases=found.releases[:1])
    for release in [options.tf] if options.tf else found.releases:
        try:
            usable.append(_plan(found, release, options, targets))
        except IncompatibleError as error:
            refusal = refusal or error
    if refusal and not usable:
        raise refusal
    # With no driver, a build that links it cannot even be imported.
    if not all(target.driver for target in targets):
        usable.sort(key=lambda plan: bool(plan.choice.cuda and plan.choice.recipe.links_driver))
    if refusal and not options.tf and usable[0].choice.release != minor(found.releases[0]):
        message = f"moved from TensorFlow {found.releases[0]} to {usable[0].choice.release}: {refusal.message}"
        moved = _remark(refusal.cause, message)
        usable[0] = replace(usable[0], warnings=(moved, *usable[0].warnings))
    return usable


def _with_its_wheel(found: Inference, options: Request, targets: Sequence[Target]) -> list[Plan]:
    """Old code often names the wheel for a Python or a CUDA that is out of reach. Its version still counts."""
    why = f"the code suits {found.evidence['tensorflow']}"
    for place in found.tf_wheels:
        with_wheel = replace(options, tf_wheel=requirement.rebased(place, found.root, options.root))
        try:
            if matching_releases(with_wheel) == [minor(found.releases[0])]:
                return _plans(found, with_wheel, targets)
        except (IncompatibleError, InputError) as error:
            why = error.message
    progress.warn(f"not using the project's own wheel of TensorFlow, {some(found.tf_wheels)}: {why}")
    return _plans(replace(found, tf_wheels=()), options, targets)


def _plan(found: Inference, release: str, options: Request, targets: Sequence[Target]) -> Plan:
    series = matching_releases(Request(tf=release))[-1]
    packages = found.with_hashes(found.packages_for(series))
    request = Request(
        tf=release,
        requires_python=found.python,
        keras="2" if found.is_for_keras_2 and api_names.has_keras_3(series) else None,
        packages=(*packages, found.own_package) if found.installable else packages,
        constraints=found.with_hashes(found.constraints),
        overrides=found.overrides,
        conda=() if options.backend == "pip" else found.conda,
        as_of=found.as_of.isoformat() if found.as_of else None,
        imports=found.imports,
        root=found.root,
    )
    request = metadata.with_folders(overridden(found.lookup.applied_to(request), options), has_root=found.installable)
    request = indexes.applied(found, request, options)
    try:
        plan = planner.resolve(request, targets)
    except IncompatibleError as error:
        if error.cause != "python-unsupported" or not request.requires_python or options.requires_python:
            raise
        plan = planner.resolve(replace(request, requires_python=None), targets)
    reasons = {**plan.reasons, **dict(_reasons(found, plan, options))}
    return replace(plan, reasons=reasons, warnings=(*_remarks(found, plan), *plan.warnings), inferred=found.to_json())


def _remarks(found: Inference, plan: Plan) -> Iterator[Finding]:
    """What the code can expect of a TensorFlow that it was not written for."""
    choice = plan.choice
    is_moved = choice.release != minor(found.releases[0])
    for need in found.program.needs(Sort.PYTHON_2, down_to=Rank.NAMED)[:1]:
        yield _remark("python-unsupported", f"{need.site} is Python 2 code: it uses {need.name}")
    if lacking := found.lacking.get(choice.release):
        is_newer = numbers(choice.release) > numbers(found.releases[0])
        yield _remark("tensorflow-too-new" if is_newer else "tensorflow-too-old", lacking)
    if found.own_operations and choice.runtime:
        fate = "they will run on the CPU, in the real 1.x, and one that has only a GPU kernel will not run"
        yield _remark("gpu-not-used", f"{found.own_operations} loads compiled operations of its own: {fate}")
    elif found.own_operations and is_moved:
        fate = f"they will not load until they are built again for TensorFlow {choice.release}"
        yield _remark("companion-mismatch", f"{found.own_operations} loads compiled operations of its own: {fate}")


def _remark(cause: str, message: str) -> Finding:
    return Finding(severity=Severity.CAVEAT, cause=cause, message=message, about_code=True)


def _reasons(found: Inference, plan: Plan, options: Request) -> Iterator[tuple[str, str]]:
    if not options.tf:
        is_first = plan.choice.release == minor(found.releases[0])
        why = found.evidence["tensorflow"]
        yield "tensorflow", why if is_first else f"the nearest that works to {why}"
    if plan.request.requires_python and "python" in found.evidence:
        yield "python", found.evidence["python"]


def _ways_out(found: Inference, refused: Request, options: Request, targets: Sequence[Target]) -> Iterator[str]:
    """The resolver's own ways may lead to releases that the code cannot run on, so each is tried on the code."""

    def tried(way: ways_out.Way) -> Iterator[str]:
        changed = way.change.applied_to(options)
        with suppress(IncompatibleError):
            _plans(found, changed, way.targets(targets))
            yield way.hint(["tfenv", "create", found.source, *changed.flags()], targets)

    for way in ways_out.with_the_gpu(refused, targets):
        yield from tried(way)
    if options.cpu:
        return
    near = nearest(Request(tf=refused.tf), targets)
    if near and near.tf and near.tf != refused.tf and near.tf[0] == found.releases[0][0]:
        opening = f"TensorFlow {near.tf} suits this machine"
        try:
            _plan(found, near.tf, options, targets)
        except IncompatibleError as error:
            yield f"{opening}, but not the code: {error.message}"
        else:
            if lacking := found.lacking.get(near.tf):
                opening += f", but {lacking}"
            yield from tried(ways_out.Way(f"{opening}; to try it", Change(settings={"tf": near.tf})))
    yield from tried(ways_out.CPU)


def _as_team_file(path: Path) -> Path | None:
    is_one = path.name.lower() == search.FILE_NAME or (path.is_file() and search.team_file_in(path.parent) == path)
    return path if is_one else None


def _is_code_folder(path: Path) -> bool:
    return path.is_dir() and not any((path / name).is_file() for name in GRAPH_FILES)
