"""The computations that go through Keras: a training step and an LSTM."""

import contextlib
from typing import Any, Dict, Iterator, List, Sequence

import numpy as np
import tensorflow as tf
import tfenv_placement as placement
import tfenv_reference as reference
from tfenv_reference import DECAY, EPSILON, LEARNING_RATE, LOOSE_TOLERANCE

# cuDNN's recurrent kernels may use TF32 whatever TensorFlow's setting is.
LSTM_TOLERANCE = 1e-2


@contextlib.contextmanager
def _keras_on(device: str, operations: Sequence[str]) -> Iterator[Dict[str, Any]]:
    """Gives the options for `compile`, and afterwards checks where the operations ran."""
    graphs: List[Any]
    if placement.eager():
        with placement.recorded_graphs() as graphs, tf.device("/device:" + device):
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


def _model(shape: Sequence[int], layers: Sequence[Any], options: Dict[str, Any]) -> Any:
    inputs = outputs = tf.keras.layers.Input(shape)
    for layer in layers:
        outputs = layer(outputs)
    model = tf.keras.models.Model(inputs, outputs)
    model.compile(
        optimizer=tf.keras.optimizers.Adam(LEARNING_RATE, DECAY, DECAY, epsilon=EPSILON), loss="mse", **options
    )
    return model


def _require_weights(model: Any, device: str) -> None:
    """XLA can only compile a step for the device that holds its weights."""
    if placement.eager():
        weight = model.weights[0]
        variable = weight if hasattr(weight, "device") else weight.value
        placement.require_device(variable.device, device)


def _joined(arrays: Sequence[Any]) -> Any:
    return np.concatenate([array.ravel() for array in arrays])


def fit(device: str) -> str:
    """A bias, an activation and Adam take the fused and generated kernels that every real model needs."""
    images, targets, *weights = reference.network_inputs()
    with _keras_on(device, ["Conv2DBackpropFilter"]) as options:
        layers = tf.keras.layers
        stack = [layers.Conv2D(16, 3, activation="relu"), layers.Reshape((1600,)), layers.Dense(4)]
        model = _model(images.shape[1:], stack, options)
        model.set_weights(weights)
        output = np.asarray(model.predict_on_batch(images))
        model.fit(images, targets, batch_size=2, epochs=1, verbose=0, shuffle=False)
        step = _joined(model.get_weights()) - _joined(weights)
    _require_weights(model, device)
    right_output, *gradients = reference.network(images, targets, weights)
    right_step = reference.first_adam_step(_joined(gradients))
    names = ["prediction", "training step"]
    outcome = reference.compare(names, [output, step], [right_output, right_step], LOOSE_TOLERANCE)
    return "a prediction and a step of Adam " + outcome


def lstm(device: str) -> str:
    """On a GPU, TensorFlow 2 gives this layer to cuDNN."""
    (sequences,) = reference.arrays([(2, 5, 8)])
    with _keras_on(device, ["MatMul"]) as options:
        model = _model(sequences.shape[1:], [tf.keras.layers.LSTM(16, recurrent_activation="sigmoid")], options)
        weights = model.get_weights()
        if placement.eager():
            (output,) = placement.on(device, lambda tensor: [model(tensor)], [sequences], [])
        else:
            output = model.predict_on_batch(sequences)
    _require_weights(model, device)
    return reference.compare(["LSTM's output"], [output], [reference.lstm(sequences, *weights)], LSTM_TOLERANCE)
