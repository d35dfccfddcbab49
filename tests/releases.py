"""Earlier releases of tfenv, from the repository's history, to make the files that their users have."""

import shutil
import subprocess
from pathlib import Path

import pytest


def source_of(commit, folder):
    command = ["git", "-C", Path(__file__).parents[1], "archive", commit]
    archive = subprocess.run(command, capture_output=True) if shutil.which("git") else None
    if archive is None or archive.returncode:
        pytest.skip("needs the repository's history")
    subprocess.run(["tar", "-x", "-C", folder], input=archive.stdout, check=True)
    return folder
