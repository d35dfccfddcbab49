"""`-r FILE` and `create PATH` read pip's lines alike, and as pip's own parser does."""

import hashlib
import json
from pathlib import Path

import pytest
import toys
from conftest import in_the_project, installed, site_packages
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from pip._internal.commands import create_command
from pip._internal.models.format_control import FormatControl
from pip._internal.network.session import PipSession
from pip._internal.req.req_file import parse_requirements

import tfenv
from tfenv.project import requirements
from tfenv.project.importers import formats
from tfenv.project.inference import infer
from tfenv.spec import requirement

OPEN = ["--cpu", "--python", toys.PYTHON, "--no-verify"]
PROJECT = '[project]\nname = "x"\nversion = "1"\ndependencies = ["pandas", "tool"]\n'
HASH = f"--hash=sha256:{'ab' * 32}"
STATEMENTS = [
    ["a"],
    ["B_c[x,y]", ">=", "1.0", ",", "<2"],
    ["d==1", ";", "os_name", "==", "'posix'"],
    ["e==2", HASH, "--hash", f"sha256:{'cd' * 32}"],
    ["f", "@", "https://files.example/f-1.0.zip#subdirectory=src"],
    ["g", "@", "git+https://git.example/g@v1", ";", "python_version>'3'"],
    ["git+https://git.example/h#egg=h"],
    ["./lib"],
    ["-e", "./lib"],
    ["--editable=./lib"],
    ["i==${VERSION}"],
    ["-r", "sub/more.txt"],
    ["--requirement=sub/more.txt"],
    ["-csub/limits.txt"],
    ["--extra-index-url", "https://one.example/simple"],
    ["--extra-index", "'https://two.example/simple'", "--prefer-binary"],
    ["-f", "https://links.example/page.html"],
    ["--only-binary", "a,B_c"],
    ["--only-binary=:none:"],
    ["--no-binary", "a"],
    ["--pre"],
    ["# data is in C:\\data\\"],
    ["#--no-index"],
    [""],
]
FIRST_LINES = [
    "",
    "-i https://main.example/simple",
    "--index-url=https://main.example/simple",
    "--index https://m.example/",
]


@st.composite
def texts(draw):
    lines = [draw(st.sampled_from(FIRST_LINES))]
    for words in draw(st.lists(st.sampled_from(STATEMENTS), max_size=8, unique_by=tuple)):
        gap = draw(st.sampled_from([" ", "   ", " \\\n  ", " \\\n"]))
        lines.append(draw(st.sampled_from(["", "  "])) + gap.join(words) + draw(st.sampled_from(["", " ", "\t# why"])))
    return "\n".join(lines).replace("\n", draw(st.sampled_from(["\n", "\r\n"])))


@pytest.fixture
def pip_reads(monkeypatch):
    monkeypatch.setenv("VERSION", "3.1")
    toys.source_tree(Path("lib"), "lib")
    Path("sub").mkdir()
    Path("sub/more.txt").write_text("j<3\n-c deeper.txt\n")
    Path("sub/deeper.txt").write_text("k<4\n")
    Path("sub/limits.txt").write_text("m!=5\n")
    install = create_command("install")
    session = PipSession()

    def read():
        options, _ = install.parse_args(["--isolated", "--index-url", "https://default.example/"])
        options.format_control = FormatControl()  # pip's default one is shared, and keeps what it has read.
        options.find_links = []
        options.extra_index_urls = []
        finder = install._build_package_finder(options, session)
        lines = {False: set(), True: set()}
        for item in parse_requirements("requirements.txt", session, finder=finder, options=options):
            allowed = (item.options or {}).get("hashes", {})
            hashes = [f"--hash=sha256:{value}" for value in allowed.get("sha256", [])]
            words = ["-e", item.requirement] if item.is_editable else [item.requirement, *hashes]
            lines[item.constraint].add(requirement.parse(" ".join(words)).line)
        formats = finder.format_control
        return lines[False], lines[True], finder.index_urls, finder.find_links, formats.only_binary, formats.no_binary

    return read


def as_pip_has_it(packages, constraints, lookup):
    finder = lookup.finder
    indexes = [finder.index or "https://default.example/", *lookup.indexes]
    return packages, constraints, indexes, list(finder.find_links), set(finder.only_binary), set(finder.no_binary)


@settings(max_examples=150, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(texts(), st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]))
def test_any_file_that_pip_reads_means_the_same_to_tfenv(pip_reads, tmp_path, text, encoding):
    Path("requirements.txt").write_bytes(text.encode(encoding))
    expected = pip_reads()

    contents = requirements.Contents(tmp_path)
    contents.read(tmp_path / "requirements.txt")
    lines = [{wanted.line for wanted in listed} for listed in (contents.packages, contents.constraints)]
    assert as_pip_has_it(*lines, contents.lookup) == expected

    found = formats.read(tmp_path, "requirements.txt")
    lines = [set(), set()]
    for need in found.needs:
        lines[need.is_constraint].add(" ".join([need.text, *(f"--hash=sha256:{value}" for value in need.hashes)]))
    assert as_pip_has_it(*lines, found.lookup) == expected
    assert found.unplaced == []


def notebook(*sources):
    return json.dumps({"cells": [{"cell_type": "code", "source": source} for source in sources]})


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("requirements.txt", b"# data is in C:\\data\\\ntensorflow==1.15.0\n"),
        ("requirements.txt", b"six # see C:\\data\\\ntensorflow==1.15.0\n"),
        ("requirements.txt", "# \u4e00\u89a7\u8868\ntensorflow==1.15.0\n".encode("shift_jis")),
        ("setup.cfg", b"[options]\ninstall_requires =\n  six # C:\\\n  tensorflow==1.15.0\n"),
        ("n.ipynb", notebook("# C:\\data\\\n!pip install tensorflow==1.15.0").encode()),
    ],
)
def test_a_comment_never_swallows_the_next_line(name, content):
    Path(name).write_bytes(content)
    assert infer(Path(name), platform="linux-64").releases[0] == "1.15.0"


