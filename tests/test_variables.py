"""A variable's value stays out of all that tfenv writes or says, and netrc's default login stays at home."""

import shutil
import sys
from pathlib import Path
from urllib.parse import urlsplit

import pytest
import toys
from conftest import commit, installed, linux_only, output

from tfenv import variables

TOKEN = "t0kenSECRET"
WHEEL, DATA = toys.wheel("labtools", "1.0")
HEAD = f'tf = "{toys.RELEASE}"\ncpu = true\npython = "{toys.PYTHON}"\n'


class Guarded(toys._Handler):
    """Wants the token in the path or the query. It also has a page of links, and serves a git repository's files."""

    def do_GET(self):
        token, parts = self.server.token, urlsplit(self.path)
        if not (parts.path.startswith(f"/{token}/") or f"key={token}" in parts.query):
            return self.reply(403, b"")
        self.path = parts.path.removeprefix(f"/{token}")
        if self.path.rstrip("/") == "/links":
            page = f'<a href="/files/{WHEEL}?key={token}">{WHEEL}</a>'
            return self.reply(200, page.encode(), {"Content-Type": "text/html"})
        if self.path.startswith("/lab.git/"):
            file = self.server.repository / self.path.removeprefix("/lab.git/")
            return self.reply(200, file.read_bytes()) if file.is_file() else self.reply(404, b"")
        return super().do_GET()


@pytest.fixture
def private(server, tmp_path):
    with toys.Server({WHEEL: DATA}, [toys.conda_package("labdata", "1.0", {"share/lab": ""})]) as running:
        running.RequestHandlerClass, running.token = Guarded, TOKEN
        running.url = running.url.replace("127.0.0.1", "localhost")
        running.repository = tmp_path / "lab" / ".git"
        commit(toys.source_tree(tmp_path / "lab", "labtools"))
        output("git", "-C", tmp_path / "lab", "update-server-info")
        yield running


# Each is a line of a requirements file, and the variable's value.
ADDRESSES = {
    "index path": ("--extra-index-url {url}/${{LAB}}/simple", "{token}"),
    "index host and path": ("--extra-index-url http://${{LAB}}/simple", "{host}/{token}"),
    "whole index": ("--extra-index-url ${{LAB}}", "{url}/{token}/simple/"),
    "page query": ("--find-links {url}/links?key=${{LAB}}", "{token}"),
    "whole page": ("--find-links ${{LAB}}", "{url}/links?key={token}"),
    "file path": (f"labtools @ {{url}}/${{{{LAB}}}}/files/{WHEEL}", "{token}"),
    "file query": (f"labtools @ {{url}}/files/{WHEEL}?key=${{{{LAB}}}}", "{token}"),
    "whole file": ("${{LAB}}", f"{{url}}/files/{WHEEL}?key={{token}}"),
    "git path": ("labtools @ git+{url}/${{LAB}}/lab.git@main", "{token}"),
    "whole git": ("labtools @ ${{LAB}}", "git+{url}/{token}/lab.git@main"),
}


def holding(*secrets, folder):
    files = [file for file in Path(folder).rglob("*") if file.is_file() and not file.is_symlink()]
    return [str(file) for file in files if any(secret.encode() in file.read_bytes() for secret in secrets)]


@pytest.mark.parametrize("case", ADDRESSES)
def test_a_lock_holds_the_variable_and_installs_with_another_value(cli, private, monkeypatch, tmp_path, case):
    line, value = ADDRESSES[case]
    words = {"url": private.url, "host": urlsplit(private.url).netloc}
    secrets = [TOKEN, "localhost"] if value != "{token}" else [TOKEN]
    project = tmp_path / "project"
    project.mkdir()
    monkeypatch.chdir(project)
    Path("tfenv.toml").write_text(f'{HEAD}requirements = ["needs.txt"]\n')
    Path("needs.txt").write_text(line.format(**words) + ("\nlabtools\n" if line.startswith("--") else "\n"))
    monkeypatch.setenv("LAB", value.format(**words, token=TOKEN))
    monkeypatch.setattr("tfenv.locks.files.interpreter_lock", lambda *_: Path("none"))
    commands = [["lock"], ["create", "--no-verify"], ["plan", "--json"]]
    commands += [["export", "--format", form] for form in ("requirements", "environment")]
    commands += [["export", "--format", "dockerfile", "-o", "Dockerfile"], ["bundle", "-o", "carried"]]
    said = "".join(outcome.out + outcome.err for outcome in (cli(*command) for command in commands))
    assert holding(*secrets, folder=project) == [] and not any(secret in said for secret in secrets)

    shutil.rmtree(tmp_path / "home" / "cache")
    monkeypatch.chdir(tmp_path)
    again = ["create", "--lock", project / "lockfiles", "-p", "env", "--no-verify"]
    private.token = "an0therToken"
    refused = cli(*again, code=4).err
    assert "403" in refused and not any(secret in refused for secret in secrets)
    monkeypatch.delenv("LAB")
    assert "LAB is not set" in cli(*again, code=2).err
    monkeypatch.setenv("LAB", value.format(**words, token=private.token))
    cli(*again)
    assert "labtools" in installed("env")
    monkeypatch.chdir(project)
    cli("lock", "--check")


