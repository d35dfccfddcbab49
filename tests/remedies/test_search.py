"""Packages decide what the user left open, and companions match the release."""

import itertools
import os
import random
import re
import sys
from pathlib import Path

import pytest
import toys
from conftest import installed, output, python_in, toy_request

import tfenv
from tfenv.locks import files
from tfenv.net import fetch
from tfenv.remedies.attempt import Attempt, Round
from tfenv.remedies.search import Search

OPEN = ["--cpu", "--python", toys.PYTHON]


def lock(cli, *options):
    said = cli("lock", *options, "--json")
    return files.read(Path(said.json["locks"][0]["path"])), said.err


def versions(locked):
    return {package.name: package.version for package in locked.packages}


def test_a_package_moves_an_open_release_and_is_not_taken_years_old_to_keep_it(cli, server):
    server.offer(toys.wheel("splitter", "1.0", requires=["tensorflow"]))
    server.offer(toys.wheel("splitter", "2.0", requires=[f"tensorflow=={toys.OTHER_RELEASE}.0"]))
    server.dates["splitter-2.0-py3-none-any.whl"] = "2025-01-01"
    made = cli("create", *OPEN, "--with", "splitter", "--no-verify", "--json")
    assert (made.json["name"], installed(made.json["prefix"])["splitter"]) == (f"tf-{toys.OTHER_RELEASE}", "2.0")
    server.requests.clear()
    assert cli("create", *OPEN, "--with", "splitter", "--no-verify", "--json").json["changed"] is False
    assert server.requests == []

    locked, said = lock(cli, *toy_request(), "--with", "splitter")
    assert versions(locked)["splitter"] == "1.0" and "splitter is held at 1.0, from 2015; its newest is 2.0" in said
    refused = cli("lock", *toy_request(), "--with", "splitter==2.0", code=4).err
    assert f"tensorflow=={toys.OTHER_RELEASE}.0" in refused and "binary" not in refused and "aliases" not in refused


def test_a_wheel_from_a_folder_is_not_judged_by_a_namesake_on_the_index(cli, server, tmp_path):
    server.offer(toys.wheel("splitter", "1.0"), toys.wheel("splitter", "2.0", requires=["tensorflow==1.14.0"]))
    server.dates["splitter-2.0-py3-none-any.whl"] = "2025-01-01"
    name, data = toys.wheel("splitter", "1.0", {"ours.py": ""})
    (tmp_path / "wheels").mkdir()
    (tmp_path / "wheels" / name).write_bytes(data)
    (tmp_path / "requirements.txt").write_text("--find-links wheels\nsplitter\n")
    locked, said = lock(cli, *toy_request(), "-r", "requirements.txt")
    assert [package.name for package in locked.packages if package.is_local] == ["splitter"]
    assert "is held at" not in said


def test_the_release_that_a_packages_newest_version_needs_is_tried_next(cli, server):
    server.offer(toys.wheel("splitter", "1.0", requires=["tensorflow==1.14.0"]))
    for version in ("2.0", "2.1"):
        server.offer(toys.wheel("splitter", version, requires=[f"tensorflow=={toys.OTHER_RELEASE}.0"]))
    with pytest.raises(tfenv.FetchError) as raised:
        tfenv.lock(tfenv.Request(tf=toys.RELEASE, cpu=True, python=toys.PYTHON, packages=["splitter"]))
    assert raised.value.failure.tensorflow_wanted == f"=={toys.OTHER_RELEASE}.0"
    assert f"splitter>=2.0 depends on tensorflow=={toys.OTHER_RELEASE}.0" in lock(cli, *OPEN, "--with", "splitter")[1]


def test_a_package_with_wheels_for_another_python_moves_the_python_before_anything_is_compiled(cli, server):
    server.offer(toys.wheel("vision", "4.2", tag="cp38-cp38-manylinux1_x86_64"), toys.sdist("vision", "4.2"))
    locked, said = lock(cli, "--tf", "2.9", "--platform", "linux-64", "--with", "vision==4.2")
    assert (
        locked.choice.python == "3.8"
        and "on Python 3.8" in said
        and not any(item.is_source for item in locked.packages)
    )


