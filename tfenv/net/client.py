"""Talks HTTP: finds this machine's indexes and channels, logs in, and retries as the server asks."""

from __future__ import annotations

import copy
import os
import re
import threading
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from email.utils import parsedate_to_datetime
from functools import cached_property
from typing import TYPE_CHECKING, Any, TypeVar

from tfenv import progress, variables
from tfenv.catalog import channels
from tfenv.credentials import redact
from tfenv.errors import FetchError, InputError
from tfenv.locks.package import CONDA_FORGE
from tfenv.net import refusals, settings
from tfenv.net.logins import Logins, origin
from tfenv.net.saved_logins import Login
from tfenv.spec import requirement
from tfenv.spec.request import Sources

if TYPE_CHECKING:
    import requests

    from tfenv.net.transport import Transport

T = TypeVar("T")
ATTEMPTS = 6  # in a row with no progress
LONGEST_WAIT = 300.0
_MOST_REDIRECTS = 30
_PASSING = {408, 425, 429, 500, 502, 503, 504}


class NotFoundError(FetchError):
    """The server has no such file."""


class Interrupted(Exception):
    """A failure that another try may cure. `advanced` says that some data did arrive."""

    def __init__(self, reason: str, *, wait: float | None = None, advanced: bool = False) -> None:
        super().__init__(reason)
        self.wait = wait
        self.advanced = advanced


class _OwnOrInherited(threading.Event):
    """Set when its parent is. Setting it leaves the parent alone."""

    def __init__(self, parent: threading.Event) -> None:
        super().__init__()
        self._parent = parent

    def is_set(self) -> bool:
        return super().is_set() or self._parent.is_set()


