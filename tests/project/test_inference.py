"""What is inferred from small projects written here."""

import datetime
import json
import os
import shutil
import subprocess

import pytest

from tfenv.catalog import api_names, import_names, recipes
from tfenv.errors import InputError
from tfenv.project.inference import code, infer

TF = "import tensorflow as tf\n"
CONTRIB = TF + "\nx = tf.contrib.layers.flatten(1)\n"
KERAS = TF + "model = tf.keras.Sequential()\n"


class Project:
    def __init__(self, root):
        self.root = root
        root.mkdir()

    def write(self, files):
        for name, text in files.items():
            (self.root / name).parent.mkdir(parents=True, exist_ok=True)
            (self.root / name).write_text(text)
        return self

    def git(self, *words, day="2020-01-01"):
        if not shutil.which("git"):
            pytest.skip("needs git")
        dates = {f"GIT_{who}_DATE": f"{day}T12:00:00Z" for who in ("AUTHOR", "COMMITTER")}
        command = ["git", "-c", "user.name=t", "-c", "user.email=t@example.invalid", *words]
        subprocess.run(command, cwd=self.root, env=os.environ | dates, check=True, capture_output=True)

    def commit(self, day, files):
        self.write(files)
        self.git("init")
        self.git("add", "-A")
        self.git("commit", "-m", "work", day=day)
        return self

    def infer(self, name="", platform="linux-64"):
        return infer(self.root / name, platform=platform)


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path / "project")


def said(found, words):
    return any(words in line for line in found.unplaced)


@pytest.mark.parametrize(
    ("name", "first", "last"),
    [
        ("tf.contrib.layers.flatten", "1.0", "1.15"),
        ("tf.sort", "1.13", recipes.releases()[-1]),
        ("tensorflow.keras.mixed_precision.experimental", "1.14", "2.8"),
        ("tf.estimator", "1.1", "2.15"),
        ("tf.keras.optimizers.legacy.Adam", "2.9", "2.15"),
        ("keras.ops.matmul", "2.16", recipes.releases()[-1]),
    ],
)
def test_the_table_knows_when_a_name_came_and_went(name, first, last):
    every = recipes.releases()
    assert api_names.releases_with(name) == every[every.index(first) : every.index(last) + 1]


def test_the_table_covers_every_release_and_invents_no_name():
    assert api_names.releases_with("tf.constant") == recipes.releases()
    assert all(api_names.released(release).year >= 2017 for release in recipes.releases())
    assert api_names.releases_with("tf.no_such_name") == api_names.releases_with("numpy.sort") == ()
    assert import_names.providers("google.protobuf.text_format") == ("protobuf",)
    assert import_names.providers("google3") == ()


def test_names_outrank_the_date(project):
    found = project.commit("2020-03-15", {"net.py": CONTRIB}).infer()
    assert found.releases[:2] == ("1.15", "1.14") and not any(one.startswith("2") for one in found.releases)
    assert found.evidence["tensorflow"].startswith("1.15: net.py:3 uses tf.contrib")
    assert found.as_of == datetime.date(2020, 3, 15)


def test_the_date_is_that_of_the_last_change_to_code(project):
    project.commit("2021-03-01", {"net.py": KERAS})
    found = project.commit("2025-01-01", {"README.md": "Hello", "requirements.txt": "tensorflow\n"}).infer()
    assert (found.releases[:3], found.as_of) == (("2.4", "2.5", "2.3"), datetime.date(2021, 3, 1))


@pytest.mark.parametrize(("day", "release"), [("2020-06-01", "2.2"), ("1980-01-01", "2.15"), (None, "2.15")])
def test_an_archives_file_times_are_its_date(project, day, release):
    project.write({"net.py": KERAS, "more.py": KERAS})
    if day:
        time = datetime.datetime.fromisoformat(f"{day}T12:00").timestamp()
        for file in project.root.iterdir():
            os.utime(file, (time, time))
    assert project.infer().releases[0] == release


def test_a_shallow_clone_is_dated_by_its_one_commit(project, tmp_path):
    project.commit("2019-01-01", {"net.py": CONTRIB}).commit("2021-01-01", {"README.md": "Hello"})
    project.git("clone", "--depth=1", project.root.as_uri(), str(tmp_path / "shallow"))
    assert infer(tmp_path / "shallow", platform="linux-64").as_of.year == 2021


