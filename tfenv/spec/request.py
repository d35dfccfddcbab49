"""What the user asks for, checked and put in one spelling."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping, Sized
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from packaging.specifiers import SpecifierSet

from tfenv import paths
from tfenv.catalog import distributions
from tfenv.catalog.platforms import PYTHONS
from tfenv.credentials import redact
from tfenv.errors import InputError
from tfenv.spec import requirement, values
from tfenv.spec import tf_wheel as wheels
from tfenv.spec.requirement import Requirement
from tfenv.spec.tf_wheel import TfWheel

MOST_REQUIREMENTS = 2000


@dataclass(frozen=True, kw_only=True)
class Finder:
    """Where and how to look for Python packages: pip's options of those names."""

    index: str | None = None  # in place of the default index
    no_index: bool = False
    find_links: tuple[str, ...] = ()
    only_binary: tuple[str, ...] = ()  # names, or :all:
    no_binary: tuple[str, ...] = ()
    pre: bool = False
    # Names that come from one index and no other, each with that index. A name may have a marker.
    by_name: tuple[tuple[str, str], ...] = ()


@dataclass(frozen=True, kw_only=True)
class Sources:
    """Where a request's packages may come from: all that the network and the engines know of it."""

    indexes: tuple[str, ...] = ()
    finder: Finder = Finder()
    hashes: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    declared_in: Mapping[str, str] = field(default_factory=dict)
    by_place: tuple[Requirement, ...] = ()  # the packages that are given by path or address
    addresses: tuple[str, ...] = ()  # of its packages, channels and indexes. Each may hold a login.
    root: Path = field(default_factory=lambda: paths.absolute("."))

    def own_indexes(self) -> list[str]:
        """Every index that it names, in whichever way."""
        indexes = [*self.indexes, self.finder.index, *(index for _, index in self.finder.by_name)]
        return [index for index in dict.fromkeys(indexes) if index]


