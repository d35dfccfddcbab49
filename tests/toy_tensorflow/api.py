"""As much of TensorFlow 2 as verification calls, on NumPy. A device is only a label on a tensor.

TOY_TENSORFLOW is `wrong-STAGE` for wrong numbers, `misplace-STAGE` for work that lands on the CPU, `cpu-build` for
a build without CUDA, or `no-devices` for one that lists no GPU.
"""

import contextlib
import ctypes
import os
from types import SimpleNamespace

import numpy as np

MODE = os.environ.get("TOY_TENSORFLOW", "")
float32 = "float32"
_devices = ["/device:CPU:0"]


class Tensor:
    def __init__(self, value, stage=None):
        self.value = np.asarray(value) + 1 if f"wrong-{stage}" == MODE else np.asarray(value)
        self.device = self.backing_device = "/device:CPU:0" if f"misplace-{stage}" == MODE else _devices[-1]

    def numpy(self):
        return self.value

    def __truediv__(self, number):
        return Tensor(self.value / number)


@contextlib.contextmanager
def device(name):
    _devices.append(name)
    try:
        yield
    finally:
        _devices.pop()


def constant(value):
    return Tensor(value)


def cast(value, dtype):
    return np.asarray(value, dtype)


def fill(shape, value):
    return np.full(shape, value)


def sin(tensor):
    return Tensor(np.sin(tensor.value), "xla")


def function(work, jit_compile=False):
    return work


def load_op_library(name):
    ctypes.CDLL(name)


def _windows(images, shape):
    return np.lib.stride_tricks.sliding_window_view(images, shape, axis=(1, 2))


def _conv2d(images, kernel, strides, padding):
    return Tensor(
        np.einsum("nhwcij,ijck->nhwk", _windows(images.value, kernel.value.shape[:2]), kernel.value), "conv2d"
    )


class GradientTape(contextlib.AbstractContextManager):
    """It knows the gradients of one convolution."""

    def __exit__(self, *_):
        pass

    def watch(self, tensors):
        pass

    def gradient(self, output, sources, upstream):
        images, kernel, upstream = (tensor.value for tensor in (*sources, upstream))
        rows, columns = kernel.shape[:2]
        padded = np.pad(upstream, [(0, 0), (rows - 1, rows - 1), (columns - 1, columns - 1), (0, 0)])
        by_images = np.einsum("nhwkij,ijck->nhwc", _windows(padded, (rows, columns)), kernel[::-1, ::-1])
        by_kernel = np.einsum("nhwcij,nhwk->ijck", _windows(images, (rows, columns)), upstream)
        return [Tensor(by_images), Tensor(by_kernel)]


class _Model:
    def __init__(self, inputs, outputs):
        self.weights = [Tensor(np.ones(3), "fit")]

    def compile(self, **settings):
        pass

    def get_weights(self):
        return [weight.value.copy() for weight in self.weights]

    def fit(self, *data, **settings):
        self.weights[0].value -= 0.1
        return SimpleNamespace(history={"loss": [np.nan if MODE == "wrong-fit" else 1.0]})


class _MirroredStrategy:
    def __init__(self, devices, method):
        self.count = len(devices)

    def run(self, step):
        shares = []
        for replica in range(self.count):
            context = SimpleNamespace(replica_id_in_sync_group=replica, all_reduce=lambda operation, share: share)
            distribute.get_replica_context = lambda context=context: context
            shares.append(step())
        return [Tensor(sum(shares), "all-reduce") for _ in shares]

    def experimental_local_results(self, results):
        return results


def _list_physical_devices(kind):
    if kind == "CPU":
        return ["CPU:0"]
    count = ctypes.c_int()
    with contextlib.suppress(OSError):
        driver = ctypes.CDLL("libcuda.so.1")
        if MODE != "no-devices" and driver.cuInit(0) == 0:
            driver.cuDeviceGetCount(ctypes.byref(count))
    return [f"GPU:{index}" for index in range(count.value)]


def _ignore(*arguments):
    pass


nn = SimpleNamespace(conv2d=_conv2d)
test = SimpleNamespace(is_built_with_cuda=lambda: MODE != "cpu-build")
config = SimpleNamespace(
    set_soft_device_placement=_ignore,
    experimental=SimpleNamespace(
        list_physical_devices=_list_physical_devices,
        enable_tensor_float_32_execution=_ignore,
        set_virtual_device_configuration=_ignore,
        VirtualDeviceConfiguration=object,
    ),
)
keras = SimpleNamespace(
    layers=SimpleNamespace(Input=_ignore, Conv2D=lambda *sizes: _ignore), models=SimpleNamespace(Model=_Model)
)
distribute = SimpleNamespace(
    MirroredStrategy=_MirroredStrategy, ReductionToOneDevice=object, ReduceOp=SimpleNamespace(SUM="sum")
)
