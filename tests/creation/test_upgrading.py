"""`upgrade`: what moves, what is foreseen, and that a failure changes nothing."""

from pathlib import Path

import pytest
import toys
from conftest import installed, toy_request

import tfenv

KERAS_2_CODE = """\
import tensorflow as tf
import tensorflow_addons
def train(model):
    tf.estimator.Estimator
    tf.keras.optimizers.Adam(lr=0.1)
    model.save("out/model")
    model.save("out/model.keras")
    tf.keras.backend.get_graph if False else tf.keras.layers.LocallyConnected2D
"""


def stored():
    return {path: path.read_bytes() for path in [Path("tfenv.toml"), *Path("lockfiles").glob("*/*")]}


@pytest.fixture
def project(cli, server):
    cli("add", "pandas", "matplotlib", *toy_request(release=toys.OTHER_RELEASE))
    for name in ("pandas", "matplotlib"):
        server.offer(toys.wheel(name, "2.0"))


def versions(*names):
    return [installed(".venv")[name] for name in names]


def test_a_name_moves_alone_then_all_move_and_the_release_stays(cli, project):
    (lock,) = cli("upgrade", "pandas", "--json").json["locks"]
    assert lock["changes"] == [{"name": "pandas", "old": "1.0", "new": "2.0"}]
    assert versions("pandas", "matplotlib") == ["2.0", "1.0"]
    cli("upgrade")
    assert versions("matplotlib", "tensorflow-cpu") == ["2.0", f"{toys.OTHER_RELEASE}.0"]
    assert not cli("upgrade", "--json").json["changed"]


def test_a_new_limit_takes_the_place_of_the_team_files(cli, project):
    cli("add", "pandas<2")
    assert "pandas stays as it is" in cli("upgrade", "pandas").err
    cli("upgrade", "pandas>=2")
    assert versions("pandas") == ["2.0"]
    assert "pandas>=2" in Path("tfenv.toml").read_text()


def test_the_release_moves_and_other_pins_stay(cli, project):
    before = stored()
    foreseen = cli("upgrade", "--tf", "latest", "--dry-run", "--json").json
    assert (stored(), versions("tensorflow-cpu")) == (before, [f"{toys.OTHER_RELEASE}.0"])
    done = cli("upgrade", "--tf", "latest", "--json").json
    assert done["locks"] == foreseen["locks"]
    assert versions("tensorflow-cpu", "pandas") == [toys.VERSION, "1.0"]
    assert f'tf = "{toys.RELEASE}"' in Path("tfenv.toml").read_text()
    cli("lock", "--check")


def test_a_package_that_does_not_load_changes_nothing(cli, project, server):
    server.offer(toys.wheel("pandas", "3.0", {"pandas/__init__.py": "raise RuntimeError('no')"}))
    before = stored()
    cli("upgrade", code=6)
    assert (stored(), versions("pandas", "matplotlib")) == (before, ["1.0", "1.0"])


def test_a_package_that_drops_a_name_which_the_code_uses_needs_force(cli, project, server):
    server.offer(toys.wheel("pandas", "3.0", {"pandas/__init__.py": ""}))
    Path("train.py").write_text("import tensorflow, pandas\npandas.__version__")
    before = stored()
    assert "train.py:2 uses pandas.__version__" in cli("upgrade", "pandas", code=6).err
    assert (stored(), versions("pandas")) == (before, ["1.0"])
    assert "partly-verified" in cli("upgrade", "pandas", "--force").out


@pytest.fixture
def old_project(cli, server):
    """Locked for 2.15, with a machine whose driver is too old for any later release."""
    server.offer(toys.tensorflow("tensorflow-cpu", "2.15.1"))
    for name, version in [("tensorflow-addons", "0.23.0"), ("tf-keras", "2.22.0"), ("setuptools", "70")]:
        server.offer(toys.wheel(name, version))
    Path("tfenv.toml").write_text(f'tf = "2.15"\npython = "{toys.PYTHON}"\ncpu = true\nprefix = ".venv"\n')
    Path("train.py").write_text(KERAS_2_CODE)
    cli("lock")


