"""Build a TensorFlow environment that uses your GPU, and prove it with a convolution.

    import tfenv

    made = tfenv.create(tfenv.Request(tf="2.9"))
    print(made.interpreter, made.verification.status)

`__init__.pyi` lists the public API. Each name is imported when first used, so that the command line starts fast.
"""

import lazy_loader

__version__ = "0.2.0"
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
