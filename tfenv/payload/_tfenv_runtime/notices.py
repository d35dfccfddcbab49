"""Tells the user when work is not where they would expect it."""

import sys
from typing import Set

_said: Set[str] = set()


def warn(text: str) -> None:
    """Once for each text. Research code commonly silences both `warnings` and TensorFlow's logger."""
    if text not in _said:
        _said.add(text)
        print("tfenv: warning: " + text, file=sys.stderr, flush=True)
