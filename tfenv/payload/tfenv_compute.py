"""The computations that prove a device. They take its name, so a GPU and a CPU run the very same code."""

from typing import Any, List, Sequence

import numpy as np
import tensorflow as tf
import tfenv_keras
import tfenv_placement as placement
import tfenv_reference as reference
from tfenv_placement import eager
from tfenv_reference import LOOSE_TOLERANCE, TOLERANCE, compare

CONVOLUTIONS = ["Conv2D", "Conv2DBackpropInput", "Conv2DBackpropFilter"]

_float32_tolerance = TOLERANCE


def _has_tf32() -> bool:
    return eager() and hasattr(tf.config.experimental, "enable_tensor_float_32_execution")


def prepare(logical_cpus: int, always_tf32: bool) -> None:
    global _float32_tolerance
    if always_tf32:
        _float32_tolerance = LOOSE_TOLERANCE
    if _has_tf32():
        tf.config.experimental.enable_tensor_float_32_execution(False)
    if eager() and logical_cpus > 1:
        config = tf.config.experimental
        parts = [config.VirtualDeviceConfiguration() for _ in range(logical_cpus)]
        config.set_virtual_device_configuration(config.list_physical_devices("CPU")[0], parts)


def gpus() -> List[str]:
    if hasattr(tf, "config") and hasattr(tf.config, "experimental"):
        count = len(tf.config.experimental.list_physical_devices("GPU"))
    else:
        from tensorflow.python.client import device_lib

        count = sum(device.device_type == "GPU" for device in device_lib.list_local_devices())
    return ["GPU:{}".format(index) for index in range(count)]


def _convolve(images: Any, kernel: Any) -> Any:
    return tf.nn.conv2d(images, kernel, strides=[1, 1, 1, 1], padding="VALID")


def _with_gradients(images: Any, kernel: Any, upstream: Any) -> List[Any]:
    if not eager():
        output = _convolve(images, kernel)
        return [output, *tf.gradients(output, [images, kernel], upstream)]
    with tf.GradientTape() as tape:
        tape.watch([images, kernel])
        output = _convolve(images, kernel)
    return [output, *tape.gradient(output, [images, kernel], upstream)]


def conv2d(device: str) -> str:
    arrays = reference.convolution_inputs()
    results = placement.on(device, _with_gradients, arrays, CONVOLUTIONS)
    names = ["convolution", "gradient of the input", "gradient of the kernel"]
    return "forward and backward " + compare(names, results, reference.convolution(*arrays), _float32_tolerance)


def _multiply(device: str, dtype: str) -> List[Any]:
    """The device's product of two matrices, and the right one."""
    arrays = reference.arrays([(64, 96), (96, 32)], dtype)
    (result,) = placement.on(device, lambda left, right: [tf.matmul(left, right)], arrays, ["MatMul"])
    return [result, reference.product(*arrays)]


def matmul(device: str) -> str:
    result, expected = _multiply(device, "float32")
    return compare(["matrix product"], [result], [expected], _float32_tolerance)


def _in_low_precision(device: str, dtype: str) -> str:
    # A new shape, or TensorFlow would reuse the algorithm that it chose for the exact convolution.
    arrays = reference.convolution_inputs(batch=4, dtype=dtype)
    (convolved,) = placement.on(device, lambda images, kernel: [_convolve(images, kernel)], arrays[:2], ["Conv2D"])
    product, expected = _multiply(device, dtype)
    references = [reference.convolution(*arrays)[0], expected]
    outcome = compare(["convolution", "matrix product"], [convolved, product], references, LOOSE_TOLERANCE)
    return "Conv2D and MatMul " + outcome


def float16(device: str) -> str:
    return _in_low_precision(device, "float16")


def tf32(device: str) -> str:
    """Users' programs have TF32 on, which takes other kernels than the exact checks do."""
    tf.config.experimental.enable_tensor_float_32_execution(True)
    try:
        return _in_low_precision(device, "float32")
    finally:
        tf.config.experimental.enable_tensor_float_32_execution(False)


def dense_relu(device: str) -> str:
    """In a function, since Apple's plug-in fuses the three operations there, and is reported to lose the ReLU."""
    arrays = reference.arrays([(64, 96), (96, 32), (32,)])

    def layer(inputs: Any, kernel: Any, bias: Any) -> List[Any]:
        return [tf.nn.relu(tf.nn.bias_add(tf.matmul(inputs, kernel), bias))]

    results, on_cpu = (placement.on(place, tf.function(layer), arrays, []) for place in (device, "CPU:0"))
    return compare(["dense layer with ReLU"], results, on_cpu, TOLERANCE, "the CPU")


def xla(device: str) -> str:
    arrays = reference.convolution_inputs()
    option = "jit_compile" if "jit_compile" in tf.function.__code__.co_varnames else "experimental_compile"
    # On a GPU, sin comes from libdevice. The arrays are arguments, so that XLA cannot fold them.
    compiled = tf.function(lambda images, kernel: [tf.sin(_convolve(images, kernel) / 8)], **{option: True})
    results = placement.on(device, compiled, arrays[:2], [])
    expected = np.sin(reference.convolution(*arrays)[0] / 8)
    return "compiled, " + compare(["compiled result"], results, [expected], _float32_tolerance)


def all_reduce(devices: Sequence[str], nccl: bool) -> str:
    def step(ones: Any) -> Any:
        context = tf.distribute.get_replica_context()
        share = ones * (tf.cast(context.replica_id_in_sync_group, tf.float32) + 1)
        return context.all_reduce(tf.distribute.ReduceOp.SUM, share)

    method = None if nccl else tf.distribute.ReductionToOneDevice()
    strategy = tf.distribute.MirroredStrategy(["/device:" + device for device in devices], method)
    run = getattr(strategy, "run", None) or strategy.experimental_run_v2
    # An argument, since a sum of constants would be folded on the host.
    reduced = tf.function(lambda ones: run(step, args=(ones,)))(tf.constant(np.ones(64, "float32")))
    sums = [part.numpy() for part in strategy.experimental_local_results(reduced)]
    expected = np.full(64, len(devices) * (len(devices) + 1) / 2)
    compare(["sum on " + device for device in devices], sums, [expected] * len(devices), TOLERANCE)
    return "every device got the right sum" + (", through NCCL" if nccl else "")


STAGES = {
    "conv2d": conv2d,
    "matmul": matmul,
    "float16": float16,
    "tf32": tf32,
    "dense-relu": dense_relu,
    "lstm": tfenv_keras.lstm,
    "fit": tfenv_keras.fit,
    "xla": xla,
}


def available(stage: str) -> bool:
    if stage in ("lstm", "fit"):
        return hasattr(tf, "keras")
    return _has_tf32() if stage == "tf32" else True
