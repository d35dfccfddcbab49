"""Projects: finding them, `add` and `drop`, groups, and one environment each."""

import os
import shutil
import sys
from pathlib import Path

import pytest
import toys
from conftest import installed, linux_only, output, python_in, start, toy_request
from uv import find_uv_bin

from tfenv.project import edits
from tfenv.project.draft import Draft
from tfenv.spec import requirement

TOY = f'tf = "{toys.RELEASE}"\npython = "{toys.PYTHON}"\ncpu = true\n'


def project(folder, text):
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "tfenv.toml").write_text(text)
    return folder


def files_of(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file() and path.suffix != ".pyc"}


def test_a_project_from_its_first_add_to_a_clone(cli, server, lab, backend, tmp_path, monkeypatch):
    bystander = project(tmp_path / "other", f'{TOY}packages = ["matplotlib"]\n')
    monkeypatch.chdir(bystander)
    cli("lock")
    others = Path(cli("create", "--no-verify", "--json").json["prefix"])
    untouched = files_of(others)

    work = tmp_path / "work"
    toys.source_tree(work / "lib", "mylib", requires=["tool"])
    monkeypatch.chdir(work)
    assert "imported pandas" in cli("add", "pandas", *toy_request(backend)).out
    assert "  + tool 1.0" in cli("add", "-e", "lib", "--no-verify").out
    cli("add", "--group", "dev", "matplotlib", "--no-verify")
    assert "  pandas 1.0 -> 0.9+lab" in cli("add", "--index", f"{lab.url}/simple", "--no-verify").out
    assert installed(".venv").items() >= {"pandas": "0.9+lab", "mylib": "1.0", "matplotlib": "1.0"}.items()

    clone = shutil.copytree(work, tmp_path / "deep" / "clone", ignore=shutil.ignore_patterns(".venv"))
    monkeypatch.chdir(clone / "lib" / "mylib")
    cli("lock", "--check")
    cli("cache", "clean")
    made = cli("create", "--json").json
    assert (made["prefix"], made["verification"]["status"]) == (str(clone / ".venv"), "cpu-verified")
    assert "matplotlib" not in installed(made["prefix"])
    assert cli("run", "--", "python", "-c", "import mylib; print(mylib.__file__)").out.strip() == str(
        Path("__init__.py").absolute()
    )
    cli("create", "--group", "dev", "--no-verify")

    assert "  - tool 1.0" in cli("drop", "mylib", "--no-verify").out
    assert installed(made["prefix"]).keys() & {"mylib", "tool", "matplotlib"} == {"matplotlib"}
    assert cli("verify", "--json").json["status"] == "cpu-verified"
    assert cli("doctor", "--json").json["prefix"] == made["prefix"]
    assert cli("remove", "--json").json["removed"] == made["prefix"]
    assert "tfenv create" in cli("run", "--", "python", code=2).err
    assert files_of(others) == untouched


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "shift-jis"])
def test_add_and_drop_keep_comments_layout_and_encoding(cli, server, tmp_path, encoding):
    text = f'# \u65e5\u672c\n{TOY}Prefix = ".venv"\n'
    text += 'Packages = [\n  "pandas",  # tables\n  # "old",\n]\n\n[targets.here]  # us\n'
    text += f'platform = "{"win-64" if os.name == "nt" else "linux-64"}"\n'
    original = text.replace("\n", "\r\n").encode(encoding)
    (tmp_path / "tfenv.toml").write_bytes(original)
    cli("lock")
    server.offer(toys.wheel("pandas", "2.0"))
    assert [line for line in cli("add", "Tool", "--no-verify").out.splitlines() if line[2] in "+-" or "->" in line] == [
        "  + tool 1.0"
    ]
    assert (tmp_path / "tfenv.toml").read_bytes() == text.replace('",\n]', '",\n  "tool"\n]').replace(
        "\n", "\r\n"
    ).encode(encoding)
    cli("drop", "tool", "--no-verify")
    assert (tmp_path / "tfenv.toml").read_bytes() == original
    assert "  pandas 1.0 -> 2.0" in cli("add", "pandas>=2", "--no-verify").out
    assert '  "pandas>=2",  # tables' in (tmp_path / "tfenv.toml").read_bytes().decode(encoding)


def test_a_line_that_the_files_encoding_cannot_hold_is_saved_as_utf_8(tmp_path):
    (tmp_path / "tfenv.toml").write_bytes(f"# caf\u00e9\n{TOY}".encode("cp1252"))
    draft = Draft(tmp_path / "tfenv.toml")
    edits.add(draft, requirement.parse("./\u65e5\u672c"), None)
    assert draft.content.decode() == f'# caf\u00e9\n{TOY}packages = ["./\u65e5\u672c"]\n'


