"""Checks out one commit of a repository, with the machine's own git and its logins."""

from __future__ import annotations

import os
from pathlib import Path
from urllib.parse import urlsplit

from tfenv import process, progress
from tfenv.errors import FetchError
from tfenv.net import saved_logins
from tfenv.net.cache import Cache
from tfenv.net.client import Client


def check_out(client: Client, cache: Cache, address: str, commit: str, folder: Path) -> Path:
    url = client.reach(address)
    client.require_variables(url)
    if client.offline and not url.startswith("file:"):
        raise FetchError("offline", f"{url} is needed, but --offline was given")
    progress.say(f"Fetching {url}")
    folder.mkdir(parents=True)
    settings = variables(client) | saved_logins.netrc_without_default(cache.scratch)

    def git(*arguments: str) -> process.Result:
        with progress.step(f"Fetching {url}", said=False):
            return process.run(["git", *arguments], env=settings, cwd=folder)

    # The whole history, since many packages take their version from its tags.
    result = git("clone", "--quiet", "--no-checkout", "--", url, ".")
    if not result.code and git("cat-file", "-e", commit).code:
        result = git("fetch", "--quiet", "origin", commit)  # It is on no branch, as a pull request's commit is.
    if not result.code:
        result = git("checkout", "--quiet", "--detach", commit)
    if not result.code:
        result = git("submodule", "update", "--quiet", "--init", "--recursive")
    if result.code:
        hint = (
            "check that git is installed and can clone it with no prompt, through an SSH agent or a credential helper"
        )
        raise FetchError(
            "download-failed", f"cannot fetch commit {commit[:12]} of {url}", found=result.tail(5), hints=[hint]
        )
    return folder


def variables(client: Client) -> dict[str, str]:
    """Gives git each known login for its own host alone, and not on a command line, which other users can read."""
    values = {"GIT_TERMINAL_PROMPT": "0"} | _proxy_variables(client)
    users_own = os.environ.get("GIT_CONFIG_COUNT", "")
    first = int(users_own) if users_own.isdecimal() else 0
    for number, (origin, with_login) in enumerate(client.logins.origins().items(), first):
        values[f"GIT_CONFIG_KEY_{number}"] = f"url.{with_login}/.insteadOf"
        values[f"GIT_CONFIG_VALUE_{number}"] = f"{origin}/"
        values["GIT_CONFIG_COUNT"] = str(number + 1)
    return values


def _proxy_variables(client: Client) -> dict[str, str]:
    """For git and uv alike."""
    named = client.settings.proxies(for_conda=False)
    values = {f"{scheme}_proxy": proxy for scheme, proxy in named.items() if proxy}
    if not values:
        return {}
    # uv does not match an entry that has a port, so it is told outright which of its hosts need no proxy.
    remote = [url for url in (*client.indexes, *client.find_links) if url.startswith("http")]
    proxied = {urlsplit(url).hostname for url in remote if client.transport.proxy(url, for_conda=False)}
    direct = {urlsplit(url).hostname for url in remote} - proxied
    values["no_proxy"] = ",".join([*client.settings.direct_hosts, *sorted(filter(None, direct))])
    in_capitals = {name.upper(): value for name, value in values.items()}
    return in_capitals if os.name == "nt" else in_capitals | values
