"""tfenv deletes or moves only what its records name, whatever fails and wherever the user's files lie."""

import configparser
import json
import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

import pytest
import toys
from conftest import installed, linux_only, output, python_in, site_packages, spawn, start, toy_request
from uv import find_uv_bin

ENV = Path("env")


def create(cli, lock, *more, code=0):
    return cli("create", "--lock", lock, "-p", ENV, "--json", *more, code=code)


def write(files):
    for path, text in files.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
    return files


def contents(folder):
    return {path: path.read_text() for path in folder.rglob("*") if path.is_file()}


def wait_for(condition, child):
    while not condition():
        assert child.poll() is None, child.communicate()
        time.sleep(0.01)


def paused_in_verification(lock, **options):
    """Starts a create, and returns once every file is in place and nothing is committed."""
    child = start("create", "--lock", lock, "-p", ENV, env={"TOY_TENSORFLOW": "hang"}, **options)
    assert any("Verifying" in line for line in child.stderr)
    return child


def test_files_anywhere_in_the_prefix_survive_updates_and_removal(cli, toy_lock, backend):
    create(cli, toy_lock(backend, "pandas"), "--no-verify")
    site = site_packages(ENV)
    names = ["train.py", "etc/lab.conf", "share/data/a.csv", "include/x.h", "bin/mine", "tfenv-meta/notes"]
    mine = write(dict.fromkeys([*(ENV / name for name in names), site / "mine.py", site / "pandas/patch.txt"], "mine"))
    untouched = (site / "numpy" / "__init__.py").stat().st_ino, ENV.stat().st_ino

    said = create(cli, toy_lock(backend, "tool"), "--no-verify")
    assert "Installing 1 package and removing 1 package" in said.err
    assert ((site / "numpy" / "__init__.py").stat().st_ino, ENV.stat().st_ino) == untouched
    assert "tool" in installed(ENV) and "pandas" not in installed(ENV)
    assert "train.py" in cli("remove", ENV).err
    assert contents(ENV) == mine


@linux_only
@pytest.mark.parametrize(("how", "code"), [("SIGKILL", -9), ("SIGHUP", 130), ("SIGTERM", 130)])
def test_a_file_written_during_a_first_build_that_is_stopped_stays(cli, toy_lock, backend, how, code):
    child = paused_in_verification(toy_lock(backend))
    mine = write({ENV / "train.py": "mine", ENV / "bin" / "mine": "mine"})
    subprocess.run(["kill", "-s", how[3:], str(child.pid)], check=True)
    assert child.wait(30) == code

    assert cli("envs", "--json").json["environments"] == []
    assert {path: text for path, text in contents(ENV).items() if path.name != "claim"} == mine
    create(cli, toy_lock(backend))
    cli("remove", ENV)
    assert contents(ENV) == mine


@linux_only
def test_a_second_user_waits_for_an_update_and_what_is_written_meanwhile_stays(
    cli, server, toy_lock, backend, tmp_path
):
    create(cli, toy_lock(backend), "--no-verify")
    gate = tmp_path / "gate"
    waits = f"import os, time\nwhile not os.path.exists({str(gate)!r}): time.sleep(0.01)\n"
    server.offer(toys.wheel("slow", "1.0", {"slow/__init__.py": waits}))
    update = start("create", "--lock", toy_lock(backend, "slow"), "-p", ENV)
    assert any("Verifying" in line for line in update.stderr)
    mine = write({ENV / "checkpoints" / "epoch-1": "mine"})

    other_user = {"TFENV_DATA_DIR": str(tmp_path / "their-data"), "TFENV_CACHE_DIR": str(tmp_path / "their-cache")}
    job = start("run", ENV, "--", "python", "-c", "import slow", env=other_user)
    assert "Waiting for another tfenv run" in job.stderr.readline()
    gate.touch()
    assert (update.wait(60), job.wait(60)) == (0, 0)
    cli("remove", ENV)
    assert contents(ENV) == mine


