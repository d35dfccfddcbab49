"""What to do instead of a request that was refused. The resolver has tried each way that is offered."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

from tfenv.catalog import distributions, recipes, vendors
from tfenv.resolve import rules
from tfenv.resolve.alternatives import nearest
from tfenv.resolve.plan import Plan
from tfenv.resolve.resolver import choose, matching_releases
from tfenv.spec import requirement
from tfenv.spec.change import Change
from tfenv.spec.request import Request
from tfenv.target.model import Target
from tfenv.wording import command_line, some

Solve = Callable[[Plan], Plan | str]  # gives the plan as its packages leave it, or why they rule it out


@dataclass(frozen=True)
class Way:
    purpose: str
    change: Change
    in_wsl: bool = False
    first: str = ""  # what has to be done before the command

    def targets(self, targets: Sequence[Target]) -> Sequence[Target]:
        return [replace(target, platform="linux-64", wsl=True) for target in targets] if self.in_wsl else targets

    def hint(self, words: Sequence[object], targets: Sequence[Target]) -> str:
        """`words` are the command's, without those that declare the machine."""
        if self.in_wsl:
            move = "run `wsl --install`, install tfenv inside WSL2"
            return f"{self.purpose}, {self.first}{move}, and there run `{command_line(*words)}`"
        return f"{self.purpose}, {self.first}run `{command_line(*words, *targets[0].flags)}`"


WSL = Way("to use this GPU", Change(), in_wsl=True)
WSL_EDIT = 'set platform = "linux-64" and wsl = true'
CPU = Way("to do without the GPU", Change(settings={"cpu": True}))


def with_the_gpu(request: Request, targets: Sequence[Target]) -> Iterator[Way]:
    """The ways that keep both the release and the GPU, untried."""
    if request.cpu or targets[0].platform != "win-64":
        return
    yield WSL
    if matching_releases(request)[-1].startswith("1."):
        for name, purpose in vendors.on_the_index().items():
            yield Way(purpose, Change(add=(name,), settings={"tf": "1.15"}))
    elif _is_only_too_new(request, targets):
        reports = {recipes.architecture(gpu.capability).on_windows for target in targets for gpu in target.gpus}
        for report in filter(None, reports):
            yield Way(f"{report}; to try that", Change(settings={"allow_unsupported": True}))


def _is_only_too_new(request: Request, targets: Sequence[Target]) -> bool:
    plan = choose(replace(request, allow_unsupported=True), targets)
    refused = rules.blocking(plan.warnings, allow_unsupported=False) if isinstance(plan, Plan) else []
    return {finding.cause for finding in refused} == {"gpu-too-new"}


def hints(request: Request, targets: Sequence[Target], verb: str, solve: Solve | None = None) -> list[str]:
    """Without `solve`, the packages count only as far as tfenv's tables know them."""
    finder = _Finder(request, targets, verb, solve)
    found = list(finder.hints())
    if solve is None and request.wanted() and found:
        found.append("these were not tried with your packages, which may rule some out; `tfenv create` tries them")
    return found


@dataclass(frozen=True)
class _Finder:
    request: Request
    targets: Sequence[Target]
    verb: str
    solve: Solve | None

    def hints(self) -> Iterator[str]:
        request = self.request
        other = nearest(request, self.targets)
        if other and other.tf == request.tf:
            purpose = "to keep this release" if request.tf else "instead"
            if same := self._tried(Way(purpose, Change.between(request, other))):
                yield same
                return
        keeping = list(filter(None, map(self._tried, with_the_gpu(request, self.targets))))
        yield from keeping
        if other is None:
            yield from self._why_none()
        elif other.tf != request.tf:
            yield self._another_release(other)
        on_cpu = None if request.cpu else nearest(replace(request, cpu=True), self.targets)
        if on_cpu and (on_cpu.tf == request.tf or not other):
            yield from filter(None, [self._tried(Way(CPU.purpose, Change.between(request, on_cpu)))])

    def _tried(self, way: Way) -> str | None:
        plan = choose(way.change.applied_to(self.request), way.targets(self.targets))
        if not isinstance(plan, Plan) or (self.solve and isinstance(self.solve(plan), str)):
            return None
        return self._hint(way)

    def _another_release(self, other: Request) -> str:
        if self.solve:
            plan = choose(other, self.targets)
            assert isinstance(plan, Plan)
            obstacle = self.solve(plan)
            if isinstance(obstacle, str):
                freely = choose(replace(other, tf=f"=={plan.choice.release[0]}.*"), self.targets)
                solved = self.solve(freely) if isinstance(freely, Plan) else obstacle
                if isinstance(solved, str):
                    return f"no release serves both this machine and your packages: on {other.tf}, {obstacle}"
                other = replace(other, tf=solved.choice.release)
        purpose = "for the nearest release that works"
        if self.solve is None and self.request.wanted():
            purpose = "for the nearest release that suits the machine"
        if matching_releases(self.request)[-1].startswith("1.") and (other.tf or "").startswith("2."):
            purpose = "code that does not use tf.contrib can go through tf.compat.v1: for that"
        return self._hint(Way(purpose, Change.between(self.request, other)))

    def _why_none(self) -> Iterator[str]:
        request = self.request
        targets = self.targets
        if len(targets) > 1:
            stuck = [target.name or "this machine" for target in targets if not nearest(request, [target])]
            if stuck:
                yield f"no release works on {some(stuck)}"
            else:
                yield "no release suits them all; as targets of a team file, each gets a lock that suits it"
        elif later := nearest(request, [replace(targets[0], driver=None)]):
            yield f"no release works with this driver; with a newer one, the nearest is {later.tf or 'the latest'}"

    def _hint(self, way: Way) -> str:
        request = self.request
        other = way.change.applied_to(request)
        lines = map(requirement.parse, sorted(request.listed.difference(request.indexes)))
        pins = [line for line in lines if distributions.is_tensorflow(line.name) and line.specifier]
        if pins and other.tf != request.tf:
            files = some(file.name for file in request.files)
            way = replace(way, first=f"take {pins[0]} out of {files}, and ")
        if self.targets[0].name and not self.targets[0].flags:
            edit = f"work inside WSL2, and {WSL_EDIT}" if way.in_wsl else way.change.as_edit()
            return f"{way.purpose}, {way.first}{edit} in the team file"
        return way.hint(["tfenv", self.verb, *other.flags()], self.targets)