def test_a_commands_quotes_fragments_and_options_are_read_as_a_shell_passes_them(tmp_path):
    Path("more.txt").write_text("c\n")
    command = "!pip install -qr more.txt --timeout 60 'a; os_name==\"posix\"' git+https://git.example/x#egg=b # d"
    Path("n.ipynb").write_text(notebook(command))
    needs = [need.text for need in formats.read(tmp_path, "n.ipynb").needs]
    assert needs == ["c", 'a; os_name == "posix"', "b @ git+https://git.example/x"]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("requirements.txt", "pandas @ {uri}\ntool\n"),
        ("requirements.txt", "./lib\ntool\n"),
        ("environment.yml", "dependencies:\n- pip:\n  - pandas @ {uri}\n  - tool\n"),
        ("Pipfile", '[packages]\npandas = {{path = "lib"}}\ntool = "*"\n'),
        ("pyproject.toml", '[tool.poetry.dependencies]\npandas = {{path = "lib", develop = true}}\ntool = "*"\n'),
        (
            "pyproject.toml",
            PROJECT + '[tool.uv.sources]\npandas = {{path = "lib"}}\n',
        ),
        (
            "pyproject.toml",
            PROJECT + '[tool.uv]\nworkspace.members = ["l*"]\nsources.pandas.workspace = true\n',
        ),
    ],
)
def test_a_package_with_a_place_comes_from_there(cli, server, tmp_path, name, text):
    lib = toys.source_tree(tmp_path / "lib", "pandas", "7.7")
    Path(name).write_text(text.format(uri=lib.as_uri()))
    Path("train.py").write_text("import tensorflow, pandas\n")
    cli("create", ".", *OPEN)
    assert in_the_project().items() >= {"pandas": "7.7", "tool": "1.0"}.items()
    cli("lock", "--check")


def test_a_place_that_is_gone_stops_the_build_unless_the_user_names_another(cli, server, tmp_path):
    Path("requirements.txt").write_text(f"tensorflow\npandas @ {(tmp_path / 'gone').as_uri()}\n")
    assert "gone does not exist" in cli("create", ".", *OPEN, code=2).err
    cli("create", ".", *OPEN, "--with", "pandas")
    assert installed(".venv")["pandas"] == "1.0"


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("requirements.txt", "tensorflow\npandas @ svn+https://svn.example/pandas\n"),
        ("environment.yml", "dependencies: [tensorflow, 'lab::pandas']\n"),
        ("Pipfile", '[packages]\ntensorflow = "*"\npandas = {index = "undefined"}\n'),
    ],
)
def test_an_import_does_not_bring_the_indexs_package_for_one_from_elsewhere(name, text):
    Path(name).write_text(text)
    Path("train.py").write_text("import tensorflow, pandas\n")
    found = infer(Path(), platform="linux-64")
    assert found.packages == ()
    assert any("pandas is left out" in line for line in found.unplaced)


def test_constraints_and_hashes_hold_for_somebodys_code_and_for_its_team_file(cli, server):
    Path("limits.txt").write_text("numpy<2\n")
    Path("requirements.txt").write_text(f"tensorflow\n-c limits.txt\ntool==1.0 {HASH}\n")
    assert cli("create", ".", *OPEN, "--json", code=4).cause == "hash-mismatch"
    right = hashlib.sha256(server.wheels["tool-1.0-py3-none-any.whl"]).hexdigest()
    Path("requirements.txt").write_text(f"tensorflow\n-c limits.txt\ntool==1.0 --hash=sha256:{right}\n")
    cli("create", ".", *OPEN)
    assert installed(".venv")["numpy"] == "1.26.0"
    assert right in Path("tfenv.toml").read_text()
    cli("lock", "--check")


def test_a_long_chain_of_files_needs_no_deep_stack():
    for number in range(requirements.MOST_FILES - 1):
        Path(f"{number}.txt").write_text(f"-r {number + 1}.txt\n")
    Path(f"{requirements.MOST_FILES - 1}.txt").write_text("pandas\n")
    assert tfenv.read_requirements("0.txt") == ("pandas",)


@pytest.mark.parametrize("name", ["requirements.txt", "pyproject.toml"])
def test_a_projects_own_wheel_of_tensorflow_is_the_one_installed(cli, server, name):
    files = {"tensorflow/patched.py": "", "tensorflow/python/platform/build_info.py": "is_cuda_build = False"}
    filename, data = toys.tensorflow("tensorflow-cpu", toys.VERSION, files)
    Path(filename).write_bytes(data)
    line = f"tensorflow-cpu @ ./{filename}"
    Path(name).write_text(line if name == "requirements.txt" else f'[project]\ndependencies = ["{line}"]\n')
    cli("create", ".", *OPEN)
    assert (site_packages(".venv") / "tensorflow" / "patched.py").exists()
    cli("lock", "--check")


def test_a_wheel_of_tensorflow_that_cannot_be_used_gives_its_version_and_is_named(cli):
    Path("requirements.txt").write_text("https://files.example/tensorflow-1.12.0-cp27-none-linux_x86_64.whl\n")
    planned = cli("plan", ".", "--cpu", "--platform", "linux-64", "--json")
    assert planned.json["tensorflow"] == "1.12.0" and "not using the project's own wheel" in planned.err
