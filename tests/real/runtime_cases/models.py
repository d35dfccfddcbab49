"""Small models that train for a few steps from fixed weights."""

import tempfile

import numpy as np
import tensorflow as tf
from cases import CASES, RELEASE, case, main, since

RANDOM = np.random.RandomState(0)
IMAGES = RANDOM.rand(8, 8, 8, 3).astype("f")
WORDS = RANDOM.randint(0, 10, (8, 5))
LABELS = RANDOM.randint(0, 4, 8)


def train(session, loss, optimizer):
    # The loss is read before any weight changes, which a graph does not promise by itself.
    with tf.control_dependencies([loss, *tf.get_collection(tf.GraphKeys.UPDATE_OPS)]):
        step = optimizer.minimize(loss)
    session.run(tf.global_variables_initializer())
    random = np.random.RandomState(1)
    for variable in tf.trainable_variables():
        variable.load(random.uniform(-0.3, 0.3, variable.shape.as_list()), session)
    return [session.run([loss, step])[0] for _ in range(4)]


def classify(features):
    return tf.losses.sparse_softmax_cross_entropy(LABELS, tf.layers.dense(features, 4))


@case
def convolutions_with_batch_norm(session):
    slim = tf.contrib.slim
    features = slim.conv2d(tf.constant(IMAGES), 4, 3, normalizer_fn=slim.batch_norm)
    loss = classify(slim.flatten(slim.max_pool2d(features, 2)))
    losses = train(session, loss, tf.train.MomentumOptimizer(0.05, 0.9))
    return losses, session.run([item for item in tf.global_variables() if "moving" in item.name])


@case
def recurrent_cells(session):
    embedded = tf.nn.embedding_lookup(tf.get_variable("embedding", [10, 6]), WORDS)
    cells = [tf.contrib.rnn.LSTMCell(5), tf.contrib.rnn.LSTMBlockCell(5), tf.contrib.rnn.GRUBlockCell(5)]
    states = tf.nn.dynamic_rnn(tf.contrib.rnn.MultiRNNCell(cells), embedded, [5, 4, 3, 2] * 2, dtype=tf.float32)[1]
    return train(session, classify(states[-1]), tf.train.AdamOptimizer(0.01, epsilon=1e-4))


@case
def beam_search(session):
    seq2seq = tf.contrib.seq2seq
    cell = tf.contrib.rnn.GRUCell(10, kernel_initializer=tf.random_uniform_initializer(-1, 1, seed=1))
    embedding = tf.constant(IMAGES.reshape(-1, 4)[:10])
    decoder = seq2seq.BeamSearchDecoder(cell, embedding, [1, 2], 9, cell.zero_state(6, tf.float32), 3)
    found = seq2seq.dynamic_decode(decoder, maximum_iterations=4)[0].predicted_ids
    session.run(tf.global_variables_initializer())
    return session.run(found)


@case
def optimizers(session):
    names = ["GradientDescent", "Adagrad", "Adadelta", "Adam", "RMSProp", "Ftrl", "ProximalAdagrad"]
    losses = {}
    for name in names:
        with tf.Graph().as_default(), tf.Session() as own:
            rows = tf.gather(tf.get_variable("table", [10, 3]), WORDS[:, 0])
            losses[name] = train(own, classify(rows), getattr(tf.train, name + "Optimizer")(0.1))
    return losses


@since(12)
def keras_on_a_dataset(session):
    start = tf.keras.initializers.RandomUniform(-0.3, 0.3, seed=1)
    model = tf.keras.Sequential([tf.keras.layers.Dense(1, kernel_initializer=start, input_shape=(3,))])
    model.compile("sgd", "mse")
    dataset = tf.data.Dataset.from_tensor_slices((IMAGES[0, 0], IMAGES[0, 1, :, :1])).batch(2).repeat()
    return model.fit(dataset, steps_per_epoch=3, epochs=2, verbose=0).history, model.predict(IMAGES[0, 0])


@case
def estimator(session):
    def batches():
        return {"x": tf.constant(IMAGES[:, 0, 0])}, tf.constant(LABELS)

    with tempfile.TemporaryDirectory() as folder:
        model = tf.estimator.LinearClassifier([tf.feature_column.numeric_column("x", [3])], folder, 4)
        model.train(batches, steps=3)
        return model.evaluate(batches, steps=1)


if RELEASE == (1, 14):  # The real 1.14 crashes on it.
    del CASES["recurrent_cells"]
main()
