"""Written by tfenv. Gives Keras 2, which is tf-keras, under every name that code for it imports.

TF_USE_LEGACY_KERAS=0 turns it off. It runs at every start-up, so it imports nothing until Keras is asked for.
"""

import os
import sys

_OLD_NAMES = ("keras", "tf_keras", "tensorflow.python.keras")


class _Redirect:
    """A finder, and the loader of its own aliases. An alias is the very same module, so each class exists once."""

    def find_spec(self, name: str, path: object = None, target: object = None) -> object:
        start = next((old for old in _OLD_NAMES if name == old or name.startswith(old + ".")), None)
        if start is None or name == "tf_keras" or name.startswith("tf_keras.src") or not _is_on():
            return None
        from importlib.machinery import ModuleSpec, PathFinder

        if start == "tf_keras" and PathFinder.find_spec(name, path):  # type: ignore[arg-type]
            return None
        module = _real_module(name[len(start) :], is_public=start != "tf_keras")
        return module and ModuleSpec(name, self, loader_state=module, is_package=True)  # type: ignore[arg-type]

    def create_module(self, spec: object) -> None:
        return None

    def exec_module(self, module: object) -> None:
        sys.modules[module.__name__] = module.__spec__.loader_state  # type: ignore[attr-defined]


def _is_on() -> bool:
    return os.environ.get("TF_USE_LEGACY_KERAS", "1") in ("1", "true", "True")


def _real_module(tail: str, is_public: bool) -> object:
    """Up to 2.12, what is now under `src` was beside the public modules."""
    import importlib

    for name in (["tf_keras" + tail] if is_public else []) + ["tf_keras.src" + tail]:
        try:
            return importlib.import_module(name)
        except ModuleNotFoundError as error:
            if not name.startswith(error.name or "?") or error.name == "tf_keras":
                raise
    return None


if not os.environ.get("TFENV_NO_HOOK"):
    sys.meta_path.insert(0, _Redirect())  # type: ignore[arg-type]
