"""The resolver's choices and refusals, by example and over the whole space."""

import re
import shlex
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tfenv import Gpu, IncompatibleError, InputError, Request, Target, declare, plan
from tfenv.catalog import recipes
from tfenv.dotted import minor, numbers
from tfenv.resolve import rules
from tfenv.target.model import PLATFORMS, parse_driver, parse_gpu


def target(driver=None, *gpus, platform="linux-64", **more):
    return Target(platform=platform, driver=driver, gpus=tuple(Gpu(capability=gpu) for gpu in gpus), **more)


def windows(driver, *gpus):
    return target(driver, *gpus, platform="win-64")


@pytest.mark.parametrize(
    ("tf", "machine", "expected", "warnings"),
    [
        ("2.9", target("460.89", "7.5"), "2.9.3 conda 11.2 8.1", []),
        ("2.9", target("450.80.02", "7.5"), "2.9.3 conda 11.2 8.1", ["driver-too-old"]),
        ("2.9", target("535.104.05", "8.6"), "2.9.3 pip 11.8 8.6", []),
        ("2.9.0", target("520", "8.6"), "2.9.0 pip 11.8 8.6", []),
        ("2.9", target("535", "9.0"), "2.9.3 pip 11.8 8.6", ["gpu-too-new"]),
        ("2.13", target("470.82", "3.7"), "2.13.1 pip 11.8 8.6", ["driver-too-old"]),
        ("2.16.1", target("550", "8.9"), "2.16.1 pip 12.3 8.9", []),
        ("2.22", target("580", "8.6"), "2.22.1 pip 12.5 9.24", []),
        ("2.22", target("580", "8.6", "6.1"), "2.22.1 pip 12.5 9.10", []),
        ("2.21", target("580", "7.0"), "2.21.0 pip 12.5 9.10", ["cudnn-version-mismatch"]),
        ("2.22", target("580", "12.0"), "2.22.1 pip 12.8 9.24", ["gpu-too-new"]),
        (None, target("580", "12.0"), "2.21.0 pip 12.8 9.24", ["gpu-too-new"]),
        (None, target("580", "10.0"), "2.21.0 pip 12.8 9.24", ["gpu-too-new"]),
        (None, target("580", "10.3"), "2.21.0 pip 12.9 9.24", ["gpu-too-new"]),
        (None, target("580", "12.1"), "2.21.0 pip 12.9 9.24", ["gpu-too-new"]),
        (None, target("470.82", "8.6"), "2.14.1 pip 11.8 8.6", ["driver-too-old"]),
        (None, target("470.82", "7.5"), "2.14.1 pip 11.8 8.6", ["driver-too-old"]),
        (None, target("580", "5.0"), "2.16.2 pip 12.3 8.9", []),
        (None, target(None, "3.5"), "2.14.1 pip 11.8 8.6", ["no-driver", "driver-too-old"]),
        (None, target("535", "9.0"), "2.16.2 pip 12.3 8.9", ["driver-too-old"]),
        (None, target(), "2.22.1 pip 12.5 9.24", ["no-driver"]),
        ("1", target("418.39", "6.1"), "1.15.5 conda 10.0 7.6", []),
        (None, windows("536.25", "8.6"), "2.10.1 pip 11.8 8.9", []),
        ("2.9", windows("460.89", "7.5"), "2.9.3 pip 11.8 8.9", ["driver-too-old"]),
        ("2.9", windows("472.12", "3.5"), "2.9.3 conda 11.2 8.1", []),
        ("2.4.1", windows("460.89", "7.5"), "2.4.1 conda 11.0 8.0", []),
        ("2.15", target(platform="osx-arm64"), "2.15.1 pip None None", ["cpu-only-build"]),
        (None, target(platform="linux-aarch64"), "2.22.1 pip None None", ["cpu-only-build"]),
        (None, target("580", "8.0", glibc="2.17"), "2.20.0 pip 12.5 9.3", []),
    ],
)
def test_the_plan_suits_the_machine(tf, machine, expected, warnings):
    planned = plan(Request(tf=tf), [machine])
    choice = planned.choice
    assert f"{choice.tensorflow} {choice.backend} {choice.cuda} {choice.cudnn}" == expected
    assert [warning.cause for warning in planned.warnings] == warnings


