"""Solves somebody else's requirements, loosening as little as it can where they conflict."""

from __future__ import annotations

import datetime
import re
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, field, replace

from packaging.specifiers import SpecifierSet

from tfenv.engines import own_indexes
from tfenv.engines.own_indexes import UnreachableIndexError
from tfenv.net.fetch import Store
from tfenv.solve import dating
from tfenv.solve.failures import NoSolutionError
from tfenv.solve.solver import Solved
from tfenv.spec import requirement
from tfenv.spec.request import Request, hash_key
from tfenv.spec.requirement import Requirement
from tfenv.wording import some

MOST_STEPS = 40


@dataclass(frozen=True)
class Relaxed:
    solved: Solved
    moves: tuple[str, ...]  # a sentence on each thing that was loosened


@dataclass(frozen=True, kw_only=True)
class Relaxer:
    store: Store
    solver: Callable[[Request], Solved]
    firm: Request  # what the user gave as options, which is never loosened
    optional: Collection[str]  # packages that the project only imports
    _tried: dict[Request, Solved | NoSolutionError] = field(default_factory=dict)

    def run(self, request: Request) -> Relaxed:
        """Raises NoSolutionError if nothing that may be loosened helps.

        The project's own package comes last, since its metadata mostly repeats the limits that have to be loosened.
        """
        try:
            own_indexes.require_in_use(self.store.client, request, self.firm)
            return self._run(request)
        except UnreachableIndexError as error:
            raise error if error.index in self.firm.own_indexes() else error.with_option() from None

    def _run(self, request: Request) -> Relaxed:
        own = next((wanted for wanted in request.wanted() if wanted.place == "."), None)
        if own is None or str(own) in self.firm.packages:
            return self._loosen(request)
        if self._works(request):
            return Relaxed(self._solve(request), ())
        relaxed = self._loosen(_without(request, own))
        looser = relaxed.solved.plan.request
        whole = replace(looser, packages=(*looser.packages, str(own)))
        versions = {package.name: package.version for package in relaxed.solved.lock.packages}
        moved = {requirement.parse(line).name for line in set(looser.packages) - set(request.packages)}
        overrides = [f"{name}=={versions[name]}" for name in versions.keys() & moved]
        for attempt in (whole, replace(whole, overrides=(*whole.overrides, *overrides))):
            try:
                return Relaxed(self._solve(attempt), relaxed.moves)
            except NoSolutionError as error:
                reason = error.reason
        return Relaxed(
            relaxed.solved, (*relaxed.moves, f"the project is not installed, so run it from its folder: {reason}")
        )

    def _loosen(self, request: Request) -> Relaxed:
        moves: list[str] = []
        first: NoSolutionError | None = None
        for _ in range(MOST_STEPS):
            try:
                return Relaxed(self._solve(request), tuple(moves))
            except NoSolutionError as error:
                first, options = first or error, list(self._options(request, error))
            if not options:
                break
            # One change that is enough beats two that are each smaller.
            request, move = next((option for option in options[:4] if self._works(option[0])), options[0])
            moves.append(move)
        assert first is not None
        if len(moves) == MOST_STEPS:
            first.hints += (f"tfenv stopped after loosening {MOST_STEPS} requirements, which is its limit",)
        raise first

    def _solve(self, request: Request) -> Solved:
        if request not in self._tried:
            try:
                self._tried[request] = self.solver(request)
            except NoSolutionError as error:
                self._tried[request] = error
        outcome = self._tried[request]
        if isinstance(outcome, NoSolutionError):
            raise outcome
        return outcome

    def _works(self, request: Request) -> bool:
        try:
            self._solve(request)
        except NoSolutionError:
            return False
        return True

    def _options(self, request: Request, error: NoSolutionError) -> Iterator[tuple[Request, str]]:
        """Each single change that may help, the smallest first."""
        text = (error.found or "").lower().replace("_", "-")
        named = set(re.findall(r"[a-z0-9][a-z0-9-]*(?:\.[a-z][a-z0-9-]*)*", text))
        named |= {name.replace(".", "-") for name in named}
        firm = {wanted.name for wanted in self.firm.wanted()}
        # A package with a place stays. Without its line, another package could bring the index's one of that name.
        blamed = [wanted for wanted in request.wanted() if wanted.name in named - firm and not wanted.place]

        limits = [
            line
            for line in request.constraints
            if requirement.parse(line).name in named
            and requirement.parse(line).place is None
            and line not in self.firm.constraints
        ]
        if limits:
            kept = tuple(line for line in request.constraints if line not in limits)
            looser_request = _without_hashes(replace(request, constraints=kept), limits)
            yield looser_request, f"left out the recorded {some(limits)}, which cannot be met"
        if request.as_of and not self.firm.as_of and error.is_about_the_date:
            yield self._later(request, named)
        for wanted in blamed:
            if error.lacks(wanted.name or "") and not wanted.specifier:
                yield _without(request, wanted), f"left out {wanted.name}, which cannot be had: {error.reason}"
        for wanted in sorted(
            (wanted for wanted in blamed if wanted.specifier), key=lambda wanted: not wanted.is_pinned
        ):
            looser = _loosened(wanted)
            if not self._works(_with_looser(request, wanted, looser)) and looser.specifier and wanted.is_pinned:
                looser = _loosened(looser)
            yield _with_looser(request, wanted, looser), f"loosened {wanted} to {looser}: {error.reason}"
        if request.requires_python and error.is_about_python:
            yield (
                replace(request, requires_python=None),
                f"went outside Python {request.requires_python}: {error.reason}",
            )
        for wanted in blamed:
            if wanted.name in self.optional and not wanted.specifier:
                yield _without(request, wanted), f"left out {wanted.name}, which the code imports: {error.reason}"

    def _later(self, request: Request, named: Collection[str]) -> tuple[Request, str]:
        """The first day on which a package that the failure names can be had; failing that, a year later."""
        day = datetime.date.fromisoformat(request.as_of or "")
        days = []
        for wanted in request.wanted():
            if wanted.name and wanted.name in named and not wanted.place:
                dates = dating.upload_dates(self.store, wanted.name)
                days.append(min((dates[version] for version in wanted.specifier.filter(dates)), default=day))
        later = min((other for other in days if other > day), default=day + datetime.timedelta(days=365))
        if later >= datetime.date.today():
            return replace(request, as_of=None), f"left out the date {day}, since some packages are newer"
        return replace(
            request, as_of=later.isoformat()
        ), f"moved the date from {day} to {later}, since some packages are newer"


