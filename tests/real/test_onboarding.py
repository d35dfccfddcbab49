"""The onboarding scripts, for a new user whose python3 is 3.9; and what installing tfenv itself needs."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from conftest import output
from uv import find_uv_bin

import tfenv
from tfenv import paths
from tfenv.net.client import Client

pytestmark = pytest.mark.real
CHECKOUT = Path(__file__).parents[2]


def slow(*values):
    return [pytest.param(value, marks=pytest.mark.slow) for value in values]


@pytest.mark.parametrize("python", ["3.10", *slow("3.11", "3.12", "3.13"), "3.14"])
@pytest.mark.parametrize("platform", ["x86_64-manylinux_2_17", *slow("windows", "macos")])
def test_tfenv_installs_from_wheels_alone(python, platform):
    solve = [find_uv_bin(), "pip", "compile", "--no-config", "--system-certs", "--default-index", Client().index]
    where = ["--python", sys.executable, "--python-version", python, "--python-platform", platform]
    assert "py-rattler==" in output(*solve, *where, "--only-binary", ":all:", CHECKOUT / "pyproject.toml")


@pytest.fixture(scope="module")
def micromamba():
    return shutil.which("micromamba") or pytest.skip("needs micromamba")


@pytest.fixture(scope="module")
def old_python(micromamba, tmp_path_factory):
    prefix = tmp_path_factory.mktemp("old") / "python"
    output(micromamba, "create", "-y", "-p", prefix, "--override-channels", "-c", "conda-forge", "python=3.9")
    yield prefix / "bin" / "python3.9"
    shutil.rmtree(prefix)


class NewUser:
    """Has the system's programs on PATH, but of its Pythons only one that is too old."""

    def __init__(self, folder, script, old_python):
        self.home, self.programs, self.project = folder / "new user", folder / "bin", folder / "our project"
        self.shell = ["bash"]
        self.tool = self.home / ".local/share/tfenv-tool"
        if script.endswith(".ps1"):
            self.shell = [shutil.which("pwsh") or pytest.skip("needs PowerShell"), "-NoProfile", "-File"]
            self.tool = self.home / "tfenv-tool"
        for made in (self.home, self.programs, self.project):
            made.mkdir()
        for program in Path("/usr/bin").iterdir():
            if not program.name.startswith(("python", "pip", "uv", "conda", "mamba", "micromamba", "tfenv")):
                (self.programs / program.name).symlink_to(program)
        (self.programs / "python3").symlink_to(old_python)
        self.script = shutil.copy(CHECKOUT / "examples" / script, self.project)
        hidden = ("XDG_", "CONDA_EXE", "MAMBA_", "PYENV", "VIRTUAL_ENV")
        self.env = {name: value for name, value in os.environ.items() if not name.startswith(hidden)}
        self.env |= {"HOME": str(self.home), "PATH": str(self.programs), "SHELL": "/bin/bash"}
        self.env |= {"TFENV_CACHE_DIR": str(paths.cache_dir()), "UV_PYTHON_DOWNLOADS": "never"}
        self.env |= {"POWERSHELL_TELEMETRY_OPTOUT": "1", "POWERSHELL_UPDATECHECK": "Off"}

    def onboard(self, *arguments, code=0):
        command = [*self.shell, self.script, *map(str, arguments)]
        done = subprocess.run(command, env=self.env, capture_output=True, text=True, input="")
        assert done.returncode == code, done.stdout + done.stderr
        return done.stdout + done.stderr


@pytest.fixture(params=["onboard.sh", "onboard.ps1"])
def user(request, tmp_path, old_python):
    return NewUser(tmp_path, request.param, old_python)


@pytest.mark.slow
def test_a_user_with_python_3_9_is_told_what_to_install_and_then_succeeds(user, old_python, micromamba):
    paths.write(user.project / "tfenv.toml", 'tf = "2.9"\ncpu = true\nprefix = ".venv"\n')
    tfenv.lock(project=user.project)
    output(old_python, "-m", "venv", user.tool)  # as an earlier, failed run left it
    assert "needs Python 3.10 or later" in user.onboard(CHECKOUT, code=1)

    (user.programs / "micromamba").symlink_to(micromamba)
    assert "cpu-verified" in user.onboard(CHECKOUT)
    assert tfenv.__version__ in output(user.home / ".local/bin/tfenv", "--version", env=user.env)
    again = user.onboard(CHECKOUT)
    assert "Fetching" not in again and "Adding" not in again and "another program" not in again
    if user.shell == ["bash"]:
        found = output("bash", "-c", ". ~/.profile; command -v tfenv", env=user.env)
        assert found == str(user.home / ".local/bin/tfenv")


@pytest.mark.slow
def test_what_is_not_the_scripts_own_is_left_alone(user):
    assert "give the folder" in user.onboard("tfenv", code=1)
    (user.programs / f"python3.{sys.version_info.minor}").symlink_to(sys._base_executable)
    paths.write(user.tool / "notes.txt", "mine")
    assert "is in the way" in user.onboard(CHECKOUT, code=1)
    (user.tool / "notes.txt").unlink()
    paths.write(user.home / ".local/bin/tfenv", "Terraform's")
    assert "is another program" in user.onboard(CHECKOUT, "--help")
    assert (user.home / ".local/bin/tfenv").read_text() == "Terraform's"
