"""What must be the same with the runtime as on the real 1.x."""

import gc
import json
import tempfile
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import tensorflow as tf
from cases import RELEASE, case, drain, failure, main, since
from tensorflow.core.protobuf import config_pb2
from tensorflow.python.client import device_lib, timeline
from tensorflow.python.framework import function
from tensorflow.python.ops import gen_math_ops

IMAGE = np.random.RandomState(0).rand(1, 6, 6, 2).astype("f")


def described(error):
    return [type(error).__name__, error.op and error.op.name, error.node_def and error.node_def.op]


def through(session, kind, value):
    fed = tf.placeholder(kind)
    return session.run(tf.identity(fed), {fed: value})


@case
def numbers_of_every_type(session):
    kinds = [
        "bool",
        "int8",
        "int16",
        "int32",
        "int64",
        "uint8",
        "uint16",
        "float16",
        "float32",
        "float64",
        "complex64",
        "complex128",
    ]
    values = [1, [[1, 0, 3]], np.zeros((0, 2)), np.arange(6).reshape(2, 3).T, np.arange(6)[::2]]
    return [through(session, tf.as_dtype(kind), value) for kind in kinds for value in values]


@since(12)
def quantized_and_bfloat16(session):
    quantized = tf.quantize_v2([0.0, 3.0, 6.0], 0.0, 6.0, tf.quint8)[0]
    short = session.run(tf.cast([1.5, 2.0], tf.bfloat16))
    fed = through(session, tf.qint8, np.array([1, -2], "int8"))
    return session.run(quantized), fed, through(session, tf.bfloat16, short).astype("f")


@case
def strings(session):
    values = [b"", "é", b"a\0b", [b"x" * 100, b"y"], np.array([["a"], ["bc"]]), np.empty((0, 2), object)]
    return [through(session, tf.string, value) for value in values]


@case
def a_number_fed_as_a_string(session):
    return type(failure(through, session, tf.string, [1])).__name__


@case
def a_large_result_is_not_the_variables_memory(session):
    variable = tf.Variable(tf.ones([200, 200]))
    session.run(variable.initializer)
    first, doubled = session.run([variable, variable * 2])
    first += 5
    doubled += 5
    session.run(variable.assign_add(tf.ones([200, 200])))
    last = session.run(variable)
    session.close()
    gc.collect()
    return first.sum(), doubled.sum(), last.sum()


@case
def structures_and_sparse_tensors(session):
    fed = tf.sparse_placeholder(tf.float32)
    value = tf.SparseTensorValue([[0, 1]], [2.0], [2, 2])
    return session.run({"a": [fed, tf.no_op()], "b": tf.sparse_tensor_to_dense(fed)}, {fed: value})


@case
def the_graph_grows_between_steps(session):
    counter = tf.Variable(1)
    session.run(counter.initializer)
    seen = [session.run(counter.assign_add(step)) for step in range(3)]
    return seen, session.run(tf.while_loop(lambda i: i < 20, lambda i: i * 2, [counter + 0]))


@case
def functions(session):
    @function.Defun(tf.float32, tf.float32)
    def slope(x, dy):
        return dy * 7

    @function.Defun(tf.float32, grad_func=slope)
    def square(x):
        return x * x

    session.run(tf.constant(0))
    x = tf.constant(3.0)
    return session.run([square(x), tf.gradients(square(x), x)])


@since(14)
def traced_functions(session):
    weight = tf.get_variable("weight", initializer=2.0, use_resource=True)
    y = tf.function(lambda x: tf.sin(x) * weight)(tf.constant(1.0))
    slope = tf.gradients(y, weight)
    session.run(weight.initializer)
    return session.run([y, slope])


@case
def errors_name_their_operation(session):
    fed = tf.placeholder(tf.float32, name="fed")
    variable = tf.Variable(1.0, name="variable")
    checked = tf.check_numerics(fed, "bad", name="checked")
    return [
        described(failure(session.run, fed + 1)),
        type(failure(session.run, variable + 1)).__name__,
        described(failure(session.run, checked, {fed: np.nan})),
        described(failure(session.run, tf.read_file("/no/such/file", name="read"))),
    ]


