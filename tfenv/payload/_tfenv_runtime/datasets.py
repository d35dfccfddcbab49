"""Keeps the runtime from rewriting input pipelines of its own accord.

It would add a prefetch, and so read a generator before the program has set the generator's next value. It would also
fail on the batching operations of 1.9 and older. What 1.x wants optimized or tuned is already spelled out in its graph.
"""

from typing import Any

from tensorflow.core.framework import types_pb2

# Each takes a dataset as its first input, and iterates over it.
_READERS = (
    "MakeIterator",
    "MultiDeviceIteratorInit",
    "DatasetToSingleElement",
    "ReduceDataset",
    "DatasetToTFRecord",
    "ExperimentalDatasetToTFRecord",
)
# tensorflow.data.Options: optimization_options {apply_default_optimizations: false} autotune_options {enabled: false}
_OPTIONS = b"\x1a\x02\x08\x00\x3a\x02\x08\x00"


def keep_as_built(node: Any, nodes: Any, functions: Any, in_function: bool) -> None:
    """If the node reads a dataset, puts options between the two."""
    if node.op in _READERS:
        options = _add_options(nodes, node.name + "/tfenv_options", node.input[0])
        options.device = node.device
        if "_class" in node.attr:
            options.attr["_class"].CopyFrom(node.attr["_class"])
        node.input[0] = options.name + ":handle:0" if in_function else options.name
    elif node.op == "OneShotIterator":
        for function in functions:
            if function.signature.name == node.attr["dataset_factory"].func.name:
                _keep_result(function)


def _keep_result(factory: Any) -> None:
    result = factory.signature.output_arg[0].name
    output = "tfenv_options:handle:0"
    if factory.ret[result] != output:  # Two iterators may share a function.
        _add_options(factory.node_def, "tfenv_options", factory.ret[result])
        factory.ret[result] = output


def _add_options(nodes: Any, name: str, dataset: str) -> Any:
    options = nodes.add(name=name, op="OptionsDataset", input=[dataset])
    options.attr["serialized_options"].s = _OPTIONS
    # The definition demands these two, but the kernel takes the elements' types and shapes from its input.
    options.attr["output_types"].list.type.append(types_pb2.DT_VARIANT)
    options.attr["output_shapes"].list.shape.add(unknown_rank=True)
    return options
