"""Where tfenv keeps things, and safe ways to write, hash and delete there."""

from __future__ import annotations

import hashlib
import json
import os
import shutil
import stat
import sys
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, BinaryIO
from urllib.parse import urlsplit

from tfenv.errors import InputError

StrPath = str | os.PathLike[str]

PACKAGE = Path(__file__).resolve().parent
PAYLOAD = PACKAGE / "payload"
LOCKS_FOLDER = "lockfiles"  # in a project
TURN_FOLDER = ".tfenv-turn"  # in a project, while a command reads or changes its files
_JUNCTION = 0xA0000003  # Windows' tag for a link to a folder that needs no privilege


def shipped(name: str) -> Path:
    """A data folder: inside the package when it came from a wheel, beside it in a checkout."""
    inside = PACKAGE / name
    return inside if inside.is_dir() else PACKAGE.parent / name


def expanded(path: StrPath) -> Path:
    return Path(os.path.expanduser(path))  # noqa: PTH111 (pathlib raises on an unknown ~user)


def absolute(path: StrPath) -> Path:
    return Path(os.path.realpath(expanded(path)))


def normal(path: Path) -> Path:
    """An absolute path with no `..` in it. Links stay as they are."""
    return Path(os.path.abspath(path))  # noqa: PTH100


def stays_inside(path: str) -> bool:
    """Whether a normalised relative path names something below the folder that it starts from."""
    first = path.partition(os.sep)[0]
    return first not in ("", ".", "..") and not (sys.platform == "win32" and os.path.splitdrive(path)[0])


def is_link(path: StrPath) -> bool:
    try:
        state = os.lstat(path)
    except OSError:
        return False
    return stat.S_ISLNK(state.st_mode) or getattr(state, "st_reparse_tag", None) == _JUNCTION


def links_in(path: Path) -> list[Path]:
    """The links that the way to a path goes through, itself included, from the top down."""
    whole = path.absolute()
    return [item for item in (*reversed(whole.parents), whole) if is_link(item)]


def refuse_links(root: Path, path: Path) -> None:
    """Raise InputError if the way from the root down to the path goes through a link."""
    for link in links_in(path):
        if root in link.parents:
            raise link_error(link, "put a real file or folder in its place")


def link_error(link: Path, *hints: str) -> InputError:
    message = f"{link} is a link, and tfenv does not write through one"
    return InputError("linked-path", message, found=f"it leads to {absolute(link)}", hints=hints)


def from_url(url: str) -> Path | None:
    """The path that a `file:` address names."""
    parts = urlsplit(url)
    if parts.scheme != "file":
        return None
    from urllib.request import url2pathname  # slow to import

    server = "" if parts.netloc in ("", "localhost") else f"//{parts.netloc}"
    return Path(url2pathname(server + parts.path))


def dotted_address(path: Path, start: Path) -> str:
    """The way from `start` to the path as an address that starts with a dot, or a `file:` one if there is no way."""
    way = relative(normal(path), normal(start))
    if Path(way).is_absolute():
        return Path(way).as_uri()
    return way if way.split("/")[0] in (".", "..") else f"./{way}"


def relative(path: Path, start: Path) -> str:
    """The way from `start` to the path, with forward slashes. On another Windows drive it is the whole path."""
    if path.drive.lower() != start.drive.lower():
        return path.as_posix()
    return Path(os.path.relpath(path, start)).as_posix()


def cache_dir() -> Path:
    return _folder("TFENV_CACHE_DIR", "cache")


def data_dir() -> Path:
    return _folder("TFENV_DATA_DIR", "data")


def _folder(variable: str, kind: str) -> Path:
    if chosen := os.environ.get(variable):
        return absolute(chosen)
    if sys.platform == "win32":
        # Not AppData: the Microsoft Store's Python redirects writes there, and TensorFlow's paths need the room.
        return Path.home() / "tfenv" / kind
    import platformdirs

    return absolute(platformdirs.user_cache_dir("tfenv") if kind == "cache" else platformdirs.user_data_dir("tfenv"))