@case
def py_func(session):
    def work(numbers, text):
        return numbers * 2, text + b"!", np.int64(3)

    results = tf.py_func(work, [tf.constant([1.0, 2.0]), tf.constant("a")], [tf.float32, tf.string, tf.int64])
    called = []
    session.run(tf.py_func(lambda: called.append(1), [], []))
    return (
        session.run(results),
        called,
        session.run(tf.py_func(lambda x: np.sqrt(x), [4.0], tf.float32, stateful=False)),
    )


@case
def py_func_errors(session):
    def stop():
        raise StopIteration

    error = failure(session.run, tf.py_func(lambda: int("x"), [], tf.int64, name="parse"))
    ended = failure(session.run, tf.py_func(stop, [], tf.int64, name="stop"))
    return described(error), "invalid literal" in error.message, described(ended)


@case
def py_func_runs_a_session(session):
    inner = tf.Session(config=tf.ConfigProto(use_per_session_threads=True))
    seven = tf.constant(7)
    return session.run(tf.py_func(lambda: inner.run(seven), [], tf.int32))


@since(13)
def py_function_has_a_gradient(session):
    x = tf.constant(3.0)
    return session.run(tf.gradients(tf.py_function(lambda a: a * a, [x], tf.float32), x))


@case
def datasets(session):
    numbers = tf.data.Dataset.range(7).map(lambda i: i * 2, 2).filter(lambda i: i > 0).batch(4).prefetch(1)
    letters = tf.data.Dataset.from_generator(lambda: iter([b"a", b"b"]), tf.string).prefetch(1)
    return drain(session, numbers), drain(session, letters)


@case
def a_generator_is_not_read_ahead(session):
    """A server commonly sets the next input, and then takes one step."""
    request = [0]

    def requests():
        while True:
            yield request[0]

    dataset = tf.data.Dataset.from_generator(requests, tf.int64).map(lambda number: number * 2)
    initializable = dataset.make_initializable_iterator()
    session.run(initializable.initializer)
    answers = []
    for element in initializable.get_next(), dataset.make_one_shot_iterator().get_next():
        for request[0] in range(4):
            answers.append(session.run(element))
            time.sleep(0.02)
    return answers


@case
def kinds_of_dataset(session):
    data = tf.contrib.data
    numbers = tf.data.Dataset.range(6)
    with tempfile.NamedTemporaryFile() as file:
        file.write(b"ab\ncd\n")
        file.flush()
        kinds = [
            tf.data.FixedLengthRecordDataset(file.name, 3).batch(2),
            tf.data.TextLineDataset(file.name).concatenate(tf.data.Dataset.from_tensor_slices(["e"])),
            tf.data.Dataset.zip((numbers, numbers.shard(2, 1))).take(2),
            numbers.flat_map(tf.data.Dataset.range).batch(4).apply(data.unbatch()),
            numbers.apply(data.group_by_window(lambda i: i % 2, lambda _, window: window.batch(3), 3)),
            numbers.apply(data.batch_and_drop_remainder(4)),
            numbers.map(lambda i: tf.check_numerics(1 / tf.to_float(i), "")).apply(data.ignore_errors()),
        ]
        if RELEASE >= (1, 6):
            kinds.append(numbers.apply(data.parallel_interleave(tf.data.Dataset.range, 2)))
            kinds.append(numbers.apply(data.shuffle_and_repeat(1, 2)))
        return [drain(session, dataset) for dataset in kinds]


@since(12)
def autotuned_datasets(session):
    autotune = tf.contrib.data.AUTOTUNE
    return drain(session, tf.data.Dataset.range(9).map(lambda i: i + 1, autotune).batch(4).prefetch(autotune))


@since(8)  # That of older releases takes other inputs, and stays with the real 1.x.
def map_and_batch(session):
    return drain(session, tf.data.Dataset.range(5).apply(tf.contrib.data.map_and_batch(lambda i: i + 1, 2)))


@case
def each_epoch_is_shuffled_anew(session):
    order = [int(item) for item in drain(session, tf.data.Dataset.range(30).shuffle(30).repeat(2))]
    return sorted(order[:30]), sorted(order[30:]), order[:30] != order[30:]


@case
def shuffling_repeats_itself_when_it_did(session):
    tf.set_random_seed(1)
    repeats = []
    for seed in None, 2:
        iterator = tf.data.Dataset.range(30).shuffle(30, seed).repeat(2).batch(30).make_initializable_iterator()
        element = iterator.get_next()
        orders = []
        for _ in range(2):
            session.run(iterator.initializer)
            orders += [session.run(element).tolist(), session.run(element).tolist()]
        repeats.append([orders.index(order) for order in orders])
    return repeats


