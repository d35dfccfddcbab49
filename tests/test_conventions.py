"""The project's own rules: layers, the public API, the payload's Python, generated docs, and usage errors."""

import ast
import graphlib
import re
import shlex
import sys
from pathlib import Path

import pytest
import support_table
import typer
import write_troubleshooting
from conftest import output, python_in

import tfenv
from tfenv import paths
from tfenv.cli.commands import app
from tfenv.logs import causes

DOCS = Path(__file__).parent.parent / "docs"
LAYERS = """
    credentials variables failure errors dotted wording textfile conflicts progress paths trees mutex process catalog
    target spec resolve locks net engines install backends solve env
    logs verification remedies project teams diagnose exports creation api cli
""".split()  # noqa: SIM905
SOURCES = {path.relative_to(paths.PACKAGE).as_posix(): path.read_text() for path in paths.PACKAGE.rglob("*.py")}


def imports(source):
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)
        elif isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)


def test_imports_point_one_way_and_one_module_starts_processes():
    for name, source in SOURCES.items():
        layer, used = re.split(r"[/.]", name)[0], list(imports(source))
        own = {module.split(".")[1] for module in used if module.startswith("tfenv.")} - {"__version__"}
        if layer == "payload":
            assert not own, name
        elif layer in LAYERS:
            assert all(LAYERS.index(other) <= LAYERS.index(layer) for other in own), name
            assert "subprocess" not in used or layer == "process", name
        assert layer != "resolve" or not own & {"process", "progress"}, name


def test_no_modules_import_each_other_in_a_circle():
    modules = {f"tfenv/{name}"[:-3].removesuffix("/__init__").replace("/", "."): text for name, text in SOURCES.items()}
    needs = {}
    for name, source in modules.items():
        used = {item if item in modules else item.rpartition(".")[0] for item in imports(source)}
        needs[name] = (used & modules.keys()) - {name}
    assert needs["tfenv.remedies.loop"] >= {"tfenv.remedies.rules", "tfenv.errors"}
    graphlib.TopologicalSorter(needs).prepare()


def test_the_payload_is_python_3_6():
    payload = [source for name, source in SOURCES.items() if name.startswith("payload/")]
    assert payload
    for source in payload:
        ast.parse(source, feature_version=(3, 6))
        assert not re.search(r"__future__|\b(list|dict|tuple)\[| \| None|capture_output|removeprefix", source)


def test_every_public_name_exists_and_is_documented():
    page = (DOCS / "reference" / "commands.md").read_text()
    assert [name for name in tfenv.__all__ if not (getattr(tfenv, name) and f"`{name}" in page)] == []


def test_every_cause_that_an_error_can_carry_is_documented():
    raised = {
        name
        for source in SOURCES.values()
        for name in re.findall(r'(?:Error\(|impossible\(|cause=)\s*"([a-z]+-[a-z-]+)"', source)
    }
    page = (DOCS / "reference" / "commands.md").read_text()
    assert len(raised) > 30
    assert sorted(name for name in raised if name not in causes.table() and f"`{name}`" not in page) == []


@pytest.mark.parametrize("script", [support_table, write_troubleshooting], ids=lambda script: script.__name__)
def test_a_generated_page_is_current(script):
    assert script.PAGE.read_text() == script.render()


def test_plan_loads_none_of_the_heavy_libraries():
    script = "import sys; from tfenv.cli import invoke; invoke(['plan', '--tf', '2.9']); print('\\n', *sys.modules)"
    loaded = set(output(sys.executable, "-c", script).splitlines()[-1].split())
    assert "tfenv.resolve.resolver" in loaded and not loaded & {"conda_lock", "pydantic", "rattler", "requests", "yaml"}


def test_a_build_from_a_full_cache_loads_no_network_library(cli, toy_lock, backend):
    words = ["create", "--lock", str(toy_lock(backend)), "--no-verify", "--prefix"]
    cli(*words, "first")
    script = f"import sys; from tfenv.cli import invoke; invoke({[*words, 'second']}); print('\\n', *sys.modules)"
    loaded = set(output(sys.executable, "-c", script).splitlines()[-1].split())
    assert python_in("second").exists() and not loaded & {"conda_lock", "rattler", "requests", "urllib3"}


@pytest.mark.parametrize(
    "words",
    [["plan", "--bogus"], ["verify"], ["nonsense"], ["install", "1.5.0"], ["create", "--verify-timeout", "soon"]],
)
def test_bad_usage_is_exit_2_with_one_json_object(cli, words):
    failed = cli(*words, "--json", code=2)
    assert failed.cause == "bad-usage" and failed.json["error"]["hints"]


def test_terraforms_verbs_get_a_hint(cli):
    assert "Terraform" in cli("use", "1.5.0", code=2).err


def test_plan_and_versions_give_their_reasons(cli):
    machine = ["--platform", "linux-64", "--driver", "470.82", "--gpu", "8.6"]
    said = cli("plan", "--tf", "2.9", *machine).out
    assert re.search(r"backend +conda +.*520\.61\.05", said) and re.search(r"download +2\.\d GB", said)
    table = cli("versions", *machine).out
    assert re.search(r"^2\.22\.1 .* no: it needs NVIDIA driver 525", table, re.M)
    assert re.search(r"^2\.9\.3 +3\.7-3\.10 +11\.2 +8\.1 +conda +yes$", table, re.M)
    assert re.search(r"^1\.15\.5 .* no: .*Ampere", table, re.M)


def test_every_link_of_the_manual_leads_somewhere():
    pages = [*DOCS.rglob("*.md"), *DOCS.parent.glob("*.md")]
    broken = []
    for page in pages:
        for name, anchor in re.findall(r"\]\((?!https?:)([^)#]*)(?:#([^)]*))?\)", page.read_text()):
            target = page.parent / name if name else page
            headings = re.findall(r"(?m)^#+ (.*)", target.read_text()) if target.is_file() else None
            slugs = [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings or ()]
            if headings is None or (anchor and anchor not in slugs):
                broken.append(f"{page.name}: {name}#{anchor}")
    assert len(pages) > 20
    assert broken == []


def test_the_commands_that_no_test_can_run_are_well_formed():
    group = typer.main.get_group(app)
    blocks = [
        block
        for page in DOCS.glob("guides/*.md")
        for block in re.findall(r"(?s)```(?:sh|yaml)\n(.*?)```", page.read_text())
    ]
    lines = [shlex.split(line) for block in blocks for line in re.findall(r"(?m)(?:^| )tfenv (.*)", block)]
    assert len(lines) > 5
    for name, *arguments in lines:
        group.commands[name].make_context(name, arguments)
