"""What went wrong, as facts that a rule can act on. It is made where a program's text is first seen."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import Enum, auto

from packaging.specifiers import SpecifierSet


class Kind(Enum):
    """A fault of the network has none, since no change to a request is its cure."""

    CONFLICT = auto()
    NO_PATCH = auto()  # The index lacks the chosen version of TensorFlow.
    NEEDS_COMPILER = auto()  # A package has wheels for this platform, but none for this Python.
    # With these three a lock was found, and it serves if no better one is.
    EARLY_TORCH = auto()  # Its PyTorch is from before NVIDIA's wheels, perhaps only to keep TensorFlow's.
    HELD_BACK = auto()  # A requested package is years old.
    WITHOUT_PROJECT = auto()  # The project's own package was set aside.
    BUILD = auto()
    IMPORT = auto()


UNSOLVED = (Kind.CONFLICT, Kind.NO_PATCH, Kind.NEEDS_COMPILER)


@dataclass(frozen=True)
class Floor:
    """The oldest versions of a package that are not years old, and the Pythons that they allow."""

    requirement: str
    pythons: frozenset[str]


@dataclass(frozen=True, kw_only=True)
class Failure:
    kind: Kind
    reason: str  # a clause for the user
    packages: frozenset[str] = frozenset()  # all that have a part in it

    # What a solve depended on, beside the requirements of those packages.
    about_python: bool = False
    about_date: bool = False
    about_tensorflow: bool = False  # on this very version, not only on its being outside `tensorflow_limits`
    tensorflow_limits: tuple[SpecifierSet, ...] = ()

    unavailable: frozenset[str] = frozenset()  # packages of which no version can be had
    nvidia_user: str | None = None  # the package whose need of an NVIDIA wheel left no solution
    # What the packages' newest versions ask for. Older ones may ask otherwise.
    tensorflow_wanted: SpecifierSet = field(default_factory=SpecifierSet)
    pythons_wanted: frozenset[str] | None = None

    versions: Mapping[str, str] = field(default_factory=dict)  # of the lock's packages from an index, if there is one
    floors: tuple[Floor, ...] = ()
    unbuildable: str = ""  # a clause on what could not be built, and what its build lacks
    # That package and all that need it, as `name` or, if only an extra does, `name[extra]`. A folder's name is its URI.
    needed_by: frozenset[str] = frozenset()
    modules: tuple[str, ...] = ()  # that an import could not find
    names: tuple[str, ...] = ()  # of TensorFlow's or Keras's that it could not find, such as tf.contrib
    lacking: tuple[str, ...] = ()  # every module and dotted name that was not there
    suspects: tuple[tuple[str, str | None], ...] = ()  # packages that may have moved on, each with its user
    from_conda: tuple[str, ...] = ()  # the libraries and programs that were not there
    wants_keras_2: bool = False
    evidence: Mapping[str, str] = field(default_factory=dict)  # a clause for each of those modules, names and packages

    def reason_about(self, *subjects: str) -> str:
        """An environment can have several faults, and a change should cite the one that it mends."""
        return next((self.evidence[subject] for subject in subjects if subject in self.evidence), self.reason)
