"""Random graphs with their gradients. The seed fixes the graph and its inputs."""

import os

import numpy as np
import tensorflow as tf
from cases import CASES, main

SHAPE = (2, 4, 4, 3)


def weights(random, *shape):
    return tf.constant(random.uniform(-0.5, 0.5, shape).astype("f"))


def recurrence(random, x, y):
    def body(step, state):
        return step + 1, tf.tanh(state * y + 0.1)

    steps = int(random.randint(1, 4))
    return tf.while_loop(lambda step, _: step < steps, body, [0, x])[1]


def batch_norm(random, x, y):
    return tf.nn.fused_batch_norm(x, weights(random, 3) + 1, weights(random, 3), epsilon=0.1)[0]


def cross_entropy(random, x, y):
    labels = random.randint(0, 3, SHAPE[:3])
    return y * tf.nn.sparse_softmax_cross_entropy_with_logits(labels=labels, logits=x)[..., None]


def segments(random, x, y):
    rows = tf.unsorted_segment_sum(tf.reshape(x, [8, 12]), random.randint(0, 8, 8), 8)
    return tf.reshape(rows, SHAPE) + y


def borrowed(random, x, y):
    noted = tf.py_func(lambda value: np.cos(value), [y], tf.float32)
    return x * tf.stop_gradient(tf.reshape(noted, SHAPE))


# Each keeps the shape, and has no kink or tie at which rounding could choose another branch for all of a tensor.
STEPS = [
    lambda random, x, y: x + y,
    lambda random, x, y: x * y,
    lambda random, x, y: x / (1 + tf.square(y)),
    lambda random, x, y: tf.squared_difference(x, y),
    lambda random, x, y: tf.sigmoid(x) - tf.nn.softplus(y),
    lambda random, x, y: tf.nn.elu(x) + tf.nn.relu(y - 0.123),
    lambda random, x, y: tf.log(1 + tf.exp(-tf.square(x))) * tf.rsqrt(1 + y * y),
    lambda random, x, y: tf.pow(1 + tf.square(x), tf.sin(y)),
    lambda random, x, y: tf.erf(x) + tf.atan(y),
    lambda random, x, y: tf.nn.softmax(x) + tf.nn.log_softmax(y),
    lambda random, x, y: x - tf.reduce_mean(y, int(random.randint(4)), True),
    lambda random, x, y: x * tf.reduce_logsumexp(y, int(random.randint(4)), True),
    lambda random, x, y: tf.cumsum(x, int(random.randint(4)), reverse=bool(random.randint(2))),
    lambda random, x, y: tf.nn.l2_normalize(x + 3, 3),
    lambda random, x, y: tf.nn.bias_add(tf.nn.conv2d(x, weights(random, 3, 3, 3, 3), [1] * 4, "SAME"), y[0, 0, 0]),
    lambda random, x, y: tf.nn.depthwise_conv2d(x, weights(random, 2, 2, 3, 1), [1] * 4, "SAME"),
    lambda random, x, y: tf.nn.conv2d_transpose(x[:, ::2, ::2], weights(random, 3, 3, 3, 3), SHAPE, [1, 2, 2, 1]),
    lambda random, x, y: tf.nn.avg_pool(x, [1, 3, 3, 1], [1] * 4, "SAME"),
    lambda random, x, y: tf.nn.max_pool(x + weights(random, *SHAPE), [1, 2, 2, 1], [1] * 4, "SAME"),
    lambda random, x, y: tf.nn.lrn(x),
    lambda random, x, y: tf.image.resize_bilinear(x[:, :3, 1:], [4, 4], bool(random.randint(2))),
    lambda random, x, y: tf.reshape(tf.matmul(tf.reshape(x, [8, 12]), weights(random, 12, 12)), SHAPE),
    lambda random, x, y: tf.matmul(tf.matmul(x, y, transpose_b=True), x) / 4,
    lambda random, x, y: tf.transpose(x, [0, 2, 1, 3]),
    lambda random, x, y: tf.concat([x[:, 1:], y[:, :1]], 1),
    lambda random, x, y: tf.pad(x[:, 1:3], [[0, 0], [1, 1], [0, 0], [0, 0]], "REFLECT"),
    lambda random, x, y: tf.tile(x[:1], [2, 1, 1, 1]) + tf.gather(y, random.randint(0, 2, 2)),
    lambda random, x, y: tf.where(random.rand(*SHAPE) < 0.5, x, y),
    lambda random, x, y: tf.cond(tf.reduce_sum(x) > 0.123, lambda: x * 2, lambda: y - x),
    lambda random, x, y: tf.map_fn(tf.sin, x),
    lambda random, x, y: tf.cast(tf.cast(x, tf.float64) * 1.5, tf.float32),
    recurrence,
    batch_norm,
    cross_entropy,
    segments,
    borrowed,
]


def generated(seed):
    def run(session):
        random = np.random.RandomState(seed)
        inputs = [tf.placeholder(tf.float32, SHAPE) for _ in range(2)]
        made = list(inputs)
        steps = [seed % len(STEPS), *random.randint(len(STEPS), size=5)]
        for step in steps:
            result = STEPS[step](random, made[-1], made[random.randint(len(made))])
            made.append(tf.reshape(tf.nn.softsign(result) * 2, SHAPE))
        loss = tf.reduce_sum(made[-1] * weights(random, *SHAPE)) + tf.reduce_mean(inputs[0] * inputs[1])
        gradients = [tf.convert_to_tensor(gradient) for gradient in tf.gradients(loss, inputs)]
        return session.run([made[-1], gradients], {fed: random.randn(*SHAPE) for fed in inputs})

    return run


for number in range(int(os.environ.get("GRAPHS", len(STEPS)))):
    CASES[f"seed_{number}"] = generated(number)
main()
