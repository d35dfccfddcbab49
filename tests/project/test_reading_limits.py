"""What a limit cuts off is named with the limit, a file's name may be in any case, and bad input is a clear error."""

import json
from pathlib import Path

import pytest
from conftest import toy_request

from tfenv.project.importers import formats, models
from tfenv.project.inference import code, declared, infer, tree

TF = "import tensorflow\n"


def notebook(*sources):
    return json.dumps({"cells": [{"cell_type": "code", "source": source} for source in sources]})


def inferred(files, name="."):
    for path, text in files.items():
        Path("code", path).parent.mkdir(parents=True, exist_ok=True)
        Path("code", path).write_text(text)
    return infer(Path("code", name), platform="linux-64")


ALIASES = (
    "a: &a [" + ",".join(f"p{number}" for number in range(5000)) + "]\ndependencies: [" + "{pip: *a}," * 3000 + "]"
)


@pytest.mark.parametrize(
    ("name", "text", "limit"),
    [
        ("pyproject.toml", "a." * 15_000 + "a = 1", "more than 32 parts"),
        ("pyproject.toml", f'[tool.poetry.dependencies]\na = "{">1," * 400}"', "over 1000 characters"),
        ("environment.yml", ALIASES, "more than 4,000 entries"),
        ("environment.yml", f"dependencies: [a={'1' * 1000}]", "over 1000 characters"),
        ("requirements.txt", "a" * 1001, "over 1000 characters"),
        ("requirements.txt", "".join(f"--extra-index-url ./{n}\n" for n in range(101)), "more than 100 indexes"),
        ("requirements.txt", "".join(f"tensorflow!=1.{n}.9\n" for n in range(41)), "only 40"),
        ("requirements.txt", "#" * (1 << 20) + "\n", "limit of 1 MiB"),
        ("Dockerfile", "RUN pip install " + "a " * 10_001, "over 20,000 characters"),
        ("Dockerfile", "ARG A=aa\n" + "ARG A=$A$A\n" * 40, "over 1 MiB"),
        ("setup.cfg", "a\n" * 5001, "more than 5,000 lines"),
        ("big.py", "#" * (1 << 20) + "\n", "over 1 MiB"),
    ],
    ids=lambda value: value[:20],
)
def test_a_file_past_a_limit_is_named_with_the_limit(name, text, limit):
    assert [line for line in inferred({"a.py": TF, name: text}).unplaced if name in line and limit in line]


@pytest.mark.parametrize(
    ("module", "constant", "value", "files", "said"),
    [
        (tree, "FOLDER_LIMIT", 1, {"lib/b.py": "", "lib/c.py": ""}, "lib/: only 1 of its files"),
        (tree, "_CROWDED", 1, {"lib/b.jpg": "", "lib/more/c.py": ""}, "lib/: its folders were not looked at"),
        (tree, "ENTRY_LIMIT", 2, {"lib/b.py": ""}, "only the first 2 files"),
        (code, "PARSE_LIMIT", 0, {"b.py": ""}, "b.py: not read, as tfenv searches 128 MiB"),
        (code, "CELLS_LIMIT", 1024, {"n.ipynb": notebook("a = 1\n" * 170, "b = 2")}, "n.ipynb: only 1 KiB of its code"),
        (formats, "NOTEBOOK_LIMIT", 9, {"n.ipynb": notebook(TF)}, "n.ipynb is over the limit"),
        (declared, "FILE_LIMIT", 1, {"Dockerfile": "", "requirements.txt": ""}, "Dockerfile: not read for"),
    ],
)
def test_what_a_limit_on_a_project_cuts_off_is_named(monkeypatch, module, constant, value, files, said):
    monkeypatch.setattr(module, constant, value)
    found = inferred({"a.py": TF} | files)
    assert [line for line in found.unplaced if said in line] and found.skipped == 0


def test_a_model_whose_version_is_past_the_limit_says_so(monkeypatch, tmp_path):
    monkeypatch.setattr(models, "SEARCH_LIMIT", 5)
    Path("saved_model.pbtxt").write_text('meta_graphs { meta_info_def { tensorflow_version: "2.13.1" } }')
    assert "as far as tfenv looks" in formats.read(tmp_path, "saved_model.pbtxt").unplaced[0]


def test_the_root_has_no_limit_of_its_own(monkeypatch):
    monkeypatch.setattr(tree, "FOLDER_LIMIT", 1)
    assert inferred({"a.py": TF, "b.py": "import pandas", "c.py": "import tqdm"}).packages == ("pandas", "tqdm")


def test_a_notebook_with_no_new_import_still_gives_its_pip_lines(monkeypatch):
    monkeypatch.setattr(code, "PARSE_ALL_LIMIT", 0)
    assert inferred({"a.ipynb": notebook(TF), "b.ipynb": notebook(TF, "!pip install fire")}).packages[0] == "fire"


@pytest.mark.parametrize("is_named", [True, False])
@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("NB.IPYNB", notebook("import tensorflow, pandas")),
        ("Train.PY", "import tensorflow, pandas"),
        ("SETUP.PY", "setup(install_requires=['tensorflow', 'pandas'])"),
        ("Requirements/Base.TXT", "tensorflow\npandas"),
        ("Conda.YML", "dependencies: [tensorflow, pandas]"),
        ("PyProject.toml", "[project]\ndependencies = ['tensorflow', 'pandas']"),
    ],
)
def test_a_files_name_may_be_in_any_case(name, text, is_named):
    assert inferred({name: text}, name if is_named else ".").packages[0] == "pandas"


@pytest.mark.parametrize(
    "words",
    [["--channel", "a:b"], ["--with", "./" + "a" * 300], ["--tf", "\u0662.9"], ["-r", "nested.txt"]],
    ids=["channel", "long name", "digits", "nested"],
)
def test_a_bad_value_is_bad_usage(cli, server, words):
    Path("nested.txt").write_text("-r file:///a%00b\n")
    assert cli("lock", *toy_request("auto"), *words, "--json", code=2).json["error"]["message"]
