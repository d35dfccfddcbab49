"""Fixtures: a home of the test's own, the command line, the toy server and the stand-in driver."""

import json
import os
import signal
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import pytest
import standin
import toys
from hypothesis import settings

from tfenv.cli import invoke
from tfenv.install.layout import distributions
from tfenv.locks.package import Package

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")
# A background job starts with Ctrl-C ignored, and nohup with hang-ups. The commands that tests stop would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)
if sys.platform != "win32":
    signal.signal(signal.SIGHUP, signal.SIG_DFL)

DATA = Path(__file__).with_name("data")
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux")


@dataclass
class Outcome:
    code: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)

    @property
    def cause(self):
        return self.json["error"]["cause"]


@pytest.fixture(autouse=True)
def home(request, tmp_path, monkeypatch):
    """Quick tests see no setting of this machine's, no GPU, and no server but their own."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("TFENV_TRACEBACK", "1")
    monkeypatch.setattr("tfenv.variables._parts", {})  # A process conceals each value that it has ever filled in.
    if any(request.node.get_closest_marker(name) for name in ("real", "wine")):
        return None
    return isolate(tmp_path, monkeypatch)


def isolate(tmp_path, monkeypatch):
    starts = ("PIP_", "UV_", "CONDA", "MAMBA", "VIRTUAL_ENV", "XDG_", "CUDA_", "NETRC", "SSL_CLIENT_CERT")
    for name in list(os.environ):
        if name.upper().startswith(starts) or name.upper().endswith("_PROXY"):
            monkeypatch.delenv(name)
    monkeypatch.setenv("PYTHON_KEYRING_BACKEND", "keyring.backends.null.Keyring")
    folder = tmp_path / "home"
    folder.mkdir()
    for name in ("HOME", "USERPROFILE", "APPDATA", "XDG_CONFIG_DIRS"):
        monkeypatch.setenv(name, str(folder))
    monkeypatch.setenv("TFENV_CACHE_DIR", str(folder / "cache"))
    monkeypatch.setenv("TFENV_DATA_DIR", str(folder / "data"))
    monkeypatch.setenv("TFENV_INDEX_URL", (folder / "no-index").as_uri())
    monkeypatch.setenv("TFENV_CONDA_MIRROR", (folder / "no-mirror").as_uri())
    monkeypatch.setattr("tfenv.target.probe._ask_nvml", lambda wsl: None)
    monkeypatch.setattr("tfenv.target.probe._ask_smi", lambda wsl: None)
    monkeypatch.setattr("tfenv.target.probe._card_on_bus", lambda: False)
    monkeypatch.setattr("tfenv.env.preflight._long_paths_enabled", lambda: True)  # A toy's paths are short.
    monkeypatch.setattr("tfenv.solve.pythons.current_build", lambda *_: [])  # The toy server has no real Python.
    return folder


@pytest.fixture
def cli(capfd):
    """Runs a command in this process, and checks its exit code."""

    def run(*arguments, code=0):
        capfd.readouterr()
        outcome = Outcome(invoke([str(argument) for argument in arguments]), *capfd.readouterr())
        assert code in (None, outcome.code), outcome.out + outcome.err
        return outcome

    return run


def start(*arguments, env=None, before=(), **options):
    command = [*before, sys.executable, "-m", "tfenv", *map(str, arguments)]
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    return subprocess.Popen(command, env=os.environ | (env or {}), text=True, **pipes, **options)


def spawn(*arguments, code=0, **options):
    """Runs a command in a process of its own, and checks its exit code."""
    child = start(*arguments, **options)
    out, err = child.communicate()
    assert code in (None, child.returncode), out + err
    return Outcome(child.returncode, out, err)


def output(*command, **options):
    done = subprocess.run([str(part) for part in command], capture_output=True, text=True, input="", **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout.strip()


def commit(folder):
    """Makes the folder a repository if need be, commits all that it holds, and returns the commit."""
    git = ["git", "-C", folder, "-c", "user.name=toy", "-c", "user.email=toy@example.invalid"]
    for words in (["init", "-q", "-b", "main"], ["add", "."], ["commit", "-qm", "toy"]):
        output(*git, *words)
    return output(*git, "rev-parse", "HEAD")


def site_packages(prefix):
    return next(Path(prefix).glob("[lL]ib/**/site-packages"))


def installed(prefix):
    """Each Python distribution in an environment, with its version."""
    return {name: item.version for name, item in distributions([site_packages(prefix)]).items()}


def in_the_project():
    """What the environment of the project in this folder holds, wherever tfenv put that."""
    (prefix,) = Path().glob(".venv*")
    return installed(prefix)


def python_in(prefix):
    return Path(prefix, "bin/python" if os.name != "nt" else "Scripts/python.exe").absolute()


@pytest.fixture(scope="session")
def catalogue():
    return toys.catalogue()


@pytest.fixture
def server(catalogue, monkeypatch):
    with toys.Server(*catalogue) as running:
        monkeypatch.setenv("TFENV_INDEX_URL", f"{running.url}/simple")
        monkeypatch.setenv("TFENV_CONDA_MIRROR", running.url)
        monkeypatch.setenv("TFENV_HTTP_TIMEOUT", "2")
        yield running


@pytest.fixture
def toy_python(server, monkeypatch):
    filename, _, record = next(item for item in server.conda if item[0].startswith(f"python-{toys.PYTHON}."))
    facts = {key: record[key] for key in ("name", "version", "subdir", "sha256", "md5", "size")}
    toy = Package(manager="conda", channel="conda-forge", filename=filename, **facts)
    monkeypatch.setattr("tfenv.solve.pythons.packages", lambda *_: [toy])


@pytest.fixture
def lab():
    """A second index, with a build of its own that is older than the public one."""
    with toys.Server(dict([toys.wheel("pandas", "0.9+lab")]), []) as running:
        yield running


@pytest.fixture(params=["pip", pytest.param("conda", marks=linux_only)])
def backend(request):
    return request.param


def toy_request(backend="pip", release=toys.RELEASE):
    return ["--tf", release, "--cpu", "--python", toys.PYTHON, "--backend", backend]


@pytest.fixture(scope="session")
def _lock_texts():
    return {}


@pytest.fixture
def toy_lock(cli, server, tmp_path, _lock_texts):
    """Makes a lock of toy packages, and returns its path. Each kind is solved once for the whole run."""

    def make(backend="pip", *packages):
        folder = tmp_path / "-".join(["locks", backend, *packages])
        if folder.name not in _lock_texts:
            extras = [part for package in packages for part in ("--with", package)]
            path = Path(cli("lock", *toy_request(backend), *extras, "-o", folder, "--json").json["locks"][0]["path"])
            _lock_texts[folder.name] = path.relative_to(folder), path.read_bytes()
        name, content = _lock_texts[folder.name]
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
        server.requests.clear()
        return folder / name

    return make


@pytest.fixture(scope="session")
def driver(tmp_path_factory):
    if sys.platform != "linux":
        pytest.skip("builds the stand-in driver with cc")
    return standin.build(tmp_path_factory.mktemp("driver"))
