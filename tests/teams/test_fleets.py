"""Teams whose machines need several locks: dividing them, picking one, and keeping the locks fit to share."""

import re
import shutil
import sys
from dataclasses import replace
from pathlib import Path

import pytest
import toys
from conftest import installed, linux_only, output
from hypothesis import given, settings
from hypothesis import strategies as st

import tfenv
from tfenv.locks import files
from tfenv.locks.model import Lock
from tfenv.locks.package import Package
from tfenv.project import team as teams
from tfenv.project.lockset import Stored
from tfenv.resolve import fleet
from tfenv.resolve.plan import Plan
from tfenv.resolve.resolver import choose
from tfenv.target.model import Fault, Gpu, Target
from tfenv.teams import picking
from tfenv.teams.grouping import Grouper

PASCAL = '[targets.pascal]\ngpus = ["GTX 1080"]\ndriver = "535.104.05"\n'
CLUSTER = '[targets.cluster]\ngpus = ["A100"]\ndriver = "535.104.05"\n'
BLACKWELL = '[targets.blackwell]\ngpus = ["RTX 5090"]\ndriver = "580.65.06"\n'
LAPTOP = '[targets.laptop]\nplatform = "win-64"\ngpus = ["RTX 3060"]\ndriver = "536.25"\n'
CI = "[targets.ci]\ncpu = true\n"
# Toy packages exist for 2.9 on a GPU, and for two later releases on the CPU.
TOY_LAB = 'tf = "2.9"\nprefix = ".venv"\npackages = ["pandas"]\n' + CLUSTER
TOY_CI = f'{CI}tf = "{toys.RELEASE}"\npython = "{toys.PYTHON}"\n'
TOY_CPU = f'tf = "{toys.RELEASE}"\npython = "{toys.PYTHON}"\ncpu = true\nprefix = ".venv"\npackages = ["pandas"]\n'


def write_team(text):
    Path("tfenv.toml").write_text(text, encoding="utf-8")


def lock_bytes():
    return {path.parent.name: path.read_bytes() for path in Path("lockfiles").rglob("*.*")}


def machine(driver=None, *capabilities, **more):
    return Target(platform="linux-64", driver=driver, gpus=tuple(Gpu(capability=item) for item in capabilities), **more)


def arranged(text):
    team = teams.parse(Path("tfenv.toml").absolute(), text)
    stored = {platform: [] for platform in fleet.by_platform(team.machines)}
    options = {"may_divide": True, "fresh": False, "solving": False, "keeps_tensorflow": True}
    return Grouper(folder=team.locks, stored=stored, narrowed=lambda request: request, **options).slots(team.machines)


def unsolved_locks(text):
    """The team's locks, with their choices and no packages."""
    return [
        Stored(
            path=slot.folder / "pylock.toml",
            lock=Lock(choice=slot.plan.choice, packages=(), targets=slot.targets),
            machines=slot.machines,
        )
        for slot in arranged(text)
    ]


def test_a_new_gpu_gets_its_own_lock_and_the_others_keep_their_cuda():
    slots = arranged('tf = "2.22"\n' + CI + PASCAL + BLACKWELL + CLUSTER + LAPTOP + 'tf = "2.10"\n')
    found = {slot.folder.name: ([item.name for item in slot.machines], slot.plan.choice.cuda) for slot in slots}
    assert found == {
        "linux-64": (["pascal", "cluster"], "12.5"),
        "linux-64-ci": (["ci"], None),
        "linux-64-blackwell": (["blackwell"], "12.8"),
        "win-64": (["laptop"], "11.8"),
    }


def test_machines_share_a_lock_when_that_costs_neither_anything():
    old = '[targets.old]\ngpus = ["7.5"]\ndriver = "470.82"\n'
    assert [slot.plan.choice.cuda for slot in arranged('tf = "2.9"\n' + old + CLUSTER)] == ["11.2"]
    assert [slot.plan.choice.release for slot in arranged("packages = []\n" + old + CLUSTER)] == ["2.14", "2.22"]


HARDWARE = st.tuples(
    st.sampled_from(["470.82", "525.60.13", "535.104.05", "560", "580.65.06"]),
    st.sampled_from(["3.5", "5.0", "6.1", "7.5", "8.0", "8.9", "9.0", "12.0"]),
)


