"""A change to a request, which can also be written as a command or as an edit to the team file."""

from __future__ import annotations

import json
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from tfenv.credentials import redact
from tfenv.spec import requirement
from tfenv.spec.request import Request, hash_key
from tfenv.wording import some

_SETTINGS = ("tf", "tf_wheel", "runtime", "python", "backend", "keras", "cpu", "as_of")


@dataclass(frozen=True, kw_only=True)
class Change:
    add: tuple[str, ...] = ()
    drop: tuple[str, ...] = ()  # lines of the packages
    lift: tuple[str, ...] = ()  # lines of the constraints
    settings: Mapping[str, Any] = field(default_factory=dict)  # new values of the request's fields
    why: str = ""
    is_a_guess: bool = False  # If it cannot be solved as it stands, it is not worth another Python or a compiler.

    @classmethod
    def between(cls, old: Request, new: Request) -> Change:
        """The settings in which two requests differ."""
        return cls(settings={key: getattr(new, key) for key in _SETTINGS if getattr(new, key) != getattr(old, key)})

    def __str__(self) -> str:
        if self.add:
            return f"with {some(map(redact, self.add))}"
        if self.drop or self.lift:
            return f"without {some(map(redact, (*self.drop, *self.lift)))}"
        if conda := self.settings.get("conda"):
            return f"with {some(conda)} from conda-forge"
        if day := self.settings.get("as_of"):
            return f"with the packages of {day}"
        if overrides := self.settings.get("overrides"):
            return f"with {some(map(redact, overrides))} over what the packages ask"
        return f"with {' and '.join(map(_key, self.settings))} changed"

    def applied_to(self, request: Request) -> Request:
        # Hashes are of the version that a line pins, so they go with it.
        gone = {hash_key(requirement.parse(line)) for line in (*self.drop, *self.lift)}
        return replace(
            request,
            packages=(*(line for line in request.packages if line not in self.drop), *self.add),
            constraints=tuple(line for line in request.constraints if line not in self.lift),
            hashes={key: allowed for key, allowed in request.hashes.items() if key not in gone},
            **self.settings,
        )

    def add_arguments(self) -> list[str]:
        """What makes `tfenv add` apply it to a project."""
        if conda := self.settings.get("conda"):
            return ["--conda", *conda]
        flags = Request(**self.settings).flags()
        return [*map(redact, self.add), *flags]

    def as_edit(self) -> str:
        """As an instruction for a table of the team file."""
        new = [f"{_key(name)} = {json.dumps(value)}" for name, value in self.settings.items() if value]
        edits = [f"add {json.dumps(redact(line))} to the packages" for line in self.add]
        edits += [f"set {' and '.join(new)}"] if new else []
        edits += [f"remove {_key(name)}" for name, value in self.settings.items() if not value]
        return " and ".join(edits)


def _key(name: str) -> str:
    return name.replace("_", "-")
