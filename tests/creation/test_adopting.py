"""`create PATH`: somebody's requirements give way as little as they can, and the folder becomes a project."""

import re
import shlex
from pathlib import Path

import pytest
import toys
from conftest import installed, linux_only, toy_request

OPEN = ["--cpu", "--python", toys.PYTHON]


def somebodys_code(folder, requirements):
    texts = {
        "requirements.txt": requirements,
        "net/__init__.py": "import tensorflow as tf\nimport pandas\n",
        "train.py": "import net\nopen('trained', 'w')\n",
    }
    for name, text in texts.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    return folder


def test_create_with_a_folder_makes_it_an_ordinary_project(cli, server, tmp_path, monkeypatch):
    code = somebodys_code(tmp_path / "code", f"tensorflow=={toys.OTHER_RELEASE}.0\nnumpy==1.16.0\nnowhere\ntool\n")
    monkeypatch.chdir(code)
    assert "tfenv create ." in cli("plan").err
    planned = cli("plan", ".", *OPEN).out
    assert "requirements.txt asks for tensorflow" in planned and re.search(r"pandas +net/__init__.py:2", planned)
    assert re.search(r"as of [\d-]+ +with no history", planned)
    assert re.search(r"as of 2024-03-01 +as requested", cli("plan", ".", *OPEN, "--as-of", "2024-03-01").out)
    assert server.requests == [] and not Path("tfenv.toml").exists()

    made = cli("create", ".", *OPEN)
    assert "loosened numpy==1.16.0 to numpy>=1.16" in made.err and "left out nowhere" in made.err
    assert "imported numpy, pandas, tool, net" in made.out
    assert not Path("trained").exists()
    assert installed(".venv")["tensorflow-cpu"] == f"{toys.OTHER_RELEASE}.0"
    written = Path("tfenv.toml").read_text()
    assert re.search(r'as-of = "[\d-]+" # with no history', written)
    cli("lock", "--check")
    for again in (["create", ".", *OPEN], ["create"]):
        assert cli(*again, "--no-verify", "--json").json["changed"] is False
    assert "never rewritten" in cli("create", ".", "--tf", toys.RELEASE, code=2).err
    assert Path("tfenv.toml").read_text() == written
    cli("run", "--", "python", "train.py")


def test_a_project_that_is_a_package_is_installed_after_a_word_of_warning_and_options_win(cli, server, tmp_path):
    code = toys.source_tree(tmp_path / "code", "mylib", requires=[f"tensorflow>={toys.OTHER_RELEASE}", "careless"])
    server.offer(toys.wheel("careless", "1.0", {"careless/__init__.py": "import matplotlib"}))
    said = cli("create", code, *toy_request(release=toys.OTHER_RELEASE)).err
    assert said.index("runs its code") < said.index("Building mylib") and "added matplotlib" in said
    assert installed(code / ".venv").items() >= {"mylib": "1.0", "tensorflow-cpu": f"{toys.OTHER_RELEASE}.0"}.items()


def test_a_single_file_gets_an_environment_and_no_project(cli, server, tmp_path):
    code = somebodys_code(tmp_path / "code", f"tensorflow=={toys.OTHER_RELEASE}.0\npandas\n")
    made = cli("create", code / "requirements.txt", *OPEN, "--json").json
    assert made["name"] == f"tf-{toys.OTHER_RELEASE}" and "pandas" in installed(made["prefix"])
    assert cli("create", code / "requirements.txt", *OPEN, "--no-verify", "--json").json["changed"] is False
    assert not (code / "tfenv.toml").exists()


@linux_only
def test_a_gpu_that_cannot_run_the_code_never_moves_it_to_the_cpu_or_to_2_x(cli, tmp_path):
    (tmp_path / "net.py").write_text("import tensorflow as tf\nslim = tf.contrib.slim\n")
    refused = cli("plan", ".", "--driver", "470", "--gpu", "8.6", code=3).err
    assert "net.py:2 uses tf.contrib" in refused and "--tf 2." not in refused
    command = shlex.split(re.search(r"without the GPU, run `tfenv create (.*?)`", refused)[1])
    assert cli("plan", *command, "--json").json["tensorflow"] == "1.15.5"
    (tmp_path / "requirements.txt").write_text("tensorflow==1.12.0")
    moved = cli("plan", ".", "--driver", "470", "--gpu", "6.1", "--json").json
    assert moved["tensorflow"].startswith("1.13") and "moved from TensorFlow 1.12.0" in moved["warnings"][0]["message"]


