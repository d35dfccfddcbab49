"""Imports packages and looks up names: `python tfenv_imports.py REPORT`, with a JSON job on stdin.

A line goes to REPORT as each task starts and as it ends, so that a native crash still names its task.
"""

import importlib
import importlib.util
import json
import os
import sys
import types
from typing import Any, Dict

import _tfenv_fault

Entry = Dict[str, Any]
PASSED = {"status": "passed"}


def record(report: str, entry: Entry) -> None:
    with open(report, "a") as file:
        file.write(json.dumps(entry) + "\n")


def load(task: Entry) -> Entry:
    if task["packages_only"]:  # A project's top-level module can be a script, which may start training.
        spec = importlib.util.find_spec(task["name"])
        if spec and spec.submodule_search_locations is None:
            return {"status": "skipped"}
    importlib.import_module(task["name"])
    if task["ops"]:
        try:
            exec(task["ops"], {})
        except UserWarning as need:
            return {"status": "failed", "error": "the rest of it imports", "ops_need": str(need)}
    return PASSED


def look_up(task: Entry) -> Entry:
    """Only modules are looked into. What a class or an object has can depend on how it is used."""
    path, *parts = task["name"].split(".")
    found = importlib.import_module(path)
    for part in parts:
        if not isinstance(found, types.ModuleType):
            break
        try:
            found = getattr(found, part)
        except AttributeError:
            try:
                found = importlib.import_module(path + "." + part)
            except ModuleNotFoundError as error:
                if not (path + "." + part + ".").startswith("{}.".format(error.name)):
                    raise
                text = "{} has no {}".format(path, part)
                return dict(_tfenv_fault.absent(path, found, part), status="failed", error=text)
        path += "." + part
    return PASSED


def find(task: Entry) -> Entry:
    search = sys.path[:]
    sys.path[:] = search[task["own_folders"] :]
    try:
        sys.modules.pop(task["name"], None)
        is_there = importlib.util.find_spec(task["name"]) is not None
    finally:
        sys.path[:] = search
    return PASSED if is_there else {"status": "failed", "error": "the project is not installed"}


def parse(task: Entry) -> Entry:
    with open(task["name"], "rb") as file:
        compile(file.read(), task["name"], "exec", dont_inherit=True)
    return PASSED


def claim_flag(task: Entry) -> Entry:
    importlib.import_module("tensorflow")
    flags = sys.modules.get("absl.flags")
    if flags and task["name"] in flags.FLAGS:
        return {"status": "failed", "error": "it defines the flag {}, which absl has already".format(task["name"])}
    return PASSED


WORK = {"MODULE": load, "NAME": look_up, "INSTALLED": find, "SYNTAX": parse, "FLAG": claim_flag}


def main() -> None:
    job = json.load(sys.stdin)
    sys.path[:1] = job["path"]
    report = os.path.abspath(sys.argv[1])
    del sys.argv[1:]  # Some packages parse the command line as they load.
    broken = set()
    for number, task in enumerate(job["tasks"]):
        top = task["name"].partition(".")[0]
        if task["sort"] == "NAME" and top in broken and top not in sys.modules:
            continue
        record(report, {"task": number, "status": "started"})
        try:
            os.chdir(job["folder"])
            entry = WORK[task["sort"]](dict(task, own_folders=len(job["path"])))
        except BaseException as error:
            entry = dict(_tfenv_fault.describe(error), status="failed")
            broken.add(top)
        record(report, dict(entry, task=number))
    sys.stderr.flush()
    os._exit(0)  # A package may have started threads that never end.


if __name__ == "__main__":
    main()
