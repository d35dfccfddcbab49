"""What is offered where a request cannot be served."""

import re
import shlex
from pathlib import Path

import pytest
import toys
from conftest import linux_only

from tfenv import IncompatibleError, Request, declare, plan
from tfenv.catalog import recipes
from tfenv.locks import files

WINDOWS_AMPERE = ["--platform", "win-64", "--driver", "536.23", "--gpu", "8.6"]
BLACKWELL = ["--platform", "linux-64", "--driver", "580", "--gpu", "12.0"]


def commands(said):
    return [shlex.split(command) for command in re.findall(r"`tfenv (?:create|lock) (.*?)`", said)]


def test_windows_is_given_a_command_for_wsl2_that_names_no_platform(cli):
    inside, directml, *_ = commands(cli("plan", "--tf", "1.15", *WINDOWS_AMPERE, code=3).err)
    assert cli("plan", *inside, "--platform", "linux-64", *WINDOWS_AMPERE[2:], "--json").json["runtime"] == "2.21.0"
    assert cli("plan", *directml, "--json").json["distribution"] == "tensorflow-directml"


def test_wsl2_is_not_offered_where_it_would_be_refused_too(cli):
    assert "WSL2" not in cli("plan", "--tf", "2.12", "--platform", "win-64", *BLACKWELL[2:], code=3).err


@pytest.mark.parametrize(("driver", "is_offered"), [("576.02", True), ("384.90", False)])
def test_an_old_windows_build_is_offered_on_blackwell_only_where_the_gpu_is_the_one_obstacle(cli, driver, is_offered):
    said = cli("plan", "--platform", "win-64", "--driver", driver, "--gpu", "12.0", code=3).err
    assert ("--allow-unsupported" in said) == is_offered


def test_a_release_below_the_runtimes_is_given_the_nearest_and_no_channel_that_cannot_help(cli):
    said = cli("plan", "--tf", "1.2", *BLACKWELL, code=3).err
    assert commands(said)[0][:2] == ["--tf", "1.4"]
    assert "--channel" not in said


@pytest.mark.parametrize(
    ("asked", "version"),
    [
        (Request(packages="tensorflow-directml"), "1.15.8"),
        (Request(tf="1.15.5", packages="tensorflow-directml<1.15.8"), "1.15.7"),
        (Request(tf="1.15.8", packages="tensorflow-directml"), "1.15.8"),
    ],
)
def test_directml_takes_the_place_of_tensorflow(asked, version):
    choice = plan(asked, declare(platform="win-64", driver="536.23", gpus=["8.6"])).choice
    assert (choice.distribution, choice.tensorflow, choice.cuda) == ("tensorflow-directml", version, None)


def test_directml_does_not_go_with_another_release():
    with pytest.raises(IncompatibleError, match=r"is TensorFlow 1\.15\.5 to 1\.15\.8, not 2\.10"):
        plan(Request(tf="2.10", packages="tensorflow-directml"), declare(platform="win-64"))


def test_directml_is_the_only_tensorflow_in_the_lock(cli, server):
    server.offer(toys.wheel("tensorflow-directml", "1.15.8"), toys.wheel("tensorflow", "1.15.5"))
    server.offer(*(toys.wheel(name, "0.1") for name, pin in recipes.recipe("1.15").pins.items() if pin.install))
    made = cli("lock", "--with", "tensorflow-directml", "--with", "addon", *WINDOWS_AMPERE, "--json").json
    names = {package.name for package in files.read(Path(made["locks"][0]["path"])).packages}
    assert {name for name in names if name.startswith("tensorflow")} == {"tensorflow-directml"}


@pytest.fixture
def releases(server):
    server.offer(toys.tensorflow("tensorflow", "2.21.0"), toys.tensorflow("tensorflow-cpu", "2.15.1"))
    server.offer(*(toys.wheel(*pin.split("==")) for pin in recipes.stack("pip-12.8-cudnn9.24").wheels))
    for release in ("2.15", "2.21"):
        server.offer(*(toys.wheel(name, "0.1") for name, pin in recipes.recipe(release).pins.items() if pin.install))
    return server


@linux_only
@pytest.mark.parametrize("verb", ["create", "lock"])
@pytest.mark.parametrize("has_an_ancient_version", [False, True])
def test_a_release_that_the_packages_rule_out_is_not_offered(cli, releases, verb, has_an_ancient_version):
    releases.offer(toys.wheel("poses", "3.0", requires=["tensorflow<2.16"]))
    releases.dates["poses-3.0-py3-none-any.whl"] = "2025-01-01"
    if has_an_ancient_version:
        releases.offer(toys.wheel("poses", "1.0", requires=["tensorflow"]))
    said = cli(verb, "--tf", "2.15", "--with", "poses", *BLACKWELL, code=3).err
    assert "no release serves both this machine and your packages" in said
    (command,) = commands(said)
    assert "--cpu" in command


@linux_only
def test_one_that_they_allow_is(cli, releases):
    said = cli("create", "--tf", "2.15", "--with", "addon", *BLACKWELL, code=3).err
    assert "for the nearest release that works, run `tfenv create --tf 2.21 --with addon" in said


def test_plan_asks_no_index_and_says_that_it_has_not_tried_the_packages(cli, server):
    assert "not tried with your packages" in cli("plan", "--tf", "2.15", "--with", "addon", *BLACKWELL, code=3).err
    assert server.requests == []


def test_the_refusal_stands_when_the_index_does_not_answer(cli, releases):
    releases.pages["addon"] = (403, b"")
    refused = cli("create", "--tf", "2.15", "--with", "addon", *BLACKWELL, "--json", code=3)
    assert refused.cause == "gpu-too-new"
