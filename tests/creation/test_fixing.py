"""`run --fix` changes the project for a fault of the environment, and for nothing else."""

from pathlib import Path

import pytest
import toys
from conftest import installed, toy_request

RUN = ["--", "python", "job.py"]


@pytest.fixture
def project(cli, server):
    server.offer(toys.wheel("pandas", "2.0", {"pandas/__init__.py": ""}))
    server.dates["pandas-2.0-py3-none-any.whl"] = "2020-01-01"
    cli("add", "pandas", *toy_request(), "--no-verify")
    return Path("tfenv.toml").read_text()


def job(source):
    Path("job.py").write_text("open('runs', 'a').write('x')\n" + source)


def test_a_plain_run_offers_it_and_it_mends_one_fault_after_another(cli, project):
    job("__import__('matplotlib')\ngetattr(__import__('pandas'), '__version__')\nprint('done')")
    assert "`tfenv run --fix -- python job.py`" in cli("run", *RUN, code=1).err.splitlines()[-1]
    assert Path("tfenv.toml").read_text() == project
    fixed = cli("run", "--fix", *RUN)
    assert "done" in fixed.out
    assert "Changing the project: added matplotlib" in fixed.err
    assert installed(".venv").items() >= {"matplotlib": "1.0", "pandas": "1.0"}.items()
    cli("lock", "--check")


@pytest.mark.parametrize(
    ("source", "code"),
    [
        ("1 / 0", 1),
        ("raise SystemExit(7)", 7),
        ("import numpy; numpy.__versoin__", 1),
        ("import job_helper", 1),
        ("open('no-such-data')", 1),
        ("try:\n import matplotlib\nexcept ImportError:\n 1 / 0", 1),
    ],
)
def test_the_programs_own_faults_are_left_alone(cli, project, source, code):
    job(source)
    assert "hint" not in cli("run", *RUN, code=code).err
    cli("run", "--fix", *RUN, code=code)
    assert Path("runs").read_text() == "xx"
    assert Path("tfenv.toml").read_text() == project


def test_a_change_that_did_not_help_is_taken_back(cli, project):
    job("import pandas; pandas.qqread")
    assert "takes them back" in cli("run", "--fix", *RUN, code=1).err
    assert Path("tfenv.toml").read_text() == project
    assert installed(".venv")["pandas"] == "2.0"


def test_an_edit_to_the_team_file_while_the_command_runs_is_kept(cli, project):
    job("open('tfenv.toml', 'a').write('# mine')\nimport matplotlib")
    assert "was changed while tfenv worked" in cli("run", "--fix", *RUN, code=1).err
    assert Path("tfenv.toml").read_text() == project + "# mine"


def test_it_needs_a_project(cli, server):
    cli("create", *toy_request(), "-p", "env", "--no-verify")
    assert "--fix changes a project" in cli("run", "--fix", "env", *RUN, code=2).err


def test_a_guess_that_only_led_to_another_fault_is_taken_back_and_a_missing_package_stays(cli, project):
    job("import matplotlib, pandas\npandas.__version__\nimport qqunknown")
    cli("run", "--fix", *RUN, code=1)
    assert installed(".venv").items() >= {"matplotlib": "1.0", "pandas": "2.0"}.items()
