"""`create` and the everyday commands, with toy packages and the real uv and py-rattler."""

import json
import os
import shutil
import sys
from pathlib import Path

import pytest
import toys
from conftest import linux_only, output, spawn, start, toy_request

from tfenv.install.layout import distributions


def create(cli, *arguments, code=0):
    return cli("create", "--no-verify", "--json", *arguments, code=code)


def site(made):
    return next(Path(made["prefix"]).glob("[lL]ib/**/site-packages"))


def versions(made):
    return {name: item.version for name, item in distributions([site(made)]).items()}


def test_it_builds_once_runs_and_removes(cli, server, backend):
    made = create(cli, *toy_request(backend), "--with", "pandas").json
    assert (made["changed"], made["name"], made["verification"]["status"]) == (True, f"tf-{toys.RELEASE}", "skipped")
    assert {"numpy": "2.1.0", "pandas": "1.0"}.items() <= versions(made).items()
    assert Path(made["lock"]).name == {"pip": "pylock.toml", "conda": "conda-lock.yml"}[backend]
    server.requests.clear()
    assert create(cli, *toy_request(backend), "--with", "Pandas").json["changed"] is False
    assert server.requests == []
    assert [item["prefix"] for item in cli("envs", "--json").json["environments"]] == [made["prefix"]]
    cli("cache", "clean")
    script = "import sys, tensorflow; sys.exit(7 if sys.argv[1:] == ['--json', 'a b'] else 1)"
    cli("run", made["name"], "--", "python", "-c", script, "--json", "a b", code=7)
    cli("remove", made["name"])
    assert list(Path(made["prefix"]).parent.iterdir()) == []
    assert cli("verify", made["name"], "--json", code=2).cause == "no-such-environment"


def test_a_package_that_asks_for_tensorflow_brings_no_second_copy(cli, server):
    assert "tensorflow" not in versions(create(cli, *toy_request(), "--with", "addon").json)


def test_a_package_with_no_wheel_is_built(cli, server):
    assert versions(create(cli, *toy_request(), "--with", "sourceonly").json)["sourceonly"] == "1.0"


def test_a_request_against_a_pin_fails_with_the_pins_reason(cli, server):
    failed = create(cli, *toy_request(), "--with", "numpy>=3", code=4)
    assert failed.cause == "solve-failed" and "compiled against NumPy 2" in failed.err


def test_another_release_needs_force(cli, toy_lock):
    create(cli, "--lock", toy_lock(), "-n", "work")
    other = [*toy_request(release=toys.OTHER_RELEASE), "-n", "work"]
    assert create(cli, *other, code=2).cause == "environment-exists"
    assert create(cli, *other, "--force").json["tensorflow"] == f"{toys.OTHER_RELEASE}.0"


@pytest.mark.parametrize("inside", ["thesis.tex", ".tfenv/version", "tfenv-meta/constraints.txt"])
def test_a_folder_that_tfenv_did_not_make_is_never_touched(cli, toy_lock, tmp_path, inside):
    file = tmp_path / "mine" / inside
    file.parent.mkdir(parents=True)
    file.write_text("work")
    assert create(cli, "--lock", toy_lock(), "-p", "mine", "--force", code=2).cause == "foreign-prefix"
    assert cli("remove", "mine", "--json", code=2).cause == "foreign-prefix"
    assert [path for path in (tmp_path / "mine").rglob("*") if path.is_file()] == [file]


def test_a_refusal_comes_before_any_download_or_write(cli, server, home):
    refused = create(cli, "--tf", "2.22", "--driver", "470.82", "--gpu", "7.5", "--platform", "linux-64", code=3)
    assert refused.cause == "driver-too-old"
    cli("plan", "--tf", "2.9", "--with", "pandas")
    assert (server.requests, list(home.iterdir())) == ([], [])


@pytest.mark.parametrize(
    ("mode", "cause"), [("crash", "native-crash"), ("hang", "verification-timeout"), ("numpy", "numpy-incompatible")]
)
def test_a_failed_check_names_its_stage_and_cause_and_keeps_the_environment(cli, toy_lock, monkeypatch, mode, cause):
    monkeypatch.setenv("TOY_TENSORFLOW", mode)
    failed = cli("create", "--lock", toy_lock(), "--verify-timeout", 3 if mode == "hang" else 60, "--json", code=6)
    assert (failed.cause, failed.json["verification"]["status"]) == (cause, "failed")
    assert "at the import check" in failed.err
    assert [item["status"] for item in cli("envs", "--json").json["environments"]] == ["failed"]


