"""The Lock model: the exact packages of an environment, and what is needed to check and wire it."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from tfenv import paths, variables
from tfenv.catalog import recipes, runtimes
from tfenv.errors import InputError
from tfenv.locks.fingerprints import CHOICE_KEYS, choice_form, fingerprint
from tfenv.locks.package import CONDA, CONDA_FORGE, PIP, Package, is_relative, runtime_package, total_size
from tfenv.resolve.plan import Choice
from tfenv.wording import suggestion

# Format 2 adds sources, relative paths, groups, imports, a date and the user's conda packages.
# Format 3 adds variables in addresses, and 4 a runtime. A lock is written in the earliest format that can hold it.
FORMAT = 4


@dataclass(frozen=True, kw_only=True)
class Lock:
    choice: Choice
    packages: tuple[Package, ...]
    requested: tuple[str, ...] = ()  # the user's extra requirements
    groups: Mapping[str, tuple[str, ...]] = field(default_factory=dict)  # and those of each group
    conda: tuple[str, ...] = ()  # and the user's conda packages
    imports: tuple[str, ...] = ()  # further modules that verification imports
    as_of: str | None = None
    glibc: str | None = None  # the oldest that every file runs on
    inputs: str | None = None  # a fingerprint of the request and targets that it was made from
    targets: tuple[str, ...] = ()  # the team's targets that it is for, unless it is its platform's main lock
    base_python: tuple[Package, ...] = ()  # conda-forge's build of the Python that a venv runs on
    root: Path = field(default=Path(), compare=False)  # where its relative addresses start
    is_merged: bool = False  # It mixes the sides of a merge, so it is only versions for a solve to prefer.

    def __post_init__(self) -> None:
        object.__setattr__(self, "packages", tuple(sorted(self.packages, key=lambda package: package.key)))

    def managed_by(self, manager: str) -> list[Package]:
        return [package for package in self.packages if package.manager == manager]

    @property
    def runtime(self) -> Package | None:
        return next((package for package in self.packages if package.is_runtime), None)

    @property
    def whole_packages(self) -> list[Package]:
        """All but the runtime, which another tool would install over TensorFlow 1. That is in the header."""
        return [package for package in self.packages if not package.is_runtime]

    @property
    def size(self) -> int:
        return total_size(self.packages)

    @property
    def content(self) -> str:
        """Equal for two locks exactly when they give the same environment."""
        form = [choice_form(self.choice), [package.identity for package in self.located().packages]]
        if self.base_python:
            form.append([package.identity for package in self.base_python])
        return fingerprint(form)

    @property
    def python_build(self) -> str | None:
        """Such as 3.11.17-h5f976f7_2_cpython."""
        return next((item.stem.removeprefix("python-") for item in self.base_python if item.name == "python"), None)

    @property
    def format(self) -> int:
        if self.choice.runtime:
            return 4
        for package in self.packages:
            if any(map(variables.occur_in, (package.url, package.index, package.channel))):
                return 3
        for package in self.packages:
            if package.source or is_relative(package.url) or is_relative(package.channel):
                return 2
        return 2 if self.groups or self.imports or self.as_of or self.conda else 1

    def hostless(self) -> Lock:
        """The lock without the addresses of files that an index can find by name."""
        packages = [
            package if package.source or is_relative(package.url) else replace(package, url=None, index=None)
            for package in self.packages
        ]
        return replace(self, packages=tuple(packages))

    def rebased(self, root: Path) -> Lock:
        """The same lock, with its relative addresses starting from another folder."""

        def moved(address: str) -> str:
            return paths.dotted_address(self.root / address, root)

        return replace(self, root=root, packages=tuple(package.with_paths(moved) for package in self.packages))

    def located(self) -> Lock:
        """The lock with this machine's whole addresses in place of relative ones."""

        def whole(address: str) -> str:
            return paths.normal(self.root / address).as_uri()

        return replace(self, packages=tuple(package.with_paths(whole) for package in self.packages))

    def with_groups(self, names: Collection[str]) -> Lock:
        """What is installed when these groups, and no others, are asked for."""
        for name in names:
            if name not in self.groups:
                known = f"the groups are {', '.join(self.groups)}" if self.groups else "`tfenv add --group` makes one"
                raise InputError(
                    "bad-usage", f"there is no group {name}", hints=[*suggestion(name, self.groups), known]
                )
        packages = []
        for package in self.packages:
            wanted_by = tuple(group for group in package.groups if group in names)
            if wanted_by or not package.groups:
                packages.append(replace(package, groups=wanted_by) if package.groups else package)
        groups = {name: lines for name, lines in self.groups.items() if name in names}
        return replace(self, packages=tuple(packages), groups=groups)

    def header(self) -> dict[str, Any]:
        """tfenv's own table in the lock file."""
        values = {"format": self.format, **choice_form(self.choice), "requested": list(self.requested)}
        values |= {"glibc": self.glibc, "inputs": self.inputs, "imports": list(self.imports) or None}
        values |= {"as_of": self.as_of, "conda": list(self.conda) or None}
        values["groups"] = {name: self._group_table(name) for name in self.groups} or None
        values |= {"targets": list(self.targets) or None, "python_build": self.python_build}
        values["python_files"] = [_file_line(package) for package in self.base_python] or None
        if self.runtime:
            values["runtime_file"] = f"{self.runtime.filename} {self.runtime.size or 0} {self.runtime.sha256}"
        values = {key: value for key, value in values.items() if value is not None}
        return values | {"checksum": _checksum(values, self.packages)}

    def _group_table(self, name: str) -> dict[str, list[str]]:
        members = [package.name for package in self.packages if name in package.groups]
        return {"requested": list(self.groups[name]), "packages": members}


