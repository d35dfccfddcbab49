"""Graphs for two no-op GPUs. Each case gives the devices on which its telling operations ran."""

import tempfile

import numpy as np
import tensorflow as tf
from cases import case, failure, main, since
from tensorflow.python.client import device_lib

TELLING = ("Conv", "MatMul", "Cudnn", "PyFunc", "Apply", "BatchNorm", "Resampler")


def placed(session, fetch, feeds):
    session.run(tf.global_variables_initializer())
    metadata = tf.RunMetadata()
    session.run(fetch, feeds, options=tf.RunOptions(output_partition_graphs=True), run_metadata=metadata)
    if tf.global_variables():
        saver = tf.train.Saver()
        with tempfile.TemporaryDirectory() as folder:
            saver.restore(session, saver.save(session, f"{folder}/model"))
    found = {}
    for graph in metadata.partition_graphs:
        for node in graph.node:
            if any(word in node.op for word in TELLING):
                found.setdefault(node.op, set()).add(node.device[-5:])
    return {name: sorted(devices) for name, devices in found.items()}


def fed(*shape):
    placeholder = tf.placeholder(tf.float32, shape)
    return placeholder, {placeholder: np.ones(shape)}


@case
def devices(session):
    gpus = [device for device in device_lib.list_local_devices() if device.device_type == "GPU"]
    without = tf.Session(config=tf.ConfigProto(device_count={"GPU": 0}))
    return {
        "names": [device.name for device in gpus],
        "description": gpus[0].physical_device_desc,
        "available": [tf.test.is_built_with_cuda(), tf.test.is_gpu_available(), tf.test.gpu_device_name()],
        "without": [device.device_type for device in without.list_devices()],
    }


@since(15)
def strategies(session):
    config = tf.config.experimental
    counts = [len(config.list_physical_devices("GPU")), len(config.list_logical_devices("GPU"))]
    return [*counts, tf.distribute.MirroredStrategy().num_replicas_in_sync]


@case
def nchw(session):
    with tf.device("/gpu:0"):
        x, feeds = fed(2, 8, 12, 12)
        y = tf.contrib.slim.conv2d(x, 16, 3, data_format="NCHW")
        y = tf.layers.batch_normalization(y, axis=1, training=True, fused=True)
        step = tf.train.AdamOptimizer().minimize(tf.reduce_mean(y**2))
    return placed(session, step, feeds)


@case
def default(session):
    x, feeds = fed(2, 12, 12, 8)
    y = tf.py_func(lambda a: a + 1, [x], tf.float32)
    y.set_shape(x.shape)
    y = tf.layers.dense(tf.layers.flatten(tf.layers.conv2d(y, 16, 3)), 4)
    return placed(session, tf.train.GradientDescentOptimizer(0.1).minimize(tf.reduce_mean(y)), feeds)


@case
def rnn(session):
    x, feeds = fed(2, 5, 8)
    return placed(session, tf.nn.dynamic_rnn(tf.contrib.rnn.LSTMCell(16), x, dtype=tf.float32)[0], feeds)


@case
def towers(session):
    x, feeds = fed(4, 4)
    products = []
    for number in range(2):
        with tf.device(f"/gpu:{number}"):
            products.append(tf.matmul(x, x + number))
    return placed(session, tf.add_n(products), feeds)


def cudnn_lstm(x, weights):
    from tensorflow.contrib.cudnn_rnn.python.ops.cudnn_rnn_ops import gen_cudnn_rnn_ops

    state = tf.zeros([1, 2, 16])
    return gen_cudnn_rnn_ops.cudnn_rnn(x, state, state, weights)[0]


@case
def cudnn(session):
    x, feeds = fed(5, 2, 8)
    weights = tf.Variable(tf.ones([1664]))
    y = cudnn_lstm(x, weights)
    return placed(session, [y, tf.gradients(y, weights, y)], feeds)


@case
def cudnn_in_a_loop(session):
    x, feeds = fed(3, 5, 2, 8)
    weights = tf.Variable(tf.ones([1664]))
    y = tf.map_fn(lambda item: cudnn_lstm(item, weights), x)
    return placed(session, tf.gradients(y * 2, weights, y), feeds)


@since(15)
def cudnn_in_a_function(session):
    x, feeds = fed(5, 2, 8)
    weights = tf.ones([1664])
    y = tf.function(cudnn_lstm, autograph=False)(x, weights)
    return placed(session, [y, tf.gradients(y, weights, y)], feeds)


def trained(session, layer, x, feeds):
    y = layer(x)
    y = y[0] if isinstance(y, tuple) else y
    return placed(session, tf.train.GradientDescentOptimizer(0.1).minimize(y, grad_loss=y), feeds)


@since(12)
def keras_cudnn_lstm(session):
    return trained(session, tf.keras.layers.CuDNNLSTM(16, return_sequences=True), *fed(2, 5, 8))


@since(12)
def contrib_cudnn_lstm(session):
    return trained(session, tf.contrib.cudnn_rnn.CudnnLSTM(1, 16), *fed(5, 2, 8))


@since(12)
def contrib_cudnn_gru(session):
    return trained(session, tf.contrib.cudnn_rnn.CudnnGRU(2, 16, direction="bidirectional"), *fed(5, 2, 8))


@case
def borrowed_on_a_gpu(session):
    with tf.device("/gpu:0"):
        x, feeds = fed(1, 4, 4, 2)
        y = tf.contrib.resampler.resampler(x, x)
        return placed(session, tf.gradients(y, x, y, colocate_gradients_with_ops=True), feeds)


@case
def py_func_on_a_gpu(session):
    with tf.device("/gpu:0"):
        return type(failure(session.run, tf.py_func(np.float32, [], tf.float32))).__name__


main()
