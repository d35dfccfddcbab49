"""The team file, its locks, bundles, exports, and mirrors."""

import json
import os
import re
import shutil
import ssl
import sys
from dataclasses import replace
from pathlib import Path

import pytest
import toys
import trustme
from conftest import DATA, installed, linux_only, output, toy_request
from uv import find_uv_bin

from tfenv.env import receipt
from tfenv.exports import bundle
from tfenv.locks import files, fingerprints
from tfenv.locks.package import Package
from tfenv.project import lockset, search, team

EXAMPLES = Path(__file__).parents[2] / "examples"
LAB = """\
tf = "2.9"
packages = ["pandas", "matplotlib"]

[targets.lab]
driver = "470.82"
gpus = ["6.1", "7.5"]

[targets.laptop]
platform = "win-64"
driver = "536.25"
gpus = ["8.6"]
"""
TOY = f'tf = "{toys.RELEASE}"\npython = "{toys.PYTHON}"\ncpu = true\npackages = ["pandas"]\n'


def write_team(text):
    Path("tfenv.toml").write_text(text, encoding="utf-8")


def lock_bytes():
    return {path.as_posix(): path.read_bytes() for path in Path("lockfiles").rglob("*.*")}


def test_one_file_gives_stable_locks_for_both_platforms(cli, server):
    write_team(LAB)
    assert cli("lock", "--check", "--json", code=7).cause == "lock-out-of-date"
    cli("lock")
    first = lock_bytes()
    assert sorted(first) == ["lockfiles/linux-64/conda-lock.yml", "lockfiles/win-64/pylock.toml"]
    assert all(b"127.0.0.1" not in content and b"\r" not in content for content in first.values())
    server.offer(toys.wheel("pandas", "2.0"), toys.wheel("matplotlib", "2.0"))
    server.requests.clear()
    write_team(LAB.replace('"pandas", "matplotlib"', '"Matplotlib","pandas"').replace("targets.lab", "targets.renamed"))
    cli("lock", "--check")
    assert cli("lock", "--json").json["changed"] is False
    assert (lock_bytes(), server.requests) == (first, [])

    write_team(LAB.replace('"pandas"', '"pandas", "tool"'))
    cli("lock", "--check", code=7)
    assert cli("create", "--json", code=7).cause == "lock-out-of-date"
    assert re.findall(r"^  [+-] .*|.* -> .*", cli("lock").out, re.M) == ["  + tool 1.0"] * 2
    assert re.findall(r".* -> .*", cli("lock", "-P", "pandas").out) == ["  pandas 1.0 -> 2.0"] * 2
    assert cli("lock", "--upgrade").out.count("  matplotlib 1.0 -> 2.0") == 2
    assert "did you mean `pandas`" in cli("lock", "-P", "pands", code=2).err
    refused = cli("plan", "--platform", "linux-64", "--driver", "535", "--gpu", "9.0", "--json", code=3)
    assert refused.cause == "gpu-too-new" and "the lock cannot serve this machine" in refused.err
    assert cli("plan", "--platform", "osx-arm64", "--json", code=3).cause == "platform-unsupported"


def test_a_failed_solve_leaves_every_lock_as_it_was(cli, server):
    write_team(LAB)
    cli("lock")
    before = lock_bytes()
    write_team(LAB.replace('"pandas"', "\"nowhere; sys_platform == 'win32'\""))
    cli("lock", code=4)
    assert lock_bytes() == before


