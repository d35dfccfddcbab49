"""Time tfenv beside its peers, in one run on one machine, and write the table in docs/benchmark.md.

    python scripts/benchmark.py [--work DIR]

It needs Linux, micromamba on PATH, an otherwise idle machine and about 25 GB, and takes about 15 minutes.
"""

from __future__ import annotations

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import shipped
from uv import find_uv_bin

from tfenv import __version__, paths
from tfenv.store import indexes
from tfenv.store.client import Client
from tfenv.store.download import download

PAGE = Path(__file__).parent.parent / "docs" / "benchmark.md"
TFENV, CONDA_LOCK = (str(Path(sys.executable).with_name(name)) for name in ("tfenv", "conda-lock"))
TARGETS = {"pip": ("--driver", "535.104.05", "--gpu", "8.6"), "conda": ("--driver", "460.89", "--gpu", "7.5")}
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
Row = tuple[str, float, str, float, float | None]  # work, seconds, peer, its seconds, the goal for the ratio


class Bench:
    def __init__(self, work: Path) -> None:
        self.work, self.peak_mb, self.notes = work, 0.0, list[str]()
        self.folders = {
            name: work / "state" / name
            for name in (
                "TFENV_CACHE_DIR",
                "TFENV_DATA_DIR",
                "MAMBA_ROOT_PREFIX",
                "PIP_CACHE_DIR",
                "UV_CACHE_DIR",
                "XDG_CACHE_HOME",
            )
        }
        self.variables = (
            os.environ | {name: str(folder) for name, folder in self.folders.items()} | {"PIP_CONFIG_FILE": os.devnull}
        )

    def time(self, *command: str | Path) -> float:
        """Wall-clock seconds. Also notes the peak memory of the process itself, children aside."""
        os.sync()
        self.peak_mb, started = 0, time.monotonic()
        with (
            tempfile.TemporaryFile("w+") as log,
            subprocess.Popen(command, env=self.variables, cwd=self.work, stdout=log, stderr=log) as child,
        ):
            while child.poll() is None:
                for line in Path(f"/proc/{child.pid}/status").read_text().splitlines():
                    self.peak_mb = int(line.split()[1]) * 1024 / 1e6 if line.startswith("VmHWM") else self.peak_mb
                time.sleep(min(0.1, (time.monotonic() - started) / 100 + 0.002))
            if child.returncode:
                log.seek(0)
                sys.exit(f"{command} failed:\n{log.read()[-3000:]}")
        return time.monotonic() - started

    def reset(self) -> None:
        paths.delete(self.work / "state")

    def used(self) -> int:
        """Bytes on disk, bytecode aside, counting each hard-linked file once."""
        files = (
            Path(folder, name).lstat()
            for folder, _, names in os.walk(self.work / "state")
            for name in names
            if not name.endswith(".pyc")
        )
        return sum({file.st_ino: file.st_blocks * 512 for file in files}.values())

    def usual_way(self, name: str) -> float:
        prefix = self.work / "state" / name
        specs = ("python=3.10", "cudatoolkit=11.2", "cudnn=8.1", "pip")
        conda = self.time(
            "micromamba", "create", "-y", "-p", prefix, "--override-channels", "-c", "conda-forge", *specs
        )
        return conda + self.time(prefix / "bin" / "python", "-m", "pip", "install", "tensorflow==2.9.3", "numpy<2")

    def create(self, backend: str, name: str, *more: str) -> float:
        return self.time(TFENV, "create", "--tf", "2.9", *TARGETS[backend], "--name", name, *more)


def median(runs: int, work: Callable[[int], float]) -> float:
    return statistics.median(work(run) for run in range(runs))


def creating(bench: Bench) -> Iterator[Row]:
    cold, warm = bench.usual_way("first"), median(3, lambda run: bench.usual_way(f"again{run}"))
    for backend, cold_goal, quick_goal in (("pip", 0.25, 0.06), ("conda", 0.7, 0.15)):
        bench.reset()
        yield (
            f"cold `create`, {backend} backend, verified",
            bench.create(backend, "first"),
            "the usual way, cold",
            cold,
            cold_goal,
        )
        peak, before = bench.peak_mb, bench.used()
        seconds = median(3, lambda run, backend=backend: bench.create(backend, f"quick{run}", "--no-verify"))  # type: ignore[misc]
        added = (bench.used() - before) / 3
        size = sum(file.lstat().st_size for file in (bench.folders["TFENV_DATA_DIR"] / "envs" / "first").rglob("*"))
        bench.notes.append(
            f"With the {backend} backend, tfenv's own process peaked at {peak:.0f} MB during the cold build, and "
            f"each further environment added {added / 1e6:.0f} MB, {added / size:.1%} of its size, bytecode aside."
        )
        if backend == "pip":
            yield (
                "warm `create`, pip backend, verified",
                median(3, lambda run: bench.create("pip", f"again{run}")),
                "the usual way, warm",
                warm,
                0.2,
            )
        yield f"warm `create --no-verify`, {backend} backend", seconds, "the usual way, warm", warm, quick_goal
    bench.reset()


