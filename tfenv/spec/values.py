"""Parsers for a request's single values, as people type them."""

from __future__ import annotations

import datetime
import re
from collections.abc import Iterable

from packaging.specifiers import InvalidSpecifier, SpecifierSet

from tfenv.catalog import runtimes
from tfenv.dotted import minor
from tfenv.errors import InputError
from tfenv.wording import suggestion

_LONGEST_RANGE = 1000
_CONDA_SPEC = re.compile(r"[A-Za-z0-9_][\w.-]{0,100}( ?[=<>!~][\w.*=<>!~,|+ ]{1,100}| \d[\w.*=,|+ ]{0,100})?", re.ASCII)


def is_latest(text: object) -> bool:
    return isinstance(text, str) and text.strip().lower() == "latest"


def tf_version(text: str | None) -> str | None:
    if text is not None and not isinstance(text, str):
        raise InputError("bad-version", f"give the TensorFlow version as text, since the number 2.10 is 2.1: {text!r}")
    value = "".join((text or "").lower().split()).encode("ascii", "replace").decode()  # \d takes any script's digits.
    if text is None or is_latest(text):
        return None
    if match := re.fullmatch(r"(?:v|tf-?|=)?(\d{1,4}(?:\.\d{1,4})?)(?:\.[*x])?|==(\d{1,4}(?:\.\d{1,4})?)\.\*", value):
        return match[1] or match[2]
    if match := re.fullmatch(r"(?:v|tf-?|==?)?(\d{1,4}\.\d{1,4}\.\d{1,4}(?:\.post\d)?)", value):
        return match[1]
    try:
        if len(value) <= _LONGEST_RANGE and (specifier := str(SpecifierSet(value))):
            return specifier
    except InvalidSpecifier:
        pass
    hint = "give a release such as 2.9, a patch such as 2.9.1, or latest; `tfenv versions` lists them"
    raise InputError("bad-version", f"{text[:200]!r} is not a TensorFlow version", hints=[hint])


def as_specifier(tf: str) -> str:
    if not tf[0].isdigit():
        return tf
    return f"=={tf}.*" if tf.count(".") < 2 else f"=={tf}"


def python_version(text: str | None) -> str | None:
    if text is None:
        return None
    if match := re.fullmatch(
        r"(?:python|py|cp)? ?([23])\.?(\d{1,2})(?:\.(?:\d+|\*))?", str(text).strip().lower(), re.A
    ):
        return f"{match[1]}.{match[2]}"
    raise InputError("bad-python", f"{text!r} is not a Python version", hints=["give one such as 3.10"])


def backend(text: str) -> str:
    return _one_of("backend", text, ("auto", "conda", "pip"))


def runtime_version(text: str | None) -> str | None:
    """The release, however the version was written."""
    if text is None:
        return None
    for version in runtimes.versions():
        if str(text).strip().lower().removeprefix("v") in (version, minor(version)):
            return minor(version)
    hint = f"tfenv has {' and '.join(map(minor, runtimes.versions()))}"
    raise InputError("unknown-version", f"there is no runtime {str(text)[:40]!r}", hints=[hint])


def keras_version(text: str | None) -> str | None:
    return None if text is None else _one_of("Keras version", text, ("2", "3"))


def _one_of(what: str, text: str, choices: Iterable[str]) -> str:
    value = str(text).strip().lower()
    if value not in choices:
        hints = [*suggestion(value, choices), f"choose from {', '.join(choices)}"]
        raise InputError("bad-usage", f"{text!r} is not a {what}", hints=hints)
    return value


def python_limits(text: str | None) -> str | None:
    try:
        return str(SpecifierSet(text or "")) or None
    except InvalidSpecifier:
        hint = "give one such as >=3.9"
        raise InputError("bad-python", f"{text!r} is not a range of Pythons", hints=[hint]) from None


def day(value: str | datetime.date | None) -> str | None:
    if value is None:
        return None
    try:
        match = re.fullmatch(r"(\d{4})[-/.](\d\d?)[-/.](\d\d?)(?:[T ].*)?", str(value).strip(), re.ASCII)
        if match:
            return datetime.date(*map(int, match.groups())).isoformat()
    except ValueError:
        pass
    raise InputError("bad-usage", f"{str(value)[:80]!r} is not a date", hints=["give year, month and day: 2024-03-01"])


def conda_spec(text: str) -> str:
    """A conda package with its limits. Its channel is given apart, so that the lock can name it."""
    spec = " ".join(text.split())
    if not _CONDA_SPEC.fullmatch(spec):
        hint = "give a name, with a version if you like: ffmpeg, or 'ffmpeg>=6'; a channel goes in `channels`"
        raise InputError("bad-requirement", f"{text[:200]!r} is not a conda package", hints=[hint])
    return spec.lower()


def conda_name(spec: str) -> str:
    return re.split(r"[ =<>!~]", spec.strip(), maxsplit=1)[0].lower()


def module_name(text: str) -> str:
    if not all(part.isidentifier() for part in text.strip().split(".")):
        raise InputError("bad-usage", f"{text[:200]!r} is not a module", hints=["give one such as mypackage.model"])
    return text.strip()


def group_name(text: str) -> str:
    name = re.sub(r"[-_.]+", "-", text.strip().lower())
    if name == "main" or not re.fullmatch(r"[a-z0-9]([a-z0-9-]{0,62}[a-z0-9])?", name):
        hint = "use letters, digits and hyphens, and any name but main"
        raise InputError("bad-usage", f"{text[:80]!r} cannot be the name of a group", hints=[hint])
    return name