def test_an_exact_pin_wins_over_lesser_files_and_moves_the_date(project):
    files = {
        "net.py": KERAS,
        "requirements.txt": "tensorflow==2.11.1\ntqdm\n",
        "requirements-gpu.txt": "tensorflow-gpu==2.9.0\npynvml\n",
        "conda-cpu.yml": "dependencies: [python=3.7, tensorflow=2.1]\n",
        "Dockerfile": "FROM tensorflow/tensorflow:2.4.2-gpu\n",
    }
    found = project.commit("2021-01-01", files).infer()
    assert (found.releases[:2], found.packages, found.python) == (("2.11.1", "2.11"), ("tqdm",), None)
    assert found.as_of > api_names.released("2.11.1")
    assert said(found, "tensorflow-gpu==2.9.0") and said(found, "Dockerfile") and said(found, "pynvml")


def test_a_pin_that_the_code_cannot_run_on_is_overruled(project):
    found = project.write({"net.py": CONTRIB, "requirements.txt": "tensorflow==2.12.0\n"}).infer()
    assert found.releases[0] == "1.15" and said(found, "tensorflow==2.12.0, but net.py:3")


def test_one_stray_file_does_not_overrule_a_pin(project):
    eager = TF + "tape = tf.GradientTape()\n"
    files = {"a.py": eager, "b.py": KERAS, "c.py": KERAS, "d.py": CONTRIB, "requirements.txt": "tensorflow==2.4.1\n"}
    found = project.write(files).infer()
    assert found.releases[0] == "2.4.1" and said(found, "d.py:3 uses tf.contrib")


@pytest.mark.parametrize(("source", "expected"), [("tf.placeholder", "1.12"), ("tf.placeholder, tf.sort", "1.15")])
def test_a_readmes_version_holds_only_if_it_has_the_names(project, source, expected):
    assert project.write({"a.py": TF + source, "README.md": "Needs TensorFlow 1.12"}).infer().releases[0] == expected


@pytest.mark.parametrize(
    "source",
    [
        "try:\n    tf.contrib.rnn\nexcept AttributeError:\n    pass\n",
        "if tf.__version__ < '2':\n    tf.Session()\n",
        "tf.Session = tf.compat.v1.Session\ntf.Session()\n",
        "tf = tf.compat.v1\ntf.Session()\n",
        "'tf.contrib'  # tf.Session\n",
    ],
)
def test_names_that_need_not_exist_rule_nothing_out(project, source):
    assert project.write({"a.py": TF + source}).infer().releases[0] == recipes.releases()[-1]


def test_a_local_module_called_tensorflow_is_not_tensorflow(project):
    with pytest.raises(InputError, match="no sign of TensorFlow"):
        project.write({"tensorflow.py": "contrib = 1\n", "a.py": CONTRIB}).infer()


@pytest.mark.parametrize(
    ("day", "release", "keras"),
    [("2018-03-20", "1.6", "keras<2.2"), ("2019-04-01", "1.13", "keras<2.2.5"), ("2020-09-01", "2.3", "keras<2.5")],
)
def test_standalone_keras_gets_the_limit_of_its_day(project, day, release, keras):
    found = project.commit(day, {"a.py": "from keras.layers import Dense\n"}).infer()
    assert (found.releases[0], found.packages) == (release, (keras,))


def test_the_keras_limit_follows_a_fall_back(project):
    found = project.commit("2020-09-01", {"a.py": "import tqdm\nfrom keras.layers import Dense\n"}).infer()
    assert (found.packages_for("2.1"), found.packages_for("2.9")) == (("tqdm", "keras<2.4"), ("tqdm",))


def test_a_keras_pin_decides_the_release(project):
    found = project.write({"requirements.txt": "Keras==2.2.4\n"}).infer()
    assert (found.releases[0], found.packages) == ("1.15", ("keras==2.2.4",))


@pytest.mark.parametrize(("begun", "release", "keras"), [("2022-01-01", "2.15", "2"), ("2024-06-01", "2.17", None)])
def test_code_begun_before_keras_3_gets_keras_2(project, begun, release, keras):
    found = project.commit(begun, {"a.py": KERAS}).commit("2024-09-01", {"b.py": KERAS}).infer()
    assert (found.releases[0], found.to_json()["keras"]) == (release, keras)


def test_keras_2_names_on_a_pinned_later_release_ask_for_keras_2(project):
    files = {"a.py": TF + "tf.keras.layers.LocallyConnected1D\n", "requirements.txt": "tensorflow==2.17.0\n"}
    found = project.write(files).infer()
    assert (found.releases[0], found.to_json()["keras"]) == ("2.17.0", "2")


def test_imports_are_mapped_through_the_table_and_never_guessed(project):
    source = (
        "import cv2, os, helpers, google3\nfrom sklearn import svm\n"
        "try:\n    import wandb\nexcept ImportError:\n    pass\ndef f():\n    import pandas\n"
    )
    files = {"a.py": TF + source, "lib/helpers.py": "", "tests/t.py": "import pytest\n", "b_test.py": "import mock\n"}
    found = project.write(files).infer()
    assert found.packages == found.undeclared == ("opencv-python", "scikit-learn")
    assert found.package_evidence["scikit-learn"] == "a.py:3 imports sklearn"
    assert found.unplaced == ("a.py:2 imports google3, and no package is known to provide it",)


