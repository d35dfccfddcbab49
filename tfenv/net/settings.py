"""Gathers the mirrors, proxies and certificates that this machine's pip, uv and conda are configured with."""

from __future__ import annotations

import os
import re
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote

from tfenv.credentials import escape_login, split_login
from tfenv.errors import InputError
from tfenv.locks.package import CONDA_FORGE
from tfenv.net import condarc, configfiles
from tfenv.net.condarc import Condarc
from tfenv.net.configfiles import Values, mapping, sequence
from tfenv.paths import absolute

_HOST = re.compile(r"\*|(https?://)?([\w.-]+|\[[0-9a-fA-F:]+\])(:\d{1,5})?(/\S*)?")
_SCHEMES = ("http", "https", "all")
_NOT_PATHS = ("", "true", "yes", "on", "1", "truststore", "<system>")  # values of conda's ssl_verify


@dataclass(frozen=True)
class Identity:
    """A client certificate."""

    certificate: Path
    key: Path | None = None  # None: it is in the certificate's file


@dataclass(frozen=True, kw_only=True)
class Access:
    """How one family of tools is set up to reach its servers. Proxy variables come on top of it."""

    proxies: dict[str, str]  # by scheme, or by scheme and host; an empty one means none
    identity: Identity | None


@dataclass(frozen=True, kw_only=True)
class Settings:
    index: str | None  # None: the default index
    extra_indexes: tuple[str, ...]
    indexes_with_logins: tuple[str, ...]  # uv's named ones, whether they are searched or not
    named_indexes: tuple[str, ...]  # all of uv's, with or without a login
    always_log_in: tuple[str, ...]  # indexes that show nothing to a stranger, and so never ask for a login
    conda_forge: str | None  # from a variable, which wins over conda's files
    conda: Condarc
    for_wheels: Access
    for_conda: Access
    no_proxy: tuple[str, ...]
    certificates: tuple[Path, ...]  # files and folders, trusted as well as the system's
    unchecked_hosts: tuple[str, ...]
    keyring: bool
    not_applied: tuple[str, ...]  # settings that would change what pip or uv installs

    @property
    def indexes_of_other_tools(self) -> list[str]:
        is_theirs = not os.environ.get("TFENV_INDEX_URL")
        return [self.index, *self.extra_indexes] if self.index and is_theirs else [*self.extra_indexes]

    @property
    def addresses(self) -> list[str]:
        """Every index, channel and mirror that they name."""
        single = filter(None, [self.index, self.conda_forge])
        return [*single, *self.extra_indexes, *self.named_indexes, *self.conda.addresses]

    def identity(self, *, for_conda: bool) -> Identity | None:
        wheels = self.for_wheels.identity
        conda = self.for_conda.identity
        return (conda or wheels) if for_conda else (wheels or conda)

    def proxies(self, *, for_conda: bool, borrow: bool = True) -> dict[str, str]:
        """By scheme, or by scheme and host. With `borrow`, conda's settings and pip's stand in for each other."""
        from urllib.request import getproxies  # slow to import

        own = (self.for_conda if for_conda else self.for_wheels).proxies
        if borrow and not own:
            other = (self.for_wheels if for_conda else self.for_conda).proxies
            own = {scheme: proxy for scheme, proxy in other.items() if scheme in _SCHEMES}
        from_variables = {scheme: proxy_url(proxy) for scheme, proxy in getproxies().items() if scheme in _SCHEMES}
        proxies = own | from_variables
        if "https" in proxies and "https" not in from_variables:
            proxies.setdefault("http", proxies["https"])
        return proxies

    @property
    def direct_hosts(self) -> list[str]:
        listed = os.environ.get("no_proxy") or os.environ.get("NO_PROXY", "")
        return [*re.findall(r"[^,\s]+", listed), *self.no_proxy]


def load() -> Settings:
    pip = configfiles.pip()
    uv = configfiles.uv()
    conda = condarc.load()
    env = os.environ.get
    entries = _uv_indexes(uv)
    mirror = env("TFENV_CONDA_MIRROR") or env("CONDA_CHANNEL_ALIAS")
    unchecked = [*pip.get("trusted-host", "").split(), *env("UV_INSECURE_HOST", "").split()]
    unchecked += [*sequence(uv.get("allow-insecure-host")), *sequence(uv.get("trusted-host"))]
    keyring = env("UV_KEYRING_PROVIDER") or uv.get("keyring-provider") or pip.get("keyring-provider")
    return Settings(
        index=_index(pip, uv, entries),
        extra_indexes=_extra_indexes(pip, uv, entries),
        indexes_with_logins=tuple(filter(None, map(_with_login_from_variables, entries))),
        named_indexes=tuple(str(entry["url"]) for entry in entries),
        always_log_in=tuple(str(entry["url"]) for entry in entries if entry.get("authenticate") == "always"),
        conda_forge=as_url(condarc.below(mirror, CONDA_FORGE), "conda mirror") if mirror else None,
        conda=conda,
        for_wheels=_access_for_wheels(pip, uv),
        for_conda=_access_for_conda(conda),
        no_proxy=tuple(map(str, sequence(uv.get("no-proxy")))),
        certificates=_certificates(pip, conda),
        unchecked_hosts=tuple(host for host in map(str, unchecked) if _HOST.fullmatch(host)),
        keyring=keyring != "disabled",
        not_applied=_not_applied(pip, uv, entries),
    )


