"""Operations that only the front end has: the runtime gets a kernel that runs the one node in the real 1.x."""

import ctypes
import threading
from typing import Any, Dict, List, Optional

from tensorflow.core.framework import graph_pb2, node_def_pb2, types_pb2
from tensorflow.core.protobuf import config_pb2
from tensorflow.python.client import session as session_module
from tensorflow.python.framework import errors_impl, importer, ops, versions

from . import native, tensors
from .library import api, call, take_buffer

# Every borrowed operation has this before its name in the runtime, where the bare name may mean something else.
PREFIX = "Tf1"

_refusals: Dict[str, Optional[str]] = {}  # for each registered operation, why it cannot run, if it cannot
_kernels: Dict[int, "_Kernel"] = {}


def register(definition: Any, refusal: Optional[str]) -> None:
    """An operation with a refusal may stand in a graph, and fails with those words when a step needs it."""
    name = PREFIX + definition.name
    if name in _refusals:
        return
    builder = api.NewOpDefinitionBuilder(name.encode())
    for attribute in definition.attr:
        text = "{}: {}".format(attribute.name, attribute.type)
        if attribute.has_minimum:
            text += " >= {}".format(attribute.minimum)
        api.OpDefinitionBuilderAddAttr(builder, text.encode())
    for argument in definition.input_arg:
        api.OpDefinitionBuilderAddInput(builder, _declaration(argument))
    for argument in definition.output_arg:
        api.OpDefinitionBuilderAddOutput(builder, _declaration(argument))
    api.OpDefinitionBuilderSetIsStateful(builder, definition.is_stateful)
    api.OpDefinitionBuilderSetAllowsUninitializedInput(builder, definition.allows_uninitialized_input)
    api.OpDefinitionBuilderSetShapeInferenceFunction(builder, api.ShapeInferenceContextSetUnknownShape)
    call(api.RegisterOpDefinition, builder)
    call(api.RegisterKernelBuilder, name.encode(), api.NewKernelBuilder(name.encode(), b"CPU", *_CALLBACKS))
    _refusals[name] = refusal


def _declaration(argument: Any) -> bytes:
    kind = argument.type_attr or argument.type_list_attr or types_pb2.DataType.Name(argument.type)[3:].lower()
    if argument.number_attr:
        kind = "{} * {}".format(argument.number_attr, kind)
    if argument.is_ref:
        kind = "Ref({})".format(kind)
    return "{}: {}".format(argument.name, kind).encode()


class _Kernel:
    def __init__(self, node: Any) -> None:
        self._node = node
        self._lock = threading.Lock()
        self._session: Any = None

    def compute(self, context: int) -> None:
        refusal = _refusals[self._node.op]
        if refusal:
            raise errors_impl.UnimplementedError(None, None, refusal)
        indices = range(api.NumInputs(context))
        with self._lock:
            if self._session is None:
                self._open([api.InputDatatype(context, index) for index in indices])
        feeds = {self._operation.inputs[index]: _input(context, index) for index in indices}
        outputs = self._operation.outputs
        results = self._session.run([self._operation, *outputs], feeds)[1:]
        for index, result in enumerate(results):
            tensor = tensors.from_array(tensors.as_type(result, outputs[index].dtype))
            try:
                call(api.SetOutput, context, index, tensor)
            finally:
                api.DeleteTensor(tensor)

    def _open(self, input_types: List[int]) -> None:
        definition = graph_pb2.GraphDef()
        definition.versions.producer = versions.GRAPH_DEF_VERSION
        node = definition.node.add(name="borrowed", op=self._node.op[len(PREFIX) :])
        for name in self._node.attr:
            if not name.startswith("_"):
                node.attr[name].CopyFrom(self._node.attr[name])
        for index, number in enumerate(input_types):
            placeholder = definition.node.add(name="input{}".format(index), op="Placeholder")
            placeholder.attr["dtype"].type = number
            node.input.append(placeholder.name)
        with ops.Graph().as_default() as graph:
            importer.import_graph_def(definition, name="")
        self._operation = graph.get_operation_by_name(node.name)
        config = config_pb2.ConfigProto()
        if native.RELEASE >= (1, 15):
            # In the calling thread, so that generators which wait cannot use up a pool. Older releases abort on it.
            config.inter_op_parallelism_threads = -1
        with native.sessions():
            self._session = session_module.Session(graph=graph, config=config)


def _input(context: int, index: int) -> Any:
    tensor = ctypes.c_void_p()
    call(api.GetInput, context, index, ctypes.byref(tensor))
    assert tensor.value
    number = api.TensorType(tensor)
    if number == types_pb2.DT_RESOURCE:  # It names something in the runtime, which 1.x would look for in itself.
        api.DeleteTensor(tensor)
        raise errors_impl.UnimplementedError(
            None, None, "tfenv: a resource of the runtime cannot be given to an operation of {}.".format(native.NAME)
        )
    return tensors.take(tensor.value)


def _report(error: BaseException, fail: Any, context: int) -> None:
    if isinstance(error, errors_impl.OpError):
        code = error.error_code
        text = error.message.split("\n\t [[")[0]  # The rest names the stand-in node; the runtime adds the real one.
    else:
        code = errors_impl.UNKNOWN
        text = repr(error)
    status = api.NewStatus()
    api.SetStatus(status, code, text.encode(errors="replace"))
    fail(context, status)
    api.DeleteStatus(status)


def _create(context: int) -> int:
    try:
        kernel = _Kernel(
            node_def_pb2.NodeDef.FromString(take_buffer(call(api.OpKernelConstruction_GetNodeDef, context)))
        )
    except BaseException as error:
        _report(error, api.OpKernelConstruction_Failure, context)
        return 0
    _kernels[id(kernel)] = kernel
    return id(kernel)


def _compute(key: int, context: int) -> None:
    try:
        _kernels[key].compute(context)
    except BaseException as error:  # ctypes would print it and go on, with no output set.
        _report(error, api.OpKernelContext_Failure, context)


def _delete(key: int, kernels: Dict[int, _Kernel] = _kernels) -> None:
    """The default argument outlives this module's globals at exit."""
    kernels.pop(key, None)


_CALLBACKS = (
    ctypes.CFUNCTYPE(ctypes.c_void_p, ctypes.c_void_p)(_create),
    ctypes.CFUNCTYPE(None, ctypes.c_void_p, ctypes.c_void_p)(_compute),
    ctypes.CFUNCTYPE(None, ctypes.c_void_p)(_delete),
)
ctypes.pythonapi.Py_IncRef(ctypes.py_object(_CALLBACKS))  # The runtime holds their addresses until the process ends.
