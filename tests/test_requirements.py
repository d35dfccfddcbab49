"""Every kind of requirement, pip's file format, and further indexes."""

import hashlib
import os
import shutil
import sys
from pathlib import Path

import pytest
import toys
from conftest import commit, installed, linux_only, output, python_in, toy_request
from hypothesis import given
from hypothesis import strategies as st
from pip._internal.commands import create_command
from pip._internal.network.session import PipSession
from pip._internal.req.req_file import parse_requirements
from uv import find_uv_bin

import tfenv
from tfenv import variables
from tfenv.locks import files
from tfenv.spec import requirement

TOY = f'tf = "{toys.RELEASE}"\npython = "{toys.PYTHON}"\ncpu = true\nprefix = ".venv"\n'
needs_git = pytest.mark.skipif(not shutil.which("git"), reason="needs git")


def save(package, folder=Path()):
    folder.mkdir(parents=True, exist_ok=True)
    (folder / package[0]).write_bytes(package[1])


def locked(cli, *options, code=0):
    said = cli("lock", *options, "--json", code=code)
    return {item.name: item for item in files.read(Path(said.json["locks"][0]["path"])).packages} if code == 0 else said


@needs_git
def test_every_kind_of_place_is_locked_for_a_clone_and_carried_by_a_bundle(cli, server, backend, tmp_path, monkeypatch):
    work, repository = tmp_path / "work", tmp_path / "repository"
    toys.source_tree(repository, "unnamed")
    toys.source_tree(repository / "inner", "named")
    first = commit(repository)
    toys.source_tree(work / "a copy", "copied")
    toys.source_tree(work, "itself")
    save(toys.wheel("nearby", "1.0"), work / "wheels")
    save(toys.wheel("linked", "1.0"), work / "links")
    server.offer(toys.wheel("far", "1.0"), toys.sdist("packed", "1.0"))
    lines = [
        "-e .",
        "./a copy",
        "wheels/nearby-1.0-py3-none-any.whl",
        "-f links",
        "linked",
        f"git+{repository.as_uri()}",
    ]
    lines += [
        f"named @ git+{repository.as_uri()}@main#subdirectory=inner",
        f"{server.url}/files/far-1.0-py3-none-any.whl",
    ]
    (work / "r.txt").write_text("\n".join([*lines, f"packed @ {server.url}/files/packed-1.0.tar.gz"]))
    (work / "tfenv.toml").write_text(f'{TOY}backend = "{backend}"\nrequirements = "r.txt"\n')
    monkeypatch.chdir(work)
    assert locked(cli)["named"].source.commit == first
    assert str(work) not in next(work.glob("lockfiles/*/*")).read_text()

    toys.source_tree(repository, "unnamed", "2.0")
    second = commit(repository)
    monkeypatch.chdir(shutil.move(work, tmp_path / "elsewhere" / "clone"))
    cli("lock", "--check")
    cli("cache", "clean")
    cli("add", "pandas")
    everything = dict.fromkeys(["itself", "copied", "nearby", "linked", "unnamed", "named", "far", "packed"], "1.0")
    assert installed(".venv").items() >= everything.items()
    assert cli("create", "--no-verify", "--json").json["changed"] is False
    Path("a copy/copied/__init__.py").write_text("edited = True")
    cli("create", "--no-verify")
    output(python_in(".venv"), "-c", "from copied import edited")

    monkeypatch.setattr("tfenv.solve.pythons.packages", lambda *_: [])
    assert "not as an editable folder" in cli("bundle", "-o", tmp_path / "usb").err
    assert locked(cli, "-P", "unnamed")["unnamed"].source.commit == second
    toys.source_tree(Path(), "itself", requires=["tool"])
    cli("lock", "--check", code=7)
    cli("cache", "clean")
    monkeypatch.chdir(tmp_path)
    shutil.rmtree("elsewhere")
    cli("create", "--lock", "usb", "--offline", "-p", "offline")
    assert installed("offline").items() >= everything.items()