@dataclass(frozen=True, kw_only=True)
class Request:
    """Takes values as people type them, and raises InputError for one that makes no sense.

    Where a list is expected, one text counts as a list of one.
    """

    tf: str | None = None
    latest: bool = False  # the newest release that suits the machine; tf="latest" sets it
    tf_wheel: str | None = None  # the path or address of the wheel to take TensorFlow from
    runtime: str | None = None  # the release whose C library is to run TensorFlow 1's graphs
    python: str | None = None
    backend: str = "auto"
    packages: tuple[str, ...] = ()
    keras: str | None = None
    cpu: bool = False
    channels: tuple[str, ...] = ()
    allow_unsupported: bool = False
    conda: tuple[str, ...] = ()
    constraints: tuple[str, ...] = ()
    overrides: tuple[str, ...] = ()
    indexes: tuple[str, ...] = ()  # searched in order, before the default one
    without_indexes: tuple[str, ...] = ()  # those that somebody's code names, and that are not to be used
    as_of: str | None = None
    imports: tuple[str, ...] = ()
    groups: Mapping[str, tuple[str, ...]] = field(default_factory=dict, hash=False)
    requires_python: str | None = None
    finder: Finder = Finder()
    # Taken out of the requirements: each name's allowed hashes, and the TensorFlow lines that have markers.
    hashes: Mapping[str, tuple[str, ...]] = field(default_factory=dict, hash=False)
    tensorflow_lines: tuple[str, ...] = ()
    cpu_by_name: bool = field(default=False, compare=False)  # `cpu` is set only because of a tensorflow-cpu line
    declared_in: Mapping[str, str] = field(default_factory=dict, compare=False)  # the file that names each index
    reads_project: bool = field(default=False, compare=False)  # a pyproject.toml's own tables are applied in it
    repeated: frozenset[str] = field(default=frozenset(), compare=False)  # packages that `-e .` would bring anyway
    followed: Mapping[str, str] = field(default_factory=dict, compare=False)  # constraints from a lock, with its name
    root: Path = field(default=Path(), compare=False)  # where relative paths start; the current folder by default
    files: tuple[Path, ...] = field(default=(), compare=False)  # the requirements files that it was read from
    listed: frozenset[str] = field(default=frozenset(), compare=False)  # the packages and indexes that those give

    def __post_init__(self) -> None:
        self._set(
            packages=_texts(self.packages),
            constraints=_texts(self.constraints),
            overrides=_texts(self.overrides),
            groups={values.group_name(name): _texts(lines) for name, lines in self.groups.items()},
        )
        for lines in (self._lines_of_all_groups(), self.constraints, self.overrides):
            check_count(lines)
        packages = _parsed(self.packages)
        constraints = _parsed(self.constraints)
        overrides = _parsed(self.overrides)
        groups = {name: _parsed(lines) for name, lines in self.groups.items()}
        asked = _parsed(self._lines_of_all_groups())
        self._set(
            latest=self.latest or values.is_latest(self.tf),
            runtime=values.runtime_version(self.runtime),
            python=values.python_version(self.python),
            backend=values.backend(self.backend),
            keras=values.keras_version(self.keras),
            packages=_spelt(packages),
            constraints=_spelt(constraints),
            overrides=_spelt(overrides),
            groups={name: _spelt(groups[name]) for name in sorted(groups)},
            channels=tuple(channel.strip() for channel in _texts(self.channels)),
            conda=tuple(sorted({values.conda_spec(spec) for spec in _texts(self.conda)})),
            indexes=tuple(dict.fromkeys(requirement.location(index) for index in _texts(self.indexes))),
            without_indexes=tuple(map(requirement.location, _texts(self.without_indexes))),
            as_of=values.day(self.as_of),
            imports=tuple(sorted({values.module_name(name) for name in _texts(self.imports)})),
            requires_python=values.python_limits(self.requires_python),
            root=paths.absolute(self.root),
        )
        wheel = self.wheel
        if wheel:
            self._set(tf_wheel=wheel.wanted.place)
            self._take_hashes([wheel.wanted])
        self._take_hashes([*asked, *constraints, *overrides])
        self._take_tensorflow(asked, [*constraints, *overrides])
        if self.runtime and self.tf_wheel:
            raise InputError("bad-usage", "a wheel of your own runs its own graphs, so --runtime cannot go with it")
        if self.backend == "pip" and self.needs_conda:
            what = "--channel adds a conda channel" if self.channels else f"{self.conda[0]} is a conda package"
            raise InputError("bad-usage", f"{what}, which the pip backend cannot use")

    @property
    def versions(self) -> SpecifierSet:
        return SpecifierSet(values.as_specifier(self.tf) if self.tf else "")

    @property
    def tf_as_given(self) -> str | None:
        """The value for --tf or the team file."""
        return self.tf or ("latest" if self.latest else None)

    @property
    def wheel(self) -> TfWheel | None:
        return None if self.tf_wheel is None else wheels.parse(os.fspath(self.tf_wheel))

    @property
    def needs_conda(self) -> bool:
        return bool(self.channels or self.conda)

    @property
    def is_plain(self) -> bool:
        """Whether it asks for TensorFlow and nothing else, as a shipped lock holds."""
        extras = (self.packages, self.groups, self.constraints, self.overrides, self.indexes, self.imports, self.hashes)
        return not (any(extras) or self.tf_wheel or self.needs_conda or self.as_of or self.finder != Finder())

    def wanted(self) -> list[Requirement]:
        """The packages of every group too, and TensorFlow's own wheel if one is named."""
        wanted = _parsed(dict.fromkeys(self._lines_of_all_groups()))
        return [*wanted, self.wheel.wanted] if self.wheel else wanted

    def all_lines(self) -> list[Requirement]:
        """The packages, and every limit on any."""
        return [*self.wanted(), *_parsed((*self.constraints, *self.overrides))]

    def own_indexes(self) -> list[str]:
        return Sources(indexes=self.indexes, finder=self.finder).own_indexes()

    def sources(self) -> Sources:
        return Sources(
            indexes=self.indexes,
            finder=self.finder,
            hashes=self.hashes,
            declared_in=self.declared_in,
            by_place=tuple(wanted for wanted in self.wanted() if wanted.place),
            addresses=tuple(self.addresses()),
            root=self.root,
        )

    def addresses(self) -> list[str]:
        """Every address in it, each of which may hold a login."""
        places = [wanted.place or "" for wanted in self.wanted()]
        given = (*places, *self.channels, *self.own_indexes(), *self.finder.find_links)
        return [address.removeprefix("git+") for address in given if "://" in address]

    def on(self, platform: str) -> Request:
        """The request with the TensorFlow lines applied that count on this platform.

        One that depends on a Python which is not yet chosen stays, for the resolver.
        """
        if not self.tensorflow_lines:
            return self
        certain = []
        open_lines = []
        for wanted in map(requirement.parse, self.tensorflow_lines):
            answers = {wanted.applies(platform, python) for python in ([self.python] if self.python else PYTHONS)}
            if answers == {True}:
                certain.append(str(replace(wanted, marker=None)))
            elif True in answers:
                open_lines.append(str(wanted))
        return replace(self, packages=(*self.packages, *certain), tensorflow_lines=tuple(open_lines))

    def flags(self) -> list[str]:
        """The options that make this request."""
        pairs = [
            ("--tf", self.tf_as_given),
            ("--tf-wheel", self.tf_wheel),
            ("--runtime", self.runtime),
            ("--python", self.python),
            ("--backend", self.backend if self.backend != "auto" else None),
            ("--keras", self.keras),
            *(("-r", str(file.relative_to(self.root) if self.root in file.parents else file)) for file in self.files),
            *(("--with", package) for package in self.packages if package not in self.listed),
            *(("--conda", spec) for spec in self.conda),
            *(("--channel", channel) for channel in self.channels),
            *(("--index", index) for index in self.indexes if index not in self.listed),
            *(("--without-index", index) for index in self.without_indexes),
            ("--as-of", self.as_of),
        ]
        words = []
        for flag, value in pairs:
            if value:
                words += [flag, redact(value)]
        if self.cpu:
            words.append("--cpu")
        if self.allow_unsupported:
            words.append("--allow-unsupported")
        return words

    def _lines_of_all_groups(self) -> list[str]:
        return [*self.packages, *(line for lines in self.groups.values() for line in lines)]

    def _set(self, **fields: Any) -> None:
        for name, value in fields.items():
            object.__setattr__(self, name, value)

    def _take_hashes(self, lines: list[Requirement]) -> None:
        hashes = {key: set(allowed) for key, allowed in self.hashes.items()}
        for wanted in lines:
            if wanted.hashes:
                hashes.setdefault(hash_key(wanted), set()).update(wanted.hashes)
        self._set(hashes={key: tuple(sorted(allowed)) for key, allowed in hashes.items()})

    def _take_tensorflow(self, asked: list[Requirement], limits: list[Requirement]) -> None:
        """A project's own TensorFlow line narrows the choice of release, and never brings a second copy."""
        tf = values.tf_version(self.tf)
        cpu = self.cpu
        marked = set(self.tensorflow_lines)
        only_limits = [
            replace(wanted, name="tensorflow") for wanted in limits if distributions.is_tensorflow(wanted.name)
        ]
        for wanted in (*asked, *only_limits):
            if not (wanted.name and distributions.is_tensorflow(wanted.name)):
                continue
            if wanted.place:
                hint = "give a wheel with --tf-wheel, or name its version, as in --tf 2.15"
                raise InputError("bad-requirement", f"{wanted.name} cannot be given by its address", hints=[hint])
            if wanted.marker:
                marked.add(str(wanted))
                continue
            cpu = cpu or distributions.means_cpu(wanted.name)
            if wanted.specifier:
                tf = f"{values.as_specifier(tf)},{wanted.specifier}" if tf else str(wanted.specifier)
        by_name = self.cpu_by_name or cpu != self.cpu
        self._set(tf=values.tf_version(tf), cpu=cpu, cpu_by_name=by_name, tensorflow_lines=tuple(sorted(marked)))


def check_count(lines: Sized) -> None:
    if len(lines) > MOST_REQUIREMENTS:
        raise InputError("input-too-large", f"there are more than {MOST_REQUIREMENTS} requirements")


def hash_key(wanted: Requirement) -> str:
    return redact(wanted.place) if wanted.place else wanted.name or ""


def _texts(value: Iterable[str] | str) -> tuple[str, ...]:
    items = (value,) if isinstance(value, str | os.PathLike) else tuple(value)
    return tuple(os.fspath(item) for item in items)


def _parsed(lines: Iterable[str]) -> list[Requirement]:
    return [requirement.parse(line) for line in lines]


def _spelt(lines: list[Requirement]) -> tuple[str, ...]:
    return tuple(sorted({str(wanted) for wanted in lines if not distributions.is_tensorflow(wanted.name)}))
