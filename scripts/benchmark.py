"""Time tfenv beside its peers, in one run on one machine, and write docs/benchmark.md.

    python scripts/benchmark.py [--work DIR] [--runs N] [ROW...]

It needs Linux, an otherwise idle machine and about 20 GB; the rows with conda's tools as the peer need micromamba on
PATH. All of it takes over half an hour. With rows named, it runs only those, and prints them.
"""

from __future__ import annotations

import argparse
import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import textwrap
import zipfile
from collections import defaultdict
from collections.abc import Callable, Collection
from dataclasses import dataclass
from pathlib import Path

import shipped
from stopwatch import Cost, Stopwatch, bytes_on_disk
from uv import find_uv_bin

from tfenv import __version__, paths

PAGE = Path(__file__).parent.parent / "docs" / "benchmark.md"
TFENV, CONDA_LOCK = (str(Path(sys.executable).with_name(name)) for name in ("tfenv", "conda-lock"))
MACHINES = {"pip": ("535.104.05", "8.6"), "conda": ("460.89", "7.5")}
SMALL = {"add": ("toolz", "tabulate", "colorama"), "with": ("cachetools", "humanize", "xmltodict")}
EXTRAS = (20, 200)
# conda-lock cannot solve TensorFlow 2.9 unless tensorflow-io-gcs-filesystem is pinned.
ENVIRONMENT = """\
channels: [conda-forge]
platforms: [linux-64]
dependencies:
  - python=3.10
  - cudatoolkit=11.2
  - cudnn=8.1
  - pip
  - pip: [tensorflow==2.9.3, tensorflow-io-gcs-filesystem==0.31.0, pandas, matplotlib]
"""
OLD_PROJECT = {
    "requirements.txt": "tensorflow==1.14.0\nnumpy\nscipy\nPillow\n",
    "train.py": "import tensorflow as tf\nfrom PIL import Image\n\nx = tf.placeholder(tf.float32)\ntf.Session()\n",
}
SEARCH = ("lock", "--cpu", "--with", "tflite-model-maker")


@dataclass(frozen=True)
class Row:
    work: str
    ours: str  # its key among the costs
    peer: str
    theirs: str


ROWS = {
    "cold": Row("cold `create`, pip backend, verified", "cold pip", "uv, then the first import", "cold uv"),
    "cold-usual": Row("cold `create`, pip backend, verified", "cold pip", "the usual way, cold", "cold usual"),
    "cold-conda": Row("cold `create`, conda backend, verified", "cold conda", "the usual way, cold", "cold usual"),
    "warm": Row("a second environment, pip backend, verified", "verified pip", "the usual way, warm", "warm usual"),
    "warm-unverified": Row("a second one with `--no-verify`", "unverified pip", "the usual way, warm", "warm usual"),
    "warm-conda": Row("that on the conda backend", "unverified conda", "the usual way, warm", "warm usual"),
    "add": Row("one more small package by `add --no-verify`", "add", "`pip install`", "pip add"),
    "with": Row("one more by `create --with`", "with", "`pip install`", "pip with"),
    "search": Row(f"`{' '.join(SEARCH)}`", "search", "the same with `--tf 2.8 --python 3.9`", "told"),
    "lock": Row("`lock` with pandas and matplotlib, warm", "lock", "`conda-lock lock`", "conda-lock"),
    "plan": Row("`plan`", "plan", "`conda-lock --help`", "conda-lock help"),
    "script": Row("a second `run script.py`, which does nothing", "script", "its Python alone", "plain script"),
    "step": Row("a small `Session.run` of 1.15 on the runtime", "runtime small", "the real 1.15", "plain small"),
    "feed": Row("one with a 19 MB feed", "runtime feed_19_mb", "the real 1.15", "plain feed_19_mb"),
}
COLD_RUNS = {
    "cold pip": "tfenv, pip backend",
    "cold conda": "tfenv, conda backend",
    "cold uv": "uv, then the first import",
    "cold usual": "the usual way",
}
OTHER_WORK = {
    "cold old": "`create .` on a small project for TensorFlow 1.14, cold",
    "warm old": "the same, warm",
    **{f"{count} extras": f"a further environment with {count} new packages" for count in EXTRAS},
}