@case
def files_of_records(session):
    def parse(record):
        return tf.parse_single_example(record, {"numbers": tf.VarLenFeature(tf.int64)})["numbers"].values

    with tempfile.NamedTemporaryFile() as file:
        with tf.python_io.TFRecordWriter(file.name) as writer:
            for length in range(1, 6):
                example = tf.train.Example()
                example.features.feature["numbers"].int64_list.value.extend(range(length))
                writer.write(example.SerializeToString())
        records = tf.data.Dataset.from_tensors(file.name).repeat(2).interleave(tf.data.TFRecordDataset, 2)
        return drain(session, records.map(parse).skip(1).cache().padded_batch(4, [None]))


@since(15)  # Older releases get integers wrong themselves.
def rounding(session):
    numbers = [tf.placeholder_with_default(value, None) for value in ([1, -7], np.int64([3]), [0.5, 1.5, -2.5])]
    return session.run([gen_math_ops.round(item) for item in numbers])


@case
def queue_runners(session):
    batch = tf.train.batch([tf.train.range_input_producer(5, 1, shuffle=False).dequeue()], 2)
    session.run(tf.local_variables_initializer())
    coordinator = tf.train.Coordinator()
    threads = tf.train.start_queue_runners(session, coordinator)
    found = [session.run(batch), session.run(batch), type(failure(session.run, batch)).__name__]
    coordinator.request_stop()
    coordinator.join(threads)
    return found


@case
def compiled_operations_of_contrib(session):
    image = tf.constant(IMAGE)
    resampled = tf.contrib.resampler.resampler(image, image * 4)
    rotated = tf.data.Dataset.from_tensors(IMAGE).map(lambda item: tf.contrib.image.rotate(item, 0.3, "BILINEAR"))
    return session.run([resampled, tf.gradients(resampled, image)]), drain(session, rotated)


@case
def seeded_random_numbers(session):
    return session.run([tf.random_normal([3], seed=1), tf.random_uniform([3], seed=2)])


@case
def partial_run(session):
    first = tf.placeholder(tf.float32)
    second = tf.placeholder(tf.float32)
    early = first + 1
    late = early * second
    handle = session.partial_run_setup([early, late], [first, second])
    return session.partial_run(handle, early, {first: 1}), session.partial_run(handle, late, {second: 5})


@since(6)  # The real 1.4 and 1.5 crash.
def session_handles(session):
    handle = session.run(tf.get_session_handle(tf.constant([1.0, 2.0])))
    fed = tf.placeholder(tf.float32)
    holder, tensor = tf.get_session_tensor(handle.handle, tf.float32)
    found = [handle.eval(), session.run(fed * 2, {fed: handle}), session.run(tensor, {holder: handle.handle})]
    handle.delete()
    return found


@since(12)
def resource_handles(session):
    variable = tf.get_variable("variable", initializer=2.0, use_resource=True)
    session.run(variable.initializer)
    handle = session.run(variable.handle)
    return handle.dtype.name, b"variable" in handle.tobytes()


@case
def make_callable(session):
    fed = tf.placeholder(tf.float32)
    return session.make_callable(fed + 1, [fed])(2), session.make_callable(tf.constant(4))()


@since(9)
def connected_tensors_are_computed_once(session):
    element = tf.data.Dataset.range(10).make_one_shot_iterator().get_next()
    linked = tf.placeholder(tf.int64)
    fed = tf.placeholder(tf.string)
    options = config_pb2.CallableOptions(feed=[fed.name], fetch=[(linked * 10 + element).name, (fed + "!").name])
    options.tensor_connection.add(from_tensor=element.name, to_tensor=linked.name)
    step = session._make_callable_from_options(options)
    return [step(np.array("a", object)) for _ in range(3)], type(failure(step)).__name__


@since(12)
def a_callable_is_traced(session):
    options = config_pb2.CallableOptions(fetch=[tf.random_normal([2]).name])
    options.run_options.trace_level = tf.RunOptions.FULL_TRACE
    metadata = tf.RunMetadata()
    session._make_callable_from_options(options)(run_metadata=metadata)
    return bool(metadata.step_stats.dev_stats)