def write(path: Path, content: str | bytes) -> bool:
    """Replace a file in one step, unless it already has this content. Returns whether it changed."""
    return bool(write_all({path: content}))


def write_all(contents: Mapping[Path, str | bytes | None]) -> list[Path]:
    """Write every file, or none of them. None deletes a file. Returns those that changed.

    A file keeps its permissions. A link is itself replaced or deleted, never what it leads to.
    """
    before: dict[Path, bytes | None] = {}
    drafts: dict[Path, Path | None] = {}
    try:
        for path, content in contents.items():
            data = content.encode(errors="surrogateescape") if isinstance(content, str) else content
            before[path] = path.read_bytes() if _is_plain_file(path) else None
            if data != before[path] or path.is_symlink():
                drafts[path] = None if data is None else _draft(path, data)
        try:
            for path, draft in drafts.items():
                _put(draft, path)
        except BaseException:
            for path in drafts:
                old = before[path]
                with suppress(OSError):
                    if not path.is_symlink():
                        _put(None if old is None else _draft(path, old), path)
            raise
    finally:
        for draft in filter(None, drafts.values()):
            draft.unlink(missing_ok=True)
    return list(drafts)


def drop_drafts(path: Path) -> None:
    """Delete what a killed write of this file left beside it."""
    for draft in path.parent.glob(f".{path.name}.{'[0-9a-f]' * 8}.tmp"):
        draft.unlink()


def _is_plain_file(path: Path) -> bool:
    return path.is_file() and not path.is_symlink()


def _draft(path: Path, data: bytes) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.{os.urandom(4).hex()}.tmp")
    try:
        draft.touch()
        if _is_plain_file(path):
            shutil.copymode(path, draft)  # before the content, which may be private
        draft.write_bytes(data)
    except BaseException:
        draft.unlink(missing_ok=True)
        raise
    return draft


def _put(draft: Path | None, path: Path) -> None:
    if draft:
        draft.replace(path)
    else:
        path.unlink(missing_ok=True)


def create(path: str | Path, *, executable: bool) -> BinaryIO:
    """Open a new file for writing, with the permissions that the user's umask allows."""
    mode = 0o777 if executable else 0o666
    return open(path, "wb", opener=lambda name, flags: os.open(name, flags, mode))


def write_json(path: Path, value: Any) -> bool:
    return write(path, json.dumps(value, indent=1) + "\n")


def unlimited(path: Path) -> Path:
    """An absolute path in the form that Windows allows past 260 characters."""
    text = str(path)
    if sys.platform != "win32" or text.startswith("\\\\?\\"):
        return path
    return Path("\\\\?\\UNC" + text[1:] if text.startswith("\\\\") else "\\\\?\\" + text)


def delete(path: Path) -> None:
    """Delete a file, link or tree, read-only parts included. A link is not followed."""
    path = unlimited(path.absolute())
    if is_link(path) or not path.is_dir():
        path.unlink(missing_ok=True)
        return
    try:
        shutil.rmtree(path)
    except PermissionError:
        _make_deletable(path)
        shutil.rmtree(path)


def _make_deletable(folder: Path) -> None:
    folder.chmod(stat.S_IRWXU)
    for item in folder.iterdir():
        if is_link(item):
            continue
        if item.is_dir():
            _make_deletable(item)
        elif sys.platform == "win32":
            item.chmod(stat.S_IRWXU)


def link_or_copy(source: Path, destination: Path) -> None:
    destination.parent.mkdir(parents=True, exist_ok=True)
    try:
        os.link(source, destination)
    except FileExistsError:
        raise
    except OSError:
        shutil.copy2(source, destination)


def sha256_of(path: Path) -> str:
    return hashed(path).hexdigest()


def hashed(path: Path) -> hashlib._Hash:
    digest = hashlib.sha256()
    with path.open("rb") as file:
        while chunk := file.read(1 << 20):
            digest.update(chunk)
    return digest


def names_a_script(word: str) -> bool:
    return word.lower().endswith(".py")