def test_a_dry_run_gives_what_would_break_by_file_and_line(cli, old_project):
    breaks = cli("upgrade", "--tf", "latest", "--dry-run", "--json").json["breaks"]
    assert {item["file"] for item in breaks} == {"train.py"}
    assert [item["line"] for item in breaks] == [2, 4, 5, 6, 8]
    assert "tensorflow_addons, which has no release" in breaks[0]["what"]
    assert breaks[1]["what"] == f"uses tf.estimator, which {toys.RELEASE} lacks"
    assert breaks[4]["what"].endswith("which Keras 3 lacks")
    with_keras_2 = cli("upgrade", "--tf", "latest", "--keras", "2", "--dry-run", "--json").json["breaks"]
    assert [item["line"] for item in with_keras_2] == [4]


def test_code_that_would_break_stops_it_before_any_download(cli, old_project, server):
    before = stored()
    server.requests.clear()
    refused = cli("upgrade", "--tf", "latest", "--json", code=3)
    assert refused.cause == "would-break-code"
    assert "--keras 2 keeps Keras 2, which avoids 4 of them" in refused.err
    assert stored() == before
    assert not Path(".venv").exists()


def test_a_dry_run_names_an_ended_companion_and_solves_the_rest(cli, old_project):
    Path("tfenv.toml").write_text(Path("tfenv.toml").read_text() + 'packages = ["tensorflow-addons"]\n')
    cli("lock")
    foreseen = cli("upgrade", "--tf", "latest", "--dry-run", "--json").json
    assert foreseen["obstacles"][0].startswith("tensorflow-addons has no release for TensorFlow")
    assert (foreseen["lost"], foreseen["locks"][0]["tensorflow"]) == ([], toys.VERSION)


def test_a_dry_run_names_the_machines_that_would_be_lost(cli, server):
    machines = '[targets.ci]\ncpu = true\n[targets.old]\ndriver = "520.61.05"\ngpus = ["7.5"]\n'
    server.offer(toys.tensorflow("tensorflow-cpu", "2.9.3"))
    for name, version in [("setuptools", "70"), ("protobuf", "3.19")]:
        server.offer(toys.wheel(name, version))
    Path("tfenv.toml").write_text(f'tf = "2.9"\n{machines}')
    foreseen = tfenv.upgrade(settings=tfenv.Request(tf=toys.RELEASE), dry_run=True)
    assert [name for name, _ in foreseen.lost] == ["old"]
    assert "driver" in foreseen.lost[0][1]
    assert {item.choice.release for item in foreseen.locks} == {"2.9", toys.RELEASE}


def test_the_old_releases_settings_go_with_it(cli, old_project):
    Path("train.py").unlink()
    Path("tfenv.toml").write_text(Path("tfenv.toml").read_text() + 'as-of = "2024-04-01"  # then\n')
    assert "remove as-of" in cli("upgrade", "--tf", toys.RELEASE).out
    assert "as-of" not in Path("tfenv.toml").read_text()


def test_a_limit_in_pyproject_is_named_and_left_alone(cli, project):
    Path("pyproject.toml").write_text(f'[project]\nname = "lab"\ndependencies = ["tensorflow<{toys.RELEASE}"]\n')
    assert cli("upgrade", "--tf", "latest", "--dry-run", "--json").json["obstacles"]
    assert "change it in its own file" in cli("upgrade", "--tf", "latest", code=2).err


def test_a_new_limit_takes_the_place_of_a_recorded_one_too(cli, project):
    Path("tfenv.toml").write_text(Path("tfenv.toml").read_text() + 'constraints = ["pandas==1.0"]\n')
    cli("upgrade", "pandas>=2")
    assert versions("pandas") == ["2.0"]


def test_python_stays_where_the_new_release_has_it(cli, server):
    Path("tfenv.toml").write_text(f'tf = "{toys.OTHER_RELEASE}"\ncpu = true\npython = "3.10"\n')
    cli("lock")
    Path("tfenv.toml").write_text(f'tf = "{toys.OTHER_RELEASE}"\ncpu = true\n')
    assert cli("upgrade", "--tf", toys.RELEASE, "--dry-run", "--json").json["locks"][0]["python"] == "3.10"


@pytest.mark.parametrize(("gpu", "release"), [("RTX 5090", "2.21"), ("RTX 3060", toys.RELEASE)])
def test_latest_goes_by_the_gpus_that_follow_the_teams_release(cli, server, gpu, release):
    laptop = '[targets.laptop]\nplatform = "win-64"\ngpus = ["8.6"]\ntf = "2.10"\n'
    Path("tfenv.toml").write_text(f'tf = "2.15"\n{laptop}[targets.lab]\ndriver = "580"\ngpus = ["{gpu}"]\n')
    assert f'Would set tf = "{release}"' in cli("upgrade", "--tf", "latest", "--dry-run").out
