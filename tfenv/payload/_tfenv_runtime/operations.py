"""Decides, for each kind of operation, who runs it: the runtime, the real 1.x one node at a time, or neither."""

import functools
import threading
from typing import Any, Dict, NamedTuple, Optional, Set

from tensorflow.core.framework import op_def_pb2, types_pb2
from tensorflow.python import pywrap_tensorflow
from tensorflow.python.framework import op_def_registry

from . import borrowing, cudnn, native
from .library import api, take_buffer

# The runtime defines these, but its kernels for them are in its Python extension, or are gone.
_NO_KERNEL = ("PyFunc", "BoostedTrees")
_RENAMED = {"MapAndBatchDatasetV2": "MapAndBatchDataset"}
# Their state lies in Python or in the one kernel. That of other stateful operations may be shared between nodes.
_SELF_CONTAINED = {"PyFunc", "EagerPyFunc", "SkipGramGenerateCandidates", "Rpc", "TryRpc"}
# These ask about the allocator of their device, so 1.x would answer about another one.
_MEMORY_STATISTICS = {"BytesInUse", "BytesLimit", "MaxBytesInUse"}
# Google's GPU builds have GPU kernels for these. The front end is a CPU build, and cannot tell.
_ONCE_ON_THE_GPU = {
    "AdjustHsvInYiq",
    "CompareAndBitpack",
    "EagerPyFunc",
    "FusedConv2DBiasActivation",
    "GatherTree",
    "ImageProjectiveTransform",
    "ReduceSliceMax",
    "ReduceSliceMin",
    "ReduceSliceProd",
    "ReduceSliceSum",
    "Resampler",
    "ResamplerGrad",
}


class Verdict(NamedTuple):
    name: str  # in the runtime
    borrowed: bool = False
    leaves_gpu: bool = False  # A GPU build of 1.x could have run it on the GPU.
    refused: bool = False  # A step that needs it fails in the runtime.
    obstacle: Optional[str] = None  # why only a whole session of the real 1.x can run it


_verdicts: Dict[str, Verdict] = {}
_projects_own: Set[str] = set()
_lock = threading.Lock()


def note_library(op_list: bytes) -> None:
    """An operation from a project's own library is never the runtime's, whatever its name."""
    _projects_own.update(definition.name for definition in op_def_pb2.OpList.FromString(op_list).op)


def verdict(name: str, graph: Any) -> Verdict:
    if name not in _verdicts:
        definition = _definition(name, graph)
        with _lock:
            _verdicts[name] = _judge(definition)
    return _verdicts[name]


def _definition(name: str, graph: Any) -> Any:
    if hasattr(graph, "_get_op_def"):
        return graph._get_op_def(name)
    return op_def_registry.get_registered_ops()[name]


def _judge(definition: Any) -> Verdict:
    name = definition.name
    if _runtime_serves(definition):
        return Verdict(_RENAMED.get(name, name))
    obstacle = None
    refusal = None
    if name in _MEMORY_STATISTICS:
        refusal = "tfenv: {} cannot see the runtime's memory. A traced RunMetadata has its statistics.".format(name)
    elif name in cudnn.CONVERSIONS:  # The usual ones have been rewritten.
        refusal = "tfenv: {} is not covered with num_proj, skip_input or auto_select, or in a function.".format(name)
    elif not _can_run_alone(definition):
        obstacle = "{} is only in {}, and holds or changes state".format(name, native.NAME)
        refusal = (
            "tfenv: {}, so it cannot join a Session that has already run on the runtime. "
            "Build the whole graph before the first run, or use a new Session.".format(obstacle)
        )
    borrowing.register(definition, refusal)
    leaves_gpu = name in _ONCE_ON_THE_GPU or (name in _projects_own and _may_have_gpu_kernel(name))
    return Verdict(borrowing.PREFIX + name, True, leaves_gpu, refusal is not None, obstacle)


def _runtime_serves(definition: Any) -> bool:
    name = definition.name
    if name in _projects_own or name in cudnn.CONVERSIONS or any(part in name for part in _NO_KERNEL):
        return False
    newer = _runtime_definitions().get(_RENAMED.get(name, name))
    if newer is None or len(newer.input_arg) != len(definition.input_arg):  # A few gained inputs after 1.13.
        return False
    # The runtime would ignore an attribute that it does not know.
    return {item.name for item in definition.attr} <= {item.name for item in newer.attr}


@functools.lru_cache(maxsize=None)
def _runtime_definitions() -> Dict[str, Any]:
    return {item.name: item for item in op_def_pb2.OpList.FromString(take_buffer(api.GetAllOpList())).op}


def _can_run_alone(definition: Any) -> bool:
    if definition.is_stateful and definition.name not in _SELF_CONTAINED:
        return False
    if any("func" in attribute.type for attribute in definition.attr):
        return False
    arguments = [*definition.input_arg, *definition.output_arg]
    return not any(item.is_ref or item.type in (types_pb2.DT_RESOURCE, types_pb2.DT_VARIANT) for item in arguments)


def _may_have_gpu_kernel(name: str) -> bool:
    if not hasattr(pywrap_tensorflow, "TF_GetRegisteredKernelsForOp"):
        return True
    buffer = pywrap_tensorflow.TF_GetRegisteredKernelsForOp(name.encode())
    kernels = pywrap_tensorflow.TF_GetBuffer(buffer)
    pywrap_tensorflow.TF_DeleteBuffer(buffer)
    return b"\x12\x03GPU" in kernels  # a KernelDef's device_type; not every release has the list's Python class
