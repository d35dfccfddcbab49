"""Runs each guide from top to bottom, with the installed command and real TensorFlow.

A block whose first line is a comment with a file's name is saved as that file. In a `console` block, each shown line
must be in the command's output, in that order; `...` stands for any text, and a number for any number.
"""

import os
import re
import shutil
import subprocess
import sysconfig
from pathlib import Path

import pytest
from conftest import linux_only, output

from tfenv import paths

pytestmark = [pytest.mark.real, linux_only]
GUIDES = Path(__file__).parents[2] / "docs" / "guides"
GIT = {f"GIT_{who}_{what}": "toy@example.invalid" for who in ("AUTHOR", "COMMITTER") for what in ("NAME", "EMAIL")}


def blocks(page):
    return re.findall(r"(?ms)^```(\w+)\n(.*?)^```", page.read_text())


def pattern(shown):
    parts = [re.escape(part) for part in " ".join(shown.split()).split("...")]
    return re.sub(r"\d(?:\d|\\\.\d)*", lambda _: r"[\d.]+", ".*".join(parts))


def run(command, shown, folder, tmp_path):
    """Returns the folder that the command leaves the shell in."""
    variables = os.environ | GIT | {"PATH": f"{sysconfig.get_path('scripts')}:{os.environ['PATH']}"}
    variables.pop("VIRTUAL_ENV", None)
    variables |= {"UV_SYSTEM_CERTS": "1", "UV_CACHE_DIR": str(tmp_path / "uv")}
    script = f"{command}; code=$?; pwd > {tmp_path / 'folder'}; exit $code"
    pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    done = subprocess.run(["sh", "-c", script], cwd=folder, env=variables, text=True, **pipes)
    assert bool(done.returncode) == any(line.startswith("CONFLICT") for line in shown), f"{command}\n{done.stdout}"
    printed = (" ".join(line.split()) for line in done.stdout.splitlines())
    for line in shown:
        assert any(re.fullmatch(pattern(line), other) for other in printed), f"{command}\n{line}\n{done.stdout}"
    return Path((tmp_path / "folder").read_text().strip())


@pytest.mark.parametrize("page", sorted(GUIDES.glob("*.md")), ids=lambda page: page.stem)
def test_a_guides_commands_give_what_it_shows(page, tmp_path):
    folder = tmp_path / "work"
    folder.mkdir()
    commands = 0
    for kind, text in blocks(page):
        if name := re.match(r"# ([\w./-]+\.\w+)\n", text):
            paths.write(folder / name[1], text)
        for step in re.split(r"(?m)^\$ ", text)[1:] if kind == "console" else ():
            command, *shown = step.splitlines()
            folder = run(command, shown, folder, tmp_path)
            commands += 1
    assert commands > 1


def test_the_github_workflow_passes_actionlint(tmp_path):
    micromamba = shutil.which("micromamba") or pytest.skip("needs micromamba")
    output(
        micromamba, "create", "-y", "-r", tmp_path / "root", "-p", tmp_path / "lint", "-c", "conda-forge", "actionlint"
    )
    (workflow,) = [text for kind, text in blocks(GUIDES / "teams.md") if kind == "yaml"]
    Path("test.yml").write_text(workflow)
    assert output(tmp_path / "lint" / "bin" / "actionlint", "test.yml") == ""
