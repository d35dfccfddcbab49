"""Finds the mirrors, proxy and certificates that this machine's pip, uv and conda are configured with."""

from __future__ import annotations

import configparser
import os
import re
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml

from tfenv import progress
from tfenv.credentials import escape_login
from tfenv.errors import InputError
from tfenv.locks.package import CONDA_FORGE
from tfenv.paths import absolute
from tfenv.textfile import parse_toml, read_text


@dataclass(frozen=True, kw_only=True)
class Settings:
    index: str | None = None  # None: the default index
    extra_indexes: tuple[str, ...] = ()
    conda_forge: str | None = None  # None: conda-forge itself
    proxy: str | None = None  # from a file; proxy variables are honoured as they are
    certificates: tuple[Path, ...] = ()  # trusted as well as the system's


def load() -> Settings:
    pip, conda, env = _merged(_pip_files(), _pip_values), _merged(_conda_files(), _yaml_values), os.environ.get
    uv = _merged(_uv_files(), _uv_values)
    index = (
        env("TFENV_INDEX_URL")
        or env("UV_DEFAULT_INDEX")
        or env("UV_INDEX_URL")
        or env("PIP_INDEX_URL")
        or uv.get("index")
        or pip.get("index-url")
    )
    extra = [re.sub(r"^[\w.-]+=", "", entry) for entry in env("UV_INDEX", "").split()]  # It can be NAME=ADDRESS.
    extra += env("UV_EXTRA_INDEX_URL", "").split()
    extra += (env("PIP_EXTRA_INDEX_URL") or pip.get("extra-index-url", "")).split()
    extra += uv.get("extra", [])
    mirror = env("TFENV_CONDA_MIRROR") or env("CONDA_CHANNEL_ALIAS") or _conda_mirror(conda)
    bundles = [env(name) for name in ("SSL_CERT_FILE", "REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE", "PIP_CERT")]
    bundles += [env("CONDA_SSL_VERIFY"), pip.get("cert"), conda.get("ssl_verify")]
    files = [absolute(bundle) for bundle in bundles if bundle and isinstance(bundle, str)]
    proxy = env("PIP_PROXY") or pip.get("proxy") or _mapping(conda.get("proxy_servers")).get("https")
    return Settings(
        index=as_url(str(index), "package index") + "/" if index else None,
        extra_indexes=tuple(dict.fromkeys(as_url(str(entry), "extra index") + "/" for entry in extra)),
        conda_forge=as_url(str(mirror), "conda mirror").removesuffix(f"/{CONDA_FORGE}") + f"/{CONDA_FORGE}"
        if mirror
        else None,
        proxy=_proxy_url(str(proxy)) if proxy else None,
        certificates=tuple(file for file in dict.fromkeys(files) if file.is_file()),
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


def _proxy_url(proxy: str) -> str:
    return escape_login(proxy if "://" in proxy else f"http://{proxy}")


def _merged(files: Iterator[Path], parse: Callable[[str], dict[str, Any]]) -> dict[str, Any]:
    """The files' values, later files winning. Another tool's broken file is no reason to stop."""
    values: dict[str, Any] = {}
    for file in files:
        if os.path.isfile(file):  # noqa: PTH113 (pathlib raises on a folder that cannot be entered)
            try:
                values |= parse(read_text(file, "settings file"))
            except (InputError, ValueError, configparser.Error, yaml.YAMLError):
                progress.warn(f"ignoring {file}, which cannot be read")  # The parser's text could quote a password.
    return values


def _config_folders() -> list[Path]:
    env = os.environ.get
    if sys.platform == "win32":
        return [Path(folder) for folder in (env("PROGRAMDATA"), env("APPDATA")) if folder]
    system = [Path(folder) for folder in reversed((env("XDG_CONFIG_DIRS") or "/etc/xdg").split(":"))]
    mac = [Path.home() / "Library/Application Support"] if sys.platform == "darwin" else []
    return [*system, Path("/etc"), *mac, Path(env("XDG_CONFIG_HOME") or Path.home() / ".config")]


def _pip_files() -> Iterator[Path]:
    chosen, name = os.environ.get("PIP_CONFIG_FILE"), "pip.ini" if sys.platform == "win32" else "pip.conf"
    if chosen == os.devnull:
        return
    *system, user = _config_folders() or [Path.home()]
    yield from (folder / "pip" / name for folder in system)
    yield from (Path("/etc") / name, Path.home() / ".pip" / name, Path.home() / "pip" / name, user / "pip" / name)
    if chosen:
        yield Path(chosen)


def _pip_values(text: str) -> dict[str, Any]:
    parser = configparser.RawConfigParser(strict=False)
    parser.read_string(text)
    sections = [name for wanted in ("global", "install") for name in parser if name.strip().lower() == wanted]
    return {key.replace("_", "-"): value for name in sections for key, value in parser[name].items()}


def _uv_files() -> Iterator[Path]:
    """Only the machine's and the user's: a uv.toml in the current folder belongs to some other project."""
    yield from (folder / "uv" / "uv.toml" for folder in _config_folders())
    if chosen := os.environ.get("UV_CONFIG_FILE"):
        yield Path(chosen)


def _uv_values(text: str) -> dict[str, Any]:
    data = parse_toml(text)
    for_pip = _mapping(data.get("pip"))
    entries = [entry for entry in map(_mapping, _sequence(data.get("index"))) if entry.get("url")]
    defaults = [
        for_pip.get("index-url"),
        *(entry["url"] for entry in entries if entry.get("default")),
        data.get("index-url"),
    ]
    # An explicit index serves only the packages that some uv project ties to it.
    extra = [entry["url"] for entry in entries if not (entry.get("default") or entry.get("explicit"))]
    extra += [*_sequence(for_pip.get("extra-index-url")), *_sequence(data.get("extra-index-url"))]
    values = {"index": next(filter(None, defaults), None), "extra": extra}
    return {key: value for key, value in values.items() if value}


def _conda_files() -> Iterator[Path]:
    home = Path.home()
    yield from (folder / "conda" / name for folder in _config_folders() for name in (".condarc", "condarc"))
    yield from (home / ".conda" / ".condarc", home / ".condarc", home / ".mambarc")
    if chosen := os.environ.get("CONDARC"):
        yield Path(chosen)


def _yaml_values(text: str) -> dict[str, Any]:
    return _mapping(yaml.safe_load(text))


def _conda_mirror(values: dict[str, Any]) -> Any:
    listed = [str(channel).rstrip("/") for channel in _sequence(values.get("channels"))]
    candidates = [
        *_sequence(_mapping(values.get("mirrored_channels")).get(CONDA_FORGE)),
        _mapping(values.get("custom_channels")).get(CONDA_FORGE),
        *(channel for channel in listed if channel.endswith(f"/{CONDA_FORGE}")),
        values.get("channel_alias"),
    ]
    return next(filter(None, candidates), None)


def _mapping(value: object) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def _sequence(value: object) -> list[Any]:
    return value if isinstance(value, list) else []
