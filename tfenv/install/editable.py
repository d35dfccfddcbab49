"""Makes an editable wheel from an ordinary one, for Python 3.6, where no setuptools can build one."""

from __future__ import annotations

import os
import zipfile
from pathlib import Path

from tfenv import paths


def from_wheel(wheel: Path, source: Path, output: Path) -> Path | None:
    """A wheel with a path to the source in place of the code. None if no folder there holds the code as installed."""
    with zipfile.ZipFile(wheel) as archive:
        members = [member for member in archive.infolist() if not member.is_dir()]
        kept = [member for member in members if member.filename.partition("/")[0].endswith((".dist-info", ".data"))]
        names = [member.filename for member in members if member not in kept]
        compiled = [name for name in names if name.endswith((".so", ".pyd"))]
        code = [name for name in names if name not in compiled and not name.endswith("-nspkg.pth")]
        # setuptools leaves its .egg-info beside the packages.
        roots = [source, source / "src", *(item.parent for item in sorted(source.glob("*/*.egg-info")))]
        root = next((root for root in roots if all((root / name).is_file() for name in code)), None)
        if root is None or not all(paths.stays_inside(os.path.normpath(name)) for name in compiled):
            return None
        for name in compiled:  # where `setup.py develop` puts them
            paths.write(root / name, archive.read(name))
        output.mkdir(parents=True)
        with zipfile.ZipFile(output / wheel.name, "w") as editable:
            for member in kept:
                editable.writestr(member, archive.read(member))
            editable.writestr(f"__editable__.{wheel.name.partition('-')[0]}.pth", f"{root}\n")
    return output / wheel.name