def test_create_installs_the_teams_lock_with_no_solve_and_follows_it(cli, server, backend):
    write_team(f'{TOY}backend = "{backend}"\nname = "lab"\n')
    cli("lock")
    server.offer(toys.wheel("pandas", "2.0"))
    made = [cli("create", "--no-verify", "--json", *place).json for place in ([], ["-p", "second"])]
    held = [installed(item["prefix"]) for item in made]
    assert made[0]["name"] == "lab" and held[0] == held[1] and held[0]["pandas"] == "1.0"
    write_team(f'{TOY}backend = "{backend}"\nname = "lab"\n'.replace(toys.RELEASE, toys.OTHER_RELEASE))
    cli("lock")
    updated = cli("create", "--no-verify", "--json").json
    assert (updated["changed"], updated["prefix"], updated["tensorflow"]) == (
        True,
        made[0]["prefix"],
        f"{toys.OTHER_RELEASE}.0",
    )


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
def test_a_team_file_reads_the_same_however_it_was_saved(encoding, tmp_path):
    write_team(LAB.replace("2.9", "2.10"))
    clean = team.read(tmp_path / "tfenv.toml")
    odd = "# caf\u00e9\n" + LAB.replace('tf = "2.9"', "TF=2.10").replace('"470.82"', "470.82").replace('"8.6"', "86")
    (tmp_path / "tfenv.toml").write_bytes(odd.replace("\n", "\r\n").encode(encoding))
    assert team.read(tmp_path / "tfenv.toml") == clean and clean.request.tf == "2.10"


def test_pyproject_and_target_files_serve_too(tmp_path):
    shutil.copy(DATA / "smi" / "windows.txt", tmp_path)
    (tmp_path / "pyproject.toml").write_text("[project]\nname = 'x' broken")
    assert search.team_file(tmp_path) is None
    (tmp_path / "pyproject.toml").write_text(
        '[tool.tfenv]\ntf = 2.10\n[tool.tfenv.targets.a]\nfile = "windows.txt"\ngpus = [8.6]\n'
    )
    found = team.read(search.team_file(tmp_path))
    assert (found.request.tf, found.targets[0].platform, found.targets[0].driver) == ("2.10", "win-64", "536.25")


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ('pakages = ["a"]', "did you mean `packages`?"),
        ('[targets.a]\ngpu = ["8.6"]', "did you mean `gpus`?"),
        ('[targets.a]\npackages = ["a"]', "move packages above"),
        ("[targets.a]\ndriver = 535.104.05", "in straight double quotes"),
        ("", "it is empty"),
        ("tf = true", "must be text"),
        ('cpu = "no"', "true or false"),
        ("targets = 3", "tables"),
        ("format = 2\nfuture = 1", "newer tfenv"),
        pytest.param("#" * 2**20 + "\n", "limit of 1 MiB", id="huge"),
        pytest.param("a = " + "[" * 5000, "not valid TOML", id="deep"),
    ],
)
def test_a_wrong_team_file_gets_a_clear_error(cli, text, said):
    write_team(text)
    assert said in cli("lock", code=2).err