def from_header(header: Mapping[str, Any], packages: Iterable[Package], *, is_whole: bool = True) -> Lock:
    """Rebuild a lock. Raises ValueError, KeyError or TypeError if it is damaged. A side of a merge is not whole."""
    values = dict(header)
    checksum = values.pop("checksum")
    groups = values.get("groups", {})

    def with_its_groups(package: Package) -> Package:
        names = [name for name in groups if package.manager == PIP and package.name in groups[name]["packages"]]
        return replace(package, groups=tuple(names)) if names else package

    if "runtime" in values:
        filename, size, sha256 = values["runtime_file"].split()
        packages = [*packages, runtime_package(filename, sha256, int(size) or None)]
    lock = Lock(
        choice=Choice(**{key: values[key] for key in CHOICE_KEYS if key in values}),
        packages=tuple(map(with_its_groups, packages)),
        requested=tuple(values["requested"]),
        groups={name: tuple(table["requested"]) for name, table in groups.items()},
        imports=tuple(values.get("imports", ())),
        conda=tuple(values.get("conda", ())),
        as_of=values.get("as_of"),
        glibc=values.get("glibc"),
        inputs=values.get("inputs"),
        targets=tuple(values.get("targets", ())),
        base_python=tuple(map(_from_file_line, values.get("python_files", ()))),
    )
    if is_whole and checksum != _checksum(values, lock.packages):
        raise ValueError("its checksum does not match, so it was edited or only partly merged")
    if values["format"] == 1 and any(is_relative(package.url) for package in lock.packages):
        raise ValueError("a path in it is not a plain file name")  # The checksum leaves addresses out.
    check_choice(lock.choice)
    return lock


def _file_line(package: Package) -> str:
    return f"{package.subdir}/{package.filename} {package.size or 0} {package.md5} {package.sha256}"


def _from_file_line(line: str) -> Package:
    address, size, md5, sha256 = line.split()
    subdir, filename = address.split("/")
    name, version, _ = filename.rsplit("-", 2)
    return Package(
        manager=CONDA,
        channel=CONDA_FORGE,
        name=name,
        version=version,
        subdir=subdir,
        filename=filename,
        size=int(size) or None,
        md5=md5,
        sha256=sha256,
    )


def check_choice(choice: Choice) -> None:
    """Raises ValueError or TypeError unless a stored choice is one that tfenv can have made."""
    versions = [choice.tensorflow, choice.python, *filter(None, [choice.cuda, choice.cudnn, choice.ptxas])]
    has_valid_versions = all(re.fullmatch(r"\d+(\.\w+)+(\+[\w.]+)?", version) for version in versions)
    if not has_valid_versions or choice.backend not in (CONDA, PIP):
        raise ValueError("a version or the backend is not valid")
    known_cuda = choice.cuda is None or choice.cuda in recipes.table("drivers")["toolkit"]
    known_runtime = choice.runtime in (None, *runtimes.versions())
    if choice.release not in recipes.releases() or not (known_cuda and known_runtime):
        raise InputError("format-too-new", f"this tfenv does not know {choice}", hints=["upgrade tfenv"])
    if choice.runtime and not runtimes.serves(choice.release, choice.platform):
        raise ValueError(f"no runtime serves {choice.release} on {choice.platform}")
    if choice.platform not in (choice.recipe.gpu if choice.stack else choice.recipe.cpu):
        raise ValueError(f"there is no such build for {choice.platform}")


def _checksum(header: Mapping[str, Any], packages: Iterable[Package]) -> str:
    """Addresses are left out: the hashes make them safe to rewrite."""
    rows = []
    for package in packages:
        row: list[object] = [package.name, package.version, package.filename, package.sha256, package.size]
        if package.source:
            row.append(package.source.form())
        rows.append(row)
    return fingerprint([header, rows])
