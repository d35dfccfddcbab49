"""Names tfenv's constraints in the environment's own pip settings, and takes them out again.

The file is the user's, so it is edited as text: every other byte stays, and undoing gives the original back.
"""

from __future__ import annotations

import re
from pathlib import Path

from tfenv import paths, progress
from tfenv.install.layout import META, WINDOWS

_NOTE = b"# tfenv: these constraints keep a later `pip install` from breaking TensorFlow."
_ADDRESS = re.compile(rb"file://[^\s]{1,9000}?/" + META.encode() + rb"/constraints\.txt(?!\S)")
_SECTION = re.compile(rb"\[([^]]*)\]")
_KEY = re.compile(rb"(?:--)?constraint[ \t]*[=:]", re.I)


def constraints_path(prefix: Path) -> Path:
    return prefix / META / "constraints.txt"


def changed(prefix: Path, *, wired: bool) -> dict[Path, bytes | None]:
    """The settings file with its new content, if it has to change. None deletes a file that held nothing else."""
    path = _path(prefix)
    before = path.read_bytes() if path.is_file() else b""
    address = constraints_path(prefix).as_uri().encode()  # pip splits a plain path at spaces.
    if _ADDRESS.findall(before) == ([address] if wired else []):
        return {}
    if path.is_symlink() or b"\0" in before:
        progress.warn(f"leaving {path} alone, since it is a link or not UTF-8: pip will not keep TensorFlow's limits")
        return {}
    after = _without_ours(before)
    if wired:
        after = _with(after, address)
    return {path: after or None}


def wired_prefix(prefix: Path) -> Path | None:
    """Where the environment was when its settings were written."""
    path = _path(prefix)
    found = _ADDRESS.search(path.read_bytes()) if path.is_file() else None
    constraints = paths.from_url(found[0].decode(errors="replace")) if found else None
    return constraints.parent.parent if constraints else None


def _path(prefix: Path) -> Path:
    return prefix / ("pip.ini" if WINDOWS else "pip.conf")


def _with(text: bytes, address: bytes) -> bytes:
    end = b"\r\n" if b"\r\n" in text else b"\n"
    lines = text.split(end)
    section = b""
    headers = {}
    keys = {}
    for number, line in enumerate(lines):
        if header := _SECTION.match(line):
            section = header[1]
            headers[section] = number
        elif _KEY.match(line):
            keys[section] = number
    # A key in [install] would hide the user's own in [global], so theirs gets one more value instead.
    key = keys.get(b"install", keys.get(b"global"))
    if key is not None:
        lines.insert(key + 1, b"    " + address)
    elif b"install" in headers:
        lines.insert(headers[b"install"] + 1, b"constraint = " + address)
    else:
        lines[:0] = [_NOTE, b"[install]", b"constraint = " + address]
    return end.join(lines)


def _without_ours(text: bytes) -> bytes:
    end = b"\r\n" if b"\r\n" in text else b"\n"
    lines = text.split(end)
    kept = []
    for line, following in zip(lines, [*lines[1:], b""], strict=True):
        rest, count = _ADDRESS.subn(b"", line)
        continued = following[:1].isspace() and bool(following.strip())
        if not count:
            kept.append(line)
        elif rest.strip() and (continued or not _KEY.fullmatch(rest.strip())):
            kept.append(rest.rstrip())
    if _NOTE in kept:
        start = kept.index(_NOTE)
        del kept[start]
        settings = [line for line in kept[start + 1 :] if line.strip() and line[:1] not in b"#;"]
        if kept[start : start + 1] == [b"[install]"] and (not settings or _SECTION.match(settings[0])):
            del kept[start]
    result = end.join(kept)
    return b"" if result.strip() == b"[install]" else result