@pytest.mark.parametrize(
    ("listed", "added", "expected"),
    [
        ("Pandas == 1.0", "pandas", "Pandas == 1.0"),
        ("pandas[a]==1.0", "pandas[b]", "pandas[a,b]==1.0"),
        ("pandas[a]==1.0 ; os_name == 'nt'", "pandas", "pandas[a]==1.0 ; os_name == 'nt'"),
        ("pandas[a]==1.0 ; os_name == 'nt'", "pandas>=2", 'pandas[a]>=2; os_name == "nt"'),
        (f"pandas==1.0 --hash=sha256:{'0' * 64}", "pandas[a]", f"pandas[a]==1.0 --hash=sha256:{'0' * 64}"),
        (f"pandas==1.0 --hash=sha256:{'0' * 64}", "pandas==2.0", "pandas==2.0"),
        ("lab @ git+https://git.example/lab@v2", "lab", "lab @ git+https://git.example/lab@v2"),
        ("git+https://git.example/lab@v2", "git+https://git.example/lab", "git+https://git.example/lab@v2"),
        ("git+https://git.example/lab@v2", "git+https://git.example/lab@v3", "git+https://git.example/lab@v3"),
        ("lab @ https://x.example/${TOKEN}/lab.zip", "lab[a]", "lab[a] @ https://x.example/${TOKEN}/lab.zip"),
    ],
)
def test_add_keeps_what_the_team_file_says_and_the_command_does_not(tmp_path, monkeypatch, listed, added, expected):
    monkeypatch.setenv("TOKEN", "secret")
    draft = Draft(project(tmp_path, f'packages = [\n  "{listed}",  # why\n]\nconda = ["ffmpeg=4"]\n') / "tfenv.toml")
    edits.add(draft, requirement.parse(added), None)
    edits.add_conda(draft, "ffmpeg")
    assert draft.lines("packages") == [expected]
    assert draft.lines("conda") == ["ffmpeg=4"]
    assert "# why" in draft.text


@pytest.mark.parametrize(("package", "code"), [("nowhere", 4), ("broken", 5), ("faulty", 6), ("./nothing", 2)])
def test_an_add_that_fails_at_any_step_changes_nothing(cli, server, tmp_path, monkeypatch, package, code):
    server.offer(toys.wheel("broken", "1.0", {"broken-1.0.data/unknown/x": ""}))
    server.offer(toys.wheel("faulty", "1.0", {"faulty.py": "raise RuntimeError"}))
    (work := tmp_path / "work").mkdir()
    monkeypatch.chdir(work)
    cli("add", package, *toy_request(), code=code)
    assert list(work.iterdir()) == []
    cli("add", "pandas", *toy_request(), "--no-verify")
    before = files_of(work)
    cli("add", package, code=code)
    assert files_of(work) == before


def test_two_adds_at_once_both_land(cli, server):
    cli("add", "pandas", *toy_request(), "--no-verify")
    runs = [start("add", package, "--no-verify") for package in ("tool", "matplotlib")]
    assert [run.communicate() and run.returncode for run in runs] == [0, 0]
    assert {"pandas", "tool", "matplotlib"} <= installed(".venv").keys()
    cli("lock", "--check")


def test_drop_says_where_a_package_comes_from(cli, server, tmp_path):
    project(tmp_path, f'{TOY}packages = ["addon"]\nrequirements = ["r.txt"]\n')
    Path("r.txt").write_text("pandas\n")
    cli("lock")
    for name, said in [
        ("pandas", "r.txt"),
        ("numpy", "something else asks"),
        ("adon", "`addon`"),
        ("tensorflow", "cannot"),
    ]:
        assert said in cli("drop", name, code=2).err


@pytest.mark.parametrize("how", ["team file", "-r"])
def test_two_projects_on_one_release_get_an_environment_each(cli, server, tmp_path, monkeypatch, how):
    def create(package):
        folder = tmp_path / package
        folder.mkdir(exist_ok=True)
        monkeypatch.chdir(folder)
        if how == "-r":
            Path("requirements.txt").write_text(package)
            return cli("create", *toy_request(), "-r", "requirements.txt", "--no-verify", "--json")
        project(folder, f'{TOY}packages = ["{package}"]\n')
        cli("lock")
        return cli("create", "--no-verify", "--json")

    first, second = create("pandas"), create("tool")
    assert first.json["name"] == f"tf-{toys.RELEASE}" and second.json["name"].startswith(f"tf-{toys.RELEASE}-tool-")
    assert f"so this environment is named {second.json['name']}" in second.err
    if how == "team file":
        assert cli("run", "--", "tool").out.strip() == ascii(second.json["prefix"])
    monkeypatch.chdir(tmp_path)
    assert cli("create", *toy_request(), "--no-verify", "--json").json["name"] == f"tf-{toys.RELEASE}-plain"
    for package, made in (("pandas", first), ("tool", second)):
        again = create(package).json
        assert (again["prefix"], again["changed"]) == (made.json["prefix"], False)


