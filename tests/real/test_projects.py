"""A lab's project and somebody's old code, with real TensorFlow."""

import shutil
from pathlib import Path

import pytest
import toys
from conftest import commit, installed, output, spawn, toy_request
from uv import find_uv_bin

from real.helpers import stage

pytestmark = pytest.mark.real
SETUPTOOLS = '[project]\nname = "{}"\nversion = "1.0"\n'


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    return folder


@pytest.mark.slow
@pytest.mark.parametrize("backend", ["pip", "conda"])
def test_a_labs_project_from_its_first_add_to_a_clone(backend, tmp_path):
    other = write(tmp_path / "other", {"tfenv.toml": 'tf = "2.15"\ncpu = true\npackages = ["tqdm"]\n'})
    spawn("lock", cwd=other)
    others = spawn("create", "--no-verify", "--json", cwd=other).json["prefix"]
    untouched = installed(others)

    work = write(tmp_path / "work", {"lib/pyproject.toml": SETUPTOOLS.format("mylib"), "lib/mylib/__init__.py": ""})
    repository = write(
        tmp_path / "tools", {"pyproject.toml": SETUPTOOLS.format("labtools"), "labtools/__init__.py": ""}
    )
    commit(repository)
    with toys.Server(dict([toys.wheel("tqdm", "4.70.2+lab")]), []) as lab:
        spawn("add", "--tf", "2.15", "--cpu", "--backend", backend, "pandas", cwd=work)
        spawn("add", "-e", "lib", f"git+{repository.as_uri()}", "--no-verify", cwd=work)
        spawn("add", "--index", f"{lab.url}/simple", "tqdm", "--no-verify", cwd=work)
        spawn("add", "--group", "dev", "pytest", "--no-verify", cwd=work)
        spawn("add", "--conda", "ffmpeg", "--no-verify", cwd=work, code=0 if backend == "conda" else 2)

        clone = shutil.copytree(
            work, tmp_path / "else where" / "clone", ignore=shutil.ignore_patterns(".venv", "*.egg-info")
        )
        spawn("lock", "--check", cwd=clone)
        report = spawn("create", "--json", cwd=clone).json["verification"]
        assert stage(report, "packages")["detail"] == "imported pandas, tqdm, labtools, mylib"
        assert installed(clone / ".venv")["tqdm"] == "4.70.2+lab" and "pytest" not in installed(clone / ".venv")
        inside = {"cwd": clone / "lib" / "mylib"}
        assert str(clone) in spawn("run", "--", "python", "-c", "import mylib; print(mylib.__file__)", **inside).out
        assert "pandas==" in spawn("run", "--", "pip", "freeze", **inside).out
        if backend == "conda":
            assert "ffmpeg version" in spawn("run", "--", "ffmpeg", "-version", **inside).out
        else:
            uv = [find_uv_bin(), "--no-config", "--system-certs", "--cache-dir", "uv-cache"]
            output(*uv, "venv", "--python", clone / ".venv/bin/python", "by-uv")
            output(*uv, "pip", "install", "--python", "by-uv", "-r", clone / "lockfiles/linux-64/pylock.toml")
            assert installed("by-uv") == installed(clone / ".venv")
        assert "  - pandas" in spawn("drop", "pandas", **inside).out
    assert "pandas" not in installed(clone / ".venv") and installed(others) == untouched


@pytest.mark.slow
@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ("--with spleeter", ("2.12.1", "3.11")),
        ("--with tensorflow-addons", ("2.15.1", "3.11")),
        ("--tf 2.11 --with opencv-python==4.2.0.32", ("2.11.1", "3.8")),
        ("--cpu --tf 1.15 --with absl-py==0.9.0", ("1.15.5", "3.7")),
    ],
)
def test_packages_decide_what_is_left_open(options, expected):
    (locked,) = spawn("lock", *options.split(), "--json").json["locks"]
    assert (locked["tensorflow"], locked["python"]) == expected


def test_code_from_2019_runs_after_create_with_its_folder(tmp_path):
    model = (
        "import keras\nimport numpy as np\nimport tensorflow as tf\n"
        "def train():\n"
        "    rows = keras.backend.eval(tf.contrib.layers.flatten(tf.constant(np.ones((2, 2, 2), np.float))))\n"
        "    net = keras.Sequential([keras.layers.Dense(1, input_shape=(4,))])\n"
        "    net.compile('sgd', 'mse')\n"
        "    return net.train_on_batch(rows, np.ones(2))\n"
    )
    code = write(
        tmp_path / "code",
        {"requirements.txt": "tensorflow>=1.3\nkeras>=2.0\nnumpy==1.13.1\n", "old/__init__.py": model},
    )
    made = spawn("create", ".", "--cpu", "--json", cwd=code)
    assert made.json["tensorflow"] == "1.15.5" and "loosened numpy==1.13.1" in made.err
    spawn("run", "--", "python", "-c", "import old; assert old.train() >= 0", cwd=code)
    assert 'tf = "1.15"' in Path(code, "tfenv.toml").read_text()


def test_setuptools_still_finds_a_flat_project_beside_its_locks(tmp_path):
    work = write(
        tmp_path / "work",
        {"pyproject.toml": SETUPTOOLS.format("flat"), "flat/__init__.py": "", "flat/inner/__init__.py": ""},
    )
    with toys.Server(dict([toys.tensorflow("tensorflow-cpu", toys.VERSION)]), []) as quick:
        spawn("add", "-e", ".", *toy_request(), "--index", f"{quick.url}/simple", "--no-verify", cwd=work)
        spawn("remove", cwd=work)
        assert "takes lockfiles/ for a second package" in spawn("create", "--no-verify", cwd=work).err
    output(work / ".venv/bin/python", "-c", "import flat.inner")