@settings(max_examples=40)
@given(
    st.sampled_from(["latest", "2.9", "2.15", "2.18", "2.21"]), st.lists(HARDWARE, min_size=2, max_size=6, unique=True)
)
def test_no_machine_is_worse_off_and_each_picks_the_lock_that_was_made_for_it(release, hardware):
    request = tfenv.Request(tf=release)
    alone = {pair: plan for pair in hardware if isinstance(plan := choose(request, [machine(*pair)]), Plan)}
    tables = [f'[targets."{driver} {gpu}"]\ndriver = "{driver}"\ngpus = ["{gpu}"]\n' for driver, gpu in alone]
    if not tables:
        return
    locks = unsolved_locks(f'tf = "{release}"\n' + "".join(tables))
    assert len(locks) <= len({plan.choice for plan in alone.values()}) and locks[0].folder.name == "linux-64"
    for pair, own in alone.items():
        picked = picking.pick(locks, [machine(*pair)], allow_unsupported=False).stored
        assert " ".join(pair) in [item.name for item in picked.machines]
        got = picking.Picked(picked).plan([machine(*pair)], False)
        assert got.choice.tensorflow == own.choice.tensorflow
        worst = [max((item.severity for item in plan.warnings), default=0) for plan in (got, own)]
        assert worst[0] <= worst[1]


@pytest.mark.parametrize(
    ("here", "folder"),
    [
        (machine(), "linux-64-ci"),
        (machine("550", "8.0"), "linux-64"),
        (machine("580", "8.6"), "linux-64"),
        (machine("580", "10.0"), "linux-64-blackwell"),
        (machine("470", "3.0"), "linux-64-kepler"),
        (machine("535"), "linux-64"),
        (machine("580", hidden_gpus=(Gpu(capability="12.0"),)), "linux-64-blackwell"),
        # None of these may slide onto the CPU in silence.
        (machine("470", "8.0"), "linux-64"),
        (machine(nvidia_card=True), "linux-64"),
        (machine(fault=Fault(cause="driver-not-loaded", message="broken")), "linux-64"),
    ],
)
def test_a_machine_that_the_team_file_does_not_list_gets_the_lock_that_suits_it(here, folder):
    kepler = '[targets.kepler]\ngpus = ["3.0"]\ncpu = true\npython = "3.10"\n'
    locks = unsolved_locks('tf = "2.15"\n' + CLUSTER + BLACKWELL + 'tf = "2.21"\n' + CI + kepler)
    assert picking.pick(locks, [here], allow_unsupported=False).stored.folder.name == folder


def test_a_login_node_keeps_the_gpu_environment_that_it_shares():
    locks = unsolved_locks('tf = "2.15"\n' + CLUSTER + CI)
    assert picking.pick(locks, [machine()], allow_unsupported=False, installed=locks[0].folder).stored is locks[0]


def test_the_error_names_every_unserved_machine_with_a_line_that_mends_it(cli):
    mac = '[targets."Ana\'s Mac"]\nplatform = "osx-64"\n'
    text = 'tf = "2.18"\npython = "3.12"\n' + CLUSTER + BLACKWELL + LAPTOP + mac
    write_team(text)
    error = cli("lock", "--json", code=3).json["error"]
    assert error["message"] == "3 targets cannot be served: blackwell, laptop, Ana's Mac"
    assert "no release works" not in str(error)
    mends = [match for hint in error["hints"] if (match := re.fullmatch(r"[^:]+: set (.*) under (.*)", hint))]
    for match in mends:
        text = text.replace(match[2], match[2] + "\n" + match[1].replace(" and ", "\n"))
    assert len(mends) == 3 and len(arranged(text)) == 4


def test_options_that_no_release_serves_together_point_to_a_team_file():
    with pytest.raises(tfenv.IncompatibleError) as raised:
        tfenv.plan(tfenv.Request(), [machine("470.82", "6.1", name="old"), machine("580", "12.0", name="new")])
    assert "team file" in str(raised.value.hints) and "this driver" not in str(raised.value.hints)


@pytest.mark.parametrize(
    ("line", "said"),
    [('tf = "soon"', "line 3"), ('cpu = "yes"', "true or false"), ('backend = "pip"', "ffmpeg is a conda package")],
)
def test_a_wrong_setting_of_a_target_gets_a_clear_error(cli, line, said):
    write_team(f'conda = ["ffmpeg"]\n[targets.a]\n{line}\n')
    assert said in cli("lock", code=2).err


