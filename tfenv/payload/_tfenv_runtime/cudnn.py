"""Rewrites the recurrent operations of cuDNN that do not work in the runtime.

cuDNN 9 must be told the length of each sequence, which only the V3 operations do. And the runtime aborts when it packs
or unpacks a layer's weights, since it misreads where they lie, so plain operations do that. The layout is the one on
which Keras relies too: every matrix, layer by layer, and then every bias.
"""

from typing import Any, List

from tensorflow.core.framework import types_pb2

_FORWARD = ("CudnnRNN", "CudnnRNNV2")
_BACKWARD = ("CudnnRNNBackprop", "CudnnRNNBackpropV2")
_PACK = ("CudnnRNNCanonicalToParams", "CudnnRNNCanonicalToParamsV2")
_UNPACK = ("CudnnRNNParamsToCanonical", "CudnnRNNParamsToCanonicalV2")
CONVERSIONS = _PACK + _UNPACK
_GATES = {b"rnn_relu": 1, b"rnn_tanh": 1, b"lstm": 4, b"gru": 3}
_INT32 = types_pb2.DT_INT32


def rewrite(node: Any, nodes: Any, in_function: bool) -> bool:
    """Changes the node if it is one of those, and adds to `nodes` what it then needs. Its outputs keep their places."""
    if node.op in _FORWARD + _BACKWARD:
        _give_lengths(_Rewriting(node, nodes, in_function))
        return True
    if node.op not in CONVERSIONS or in_function or not _has_plain_layout(node):
        return False
    if node.op in _PACK:
        _pack(_Rewriting(node, nodes, in_function))
    else:
        _unpack(_Rewriting(node, nodes, in_function))
    return True


def _has_plain_layout(node: Any) -> bool:
    if "num_proj" in node.attr and node.attr["num_proj"].i:
        return False
    return node.attr["input_mode"].s == b"linear_input"


class _Rewriting:
    def __init__(self, node: Any, nodes: Any, in_function: bool) -> None:
        self.node = node
        self.type = node.attr["T"].type
        self.inputs: List[str] = [name for name in node.input if not name.startswith("^")]
        self._controls = [name for name in node.input if name.startswith("^")]
        self._nodes = nodes
        self._output = "{}:output:{}" if in_function else "{}:{}"
        self._count = 0

    def add(self, op: str, inputs: List[str], **attributes: int) -> Any:
        self._count += 1
        name = "{}/tfenv_{}_{}".format(self.node.name, op, self._count)
        added = self._nodes.add(name=name, op=op, input=inputs + self._controls, device=self.node.device)
        _set(added, attributes)
        return added

    def output(self, source: Any, index: int = 0) -> str:
        return self._output.format(source.name, index)

    def value(self, op: str, inputs: List[str], **attributes: int) -> str:
        return self.output(self.add(op, inputs, **attributes))

    def constant(self, number: int, kind: int = _INT32) -> str:
        """The control input puts it into the node's loop, if there is one."""
        anchor = self.add("Identity", self.inputs[:1], T=self.type if self.node.op in _BACKWARD else _INT32)
        added = self.add("Const", ["^" + anchor.name], dtype=kind)
        added.attr["value"].tensor.dtype = kind
        added.attr["value"].tensor.int_val.append(number)
        return self.output(added)

    def vector(self, numbers: List[str]) -> str:
        return self.value("Pack", numbers, T=_INT32, N=len(numbers))

    def become(self, op: str, inputs: List[str]) -> None:
        self.node.op = op
        del self.node.input[:]
        self.node.input.extend(inputs + self._controls)
        if "_output_shapes" in self.node.attr:  # The number of outputs may have changed.
            del self.node.attr["_output_shapes"]

    def drop_attributes(self) -> None:
        for name in list(self.node.attr):
            if not name.startswith("_"):
                del self.node.attr[name]


def _set(node: Any, attributes: Any) -> None:
    for name, value in attributes.items():
        if name in ("T", "Tlen", "dtype"):
            node.attr[name].type = value
        else:
            node.attr[name].i = value


def _give_lengths(work: _Rewriting) -> None:
    # The input is [steps, batch, features], and every sequence has all the steps.
    shape = work.value("Shape", work.inputs[:1], T=work.type)
    sizes = work.add("Unpack", [shape], T=_INT32, num=3)
    lengths = work.value("Fill", [work.vector([work.output(sizes, 1)]), work.output(sizes, 0)], T=_INT32)
    inputs = [*work.inputs[:4], lengths, *work.inputs[4:]]  # after input, input_h, input_c and params
    if work.node.op == "CudnnRNNBackprop":
        inputs.append(work.constant(0, types_pb2.DT_INT8))  # V3 takes V2's host_reserved, and never reads it.
    work.become("CudnnRNNV3" if work.node.op in _FORWARD else "CudnnRNNBackpropV3", inputs)


def _pack(work: _Rewriting) -> None:
    flat = work.vector([work.constant(-1)])
    parts = [work.value("Reshape", [part, flat], T=work.type) for part in work.inputs[3:]]  # after the three sizes
    work.become("ConcatV2", [*parts, work.constant(0)])
    work.drop_attributes()
    _set(work.node, {"T": work.type, "N": len(parts)})


def _unpack(work: _Rewriting) -> None:
    attributes = work.node.attr
    _, units, features, packed = work.inputs
    count = attributes["num_params" if "num_params" in attributes else "num_params_weights"].i
    gates = _GATES[attributes["rnn_mode"].s]
    directions = 2 if attributes["direction"].s == b"bidirectional" else 1
    from_below = work.value("Mul", [units, work.constant(directions)], T=_INT32)
    widths = []
    for index in range(count):
        # Each direction of each layer has a matrix for each gate's input, and then one for each gate's state.
        part, matrix = divmod(index, 2 * gates)
        if matrix >= gates:
            widths.append(units)
        elif part < directions:
            widths.append(features)
        else:
            widths.append(from_below)
    sizes = [work.value("Mul", [units, width], T=_INT32) for width in widths] + [units] * count
    inputs = [packed, work.vector(sizes), work.constant(0)]
    split = work.add("SplitV", inputs, T=work.type, Tlen=_INT32, num_split=2 * count)
    outputs = [work.output(split, index) for index in range(2 * count)]
    for index, width in enumerate(widths):
        outputs[index] = work.value("Reshape", [outputs[index], work.vector([units, width])], T=work.type)
    work.become("IdentityN", outputs)
    work.drop_attributes()
    attributes["T"].list.type.extend([work.type] * len(outputs))
