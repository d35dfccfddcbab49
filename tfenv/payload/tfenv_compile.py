"""Compiles modules just before an import needs them: `python tfenv_compile.py STOP`.

Standard input has the path of each module and of its bytecode.
It ends between two files once the file STOP exists. Killed, it could leave half a file behind.
"""

import json
import os
import py_compile
import sys
import warnings


def main() -> None:
    warnings.simplefilter("ignore")
    for pair in json.load(sys.stdin):
        source, bytecode = (path.replace("/", os.sep) for path in pair)
        if os.path.exists(sys.argv[1]):
            return
        if not os.path.exists(bytecode):
            try:
                py_compile.compile(source, bytecode, doraise=True)
            except (py_compile.PyCompileError, OSError):
                pass  # If it is ever imported, the import says what is wrong.


if __name__ == "__main__":
    main()
