"""Empty wheels under TensorFlow's other names, so that the chosen build answers to every one of them.

With one, a package that asks for `tensorflow<2.11` is held to that limit, and brings no second copy.
"""

from __future__ import annotations

import base64
import hashlib
import io
import zipfile
from pathlib import Path

from tfenv.catalog import distributions

_GENERATOR = "Generator: tfenv"


def wheels(distribution: str, version: str, platform: str, folder: Path) -> dict[str, tuple[Path, bytes]]:
    """For each other name, the place of its wheel in the folder, and the wheel."""
    found = {}
    for name in distributions.aliases(distribution, platform):
        stem = f"{name.replace('-', '_')}-{version}"
        found[name] = folder / f"{stem}-py3-none-any.whl", _wheel(stem, name, version, distribution)
    return found


def is_alias(metadata: Path) -> bool:
    """Whether an installed distribution is one of these, which a later `pip install` can bring in."""
    wheel = metadata / "WHEEL"
    return wheel.is_file() and _GENERATOR.encode() in wheel.read_bytes()


def _wheel(stem: str, name: str, version: str, real: str) -> bytes:
    summary = f"Stands for {real}, which is the TensorFlow in this environment"
    files = {
        "METADATA": f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\nSummary: {summary}\n",
        "WHEEL": f"Wheel-Version: 1.0\n{_GENERATOR}\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
    }
    rows = []
    for file, text in files.items():
        digest = base64.urlsafe_b64encode(hashlib.sha256(text.encode()).digest()).rstrip(b"=").decode()
        rows.append(f"{stem}.dist-info/{file},sha256={digest},{len(text)}\n")
    files["RECORD"] = "".join(rows) + f"{stem}.dist-info/RECORD,,\n"
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        for file, text in files.items():
            archive.writestr(zipfile.ZipInfo(f"{stem}.dist-info/{file}"), text)
    return data.getvalue()
