"""The computations that prove a device. They take its name, so a GPU and a CPU run the very same code."""

from typing import Any, Callable, List, Sequence, Tuple

import numpy as np
import tensorflow as tf

# Relative to the largest value. Winograd and FFT convolutions stay well inside this in float32; TF32 would not.
TOLERANCE = 5e-4


class Failure(Exception):
    def __init__(self, cause: str, message: str) -> None:
        super().__init__(message)
        self.cause = cause


def eager() -> bool:
    return not tf.__version__.startswith("1.")


def prepare(logical_cpus: int) -> None:
    if eager():
        tf.config.set_soft_device_placement(False)
        if hasattr(tf.config.experimental, "enable_tensor_float_32_execution"):
            tf.config.experimental.enable_tensor_float_32_execution(False)
        if logical_cpus > 1:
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


def _inputs() -> Tuple[Any, Any, Any]:
    random = np.random.RandomState(0)
    shapes = (2, 12, 12, 8), (3, 3, 8, 16), (2, 10, 10, 16)
    images, kernel, upstream = (random.uniform(-1, 1, shape).astype("float32") for shape in shapes)
    return images, kernel, upstream


def _reference(images: Any, kernel: Any, upstream: Any) -> List[Any]:
    """The convolution and both its gradients, in float64."""
    images, kernel, upstream = (array.astype("float64") for array in (images, kernel, upstream))
    output, by_images, by_kernel = np.zeros_like(upstream), np.zeros_like(images), np.zeros_like(kernel)
    height, width = upstream.shape[1:3]
    for row, column in np.ndindex(*kernel.shape[:2]):
        window = np.s_[:, row : row + height, column : column + width]
        output += images[window].dot(kernel[row, column])
        by_images[window] += upstream.dot(kernel[row, column].T)
        by_kernel[row, column] = np.einsum("nhwc,nhwk->ck", images[window], upstream)
    return [output, by_images, by_kernel]


def _convolve(images: Any, kernel: Any) -> Any:
    return tf.nn.conv2d(images, kernel, strides=[1, 1, 1, 1], padding="VALID")


def _session() -> Any:
    """With soft placement off, a session refuses an operation that cannot run where it was put."""
    v1 = tf.compat.v1 if hasattr(tf.compat, "v1") else tf
    config = v1.ConfigProto(allow_soft_placement=False)
    config.gpu_options.allow_growth = True
    return v1.Session(config=config)


def _on(device: str, work: Callable[[], Sequence[Any]]) -> List[Any]:
    if not eager():
        with tf.Graph().as_default(), tf.device("/device:" + device), _session() as session:
            return list(session.run(work()))
    with tf.device("/device:" + device):
        results = work()
    for result in results:
        _placed(result.backing_device, device)
    return [result.numpy() for result in results]


def _placed(actual: str, device: str) -> None:
    if not actual.endswith("device:" + device):
        raise Failure("gpu-not-used", "the work was sent to {} but ran on {}".format(device, actual))


def _compare(names: Sequence[str], results: Sequence[Any], references: Sequence[Any]) -> str:
    worst = 0.0
    for index, name in enumerate(names):
        error = float(np.abs(results[index] - references[index]).max() / np.abs(references[index]).max())
        if not error <= TOLERANCE:  # NaN fails too.
            raise Failure("wrong-result", "the {} differs from NumPy's by {:.2g}".format(name, error))
        worst = max(worst, error)
    return "within {:.0e} of NumPy".format(worst)


def conv2d(device: str) -> str:
    arrays = _inputs()

    def work() -> List[Any]:
        images, kernel, upstream = map(tf.constant, arrays)
        if not eager():
            output = _convolve(images, kernel)
            return [output, *tf.gradients(output, [images, kernel], upstream)]
        with tf.GradientTape() as tape:
            tape.watch([images, kernel])
            output = _convolve(images, kernel)
        return [output, *tape.gradient(output, [images, kernel], upstream)]

    names = ["convolution", "gradient of the input", "gradient of the kernel"]
    return "forward and backward " + _compare(names, _on(device, work), _reference(*arrays))


def fit(device: str) -> str:
    images, _, upstream = _inputs()
    keras = tf.keras
    if eager():
        tf.config.set_soft_device_placement(True)  # Keras keeps its input pipeline on the CPU.
    try:
        with tf.device("/device:" + device):
            inputs = keras.layers.Input(images.shape[1:])
            model = keras.models.Model(inputs, keras.layers.Conv2D(16, 3)(inputs))
            model.compile(optimizer="sgd", loss="mse")
            before = model.get_weights()[0]
            loss = model.fit(images, upstream, batch_size=2, epochs=1, verbose=0).history["loss"][0]
            after = model.get_weights()[0]
    finally:
        if eager():
            tf.config.set_soft_device_placement(False)
    if not (np.isfinite(loss) and np.isfinite(after).all() and (before != after).any()):
        raise Failure("wrong-result", "one training step gave the loss {} and no usable weights".format(loss))
    if eager():
        weight = model.weights[0]
        _placed((weight if hasattr(weight, "device") else weight.value).device, device)
    return "one training step changed the weights"


def xla(device: str) -> str:
    arrays = _inputs()
    option = "jit_compile" if "jit_compile" in tf.function.__code__.co_varnames else "experimental_compile"
    # On a GPU, sin comes from libdevice.
    compiled = tf.function(lambda images, kernel: tf.sin(_convolve(images, kernel) / 8), **{option: True})
    results = _on(device, lambda: [compiled(tf.constant(arrays[0]), tf.constant(arrays[1]))])
    return "compiled, " + _compare(["compiled result"], results, [np.sin(_reference(*arrays)[0] / 8)])


def all_reduce(devices: Sequence[str], nccl: bool) -> str:
    tf.config.set_soft_device_placement(True)
    method = None if nccl else tf.distribute.ReductionToOneDevice()
    strategy = tf.distribute.MirroredStrategy(["/device:" + device for device in devices], method)

    def step() -> Any:
        context = tf.distribute.get_replica_context()
        share = tf.fill([64], tf.cast(context.replica_id_in_sync_group, tf.float32) + 1)
        return context.all_reduce(tf.distribute.ReduceOp.SUM, share)

    run = getattr(strategy, "run", None) or strategy.experimental_run_v2
    sums = [part.numpy() for part in strategy.experimental_local_results(tf.function(lambda: run(step))())]
    expected = np.full(64, len(devices) * (len(devices) + 1) / 2)
    _compare(["sum on " + device for device in devices], sums, [expected] * len(devices))
    return "every device got the right sum"