def test_targets_join_and_leave_without_changing_a_byte_of_the_others_locks(cli, server):
    write_team(TOY_LAB)
    cli("lock")
    first = lock_bytes()
    server.offer(toys.wheel("pandas", "2.0"))
    write_team(TOY_LAB + TOY_CI + LAPTOP)
    cli("lock", "--check", code=7)
    assert re.search(rf"^ci +- +- +linux-64-ci +{toys.RELEASE}", cli("lock").out, re.M)
    assert lock_bytes()["linux-64"] == first["linux-64"] and len(lock_bytes()) == 3
    assert not any(b"pandas-2.0" in content for content in lock_bytes().values())
    cli("lock", "--check")

    server.requests.clear()
    shutil.copytree("lockfiles/linux-64-ci", "lockfiles/linux-64-kept")
    write_team(TOY_LAB + TOY_CI.replace("targets.ci", 'targets."../Night Build"'))
    assert "win-64 is for no target" in cli("lock", "--check", code=7).err
    removed = cli("lock", "--json").json["removed"]
    assert [Path(path).parent.name for path in removed] == ["linux-64-ci", "win-64"] and server.requests == []
    assert sorted(item.name for item in Path("lockfiles").iterdir()) == [
        "linux-64",
        "linux-64-kept",
        "linux-64-night-build",
    ]

    Path("lockfiles/linux-64-night-build/pylock.toml").write_text("")
    cli("lock", code=2)
    cli("lock", "--upgrade")
    write_team('packages = ["pandas"]\n' + TOY_CI)
    cli("lock")
    assert sorted(lock_bytes()) == ["linux-64", "linux-64-kept"]
    assert files.read(Path("lockfiles/linux-64/pylock.toml")).choice.cuda is None


def test_a_team_file_with_no_targets_keeps_the_locks_of_other_peoples_platforms(cli, server):
    write_team(TOY_CPU + '[targets.mac]\nplatform = "osx-arm64"\n')
    server.offer(toys.tensorflow("tensorflow", toys.VERSION))
    cli("lock")
    write_team(TOY_CPU)
    cli("lock")
    cli("lock", "--check")
    assert len(lock_bytes()) == 2


def test_a_shared_lock_that_is_up_to_date_is_not_divided(cli, server, monkeypatch):
    write_team(
        TOY_LAB + '[targets.old]\ngpus = ["7.5"]\ndriver = "470.82"\n[targets.ada]\ngpus = ["8.9"]\ndriver = "535"\n'
    )
    with monkeypatch.context() as earlier:
        earlier.setattr("tfenv.resolve.fleet.is_worse_off", lambda *_: False)
        cli("lock")
    first = lock_bytes()
    monkeypatch.setattr("tfenv.resolve.fleet.is_worse_off", lambda *_: True)
    assert cli("lock", "--json").json["changed"] is False and lock_bytes() == first and len(first) == 1
    cli("lock", "--upgrade")
    assert len(lock_bytes()) == 2


@linux_only
def test_each_command_takes_the_right_one_of_several_locks(cli, server, toy_python, monkeypatch):
    write_team(TOY_LAB + TOY_CI)
    cli("lock")
    made = cli("create", "--no-verify", "--json")
    assert made.json["cuda"] is None and "linux-64-ci, because no NVIDIA driver" in made.err
    assert [item["changes"][0]["name"] for item in cli("add", "tool", "--no-verify", "--json").json["locks"]] == [
        "tool"
    ] * 2
    assert {"tool", "tensorflow-cpu"} <= installed(".venv").keys()
    cli("drop", "tool", "--no-verify")
    assert not any(b"tool-1.0" in content for content in lock_bytes().values())

    Path("cluster").mkdir()
    for words in (["--target", "cluster"], ["--driver", "535", "--gpu", "8.0"], ["--lock", ".", "--driver", "535"]):
        assert cli("plan", *words, "--json").json["cuda"] == "11.8"
    assert "did you mean `cluster`" in cli("plan", "--target", "clutser", code=2).err
    assert "pass --cpu" in cli("plan", "--driver", "418", "--gpu", "7.5", code=3).err
    on_cpu = cli("plan", "--cpu", "--target", "cluster", "--json").json
    assert (on_cpu["cuda"], on_cpu["locked"]) == (None, True)

    assert "nvidia-" in cli("export", "--format", "requirements").out
    for words in (["--cpu"], ["--target", "ci"], ["--lock", "lockfiles/linux-64-ci"]):
        assert "tensorflow-cpu" in cli("export", "--format", "requirements", *words).out
    assert [cli("bundle", "-o", "usb", *words, "--json").json["cuda"] for words in ([], ["--cpu"])] == ["11.8", None]


