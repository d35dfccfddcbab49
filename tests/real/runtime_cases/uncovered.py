"""What the runtime cannot run. OWN_LIBRARY names own_operations.cc, compiled."""

import os

import numpy as np
import tensorflow as tf
from cases import case, failure, is_on_runtime, main


def stamp():
    from tensorflow.python.ops import boosted_trees_ops

    ensemble = boosted_trees_ops.TreeEnsemble("ensemble", stamp_token=7)
    with tf.control_dependencies([ensemble.initializer]):
        return ensemble.get_stamp_token()


@case
def boosted_trees(session):
    return int(session.run(stamp())), int(session.run(tf.constant(1) + 1))


@case
def boosted_trees_after_a_step(session):
    session.run(tf.constant(1))
    error = failure(session.run, stamp())
    return type(error).__name__, error.message, int(session.run(tf.constant(2)))


@case
def an_operation_that_changes_a_variable(session):
    variable = tf.Variable([1.0, 2.0])
    session.run(tf.contrib.framework.zero_initializer(variable))
    return session.run(variable + 3).tolist(), session.list_devices()[0].device_type


@case
def a_resource_given_to_python(session):
    handle = tf.get_variable("variable", [], use_resource=True).handle
    error = failure(session.run, tf.py_function(lambda _: 1.0, [handle], tf.float32))
    return type(error).__name__, error.message


@case
def memory_statistics(session):
    error = failure(session.run, tf.contrib.memory_stats.MaxBytesInUse())
    return type(error).__name__, error.message


@case
def a_fetched_variant(session):
    error = failure(session.run, tf.data.Dataset.range(2)._variant_tensor)
    return type(error).__name__, error.message


@case
def cudnn_weights(session):
    """A GRU of two layers and two directions, with 2 units and 5 features, unpacked and packed again."""
    sizes = {"num_layers": 2, "num_units": 2, "input_size": 5, "rnn_mode": "gru", "direction": "bidirectional"}
    packed = np.arange(2 * 3 * 2 * (5 + 2 + 2) + 2 * 3 * 2 * (4 + 2 + 2), dtype="f")
    weights, biases = tf.raw_ops.CudnnRNNParamsToCanonical(params=packed, num_params=24, **sizes)
    again = tf.raw_ops.CudnnRNNCanonicalToParams(weights=weights, biases=biases, **sizes)
    skipping = tf.raw_ops.CudnnRNNCanonicalToParams(weights=weights, biases=biases, input_mode="skip_input", **sizes)
    weights, biases, again = session.run([weights, biases, again])
    return {
        "widths": [matrix.shape[1] for matrix in weights],
        "in_order": np.array_equal(np.concatenate([part.ravel() for part in weights + biases]), packed),
        "again": np.array_equal(again, packed),
        "skipping": failure(session.run, skipping).message,
    }


@case
def own_operations(session):
    own = tf.load_op_library(os.environ["OWN_LIBRARY"])
    error = failure(session.run, own.only_on_gpus([1.0], [2.0]))
    return session.run(own.xlog1py([1.0, 2.0], [10.0, 20.0])).tolist(), "OnlyOnGpus" in error.message


@case
def a_server(session):
    server = tf.train.Server.create_local_server()
    with tf.Session(server.target) as remote:
        return int(remote.run(tf.constant(3))), is_on_runtime(remote)


@case
def over_two_gigabytes(session):
    parts = [tf.constant(np.full(2**27 + 1, number, "f")) for number in range(1, 5)]
    return session.run([part[-1] for part in parts[:1]])[0].item()


main()
