"""Starts py-rattler, in a process of its own."""

from __future__ import annotations

import json
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from tfenv import process
from tfenv.net.cache import Cache

_START = """
import json, runpy, sys
sys.path[:] = json.loads(sys.argv[1])
runpy.run_path(sys.argv[2], run_name="__main__")
"""


def run(cache: Cache, job: Mapping[str, Any]) -> process.Result:
    # The child gets this process's module path, so it finds py-rattler however tfenv was installed.
    script = Path(__file__).with_name("rattler_child.py")
    search = json.dumps([entry for entry in sys.path if entry])
    return process.run([sys.executable, "-c", _START, search, script], stdin=json.dumps(job), cwd=cache.scratch)
