"""The remedies for a package that cannot be built, once it has had every tool that tfenv can give it."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from packaging.specifiers import SpecifierSet
from packaging.utils import canonicalize_name

from tfenv.failure import Kind
from tfenv.remedies.attempt import Case, Origin
from tfenv.spec.change import Change
from tfenv.spec.requirement import Requirement
from tfenv.wording import some


def without_the_extra(case: Case) -> Iterator[Change]:
    """Where only extras bring the package, all else that their requirements bring can stay."""
    lines = _bringing(case)
    if not lines or any(_needs_it(case, line) or case.origin(line) is Origin.OPTION for line in lines):
        return
    extras = [f"{line.name or line.place}[{extra}]" for line in lines for extra in _extras(case, line)]
    yield Change(
        drop=tuple(map(str, lines)),
        add=tuple(str(_without_extras(case, line)) for line in lines),
        why=f"left out the extra {some(extras)}: {case.failure.unbuildable}",
    )


def without_the_unbuildable(case: Case) -> Iterator[Change]:
    """Another version of each requirement that needs the package, and failing that none.

    Only the project's own place goes. Without another's line, a package could bring the index's one of that name.
    """
    lines = _bringing(case)
    needing = [line for line in lines if _needs_it(case, line)]
    if any(case.origin(line) is Origin.OPTION for line in lines):
        return
    if any(line.place and str(line) != case.project for line in needing):
        return
    named = [line for line in needing if not line.place]
    limited = [line for line in named if line.specifier]
    if limited and case.failure.kind is Kind.BUILD:  # After a solve, `loosen` has done this.
        yield Change(
            drop=tuple(map(str, limited)),
            add=tuple(str(replace(line, specifier=SpecifierSet())) for line in limited),
            why=f"loosened {some(map(str, limited))}: {case.failure.unbuildable}",
        )
    elif named:
        why = f"left out {some(line.name or '' for line in named)}: {case.failure.unbuildable}"
        yield Change(drop=tuple(map(str, named)), why=why)
    elif needing and case.project:
        why = "the project is not installed, so run it from its folder"
        yield Change(drop=(case.project,), why=f"{why}: {case.failure.unbuildable}")


def _bringing(case: Case) -> list[Requirement]:
    return [line for line in case.attempt.request.wanted() if _needs_it(case, line) or _extras(case, line)]


def _needs_it(case: Case, line: Requirement) -> bool:
    """With no extra at all."""
    return not case.failure.needed_by.isdisjoint(_names(case, line))


def _extras(case: Case, line: Requirement) -> list[str]:
    needed_by = case.failure.needed_by
    names = _names(case, line)
    return [extra for extra in line.extras if any(f"{name}[{canonicalize_name(extra)}]" in needed_by for name in names)]


def _without_extras(case: Case, line: Requirement) -> Requirement:
    return replace(line, extras=tuple(extra for extra in line.extras if extra not in _extras(case, line)))


def _names(case: Case, line: Requirement) -> list[str]:
    folder = line.path(case.attempt.request.root)
    return list(filter(None, [line.name, folder.as_uri() if folder else None]))
