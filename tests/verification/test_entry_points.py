"""What people will run is checked in the environment, and is never started."""

import json
from pathlib import Path

import pytest
import toys
from conftest import installed, site_packages, toy_request

from tfenv.project.inference import infer

TF = "import tensorflow as tf\n"


def write(files):
    for name, text in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(text)


def create(cli, files, code=0):
    write(files)
    return cli("create", ".", *toy_request(), "--json", code=code)


def statuses(made):
    return {entry["name"]: entry["status"] for entry in made.json["verification"]["entry_points"]}


def test_the_closing_command_is_the_readmes_and_nothing_is_started(cli, server):
    write(
        {"README.md": "    $ python tools/fit.py --fast", "tools/fit.py": TF + "open('started', 'w')", "other.py": TF}
    )
    assert cli("create", ".", *toy_request()).out.splitlines()[-1].endswith("tfenv run tools/fit.py")
    assert not Path("started").exists()


def test_a_main_script_that_cannot_start_is_not_verified_now_or_later(cli, server):
    made = create(cli, {"train.py": TF + "import data\n", "data.py": "\nfrom qqunknown import lhs\n"}, code=6)
    assert "data.py:2 imports qqunknown, which is not installed" in made.err
    assert "tfenv add qqunknown" in made.err
    assert not any("qqunknown" in path for path, _ in server.requests)
    for again in ("create", "verify"):
        assert "partly-verified" in cli(again).out


def test_a_repair_of_a_project_advises_as_verify_does(cli, server):
    create(cli, {"train.py": TF + "import qqunknown"}, code=6)
    (site_packages(".venv") / "_tfenv.pth").unlink()
    repaired = cli("doctor", "--fix", "--yes", "--json", code=None).json
    (cause,) = repaired["verification"]["causes"]
    assert "run `tfenv add qqunknown`" in cause["fix"]


def test_add_offers_what_the_code_lacks_and_does_not_install_it(cli, server):
    write({"train.py": TF + "import pandas"})
    assert "Run `tfenv add pandas`" in cli("add", "tool", *toy_request()).out
    assert "pandas" not in installed(".venv")


def test_another_script_that_cannot_start_is_named_and_does_not_change_the_status(cli, server):
    made = create(cli, {"README.md": "python train.py", "train.py": TF, "plot.py": "import qqunknown"})
    assert made.json["verification"]["status"] == "cpu-verified"
    assert statuses(made) == {"train.py": "ready", "plot.py": "not-ready"}


def test_a_name_in_a_function_that_is_called_leaves_a_doubt(cli, server):
    made = create(cli, {"train.py": TF + "import pandas as pd\ndef load(): pd.qqread()\nload()\n"})
    assert made.json["verification"]["status"] == "partly-verified"
    assert statuses(made) == {"train.py": "doubtful"}


def test_a_name_that_a_later_version_dropped_gets_the_earlier_version(cli, server):
    server.offer(toys.wheel("pandas", "2.0", {"pandas/__init__.py": ""}))
    server.dates["pandas-2.0-py3-none-any.whl"] = "2020-01-01"
    made = create(cli, {"train.py": TF + "import pandas as pd\ndef load(): pd.__version__\nload()\n"})
    assert (made.json["verification"]["status"], installed(".venv")["pandas"]) == ("cpu-verified", "1.0")


def test_changes_that_do_not_help_are_taken_back(cli, server):
    server.offer(toys.wheel("pandas", "2.0"))
    server.dates["pandas-2.0-py3-none-any.whl"] = "2020-01-01"
    made = create(cli, {"train.py": TF + "import pandas\npandas.qqread()\n"}, code=6)
    assert "takes them back" in made.err
    assert installed(".venv")["pandas"] == "2.0"
    assert 'packages = ["pandas"]' in Path("tfenv.toml").read_text()


def test_a_typo_changes_nothing(cli, server):
    made = create(cli, {"train.py": TF + "import pandas\npandas.__versoin__\n"}, code=6)
    assert "is __version__ meant?" in made.err
    assert made.err.count("Verifying") == 1


def test_a_notebook_gets_a_kernel_and_its_imports(cli, server):
    server.offer(toys.wheel("notebook", "1.0"))
    notebook = json.dumps({"cells": [{"cell_type": "code", "source": "import matplotlib, net"}]})
    write({"README.md": "Open demo.ipynb.", "demo.ipynb": notebook, "net.py": TF})
    assert cli("create", ".", *toy_request()).out.rstrip().endswith("jupyter notebook demo.ipynb")
    assert installed(".venv").keys() >= {"ipykernel", "matplotlib", "notebook"}


