"""Each set-up of a company's network, on both backends, beside the real pip, uv and micromamba."""

import shutil
import subprocess
import sys

import pytest
from conftest import isolate
from net.test_client import lock_then_download
from network_set_ups import SET_UPS
from toy_networks import Network
from uv import find_uv_bin

pytestmark = [pytest.mark.real, pytest.mark.slow]


@pytest.fixture(params=SET_UPS)
def net(request, catalogue, tmp_path, monkeypatch):
    with Network(catalogue, isolate(tmp_path, monkeypatch), monkeypatch) as network:
        network.set_up = SET_UPS[request.param]
        network.set_up(network)
        yield network.start()


def test_tfenv_gets_through(cli, net, backend):
    lock_then_download(cli, net, backend)


def test_the_other_tools_get_through_where_the_set_up_says(net, tmp_path):
    """This keeps the set-ups honest: they are what those tools read, not only what tfenv does."""
    micromamba = shutil.which("micromamba") or pytest.skip("needs micromamba")
    net.set(UV_HTTP_RETRIES=0, PIP_RETRIES=0, MAMBA_ROOT_PREFIX=tmp_path / "mamba", MAMBA_REMOTE_MAX_RETRIES=0)
    net.set(PIP_DISABLE_PIP_VERSION_CHECK=1, PIP_NO_INPUT=1)
    commands = {
        "pip": [sys.executable, "-m", "pip", "download", "--no-cache-dir", "pandas"],
        "uv": [find_uv_bin(), "pip", "install", "--no-cache", "--python", sys.executable, "--target", "uv", "pandas"],
        "micromamba": [micromamba, "create", "-y", "-p", tmp_path / "env", "-c", "conda-forge", "cudnn"],
    }
    runs = {tool: subprocess.run(command, capture_output=True, input=b"") for tool, command in commands.items()}
    assert {tool for tool, run in runs.items() if not run.returncode} == net.set_up.tools
