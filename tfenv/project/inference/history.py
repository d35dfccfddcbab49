"""When a project's code was begun and last changed, from git."""

from __future__ import annotations

import datetime
from dataclasses import dataclass
from pathlib import Path

from tfenv import process

TIME_LIMIT = 10
# In a partial clone a read can start a fetch, by a command that the repository's own settings name.
_NO_TRANSPORT = {"GIT_ALLOW_PROTOCOL": "", "GIT_NO_LAZY_FETCH": "1", "GIT_OPTIONAL_LOCKS": "0"}


@dataclass(frozen=True, kw_only=True)
class History:
    begun: datetime.date
    changed: datetime.date


def read(root: Path, pathspecs: list[str], unplaced: list[str]) -> History | None:
    """None where there is no git, no commit to these files, or a shallow clone that does not reach one."""
    try:
        return _read(root, pathspecs)
    except TimeoutError:
        unplaced.append(f"the git history was not read, as git took over {TIME_LIMIT} seconds")
        return None


def _read(root: Path, pathspecs: list[str]) -> History | None:
    last = _commits(root, "--max-count=1", "HEAD", "--", *pathspecs)
    first = _commits(root, "--max-parents=0", "HEAD")
    if not last or not first:
        return None
    # A shallow clone's oldest commit seems to have written every file.
    if last.keys() <= first.keys() and _git(root, "rev-parse", "--is-shallow-repository") == ["true"]:
        return None
    return History(begun=min(first.values()), changed=max(last.values()))


def _commits(root: Path, *arguments: str) -> dict[str, datetime.date]:
    # Unlike `git log`, rev-list starts no pager, signature checker or diff driver from the settings.
    rows = [line.split() for line in _git(root, "rev-list", "--timestamp", *arguments)]
    try:
        return {
            commit: datetime.datetime.fromtimestamp(int(time), datetime.timezone.utc).date() for time, commit in rows
        }
    except (ValueError, OverflowError, OSError):
        return {}


def _git(root: Path, *arguments: str) -> list[str]:
    command = ["git", "--no-pager", "-c", "core.fsmonitor=false", *arguments]
    result = process.run(command, cwd=root, env=_NO_TRANSPORT, timeout=TIME_LIMIT)
    if result.timed_out:
        raise TimeoutError
    return result.stdout.splitlines() if result.code == 0 else []
