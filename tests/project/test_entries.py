"""Which entry points a project has, and what each of them reaches."""

from pathlib import Path

import pytest

from tfenv.project.inference import entries, infer
from tfenv.verification.program import Rank, Sort

TF = "import tensorflow as tf\n"


def program(files):
    for name, text in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(text)
    return entries.of_folder(Path.cwd())


def reached(files, sort=Sort.MODULE):
    needs = program({"README.md": "python train.py", **files}).entry_points[0].needs
    return {need.name: need.is_certain for need in needs if need.sort is sort and need.name != "tensorflow"}


@pytest.mark.parametrize(
    ("files", "command"),
    [
        (
            {"README.md": "python download.py\npython3 -u src/fit.py", "download.py": TF, "src/fit.py": TF},
            "python src/fit.py",
        ),
        ({"README.rst": "python -m net.run", "net/__init__.py": "", "net/run.py": TF}, "python -m net.run"),
        ({"README.md": "bash go.sh", "go.sh": "python b.py --fast", "a.py": TF, "b.py": TF}, "python b.py"),
        (
            {"README.md": ">>> from net import api", "net/__init__.py": "", "net/api.py": TF},
            "python -c from net import api",
        ),
        ({"setup.py": "setup(entry_points={'console_scripts': ['go=net:main']})", "net.py": TF}, "go"),
        ({"eval.py": TF, "train.py": "import model", "model.py": TF}, "python train.py"),
        ({"README.md": "python train_torch.py", "train_torch.py": "import torch", "fit.py": TF}, "python fit.py"),
        ({"net/__init__.py": "", "net/api.py": TF}, "python -c import net.api"),
    ],
)
def test_the_main_entry_point(files, command):
    main = program(files).entry_points[0]
    assert (" ".join(main.command), main.rank) == (command, Rank.MAIN)


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("import a", {"a": True}),
        ("if __name__ == '__main__':\n import a", {"a": True}),
        ("def f():\n import a\nf()", {"a": False}),
        ("def f():\n import a", {}),
        ("def main(_):\n import a\ntf.app.run()", {"a": False}),
        ("class C:\n def used(self):\n  import a\n def unused(self):\n  import b\nC().used()", {"a": False}),
        ("class C(tf.Module):\n def call(self):\n  import a\nC()", {"a": False}),
        ("class C(tf.Module):\n def norm(self):\n  import a\nC()", {}),
        ("try:\n import a\nexcept ImportError:\n pass", {}),
        ("if options.log:\n import a", {}),
        ("def f():\n import torch\nif options.convert: f()", {}),
    ],
)
def test_what_counts_as_reached(source, expected):
    assert reached({"train.py": TF + source}) == expected


def test_a_command_is_run_from_the_folder_that_the_readme_means():
    main = program({"README.md": "cd gan\npython ./train.py", "gan/train.py": TF}).entry_points[0]
    assert (main.folder, main.command) == ("gan", ("python", "train.py"))


def test_imports_are_followed_through_packages_but_not_into_their_script_parts():
    files = {
        "train.py": TF + "from net.layers import dense",
        "net/__init__.py": "import a",
        "net/layers.py": "from . import ops\nfrom .deep.er import x\nif __name__ == '__main__':\n import d",
        "net/ops.py": "import b",
        "net/deep/er.py": "from ..far import *",
        "net/far.py": "import c",
        "net/unused.py": "import e",
    }
    assert reached(files) == dict.fromkeys("abc", True)


def test_a_folder_that_the_code_puts_on_its_path_is_followed_and_a_namesake_of_a_package_is_not():
    files = {
        "train.py": TF + "import sys\nsys.path.append('lib')\nimport ops, cv2",
        "lib/ops.py": "import a",
        "x/cv2.py": "",
    }
    assert reached(files).keys() == {"sys", "a", "cv2"}


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("import scipy.misc as m\nm.imread(1).shape", {"scipy.misc.imread"}),
        ("from scipy import signal\ndef f(signal): signal.mean()\nf(1)", {"scipy.signal"}),
        ("import numpy as np\nnp.bool = bool\nnp.bool", set()),
        ("import numpy as np\nif hasattr(np, 'x'): np.x", set()),
        ("import numpy as np\nif 'x' in dir(np): np.x", set()),
        ("import os\nif flag: os.startfile(1)", set()),
    ],
)
def test_the_dotted_names_that_are_looked_up(source, expected):
    assert reached({"train.py": TF + source}, Sort.NAME).keys() == expected


def test_a_module_that_has_to_be_compiled_is_known_as_such_until_it_is():
    files = {"train.py": TF + "from nms.fast import nms", "nms/__init__.py": "", "nms/fast.pyx": ""}
    assert reached(files, Sort.UNBUILT) == {"nms/fast": True}
    assert reached({"nms/fast.cpython-37m-x86_64-linux-gnu.so": ""}, Sort.UNBUILT) == {}


def test_an_import_inside_a_function_that_is_called_is_installed_and_a_ports_packages_are_not():
    files = dict.fromkeys(("a.py", "b.py", "c.py"), TF)
    program(files | {"train.py": TF + "def f():\n import yaml\nf()", "port.py": "import torch, ptflops, pandas"})
    assert infer(Path.cwd(), platform="linux-64").packages == ("pyyaml",)


def test_a_shell_script_outside_the_project_is_not_read(tmp_path):
    (tmp_path / "outside.sh").write_text("python b.py")
    root = tmp_path / "project"
    root.mkdir()
    (root / "go.sh").symlink_to(tmp_path / "outside.sh")
    for name, text in {"README.md": "sh go.sh; sh ../outside.sh", "a.py": TF, "b.py": TF}.items():
        (root / name).write_text(text)
    assert entries.of_folder(root).entry_points[0].name == "a.py"


def test_a_module_that_the_project_lacks_is_a_need_unless_it_is_only_not_searched():
    files = {"train.py": TF + "from src.data import x\nimport src.build.y", "src/dta.py": "", "src/build/y.py": ""}
    assert reached(files, Sort.UNBUILT) == {"src/data": True}


def test_tabs_that_only_python_2_takes_are_python_2():
    assert list(reached({"train.py": TF + "if 1:\n        a = 1\n\tb = 2\n"}, Sort.PYTHON_2).values()) == [True]


def test_a_module_that_only_starts_a_program_needs_it():
    assert reached({"train.py": TF + "import phonemizer"}, Sort.PROGRAM) == {"espeak": False}


def test_an_unknown_import_is_looked_for_in_a_freeze_and_in_the_readmes_repositories():
    freeze = "".join(
        f"{name}==1.0\n" for name in ("python-qqbox", "astor", "gast", "grpcio", "wrapt", "idna", "markdown")
    )
    readme = "pip install git+https://git.example/a/qqgym.git git+https://git.example/a/unused git+https://git.example/a/pandas"
    program({"train.py": TF + "import qqbox, qqgym, pandas", "requirements.txt": freeze, "README.md": readme})
    packages = infer(Path.cwd(), platform="linux-64").packages
    assert packages == ("python-qqbox", "qqgym @ git+https://git.example/a/qqgym.git", "pandas")


def test_a_module_that_has_to_be_compiled_brings_cython():
    program({"train.py": TF + "from lib import nms", "lib/__init__.py": "", "lib/nms.pyx": ""})
    assert infer(Path.cwd(), platform="linux-64").packages == ("cython",)
