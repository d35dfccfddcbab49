"""Reads netrc, and hides its `default` login from uv and git, which would give it to any server that asks."""

from __future__ import annotations

import io
import netrc
import os
import re
import shutil
import sys
import threading
from collections.abc import Mapping, Sequence
from pathlib import Path

from tfenv import paths
from tfenv.net import configfiles

Entries = Mapping[str, Sequence[str | None]]  # for each host its login, account and password
_NAMES = (".netrc", "_netrc")
_making = threading.Lock()


class _Netrc(netrc.netrc):
    """The standard parser, for text that is already read."""

    def __init__(self, text: str) -> None:
        self.hosts = {}
        self.macros = {}
        try:
            self._parse("netrc", io.StringIO(text), False)  # type: ignore[attr-defined]
        except netrc.NetrcParseError:
            raise ValueError("it is not a netrc file") from None


def entries() -> Entries:
    chosen = os.environ.get("NETRC")
    return _read([paths.expanded(chosen)]) if chosen else _read(_in_home())


def without_default(scratch: Path) -> dict[str, str]:
    """The variables under which other programs find only the logins that name their host."""
    chosen = scratch / "netrc"
    home = scratch / "home"
    with _making:
        variables = {}
        if os.environ.get("NETRC") or any(map(os.path.isfile, _in_home())):
            paths.write(chosen, _text(entries()))
            variables["NETRC"] = str(chosen)
        # Most builds of git read only the file in the home folder, and no setting turns that off.
        if any(map(_may_have_default, _in_home())):
            if not home.exists():
                _mirror_home(home)
            variables["HOME"] = str(home)
    return variables


def _in_home() -> list[Path]:
    return [Path.home() / name for name in _NAMES]


def _read(files: Sequence[Path]) -> Entries:
    return next(configfiles.read_each(files, lambda text: _Netrc(text).hosts), {})


def _may_have_default(file: Path) -> bool:
    """git reads on where Python's parser gives up."""
    try:
        return b"default" in file.read_bytes().lower()
    except OSError:
        return False


def _text(hosts: Entries) -> str:
    lines = []
    for host, (user, account, password) in hosts.items():
        if host.lower() != "default":
            words = {"machine": host, "login": user or account, "password": password}
            lines.append(" ".join(f"{key} {_quoted(value)}" for key, value in words.items() if value))
    return "".join(f"{line}\n" for line in lines)


def _quoted(word: str) -> str:
    """Only where it must be, since an older git takes the quotes for part of the word."""
    return '"' + re.sub(r'(["\\])', r"\\\1", word) + '"' if re.search(r'[\s"\\]', word) else word


def _mirror_home(mirror: Path) -> None:
    """Links to all that the home folder holds, so that git, its helpers and ssh find their settings."""
    mirror.mkdir()
    for item in Path.home().iterdir():
        if item.name in _NAMES:
            continue
        if sys.platform != "win32":
            (mirror / item.name).symlink_to(item)
        elif item.name.startswith(".") and item.is_dir():  # A symbolic link needs a privilege there.
            import _winapi

            _winapi.CreateJunction(str(item), str(mirror / item.name))
        elif item.name.startswith(".git"):
            shutil.copyfile(item, mirror / item.name)
    paths.write(mirror / ".netrc", _text(_read(_in_home())))
