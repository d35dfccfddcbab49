"""Runs work on a device, and proves from TensorFlow's own records that it ran there."""

import contextlib
from typing import Any, Callable, Iterator, List, Sequence

import tensorflow as tf
from tfenv_reference import Failure


def eager() -> bool:
    return not tf.__version__.startswith("1.")


def v1() -> Any:
    return tf.compat.v1 if hasattr(tf.compat, "v1") else tf


def on(device: str, work: Callable[..., Sequence[Any]], arrays: Sequence[Any], operations: Sequence[str]) -> List[Any]:
    """The results of `work`, given the arrays as tensors. `operations` are what a graph must run on the device."""
    if not eager():
        return _in_session(device, work, arrays, operations)
    # Eager operations are never folded, and with soft placement off each runs where it was put or raises.
    with tf.device("/device:" + device):
        tensors = [tf.constant(array) for array in arrays]
        with _strict_placement():
            results = work(*tensors)
    for result in results:
        require_device(result.backing_device, device)
    return [result.numpy() for result in results]


def _in_session(
    device: str, work: Callable[..., Sequence[Any]], arrays: Sequence[Any], operations: Sequence[str]
) -> List[Any]:
    with tf.Graph().as_default(), tf.device("/device:" + device), session(soft_placement=False) as running:
        # Work on constants would be done on the host while the graph is optimised, and only its result would run.
        inputs = [v1().placeholder(array.dtype.name, array.shape) for array in arrays]
        feeds = {tensor: arrays[index] for index, tensor in enumerate(inputs)}
        metadata = v1().RunMetadata()
        results = running.run(work(*inputs), feeds, options=run_options(), run_metadata=metadata)
    require_operations(metadata.partition_graphs, operations, device)
    return list(results)


def session(soft_placement: bool) -> Any:
    config = v1().ConfigProto(allow_soft_placement=soft_placement)
    config.gpu_options.allow_growth = True
    return v1().Session(config=config)


def run_options() -> Any:
    return v1().RunOptions(output_partition_graphs=True)


@contextlib.contextmanager
def _strict_placement() -> Iterator[None]:
    """Make a tensor first: up to 2.2, the setting that TensorFlow starts with stays, and Keras needs the soft one."""
    tf.config.set_soft_device_placement(False)
    try:
        yield
    finally:
        tf.config.set_soft_device_placement(True)


@contextlib.contextmanager
def recorded_graphs() -> Iterator[List[Any]]:
    """A list that afterwards holds the graphs of the functions that ran, as they were optimised and placed."""
    from tensorflow.python.eager import context

    graphs: List[Any] = []
    context.enable_run_metadata()
    try:
        yield graphs
        for function in context.export_run_metadata().function_graphs:
            graphs.extend(function.partition_graphs)
    finally:
        context.disable_run_metadata()


def devices_of(graphs: Sequence[Any], operation: str) -> List[str]:
    """Optimisers rename an operation, as to _FusedConv2D or _MklNativeConv2D, but keep the end of its name."""
    nodes = [node for graph in graphs for node in graph.node]
    return [node.device for node in nodes if node.op.endswith((operation, operation + "V2"))]


def require_operations(graphs: Sequence[Any], operations: Sequence[str], device: str) -> None:
    for operation in operations:
        places = devices_of(graphs, operation)
        if not places:
            raise Failure("gpu-not-used", "the graph that ran has no {}, so nothing was proven".format(operation))
        for place in places:
            require_device(place, device)


def require_device(actual: str, device: str) -> None:
    if not actual.upper().endswith((":" + device, "/" + device)):  # Early releases write /gpu:0.
        raise Failure("gpu-not-used", "the work was sent to {} but ran on {}".format(device, actual))