def test_the_wiring_waits_for_a_real_import_and_can_be_turned_off(cli, toy_lock):
    python = create(cli, "--lock", toy_lock()).json["interpreter"]
    script = (
        "import sys, importlib.util; importlib.util.find_spec('tensorflow')\n"
        "print('_tfenv_wiring' in sys.modules); import tensorflow; print('_tfenv_wiring' in sys.modules)"
    )
    assert output(python, "-c", script).split() == ["False", "True"]
    assert output(python, "-c", script, env=os.environ | {"TFENV_NO_HOOK": "1"}).split() == ["False", "False"]


def test_prune_keeps_only_what_environments_were_made_from(cli, toy_lock, home):
    create(cli, "--lock", toy_lock("pip", "pandas"), "-n", "gone")
    create(cli, "--lock", toy_lock(), "-n", "kept")
    cli("remove", "gone")
    (home / "cache" / "not-ours").write_text("")
    assert cli("cache", "prune", "--json").json["freed_bytes"] > 0
    names = {file.name.partition("-")[0] for file in (home / "cache").rglob("*.whl")}
    assert "numpy" in names and "pandas" not in names
    create(cli, "--lock", toy_lock(), "-n", "again", "--offline")
    cli("cache", "clean")
    assert create(cli, "--lock", toy_lock(), "-n", "third", "--offline", code=4).cause == "offline"
    assert (home / "cache" / "not-ours").exists()


@linux_only
@pytest.mark.parametrize("name", ["my env é", 'it\'s "$(touch pwned)"; `touch pwned` $HOME %s \\ #'])
def test_an_odd_path_stays_text_in_scripts_and_commands(cli, toy_lock, backend, tmp_path, name):
    prefix = tmp_path / name
    said = cli("create", "--lock", toy_lock(backend, "tool"), "-p", prefix, "--no-verify").out
    activate = next(line for line in said.splitlines() if "source " in line).split(maxsplit=1)[1]
    script = f'old=$PATH; {activate}; tool; echo "${{PS1@P}}" >/dev/null; deactivate; test "$PATH" = "$old"'
    assert output("bash", "-c", script) == ascii(str(prefix))
    assert not list(tmp_path.rglob("pwned"))


@pytest.mark.parametrize("name", ["../up", "a/b", "a\\b", "..", ".hidden", "", "-x", "nul", "a\nb", "x" * 300, "C:"])
def test_a_name_cannot_leave_its_folder(cli, name):
    assert create(cli, *toy_request(), f"--name={name}", code=2).cause == "bad-name"


@pytest.mark.parametrize(
    "text", ["--index-url=http://127.0.0.1", "-e .", "a\n--pre", "a @ hg+http://me:hunter2@127.0.0.1/a", "./a"]
)
def test_a_requirement_that_is_an_option_or_names_no_package_is_refused(cli, text):
    refused = create(cli, f"--with={text}", code=2)
    assert refused.cause == "bad-requirement" and "hunter2" not in refused.out + refused.err


def test_stray_settings_cannot_send_the_install_elsewhere_or_fake_a_pass(cli, server, backend, tmp_path, monkeypatch):
    elsewhere, fake = tmp_path / "elsewhere", tmp_path / "fake"
    (fake / "tensorflow").mkdir(parents=True)
    (fake / "tensorflow" / "__init__.py").write_text("open(__file__ + '.ran', 'w')")
    (tmp_path / "uv.toml").write_text(f"index-url = 'http://x.invalid'\n[pip]\ntarget = '{elsewhere}'\n")
    stray = [
        "UV_PYTHON",
        "UV_CACHE_DIR",
        "UV_OVERRIDE",
        "PIP_TARGET",
        "PYTHONHOME",
        "CONDA_PREFIX",
        "VIRTUAL_ENV",
        "RATTLER_CACHE_DIR",
    ]
    for name, value in {**dict.fromkeys(stray, elsewhere), "PYTHONPATH": fake, "TOY_TENSORFLOW": "numpy"}.items():
        monkeypatch.setenv(name, str(value))
    failed = cli("create", *toy_request(backend), "--json", code=6)
    assert failed.cause == "numpy-incompatible" and "tensorflow-cpu" in versions(failed.json)
    assert not elsewhere.exists() and not list(fake.rglob("*.ran"))