def test_a_module_brings_what_it_needs_and_limits_what_would_drop_it(project):
    found = project.write({"a.py": CONTRIB + "from scipy.misc import imread\n"}).infer()
    assert found.packages == ("scipy<1.3", "pillow")


@pytest.mark.parametrize(("lines", "expected"), [("", "2.9.3"), ("keras==2.2.4\n", "1.15")])
def test_a_few_files_move_a_pin_across_majors_only_if_another_pin_agrees(project, lines, expected):
    files = {f"m{number}.py": KERAS for number in range(4)} | {"old.py": CONTRIB}
    project.write(files | {"requirements.txt": "tensorflow==2.9.3\n" + lines})
    assert project.infer().releases[0] == expected


def test_a_saved_model_falls_back_only_on_releases_that_load_it(project):
    project.write({"model/saved_model.pbtxt": 'meta_graphs { meta_info_def { tensorflow_version: "2.13.1" } }'})
    found = project.infer("model")
    assert (found.releases, found.root) == (("2.13", "2.14", "2.15"), project.root)


def test_a_declared_provider_satisfies_an_import(project):
    found = project.write({"a.py": TF + "import cv2\n", "requirements.txt": "opencv-python-headless\n"}).infer()
    assert found.packages == ("opencv-python-headless",)


FREEZE = (
    "astor==0.8.1\ngast==0.2.2\ngrpcio==1.27.2\nwrapt==1.12.0\npywin32==227\npython-apt==1.4.1\n"
    "notebook==6.0.3\nPillow==7.0.0\ntensorflow-intel==2.12.0\n"
)


def test_a_freeze_limits_what_the_code_imports(project):
    found = project.write({"a.py": TF + "import PIL\n", "requirements.txt": FREEZE}).infer()
    assert (found.releases[0], found.packages) == ("2.12.0", ("pillow",))
    assert "pillow==7.0.0" in found.constraints and said(found, "pywin32") and said(found, "python-apt")


def test_a_freeze_named_alone_is_installed_less_what_the_platform_lacks(project):
    project.write({"frozen.txt": FREEZE})
    assert project.infer("frozen.txt").packages == ("notebook", "pillow")
    assert "pywin32" in project.infer("frozen.txt", platform="win-64").constraints[4]


def test_a_lock_narrows_its_manifest_unless_it_is_stale(project):
    lock = '[[package]]\nname = "tensorflow"\nversion = "2.9.1"\n[[package]]\nname = "tqdm"\nversion = "4.1"\n'
    manifest = '[tool.poetry.dependencies]\npython = "^3.8"\ntqdm = "*"\ntensorflow = "{}"\n'
    found = project.write({"poetry.lock": lock, "pyproject.toml": manifest.format("^2.8")}).infer()
    assert (found.releases[0], found.packages, found.constraints) == ("2.9.1", ("tqdm",), ("tqdm==4.1",))
    assert found.python == "<4,>=3.8"
    assert project.write({"pyproject.toml": manifest.format("~2.11")}).infer().releases[0] == "2.11"


def test_markers_are_judged_for_the_target(project):
    lines = "tensorflow==2.10.1; sys_platform == 'win32'\ntensorflow==2.14.0; sys_platform != 'win32'\n"
    project.write({"requirements.txt": lines})
    assert (project.infer().releases[0], project.infer(platform="win-64").releases[0]) == ("2.14.0", "2.10.1")


@pytest.mark.parametrize(
    ("needs", "installable"), [("tensorflow<2", True), ("tensorflow>2", False), ("tf-nightly", False)]
)
def test_a_package_is_installed_unless_that_would_undo_the_choice(project, needs, installable):
    files = {
        "setup.py": f"setup(name='net', install_requires=['{needs}'])",
        "net/__init__.py": CONTRIB,
        "tests/__init__.py": "",
        "train.py": "",
    }
    found = project.write(files).infer()
    assert (found.installable, found.imports) == (installable, ("net",))


def test_only_a_program_that_a_package_runs_needs_conda(project):
    text = "dependencies:\n- tensorflow=2.4\n- ffmpeg\n- imagemagick\n- pip:\n  - ffmpeg-python\n"
    found = project.write({"environment.yml": text}).infer()
    assert found.conda == ("ffmpeg",) and said(found, "imagemagick")


