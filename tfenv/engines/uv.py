"""Starts uv, deaf to every setting but the ones that tfenv passes."""

from __future__ import annotations

import os
import re
import ssl
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

import certifi
import tomli_w
from uv import find_uv_bin

from tfenv import paths, process, progress
from tfenv.catalog import recipes
from tfenv.engines import git
from tfenv.net import saved_logins
from tfenv.net.cache import Cache
from tfenv.net.client import Client

_NETWORK_FAILURE = re.compile(
    r"\b40[137] [A-Z]|Failed to fetch|failed after \d+ retr|network timeout|Failed to read `--find|Missing credentials"
)
_PUBLIC_CACHING = {"api": "max-age=600", "files": "max-age=365000000, immutable"}
_FIND_ONLY = 'tfenv works round that, but for uv and pip put include = ["{}*"] under [tool.setuptools.packages.find]'


def run(
    cache: Cache,
    *arguments: str | Path,
    client: Client | None = None,
    env: Mapping[str, str] | None = None,
    config: Mapping[str, Any] | None = None,
) -> process.Result:
    """Run uv. It reaches the network only when given a client, and then only that client's indexes."""
    variables = {"UV_PYTHON_DOWNLOADS": "never", "NO_COLOR": "1", "UV_NO_WRAP": "1", **(env or {})}
    if client is None or client.offline:
        variables["UV_OFFLINE"] = "1"
    network = _network_variables(cache, client) if client else {}
    options = _config_option(cache, client, dict(config or {}))
    command = [find_uv_bin(), *options, "--no-progress", "--cache-dir", cache.uv, *arguments]
    # uv retries even a refusal, for half a minute in all, so it is patient only once that is ruled out.
    result = process.run(command, env=network | variables | {"UV_HTTP_RETRIES": "1"}, cwd=cache.scratch)
    if client and _network_failed(client, result):
        refusals = client.knock()  # This also finds the logins that uv cannot.
        with_logins = _network_variables(cache, client)
        if with_logins != network or not refusals:
            result = process.run(command, env=with_logins | variables | {"UV_HTTP_RETRIES": "5"}, cwd=cache.scratch)
    return result


def raise_if_refused(client: Client, result: process.Result) -> None:
    """If an index or a proxy turned uv away, raise the error that a download would give, which says what to do."""
    if _network_failed(client, result) and (errors := client.knock()):
        raise errors[0]


def _network_failed(client: Client, result: process.Result) -> bool:
    return bool(result.code and not client.offline and _NETWORK_FAILURE.search(result.stderr))


def run_building(
    cache: Cache,
    *arguments: str | Path,
    client: Client,
    env: Mapping[str, str] | None = None,
    config: Mapping[str, Any] | None = None,
    setup_cfg: str = "",
) -> process.Result:
    """Run a command that may build source packages. `setup_cfg` holds further settings for setuptools."""
    variables = {**recipes.table("building")["variables"], **(env or {})}
    settings = cache.scratch / "setuptools.cfg"
    if setup_cfg:
        paths.write(settings, setup_cfg)
        variables["DIST_EXTRA_CONFIG"] = str(settings)
    result = run(cache, *arguments, client=client, env=variables, config=config)
    if result.code and (package := _beside_the_locks(result.stderr)):
        warn_of_discovery(package)
        discovery = (
            f"[options]\npackages = find_namespace:\n[options.packages.find]\ninclude = {package}, {package}.*\n"
        )
        paths.write(settings, setup_cfg + discovery)
        variables["DIST_EXTRA_CONFIG"] = str(settings)
        result = run(cache, *arguments, client=client, env=variables, config=config)
    return result


def warn_of_discovery(package: str) -> None:
    progress.warn(f"setuptools takes lockfiles/ for a second package; {_FIND_ONLY.format(package)}")


def _beside_the_locks(report: str) -> str | None:
    """A project's one package, if setuptools no longer finds it by itself because of the folder that tfenv added."""
    found = re.search(r"top-level packages discovered in a flat-layout: \['(\w+)', '(\w+)'\]", " ".join(report.split()))
    others = set(found.groups()) - {"lockfiles"} if found else set()
    return others.pop() if len(others) == 1 else None


def _config_option(cache: Cache, client: Client | None, config: dict[str, Any]) -> list[str | Path]:
    if client and client.indexes[-1] == client.default_index:
        # Some proxies drop the public index's caching headers, and uv then fetches every page for each solve.
        config["index"] = [{"url": client.default_index, "default": True, "cache-control": _PUBLIC_CACHING}]
    if not config:
        return ["--no-config"]
    paths.write(cache.scratch / "settings.toml", tomli_w.dumps(config))
    return ["--config-file", cache.scratch / "settings.toml"]


def _network_variables(cache: Cache, client: Client) -> dict[str, str]:
    variables = {"UV_SYSTEM_CERTS": "1", "UV_HTTP_TIMEOUT": str(max(1, round(client.timeout)))}
    # The addresses go in variables, because other users can read a command line.
    *first, last = (client.with_login(index) for index in client.indexes)
    if first:
        variables["UV_INDEX"] = " ".join(first)
    if last != client.default_index:  # The variable would override the file's rules for that one.
        variables["UV_DEFAULT_INDEX"] = last
    variables |= git.variables(client) | saved_logins.uv_variables() | _certificate_variables(cache, client)
    variables |= saved_logins.netrc_without_default(cache.scratch)
    if hosts := client.settings.unchecked_hosts:
        variables["UV_INSECURE_HOST"] = " ".join(hosts)
        for index in client.indexes:
            client.transport.checks(index, for_conda=False)  # It tells the user of each that is not checked.
    return variables


def _certificate_variables(cache: Cache, client: Client) -> dict[str, str]:
    variables = {}
    if given := client.settings.certificates:
        # What uv is given replaces the system's authorities, so they go in too.
        system = ssl.get_default_verify_paths().openssl_cafile
        places = dict.fromkeys([Path(certifi.where()), paths.absolute(system), *given])
        paths.write(cache.scratch / "certificates.pem", _joined(places) + _windows_authorities())
        variables["SSL_CERT_FILE"] = str(cache.scratch / "certificates.pem")
        if folders := [str(place) for place in given if os.path.isdir(place)]:  # noqa: PTH112
            variables["SSL_CERT_DIR"] = os.pathsep.join(folders)
    if identity := client.settings.identity(for_conda=False):
        variables["SSL_CLIENT_CERT"] = str(identity.certificate)
        if identity.key:
            joined = cache.scratch / "identity.pem"
            joined.touch(mode=0o600)
            joined.write_bytes(_joined([identity.certificate, identity.key]))
            variables["SSL_CLIENT_CERT"] = str(joined)
    return variables


def _joined(files: Iterable[Path]) -> bytes:
    text = b""
    for file in files:
        with suppress(OSError):
            text += file.read_bytes() + b"\n"
    return text


def _windows_authorities() -> bytes:
    if os.name != "nt":
        return b""
    found = ssl.create_default_context().get_ca_certs(binary_form=True)
    return "".join(map(ssl.DER_cert_to_PEM_cert, found)).encode()