def _loosened(wanted: Requirement) -> Requirement:
    """A pin first becomes its minor series, then a floor. Anything else loses its limits."""
    parts = list(wanted.specifier)
    limit = ""
    if wanted.is_pinned and len(parts) == 1 and re.fullmatch(r"\d+\.\d+\.\d.*", parts[0].version):
        limit = f"=={'.'.join(parts[0].version.split('.')[:2])}.*"
    elif floors := [
        part for part in parts if part.operator in ("==", "~=") or (part.operator[0] == ">" and len(parts) > 1)
    ]:
        limit = f">={floors[0].version.removesuffix('.*').partition('+')[0]}"
    return replace(wanted, specifier=SpecifierSet(limit))


def _without(request: Request, wanted: Requirement) -> Request:
    kept = tuple(line for line in request.packages if line != str(wanted))
    return _without_hashes(replace(request, packages=kept), [str(wanted)])


def _without_hashes(request: Request, lines: Collection[str]) -> Request:
    """Hashes are of the version that a line pins, so they go with it."""
    keys = {hash_key(requirement.parse(line)) for line in lines}
    return replace(request, hashes={key: allowed for key, allowed in request.hashes.items() if key not in keys})


def _with_looser(request: Request, wanted: Requirement, looser: Requirement) -> Request:
    request = _without(request, wanted)
    return replace(request, packages=(*request.packages, str(looser)))