def test_a_newer_source_package_beats_a_years_old_wheel(cli, server):
    server.offer(toys.wheel("plain", "0.1"), toys.sdist("plain", "3.0"))
    server.dates["plain-3.0.tar.gz"] = "2024-01-01"
    assert versions(lock(cli, *toy_request(), "--with", "plain")[0])["plain"] == "3.0"


def test_companions_match_the_release_unless_the_user_pins_them(cli, server):
    server.offer(*(toys.wheel("tensorflow-probability", version) for version in ("0.17.0", "0.18.0", "0.25.0")))
    server.offer(
        toys.wheel("modelling", "1.0", requires=["tensorflow-probability"]), toys.tensorflow("tensorflow-cpu", "2.9.3")
    )
    for release in ("2.9", "2.22"):
        server.offer(toys.wheel("tensorflow-text", f"{release}.0", requires=[f"tensorflow=={release}.*"]))
    server.offer(toys.wheel("tf-keras", "2.22.0", requires=["tensorflow"]))
    old = ["--tf", "2.9", "--cpu", "--upgrade"]
    pins = versions(lock(cli, *old, "--with", "modelling", "--with", "tensorflow-text")[0])
    assert (pins["tensorflow-probability"], pins["tensorflow-text"]) == ("0.17.0", "2.9.0") and "tensorflow" not in pins
    for own in ("tensorflow-probability==0.18.0", "tensorflow-probability>=0.18,<0.19"):
        locked, said = lock(cli, *old, "--with", own)
        assert versions(locked)["tensorflow-probability"] == "0.18.0"
        assert "wins" in said + cli("plan", *old[:3], "--with", own).out
    assert versions(lock(cli, *toy_request(), "--upgrade", "--with", "modelling")[0])["tf-keras"] == "2.22.0"


def test_a_companion_that_has_ended_chooses_the_release_or_refuses_it():
    linux = [tfenv.Target(platform="linux-64")]
    assert tfenv.plan(tfenv.Request(packages="tensorflow-addons"), linux).choice.release == "2.15"
    with pytest.raises(tfenv.IncompatibleError) as caught:
        tfenv.plan(tfenv.Request(tf="2.18", packages="tensorflow-addons"), linux)
    assert caught.value.cause == "companion-mismatch" and "--tf 2.15" in " ".join(caught.value.hints)


def test_a_later_pip_install_puts_no_tensorflow_over_the_cpu_build(cli, server, backend):
    server.offer(toys.wheel("tensorflow", "9.0", {"tensorflow/__init__.py": "raise RuntimeError"}))
    cli("create", *toy_request(backend), "-p", "env", "--no-verify")
    pip = [sys.executable, "-m", "pip", "--python", python_in("env"), "install", "--disable-pip-version-check"]
    output(
        *pip,
        "-i",
        f"{server.url}/simple",
        "addon",
        env=os.environ | {"PIP_CONFIG_FILE": str(next(Path("env").glob("pip.*")))},
    )
    assert installed("env")["tensorflow"] == toys.VERSION
    assert cli("verify", "env", "--json").json["status"] == "cpu-verified"
    assert cli("doctor", "env", "--json").json["causes"] == []


def test_an_index_that_lacks_the_newest_patch_gives_the_newest_that_it_has_and_says_so(cli, server):
    server.offer(toys.tensorflow("tensorflow-cpu", "2.19.0"))
    request = [*toy_request(release="2.19"), "--no-verify", "--json"]
    made = cli("create", *request)
    assert made.json["tensorflow"] == "2.19.0" and "the index has no TensorFlow 2.19.1" in made.err
    assert cli("create", *request, "--offline").json["changed"] is False
    assert cli("create", *toy_request(release="2.19.1"), "--json", code=4).cause == "solve-failed"


def test_a_package_with_no_wheel_for_a_fixed_python_is_compiled(cli, server):
    server.offer(toys.wheel("vision", "4.2", tag="cp38-cp38-manylinux1_x86_64"), toys.sdist("vision", "4.2"))
    locked = lock(cli, *toy_request(), "--with", "vision==4.2")[0]
    assert [package.name for package in locked.packages if package.is_source] == ["vision"]


