"""Rewrites cuDNN's recurrent operations to their V3 forms: cuDNN 9 must be told the length of each sequence."""

from typing import Any

from tensorflow.core.framework import types_pb2

_FORWARD = ("CudnnRNN", "CudnnRNNV2")
_BACKWARD = ("CudnnRNNBackprop", "CudnnRNNBackpropV2")
OUTDATED = _FORWARD + _BACKWARD
_LENGTHS_INPUT = 4  # after input, input_h, input_c and params


def upgrade(node: Any, nodes: Any, in_function: bool) -> None:
    """Changes the node, and adds to `nodes` what it then needs. Its outputs keep their names and places."""

    def add(op: str, *inputs: str) -> Any:
        return nodes.add(name="{}/tfenv_{}".format(node.name, op), op=op, input=inputs, device=node.device)

    def output(source: Any, index: int = 0) -> str:
        return ("{}:output:{}" if in_function else "{}:{}").format(source.name, index)

    # The input is [steps, batch, features], and every sequence has all the steps.
    shape = add("Shape", node.input[0])
    shape.attr["T"].type = node.attr["T"].type
    shape.attr["out_type"].type = types_pb2.DT_INT32
    sizes = add("Unpack", output(shape))
    sizes.attr["num"].i = 3
    batch = add("Pack", output(sizes, 1))
    batch.attr["N"].i = 1
    lengths = add("Fill", output(batch), output(sizes, 0))
    for helper in sizes, batch, lengths:
        helper.attr["T"].type = types_pb2.DT_INT32

    data = [name for name in node.input if not name.startswith("^")]
    controls = [name for name in node.input if name.startswith("^")]
    data.insert(_LENGTHS_INPUT, output(lengths))
    if node.op == "CudnnRNNBackprop":
        # V3 takes V2's host_reserved and never reads it. The control input puts the constant into the node's loop.
        unread = add("Const", "^" + shape.name)
        unread.attr["dtype"].type = types_pb2.DT_INT8
        unread.attr["value"].tensor.dtype = types_pb2.DT_INT8
        data.append(output(unread))
    del node.input[:]
    node.input.extend(data + controls)
    node.op = "CudnnRNNV3" if node.op in _FORWARD else "CudnnRNNBackpropV3"
    node.attr["time_major"].b = True
    node.attr["num_proj"].i = 0
    if "_output_shapes" in node.attr:  # V3 has one output more.
        del node.attr["_output_shapes"]
