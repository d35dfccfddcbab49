"""The runtime's library: loading it, and calling it."""

import contextlib
import ctypes
import functools
import os
import threading
from ctypes import c_bool, c_char_p, c_int, c_int64, c_size_t, c_void_p
from typing import Any, Callable, Dict, Iterator, List, NamedTuple, Optional, Sequence, Tuple

from tensorflow.python.framework import errors_impl

Signature = Tuple[Any, ...]  # the result's type, then those of the arguments
_P = c_void_p

# These may wait, or call back into Python from another thread, so they let go of the interpreter's lock.
_SLOW: Dict[str, Signature] = {
    "NewDeprecatedSession": (_P, _P, _P),
    "CloseDeprecatedSession": (None, _P, _P),
    "DeleteDeprecatedSession": (None, _P, _P),
    "ExtendGraph": (None, _P, c_char_p, c_size_t, _P),
    "Run": (None, _P, _P, _P, _P, c_int, _P, _P, c_int, _P, c_int, _P, _P),
    "PRunSetup": (None, _P, _P, c_int, _P, c_int, _P, c_int, _P, _P),
    "PRun": (None, _P, c_char_p, _P, _P, c_int, _P, _P, c_int, _P, c_int, _P),
    "Reset": (None, _P, _P, c_int, _P),
    "RegisterOpDefinition": (None, _P, _P),
    "RegisterKernelBuilder": (None, c_char_p, _P, _P),
    "GetAllOpList": (_P,),
    "MakeCallable": (None, _P, _P, _P, _P),
    "RunCallable": (None, _P, _P, c_int64, _P, _P, _P),
    "ReleaseCallable": (None, _P, _P, c_int64),
    "ListPhysicalDevices": (None, _P, _P),
}
# These keep the lock: beside a busy thread, getting it back would cost milliseconds each time.
_QUICK: Dict[str, Signature] = {
    "Version": (c_char_p,),
    "NewStatus": (_P,),
    "DeleteStatus": (None, _P),
    "GetCode": (c_int, _P),
    "Message": (c_char_p, _P),
    "SetStatus": (None, _P, c_int, c_char_p),
    "NewBuffer": (_P,),
    "NewBufferFromString": (_P, c_char_p, c_size_t),
    "DeleteBuffer": (None, _P),
    "NewSessionOptions": (_P,),
    "DeleteSessionOptions": (None, _P),
    "SetConfig": (None, _P, c_char_p, c_size_t, _P),
    "DeletePRunHandle": (None, _P),
    "DeprecatedSessionListDevices": (_P, _P, _P),
    "DeviceListCount": (c_int, _P),
    "DeleteDeviceList": (None, _P),
    "AllocateTensor": (_P, c_int, _P, c_int, c_size_t),
    "TensorFromProto": (None, _P, _P, _P),
    "TensorMaybeMove": (_P, _P),
    "DeleteTensor": (None, _P),
    "TensorData": (_P, _P),
    "TensorType": (c_int, _P),
    "NumDims": (c_int, _P),
    "Dim": (c_int64, _P, c_int),
    "StringGetDataPointer": (_P, _P),
    "StringGetSize": (c_size_t, _P),
    "NewOpDefinitionBuilder": (_P, c_char_p),
    "OpDefinitionBuilderAddAttr": (None, _P, c_char_p),
    "OpDefinitionBuilderAddInput": (None, _P, c_char_p),
    "OpDefinitionBuilderAddOutput": (None, _P, c_char_p),
    "OpDefinitionBuilderSetIsStateful": (None, _P, c_bool),
    "OpDefinitionBuilderSetAllowsUninitializedInput": (None, _P, c_bool),
    "OpDefinitionBuilderSetShapeInferenceFunction": (None, _P, _P),
    "ShapeInferenceContextSetUnknownShape": (None, _P, _P),
    "NewKernelBuilder": (_P, c_char_p, c_char_p, _P, _P, _P),
    "OpKernelConstruction_GetNodeDef": (_P, _P, _P),
    "OpKernelConstruction_Failure": (None, _P, _P),
    "OpKernelContext_Failure": (None, _P, _P),
    "NumInputs": (c_int, _P),
    "InputDatatype": (c_int, _P, c_int),
    "GetInput": (None, _P, c_int, _P, _P),
    "SetOutput": (None, _P, c_int, _P, _P),
    "EnableTf32": (None, c_bool),
    "ReadXlaFlags": (None, _P),
    "ParseMessage": (c_bool, _P, c_char_p, c_int),
    "SerializeMessage": (None, _P, _P),
    "SerializeResourceHandle": (None, _P, _P),
    "ConstructCallableOptions": (None, _P, _P),
    "DestroyCallableOptions": (None, _P),
    "ConstructRunMetadata": (None, _P, _P),
    "DestroyRunMetadata": (None, _P),
    "ConstructTensor": (None, _P),
    "DestroyTensor": (None, _P),
    "TensorToCpp": (None, _P, _P, _P),
    "TensorFromCpp": (_P, _P, _P),
    "Free": (None, _P),
}
# What the C API lacks. These names and the layouts behind them hold for one build, which is why its version is checked.
# A C++ function that returns an object takes the place for it as a first argument, before `this`.
_CPP_NAMES = {
    "MakeCallable": "_ZN10tensorflow13DirectSession12MakeCallableERKNS_15CallableOptionsEPl",
    "RunCallable": (
        "_ZN10tensorflow13DirectSession11RunCallableElRKSt6vectorINS_6TensorESaIS2_EEPS4_PNS_11RunMetadataE"
    ),
    "ReleaseCallable": "_ZN10tensorflow13DirectSession15ReleaseCallableEl",
    "ListPhysicalDevices": (
        "_ZN10tensorflow13DeviceFactory22ListAllPhysicalDevices"
        "EPSt6vectorINSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEEESaIS7_EE"
    ),
    "EnableTf32": "_ZN3tsl32enable_tensor_float_32_executionEb",
    "ReadXlaFlags": "_ZN3xla24GetDebugOptionsFromFlagsEv",
    "ParseMessage": "_ZN6google8protobuf11MessageLite14ParseFromArrayEPKvi",
    "SerializeMessage": "_ZNK6google8protobuf11MessageLite17SerializeAsStringB5cxx11Ev",
    "SerializeResourceHandle": "_ZNK10tensorflow14ResourceHandle17SerializeAsStringB5cxx11Ev",
    "ConstructCallableOptions": "_ZN10tensorflow15CallableOptionsC1EPN6google8protobuf5ArenaE",
    "DestroyCallableOptions": "_ZN10tensorflow15CallableOptionsD1Ev",
    "ConstructRunMetadata": "_ZN10tensorflow11RunMetadataC1EPN6google8protobuf5ArenaE",
    "DestroyRunMetadata": "_ZN10tensorflow11RunMetadataD1Ev",
    "ConstructTensor": "_ZN10tensorflow6TensorC1Ev",
    "DestroyTensor": "_ZN10tensorflow6TensorD1Ev",
    "TensorToCpp": "_ZN10tensorflow17TF_TensorToTensorEPK9TF_TensorPNS_6TensorE",
    "TensorFromCpp": "_ZN10tensorflow19TF_TensorFromTensorERKNS_6TensorEPN4absl12lts_202508146StatusE",
    "Free": "_ZdlPv",
}
Room = c_int64 * 1024  # for any C++ message that is made here, several times over


