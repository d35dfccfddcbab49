"""`tree`."""

from __future__ import annotations

from dataclasses import replace

from tfenv import paths
from tfenv.api.environments import find
from tfenv.creation import naming
from tfenv.diagnose import dependencies
from tfenv.diagnose.dependencies import Tree
from tfenv.engines.failure import system_errors
from tfenv.errors import InputError
from tfenv.install import descriptions, needs
from tfenv.net import fetch
from tfenv.paths import StrPath
from tfenv.project import search
from tfenv.spec.request import Request
from tfenv.target.probe import detect
from tfenv.teams import picking, selection


@system_errors()
def tree(name: str | None = None, *, env: StrPath | None = None, project: StrPath = ".") -> Tree:
    """The packages of the project's lock for this machine, or of an environment. It uses no network.

    What a package needs is read from the environment or the cache, and is unknown for one that is in neither.
    """
    team = None
    if env is None:
        with search.turn(paths.absolute(project)) as path:
            if path is None:
                hint = "name an environment with --env; `tfenv envs` lists them"
                raise InputError("bad-usage", "there is no project here", hints=[hint])
            team = selection.read_team(path)
            machine = detect()
            locks = picking.project_locks(team, machine.platform)
        installed = picking.installed_from(team, None)
        stored = picking.pick(locks, [machine], allow_unsupported=True, installed=installed).stored
        lock = stored.lock
        request = stored.machines[0].request if stored.machines else team.request
        state = naming.state_of_project(project)
        if state and state.lock and lock.choice.cuda and not state.lock.choice.cuda:
            lock = state.lock  # It was made with `create --cpu`.
    else:
        state = find(env)
        if state.lock is None:
            raise InputError("lock-damaged", f"{env} has lost its lock", hints=["`tfenv doctor --fix` may mend it"])
        lock = state.lock
        request = Request(tf=lock.choice.release, packages=lock.requested, groups=lock.groups, conda=lock.conda)
    with fetch.opened(offline=True) as store:
        described = descriptions.at_hand(store, lock.packages, state.layout if state else None)
    asker = "your options"
    if team:
        asker = "the project" if request.reads_project or request.files else team.path.name
    found = dependencies.tree(lock, needs.of_lock(lock, described), request, asker, name)
    return replace(found, is_a_project=team is not None)
