"""A refusal's command carries the whole request."""

import re
import shlex
from pathlib import Path

OLD_DRIVER = ["--platform", "linux-64", "--driver", "470", "--gpu", "7.5"]


def test_the_command_keeps_a_requirements_file_with_all_its_options(cli):
    Path("r.txt").write_text("--no-index\n--find-links wheels\n-c c.txt\npandas\n")
    Path("c.txt").write_text("pandas<2\n")
    Path("wheels").mkdir()
    refused = cli("plan", "--tf", "2.22", *OLD_DRIVER, "-r", "r.txt", "--with", "scipy", code=3).err
    words = shlex.split(re.search(r"suits the machine, run `tfenv create (.*?)`", refused)[1])
    assert "r.txt" in words and "pandas" not in words
    assert cli("plan", *words, "--json").json["packages"] == ["pandas", "scipy"]


def test_it_says_so_where_the_file_pins_the_release(cli):
    Path("r.txt").write_text("tensorflow==2.22.1\n")
    assert "take tensorflow==2.22.1 out of r.txt, and run" in cli("plan", *OLD_DRIVER, "-r", "r.txt", code=3).err