class Settings(NamedTuple):
    folder: str
    version: str
    gpu: bool
    xla_flags: Callable[[], str]  # what XLA_FLAGS should be for the runtime


class Buffer(ctypes.Structure):
    _fields_ = (("data", c_void_p), ("length", c_size_t))


class CppVector(ctypes.Structure):
    _fields_ = (("begin", c_void_p), ("end", c_void_p), ("capacity", c_void_p))


class CppString(ctypes.Structure):
    """As libstdc++ lays it out: a short text lies in the object itself."""

    _fields_ = (("data", c_void_p), ("length", c_size_t), ("short", ctypes.c_char * 16))

    def take(self) -> bytes:
        text = ctypes.string_at(self.data, self.length)
        if self.data != ctypes.addressof(self) + CppString.short.offset:
            api.Free(self.data)
        return text


class Api:
    """Loads at first use, so that `fork`, and CUDA_VISIBLE_DEVICES set after the import, work as they do in 1.x."""

    def __init__(self) -> None:
        self.settings: Optional[Settings] = None

    def __getattr__(self, name: str) -> Any:
        with _lock:
            if "path" not in vars(self):
                vars(self).update(_load(self.settings))
        return object.__getattribute__(self, name)


api = Api()
_lock = threading.RLock()


def has_cuda() -> bool:
    return bool(api.settings and api.settings.gpu)


