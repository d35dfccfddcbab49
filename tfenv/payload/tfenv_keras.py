"""The computations that go through Keras: a training step and an LSTM."""

import contextlib
from typing import Any, Dict, Iterator, List, Sequence

import numpy as np
import tensorflow as tf
import tfenv_placement as placement
import tfenv_reference as reference
from tfenv_reference import Failure

# cuDNN's recurrent kernels may use TF32 whatever TensorFlow's setting is.
LSTM_TOLERANCE = 1e-2


@contextlib.contextmanager
def _keras_on(device: str, operations: Sequence[str]) -> Iterator[Dict[str, Any]]:
    """Gives the options for `compile`, and afterwards checks where the operations ran."""
    graphs: List[Any]
    if placement.eager():
        with placement.soft_placement(), placement.recorded_graphs() as graphs, tf.device("/device:" + device):
            yield {}
        # Where Keras has handed the step to XLA, or a layer to cuDNN, the graph does not have them by name.
        operations = [operation for operation in operations if placement.devices_of(graphs, operation)]
    else:
        metadata = placement.v1().RunMetadata()
        options = {"options": placement.run_options(), "run_metadata": metadata}
        if not hasattr(tf.compat, "v1"):  # Before 1.13, Keras cannot be relied on to say what ran.
            options, operations = {}, []
        with tf.Graph().as_default(), tf.device("/device:" + device), placement.session(soft_placement=True):
            yield options
        graphs = metadata.partition_graphs
    placement.require_operations(graphs, operations, device)


def _model(shape: Sequence[int], layer: Any, options: Dict[str, Any]) -> Any:
    inputs = tf.keras.layers.Input(shape)
    model = tf.keras.models.Model(inputs, layer(inputs))
    model.compile(optimizer="sgd", loss="mse", **options)
    return model


def _require_weights(model: Any, device: str) -> None:
    """XLA can only compile a step for the device that holds its weights."""
    if placement.eager():
        weight = model.weights[0]
        variable = weight if hasattr(weight, "device") else weight.value
        placement.require_device(variable.device, device)


def fit(device: str) -> str:
    images, _, targets = reference.convolution_inputs()
    with _keras_on(device, ["Conv2DBackpropFilter"]) as options:
        model = _model(images.shape[1:], tf.keras.layers.Conv2D(16, 3, use_bias=False), options)
        before = model.get_weights()[0]
        loss = model.fit(images, targets, batch_size=2, epochs=1, verbose=0).history["loss"][0]
        after = model.get_weights()[0]
    if not (np.isfinite(loss) and np.isfinite(after).all() and (before != after).any()):
        raise Failure("wrong-result", "one training step gave the loss {} and no usable weights".format(loss))
    _require_weights(model, device)
    return "one training step changed the weights"


def lstm(device: str) -> str:
    """On a GPU, TensorFlow 2 gives this layer to cuDNN."""
    (sequences,) = reference.arrays([(2, 5, 8)])
    with _keras_on(device, ["MatMul"]) as options:
        model = _model(sequences.shape[1:], tf.keras.layers.LSTM(16, recurrent_activation="sigmoid"), options)
        weights = model.get_weights()
        if placement.eager():
            (output,) = placement.on(device, lambda tensor: [model(tensor)], [sequences], [])
        else:
            output = model.predict_on_batch(sequences)
    _require_weights(model, device)
    return reference.compare(["LSTM's output"], [output], [reference.lstm(sequences, *weights)], LSTM_TOLERANCE)
