"""The inputs of verification's computations, and their right results, by NumPy in float64."""

from typing import Any, List, Sequence

import numpy as np

# Winograd and FFT convolutions stay well inside the first in float32. TF32 and float16 keep only 10 bits.
TOLERANCE, LOOSE_TOLERANCE = 5e-4, 2e-2

# With Adam's usual tiny epsilon, a step is the gradient's sign, which rounding can flip.
EPSILON = 300.0
# Early releases count the step, and change the weights, while other parts of the step still read them.
# With these, neither race shows in the result.
LEARNING_RATE, DECAY = 1e-4, 1e-3


class Failure(Exception):
    def __init__(self, cause: str, message: str) -> None:
        super().__init__(message)
        self.cause = cause


def arrays(shapes: Sequence[Sequence[int]], dtype: str = "float32") -> List[Any]:
    random = np.random.RandomState(0)
    return [random.uniform(-1, 1, shape).astype(dtype) for shape in shapes]


def convolution_inputs(batch: int = 2, dtype: str = "float32") -> List[Any]:
    """Images, a kernel, and a gradient for the output."""
    return arrays([(batch, 12, 12, 8), (3, 3, 8, 16), (batch, 10, 10, 16)], dtype)


def convolution(images: Any, kernel: Any, upstream: Any) -> List[Any]:
    """The convolution and both its gradients."""
    images, kernel, upstream = (array.astype("float64") for array in (images, kernel, upstream))
    output, by_images, by_kernel = np.zeros_like(upstream), np.zeros_like(images), np.zeros_like(kernel)
    height, width = upstream.shape[1:3]
    for row, column in np.ndindex(*kernel.shape[:2]):
        window = np.s_[:, row : row + height, column : column + width]
        output += images[window].dot(kernel[row, column])
        by_images[window] += upstream.dot(kernel[row, column].T)
        by_kernel[row, column] = np.einsum("nhwc,nhwk->ck", images[window], upstream)
    return [output, by_images, by_kernel]


def product(left: Any, right: Any) -> Any:
    return left.astype("float64").dot(right.astype("float64"))


def network_inputs() -> List[Any]:
    """Images, targets and four weights. No input of the ReLU is within 1/32 of zero, where rounding could flip it."""
    shapes = [(2, 12, 12, 8), (2, 4), (3, 3, 8, 16), (16,), (1600, 4), (4,)]
    images, targets, kernel, bias, dense, offset = (np.round(array * 4) / 4 for array in arrays(shapes))
    return [images, targets, kernel, bias + 1 / 32, dense, offset]


def network(images: Any, targets: Any, weights: Sequence[Any]) -> List[Any]:
    """A convolution with bias and ReLU, then a dense layer: the output, and the gradients of its squared error."""
    kernel, bias, dense, offset = weights
    shape = (len(images), images.shape[1] - len(kernel) + 1, images.shape[2] - len(kernel) + 1, len(bias))
    features = np.maximum(convolution(images, kernel, np.zeros(shape))[0] + bias, 0).reshape(len(images), -1)
    output = product(features, dense) + offset
    by_output = 2 * (output - targets) / output.size
    by_features = (product(by_output, dense.T) * (features > 0)).reshape(shape)
    by_kernel = convolution(images, kernel, by_features)[2]
    return [output, by_kernel, by_features.sum(axis=(0, 1, 2)), product(features.T, by_output), by_output.sum(axis=0)]


def first_adam_step(gradient: Any) -> Any:
    """Keras adds epsilon before it corrects the second moment for its start at zero."""
    return -LEARNING_RATE * gradient / (np.abs(gradient) + EPSILON / np.sqrt(1 - DECAY))


def lstm(sequences: Any, kernel: Any, recurrent: Any, bias: Any) -> Any:
    """The last output of Keras's LSTM layer with these weights."""
    output = cell = np.zeros((len(sequences), len(recurrent)))
    for step in range(sequences.shape[1]):
        gates = product(sequences[:, step], kernel) + product(output, recurrent) + bias
        admit, keep, candidate, emit = np.split(gates, 4, axis=1)
        cell = _sigmoid(keep) * cell + _sigmoid(admit) * np.tanh(candidate)
        output = _sigmoid(emit) * np.tanh(cell)
    return output


def _sigmoid(values: Any) -> Any:
    return 1 / (1 + np.exp(-values))


def compare(
    names: Sequence[str], results: Sequence[Any], references: Sequence[Any], tolerance: float, source: str = "NumPy"
) -> str:
    """`tolerance` is relative to the largest value."""
    worst = 0.0
    for index, name in enumerate(names):
        error = float(np.abs(results[index] - references[index]).max() / np.abs(references[index]).max())
        if not error <= tolerance:  # NaN fails too.
            raise Failure("wrong-result", "the {} differs from {}'s by {:.2g}".format(name, source, error))
        worst = max(worst, error)
    return "within {:.0e} of {}".format(worst, source)
