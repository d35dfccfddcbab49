"""Makes `python -m tfenv` the same as `tfenv`."""

import os
import sys

if __name__ == "__main__":
    # Python has put the current folder first on the path, and a project's json.py there must not be run.
    if os.path.isdir(sys.path[0]) and os.path.samefile(sys.path[0], os.curdir):  # noqa: PTH112, PTH121
        del sys.path[0]

    from tfenv.cli import main

    main()