def test_the_current_folder_as_the_prefix_stays_with_its_gitignore(cli, toy_lock, backend, monkeypatch):
    locks = [toy_lock(backend), toy_lock(backend, "pandas")]
    ENV.mkdir()
    monkeypatch.chdir(ENV)
    folder = Path().stat().st_ino
    cli("create", "--lock", locks[0], "-p", ".", "--no-verify")
    Path(".gitignore").write_text("*.ckpt\n")
    cli("create", "--lock", locks[1], "-p", ".", "--no-verify")
    cli("create", *toy_request(backend, toys.OTHER_RELEASE), "-p", ".", "--no-verify", "--force")
    cli("remove", ".")
    assert contents(Path()) == {Path(".gitignore"): "*.ckpt\n"} and Path.cwd().stat().st_ino == folder


def test_an_update_that_fails_verification_leaves_the_working_environment(cli, server, toy_lock, backend):
    create(cli, toy_lock(backend, "pandas"))
    before = {path: path.read_bytes() for path in ENV.rglob("*") if path.is_file() and path.suffix != ".pyc"}
    server.offer(toys.wheel("faulty", "1.0", {"faulty/__init__.py": "raise RuntimeError('too new')"}))
    failed = create(cli, toy_lock(backend, "faulty"), code=6)
    assert (failed.cause, failed.json["changed"]) == ("import-failed", False) and "nothing was changed" in failed.err
    assert {path: path.read_bytes() for path in ENV.rglob("*") if path.is_file() and path.suffix != ".pyc"} == before
    assert cli("verify", ENV, "--json").json["status"] == "cpu-verified"


def test_a_file_of_the_users_in_a_packages_way_stops_the_change(cli, toy_lock, backend):
    create(cli, toy_lock(backend), "--no-verify")
    mine = write({site_packages(ENV) / "tool.py": "mine"})
    refused = create(cli, toy_lock(backend, "pandas", "tool"), "--no-verify", code=5)
    assert refused.cause == "files-in-the-way" and "tool.py" in refused.err
    assert [path.read_text() for path in mine] == ["mine"] and "pandas" not in installed(ENV)


def add_by_hand(tmp_path, backend):
    """An editable package, a `setup.py develop` one, an ordinary one, and on conda a conda package."""
    site = site_packages(ENV).absolute()
    output(
        find_uv_bin(), "pip", "install", "--python", python_in(ENV), "-e", toys.source_tree(tmp_path / "lab", "private")
    )
    (tmp_path / "matplotlib-1.0-py3-none-any.whl").write_bytes(toys.wheel("matplotlib", "1.0")[1])
    output(find_uv_bin(), "pip", "install", "--python", python_in(ENV), "matplotlib-1.0-py3-none-any.whl")
    old = tmp_path / "old"
    write({old / "legacy.py": "", site / "legacy.egg-link": f"{old}\n.", site / "easy-install.pth": f"{old}\n"})
    if backend == "conda":
        record = {"paths_data": {"paths": [{"_path": "bin/ffmpeg", "path_type": "hardlink"}]}}
        write({ENV / "bin/ffmpeg": "", ENV / "conda-meta/ffmpeg-6.0-0.json": json.dumps(record)})


def test_what_was_installed_by_hand_survives_an_update_and_a_repair(cli, toy_lock, backend, tmp_path):
    create(cli, toy_lock(backend), "--no-verify")
    add_by_hand(tmp_path, backend)
    settings = next(ENV.glob("pip.*"))
    settings.write_bytes(mine := settings.read_bytes() + b"# slow link\n[global]\ntimeout = 90\n")

    said = create(cli, toy_lock(backend, "pandas"), "--no-verify")
    assert "Keeping what was installed by hand" in said.err and "legacy, matplotlib, private" in said.err
    shutil.rmtree(site_packages(ENV) / "pandas")
    assert cli("doctor", ENV, "--fix", "--yes", "--json").json["undo"] == []
    output(python_in(ENV), "-c", "import legacy, matplotlib, pandas, private")
    assert settings.read_bytes() == mine and (ENV / "bin/ffmpeg").exists() == (backend == "conda")

    assert "dropping what was installed by hand" in create(cli, toy_lock(backend), "--no-verify", "--force").err
    assert not {"legacy", "matplotlib", "private"} & installed(ENV).keys()
    assert (tmp_path / "lab" / "private" / "__init__.py").exists() and (tmp_path / "old" / "legacy.py").exists()


