"""`run` for a lone script, and with packages added for one run."""

import os
from pathlib import Path

import pytest
import toys
from conftest import installed, linux_only, toy_request

from tfenv.env import cached, usage

OPTIONS = ["--tf", toys.RELEASE, "--python", toys.PYTHON]
HEADER = f'# /// script\n# requires-python = "=={toys.PYTHON}.*"\n# dependencies = [{{}}]\n# ///\n'
TF = "import sys, tensorflow as tf\n"


def test_a_header_gives_the_environment_and_the_second_run_does_no_work(cli, server):
    Path("job.py").write_text(
        HEADER.format(f'"tensorflow=={toys.RELEASE}.0", "pandas"') + TF + "print(tf.__version__, sys.argv[1:]); exit(7)"
    )
    first = cli("run", "job.py", "--with", "x", "--", "-h", code=7)
    assert first.out == f"{toys.RELEASE}.0 ['--with', 'x', '--', '-h']\n"
    assert "cpu-verified" in first.err
    server.requests.clear()
    assert cli("run", "job.py", code=7).err == ""
    assert not server.requests
    assert sorted(os.listdir()) == ["home", "job.py"]  # noqa: PTH208
    assert cli("envs", "--json").json["environments"] == []


def test_an_edit_builds_again_only_if_the_needs_change_also_in_a_module_beside_it(cli, server):
    Path("lib").mkdir()
    Path("lib/net.py").write_text(TF)
    Path("job.py").write_text("import lib.net")
    cli("run", *OPTIONS, "job.py")
    Path("job.py").write_text("import lib.net; print('edited')")
    again = cli("run", *OPTIONS, "job.py")
    assert (again.out, again.err) == ("edited\n", "")
    Path("lib/net.py").write_text(TF + "import pandas")
    cli("run", *OPTIONS, "job.py")
    (place,) = cached.every()
    assert "pandas" in installed(place.prefix)


def test_a_script_that_cannot_start_is_told_so_each_time_until_it_can(cli, server):
    server.offer(toys.wheel("qqlab", "1.0"))
    Path("job.py").write_text(TF + "import qqlab; print('ran')")
    for _ in range(2):
        assert "pass `--with qqlab`" in cli("run", *OPTIONS, "job.py", code=6).err
    assert cli("run", *OPTIONS, "--with", "qqlab", "job.py").out == "ran\n"


def test_a_script_with_no_tensorflow_needs_a_release(cli, server):
    Path("job.py").write_text("print('ran')")
    assert "--tf" in cli("run", "job.py", code=2).err
    assert cli("run", *OPTIONS, "job.py").out == "ran\n"


@pytest.mark.parametrize("command", ["prune", "clean"])
def test_the_cache_clears_a_scripts_environment_but_not_what_the_script_saved_there(cli, server, command):
    Path("job.py").write_text(TF + "open(sys.prefix + '/mine', 'w')")
    cli("run", *OPTIONS, "job.py")
    (place,) = cached.every()
    assert cli("cache", command, "--json").json["freed_bytes"] > len(toys.PAYLOAD)
    assert [path.name for path in place.prefix.iterdir()] == ["mine"]
    cli("run", *OPTIONS, "job.py")


@linux_only
def test_an_environment_that_is_running_is_not_cleared(cli, server):
    Path("job.py").write_text(TF)
    cli("run", *OPTIONS, "job.py")
    (place,) = cached.every()
    with usage.using(place.prefix):
        assert "is in use" in cli("cache", "prune").err
    assert cli("run", *OPTIONS, "job.py").err == ""


def test_in_a_project_no_dashes_are_needed_and_an_environments_name_wins(cli, server):
    cli("add", "tool", *toy_request())
    Path("job.py").write_text("import sys; print(sys.prefix, sys.argv[1:])")
    assert cli("run", "job.py", "-x").out == f"{Path('.venv').absolute()} ['-x']\n"
    assert cli("run", "python", "-V").out.startswith(f"Python {toys.PYTHON}")
    assert ".venv" in cli("run", "tool").out
    cli("create", *toy_request(), "--name", "tool", "--no-verify")
    assert "envs" in cli("run", "tool", "job.py").out
    assert ".venv" in cli("run", "--", "tool").out
    assert "did you mean `tool`" in cli("run", "toool", "--", "python", code=2).err
    assert "there is no file jb.py" in cli("run", "jb.py", code=2).err


@pytest.mark.parametrize("where", [[], ["env", "--"]], ids=["project", "environment"])
def test_with_adds_a_package_for_one_run_at_the_same_versions(cli, server, where):
    if where:
        cli("create", *toy_request(), "--with", "pandas", "-p", "env")
    else:
        cli("add", "pandas", *toy_request())
    server.offer(toys.wheel("pandas", "2.0"))
    command = [*where, "python", "-c", "import matplotlib, pandas; print(pandas.__version__)"]
    assert cli("run", "--with", "matplotlib", *command).out == "1.0\n"
    assert cli("run", "--with", "matplotlib", *command).err == ""
    cli("run", *command, code=1)
    assert "--tf cannot be set for one run" in cli("run", "--tf", "2.9", *command, code=2).err


@pytest.mark.parametrize(
    ("header", "code"),
    [
        ('# dependencies = ["pandas==99"]', 4),
        ('# dependencies = ["pandas"', 2),
        ('# requires-python = "<3.6"', 3),
    ],
)
def test_a_header_that_cannot_be_met_or_read_is_an_error(cli, server, header, code):
    Path("job.py").write_text(f"# /// script\n{header}\n# ///\n{TF}open('ran', 'w')")
    cli("run", "--tf", toys.RELEASE, "job.py", code=code)
    assert not Path("ran").exists()


def test_a_header_gets_todays_packages_on_an_older_release(cli, server):
    server.offer(toys.wheel("pandas", "2.0"))
    server.dates["pandas-2.0-py3-none-any.whl"] = "2099-01-01"
    wanted = f'"tensorflow=={toys.OTHER_RELEASE}.*", "pandas"'
    Path("job.py").write_text(HEADER.format(wanted) + "import pandas; print(pandas.__version__)")
    assert cli("run", "job.py").out == "2.0\n"


def test_in_a_project_a_header_that_it_does_not_meet_is_named(cli, server):
    cli("add", "pandas", *toy_request())
    Path("job.py").write_text(HEADER.format('"tensorflow", "pandas", "tool"'))
    assert "asks for tool, which" in cli("run", "job.py").err
