"""Reads conda's package lines, and gives the packages the names that they have on the package index."""

from __future__ import annotations

import re
from collections.abc import Sequence

from tfenv.catalog import distributions, import_names
from tfenv.project.importers.declaration import LINE_LIMIT, Declaration

_PUBLIC_CHANNELS = (
    "defaults",
    "nodefaults",
    "main",
    "anaconda",
    "conda-forge",
    "bioconda",
    "pytorch",
    "nvidia",
    "apple",
)
_SPEC = re.compile(r"([\w.-]+) ?([<>=!~]*) ?((?:[<>!]=|[^= ])*)(?:[= ]\S+)?")


def is_public(channel: str) -> bool:
    """Whether it is a well-known channel or a mirror of one, whose packages are the index's under the same names."""
    return any(part in (*_PUBLIC_CHANNELS, "pkgs") for part in channel.lower().split("/"))


def read_spec(spec: str, found: Declaration, *, own_channels: Sequence[str] = ()) -> None:
    """Take one of conda's `name=version=build` lines. `own_channels` are the file's that are not well known."""
    if len(spec) > LINE_LIMIT:
        found.leave(spec, f"it is over {LINE_LIMIT} characters long")
        return
    channel, _, rest = spec.rpartition("::")
    match = _SPEC.match(" ".join(rest.split()).replace(", ", ","))
    if not match:
        found.leave(spec, "it is not a conda package")
        return
    name, operator, version = match[1].lower(), match[2], match[3]
    if not version.strip("*") or "|" in version:
        specifier = ""
    elif operator not in ("", "=", "=="):
        specifier = operator + version
    elif re.fullmatch(r"[\d.*]+", version):
        # The index often adds a part to conda's version, as with OpenCV's 4.2.0.32.
        specifier = f"=={version.rstrip('.*')}.*"
    else:
        specifier = f"=={version}"
    if name == "python":
        found.set_python(re.sub(r"^(==\d+\.\d+)\.\d.*", r"\1.*", specifier))
    elif name in import_names.programs():
        found.programs.append(name)
    elif not import_names.is_conda_only(name):
        package = import_names.from_conda(name)
        is_known = (
            package in import_names.known_packages() or package == "keras" or distributions.is_tensorflow(package)
        )
        if channel and not is_public(channel) and not distributions.is_tensorflow(package):
            found.withhold(package, f"it is from its own channel; add it with --channel {channel} --conda {name}")
        elif own_channels and not channel and not is_known:
            found.withhold(package, f"it may be from {own_channels[0][:200]}; add it with --channel and --conda {name}")
        else:
            found.add(package + specifier, from_conda=True)
