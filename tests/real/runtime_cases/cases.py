"""Runs a script's cases, each in a graph and a Session of its own, and writes what they gave as JSON.

    python SCRIPT OUTPUT [CASE ...]

These scripts run in the environment, so they are Python 3.6. A case that needs more than TensorFlow 1.4 says so.
"""

import json
import sys
from pathlib import Path

import numpy as np
import tensorflow as tf

RELEASE = tuple(int(part) for part in tf.__version__.split(".")[:2])
CASES = {}


def case(function):
    CASES[function.__name__] = function
    return function


def since(minor):
    return case if (1, minor) <= RELEASE else lambda function: function


def plain(value):
    if isinstance(value, (np.ndarray, np.generic)):
        items = np.asarray(value)
        if items.dtype.kind == "c":
            items = np.stack([items.real, items.imag])
        return {
            "type": type(value).__name__ + " " + value.dtype.name,
            "shape": value.shape,
            "is": plain(items.tolist()),
        }
    if isinstance(value, dict):
        return {key: plain(item) for key, item in value.items()}
    if isinstance(value, (list, tuple)):
        return [plain(item) for item in value]
    return repr(value) if isinstance(value, bytes) else value


def failure(action, *arguments, **keywords):
    """The error that the action raises."""
    try:
        action(*arguments, **keywords)
    except Exception as error:
        return error
    raise AssertionError("nothing was raised")


def drain(session, dataset):
    iterator = dataset.make_initializable_iterator()
    element = iterator.get_next()
    session.run(iterator.initializer)
    found = []
    try:
        while True:
            found.append(session.run(element))
    except tf.errors.OutOfRangeError:
        return found


def is_on_runtime(session):
    return getattr(session._session, "native", "a pointer of 1.x") is None


def main():
    tf.logging.set_verbosity(tf.logging.ERROR)
    report = {"values": {}, "errors": {}, "on_runtime": {}}
    for name in sys.argv[2:] or CASES:
        print("case", name, file=sys.stderr, flush=True)
        with tf.Graph().as_default(), tf.Session() as session:
            try:
                report["values"][name] = plain(CASES[name](session))
            except Exception as error:
                report["errors"][name] = f"{type(error).__name__}: {str(error)[:600]}"
            report["on_runtime"][name] = is_on_runtime(session)
    Path(sys.argv[1]).write_text(json.dumps(report))
