"""Rebuild recipes/api-names.toml: which releases of TensorFlow and Keras have which names.

    python scripts/refresh_api_names.py FOLDER

Each release's CPU wheel is installed, imported and deleted in turn, because lazy loaders and run-time aliases hide many
names from a reading of the files. Each recipe's Python must be on PATH, as python3.6 and so on. FOLDER keeps what was
found, so a later run installs only the releases that are new.
"""

from __future__ import annotations

import argparse
import datetime
import itertools
import json
import shutil
import sys
import tempfile
from collections import defaultdict
from pathlib import Path

from uv import find_uv_bin

from tfenv import paths, process
from tfenv.catalog import api_names, recipes
from tfenv.dotted import minor, numbers
from tfenv.errors import TfenvError
from tfenv.net.client import Client
from tfenv.net.indexes import project_files

HEADER = """\
# Which releases have which names. Written by scripts/refresh_api_names.py from the real wheels: do not edit.
# Under a module, each key is a list of spans of releases, and its value is the names that just those releases have.
# Below the second level, a name is left out where it has the same releases as its module.
"""
# Runs in the release's own Python, which may be 3.6.
LISTER = """
import importlib, json, os, sys, types
from site import addsitedir

SKIPPED = {"raw_ops", "python", "core", "compiler", "tools", "src", "api", "include", "examples", "tests", "testing"}
names = set()

def walk(module, name, depth, above):
    for key in dir(module):
        if key.startswith("_"):
            continue
        try:
            child = getattr(module, key)
            is_module = isinstance(child, types.ModuleType)
            if is_module:
                dir(child)
        except Exception:
            continue
        names.add(name + "." + key)
        if not is_module or key in SKIPPED or depth == 1 or child in above:
            continue
        if key == "compat" and above or not child.__name__.startswith(("tensorflow", "keras", "tensorboard")):
            continue
        if key == "contrib":
            walk(child, name + "." + key, 2, above + [module])
        elif len(above) < 2 or child.__name__.endswith("." + key):
            walk(child, name + "." + key, depth - 1, above + [module])

def modules(folder, name, depth):
    for entry in sorted(os.listdir(folder)):
        path = os.path.join(folder, entry)
        if entry.startswith("_") or entry in ("include", "src", "api") or "test" in entry.split(".")[0].split("_")[1:]:
            continue
        if entry.endswith(".py"):
            yield name + "." + entry[:-3]
        elif os.path.isdir(path):
            yield name + "." + entry
            if depth > 1:
                yield from modules(path, name + "." + entry, depth - 1)

def add(module, name, depth):
    try:
        walk(importlib.import_module(module), name, depth, [])
    except Exception:
        pass

# After the standard library, which old releases' backports would hide, and before this Python's own packages.
site = sys.argv[2]
sys.path = [entry for entry in sys.path if "site-packages" not in entry]
addsitedir(site)
import tensorflow
walk(tensorflow, "tf", 6, [])
add("tensorflow.contrib", "tf.contrib", 2)  # In the first releases it hides behind a loader that is no module.
for package in ("tensorflow", "tensorflow_core"):
    for part, depth in (("python", 3), ("examples", 2), ("contrib", 1), ("core", 2)):
        if os.path.isdir(os.path.join(site, package, part)):
            names.add("tf." + part)
            names.update(modules(os.path.join(site, package, part), "tf." + part, depth))
for part in ("", ".layers", ".models", ".utils", ".backend", ".optimizers", ".callbacks", ".preprocessing.image"):
    add("tensorflow.python.keras" + part, "tf.python.keras" + part, 1)
if os.path.isdir(os.path.join(site, "keras")):
    import keras
    walk(keras, "keras", 4, [])
    for name in list(modules(os.path.join(site, "keras"), "keras", 2)):
        names.add(name)
        if name.split(".")[1] not in ("benchmarks", "distribute", "integration_test", "tests", "tools"):
            add(name, name, 1)
with open(sys.argv[1], "w") as file:
    json.dump(sorted(names), file)
"""


