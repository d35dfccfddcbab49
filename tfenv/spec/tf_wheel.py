"""A TensorFlow wheel that the user names, as far as its address tells."""

from __future__ import annotations

from dataclasses import dataclass, replace
from urllib.parse import unquote, urlsplit

from packaging.tags import Tag
from packaging.utils import InvalidWheelFilename, parse_wheel_filename

from tfenv.catalog import distributions
from tfenv.credentials import redact
from tfenv.errors import InputError
from tfenv.spec import requirement
from tfenv.spec.requirement import Requirement


@dataclass(frozen=True, kw_only=True)
class TfWheel:
    wanted: Requirement
    filename: str
    distribution: str
    version: str
    tags: frozenset[Tag]


def parse(text: str) -> TfWheel:
    hint = "give the path or address of a TensorFlow wheel, under the name that it was built with"
    refusal = InputError("bad-wheel", f"{redact(text)[:200]!r} is not a wheel's path or address", hints=[hint])
    try:
        wanted = requirement.parse(text)
    except InputError:
        raise refusal from None
    if wanted.place is None or wanted.is_git or wanted.marker or wanted.subdirectory:
        raise refusal
    way = wanted.place if wanted.place.startswith(".") else unquote(urlsplit(redact(wanted.place)).path)
    filename = way.rpartition("/")[2]
    try:
        name, version, _, tags = parse_wheel_filename(filename)
    except InvalidWheelFilename:
        raise refusal from None
    if name not in distributions.names():
        hints = ["--with adds any other package"]
        raise InputError("bad-wheel", f"{filename} is a wheel of {name}, not of TensorFlow", hints=hints)
    return TfWheel(
        wanted=replace(wanted, name=name), filename=filename, distribution=name, version=str(version), tags=tags
    )
