"""GPUs by name: typed after --gpu, or shown in pasted nvidia-smi output."""

import json
from collections import Counter

import pytest
from conftest import DATA
from hypothesis import given
from hypothesis import strategies as st

from tfenv import InputError, Request, Target, declare, detect, plan
from tfenv.catalog import cards
from tfenv.project import team
from tfenv.target import smi
from tfenv.target.model import parse_gpu

# Rebuilt from public reports. The expected values are model-labelled.
PASTES = [json.loads(line) for line in (DATA / "smi" / "pastes.jsonl").read_text().splitlines()]

NAMES = {
    "3.0": ["GTX 780M", "GRID K520"],
    "3.5": ["GeForce GTX 780 Ti", "Tesla K40m", "K20Xm", "GeForce GTX TITAN", "gt710"],
    "3.7": ["k80"],
    "5.0": ["GTX 750 Ti", "GTX 960M", "Quadro M2000M", "940MX"],
    "5.2": ["GTX 960", "GeForce GTX TITAN X", "Quadro M2000", "Tesla M4", "M60"],
    "6.0": ["Tesla P100-PCIE-16GB", "Tesla P100-PCIE..."],
    "6.1": ["1080ti", "GeForce GTX 108...", "TITAN X (Pascal)", "NVIDIA TITAN X ...", "titan xp", "P4", "P106-100"],
    "7.0": ["v100", "Tesla V100S-PCI...", "GRID V100D-8Q", "TITAN V"],
    "7.5": ["T4", "Quadro RTX 6000", "RTX 8000", "NVIDIA T1000 8GB", "GeForce RTX 208...", "titan rtx"],
    "8.0": ["A100", "Tesla A100", "NVIDIA A100-SXM...", "NVIDIA A100 80GB PCIe MIG 1g.10gb"],
    "8.6": ["RTX 3060", "rtx3060", " nvidia  GEFORCE rtx-3060 ", "3090", "RTXA6000", "A10", "A1000",
            "RTX 3050 Ti Laptop GPU"],
    "8.9": ["RTX 4090 D", "NVIDIA RTX 6000 Ada Gene...", "NVIDIA RTX 4000 ...", "L40S", "L4", "2x RTX 4090",
            "NVIDIA GeForce RTX 3050 A Laptop GPU", "NVIDIA RTX6000-Ada-8Q", "NVIDIA L40S-12Q"],
    "9.0": ["H100 NVL", "NVIDIA GH200 480GB", "8 x H200"],
    "10.0": ["B200"],
    "10.3": ["B300"],
    "12.0": ["RTX 5060 Ti", "RTX PRO 6000", "NVIDIA RTX PRO 1000 Blac…", "NVIDIA RTX 6000D", "RTX 6000D-48Q",
             "NVIDIA RTX PRO 5000 72GB Blackwell", "NVIDIA RTX Pro 6000 Blackwell DC-1-24Q MIG 1g.24gb"],
    "12.1": ["GB10"],
}  # fmt: skip


@pytest.mark.parametrize("capability", NAMES)
def test_a_name_gives_its_capability(capability):
    assert {name: parse_gpu(name).capability for name in NAMES[capability]} == dict.fromkeys(
        NAMES[capability], capability
    )


def test_every_name_in_the_table_finds_itself_and_no_cut_of_it_finds_another_alone():
    listed = Counter(card.name for card in cards.known())
    for card in cards.known():
        assert len({found.capability for found in cards.matching(f"NVIDIA {card.name}")}) == listed[card.name]
        for length in range(1, len(card.name), 3):
            assert card in cards.matching(card.name[:length] + "...")


@pytest.mark.parametrize(
    ("name", "candidates"),
    [
        ("RTX 6000", ["7.5: Quadro RTX 6000", "8.9: RTX 6000 Ada"]),
        ("titan x", ["5.2: GeForce GTX TITAN X", "6.1: TITAN X (Pascal)"]),
        ("GTX 860M", ["3.0", "5.0"]),
        ("NVIDIA GeForce RTX 3050 ...", ["8.6", "8.9: GeForce RTX 3050 A"]),
        ("NVIDIA A10...", ["8.0: A100", "8.6: A10"]),
    ],
)
def test_a_name_that_could_be_several_lists_them(name, candidates):
    with pytest.raises(InputError) as caught:
        parse_gpu(name)
    assert [part for part in candidates if f"capability {part}" not in " ".join(caught.value.hints)] == []


@pytest.mark.parametrize("name", ["", "7", "banana", "RTX 1080", "RTX 9090", "GTX 580", "RTX 3060 RTX 4090", "..."])
def test_what_is_no_known_card_is_bad_input(name):
    with pytest.raises(InputError):
        parse_gpu(name)


@pytest.mark.parametrize(
    "name", ["GeForce GTX 670M", "GTX 750 v2", "Quadro 6000", "B30", "RTX 3060 Z", "RTX 5000 Rubin"]
)
def test_a_name_that_is_only_near_a_known_one_is_refused(name):
    with pytest.raises(InputError):
        parse_gpu(name)


@given(
    st.sampled_from([card for card in cards.known() if "-" not in card.name]),
    st.from_regex(r" ?[A-DF-PR-Z]", fullmatch=True),
)
def test_a_letter_after_a_name_gives_only_a_card_that_is_listed_with_it(card, letter):
    typed = (card.name + letter).replace(" ", "").lower()
    for found in cards.matching(card.name + letter):
        assert typed in found.name.replace(" ", "").lower() or typed.endswith("g")  # 24G is a memory size.