@linux_only
def test_another_python_needs_force_to_drop_packages_and_then_leaves_nothing_of_the_old(cli, toy_lock, tmp_path):
    create(cli, toy_lock("conda"), "--no-verify")
    add_by_hand(tmp_path, "conda")
    refused = create(cli, toy_lock("pip"), "--no-verify", code=2)
    assert refused.cause == "would-drop-packages" and "ffmpeg, legacy, matplotlib, private" in refused.err
    create(cli, toy_lock("pip"), "--force")
    assert not (ENV / "conda-meta").exists()
    cli("remove", ENV)
    assert not ENV.exists()


def test_the_undo_of_a_repair_names_an_editable_package_by_its_folder(cli, toy_lock, backend, tmp_path):
    create(cli, toy_lock(backend, "pandas"), "--no-verify")
    fork = toys.source_tree(tmp_path / "fork", "pandas", "9.0")
    output(find_uv_bin(), "pip", "install", "--python", python_in(ENV), "-e", fork)
    (undo,) = cli("doctor", ENV, "--fix", "--yes", "--json").json["undo"]
    assert "-e " in undo and fork.as_uri() in undo and "pandas==" not in undo
    assert installed(ENV)["pandas"] == "1.0" and (fork / "pandas" / "__init__.py").exists()


@linux_only
@pytest.mark.parametrize("how", ["moved", "copied"])
def test_an_environment_at_a_new_path_is_relinked_and_leaves_the_originals_kernel(cli, toy_lock, backend, home, how):
    lock = toy_lock(backend, "ipykernel", "tool")
    kernel = Path(create(cli, lock, "--no-verify", "--kernel").json["kernel"])
    new = Path("elsewhere").absolute()
    shutil.copytree(ENV, new, symlinks=True) if how == "copied" else ENV.rename(new)
    assert "was built at" in cli("run", new, "--", "python", "-c", "").err
    assert cli("doctor", new, "--json", code=6).json["causes"][0]["cause"] == "lock-drift"

    made = cli("create", "--lock", lock, "-p", new, "--no-verify", "--json").json
    assert made["changed"] and output(new / "bin" / "tool") == ascii(str(new))
    assert output("bash", "-c", f"source {new}/bin/activate; echo $VIRTUAL_ENV") == str(new)
    assert str(ENV.absolute()) not in (new / "pip.conf").read_text()
    assert (made["kernel"] is None, kernel.exists()) == (how == "copied",) * 2
    cli("remove", new)
    assert [path.parent for path in home.rglob("kernel.json")] == ([kernel] if how == "copied" else [])


@linux_only
def test_removing_an_unrepaired_copy_leaves_the_originals_kernel(cli, toy_lock, backend):
    kernel = Path(create(cli, toy_lock(backend, "ipykernel"), "--no-verify", "--kernel").json["kernel"])
    shutil.copytree(ENV, "copy", symlinks=True)
    cli("remove", "copy")
    spec = json.loads((kernel / "kernel.json").read_text())
    assert spec["env"]["PATH"] == f"{ENV.absolute()}/bin:${{PATH}}" and not Path("copy").exists()


