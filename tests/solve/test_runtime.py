"""A runtime for TensorFlow 1 is planned, locked, installed and carried like any package."""

from pathlib import Path

import pytest
import toys
from conftest import installed, linux_only, site_packages

import tfenv
from tfenv import Request, declare, plan
from tfenv.catalog import recipes, runtimes
from tfenv.locks import files
from tfenv.project import team

pytestmark = linux_only
ON_RUNTIME = ["--tf", "1.15", "--cpu", "--runtime", "2.21"]


@pytest.mark.parametrize(
    ("release", "gpu", "cuda", "runtime"),
    [
        ("1.15", "Tesla V100", "10.0", None),
        ("1.15", "RTX 3060", "12.5", "2.21.0"),
        ("1.14", "H100", "12.5", "2.21.0"),
        ("1.15", "RTX 5090", "12.8", "2.21.0"),
        ("1.8", "RTX 2080 Ti", "12.5", "2.21.0"),
    ],
)
def test_it_is_taken_where_the_releases_own_build_cannot_serve(release, gpu, cuda, runtime):
    choice = plan(Request(tf=release), declare(driver="580.95.05", gpus=[gpu])).choice
    assert (choice.release, choice.cuda, choice.runtime) == (release, cuda, runtime)


def test_asking_for_it_with_tensorflow_2_is_refused_with_a_way_out():
    with pytest.raises(tfenv.IncompatibleError, match=r"a runtime serves TensorFlow 1\.4") as caught:
        plan(Request(tf="2.15", runtime="2.21", cpu=True))
    assert "--runtime" not in caught.value.hints[0] and "--tf 2.15" in caught.value.hints[0]


@pytest.fixture
def offered(server):
    server.conda.append(toys.conda_python("3.7"))
    server.offer(toys.wheel("tensorflow", "1.15.5"))
    server.offer(toys.tensorflow("tensorflow-cpu", "2.21.0", dict.fromkeys(runtimes.files(), "kernels")))
    server.offer(*(toys.wheel(name, "0.1") for name, pin in recipes.recipe("1.15").pins.items() if pin.install))
    return server


def test_other_tools_do_not_see_it_in_the_lock(cli, offered):
    path = Path(cli("lock", *ON_RUNTIME, "--json").json["locks"][0]["path"])
    lock = files.read(path)
    assert (lock.format, lock.runtime.filename) == (4, "tensorflow_cpu-2.21.0-py3-none-any.whl")
    assert 'name = "tensorflow-' not in path.read_text()
    assert cli("lock", *ON_RUNTIME, "--json").json["changed"] is False
    assert "cannot carry the runtime" in cli("export", "--lock", path, "--format", "requirements", code=2).err


def test_only_its_library_is_installed_and_a_bundle_carries_it(cli, offered):
    cli("bundle", *ON_RUNTIME, "--backend", "conda", "-o", "carried")
    cli("cache", "clean")
    create = ["create", "--lock", "carried", "--offline", "--no-verify", "-p", "env", "--json"]
    assert cli(*create).json["runtime"] == "2.21.0"
    assert installed("env").items() >= {"tensorflow": "1.15.5", "tensorflow-runtime": "2.21.0+tfenv"}.items()
    assert len(list((site_packages("env") / runtimes.FOLDER).iterdir())) == 2
    assert cli(*create).json["changed"] is False
    cli("remove", "env")
    assert not Path("env").exists()


def test_one_target_of_two_that_are_otherwise_alike_can_ask_for_it():
    targets = '[targets.a]\ncpu = true\n[targets.b]\ncpu = true\nruntime = "2.21"\n'
    machines = team.parse(Path("tfenv.toml").absolute(), 'tf = "1.15"\n' + targets).machines
    assert [machine.request.runtime for machine in machines] == [None, "2.21"]
