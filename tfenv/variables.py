"""Keeps the values of variables out of addresses until a request is made, and out of messages after that.

Requests, locks and hints hold `${NAME}`. The parsers have to see an address's scheme and its file's name, so a variable
that covers those is written in two more ways: `https://${NAME.address}` is its value after the scheme, and
`https://${NAME.base}/lib.whl` is that without the file's name or the git revision.
"""

from __future__ import annotations

import os
import re
from urllib.parse import quote, unquote

from tfenv.credentials import VARIABLE, redact, split_login

_VARIABLE = re.compile(VARIABLE)
_PLAIN = re.compile(r"\$\{([A-Z0-9_]{1,200})\}")
_REMOTE = re.compile(r"(?<![a-z+])(?!(?:git\+)?file:)[a-z][a-z0-9+]{1,20}://", re.I)
_SHORT_GIT = re.compile(r"\bgit\+([\w.-]{1,100}@[\w.${}-]{1,300}):")  # git@host:path
_FILE_NAME = re.compile(r"/[^/]{1,300}\.(?:whl|zip|tgz|tar\.(?:gz|bz2|xz))(?:\[[^]/]{0,300}\])?;?$", re.I)
_REVISION = re.compile(r"@[^@:]{1,300}$")
_ORDINARY = re.compile(r"[a-z]{1,15}|.{1,5}")  # Such a part of a value may well be a word of a message too.

# What this process has filled in: each host, and for each part of a value the variable that it came from.
_hosts: set[str] = set()
_parts: dict[str, str] = {}


def expand(text: str) -> str:
    """Fill in `${NAME}` as pip does, except where it stands in a server's address. One that is not set stays.

    A file's name and a git revision are filled in: they choose what is installed, and a lock has to name that.
    """
    return re.sub(r"\S+", lambda word: _expand_word(word[0]), text) if "${" in text else text


def occur_in(address: str | None) -> bool:
    return bool(address and _VARIABLE.search(address))


def names_in(address: str) -> list[str]:
    return [_name(found) for found in _VARIABLE.findall(address)]


def fill(address: str) -> str:
    """The address to make a request to. Never give it one from a server, which could then read any variable."""
    if not occur_in(address):
        return address
    values = {}
    queries = []

    def put_in(found: re.Match[str]) -> str:
        name = _name(found[0])
        value = values[name] = os.environ.get(name, "").strip()
        if not value or "." not in found[0]:
            return value or found[0]
        _, place, query, _ = _split(value)
        queries.append(query)
        if found[0].endswith(".base}"):
            place = place.removesuffix(_ending(place, is_git=False) or _ending(place, is_git=True))
        return place.rstrip("/")

    filled = _VARIABLE.sub(put_in, address.replace("}/@", "}@"))
    if query := "".join(queries):
        filled += f"{'&' if '?' in filled else '?'}{query}"
    for name, value in values.items():
        note(name, value, filled)
    return filled


def shareable(address: str) -> str:
    """The address as a lock holds it: with no login, and with its query only if a variable stands in that."""
    query = address.partition("?")[2]
    return f"{redact(address)}?{query}" if occur_in(query) and "@" not in query else redact(address)


def for_other_tools(text: str) -> str:
    """The text with its variables as pip and conda read them. They have no way to give part of a git address."""
    text = re.sub(r"(?<!\+)\bhttps?://\$\{(\w+)\.address\}", r"${\1}", text)
    return re.sub(r"(?<!\+)(?:\bhttps?://)?\$\{(\w+)\.base\}/[^/\s#]+", r"${\1}", text)


def note(name: str, value: str, address: str) -> None:
    """From now on, keep this value out of messages. It stands in that address."""
    host = re.split(r"[/?#:]", split_login(address.partition("://")[2])[1], maxsplit=1)[0].lower()
    _hosts.add(host)
    _, place, query, _ = _split(value)
    for part in filter(None, re.split(r"[/:@&=]", f"{place}/{query}")):
        for spelling in (part, part.lower(), quote(part, safe="", errors="replace"), unquote(part)):
            _parts.setdefault(spelling, name)


