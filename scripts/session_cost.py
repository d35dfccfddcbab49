"""What `Session.run` costs on the runtime against the plain 1.x: ENVIRONMENT/bin/python scripts/session_cost.py

It prints JSON. Two processes take turns, and processor time is counted, so that a busy machine treats both alike.
This runs on the environment's Python, which may be 3.6.
"""

import json
import os
import statistics
import subprocess
import sys
import time
from typing import Any

ROUNDS = 15
# For each case, the shape of its float32 feed and the steps in a round.
CASES = {"small": ((), 300), "feed_19_mb": ((32, 224, 224, 3), 10)}


def serve() -> None:
    """Answers each case's name with the seconds that one of its steps takes."""
    import numpy as np
    import tensorflow as tf

    fed = tf.placeholder(tf.float32)
    total = tf.reduce_sum(fed)
    session = tf.Session()
    values = {name: np.ones(shape, np.float32) for name, (shape, _) in CASES.items()}
    for line in sys.stdin:
        name = line.strip()
        steps = CASES[name][1]
        session.run(total, {fed: values[name]})
        start = time.process_time()
        for _ in range(steps):
            session.run(total, {fed: values[name]})
        print((time.process_time() - start) / steps, flush=True)


def start(no_hook: str) -> Any:
    return subprocess.Popen(
        [sys.executable, __file__, "--serve"],
        env=dict(os.environ, TFENV_NO_HOOK=no_hook, CUDA_VISIBLE_DEVICES=""),
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        bufsize=0,
    )


def ask(worker: Any, name: str) -> float:
    worker.stdin.write(name.encode() + b"\n")
    answer = worker.stdout.readline()
    if not answer:
        sys.exit("TensorFlow 1 did not run a Session in " + sys.prefix)
    return float(answer)


def main() -> None:
    report = {}
    with start(no_hook="1") as plain, start(no_hook="") as runtime:
        for name in CASES:
            rounds = [(ask(plain, name), ask(runtime, name)) for _ in range(ROUNDS)]
            report[name] = {
                "plain_ms": round(statistics.median(before for before, _ in rounds) * 1000, 3),
                "runtime_ms": round(statistics.median(after for _, after in rounds) * 1000, 3),
                "ratio": round(statistics.median(after / before for before, after in rounds), 2),
            }
    print(json.dumps(report, indent=1))


if __name__ == "__main__":
    if sys.argv[1:] == ["--serve"]:
        serve()
    else:
        main()
