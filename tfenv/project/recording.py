"""Writes the request that was inferred for a folder into its new team file, so that it reads back the same."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace

from packaging.specifiers import SpecifierSet

from tfenv import variables
from tfenv.catalog import distributions, import_names, platforms
from tfenv.credentials import redact
from tfenv.errors import InputError
from tfenv.locks.model import Lock
from tfenv.locks.package import PIP
from tfenv.project import edits, managers, metadata, requirements
from tfenv.project.draft import Draft
from tfenv.project.lookup import Lookup
from tfenv.spec import requirement
from tfenv.spec.request import Request, hash_key
from tfenv.spec.requirement import Requirement

_COPIED = "the lists here replace pyproject.toml's, which could not be taken as they are"


def record(draft: Draft, request: Request, lock: Lock, evidence: Mapping[str, str]) -> None:
    """What pyproject.toml declares stays there, so that later changes to it count, unless it had to be changed."""
    try:
        declared, _ = metadata.applied(Request(root=request.root))
        is_kept = _holds(request, lock, declared) and metadata.with_folders(request, has_root=True) == request
    except InputError:
        is_kept = False
    if is_kept:
        request = _less(request, declared)
    if name := managers.lock_in(request.root):
        draft.set("follow", name)
        request = _following(request, lock, managers.pins(request.root, name))
    edits.describe(draft, request, lock, evidence)
    if not is_kept:
        draft.set("project-dependencies", False, comment=_COPIED)

    held = {package.name for package in lock.packages}
    constraints = tuple(line for line in request.constraints if requirement.parse(line).name in held)
    for key, lines in (("packages", request.packages), ("constraints", constraints)):
        if request.hashes and lines:
            draft.set(key, [_with_hashes(line, request) for line in lines])
    if options := requirements.option_lines(request.finder):
        draft.set("pip-options", list(map(_shareable, options)))
    if request.finder.by_name:
        draft.set("package-indexes", {name: _shareable(index) for name, index in request.finder.by_name})


def _following(request: Request, lock: Lock, pins: Sequence[Requirement]) -> Request:
    """The request without what another tool's lock says, so that later changes to that count."""
    pinned = {(pin.name, next(iter(pin.specifier)).version) for pin in pins}
    lines = set(map(str, pins))
    request = replace(request, constraints=tuple(line for line in request.constraints if line not in lines))
    if any(distributions.is_tensorflow(name) and version == lock.choice.tensorflow for name, version in pinned):
        request = replace(request, tf=None)
    left_to_the_date = [
        package
        for package in lock.managed_by(PIP)
        if (package.name, package.version) not in pinned
        and not (package.source or distributions.is_tensorflow(package.name))
        and not import_names.why_left_out(package.name, lock.choice.platform)
    ]
    return request if left_to_the_date else replace(request, as_of=None)


def _holds(request: Request, lock: Lock, declared: Request) -> bool:
    """Whether all that is declared is in the request as it stands."""
    choice = lock.choice
    declared = replace(declared, python=choice.python).on(choice.platform)
    applying = [wanted for wanted in declared.wanted() if wanted.applies(choice.platform, choice.python)]
    python = platforms.full_version(choice.python)
    return (
        set(map(str, applying)) <= set(request.packages)
        and set(declared.constraints) <= set(request.constraints)
        and set(Lookup.of(declared).addresses()) <= set(Lookup.of(request).addresses())
        and declared.versions.contains(choice.tensorflow)
        and SpecifierSet(declared.requires_python or "").contains(python)
        and declared.tf_wheel in (None, request.tf_wheel)
        and (request.cpu or not declared.cpu)
    )


def _less(request: Request, declared: Request) -> Request:
    def others(ours: tuple[str, ...], theirs: tuple[str, ...]) -> tuple[str, ...]:
        known = set(theirs)
        return tuple(line for line in ours if line not in known)

    ours = request.finder
    theirs = declared.finder
    tied = set(theirs.by_name)
    finder = replace(
        ours,
        index=None if ours.index == theirs.index else ours.index,
        find_links=others(ours.find_links, theirs.find_links),
        by_name=tuple(pair for pair in ours.by_name if pair not in tied),
    )
    return replace(
        request,
        packages=others(request.packages, declared.packages),
        constraints=others(request.constraints, declared.constraints),
        overrides=others(request.overrides, declared.overrides),
        indexes=others(request.indexes, declared.indexes),
        finder=finder,
    )


def _with_hashes(line: str, request: Request) -> str:
    wanted = requirement.parse(line)
    return _shareable(replace(wanted, hashes=request.hashes.get(hash_key(wanted), ())).line)


def _shareable(line: str) -> str:
    return variables.for_other_tools(line) if "${" in line else redact(line)
