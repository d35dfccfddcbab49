"""`tree`, and the bill of materials, which both read what the packages say of themselves."""

import json
import shutil
from pathlib import Path

import pytest
import toys
from conftest import toy_request
from cyclonedx.schema import SchemaVersion
from cyclonedx.validation.json import JsonStrictValidator

from tfenv.locks import files


@pytest.fixture
def project(cli, server, backend):
    needs = ["numpy<2", "pandas; extra == 'tables'", "matplotlib; extra == 'plots'", "absent; os_name == 'none'"]
    server.offer(toys.wheel("inner", "1.0", requires=needs, headers="License: NVIDIA Proprietary Software\n"))
    server.offer(toys.wheel("outer", "1.0", requires=["inner[tables]>=1"], headers="License-Expression: MIT OR 0BSD\n"))
    cli("add", "outer", "matplotlib", *toy_request(backend))
    server.requests.clear()


def test_the_tree_follows_extras_and_markers_with_no_network(cli, server, project):
    assert "outer 1.0\n'-- inner 1.0\n    |-- numpy 1.26.0\n    '-- pandas 1.0\n" in cli("tree").out
    assert not server.requests


def test_a_name_gives_who_needs_it_and_what_holds_it_back(cli, project):
    (numpy,) = cli("tree", "NumPy", "--json").json["packages"]
    assert {"by": f"tensorflow-cpu {toys.VERSION}", "limit": ">=1.20", "why": ""} in numpy["needed_by"]
    assert {"by": "inner 1.0", "limit": "<2", "why": "for outer"} in numpy["held_back_by"]
    assert all(claim["by"] in ("inner 1.0", "tfenv") for claim in numpy["held_back_by"])
    assert "Nothing holds it back" in cli("tree", "matplotlib").out
    assert "did you mean `numpy`" in cli("tree", "nunpy", code=2).err
    assert "your options" in cli("tree", "outer", "--env", ".venv").out


def test_a_clone_reads_the_cache_and_else_says_what_is_unknown(cli, project):
    shutil.rmtree(".venv")
    assert cli("tree", "--json").json["unknown"] == []
    cli("cache", "clean")
    said = cli("tree").out
    assert "inner 1.0" in said
    assert "is unknown here" in said


@pytest.mark.parametrize("source", ["environment", "ranges", "download"])
def test_a_bill_passes_the_schema_and_has_every_hash_and_licence(cli, server, project, source):
    text = cli("export", "--format", "cyclonedx").out
    if source != "environment":
        server.faults["outer-1.0-py3-none-any.whl"] = ["ignore-range"] if source == "download" else []
        shutil.rmtree(".venv")
        cli("cache", "clean")
        assert cli("export", "--format", "cyclonedx").out == text
        assert all(server.ranges("outer-1.0-py3-none-any.whl")) == (source == "ranges")
    assert JsonStrictValidator(SchemaVersion.V1_6).validate_str(text) is None
    bill = json.loads(text)
    parts = {item["bom-ref"]: item for item in bill["components"]}
    lock = files.read(next(Path("lockfiles").glob("*/*")))
    assert {key: item["hashes"][0]["content"] for key, item in parts.items()} == {
        f"{package.manager}:{package.name}": package.sha256 for package in lock.packages
    }
    assert parts["pip:inner"]["licenses"] == [{"license": {"name": "NVIDIA Proprietary Software"}}]
    assert parts["pip:outer"]["licenses"] == [{"expression": "MIT OR 0BSD"}]
    assert {"ref": "pip:outer", "dependsOn": ["pip:inner"]} in bill["dependencies"]


def test_a_bill_is_replaced_only_while_it_is_unedited(cli, project):
    export = ["export", "--format", "cyclonedx", "-o", "sbom.json"]
    cli(*export)
    cli("add", "sourceonly")
    cli(*export)
    assert "sourceonly" in Path("sbom.json").read_text()
    Path("sbom.json").write_text(Path("sbom.json").read_text().replace("MIT OR 0BSD", "MIT"))
    assert cli(*export, "--json", code=2).cause == "file-exists"


def test_a_bill_gives_an_address_with_no_login(cli, server):
    wheel = "pandas-1.0-py3-none-any.whl"
    cli("add", f"pandas @ {server.url.replace('//', '//me:hunter2@')}/files/{wheel}", *toy_request(), "--no-verify")
    text = cli("export", "--format", "cyclonedx").out
    assert f"{server.url}/files/{wheel}" in text
    assert "hunter2" not in text
    assert JsonStrictValidator(SchemaVersion.V1_6).validate_str(text) is None
