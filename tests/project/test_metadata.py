"""What pyproject.toml or a script's header declares is installed, and what tfenv 0.2 locked still installs."""

from pathlib import Path

import pytest
import toys
from conftest import installed, linux_only
from releases import SECOND_RELEASE, command_of

KEYS = f'tf = "{toys.RELEASE}"\ncpu = true\nprefix = ".venv"\n'
OPEN = ["--cpu", "--python", toys.PYTHON, "--no-verify"]
STANDARD = f'[project]\nname = "x"\nrequires-python = "=={toys.PYTHON}.*"\ndependencies = ["pandas"]\n'
POETRY = f'[tool.poetry.dependencies]\npython = "~{toys.PYTHON}"\npandas = "^1"\n'
DYNAMIC = (
    f"{STANDARD.replace('dependencies = ', 'keywords = ')}[tool.setuptools.dynamic]\ndependencies.file = 'r.txt'\n"
)


@pytest.mark.parametrize("tables", [STANDARD, POETRY, DYNAMIC], ids=["standard", "poetry", "dynamic"])
@pytest.mark.parametrize("team_file", ["pyproject.toml", "tfenv.toml"])
def test_a_projects_dependencies_and_pythons_are_applied(cli, server, tables, team_file):
    Path("r.txt").write_text("pandas\n")
    Path("pyproject.toml").write_text(tables)
    with Path(team_file).open("a") as file:
        file.write(KEYS if team_file == "tfenv.toml" else f"[tool.tfenv]\n{KEYS}")
    said = cli("add", "tool", "--no-verify", "--json")
    assert said.json["python"] == toys.PYTHON and "warning" not in said.err
    assert installed(".venv").keys() >= {"pandas", "tool"}
    assert Path("pyproject.toml").read_text().startswith(tables)


def test_they_can_be_left_out(cli, server):
    Path("pyproject.toml").write_text(f"{STANDARD}[tool.tfenv]\n{KEYS}project-dependencies = false\n")
    cli("lock")
    assert cli("plan", "--json").json["packages"] == []


def test_a_first_dependency_makes_the_lock_out_of_date(cli, server):
    Path("tfenv.toml").write_text(KEYS)
    Path("pyproject.toml").write_text('[project]\nname = "x"\n')
    cli("lock")
    Path("pyproject.toml").write_text('[project]\nname = "x"\ndependencies = ["pandas"]\n')
    cli("create", code=7)


def test_a_dependency_that_cannot_be_read_is_an_error(cli):
    Path("pyproject.toml").write_text(f'[project]\ndependencies = ["pandas 1"]\n[tool.tfenv]\n{KEYS}')
    refused = cli("lock", code=2).err
    assert "cannot apply 'pandas 1'" in refused and "project-dependencies = false" in refused


def test_create_leaves_the_dependencies_in_pyproject_toml_where_changes_count(cli, server):
    Path("pyproject.toml").write_text('[project]\ndependencies = ["tensorflow", "pandas"]\n')
    cli("create", ".", *OPEN)
    Path("pyproject.toml").write_text('[project]\ndependencies = ["tensorflow", "tool"]\n')
    cli("lock")
    cli("create", "--no-verify")
    assert installed(".venv").keys() & {"pandas", "tool"} == {"tool"}


def test_create_takes_over_dependencies_that_it_had_to_loosen(cli, server):
    Path("pyproject.toml").write_text('[project]\ndependencies = ["tensorflow", "numpy==1.16.0", "pandas"]\n')
    cli("create", ".", *OPEN)
    cli("lock", "--upgrade")
    assert "pandas" in installed(".venv") and "project-dependencies = false" in Path("tfenv.toml").read_text()


@pytest.mark.parametrize("path", ["train.py", "."])
def test_a_scripts_header_is_applied(cli, server, path):
    needs = f'["tensorflow=={toys.OTHER_RELEASE}.0",\r\n#   "tool"]'
    header = f'# /// script\r\n# requires-python = "=={toys.PYTHON}.*"\r\n#\r\n# dependencies = {needs}\r\n# ///\r\n'
    Path("train.py").write_bytes(f"\ufeff{header}import tensorflow\r\n".encode())
    made = cli("create", path, "--cpu", "--no-verify", "-p", "env", "--json").json
    assert (made["tensorflow"], made["python"]) == (f"{toys.OTHER_RELEASE}.0", toys.PYTHON)
    assert "tool" in installed("env")