@needs_git
def test_uv_installs_a_lock_with_places_and_groups(cli, server, tmp_path, monkeypatch):
    monkeypatch.setattr("pypi_simple.PYPI_SIMPLE_ENDPOINT", f"{server.url}/simple/")
    commit(toys.source_tree(tmp_path / "repository", "remote"))
    toys.source_tree(tmp_path / "lib", "mylib")
    lines = ["-e ./lib", f"git+{(tmp_path / 'repository').as_uri()}"]
    Path("tfenv.toml").write_text(f'{TOY}packages = {lines}\n[groups]\ndev = ["pandas"]\n')
    path = cli("lock", "--json").json["locks"][0]["path"]
    output(find_uv_bin(), "venv", "--python", sys.executable, "by-uv")
    output(find_uv_bin(), "pip", "install", "--python", "by-uv", "-r", path)
    assert installed("by-uv").keys() & {"mylib", "remote", "pandas"} == {"mylib", "remote"}
    output(find_uv_bin(), "pip", "install", "--python", "by-uv", "-r", path, "--group", "dev")
    assert "pandas" in installed("by-uv")
    exported = cli("export", "--format", "requirements", "--group", "dev").out
    assert "\n-e ./lib\n" in exported and "\npandas==1.0\n" in exported and "remote @ git+file:" in exported


def test_a_file_is_read_as_pip_itself_reads_it(tmp_path, monkeypatch):
    monkeypatch.setenv("LAB_HOST", "lab.example")
    digest = "ab" * 32
    (tmp_path / "sub" / "wheels").mkdir(parents=True)
    (tmp_path / "sub" / "more.txt").write_text("-c limits.txt\n--find-links wheels\ntool[x]; os_name == 'nt'  # why\n")
    (tmp_path / "sub" / "limits.txt").write_text("scipy<1.13\n")
    text = (
        "-i https://${LAB_HOST}/simple\n--extra-index-url=https://a.example/simple --extra-index-url https://b.example/\n"
        "--prefer-binary\n--only-binary numpy,scipy\n--no-binary=scipy\n--pre\n-rsub/more.txt\n"
        f"Pandas >= 1 \\\n  --hash=sha256:{digest}\nfar @ https://${{LAB_HOST}}/far-1.0.zip#egg=far\n"
    )
    (tmp_path / "r.txt").write_bytes(text.replace("\n", "\r\n").encode("utf-16"))

    install = create_command("install")
    options, _ = install.parse_args(["--isolated"])
    options.find_links, options.extra_index_urls = [], []
    finder = install._build_package_finder(options, PipSession())
    theirs = list(parse_requirements("r.txt", PipSession(), finder=finder, options=options))
    ours = tfenv.with_requirements(tfenv.Request(), "r.txt")

    for lines, as_constraints in ((ours.packages, False), (ours.constraints, True)):
        assert set(map(variables.fill, lines)) == {
            str(requirement.parse(item.requirement)) for item in theirs if item.constraint == as_constraints
        }
    assert [variables.fill(ours.finder.index), *ours.indexes] == finder.index_urls
    assert [(tmp_path / page).resolve() for page in ours.finder.find_links] == [
        Path(page).resolve() for page in finder.find_links
    ]
    assert (set(ours.finder.only_binary), set(ours.finder.no_binary)) == (
        finder.format_control.only_binary,
        finder.format_control.no_binary,
    )
    assert ours.hashes == {"pandas": tuple(theirs[-2].options["hashes"]["sha256"])}


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("--bogus", "not an option"),
        ("-r gone.txt", "cannot read"),
        ("-e ./gone", "does not exist"),
        ("a --hash=sha256:00", "not a requirement"),
        ("a --global-option=x", "not supported"),
        ("https://me:hunter2@x.example/page", "not a requirement"),
        ("--index-url", "needs a value"),
    ],
)
def test_a_bad_line_is_named_with_its_file(cli, line, said):
    Path("r.txt").write_text(f"pandas\n\n{line}\n")
    refused = cli("plan", "-r", "r.txt", code=2).err
    assert "r.txt, line 3: " in refused and said in refused and "hunter2" not in refused


