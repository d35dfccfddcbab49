"""What the user asks for, checked and put in one spelling."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from tfenv.errors import InputError, redact
from tfenv.wording import suggestion

if TYPE_CHECKING:
    from packaging.requirements import Requirement
    from packaging.specifiers import SpecifierSet

BACKENDS = ("auto", "conda", "pip")
# These all install the `tensorflow` package, so an environment may hold only one.
DISTRIBUTIONS = ("tensorflow", "tensorflow-gpu", "tensorflow-cpu")


@dataclass(frozen=True, kw_only=True)
class Request:
    """Takes values as people type them, and raises InputError for one that makes no sense."""

    tf: str | None = None
    python: str | None = None
    backend: str = "auto"
    packages: tuple[str, ...] = ()
    keras: str | None = None
    cpu: bool = False
    channels: tuple[str, ...] = ()
    allow_unsupported: bool = False

    def __post_init__(self) -> None:
        tf, packages = _parse_tf(self.tf), set()
        for requirement in map(parse_requirement, self.packages):
            if requirement.name not in DISTRIBUTIONS:
                packages.add(str(requirement))
            elif requirement.specifier:  # A project's own TensorFlow line narrows the choice of release.
                tf = ",".join(filter(None, [tf and _as_specifier(tf), str(requirement.specifier)]))
        values = {
            "tf": _parse_tf(tf),
            "python": _parse_python(self.python),
            "backend": _choice("backend", self.backend, BACKENDS),
            "keras": None if self.keras is None else _choice("Keras version", self.keras, ("2", "3")),
            "packages": tuple(sorted(packages)),
            "channels": tuple(channel.strip() for channel in self.channels),
        }
        for name, value in values.items():
            object.__setattr__(self, name, value)
        if self.channels and self.backend == "pip":
            raise InputError("bad-usage", "--channel adds a conda channel, which the pip backend cannot use")

    @property
    def versions(self) -> SpecifierSet:
        from packaging.specifiers import SpecifierSet

        return SpecifierSet(_as_specifier(self.tf) if self.tf else "")

    def flags(self) -> list[str]:
        """The options that make this request."""
        pairs = [
            ("--tf", self.tf),
            ("--python", self.python),
            ("--backend", self.backend if self.backend != "auto" else None),
            ("--keras", self.keras),
            *(("--with", package) for package in self.packages),
            *(("--channel", redact(channel)) for channel in self.channels),
        ]
        switches = ["--cpu"] * self.cpu + ["--allow-unsupported"] * self.allow_unsupported
        return [part for flag, value in pairs if value for part in (flag, value)] + switches


def parse_requirement(text: str) -> Requirement:
    """A requirement by name. Nothing that this accepts can act as an option or bring in an address."""
    from packaging.requirements import InvalidRequirement, Requirement
    from packaging.utils import canonicalize_name

    try:
        if len(text) > 1000 or not text.strip().replace("\t", " ").isprintable():
            raise InvalidRequirement("it is too long, or holds a control character")
        requirement = Requirement(text.strip())
    except (InvalidRequirement, RecursionError) as error:
        hint = "name a package, with a version if you like: pandas, or 'pandas>=1.4'"
        message = f"{text[:200]!r} is not a requirement"
        raise InputError("bad-requirement", message, found=str(error).splitlines()[0], hints=[hint]) from None
    if requirement.url:
        hint = "install it afterwards with `tfenv run ENV -- pip install ...`"
        raise InputError(
            "bad-requirement", f"{requirement.name} is given by address, which is not locked", hints=[hint]
        )
    requirement.name = canonicalize_name(requirement.name)
    return requirement


def _parse_tf(text: str | None) -> str | None:
    if text is not None and not isinstance(text, str):
        raise InputError("bad-version", f"give the TensorFlow version as text, since the number 2.10 is 2.1: {text!r}")
    value = "".join((text or "").lower().split())
    if text is None or value == "latest":
        return None
    if match := re.fullmatch(r"(?:v|tf-?|=)?(\d{1,4}(?:\.\d{1,4})?)(?:\.[*x])?|==(\d{1,4}(?:\.\d{1,4})?)\.\*", value):
        return match[1] or match[2]
    if match := re.fullmatch(r"(?:v|tf-?|==?)?(\d{1,4}\.\d{1,4}\.\d{1,4}(?:\.post\d)?)", value):
        return match[1]
    from packaging.specifiers import InvalidSpecifier, SpecifierSet

    try:
        if specifier := str(SpecifierSet(value[:200])):
            return specifier
    except InvalidSpecifier:
        pass
    hint = "give a release such as 2.9, a patch such as 2.9.1, or latest; `tfenv versions` lists them"
    raise InputError("bad-version", f"{text[:200]!r} is not a TensorFlow version", hints=[hint])


def _as_specifier(tf: str) -> str:
    if not tf[0].isdigit():
        return tf
    return f"=={tf}.*" if tf.count(".") < 2 else f"=={tf}"


def _parse_python(text: str | None) -> str | None:
    if text is None:
        return None
    if match := re.fullmatch(r"(?:python|py|cp)? ?([23])\.?(\d{1,2})(?:\.(?:\d+|\*))?", str(text).strip().lower()):
        return f"{match[1]}.{match[2]}"
    raise InputError("bad-python", f"{text!r} is not a Python version", hints=["give one such as 3.10"])


def _choice(what: str, text: str, choices: Iterable[str]) -> str:
    value = str(text).strip().lower()
    if value not in choices:
        hints = [*suggestion(value, choices), f"choose from {', '.join(choices)}"]
        raise InputError("bad-usage", f"{text!r} is not a {what}", hints=hints)
    return value
