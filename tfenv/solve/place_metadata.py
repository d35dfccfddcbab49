"""Has uv read a folder, a commit or an archive alone, with the tools that it needs. uv keeps that for the solve."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field

from tfenv import paths, process
from tfenv.catalog import platforms
from tfenv.credentials import redact
from tfenv.engines import own_indexes, uv
from tfenv.engines.build_report import BuildReport
from tfenv.engines.uv_report import UvReport
from tfenv.errors import FetchError, InputError
from tfenv.failure import Failure, Kind
from tfenv.install import build_tools
from tfenv.locks.package import Package
from tfenv.resolve.plan import Choice
from tfenv.solve import pythons
from tfenv.solve.places import Places
from tfenv.spec import requirement
from tfenv.spec.requirement import Requirement


@dataclass(frozen=True, kw_only=True)
class Reader:
    """Raises for a folder that cannot be read. For any other, the solve fails, and may go on to another Python."""

    places: Places
    choice: Choice
    lines: Sequence[str]  # all of the solve's
    likely: Callable[[], Sequence[Package]]  # what they will be locked beside
    _done: set[Requirement] = field(default_factory=set, init=False)

    def read_ahead(self) -> None:
        """A setup.py may write code as soon as it is read, and never again."""
        for wanted in self._unread():
            folder = wanted.path(self.places.sources.root)
            if folder and build_tools.matched_programs(folder):
                self._read(wanted)

    def read_all(self, named: Sequence[str]) -> bool:
        """uv cannot name one whose name it has not read, but may name a dependency. Returns whether any was left."""
        unread = self._unread(named)
        for wanted in unread:
            self._read(wanted)
        return bool(unread)

    def _unread(self, more: Sequence[str] = ()) -> list[Requirement]:
        lines = list(map(requirement.parse, self.lines))
        for line in more:
            with suppress(InputError):
                lines.append(requirement.parse(line))
        wanted = [item for item in lines if item.place and ".whl" not in item.place]
        choice = self.choice
        return [item for item in wanted if item not in self._done and item.applies(choice.platform, choice.python)]

    def _read(self, wanted: Requirement) -> None:
        self._done.add(wanted)
        store = self.places.store
        python = self.choice.python
        interpreter = pythons.builder(store, python)
        command = ["pip", "compile", "alone.txt", "--no-deps", "--no-sources", "--python", str(interpreter)]
        command += ["--python-version", platforms.full_version(python)]
        if store.client.sources.finder.no_index:
            command.append("--no-index")
        lines = [self.places.line(wanted, python), *(f"--find-links {page}" for page in self.places.find_links())]
        paths.write(store.cache.scratch / "alone.txt", "\n".join(lines))
        own_indexes.tie(store, self.choice.platform, [python])

        def read(variables: Mapping[str, str]) -> process.Result:
            return uv.run_building(store.cache, *command, client=store.client, env=variables)

        folder = wanted.path(self.places.sources.root)
        name = wanted.name or (folder.name if folder else redact(wanted.place or ""))
        result = build_tools.Builder(store=store, python=interpreter, locked=self.likely).run(name, read, folder=folder)
        report = BuildReport(result.stderr)
        if result.code and report.is_failure and folder and folder.is_dir():
            account = report.account(name)
            needed_by = frozenset([folder.as_uri()])
            failure = Failure(kind=Kind.BUILD, reason=account, unbuildable=account, needed_by=needed_by)
            found = UvReport(result.stderr).summary
            raise FetchError("solve-failed", f"cannot build {name}", found=found, hints=report.hints, failure=failure)
