"""Maps names to prefixes, and remembers the environments made elsewhere."""

from __future__ import annotations

import os
import re
from pathlib import Path

from tfenv import paths
from tfenv.env import prefix_mutex
from tfenv.env import receipt as receipts
from tfenv.errors import InputError
from tfenv.locks.fingerprints import fingerprint
from tfenv.wording import suggestion

_RESERVED_ON_WINDOWS = r"(?i)(con|prn|aux|nul|com\d|lpt\d)(\..*)?"


def home() -> Path:
    return paths.data_dir() / "envs"


def is_name(text: str) -> bool:
    """Whether this is one plain folder name on every system."""
    plain = re.fullmatch(r'[^.\s/\\:*?"<>|-][^/\\:*?"<>|]{0,63}(?<![. ])', text) and text.isprintable()
    return bool(plain) and not re.fullmatch(_RESERVED_ON_WINDOWS, text)


def named(name: str) -> Path:
    if not is_name(name):
        hint = 'use up to 64 characters, none of /\\:*?"<>|, starting with a letter or digit; for a path use --prefix'
        raise InputError("bad-name", f"{name!r} cannot be the name of an environment", hints=[hint])
    return paths.absolute(home() / name)


def name_of(prefix: Path) -> str | None:
    return prefix.name if prefix.parent == paths.absolute(home()) else None


def lookup(env: str | os.PathLike[str]) -> Path:
    """The prefix that a name or path means, with any interrupted change undone. It may not exist."""
    text = os.fspath(env)
    candidates = [named(text)] if isinstance(env, str) and is_name(text) else []
    for prefix in (*candidates, paths.absolute(text)):
        prefix_mutex.settle(prefix)
        if receipts.path_of(prefix).is_file():
            break
    return prefix


def not_found(env: str | os.PathLike[str]) -> InputError:
    hints = [*suggestion(os.fspath(env), (item.name for item in home().glob("[!.]*"))), "`tfenv envs` lists them"]
    return InputError("no-such-environment", f"there is no environment {os.fspath(env)}", hints=hints)


def remember(prefix: Path) -> None:
    paths.write(_note(prefix), os.fsencode(prefix))


def knows(prefix: Path) -> bool:
    """Whether this user has made or updated an environment there."""
    return _note(prefix).is_file()


def forget(prefix: Path) -> None:
    _note(prefix).unlink(missing_ok=True)


def prefixes() -> list[Path]:
    """Every prefix that may hold an environment. One on a disk that is not mounted now stays remembered."""
    noted = {Path(os.fsdecode(note.read_bytes())) for note in (paths.data_dir() / "prefixes").glob("[!.]*")}
    return sorted(noted | set(map(paths.absolute, home().glob("[!.]*"))))


def key(path: Path) -> str:
    return fingerprint(os.path.normcase(path))[:16]


def _note(prefix: Path) -> Path:
    return paths.data_dir() / "prefixes" / key(prefix)
