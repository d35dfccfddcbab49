"""What somebody's code is given, and is told, on a machine that its own release does not suit."""

from pathlib import Path

import pytest

BLACKWELL = ["--platform", "linux-64", "--driver", "580", "--gpu", "12.0"]
HOPPER = ["--platform", "linux-64", "--driver", "580", "--gpu", "9.0"]
KERAS = "import tensorflow as tf\nmodel = tf.keras.Sequential()\n"


def project(pin, source, *more):
    Path("requirements.txt").write_text("\n".join([f"tensorflow=={pin}", *more]))
    Path("train.py").write_text(source)


def messages(planned):
    return " ".join(warning["message"] for warning in planned["warnings"])


def test_compiled_operations_are_named_before_a_runtime_is_downloaded(cli, server):
    project("1.15.5", "import tensorflow as tf\nops = tf.load_op_library('own.so')\n")
    told = "train.py:2 loads compiled operations of its own: they will run on the CPU"
    assert told in messages(cli("plan", ".", *BLACKWELL, "--json").json)
    assert told not in messages(cli("plan", ".", "--cpu", "--json").json)


def test_a_name_that_the_only_suitable_release_lacks_is_given_in_the_refusal(cli):
    project("2.9.3", KERAS + "tf.estimator.Estimator\n")
    said = cli("plan", ".", *BLACKWELL, code=3).err
    assert "2.21 suits this machine, but train.py:3 uses tf.estimator, which 2.21 lacks" in said
    forced = cli("plan", ".", "--tf", "2.21", *BLACKWELL, "--json").json
    assert forced["legacy_keras"]
    assert "train.py:3 uses tf.estimator, which 2.21 lacks" in messages(forced)


def test_a_companion_is_judged_by_the_release_that_the_code_is_moved_to(cli):
    project("2.9.3", KERAS, "tf-agents")
    assert "but not the code: no version of tf-agents" in cli("plan", ".", *BLACKWELL, code=3).err
    project("2.9.3", KERAS, "tensorflow-addons")
    planned = cli("plan", ".", *BLACKWELL, "--json").json
    assert (planned["tensorflow"], planned["legacy_keras"]) == ("2.21.0", True)


@pytest.mark.parametrize(("keyword", "ignores_lr"), [("learning_rate", True), ("lr", False)])
def test_code_that_gives_lr_is_not_moved_to_a_release_that_ignores_it(cli, keyword, ignores_lr):
    project("2.10.1", KERAS + f"tf.keras.optimizers.Adam({keyword}=0.5)\n")
    releases = cli("plan", ".", *HOPPER, "--json").json["inferred"]["releases"]
    assert ("2.12" in releases) == ignores_lr
    assert "2.16" in releases


def test_windows_is_offered_wsl2_and_directml_for_the_same_folder(cli):
    project("1.15.5", "import tensorflow as tf\ntf.contrib.slim\n")
    said = cli("plan", ".", "--platform", "win-64", "--driver", "536.23", "--gpu", "8.6", code=3).err
    assert "inside WSL2, and there run `tfenv create " in said
    assert "--with tensorflow-directml" in said
