"""Knows which login or token goes with an address. Each goes only to its own host."""

from __future__ import annotations

import re
import threading
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property, partial
from urllib.parse import unquote, urlsplit

from tfenv import variables
from tfenv.credentials import CONDA_TOKEN, escape_login, redact, shared_start
from tfenv.errors import InputError
from tfenv.net import saved_logins
from tfenv.net.saved_logins import Login

_ORIGIN = re.compile(r"https?://[\w.:-]+(?=/|$)|https?://\[[0-9a-fA-F:]+\](?::\d+)?")


class Logins:
    """Its tables go by addresses with no credentials. Downloads use it from several threads."""

    def __init__(self, *, keyring: bool, own_addresses: Iterable[str]) -> None:
        self._keyring = keyring
        self._own_origins = {found[0] for address in own_addresses if (found := _ORIGIN.match(redact(address)))}
        self._given: dict[str, str] = {}  # each address that came with credentials, as it came
        self._saved: dict[str, Login] = {}  # what other tools had saved, by the address that needed it
        self._answers: dict[tuple[str, str, str | None], Login | None] = {}  # by who was asked, for what, and whose
        self._refused: set[tuple[str, Login | None]] = set()
        self._asking = threading.Lock()
        self.sources: list[str] = []  # indexes, channels and pages, by whose addresses a keyring may know a login

    def remember(self, url: str) -> str:
        """Keep the address's credentials for later requests to its host, and return it without them."""
        url = escape_login(url)
        try:
            urlsplit(url)
        except ValueError:
            raise InputError("bad-usage", f"{url} is not a valid address") from None
        clean = redact(url)
        if clean != url:
            self._given[clean] = url
        return clean

    def add_source(self, url: str) -> str:
        """Remember the address of an index, a channel or a page. It comes back with no closing slash."""
        url = variables.fill(url)
        if "?" not in url:
            url = url.rstrip("/") + "/"  # A token can be the last part of it.
        clean = self.remember(url).rstrip("/")
        if clean not in self.sources:
            self.sources.append(clean)
        return clean

    def add_channel(self, url: str, listed: Iterable[str]) -> str:
        """A channel that comes with no credentials takes those of its entry in conda's list, or else micromamba's."""
        clean = self.add_source(url)
        if f"{clean}/" in self._given:
            return clean
        for entry in listed:
            if entry != clean and redact(f"{entry}/") == f"{clean}/":
                return self.add_source(entry)
        saved = saved_logins.in_mamba(clean)
        if isinstance(saved, Login):
            self._saved[f"{clean}/"] = saved
        elif saved:
            self.add_source(saved)
        return clean

    def login(self, url: str) -> Login | None:
        return self._known_login(url) or self._in_netrc(url)

    def _in_netrc(self, url: str) -> Login | None:
        """`default` is for the user's own servers. Anybody's requirements file can name another."""
        host = urlsplit(url).hostname or ""
        if host != "default" and host in self._netrc:
            return self._netrc[host]
        return self._netrc.get("default") if origin(url) in self._own_origins else None

    @cached_property
    def _netrc(self) -> dict[str, Login]:
        return saved_logins.in_netrc()

    def _known_login(self, url: str) -> Login | None:
        """Of several for one host, that of the nearest address."""
        given = {clean: Login.in_address(full) for clean, full in self._given.copy().items()}
        known = {clean: login for clean, login in (given | self._saved).items() if login}
        # A saved login was looked up because the given one did not do, so it wins a draw.
        nearest = _nearest(sorted(known, key=lambda clean: clean not in self._saved), url)
        return known[nearest] if nearest else None

    def with_token(self, url: str) -> str:
        """The address to ask for: with its conda token, and with its query if it is a signed one."""
        given = self._given.copy()
        # An index's query also serves the page of each project, which is one folder below it.
        index = url.rstrip("/").rpartition("/")[0] if url.endswith("/") else ""
        query = next(
            (urlsplit(given[key]).query for key in (url, url.rstrip("/"), index, f"{index}/") if key in given), ""
        )
        tokens = {}
        for clean, full in given.items():
            parts = urlsplit(full)
            token = CONDA_TOKEN.search(parts.path)
            # One at the start of the path serves the whole host. Further on, it may be no token but a folder named t.
            if token and (token.start() == 0 or f"{url}/".startswith(clean)):
                tokens[clean] = token
        if nearest := _nearest(tokens, url):
            token = tokens[nearest]
            place = len(origin(url)) + token.start()
            if not CONDA_TOKEN.match(url, place):
                url = url[:place] + token[0] + url[place:]
        return f"{url}?{query}" if query else url

    def whole(self, url: str) -> str:
        """An address with all that uv needs to be let in."""
        is_source = url.startswith("http") and url.rstrip("/") in self.sources  # The public index needs no login.
        login = self.login(url) if is_source else None
        return login.put_in(self.with_token(url)) if login else self.with_token(url)

    def origins(self) -> dict[str, str]:
        """Each host that was given a login, or is the user's own and has one in netrc, with and without it."""
        own = {place: login.put_in(place) for place in self._own_origins if (login := self._in_netrc(place))}
        return own | {origin(clean): origin(full) for clean, full in self._given.items() if urlsplit(full).username}

    def look_further(self, url: str, sent: Login | None, *, demanded: bool) -> bool:
        """After a refusal, ask other tools for their saved logins, and say whether there is a new one to try.

        A login is not `demanded` by a server that only says that it has no such file, or that it is forbidden.
        """
        with self._asking:
            if self.login(url) != sent:
                return True  # Another download has just found it.
            self._refused.add((url, sent))
            for login in self._saved_for(url, demanded):
                if login and (url, login) not in self._refused:
                    self._saved[url] = login
                    return True
        return False

    def _saved_for(self, url: str, demanded: bool) -> Iterator[Login | None]:
        with_login = {clean: urlsplit(full) for clean, full in self._given.copy().items() if Login.in_address(full)}
        if not demanded and url.startswith(tuple(with_login)):
            return
        nearest = _nearest(with_login, url)
        user = unquote(with_login[nearest].username or "") if nearest and not with_login[nearest].password else None
        folder = url.rstrip("/").rpartition("/")[0]
        yield self._ask_once(("uv", folder, user), partial(saved_logins.in_uv, url, user))
        if demanded:
            yield self._in_netrc(url)
        if demanded and self._keyring:
            source = _nearest(self.sources, url)
            services = [f"{source}/", source] if source else []
            for service in (*services, urlsplit(url).netloc, origin(url)):
                yield self._ask_once(("keyring", service, user), partial(saved_logins.in_keyring, service, user))

    def _ask_once(self, question: tuple[str, str, str | None], ask: Callable[[], Login | None]) -> Login | None:
        if question not in self._answers:
            self._answers[question] = ask()
        return self._answers[question]


def origin(url: str) -> str:
    parts = urlsplit(url)
    return f"{parts.scheme}://{parts.netloc}"


def _nearest(addresses: Iterable[str], url: str) -> str | None:
    on_its_host = [address for address in addresses if origin(address) == origin(url)]
    return max(on_its_host, key=lambda address: shared_start(address, url), default=None)