def test_the_search_for_a_project_stops_at_the_repositorys_root(cli, server, tmp_path, monkeypatch):
    project(tmp_path, f'{TOY}packages = ["pandas"]\n')
    cli("lock")
    (tmp_path / "a" / "b").mkdir(parents=True)
    monkeypatch.chdir(tmp_path / "a" / "b")
    assert cli("plan", "--json").json["packages"] == ["pandas"]
    assert "Leaving" in cli("plan", "--tf", "2.9").err
    (tmp_path / "a" / ".git").mkdir()
    assert cli("plan", "--json").json["packages"] == []


@linux_only
def test_cpu_alone_solves_the_project_for_the_cpu(cli, server, tmp_path):
    server.offer(toys.tensorflow("tensorflow-cpu", "2.9.3"))
    project(tmp_path, 'tf = "2.9"\npackages = ["pandas"]\n')
    cli("lock")
    before = files_of(tmp_path / "lockfiles")
    planned = cli("plan", "--cpu", "--json")
    assert [planned.json[key] for key in ("tensorflow", "cuda", "packages")] == ["2.9.3", None, ["pandas"]]
    assert "tfenv.toml" in planned.err
    server.offer(toys.wheel("pandas", "2.0"))
    cli("lock", "--cpu", "-o", "ci")
    for options in (["--with", "tool"], ["--cpu"], ["--tf", "2.9"]):
        refused = cli("lock", *options, code=2)
        assert ("tfenv add tool" in refused.err) == ("tool" in options)
    assert files_of(tmp_path / "lockfiles") == before


def test_somebody_elses_venv_is_left_alone(cli, server):
    output(find_uv_bin(), "venv", "--python", sys.executable, ".venv")
    before = files_of(Path(".venv"))
    cli("add", "pandas", *toy_request())
    assert "pandas" in installed(".venv-tf")
    Path("tfenv.toml").write_text(Path("tfenv.toml").read_text().replace(".venv-tf", ".venv"))
    refused = cli("create", "--json", code=2)
    assert refused.cause == "foreign-prefix" and "rename or delete .venv" in refused.err
    assert files_of(Path(".venv")) == before


def test_doctor_prefers_an_active_environment_to_the_projects_unless_it_is_only_tfenvs_own(cli, server, monkeypatch):
    own = cli("add", "pandas", *toy_request(), "--no-verify", "--json").json["prefix"]
    other = cli("create", *toy_request(), "--no-verify", "--json").json["prefix"]
    for active, inspected in ((other, other), (sys.prefix, own)):
        monkeypatch.setenv("VIRTUAL_ENV", active)
        assert cli("doctor", "--json").json["prefix"] == inspected


def test_pip_freeze_names_versions_and_places_and_never_the_cache(cli, server, backend, tmp_path):
    toys.source_tree(tmp_path / "lib", "mylib")
    cli("add", "pandas", "sourceonly", "./lib", *toy_request(backend), "--no-verify")
    frozen = output(sys.executable, "-m", "pip", "--python", python_in(".venv"), "freeze").splitlines()
    assert {"pandas==1.0", "sourceonly==1.0", f"mylib @ {(tmp_path / 'lib').as_uri()}"} <= set(frozen)
    assert not [line for line in frozen if "cache" in line]
    assert cli("doctor", "--json").json["causes"] == []


@pytest.mark.parametrize(
    ("text", "line", "said"),
    [
        ('tf = "2.9"\npackages = [\n "pandas",\n "two words",\n]', 4, "not a requirement"),
        ('tf = "2.9"\n\nas-of = "1/2/2024"', 3, "not a date"),
        ('tf = "2.9"\n[groups]\ndev = ["./gone"]', 3, "does not exist"),
        ('name = "a"\nprefix = "b"', 2, "not both"),
        ('tf = "2.9"\nconda = ["a::b"]', 2, "not a conda package"),
        ('tf = "2.9"\nimports = ["os; x"]', 2, "not a module"),
        ('[targets.a]\ndriver = "535"\n[targets.b]\ndriver = "12.2"', 4, "not an NVIDIA driver"),
    ],
)
def test_bad_input_in_a_team_file_names_its_line(cli, tmp_path, text, line, said):
    project(tmp_path, text)
    refused = cli("lock", code=2).err
    assert f"tfenv.toml, line {line}: " in refused and said in refused


@pytest.mark.parametrize("where", ["packages", "requirements"])
def test_the_limit_on_requirements_holds_exactly(cli, tmp_path, where):
    for count, code in ((2000, 7), (2001, 2)):
        names = [f"package-{number}" for number in range(count)]
        Path("r.txt").write_text("\n".join(names))
        project(tmp_path, f"{where} = {names if where == 'packages' else ['r.txt']}")
        cli("lock", "--check", code=code)