def test_a_pyproject_toml_that_is_named_keeps_its_own_team_table(cli, server):
    Path("pyproject.toml").write_text(f"{STANDARD}[tool.tfenv]\n{KEYS}packages = ['tool']\n")
    cli("create", "pyproject.toml", "--no-verify")
    assert installed(".venv").keys() >= {"pandas", "tool"}


@pytest.fixture
def second(tmp_path_factory, server):
    return command_of(SECOND_RELEASE, tmp_path_factory)


TABLE = f'[tool.tfenv]\n{KEYS}python = "{toys.PYTHON}"\npackages = ["tool"]\n'
FLEET = "[tool.tfenv.targets.a]\n[tool.tfenv.targets.b]\ntf = '" + toys.OTHER_RELEASE + "'\n"


@linux_only
@pytest.mark.parametrize(
    "text", [STANDARD + TABLE, POETRY + TABLE, STANDARD + TABLE + FLEET], ids=["standard", "poetry", "fleet"]
)
def test_an_earlier_lock_installs_whole_and_lock_adds_what_it_lacks(cli, server, second, text):
    Path("pyproject.toml").write_text(text)
    second("lock")
    second("create", "--no-verify", "-p", "theirs")
    assert "pandas" not in installed("theirs")
    assert "lacks pandas" in cli("create", "--no-verify").err
    assert installed(".venv") == installed("theirs")
    cli("lock", "--check", code=7)

    server.offer(toys.wheel("tool", "2.0"))
    cli("lock")
    assert "warning" not in cli("create", "--no-verify").err
    assert installed(".venv") == installed("theirs") | {"pandas": "1.0"}


@linux_only
@pytest.mark.parametrize(
    "text",
    [f"{STANDARD}{TABLE}project-dependencies = true\n", f"{STANDARD}{TABLE}project-dependencies = false\n", TABLE],
    ids=["applied", "left out", "none"],
)
def test_an_earlier_lock_that_lacks_nothing_stays_current(cli, second, text):
    Path("pyproject.toml").write_text(text)
    second("lock")
    cli("lock", "--check")


@linux_only
def test_an_earlier_lock_of_a_project_that_installs_itself_stays_current(cli, second):
    toys.source_tree(Path(), "app", requires=["tensorflow>2", "pandas"])
    Path("tfenv.toml").write_text(f'{KEYS}python = "{toys.PYTHON}"\npackages = ["-e ."]\n')
    second("lock")
    cli("lock", "--check")


@linux_only
@pytest.mark.parametrize("needs", ['"numpy==1.16.0", "pandas"', '"pandas", "not one"'], ids=["loosened", "unreadable"])
def test_a_project_that_an_earlier_create_made_still_installs(cli, second, needs):
    Path("pyproject.toml").write_text(f'[project]\ndependencies = ["tensorflow", {needs}]\n')
    second("create", ".", *OPEN)
    assert "project-dependencies = false" in cli("create", "--no-verify", "-p", "ours").err
    assert installed("ours") == installed(".venv")
    Path("tfenv.toml").write_text("project-dependencies = false\n" + Path("tfenv.toml").read_text())
    cli("lock", "--check")


@linux_only
def test_an_earlier_lock_that_took_latest_for_no_release_still_installs(cli, second):
    keys = f'tf = "latest"\ncpu = true\npython = "{toys.PYTHON}"\npackages = ["tensorflow=={toys.OTHER_RELEASE}.0"]\n'
    Path("tfenv.toml").write_text(keys)
    second("lock")
    assert "excludes the latest" in cli("create", "--no-verify").err


@linux_only
def test_an_earlier_lock_with_a_variables_value_too_still_installs(cli, second, lab, monkeypatch):
    monkeypatch.setenv("LAB_INDEX", f"{lab.url}/simple")
    Path("pyproject.toml").write_text(f'{STANDARD}{TABLE}indexes = ["${{LAB_INDEX}}"]\n')
    second("lock")
    said = cli("create", "--no-verify").err
    assert "lacks pandas" in said and "value of a variable" in said
    cli("lock", "--check", code=7)