def test_a_colleague_behind_a_mirror_keeps_the_addresses_and_the_next_lock_completes_them(cli, server, monkeypatch):
    def addresses():
        return {item.name: item.url for item in files.read(next(Path("lockfiles").glob("*/*.toml"))).packages}

    write_team(TOY_CPU)
    with monkeypatch.context() as public:
        public.setattr("pypi_simple.PYPI_SIMPLE_ENDPOINT", f"{server.url}/simple/")
        assert "other tools" not in cli("lock").err
    first = addresses()
    write_team(TOY_CPU.replace('"pandas"', '"pandas", "tool"'))
    assert "no address for tool\n" in cli("lock").err
    assert all(first.values()) and addresses() == first | {"tool": None}
    cli("lock", "--upgrade")
    assert addresses() == first | {"tool": None}

    monkeypatch.setattr("pypi_simple.PYPI_SIMPLE_ENDPOINT", f"{server.url}/simple/")
    assert [cli("lock", "--json").json["changed"] for _ in range(2)] == [True, False]
    assert addresses() == first | {"tool": f"{server.url}/files/tool-1.0-py3-none-any.whl"}


def python_build(server, number):
    """A conda package of this Python, as its own build."""
    real = Path(sys._base_executable).resolve()
    start = f'#!/bin/sh\nexec "{real}" "$@"\n'
    package = toys.conda_package("python", f"{toys.PYTHON}.{number}", {"bin/python": start}, build="0_cpython")
    server.conda.append(package)
    facts = {key: package[2][key] for key in ("name", "version", "subdir", "sha256", "md5", "size")}
    return Package(manager="conda", channel="conda-forge", filename=package[0], **facts)


@linux_only
def test_a_pip_lock_keeps_its_build_of_python_until_an_upgrade(cli, server, home, monkeypatch):
    first, second = python_build(server, 1), python_build(server, 2)
    monkeypatch.setattr("tfenv.solve.pythons.current_build", lambda *_: [first])
    write_team(TOY_CPU)
    cli("lock")
    monkeypatch.setattr("tfenv.solve.pythons.current_build", lambda *_: [second])
    cli("add", "tool", "--no-verify")
    path = Path("lockfiles/linux-64/pylock.toml")
    assert files.read(path).base_python == (first,)
    assert [item.stem for item in home.glob("data/pythons/*/conda-meta/*.json")] == [first.stem]

    cli("lock", "-P", "python")
    assert cli("create", "--no-verify", "--json").json["changed"] is True
    assert sorted(item.stem for item in home.glob("data/pythons/*/conda-meta/*.json")) == [first.stem, second.stem]
    assert cli("create", "--no-verify", "--json").json["changed"] is False

    gone = replace(second, version=f"{toys.PYTHON}.3", filename=second.filename.replace(".2-", ".3-"))
    files.write(replace(files.read(path), base_python=(gone,)), path.parent, absolute=True)
    assert f"not the lock's Python {toys.PYTHON}.3" in cli("create", "--no-verify", "-p", "other").err
    assert output("other/bin/python", "-c", "import pandas; print(1)") == "1"


@linux_only
def test_doctor_sends_an_environment_of_another_machine_to_this_ones_lock(cli, server, monkeypatch):
    kepler = f'[targets.kepler]\ngpus = ["3.0"]\ncpu = true\ntf = "{toys.RELEASE}"\n'
    write_team(TOY_LAB.replace("packages", f'python = "{toys.PYTHON}"\npackages').replace("2.9", "2.14") + kepler)
    server.offer(toys.tensorflow("tensorflow", "2.14.1"))
    cli("lock")
    assert cli("create", "--target", "cluster", "--no-verify", "--json").json["cuda"] == "11.8"
    for module in ("diagnose.doctor", "api.create"):
        monkeypatch.setattr(f"tfenv.{module}.detect", lambda: machine("470.82", "3.0"))
    commands = {item["cause"]: item["command"] for item in cli("doctor", "--json", code=6).json["causes"]}
    assert commands["gpu-too-old"] == f"tfenv create --prefix {Path('.venv').absolute()}"
    assert cli(*commands["gpu-too-old"].split()[1:], "--no-verify", "--json").json["cuda"] is None