def list_names(client: Client, release: str, extra: list[str], kept: Path) -> set[str]:
    """The names in an environment of this release."""
    if not kept.is_file():
        recipe = recipes.recipe(release)
        python = shutil.which(f"python{recipe.python}") or sys.exit(f"python{recipe.python} is not on PATH")
        wanted = [f"{recipe.cpu['linux-64'].distribution}=={release}.*", "setuptools<81", "pillow", "scipy", *extra]
        wanted += [name + pin.limit for name, pin in recipe.pins.items()]
        with tempfile.TemporaryDirectory() as site:
            install = [find_uv_bin(), "pip", "install", "--no-cache", "--system-certs", "--default-index", client.index]
            result = process.run([*install, "--python", python, "--target", site, *wanted])
            if result.code == 0:
                result = process.run([python, "-B", "-I", "-", kept, site], stdin=LISTER)
        if not kept.is_file():
            sys.exit(f"cannot list the names of {release}:\n{result.tail()}")
        print(f"listed {kept.stem}", file=sys.stderr)
    return set(json.loads(kept.read_text(encoding="utf-8")))


def first_uploads(client: Client, project: str) -> dict[str, datetime.date]:
    """The day on which each final version reached the index."""
    days: dict[str, datetime.date] = {}
    for file in project_files(client, project):
        if file.version and (day := file.uploaded) and file.version.replace(".", "").isdigit():
            days[file.version] = min(day, days.get(file.version, day))
    return days


def is_in(name: str, modules: set[str]) -> bool:
    module = name.rpartition(".")[0]
    return "." not in module or module in modules


def spans(having: list[str], every: list[str]) -> str:
    """Such as `1.0-1.15 2.3`."""
    runs = [list(run) for has, run in itertools.groupby(every, key=having.__contains__) if has]
    return " ".join(run[0] if len(run) == 1 else f"{run[0]}-{run[-1]}" for run in runs)


def render_names(root: str, listed: dict[str, set[str]]) -> list[str]:
    having: dict[str, list[str]] = defaultdict(list)
    for version, names in listed.items():
        for name in names:
            if name.startswith(f"{root}."):
                having[name].append(version)
    modules: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for name in sorted(having):
        module, _, last = name.rpartition(".")
        if module == root or having[name] != having.get(module):
            modules[module][spans(having[name], list(listed))].append(last)
    lines = []
    for module, groups in sorted(modules.items()):
        lines += ["", f'[names."{module}"]']
        lines += [f"\"{span}\" = '{' '.join(names)}'" for span, names in sorted(groups.items())]
    return lines


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path, help="where each release's names are kept between runs")
    folder = parser.parse_args().folder.resolve()
    folder.mkdir(parents=True, exist_ok=True)
    client = Client()
    tensorflow = {name: list_names(client, name, [], folder / f"{name}.json") for name in recipes.releases()}
    keras = {}
    for version, row in recipes.table("imports")["standalone-keras"].items():
        kept = folder / f"keras-{version}.json"
        keras[version] = list_names(client, row["listed-with"], [f"keras=={version}"], kept)
    public = set().union(*keras.values(), tensorflow[recipes.releases()[-1]])
    for release, names in tensorflow.items():
        if api_names.keras_versions_for(release) == (release,):
            keras[release] = names
    keras["3"] = tensorflow[recipes.releases()[-1]]
    # From 2.6 to 2.12, each of Keras's modules also shows all that it imports, which nobody asks it for.
    for version, names in keras.items():
        keras[version] = {name for name in names if name.count(".") <= 3 and is_in(name, public)}

    uploads = first_uploads(client, "tensorflow")
    lines = [HEADER, f"keras = {json.dumps(sorted(keras, key=numbers))}", "", "[released]"]
    lines += [f'"{patch}" = {uploads[patch]}' for patch in sorted(uploads, key=numbers) if minor(patch) in tensorflow]
    lines += render_names("tf", tensorflow) + render_names("keras", keras)
    paths.write(paths.shipped("recipes") / "api-names.toml", "\n".join(lines) + "\n")


if __name__ == "__main__":
    try:
        main()
    except TfenvError as error:
        sys.exit(f"{error.message}: {error.found}")
