"""What an exception in the environment says of it. This is where its text is read, and made a Failure."""

from __future__ import annotations

import re
import sys
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from pathlib import Path
from typing import Any

from tfenv import paths
from tfenv.catalog import api_names, import_names
from tfenv.credentials import redact
from tfenv.failure import Failure, Kind
from tfenv.install import records
from tfenv.install.layout import Layout
from tfenv.install.records import Record
from tfenv.locks.model import Lock

# What no environment can supply.
_DISPLAY = re.compile(
    r"\$DISPLAY|DISPLAY'|connect to (?:X server|display)|DisplayNameError|NoSuchDisplay|no display name"
)
_LOGIN = re.compile(r"(?i)kaggle\.json|credentials|api[ _-]?(?:key|token)|not logged in")
_LIBRARY = re.compile(
    r"(lib(?!tensorflow|cu|nv|python)[\w+-]+\.so[\d.]*): cannot open shared object file|named '_?(tkinter)'"
)
_KERAS_2 = re.compile(r"tf[-_]keras|Keras 3")
_BUILT_FOR_NUMPY_1 = re.compile(r"multiarray failed to import|_ARRAY_API|numpy\.dtype size changed")
# The modules that stand behind the public names.
_INNER_NAMES = re.compile(r"^tensorflow(?:_core)?(?:\._api\.v\d)?\b|^keras\.(?:_tf_keras|api\._v\d)(?=\.keras)")


@dataclass(frozen=True, kw_only=True)
class Fault:
    error: str
    missing: str | None = None  # the module that was not found
    name: str | None = None  # or the dotted name
    near: str | None = None  # what its module has that is spelt much the same
    program: str | None = None  # or the program
    chain: tuple[str, ...] = ()  # the packages that it went through, and last that of the name
    ops_need: str | None = None  # what a companion's compiled operations need, where the rest of it works

    @property
    def native(self) -> Mapping[str, str] | None:
        """The row of the library or the program that it fails for want of."""
        if self.program:
            return {"name": self.program, **import_names.started_programs()[self.program]}
        known = import_names.native_libraries()
        if row := next((row for pattern, row in known.items() if re.search(pattern, self.error)), None):
            return row
        match = _LIBRARY.search(self.error)
        return {"name": match[1] or "Tk"} if match else None

    @property
    def from_outside(self) -> str | None:
        """What it needs that is no part of an environment, if that is all."""
        if self.ops_need:
            return self.ops_need
        if _DISPLAY.search(self.error):
            return "a display"
        return "a login" if _LOGIN.search(self.error) and not (self.missing or self.name) else None

    @property
    def tensorflows_name(self) -> str | None:
        """The name of TensorFlow's or Keras's that was not there, as the catalogue spells it."""
        name = _INNER_NAMES.sub("tf", self.name or self.missing or "")
        return name if name.startswith(("tf.", "keras.")) else None

    @property
    def is_about_tensorflow(self) -> bool:
        return bool(self.tensorflows_name or _KERAS_2.search(self.error))

    @property
    def wants_keras_2(self) -> bool:
        name = self.tensorflows_name
        if name and "keras" in name.split("."):
            return api_names.last_with_keras_2() in api_names.releases_with(name)
        return bool(_KERAS_2.search(self.error))

    @property
    def is_a_typo(self) -> bool:
        """No release is known to have had the name, and its module has one that is nearly the same."""
        if not (self.name and self.near) or import_names.withdrawn(self.name):
            return False
        own = self.name.rpartition(".")[2]
        is_one_slip = max((Counter(own) - Counter(self.near)).total(), (Counter(self.near) - Counter(own)).total()) <= 1
        name = self.tensorflows_name
        return is_one_slip and own.strip("_") != self.near.strip("_") and not (name and api_names.is_listed(name))


