"""Packs the running tfenv as a wheel, since no index has it."""

from __future__ import annotations

import hashlib
import zipfile
from collections.abc import Iterator
from importlib import metadata
from pathlib import Path

from tfenv import __version__, paths
from tfenv.install import records

_DATA_FOLDERS = ("recipes", "lockfiles")


def write(folder: Path) -> Path:
    """The same tfenv always gives the same bytes, so that an image's layer stays cached."""
    installed = metadata.distribution("tfenv")
    info = f"tfenv-{__version__}.dist-info"
    contents = {name: path.read_bytes() for name, path in _files()}
    contents[f"{info}/METADATA"] = _metadata(installed).encode()
    contents[f"{info}/entry_points.txt"] = (installed.read_text("entry_points.txt") or "").encode()
    contents[f"{info}/WHEEL"] = b"Wheel-Version: 1.0\nGenerator: tfenv\nRoot-Is-Purelib: true\nTag: py3-none-any\n"
    for file in installed.files or ():
        if file.parts[0].endswith(".dist-info") and file.name == "LICENSE":
            contents[f"{info}/LICENSE"] = file.read_binary()
    rows = [f"{name},{records.digest(hashlib.sha256(data))},{len(data)}\n" for name, data in sorted(contents.items())]
    contents[f"{info}/RECORD"] = "".join([*rows, f"{info}/RECORD,,\n"]).encode()

    wheel = folder / f"tfenv-{__version__}-py3-none-any.whl"
    folder.mkdir(parents=True, exist_ok=True)
    with zipfile.ZipFile(wheel, "w") as archive:
        for name, data in sorted(contents.items()):
            entry = zipfile.ZipInfo(name)
            entry.external_attr = 0o644 << 16
            archive.writestr(entry, data, zipfile.ZIP_DEFLATED)
    return wheel


def _files() -> Iterator[tuple[str, Path]]:
    folders = {"tfenv": paths.PACKAGE} | {f"tfenv/{name}": paths.shipped(name) for name in _DATA_FOLDERS}
    for start, folder in folders.items():
        for path in folder.rglob("*"):
            inside = path.relative_to(folder)
            if path.is_file() and "__pycache__" not in inside.parts:
                yield f"{start}/{inside.as_posix()}", path


def _metadata(installed: metadata.Distribution) -> str:
    lines = ["Metadata-Version: 2.1", "Name: tfenv", f"Version: {__version__}"]
    lines.append(f"Requires-Python: {installed.metadata['Requires-Python']}")
    lines += [f"Requires-Dist: {line}" for line in installed.requires or () if "extra ==" not in line]
    return "".join(f"{line}\n" for line in lines)
