"""Gives a source package's build what it turns out to lack: older tools, Python packages, and programs.

None of it enters the environment or the lock, so whoever builds from that lock gets it in the same way.
"""

from __future__ import annotations

import os
import shutil
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from packaging.utils import canonicalize_name

from tfenv import mutex, paths, process, progress
from tfenv.catalog import distributions, import_names, platforms, recipes
from tfenv.engines import conda_solver, uv
from tfenv.engines.build_report import BuildReport
from tfenv.errors import FetchError
from tfenv.install import conda_packages, unpacking
from tfenv.install.layout import WINDOWS
from tfenv.locks.fingerprints import fingerprint
from tfenv.locks.package import PIP, Package
from tfenv.net.fetch import Store
from tfenv.target.model import host_platform


@dataclass(frozen=True, kw_only=True)
class Tools:
    limits: tuple[str, ...] = ()  # on what the package asks for in order to be built
    packages: tuple[str, ...] = ()  # that it imports or runs without asking
    programs: tuple[str, ...] = ()  # conda-forge's

    def __add__(self, other: Tools) -> Tools:
        return Tools(
            limits=self.limits + other.limits,
            packages=self.packages + other.packages,
            programs=self.programs + other.programs,
        )

    def __str__(self) -> str:
        return ", ".join([*self.limits, *self.packages, *(f"conda-forge's {spec}" for spec in self.programs)])


