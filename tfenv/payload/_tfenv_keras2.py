"""Written by tfenv. Gives Keras 2, which is tf-keras, under every name that code for it imports.

TF_USE_LEGACY_KERAS=0 turns it off. It runs at every start-up, so it imports nothing until Keras is asked for.
"""

import os
import sys

# TensorFlow keeps an old, broken copy of Keras there, and imports it as it starts.
_STALE = "tensorflow.python.keras"
_PARTS = """
    activations applications backend callbacks constraints datasets engine initializers layers losses metrics models
    optimizers preprocessing regularizers utils
""".split()  # noqa: SIM905
_OPTIMIZERS = ("Adadelta", "Adagrad", "Adam", "Adamax", "Ftrl", "Nadam", "RMSprop", "SGD")


class _Redirect:
    """A finder, and the loader of its own aliases. An alias is the very same module, so each class exists once."""

    starting = 0  # how many of TensorFlow and tf-keras are being imported
    has_replaced = False

    def find_spec(self, name: str, path: object = None, target: object = None) -> object:
        if not name.startswith(("keras", "tf_keras", "tensorflow")) or not _is_on():
            return None
        from importlib.machinery import ModuleSpec, PathFinder

        if name in ("tensorflow", "tf_keras"):
            return self._watched(PathFinder.find_spec(name))
        module = None
        if name == "keras" or name.startswith("keras."):
            module = _real_module(name[len("keras") :])
        elif self.has_replaced and _is_replaced(name):
            module = _real_module(name[len(_STALE) :])
        elif name.startswith("tf_keras.") and not _is_own_file(name, path):
            # Up to 2.12, what is now under `src` was beside the public modules.
            module = _real_module(".src" + name[len("tf_keras") :])
        return module and ModuleSpec(name, self, loader_state=module, is_package=True)  # type: ignore[arg-type]

    def create_module(self, spec: object) -> None:
        return None

    def exec_module(self, module: object) -> None:
        sys.modules[module.__name__] = module.__spec__.loader_state  # type: ignore[attr-defined]

    def _watched(self, spec: object) -> object:
        loader = getattr(spec, "loader", None)
        if loader is None:
            return None
        execute = loader.exec_module

        def execute_and_replace(module: object) -> None:
            self.starting += 1
            try:
                execute(module)
            finally:
                self.starting -= 1
            if not (self.starting or self.has_replaced) and {"tf_keras", _STALE} <= sys.modules.keys():
                self.has_replaced = True
                _replace_stale_copy()
                optimizers = sys.modules["tf_keras"].optimizers
                for name in _OPTIMIZERS:
                    _take_old_arguments(getattr(optimizers, name), getattr(optimizers.legacy, name))

        loader.exec_module = execute_and_replace
        return spec


def _is_on() -> bool:
    return os.environ.get("TF_USE_LEGACY_KERAS", "1") in ("1", "true", "True")


def _is_own_file(name: str, path: object) -> bool:
    """Below an alias, the usual search would find the real package's file, and run it a second time."""
    from importlib.machinery import PathFinder

    parent = name.rpartition(".")[0]
    if name.startswith("tf_keras.src"):
        return True
    return sys.modules[parent].__name__ == parent and PathFinder.find_spec(name, path) is not None  # type: ignore[arg-type]


def _is_replaced(name: str) -> bool:
    return name.startswith(_STALE + ".") and name.split(".")[3] in _PARTS


def _replace_stale_copy() -> None:
    stale = sys.modules[_STALE]
    for name in list(filter(_is_replaced, sys.modules)):
        del sys.modules[name]
    for part in _PARTS:
        setattr(stale, part, _real_module("." + part))
    for name in ("Input", "Model", "Sequential"):
        setattr(stale, name, getattr(sys.modules["tf_keras"], name))


def _take_old_arguments(new: type, old: type) -> None:
    """The optimizers of 2.11 and later train at their default rate when they are given `lr`, and refuse `decay`."""
    import functools

    start = vars(new)["__init__"]

    def make(kind: type, *arguments: object, **keywords: object) -> object:
        return old(*arguments, **keywords) if kind is new and "decay" in keywords else object.__new__(kind)

    @functools.wraps(start)
    def start_with_lr(self: object, *arguments: object, **keywords: object) -> None:
        if "lr" in keywords and not arguments:
            keywords.setdefault("learning_rate", keywords.pop("lr"))
        start(self, *arguments, **keywords)

    new.__new__ = staticmethod(make)  # type: ignore[method-assign, assignment]
    new.__init__ = start_with_lr  # type: ignore[misc]


def _real_module(tail: str) -> object:
    import importlib

    try:
        return importlib.import_module("tf_keras" + tail)
    except ModuleNotFoundError as error:
        if not (error.name or "").startswith("tf_keras."):
            raise
    return None


if not os.environ.get("TFENV_NO_HOOK"):
    sys.meta_path.insert(0, _Redirect())  # type: ignore[arg-type]