@pytest.mark.parametrize("source", [TF + "print 'a'\n", TF + "import cPickle\n", TF + "xrange(3)\n"])
def test_python_2_is_refused_before_any_download(cli, server, source):
    refused = create(cli, {"main.py": source}, code=3)
    assert "main.py is Python 2 code" in refused.err
    assert "main.py:2" in refused.err
    assert server.requests == []


def test_a_python_2_name_in_a_function_is_never_verified(cli, server):
    made = create(cli, {"main.py": TF + "def go(): xrange(3)\ngo()\n"})
    assert made.err.index("main.py:2 is Python 2 code") < made.err.index("Downloading")
    assert made.json["verification"]["status"] == "partly-verified"


def test_a_console_script_of_a_project_that_is_not_installed_is_not_ready(cli, server):
    pyproject = '[project]\nname = "hum"\nversion = "1"\n[project.scripts]\nhum = "hum:main"\n'
    made = create(cli, {"pyproject.toml": pyproject, "hum/__init__.py": TF}, code=6)
    assert "the program hum is not installed" in made.err


def test_each_change_cites_the_fault_that_it_mends(cli, server):
    server.offer(toys.wheel("pandas", "2.0", {"pandas/__init__.py": ""}))
    server.dates["pandas-2.0-py3-none-any.whl"] = "2020-01-01"
    made = create(cli, {"train.py": TF + "import pandas\ndef go():\n import qqunknown\n pandas.__version__\ngo()\n"})
    (note,) = [line for line in made.err.splitlines() if "took pandas" in line]
    assert "train.py:5 uses pandas.__version__" in note


def test_a_notebook_beside_the_main_script_is_no_ground_for_a_guess(cli, server):
    server.offer(toys.wheel("pandas", "2.0", {"pandas/__init__.py": ""}))
    server.dates["pandas-2.0-py3-none-any.whl"] = "2020-01-01"
    cells = [{"cell_type": "code", "source": TF + "import pandas\npandas.__version__"}]
    files = {"README.md": "python train.py, or see demo.ipynb", "demo.ipynb": json.dumps({"cells": cells})}
    made = create(cli, files | {"train.py": TF + "import pandas"})
    assert statuses(made) == {"train.py": "ready", "demo.ipynb": "doubtful"}
    assert installed(".venv")["pandas"] == "2.0"


@pytest.mark.parametrize("otherwise", ["from qqunknown.old import split", "raise SystemExit('install qqunknown')"])
def test_a_try_that_has_no_way_round_a_package_needs_it(cli, server, otherwise):
    code = f"try:\n from qqunknown.new import split\nexcept ImportError:\n {otherwise}\n"
    assert "train.py:3 imports qqunknown" in create(cli, {"train.py": TF + code}, code=6).err


def test_a_flag_that_absl_has_taken_stops_the_script(cli, server):
    files = {"absl/__init__.py": "", "absl/flags.py": "FLAGS = ['log_dir']\ndef DEFINE_string(*_): pass"}
    server.offer(toys.wheel("absl-py", "1.0", files))
    script = TF + "import absl.flags\nabsl.flags.DEFINE_string('log_dir', '', '')\n"
    assert "train.py:3: it defines the flag log_dir" in create(cli, {"train.py": script}, code=6).err


@pytest.mark.parametrize(("call", "needs_it"), [("load()", True), ("if sys.argv[1:]: load()", False)])
def test_another_framework_counts_only_in_a_function_that_is_surely_called(call, needs_it):
    write({"train.py": TF + f"import sys\ndef load():\n from torch import save\ndef main(_):\n {call}\ntf.app.run()"})
    assert ("torch" in infer(Path().absolute(), platform="linux-64").packages) == needs_it


def test_the_readmes_example_gets_what_its_keras_calls_need():
    example = "```\nfrom lab import show\nshow(tf.keras.preprocessing.image.load_img('a.png'))\n```"
    write({"README.md": example, "lab/__init__.py": TF + "def show(_): pass"})
    assert "pillow" in infer(Path().absolute(), platform="linux-64").packages


def test_where_nothing_tells_the_main_script_one_that_is_ready_is_enough_to_build(cli, server):
    made = create(cli, {"first.py": TF + "import qqunknown", "second.py": TF})
    assert made.json["verification"]["status"] == "partly-verified"


def test_a_module_that_installing_the_project_made_is_no_longer_missing(cli, server):
    files = toys.source_files("lab", "1.0", before_build="open('rows_pb2.py', 'w').close()")
    made = create(cli, {**files, "README.md": "python train.py", "train.py": TF + "import rows_pb2", "rows_pb2.c": ""})
    assert statuses(made)["train.py"] == "ready"