@pytest.mark.parametrize("case", ["index path", "whole index", "whole page", "whole file"])
def test_pip_installs_from_an_export_where_the_variable_is_set(cli, server, private, monkeypatch, case):
    line, value = (text.format(url=private.url, token=TOKEN) for text in ADDRESSES[case])
    Path("tfenv.toml").write_text(f'{HEAD}requirements = ["needs.txt"]\n')
    Path("needs.txt").write_text(line + ("\nlabtools\n" if line.startswith("--") else "\n"))
    monkeypatch.setenv("LAB", value)
    cli("lock")
    cli("export", "--format", "requirements", "-o", "pinned.txt")
    output(sys.executable, "-m", "pip", "download", "-i", f"{server.url}/simple", "-r", "pinned.txt", "-d", "got")
    assert Path("got", WHEEL).read_bytes() == DATA


@linux_only
@pytest.mark.parametrize("where", ["team file", "whole", "condarc"])
def test_a_channel_is_locked_with_its_variable(cli, private, monkeypatch, tmp_path, home, where):
    channel = f"{private.url}/${{LAB}}/lab"
    monkeypatch.setenv("LAB", TOKEN)
    if where == "whole":
        monkeypatch.setenv("LAB", channel.replace("${LAB}", TOKEN))
        channel = "${LAB}"
    elif where == "condarc":
        (home / ".condarc").write_text(f"custom_multichannels:\n  ours: ['{private.url}/$LAB/lab']\n")
        channel = "ours"
    Path("project").mkdir()
    monkeypatch.chdir("project")
    Path("tfenv.toml").write_text(f'{HEAD}conda = ["labdata"]\nchannels = ["{channel}"]\n')
    said = cli("lock").err + cli("create", "--no-verify").err + cli("export", "--format", "explicit").out
    assert holding(TOKEN, folder=".") == [] and TOKEN not in said
    shutil.rmtree(home / "cache")
    cli("create", "--lock", "lockfiles", "-p", tmp_path / "env", "--no-verify")
    assert (tmp_path / "env/share/lab").is_file()


def test_a_solve_stops_at_an_index_whose_variable_is_not_set_or_is_refused(cli, private, monkeypatch):
    Path("tfenv.toml").write_text(f'{HEAD}packages = ["pandas"]\nindexes = ["{private.url}/${{LAB}}/simple"]\n')
    assert "LAB is not set" in cli("lock", code=2).err
    monkeypatch.setenv("LAB", "expired+T0ken")
    refused = cli("lock", "--json", code=4)
    assert "/${LAB}/simple" in refused.err and "T0ken" not in refused.err + refused.out


@pytest.mark.parametrize(
    ("line", "value", "expanded"),
    [
        ("pandas==${V}", "1.4", "pandas==1.4"),
        ("-e ${V}/lib", "/srv", "-e /srv/lib"),
        ("https://h.example/${V}/a-${V}.zip", "1.4", "https://h.example/${V}/a-1.4.zip"),
        ("git+https://me:${V}@h.example/a@${V}#egg=${V}", "b", "git+https://me:${V}@h.example/a@b#egg=b"),
        ("https://me:${V}@h.example/a.zip", "a/b#c?", "https://me:${V}@h.example/a.zip"),
        (
            "https://h.example/${V}[x] ; os_name == 'nt'",
            "t/a.zip",
            "https://h.example/${V.base}/a.zip[x] ; os_name == 'nt'",
        ),
        ("--index-url=${V}/simple", "https://me:pw@h.example", "--index-url=https://${V.address}/simple"),
        ("git+${V}@main", "https://h.example/a", "git+https://${V.address}/@main"),
        ("${V}", "git+git@h.example:a.git@v1#egg=a", "git+ssh://${V.base}/@v1#egg=a"),
        ("${V}://h.example/${UNSET}/a.zip", "https", "https://h.example/${UNSET}/a.zip"),
    ],
)
def test_a_variable_is_filled_in_only_where_it_says_what_to_install(monkeypatch, line, value, expanded):
    monkeypatch.setenv("V", value)
    assert variables.expand(line) == expanded