class Bench:
    def __init__(self, work: Path, runs: int, keys: Collection[str]) -> None:
        self.watch = Stopwatch(work)
        self.runs = runs
        self.keys = keys  # the costs to measure
        self.costs: dict[str, list[Cost]] = defaultdict(list)
        self.disk: dict[str, tuple[int, int]] = {}  # by backend: everything, and the environment alone

    def wants(self, *keys: str) -> bool:
        return any(key in self.keys for key in keys)

    def note(self, key: str, cost: Cost) -> None:
        print(f"{key}: {cost.seconds:.2f} s, {cost.cpu:.1f} s of CPU, {cost.peak_mb:.0f} MB", flush=True)
        self.costs[key].append(cost)

    def median(self, key: str, field: str = "seconds") -> float:
        return float(statistics.median(getattr(cost, field) for cost in self.costs[key]))

    def tfenv(self, verb: str, backend: str, *more: str | Path) -> Cost:
        driver, gpu = MACHINES[backend]
        return self.watch.time(TFENV, verb, "--tf", "2.9", "--driver", driver, "--gpu", gpu, *more)

    def usual_way(self, name: str) -> Cost:
        prefix = self.watch.state / name
        specs = ("python=3.10", "cudatoolkit=11.2", "cudnn=8.1", "pip")
        conda = self.watch.time(
            "micromamba", "create", "-yp", prefix, "--override-channels", "-c", "conda-forge", *specs
        )
        return conda + self.watch.time(prefix / "bin/python", "-m", "pip", "install", "tensorflow==2.9.3", "numpy<2")

    def with_uv(self, python: Path) -> Cost:
        pins = [f"{item.name}=={item.version}" for item in shipped.lock("2.9/linux-64/pip-11.8-cudnn8.6").packages]
        uv = (find_uv_bin(), "--system-certs", "--no-config")
        cost = self.watch.time(*uv, "venv", "--python", python, "by-uv")
        cost += self.watch.time(*uv, "pip", "install", "--python", "by-uv", *pins)
        return cost + self.watch.time(self.watch.state / "by-uv/bin/python", "-c", "import tensorflow")


def cold_builds(bench: Bench) -> None:
    python = bench.watch.work / "python"  # uv is given its Python, while tfenv has to fetch one.
    for _ in range(bench.runs):
        for backend in MACHINES:
            if not bench.wants(f"cold {backend}"):
                continue
            bench.watch.reset()
            bench.note(f"cold {backend}", bench.tfenv("create", backend, "--prefix", "first"))
            bench.disk[backend] = bytes_on_disk(bench.watch.state), bytes_on_disk(bench.watch.state / "first")
            if not python.exists():
                shutil.copytree((bench.watch.state / "first/bin/python").resolve().parents[1], python, symlinks=True)
        if bench.wants("cold uv"):
            bench.watch.reset()
            bench.note("cold uv", bench.with_uv(python / "bin" / "python"))
        if bench.wants("cold usual"):
            bench.watch.reset()
            bench.note("cold usual", bench.usual_way("first"))


def warm_builds(bench: Bench) -> None:
    kinds = {
        "verified pip": ("pip",),
        "unverified pip": ("pip", "--no-verify"),
        "unverified conda": ("conda", "--no-verify"),
    }
    kinds = {key: words for key, words in kinds.items() if bench.wants(key)}
    for backend in {words[0] for words in kinds.values()}:  # These fill the caches.
        bench.tfenv("create", backend, "--prefix", f"filled-{backend}")
    bench.usual_way("filled-usual")
    for _ in range(bench.runs):
        for key, (backend, *options) in kinds.items():
            bench.note(key, bench.tfenv("create", backend, "--prefix", "again", *options))
            paths.delete(bench.watch.state / "again")
        bench.note("warm usual", bench.usual_way("again"))
        paths.delete(bench.watch.state / "again")


def adding(bench: Bench) -> None:
    """pip works in an environment like tfenv's own, and takes each package just after tfenv has."""
    project = bench.watch.state / "project"
    driver, gpu = MACHINES["pip"]
    team = f'tf = "2.9"\nprefix = ".venv"\n\n[targets.lab]\ndriver = "{driver}"\ngpus = ["{gpu}"]\n'
    paths.write(project / "tfenv.toml", team)
    bench.watch.time(TFENV, "lock", cwd=project)
    bench.watch.time(TFENV, "create", "--no-verify", cwd=project)
    bench.tfenv("create", "pip", "--prefix", "by-pip", "--no-verify")
    pip = (bench.watch.state / "by-pip/bin/python", "-m", "pip")
    bench.watch.time(*pip, "install", "--dry-run", "pip")  # This compiles it.
    for run in range(bench.runs):
        if bench.wants("add"):
            bench.note("add", bench.watch.time(TFENV, "add", SMALL["add"][run], "--no-verify", cwd=project))
            bench.note("pip add", bench.watch.time(*pip, "install", SMALL["add"][run]))
        if bench.wants("with"):
            options = ("--prefix", f"with{run}", "--no-verify")
            bench.tfenv("create", "pip", *options)
            bench.note("with", bench.tfenv("create", "pip", *options, "--with", SMALL["with"][run]))
            bench.note("pip with", bench.watch.time(*pip, "install", SMALL["with"][run]))


