"""Starts uv and py-rattler, deaf to every setting but the ones that tfenv passes."""

from __future__ import annotations

import json
import os
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from tfenv import paths, process
from tfenv.store.cache import Cache

if TYPE_CHECKING:
    from tfenv.store.client import Client

_START = """
import json, runpy, sys
sys.path[:] = json.loads(sys.argv[1])
runpy.run_path(sys.argv[2], run_name="__main__")
"""


def uv(
    cache: Cache, *arguments: str | Path, client: Client | None = None, env: Mapping[str, str] | None = None
) -> process.Result:
    """Run uv. It reaches the network only when given a client, and then only that client's index."""
    from uv import find_uv_bin

    variables = {"UV_PYTHON_DOWNLOADS": "never", "NO_COLOR": "1", "UV_NO_WRAP": "1", **(env or {})}
    if client is None or client.offline:
        variables["UV_OFFLINE"] = "1"
    if client:
        variables |= _network_variables(cache, client)
    command = [find_uv_bin(), "--no-config", "--no-progress", "--cache-dir", cache.uv, *arguments]
    return process.run(command, env=variables, cwd=cache.scratch)


def rattler(cache: Cache, job: Mapping[str, Any]) -> process.Result:
    # The child gets this process's module path, so it finds py-rattler however tfenv was installed.
    script = Path(__file__).with_name("rattler_child.py")
    search = json.dumps([entry for entry in sys.path if entry])
    return process.run([sys.executable, "-c", _START, search, script], stdin=json.dumps(job), cwd=cache.scratch)


def _network_variables(cache: Cache, client: Client) -> dict[str, str]:
    # The address goes in a variable, because other users can read a command line.
    variables = {"UV_SYSTEM_CERTS": "1", "UV_HTTP_TIMEOUT": str(max(1, round(client.timeout))), "UV_HTTP_RETRIES": "5"}
    if client.settings.index:
        variables["UV_DEFAULT_INDEX"] = client.settings.index
    variables |= {f"{scheme.upper()}_PROXY": proxy for scheme, proxy in client.proxies.items()}
    extra = client.settings.certificates
    if extra and extra != (paths.absolute(os.environ.get("SSL_CERT_FILE", "")),):
        import requests.certs

        bundle = cache.scratch / "certificates.pem"
        files = [Path(requests.certs.where()), *extra]  # type: ignore[attr-defined]
        paths.write(bundle, b"\n".join(file.read_bytes() for file in files))
        variables["SSL_CERT_FILE"] = str(bundle)
    return variables
