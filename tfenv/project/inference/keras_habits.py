"""The calls that Keras 2 takes and Keras 3 refuses, though every name in them is still there."""

from __future__ import annotations

import ast
from collections.abc import Iterator

_WHOLE_MODEL = (".keras", ".h5", ".hdf5")
_GONE_METHODS = ("fit_generator", "evaluate_generator", "predict_generator")
_GONE_ARGUMENTS = ("workers", "use_multiprocessing", "max_queue_size")


def in_call(call: ast.Call) -> Iterator[str]:
    """Each as a clause that follows the file and line."""
    method = _last_word(call.func)
    receiver = _last_word(call.func.value) if isinstance(call.func, ast.Attribute) else ""
    ending = _ending_of_path(call)
    is_a_folder = ending is not None and not ending.endswith(_WHOLE_MODEL)
    if method == "save" and receiver.lower().endswith("model") and receiver != "saved_model" and is_a_folder:
        yield "saves a model as a folder; Keras 3 needs a .keras name, or model.export"
    elif method == "load_model" and receiver == "models" and is_a_folder:
        yield "loads a model from a folder; Keras 3 loads only .keras and .h5 files"
    elif method == "ModelCheckpoint" and ending is not None and not ending.endswith((".keras", ".h5")):
        yield "names a checkpoint that Keras 3 refuses: it must end in .keras or .weights.h5"
    elif method == "save_weights" and ending is not None and not ending.endswith(".weights.h5"):
        yield "saves weights under a name that Keras 3 refuses: it must end in .weights.h5"
    elif method in _GONE_METHODS:
        yield f"calls {method}, which Keras 3 lacks; {method.partition('_')[0]} takes a generator"
    elif method in ("fit", "evaluate", "predict"):
        for keyword in call.keywords:
            if keyword.arg in _GONE_ARGUMENTS:
                yield f"gives {method} {keyword.arg}=, which Keras 3 refuses"


def _last_word(node: ast.expr) -> str:
    return getattr(node, "attr", "") or getattr(node, "id", "")


def _ending_of_path(call: ast.Call) -> str | None:
    """The last written part of the call's path, unless that is computed."""
    given = [*call.args[:1], *(keyword.value for keyword in call.keywords if keyword.arg == "filepath")]
    last = given[0] if given else None
    if isinstance(last, ast.JoinedStr) and last.values:
        last = last.values[-1]
    return last.value if isinstance(last, ast.Constant) and isinstance(last.value, str) else None