@pytest.mark.parametrize(
    ("request_", "machine", "cause", "said"),
    [
        (Request(tf="2.22"), target("470.82", "7.5"), "driver-too-old", ["525.60.13", "--tf 2.14"]),
        (
            Request(tf="2.22"),
            target("527.00", "7.5", wsl=True),
            "driver-too-old",
            ["528.33", "in Windows, never inside"],
        ),
        (Request(tf="1.15"), target("520.61.05", "8.6"), "gpu-too-new", ["--tf-wheel", "--tf 2.14", "525.60.13"]),
        (Request(tf="2.4"), target("535", "9.0"), "gpu-too-new", ["--tf 2.5"]),
        (Request(tf="2.20"), target("580", "12.0"), "gpu-too-new", ["--tf 2.21", "container"]),
        (Request(tf="2.22"), target("580", "10.0"), "gpu-too-new", ["XLA aborts", "--tf 2.21"]),
        (Request(tf="2.22"), target("580", "10.3"), "gpu-too-new", ["XLA aborts", "--tf 2.21"]),
        (Request(tf="2.3"), target("450", "5.0"), "gpu-too-old", ["--tf 2.4"]),
        (Request(tf="2.15"), target("470", "3.7"), "gpu-too-old", ["--tf 2.14"]),
        (Request(tf="2.13", backend="conda"), target("470", "3.7"), "cudnn-dropped-gpu", ["keep this release"]),
        (Request(tf="2.3", backend="pip"), target("470", "7.5"), "backend-unavailable", ["keep this release"]),
        (Request(tf="2.9", python="3.12"), target("535"), "python-unsupported", ["3.10", "keep this release"]),
        (Request(tf="2.9"), target("535", avx=False), "cpu-no-avx", ["--tf 1.5 --cpu"]),
        (Request(tf="2.22"), target("580", glibc="2.17"), "system-libs-incompatible", ["--tf 2.20"]),
        (Request(tf="2.11"), windows("536.25", "8.6"), "windows-native-no-gpu", ["--tf 2.10", "WSL2", "--cpu"]),
        (
            Request(tf="1.3"),
            windows("390.77", "6.1"),
            "cuda-unavailable",
            ["CUDA 8.0 and cuDNN 6.0", "--channel", "the nearest is 1.13"],
        ),
        (Request(tf="1.3"), windows("456.71", "6.1"), "cuda-unavailable", ["CUDA 8.0 and cuDNN 6.0", "--tf 1.13"]),
    ],
)
def test_a_refusal_names_the_cause_and_a_way_out(request_, machine, cause, said):
    with pytest.raises(IncompatibleError) as caught:
        plan(request_, [machine])
    text = " ".join([caught.value.message, *caught.value.hints])
    assert caught.value.cause == cause
    assert [part for part in said if part not in text] == []


@pytest.mark.parametrize("backend", ["pip", "conda"])
@pytest.mark.parametrize("release", ["2.20", "2.21", "2.22"])
def test_no_plan_has_the_ptxas_that_xla_says_miscompiles(release, backend):
    for gpu in ("6.1", "8.6"):
        assert plan(Request(tf=release, backend=backend), [target("580", gpu)]).choice.ptxas == "12.6"


def test_an_earlier_lock_with_that_ptxas_is_served_with_a_warning():
    recipe = recipes.recipe("2.22")
    (finding,) = rules.judge(recipe, recipe.gpu["linux-64"], recipes.stack("pip-12.5-cudnn9.24"), target("580", "8.6"))
    assert (finding.cause, finding.severity) == ("ptxas-unusable", rules.Severity.CAVEAT)


@pytest.mark.parametrize(("release", "driver"), [("2.13", "470.82"), ("2.14", "470.82"), ("2.15", "525.60.13")])
def test_ptx_of_an_old_isa_raises_no_doubt_on_ampere(release, driver):
    (warning,) = plan(Request(tf=release), [target(driver, "8.6")]).warnings
    assert warning.severity == rules.Severity.CAVEAT


def test_a_blackwell_plan_says_what_is_known():
    known = {gpu: plan(Request(), [target("580", gpu)]).warnings[0].message for gpu in ("12.0", "10.0")}
    assert "one public report has it training" in known["12.0"]
    assert "no run on one is known" in known["10.0"]


def test_a_driver_update_is_not_advised_for_a_gpu_that_it_would_drop():
    with pytest.raises(IncompatibleError) as caught:
        plan(Request(tf="2.16"), [target("470.82", "3.7")])
    assert "update the driver" not in " ".join(caught.value.hints)


def test_windows_is_told_why_it_gets_2_10_and_an_old_driver_is_offered_conda():
    planned = plan(Request(), [windows("460.89", "7.5")])
    assert "no GPU build for native Windows" in planned.reasons["tensorflow"]
    assert "--backend conda" in planned.warnings[0].hint


