"""`latest` is the newest release that suits the machine, whatever else would choose one."""

from pathlib import Path

import toys

OPEN = ["--cpu", "--python", toys.PYTHON]
KEYS = f'cpu = true\npython = "{toys.PYTHON}"\n'


def locked_release(cli):
    return cli("lock", "--json").json["locks"][0]["tensorflow"].rpartition(".")[0]


def test_it_overrides_the_pin_of_somebodys_code(cli, server):
    Path("requirements.txt").write_text(f"tensorflow=={toys.OTHER_RELEASE}.0\n")
    made = cli("create", ".", "--tf", "Latest", *OPEN, "--no-verify", "--json")
    assert made.json["tensorflow"] == toys.VERSION
    assert cli("create", ".", "--tf", "latest", "--no-verify", "--json").json["changed"] is False


def test_it_follows_the_machine(cli):
    Path("requirements.txt").write_text("tensorflow==2.4.1\n")
    machine = ["--platform", "win-64", "--driver", "536.25", "--gpu", "8.6"]
    assert cli("plan", ".", "--tf", "latest", *machine, "--json").json["tensorflow"] == "2.10.1"


def test_in_a_project_it_is_an_option_like_any_release(cli):
    Path("tfenv.toml").write_text('tf = "2.9"\n')
    planned = cli("plan", "--tf", "latest", "--json")
    assert planned.json["tensorflow"] == toys.VERSION and "Leaving" in planned.err
    assert "never rewritten" in cli("plan", ".", "--tf", "latest", code=2).err


def test_in_a_team_file_it_moves_the_locks_release(cli, server):
    Path("tfenv.toml").write_text(f'{KEYS}tf = "{toys.OTHER_RELEASE}"\n')
    assert locked_release(cli) == toys.OTHER_RELEASE
    Path("tfenv.toml").write_text(f'{KEYS}tf = "latest"\n')
    assert locked_release(cli) == toys.RELEASE
    cli("lock", "--check")


def test_a_requirement_that_excludes_it_is_refused(cli, server):
    keys = f'{KEYS}packages = ["tensorflow=={toys.OTHER_RELEASE}.0"]\n'
    Path("tfenv.toml").write_text(keys)
    cli("lock")
    Path("tfenv.toml").write_text(f'{keys}tf = "latest"\n')
    cli("lock", "--check", code=7)
    assert f"is {toys.RELEASE}, but a requirement asks for {toys.OTHER_RELEASE}" in cli("lock", code=3).err


def test_a_package_does_not_move_it(cli, server):
    server.offer(toys.wheel("behind", "1.0", requires=[f"tensorflow<{toys.RELEASE}"]))
    assert cli("lock", "--tf", "latest", "--with", "behind", *OPEN, "--json", code=4).cause == "solve-failed"
