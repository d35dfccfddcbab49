"""What one file says that a project needs."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from enum import IntEnum
from pathlib import Path

from packaging.specifiers import InvalidSpecifier, SpecifierSet
from packaging.utils import canonicalize_name

from tfenv import paths
from tfenv.catalog import distributions
from tfenv.credentials import redact
from tfenv.errors import InputError
from tfenv.project.lookup import MOST_INDEXES, Lookup, is_public
from tfenv.spec import local, requirement, tf_wheel
from tfenv.spec.request import MOST_REQUIREMENTS, Finder
from tfenv.spec.requirement import Requirement
from tfenv.variables import expand

LINE_LIMIT = requirement.LONGEST
MOST_ENTRIES = 2 * MOST_REQUIREMENTS  # in one file, counting those that are left out
# A freeze of a conda environment gives the folder in which conda-build made each package.
_CONDA_BUILD = re.compile(r"file:.*_\d{10,13}/work(/.*)?|file:.*/(conda-bld|feedstock_root|croot)/.*")
_NAME_OF_PLACE = re.compile(r"^([\w.-]+)(?:\[[^]]*\])? ?@|#egg=([\w.-]+)")


class Rank(IntEnum):
    """Where two files disagree, the lower rank wins."""

    LOCK = 1
    REQUIREMENTS = 2
    PACKAGE = 3
    ENVIRONMENT = 4
    SCRIPT = 5
    VARIANT = 6
    DOCKERFILE = 7
    NOTEBOOK = 8
    MODEL = 9
    README = 10


@dataclass(frozen=True, kw_only=True)
class Need(Requirement):
    """A requirement, with where and how it was declared."""

    name: str  # empty for a place that names no package
    source: str
    optional: bool = False  # an extra, a development group or a constraint
    is_constraint: bool = False
    from_conda: bool = False

    @property
    def text(self) -> str:
        return str(self)

    @property
    def is_exact(self) -> bool:
        return any(clause.operator in ("==", "===") for clause in self.specifier)

    @property
    def is_extra(self) -> bool:
        """Whether it is for an extra or a development group, and so neither installs nor limits anything."""
        return self.optional and not self.is_constraint


@dataclass(frozen=True, kw_only=True)
class Command:
    """Where one `pip install` looks."""

    lookup: Lookup
    names: frozenset[str] | None  # what it installs; None for the project's own files


@dataclass(kw_only=True)
class Declaration:
    """A reader fills this as it goes, so that a bad line costs only that line. Paths in it start at `root`."""

    root: Path
    source: str
    rank: Rank
    needs: list[Need] = field(default_factory=list)
    overrides: list[str] = field(default_factory=list)
    lookup: Lookup = field(default_factory=Lookup)  # for all of its needs
    commands: list[Command] = field(default_factory=list)
    withheld: set[str] = field(default_factory=set)  # names that it takes from a source which tfenv cannot use
    python: str | None = None
    is_snapshot: bool = False  # it lists a whole environment, not what the code needs
    is_package: bool = False
    computes_needs: bool = False  # only building the package tells them
    own_extras: set[str] = field(default_factory=set)  # as in `-e .[plots]`
    own_name: str | None = None
    scripts: dict[str, str] = field(default_factory=dict)  # its console scripts, each with its `module:function`
    tf_wheels: list[Requirement] = field(default_factory=list)  # Their versions are among the needs.
    moved: list[Requirement] = field(default_factory=list)  # places from uv's sources, which a package's metadata lacks
    hides_index: str | None = None  # why an index that it may name was not read
    programs: list[str] = field(default_factory=list)
    included: set[tuple[Path, bool]] = field(default_factory=set)  # the requirements files that have been read
    unplaced: list[str] = field(default_factory=list)
    faults: list[str] = field(default_factory=list)  # those of `unplaced` that the project cannot do without

    @property
    def path(self) -> Path:
        return self.root / self.source

    def add(self, text: object, *, optional: bool = False, from_conda: bool = False) -> None:
        if wanted := self.parsed(text, optional=optional):
            self.take(wanted, optional=optional, from_conda=from_conda)

    def add_script(self, line: str) -> None:
        """From a line such as `train = net.cli:main`."""
        if match := re.fullmatch(r"([\w.-]{1,100}) ?= ?(.{1,200})", " ".join(line.split())):
            self.scripts[match[1]] = match[2]

    def parsed(self, text: object, *, optional: bool = False) -> Requirement | None:
        if not isinstance(text, str):
            self.leave(text, "it is not a requirement", optional=optional)
            return None
        try:
            wanted = requirement.parse(expand(text))
        except InputError as error:
            self.refuse(text, error, optional=optional)
            return None
        return wanted.rebased(self.path.parent, self.root)

    def take(
        self, wanted: Requirement, *, optional: bool = False, is_constraint: bool = False, from_conda: bool = False
    ) -> None:
        self._count()
        if wanted.place == ".":
            self.is_package = True
            self.own_extras.update(wanted.extras)
            return
        if wanted.place and _CONDA_BUILD.fullmatch(wanted.place) and not self.is_there(wanted):
            self.is_snapshot = True
            version = re.search(r"-(\d+(?:\.\d+)*)-[^/]*\.whl", wanted.place)
            wanted = replace(wanted, place=None, specifier=SpecifierSet(f"=={version[1]}" if version else ""))
        if wanted.place and (version_line := self._as_tensorflow_version(wanted, optional)):
            wanted = version_line
        if wanted.is_git:
            wanted = replace(wanted, editable=False)  # It is locked to a commit.
        if wanted.name is None and not self.is_there(wanted):
            self.leave(str(wanted), "there is no package at that path", optional=optional)
        elif (wanted.name or "").endswith("-txt"):
            self.leave(str(wanted), "it is a file's name", optional=optional)
        else:
            need = Need(
                **vars(replace(wanted, name=wanted.name or "")),
                source=self.source,
                optional=optional or is_constraint,
                is_constraint=is_constraint,
                from_conda=from_conda,
            )
            self.needs.append(need)

    def add_command(self, command: Command) -> None:
        self._count()
        self.commands.append(command)

    def address(self, text: object) -> str:
        """An index that the file names, in the spelling of a request."""
        if not isinstance(text, str) or not text.strip() or len(text) > LINE_LIMIT or not text.isprintable():
            raise InputError("bad-requirement", f"{self.source} has an index whose address cannot be read")
        place = requirement.location(expand(braced(text)))
        return requirement.rebased(place, self.path.parent, self.root)

    def look_in(self, lookup: Lookup) -> None:
        self.lookup = self.lookup.then(lookup)

    def search(self, indexes: Iterable[str], *, instead_of_default: bool = False) -> None:
        """Look in these indexes, in this order."""
        own = [index for index in indexes if not is_public(index)]
        main = own.pop() if own and instead_of_default else None
        declared_in = dict.fromkeys(own, str(self.path))
        self.look_in(Lookup(finder=Finder(index=main), indexes=tuple(own), declared_in=declared_in))

    def link(self, pages: Iterable[str]) -> None:
        self.look_in(Lookup(finder=Finder(find_links=tuple(pages))))

    def tie(self, indexes: dict[str, str]) -> None:
        """Take each of these names, which may have a marker, from its index and from no other."""
        is_public_the_only_one = not (self.lookup.indexes or self.lookup.finder.index)
        public = {index for index in set(indexes.values()) if is_public_the_only_one and is_public(index)}
        pairs = [(self.parsed(name), index) for name, index in indexes.items() if index not in public]
        by_name = tuple((str(wanted), index) for wanted, index in pairs if wanted and wanted.name)
        if len(by_name) > MOST_REQUIREMENTS:
            raise InputError("input-too-large", f"more than {MOST_REQUIREMENTS} packages name their index")
        self.look_in(Lookup(finder=Finder(by_name=by_name)))

    def set_python(self, specifier: object) -> None:
        if self.leaves_as_too_long(specifier):
            return
        try:
            self.python = str(SpecifierSet(str(specifier))) or None
        except InvalidSpecifier:
            self.leave(specifier, "it is not a range of Python versions")

    def leaves_as_too_long(self, what: object) -> bool:
        is_too_long = len(str(what)) > LINE_LIMIT
        if is_too_long:
            self.leave(what, f"it is over {LINE_LIMIT} characters long")
        return is_too_long

    def refuse(self, text: str, error: InputError, *, optional: bool = False) -> None:
        """Leave a line out. If it gave a package's place, the index's package of that name is another one."""
        if named := _NAME_OF_PLACE.search(text[:LINE_LIMIT]):
            self.withheld.add(canonicalize_name(named[1] or named[2]))
        is_about_the_line = error.message.endswith("is not a requirement")
        why = f"it is not a requirement: {error.found}" if is_about_the_line else error.message
        self.leave(text, why, optional=optional)

    def withhold(self, name: str, why: str, *, optional: bool = False) -> None:
        self.withheld.add(canonicalize_name(name))
        self.leave(name, why, optional=optional)

    def leave(self, what: object, why: str, *, optional: bool = False) -> None:
        """Record something that was seen and not applied."""
        self._count()
        shown = redact(what[:LINE_LIMIT])[:120] if isinstance(what, str) else f"a {type(what).__name__}"
        self.unplaced.append(f"{self.source}: left out {shown!r}: {why}")
        if not optional:
            self.faults.append(self.unplaced[-1])

    def _count(self) -> None:
        if len(self.needs) + len(self.unplaced) + len(self.commands) >= MOST_ENTRIES:
            raise InputError("input-too-large", f"it has more than {MOST_ENTRIES:,} entries")

    def is_there(self, wanted: Requirement) -> bool:
        try:
            local.check(wanted, paths.normal(self.root))
        except InputError:
            return False
        return True

    def _as_tensorflow_version(self, wanted: Requirement, optional: bool) -> Requirement | None:
        """What a place of TensorFlow says of the release."""
        try:
            wheel = tf_wheel.parse(wanted.place or "")
        except InputError:
            if not distributions.is_tensorflow(wanted.name):
                return None
            self.leave(str(wanted), "TensorFlow can be taken only from an index or a wheel", optional=optional)
            return Requirement(name=wanted.name, marker=wanted.marker)
        if not optional:
            self.tf_wheels.append(wanted)
        version = wheel.version.partition("+")[0]
        return Requirement(name=wheel.distribution, specifier=SpecifierSet(f"=={version}"), marker=wanted.marker)


def braced(text: str) -> str:
    """Shells and Pipenv take a variable with no braces."""
    return re.sub(r"\$([A-Z_][A-Z0-9_]*)", r"${\1}", text)


def table_at(data: object, *keys: str) -> dict[str, object]:
    """A nested table, or an empty one where the file has something else."""
    for key in keys:
        data = data.get(key) if isinstance(data, dict) else None
    return data if isinstance(data, dict) else {}


def index_tables(value: object) -> list[dict[str, object]]:
    if len(as_list(value)) > MOST_INDEXES:
        raise InputError("input-too-large", f"it has more than {MOST_INDEXES} indexes")
    return [table_at(item) for item in as_list(value)]


def as_list(value: object) -> list[object]:
    if value is None:
        return []
    return value if isinstance(value, list) else [value]