def test_allow_unsupported_makes_a_refusal_a_warning():
    planned = plan(Request(tf="1.15", allow_unsupported=True), [target("535", "8.6")])
    assert [warning.cause for warning in planned.warnings] == ["gpu-too-new"]


def test_an_older_python_gets_the_newest_patch_that_has_it():
    assert plan(Request(tf="2.5", python="3.6"), [target("535")]).choice.tensorflow == "2.5.2"


def test_machines_that_conflict_are_named():
    machines = [target("470", "3.7", name="old"), target("470", "7.5", name="fine"), target("580", "12.0", name="new")]
    with pytest.raises(IncompatibleError, match="both old and new"):
        plan(Request(), machines)


@pytest.mark.parametrize(
    ("typed", "meant"),
    [("2.10", "2.10.1"), ("2.1", "2.1.4"), ("v2.9", "2.9.3"), ("2.9.*", "2.9.3"), ("==2.9.1", "2.9.1"), ("2", "2.22.1"),
     (" LATEST ", "2.22.1"), ("==2.9.*", "2.9.3"), (">=2.4, <2.8", "2.7.4"), ("2.15.0.post1", "2.15.0.post1")],
)  # fmt: skip
def test_versions_are_read_as_people_type_them(typed, meant):
    assert plan(Request(tf=typed), [target("580", "7.5")]).choice.tensorflow == meant


def test_a_requirement_on_tensorflow_narrows_the_release():
    planned = plan(Request(packages=("TensorFlow_GPU==2.8.1", "Pandas")), [target("535")])
    assert (planned.choice.tensorflow, planned.request.packages) == ("2.8.1", ("pandas",))


@pytest.mark.parametrize("typed", ["2.99", "banana", "2.9.9", "2.16.0", "3", "", "2..9", "-1"])
def test_a_version_that_does_not_exist_is_bad_input(typed):
    with pytest.raises(InputError):
        plan(Request(tf=typed), [target()])


def test_drivers_and_capabilities_are_read_as_people_type_them():
    assert [parse_driver(text) for text in ("535", " R535 ", "535.104.05", "31.0.15.3625")] == [
        "535",
        "535",
        "535.104.05",
        "536.25",
    ]
    assert {parse_gpu(text).capability for text in ("8.6", "86", "sm_86", "SM86", "compute_86")} == {"8.6"}
    assert {parse_gpu(text).capability for text in ("12.0", "120", "sm_120a")} == {"12.0"}


@given(st.text(max_size=12) | st.from_regex(r"[v=<>~]{0,2}[0-9.*]{0,8}", fullmatch=True))
def test_no_text_crashes_a_parser(text):
    for parse in (parse_driver, parse_gpu, lambda value: Request(python=value, packages=(value,))):
        try:
            assert parse(text)
        except InputError as error:
            assert error.message
    try:
        assert plan(Request(tf=text), [target()]).choice.tensorflow
    except (InputError, IncompatibleError) as error:
        assert error.message


# Written out again from NVIDIA's tables, so that a slip in recipes/ is caught as well as one in the rules.
FLOORS = {
    "8.0": (375, 376),
    "9.0": (384, 385),
    "10.0": (410, 411),
    "10.1": (418, 418),
    "11": (450, 452),
    "12": (525, 528),
}
CUDA_RANGE = {"3.0": (0, 10.2), "3.5": (0, 11.8), "3.7": (0, 11.8), "5.0": (0, 13), "5.2": (0, 13), "6.1": (0, 13)}
CUDA_RANGE |= {
    "7.0": (9, 13),
    "7.5": (10, 99),
    "8.0": (11, 99),
    "8.6": (11, 99),
    "8.9": (11, 99),
    "9.0": (11.8, 99),
    "10.0": (12.8, 99),
    "10.3": (12.9, 99),
    "12.0": (12.8, 99),
}


