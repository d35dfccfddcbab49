"""Container recipes, and the folder that goes with them. `real/test_container.py` builds one."""

import json
import re
import shutil
import sys
from pathlib import Path

import pytest
import shipped
import toys
from conftest import installed, linux_only, output
from creation.test_projects import TOY
from uv import find_uv_bin

import tfenv
from tfenv import paths
from tfenv.exports import containers

pytestmark = linux_only
TEAM = f"""\
tf = "{toys.RELEASE}"
python = "{toys.PYTHON}"
cpu = true
packages = ["pandas", "-e ./mine"]
imports = ["train"]

[groups]
dev = ["tool"]
"""


def run_steps(dockerfile):
    text = dockerfile.replace("\\\n", "")
    return re.findall(r"^RUN (?:--mount\S+ )*(.*)", text, re.M)


def test_the_install_step_needs_only_what_the_export_wrote(cli, server, tmp_path, monkeypatch):
    project, root = tmp_path / "project", tmp_path / "root"
    for name, text in toys.source_files("mine", "1.0").items():
        paths.write(project / "mine" / name, text)
    (project / "tfenv.toml").write_text(TEAM)
    monkeypatch.chdir(project)
    cli("lock")
    cli("export", "--format", "dockerfile", "--group", "dev", "-o", "images/my $image")
    recipe = Path("images/my $image").read_text()
    folder = re.search(r"^COPY (\S+) /opt/tfenv/lock$", recipe, re.M)[1]
    shutil.copytree(Path("images", folder), root / "opt/tfenv/lock")
    monkeypatch.chdir(root)
    shutil.rmtree(project)

    wheel = next(root.rglob("tfenv-*.whl"))
    output(find_uv_bin(), "pip", "install", "--no-deps", "--python", sys.executable, "--target", "tool", wheel)
    monkeypatch.setenv("PYTHONPATH", str(root / "tool"))
    monkeypatch.setenv("PATH", str(root / "tool" / "bin"), prepend=":")
    assert output(sys.executable, "-c", "import tfenv; print(tfenv.__file__)").startswith(str(root))
    said = output("sh", "-c", run_steps(recipe)[-1].replace("/opt/", f"{root}/opt/"))
    assert "cpu-verified" in said and {"mine", "pandas", "tool"} <= installed(root / "opt/tf").keys()
    assert not (root / "opt/tfenv/cache").exists()


@pytest.mark.parametrize("form", ["dockerfile", "apptainer"])
def test_a_recipe_is_valid_shell_and_the_same_each_time(cli, toy_lock, form):
    lock = toy_lock()
    recipe = cli("export", "--lock", lock, "--format", form, "--base", "registry.example/slim:1").out
    first = {path: path.read_bytes() for path in Path("container.tfenv").rglob("*.*")}
    assert tfenv.export(form, lock=lock, base="registry.example/slim:1") == recipe
    assert {path: path.read_bytes() for path in first} == first
    assert len(json.loads(first[Path("container.tfenv/tfenv-bundle.json")])["files"]) == 2
    assert re.search(r"^(FROM \S+|From:) registry.example/slim:1$", recipe, re.M)
    scripts = run_steps(recipe) or re.findall(r"^%(?:post|environment|runscript)\n((?: .*\n)+)", recipe, re.M)
    assert len(scripts) == 3
    for script in scripts:
        output("sh", "-n", "-c", script)


def test_a_variable_in_the_lock_reaches_the_build_as_a_secret(cli, server, lab, tmp_path, monkeypatch):
    secrets = tmp_path / "secrets"
    paths.write(secrets / "LAB_PORT", str(lab.server_port))
    Path("tfenv.toml").write_text(TOY + 'packages = ["pandas"]\nindexes = ["http://127.0.0.1:${LAB_PORT}/simple"]\n')
    with monkeypatch.context() as exporting:
        exporting.setenv("LAB_PORT", str(lab.server_port))
        cli("lock")
        recipe = cli("export", "--format", "dockerfile").out
    assert "--mount=type=secret,id=LAB_PORT," in recipe
    assert f":{lab.server_port}" not in recipe
    shutil.copytree("container.tfenv", "opt/tfenv/lock")
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=":")
    step = run_steps(recipe)[-1].replace("/opt/", f"{tmp_path}/opt/").replace("/run/secrets", str(secrets))
    output("sh", "-c", step)
    assert installed("opt/tf")["pandas"] == "0.9+lab"


def test_a_wrong_export_is_refused_and_writes_nothing(cli, toy_lock):
    export = ["export", "--lock", toy_lock(), "--format"]
    assert "cannot be a base image" in cli(*export, "dockerfile", "--base", "slim\nRUN true", code=2).err
    assert "only for" in cli(*export, "requirements", "--base", "slim", code=2).err
    assert "did you mean `dockerfile`" in cli(*export, "docker", code=2).err
    Path("Dockerfile.tfenv").mkdir()
    Path("Dockerfile.tfenv/notes.txt").touch()
    assert cli(*export, "dockerfile", "-o", "Dockerfile", "--json", code=2).cause == "foreign-prefix"
    windows = paths.shipped("lockfiles") / "2.10" / "win-64" / "pip-11.8-cudnn8.9"
    assert "runs Linux" in cli("export", "--lock", windows, "--format", "apptainer", code=3).err
    assert not Path("Dockerfile").exists() and not Path("container.tfenv").exists()
    cli(*export, "dockerfile", "-o", "Dockerfile", "--force")
    assert Path("Dockerfile.tfenv/notes.txt").exists()


def test_an_image_with_cuda_looks_for_the_driver_where_gke_mounts_it():
    lock = shipped.lock("2.9/linux-64/pip-11.8-cudnn8.6")
    recipe = containers.Container(form="dockerfile", lock=lock, base="debian", folder="lock").render()
    settings = re.search(r"^ENV (.*)", recipe, re.M)[1]
    script = f'{settings}; echo "$LD_LIBRARY_PATH"'
    assert output("/bin/sh", "-c", script, env={}) == "/usr/local/nvidia/lib64"
    assert output("/bin/sh", "-c", script, env={"LD_LIBRARY_PATH": "/base"}) == "/base:/usr/local/nvidia/lib64"
    assert "BuildKit" in recipe
