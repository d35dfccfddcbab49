"""Asks the places where other tools save logins: netrc, uv, keyring and micromamba."""

from __future__ import annotations

import base64
import io
import json
import netrc
import os
import re
import shutil
import sys
import threading
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import quote, unquote_to_bytes, urlsplit

from uv import find_uv_bin

from tfenv import paths, process, progress
from tfenv.net import configfiles
from tfenv.net.configfiles import Values, mapping

Entries = Mapping[str, Sequence[str | None]]  # for each host its login, account and password
_NETRC_NAMES = (".netrc", "_netrc")
_making = threading.Lock()
_PATIENCE = 120  # seconds, since a keyring may have to ask its owner


@dataclass(frozen=True)
class Login:
    header: str = field(repr=False)  # the value of Authorization

    @classmethod
    def basic(cls, user: str, password: str) -> Login:
        return cls._of_bytes(f"{user}:{password}".encode(errors="surrogateescape"))

    @classmethod
    def in_address(cls, url: str) -> Login | None:
        parts = urlsplit(url)
        if not (parts.username or parts.password):
            return None
        return cls._of_bytes(unquote_to_bytes(f"{parts.username}:{parts.password or ''}"))

    @classmethod
    def _of_bytes(cls, pair: bytes) -> Login:
        return cls(f"Basic {base64.b64encode(pair).decode()}")

    def put_in(self, url: str) -> str:
        """An address that has no login, with this one. A bearer token has no such form."""
        kind, _, encoded = self.header.partition(" ")
        if kind != "Basic":
            return url
        user, _, password = base64.b64decode(encoded).partition(b":")
        return url.replace("://", f"://{quote(user, safe='')}:{quote(password, safe='')}@", 1)


def in_netrc() -> dict[str, Login]:
    """By host, and under `default` the login for the user's other servers."""
    return {
        host.lower(): Login.basic(user or account or "", password or "")
        for host, (user, account, password) in _netrc_entries().items()
        if user or account or password
    }


def uv_variables() -> dict[str, str]:
    """What uv needs to find the logins of `uv auth login`."""
    return {name: os.environ[name] for name in ("UV_CREDENTIALS_DIR", "UV_PREVIEW_FEATURES") if name in os.environ}


def in_uv(url: str, user: str | None) -> Login | None:
    if user:
        url = url.replace("://", f"://{quote(user, safe='')}@", 1)
    command = [find_uv_bin(), "--no-config", "--no-cache", "--offline", "auth", "helper", "--protocol=bazel", "get"]
    result = process.run(command, env=uv_variables(), stdin=json.dumps({"uri": url}), timeout=_PATIENCE)
    headers = mapping(_json(result.stdout).get("headers")).get("Authorization")
    return Login(headers[0]) if headers else None


def in_keyring(service: str, user: str | None) -> Login | None:
    """Through the `keyring` command, as pip and uv do, since that one has the user's plug-ins."""
    keyring = shutil.which("keyring")
    if not keyring:
        return None
    variables = {name: value for name, value in os.environ.items() if name.startswith("PYTHON")}
    # Only keyring 25.2 and later can be asked with no user.
    arguments = ["get", "--", service, user] if user else ["--mode=creds", "--output=json", "get", "--", service]
    result = process.run([keyring, *arguments], env=variables | {"PYTHONIOENCODING": "utf-8"}, timeout=_PATIENCE)
    if result.timed_out:
        progress.warn(
            f"keyring gave no answer for {service}; run `keyring get {service} USER` to see what it waits for"
        )
    if result.code or result.timed_out:
        return None
    found = {"username": user, "password": result.stdout.rstrip("\r\n")} if user else _json(result.stdout)
    return Login.basic(found.get("username") or "", found["password"]) if found.get("password") else None


def in_mamba(channel: str) -> Login | str | None:
    """What `micromamba auth login` saved for a channel: a login, or the channel's address with a token in it."""
    file = Path.home() / ".mamba" / "auth" / "authentication.json"
    saved = next(configfiles.read_each([file], lambda text: mapping(json.loads(text))), {})
    parts = urlsplit(channel)
    matching = [place for place in saved if f"{parts.netloc}{parts.path}/".startswith(f"{place.rstrip('/')}/")]
    entry = mapping(saved[max(matching, key=len)]) if matching else {}
    try:
        if entry.get("type") == "CondaToken":
            return parts._replace(path=f"/t/{entry['token']}{parts.path}").geturl()
        if entry.get("type") == "BearerToken":
            return Login(f"Bearer {quote(entry['token'], safe='+/=:')}")
        if entry:
            return Login.basic(entry["user"], base64.b64decode(entry["password"]).decode())
    except (KeyError, TypeError, ValueError):
        progress.warn(f"ignoring the login for {parts.netloc} in {file}, which cannot be read")
    return None


def _json(text: str) -> Values:
    try:
        return mapping(json.loads(text))
    except ValueError:
        return {}


class _Netrc(netrc.netrc):
    """The standard parser, for text that is already read."""

    def __init__(self, text: str) -> None:
        self.hosts = {}
        self.macros = {}
        try:
            self._parse("netrc", io.StringIO(text), False)  # type: ignore[attr-defined]
        except netrc.NetrcParseError:
            raise ValueError("it is not a netrc file") from None


def _netrc_entries() -> Entries:
    chosen = os.environ.get("NETRC")
    return _read_netrc([paths.expanded(chosen)]) if chosen else _read_netrc(_home_netrcs())


def netrc_without_default(scratch: Path) -> dict[str, str]:
    """The variables that hide the `default` login from uv and git, which would give it to any server that asks."""
    chosen = scratch / "netrc"
    home = scratch / "home"
    with _making:
        variables = {}
        if os.environ.get("NETRC") or any(map(os.path.isfile, _home_netrcs())):
            paths.write(chosen, _netrc_text(_netrc_entries()))
            variables["NETRC"] = str(chosen)
        # Most builds of git read only the file in the home folder, and no setting turns that off.
        if any(map(_may_have_default, _home_netrcs())):
            if not home.exists():
                _mirror_home(home)
            variables["HOME"] = str(home)
    return variables


def _home_netrcs() -> list[Path]:
    return [Path.home() / name for name in _NETRC_NAMES]


def _read_netrc(files: Sequence[Path]) -> Entries:
    return next(configfiles.read_each(files, lambda text: _Netrc(text).hosts), {})


def _may_have_default(file: Path) -> bool:
    """git reads on where Python's parser gives up."""
    try:
        return b"default" in file.read_bytes().lower()
    except OSError:
        return False


def _netrc_text(hosts: Entries) -> str:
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
        if item.name in _NETRC_NAMES:
            continue
        if sys.platform != "win32":
            (mirror / item.name).symlink_to(item)
        elif item.name.startswith(".") and item.is_dir():  # A symbolic link needs a privilege there.
            import _winapi

            _winapi.CreateJunction(str(item), str(mirror / item.name))
        elif item.name.startswith(".git"):
            shutil.copyfile(item, mirror / item.name)
    paths.write(mirror / ".netrc", _netrc_text(_read_netrc(_home_netrcs())))
