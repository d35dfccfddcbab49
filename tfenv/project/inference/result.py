"""What a project was found to need."""

from __future__ import annotations

import datetime
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from tfenv.credentials import redact
from tfenv.dotted import minor
from tfenv.project.lookup import Lookup
from tfenv.spec import requirement
from tfenv.verification.program import Program


@dataclass(frozen=True, kw_only=True)
class Inference:
    source: Path  # what was read
    root: Path
    releases: tuple[str, ...]  # best first; an exact patch is followed by its own release
    tf_wheels: tuple[str, ...]  # the places of those that the project names
    python: str | None
    lacking: Mapping[str, str]  # for a release, something in the code that fails there and works on the first
    own_operations: str | None  # the file and line that loads compiled operations
    is_for_keras_2: bool
    packages: tuple[str, ...]  # for the first release
    keras_packages: Mapping[str, str]  # release -> the requirement of `keras` that goes with it
    undeclared: tuple[str, ...]  # the names of the packages that only an import asks for
    constraints: tuple[str, ...]
    overrides: tuple[str, ...]
    hashes: Mapping[str, tuple[str, ...]]  # by a line of `packages` or `constraints`, so that loosening it drops them
    lookup: Lookup
    hidden_indexes: Mapping[str, str]  # the files that may name an index which was not read, and why
    conda: tuple[str, ...]
    as_of: datetime.date | None
    installable: bool
    own_name: str | None
    own_package: str  # the requirement that installs it
    imports: tuple[str, ...]
    program: Program
    evidence: Mapping[str, str]  # "tensorflow", "python", "keras", "as-of", "install"
    package_evidence: Mapping[str, str]  # by the package's name
    unplaced: tuple[str, ...]
    skipped: int

    def packages_for(self, release: str) -> tuple[str, ...]:
        """The packages to go with one of `releases`. They differ only in the limit on `keras`."""
        first = self.keras_packages.get(minor(self.releases[0]))
        packages = [package for package in self.packages if package != first]
        if keras := self.keras_packages.get(minor(release)):
            packages.append(keras)
        return tuple(packages)

    def with_hashes(self, lines: Iterable[str]) -> tuple[str, ...]:
        return tuple(replace(requirement.parse(line), hashes=self.hashes.get(line, ())).line for line in lines)

    def to_json(self) -> dict[str, Any]:
        return {
            "root": str(self.root),
            "releases": list(self.releases),
            "python": self.python,
            "keras": "2" if "keras" in self.evidence else None,
            "packages": [redact(package) for package in self.packages],
            "constraints": [redact(line) for line in self.constraints],
            "indexes": [redact(address) for address in self.lookup.addresses()],
            "conda": list(self.conda),
            "as_of": self.as_of.isoformat() if self.as_of else None,
            "installable": self.installable,
            "imports": list(self.imports),
            "entry_points": [entry.name for entry in self.program.entry_points],
            "evidence": dict(self.evidence),
            "package_evidence": dict(self.package_evidence),
            "unplaced": list(self.unplaced),
            "skipped": self.skipped,
        }
