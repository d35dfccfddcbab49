"""Earlier releases of tfenv, from the repository's history, to make the files that their users have."""

import shutil
import subprocess
from pathlib import Path

import pytest
from conftest import spawn

FIRST_RELEASE = "85a27ed"
SECOND_RELEASE = "5fcf118"


def command_of(commit, tmp_path_factory):
    """A function that runs a command of that release itself."""
    folder = tmp_path_factory.getbasetemp() / f"release-{commit}"
    if not folder.exists():
        _unpack(commit, folder)
    return lambda *arguments: spawn(*arguments, env={"PYTHONPATH": str(folder)})


def _unpack(commit, folder):
    command = ["git", "-C", Path(__file__).parents[1], "archive", commit]
    archive = subprocess.run(command, capture_output=True) if shutil.which("git") else None
    if archive is None or archive.returncode:
        pytest.skip("needs the repository's history")
    folder.mkdir()
    subprocess.run(["tar", "-x", "-C", folder], input=archive.stdout, check=True)