def _load(settings: Optional[Settings]) -> Dict[str, Any]:
    if settings is None:
        raise RuntimeError("tfenv: this process has no runtime: the environment has none, or TFENV_NO_HOOK is set.")
    path = os.path.join(settings.folder, "libtensorflow_cc.so.2")
    os.environ.setdefault("TF_ENABLE_ONEDNN_OPTS", "0")  # Its kernels round in another order than those of 1.x.
    try:
        found = _bind(path, settings.version)
    except (OSError, AttributeError) as error:
        raise RuntimeError(
            "tfenv: the TensorFlow {} runtime of this environment cannot be loaded: {}. "
            "Run `tfenv doctor`, or create the environment again.".format(settings.version, error)
        ) from None
    found["EnableTf32"](False)  # 1.x multiplies float32 at full precision on every GPU.
    with xla_flags(settings.xla_flags()):
        found["ReadXlaFlags"](Room())
    found["path"] = path
    return found


def _bind(path: str, version: str) -> Dict[str, Any]:
    mode = os.RTLD_LOCAL  # The two TensorFlows have the same symbols.
    if hasattr(ctypes.CDLL(None), "_ZN10tensorflow10OpRegistry6GlobalEv"):
        # Something, such as Horovod, has made those of 1.x global. Not the default, as it defeats a preloaded malloc.
        mode |= os.RTLD_DEEPBIND
    slow = ctypes.CDLL(path, mode)
    quick = ctypes.PyDLL(path, mode)
    found = {}
    for library, signatures in (quick, _QUICK), (slow, _SLOW):
        for name, signature in signatures.items():
            function = getattr(library, _CPP_NAMES.get(name, "TF_" + name))
            function.restype = signature[0]
            function.argtypes = signature[1:]
            found[name] = function
    loaded = found["Version"]().decode()
    if loaded != version:
        raise OSError("{} is of version {}".format(path, loaded))
    return found


@contextlib.contextmanager
def xla_flags(flags: str) -> Iterator[None]:
    """Each TensorFlow reads XLA_FLAGS once and aborts on a flag that it does not know, so each is shown its own.

    The variable is then put back, so that child processes get what this one was given.
    """
    with _lock:
        before = os.environ.get("XLA_FLAGS")
        if flags == (before or ""):  # Adding or removing a variable is not safe beside threads that read others.
            yield
            return
        os.environ["XLA_FLAGS"] = flags
        try:
            yield
        finally:
            if before is None:
                del os.environ["XLA_FLAGS"]
            else:
                os.environ["XLA_FLAGS"] = before


def call(function: Any, *arguments: Any) -> Any:
    """Calls a function whose last argument is a status, and raises a failure as the front end's error of that code."""
    status = api.NewStatus()
    try:
        result = function(*arguments, status)
        code = api.GetCode(status)
        if code:
            text = api.Message(status).decode(errors="replace")
            raise errors_impl._make_specific_exception(None, None, text, code)
        return result
    finally:
        api.DeleteStatus(status)


def call_cpp(function: Any, *arguments: Any) -> None:
    """Calls a C++ function that returns a status. A status of the C API is nothing but one of those."""
    call(lambda status: function(status, *arguments))


def take_buffer(buffer: int) -> bytes:
    view = Buffer.from_address(buffer)
    data = ctypes.string_at(view.data, view.length)
    api.DeleteBuffer(buffer)
    return data


def serialized(function: Any, subject: Any) -> bytes:
    text = CppString()
    function(ctypes.byref(text), subject)
    return text.take()


@functools.lru_cache(maxsize=None)
def c_array(kind: Any, length: int) -> Any:
    """ctypes forgets an array's type as soon as it is unused, and a new class for each step is dear."""
    return kind * length


def strings(items: Sequence[bytes]) -> Any:
    return c_array(c_char_p, len(items))(*items)


def physical_devices() -> List[bytes]:
    """Unlike a session's list, this takes no memory on the GPUs and fixes none of their options."""
    vector = CppVector()
    call_cpp(api.ListPhysicalDevices, ctypes.byref(vector))
    places = range(vector.begin, vector.end, ctypes.sizeof(CppString))
    names = [CppString.from_address(place).take() for place in places]
    api.Free(vector.begin)
    return names