@pytest.mark.parametrize(
    "reply",
    [(200, b"<h1>Service unavailable</h1><a href='/help'>Ask for help</a>"), (200, b""), (401, b""), (403, b"")],
    ids=["error page", "blank page", "401", "403"],
)
def test_a_fault_of_the_index_never_drops_a_package(cli, server, tmp_path, reply):
    code = somebodys_code(tmp_path / "code", "pandas\n")
    server.pages["pandas"] = reply
    assert "loosen" not in cli("create", code, *OPEN, code=4).err
    assert not (code / "tfenv.toml").exists()


def test_a_package_whose_page_has_no_files_is_left_out(cli, server, tmp_path):
    server.pages["pandas"] = 200, b"<html><title>Links for pandas</title></html>"
    assert "left out pandas" in cli("create", somebodys_code(tmp_path / "code", "pandas\n"), *OPEN, "--no-verify").err


def test_a_miss_in_the_offline_cache_never_drops_a_package(cli, server, tmp_path):
    cli("create", *toy_request(), "--no-verify")
    code = somebodys_code(tmp_path / "code", "pandas==1.0\n")
    assert cli("create", code, *OPEN, "--offline", "--json", code=4).cause == "offline"
    assert not (code / "tfenv.toml").exists()


def test_a_failure_that_nothing_mends_is_verified_once_and_kept(cli, server, tmp_path):
    code = somebodys_code(tmp_path / "code", "pandas\n")
    (code / "net/__init__.py").write_text("import tensorflow\nraise RuntimeError\n")
    said = cli("create", code, *OPEN, code=6).err
    assert "the environment was kept" in said and said.count("Verifying") == 1
    assert (code / "tfenv.toml").exists() and "pandas" in installed(code / ".venv")


def test_a_later_round_installs_only_what_it_adds(cli, server, tmp_path, backend):
    server.offer(toys.wheel("careless", "1.0", {"careless/__init__.py": "import matplotlib"}))
    code = somebodys_code(tmp_path / "code", "careless\n")
    said = cli("create", code, *OPEN, "--backend", backend).err
    assert re.findall(r"Installing (\d+) package", said)[1:] == ["1"]
    assert "matplotlib" in (code / "tfenv.toml").read_text()
    assert cli("doctor", code / ".venv", "--json").json["causes"] == []
    cli("remove", code / ".venv")
    assert not (code / ".venv").exists()


def test_a_package_that_cannot_be_built_is_left_out(cli, server, tmp_path, backend):
    server.offer(toys.sdist("brittle", "1.0", before_build="raise SystemExit('no compiler')"))
    code = somebodys_code(tmp_path / "code", "brittle\n")
    said = cli("create", code, *OPEN, "--backend", backend).err
    assert "left out brittle" in said and "brittle" not in installed(code / ".venv")
    assert cli("doctor", code / ".venv", "--json").json["causes"] == []


def test_a_failed_later_round_undoes_the_earlier_ones(cli, server, tmp_path):
    server.offer(toys.wheel("careless", "1.0", {"careless/__init__.py": "import matplotlib"}))
    server.faults["matplotlib-1.0-py3-none-any.whl"] = [404] * 20
    code = somebodys_code(tmp_path / "code", "careless\n")
    (code / "train.py").write_text("import net, careless")
    before = sorted(code.iterdir())
    cli("create", code, *OPEN, code=4)
    assert sorted(code.iterdir()) == before


def test_the_limits_of_the_projects_own_package_give_way_with_its_requirements(cli, server, tmp_path):
    code = toys.source_tree(tmp_path / "code", "mylib", requires=["tensorflow", "numpy==1.16.0"])
    said = cli("create", code, *toy_request()).err
    assert "loosened numpy==1.16.0 to numpy>=1.16" in said and "mylib" in installed(code / ".venv")


def test_a_project_that_no_change_lets_in_runs_from_its_folder(cli, server, tmp_path):
    code = toys.source_tree(tmp_path / "code", "mylib", requires=["tensorflow<2.22; os_name != 'java'"])
    said = cli("create", code, *toy_request()).err
    assert "the project is not installed, so run it from its folder" in said and "mylib" not in installed(
        code / ".venv"
    )


def test_a_projects_ceiling_inside_a_series_is_kept(cli, server, tmp_path):
    code = toys.source_tree(tmp_path / "code", "mylib", requires=["tensorflow<2.22.1; os_name != 'java'"])
    cli("create", code, *toy_request())
    assert installed(code / ".venv").items() >= {"mylib": "1.0", "tensorflow-cpu": "2.22.0"}.items()
    assert cli("create", code, "--no-verify", "--json").json["changed"] is False
