"""Reads conda's package lines, and gives the packages the names that they have on the package index."""

from __future__ import annotations

import re

from tfenv.catalog import import_names
from tfenv.project.importers.declaration import LINE_LIMIT, Declaration

_SPEC = re.compile(r"(?:\S+::)?([\w.-]+) ?([<>=!~]*) ?((?:[<>!]=|[^= ])*)(?:[= ]\S+)?")


def read_spec(spec: str, found: Declaration) -> None:
    """Take one of conda's `name=version=build` lines."""
    match = _SPEC.match(" ".join(spec[:LINE_LIMIT].split()).replace(", ", ","))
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
        found.add(import_names.from_conda(name) + specifier, from_conda=True)
