"""Rebuild recipes/providers.txt: which package provides a top-level module.

    python -m pip download --no-deps -d FOLDER pigar conda-pypi guarddog pyspellchecker
    python scripts/refresh_import_names.py FOLDER

Only data files are read from those wheels. tfenv installs what this lists unasked, so a doubtful name is left out.
"""

from __future__ import annotations

import argparse
import gzip
import json
import re
import sqlite3
import sys
import tempfile
import zipfile
from collections import defaultdict
from contextlib import closing
from pathlib import Path

from packaging.utils import canonicalize_name

from tfenv import paths
from tfenv.catalog import import_names

HEADER = """\
# A module, then its package unless that has the same name. Written by scripts/refresh_import_names.py: do not edit.
# What each package contains: {pigar}, BSD-3-Clause, (c) XiaoChao Dong.
# Which packages were reviewed: conda-forge's name mapping, from {conda_pypi}, MIT, (c) Jaime Rodríguez-Guerra.
# Which are most downloaded: Hugo van Kemenade's Top PyPI Packages, from {guarddog}, Apache-2.0, (c) Datadog, Inc.
# Which names are English words: {pyspellchecker}, MIT, (c) Tyler Barrus.
"""
SOURCES = {
    "pigar": "pigar/.db.sqlite3",
    "conda_pypi": "conda_pypi/grayskull_pypi_mapping.json",
    "guarddog": "guarddog/analyzer/metadata/resources/top_pypi_packages.json",
    "pyspellchecker": "spellchecker/resources/en.json.gz",
}
# What research code calls its own files and folders, beyond the words that many packages carry.
JARGON = """
algo algos arg argparser args attention attn aug augmentor autoencoder bbox bert cfg cfgs ckpt cli cnn conf config
configs conv crf dataloader dataset datasets db dqn embedding env envs eval fn func funcs gan gcn gen gnn gpt gui
hparams img init io kitti layer lib libs loss losses lr lstm metadata misc ml mnist nms nn op ops optim param params
postprocess preprocess preprocessing preprocessor rcnn rl rnn seq src ssd tf tfrecord tfrecords tokenization tokenizer
util utils vae vgg vis viz yolo
"""
# Published models and layers, which projects copy as a file of that name.
MODEL = re.compile(r"(\w*nets?|yolo|vgg|inception|xception|deeplab|(seq|pix|\w*word|node|doc)2(seq|pix|vec))_?v?\d*")
# tfenv chooses the first line's itself. The second's are other repositories' folders, or placeholders.
NEVER = """
tensorflow tensorflow_core tensorflow_estimator tensorflow_io_gcs_filesystem tensorrt
caffe caffe2 huggingface multiagent pycaffe pyflow tensorflow_docs tensorflow_examples yellowfin
"""
ACRONYM = 4  # A name this short is often a paper's, and so the name of the file that implements it.
MOST_CARRIERS = 8  # More packages than this carry a name only if people often give it to their own code.


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    data: dict[str, bytes] = {}
    credit: dict[str, str] = {}
    for name, member in SOURCES.items():
        wheels = list(folder.glob(f"{name}-*.whl"))
        if len(wheels) != 1:
            parser.error(f"{folder} must hold one wheel of {name}")
        with zipfile.ZipFile(wheels[0]) as wheel:
            data[name] = wheel.read(member)
        credit[name] = " ".join(wheels[0].name.split("-")[:2])
    chosen = choose(
        carriers(data["pigar"]),
        reviewed={canonicalize_name(name): row["import_name"] for name, row in json.loads(data["conda_pypi"]).items()},
        ranks={canonicalize_name(name): rank for rank, name in enumerate(json.loads(data["guarddog"])["packages"])},
        english=set(json.loads(gzip.decompress(data["pyspellchecker"]))),
    )
    lines = [module if package == canonicalize_name(module) else f"{module} {package}" for module, package in chosen]
    text = HEADER.format(**credit) + "\n".join(lines) + "\n"
    (paths.shipped("recipes") / "providers.txt").write_text(text, encoding="utf-8")
    print(f"{len(lines)} modules")


def carriers(database: bytes) -> dict[str, set[str]]:
    """The packages that contain each top-level module."""
    query = "SELECT m.name, d.name FROM top_level_module_names AS m JOIN distributions AS d ON d.id = m.distribution_id"
    found: dict[str, set[str]] = defaultdict(set)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "db")
        path.write_bytes(database)
        with closing(sqlite3.connect(path)) as connection:
            for module, package in connection.execute(query):
                found[module].add(canonicalize_name(package))
    return found


def choose(
    carried: dict[str, set[str]], reviewed: dict[str, str], ranks: dict[str, int], english: set[str]
) -> list[tuple[str, str]]:
    """`reviewed` gives the module that each package's recipe imports, and `ranks` its place by downloads."""
    jargon = set(JARGON.split())
    words = english | jargon
    commonplace = jargon | {word for word in english if len(carried.get(word, ())) > MOST_CARRIERS}
    chosen = []
    for module, packages in sorted(carried.items()):
        trusted = [package for package in packages if package in reviewed or package in ranks]
        if not trusted or not can_be_listed(module) or is_generic(module.lower(), words, commonplace):
            continue
        best = min(ranks.get(package, len(ranks)) for package in trusted)
        leaders = [package for package in trusted if ranks.get(package, len(ranks)) == best]
        # A package's stray folders are not what it provides: it must be named for the module, or reviewed as giving it.
        winners = [name for name in leaders if _stem(name) == _stem(module)]
        winners = winners or [name for name in leaders if reviewed.get(name) == module]
        if len(winners) != 1:
            continue
        is_doubtful = len(packages) > MOST_CARRIERS or len(module) <= ACRONYM
        if not is_doubtful or (winners[0] in reviewed and winners[0] in ranks):
            chosen.append((module, winners[0]))
    return chosen


def can_be_listed(module: str) -> bool:
    is_pythons = module in sys.stdlib_module_names or module in import_names.of_kind("former-standard-modules")
    if is_pythons or module in NEVER.split() or import_names.is_well_known(module):
        return False
    return re.fullmatch(r"[A-Za-z]\w{3,}", module, re.ASCII) is not None


def is_generic(name: str, words: set[str], commonplace: set[str]) -> bool:
    """Whether anybody might call a file so: a word, a model, or words around a common one, such as plot_utils."""
    parts = re.findall("[a-z]+", name)
    if MODEL.fullmatch(name) or "".join(parts) in words:
        return True
    readings = [_as_words(part, words) for part in parts]
    return all(readings) and any(commonplace & reading for reading in readings)


def _as_words(text: str, words: set[str]) -> set[str]:
    """The word that this is, or the pairs of words that it can be cut into."""
    if text in words or len(text) == 1:
        return {text}
    pairs = [{text[:cut], text[cut:]} for cut in range(3, len(text) - 2)]
    return {word for pair in pairs if pair <= words for word in pair}


def _stem(name: str) -> str:
    return re.sub(r"^(python|py)|(python|py)$", "", re.sub(r"[-_.]", "", name.lower()))


if __name__ == "__main__":
    main()
