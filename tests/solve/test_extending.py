"""Adding to a lock reads only the new packages' pages, and gives what a whole solve would."""

from pathlib import Path

import pytest
import toys
from conftest import toy_request

from tfenv.locks import files


def pages_read(server):
    return {path.split("/")[2] for path, _ in server.requests if path.startswith("/simple/")}


def relocked(cli, server, team, added):
    """The lock after `added` joins the packages of a team file that was locked without it."""
    Path("tfenv.toml").write_text(f'{team}\npackages = ["tool"]\n')
    cli("lock")
    server.offer(
        toys.wheel("plain", "1.0", requires=["numpy", "pandas"]),
        toys.wheel("mover", "1.0"),
        toys.wheel("mover", "2.0", requires=["numpy<2"]),
        toys.wheel("tool", "2.0"),
    )
    server.requests.clear()
    Path("tfenv.toml").write_text(f'{team}\npackages = ["tool", "{added}"]\n')
    return files.read(Path(cli("lock", "--json").json["locks"][0]["path"]))


TEAM = f'tf = "{toys.RELEASE}"\npython = "{toys.PYTHON}"\ncpu = true'


@pytest.mark.parametrize(
    ("added", "alone"), [("plain", True), ("addon", True), ("mover", False), ("tool>1", False), ("sourceonly", False)]
)
def test_the_short_solve_gives_the_lock_of_a_whole_one(cli, server, catalogue, monkeypatch, tmp_path, added, alone):
    short = relocked(cli, server, TEAM, added)
    assert ("pip" not in pages_read(server)) == alone

    (tmp_path / "whole").mkdir()
    monkeypatch.chdir(tmp_path / "whole")
    monkeypatch.setattr("tfenv.solve.extending.extended", lambda *_: None)
    server.wheels = dict(catalogue[0])
    assert relocked(cli, server, TEAM, added) == short


def test_a_changed_constraint_is_solved_whole(cli, server):
    Path("tfenv.toml").write_text(TEAM)
    cli("lock")
    Path("tfenv.toml").write_text(f'{TEAM}\npackages = ["tool"]\nconstraints = ["numpy<2"]\n')
    lock = files.read(Path(cli("lock", "--json").json["locks"][0]["path"]))
    assert {package.name: package.version for package in lock.packages}["numpy"] == "1.26.0"


def test_one_more_package_for_an_environment_reads_one_page(cli, server):
    cli("create", *toy_request(), "--no-verify")
    server.requests.clear()
    cli("create", *toy_request(), "--with", "tool", "--no-verify")
    assert pages_read(server) == {"tool"}