@dataclass(frozen=True, kw_only=True)
class Builder:
    store: Store
    python: Path
    locked: Callable[[], Sequence[Package]]  # what the package will be installed beside
    search_path: Sequence[Path] = ()  # the environment's own programs

    def run(
        self,
        name: str,
        build: Callable[[Mapping[str, str]], process.Result],
        *,
        folder: Path | None = None,
        limits: Sequence[str] = (),
    ) -> process.Result:
        """Call `build` with variables for uv until it works, or nothing more can be given. `limits` may give way."""
        tools = self._ahead(folder)
        result = build(self._variables(tools + Tools(limits=tuple(limits))))
        if limits and BuildReport(result.stderr).is_conflict:
            result = build(self._variables(tools))
        else:
            tools += Tools(limits=tuple(limits))

        guess = Tools(limits=tuple(recipes.table("building")["tools_of_the_past"]))
        tried = {Tools(programs=(spec,)) for spec in tools.programs}
        shown = result
        while result.code and (report := BuildReport(result.stderr)).is_failure:
            offers = [*self._offers(report), *([] if report.hints else [guess])]
            more = next((offer for offer in offers if offer not in tried), None)
            if more is None:
                break
            tried.add(more)
            progress.say(f"Trying {name} again, with {more}")
            try:
                again = build(self._variables(tools + more))
            except FetchError as error:
                if error.cause != "solve-failed":
                    error.hints += tuple(report.hints)
                    raise
                progress.warn(f"{name} cannot have {more}: {error.message}")
                continue
            if not BuildReport(again.stderr).is_conflict:
                tools += more
                result = again
                if more is not guess:  # How a guess fails says little about the package.
                    shown = again
        return shown if result.code and BuildReport(result.stderr).is_failure else result

    def _ahead(self, folder: Path | None) -> Tools:
        """The system's protoc would not fail the build, and yet write code that the locked protobuf cannot load."""
        tools = Tools()
        for name in matched_programs(folder) if folder else ():
            more = Tools(programs=(self._spec(name),))
            try:
                _programs(replace(self.store, client=self.store.client.apart()), more.programs[0])
                tools += more
            except FetchError as error:
                progress.warn(f"the build gets no {name} to match the locked packages: {error.message}")
        return tools

    def _offers(self, report: BuildReport) -> Iterator[Tools]:
        for name in report.missing_programs:
            if shutil.which(name, path=self._path([])):
                continue
            if name in self._public:
                yield Tools(packages=(f"{name}=={self._public[name]}",))
            yield Tools(programs=(self._spec(name),))
        for module in report.missing_modules:
            if line := self._provider(module):
                yield Tools(packages=(line,))
        for limits in report.older_tools:
            yield Tools(limits=tuple(limits))

    def _provider(self, module: str) -> str | None:
        top = module.partition(".")[0]
        if top in ("setuptools", "pkg_resources", "wheel"):  # Limits choose these.
            return None
        known: dict[str, str] = recipes.table("building")["modules"]
        usual = next((line for name, line in known.items() if name.lower() == top.lower()), None)
        names = [*import_names.providers(module), canonicalize_name(top)]
        if top == "tensorflow":
            names += filter(distributions.is_tensorflow, self._public)
        if top == "pip":  # The locked one no longer has what setup.py files import.
            return usual
        return next((f"{name}=={self._public[name]}" for name in names if name in self._public), usual)

    def _spec(self, program: str) -> str:
        row = recipes.table("building")["programs"][program]
        versions = [item.version for item in self._locked if item.name == row["follows"]] if "follows" in row else []
        return f"{row['conda']} <={versions[0]}" if versions else str(row["conda"])

    @cached_property
    def _locked(self) -> Sequence[Package]:
        return self.locked()

    @cached_property
    def _public(self) -> dict[str, str]:
        """The versions of those from the default index. There, any other's name may be a stranger's."""
        from_index = [item for item in self._locked if not (item.source or item.index or item.is_local)]
        return {item.name: item.version for item in from_index if item.manager == PIP and not item.is_runtime}

    def _variables(self, tools: Tools) -> dict[str, str]:
        folders = [folder for spec in tools.programs for folder in _programs(self.store, spec)]
        variables = {}
        if tools.limits:
            paths.write(self.store.cache.scratch / "build-limits.txt", "\n".join(tools.limits))
            variables["UV_BUILD_CONSTRAINT"] = "build-limits.txt"  # uv would split a whole path at its spaces.
        if tools.packages:
            target = self._packages(tools)
            variables["PYTHONPATH"] = str(target)
            folders.append(target / "bin")
        return variables | {"PATH": self._path(folders)}

    def _path(self, first: Sequence[Path]) -> str:
        return os.pathsep.join([*map(str, [*first, *self.search_path]), os.environ.get("PATH", os.defpath)])

    def _packages(self, tools: Tools) -> Path:
        """A folder with the packages. A limit on a build tool wins over its locked version."""
        cache = self.store.cache
        limited = {line.partition("<")[0] for line in tools.limits}
        pins = [f"{name}=={version}" for name, version in self._public.items() if name not in ("pip", *limited)]
        target = cache.scratch / f"tools-{fingerprint([str(self.python), tools.packages, tools.limits, pins])[:16]}"
        if not target.is_dir():
            paths.write(cache.scratch / "tool-limits.txt", "\n".join([*pins, *tools.limits]))
            draft = cache.draft("tools")
            options = ("--python", self.python, "--target", draft, "-c", "tool-limits.txt")
            result = uv.run_building(cache, "pip", "install", *options, *tools.packages, client=self.store.client)
            if result.code:
                is_unsolved = "No solution" in result.stderr or BuildReport(result.stderr).is_failure
                cause = "solve-failed" if is_unsolved and not self.store.client.offline else "download-failed"
                raise FetchError(cause, f"cannot get {', '.join(tools.packages)} for a build", found=result.tail())
            for name in ("setuptools", "pkg_resources", "_distutils_hack", "wheel"):
                for item in draft.glob(f"{name}*"):  # They would hide the build's own.
                    if item.name.partition("-")[0] == name:
                        paths.delete(item)
            draft.rename(target)
        return target


def matched_programs(folder: Path) -> list[str]:
    """The programs that a folder's setup.py names, and whose version has to match a locked package's."""
    try:
        words = (folder / "setup.py").read_bytes().replace(b'"', b" ").replace(b"'", b" ").split()
    except OSError:
        return []
    programs = recipes.table("building")["programs"]
    return [name for name, row in programs.items() if "follows" in row and name.encode() in words]


def _programs(store: Store, spec: str) -> list[Path]:
    """The folders that hold a conda package's programs, which is installed in the cache at the first need."""
    prefix = store.cache.root / "tools" / fingerprint([host_platform(), spec])[:16]
    done = prefix / "installed"
    with mutex.exclusive(prefix.with_suffix(".lock"), f"Waiting for another tfenv run that is installing {spec}"):
        if not done.is_file():
            conda_packages.check_prefix(prefix, "TFENV_CACHE_DIR")
            needed = conda_solver.solve_conda(store, [spec], platform=host_platform(), glibc=platforms.OLDEST_GLIBC)
            unpacking.provide(store, needed, what=spec)
            paths.delete(prefix)
            conda_packages.install(store, needed, prefix)
            done.touch()
    return [prefix / "Library" / "bin", prefix / "Scripts"] if WINDOWS else [prefix / "bin"]
