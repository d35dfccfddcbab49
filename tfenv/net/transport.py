"""Makes the connection for one request: through which proxy, trusting whom, and showing which certificate."""

from __future__ import annotations

import os
import ssl
import sys
import threading
import warnings
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import certifi
import requests
import truststore
import urllib3
from requests.adapters import HTTPAdapter
from requests.utils import select_proxy, should_bypass_proxies
from urllib3.exceptions import InsecureRequestWarning

from tfenv import __version__, progress
from tfenv.credentials import redact
from tfenv.errors import FetchError
from tfenv.net.logins import origin
from tfenv.net.saved_logins import Login
from tfenv.net.settings import Identity, Settings

_environment = threading.Lock()  # requests sets no_proxy for a moment while it reads a list of hosts.


class Transport:
    """conda's settings come first for a channel, and pip's and uv's for the rest. Each side lends what it alone has."""

    ERRORS = (requests.RequestException, urllib3.exceptions.HTTPError, ssl.SSLError, ConnectionError, TimeoutError)
    PROXY_ERROR = requests.exceptions.ProxyError

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._sessions: dict[tuple[bool, Identity | None], requests.Session] = {}
        self._warned_of: set[str] = set()
        self._making = threading.Lock()
        # The hosts of mirrors in pip's or uv's settings, and in conda's. Their tool needs no borrowed proxy for them.
        self._own_indexes = {origin(redact(index)) for index in settings.indexes_of_other_tools}
        self.own_channels: set[str] = set()

    def get(self, url: str, headers: Mapping[str, str], timeout: float, *, for_conda: bool) -> requests.Response:
        """One request, with its body unread and no redirect followed."""
        checks = self.checks(url, for_conda=for_conda)
        proxy = self.proxy(url, for_conda=for_conda)
        try:
            return self._session(checks, self._settings.identity(for_conda=for_conda)).get(
                url,
                headers=headers,
                proxies={"all": proxy} if proxy else {},
                verify=checks,
                timeout=timeout,
                stream=True,
                allow_redirects=False,
            )
        except self.ERRORS:
            raise
        except ValueError:  # requests reads the Location of a redirect that it does not follow, too.
            found = "the server redirects to an address that is not valid"
            raise FetchError("download-failed", f"cannot fetch {url}", found=found) from None

    def prepare(self) -> None:
        """Load the certificates ahead of the first request."""
        self._session(True, self._settings.identity(for_conda=False))

    def checks(self, url: str, *, for_conda: bool) -> bool:
        """Whether the server's certificate is checked. It says so, once, where it is not."""
        parts = urlsplit(redact(url))
        if parts.scheme != "https":
            return True
        if for_conda and not self._settings.conda.checks_certificates:
            why = "conda's ssl_verify is off"
        elif any(_names(host, url) for host in self._settings.unchecked_hosts):
            why = "pip's or uv's settings make it a trusted host"
        else:
            return True
        with self._making:
            if parts.netloc not in self._warned_of:
                self._warned_of.add(parts.netloc)
                progress.warn(f"not checking the certificate of {parts.netloc}, since {why}")
                warnings.filterwarnings("ignore", category=InsecureRequestWarning)
        return False

    def proxy(self, url: str, *, for_conda: bool) -> str | None:
        borrow = origin(url) not in (self.own_channels if for_conda else self._own_indexes)
        proxy = select_proxy(url, self._settings.proxies(for_conda=for_conda, borrow=borrow))
        listed = self._settings.direct_hosts
        if not proxy or urlsplit(url).netloc in listed:
            return None
        with _environment:
            return None if should_bypass_proxies(url, ",".join(listed) or None) else proxy

    def _session(self, checks: bool, identity: Identity | None) -> requests.Session:
        with self._making:
            if (checks, identity) not in self._sessions:
                context = _trusting(self._settings.certificates) if checks else _trusting_anyone()
                if identity:
                    _load_identity(context, identity)
                session = self._sessions[checks, identity] = requests.Session()
                session.trust_env = False
                session.headers["User-Agent"] = f"tfenv/{__version__}"
                session.mount("https://", _Adapter(context))
                session.mount("http://", _Adapter(context))
            return self._sessions[checks, identity]


class _Adapter(HTTPAdapter):
    """Uses one TLS context for servers and proxies alike."""

    def __init__(self, context: ssl.SSLContext) -> None:
        super().__init__()
        self._context = context

    def build_connection_pool_key_attributes(self, *arguments: Any, **options: Any) -> Any:
        host, pool = super().build_connection_pool_key_attributes(*arguments, **options)
        return host, {**pool, "ssl_context": self._context}

    def cert_verify(self, *arguments: Any, **options: Any) -> None:
        """The context already verifies. The inherited step would parse a whole bundle again for each connection."""

    def proxy_manager_for(self, proxy: str, **options: Any) -> Any:
        if proxy.startswith("https:"):
            options["proxy_ssl_context"] = self._context
        return super().proxy_manager_for(proxy, **options)

    def proxy_headers(self, proxy: str) -> dict[str, str]:
        """In UTF-8, as uv and curl send it. The inherited step knows only Latin-1."""
        login = Login.in_address(proxy)
        return {"Proxy-Authorization": login.header} if login else {}


def _names(host: str, url: str) -> bool:
    """Whether a trusted host, which may have a scheme and a port, is that of the address."""
    try:
        named = urlsplit(host if "://" in host else f"//{host}")
        parts = urlsplit(url)
        return host == "*" or (named.hostname == parts.hostname and named.port in (None, parts.port or 443))
    except ValueError:
        return False


def _trusting(certificates: Iterable[Path]) -> ssl.SSLContext:
    """Trusts the system's authorities, the public ones, and those given."""
    context: ssl.SSLContext
    system_file = ssl.get_default_verify_paths().cafile if sys.platform == "linux" else None
    if os.name == "nt" or system_file:
        # truststore would read that file again for each connection, and under Wine it accepts an unknown authority.
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
        context.load_default_certs()
    else:
        context = truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    is_loaded = bool(system_file and context.cert_store_stats()["x509"])
    for place in dict.fromkeys([Path(certifi.where()), *certificates]):
        if str(place) == system_file and is_loaded:
            continue
        try:
            if place.is_dir():
                _load_folder(context, place)
            else:
                context.load_verify_locations(place)
        except OSError:
            progress.warn(f"ignoring {place}, which holds no certificates")
    return context


def _load_folder(context: ssl.SSLContext, folder: Path) -> None:
    if any(folder.glob("*.0")):  # OpenSSL looks in such a folder by itself, and only when it has to.
        context.load_verify_locations(capath=folder)
        return
    for file in folder.iterdir():
        with suppress(OSError):
            context.load_verify_locations(file)


def _trusting_anyone() -> ssl.SSLContext:
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.check_hostname = False
    context.verify_mode = ssl.CERT_NONE
    return context


def _load_identity(context: ssl.SSLContext, identity: Identity) -> None:
    try:
        context.load_cert_chain(identity.certificate, identity.key, password="")  # Else OpenSSL prompts for one.
    except OSError:
        needed = "a PEM file with a certificate and a key that has no password"
        progress.warn(f"ignoring the client certificate {identity.certificate}, which is not {needed}")
