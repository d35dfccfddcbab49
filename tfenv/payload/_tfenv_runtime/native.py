"""Sessions of the real TensorFlow 1, on the CPU, for what the runtime cannot do."""

import contextlib
import threading
from typing import Any, Iterator

from tensorflow.python import pywrap_tensorflow

from . import library

VERSION: str = pywrap_tensorflow.__version__
RELEASE = tuple(int(part) for part in VERSION.split(".")[:2])
NAME = "TensorFlow " + VERSION

_thread = threading.local()


def starting() -> Any:
    """For a block in which 1.x makes its devices, and so reads XLA_FLAGS. The flags are meant for the runtime."""
    return library.xla_flags("")


@contextlib.contextmanager
def sessions() -> Iterator[None]:
    """Sessions that this thread makes in the block are those of the real 1.x."""
    _thread.wanted = True
    try:
        yield
    finally:
        _thread.wanted = False


def is_wanted() -> bool:
    return getattr(_thread, "wanted", False)
