"""Turns NumPy arrays into the runtime's tensors and back, with the types that the front end would use."""

import ctypes
import functools
from typing import Any, Collection, Iterable, List

import numpy as np
from tensorflow.core.framework import tensor_pb2, types_pb2
from tensorflow.python.framework import dtypes, errors_impl

from .library import api, c_array, call, serialized

_STRING_BYTES = 24  # the size of a TF_TString
_WORTH_KEEPING = 1 << 16  # A smaller result is quicker to copy than to keep.


class _Memory:
    """Lends a tensor's memory to an array, and frees it after the last array that uses it."""

    def __init__(self, tensor: int, size: int) -> None:
        self._free = functools.partial(api.DeleteTensor, tensor)  # Globals may be gone at exit.
        self.__array_interface__ = {
            "version": 3,
            "typestr": "|u1",
            "shape": (size,),
            "data": (api.TensorData(tensor), False),
        }

    def __del__(self) -> None:
        self._free()


def from_array(value: Any, for_cpp: bool = False) -> int:
    """A new tensor. It never shares the array's memory: a queue or a variable may keep it after the array changes."""
    array = np.asarray(value, order="C")
    if array.dtype.kind in "OSU":
        return _from_strings(array)
    if array.dtype.names == ("resource",):
        return _from_handle(array.tobytes(), for_cpp)
    if not array.dtype.isnative:
        array = array.astype(array.dtype.newbyteorder("="))
    shape = c_array(ctypes.c_int64, array.ndim)(*array.shape)
    tensor: int = api.AllocateTensor(_type_number(array.dtype), shape, array.ndim, array.nbytes)
    if array.nbytes:
        data = tensor and api.TensorData(tensor)
        if not data:
            raise MemoryError("no room for a tensor of {} bytes".format(array.nbytes))
        ctypes.memmove(data, array.__array_interface__["data"][0], array.nbytes)
    return tensor


def as_type(value: Any, kind: Any) -> Any:
    """A fetched value, as it would be fed."""
    if kind.as_datatype_enum in (types_pb2.DT_RESOURCE, types_pb2.DT_VARIANT):
        raise errors_impl.UnimplementedError(
            None, None, "tfenv: a {} tensor cannot pass from TensorFlow 1 to the runtime.".format(kind.name)
        )
    return np.asarray(value, kind.as_numpy_dtype)


class Feeds:
    """A C array of tensors that last as long as a block."""

    def __init__(self, values: Collection[Any], for_cpp: bool = False) -> None:
        self._tensors = c_array(ctypes.c_void_p, len(values))()
        try:
            for index, value in enumerate(values):
                self._tensors[index] = from_array(value, for_cpp)
        except BaseException:
            self.__exit__()
            raise

    def __enter__(self) -> Any:
        return self._tensors

    def __exit__(self, *_: object) -> None:
        for tensor in self._tensors[:]:
            api.DeleteTensor(tensor)


def take(tensor: int) -> Any:
    """The tensor's value, as `Session.run` gives it. The tensor is used up."""
    kept = False
    try:
        number = api.TensorType(tensor)
        shape = [api.Dim(tensor, axis) for axis in range(api.NumDims(tensor))]
        if number == types_pb2.DT_RESOURCE and not shape:
            handle = serialized(api.SerializeResourceHandle, api.TensorData(tensor))
            return np.frombuffer(bytearray(handle), dtypes.np_resource)
        array = np.empty(shape, _array_type(number))
        if number == types_pb2.DT_STRING:
            _read_strings(api.TensorData(tensor), array.reshape(-1))
        elif array.nbytes >= _WORTH_KEEPING and api.TensorMaybeMove(tensor):  # Nothing else refers to its memory.
            kept = True
            return np.asarray(_Memory(tensor, array.nbytes)).view(array.dtype).reshape(shape)
        elif array.nbytes:
            ctypes.memmove(array.__array_interface__["data"][0], api.TensorData(tensor), array.nbytes)
        return array if shape else array[()]
    finally:
        if not kept:
            api.DeleteTensor(tensor)


def take_all(tensors: Iterable[int]) -> List[Any]:
    left = iter(tensors)
    try:
        return [take(tensor) for tensor in left]
    finally:
        for tensor in left:
            api.DeleteTensor(tensor)


@functools.lru_cache(maxsize=None)
def _type_number(array_type: Any) -> int:
    return dtypes.as_dtype(array_type).as_datatype_enum


@functools.lru_cache(maxsize=None)
def _array_type(number: int) -> Any:
    kind = dtypes.as_dtype(number)
    if number in (types_pb2.DT_RESOURCE, types_pb2.DT_VARIANT):
        raise errors_impl.UnimplementedError(
            None, None, "tfenv: a {} tensor cannot pass from the runtime to TensorFlow 1.".format(kind.name)
        )
    array_type = np.dtype(kind.as_numpy_dtype)
    return array_type[0] if array_type.names else array_type  # Quantized values are fetched as plain integers.


def _from_strings(array: Any) -> int:
    """Only a proto makes the runtime the owner of the strings."""
    proto = tensor_pb2.TensorProto(dtype=types_pb2.DT_STRING)
    for size in array.shape:
        proto.tensor_shape.dim.add(size=size)
    proto.string_val.extend([_as_bytes(item) for item in array.ravel().tolist()])
    return _from_proto(proto)


def _as_bytes(item: object) -> bytes:
    if isinstance(item, bytes):
        return bytes(item)
    if isinstance(item, str):
        return item.encode()
    raise errors_impl.InternalError(None, None, "Unsupported object type " + type(item).__name__)


def _from_handle(data: bytes, for_cpp: bool) -> int:
    """A run of the C API wants the handle serialized, and C++ wants the object."""
    if for_cpp:
        proto = tensor_pb2.TensorProto(dtype=types_pb2.DT_RESOURCE)
        proto.resource_handle_val.add().ParseFromString(data)
        return _from_proto(proto)
    tensor: int = api.AllocateTensor(types_pb2.DT_RESOURCE, None, 0, len(data))
    ctypes.memmove(api.TensorData(tensor), data, len(data))
    return tensor


def _from_proto(proto: Any) -> int:
    data = proto.SerializeToString()
    buffer = api.NewBufferFromString(data, len(data))
    tensor: int = api.AllocateTensor(types_pb2.DT_FLOAT, (ctypes.c_int64 * 1)(0), 1, 0)
    try:
        call(api.TensorFromProto, buffer, tensor)
    except BaseException:
        api.DeleteTensor(tensor)
        raise
    finally:
        api.DeleteBuffer(buffer)
    return tensor


def _read_strings(start: int, flat: Any) -> None:
    for index in range(flat.size):
        item = start + index * _STRING_BYTES
        flat[index] = ctypes.string_at(api.StringGetDataPointer(item), api.StringGetSize(item))
