"""Finds logins and tokens in addresses, to use them and to keep them out of everything that tfenv writes."""

from __future__ import annotations

import os
import re
from urllib.parse import quote, unquote_to_bytes

VARIABLE = r"\$\{[A-Z0-9_]{1,200}(?:\.address|\.base)?\}"
_HOST = rf"(?:(?:[\w.-]|{VARIABLE}){{1,253}}|\[[0-9a-fA-F:.]{{2,45}}\])(?::(?:{VARIABLE}|\d{{0,5}}))?"
# Unlike a branch or a feed's view, which can also follow an @.
_SURE_HOST = (
    r"(?:(?:[\w-]{1,63}\.){1,10}[A-Za-z]{2,63}|\d{1,3}(?:\.\d{1,3}){3}|localhost|[\w-]{1,63}(?=:\d))(?::\d{1,5})?"
)
_BEFORE_SURE_HOST = re.compile(rf"@(?={_SURE_HOST}(?![\w.:@-]))")
CONDA_TOKEN = re.compile(r"/t/[^/]+(?=/)")
_QUERY = re.compile(r"\?[^'\")]*")
_BARE_LOGIN = re.compile(r"[\w.%+-]{2,200}:(?![/\\]{2}|\\)")


def split_login(address: str) -> tuple[str, str]:
    """An address with no scheme as its login, which may be empty, and the rest.

    People paste passwords unescaped, so a login can hold the very characters that should end it.
    """
    authority = re.split(r"[/?#]", address, maxsplit=1)[0]
    login, _, host = authority.rpartition("@")
    if re.fullmatch(_SURE_HOST, host) and (login or not re.fullmatch(r"[\w-]+:\d+", host) or "localhost" in host):
        return login, address[len(authority) - len(host) :]
    if later := _BEFORE_SURE_HOST.search(address, len(authority)):
        return address[: later.start()], address[later.end() :]
    if ":" in host and not re.fullmatch(_HOST, host):
        login, _, rest = address.rpartition("@")
        return login, rest
    return login, address[len(authority) - len(host) :]


def escape_login(url: str) -> str:
    """The address with its login percent-encoded, which is the only form that every tool reads alike."""
    scheme, _, rest = url.partition("://")
    login, rest = ("", rest) if rest.startswith("/") else split_login(rest)
    if not login or re.search(VARIABLE, login):  # That is escaped once it has been filled in.
        return url
    parts = [unquote_to_bytes(part.encode(errors="surrogateescape")) for part in login.split(":", 1)]
    return f"{scheme}://{':'.join(quote(part, safe='') for part in parts)}@{rest}"


def shared_start(one: str, other: str) -> int:
    """How many characters two addresses start with alike, which tells the nearest of several on one host."""
    return len(os.path.commonprefix([one, other]))  # noqa: RUF071


def redact(text: str) -> str:
    """Remove what can be a credential from each address in the text: user and password, conda token, query."""
    if "://" not in text and "@" not in text:
        return text
    return re.sub(r"\S+", lambda word: _redact_word(word[0]), text)


def _redact_word(word: str) -> str:
    start, *addresses = word.split("://")
    if not addresses:
        return _without_bare_login(word)
    parts = [start]
    for address in addresses:
        if address.startswith("/"):  # A local file: its name may hold any character, and no secret.
            parts.append(address)
            continue
        login, rest = split_login(address)
        rest = _QUERY.sub("", CONDA_TOKEN.sub("", rest))
        is_account = parts[-1].endswith("ssh") and login and ":" not in login  # as in ssh://git@host
        parts.append(f"{login}@{rest}" if is_account else rest)
    return "://".join(parts)


def _without_bare_login(word: str) -> str:
    """For `user:password@host`, as proxies and mistyped mirrors are written."""
    before, at, after = word.rpartition("@")
    login = _BARE_LOGIN.search(before) if at else None
    if login and re.match(_HOST, after):
        return before[: login.start()] + after
    return word
