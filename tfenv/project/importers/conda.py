"""Reads conda's package lines, and gives the packages the names that they have on the package index."""

from __future__ import annotations

import re
from collections.abc import Sequence

from tfenv.catalog import distributions, import_names, recipes
from tfenv.project.importers.declaration import Declaration

_SPEC = re.compile(r"([\w.-]+) ?([<>=!~]*) ?((?:[<>!]=|[^= ])*)(?:[= ]\S+)?")


def is_public(channel: str) -> bool:
    """Whether it is a well-known channel or a mirror of one, whose packages are the index's under the same names."""
    return any(
        part in recipes.table("imports")["conda"]["public-channels"].split() for part in channel.lower().split("/")
    )


def read_spec(spec: str, found: Declaration, *, own_channels: Sequence[str] = ()) -> None:
    """Take one of conda's `name=version=build` lines. `own_channels` are the file's that are not well known."""
    if found.leaves_as_too_long(spec):
        return
    channel, _, rest = spec.rpartition("::")
    match = _SPEC.match(" ".join(rest.split()).replace(", ", ","))
    if not match:
        found.leave(spec, "it is not a conda package")
        return
    name = match[1].lower()
    specifier = _specifier(match[2], match[3])
    if name == "python":
        found.set_python(re.sub(r"^(==\d+\.\d+)\.\d.*", r"\1.*", specifier))
    elif name in import_names.programs():
        found.programs.append(name)
    elif not import_names.is_conda_only(name):
        package = import_names.from_conda(name)
        is_tensorflow = distributions.is_tensorflow(package)
        is_known = is_tensorflow or package == "keras" or package in import_names.known_packages()
        if channel and not is_public(channel) and not is_tensorflow:
            found.withhold(package, f"it is from its own channel; add it with --channel {channel} --conda {name}")
        elif own_channels and not channel and not is_known:
            found.withhold(package, f"it may be from {own_channels[0][:200]}; add it with --channel and --conda {name}")
        else:
            found.add(package + specifier, from_conda=True)


def _specifier(operator: str, version: str) -> str:
    if not version.strip("*") or "|" in version:
        return ""
    if operator not in ("", "=", "=="):
        return operator + version
    if re.fullmatch(r"[\d.*]+", version):  # The index often adds a part to conda's version, as with OpenCV's 4.2.0.32.
        return f"=={version.rstrip('.*')}.*"
    return f"=={version}"
