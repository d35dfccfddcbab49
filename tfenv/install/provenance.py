"""Writes and reads `direct_url.json`, which says where a package came from, and which `pip freeze` prints."""

from __future__ import annotations

import json
from pathlib import Path
from typing import Any

from tfenv.locks.package import ARCHIVE, GIT, Package

NAME = "direct_url.json"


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


def origin(package: Package) -> bytes | None:
    """The file's content. A package from an index has none."""
    source = package.source
    if source is None:
        return None
    content: dict[str, Any] = {"url": package.url}
    if source.subdirectory:
        content["subdirectory"] = source.subdirectory
    if source.kind == GIT:
        content["vcs_info"] = {"vcs": "git", "commit_id": source.commit}
    elif source.kind == ARCHIVE:
        content["archive_info"] = {"hashes": {"sha256": package.sha256}}
    else:
        content["dir_info"] = {"editable": source.editable}
    return json.dumps(content).encode()