@pytest.mark.parametrize(
    ("harm", "cause"),
    [
        (lambda text: re.sub(r'(format"?:? =? ?)1', r"\g<1>99", text), "format-too-new"),
        (lambda text: text.replace("2.1.0", "2.2.0"), "lock-damaged"),
        (lambda text: text[: len(text) * 2 // 3], "lock-damaged"),
        (lambda text: text.replace("numpy-2.1.0-py3", "../../numpy-2.1.0-py3"), "lock-damaged"),
        (lambda text: f"<<<<<<< HEAD\n{text}=======\n>>>>>>> theirs\n", "lock-conflict"),
        (lambda text: "", "lock-damaged"),
    ],
    ids=["newer", "edited", "cut", "escaping", "conflict", "empty"],
)
def test_a_harmed_lock_gets_a_clear_error(cli, toy_lock, backend, harm, cause):
    path = toy_lock(backend)
    path.write_text(harm(path.read_text()))
    assert cli("create", "--lock", path, "--json", code=2).cause == cause


def test_a_lock_checked_out_with_crlf_and_a_bom_reads_the_same(toy_lock, backend):
    path = toy_lock(backend)
    clean = files.read(path)
    path.write_bytes(path.read_text().replace("\n", "\r\n").encode("utf-8-sig"))
    assert files.read(path) == clean


@pytest.mark.parametrize("field", ["filename", "name", "subdir"])
@pytest.mark.parametrize("value", ["../x.whl", "/x.whl", "a\\..\\x.whl", "-r.whl", "C:x.whl"])
def test_a_lock_entry_cannot_name_another_folder(field, value):
    with pytest.raises(ValueError, match="not a plain name"):
        replace(files.read(DATA / "format-1" / "pylock.toml").packages[0], **{field: value})


def test_files_of_the_first_formats_still_open(tmp_path):
    old = DATA / "format-1"
    for name, count in (("pylock.toml", 54), ("conda-lock.yml", 71)):
        lock = files.read(old / name)
        assert (lock.choice.tensorflow, len(lock.packages)) == ("2.9.3", count)
        assert lockset.is_as_written(old / name)
    assert files.render(files.read(old / "pylock.toml"), old, absolute=False) == (old / "pylock.toml").read_text()
    assert receipt.read(old).content == files.read(old / "pylock.toml").content
    assert "pylock.toml" in bundle.entries(old)
    found = team.read(old / "tfenv.toml")
    assert fingerprints.of_inputs(found.request, found.targets) == (old / "inputs.txt").read_text().strip()


def test_a_bundle_installs_with_no_network_and_an_empty_cache(cli, server, toy_lock, backend, monkeypatch):
    filename, _, record = next(item for item in server.conda if item[0].startswith(f"python-{toys.PYTHON}."))
    facts = {key: record[key] for key in ("name", "version", "subdir", "sha256", "md5", "size")}
    toy = Package(manager="conda", channel="conda-forge", filename=filename, **facts)
    monkeypatch.setattr("tfenv.solve.pythons.packages", lambda *_: [toy])
    lock = toy_lock(backend, "sourceonly")
    cli("bundle", "--lock", lock, "-o", "usb")
    Path("usb/onboard.sh").touch()
    assert "`tfenv create --lock ./usb --offline`" in cli("bundle", "--lock", lock, "-o", "./usb").out
    assert Path("usb/onboard.sh").exists() and list(Path("usb").rglob(filename))
    assert cli("bundle", "--lock", lock, "-o", lock.parent, "--json", code=2).cause == "foreign-prefix"
    cli("cache", "clean")
    server.requests.clear()
    made = cli("create", "--lock", "usb", "--offline", "--no-verify", "--json")
    assert output(made.json["interpreter"], "-c", "import sourceonly, tensorflow; print(1)") == "1"
    assert server.requests == [] and "Building" not in made.err
    cli("cache", "clean")
    next(Path("usb").glob("numpy*")).write_text("damaged")
    assert cli("create", "--lock", "usb", "--offline", "-n", "other", "--json", code=4).cause == "hash-mismatch"


@linux_only
def test_a_channel_supplies_the_cuda_that_conda_forge_lacks(cli, server, tmp_path):
    request = ["lock", "--tf", "1.12", "--driver", "410.48", "--gpu", "6.1", "--json"]
    assert cli(*request, code=3).cause == "cuda-unavailable"
    old = [
        toys.conda_package(name, version, {f"lib/{name}": ""})
        for name, version in [("cudatoolkit", "9.0"), ("cudnn", "7.6.5")]
    ]
    server.offer(toys.wheel("tensorflow-gpu", "1.12.3", requires=["numpy"]))
    channel = toys.write_channel(tmp_path / "old cuda", old)
    lock = files.read(Path(cli(*request, "--channel", channel).json["locks"][0]["path"]))
    channels = {package.name: package.channel for package in lock.managed_by("conda")}
    assert (channels["cudnn"], channels["python"]) == (channel.as_uri(), "conda-forge")


def test_a_companys_certificate_is_needed_and_is_enough(cli, catalogue, toy_lock, monkeypatch, tmp_path):
    lock, authority = toy_lock(), trustme.CA()
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert("localhost").configure_cert(context)
    secure = toys.Server(*catalogue)
    secure.socket = context.wrap_socket(secure.socket, server_side=True)
    monkeypatch.delenv("REQUESTS_CA_BUNDLE", raising=False)
    monkeypatch.setenv("TFENV_INDEX_URL", f"https://localhost:{secure.server_port}/simple")
    with secure:
        assert cli("create", "--lock", lock, "--json", code=4).cause == "untrusted-certificate"
        authority.cert_pem.write_to_path(tmp_path / "company.pem")
        monkeypatch.setenv("PIP_CERT", str(tmp_path / "company.pem"))
        cli("create", *toy_request(), "--no-verify")
        monkeypatch.setenv("TFENV_INDEX_URL", f"https://127.0.0.1:{secure.server_port}/simple")
        cli("cache", "clean")
        assert cli("create", "--lock", lock, "-n", "other", "--json", code=4).cause == "untrusted-certificate"


def test_uv_installs_the_lock_and_pip_the_export(cli, server, monkeypatch):
    # With the toy server as the default index the lock is absolute, as it is with no mirror.
    monkeypatch.setattr("pypi_simple.PYPI_SIMPLE_ENDPOINT", f"{server.url}/simple/")
    path = cli("lock", *toy_request(), "--json").json["locks"][0]["path"]
    output(find_uv_bin(), "pip", "install", "--python", sys.executable, "--target", "by-uv", "-r", path)
    cli("export", "--lock", path, "--format", "requirements", "-o", "pins.txt")
    pip = [
        sys.executable,
        "-m",
        "pip",
        "--isolated",
        "--disable-pip-version-check",
        "install",
        "-i",
        f"{server.url}/simple",
    ]
    output(
        *pip,
        "--require-hashes",
        "--target",
        "by-pip",
        "-r",
        "pins.txt",
        env=os.environ | {"PIP_CONFIG_FILE": os.devnull},
    )
    by_uv, by_pip = (sorted(item.name for item in Path(name).glob("*.dist-info")) for name in ("by-uv", "by-pip"))
    assert by_uv == by_pip and len(by_uv) == len(files.read(Path(path)).packages)
    assert "numpy==2.1.0" in cli("export", "--lock", path, "--format", "environment").out
    cli("export", "--lock", path, "--format", "explicit", code=2)


@linux_only
def test_conda_lock_renders_the_lock_as_tfenv_exports_it(cli, toy_lock):
    path = toy_lock("conda")
    output(sys.executable, "-m", "conda_lock", "render", "--kind", "explicit", path)
    theirs, ours = Path("conda-linux-64.lock").read_text(), cli("export", "--lock", path, "--format", "explicit").out
    addresses = [sorted(line for line in text.splitlines() if line.startswith("http")) for text in (theirs, ours)]
    assert addresses[0] == addresses[1] and len(addresses[0]) == 2


@linux_only
def test_the_playbook_reports_changed_and_then_unchanged(cli, server, home, tmp_path):
    write_team(TOY)
    cli("lock")
    tools = Path(sys.executable).parent
    installed = home / ".local/share/tfenv-tool/bin/tfenv"  # as onboard.sh leaves it, and not on PATH
    installed.parent.mkdir(parents=True)
    installed.symlink_to(tools / "tfenv")
    values = {"tfenv_project": str(tmp_path), "tfenv_options": ["--no-verify"]}
    command = [tools / "ansible-playbook", "-i", "localhost,", "-c", "local", EXAMPLES / "ansible" / "playbook.yml"]
    runs = [
        output(
            *command,
            "-e",
            json.dumps(values | {"ansible_python_interpreter": sys.executable}),
            env=os.environ | {"LC_ALL": "C.UTF-8", "PATH": os.defpath},
        )
        for _ in range(2)
    ]
    assert [re.search(r"changed=(\d+)", run)[1] == "0" for run in runs] == [False, True]
    assert len(cli("envs", "--json").json["environments"]) == 1