def as_url(location: str, what: str) -> str:
    """An address or a folder as an address with no closing slash, and with its login escaped."""
    location = location.strip().strip("\"'")
    if "://" in location:
        return escape_login(location).rstrip("/")
    folder = absolute(location)
    if re.match(r"[^/\\]*@|[\w.%+-]{2,}:|\w[\w-]*\.\w", location) and not os.path.exists(folder):  # noqa: PTH110
        # It is not shown, since there is no telling which part of it is a password.
        hint = "start it with https://, or name a folder that exists"
        raise InputError("bad-usage", f"the address of the {what} has no scheme", hints=[hint])
    return folder.as_uri().rstrip("/")


def proxy_url(proxy: str) -> str:
    proxy = proxy.strip().strip("\"'")
    return proxy and escape_login(proxy if "://" in proxy else f"http://{proxy}")


def _uv_indexes(uv: Values) -> list[Values]:
    """uv's `[[index]]` tables, after those that its variables stand for."""
    given = [(text, False) for text in os.environ.get("UV_INDEX", "").split()]
    given.append((os.environ.get("UV_DEFAULT_INDEX", ""), True))
    entries: list[Values] = []
    for text, is_default in given:
        named = re.fullmatch(r"([\w.-]+)=(.+)", text)
        name, url = named.groups() if named else (None, text)
        entries.append({"name": name, "url": url, "default": is_default, "from-variable": True})
    return [entry for entry in (*entries, *map(mapping, sequence(uv.get("index")))) if entry.get("url")]


def _index(pip: dict[str, str], uv: Values, entries: list[Values]) -> str | None:
    env = os.environ.get
    defaults = [entry for entry in entries if entry.get("default")]
    candidates = [
        env("TFENV_INDEX_URL"),
        *(entry["url"] for entry in defaults if entry.get("from-variable")),
        env("UV_INDEX_URL"),
        env("PIP_INDEX_URL"),
        mapping(uv.get("pip")).get("index-url"),
        *(entry["url"] for entry in defaults),
        uv.get("index-url"),
        pip.get("index-url"),
    ]
    index = next(filter(None, candidates), None)
    return as_url(str(index), "package index") + "/" if index else None


def _extra_indexes(pip: dict[str, str], uv: Values, entries: list[Values]) -> tuple[str, ...]:
    # An explicit index serves only the packages that some uv project ties to it.
    searched = [entry for entry in entries if not (entry.get("default") or entry.get("explicit") or _is_flat(entry))]
    extra = [entry["url"] for entry in searched if entry.get("from-variable")]
    extra += os.environ.get("UV_EXTRA_INDEX_URL", "").split()
    extra += pip.get("extra-index-url", "").split()
    extra += [entry["url"] for entry in searched]
    extra += sequence(uv.get("extra-index-url"))
    return tuple(dict.fromkeys(as_url(str(index), "extra index") + "/" for index in extra))


def _is_flat(entry: Values) -> bool:
    return entry.get("format") == "flat"


def _with_login_from_variables(entry: Values) -> str | None:
    """An index's address with the login that is in its own variables, or else in the address."""
    scheme, separator, rest = str(entry["url"]).strip().partition("://")
    if not separator or scheme == "file":
        return None
    login, rest = split_login(rest)
    stem = "UV_INDEX_" + re.sub(r"[^A-Z0-9]", "_", str(entry.get("name") or "").upper())
    parts = [os.environ.get(f"{stem}_{part}", "") for part in ("USERNAME", "PASSWORD")]
    if any(parts):
        login = ":".join(quote(os.fsencode(part), safe="") for part in parts).removesuffix(":")
    return f"{scheme}://{login}@{rest.rstrip('/')}/" if login else None


def _access_for_wheels(pip: dict[str, str], uv: Values) -> Access:
    proxies = {scheme: pip.get("proxy") or uv.get(f"{scheme}-proxy") for scheme in ("http", "https")}
    certificate = os.environ.get("SSL_CLIENT_CERT") or pip.get("client-cert")
    return Access(
        proxies={scheme: proxy_url(str(proxy)) for scheme, proxy in proxies.items() if proxy},
        identity=Identity(absolute(certificate)) if certificate else None,
    )


def _access_for_conda(conda: Condarc) -> Access:
    certificate = conda.text("client_ssl_cert") or conda.text("client_cert")
    key = conda.text("client_ssl_cert_key") or conda.text("client_cert_key")
    return Access(
        proxies={name: proxy_url(proxy) for name, proxy in conda.table("proxy_servers").items()},
        identity=Identity(absolute(certificate), absolute(key) if key else None) if certificate else None,
    )


def _certificates(pip: dict[str, str], conda: Condarc) -> tuple[Path, ...]:
    named = [os.environ.get(name) for name in ("SSL_CERT_FILE", "REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE")]
    named += [*os.environ.get("SSL_CERT_DIR", "").split(os.pathsep), pip.get("cert"), conda.text("cacert_path")]
    if conda.checks_certificates and conda.text("ssl_verify").lower() not in _NOT_PATHS:
        named.append(conda.text("ssl_verify"))
    return tuple(dict.fromkeys(absolute(place) for place in named if place))


def _not_applied(pip: dict[str, str], uv: Values, entries: list[Values]) -> tuple[str, ...]:
    env = os.environ.get
    # An environment that tfenv built names tfenv's own limits, which every solve has anyway.
    constraints = [file for file in pip.get("constraint", "").split() if "/tfenv-meta/" not in file]
    settings = {
        "pip's find-links": pip.get("find-links"),
        "pip's no-index": pip.get("no-index", "").lower() in ("1", "true", "yes", "on"),
        "pip's constraint": constraints,
        "uv's find-links": env("UV_FIND_LINKS") or uv.get("find-links") or any(map(_is_flat, entries)),
        "uv's no-index": uv.get("no-index"),
        "uv's constraints": env("UV_CONSTRAINT") or uv.get("constraint-dependencies"),
    }
    return tuple(name for name, value in settings.items() if value)
