"""Written by tfenv. Describes an exception, for its checks and for `tfenv run`."""

import difflib
import json
import re
import sys
import traceback
from typing import Any, Dict, List, Optional

# Keras swallows these imports' errors, and raises its own when the module is needed.
_OWN_WORDS = {
    "Could not import PIL": "PIL",
    "require SciPy": "scipy",
    "requires `h5py`": "h5py",
    "requires h5py": "h5py",
}


def describe(error: BaseException) -> Dict[str, Any]:
    chain: List[BaseException] = []
    link: Optional[BaseException] = error
    while link is not None and len(chain) < 10:
        chain.append(link)
        link = link.__cause__ or (None if link.__suppress_context__ else link.__context__)
    # A library often words a missing module in its own way. A program's handler that fails is a fault of its own.
    telling = chain if isinstance(error, ImportError) or error.__cause__ else chain[:1]
    missing = [link.name for link in telling if isinstance(link, ModuleNotFoundError)]
    if isinstance(error, ImportError):
        missing += [module for words, module in _OWN_WORDS.items() if words in str(error)]
    files = [frame.filename for link in telling for frame in traceback.extract_tb(link.__traceback__)]
    found = {
        "error": "{}: {}".format(type(error).__name__, " ".join(str(error).split())[:500]),
        "missing": missing[0] if missing else None,
        "files": [file for file in files if not file.startswith("<")],
        "file_not_found": str(error.filename) if isinstance(error, FileNotFoundError) else None,
    }
    for link in telling:
        attribute = re.match(r"module '(?P<module>[\w.]+)' has no attribute '(?P<name>\w+)'", str(link))
        imported = re.match(r"cannot import name '(?P<name>\w+)'(?: from '(?P<module>[\w.]+)')?", str(link))
        match = attribute or imported
        module = match and (match.group("module") or getattr(link, "name", None))
        if match and module:
            found.update(absent(module, sys.modules.get(module), match.group("name")))
    return found


def absent(module_name: str, module: Any, name: str) -> Dict[str, Any]:
    near = difflib.get_close_matches(name, dir(module), n=1, cutoff=0.8)
    return {"name": module_name + "." + name, "near": near[0] if near else None}


def report(path: str, error: BaseException) -> None:
    with open(path, "w") as file:
        json.dump(describe(error), file)