def test_a_notebook_is_read_cell_by_cell(project):
    sources = ["!pip install tqdm==4.1\n%matplotlib inline\nimport seaborn", "print 'old'", CONTRIB]
    cells = [{"cell_type": "code", "source": source} for source in sources]
    found = project.write({"n.ipynb": json.dumps({"cells": cells})}).infer("n.ipynb")
    assert (found.releases[0], found.packages[:2], found.root) == ("1.15", ("tqdm==4.1", "seaborn"), project.root)


def test_environments_data_links_and_python_2_are_not_read(project, tmp_path):
    (tmp_path / "outside.py").write_text(CONTRIB)
    files = {"a.py": TF, "old.py": CONTRIB + "print 'x'\n", "e/pyvenv.cfg": "", "e/x.py": CONTRIB, "data/x.py": CONTRIB}
    project.write(files)
    (project.root / "link.py").symlink_to(tmp_path / "outside.py")
    (project.root / "up").symlink_to(tmp_path)
    found = project.infer()
    assert (found.releases[0], found.skipped) == (recipes.releases()[-1], 1)


def test_past_the_parsing_limit_only_files_with_something_new_are_parsed(project, monkeypatch):
    monkeypatch.setattr(code, "PARSE_ALL_LIMIT", 0)
    monkeypatch.setattr(code, "PARSE_LIMIT", 4 * len(CONTRIB))
    files = {f"m{number}.py": KERAS for number in range(50)} | {"y.py": "print 'x'\n", "z.py": CONTRIB + "import h5py"}
    found = project.write(files).infer()
    assert (found.releases[0], found.packages, found.skipped) == ("1.15", ("h5py",), 1)


def test_credentials_stay_out_of_what_is_shown(project):
    lines = "tensorflow\n-i https://me:secret@index.example/\ngit+https://me:secret@git.example/a\n"
    found = project.write({"requirements.txt": lines}).infer()
    assert found.packages == ("git+https://me:secret@git.example/a",)
    assert "git.example" in json.dumps(found.to_json()) and "secret" not in json.dumps(found.to_json())


def test_a_repositorys_git_settings_run_nothing(project, tmp_path):
    project.commit("2020-03-15", {"net.py": CONTRIB})
    for key in ("core.fsmonitor", "core.pager", "gpg.program", "diff.external"):
        project.git("config", key, f"touch {tmp_path / 'ran'}")
    assert project.infer().as_of == datetime.date(2020, 3, 15)
    assert not (tmp_path / "ran").exists()


def test_a_missing_path_is_an_input_error(project):
    with pytest.raises(InputError, match="not a file or a folder"):
        project.infer("nothing")


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("requirements-dev.txt", "pandas @ git+https://git.example/pandas", ("pandas==1.0", "labtools")),
        ("Dockerfile", "RUN pip install git+https://git.example/p#egg=pandas", ("pandas==1.0", "labtools")),
        (
            "Dockerfile",
            "RUN pip install git+https://git.example/l#egg=labtools",
            ("pandas==1.0", "labtools @ git+https://git.example/l"),
        ),
    ],
)
def test_a_lesser_file_gives_the_place_only_of_a_package_that_may_be_private(project, name, text, expected):
    found = project.write({"requirements.txt": "tensorflow\npandas==1.0\nlabtools\n", name: text}).infer()
    assert found.packages == expected


def test_a_flag_named_like_absls_own_takes_the_last_release_that_leaves_it_free(project):
    found = project.write({"train.py": CONTRIB + "tf.app.flags.DEFINE_string('log_dir', 'logs', '')"}).infer()
    assert found.releases[0] == "1.13"
    assert found.lacking["1.15"] == "train.py:4 uses the flag log_dir, which 1.15 takes for itself"


@pytest.mark.parametrize("name", ["", "model.ckpt-9", "model.ckpt-9.meta", "model.ckpt-9.data-00000-of-00001"])
def test_a_checkpoint_names_the_release_that_wrote_it(project, name):
    project.write({"a.meta": "a data set's", "model.ckpt-9.index": "", "model.ckpt-9.data-00000-of-00001": ""})
    (project.root / "model.ckpt-9.meta").write_bytes(b"\x0a\x08\x2a\x061.13.1\x12\x00")
    assert project.infer(name).releases[:2] == ("1.13", "1.14")


def test_a_checkpoint_with_no_graph_is_refused_by_name(project):
    with pytest.raises(InputError, match="ckpt-1 has none"):
        project.write({"ckpt-1.index": ""}).infer("ckpt-1.index")


@pytest.mark.parametrize(("day", "release"), [("2017-09-01", "1.2"), ("2022-03-01", "1.15")])
def test_a_readmes_release_counts_unless_it_was_long_superseded_when_the_project_began(project, day, release):
    found = project.commit(day, {"README.md": "Needs Tensorflow 1.2.1", "train.py": CONTRIB}).infer()
    assert found.releases[0].startswith(release)
