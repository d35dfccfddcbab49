"""What one file says that a project needs."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from enum import IntEnum

from packaging.requirements import InvalidRequirement, Requirement
from packaging.specifiers import InvalidSpecifier, SpecifierSet
from packaging.utils import canonicalize_name

from tfenv.credentials import redact

LINE_LIMIT = 1000
_ADDRESS = re.compile(r"(git\+[a-z]+|https?)://\S+")


class Rank(IntEnum):
    """Where two files disagree, the lower rank wins."""

    LOCK = 1
    REQUIREMENTS = 2
    PACKAGE = 3
    ENVIRONMENT = 4
    VARIANT = 5
    DOCKERFILE = 6
    NOTEBOOK = 7
    MODEL = 8
    README = 9


@dataclass(frozen=True, kw_only=True)
class Need:
    """One requirement."""

    name: str  # canonical; empty for an address that names no package
    text: str
    source: str
    specifier: SpecifierSet = field(default_factory=SpecifierSet)
    marker: str | None = None
    optional: bool = False  # an extra, a development group or a constraint
    from_conda: bool = False

    @property
    def is_exact(self) -> bool:
        return any(clause.operator in ("==", "===") for clause in self.specifier)


@dataclass(kw_only=True)
class Declaration:
    """A reader fills this as it goes, so that a bad line costs only that line."""

    source: str
    rank: Rank
    needs: list[Need] = field(default_factory=list)
    python: str | None = None
    is_snapshot: bool = False  # it lists a whole environment, not what the code needs
    is_package: bool = False
    own_name: str | None = None
    programs: list[str] = field(default_factory=list)
    includes: list[tuple[str, bool]] = field(default_factory=list)  # a requirements file, and whether it is optional
    unplaced: list[str] = field(default_factory=list)

    def add(self, text: object, *, optional: bool = False, from_conda: bool = False) -> None:
        """Take a PEP 508 requirement or an address."""
        if not isinstance(text, str) or len(text) > LINE_LIMIT or not text.replace("\t", " ").isprintable():
            self.leave(text, "it is not a requirement")
            return
        text = text.strip()
        if _ADDRESS.fullmatch(text):
            egg = re.search(r"[#&]egg=([\w.-]+)", text)
            name = canonicalize_name(egg[1]) if egg else ""
            self.needs.append(Need(name=name, text=text, source=self.source, optional=optional))
            return
        try:
            requirement = Requirement(text)
        except (InvalidRequirement, RecursionError):
            self.leave(text, "it is not a requirement")
            return
        requirement.name = canonicalize_name(requirement.name)
        if requirement.name.endswith(("-whl", "-tar-gz", "-zip", "-txt")):
            self.leave(text, "it is a local file")
            return
        if requirement.url and not _ADDRESS.fullmatch(requirement.url):
            # A conda environment's freeze gives the folder in which each package was built.
            version = re.search(r"-(\d[\d.]*)-[^/]*\.whl", requirement.url)
            requirement.specifier = SpecifierSet(f"=={version[1].strip('.')}" if version else "")
            requirement.url = None
        need = Need(
            name=requirement.name,
            text=str(requirement),
            source=self.source,
            specifier=requirement.specifier,
            marker=str(requirement.marker) if requirement.marker else None,
            optional=optional,
            from_conda=from_conda,
        )
        self.needs.append(need)

    def set_python(self, specifier: object) -> None:
        try:
            self.python = str(SpecifierSet(str(specifier)[:LINE_LIMIT])) or None
        except InvalidSpecifier:
            self.leave(specifier, "it is not a range of Python versions")

    def leave(self, what: object, why: str) -> None:
        """Record something that was seen and not applied."""
        shown = redact(what[:LINE_LIMIT])[:120] if isinstance(what, str) else f"a {type(what).__name__}"
        self.unplaced.append(f"{self.source}: left out {shown!r}: {why}")


def table_at(data: object, *keys: str) -> dict[str, object]:
    """A nested table, or an empty one where the file has something else."""
    for key in keys:
        data = data.get(key) if isinstance(data, dict) else None
    return data if isinstance(data, dict) else {}


def as_list(value: object) -> list[object]:
    if value is None:
        return []
    return value if isinstance(value, list) else [value]
