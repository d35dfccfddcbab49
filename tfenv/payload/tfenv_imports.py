"""Imports the packages that the user asked for: `python tfenv_imports.py REPORT`, with a JSON job on stdin.

A line goes to REPORT as each starts and as it ends, so that a native crash still names its module.
"""

import importlib
import importlib.util
import json
import os
import sys
import traceback
from typing import Any, Dict


def record(report: str, entry: Dict[str, Any]) -> None:
    with open(report, "a") as file:
        file.write(json.dumps(entry) + "\n")


def attempt(task: Dict[str, Any]) -> Dict[str, Any]:
    try:
        if task["packages_only"]:  # A project's top-level module can be a script, which may start training.
            spec = importlib.util.find_spec(task["module"])
            if spec and spec.submodule_search_locations is None:
                return {"status": "skipped"}
        importlib.import_module(task["module"])
        if task["ops"]:
            try:
                exec(task["ops"], {})
            except UserWarning as need:
                return {"status": "failed", "error": "the rest of it imports", "ops_need": str(need)}
    except BaseException as error:
        frames = traceback.extract_tb(sys.exc_info()[2])
        files = [frame.filename for frame in frames if not frame.filename.startswith("<")]
        return {
            "status": "failed",
            "error": "{}: {}".format(type(error).__name__, " ".join(str(error).split())[:500]),
            "missing": error.name if isinstance(error, ModuleNotFoundError) else None,
            "file": files[-1],
        }
    return {"status": "passed"}


def main() -> None:
    job = json.load(sys.stdin)
    sys.path[:1] = job["path"]
    report = os.path.abspath(sys.argv[1])
    del sys.argv[1:]  # Some packages parse the command line as they load.
    for task in job["tasks"]:
        record(report, {"module": task["module"], "status": "started"})
        record(report, dict(attempt(task), module=task["module"]))
    sys.stderr.flush()
    os._exit(0)  # A package may have started threads that never end.


if __name__ == "__main__":
    main()
