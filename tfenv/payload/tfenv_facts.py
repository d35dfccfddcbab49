"""Prints facts about this Python as JSON, without importing TensorFlow or any other installed package."""

import json
import sys
import sysconfig
from typing import Any, Dict


def facts() -> Dict[str, Any]:
    search = [entry for entry in sys.path[1:] if entry]
    return {
        "prefix": sys.prefix,
        "python": ".".join(map(str, sys.version_info[:2])),
        "site_packages": sysconfig.get_paths()["purelib"],
        "path": search,
    }


if __name__ == "__main__":
    print("\n" + json.dumps(facts()))