def searching(bench: Bench) -> None:
    for _ in range(bench.runs):
        for key, told in (("search", ()), ("told", ("--tf", "2.8", "--python", "3.9"))):
            bench.watch.reset()
            bench.note(key, bench.watch.time(TFENV, *SEARCH, *told, "-o", "locks"))


def locking(bench: Bench) -> None:
    state = bench.watch.state
    paths.write(state / "environment.yml", ENVIRONMENT)
    paths.write(state / "names.json", "{}")
    options = ("--conda", "micromamba", "--pypi_to_conda_lookup_file", (state / "names.json").as_uri())
    for run in range(bench.runs + 1):  # The first fills the caches.
        theirs = bench.watch.time(
            CONDA_LOCK, "lock", *options, "-f", "environment.yml", "--lockfile", f"{run}-lock.yml"
        )
        ours = bench.tfenv("lock", "conda", "--with", "pandas", "--with", "matplotlib", "-o", f"locks{run}")
        if run:
            bench.note("conda-lock", theirs)
            bench.note("lock", ours)


def planning(bench: Bench) -> None:
    for _ in range(bench.runs):
        bench.note("conda-lock help", bench.watch.time(CONDA_LOCK, "--help"))
        bench.note("plan", bench.watch.time(TFENV, "plan", "--tf", "2.9"))


def adopting(bench: Bench) -> None:
    for _ in range(bench.runs):
        bench.watch.reset()
        for key in ("cold old", "warm old"):
            folder = bench.watch.state / key.split()[0]
            paths.write_all({folder / name: text for name, text in OLD_PROJECT.items()})
            bench.note(key, bench.watch.time(TFENV, "create", ".", "--cpu", cwd=folder))


def growing(bench: Bench) -> None:
    """The packages are new for each run, so each is solved, unpacked, linked and imported."""
    request = (TFENV, "create", "--tf", "2.9", "--cpu")
    bench.watch.time(*request, "--prefix", "plain")
    for run in range(bench.runs):
        for count in EXTRAS:
            folder = bench.watch.state / f"extras-{count}-{run}"
            names = [_write_wheel(folder, f"made_up_{count}_{run}_{number}") for number in range(count)]
            paths.write(folder / "requirements.txt", "\n".join(["--find-links .", *names]))
            bench.note(f"{count} extras", bench.watch.time(*request, "-r", "requirements.txt", "-p", "env", cwd=folder))


def scripting(bench: Bench) -> None:
    paths.write(bench.watch.state / "idle.py", "import sys\nprint(sys.executable, file=open('python', 'w'), end='')\n")
    command = (TFENV, "run", "--tf", "2.9", "idle.py")
    bench.watch.time(*command)
    for _ in range(bench.runs):
        bench.note("plain script", bench.watch.time((bench.watch.state / "python").read_text(), "idle.py"))
        bench.note("script", bench.watch.time(*command))


def stepping(bench: Bench) -> None:
    bench.watch.time(TFENV, "create", "--tf", "1.15", "--cpu", "--runtime", "2.21", "--prefix", "runtime")
    command = [bench.watch.state / "runtime/bin/python", Path(__file__).resolve().with_name("session_cost.py")]
    for _ in range(bench.runs):
        for case, figures in json.loads(subprocess.check_output(command)).items():
            for side in ("plain", "runtime"):
                taken = figures[f"{side}_ms"] / 1000
                bench.note(f"{side} {case}", Cost(taken, taken, 0))


def _write_wheel(folder: Path, name: str) -> str:
    info = f"{name}-1.0.dist-info"
    files = {f"{name}/{module}.py": "VALUE = 1\n" * 400 for module in ("__init__", *(f"m{n}" for n in range(49)))}
    files[f"{info}/METADATA"] = f"Metadata-Version: 2.1\nName: {name}\nVersion: 1.0\nRequires-Dist: numpy\n"
    files[f"{info}/WHEEL"] = "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n"
    files[f"{info}/RECORD"] = "".join(f"{path},,\n" for path in [*files, f"{info}/RECORD"])
    folder.mkdir(exist_ok=True)
    with zipfile.ZipFile(folder / f"{name}-1.0-py3-none-any.whl", "w", zipfile.ZIP_DEFLATED) as wheel:
        for path, text in files.items():
            wheel.writestr(path, text)
    return name


# Each part, with the costs that call for it.
PARTS: dict[Callable[[Bench], None], tuple[str, ...]] = {
    locking: ("lock",),
    planning: ("plan",),
    searching: ("search",),
    growing: tuple(f"{count} extras" for count in EXTRAS),
    adopting: ("cold old",),
    scripting: ("script",),
    stepping: ("runtime small", "runtime feed_19_mb"),
    cold_builds: tuple(COLD_RUNS),
    warm_builds: ("warm usual",),
    adding: ("add", "with"),
}


