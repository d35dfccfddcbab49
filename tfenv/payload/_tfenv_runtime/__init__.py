"""Written by tfenv. TensorFlow 1 builds the graph, and the C library of a TensorFlow 2 wheel runs it.

The first is called the front end here, and the second the runtime. `_tfenv_wiring` calls `front_end.attach` while
TensorFlow is being imported. The other modules import TensorFlow, so this one must not import them at the top.
"""

import importlib
from typing import Dict


def describe() -> Dict[str, str]:
    """Loads the runtime, and gives the version that it reports and the path of its library."""
    importlib.import_module("tensorflow.python.client.session")
    from .library import api

    return {"version": api.Version().decode(), "library": api.path}