@case
def timelines(session):
    product = tf.matmul(tf.random_normal([2, 2]), tf.random_normal([2, 2]), name="product")
    options = tf.RunOptions(trace_level=tf.RunOptions.FULL_TRACE, output_partition_graphs=True)
    metadata = tf.RunMetadata()
    session.run(product, options=options, run_metadata=metadata)
    trace = json.loads(timeline.Timeline(metadata.step_stats).generate_chrome_trace_format(show_memory=True))
    return any(event["name"] == "MatMul" for event in trace["traceEvents"]), len(metadata.partition_graphs)


@case
def timeouts(session):
    waiting = tf.FIFOQueue(1, tf.int32).dequeue()
    impatient = tf.Session(config=tf.ConfigProto(operation_timeout_in_ms=50))
    errors = [failure(session.run, waiting, options=tf.RunOptions(timeout_in_ms=50)), failure(impatient.run, waiting)]
    return [type(error).__name__ for error in errors]


@case
def devices(session):
    several = tf.Session(config=tf.ConfigProto(device_count={"CPU": 2}, intra_op_parallelism_threads=1))
    with tf.device("/cpu:1"):
        one = tf.constant(1)
    return [
        [device.name for device in device_lib.list_local_devices() if "XLA" not in device.name],
        [device.name for device in several.list_devices() if "XLA" not in device.name],
        several.run(one),
        tf.test.is_gpu_available(),
        tf.test.is_built_with_cuda(),
    ]


@since(14)
def physical_and_logical_devices(session):
    config = tf.config.experimental
    return config.list_physical_devices("CPU"), config.list_physical_devices("GPU"), config.list_logical_devices("CPU")


@case
def soft_placement(session):
    with tf.device("/gpu:0"):
        one = tf.constant(1.0) + tf.random_uniform([], 0, 0)
    soft = tf.Session(config=tf.ConfigProto(allow_soft_placement=True))
    return type(failure(session.run, one)).__name__, soft.run(one)


@case
def sessions_have_their_own_variables(session):
    variable = tf.Variable(1)
    other = tf.InteractiveSession()
    session.run(variable.initializer)
    variable.initializer.run()
    variable.assign_add(5).eval()
    found = [session.run(variable), variable.eval()]
    other.close()
    return found


@case
def threads_share_a_session(session):
    counter = tf.Variable(0)
    step = counter.assign_add(tf.py_func(lambda: np.int32(1), [], tf.int32), use_locking=True)
    session.run(counter.initializer)
    with ThreadPoolExecutor(4) as pool:
        for done in [pool.submit(session.run, step) for _ in range(100)]:
            done.result()
    return session.run(counter)


@case
def closing_cancels_a_step_in_another_thread(session):
    started = threading.Event()
    with tf.control_dependencies([tf.py_func(started.set, [], [])]):
        waiting = tf.FIFOQueue(1, tf.int32).dequeue()
    with ThreadPoolExecutor(1) as pool:
        step = pool.submit(failure, session.run, waiting)
        started.wait()
        time.sleep(0.1)
        session.close()
        return type(step.result()).__name__, type(failure(session.run, waiting)).__name__


@case
def saved_models(session):
    fed = tf.placeholder(tf.float32, [2], name="fed")
    tf.multiply(fed, tf.Variable(2.0), name="result")
    session.run(tf.global_variables_initializer())
    with tempfile.TemporaryDirectory() as folder:
        builder = tf.saved_model.builder.SavedModelBuilder(f"{folder}/model")
        builder.add_meta_graph_and_variables(session, ["serve"])
        builder.save()
        with tf.Session(graph=tf.Graph()) as other:
            tf.saved_model.loader.load(other, ["serve"], f"{folder}/model")
            return other.run("result:0", {"fed:0": [1, 2]})


@case
def the_front_end_reads_a_checkpoint(session):
    tf.Variable([1.0, 2.0], name="numbers")
    tf.Variable(["a", "bc"], name="words")
    session.run(tf.global_variables_initializer())
    with tempfile.TemporaryDirectory() as folder:
        reader = tf.train.NewCheckpointReader(tf.train.Saver(sharded=True).save(session, f"{folder}/model"))
        return reader.get_tensor("numbers"), reader.get_tensor("words")


@case
def reset(session):
    variable = tf.Variable(1)
    session.run(variable.initializer)
    tf.Session.reset("")
    return type(failure(session.run, variable)).__name__


main()