class Installed:
    """Which package each file and module of an environment is from."""

    def __init__(self, layout: Layout) -> None:
        self.layout = layout

    @cached_property
    def records(self) -> list[Record]:
        return [record for record in records.read(self.layout) if record.provides]

    @cached_property
    def _owners(self) -> dict[str, str]:
        return {entry.path: min(record.provides) for record in self.records for entry in record.entries}

    def fault(self, described: Mapping[str, Any]) -> Fault:
        """From what `payload/_tfenv_fault.py` wrote."""
        files = list(map(Path, described.get("files", ())))
        if inside := described.get("name") or described.get("missing"):
            top = self.layout.site_packages / inside.partition(".")[0]
            files += [top.with_suffix(".py"), top / "__init__.py"]
        owners = [self._owners.get(str(Path(paths.relative(file, self.layout.prefix)))) for file in files]
        chain = reversed(dict.fromkeys(owner for owner in reversed(owners) if owner))
        not_found = described.get("file_not_found")
        return Fault(
            error=redact(described["error"]),
            missing=described.get("missing"),
            name=described.get("name"),
            near=described.get("near"),
            program=not_found if not_found in import_names.started_programs() else None,
            chain=tuple(chain),
            ops_need=described.get("ops_need"),
        )


def failure(
    firm: Mapping[Fault, str],
    lock: Lock,
    *,
    in_passing: Mapping[Fault, str] | None = None,
    aside: Mapping[Fault, str] | None = None,
) -> Failure:
    """For the rules, from each fault with its evidence.

    Faults `in_passing` may never be met, so they are no ground for a change of Python, date or release. Those `aside`
    hold up nothing that the user is expected to run, so they are no ground for a guess or another backend either.
    """
    told = dict(firm)
    for others in (in_passing or {}, aside or {}):
        told |= {fault: evidence for fault, evidence in others.items() if fault not in told}
    every = [fault for fault in told if not fault.is_a_typo]
    certain = [fault for fault in every if fault in firm]
    weighty = [fault for fault in every if fault in firm or fault in (in_passing or {})]
    lacking = [name for fault in every if (name := fault.name or fault.missing)]
    natives = [fault.native.get("conda") for fault in weighty if fault.native]
    if any(_BUILT_FOR_NUMPY_1.search(fault.error) for fault in every):
        lacking.append("numpy.core._ARRAY_API")
    return Failure(
        kind=Kind.IMPORT,
        reason=next(iter(told.values())),
        evidence={subject: told[fault] for fault in reversed(every) for subject in _subjects(fault)},
        packages=frozenset(name for fault in certain if not fault.native for name in fault.chain),
        versions={package.name: package.version for package in lock.packages if package.source is None},
        modules=tuple(dict.fromkeys(fault.missing for fault in every if fault.missing)),
        names=tuple(name for fault in certain if (name := fault.tensorflows_name)),
        lacking=tuple(dict.fromkeys(lacking)),
        suspects=tuple(dict.fromkeys(pair for fault in weighty for pair in _suspects(fault))),
        from_conda=tuple(dict.fromkeys(filter(None, natives))),
        wants_keras_2=any(fault.wants_keras_2 for fault in every),
        about_python=any(map(_is_about_python, certain)),
    )


def of_a_program(fault: Fault, lock: Lock) -> Failure | None:
    """None for what looks like the program's own fault."""
    lacks_a_part = fault.missing or fault.native
    lacks_a_name = fault.name and not fault.is_a_typo and (fault.chain or _is_about_python(fault))
    is_mismatched = (fault.wants_keras_2 and not fault.is_a_typo) or _BUILT_FOR_NUMPY_1.search(fault.error)
    return failure({fault: fault.error}, lock) if lacks_a_part or lacks_a_name or is_mismatched else None


def _subjects(fault: Fault) -> Iterator[str]:
    yield from filter(None, [fault.missing, fault.name, (fault.native or {}).get("conda")])
    yield from (name for name, _ in _suspects(fault))
    if fault.wants_keras_2:
        yield "tf-keras"


def _suspects(fault: Fault) -> Iterator[tuple[str, str | None]]:
    """Each package that may have moved on, with the one that uses it. The project's own code is None."""
    if fault.native or fault.from_outside or fault.is_about_tensorflow:
        return
    if fault.missing and "." not in fault.missing:
        return
    if len(fault.chain) == 1 and (fault.name or fault.missing):
        yield fault.chain[0], None
    yield from pairwise(reversed(fault.chain))


def _is_about_python(fault: Fault) -> bool:
    top = (fault.name or fault.missing or "").partition(".")[0]
    is_pythons = top in sys.stdlib_module_names or top in import_names.of_kind("former-standard-modules")
    return (is_pythons and not fault.native) or fault.error.startswith("SyntaxError")