def locking(bench: Bench) -> Iterator[Row]:
    paths.write(bench.work / "environment.yml", ENVIRONMENT)
    paths.write(bench.work / "names.json", "{}")
    options = ("--conda", "micromamba", "--pypi_to_conda_lookup_file", (bench.work / "names.json").as_uri())

    def theirs(run: int) -> float:
        return bench.time(CONDA_LOCK, "lock", *options, "-f", "environment.yml", "--lockfile", f"{run}-lock.yml")

    def ours(run: int) -> float:
        return bench.time(
            TFENV,
            "lock",
            "--tf",
            "2.9",
            *TARGETS["conda"],
            "--with",
            "pandas",
            "--with",
            "matplotlib",
            "-o",
            f"locks{run}",
        )

    theirs(-1), ours(-1)
    yield "warm `lock`, with pandas and matplotlib", median(3, ours), "`conda-lock lock`, warm", median(3, theirs), 0.25
    peer = median(11, lambda _: bench.time(CONDA_LOCK, "--help"))
    for words in (("plan", "--tf", "2.9"), ("detect",), ("--help",)):
        yield (
            f"`{words[0]}`",
            statistics.median(bench.time(TFENV, *words) for _ in range(11)),
            "`conda-lock --help`",
            peer,
            0.3,
        )


def newest(bench: Bench) -> Iterator[Row]:
    bench.reset()
    ours = bench.time(TFENV, "create", "--tf", "2.22", "--driver", "580", "--gpu", "8.6", "--prefix", "state/ours")
    fetched = sum(file.stat().st_size for file in bench.folders["TFENV_CACHE_DIR"].glob("*/files/*/*"))
    python, uv = (
        (bench.work / "state" / "ours" / "bin" / "python").resolve(),
        (find_uv_bin(), "--system-certs", "--no-config"),
    )
    paths.delete(bench.folders["TFENV_CACHE_DIR"])
    bench.time(TFENV, "remove", "state/ours")
    wanted = "tensorflow[and-cuda]==2.22.*"
    theirs = bench.time(*uv, "venv", "--python", python, "state/theirs") + bench.time(
        *uv, "pip", "install", "--python", "state/theirs", wanted
    )
    verified = bench.time("state/theirs/bin/python", "-c", "import tensorflow")
    client, total = Client(), 0
    for record in (bench.work / "state" / "theirs").glob("lib/*/site-packages/*.dist-info/WHEEL"):
        name, version = record.parent.stem.split("-")
        tag = record.read_text().partition("Tag: ")[2].split()[0].split("-")
        offered = [
            file for file in indexes.project_files(client, name.replace("_", "-").lower()) if file.version == version
        ]
        total += next(file.size or 0 for file in offered if all(part in file.filename for part in tag))
    bench.notes.append(
        f"For 2.22, tfenv downloaded {fetched / 1e9:.2f} GB, its Python included, and uv {total / 1e9:.2f} GB. uv's "
        f"time has no check in it; its environment's first `import tensorflow` then took {verified:.0f} s more."
    )
    yield "cold `create --tf 2.22`, verified", ours, '`uv pip install "tensorflow[and-cuda]"`, cold', theirs, None
    bench.reset()


def mirror_speed(work: Path) -> float:
    """MB/s on one connection, for TensorFlow's own wheel."""
    wheel = next(item for item in shipped.lock("2.9/linux-64/pip-11.8-cudnn8.6").packages if item.name == "tensorflow")
    client = Client()
    url, started = indexes.file_url(client, wheel.name, wheel.filename), time.monotonic()
    download(client, url, work / "state" / wheel.filename, wheel.sha256)
    return (wheel.size or 0) / 1e6 / (time.monotonic() - started)


def page(rows: list[Row], notes: list[str], speed: float) -> str:
    lines = [
        "# Benchmark",
        "",
        "<!-- Written by scripts/benchmark.py. -->",
        "",
        f"Measured with tfenv {__version__}, on TensorFlow 2.9 unless it says otherwise.",
        "",
    ]
    lines += ["| work | tfenv | peer | its time | ratio | goal |", "|---|---|---|---|---|---|"]
    for work, ours, peer, theirs, goal in rows:
        verdict = "none" if goal is None else f"{goal}" + ", **missed**" * (ours / theirs > goal)
        lines.append(
            f"| {work} | {ours:.{2 if ours < 1 else 1}f} s | {peer} | {theirs:.1f} s | {ours / theirs:.3f} | "
            f"{verdict} |"
        )
    method = (
        "`python scripts/benchmark.py` ran all of these one after another on one Linux machine with "
        f"{os.cpu_count()} cores and no GPU. "
        f"Its package mirror gave {speed:.0f} MB/s on one connection; on a slower one, cold times tend toward the "
        "download time. "
        "Times are wall-clock. Cold means that every cache is empty, and is one run. "
        "Warm means a further environment or lock from full caches, and is the median of 3 runs; the start-up "
        "times, of 11. "
        "The usual way is `micromamba create` with Python 3.10, CUDA 11.2 and cuDNN 8.1, then `pip install "
        "tensorflow==2.9.3 'numpy<2'`. "
        "It checks nothing, and its TensorFlow does not find those libraries."
    )
    return "\n".join([*lines, "", *(f"- {note}" for note in notes), "", "## Method", "", method, ""])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--work", help="where to build (default: the temporary folder)")
    with tempfile.TemporaryDirectory(dir=parser.parse_args().work) as folder:
        bench, rows = Bench(Path(folder).resolve()), list[Row]()
        speed = mirror_speed(bench.work)
        for part in (newest, locking, creating):  # The longest last, so that a fault shows early.
            rows = [*part(bench), *rows]
            print(*rows, *bench.notes, sep="\n", flush=True)
    paths.write(PAGE, page(rows, bench.notes[1:] + bench.notes[:1], speed))


if __name__ == "__main__":
    main()