class Client:
    """One run's access to the network. Addresses passed around hold no credentials; this adds them."""

    def __init__(self, *, offline: bool = False, sources: Sources | None = None) -> None:
        self.offline = offline
        self.settings = settings.load()
        self.logins = Logins(keyring=self.settings.keyring, own_addresses=self.settings.addresses)
        self._transport: Transport | None = None
        self._making = threading.Lock()
        self.cancelled = threading.Event()
        self.timeout = _timeout()
        self.sources = sources or Sources()
        self.pages: dict[str, list[Any]] = {}  # the index pages that this run has read
        self._channels: dict[str, str] = {}
        self._not_yet_said = self.settings.not_applied
        for address in self.sources.addresses:
            self.reach(address)
        self.indexes = self._ranked_indexes()
        for address in self.settings.indexes_with_logins:
            with suppress(InputError):  # It may be one that tfenv never searches.
                self.logins.add_source(address)

    @property
    def transport(self) -> Transport:
        from tfenv.net.transport import Transport  # requests is slow to import, and a full cache needs none.

        with self._making:
            self._transport = self._transport or Transport(self.settings)
            return self._transport

    def prepare(self) -> None:
        """Do the slow part of the first request, which needs no network, while something else is being waited for."""
        if not self.offline:
            self.transport.prepare()

    def apart(self) -> Client:
        """A client that shares this one's connections and logins, and can be cancelled without it."""
        other = copy.copy(self)
        other._transport = self.transport
        other.cancelled = _OwnOrInherited(self.cancelled)
        return other

    def remember(self, url: str) -> str:
        """Keep the address's credentials for later requests to its host, and return it without them."""
        return self.logins.remember(url)

    def reach(self, address: str) -> str:
        """As `remember`, for an address from a request or a lock, which may hold variables."""
        return self.remember(variables.fill(address))

    def require_variables(self, url: str) -> None:
        """Raises InputError if one in the address was not set. One in its login may not be needed."""
        if unset := variables.names_in(self.logins.with_token(url)):
            message = f"the variable {unset[0]} is not set, and {url} needs it"
            raise InputError("bad-usage", message, hints=[f"set {unset[0]}, and run the command again"])

    def with_login(self, url: str) -> str:
        """An address with its credentials, for another program."""
        self.require_variables(url)
        self._log_in_unasked(url)
        return self.logins.whole(url)

    def address(self, place: str, what: str) -> str:
        """An index or page of the request's as a whole address, with no credentials and no closing slash."""
        path = requirement.local_path(place, self.sources.root)
        if path and not path.exists():
            hint = "an address starts with its scheme, such as https://"
            shown = (
                "" if re.search(r"[@:?]|^\./[\w-]+\.\w.*/", place) else f" {path}"
            )  # It may be an address, with a secret in it.
            raise InputError("bad-usage", f"the {what}{shown} is not a folder or an address", hints=[hint])
        return path.as_uri() if path else self.logins.add_source(place)

    @cached_property
    def default_index(self) -> str:
        return channels.public_index()

    @cached_property
    def index(self) -> str:
        """The index that serves whatever no other does."""
        if self.sources.finder.index:
            return self.address(self.sources.finder.index, "index") + "/"
        return self.logins.add_source(self.settings.index) + "/" if self.settings.index else self.default_index

    @cached_property
    def local_indexes(self) -> list[str]:
        """The folders among this machine's extra indexes."""
        return [index for index in self.settings.extra_indexes if index.startswith("file:")]

    @property
    def find_links(self) -> list[str]:
        return [self.address(page, "--find-links page") for page in self.sources.finder.find_links]

    def _ranked_indexes(self) -> list[str]:
        """A package comes from the first that has its name.

        This machine's folders come last: they are mostly stores of single wheels, and no teammate has them.
        """
        first = [self.address(index, "index") + "/" for index in self.sources.indexes]
        if self.sources.finder.index and self.index != self.default_index:
            first.append(self.index)  # Otherwise one of this machine's could supply a name that is the project's own.
        remote = [index for index in self.settings.extra_indexes if index not in self.local_indexes]
        first += [self.logins.add_source(index) + "/" for index in remote]
        return list(dict.fromkeys([*first, self.index, *self.local_indexes]))

    @property
    def behind_mirror(self) -> bool:
        return self.sources.finder.index is None and self.index != self.default_index

    def mention_unused_settings(self) -> None:
        """Before a solve, once."""
        if names := ", ".join(self._not_yet_said):
            progress.warn(f"not applying {names} from this machine's settings; a requirements file can hold the same")
            self._not_yet_said = ()

    def channel_url(self, channel: str) -> str:
        """Where this machine reaches a channel, given as a lock names it."""
        if channel not in self._channels:
            url = self._mirror_of(channel) or channels.public_url(channel)
            if url.startswith("http"):
                url = self.logins.add_channel(url, self.settings.conda.listed_addresses)
            self._channels[channel] = url
        return self._channels[channel]

    def _mirror_of(self, channel: str) -> str | None:
        if channel == CONDA_FORGE and self.settings.conda_forge:
            return self.settings.conda_forge
        conda = self.settings.conda
        if channel != CONDA_FORGE and not conda.renames_channels:
            return None
        name = channels.name_of(channel)
        place = conda.place(name) if name else None
        if not place:
            return None
        url = settings.as_url(place, f"conda channel {name}")
        self.transport.own_channels.add(origin(redact(url)))
        return url

    def get(self, url: str, headers: Mapping[str, str] | None = None) -> requests.Response:
        """One request, with its body unread. Call it inside `persist`."""
        if self.offline:
            raise FetchError("offline", f"{url} is needed, but --offline was given")
        self.require_variables(url)
        self._log_in_unasked(url)
        response = self._follow(url, headers or {})
        status = response.status_code
        if status < 400 or status == 416:
            return response
        response.close()
        found = f"HTTP {status} {response.reason}"
        if status in _PASSING:
            raise Interrupted(found, wait=_retry_after(response.headers.get("Retry-After")))
        kind = NotFoundError if status in (404, 410) else FetchError
        raise kind("download-failed", f"cannot fetch {url}", found=found, hints=refusals.hints_for(response))

    def _follow(self, url: str, headers: Mapping[str, str]) -> requests.Response:
        """Each address that a server redirects to gets its own login, proxy and trust."""
        for_conda = url.startswith(tuple(f"{channel}/" for channel in list(self._channels.values())))
        carried: Login | None = None
        for _ in range(_MOST_REDIRECTS):
            login = self.logins.login(url)
            sent = login or carried
            with_login = {**headers, "Authorization": sent.header} if sent else headers
            response = self.transport.get(self.logins.with_token(url), with_login, self.timeout, for_conda=for_conda)
            status = response.status_code
            if response.next and response.next.url:
                # requests keeps a login from http to https on one host, and drops it elsewhere.
                carried = sent if "Authorization" in response.next.headers else None
                url = response.next.url
            elif not (status in (401, 403, 404) and self.logins.look_further(url, login, demanded=status == 401)):
                return response
            response.close()
        raise FetchError("download-failed", f"cannot fetch {url}", found="the server redirects without end")

    def _log_in_unasked(self, url: str) -> None:
        for index in self.settings.always_log_in:
            index = redact(index).rstrip("/") + "/"
            if url.startswith(index) and not self.offline and not self.logins.login(index):
                self.logins.look_further(index, None, demanded=True)

    def knock(self) -> list[FetchError]:
        """Ask each index and page once, which finds its saved login. Gives the refusals that no retry would cure."""
        pages = [] if self.sources.finder.no_index else [f"{index}pip/" for index in self.indexes]
        errors = []
        for url in (*pages, *self.find_links):
            try:
                with suppress(NotFoundError, Interrupted):
                    if url.startswith("http"):
                        self.get(url).close()
            except FetchError as error:
                errors.append(error)
            except self.transport.ERRORS as error:
                if refusal := refusals.of_connection(url, error):
                    errors.append(refusal)
        return errors

    def persist(self, url: str, attempt: Callable[[], T]) -> T:
        """Repeat an attempt until it works, or has failed several times in a row with no progress."""
        failures = 0
        while not self.cancelled.is_set():
            try:
                return attempt()
            except Interrupted as error:
                trouble = error
            except self.transport.ERRORS as error:
                trouble = Interrupted(describe(error))
                if refusal := refusals.of_connection(url, error):
                    raise refusal from None
                if isinstance(error, self.transport.PROXY_ERROR):
                    trouble = Interrupted(f"the proxy failed: {trouble}")
            failures = 0 if trouble.advanced else failures + 1
            if failures >= ATTEMPTS or (trouble.wait or 0) > LONGEST_WAIT:
                hint = "check the network, proxy and mirror, then run the command again: downloads resume"
                raise FetchError("download-failed", f"cannot fetch {url}", found=str(trouble), hints=[hint])
            wait = trouble.wait if trouble.wait is not None else min(self.timeout, 30) / 60 * 2**failures
            progress.say(f"Retrying {url.rstrip('/').rpartition('/')[2]} in {wait:.0f} s: {trouble}")
            self.cancelled.wait(wait)
        raise FetchError("download-failed", f"stopped fetching {url}")


def describe(error: BaseException) -> str:
    """The innermost reason, which the outer layers only wrap."""
    error = refusals.innermost(error)
    return redact(str(error)) or type(error).__name__


def _timeout() -> float:
    value = os.environ.get("TFENV_HTTP_TIMEOUT") or "30"
    if not re.fullmatch(r"\d{1,6}(\.\d+)?", value) or not float(value):
        raise InputError("bad-usage", f"TFENV_HTTP_TIMEOUT must be a number of seconds, not {value!r}")
    return float(value)


def _retry_after(value: str | None) -> float | None:
    if value and value.strip().isdecimal():
        return float(value)
    try:
        return max(0.0, parsedate_to_datetime(value or "").timestamp() - time.time())
    except ValueError:
        return None
