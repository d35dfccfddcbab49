"""Puts a plan's choices and assumptions into words."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

from tfenv.catalog import cards, recipes, vendors
from tfenv.catalog.recipes import Build, Stack
from tfenv.catalog.wheel_contents import CudaBuild
from tfenv.resolve import metal, rules
from tfenv.resolve.plan import Choice
from tfenv.resolve.rules import Finding, Severity
from tfenv.spec.request import Request
from tfenv.target.model import Target

Judged = Sequence[tuple[Stack | None, list[Finding]]]


def explain(choice: Choice, request: Request, build: Build, judged: Judged) -> dict[str, str]:
    recipe = choice.recipe
    why = {
        "tensorflow": _why_patch(choice, request, build),
        "python": "as requested" if request.python else "the default for this release",
        "backend": "as requested" if request.backend != "auto" else "the quickest to install",
    }
    if choice.stack is None:
        why["cuda"] = "--cpu was given" if request.cpu else _why_no_stack(choice)
        return why
    subject = "the wheel" if choice.wheel else recipe.engine
    built = f"{subject} was built with {recipe.cuda}"
    why["cuda"] = built if choice.cuda == recipe.cuda else f"{built}; {choice.cuda} has the same library names"
    why["cudnn"] = f"{subject} needs {recipe.cudnn_rule(choice.platform)}"
    first, obstacles = judged[0]
    if first and first.name != choice.stack and obstacles:
        obstacle = max(obstacles, key=lambda finding: finding.severity)
        key = next((key for key in ("backend", "cuda") if getattr(first, key) != getattr(choice, key)), "cudnn")
        why[key] = obstacle.message
    elif request.backend == "auto" and all(stack and stack.backend == "conda" for stack, _ in judged):
        why["backend"] = "--channel was given" if request.channels else f"NVIDIA has no wheels of CUDA {recipe.cuda}"
    return why


def _why_patch(choice: Choice, request: Request, build: Build) -> str:
    if choice.wheel:
        return "from the wheel that was given"
    if request.tf == choice.tensorflow:
        return "as requested"
    if choice.tensorflow == list(build.patches)[-1]:
        return f"the newest patch of {choice.release}"
    return f"the newest patch that matches the request and has a wheel for Python {choice.python}"


def _why_no_stack(choice: Choice) -> str:
    if choice.wheel == vendors.UNREAD:
        return "to be read from the wheel, once it is downloaded"
    if choice.on_system_cuda:
        built = CudaBuild.parse(choice.wheel or "")
        needs = f"CUDA {built.cuda} and cuDNN {built.cudnn}"
        return f"the wheel needs {needs}, which tfenv cannot supply for {choice.platform}, so it uses the system's"
    return "the wheel was built without CUDA" if choice.wheel else f"TensorFlow has no CUDA build for {choice.platform}"


def with_alternatives(choice: Choice, findings: list[Finding], judged: Judged) -> Iterator[Finding]:
    """The findings, each driver caveat also offering the other backend if that has none."""
    clean = [
        stack
        for stack, others in judged
        if stack and stack.backend != choice.backend and all(other.severity == Severity.NOTE for other in others)
    ]
    for finding in findings:
        if clean and finding.cause == "driver-too-old":
            offer = f"pass `--backend {clean[0].backend}` for CUDA {clean[0].cuda}, which suits this driver"
            yield replace(finding, hint=", or ".join(filter(None, [finding.hint, offer])))
        else:
            yield finding


def assumptions(choice: Choice, request: Request, targets: Sequence[Target]) -> Iterator[Finding]:
    """What the plan had to assume, or cannot give."""
    if choice.stack is None:
        if choice.on_system_cuda:
            yield _note("cuda-unavailable", _why_no_stack(choice))
        elif not (
            request.cpu or choice.wheel == vendors.UNREAD or metal.lines(request, choice.recipe, choice.platform)
        ):
            kind = {"osx-arm64": "apple", "linux-aarch64": "jetson"}.get(choice.platform)
            hint = cards.what_exists(kind) if kind else None
            yield _note("cpu-only-build", f"{_why_no_stack(choice)}, so this is a CPU plan", hint)
        return
    for target in targets:
        yield from (replace(note, machine=target.name) for note in _unknowns(choice, target))
    if choice.recipe.links_driver and not all(target.driver for target in targets):
        yield _note("no-driver", f"TensorFlow {choice.release} cannot even be imported where there is no NVIDIA driver")


def _unknowns(choice: Choice, target: Target) -> Iterator[Finding]:
    declare = "declare the real machine with --driver and --gpu, or pass --cpu for a much smaller environment"
    for sentence in target.unusable_gpus:
        yield _note("gpu-unusable", f"{sentence}, so this plan leaves it out")
    if target.hidden_gpus and not target.gpus:
        message = "CUDA_VISIBLE_DEVICES hides every GPU, so this plan is for a GPU of capability 7.5"
        yield _note("cuda-visible-devices", message, "unset it, or declare the GPU with --gpu")
    elif not target.driver and not target.gpus:
        start = "no driver was declared" if target.flags or target.name else "no NVIDIA driver was found"
        hint = "; ".join([declare, *map(cards.what_exists, target.other_gpus)])
        if target.nvidia_card or target.wsl:
            needed = recipes.toolkit_driver(choice.cuda or "", target.windows_driver)
            opening = "an NVIDIA card is present: " if target.nvidia_card else ""
            hint = f"{opening}{rules.driver_advice(target, needed)}"
        yield _note("no-driver", f"{start}, so this plan is for a current driver and a 7.5 GPU", hint)
    elif not target.gpus:
        yield _note("no-gpu", "no GPU is known, so this plan is for one of capability 7.5", declare)
    elif not target.driver:
        message = "no driver was declared, so this plan is for the newest one that supports the GPU"
        yield _note("no-driver", message, "declare it with --driver")


def _note(cause: str, message: str, hint: str | None = None) -> Finding:
    return Finding(severity=Severity.NOTE, cause=cause, message=message, hint=hint)
