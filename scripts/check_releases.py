"""Build shipped locks for real, check them, and write the support table in docs/support.md.

    python scripts/check_releases.py [--all] [--again] [RELEASE or LOCK ...]

By default it builds each release's first lock and each stack's newest, where that lock has not passed as it is now.
It needs Linux, a C compiler and about 40 GB, and no GPU. `--table` only rewrites the table.
"""

from __future__ import annotations

import argparse
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import kernels
import rehearsal
import requests
import shipped
import standin
import support_table

import tfenv
from tfenv import paths
from tfenv.catalog import recipes

SPARE_BYTES = 30e9


def check(key: str, work: Path) -> support_table.Result:
    """What the lock passed. Raises if it failed anything."""
    made = tfenv.create(lock=paths.shipped("lockfiles") / key, prefix=work / "env")
    choice = made.plan.choice
    served = kernels.check(made.prefix, choice.recipe, recipes.stack(choice.stack or ""))
    if made.verification.status == "skipped":
        return support_table.Result(outcome=support_table.BUILT, served=served)
    if made.verification.status != "gpu-untested":
        raise RuntimeError(made.verification.summary)
    driver = standin.build(work / "driver")
    if standin.gpus_listed(made.interpreter, driver) != 1:
        raise RuntimeError("TensorFlow does not list the stand-in GPU")
    smoke = subprocess.run(
        [made.interpreter, Path(__file__).with_name("keras_smoke.py")], env={}, cwd=work, capture_output=True, text=True
    )
    if smoke.returncode:
        raise RuntimeError(smoke.stderr[-3000:])
    tensorboard_serves(made.interpreter.with_name("tensorboard"), work)
    rehearsed = rehearsal.rehearse(made.prefix, choice, standin.build_noop_gpu(work / "noop"))
    return support_table.Result(outcome=support_table.CHECKED, served=served, rehearsed=rehearsed)


def tensorboard_serves(program: Path, work: Path) -> None:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    log = work / "tensorboard.log"
    command: list[str | Path] = [program, "--logdir", "logs", "--host", "127.0.0.1", "--port", str(port)]
    with log.open("w") as output, subprocess.Popen(command, env={}, cwd=work, stdout=output, stderr=output) as server:
        try:
            for _ in range(120):
                time.sleep(1)
                if server.poll() is not None:
                    break
                try:
                    if requests.get(f"http://127.0.0.1:{port}/data/runs", timeout=10).json():
                        requests.get(f"http://127.0.0.1:{port}/data/plugins_listing", timeout=30).raise_for_status()
                        return
                except requests.ConnectionError:
                    continue
            raise RuntimeError(f"TensorBoard does not serve the run:\n{log.read_text()[-3000:]}")
        finally:
            server.terminate()


def selection(wanted: list[str], everything: bool) -> list[str]:
    choices = [plan.choice for plan in shipped.plans() if plan.choice.platform == "linux-64"]
    if wanted:
        choices = [choice for choice in choices if choice.release in wanted or choice.lock_key in wanted]
    elif not everything:
        first = {choice.release: choice for choice in reversed(choices)}
        newest = {choice.stack: choice for choice in choices}
        choices = [choice for choice in choices if choice in (first[choice.release], newest[choice.stack])]
    # Locks of one stack go together, since they share gigabytes.
    return [choice.lock_key for choice in sorted(choices, key=lambda choice: choice.stack or "")]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument(
        "wanted", nargs="*", metavar="RELEASE or LOCK", help="such as 2.9, or a key of lockfiles/index.json"
    )
    parser.add_argument("--all", action="store_true", help="every Linux lock")
    parser.add_argument("--again", action="store_true", help="also those that have passed")
    parser.add_argument("--table", action="store_true", help="build nothing")
    options = parser.parse_args()
    failed = []
    for key in [] if options.table else selection(options.wanted, options.all):
        if support_table.passed(key) and not options.again:
            continue
        started = time.monotonic()
        with tempfile.TemporaryDirectory() as folder:
            work = Path(folder)
            if shutil.disk_usage(work).free < SPARE_BYTES:
                tfenv.cache_clean()
            try:
                result = check(key, work)
            except (tfenv.TfenvError, RuntimeError, requests.RequestException) as error:
                result = None
                failed.append(key)
                print(f"{error}\n{getattr(error, 'found', '')}", file=sys.stderr)
            finally:
                with suppress(tfenv.InputError):
                    tfenv.remove(work / "env")
        support_table.record(key, result)
        print(f"{key}: {result.outcome if result else 'FAILED'} ({time.monotonic() - started:.0f} s)", flush=True)
    support_table.write()
    sys.exit(f"failed: {' '.join(failed)}" if failed else 0)


if __name__ == "__main__":
    main()
