"""Starts uv, deaf to every setting but the ones that tfenv passes."""

from __future__ import annotations

import os
import re
from collections.abc import Mapping
from pathlib import Path

import requests.certs
from uv import find_uv_bin

from tfenv import paths, process, progress
from tfenv.catalog import recipes
from tfenv.store import git
from tfenv.store.cache import Cache
from tfenv.store.client import Client

_FIND_ONLY = 'tfenv works round that, but for pip put include = ["{}*"] under [tool.setuptools.packages.find]'


def run(
    cache: Cache, *arguments: str | Path, client: Client | None = None, env: Mapping[str, str] | None = None
) -> process.Result:
    """Run uv. It reaches the network only when given a client, and then only that client's indexes."""
    variables = {"UV_PYTHON_DOWNLOADS": "never", "NO_COLOR": "1", "UV_NO_WRAP": "1"}
    if client is None or client.offline:
        variables["UV_OFFLINE"] = "1"
    if client:
        variables |= _network_variables(cache, client)
    command = [find_uv_bin(), "--no-config", "--no-progress", "--cache-dir", cache.uv, *arguments]
    return process.run(command, env=variables | dict(env or {}), cwd=cache.scratch)


def run_building(
    cache: Cache, *arguments: str | Path, client: Client, env: Mapping[str, str] | None = None
) -> process.Result:
    """Run a command that may build source packages. If a build fails, try again with the tools that old ones expect."""
    facts = recipes.table("building")
    variables = facts["variables"] | dict(env or {})
    result = run(cache, *arguments, client=client, env=variables)
    if result.code and (package := _beside_the_locks(result.stderr)):
        progress.warn(f"setuptools takes lockfiles/ for a second package; {_FIND_ONLY.format(package)}")
        settings = f"[options]\npackages = find_namespace:\n[options.packages.find]\ninclude = {package}, {package}.*\n"
        paths.write(cache.scratch / "discovery.cfg", settings)
        variables["DIST_EXTRA_CONFIG"] = str(cache.scratch / "discovery.cfg")
        result = run(cache, *arguments, client=client, env=variables)
    if not (result.code and any(sign in result.stderr for sign in facts["older_tools_signs"])):
        return result
    paths.write(cache.scratch / "older-tools.txt", "\n".join(facts["older_tools"]))
    return run(cache, *arguments, "--build-constraints", "older-tools.txt", client=client, env=variables)


def _beside_the_locks(report: str) -> str | None:
    """A project's one package, if setuptools no longer finds it by itself because of the folder that tfenv added."""
    found = re.search(r"top-level packages discovered in a flat-layout: \['(\w+)', '(\w+)'\]", " ".join(report.split()))
    others = set(found.groups()) - {"lockfiles"} if found else set()
    return others.pop() if len(others) == 1 else None


def _network_variables(cache: Cache, client: Client) -> dict[str, str]:
    variables = {"UV_SYSTEM_CERTS": "1", "UV_HTTP_TIMEOUT": str(max(1, round(client.timeout))), "UV_HTTP_RETRIES": "5"}
    # The addresses go in variables, because other users can read a command line.
    *first, last = (client.with_login(index) for index in client.indexes)
    variables |= {"UV_INDEX": " ".join(first), "UV_DEFAULT_INDEX": last} if first else {"UV_DEFAULT_INDEX": last}
    variables |= {f"{scheme.upper()}_PROXY": proxy for scheme, proxy in client.proxies.items()}
    variables |= git.variables(client)
    extra = client.settings.certificates
    if extra and extra != (paths.absolute(os.environ.get("SSL_CERT_FILE", "")),):
        bundle = cache.scratch / "certificates.pem"
        files = [Path(requests.certs.where()), *extra]  # type: ignore[attr-defined]
        paths.write(bundle, b"\n".join(file.read_bytes() for file in files))
        variables["SSL_CERT_FILE"] = str(bundle)
    return variables
