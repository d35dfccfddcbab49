"""Chooses the release, patch, Python and CUDA stack for a request, or finds why none can work."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from tfenv.catalog import recipes, runtimes, vendors
from tfenv.catalog.recipes import Build, Recipe, Stack
from tfenv.catalog.shipped import lock_key, shipped_locks
from tfenv.dotted import minor, numbers
from tfenv.errors import InputError
from tfenv.resolve import metal, own_wheel, packages, reasons, rules
from tfenv.resolve.plan import Choice, Plan
from tfenv.resolve.rules import Finding, Severity
from tfenv.spec.request import Request
from tfenv.spec.requirement import Requirement
from tfenv.target.model import Target
from tfenv.wording import span

OLDEST_PYTHON = (3, 6)  # the oldest that uv installs into
_CURED_BY_A_RUNTIME = ("gpu-too-new", "cuda-unavailable", "backend-unavailable")


@dataclass(frozen=True)
class Refusal:
    release: str
    findings: tuple[Finding, ...]


class _ImpossibleError(Exception):
    """A release has no wheel or no CUDA for the request. The arguments are a finding's cause and message."""


def choose(request: Request, targets: Sequence[Target], *, wheel_file: Path | None = None) -> Plan | Refusal:
    """The plan for the newest matching release that suits every target, or the newest one's refusal.

    `wheel_file` is the request's own TensorFlow wheel, once that has been downloaded.
    """
    platform = targets[0].platform
    request = request.on(platform)
    candidates = matching_releases(request)
    wheel = request.wheel
    if obstacle := own_wheel.obstacle(wheel, request, platform) if wheel else own_wheel.missing(request):
        return Refusal(candidates[-1], (obstacle,))
    if listed := own_wheel.listed(request, platform):
        return _choose_listed(listed, request, targets)
    if wheel:
        built = own_wheel.build(wheel, request, wheel_file)
        # The wheel's version has been matched, and may be one that no release's own list has.
        outcome = _choose_within(own_wheel.recipe(wheel, built, platform), replace(request, tf=None), targets, built)
        return replace(outcome, request=request) if isinstance(outcome, Plan) else outcome
    outcomes: list[Plan | Refusal] = []
    for release in reversed(candidates):
        outcomes.append(outcome := _choose_engine(release, request, targets))
        if isinstance(outcome, Plan) and _worst(outcome.warnings) < Severity.DOUBT:
            break
    plans = [outcome for outcome in outcomes if isinstance(outcome, Plan)]
    if not plans:
        return outcomes[0]
    plan = min(plans, key=lambda plan: max(_worst(plan.warnings), Severity.CAVEAT))
    if len(candidates) == 1:
        return plan
    why = "the newest release that suits the machine"
    if position := outcomes.index(plan):
        newer = outcomes[position - 1]
        obstacles = newer.findings if isinstance(newer, Refusal) else newer.warnings
        why += f"; {max(obstacles, key=lambda finding: finding.severity).message}"
    return replace(plan, reasons={**plan.reasons, "tensorflow": why})


def _choose_listed(wanted: Requirement, request: Request, targets: Sequence[Target]) -> Plan | Refusal:
    """For a vendor's TensorFlow that is among the packages."""
    platform = targets[0].platform
    recipe = own_wheel.listed_recipe(wanted, request, platform)
    if isinstance(recipe, Finding):
        return Refusal(matching_releases(request)[-1], (recipe,))
    outcome = _choose_within(recipe, replace(request, tf=None), targets, vendors.NO_CUDA)
    if isinstance(outcome, Refusal):
        return outcome
    why = {**outcome.reasons, "tensorflow": f"from {wanted.name}, which takes TensorFlow's place"}
    message = vendors.caveat(outcome.choice.distribution)
    caveat = Finding(severity=Severity.CAVEAT, cause="gpu-not-used", message=message)
    others = [warning for warning in outcome.warnings if warning.cause != "cpu-only-build"]
    return replace(outcome, request=request, reasons=why, warnings=(caveat, *others))


def matching_releases(request: Request) -> list[str]:
    known = recipes.releases()
    if request.wheel:
        return [own_wheel.release(request.wheel)]
    if request.tf is None:
        return list(known)
    if request.tf in known:
        return [request.tf]
    wanted = request.versions
    release = ".".join(map(str, numbers(request.tf)[:2]))
    if release in known and request.tf in recipes.recipe(release).patches:  # It spares reading every recipe.
        return [release]
    found = [release for release in known if any(wanted.contains(patch) for patch in recipes.recipe(release).patches)]
    if found:
        return found
    if release in known and any(line.name in vendors.on_the_index() for line in request.wanted()):
        return [release]  # A vendor has patches of its own.
    if release in known and request.tf[0].isdigit():
        hint = f"the patches of {release} are {', '.join(recipes.recipe(release).patches)}"
    else:
        hint = f"tfenv knows {known[0]} to {known[-1]}; `tfenv versions` lists them"
    raise InputError("unknown-version", f"no TensorFlow release matches {request.tf}", hints=[hint])


