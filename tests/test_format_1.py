"""What the first release stored stays current. Every expected value here was computed by that release."""

import json

import pytest
from conftest import DATA

from tfenv import Request, declare, plan
from tfenv.locks import files, fingerprints
from tfenv.project import team

OLD = DATA / "format-1"
PINNED = json.loads((OLD / "fingerprints.json").read_text())


@pytest.mark.parametrize("case", PINNED["teams"], ids=lambda case: case["inputs"][:6])
def test_a_team_file_keeps_its_fingerprint(case, tmp_path):
    (tmp_path / "tfenv.toml").write_text(case["text"])
    found = team.read(tmp_path / "tfenv.toml")
    assert fingerprints.of_inputs(found.request, found.targets) == case["inputs"]


@pytest.mark.parametrize("case", PINNED["requests"], ids=lambda case: case["inputs"][:6])
def test_a_request_keeps_its_fingerprint(case):
    planned = plan(Request(**case["request"]), declare(platform="linux-64", driver="535", gpus=["7.5"]))
    assert fingerprints.of_plan(planned) == case["inputs"]


@pytest.mark.parametrize("name", PINNED["contents"])
def test_a_lock_keeps_its_fingerprint(name):
    assert files.read(OLD / name).content == PINNED["contents"][name]