@linux_only
@pytest.mark.parametrize("place", ["home", "NETRC"])
@pytest.mark.parametrize(
    "line",
    [
        f"labtools @ {{url}}/files/{WHEEL}",
        "--extra-index-url {url}/simple",
        "--find-links {url}/links",
        "labtools @ git+{url}/lab.git",
    ],
    ids=["tfenv", "uv index", "uv page", "git"],
)
def test_netrcs_default_login_goes_to_the_users_index_and_not_to_a_projects(
    cli, server, home, monkeypatch, line, place
):
    (home / ".netrc").write_text("default login me password pw\n")
    if place == "NETRC":
        monkeypatch.setenv("NETRC", str(shutil.copy(home / ".netrc", home / "logins")))
    server.login = "me:pw"
    with toys.Server({WHEEL: DATA}, []) as theirs:
        theirs.login = "anything:at all"
        Path("needs.txt").write_text(line.format(url=theirs.url))
        request = ["lock", "--tf", toys.RELEASE, "--cpu", "--python", toys.PYTHON, "-o", "locks"]
        cli(*request, "-r", "needs.txt", code=4)
        cli(*request)
    assert theirs.logins and not any(theirs.logins)


@linux_only
def test_git_keeps_its_settings_and_named_logins_beside_a_default_one(cli, private, home, monkeypatch):
    def checked(handler):
        private.logins.append(handler.headers["Authorization"])
        if handler.headers["Authorization"] != "Basic bWU6cHc=":
            return handler.reply(401, b"", {"WWW-Authenticate": "Basic"})
        return answer(handler)

    answer = Guarded.do_GET
    monkeypatch.setattr(Guarded, "do_GET", checked)
    (home / ".netrc").write_text("machine localhost login me password pw\ndefault login other password secret\n")
    (home / ".gitconfig").write_text(f'[url "{private.url}/{TOKEN}/"]\ninsteadOf = {private.url}/alias/\n')
    request = ["--tf", toys.RELEASE, "--cpu", "--python", toys.PYTHON, "--with", f"git+{private.url}/alias/lab.git"]
    cli("create", *request, "-p", "env", "--no-verify")
    assert "labtools" in installed("env") and (home / ".gitconfig").is_file()


@pytest.mark.parametrize("how", ["override", "local package"])
def test_a_variable_outside_the_requirements_themselves_is_not_locked_either(cli, private, monkeypatch, how):
    monkeypatch.setenv("LAB", TOKEN)
    if how == "override":
        keys = f'packages = ["labtools"]\noverrides = ["labtools @ git+{private.url}/${{LAB}}/lab.git"]\n'
    else:
        toys.source_tree(Path("lib"), "mylib", requires=[f"labtools @ {private.url}/${{LAB}}/files/{WHEEL}"])
        keys = 'packages = ["./lib"]\n'
    Path("tfenv.toml").write_text(f'{HEAD}prefix = ".venv"\n{keys}')
    cli("lock")
    cli("create", "--no-verify")
    assert holding(TOKEN, folder="lockfiles") + holding(TOKEN, folder=".venv") == [] and "labtools" in installed(
        ".venv"
    )


@pytest.mark.parametrize(
    ("line", "value"), [("x @ ftp://h/${LAB}/x.whl", TOKEN), ("--extra-index-url ${LAB}", f"127.0.0.1/{TOKEN}/simple")]
)
def test_an_address_that_is_refused_is_not_shown_with_the_value(cli, server, monkeypatch, line, value):
    monkeypatch.setenv("LAB", value)
    Path("needs.txt").write_text(line)
    assert TOKEN not in cli("lock", "--tf", toys.RELEASE, "--cpu", "-r", "needs.txt", "-o", "locks", code=2).err


def test_a_lock_with_a_value_in_it_still_installs_and_the_next_lock_takes_it_out(cli, private, monkeypatch):
    team = f'{HEAD}prefix = ".venv"\npackages = ["labtools"]\nindexes = ["{private.url}/${{LAB}}/simple"]\n'
    Path("tfenv.toml").write_text(team.replace("${LAB}", TOKEN))  # This gives the lock that format 2 had.
    cli("lock")
    assert holding(TOKEN, folder="lockfiles")
    Path("tfenv.toml").write_text(team)
    monkeypatch.setenv("LAB", TOKEN)
    assert "`tfenv lock` takes it out" in cli("create", "--no-verify").err and "labtools" in installed(".venv")
    cli("lock")
    assert holding(TOKEN, folder="lockfiles") == []