@settings(max_examples=400)
@given(
    release=st.none() | st.sampled_from(recipes.releases()),
    driver=st.sampled_from(["384.90", "410.79", "440.33", "460.89", "470.82", "520.70", "535.104.05", "560.35", "580"]),
    gpus=st.lists(st.sampled_from(sorted(CUDA_RANGE)), min_size=1, max_size=2),
    platform=st.sampled_from(["linux-64", "linux-64", "win-64", *PLATFORMS]),
    backend=st.sampled_from(["auto", "auto", "conda", "pip"]),
    python=st.sampled_from([None, None, "3.7", "3.10", "3.13"]),
)
def test_no_plan_breaks_a_rule_and_every_hinted_command_resolves(release, driver, gpus, platform, backend, python):
    targets = declare(driver=driver, gpus=gpus, platform=platform)
    try:
        choice = plan(Request(tf=release, backend=backend, python=python), targets).choice
    except IncompatibleError as error:
        for in_wsl, command in re.findall(r"(there )?run `tfenv create ?(.*?)`", " ".join(error.hints)):
            words = shlex.split(command)
            values = {flag[2:]: value for flag, value in zip(words, [*words[1:], ""], strict=False)}
            there = [replace(targets[0], platform="linux-64", wsl=True)] if in_wsl else targets
            assert in_wsl or command.endswith(" ".join(targets[0].flags))
            asked = {key: values[key] for key in ("tf", "python", "backend") if key in values}
            channels = ("local",) * ("channel" in values)
            switches = {"cpu": "cpu" in values, "allow_unsupported": "allow-unsupported" in values}
            assert plan(Request(**asked, **switches, channels=channels, packages=values.get("with", ())), there)
        return
    recipe = choice.recipe
    build = (recipe.gpu if choice.cuda else recipe.cpu)[platform]
    assert release in (None, choice.release) and python in (None, choice.python) and backend in ("auto", choice.backend)
    assert choice.python in build.patches[choice.tensorflow]
    assert (choice.cuda is not None) == (platform in ("linux-64", "win-64"))
    if choice.cuda is None:
        return
    assert numbers(driver)[0] >= (FLOORS.get(choice.cuda) or FLOORS[choice.cuda[:2]])[platform == "win-64"]
    assert recipe.accepts_cudnn(choice.cudnn, platform)
    assert platform == "linux-64" or numbers(choice.release) <= (2, 10)
    for gpu in gpus:
        value, cudnn = float(gpu), numbers(minor(choice.cudnn))
        assert CUDA_RANGE[gpu][0] <= float(choice.cuda) <= CUDA_RANGE[gpu][1]
        assert cudnn <= ((8, 7) if value < 5 else (9, 10) if value < 7.5 else (99,))
        assert float(build.ptx) <= value or any(
            int(float(k)) == int(value) and float(k) <= value for k in build.kernels
        )
        assert value < 8.9 or float(choice.ptxas) >= 11.8
        assert value < 10 or numbers(choice.runtime or choice.release) >= (2, 21)
        assert gpu not in ("10.0", "10.3") or minor(choice.runtime or choice.release) == "2.21"


def planned(cli, *options, code=0):
    return cli("plan", "--platform", "linux-64", *options, "--json", code=code).json


def test_a_vgpu_gets_the_last_release_that_starts_without_virtual_memory(cli):
    vgpu = ["--driver", "580", "--gpu", "NVIDIA A10-4Q"]
    plan = planned(cli, *vgpu)
    assert plan["tensorflow"] == "2.21.0" and "virtual memory" in plan["reasons"]["tensorflow"]
    error = planned(cli, *vgpu, "--tf", "2.22", code=3)["error"]
    assert error["cause"] == "gpu-no-virtual-memory"
    assert any("--tf 2.21" in hint and "--gpu 8.6-vgpu" in hint for hint in error["hints"])


@pytest.mark.parametrize("capability", ["10.7", "10.1", "12.5", "13.0"])
def test_a_gpu_that_no_stack_knows_is_refused(cli, capability):
    error = planned(cli, "--driver", "610", "--gpu", capability, code=3)["error"]
    assert error["cause"] == "gpu-too-new" and capability in error["message"]


@pytest.mark.parametrize(
    ("driver", "ptxas", "warned"), [("450.80.02", "11.8", []), ("440.33", None, ["ptxas-unusable"])]
)
def test_2_3_gets_a_ptxas_where_the_driver_can_load_what_it_makes(cli, driver, ptxas, warned):
    plan = planned(cli, "--tf", "2.3", "--driver", driver, "--gpu", "7.5")
    assert (plan["ptxas"], [warning["cause"] for warning in plan["warnings"]]) == (ptxas, warned)


@pytest.mark.parametrize(("patch", "distribution"), [("1.15.0", "tensorflow-cpu"), ("1.15.5", "tensorflow")])
def test_the_cpu_build_of_1_15_is_taken_from_where_it_was_published(cli, patch, distribution):
    assert planned(cli, "--tf", patch, "--cpu")["distribution"] == distribution