@given(
    st.lists(
        st.sampled_from(
            [
                "-e ",
                "a",
                "B_c",
                "[x,y]",
                " @ ",
                "git+",
                "https://",
                "h.example/",
                "./",
                "..",
                "p q",
                "@v1",
                ".whl",
                "#egg=n",
                "#subdirectory=s",
                "==1",
                " ; ",
                "os_name=='nt'",
            ]
        ),
        max_size=7,
    )
)
def test_a_requirement_reads_back_from_its_own_spelling(parts):
    try:
        wanted = requirement.parse("".join(parts))
    except tfenv.InputError:
        return
    assert requirement.parse(wanted.line) == wanted


def test_a_hash_is_checked_when_locking_and_against_an_existing_lock(cli, server):
    right = hashlib.sha256(server.wheels["pandas-1.0-py3-none-any.whl"]).hexdigest()
    Path("tfenv.toml").write_text(f'{TOY}requirements = "r.txt"\n')
    Path("r.txt").write_text(f"pandas==1.0 --hash=sha256:{'0' * 63}1 --hash=sha256:{right}")
    assert locked(cli)["pandas"].sha256 == right
    Path("r.txt").write_text(f"pandas==1.0 --hash=sha256:{'0' * 63}1")
    cli("lock", "--check", code=7)
    assert locked(cli, code=4).cause == "hash-mismatch"


@pytest.mark.parametrize(
    "how", ["team file", "requirements file", "PIP_EXTRA_INDEX_URL", "UV_INDEX", "pip.conf", "uv.toml"]
)
def test_the_first_index_with_the_name_wins_and_its_login_goes_nowhere_else(cli, server, lab, monkeypatch, how):
    lab.login = "me:hunter2"
    url = lab.url.replace("://", "://me:hunter2@") + "/simple"
    monkeypatch.setenv("LAB_PASSWORD", "hunter2")
    hidden = url.replace("hunter2", "${LAB_PASSWORD}")
    keys = {"team file": f'indexes = ["{hidden}"]', "requirements file": 'requirements = "r.txt"'}
    Path("tfenv.toml").write_text(f'{TOY}packages = ["pandas"]\n{keys.get(how, "")}')
    Path("r.txt").write_text(f"--extra-index-url {hidden}")
    Path("pip.conf").write_text(f"[global]\nextra-index-url = {url}")
    Path("settings.toml").write_text(f'[[index]]\nurl = "{url}"')
    variables = {"pip.conf": ("PIP_CONFIG_FILE", "pip.conf"), "uv.toml": ("UV_CONFIG_FILE", "settings.toml")}
    if how not in keys:
        monkeypatch.setenv(*variables.get(how, (how, url)))
    pins = locked(cli)
    cli("create", "--no-verify")
    assert installed(".venv")["pandas"] == "0.9+lab" and set(server.logins) == {None}
    assert pins["pandas"].url.startswith(lab.url) and pins["numpy"].url is None
    assert not [
        path
        for path in (*Path().glob("lockfiles/*/*"), *Path(".venv/tfenv-meta").glob("*.*"))
        if b"hunter2" in path.read_bytes()
    ]
    monkeypatch.delenv("LAB_PASSWORD")
    cli("lock", "--check")


def test_a_folder_among_this_machines_indexes_comes_last_and_a_loser_is_named(cli, server, tmp_path, monkeypatch):
    for package in (toys.wheel("pandas", "1.0+lab"), toys.wheel("private", "1.0")):
        folder = tmp_path / "simple" / package[0].partition("-")[0]
        save(package, folder)
        (folder / "index.html").write_text(f'<a href="{package[0]}">{package[0]}</a>')
    monkeypatch.setenv("PIP_EXTRA_INDEX_URL", (tmp_path / "simple").as_uri())
    said = cli("create", *toy_request(), "--with", "pandas", "--with", "private", "-p", "env", "--no-verify")
    assert installed("env").items() >= {"pandas": "1.0", "private": "1.0"}.items() and "pandas 1.0+lab" in said.err