def seconds(bench: Bench, key: str) -> str:
    value = bench.median(key)
    if value < 0.1:
        return f"{value * 1000:.2f} ms"
    return f"{value:.{2 if value < 2 else 1}f} s"


def table(bench: Bench, rows: Collection[Row]) -> list[str]:
    lines = ["| work | tfenv | peer | its figure | ratio |", "|---|---|---|---|---|"]
    for row in rows:
        ratio = bench.median(row.ours) / bench.median(row.theirs)
        figures = f"{seconds(bench, row.ours)} | {row.peer} | {seconds(bench, row.theirs)}"
        lines.append(f"| {row.work} | {figures} | {ratio:.{3 if ratio < 0.2 else 2}f} |")
    for backend, (whole, alone) in bench.disk.items():
        figures = f"{whole / 1e9:.2f} GB | the environment alone | {alone / 1e9:.2f} GB"
        lines.append(f"| environment and cache on disk, {backend} backend | {figures} | {whole / alone:.2f} |")
    return lines


def page(bench: Bench) -> str:
    lines = ["# Benchmark", "", "<!-- Written by scripts/benchmark.py. -->", ""]
    lines += [f"tfenv {__version__} and its peers, on TensorFlow 2.9.", "", *table(bench, ROWS.values())]

    lines += ["", "## Cold runs", "", "| run | each time | CPU, median |", "|---|---|---|"]
    for key, title in COLD_RUNS.items():
        each = ", ".join(f"{cost.seconds:.1f}" for cost in bench.costs[key])
        lines.append(f"| {title} | {each} s | {bench.median(key, 'cpu'):.0f} s |")

    lines += ["", "## Other work", "", "| work, verified, for the CPU | time | largest process |", "|---|---|---|"]
    for key, title in OTHER_WORK.items():
        lines.append(f"| {title} | {seconds(bench, key)} | {bench.median(key, 'peak_mb'):.0f} MB |")

    how_many = f"the median of {bench.runs} runs" if bench.runs > 1 else "a single run (`--runs 1`)"
    method = (
        f"`python scripts/benchmark.py` ran all of these on one Linux machine with {os.cpu_count()} cores, no GPU and "
        "a fast package mirror; on a slow one, cold times tend toward the download time. Times are wall-clock, and "
        f"each is {how_many}. Every run took turns with its peer's. Cold means that every cache is empty, as it is "
        "for both sides of the search. Warm means a further environment or lock from full caches.",
        "The usual way is `micromamba create` with Python 3.10, CUDA 11.2 and cuDNN 8.1, then `pip install "
        "tensorflow==2.9.3 'numpy<2'`. It checks nothing, and its TensorFlow does not find those libraries. uv "
        "installs the versions of tfenv's lock into a Python that is there already, and is given no hashes. tfenv's "
        "time includes fetching its Python, and its disk figure includes keeping it.",
        "The small packages are new to both sides, and pip installs them in an environment with the same packages "
        "as tfenv's. The new packages of the last rows are made up, with 50 modules each, and come from a folder. "
        "A warm `lock` reuses the index's pages, which [last ten minutes](reference/networks.md).",
        "The `Session.run` rows sum a fed array on the CPU. They give processor time for one step, from "
        "`scripts/session_cost.py`, in which the two sides take turns for 15 rounds.",
        "A cold build is bound by the processor. On the pip backend that goes to TLS, inflating and writing, and "
        "tfenv also writes and hashes each archive, so that a download can resume. TensorFlow's modules are compiled "
        "while NVIDIA's libraries arrive. On the conda backend over half goes to cuDNN 8.1, which is published only "
        "as bzip2. With `--no-verify`, the time is Python's start-up, then copying each file, checking it against "
        "its record and noting it in the journal.",
    )
    return "\n".join(
        [*lines, "", "## Method", *(f"\n{textwrap.fill(text, 120, break_on_hyphens=False)}" for text in method), ""]
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--work", help="where to build (default: the temporary folder)")
    parser.add_argument("--runs", type=int, default=3, choices=(1, 2, 3))
    parser.add_argument("rows", nargs="*", metavar="ROW", help=", ".join(ROWS))
    options = parser.parse_args()
    if unknown := set(options.rows) - ROWS.keys():
        parser.error(f"there is no row {unknown.pop()}")
    rows = [ROWS[name] for name in options.rows or ROWS]
    keys = {key for row in rows for key in (row.ours, row.theirs)}
    if not options.rows:
        keys.update(OTHER_WORK)
    with tempfile.TemporaryDirectory(dir=options.work) as folder:
        bench = Bench(Path(folder).resolve(), options.runs, keys)
        for part, costs in PARTS.items():
            if bench.wants(*costs):
                part(bench)
    if options.rows:
        print(*table(bench, rows), sep="\n")
    else:
        paths.write(PAGE, page(bench))


if __name__ == "__main__":
    main()
