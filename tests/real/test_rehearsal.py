"""Verification's GPU path, with the real TensorFlow on the no-op GPU. No number is checked here."""

import platform
from contextlib import contextmanager

import pytest
import rehearsal
import standin

import tfenv
from real.helpers import stage
from tfenv import Gpu, Request, Target
from tfenv.catalog import recipes

pytestmark = [pytest.mark.real, pytest.mark.skipif(platform.machine() != "x86_64", reason="the rig is for x86-64")]
MACHINE = Target(platform="linux-64", driver="580.65.06", gpus=(Gpu(capability="7.5"),))


@pytest.fixture(scope="module")
def rig(tmp_path_factory):
    return standin.build_noop_gpu(tmp_path_factory.mktemp("noop"))


@contextmanager
def built(release):
    made = tfenv.create(Request(tf=release), [MACHINE], prefix="env", verify=False)
    try:
        yield made
    finally:
        tfenv.remove(made.prefix)


@pytest.mark.parametrize("release", ["2.2", pytest.param("2.3", marks=pytest.mark.slow)])
def test_every_stage_can_be_placed_compiled_and_launched(rig, release):
    with built(release) as made:
        assert rehearsal.rehearse(made.prefix, made.plan.choice, rig) == ["7.5", "3.5"]


def test_on_2_9_a_small_gpu_beside_a_big_one_is_left_out_as_it_is_for_the_users_program(rig):
    with built("2.9") as made:
        choice = made.plan.choice
        rehearsal.rehearse(made.prefix, choice, rig)
        report = rehearsal.verify(made.prefix, choice, rig, ["7.5", "7.5"], {"STANDIN_MULTIPROCESSORS": "6;72"})
    assert stage(report, "devices")["gpus"] == 1
    assert "TensorFlow ignores No-op GPU 0" in report["warnings"][0]
    rehearsal.judge(report, choice, ["7.5"])


def test_the_newest_release_is_rehearsed_and_needs_virtual_memory_just_if_its_recipe_says_so(rig):
    with built(recipes.releases()[-1]) as made:
        choice = made.plan.choice
        rehearsal.rehearse(made.prefix, choice, rig)
        report = rehearsal.verify(made.prefix, choice, rig, ["8.6"], {"STANDIN_VIRTUAL_MEMORY": "0"})
    assert report["status"] == "failed"
    assert (report["error"]["cause"] == "gpu-no-virtual-memory") == choice.recipe.needs_virtual_memory