def test_the_search_goes_straight_to_the_python_and_the_release_that_a_dependency_names(cli, server):
    server.offer(*(toys.tensorflow("tensorflow-cpu", version) for version in ("2.20.0", "2.9.3")))
    server.offer(toys.wheel("maker", "1.0", requires=["scanner==1.2"]))
    server.offer(toys.wheel("scanner", "1.2", requires=["tensorflow~=2.9.0"], tag="cp39-cp39-manylinux1_x86_64"))
    locked, said = lock(cli, "--cpu", "--platform", "linux-64", "--with", "maker")
    assert (locked.choice.tensorflow, locked.choice.python) == ("2.9.3", "3.9")
    assert re.findall(r"Try \d+: TensorFlow (\S+) on Python (\S+)", said) == [("2.20.0", "3.9"), ("2.9.3", "3.9")]


@pytest.mark.parametrize("needs", ["nowhere", "tensorflow>=9"])
def test_what_no_release_can_mend_is_solved_once(cli, server, needs):
    server.offer(toys.wheel("hopeless", "1.0", requires=[needs]))
    assert "Try 2" not in cli("lock", "--cpu", "--with", "hopeless", code=4).err


@pytest.mark.parametrize("seed", range(6))
def test_an_attempt_that_a_failure_rules_out_does_fail(server, seed):
    chance = random.Random(seed)
    needs = ["tensorflow<2.22", "tensorflow>=2.22", "tensorflow==2.20.*", "numpy<1.20", "numpy>=3", "second", "nowhere"]
    tags = ["py3-none-any", "py3-none-any", "cp310-cp310-manylinux1_x86_64", "cp312-cp312-manylinux1_x86_64"]
    server.offer(toys.wheel("tensorflow-cpu", "2.20.0", requires=["numpy"]))
    for name, version in [("first", "1.0"), ("first", "2.0"), ("second", "1.0"), ("second", "2.0")]:
        own = [line for line in chance.sample(needs, chance.randint(1, 2)) if line != name]
        server.offer(toys.wheel(name, version, requires=own, tag=chance.choice(tags)))
    linux = [tfenv.Target(platform="linux-64")]
    rounds = []
    solved = []
    with fetch.opened() as store:
        for release, python in itertools.product(["2.22", "2.21", "2.20"], ["3.10", "3.12"]):
            attempt = Attempt.of(
                tfenv.plan(tfenv.Request(tf=release, python=python, cpu=True, packages="first"), linux)
            )
            try:
                Search(store=store).check(attempt)
                solved.append(attempt)
            except tfenv.FetchError as error:
                rounds.append(Round(attempt, error.failure))
    assert rounds and all(past.foretells(past.attempt) for past in rounds)
    assert [past.failure.reason for past in rounds if any(map(past.foretells, solved))] == []


def test_a_date_limits_nothing_on_an_index_that_gives_none(cli, server):
    server.gives_dates = False
    locked, said = lock(cli, *toy_request(), "--with", "pandas", "--as-of", "2024-01-01")
    assert "pandas" in versions(locked) and "the index gives no dates, so 2024-01-01 limits no package" in said


@pytest.mark.parametrize(
    ("day", "more", "numpy"),
    [("2023-01-01", [], "1.26.0"), ("2023-01-01", ["--with", "numpy>2"], "2.1.0"), ("2024-08-01", [], "2.1.0")],
)
def test_packages_from_before_numpy_2_do_not_get_it_by_way_of_a_newer_tensorflow(cli, server, day, more, numpy):
    server.dates |= {name: "2024-09-01" for name in server.wheels if name.startswith("numpy-")}
    locked, _ = lock(cli, *toy_request(), "--with", "pandas", "--as-of", day, *more)
    assert versions(locked)["numpy"] == numpy


def test_a_package_that_is_younger_than_the_date_gets_its_first_version(cli, server):
    for version, day in (("1.0", "2031-01-01"), ("2.0", "2031-06-01")):
        server.offer(toys.wheel("young", version))
        server.dates[f"young-{version}-py3-none-any.whl"] = day
    said = cli("add", "young", *toy_request(), "--as-of", "2026-12-01", "--no-verify").err
    assert installed(".venv")["young"] == "1.0"
    assert "took young==1.0" in said