def test_constraints_overrides_dates_and_a_pinned_upgrade(cli, server):
    server.offer(*(toys.wheel("pandas", version) for version in ("1.5", "2.0", "2.2.3", "3.0")))
    server.offer(toys.wheel("strict", "1.0", requires=["pandas<2"]))
    server.dates |= {f"pandas-{version}-py3-none-any.whl": "2024-06-01" for version in ("2.2.3", "3.0")}
    server.dates[f"tensorflow_cpu-{toys.VERSION}-py3-none-any.whl"] = "2026-01-01"
    for keys, expected in [
        ('packages = ["pandas"]\nconstraints = ["pandas<2", "unused==1"]', "1.5"),
        ('packages = ["strict"]\noverrides = ["pandas==2.0"]', "2.0"),
        ('packages = ["pandas"]\nas-of = 2024-05-31', "2.0"),
        ('packages = ["pandas"]\nas-of = "2024-06-01"', "3.0"),
    ]:
        Path("tfenv.toml").write_text(TOY + keys)
        pins = locked(cli)
        assert pins["pandas"].version == expected and "unused" not in pins
    assert locked(cli, "-P", "pandas==2.2.3")["pandas"].version == "2.2.3"
    cli("lock", "--check")


def test_a_yanked_file_gets_a_warning_with_its_reason(cli, server):
    server.yanked["pandas-1.0-py3-none-any.whl"] = "it loses rows"
    assert (
        "pandas==1.0 was yanked from its index: it loses rows"
        in cli("lock", *toy_request(), "--with", "pandas==1.0").err
    )


@pytest.mark.parametrize(("glibc", "expected"), [("2.36", "4.0"), ("2.28", "3.0"), ("2.27", "1.0"), ("2.17", "1.0")])
def test_wheels_follow_the_targets_glibc(cli, server, glibc, expected):
    for version, minor in (("1.0", 17), ("3.0", 28), ("4.0", 34)):
        server.offer(toys.wheel("native", version, tag=f"py3-none-manylinux_2_{minor}_x86_64"))
    Path("tfenv.toml").write_text(
        f'tf = "2.9"\npackages = ["native"]\n[targets.a]\ndriver = "535"\nglibc = "{glibc}"\n'
    )
    assert locked(cli)["native"].version == expected


def test_markers_and_names_on_a_tensorflow_line_count():
    def chosen(platform, *lines, python=None):
        choice = tfenv.plan(tfenv.Request(packages=lines, python=python), [tfenv.Target(platform=platform)]).choice
        return choice.distribution, choice.release

    both = "tensorflow==2.10.1; sys_platform == 'win32'", "tensorflow==2.15.*; sys_platform != 'win32'"
    assert [chosen(platform, *both) for platform in ("win-64", "linux-64")] == [
        ("tensorflow", "2.10"),
        ("tensorflow", "2.15"),
    ]
    assert chosen("linux-64", both[0]) == ("tensorflow", "2.22")
    assert chosen("linux-64", "tensorflow-cpu==2.12.*") == ("tensorflow-cpu", "2.12")
    assert chosen("linux-64", "tensorflow-intel==2.13.0", "tensorflow-macos>=2.9") == ("tensorflow", "2.13")
    assert chosen("linux-64", "tensorflow<2.14; python_version < '3.9'", python="3.8")[1] == "2.13"


@linux_only
def test_conda_packages_follow_channel_priority_and_a_relative_channel_moves_with_the_checkout(
    cli, server, tmp_path, monkeypatch
):
    scripts = {"bin/ffmpeg": "lab", "etc/conda/activate.d/ffmpeg.sh": "", "bin/.ffmpeg-post-link.sh": ""}
    toys.write_channel(tmp_path / "work" / "channel", [toys.conda_package("ffmpeg", "5.0", scripts)])
    server.conda.append(toys.conda_package("ffmpeg", "7.0", {"bin/ffmpeg": "public"}))
    monkeypatch.chdir(tmp_path / "work")
    said = cli("add", "--conda", "ffmpeg", "--channel", "./channel", *toy_request("auto"), "--no-verify").err
    assert "Not running etc/conda/activate.d/ffmpeg.sh" in said and "Not running bin/.ffmpeg-post-link.sh" in said
    cli("remove")
    monkeypatch.chdir(shutil.move(tmp_path / "work", tmp_path / "moved"))
    cli("cache", "clean")
    cli("lock", "--check")
    cli("create", "--no-verify")
    assert Path(".venv/bin/ffmpeg").read_text() == "lab"
    cli("drop", "ffmpeg", "--no-verify")
    assert not os.path.lexists(".venv/bin/ffmpeg")