@pytest.mark.parametrize(
    ("name", "is_vgpu"),
    [
        ("NVIDIA A10-4Q", True),
        ("a40-48c", True),
        ("GRID A100DX-7-80C", True),
        ("GRID T4-2B4", True),
        ("8.6-vgpu", True),
        ("NVIDIA A100-SXM4-40GB", False),
        ("NVIDIA H20-3e", False),
        ("NVIDIA A100 80GB PCIe MIG 1g.10gb", False),
    ],
)
def test_a_vgpu_profile_is_known_by_its_name(name, is_vgpu):
    gpu = parse_gpu(name)
    assert gpu.virtual_memory is not is_vgpu
    assert parse_gpu(gpu.kind).virtual_memory is not is_vgpu


@pytest.mark.parametrize(
    ("name", "said"),
    [
        ("Radeon RX 7900", "tensorflow-rocm"),
        ("Intel Arc A770", "intel-extension-for-tensorflow"),
        ("Jetson Orin Nano", "--tf-wheel"),
        ("M2 Max", "tensorflow-metal"),
    ],
)
def test_another_makers_gpu_is_told_what_exists(name, said):
    with pytest.raises(InputError) as caught:
        parse_gpu(name)
    assert said in caught.value.hints[0]


def test_a_machine_with_only_an_amd_gpu_is_told_what_exists(cli, tmp_path, monkeypatch):
    (tmp_path / "bus" / "card").mkdir(parents=True)
    (tmp_path / "bus" / "card" / "vendor").write_text("0x1002\n")
    (tmp_path / "bus" / "card" / "class").write_text("0x030000\n")
    monkeypatch.setattr("tfenv.target.probe.PCI_DEVICES", tmp_path / "bus")
    assert "tensorflow-rocm" in plan(Request(), [detect()]).warnings[0].hint
    assert "tensorflow-rocm" in cli("detect").out


@pytest.mark.parametrize(("platform", "said"), [("linux-aarch64", "JetPack"), ("osx-arm64", "tensorflow-metal")])
def test_a_plan_for_an_arm_machine_mentions_its_gpu(platform, said):
    assert said in plan(Request(), [Target(platform=platform)]).warnings[0].hint


@pytest.mark.parametrize("paste", PASTES, ids=lambda paste: paste["kind"])
@pytest.mark.parametrize("line_end", ["\n", "\n> ", " "], ids=["plain", "quoted", "joined"])
def test_a_paste_is_a_target_or_lists_the_candidates(paste, line_end, tmp_path):
    path = tmp_path / "lab.txt"
    path.write_text(paste["text"].replace("\n", line_end))
    if None in paste["capabilities"]:
        with pytest.raises(InputError) as caught:
            declare(files=[path])
        assert caught.value.cause == "gpu-capability-unknown" and "capability 6.1: GeForce" in str(caught.value.hints)
        assert [gpu.capability for gpu in declare(files=[path], gpus=["GTX 1080 Ti"])[0].gpus] == ["6.1"]
        return
    (target,) = declare(files=[path])
    assert [gpu.capability for gpu in target.gpus] == paste["capabilities"]
    assert (target.driver, target.platform, target.wsl) == (paste["driver"], paste["platform"], paste["wsl"])


@pytest.mark.parametrize(
    "text",
    [
        "GPU 0: Tesla T4 (UUID: GPU-1)\nGPU 1: NVIDIA TITAN X (Pascal) (UUID: GPU-2)",
        "name, driver_version\nTesla T4, 470.82.01\nGeForce GTX 1080, 470.82.01",
        '"Name";"Driver Version"\n"Tesla T4";"470.82.01"\n"GTX 1080";"470.82.01"',
        "index, name\n0, Tesla T4\n1, GeForce GTX 1080",
        "Tesla T4, 470.82.01\nGeForce GTX 1080, 470.82.01",
    ],
)
def test_the_other_listings_give_names_too(text):
    assert [gpu.capability for gpu in smi.parse(text).gpus] == ["7.5", "6.1"]


@pytest.mark.parametrize(
    ("tool", "driver", "wsl"),
    [
        ("495.44", "460.32.03", False),
        ("535.104.05", "550.78", False),
        ("550.78", "550.78", False),
        ("560.35.02", "560.94", True),
        ("525.105.17", "536.25", True),
    ],
)
def test_wsl2_is_known_by_a_windows_driver_not_by_differing_versions(tool, driver, wsl):
    assert smi.parse(f"| NVIDIA-SMI {tool} Driver Version: {driver} |\n| GPU Name Persistence-M |").wsl is wsl


def test_a_name_serves_on_the_command_line_and_in_a_team_file(cli, tmp_path):
    machine = ["--platform", "linux-64", "--driver", "580"]
    assert cli("plan", *machine, "--gpu", "RTX 3060, gtx 1080", "--json").json["cudnn"] == "9.10"
    (tmp_path / "tfenv.toml").write_text('[targets.lab]\ngpus = ["GTX 1080", "A100"]\ndriver = "580"\n')
    assert [gpu.capability for gpu in team.read(tmp_path / "tfenv.toml").targets[0].gpus] == ["6.1", "8.0"]


@given(st.text(max_size=30))
def test_no_text_crashes_the_look_up(text):
    assert set(cards.matching(text)) <= set(cards.known())