def _worst(findings: Sequence[Finding]) -> Severity:
    return max((finding.severity for finding in findings), default=Severity.NOTE)


def own_build(release: str, request: Request, targets: Sequence[Target]) -> Plan | Refusal:
    """For Google's wheel of the release, with no runtime."""
    return _choose_within(recipes.recipe(release), request, targets)


def _choose_engine(release: str, request: Request, targets: Sequence[Target]) -> Plan | Refusal:
    """Google's own build if it suits the GPUs and its CUDA can be had, and else a runtime."""
    if request.runtime:
        return _on_runtime(release, request.runtime, request, targets, "as requested")
    own = own_build(release, request, targets)
    obstacles = own.findings if isinstance(own, Refusal) else own.warnings
    worst = max(obstacles, key=lambda finding: finding.severity, default=None)
    if request.cpu or release not in runtimes.front_ends() or worst is None or worst.severity < Severity.DOUBT:
        return own
    other = _on_runtime(release, runtimes.versions()[0], request, targets, worst.message)
    if isinstance(own, Plan):
        is_better = isinstance(other, Plan) and _worst(other.warnings) < worst.severity
        return other if is_better and not request.allow_unsupported else own
    if isinstance(other, Plan):
        return other
    if worst.cause in _CURED_BY_A_RUNTIME:
        return replace(own, findings=tuple(dict.fromkeys([*own.findings, *other.findings])))
    return own


def _no_runtime(release: str, platform: str) -> Finding:
    if release not in runtimes.front_ends():
        message = f"a runtime serves TensorFlow {span(runtimes.front_ends())}, not {release}"
        return rules.impossible("backend-unavailable", message)
    return rules.impossible("platform-unsupported", f"no runtime serves TensorFlow {release} on {platform}")


def _on_runtime(release: str, runtime: str, request: Request, targets: Sequence[Target], why: str) -> Plan | Refusal:
    if not runtimes.serves(release, targets[0].platform):
        return Refusal(release, (_no_runtime(release, targets[0].platform),))
    version = next(version for version in runtimes.versions() if runtime in (version, minor(version)))
    outcome = _choose_within(runtimes.recipe(release, version), request, targets)
    return replace(outcome, reasons={**outcome.reasons, "runtime": why}) if isinstance(outcome, Plan) else outcome


def _choose_within(
    recipe: Recipe, request: Request, targets: Sequence[Target], wheel: str | None = None
) -> Plan | Refusal:
    platform = targets[0].platform
    cpu = request.cpu or platform not in ("linux-64", "win-64") or not recipe.gpu
    try:
        build = _build(recipe, request, platform, cpu=cpu)
        patch, python = _patch_and_python(recipe, build, request, platform)
        stacks = [None] if cpu else _stacks(recipe, request, platform)
    except _ImpossibleError as error:
        return Refusal(recipe.release, (rules.impossible(*error.args),))
    judged = [(stack, _judge(recipe, build, stack, request, targets)) for stack in stacks]
    stack, findings = min(judged, key=lambda pair: _rank(recipe, platform, *pair))
    findings = [*findings, *packages.findings(request, recipe, platform, python, on_gpu=not cpu)]
    if blocking := rules.blocking(findings, allow_unsupported=request.allow_unsupported):
        return Refusal(recipe.release, tuple(blocking))

    choice = Choice(
        tensorflow=patch,
        distribution=build.distribution_of(patch),
        python=python,
        platform=platform,
        backend="conda" if request.backend == "conda" or request.needs_conda else "pip",
        legacy_keras=packages.takes_tf_keras(request, recipe),
        wheel=wheel,
        runtime=recipe.runtime,
    )
    if stack:
        choice = choice.on(stack)
    lock = shipped_locks().get(choice.lock_key, {})
    # The front ends are much of a size.
    like = lock_key(runtimes.front_ends()[-1], platform, choice.stack or "cpu") if choice.runtime else choice.lock_key
    plain = request.is_plain and not choice.legacy_keras
    return Plan(
        choice=choice,
        request=request,
        targets=tuple(targets),
        reasons=reasons.explain(choice, request, build, judged),
        warnings=(*reasons.assumptions(choice, request, targets), *reasons.with_alternatives(choice, findings, judged)),
        download_bytes=shipped_locks().get(like, {}).get("bytes"),
        locked=plain and (lock.get("tensorflow"), lock.get("python")) == (patch, python),
    )


