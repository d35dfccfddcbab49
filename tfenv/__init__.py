"""Build a TensorFlow environment that uses your GPU, and prove it with a convolution.

    import tfenv

    made = tfenv.create(tfenv.Request(tf="2.9"))
    print(made.interpreter, made.verification.status)

`__init__.pyi` lists the public API. Each name is imported when first used, so that the command line starts fast.
"""

__version__ = "0.2.0"


def __getattr__(name: str) -> object:
    # Nothing is imported at the top: `python -m tfenv` runs this file while the current folder is still on the path.
    import lazy_loader

    get, _, names = lazy_loader.attach_stub(__name__, __file__)
    globals().update(__getattr__=get, __all__=names)
    return names if name == "__all__" else get(name)


def __dir__() -> object:
    return globals().get("__all__") or __getattr__("__all__")
