"""Says in each wheel's `direct_url.json` where it really came from, which is what `pip freeze` prints.

uv is given files in the cache, and would name those.
"""

from __future__ import annotations

import base64
import hashlib
import json
from pathlib import Path
from typing import Any

from tfenv.locks.package import ARCHIVE, GIT, Package

NAME = "direct_url.json"


def corrected(metadata: Path, package: Package) -> dict[Path, bytes | None]:
    """The files of this metadata folder that change, with their content; None for one that goes."""
    own_path = f"{metadata.name}/{NAME}".encode()
    rows = (metadata / "RECORD").read_bytes().splitlines()
    rows = [row for row in rows if row.partition(b",")[0] != own_path]
    origin = _origin(package)
    content = json.dumps(origin).encode() if origin else None
    if content:
        digest = base64.urlsafe_b64encode(hashlib.sha256(content).digest()).rstrip(b"=")
        rows.append(b"%s,sha256=%s,%d" % (own_path, digest, len(content)))
    return {metadata / NAME: content, metadata / "RECORD": b"".join(row + b"\n" for row in rows)}


def requirement(name: str, version: str, metadata: Path) -> list[str]:
    """pip's arguments for installing a distribution again, from where it came."""
    if metadata.suffix == ".egg-link":
        return ["-e", metadata.read_text(encoding="utf-8", errors="replace").partition("\n")[0]]
    try:
        origin = json.loads((metadata / NAME).read_bytes())
        url = str(origin["url"])
        if vcs := origin.get("vcs_info"):
            url = f"{vcs['vcs']}+{url}@{vcs['commit_id']}"
        if inside := origin.get("subdirectory"):
            url += f"#subdirectory={inside}"
        return ["-e", url] if origin.get("dir_info", {}).get("editable") else [f"{name} @ {url}"]
    except (OSError, ValueError, KeyError, TypeError, AttributeError):
        return [f"{name}=={version}"]


def _origin(package: Package) -> dict[str, Any] | None:
    source = package.source
    if source is None:
        return None
    origin: dict[str, Any] = {"url": package.url}
    if source.subdirectory:
        origin["subdirectory"] = source.subdirectory
    if source.kind == GIT:
        return origin | {"vcs_info": {"vcs": "git", "commit_id": source.commit}}
    if source.kind == ARCHIVE:
        return origin | {"archive_info": {"hashes": {"sha256": package.sha256}}}
    return origin | {"dir_info": {"editable": source.editable}}