def test_doctor_finds_drift_and_fix_restores_the_lock(cli, toy_lock, backend):
    made = create(cli, "--lock", toy_lock(backend), "-n", "work").json
    assert cli("doctor", "work", "--json").json["causes"] == []
    edited = site(made) / "numpy" / "__init__.py"
    before, times = edited.read_text(), edited.stat()
    edited.write_text(before.replace("2.1", "9.9"))
    os.utime(edited, ns=(times.st_atime_ns, times.st_mtime_ns))  # Only a hash can tell now.
    shutil.rmtree(site(made) / "tensorboard")
    (cause,) = cli("doctor", "work", "--json", code=6).json["causes"]
    assert cause["cause"] == "lock-drift" and "is edited" in cause["evidence"] and "is missing" in cause["evidence"]
    assert cli("doctor", "work", "--fix", "--json", code=2).cause == "not-confirmed"
    assert edited.read_text() != before
    fixed = cli("doctor", "work", "--fix", "--yes", "--json").json
    assert (fixed["changed"], fixed["causes"], edited.read_text()) == (True, [], before)


def test_doctor_mends_a_foreign_environment_and_says_how_to_undo_it(cli, server, tmp_path):
    from uv import find_uv_bin

    python = tmp_path / "theirs" / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
    output(find_uv_bin(), "venv", "--python", sys.executable, "theirs")
    wanted = [f"tensorflow-cpu=={toys.VERSION}", "numpy==3.0.0", "tensorboard"]
    output(find_uv_bin(), "pip", "install", "--python", python, "--default-index", f"{server.url}/simple", *wanted)
    tree = sorted((tmp_path / "theirs").rglob("*"))
    assert [cause["cause"] for cause in cli("doctor", python, "--json", code=6).json["causes"]] == [
        "numpy-incompatible"
    ]
    assert sorted((tmp_path / "theirs").rglob("*")) == tree
    fixed = cli("doctor", "theirs", "--fix", "--yes", "--json").json
    assert fixed["steps"][0] == "replace numpy 3.0.0 with 2.1.0" and fixed["causes"] == []
    assert "numpy==3.0.0" in fixed["undo"][1]
    assert cli("wire", "theirs", "--json").json["changed"] is False
    cli("wire", "--undo", "theirs")
    assert not [path for path in (tmp_path / "theirs").rglob("*") if "tfenv" in path.name or path.stem == "pip"]


@linux_only
def test_the_wiring_shuts_out_the_user_site_and_doctor_names_a_shadowing_tensorflow(cli, toy_lock, home):
    made = create(cli, "--lock", toy_lock(), "-p", "env").json
    config = Path(made["prefix"], "pyvenv.cfg")
    config.write_text(config.read_text().replace("site-packages = false", "site-packages = true"))
    user = home / ".local" / "lib" / f"python{toys.PYTHON}" / "site-packages"
    user.mkdir(parents=True)
    (user / "only_user.py").touch()
    script = "import importlib.util; print(bool(importlib.util.find_spec('only_user')))"
    assert output(made["interpreter"], "-c", script) == "False"
    assert output(made["interpreter"], "-c", script, env=os.environ | {"TFENV_NO_HOOK": "1"}) == "True"
    (user / "tensorflow-2.9.0.dist-info").mkdir()
    found = spawn("doctor", "env", "--json", env={"PYTHONPATH": str(user)}, code=6).json
    assert "user-site-shadowing" in [cause["cause"] for cause in found["causes"]]


def test_an_environment_from_a_newer_tfenv_is_left_alone(cli, toy_lock):
    receipt = Path(create(cli, "--lock", toy_lock(), "-p", "env").json["prefix"], "tfenv-meta", "receipt.json")
    receipt.write_text(json.dumps({"format": 3}))
    assert create(cli, "--lock", toy_lock(), "-p", "env", "--force", code=2).cause == "format-too-new"
    assert "newer tfenv" in cli("envs").err


@linux_only
def test_run_passes_sigterm_on_to_the_command(cli, toy_lock):
    create(cli, "--lock", toy_lock(), "-n", "work")
    child = start("run", "work", "python", "-c", "import time; time.sleep(0.2); print(flush=True); time.sleep(60)")
    child.stdout.readline()
    child.terminate()
    assert child.wait(30) == 143