def conceal(text: str) -> str:
    """The text with no credential, and with a variable's name in place of each part of its value."""
    text = redact(text)
    if not _parts:
        return text
    parts = _parts.copy()  # A download's thread may be adding to them.
    hosts = _hosts.copy()
    longest_first = "|".join(map(re.escape, sorted(parts, key=len, reverse=True)))
    pattern = re.compile(rf"{VARIABLE}|(?<![A-Za-z0-9])(?:{longest_first})(?![A-Za-z0-9])")

    def conceal_word(word: re.Match[str]) -> str:
        is_its_address = "/" in word[0] and any(host in word[0].lower() for host in hosts)

        def named(found: re.Match[str]) -> str:
            part = found[0]
            is_secret = is_its_address or part.lower() in hosts or not _ORDINARY.fullmatch(part)
            return f"${{{parts[part]}}}" if part in parts and is_secret else part

        # A value that is a whole address has several parts in a row.
        return re.sub(rf"({VARIABLE})(?:[/:]\1)+", r"\1", pattern.sub(named, word[0]))

    return re.sub(r"\S+", conceal_word, text)


def reveals(text: str, address: str | None = None) -> bool:
    """Whether the text holds part of a value that has been filled in: of any variable, or of one in that address."""
    names = set(names_in(conceal(text)))
    return bool(names if address is None else names.intersection(names_in(address)))


def _expand_word(word: str) -> str:
    word = _SHORT_GIT.sub(r"git+ssh://\1/", word)
    filled = _filled(word)
    remote = _REMOTE.search(filled)
    if not remote:
        return filled
    is_git = remote[0].lower().startswith("git")
    place = re.split(r"[?#]", split_login(filled[remote.end() :])[1], maxsplit=1)[0]
    ending = _ending(place, is_git=is_git)
    # Where in the filled word the address stops saying where, and starts saying what.
    start = filled.index(place, remote.end()) + len(place) - len(ending)
    end = start + len(ending)
    growth = 0

    def written(found: re.Match[str]) -> str:
        nonlocal growth
        name = found[1]
        value = _filled(found[0])
        first = found.start() + growth
        last = first + len(value)
        growth += len(value) - len(found[0])
        if last <= remote.end() or start <= first < end or "#" in filled[start:first]:
            return value
        covers_scheme = first < remote.end()
        covers_ending = bool(ending) and first < start < last
        if not (covers_scheme or covers_ending):
            return found[0]
        scheme, rest, _, fragment = _split(value)
        if covers_ending:
            return f"{scheme}${{{name}.base}}{filled[start : min(end, last)]}{fragment}"
        slash = "/" if rest.endswith("/") and last < len(filled) else ""
        return f"{scheme}${{{name}.address}}{slash}{fragment}"

    text = _PLAIN.sub(written, word)
    before, found, after = text.rpartition(ending) if is_git and ending else ("", "", "")
    if found and "/" not in before.partition("://")[2]:
        return f"{before}/{ending}{after}"  # With no slash before it, a revision would be taken for the host.
    return text


def _filled(text: str) -> str:
    def value(found: re.Match[str]) -> str:
        return _SHORT_GIT.sub(r"git+ssh://\1/", os.environ.get(found[1], "").strip()) or found[0]

    return _PLAIN.sub(value, text)


def _split(value: str) -> tuple[str, str, str, str]:
    """A value as its scheme, its login with the host and path, its query and its fragment. Any can be empty."""
    value = _SHORT_GIT.sub(r"git+ssh://\1/", value)
    remote = _REMOTE.search(value)
    scheme = value[: remote.end()] if remote else ""
    login, rest = split_login(value[len(scheme) :])
    rest, hash_sign, fragment = rest.partition("#")
    place, _, query = rest.partition("?")
    return scheme, f"{login}@{place}" if login else place, query, hash_sign + fragment


def _ending(place: str, *, is_git: bool) -> str:
    """The revision of a repository or the name of an archive, with the sign before it. Empty if there is none."""
    _, slash, path = split_login(place)[1].partition("/")
    found = (_REVISION if is_git else _FILE_NAME).search(slash + path)
    return found[0] if found else ""


def _name(variable: str) -> str:
    return variable[2:-1].partition(".")[0]