def _build(recipe: Recipe, request: Request, platform: str, *, cpu: bool) -> Build:
    """The release's wheels for the platform."""
    name = f"TensorFlow {recipe.release}"
    build = (recipe.cpu if cpu else recipe.gpu).get(platform)
    if build is None and not cpu and platform == "win-64":
        raise _ImpossibleError("windows-native-no-gpu", f"{name} has no GPU build for native Windows")
    if build is None:
        kind = "CPU-only wheel" if request.cpu else "wheel"
        raise _ImpossibleError("platform-unsupported", f"{name} has no {kind} for {platform}")
    if request.keras == "3" and not recipe.keras2:
        raise _ImpossibleError("keras-mismatch", f"{name} comes with Keras 2, not 3")
    return metal.narrowed(build, recipe, request, platform)


def _patch_and_python(recipe: Recipe, build: Build, request: Request, platform: str) -> tuple[str, str]:
    """The newest patch that has a wheel for an allowed Python, with the release's usual Python or else its newest."""
    patches = dict(build.patches)
    if request.tf not in (None, recipe.release):
        patches = {patch: pythons for patch, pythons in patches.items() if request.versions.contains(patch)}
    if not patches:
        raise _ImpossibleError("platform-unsupported", f"TensorFlow {request.tf} has no such wheel for {platform}")
    matching = replace(build, patches=patches)
    usable = [one for one in matching.pythons if numbers(one) >= OLDEST_PYTHON and request.python in (None, one)]
    if not usable:
        raise _ImpossibleError("python-unsupported", _why_no_python(recipe, matching, request, platform))
    for patch in reversed(patches):
        pythons = [one for one in patches[patch] if one in usable and packages.allows(request, platform, patch, one)]
        if pythons:
            return patch, recipe.python if recipe.python in pythons else pythons[-1]
    limits = " and ".join(filter(None, [request.requires_python, *request.tensorflow_lines]))
    message = f"TensorFlow {recipe.release} has no wheel for a Python that meets {limits}"
    if request.python:
        message = f"Python {request.python} with TensorFlow {recipe.release} does not meet the project's {limits}"
    raise _ImpossibleError("python-unsupported", message)


def _why_no_python(recipe: Recipe, build: Build, request: Request, platform: str) -> str:
    version = next(iter(build.patches)) if len(build.patches) == 1 else recipe.release
    beside = f" with {metal.PLUGIN}" if metal.limit(request, recipe, platform) else ""
    message = f"TensorFlow {version}{beside} has wheels for Python {', '.join(build.pythons)}"
    if request.python and request.python not in build.pythons:
        return f"{message}, not {request.python}"
    if build.cudnn:
        message += f" (it needs CUDA {recipe.cuda} and cuDNN {build.cudnn})"
    return f"{message}, and tfenv builds 3.6 and later"


def _stacks(recipe: Recipe, request: Request, platform: str) -> Sequence[Stack | None]:
    backend = "conda" if request.needs_conda else request.backend
    stacks = map(recipes.stack, recipe.stacks)
    fitting = [stack for stack in stacks if platform in stack.platforms and backend in ("auto", stack.backend)]
    if not fitting:
        message = f"the {request.backend} backend has no CUDA {recipe.cuda} for TensorFlow {recipe.release}"
        raise _ImpossibleError("backend-unavailable", message)
    return fitting


def _judge(
    recipe: Recipe, build: Build, stack: Stack | None, request: Request, targets: Sequence[Target]
) -> list[Finding]:
    findings = [finding for target in targets for finding in rules.judge(recipe, build, stack, target)]
    if stack and stack.needs_channel and not request.channels:
        needs = f"CUDA {recipe.cuda} and cuDNN {recipe.cudnn_rule(targets[0].platform)}"
        message = f"TensorFlow {recipe.release} needs {needs}, which conda-forge does not have"
        hint = f"pass --channel with a conda channel that has {' and '.join(stack.conda)}"
        would_help = not rules.blocking(findings, allow_unsupported=request.allow_unsupported)
        findings.insert(0, rules.impossible("cuda-unavailable", message, hint if would_help else None))
    return findings


def _rank(recipe: Recipe, platform: str, stack: Stack | None, findings: list[Finding]) -> tuple[object, ...]:
    """Lowest is best: one that works, then one with a shipped lock, then the fewest caveats. Ties keep recipe order."""
    worst = _worst(findings)
    old_driver = any(finding.cause == "driver-too-old" for finding in findings)
    refused = [finding for finding in findings if finding.severity >= Severity.UNSUPPORTED]
    return (
        worst if refused else 0,
        sum(finding.cause != "driver-too-old" for finding in refused),  # A driver can be updated; a GPU cannot.
        len(refused),
        stack is not None and lock_key(recipe.engine, platform, stack.name) not in shipped_locks(),
        worst,
        numbers(stack.cuda) if stack and old_driver else (),
    )