@pytest.mark.parametrize(
    "text",
    [
        b"# the lab's mirror\n[global]\nindex-url = https://me:secret@mirror.example/simple  \n; old\ntimeout=5",
        b"[install]\r\n# ours\r\nconstraint = /lab/limits.txt\r\n",
        b"[global]\nconstraint =\n    /lab/limits.txt\n\n[install]\nuser = false\n",
        "# \u65e5\u672c\u8a9e\n[install]\nuser = false".encode("shift-jis"),
    ],
    ids=["no section", "own constraint", "global constraint", "shift-jis"],
)
def test_wiring_and_its_undo_keep_every_byte_and_the_mode_of_pips_settings(cli, server, text):
    output(find_uv_bin(), "venv", "--python", sys.executable, ENV)
    wanted = [f"tensorflow-cpu=={toys.VERSION}", "numpy==3.0.0", "tensorboard"]
    output(
        find_uv_bin(), "pip", "install", "--python", python_in(ENV), "--default-index", f"{server.url}/simple", *wanted
    )
    settings = ENV / ("pip.ini" if os.name == "nt" else "pip.conf")
    settings.write_bytes(text)
    settings.chmod(0o600)
    mode = settings.stat().st_mode

    cli("doctor", ENV, "--fix", "--yes")
    parser = configparser.RawConfigParser()
    parser.read_string(settings.read_bytes().decode("latin-1"))
    limits = parser.get("install", "constraint", fallback=None) or parser.get("global", "constraint")
    assert "tfenv-meta/constraints.txt" in limits and ("/lab/limits.txt" in limits) == (b"/lab/" in text)
    assert settings.stat().st_mode == mode
    cli("wire", "--undo", ENV)
    assert (settings.read_bytes(), settings.stat().st_mode) == (text, mode)


@linux_only
def test_an_environment_that_a_command_runs_in_is_not_removed_unasked(cli, toy_lock, backend):
    create(cli, toy_lock(backend, "pandas"), "--no-verify")
    job = start("run", ENV, "--", "python", "-c", "print(flush=True); input()")
    job.stdout.readline()
    assert cli("remove", ENV, "--json", code=5).cause == "files-in-use"
    assert "a command is running" in create(cli, toy_lock(backend), "--no-verify").err
    job.communicate("\n")
    cli("remove", ENV)


@linux_only
def test_a_package_from_both_conda_and_pip_is_checked_twice(cli, server):
    server.conda.append(toys.conda_package("tzdata", "2026a", {"share/zoneinfo/UTC": "UTC"}))
    server.offer(toys.wheel("tzdata", "2026.1"))
    cli("create", *toy_request("conda"), "--conda", "tzdata", "--with", "tzdata", "-p", ENV, "--no-verify")
    for file in (site_packages(ENV) / "tzdata" / "__init__.py", ENV / "share/zoneinfo/UTC"):
        file.unlink()
        assert file.name in cli("doctor", ENV, "--json", code=6).json["causes"][0]["evidence"]
        cli("doctor", ENV, "--fix", "--yes")
        assert file.exists()


def test_a_receipt_with_any_field_of_the_wrong_type_is_damaged_not_a_bug(cli, toy_lock, backend):
    create(cli, toy_lock(backend), "--no-verify")
    path = ENV / "tfenv-meta" / "receipt.json"
    good = json.loads(path.read_text())
    harmed = [good | {key: [[1]]} for key in good if key != "tfenv"]
    harmed += [good | {"choice": good["choice"] | {key: 7}} for key in good["choice"]]
    harmed += [good | {"files": {"../../outside": ""}}, good | {"choice": good["choice"] | {"backend": "apt"}}, []]
    for receipt in harmed:
        path.write_text(json.dumps(receipt))
        assert cli("remove", ENV, "--json", code=2).cause == "receipt-damaged", receipt


@linux_only
def test_an_environment_that_cannot_be_written_to_can_still_be_used(cli, toy_lock, tmp_path):
    lock = toy_lock()
    create(cli, lock, "--no-verify")
    read_only = ["unshare", "--mount", "--map-root-user", "sh", "-c", 'mount --bind -o ro env env && exec "$@"', "sh"]
    if subprocess.run([*read_only, "true"], capture_output=True).returncode:
        pytest.skip("needs a mount namespace")
    assert (
        spawn("create", "--lock", lock, "-p", ENV, "--no-verify", "--json", before=read_only).json["changed"] is False
    )
    assert spawn("verify", ENV, "--json", before=read_only).json["status"] == "cpu-verified"
    refused = spawn("create", "--lock", toy_lock("pip", "pandas"), "-p", ENV, "--json", before=read_only, code=5)
    assert refused.cause == "filesystem-error" and "pandas" not in installed(ENV)
